package bigdigits

import (
	"math/big"
	"math/bits"
	"slices"
	"strconv"
)

// Up to a few thousand digits, converting a word at a time is several times
// quicker than math/big, which goes through a reader and tables of powers.
const (
	wordDigits = 19
	wordBase   = 1e19
	fewWords   = 48
)

// ParseDecimal reads a run of decimal digits.
func ParseDecimal(digits string) *big.Int {
	if len(digits) > 4*fewWords*wordDigits {
		return Parse(digits, 10)
	}
	words := make([]big.Word, 0, len(digits)/wordDigits+1)
	for size := (len(digits)-1)%wordDigits + 1; digits != ""; digits, size = digits[size:], wordDigits {
		var carry uint
		for i := range size {
			carry = carry*10 + uint(digits[i]-'0')
		}
		for i, w := range words {
			high, low := bits.Mul(uint(w), wordBase)
			low, over := bits.Add(low, carry, 0)
			words[i], carry = big.Word(low), high+over
		}
		if carry != 0 {
			words = append(words, big.Word(carry))
		}
	}
	return new(big.Int).SetBits(words)
}

// AppendDecimal is n.Append(b, 10).
func AppendDecimal(b []byte, n *big.Int) []byte {
	if len(n.Bits()) > fewWords {
		return n.Append(b, 10)
	}
	var scratch [fewWords]big.Word
	words, groups := append(scratch[:0], n.Bits()...), make([]uint64, 0, fewWords+2)
	for len(words) > 0 {
		var rest uint
		for i := len(words) - 1; i >= 0; i-- {
			var q uint
			q, rest = bits.Div(rest, uint(words[i]), wordBase)
			words[i] = big.Word(q)
		}
		if groups = append(groups, uint64(rest)); words[len(words)-1] == 0 {
			words = words[:len(words)-1]
		}
	}
	if b = slices.Grow(b, len(groups)*wordDigits+1); n.Sign() == 0 {
		return append(b, '0')
	} else if n.Sign() < 0 {
		b = append(b, '-')
	}
	var group [wordDigits]byte
	for i, g := range slices.Backward(groups) {
		text := strconv.AppendUint(group[:0], g, 10)
		if i < len(groups)-1 {
			b = append(b, "0000000000000000000"[len(text):]...)
		}
		b = append(b, text...)
	}
	return b
}
