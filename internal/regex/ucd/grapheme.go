package ucd

import (
	"sync"
	"unicode/utf8"
)

type breakClass uint8

const (
	breakOther breakClass = iota
	breakControl
	breakExtend
	breakSpacingMark
	breakPrepend
	breakV
	breakRegional
	breakPictographic
	breakZWJ
	breakL
	breakT
	breakLV
	breakLVT
)

var breakSets struct {
	once sync.Once
	sets [breakPictographic + 1]Set
}

func breakClassOf(r rune) breakClass {
	switch {
	case r >= ' ' && r < 0x7F:
		return breakOther
	case r == 0x200D:
		return breakZWJ
	case r >= 0x1100 && r <= 0x115F, r >= 0xA960 && r <= 0xA97C:
		return breakL
	case r >= 0x11A8 && r <= 0x11FF, r >= 0xD7CB && r <= 0xD7FB:
		return breakT
	case r >= 0xAC00 && r <= 0xD7A3:
		if (r-0xAC00)%28 == 0 {
			return breakLV
		}
		return breakLVT
	}
	breakSets.once.Do(func() {
		for i, name := range [...]string{"gcb:control", "gcb:extend", "gcb:spacingmark", "gcb:prepend", "gcb:v", "ri", "extpict"} {
			breakSets.sets[i+1] = Named(name)
		}
	})
	for class := breakControl; class <= breakPictographic; class++ {
		if breakSets.sets[class].Has(r) {
			return class
		}
	}
	return breakOther
}

// GraphemeEnd returns the end of the extended grapheme cluster at pos, which is before the end of s.
// Unless utf is set, each byte is a character.
func GraphemeEnd(s string, pos int, utf bool) int {
	decode := func(i int) (rune, int) {
		if utf {
			return utf8.DecodeRuneInString(s[i:])
		}
		return rune(s[i]), 1
	}
	r, size := decode(pos)
	pos += size
	if r == '\r' && pos < len(s) && s[pos] == '\n' {
		return pos + 1
	}
	left := breakClassOf(r)
	inEmoji := left == breakPictographic
	flagOpen := left == breakRegional && regionalsBefore(s[:pos-size])%2 == 0
	for pos < len(s) && left != breakControl {
		r, size = decode(pos)
		right := breakClassOf(r)
		switch {
		case left == breakZWJ && right == breakPictographic && inEmoji:
		case left == breakRegional && right == breakRegional && flagOpen:
		case !joins(left, right):
			return pos
		}
		flagOpen = right == breakRegional && left != breakRegional
		inEmoji = right == breakPictographic || inEmoji && left != breakZWJ && (right == breakExtend || right == breakZWJ)
		left = right
		pos += size
	}
	return pos
}

func regionalsBefore(s string) (n int) {
	for {
		r, size := utf8.DecodeLastRuneInString(s)
		if r < 0x1F1E6 || r > 0x1F1FF {
			return n
		}
		s, n = s[:len(s)-size], n+1
	}
}

func joins(left, right breakClass) bool {
	switch right {
	case breakControl:
		return false
	case breakExtend, breakZWJ, breakSpacingMark:
		return true
	}
	switch left {
	case breakL:
		return right == breakL || right == breakV || right == breakLV || right == breakLVT
	case breakLV, breakV:
		return right == breakV || right == breakT
	case breakLVT, breakT:
		return right == breakT
	}
	return left == breakPrepend
}
