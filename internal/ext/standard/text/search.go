package text

import (
	"math"
	"strings"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

const notContained = "must be contained in argument #1 ($haystack)"

func index(s, needle string, fold bool) int {
	if fold {
		return bytescan.IndexFold(s, needle)
	}
	return bytescan.Index(s, needle)
}

func position(base int64, i int) value.Value {
	if i < 0 {
		return value.False
	}
	return value.Int(base + int64(i))
}

func findFirst(m *vm.VM, s, needle string, offset int64, fold bool) (value.Value, error) {
	if offset < 0 {
		offset += int64(len(s))
	}
	if uint64(offset) > uint64(len(s)) {
		return value.Undef, m.ValueError(3, notContained)
	}
	return position(offset, index(s[offset:], needle, fold)), nil
}

func findLast(m *vm.VM, s, needle string, offset int64, fold bool) (value.Value, error) {
	switch n := int64(len(s)); {
	case offset > n || offset < -n:
		return value.Undef, m.ValueError(3, notContained)
	case offset < 0: // it limits where a match may start
		s, offset = s[:min(n, n+offset+int64(len(needle)))], 0
	}
	if fold {
		return position(offset, bytescan.LastIndexFold(s[offset:], needle)), nil
	}
	return position(offset, bytescan.LastIndex(s[offset:], needle)), nil
}

//php:func strpos(string $haystack, string $needle, int $offset = 0): int|false
//php:pure
//php:quiet
//php:returns length|false
func strpos(m *vm.VM, s, needle string, offset int64) (value.Value, error) {
	return findFirst(m, s, needle, offset, false)
}

//php:func stripos(string $haystack, string $needle, int $offset = 0): int|false
//php:pure
//php:quiet
//php:returns length|false
func stripos(m *vm.VM, s, needle string, offset int64) (value.Value, error) {
	return findFirst(m, s, needle, offset, true)
}

//php:func strrpos(string $haystack, string $needle, int $offset = 0): int|false
//php:pure
//php:quiet
//php:returns length|false
func strrpos(m *vm.VM, s, needle string, offset int64) (value.Value, error) {
	return findLast(m, s, needle, offset, false)
}

//php:func strripos(string $haystack, string $needle, int $offset = 0): int|false
//php:pure
//php:quiet
//php:returns length|false
func strripos(m *vm.VM, s, needle string, offset int64) (value.Value, error) {
	return findLast(m, s, needle, offset, true)
}

// side gives the part of s before or from a match, or nil if there is none.
func side(m *vm.VM, s *value.String, i int, before bool) *value.String {
	switch {
	case i < 0:
		return nil
	case before:
		return part(m, s, s.View()[:i])
	}
	return part(m, s, s.View()[i:])
}

//php:func strstr(string $haystack, string $needle, bool $before_needle = false): string|false
//php:alias strchr
//php:pure
func strstr(m *vm.VM, s *value.String, needle string, before bool) *value.String {
	return side(m, s, bytescan.Index(s.View(), needle), before)
}

//php:func stristr(string $haystack, string $needle, bool $before_needle = false): string|false
//php:pure
func stristr(m *vm.VM, s *value.String, needle string, before bool) *value.String {
	return side(m, s, bytescan.IndexFold(s.View(), needle), before)
}

//php:func strrchr(string $haystack, string $needle, bool $before_needle = false): string|false
//php:pure
func strrchr(m *vm.VM, s *value.String, needle string, before bool) *value.String {
	if needle == "" {
		needle = "\x00"
	}
	return side(m, s, bytescan.LastIndex(s.View(), needle[:1]), before)
}

//php:func str_contains(string $haystack, string $needle): bool
//php:pure
//php:quiet
func strContains(s, needle string) bool { return bytescan.Index(s, needle) >= 0 }

//php:func str_starts_with(string $haystack, string $needle): bool
//php:pure
//php:quiet
func strStartsWith(s, needle string) bool { return strings.HasPrefix(s, needle) }

//php:func str_ends_with(string $haystack, string $needle): bool
//php:pure
//php:quiet
func strEndsWith(s, needle string) bool { return strings.HasSuffix(s, needle) }

//php:func strspn(string $string, string $characters, int $offset = 0, ?int $length = null): int
//php:pure
//php:quiet
//php:returns length
func strspn(s, list string, offset int64, length vm.Opt[int64]) int {
	start, end := window(len(s), offset, length.Or(math.MaxInt64))
	return span(s[start:end], list)
}

// span counts the bytes at the start of s that are in list.
func span(s, list string) (n int) {
	if len(list) == 1 {
		for n < len(s) && s[n] == list[0] {
			n++
		}
		return n
	}
	var set bytescan.Set
	set.Add(list)
	return set.Span(s)
}

//php:func strcspn(string $string, string $characters, int $offset = 0, ?int $length = null): int
//php:pure
//php:quiet
//php:returns length
func strcspn(s, list string, offset int64, length vm.Opt[int64]) int {
	start, end := window(len(s), offset, length.Or(math.MaxInt64))
	return until(s[start:end], list)
}

// until counts the bytes of s before the first one that is in list.
func until(s, list string) int {
	if len(list) == 1 {
		return int(min(uint(strings.IndexByte(s, list[0])), uint(len(s))))
	}
	var set bytescan.Set
	set.Add(list)
	return set.Until(s)
}

//php:func strpbrk(string $string, string $characters): string|false
//php:pure
func strpbrk(m *vm.VM, s *value.String, list string) (*value.String, error) {
	if list == "" {
		return nil, m.ValueError(2, "must be a non-empty string")
	}
	if i := until(s.View(), list); i < s.Len() {
		return part(m, s, s.View()[i:]), nil
	}
	return nil, nil
}

// countMatches counts matches that do not overlap.
func countMatches(s, needle string, fold bool) (n int) {
	if !fold {
		return bytescan.Count(s, needle)
	}
	for i := bytescan.IndexFold(s, needle); i >= 0; i = bytescan.IndexFold(s, needle) {
		s, n = s[i+len(needle):], n+1
	}
	return n
}

//php:func substr_count(string $haystack, string $needle, int $offset = 0, ?int $length = null): int
//php:pure
//php:returns length
func substrCount(m *vm.VM, s, needle string, offset int64, length vm.Opt[int64]) (int, error) {
	if needle == "" {
		return 0, m.ValueError(2, "must not be empty")
	}
	if offset < 0 {
		offset += int64(len(s))
	}
	if uint64(offset) > uint64(len(s)) {
		return 0, m.ValueError(3, notContained)
	}
	s = s[offset:]
	n := length.Or(int64(len(s)))
	if n < 0 {
		n += int64(len(s))
	}
	if uint64(n) > uint64(len(s)) {
		return 0, m.ValueError(4, notContained)
	}
	return countMatches(s[:n], needle, false), nil
}

//php:func count_chars(string $string, int $mode = 0): array|string
//php:pure
func countChars(m *vm.VM, s string, mode int64) (value.Value, error) {
	if mode < 0 || mode > 4 {
		return value.Undef, m.ValueError(2, "must be between 1 and 4 (inclusive)")
	}
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	chosen := make([]byte, 0, 256)
	for c, n := range counts {
		if mode == 0 || (n > 0) == (mode%2 == 1) {
			chosen = append(chosen, byte(c))
		}
	}
	if mode >= 3 {
		return m.Str(value.ViewBytes(chosen)), nil
	}
	a := m.NewMap(len(chosen))
	for _, c := range chosen {
		m.SetInt(a, int64(c), value.Int(counts[c]))
	}
	return a.Value(), nil
}
