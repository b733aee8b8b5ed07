package mbstring

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/charset"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

type searchMode uint8

const (
	forward  searchMode = 0
	backward searchMode = 1
	caseless searchMode = 2
)

var marking = charset.Substitution{Mode: charset.SubstituteMarker}

// searchable gives the texts in UTF-8, folded if the mode asks, with a marker for each invalid sequence.
// They last until st.bytes is next used.
func (st *state) searchable(e encoding, haystack, needle string, mode searchMode) (string, string) {
	add := func(dst []byte, s string) []byte {
		if mode&caseless != 0 {
			return st.appendCase(dst, s, e, charset.Encoder{To: charset.UTF8, Substitution: marking}, charset.FoldSimple)
		}
		w := charset.Encoder{To: charset.UTF8, Substitution: marking}
		return st.appendConverted(dst, s, e, &w)
	}
	first := add(st.bytes[:0], haystack)
	both := value.ViewBytes(keep(&st.bytes, add(first, needle)))
	return both[:len(first)], both[len(first):]
}

// advance gives the offset so many characters after pos, or before it if n is negative, or else -1.
func advance(s string, pos, n int) int {
	for lengths := charset.UTF8.LeadLengths(); n > 0 && pos < len(s); n-- {
		pos += int(lengths[s[pos]])
	}
	for n < 0 && pos > 0 {
		if pos--; utf8.RuneStart(s[pos]) {
			n++
		}
	}
	if n != 0 {
		return -1
	}
	return min(pos, len(s))
}

const badOffset = -2

// find gives the position of needle in characters, or -1, or badOffset.
func (st *state) find(e encoding, haystack, needle string, offset int, mode searchMode) int {
	if !e.IsUTF8() || mode&caseless != 0 {
		haystack, needle = st.searchable(e, haystack, needle, mode)
	}
	start := 0
	if offset < 0 {
		start = len(haystack)
	}
	if start = advance(haystack, start, offset); start < 0 {
		return badOffset
	}
	var at int
	switch {
	case mode&backward == 0:
		at = bytescan.Index(haystack[start:], needle)
	case offset >= 0:
		at = bytescan.LastIndex(haystack[start:], needle)
	default:
		if end := advance(haystack, start, charset.CountStarts(needle)); end >= 0 {
			haystack = haystack[:end]
		}
		start, at = 0, bytescan.LastIndex(haystack, needle)
	}
	if at < 0 {
		return -1
	}
	return charset.CountStarts(haystack[:start+at])
}

func position(m *vm.VM, haystack, needle string, offset int64, name vm.Opt[string], mode searchMode) (value.Value, error) {
	st, e, err := begin(m, 4, name)
	if err != nil {
		return value.False, err
	}
	switch at := st.find(e, haystack, needle, int(offset), mode); at {
	case badOffset:
		return value.False, m.ValueError(3, "must be contained in argument #1 ($haystack)")
	case -1:
		return value.False, nil
	default:
		return value.Int(at), nil
	}
}

func portion(m *vm.VM, haystack *value.String, needle string, before bool, name vm.Opt[string], mode searchMode) (*value.String, error) {
	st, e, err := begin(m, 4, name)
	if err != nil {
		return nil, err
	}
	switch at := st.find(e, haystack.View(), needle, 0, mode); {
	case at < 0:
		return nil, nil
	case before:
		return st.substring(e, haystack, 0, at), nil
	default:
		return st.substring(e, haystack, at, math.MaxInt), nil
	}
}

//php:func mb_substr_count(string $haystack, string $needle, ?string $encoding = null): int
func substrCount(m *vm.VM, haystack, needle string, name vm.Opt[string]) (int, error) {
	if needle != "" {
		st, e, err := begin(m, 3, name)
		if err != nil {
			return 0, err
		}
		if e != charset.UTF8 || !charset.ValidUTF8(needle) { // a valid needle cannot match inside a bad sequence
			haystack, needle = st.searchable(e, haystack, needle, forward)
		}
	}
	if needle == "" {
		return 0, m.ValueError(2, "must not be empty")
	}
	return strings.Count(haystack, needle), nil
}

//php:func mb_strpos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false
//php:returns length|false
func strpos(m *vm.VM, haystack, needle string, offset int64, name vm.Opt[string]) (value.Value, error) {
	return position(m, haystack, needle, offset, name, forward)
}

//php:func mb_strrpos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false
//php:returns length|false
func strrpos(m *vm.VM, haystack, needle string, offset int64, name vm.Opt[string]) (value.Value, error) {
	return position(m, haystack, needle, offset, name, backward)
}

//php:func mb_stripos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false
//php:returns length|false
func stripos(m *vm.VM, haystack, needle string, offset int64, name vm.Opt[string]) (value.Value, error) {
	return position(m, haystack, needle, offset, name, caseless)
}

//php:func mb_strripos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false
//php:returns length|false
func strripos(m *vm.VM, haystack, needle string, offset int64, name vm.Opt[string]) (value.Value, error) {
	return position(m, haystack, needle, offset, name, backward|caseless)
}

//php:func mb_strstr(string $haystack, string $needle, bool $before_needle = false, ?string $encoding = null): string|false
func strstr(m *vm.VM, haystack *value.String, needle string, before bool, name vm.Opt[string]) (*value.String, error) {
	return portion(m, haystack, needle, before, name, forward)
}

//php:func mb_strrchr(string $haystack, string $needle, bool $before_needle = false, ?string $encoding = null): string|false
func strrchr(m *vm.VM, haystack *value.String, needle string, before bool, name vm.Opt[string]) (*value.String, error) {
	return portion(m, haystack, needle, before, name, backward)
}

//php:func mb_stristr(string $haystack, string $needle, bool $before_needle = false, ?string $encoding = null): string|false
func stristr(m *vm.VM, haystack *value.String, needle string, before bool, name vm.Opt[string]) (*value.String, error) {
	return portion(m, haystack, needle, before, name, caseless)
}

//php:func mb_strrichr(string $haystack, string $needle, bool $before_needle = false, ?string $encoding = null): string|false
func strrichr(m *vm.VM, haystack *value.String, needle string, before bool, name vm.Opt[string]) (*value.String, error) {
	return portion(m, haystack, needle, before, name, backward|caseless)
}
