package charset

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// SubstitutionMode says what takes the place of a character that is invalid or that an encoding lacks.
type SubstitutionMode uint8

const (
	SubstituteChar   SubstitutionMode = iota // Substitution.Char, or else "?"
	SubstituteNone                           // nothing
	SubstituteLong                           // U+20AC
	SubstituteEntity                         // &#x20AC;
	SubstituteMarker                         // the byte 0xFF, which no UTF-8 text contains
)

// Substitution is a mode with its character.
type Substitution struct {
	Mode SubstitutionMode
	Char rune
}

// Encoder writes characters in an encoding. A copy goes on from the same state.
type Encoder struct {
	To *Encoding
	Substitution
	Errors int // the substitutions made

	shift   uint8  // the character set in force
	started bool   // a header has been written
	bits    uint32 // waiting to be written in Base64
	nbits   uint8
	column  int
}

// Append encodes text.
func (w *Encoder) Append(dst []byte, text []rune) []byte {
	if form := w.To.form; (form == asciiForm || form == latin1Form) && w.Mode == SubstituteChar && w.Char < 0x80 {
		return w.appendNarrow(dst, text, 0x80<<(form-asciiForm))
	}
	for {
		if dst, text = w.Encodable(dst, text); len(text) == 0 {
			return dst
		}
		dst, text = w.substitute(dst, text[0]), text[1:]
	}
}

// appendNarrow is Append where each character, or its substitute, is one byte.
func (w *Encoder) appendNarrow(dst []byte, text []rune, limit uint32) []byte {
	dst = slices.Grow(dst, len(text))
	out, errors, substitute := dst[len(dst):][:len(text)], 0, w.Char
	for i, r := range text {
		if uint32(r) >= limit {
			r, errors = substitute, errors+1
		}
		out[i] = byte(r)
	}
	w.Errors += errors
	return dst[:len(dst)+len(text)]
}

// AppendString encodes ASCII text.
func (w *Encoder) AppendString(dst []byte, ascii string) []byte { return w.Append(dst, []rune(ascii)) }

func (w *Encoder) substitute(dst []byte, r rune) []byte {
	w.Errors++
	text := []rune{'?'}
	switch hex := func() string { return strings.ToUpper(strconv.FormatUint(uint64(uint32(r)), 16)) }; {
	case w.Mode == SubstituteNone:
		return dst
	case w.Mode == SubstituteMarker:
		return append(dst, 0xFF)
	case w.Mode == SubstituteChar, r == Bad:
		if dst, rest := w.Encodable(dst, []rune{w.Char}); len(rest) == 0 {
			return dst
		}
	case w.Mode == SubstituteLong:
		text = []rune("U+" + hex())
	default:
		text = []rune("&#x" + hex() + ";")
	}
	dst, _ = w.Encodable(dst, text)
	return dst
}

// Encodable encodes text up to the first character that needs a substitute, and returns the rest.
func (w *Encoder) Encodable(dst []byte, text []rune) (_ []byte, rest []rune) {
	e, i := w.To, 0
	switch e.form {
	case asciiForm, latin1Form:
		limit := uint32(0x80) << (e.form - asciiForm)
		for ; i < len(text) && uint32(text[i]) < limit; i++ {
			dst = append(dst, byte(text[i]))
		}
	case utf8Form:
		dst, i = encodeUTF8Run(dst, text)
	case utf16Form, ucs2Form:
		dst, i = encode16Run(dst, text, e.order == littleEndian, e.form == utf16Form)
	case utf32Form, ucs4Form:
		for ; i < len(text) && text[i] != Bad && (e.form == ucs4Form || uint32(text[i]) <= utf8.MaxRune); i++ {
			if r := text[i]; e.order == littleEndian {
				dst = append16(append16(dst, r, true), r>>16, true)
			} else {
				dst = append16(append16(dst, r>>16, false), r, false)
			}
		}
	case tableForm, mobileForm:
		for t := e.table(); i < len(text); {
			if c, n := t.encodeOne(text[i:]); c != 0 {
				dst, i = c.appendTo(dst), i+n
			} else if e.form == mobileForm && uint32(text[i]) <= utf8.MaxRune {
				dst, i = AppendUTF8(dst, text[i]), i+1
			} else {
				break
			}
		}
	default:
		for n := 0; i < len(text) && text[i] >= 0; i += n {
			if dst, n = w.appendShifted(dst, text[i:]); n == 0 {
				break
			}
		}
	}
	return dst, text[i:]
}

// appendShifted encodes the start of text in an encoding with state, and returns how many characters it took.
func (w *Encoder) appendShifted(dst []byte, text []rune) ([]byte, int) {
	switch r := text[0]; w.To.form {
	case utf7Form, imapForm:
		if r <= utf8.MaxRune {
			return w.appendUTF7(dst, r), 1
		}
	case jisForm:
		return w.appendJIS(dst, text)
	case koreanShiftForm, hzForm:
		return w.appendEUCShifted(dst, r)
	case entityForm:
		return appendEntity(dst, r), 1
	case base64Form:
		return w.appendBase64(dst, byte(r)), 1
	case quotedPrintableForm:
		return w.appendQuotedPrintable(dst, byte(r)), 1
	case uuencodeForm:
		return w.appendUuencode(dst, byte(r)), 1
	}
	return dst, 0
}

// Finish returns to the initial state, as the end of a text requires.
func (w *Encoder) Finish(dst []byte) []byte {
	switch w.To.form {
	case utf7Form, imapForm:
		return w.leaveBase64(dst, true)
	case jisForm:
		return w.designate(dst, jisASCII)
	case koreanShiftForm, hzForm:
		return w.shiftEUC(dst, 0)
	case base64Form:
		return w.finishBase64(dst)
	case uuencodeForm:
		return w.finishUuencode(dst)
	}
	return dst
}

// AppendUTF8 encodes r, even if it is a surrogate.
func AppendUTF8(dst []byte, r rune) []byte {
	switch {
	case r < 0x80:
		return append(dst, byte(r))
	case r < 0x800:
		return append(dst, 0xC0|byte(r>>6), 0x80|byte(r)&0x3F)
	case r < 0x10000:
		return append(dst, 0xE0|byte(r>>12), 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
	}
	return append(dst, 0xF0|byte(r>>18), 0x80|byte(r>>12)&0x3F, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
}

func append16(dst []byte, unit rune, little bool) []byte {
	if little {
		return append(dst, byte(unit), byte(unit>>8))
	}
	return append(dst, byte(unit>>8), byte(unit))
}

// Convert appends s, which is in the encoding from, and finishes the text. It works in buffer.
func (w *Encoder) Convert(dst []byte, s string, from *Encoding, buffer []rune) []byte {
	switch to := w.To; {
	case to.form == base64Form || to.form == quotedPrintableForm:
		from = Bytes
	case from.form == base64Form || from.form == quotedPrintableForm || from.form == uuencodeForm:
		w.To = Bytes
		defer func() { w.To = to }()
	case from.KeepsASCII() && to.KeepsASCII() && ASCIIPrefix(s) == len(s), from == UTF8 && to == UTF8 && ValidUTF8(s):
		return append(dst, s...)
	case to.HasState() || (to.form == tableForm || to.form == mobileForm) && to.table().ligatures != nil:
		return w.Finish(w.Append(dst, from.Decode(buffer[:0], s))) // a piece might end inside a ligature
	}
	from.Chunks(buffer, s, func(text []rune) bool {
		dst = w.Append(dst, text)
		return true
	})
	return w.Finish(dst)
}
