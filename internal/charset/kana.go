package charset

import "unicode/utf8"

// The half-width forms from U+FF61 on, at full width. Each takes three bytes.
const wideKana = "。「」、・ヲァィゥェォャュョッーアイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン゛゜"

const (
	firstNarrowKana  = 0xFF61
	narrowVoiced     = 0xFF9E
	narrowSemiVoiced = 0xFF9F
)

// IsNarrowKana reports whether r is a half-width katakana or Japanese punctuation mark.
func IsNarrowKana(r rune) bool { return r >= firstNarrowKana && r <= narrowSemiVoiced }

// WidenKana returns the half-width character that starts text at full width, and how many characters
// that replaces: with glue, a following voicing mark joins it.
func WidenKana(text []rune, glue bool) (rune, int) {
	r := text[0]
	wide, _ := utf8.DecodeRuneInString(wideKana[3*(r-firstNarrowKana):])
	if !glue || len(text) < 2 {
		return wide, 1
	}
	hRow := r >= 'ﾊ' && r <= 'ﾎ'
	switch {
	case text[1] == narrowVoiced && (hRow || r >= 'ｶ' && r <= 'ﾄ'):
		return wide + 1, 2
	case text[1] == narrowVoiced && r == 'ｳ':
		return 'ヴ', 2
	case text[1] == narrowSemiVoiced && hRow:
		return wide + 2, 2
	}
	return wide, 1
}

// NarrowKana appends a full-width katakana or punctuation mark at half width, or reports false.
func NarrowKana(dst []rune, r rune) ([]rune, bool) {
	switch r {
	case 'ヮ':
		r = 'ワ'
	case 'ヰ':
		r = 'イ'
	case 'ヱ':
		r = 'エ'
	}
	for narrow := rune(firstNarrowKana); narrow <= narrowSemiVoiced; narrow++ {
		for _, mark := range [...]rune{0, narrowVoiced, narrowSemiVoiced} {
			text := [...]rune{narrow, mark}
			if wide, n := WidenKana(text[:], true); wide == r {
				return append(dst, text[:n]...), true
			}
		}
	}
	return dst, false
}
