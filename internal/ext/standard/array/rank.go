package array

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
)

// When an order is total and comparing has no effects, every stable sort gives
// the same result. Such elements are mapped to numbers and sorted by those.

// ranking says how a column's elements map to numbers.
type ranking uint8

const (
	unranked ranking = iota
	byInt
	byFloat
	byBytes
)

func (c *column) ranking(entries []entry) ranking {
	var tags value.Tag
	inexact, numericStrings := false, 0
	for _, e := range entries {
		v := e.value()
		switch tags |= v.Tag(); {
		case v.IsInt():
			inexact = inexact || uint64(v.Int()+1<<53) > 1<<54
		case v.IsFloat():
			if math.IsNaN(v.Float()) {
				return unranked
			}
		case !v.IsString():
			return unranked
		case c.flags == SORT_REGULAR && v.Str().Len() > 0 && v.View()[0] <= '9':
			if _, kind := value.ParseNumber(v.View()); kind == value.WhollyNumeric {
				numericStrings++
			}
		}
	}
	regular := c.flags == SORT_REGULAR
	switch {
	case tags == value.TagString && (c.flags == SORT_STRING || regular && numericStrings < 2):
		return byBytes
	case !regular && c.flags != SORT_NUMERIC || tags&value.TagString != 0:
	case tags == value.TagInt && (regular || !inexact):
		return byInt
	case !inexact:
		return byFloat
	}
	return unranked
}

// sortRanked sorts entries stably; scratch is at least as long.
func (c *column) sortRanked(by ranking, entries, scratch []entry) {
	if by == byBytes {
		c.sortBytes(entries, scratch, 0)
		return
	}
	flip := c.flip()
	for i := range entries {
		v := entries[i].value()
		rank := v.Bits() ^ 1<<63
		if by == byFloat {
			rank = math.Float64bits(v.Number() + 0) // which makes -0 a plain zero
			rank ^= uint64(int64(rank)>>63) | 1<<63
		}
		entries[i].rank = rank ^ flip
	}
	sortByRank(entries, scratch)
}

func (c *column) flip() uint64 {
	if c.descending {
		return math.MaxUint64
	}
	return 0
}

// sortBytes sorts strings that agree in their first skip bytes, seven bytes at a
// time. A rank's low byte is how many are left, or 8 for more than seven.
func (c *column) sortBytes(entries, scratch []entry, skip int) {
	if skip > 100 {
		slices.SortStableFunc(entries, func(a, b entry) int {
			return c.directed(strings.Compare(c.at(a.pos).View(), c.at(b.pos).View()))
		})
		return
	}
	flip := c.flip()
	for i := range entries {
		rest := c.at(entries[i].pos).Str().Bytes()[skip:]
		rank := uint64(len(rest))
		if len(rest) >= 8 {
			rank = binary.BigEndian.Uint64(rest)&^0xff | 8
		} else if len(rest) >= 4 {
			rank |= uint64(binary.BigEndian.Uint32(rest))<<32 | uint64(binary.BigEndian.Uint32(rest[len(rest)-4:]))<<(8*(8-len(rest))&63)
		} else {
			for j, b := range rest {
				rank |= uint64(b) << (56 - 8*j)
			}
		}
		entries[i].rank = rank ^ flip
	}
	sortByRank(entries, scratch)
	for len(entries) > 1 {
		rank, n := entries[0].rank, 1
		for n < len(entries) && entries[n].rank == rank {
			n++
		}
		if n > 1 && byte(rank^flip) == 8 {
			c.sortBytes(entries[:n], scratch, skip+7)
		}
		entries = entries[n:]
	}
}

// sortByRank is a stable radix sort from the most significant bits that differ.
func sortByRank(e, scratch []entry) {
	if len(e) <= 40 {
		for i := 1; i < len(e); i++ {
			x, j := e[i], i
			for ; j > 0 && e[j-1].rank > x.rank; j-- {
				e[j] = e[j-1]
			}
			e[j] = x
		}
		return
	}
	low, high, previous, ordered := e[0].rank, e[0].rank, e[0].rank, true
	for _, x := range e {
		low, high = min(low, x.rank), max(high, x.rank)
		ordered = ordered && previous <= x.rank
		previous = x.rank
	}
	if ordered {
		return
	}
	var ends [256]uint32
	shift := max(bits.Len64(high-low)-min(bits.Len(uint(len(e))), 8), 0)
	for _, x := range e {
		ends[byte((x.rank-low)>>shift)]++
	}
	used, start := ends[:(high-low)>>shift+1], uint32(0)
	for digit, n := range used {
		used[digit] = start
		start += n
	}
	for _, x := range e {
		at := &ends[byte((x.rank-low)>>shift)]
		scratch[*at] = x
		*at++
	}
	copy(e, scratch)
	start = 0
	for _, end := range used {
		if end-start > 1 && shift > 0 {
			sortByRank(e[start:end], scratch)
		}
		start = end
	}
}
