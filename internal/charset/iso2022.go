package charset

import "strings"

// jisFeatures tell the variants of ISO-2022-JP apart.
type jisFeatures uint8

const (
	jisRoman      jisFeatures = 1 << iota // writes the yen sign and overline of JIS X 0201
	jisKana                               // writes half-width katakana
	jisShiftKana                          // does so between SO and SI
	jisWidenKana                          // writes them at full width
	jisSupplement                         // writes JIS X 0212
	jis2004                               // writes both planes of JIS X 0213
)

// The character sets of ISO-2022-JP.
const (
	jisASCII = iota
	jisLatin
	jisKatakana
	jisKanji
	jisExtraKanji
	jisPlane1
	jisPlane2
	jisShiftedKatakana
)

const (
	escape   = 0x1B
	shiftOut = 0x0E
	shiftIn  = 0x0F
)

var jisDesignations = [...]string{"\x1b(B", "\x1b(J", "\x1b(I", "\x1b$B", "\x1b$(D", "\x1b$(Q", "\x1b$(P", "\x0e"}

// readDesignation returns the set that the escape sequence at the start of s selects, or -1, and its length.
func readDesignation(s string) (set, size int) {
	for set, known := range jisDesignations {
		if strings.HasPrefix(s, known) {
			return set, len(known)
		}
	}
	for _, older := range [...]string{"\x1b$@", "\x1b$(@", "\x1b$(B"} {
		if strings.HasPrefix(s, older) {
			return jisKanji, len(older)
		}
	}
	switch {
	case strings.HasPrefix(s, "\x1b(H"):
		return jisASCII, 3
	case strings.HasPrefix(s, "\x1b$("):
		return -1, min(len(s), 4)
	case strings.HasPrefix(s, "\x1b$"), strings.HasPrefix(s, "\x1b("):
		return -1, 2
	}
	return -1, 1
}

func isGraphic(c byte) bool { return c > ' ' && c < 0x7F }

// decodePair reads two seven-bit bytes as the EUC character that has their high bits set.
func (t *table) decodePair(dst []rune, prefix, s string) (_ []rune, size int) {
	if len(s) < 2 || !isGraphic(s[1]) {
		return append(dst, Bad), min(len(s), 2)
	}
	var buffer [3]byte
	dst, _ = t.decodeOne(dst, string(append(append(buffer[:0], prefix...), s[0]|0x80, s[1]|0x80)))
	return dst, 2
}

func (e *Encoding) decodeJIS(dst []rune, s string) []rune {
	const halfWidthBase = 0xFF40
	t, set := e.table(), jisASCII
	for size := 0; s != ""; s = s[size:] {
		c := s[0]
		r := rune(c)
		switch size = 1; {
		case c == escape || c == shiftOut:
			var next int
			if next, size = readDesignation(s); next >= 0 {
				set = next
				continue
			}
			r = Bad
		case c == shiftIn:
			set = jisASCII
			continue
		case c >= 0xA1 && c <= 0xDF:
			r += halfWidthBase - 0x80
		case c >= 0x80:
			r = Bad
		case !isGraphic(c) || set == jisASCII:
		case set == jisLatin && c == '\\':
			r = '¥'
		case set == jisLatin && c == '~':
			r = '‾'
		case set == jisKatakana || set == jisShiftedKatakana:
			if c < 0x60 {
				r += halfWidthBase
			}
		case set == jisKanji || set == jisPlane1:
			dst, size = t.decodePair(dst, "", s)
			continue
		case set != jisLatin:
			dst, size = t.decodePair(dst, "\x8F", s)
			continue
		}
		dst = append(dst, r)
	}
	return dst
}

// strictJIS applies the rules that decoding overlooks: the text uses only the variant's sets, and ends in ASCII.
func (e *Encoding) strictJIS(s string) bool {
	set, kana := jisASCII, e.jis&jisKana != 0
	for i := range len(s) {
		switch c := s[i]; {
		case c == shiftOut && (!kana || set != jisASCII), c == shiftIn && set != jisShiftedKatakana, c >= 0x80 && !kana,
			c == escape && set == jisShiftedKatakana:
			return false
		case c == shiftIn:
			set = jisASCII
		case c == escape || c == shiftOut:
			if set, _ = readDesignation(s[i:]); !kana && (set == jisKatakana || set > jisKanji) {
				return false
			}
		}
	}
	return set == jisASCII
}

