package mbstring

import (
	"fmt"
	"math"
	"slices"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// entityRange says which characters become numeric entities, and how their numbers are changed.
type entityRange struct{ first, last, offset, mask uint32 }

func beginEntities(m *vm.VM, numbers *value.Array, name vm.Opt[string]) (*state, encoding, []entityRange, error) {
	st, e, err := begin(m, 3, name)
	if err != nil {
		return nil, nil, nil, err
	}
	if numbers.Len()%4 != 0 {
		return nil, nil, nil, m.ValueError(2, "must have a multiple of 4 elements")
	}
	var flat []uint32
	for v := range numbers.Values() {
		ok := v.Is(value.TagScalar | value.TagNull)
		if v.IsString() {
			var kind value.Numeric
			if v, kind = value.ParseNumber(v.View()); kind == value.LeadingNumeric {
				m.Raise(vm.EWarning, "A non-numeric value encountered")
			}
			ok = kind != value.NotNumeric
		}
		if !ok {
			return nil, nil, nil, m.ValueError(2, "must only be composed of values of type int")
		}
		flat = append(flat, uint32(m.ToInt(v)))
	}
	var ranges []entityRange
	for n := range slices.Chunk(flat, 4) {
		ranges = append(ranges, entityRange{n[0], n[1], n[2], n[3]})
	}
	return st, e, ranges, nil
}

func (r entityRange) has(code uint32) bool { return code >= r.first && code <= r.last }

//php:func mb_encode_numericentity(string $string, array $map, ?string $encoding = null, bool $hex = false): string
func encodeEntities(m *vm.VM, s string, numbers *value.Array, name vm.Opt[string], hex bool) (*value.String, error) {
	st, e, ranges, err := beginEntities(m, numbers, name)
	if err != nil {
		return nil, err
	}
	format := "&#%d;"
	if hex {
		format = "&#x%X;"
	}
	out := room(st.runes[1], 2*len(s))
	var digits [16]byte
	for _, c := range st.decode(e, s) {
		m.CheckTime()
		i := slices.IndexFunc(ranges, func(r entityRange) bool { return r.has(uint32(c)) })
		if i < 0 {
			out = append(out, c)
			continue
		}
		m.Reserve(len(out))
		for _, b := range fmt.Appendf(digits[:0], format, (uint32(c)+ranges[i].offset)&ranges[i].mask) {
			out = append(out, rune(b))
		}
	}
	return st.encode(e, keep(&st.runes[1], out)), nil
}

//php:func mb_decode_numericentity(string $string, array $map, ?string $encoding = null): string
func decodeEntities(m *vm.VM, s string, numbers *value.Array, name vm.Opt[string]) (*value.String, error) {
	st, e, ranges, err := beginEntities(m, numbers, name)
	if err != nil {
		return nil, err
	}
	text := st.decode(e, s)
	out := text[:0]
	for len(text) > 0 {
		m.CheckTime()
		c, size := text[0], 1
		if number, length := readEntity(text); length > 0 {
			if i := slices.IndexFunc(ranges, func(r entityRange) bool { return r.has(number - r.offset) }); i >= 0 {
				c, size = rune(number-ranges[i].offset), length
			}
		}
		out, text = append(out, c), text[size:]
	}
	return st.encode(e, out), nil
}

// readEntity reads the numeric entity that text starts with, whose semicolon is optional. The size is 0 if there is none.
func readEntity(text []rune) (number uint32, size int) {
	if len(text) < 3 || text[0] != '&' || text[1] != '#' {
		return 0, 0
	}
	first, base, most := 2, uint64(10), 10
	if text[2] == 'x' {
		first, base, most = 3, 16, 8
	}
	var n uint64
	for size = first; size < len(text); size++ {
		digit := uint64(text[size] - '0')
		if letter := text[size] | 0x20; letter >= 'a' && letter <= 'f' {
			digit = uint64(letter-'a') + 10
		} else if digit > 9 {
			break
		}
		if digit >= base {
			break
		}
		n = n*base + digit
	}
	if size == first || size-first > most || n > math.MaxUint32 {
		return 0, 0
	}
	if size < len(text) && text[size] == ';' {
		size++
	}
	return uint32(n), size
}
