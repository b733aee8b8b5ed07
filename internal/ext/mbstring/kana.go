package mbstring

import (
	"strings"

	"github.com/tusker-php/tusker/internal/charset"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// kanaMode has a bit for each letter of mb_convert_kana's mode.
type kanaMode uint64

const (
	kanaLetters = "ARNSKHMC" // each has an opposite in lower case
	wideASCII   = 'Ａ' - 'A'
	katakana    = 'ア' - 'あ'
)

func (k kanaMode) has(letter byte) bool { return k>>(letter-'A')&1 != 0 }

// implies is has, but A stands for R and N too.
func (k kanaMode) implies(letter byte) bool {
	return k.has(letter) || (letter|0x20 == 'r' || letter|0x20 == 'n') && k.has('A'|letter&0x20)
}

func parseKanaMode(m *vm.VM, letters string) (k kanaMode, err error) {
	for _, c := range []byte(letters) {
		if c != 'V' && strings.IndexByte(kanaLetters, c&^0x20) < 0 {
			return 0, m.ValueError(2, "contains invalid flag: '%c'", c)
		}
		k |= 1 << (c - 'A')
	}
	for _, pair := range [...]string{"Aa", "Rr", "Nn", "Ss", "Kk", "Hh", "Mm", "Cc", "HK", "hC", "hc", "kC", "kc"} {
		if names := []byte(pair); k.implies(names[0]) && k.implies(names[1]) {
			for i, c := range names {
				if !k.has(c) {
					names[i] = 'A' | c&0x20
				}
			}
			return 0, m.ValueError(2, "must not combine '%c' and '%c' flags", names[0], names[1])
		}
	}
	return k, nil
}

// covers reports whether the flags in the given case (0 or 0x20) change the width of an ASCII character.
func (k kanaMode) covers(c rune, lower byte) bool {
	return k.has('A'|lower) && c > ' ' && c < '~' && c != '"' && c != '\'' && c != '\\' ||
		k.has('R'|lower) && c|0x20 >= 'a' && c|0x20 <= 'z' || k.has('N'|lower) && c >= '0' && c <= '9'
}

// symbol converts all but kana.
func (k kanaMode) symbol(r rune) rune {
	swap := func(from, to string) rune {
		for i, c := range []rune(from) {
			if c == r {
				return []rune(to)[i]
			}
		}
		return r
	}
	switch {
	case k.covers(r, 0):
		return r + wideASCII
	case k.covers(r-wideASCII, 0x20):
		return r - wideASCII
	case r == ' ' && k.has('S'):
		return '\u3000'
	case r == '\u3000' && k.has('s'):
		return ' '
	case r == '−' && k.has('a'):
		return '-'
	case k.has('M'):
		return swap(`\¥~‾'"`, "￥￥￣￣’”")
	case k.has('m'):
		return swap("￥＼￣‾‘’“”", `\\~~''""`)
	}
	return r
}

// convert appends the start of text, and returns how many characters that was.
func (k kanaMode) convert(dst, text []rune) ([]rune, int) {
	r := text[0]
	isHiragana, isKatakana := r >= 'ぁ' && r <= 'ん', r >= 'ァ' && r <= 'ン'
	switch {
	case charset.IsNarrowKana(r) && (k.has('K') || k.has('H')):
		wide, n := charset.WidenKana(text, k.has('V') && (k.has('K') || r != 'ｳ'))
		if k.has('H') && wide >= 'ァ' && wide <= 'ン' {
			wide -= katakana
		}
		return append(dst, wide), n
	case isHiragana && k.has('h'):
		r += katakana
		fallthrough
	case (isKatakana || r == 'ヴ') && k.has('k'), (k.has('k') || k.has('h')) && strings.ContainsRune("。「」、・ー゛゜", r):
		dst, _ = charset.NarrowKana(dst, r)
		return dst, 1
	case (isHiragana || r == 'ゝ' || r == 'ゞ') && k.has('C'):
		return append(dst, r+katakana), 1
	case (isKatakana || r == 'ヽ' || r == 'ヾ') && k.has('c'):
		return append(dst, r-katakana), 1
	}
	return append(dst, k.symbol(r)), 1
}

//php:func mb_convert_kana(string $string, string $mode = "KV", ?string $encoding = null): string
func convertKana(m *vm.VM, s, letters string, name vm.Opt[string]) (*value.String, error) {
	mode, err := parseKanaMode(m, letters)
	if err != nil {
		return nil, err
	}
	st, e, err := begin(m, 3, name)
	if err != nil {
		return nil, err
	}
	out, n := room(st.runes[1], len(s)), 0
	for text := st.decode(e, s); len(text) > 0; text = text[n:] {
		m.CheckTime()
		out, n = mode.convert(out, text)
	}
	return st.encode(e, keep(&st.runes[1], out)), nil
}
