package decimal

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"

	"github.com/tusker-php/tusker/internal/value"
)

// limbs is a magnitude in base 10^16, lowest first, with no zero at the top. Numbers come and
// go as text, so a decimal base makes the common operations linear.
type limbs []uint64

const (
	limbDigits = 16
	limbBase   = 1e16
)

var tens = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

func (x limbs) trimmed() limbs {
	for len(x) > 0 && x[len(x)-1] == 0 {
		x = x[:len(x)-1]
	}
	return x
}

// eightDigits reads a word of text, and gives a nonzero bad if it has more than digits.
func eightDigits(text string) (n, bad uint64) {
	const ones = 0x0101010101010101
	w := binary.LittleEndian.Uint64(value.BytesOf(text))
	n = w - '0'*ones
	bad = (n | (w + (0x7f-'9')*ones)) & (0x80 * ones)
	n = (n*10 + n>>8) & 0x00ff00ff00ff00ff
	n = (n*100 + n>>16) & 0x0000ffff0000ffff
	return (n*10000 + n>>32) & 0xffffffff, bad
}

// read fills x, which has as many limbs as the digits need, and reports whether they are digits.
func (x limbs) read(digits string) bool {
	var bad uint64
	for i := range x {
		rest := len(digits) - limbDigits
		if rest < 0 {
			n, ok := appendDigits(0, digits)
			x[i] = n
			return ok && bad == 0
		}
		high, badHigh := eightDigits(digits[rest:])
		low, badLow := eightDigits(digits[rest+8:])
		x[i], bad, digits = high*1e8+low, bad|badHigh|badLow, digits[:rest]
	}
	return bad == 0
}

// appendDigits gives n with more digits, which must fit.
func appendDigits(n uint64, digits string) (_ uint64, ok bool) {
	for ; len(digits) >= 8; digits = digits[8:] {
		part, bad := eightDigits(digits)
		if n = n*1e8 + part; bad != 0 {
			return 0, false
		}
	}
	for i := range len(digits) {
		if n = n*10 + uint64(digits[i]-'0'); digits[i]-'0' > 9 {
			return 0, false
		}
	}
	return n, true
}

func (x limbs) appendTo(b []byte) []byte {
	b = strconv.AppendUint(slices.Grow(b, len(x)*limbDigits), x[len(x)-1], 10)
	for _, limb := range slices.Backward(x[:len(x)-1]) {
		b = binary.LittleEndian.AppendUint64(b, value.EightDigits(limb/1e8))
		b = binary.LittleEndian.AppendUint64(b, value.EightDigits(limb%1e8))
	}
	return b
}

func (x limbs) compare(y limbs) int {
	if len(x) != len(y) {
		return cmp.Compare(len(x), len(y))
	}
	for i := len(x) - 1; i >= 0; i-- {
		if x[i] != y[i] {
			return cmp.Compare(x[i], y[i])
		}
	}
	return 0
}

// The rest fill z, which is zero and has the length that each states.

// sum needs one more limb than x, which is no shorter than y. With a sign of -1 it gives the
// difference, which must not be negative.
func (z limbs) sum(x, y limbs, sign int64) {
	var carry int64
	for i, limb := range x {
		if i >= len(y) && carry == 0 {
			copy(z[i:], x[i:])
			return
		}
		n := int64(limb) + carry
		if i < len(y) {
			n += sign * int64(y[i])
		}
		carry = n>>63 - (limbBase-1-n)>>63
		z[i] = uint64(n - carry*limbBase)
	}
	z[len(x)] = uint64(carry)
}

// maxColumn is how many products may be summed before they are divided by the base.
const maxColumn = 1000

// product needs the limbs of both, of which one has at most maxColumn.
func (z limbs) product(x, y limbs) {
	var carry uint64
	for k := range z {
		high, low := uint64(0), carry
		for i := max(k-len(y)+1, 0); i <= min(k, len(x)-1); i++ {
			h, l := bits.Mul64(x[i], y[k-i])
			low, l = bits.Add64(low, l, 0)
			high += h + l
		}
		carry, z[k] = bits.Div64(high, low, limbBase)
	}
}

// scaled multiplies by 10^digits for fewer than limbDigits, and needs one more limb than x.
func (z limbs) scaled(x limbs, digits int) {
	kept, factor := tens[limbDigits-digits], tens[digits]
	for i, limb := range x {
		z[i], z[i+1] = z[i]+limb%kept*factor, limb/kept
	}
}

// quotient needs as many limbs as x, and gives the remainder.
func (z limbs) quotient(x limbs, by uint64) (rest uint64) {
	for i, limb := range slices.Backward(x) {
		high, low := bits.Mul64(rest, limbBase)
		low, over := bits.Add64(low, limb, 0)
		z[i], rest = bits.Div64(high+over, low, by)
	}
	return rest
}
