package regex

import (
	"math/bits"
	"sync/atomic"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/regex/ucd"
)

type opcode uint8

const (
	opMatch   opcode = iota
	opFail           //
	opByte           // the byte x
	opLiteral        // text
	opFolded         // text, after setting the bits of mask in the subject's bytes
	opSet            // one byte of class
	opWideSet        // one UTF-8 character of class
	opRun            // min to max bytes of class; gives them back, unless possessive, to where guard allows
	opWideRun        // the same in UTF-8 characters
	opLazyRun        // min bytes of class, then up to max as far as needed
	opGrapheme
	opPeek     // the next byte is in guard
	opPeekBack // the previous byte is in guard
	opAssert   // assertion x

	opJump   // to x
	opSplit  // to x if guard allows; else, or on backtracking, to y if otherGuard allows
	opSwitch // to targets[next byte]
	opLoop   // to x, unless the position is still that in register y

	opSave       // register x = position
	opSaveLogged // the same, undone on backtracking
	opCapture    // registers x, x+1 = register y, position; undone on backtracking
	opRewind     // position = register x
	opArrived    // position must equal register x
	opBack       // step back min to max characters, the furthest first

	opFence  // register x = height of the stack; undone on backtracking if logged
	opCut    // drop the choices above the height in register x; if logged, keep what undoes registers
	opUnwind // backtrack to the height in register x, and fail

	opBackref     // the text of the first of groups that is set, under flags x
	opIfSet       // to x unless one of groups is set
	opIfRecursing // to x unless the latest call is to one of groups (to any group if none is listed)
	opCall        // the subroutine at x for group y, which uses registers min to max and hands back groups
	opReturn
	opScan      // match from x within the first of groups that is set
	opScanEnd   //
	opScriptRun // the text since register x is in one script
	opMark      // name x; if logged, a target for (*SKIP:name)
	opVerb      // verb x with mark name min; confined to the height in register y unless that is 0
)

type inst struct {
	op         opcode
	possessive bool
	logged     bool
	leading    bool // a run that starts every match: no later start inside it can do better
	x, y       int32
	min, max   int32
	class      *class
	guard      *byteSet
	otherGuard *byteSet
	text       string
	*rareOperands
}

type rareOperands struct {
	mask    string
	groups  []int
	targets *[edge + 1]int32
}

// After the two registers of each group come these, then those that the compiler hands out.
const (
	regMark     = iota // index of the latest mark
	regFrame           // offset of the current call's frame
	regFrameTop        // end of the frames in use
	fixedRegisters
)

// edge stands in a byteSet for the lack of a byte, at either end of the subject.
const edge = 256

type byteSet [5]uint64

func everyByte() byteSet { return byteSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0), 1} }

func (s *byteSet) has(b int) bool { return s[uint(b)>>6]>>(uint(b)&63)&1 != 0 }

func (s *byteSet) add(b int) { s[b>>6] |= 1 << (b & 63) }

func (s *byteSet) addRange(lo, hi int) {
	for ; lo <= hi; lo = lo | 63 + 1 {
		s[lo>>6] |= ^uint64(0) >> (63 - (min(hi, lo|63) - lo)) << (lo & 63)
	}
}

// allows tests the byte at pos, or the end of the subject.
func (s *byteSet) allows(subject string, pos int) bool {
	if uint(pos) < uint(len(subject)) {
		b := subject[pos]
		return s[b>>6]>>(b&63)&1 != 0
	}
	return s[4] != 0
}

func (s byteSet) or(t byteSet) byteSet {
	return byteSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3], s[4] | t[4]}
}

func (s byteSet) and(t byteSet) byteSet {
	return byteSet{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3], s[4] & t[4]}
}

func (s byteSet) not() byteSet { return byteSet{^s[0], ^s[1], ^s[2], ^s[3], s[4] ^ 1} }

// atCharStarts removes UTF-8's continuation bytes.
func (s byteSet) atCharStarts() byteSet {
	s[2] = 0
	return s
}

func (s *byteSet) count() int {
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) + bits.OnesCount64(s[2]) + bits.OnesCount64(s[3])
}

// each visits the bytes in ascending order.
func (s *byteSet) each(yield func(int) bool) {
	for i, word := range s[:4] {
		for ; word != 0; word &= word - 1 {
			if !yield(i<<6 | bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// firstBytes returns the bytes that can start a character of set.
func firstBytes(set ucd.Set, utf bool) (s byteSet) {
	for _, r := range set {
		if !utf || r.Hi < 0x80 {
			s.addRange(int(r.Lo), int(r.Hi))
			continue
		}
		s.addRange(int(r.Lo), 0x7F)
		s.addRange(leadByte(max(r.Lo, 0x80)), leadByte(r.Hi))
	}
	return s
}

func leadByte(r rune) int {
	switch {
	case r < 0x800:
		return 0xC0 | int(r>>6)
	case r < 0x10000:
		return 0xE0 | int(r>>12)
	}
	return 0xF0 | int(r>>18)
}

// class is a set of characters prepared for matching.
type class struct {
	table [256]bool // of bytes; for a wide class, of ASCII only
	first byteSet
	stop  int     // the only byte not in table, or noStop, or neverStops
	wide  ucd.Set // nil unless characters must be decoded
	plane atomic.Pointer[[0x10000 / 64]uint64]
}

const (
	noStop     = -1
	neverStops = -2
)

func newClass(members byteSet) *class {
	c := &class{first: members, stop: noStop}
	for b := range members.each {
		c.table[b] = true
	}
	switch others := members.not(); others.count() {
	case 0:
		c.stop = neverStops
	case 1:
		for b := range others.each {
			c.stop = b
		}
	}
	return c
}

// wideLength returns the length of the non-ASCII character at pos if it is in the class, or else 0.
func (c *class) wideLength(s string, pos int) int {
	if !c.first.has(int(s[pos])) {
		return 0
	}
	r, size := utf8.DecodeRuneInString(s[pos:])
	if r < 0x10000 && len(c.wide) > 8 {
		if c.basicPlane()[r>>6]>>(r&63)&1 == 0 {
			return 0
		}
	} else if !c.wide.Has(r) {
		return 0
	}
	return size
}

// basicPlane returns a bitmap of the members below U+10000, which is built when first needed.
func (c *class) basicPlane() *[0x10000 / 64]uint64 {
	plane := c.plane.Load()
	if plane == nil {
		plane = new([0x10000 / 64]uint64)
		for _, r := range c.wide {
			for i := r.Lo; i <= min(r.Hi, 0xFFFF); i++ {
				plane[i>>6] |= 1 << (i & 63)
			}
		}
		c.plane.Store(plane)
	}
	return plane
}
