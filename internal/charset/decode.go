package charset

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Decode appends the characters of s to dst, with Bad for each invalid sequence.
func (e *Encoding) Decode(dst []rune, s string) []rune {
	dst = slices.Grow(dst, len(s)/max(e.Width, 1))
	switch e.form {
	case utf7Form, imapForm:
		return decodeUTF7(dst, s, e.form == imapForm)
	case jisForm:
		return e.decodeJIS(dst, s)
	case koreanShiftForm:
		return e.decodeKorean(dst, s)
	case hzForm:
		return e.decodeHZ(dst, s)
	case entityForm:
		return decodeEntities(dst, s)
	case base64Form:
		return decodeBase64(dst, s)
	case quotedPrintableForm:
		return decodeQuotedPrintable(dst, s)
	case uuencodeForm:
		return decodeUuencode(dst, s)
	}
	little, s := e.readOrder(s)
	dst, _ = e.decodeSome(dst, s, len(s), little)
	return dst
}

// chunkSize is the number of bytes that Chunks decodes at a time.
const chunkSize = 2048

// Chunks decodes s piece by piece, where the encoding allows, reusing buffer. It stops if visit returns false.
func (e *Encoding) Chunks(buffer []rune, s string, visit func([]rune) bool) {
	if e.HasState() {
		visit(e.Decode(buffer[:0], s))
		return
	}
	for little, s := e.readOrder(s); s != ""; {
		if buffer, s = e.decodeSome(buffer[:0], s, chunkSize, little); !visit(buffer) {
			return
		}
	}
}

// readOrder removes the byte order mark, if e looks for one.
func (e *Encoding) readOrder(s string) (little bool, rest string) {
	if e.order != markedOrder {
		return e.order == littleEndian, s
	}
	big, small := "\xFE\xFF", "\xFF\xFE"
	if e.Width == 4 {
		big, small = "\x00\x00\xFE\xFF", "\xFF\xFE\x00\x00"
	}
	if rest, little = strings.CutPrefix(s, small); little {
		return true, rest
	}
	return false, strings.TrimPrefix(s, big)
}

// WithOrderOf returns the encoding of a text that starts with s, in the byte order that its mark
// gives, and s without the mark.
func (e *Encoding) WithOrderOf(s string) (*Encoding, string) {
	if e.order != markedOrder || len(s) < max(e.Width, 2) {
		return e, s
	}
	little, s := e.readOrder(s)
	if little {
		return Lookup(e.Name + "LE"), s
	}
	return Lookup(e.Name + "BE"), s
}

// decodeSome decodes the characters that start in the first limit bytes, for an encoding without state.
func (e *Encoding) decodeSome(dst []rune, s string, limit int, little bool) (_ []rune, rest string) {
	limit = min(limit, len(s))
	i, size := 0, 0
	var r rune
	switch e.form {
	case asciiForm, latin1Form:
		for ; i < limit; i++ {
			if r = rune(s[i]); r >= 0x80 && e.form == asciiForm {
				r = Bad
			}
			dst = append(dst, r)
		}
	case utf8Form:
		dst, i = decodeUTF8Run(dst, s, limit)
	case mobileForm:
		for ; i < limit; i += size {
			if r, size = DecodeUTF8(s[i:]); r>>12 == 0xE {
				dst, _ = e.table().decodeOne(dst, s[i:])
			} else {
				dst = append(dst, r)
			}
		}
	case utf16Form, ucs2Form:
		dst, i = decode16Run(dst, s, limit, little, e.form == utf16Form)
	case utf32Form, ucs4Form:
		for ; i < limit; i += 4 {
			if r = unit32(s[i:], little); e.form == utf32Form && !utf8.ValidRune(r) {
				r = Bad
			}
			dst = append(dst, r)
		}
	default:
		for t := e.table(); i < limit; i += size {
			dst, size = t.decodeOne(dst, s[i:])
		}
	}
	return dst, s[min(i, len(s)):]
}

// DecodeUTF8 returns the first character of s, which is not empty, or Bad with the length of the
// longest start of a valid sequence.
func DecodeUTF8(s string) (rune, int) {
	lead := s[0]
	switch {
	case lead < 0x80:
		return rune(lead), 1
	case lead < 0xC2 || lead > 0xF4 || len(s) < 2 || s[1]&0xC0 != 0x80:
		return Bad, 1
	case lead < 0xE0:
		return rune(lead&0x1F)<<6 | rune(s[1]&0x3F), 2
	case lead == 0xE0 && s[1] < 0xA0, lead == 0xED && s[1] > 0x9F, lead == 0xF0 && s[1] < 0x90, lead == 0xF4 && s[1] > 0x8F:
		return Bad, 1
	case len(s) < 3 || s[2]&0xC0 != 0x80:
		return Bad, 2
	case lead < 0xF0:
		return rune(lead&0x0F)<<12 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), 3
	case len(s) < 4 || s[3]&0xC0 != 0x80:
		return Bad, 3
	}
	return rune(lead&7)<<18 | rune(s[1]&0x3F)<<12 | rune(s[2]&0x3F)<<6 | rune(s[3]&0x3F), 4
}

func unit16(s string, little bool) rune {
	switch {
	case len(s) < 2:
		return Bad
	case little:
		return rune(s[0]) | rune(s[1])<<8
	}
	return rune(s[0])<<8 | rune(s[1])
}

func unit32(s string, little bool) rune {
	switch {
	case len(s) < 4:
		return Bad
	case little:
		return unit16(s, true) | unit16(s[2:], true)<<16
	}
	return unit16(s, false)<<16 | unit16(s[2:], false)
}

// Valid reports whether s is well formed, by rules that for some encodings are stricter than Decode's.
func (e *Encoding) Valid(s string) bool {
	switch {
	case e.form == utf8Form:
		return ValidUTF8(s)
	case e.form == asciiForm:
		return ASCIIPrefix(s) == len(s)
	case e.form == latin1Form:
		return true
	case e.form == utf7Form && !strictUTF7(s), e.form == jisForm && e.base == "EUC-JP" && !e.strictJIS(s):
		return false
	}
	valid := true
	e.Chunks(nil, s, func(text []rune) bool {
		valid = !slices.Contains(text, Bad)
		return valid
	})
	return valid
}

// Length counts the characters of s; an invalid sequence is one.
func (e *Encoding) Length(s string) (n int) {
	switch {
	case e.Width > 0:
		return len(s) / e.Width
	case e.form == utf8Form:
		n, _, _ = SkipUTF8(s, len(s)+8)
		return n
	}
	e.Chunks(nil, s, func(text []rune) bool {
		n += len(text)
		return true
	})
	return n
}

// Unfinished returns the length of a last character that the end of s cuts short, or 0.
// In an encoding with state, no part is finished before the whole.
func (e *Encoding) Unfinished(s string) int {
	if e.HasState() {
		return len(s)
	}
	little, s := e.readOrder(s)
	var buffer [8]rune
	for s != "" {
		text, rest := e.decodeSome(buffer[:0], s, 1, little)
		if len(s) < 4 && slices.Contains(text, Bad) {
			switch lengths := e.LeadLengths(); {
			case e.form == utf8Form && !utf8.FullRuneInString(s), e.form != utf8Form && lengths != nil && len(s) < int(lengths[s[0]]),
				lengths == nil && e.Width != 1:
				return len(s)
			}
		}
		s = rest
	}
	return 0
}
