package decimal

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestIntegersAgreeWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []int64{0, 1, smallLimit - 1, smallLimit, math.MaxInt64, math.MinInt64, limbBase - 1, limbBase}
	pick := func() (integer, *big.Int) {
		var digits strings.Builder
		for range []int{1, 2, 3, 10, 10, 10, 10, 10, 10, 10}[random.IntN(10)] * random.IntN(3) {
			digits.WriteString([]string{"99999999", "00000000", "1", "7305", "46116860"}[random.IntN(5)])
		}
		n, _ := new(big.Int).SetString("0"+digits.String(), 10)
		a, ok := fromDigits(digits.String()[:digits.Len()/3], digits.String()[digits.Len()/3:])
		if random.IntN(5) == 0 {
			n.SetInt64(edges[random.IntN(len(edges))])
			a = fromInt(n.Int64())
		}
		if !ok {
			t.Fatalf("%s was refused", &digits)
		} else if random.IntN(2) == 0 {
			return a.negate(), n.Neg(n)
		}
		return a, n
	}
	for range 20_000 {
		a, x := pick()
		b, y := pick()
		expect := func(op string, got integer, want *big.Int) {
			if got.big().Cmp(want) != 0 || (got.large == nil) != (want.BitLen() <= 62) || got.bitLen() < want.BitLen() || got.isOdd() != (want.Bit(0) == 1) {
				t.Fatalf("%v %s %v gave %v, want %v", x, op, y, got.big(), want)
			}
		}
		expect("and", fromBig(x), x)
		expect("+", a.add(b), new(big.Int).Add(x, y))
		expect("*", a.mul(b), new(big.Int).Mul(x, y))
		expect("<=>", fromInt(int64(a.compare(b))), big.NewInt(int64(x.Cmp(y))))
		if y.Sign() != 0 {
			q, r := a.divide(b)
			expect("/", q, new(big.Int).Quo(x, y))
			expect("%", r, new(big.Int).Rem(x, y))
		}
		digits := random.IntN(50)
		y.Exp(big.NewInt(10), big.NewInt(int64(digits)), nil)
		expect("times", a.shift(digits), new(big.Int).Mul(x, y))
		expect("over", a.shift(-digits), new(big.Int).Quo(x, y))
	}
}

func TestLongestColumnsDoNotOverflow(t *testing.T) {
	for _, size := range []int{maxColumn, maxColumn + 1} {
		a, _ := fromDigits(strings.Repeat("9", size*limbDigits), "")
		if x := a.big(); a.mul(a).big().Cmp(x.Mul(x, x)) != 0 {
			t.Errorf("the square of %d limbs is wrong", size)
		}
	}
}

func TestOnlyDigitsAreRead(t *testing.T) {
	for size := 1; size < 40; size++ {
		for at := range size {
			for _, c := range "/:\x00 \u007f" {
				text := []byte(strings.Repeat("5", size))
				text[at] = byte(c)
				_, plain := fromDigits(string(text), "")
				text[at] |= 0x80
				if _, high := fromDigits("", string(text)); plain || high {
					t.Fatalf("%q was read", text)
				}
			}
		}
	}
}
