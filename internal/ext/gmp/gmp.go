// Package gmp is PHP's gmp extension, on math/big.
//
//php:extension gmp
package gmp

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bigdigits"
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	GMP_ROUND_ZERO     = 0
	GMP_ROUND_PLUSINF  = 1
	GMP_ROUND_MINUSINF = 2

	GMP_MSW_FIRST     = 1
	GMP_LSW_FIRST     = 2
	GMP_LITTLE_ENDIAN = 4
	GMP_BIG_ENDIAN    = 8
	GMP_NATIVE_ENDIAN = 16
)

// GMP_VERSION names the release of GMP whose results these match.
//
//php:const string
const GMP_VERSION = "6.3.0"

const notNegative = "must be greater than or equal to 0"

// reserveBits charges for a result before it is computed.
func reserveBits(m *vm.VM, bits float64) { m.Reserve(int(min(bits/8, 1<<60))) }

// longBits is a size from which one multiplication or the like takes milliseconds.
const longBits = 1 << 17

// compute lets limits end the script during work on numbers of so many bits.
func compute[T any](m *vm.VM, bits float64, do func() T) T {
	if bits < longBits {
		return do()
	}
	return vm.Compute(m, do)
}

// produce is compute for a result of that size.
func produce(m *vm.VM, bits float64, do func() *big.Int) *big.Int {
	reserveBits(m, bits)
	return compute(m, bits, do)
}

// apply is produce for an operation on two numbers, with no cost for small ones.
func apply(m *vm.VM, op func(z, x, y *big.Int) *big.Int, x, y *big.Int) *big.Int {
	bits := x.BitLen() + y.BitLen()
	if reserveBits(m, float64(bits)); min(x.BitLen(), y.BitLen()) < longBits {
		return op(new(big.Int), x, y)
	}
	return vm.Compute(m, func() *big.Int { return op(new(big.Int), x, y) })
}

// powerCost is the size of a multiplication that takes as long as a modular power.
func powerCost(exponent, modulus *big.Int) float64 {
	return float64(exponent.BitLen()) * float64(modulus.BitLen()) / 128
}

// swapCase converts digits between GMP and Go, which above base 36 order the two cases differently.
func swapCase(digits string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'A' {
			return r ^ 0x20
		}
		return r
	}, digits)
}

// parse gives nil unless text is an integer in the base, which a prefix decides if it is 0.
func parse(text string, base int) *big.Int {
	const whitespace = " \t\n\v\f\r"
	if (base == 0 || base == 10) && text != "" && text[0] != '0' && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' }) {
		return bigdigits.ParseDecimal(text)
	}
	text, _, _ = strings.Cut(strings.TrimLeft(text, whitespace), "\x00")
	if len(text) >= 2 && text[0] == '0' {
		if i := strings.IndexByte("xob", text[1]|0x20); i >= 0 && (base == 0 || base == [3]int{16, 8, 2}[i]) {
			text, base = strings.TrimLeft(text[2:], whitespace), [3]int{16, 8, 2}[i]
		}
	}
	text, negative := strings.CutPrefix(text, "-")
	if text == "" || text[0] < '0' {
		return nil
	}
	if base == 0 {
		switch lower := strings.ToLower(text[:min(len(text), 2)]); {
		case lower == "0x":
			text, base = "0"+text[2:], 16
		case lower == "0b":
			text, base = "0"+text[2:], 2
		case text[0] == '0':
			base = 8
		default:
			base = 10
		}
	}
	if strings.ContainsAny(text, whitespace) {
		text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(whitespace, r) }), "")
	}
	if base > 36 {
		text = swapCase(text)
	}
	n := bigdigits.Parse(text, base)
	if n != nil && negative {
		n.Neg(n)
	}
	return n
}

// bigOf lends the number in a GMP, an int or a string, or gives nil if the string is malformed.
func bigOf(m *vm.VM, v value.Value, base int) *big.Int {
	switch {
	case v.IsObject():
		return vm.StateOf[integer](m, v.Obj()).big()
	case v.IsInt():
		return big.NewInt(v.Int())
	}
	if len(v.View()) > longBits {
		text := m.CopyText(v.View())
		return vm.Compute(m, func() *big.Int { return parse(text, base) })
	}
	return parse(v.View(), base)
}

// coerceToInt differs from the usual rules for the parameter's type in that nothing becomes a string.
func coerceToInt(m *vm.VM, position int, v value.Value) value.Value {
	const numberType = "GMP|string|int"
	caller := m.Frame().Prev()
	strict := caller != nil && caller.Func().Is(bytecode.StrictTypes)
	if v.IsNull() && !strict {
		m.Deprecate("Passing null to parameter #%d ($%s) of type %s is deprecated", position, m.Frame().Func().ParamAt(position-1).Name, numberType)
		return value.Int(0)
	}
	n := m.CoerceScalar(value.TagInt, v, strict)
	if n.IsUndef() {
		_ = m.TypeError(position, numberType, v)
	}
	return n
}

func argumentIn(m *vm.VM, position int, v value.Value, base int) (*big.Int, error) {
	if !v.Is(value.TagInt|value.TagString) && !isGMP(m, v) {
		if v = coerceToInt(m, position, v); v.IsUndef() {
			return nil, vm.ErrThrown
		}
	}
	n := bigOf(m, v, base)
	if n == nil {
		return nil, m.ValueError(position, "is not an integer string")
	}
	return n, nil
}

// with lends the builtin's leading arguments to do as numbers.
func with[T any](m *vm.VM, do func(n [3]*big.Int) (T, error), values ...value.Value) (result T, err error) {
	var n [3]*big.Int
	for i, v := range values {
		if n[i], err = argumentIn(m, i+1, v, 0); err != nil {
			return result, err
		}
	}
	return do(n)
}

