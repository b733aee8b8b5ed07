package bigdigits

import (
	"math/big"
	"math/rand"
	"strings"
	"testing"
)

func TestParseInvertsText(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for _, base := range []int{2, 10, 62} {
		for _, length := range []int64{1, direct, direct + 1, 2 * direct, 2*direct + 1, 9*direct + 7} {
			want := new(big.Int).Rand(random, new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(length), nil))
			if got := Parse(want.Text(base), base); got == nil || got.Cmp(want) != 0 {
				t.Errorf("%d digits in base %d came out wrong", length, base)
			}
		}
	}
	for _, bad := range []string{"", "-1", "1-" + strings.Repeat("1", direct-1), strings.Repeat("1", 3*direct) + "a"} {
		if Parse(bad, 10) != nil {
			t.Errorf("took %.10q", bad)
		}
	}
}
