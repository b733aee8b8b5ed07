package decimal

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"

	"github.com/tusker-php/tusker/internal/bigdigits"
	"github.com/tusker-php/tusker/internal/value"
)

// An integer is immutable, and needs no allocation while it is below smallLimit, as money is.
type integer struct {
	small int64      // or the sign of a large one
	large *magnitude // nil if small holds the value
}

// smallLimit leaves room to add two small integers.
const smallLimit = 1 << 62

type magnitude struct {
	limbs
	room [5]uint64
}

func newMagnitude(n int) *magnitude {
	m := new(magnitude)
	if n <= len(m.room) {
		m.limbs = m.room[:n]
	} else {
		m.limbs = make(limbs, n)
	}
	return m
}

// signed completes a magnitude.
func (m *magnitude) signed(sign int) integer {
	m.limbs = m.trimmed()
	var low [2]uint64
	if copy(low[:], m.limbs) < len(m.limbs) || low[1] > smallLimit/uint64(limbBase) || low[1]*limbBase+low[0] >= smallLimit {
		return integer{int64(sign), m}
	}
	return integer{small: int64(sign) * int64(low[1]*limbBase+low[0])}
}

// limbs lends the magnitude, in room if it is small.
func (a integer) limbs(room *[2]uint64) limbs {
	if a.large != nil {
		return a.large.limbs
	}
	n := uint64(max(a.small, -a.small))
	room[0], room[1] = n%limbBase, n/limbBase
	return limbs(room[:]).trimmed()
}

func fromInt(n int64) integer {
	if n > -smallLimit && n < smallLimit {
		return integer{small: n}
	}
	m, size := newMagnitude(2), uint64(max(n, -n))
	m.limbs[0], m.limbs[1] = size%limbBase, size/limbBase
	return m.signed(cmp.Compare(n, 0))
}

// fromDigits reads the digits of two texts as one number.
func fromDigits(first, second string) (_ integer, ok bool) {
	if len(first)+len(second) <= 18 {
		n, firstOK := appendDigits(0, first)
		n, ok = appendDigits(n, second)
		return integer{small: int64(n)}, ok && firstOK
	}
	digits := first + second
	m := newMagnitude((len(digits) + limbDigits - 1) / limbDigits)
	ok = m.read(digits)
	return m.signed(1), ok
}

// What is more than linear on long numbers, or rare, is left to math/big.

func fromBig(n *big.Int) integer {
	if n.BitLen() <= 62 {
		return integer{small: n.Int64()}
	}
	a, _ := fromDigits(value.ViewBytes(bigdigits.AppendDecimal(nil, new(big.Int).Abs(n))), "")
	return integer{int64(n.Sign()), a.large}
}

func (a integer) big() *big.Int {
	if a.large == nil {
		return big.NewInt(a.small)
	}
	n := bigdigits.ParseDecimal(value.ViewBytes(a.large.appendTo(nil)))
	if a.small < 0 {
		n.Neg(n)
	}
	return n
}

func bothSmall(a, b integer) bool { return a.large == nil && b.large == nil }

func (a integer) sign() int { return cmp.Compare(a.small, 0) }

// bitLen is exact for a small integer, and else at most two more.
func (a integer) bitLen() int {
	if a.large == nil {
		return bits.Len64(uint64(max(a.small, -a.small)))
	}
	top := len(a.large.limbs) - 1
	return int(float64(top)*limbDigits/math.Log10E*math.Log2E) + 1 + bits.Len64(a.large.limbs[top])
}

func (a integer) isOdd() bool {
	if a.large != nil {
		return a.large.limbs[0]&1 != 0
	}
	return a.small&1 != 0
}

func (a integer) compare(b integer) int {
	if bothSmall(a, b) || a.sign() != b.sign() {
		return cmp.Compare(a.small, b.small)
	}
	return a.sign() * a.limbs(new([2]uint64)).compare(b.limbs(new([2]uint64)))
}

func (a integer) negate() integer { return integer{-a.small, a.large} }
func (a integer) abs() integer    { return integer{max(a.small, -a.small), a.large} }

func (a integer) add(b integer) integer {
	if bothSmall(a, b) {
		return fromInt(a.small + b.small)
	}
	x, y, sign := a.limbs(new([2]uint64)), b.limbs(new([2]uint64)), a.sign()
	if x.compare(y) < 0 {
		x, y, sign = y, x, b.sign()
	}
	m := newMagnitude(len(x) + 1)
	m.sum(x, y, int64(a.sign()*b.sign()))
	return m.signed(sign)
}

func (a integer) mul(b integer) integer {
	if bothSmall(a, b) && a.bitLen()+b.bitLen() <= 62 {
		return integer{small: a.small * b.small}
	}
	x, y := a.limbs(new([2]uint64)), b.limbs(new([2]uint64))
	if min(len(x), len(y)) > maxColumn {
		return fromBig(new(big.Int).Mul(a.big(), b.big()))
	}
	m := newMagnitude(len(x) + len(y))
	m.product(x, y)
	return m.signed(a.sign() * b.sign())
}

// shift multiplies by 10^digits, and cuts towards zero.
func (a integer) shift(digits int) integer {
	if a.large == nil && digits >= 0 && digits < len(tens) && a.bitLen()+bits.Len64(tens[digits]) <= 62 {
		return integer{small: a.small * int64(tens[digits])}
	}
	if a.large == nil && digits < 0 && -digits < len(tens) {
		return integer{small: a.small / int64(tens[-digits])}
	}
	x := a.limbs(new([2]uint64))
	if digits < 0 {
		x = x[min(-digits/limbDigits, len(x)):]
		m := newMagnitude(len(x))
		m.quotient(x, tens[-digits%limbDigits])
		return m.signed(a.sign())
	}
	m := newMagnitude(digits/limbDigits + len(x) + 1)
	m.limbs[digits/limbDigits:].scaled(x, digits%limbDigits)
	return m.signed(a.sign())
}

// divide cuts the quotient towards zero.
func (a integer) divide(b integer) (quotient, remainder integer) {
	switch {
	case bothSmall(a, b):
		return integer{small: a.small / b.small}, integer{small: a.small % b.small}
	case b.large == nil:
		m := newMagnitude(len(a.large.limbs))
		rest := m.quotient(a.large.limbs, uint64(b.abs().small))
		return m.signed(a.sign() * b.sign()), integer{small: a.small * int64(rest)}
	}
	q, r := new(big.Int).QuoRem(a.big(), b.big(), new(big.Int))
	return fromBig(q), fromBig(r)
}

// appendDigits leaves out the sign.
func (a integer) appendDigits(b []byte) []byte {
	if a.large != nil {
		return a.large.appendTo(b)
	}
	return value.AppendInt(b, a.abs().small)
}