func unary(m *vm.VM, op func(z, x *big.Int) *big.Int, a value.Value) (*value.Object, error) {
	return with(m, func(n [3]*big.Int) (*value.Object, error) { return wrap(m, op(new(big.Int), n[0])), nil }, a)
}

func combine(m *vm.VM, op func(z, x, y *big.Int) *big.Int, a, b value.Value) (*value.Object, error) {
	return with(m, func(n [3]*big.Int) (*value.Object, error) {
		return wrap(m, apply(m, op, n[0], n[1])), nil
	}, a, b)
}

func inspect[T any](m *vm.VM, read func(*big.Int) T, a value.Value) (T, error) {
	return with(m, func(n [3]*big.Int) (T, error) { return read(n[0]), nil }, a)
}

func relate(m *vm.VM, read func(x, y *big.Int) int, a, b value.Value) (int, error) {
	return with(m, func(n [3]*big.Int) (int, error) { return read(n[0], n[1]), nil }, a, b)
}

func pair(m *vm.VM, x, y *big.Int) *value.Array {
	return m.NewList(wrap(m, x).Value(), wrap(m, y).Value())
}

func initial(m *vm.VM, v value.Value, base int64) (*big.Int, error) {
	if base != 0 && (base < 2 || base > big.MaxBase) {
		return nil, m.ValueError(2, "must be 0 or between 2 and %d", big.MaxBase)
	}
	return argumentIn(m, 1, v, int(base))
}

//php:func gmp_init(string|int $num, int $base = 0): GMP
func gmpInit(m *vm.VM, v value.Value, base int64) (*value.Object, error) {
	n, err := initial(m, v, base)
	if err != nil {
		return nil, err
	}
	return wrap(m, n), nil
}

// lowInt keeps the sign and the low 63 bits.
func lowInt(n *big.Int) int64 {
	if n.Sign() < 0 {
		return ^(^n.Int64() & math.MaxInt64)
	}
	return n.Int64() & math.MaxInt64
}

//php:func gmp_intval(GMP|string|int $num): int
//php:unchecked
func intval(m *vm.VM, v value.Value) (int64, error) { return inspect(m, lowInt, v) }

//php:func gmp_strval(GMP|string|int $num, int $base = 10): string
func strval(m *vm.VM, v value.Value, base int64) (string, error) {
	return with(m, func(n [3]*big.Int) (string, error) {
		if base < -36 || base > -2 && base < 2 || base > big.MaxBase {
			return "", m.ValueError(2, "must be between 2 and %d, or -2 and -36", big.MaxBase)
		}
		return compute(m, float64(n[0].BitLen()), func() string { return digits(n[0], int(base)) }), nil
	}, v)
}

func digits(n *big.Int, base int) string {
	switch {
	case base == 10:
		return value.ViewBytes(bigdigits.AppendDecimal(nil, n))
	case base >= 2 && base <= 36:
		return n.Text(base)
	}
	return swapCase(n.Text(max(base, -base)))
}

func checkLayout(m *vm.VM, wordSize, flags int64) error {
	switch endian := flags & (GMP_LITTLE_ENDIAN | GMP_BIG_ENDIAN | GMP_NATIVE_ENDIAN); {
	case wordSize < 1:
		return m.ValueError(2, "must be greater than or equal to 1")
	case flags&GMP_MSW_FIRST != 0 && flags&GMP_LSW_FIRST != 0:
		return m.ValueError(3, "cannot use multiple word order options")
	case endian&(endian-1) != 0:
		return m.ValueError(3, "cannot use multiple endian options")
	}
	return nil
}

// reorder converts between big-endian bytes and the layout in flags. Every supported processor is little-endian.
func reorder(b []byte, wordSize, flags int64) []byte {
	lowFirst := flags&GMP_LSW_FIRST != 0
	if lowFirst {
		slices.Reverse(b)
	}
	if lowFirst == (flags&GMP_BIG_ENDIAN != 0) {
		for word := range slices.Chunk(b, int(wordSize)) {
			slices.Reverse(word)
		}
	}
	return b
}

//php:func gmp_import(string $data, int $word_size = 1, int $flags = GMP_MSW_FIRST | GMP_NATIVE_ENDIAN): GMP
func importBytes(m *vm.VM, data string, wordSize, flags int64) (*value.Object, error) {
	if err := checkLayout(m, wordSize, flags); err != nil {
		return nil, err
	} else if int64(len(data))%wordSize != 0 {
		return nil, m.ValueError(1, "must be a multiple of argument #2 ($word_size)")
	}
	return wrap(m, new(big.Int).SetBytes(reorder([]byte(data), wordSize, flags))), nil
}

//php:func gmp_export(GMP|string|int $num, int $word_size = 1, int $flags = GMP_MSW_FIRST | GMP_NATIVE_ENDIAN): string
func exportBytes(m *vm.VM, v value.Value, wordSize, flags int64) (*value.String, error) {
	return with(m, func(n [3]*big.Int) (*value.String, error) {
		switch err := checkLayout(m, wordSize, flags); {
		case err != nil || n[0].Sign() == 0:
			return value.EmptyString(), err
		case wordSize > math.MaxInt64/4:
			return nil, m.ValueError(2, "is too large for argument #1 ($num)")
		}
		s := m.AllocString(int((int64(n[0].BitLen()-1)/8/wordSize + 1) * wordSize))
		reorder(n[0].FillBytes(s.Bytes()), wordSize, flags)
		return s, nil
	}, v)
}
