package charset

import "math/bits"

const highBits = 0x8080808080808080

func word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// ASCIIPrefix returns the number of ASCII bytes at the start of s.
func ASCIIPrefix(s string) (n int) {
	for ; n+8 <= len(s); n += 8 {
		if high := word(s[n:]) & highBits; high != 0 {
			return n + bits.TrailingZeros64(high)/8
		}
	}
	for n < len(s) && s[n] < 0x80 {
		n++
	}
	return n
}

// SkipUTF8 passes up to n characters, an invalid sequence being one. It returns their number and length.
func SkipUTF8(s string, n int) (count, size int) {
	for count < n && size < len(s) {
		if count+8 <= n && size+8 <= len(s) && word(s[size:])&highBits == 0 {
			count, size = count+8, size+8
			continue
		}
		if b := s[size]; b < 0x80 {
			size++
		} else if b-0xC2 < 0x1E && size+1 < len(s) && s[size+1]&0xC0 == 0x80 {
			size += 2
		} else {
			_, length := DecodeUTF8(s[size:])
			size += length
		}
		count++
	}
	return count, size
}

// CountStarts counts the bytes that do not continue a UTF-8 sequence: for valid text, its characters.
func CountStarts(s string) int {
	n := len(s)
	for ; len(s) >= 8; s = s[8:] {
		w := word(s)
		n -= bits.OnesCount64(w &^ (w << 1) & highBits)
	}
	for i := range len(s) {
		if s[i]&0xC0 == 0x80 {
			n--
		}
	}
	return n
}
