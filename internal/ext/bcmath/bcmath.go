// Package bcmath is PHP's bcmath extension. The arithmetic is in the package decimal.
//
//php:extension bcmath
package bcmath

import (
	"math"
	"slices"
	"strconv"

	"github.com/tusker-php/tusker/internal/ext/bcmath/decimal"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

const maxScale = math.MaxInt32

//php:ini
var settings = []vm.Setting{{Name: "bcmath.scale", Default: "0", Apply: func(m *vm.VM, text string) bool {
	scale := vm.ParseInt(text)
	if scale < 0 || scale > maxScale {
		return false
	}
	*defaultScale.Get(m) = int(scale)
	return true
}}}

var defaultScale vm.Key[int]

// A number is a decimal with the count of decimals that it shows.
type number struct {
	decimal.Number
	scale int
}

func (n number) text(m *vm.VM) *value.String {
	digits := n.Digits()
	if digits+n.scale < 60 {
		return m.NewString(value.ViewBytes(n.Append(make([]byte, 0, 64), n.scale)))
	}
	s := m.AllocString(digits + n.scale + 2*len("0000000000000000")) // Append writes whole limbs
	s.Truncate(len(n.Append(s.Bytes()[:0], n.scale)))
	return s
}

func (n number) cut(scale int) number { return number{n.Truncate(scale), scale} }

// scaleArg checks the scale in argument position.
func scaleArg(m *vm.VM, position int, scale vm.Opt[int64]) error {
	if scale.Val < 0 || scale.Val > maxScale {
		return m.ValueError(position, "must be between 0 and %d", maxScale)
	}
	return nil
}

func parseArg(m *vm.VM, position int, text string) (number, error) {
	n := parse(text)
	if n.scale < 0 {
		return number{}, m.ValueError(position, "is not well-formed")
	}
	return n, nil
}

// parse gives a negative scale for malformed text.
func parse(text string) number {
	n, scale, ok := decimal.Parse(text)
	if !ok {
		scale = -1
	}
	return number{n, scale}
}

// operands reads a function's numbers, which its scale follows, and settles that scale.
func operands(m *vm.VM, scale *vm.Opt[int64], texts ...string) (n [3]number, err error) {
	err = scaleArg(m, len(texts)+1, *scale)
	*scale = vm.Opt[int64]{Val: scale.Or(int64(*defaultScale.Get(m))), Set: true}
	for i := 0; i < len(texts) && err == nil; i++ {
		n[i], err = parseArg(m, i+1, texts[i])
	}
	return n, err
}

func result(m *vm.VM, n number, err error) (*value.String, error) {
	if err != nil {
		return nil, err
	}
	return n.text(m), nil
}

func apply(m *vm.VM, op operation, a, b string, scale vm.Opt[int64]) (*value.String, error) {
	x, y := parse(a), parse(b)
	if x.scale < 0 || y.scale < 0 || !scale.Set || uint64(scale.Val) > maxScale {
		if _, err := operands(m, &scale, a, b); err != nil {
			return nil, err
		}
	}
	r, err := op(m, x, y, scale)
	return result(m, r, err)
}

//php:func bcadd(string $num1, string $num2, ?int $scale = null): string
func bcadd(m *vm.VM, a, b string, scale vm.Opt[int64]) (*value.String, error) {
	return apply(m, add, a, b, scale)
}

//php:func bcsub(string $num1, string $num2, ?int $scale = null): string
func bcsub(m *vm.VM, a, b string, scale vm.Opt[int64]) (*value.String, error) {
	return apply(m, subtract, a, b, scale)
}

//php:func bcmul(string $num1, string $num2, ?int $scale = null): string
func bcmul(m *vm.VM, a, b string, scale vm.Opt[int64]) (*value.String, error) {
	return apply(m, multiply, a, b, scale)
}

//php:func bcdiv(string $num1, string $num2, ?int $scale = null): string
func bcdiv(m *vm.VM, a, b string, scale vm.Opt[int64]) (*value.String, error) {
	return apply(m, divide, a, b, scale)
}

//php:func bcmod(string $num1, string $num2, ?int $scale = null): string
func bcmod(m *vm.VM, a, b string, scale vm.Opt[int64]) (*value.String, error) {
	return apply(m, modulo, a, b, scale)
}

//php:func bcpow(string $num, string $exponent, ?int $scale = null): string
func bcpow(m *vm.VM, a, b string, scale vm.Opt[int64]) (*value.String, error) {
	return apply(m, power, a, b, scale)
}

//php:func bcdivmod(string $num1, string $num2, ?int $scale = null): array
func bcdivmod(m *vm.VM, a, b string, scale vm.Opt[int64]) (*value.Array, error) {
	n, err := operands(m, &scale, a, b)
	if err != nil {
		return nil, err
	}
	quotient, remainder, err := divideWhole(m, n[0], n[1], scale)
	if err != nil {
		return nil, err
	}
	return m.NewList(quotient.text(m).Value(), remainder.text(m).Value()), nil
}

//php:func bcpowmod(string $num, string $exponent, string $modulus, ?int $scale = null): string
func bcpowmod(m *vm.VM, base, exponent, modulus string, scale vm.Opt[int64]) (*value.String, error) {
	n, err := operands(m, &scale, base, exponent, modulus)
	if err != nil {
		return nil, err
	}
	r, err := powerModulo(m, 1, n[0], n[1], n[2], scale)
	return result(m, r, err)
}

//php:func bcsqrt(string $num, ?int $scale = null): string
func bcsqrt(m *vm.VM, text string, scale vm.Opt[int64]) (*value.String, error) {
	n, err := operands(m, &scale, text)
	if err != nil {
		return nil, err
	} else if n[0].Sign() < 0 {
		return nil, m.ValueError(1, "must be greater than or equal to 0")
	}
	return squareRoot(m, n[0], scale).text(m), nil
}

//php:func bccomp(string $num1, string $num2, ?int $scale = null): int
func bccomp(m *vm.VM, a, b string, scale vm.Opt[int64]) (int, error) {
	n, err := operands(m, &scale, a, b)
	if err != nil {
		return 0, err
	}
	return compare(n[0], n[1], scale), nil
}

//php:func bcscale(?int $scale = null): int
func bcscale(m *vm.VM, scale vm.Opt[int64]) (int, error) {
	old, err := *defaultScale.Get(m), scaleArg(m, 1, scale)
	if err == nil && scale.Set {
		m.SetINI("bcmath.scale", strconv.FormatInt(scale.Val, 10))
	}
	return old, err
}

func roundText(m *vm.VM, text string, precision int64, mode decimal.Rounding) (*value.String, error) {
	n, err := parseArg(m, 1, text)
	if err == nil {
		n, err = round(m, 2, n, precision, mode)
	}
	return result(m, n, err)
}

//php:func bcfloor(string $num): string
func bcfloor(m *vm.VM, text string) (*value.String, error) {
	return roundText(m, text, 0, decimal.NegativeInfinity)
}

//php:func bcceil(string $num): string
func bcceil(m *vm.VM, text string) (*value.String, error) {
	return roundText(m, text, 0, decimal.PositiveInfinity)
}

//php:func bcround(string $num, int $precision = 0, RoundingMode $mode = RoundingMode::HalfAwayFromZero): string
func bcround(m *vm.VM, text string, precision int64, mode *value.Object) (*value.String, error) {
	return roundText(m, text, precision, roundingOf(mode))
}

func roundingOf(mode *value.Object) decimal.Rounding {
	names := []string{"HalfAwayFromZero", "HalfTowardsZero", "HalfEven", "HalfOdd", "TowardsZero", "AwayFromZero", "NegativeInfinity", "PositiveInfinity"}
	return decimal.Rounding(slices.Index(names, mode.Slot(0).View()))
}
