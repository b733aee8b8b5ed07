package charset

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
)

// CaseMode is a case conversion, numbered as mbstring's MB_CASE constants are.
type CaseMode int

const (
	Upper CaseMode = iota
	Lower
	Title
	Fold
	UpperSimple // a simple conversion maps each character to one
	LowerSimple
	TitleSimple
	FoldSimple
)

const (
	casedFlag = 1 << iota
	ignorableFlag
	wideFlag
	flagBits = iota
)

// Letters holds the case and width of every character.
type Letters struct {
	pages    [0x110000 >> 7]uint16 // indexes in blocks
	blocks   [][128]uint16         // an index in mappings, above the flags
	mappings []caseMapping
	short    [FoldSimple + 1]atomic.Pointer[[0x800]uint16]
}

// caseMapping has for each mode the distance to the other case, or else the characters that it becomes.
type caseMapping struct {
	delta    [FoldSimple + 1]rune
	expanded *[Fold + 1][]rune
}

var letters struct {
	once  sync.Once
	table *Letters
}

// LoadLetters returns the table. Its file holds the bounds of the ranges that have each flag, then for each
// character with another case its code and, for each mode, the distances to the characters that it becomes.
func LoadLetters() *Letters {
	letters.once.Do(func() {
		data := unpack("letters")
		l := &Letters{blocks: make([][128]uint16, 1, 400), mappings: make([]caseMapping, 1, 3100)}
		for flag := range flagBits {
			for bounds := data.sums(); len(bounds) > 1; bounds = bounds[2:] {
				for r := bounds[0]; r < min(bounds[1], 0x20000) || r >= 0xE0000 && r < bounds[1]; r++ {
					*l.slot(r) |= 1 << flag
				}
			}
		}
		for range data.next() {
			r := data.next()
			*l.slot(r) |= uint16(len(l.mappings)) << flagBits
			l.mappings = append(l.mappings, readMapping(data, r))
		}
		letters.table = l
	})
	return letters.table
}

func readMapping(data *numbers, r rune) (m caseMapping) {
	for mode := range m.delta {
		n := data.next()
		if n == 1 {
			m.delta[mode] = data.next()
			continue
		}
		if m.expanded == nil {
			m.expanded = new([Fold + 1][]rune)
		}
		for range n {
			m.expanded[mode] = append(m.expanded[mode], r+data.next())
		}
	}
	return m
}

func (l *Letters) slot(r rune) *uint16 {
	if l.pages[r>>7] == 0 {
		l.pages[r>>7] = uint16(len(l.blocks))
		l.blocks = append(l.blocks, [128]uint16{})
	}
	return &l.blocks[l.pages[r>>7]][r&127]
}

func (l *Letters) info(r rune) uint16 {
	if page := uint(r >> 7); page < uint(len(l.pages)) {
		return l.blocks[l.pages[page]][r&127]
	}
	return 0
}

// Width returns the columns that r takes: 2 for East Asian wide characters, and else 1.
func (l *Letters) Width(r rune) int {
	if r < 0x1100 {
		return 1
	}
	if r >= 0x20000 && r < 0x40000 && r&0xFFFE != 0xFFFE { // two planes of ideographs, kept out of the table
		return 2
	}
	return 1 + int(l.info(r)&wideFlag/wideFlag)
}

// WidthUTF8 adds up the widths of the characters in s. Only those of three bytes or more can be wide.
func (l *Letters) WidthUTF8(s string) int {
	width, _, _ := SkipUTF8(s, len(s)+8)
	extra := func(at int) int {
		r, _ := DecodeUTF8(s[at:])
		return l.Width(r) - 1
	}
	i := 0
	for ; i+8 <= len(s); i += 8 {
		w := word(s[i:])
		for leads := w & (w << 1) & (w << 2) & highBits; leads != 0; leads &= leads - 1 {
			width += extra(i + bits.TrailingZeros64(leads)/8)
		}
	}
	for ; i < len(s); i++ {
		if s[i] >= 0xE0 {
			width += extra(i)
		}
	}
	return width
}

