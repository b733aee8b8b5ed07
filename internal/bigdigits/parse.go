// Package bigdigits converts numerals where math/big is slow: it reads long ones in less
// than quadratic time, and short ones with little overhead.
package bigdigits

import (
	"math/big"
	"strings"
)

// direct is how many digits math/big reads at once.
const direct = 2000

// Parse reads unsigned digits as big.Int.SetString does, and gives nil where that fails.
func Parse(digits string, base int) *big.Int {
	if len(digits) > direct && strings.ContainsFunc(digits, func(r rune) bool { return uint32(r-'0') > 9 && uint32(r|0x20-'a') > 25 }) {
		return nil // spares the powers
	}
	var powers []*big.Int // element i is base to the power of direct<<i
	for size := direct; size < len(digits); size *= 2 {
		if power := big.NewInt(int64(base)); powers == nil {
			powers = append(powers, power.Exp(power, big.NewInt(direct), nil))
		} else {
			powers = append(powers, power.Mul(powers[len(powers)-1], powers[len(powers)-1]))
		}
	}
	return parse(digits, base, powers)
}

func parse(digits string, base int, powers []*big.Int) *big.Int {
	if len(powers) == 0 {
		if digits == "" || digits[0] == '-' || digits[0] == '+' {
			return nil
		}
		n, _ := new(big.Int).SetString(digits, base)
		return n
	}
	level := len(powers) - 1
	split := len(digits) - direct<<level
	if split <= 0 {
		return parse(digits, base, powers[:level])
	}
	high, low := parse(digits[:split], base, powers[:level]), parse(digits[split:], base, powers[:level])
	if high == nil || low == nil {
		return nil
	}
	return high.Add(high.Mul(high, powers[level]), low)
}
