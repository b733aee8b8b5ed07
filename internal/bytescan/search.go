// Package bytescan searches and maps byte strings many bytes at a time.
//
// A search tests two bytes of the needle at once, the first and the last, which
// leaves few candidates even in text where each of them is common. "Fold" means
// that ASCII letters match in either case.
package bytescan

import (
	"math/bits"
	"strings"
)

const (
	ones  = 0x0101010101010101
	highs = 0x80 * ones
)

func word(s string, i int) uint64 {
	s = s[i : i+8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// A probe holds two bytes to look for, and above them the bits to set in each
// byte of the text before comparing.
type probe uint32

// shortText is the last position up to which a search goes by words. Choosing where it is called spares a call.
const shortText = 15

// indexPairWords finds the first position at which the probe's bytes lie gap apart.
func indexPairWords(s string, gap int, p probe) int {
	a, b, foldA, foldB := byte(p), byte(p>>8), byte(p>>16), byte(p>>24)
	i := 0
	for last := len(s) - gap - 8; last >= 0; i = min(i+8, last) { // the last word overlaps the one before
		x := (word(s, i) | uint64(foldA)*ones) ^ uint64(a)*ones
		x |= (word(s, i+gap) | uint64(foldB)*ones) ^ uint64(b)*ones
		if zeros := (x - ones) &^ x & highs; zeros != 0 {
			return i + bits.TrailingZeros64(zeros)/8
		} else if i == last {
			return -1
		}
	}
	for ; i+gap < len(s); i++ {
		if s[i]|foldA == a && s[i+gap]|foldB == b {
			return i
		}
	}
	return -1
}

// Count is strings.Count for a needle that is not empty.
func Count(s, needle string) (count int) {
	const short = 64 // where starting a search again costs more than its vectors gain
	n := len(needle)
	if n == 1 {
		return strings.Count(s, needle)
	}
	if last := len(s) - (n - 1) - 8; last >= 0 && last < short {
		a, b := uint64(needle[0])*ones, uint64(needle[n-1])*ones
		for i, free := 0, 0; ; i = min(i+8, last) {
			x := (word(s, i) ^ a) | (word(s, i+n-1) ^ b)
			for zeros := ^((x&^highs + ^uint64(highs)) | x) & highs; zeros != 0; zeros &= zeros - 1 {
				if at := i + bits.TrailingZeros64(zeros)/8; at >= free && (n == 2 || s[at:at+n] == needle) {
					count, free = count+1, at+n
				}
			}
			if i == last {
				return count
			}
		}
	}
	for i := Index(s, needle); i >= 0; i = Index(s, needle) {
		s, count = s[i+n:], count+1
	}
	return count
}

// Index is strings.Index.
func Index(s, needle string) int {
	n := len(needle)
	switch n {
	case 0:
		return 0
	case 1:
		return strings.IndexByte(s, needle[0])
	}
	p := probe(needle[0]) | probe(needle[n-1])<<8
	for from, misses := 0, 0; ; misses++ {
		var i int
		switch rest := s[from:]; {
		case misses > 8+from/16: // repetitive text: the library's search stays linear
			i = strings.Index(rest, needle)
		case len(rest)-n < shortText:
			i = indexPairWords(rest, n-1, p)
		default:
			i = indexPairVector(rest, n-1, p)
		}
		if i < 0 {
			return -1
		}
		if from += i; n == 2 || s[from:from+n] == needle {
			return from
		}
		from++
	}
}

// IndexFold is Index without regard to case.
func IndexFold(s, needle string) int {
	n := len(needle)
	if n == 0 {
		return 0
	}
	p := foldProbe(needle[0]) | foldProbe(needle[n-1])<<8
	for from := 0; ; from++ {
		var i int
		if len(s)-from-n < shortText {
			i = indexPairWords(s[from:], n-1, p)
		} else {
			i = indexPairVector(s[from:], n-1, p)
		}
		if i < 0 {
			return -1
		}
		if from += i; CompareFold(s[from:from+n], needle) == 0 {
			return from
		}
	}
}

func foldProbe(c byte) probe {
	if IsLetter(c) {
		return probe(c|0x20) | 0x20<<16
	}
	return probe(c)
}

// LastIndex is strings.LastIndex.
func LastIndex(s, needle string) int {
	if needle == "" {
		return len(s)
	}
	last := len(needle) - 1
	for end, misses := len(s), 0; end > last; misses++ {
		if misses > 8+(len(s)-end)/16 {
			return strings.LastIndex(s[:end], needle)
		}
		i := lastIndexPair(s[:end], last, needle[0], needle[last])
		if i < 0 || last <= 1 || s[i:i+len(needle)] == needle {
			return i
		}
		end = i + last
	}
	return -1
}

// lastIndexPair finds the last position at which a and b lie gap apart.
func lastIndexPair(s string, gap int, a, b byte) int {
	i := len(s) - gap
	for ; i >= 8; i -= 8 {
		if found := zeroBytes(word(s, i-8) ^ uint64(a)*ones | (word(s, i-8+gap) ^ uint64(b)*ones)); found != 0 {
			return i - 1 - bits.LeadingZeros64(found)/8
		}
	}
	for i--; i >= 0; i-- {
		if s[i] == a && s[i+gap] == b {
			return i
		}
	}
	return -1
}

// zeroBytes has the top bit set of each byte that is zero in x.
func zeroBytes(x uint64) uint64 { return ^(x&^highs + 0x7f*ones | x) & highs }

// LastIndexFold is LastIndex without regard to case.
func LastIndexFold(s, needle string) int {
	for i := len(s) - len(needle); i >= 0; i-- {
		if needle == "" || s[i]|0x20 == needle[0]|0x20 && CompareFold(s[i:i+len(needle)], needle) == 0 {
			return i
		}
	}
	return -1
}

// Places has bit 8i+7 set for each of the eight bytes from s[at] on that is c.
// Bytes beyond the end count as different.
func Places(s string, at int, c byte) uint64 {
	if at+8 <= len(s) {
		return zeroBytes(word(s, at) ^ uint64(c)*ones)
	}
	var found uint64
	for i := range len(s) - at {
		if s[at+i] == c {
			found |= 0x80 << (8 * i)
		}
	}
	return found
}

// BeforeNUL gives what a C function would see of s.
func BeforeNUL(s string) string {
	s, _, _ = strings.Cut(s, "\x00")
	return s
}