func (w *Encoder) designate(dst []byte, set uint8) []byte {
	if w.shift == jisShiftedKatakana && set != w.shift {
		dst, w.shift = append(dst, shiftIn), jisASCII
	}
	if w.shift != set {
		dst, w.shift = append(dst, jisDesignations[set]...), set
	}
	return dst
}

func (w *Encoder) appendJIS(dst []byte, text []rune) ([]byte, int) {
	features := w.To.jis
	if r := text[0]; features&jisRoman != 0 && r == '¥' {
		return append(w.designate(dst, jisLatin), '\\'), 1
	} else if features&jisRoman != 0 && r == '‾' && w.To.Name != "ISO-2022-JP" {
		return append(w.designate(dst, jisLatin), '~'), 1
	}
	c, n := w.To.table().encodeOne(text)
	if byte(c) == 0x8E && features&jisWidenKana != 0 {
		var wide rune
		wide, n = WidenKana(text, true)
		c = w.To.table().lookup(wide)
	}
	var set uint8
	switch lead := byte(c); {
	case c == 0:
		return dst, 0
	case lead < 0x80:
		return append(w.designate(dst, jisASCII), lead), n
	case lead == 0x8E && features&jisShiftKana != 0:
		return append(w.designate(dst, jisShiftedKatakana), byte(c>>8)&0x7F), n
	case lead == 0x8E && features&jisKana != 0:
		return append(w.designate(dst, jisKatakana), byte(c>>8)&0x7F), n
	case lead == 0x8F && features&jis2004 != 0:
		set, c = jisPlane2, c>>8
	case lead == 0x8F && features&jisSupplement != 0:
		set, c = jisExtraKanji, c>>8
	case lead < 0xA1:
		return dst, 0
	case features&jis2004 != 0:
		set = jisPlane1
	default:
		set = jisKanji
	}
	return append(w.designate(dst, set), byte(c)&0x7F, byte(c>>8)&0x7F), n
}

const koreanHeader = "\x1b$)C"

func (e *Encoding) decodeKorean(dst []rune, s string) []rune {
	shifted := false
	for size := 0; s != ""; s = s[size:] {
		switch c := s[0]; {
		case strings.HasPrefix(s, koreanHeader):
			shifted, size = false, len(koreanHeader)
		case c == shiftIn || c == shiftOut:
			shifted, size = c == shiftOut, 1
		case c == escape || c >= 0x80:
			dst, size = append(dst, Bad), 1
		case shifted && isGraphic(c):
			dst, size = e.table().decodePair(dst, "", s)
		default:
			dst, size = append(dst, rune(c)), 1
		}
	}
	return dst
}

func (e *Encoding) decodeHZ(dst []rune, s string) []rune {
	shifted := false
	for size := 0; s != ""; s = s[size:] {
		switch c := s[0]; {
		case c == '~':
			switch size = min(len(s), 2); {
			case s[1:size] == "}" && shifted, s[1:size] == "{" && !shifted:
				shifted = !shifted
			case s[1:size] == "~" && !shifted:
				dst = append(dst, '~')
			case size == 2 && s[1] != '\n':
				dst = append(dst, Bad)
			}
		case shifted && isGraphic(c):
			dst, size = e.table().decodePair(dst, "", s)
		case c >= 0x80 || shifted:
			dst, size = append(dst, Bad), 1
		default:
			dst, size = append(dst, rune(c)), 1
		}
	}
	return dst
}

// shiftEUC moves between ASCII (0) and the two-byte set (1) of HZ or ISO-2022-KR.
func (w *Encoder) shiftEUC(dst []byte, shift uint8) []byte {
	switch {
	case shift == w.shift:
	case w.To.form == hzForm:
		dst = append(dst, '~', "}{"[shift])
	default:
		dst = append(dst, shiftIn-shift)
	}
	w.shift = shift
	return dst
}

func (w *Encoder) appendEUCShifted(dst []byte, r rune) ([]byte, int) {
	if w.To.form == koreanShiftForm && !w.started {
		dst, w.started = append(dst, koreanHeader...), true
	}
	switch c := w.To.table().lookup(r); {
	case c == 0:
		return dst, 0
	case r == '~' && w.To.form == hzForm:
		return append(w.shiftEUC(dst, 0), "~~"...), 1
	case r < 0x80:
		return append(w.shiftEUC(dst, 0), byte(r)), 1
	default:
		return append(w.shiftEUC(dst, 1), byte(c)&0x7F, byte(c>>8)&0x7F), 1
	}
}
