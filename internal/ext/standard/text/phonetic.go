package text

import (
	"strings"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func soundex(string $string): string
//php:pure
func soundex(s string) string {
	const codes = "01230120022455012623010202" // letters with 0 only separate equal codes
	key, last := make([]byte, 0, 4), byte(0)
	for i := 0; i < len(s) && len(key) < 4; i++ {
		if !bytescan.IsLetter(s[i]) {
			continue
		}
		letter := s[i] &^ 0x20
		switch code := codes[letter-'A']; {
		case len(key) == 0:
			key, last = append(key, letter), code
		case code != last:
			if last = code; code != '0' {
				key = append(key, code)
			}
		}
	}
	return string(append(key, "0000"...)[:4])
}

func oneOf(c byte, letters string) bool { return strings.IndexByte(letters, c) >= 0 }

const (
	vowels    = "AEIOU"
	softeners = "EIY"
)

//php:func metaphone(string $string, int $max_phonemes = 0): string
//php:pure
func metaphone(m *vm.VM, s *value.String, limit int64) (*value.String, error) {
	if limit < 0 {
		return nil, m.ValueError(2, "must be greater than or equal to 0")
	}
	upper := strtoupper(m, s)
	defer m.ReleaseString(upper)
	word, i := untilNUL(upper.View()), 0
	for i < len(word) && !bytescan.IsLetter(word[i]) {
		i++
	}
	out := m.NewBuilder(0)
	sound, n := firstSound(word[i:])
	out.Add(sound)
	for i += n; i < len(word) && (limit == 0 || int64(out.Len()) < limit); i += n {
		sound, n = soundAt(word, i)
		out.Add(sound)
	}
	return out.Finish(), nil
}

// firstSound handles the starts of words that are special, and gives how many letters it took.
func firstSound(word string) (string, int) {
	switch first, next := at(word, 0), at(word, 1); {
	case first == 'A' && next == 'E', oneOf(first, "GKP") && next == 'N', first == 'W' && next == 'R':
		return word[1:2], 2
	case first == 'W' && oneOf(next, "H"+vowels):
		return "W", 2
	case first == 'X':
		return "S", 1
	case oneOf(first, vowels):
		return word[:1], 1
	}
	return "", 0
}

func soundAt(word string, i int) (string, int) {
	c, before, next, after := word[i], at(word, i-1), at(word, i+1), at(word, i+2)
	beforeIO := next == 'I' && oneOf(after, "AO")
	switch {
	case c == before && c != 'C':
	case c == 'C':
		return soundOfC(before, next, after)
	case c == 'G':
		return soundOfG(word, i)
	case c == 'D' && next == 'G' && oneOf(after, softeners):
		return "J", 2
	case c == 'P' && next == 'H':
		return "F", 1
	case (c == 'S' || c == 'T') && beforeIO:
		return "X", 1
	case c == 'S' && next == 'H':
		return "X", 2
	case c == 'T' && next == 'H':
		return "0", 2
	case c == 'X':
		return "KS", 1
	case c == 'B' && before == 'M',
		c == 'H' && (!oneOf(next, vowels) || oneOf(before, "CGPST")),
		c == 'K' && before == 'C',
		c == 'T' && next == 'C' && after == 'H',
		(c == 'W' || c == 'Y') && !oneOf(next, vowels):
	default:
		if k := strings.IndexByte("BDFHJKLMNPQRSTVWYZ", c); k >= 0 {
			return "BTFHJKLMNPKRSTFWYS"[k : k+1], 1
		}
	}
	return "", 1
}

func soundOfC(before, next, after byte) (string, int) {
	switch {
	case next == 'H', next == 'I' && after == 'A':
		return "X", 2
	case !oneOf(next, softeners):
		return "K", 1
	case before == 'S':
		return "", 1
	}
	return "S", 1
}

func soundOfG(word string, i int) (string, int) {
	switch next, after := at(word, i+1), at(word, i+2); {
	case next == 'H' && !oneOf(at(word, i-3), "BDH") && at(word, i-4) != 'H':
		return "F", 2
	case next == 'H', next == 'N' && (!bytescan.IsLetter(after) || after == 'E' && at(word, i+3) == 'D'):
		return "", 1
	case oneOf(next, softeners) && at(word, i-1) != 'G':
		return "J", 1
	}
	return "K", 1
}
