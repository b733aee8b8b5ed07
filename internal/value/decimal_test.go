package value

import (
	"math"
	"strconv"
	"testing"
)

func TestDecimalsAgreeWithTheLibrary(t *testing.T) {
	numbers := []int64{math.MinInt64, math.MaxInt64}
	for i := range 63 {
		numbers = append(numbers, 1<<i, 1<<i-1, int64(powersOfTen[i%19]), int64(powersOfTen[i%19]-1))
	}
	for n := range int64(1100) {
		numbers = append(numbers, n)
	}
	for _, n := range numbers {
		for _, n := range []int64{n, -n} {
			text := make([]byte, decimalLen(n))
			if putDecimal(text, n); string(text) != strconv.FormatInt(n, 10) {
				t.Errorf("%d is written as %q", n, text)
			}
			if v, kind := ParseNumber(string(text)); v != Int(n) || kind != WhollyNumeric {
				t.Errorf("%q is read as %v", text, v)
			}
		}
	}
}
