package gmp

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func gmp_and(GMP|string|int $num1, GMP|string|int $num2): GMP
//php:unchecked
func and(m *vm.VM, a, b value.Value) (*value.Object, error) { return combine(m, (*big.Int).And, a, b) }

//php:func gmp_or(GMP|string|int $num1, GMP|string|int $num2): GMP
//php:unchecked
func or(m *vm.VM, a, b value.Value) (*value.Object, error) { return combine(m, (*big.Int).Or, a, b) }

//php:func gmp_xor(GMP|string|int $num1, GMP|string|int $num2): GMP
//php:unchecked
func xor(m *vm.VM, a, b value.Value) (*value.Object, error) { return combine(m, (*big.Int).Xor, a, b) }

//php:func gmp_com(GMP|string|int $num): GMP
//php:unchecked
func com(m *vm.VM, a value.Value) (*value.Object, error) { return unary(m, (*big.Int).Not, a) }

func checkBitIndex(m *vm.VM, index int64) error {
	if index < 0 || index/64 >= math.MaxInt32 {
		return m.ValueError(2, "must be between 0 and %d * 64", math.MaxInt32)
	}
	return nil
}

//php:func gmp_setbit(GMP $num, int $index, bool $value = true): void
func setBit(m *vm.VM, o *value.Object, index int64, on bool) error {
	n, err := vm.StateOf[integer](m, o).big(), checkBitIndex(m, index)
	if err == nil && on != (n.Bit(int(index)) != 0) {
		reserveBits(m, float64(index))
		n.SetBit(n, int(index), 1-n.Bit(int(index)))
	}
	return err
}

//php:func gmp_clrbit(GMP $num, int $index): void
func clearBit(m *vm.VM, o *value.Object, index int64) error { return setBit(m, o, index, false) }

//php:func gmp_testbit(GMP|string|int $num, int $index): bool
func testBit(m *vm.VM, a value.Value, index int64) (bool, error) {
	if err := checkBitIndex(m, index); err != nil {
		return false, err
	}
	return inspect(m, func(n *big.Int) bool { return n.Bit(int(index)) != 0 }, a)
}

func scan(m *vm.VM, a value.Value, start int64, forZero bool) (int64, error) {
	if err := checkBitIndex(m, start); err != nil {
		return 0, err
	}
	return inspect(m, func(n *big.Int) int64 {
		rest := new(big.Int).Rsh(n, uint(start))
		if forZero {
			rest.Not(rest)
		}
		if rest.Sign() == 0 {
			return -1
		}
		return start + int64(rest.TrailingZeroBits())
	}, a)
}

//php:func gmp_scan0(GMP|string|int $num1, int $start): int
func scan0(m *vm.VM, a value.Value, start int64) (int64, error) { return scan(m, a, start, true) }

//php:func gmp_scan1(GMP|string|int $num1, int $start): int
func scan1(m *vm.VM, a value.Value, start int64) (int64, error) { return scan(m, a, start, false) }

// countOnes gives -1 for a negative number, which has no end of them.
func countOnes(n *big.Int) (count int) {
	if n.Sign() < 0 {
		return -1
	}
	for _, word := range n.Bits() {
		count += bits.OnesCount(uint(word))
	}
	return count
}

//php:func gmp_popcount(GMP|string|int $num): int
//php:unchecked
func popcount(m *vm.VM, a value.Value) (int, error) { return inspect(m, countOnes, a) }

//php:func gmp_hamdist(GMP|string|int $num1, GMP|string|int $num2): int
//php:unchecked
func hamdist(m *vm.VM, a, b value.Value) (int, error) {
	return relate(m, func(x, y *big.Int) int { return countOnes(new(big.Int).Xor(x, y)) }, a, b)
}
