package intl

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tusker-php/tusker/internal/regex/ucd"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	GRAPHEME_EXTR_COUNT = iota
	GRAPHEME_EXTR_MAXBYTES
	GRAPHEME_EXTR_MAXCHARS
)

// boundaries lists where each cluster starts, and then the end. It gives nil for invalid UTF-8.
func boundaries(m *vm.VM, s string) []int {
	if !utf8.ValidString(s) {
		return nil
	}
	m.Reserve(len(s) * 8)
	list := make([]int, 1, utf8.RuneCountInString(s)+1)
	for pos := 0; pos < len(s); list = append(list, pos) {
		m.CheckTime()
		pos = ucd.GraphemeEnd(s, pos, true)
	}
	return list
}

//php:func grapheme_strlen(string $string): int|false|null
func graphemeLength(m *vm.VM, s string) value.Value {
	if !utf8.ValidString(s) {
		return value.Null
	}
	n := 0
	for pos := 0; pos < len(s); n++ {
		m.CheckTime()
		pos = ucd.GraphemeEnd(s, pos, true)
	}
	return value.Int(n)
}

//php:func grapheme_substr(string $string, int $offset, ?int $length = null, string $locale = ""): string|false
func graphemeSubstr(m *vm.VM, s string, offset int64, length vm.Opt[int64], _ string) (*value.String, error) {
	if offset != int64(int32(offset)) {
		return nil, m.ValueError(2, "is too large")
	} else if length.Val != int64(int32(length.Val)) {
		return nil, m.ValueError(3, "is too large")
	}
	at := boundaries(m, s)
	if at == nil {
		return nil, nil
	}
	n := int64(len(at) - 1)
	if offset < 0 {
		offset += n
	}
	start := min(max(offset, 0), n)
	end := start + length.Or(n)
	if length.Val < 0 {
		end = n + length.Val
	}
	return m.NewString(s[at[start]:at[min(max(end, start), n)]]), nil
}

//php:func grapheme_str_split(string $string, int $length = 1): array|false
func graphemeSplit(m *vm.VM, s string, length int64) (*value.Array, error) {
	const longest = 1<<30 - 1
	if length <= 0 || length > longest {
		return nil, m.ValueError(2, "must be greater than 0 and less than or equal to %d", longest)
	}
	list := m.NewArray(0)
	for start, pos, n := 0, 0, int64(1); pos < len(s); n++ {
		m.CheckTime()
		if pos = ucd.GraphemeEnd(s, pos, true); n%length == 0 || pos == len(s) {
			m.Append(list, m.Str(s[start:pos]))
			start = pos
		}
	}
	return list, nil
}

//php:func grapheme_extract(string $haystack, int $size, int $type = GRAPHEME_EXTR_COUNT, int $offset = 0, &$next = null): string|false
func graphemeExtract(m *vm.VM, s string, size, unit, offset int64, next *value.Ref) (*value.String, error) {
	if offset < 0 {
		offset += int64(len(s))
	}
	switch err := m.SetRef(next, value.Int(offset)); {
	case err != nil:
		return nil, err
	case unit < GRAPHEME_EXTR_COUNT || unit > GRAPHEME_EXTR_MAXCHARS:
		return nil, m.ValueError(3, "must be one of GRAPHEME_EXTR_COUNT, GRAPHEME_EXTR_MAXBYTES, or GRAPHEME_EXTR_MAXCHARS")
	case offset < 0 || offset >= int64(len(s)):
		return nil, nil
	case size < 0:
		return nil, m.ValueError(2, "must be greater than or equal to 0")
	}
	start := int(offset)
	for !utf8.RuneStart(s[start]) {
		if start++; start == len(s) {
			return nil, nil
		}
	}
	end := start
	for end < len(s) {
		m.CheckTime()
		after, cost := ucd.GraphemeEnd(s, end, true), 1
		switch unit {
		case GRAPHEME_EXTR_MAXBYTES:
			cost = after - end
		case GRAPHEME_EXTR_MAXCHARS:
			cost = utf8.RuneCountInString(s[end:after])
		}
		if size -= int64(cost); size < 0 {
			break
		}
		end = after
	}
	return m.NewString(s[start:end]), m.SetRef(next, value.Int(end))
}

// comparableText rewrites each cluster so that equivalent ones have the same bytes, and gives their boundaries.
func comparableText(m *vm.VM, s string, at []int, fold bool) (string, []int) {
	var out strings.Builder
	moved := make([]int, len(at))
	for i := 1; i < len(at); i++ {
		m.CheckTime()
		cluster := norm.NFD.String(s[at[i-1]:at[i]])
		if fold {
			cluster = strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, cluster)
		}
		out.WriteString(cluster)
		moved[i] = out.Len()
	}
	return out.String(), moved
}

type search struct{ fold, last bool }

