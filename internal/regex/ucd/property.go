package ucd

import (
	"cmp"
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// An index of ",name,alias, offset" lines, a blank line, then one line of ranges for each set.
//
//go:embed properties.txt
var propertyText string

// One line for each group of characters that differ only in case.
//
//go:embed cases.txt
var caseText string

var parsedProperties sync.Map // name to Set

// Property returns the set with a lower-case name such as "lu", "alpha", "bidil", "sc:greek" or "scx:grek".
func Property(name string) (Set, bool) {
	if set, ok := parsedProperties.Load(name); ok {
		return set.(Set), true
	}
	index, body, _ := strings.Cut(propertyText, "\n\n")
	_, line, found := strings.Cut(index, ","+name+",")
	if !found || strings.Contains(name, ",") {
		return nil, false
	}
	line, _, _ = strings.Cut(line, "\n")
	offset, _ := strconv.Atoi(line[strings.IndexByte(line, ' ')+1:])
	line, _, _ = strings.Cut(body[offset:], "\n")
	set := make(Set, 0, strings.Count(line, " ")+1)
	for field := range strings.FieldsSeq(line) {
		lo, hi, isRange := strings.Cut(field, "-")
		if !isRange {
			hi = lo
		}
		set = append(set, Range{parseHex(lo), parseHex(hi)})
	}
	parsedProperties.Store(strings.Clone(name), set)
	return set, true
}

// Named is Property for a name that is known to exist.
func Named(name string) Set {
	set, _ := Property(name)
	return set
}

func parseHex(digits string) (r rune) {
	for i := range len(digits) {
		r = r<<4 | rune(digits[i]&15+digits[i]>>6*9)
	}
	return r
}

type casePair struct{ from, to rune }

var casePairs struct {
	once sync.Once
	all  []casePair // sorted by from
}

func casePairsFrom(r rune) []casePair {
	casePairs.once.Do(func() {
		var group []rune
		for line := range strings.Lines(caseText) {
			group = group[:0]
			for field := range strings.FieldsSeq(line) {
				r := parseHex(field)
				for _, other := range group {
					casePairs.all = append(casePairs.all, casePair{r, other}, casePair{other, r})
				}
				group = append(group, r)
			}
		}
		slices.SortFunc(casePairs.all, func(a, b casePair) int { return cmp.Compare(a.from, b.from) })
	})
	i, _ := slices.BinarySearchFunc(casePairs.all, r, func(p casePair, r rune) int { return cmp.Compare(p.from, r) })
	return casePairs.all[i:]
}

// OtherCases calls visit with each character in r and each other case that it has.
func OtherCases(r Range, visit func(from, to rune)) {
	if r.Hi < 0x80 { // spares most patterns the table
		for c := max(r.Lo, 'A'); c <= r.Hi; c++ {
			if lower := c | 0x20; lower >= 'a' && lower <= 'z' {
				visit(c, c^0x20)
				switch lower {
				case 'k':
					visit(c, 0x212A)
				case 's':
					visit(c, 0x17F)
				}
			}
		}
		return
	}
	for _, p := range casePairsFrom(r.Lo) {
		if p.from > r.Hi {
			break
		}
		visit(p.from, p.to)
	}
}
