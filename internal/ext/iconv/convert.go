package iconv

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/charset"
)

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
	var w writer
	if _, options, found := strings.Cut(name, "//"); found {
		w.ignore, w.transliterate = bytescan.IndexFold(options, "IGNORE") >= 0, bytescan.IndexFold(options, "TRANSLIT") >= 0
	}
	w.To = charset.LookupIconv(name)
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
	from, w := charset.LookupIconv(fromName), newWriter(toName)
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