// find gives the index of the cluster at which needle starts, or -1, and the haystack's boundaries.
func (q search) find(m *vm.VM, haystack, needle string, offset int64) (int, []int, error) {
	at, needleAt := boundaries(m, haystack), boundaries(m, needle)
	if at == nil || needleAt == nil {
		return -1, nil, nil
	}
	n := len(at) - 1
	if offset > int64(n) || offset < -int64(n) {
		return -1, nil, m.ValueError(3, "must be contained in argument #1 ($haystack)")
	}
	text, starts := comparableText(m, haystack, at, q.fold)
	needle, _ = comparableText(m, needle, needleAt, q.fold)
	first, last := int(offset), n
	if offset < 0 && q.last {
		first, last = 0, n+first
	} else if offset < 0 {
		first += n
	}
	for step := range last - first + 1 {
		m.CheckTime()
		i := first + step
		if q.last {
			i = last - step
		}
		if strings.HasPrefix(text[starts[i]:], needle) {
			if _, whole := slices.BinarySearch(starts, starts[i]+len(needle)); whole {
				return i, at, nil
			}
		}
	}
	return -1, at, nil
}

func (q search) position(m *vm.VM, haystack, needle string, offset int64) (value.Value, error) {
	i, _, err := q.find(m, haystack, needle, offset)
	if i < 0 {
		return value.False, err
	}
	return value.Int(i), nil
}

func (q search) part(m *vm.VM, haystack, needle string, before bool) (*value.String, error) {
	i, at, err := q.find(m, haystack, needle, 0)
	if i < 0 {
		return nil, err
	} else if before {
		return m.NewString(haystack[:at[i]]), nil
	}
	return m.NewString(haystack[at[i]:]), nil
}

//php:func grapheme_strpos(string $haystack, string $needle, int $offset = 0, string $locale = ""): int|false
func strpos(m *vm.VM, haystack, needle string, offset int64, _ string) (value.Value, error) {
	return search{}.position(m, haystack, needle, offset)
}

//php:func grapheme_stripos(string $haystack, string $needle, int $offset = 0, string $locale = ""): int|false
func stripos(m *vm.VM, haystack, needle string, offset int64, _ string) (value.Value, error) {
	return search{fold: true}.position(m, haystack, needle, offset)
}

//php:func grapheme_strrpos(string $haystack, string $needle, int $offset = 0, string $locale = ""): int|false
func strrpos(m *vm.VM, haystack, needle string, offset int64, _ string) (value.Value, error) {
	return search{last: true}.position(m, haystack, needle, offset)
}

//php:func grapheme_strripos(string $haystack, string $needle, int $offset = 0, string $locale = ""): int|false
func strripos(m *vm.VM, haystack, needle string, offset int64, _ string) (value.Value, error) {
	return search{fold: true, last: true}.position(m, haystack, needle, offset)
}

//php:func grapheme_strstr(string $haystack, string $needle, bool $beforeNeedle = false, string $locale = ""): string|false
func strstr(m *vm.VM, haystack, needle string, before bool, _ string) (*value.String, error) {
	return search{}.part(m, haystack, needle, before)
}

//php:func grapheme_stristr(string $haystack, string $needle, bool $beforeNeedle = false, string $locale = ""): string|false
func stristr(m *vm.VM, haystack, needle string, before bool, _ string) (*value.String, error) {
	return search{fold: true}.part(m, haystack, needle, before)
}

func clusters(m *vm.VM, s string) ([]string, bool) {
	at := boundaries(m, s)
	m.Reserve(len(at) * 16)
	list := make([]string, 0, len(at))
	for i := 1; i < len(at); i++ {
		m.CheckTime()
		list = append(list, norm.NFD.String(s[at[i-1]:at[i]]))
	}
	return list, at != nil
}

//php:func grapheme_levenshtein(string $string1, string $string2, int $insertion_cost = 1, int $replacement_cost = 1, int $deletion_cost = 1, string $locale = ""): int|false
func levenshtein(m *vm.VM, s1, s2 string, insertion, replacement, deletion int64, _ string) (value.Value, error) {
	const dearest = 1<<30 - 1
	for i, cost := range [...]int64{insertion, replacement, deletion} {
		if cost <= 0 || cost > dearest {
			return value.Undef, m.ValueError(3+i, "must be greater than 0 and less than or equal to %d", dearest)
		}
	}
	from, ok1 := clusters(m, s1)
	to, ok2 := clusters(m, s2)
	if !ok1 || !ok2 {
		return value.False, nil
	}
	row := make([]int64, len(to)+1)
	for j := range row {
		row[j] = int64(j) * insertion
	}
	for _, a := range from {
		diagonal := row[0]
		row[0] += deletion
		for j, b := range to {
			if a != b {
				diagonal += replacement
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j+1]+deletion, row[j]+insertion)
		}
		if err := m.Poll(); err != nil {
			return value.Undef, err
		}
	}
	return value.Int(row[len(to)]), nil
}
