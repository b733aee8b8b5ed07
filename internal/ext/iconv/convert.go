package iconv

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/tusker-php/tusker/internal/charset"
)

var codePages sync.Map // *charmap.Charmap to *charset.Encoding

// codePage gives the encodings of one byte that mbstring lacks, or fills in where iconv does not.
func codePage(name string) *charmap.Charmap {
	for _, prefix := range [...]string{"WINDOWS", "CP", "IBM"} {
		name = strings.TrimPrefix(name, prefix)
	}
	switch name {
	case "MAC", "MACINTOSH", "MACROMAN":
		return charmap.Macintosh
	case "MACCYRILLIC":
		return charmap.MacintoshCyrillic
	case "874", "TIS620", "ISO885911":
		return charmap.Windows874
	}
	if i := slices.Index(strings.Fields("1250 1251 1252 1253 1254 1255 1256 1257 1258 437 852 855 858 860 862 863 865 037 1047"), name); i >= 0 {
		return [...]*charmap.Charmap{charmap.Windows1250, charmap.Windows1251, charmap.Windows1252, charmap.Windows1253, charmap.Windows1254,
			charmap.Windows1255, charmap.Windows1256, charmap.Windows1257, charmap.Windows1258, charmap.CodePage437, charmap.CodePage852,
			charmap.CodePage855, charmap.CodePage858, charmap.CodePage860, charmap.CodePage862, charmap.CodePage863, charmap.CodePage865,
			charmap.CodePage037, charmap.CodePage1047}[i]
	}
	return nil
}

// findEncoding ignores what follows "//". It gives nil for an unknown name.
func findEncoding(name string) *charset.Encoding {
	name, _, _ = strings.Cut(name, "//")
	if name == "" || strings.EqualFold(name, "UTF-8") {
		return charset.UTF8
	}
	if e := charset.Lookup(name); e != nil && strings.HasPrefix(e.Name, "UTF-") && !e.IsTransfer() {
		return e
	}
	bare := strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return unicode.ToUpper(r)
	}, name)
	if page := codePage(bare); page != nil {
		e, known := codePages.Load(page)
		if !known {
			e, _ = codePages.LoadOrStore(page, charset.SingleByte(page.String(), func(b byte) rune {
				if r := page.DecodeByte(b); r != utf8.RuneError {
					return r
				}
				return charset.Bad
			}))
		}
		return e.(*charset.Encoding)
	}
	switch part, isISO := strings.CutPrefix(bare, "ISO8859"); {
	case isISO:
		name = "ISO-8859-" + part
	case bare == "LATIN9":
		name = "ISO-8859-15"
	case bare == "SHIFTJIS":
		name = "SJIS"
	case bare == "WINDOWS936", bare == "MS936":
		name = "GBK"
	case bare == "KSC56011987":
		name = "UHC"
	case charset.Lookup(name) == nil:
		name = bare
	}
	if e := charset.Lookup(name); e != nil && !e.IsTransfer() && !strings.HasSuffix(e.Name, "bit") {
		return e
	}
	return nil
}

// decode gives the characters of s. With ignore it drops invalid bytes, except for a last character that is cut short.
func decode(s string, from *charset.Encoding, ignore bool) ([]rune, fault) {
	if from == nil {
		return nil, wrongEncoding
	}
	text := from.Decode(make([]rune, 0, len(s)), s)
	first := slices.Index(text, charset.Bad)
	if first < 0 {
		return text, none
	}
	if !from.HasState() && (ignore || first == len(text)-1) && from.Unfinished(s) > 0 {
		return nil, incompleteCharacter
	}
	if !ignore {
		return nil, illegalCharacter
	}
	return slices.DeleteFunc(text, func(r rune) bool { return r == charset.Bad }), none
}

// writer encodes with the options that follow the encoding's name. Its To is nil if the name is unknown.
type writer struct {
	charset.Encoder
	ignore, transliterate bool
	markDue               bool
}

func newWriter(name string) writer {
	_, options, _ := strings.Cut(strings.ToUpper(name), "//")
	w := writer{ignore: strings.Contains(options, "IGNORE"), transliterate: strings.Contains(options, "TRANSLIT")}
	w.To = findEncoding(name)
	w.markDue = w.To != nil && (w.To.Name == "UTF-16" || w.To.Name == "UTF-32")
	return w
}

func (w *writer) append(dst []byte, text []rune) ([]byte, fault) {
	if w.markDue && len(text) > 0 {
		dst, w.markDue = w.AppendString(dst, "\uFEFF"), false
	}
	for {
		if dst, text = w.Encodable(dst, text); len(text) == 0 {
			return dst, none
		}
		if w.transliterate {
			dst = w.appendLookalike(dst, text[0])
		} else if !w.ignore {
			return dst, illegalCharacter
		}
		text = text[1:]
	}
}

// lookalikes has, between spaces, characters without a decomposition and what is written for each.
const lookalikes = ` ßss ẞSS æae ÆAE œoe ŒOE øo ØO đd ĐD ðd ÐD þth ÞTH łl ŁL ħh ĦH ıi ŋn ŊN ŧt ŦT ƒf µu μu` +
	` €EUR £GBP ¥JPY ¢c ©(C) ®(R) «<< »>> ‹< ›> ‘' ’' ‚, ‛' “" ”" „,, ‟" ′' ´' ˆ^ ˜~ ‐- ‑- ‒- –- —-- ―- −- ¡! ¿?` +
	` ×x ÷: ⁄/ ·. •o †+ ¦| ±+/- ≤<= ≥>= ≠!= ←<- →-> ™(TM) `

// appendLookalike writes the nearest that the encoding has to r: without accents, spelled out, or a question mark.
func (w *writer) appendLookalike(dst []byte, r rune) []byte {
	parts := string(r)
	if !strings.Contains(lookalikes, " "+parts) {
		parts = norm.NFKD.String(parts)
	}
	for _, part := range parts {
		var rest []rune
		if dst, rest = w.Encodable(dst, []rune{part}); len(rest) == 0 || unicode.In(part, unicode.Mn, unicode.Cf) {
			continue
		}
		if _, spelling, ok := strings.Cut(lookalikes, " "+string(part)); ok {
			dst = w.AppendString(dst, spelling[:strings.IndexByte(spelling, ' ')])
		} else if !w.ignore {
			dst = w.AppendString(dst, "?")
		}
	}
	return dst
}

func convert(dst []byte, s, fromName, toName string) ([]byte, fault) {
	from, w := findEncoding(fromName), newWriter(toName)
	switch {
	case from == nil || w.To == nil:
		return dst, wrongEncoding
	case from == charset.UTF8 && w.To == from && utf8.ValidString(s):
		return append(dst, s...), none
	}
	text, f := decode(s, from, w.ignore)
	if f == none {
		dst, f = w.append(slices.Grow(dst, 2*len(text)), text)
	}
	return w.Finish(dst), f
}