// AppendCase appends text in another case. Turkish changes the rules for the letter i.
func (l *Letters) AppendCase(dst, text []rune, mode CaseMode, turkish bool) []rune {
	const sigmaReach = 63 // PHP looks back no further than this for the letter before a final sigma
	inWord, lastLetter := false, 0
	for i, r := range text {
		info, effective := l.info(r), mode
		if inWord && mode&3 == Title {
			effective = mode - Title + Lower
		}
		switch m := &l.mappings[info>>flagBits]; {
		case r == 'Σ' && effective == Lower && inWord && i-lastLetter-1 <= sigmaReach && !l.casedFollows(text[i+1:]):
			dst = append(dst, 'ς')
		case turkish && (r|0x20 == 'i' || r == 'İ'):
			dst = append(dst, turkishCase(r, effective&3 == Upper || effective&3 == Title))
		case m.expanded != nil && effective <= Fold && m.expanded[effective] != nil:
			dst = append(dst, m.expanded[effective]...)
		default:
			dst = append(dst, r+m.delta[effective])
		}
		if info&ignorableFlag == 0 {
			inWord, lastLetter = info&casedFlag != 0, i
		}
	}
	return dst
}

// AppendCaseUTF8 is AppendCase for valid UTF-8 in which no letter's case depends on its neighbours.
// For any other text it reports false.
func (l *Letters) AppendCaseUTF8(dst []byte, s string, mode CaseMode) ([]byte, bool) {
	if mode&3 == Title {
		return dst, false
	}
	short := l.shortForms(mode)
	n := len(dst)
	dst = slices.Grow(dst, len(s))[:n+len(s)] // there is always room for the rest at its present length
	for i := 0; i < len(s); {
		c := s[i]
		if c < 0x80 {
			dst[n], i, n = byte(short[c]), i+1, n+1
			continue
		}
		if c-0xC2 < 0x1E && i+1 < len(s) && s[i+1]&0xC0 == 0x80 {
			if pair := short[uint(c&0x1F)<<6|uint(s[i+1]&0x3F)]; pair != 0 {
				dst[n], dst[n+1], i, n = byte(pair), byte(pair>>8), i+2, n+2
				continue
			}
		}
		r, size := DecodeUTF8(s[i:])
		if i += size; r == Bad || r == 'Σ' && mode == Lower {
			return dst, false
		}
		if m := &l.mappings[l.info(r)>>flagBits]; m.expanded == nil || mode > Fold || m.expanded[mode] == nil {
			dst = AppendUTF8(dst[:n], r+m.delta[mode])
		} else {
			dst = dst[:n]
			for _, r := range m.expanded[mode] {
				dst = AppendUTF8(dst, r)
			}
		}
		n = len(dst)
		dst = slices.Grow(dst, len(s)-i)[:n+len(s)-i]
	}
	return dst, true
}

// shortForms has the UTF-8 bytes of each character below U+0800 in another case, or 0 if their number changes.
func (l *Letters) shortForms(mode CaseMode) *[0x800]uint16 {
	forms := l.short[mode].Load()
	if forms != nil {
		return forms
	}
	forms = new([0x800]uint16)
	for r := range rune(len(forms)) {
		m := &l.mappings[l.info(r)>>flagBits]
		if to := r + m.delta[mode]; r < 0x80 {
			forms[r] = uint16(to)
		} else if to >= 0x80 && to < 0x800 && m.expanded == nil && r != 'Σ' {
			forms[r] = uint16(0xC0|to>>6) | uint16(0x80|to&0x3F)<<8
		}
	}
	l.short[mode].Store(forms)
	return forms
}

// ASCIICase converts an ASCII character, in any mode but title case.
func ASCIICase(c byte, mode CaseMode) byte {
	first := byte('A')
	if mode&3 == Upper {
		first = 'a'
	}
	if c-first < 26 {
		c ^= 0x20
	}
	return c
}

func (l *Letters) casedFollows(text []rune) bool {
	for _, r := range text {
		if info := l.info(r); info&ignorableFlag == 0 {
			return info&casedFlag != 0
		}
	}
	return false
}

func turkishCase(r rune, upper bool) rune {
	switch dotted := r != 'I'; {
	case dotted && upper:
		return 'İ'
	case dotted:
		return 'i'
	case upper:
		return 'I'
	}
	return 'ı'
}
