// Package decimal is the arithmetic of bcmath: exact decimal numbers whose results are cut, not
// rounded, to a scale.
package decimal

import (
	"math"
	"math/big"
	"strings"
)

// A Number is units / 10^scale. Numbers are immutable.
type Number struct {
	units integer
	scale int
}

// FromInt makes a whole number.
func FromInt(n int64) Number { return Number{units: fromInt(n)} }

// Parse reads an optional sign, digits and an optional fraction; each part may be empty. It also
// gives the number of decimals written, although it keeps no trailing zeros.
func Parse(text string) (n Number, decimals int, ok bool) {
	negative := text != "" && text[0] == '-'
	if negative || text != "" && text[0] == '+' {
		text = text[1:]
	}
	whole, written := text, ""
	if point := strings.IndexByte(text, '.'); point >= 0 {
		whole, written = text[:point], text[point+1:]
	}
	fraction := written
	for fraction != "" && fraction[len(fraction)-1] == '0' {
		fraction = fraction[:len(fraction)-1]
	}
	if n.units, ok = fromDigits(whole, fraction); !ok {
		return Number{}, 0, false
	}
	n.scale = len(fraction)
	if negative {
		n.units = n.units.negate()
	}
	return n, len(written), true
}

// Append writes the number with exactly scale decimals.
func (n Number) Append(b []byte, scale int) []byte {
	n = n.Truncate(scale)
	if n.Sign() < 0 {
		b = append(b, '-')
	}
	start := len(b)
	b = n.units.appendDigits(b)
	if missing := n.scale + 1 - (len(b) - start); missing > 0 {
		b = appendZeros(b, missing)
		copy(b[start+missing:], b[start:])
		appendZeros(b[:start], missing)
	}
	if scale == 0 {
		return b
	}
	point := len(b) - n.scale
	if b = append(b, '.'); n.scale > 0 {
		copy(b[point+1:], b[point:])
		b[point] = '.'
	}
	return appendZeros(b, scale-n.scale)
}

func appendZeros(b []byte, count int) []byte {
	for range count {
		b = append(b, '0')
	}
	return b
}

// unitsAt gives the number in units of 10^-scale, cut towards zero.
func (n Number) unitsAt(scale int) integer {
	if scale == n.scale || n.Sign() == 0 {
		return n.units
	}
	return n.units.shift(scale - n.scale)
}

// Digits is an upper bound on the significant digits, for budgeting memory.
func (n Number) Digits() int { return n.units.bitLen()*302/1000 + 1 }

// Sign is -1, 0 or 1.
func (n Number) Sign() int { return n.units.sign() }

// Truncate drops the decimals past scale.
func (n Number) Truncate(scale int) Number {
	if scale >= n.scale {
		return n
	}
	return Number{n.unitsAt(scale), scale}
}

// Decimals is the scale that shows the number without trailing zeros.
func (n Number) Decimals() int {
	if n.Sign() == 0 {
		return 0
	}
	if n.scale == 0 || n.units.isOdd() {
		return n.scale
	}
	digits := string(n.units.appendDigits(nil))
	return max(n.scale-len(digits)+len(strings.TrimRight(digits, "0")), 0)
}

// IsWhole reports whether the number has no fraction.
func (n Number) IsWhole() bool { return n.Decimals() == 0 }

// Int64 gives the whole part, if it fits.
func (n Number) Int64() (int64, bool) {
	whole := n.unitsAt(0).big()
	return whole.Int64(), whole.IsInt64()
}

func align(a, b Number) (x, y integer, scale int) {
	scale = max(a.scale, b.scale)
	return a.unitsAt(scale), b.unitsAt(scale), scale
}

// Compare orders two numbers.
func (n Number) Compare(other Number) int {
	x, y, _ := align(n, other)
	return x.compare(y)
}

// Add is exact, as are Sub and Mul.
func (n Number) Add(other Number) Number {
	x, y, scale := align(n, other)
	return Number{x.add(y), scale}
}

