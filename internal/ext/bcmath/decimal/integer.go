package decimal

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// An integer is immutable, and needs no allocation while it is below smallLimit, as money is.
type integer struct {
	small int64
	large *big.Int // nil if small holds the value
}

// smallLimit leaves room to add two small integers.
const smallLimit = 1 << 62

func fromInt(n int64) integer {
	if n > -smallLimit && n < smallLimit {
		return integer{small: n}
	}
	return integer{large: big.NewInt(n)}
}

func fromBig(n *big.Int) integer {
	if n.BitLen() <= 62 {
		return integer{small: n.Int64()}
	}
	return integer{large: n}
}

// big lends the value.
func (a integer) big() *big.Int {
	if a.large != nil {
		return a.large
	}
	return big.NewInt(a.small)
}

func bothSmall(a, b integer) bool { return a.large == nil && b.large == nil }

func powerOfTen(exponent int) integer {
	if exponent <= 18 {
		return integer{small: int64(math.Pow10(exponent))}
	}
	return integer{large: new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(exponent)), nil)}
}

func (a integer) sign() int {
	if a.large != nil {
		return a.large.Sign()
	}
	return cmp.Compare(a.small, 0)
}

func (a integer) bitLen() int {
	if a.large != nil {
		return a.large.BitLen()
	}
	return bits.Len64(uint64(max(a.small, -a.small)))
}

func (a integer) isOdd() bool { return a.small&1 != 0 || a.large != nil && a.large.Bit(0) != 0 }

func (a integer) compare(b integer) int {
	if bothSmall(a, b) {
		return cmp.Compare(a.small, b.small)
	}
	return a.big().Cmp(b.big())
}

func (a integer) negate() integer {
	if a.large != nil {
		return integer{large: new(big.Int).Neg(a.large)}
	}
	return integer{small: -a.small}
}

func (a integer) abs() integer {
	if a.sign() < 0 {
		return a.negate()
	}
	return a
}

func (a integer) add(b integer) integer {
	if bothSmall(a, b) {
		return fromInt(a.small + b.small)
	}
	return fromBig(new(big.Int).Add(a.big(), b.big()))
}

func (a integer) mul(b integer) integer {
	if bothSmall(a, b) && a.bitLen()+b.bitLen() <= 62 {
		return integer{small: a.small * b.small}
	}
	return fromBig(new(big.Int).Mul(a.big(), b.big()))
}

// divide cuts the quotient towards zero.
func (a integer) divide(b integer) (quotient, remainder integer) {
	if bothSmall(a, b) {
		return integer{small: a.small / b.small}, integer{small: a.small % b.small}
	}
	q, r := new(big.Int).QuoRem(a.big(), b.big(), new(big.Int))
	return fromBig(q), fromBig(r)
}

func (a integer) appendTo(b []byte) []byte {
	if a.large != nil {
		return AppendBig(b, a.large)
	}
	return strconv.AppendInt(b, a.small, 10)
}
