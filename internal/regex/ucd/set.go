// Package ucd holds the Unicode 16 data that patterns refer to: properties, scripts, case
// equivalence and grapheme clusters. The tables are text, written by generate.php and parsed on first use.
package ucd

import (
	"cmp"
	"slices"
)

// MaxRune is the last code point.
const MaxRune = 0x10FFFF

// Range is the code points from Lo to Hi inclusive.
type Range struct{ Lo, Hi rune }

// Set is a sorted list of ranges that neither overlap nor touch. Sets are shared and never changed.
type Set []Range

// NewSet sorts and merges ranges in place.
func NewSet(ranges []Range) Set {
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.Lo, b.Lo) })
	out := Set(ranges[:0])
	for _, r := range ranges {
		out = out.extend(r)
	}
	return out
}

func (s Set) extend(r Range) Set {
	if n := len(s); n > 0 && r.Lo <= s[n-1].Hi+1 {
		s[n-1].Hi = max(s[n-1].Hi, r.Hi)
		return s
	}
	return append(s, r)
}

// Has reports whether r is in s.
func (s Set) Has(r rune) bool {
	lo, hi := 0, len(s)
	for lo < hi {
		mid := int(uint(lo+hi) >> 1)
		if s[mid].Hi < r {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo < len(s) && s[lo].Lo <= r
}

// Union returns the code points in s or t.
func (s Set) Union(t Set) Set {
	if len(s) == 0 {
		return t
	}
	if len(t) == 0 {
		return s
	}
	out := make(Set, 0, len(s)+len(t))
	for len(s) > 0 || len(t) > 0 {
		if len(s) == 0 || len(t) > 0 && t[0].Lo < s[0].Lo {
			s, t = t, s
		}
		out = out.extend(s[0])
		s = s[1:]
	}
	return out
}

// Complement returns the code points not in s.
func (s Set) Complement() Set {
	out := make(Set, 0, len(s)+1)
	next := rune(0)
	for _, r := range s {
		if r.Lo > next {
			out = append(out, Range{next, r.Lo - 1})
		}
		next = r.Hi + 1
	}
	if next <= MaxRune {
		out = append(out, Range{next, MaxRune})
	}
	return out
}

// Minus returns the code points in s but not in t.
func (s Set) Minus(t Set) Set { return s.Complement().Union(t).Complement() }

// Intersect returns the code points in both s and t.
func (s Set) Intersect(t Set) Set { return s.Minus(t.Complement()) }