func (n Number) Sub(other Number) Number { return n.Add(Number{other.units.negate(), other.scale}) }

func (n Number) Mul(other Number) Number {
	return Number{n.units.mul(other.units), n.scale + other.scale}
}

// Div gives scale decimals of the quotient by a number that is not zero.
func (n Number) Div(by Number, scale int) Number {
	q, _ := n.unitsAt(scale + by.scale).divide(by.units)
	return Number{q, scale}
}

// DivMod gives the whole quotient by a number that is not zero, and the exact remainder.
func (n Number) DivMod(by Number) (quotient, remainder Number) {
	x, y, scale := align(n, by)
	q, r := x.divide(y)
	return Number{units: q}, Number{r, scale}
}

// PowDigits bounds the digits of a power, or gives 0 for a base whose powers do not grow.
func (n Number) PowDigits(exponent int64) float64 {
	if n.Sign() == 0 || n.scale == 0 && n.units.bitLen() == 1 {
		return 0
	}
	return max(float64(n.units.bitLen())*math.Log10(2), float64(n.scale)) * math.Abs(float64(exponent))
}

// Pow is exact unless the exponent is negative; then it gives scale decimals and n must not be zero.
func (n Number) Pow(exponent int64, scale int) Number {
	count := big.NewInt(exponent)
	power := Number{fromBig(new(big.Int).Exp(n.units.big(), count.Abs(count), nil)), n.scale * int(count.Int64())}
	if exponent < 0 {
		return FromInt(1).Div(power, scale)
	}
	return power
}

// PowMod takes whole numbers. As with DivMod, the result has the sign of the power.
func (n Number) PowMod(exponent, modulus Number) Number {
	e := exponent.unitsAt(0)
	r := fromBig(new(big.Int).Exp(n.unitsAt(0).abs().big(), e.big(), modulus.unitsAt(0).big()))
	if n.Sign() < 0 && e.isOdd() {
		r = r.negate()
	}
	return Number{units: r}
}

// Sqrt gives scale decimals of the root of a number that is not negative.
func (n Number) Sqrt(scale int) Number {
	return Number{fromBig(new(big.Int).Sqrt(n.unitsAt(2 * scale).big())), scale}
}

// Rounding is a case of PHP's RoundingMode.
type Rounding uint8

const (
	HalfAwayFromZero Rounding = iota
	HalfTowardsZero
	HalfEven
	HalfOdd
	TowardsZero
	AwayFromZero
	NegativeInfinity
	PositiveInfinity
)

// RoundsAway reports whether any amount at all, of n's sign, is rounded away from zero.
func (n Number) RoundsAway(mode Rounding) bool {
	return mode == AwayFromZero && n.Sign() != 0 || mode == NegativeInfinity && n.Sign() < 0 || mode == PositiveInfinity && n.Sign() > 0
}

// Round keeps precision decimals; a negative precision clears digits before the point.
func (n Number) Round(precision int, mode Rounding) Number {
	if precision >= n.scale {
		return n
	}
	kept, away := integer{}, n.RoundsAway(mode)
	if precision >= n.scale-n.Digits() {
		dropped := n.scale - precision
		kept = n.units.shift(-dropped)
		unit, rest := fromInt(1).shift(dropped), n.units.add(kept.shift(dropped).negate())
		if half := rest.add(rest).abs().compare(unit); mode >= TowardsZero {
			away = away && rest.sign() != 0
		} else {
			odd := kept.isOdd()
			away = half > 0 || half == 0 && (mode == HalfAwayFromZero || mode == HalfEven && odd || mode == HalfOdd && !odd)
		}
	}
	if away {
		kept = kept.add(fromInt(int64(n.Sign())))
	}
	if precision < 0 {
		return Number{units: Number{kept, precision}.unitsAt(0)}
	}
	return Number{kept, precision}
}
