package bigdigits

import (
	"math/big"
	"strings"
	"testing"
)

func TestDigitsAgreeWithTheLibrary(t *testing.T) {
	for size := 1; size < 4000; size += 1 + size/60 {
		for _, digits := range []string{strings.Repeat("9", size), strings.Repeat("0", size), "1" + strings.Repeat("0", size), strings.Repeat("0712", size)[:size]} {
			want, _ := new(big.Int).SetString(digits, 10)
			if n := ParseDecimal(digits); n.Cmp(want) != 0 || string(AppendDecimal(nil, n.Neg(n))) != want.Neg(want).String() {
				t.Fatalf("%s is converted wrongly", digits)
			}
		}
	}
}
