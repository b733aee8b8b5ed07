package bytescan

import "encoding/binary"

// IsLetter, IsDigit, IsAlnum and IsSpace classify a byte as C's locale does.
func IsLetter(c byte) bool { return c|0x20-'a' < 26 }
func IsDigit(c byte) bool  { return c-'0' < 10 }
func IsAlnum(c byte) bool  { return IsLetter(c) || IsDigit(c) }
func IsSpace(c byte) bool  { return c == ' ' || c-'\t' <= '\r'-'\t' }

// HexValue gives the value of a hexadecimal digit, or 16.
func HexValue(c byte) byte { return hexDigits[c] ^ 16 }

// hexDigits has the value of each digit, plus 16.
var hexDigits = [256]byte{
	'0': 16, 17, 18, 19, 20, 21, 22, 23, 24, 25,
	'A': 26, 27, 28, 29, 30, 31,
	'a': 26, 27, 28, 29, 30, 31,
}

// PrefixBase gives the base that the letter after a number's leading zero selects, or 0.
func PrefixBase(letter byte) byte {
	switch letter | 0x20 {
	case 'x':
		return 16
	case 'o':
		return 8
	case 'b':
		return 2
	}
	return 0
}

// Case is Upper or Lower, given as its first letter.
type Case byte

const (
	Upper Case = 'A'
	Lower Case = 'a'
)

// Flip gives the other case of c if it is a letter of this one, and else c.
func (k Case) Flip(c byte) byte {
	if c-byte(k) < 26 {
		c ^= 0x20
	}
	return c
}

// Marks has the bit 0x20 in each byte of x that is a letter of the case.
func (k Case) Marks(x uint64) uint64 {
	low := x&^highs + (0x80-uint64(k))*ones
	return low &^ (x&^highs + (0x80-26-uint64(k))*ones) &^ x & highs >> 2
}

// In reports whether s has a letter of the case.
func (k Case) In(s string) bool {
	if len(s) < 8 {
		for i := range len(s) {
			if s[i]-byte(k) < 26 {
				return true
			}
		}
		return false
	}
	for i := 0; i < len(s)-8; i += 8 {
		if k.Marks(word(s, i)) != 0 {
			return true
		}
	}
	return k.Marks(word(s, len(s)-8)) != 0
}

// flipWords is FlipAll in portable code.
func (k Case) flipWords(dst []byte, s string) {
	if len(s) < 8 {
		for i := range len(s) {
			dst[i] = k.Flip(s[i])
		}
		return
	}
	for i := 0; i < len(s); i += 8 {
		i = min(i, len(s)-8)
		x := word(s, i)
		binary.LittleEndian.PutUint64(dst[i:], x^k.Marks(x))
	}
}

// CompareFold gives the difference of the first bytes that differ in lower
// case, or else the order of the lengths as -1, 0 or 1.
func CompareFold(a, b string) int {
	n, i := min(len(a), len(b)), 0
	for ; i+8 <= n; i += 8 {
		if x, y := word(a, i), word(b, i); x|Upper.Marks(x) != y|Upper.Marks(y) {
			break
		}
	}
	for ; i < n; i++ {
		if x, y := Upper.Flip(a[i]), Upper.Flip(b[i]); x != y {
			return int(x) - int(y)
		}
	}
	return max(-1, min(len(a)-len(b), 1))
}

// InvalidUTF8Len gives how many bytes PHP takes as one error, where s starts
// with invalid UTF-8: the sequence, up to any byte that could start another.
func InvalidUTF8Len(s string) int {
	want := 1
	switch c := s[0]; {
	case c > 0xf4:
	case c >= 0xf0:
		want = 4
	case c >= 0xe0:
		want = 3
	case c >= 0xc2:
		want = 2
	}
	n := 1
	for n < min(want, len(s)) && s[n] >= 0x80 && (s[n] < 0xc2 || s[n] > 0xf4) {
		n++
	}
	return n
}
