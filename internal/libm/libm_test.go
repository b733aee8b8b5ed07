package libm

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The digest is that of amd64, so this fails where the compiler's fusing changes a result.
func TestSameOnEveryPlatform(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var digest uint64
	for range 50000 {
		x, y := math.Ldexp(r.Float64(), r.IntN(40)-10), float64(r.IntN(2001)-1000)/1000
		for _, f := range [...]float64{Sin(x), Cos(x), Tan(x), Asin(y), Acos(y), Atan2(y, x), Exp(700 * y), Log(x), Log2(x), Log10(x), Pow(x, 9*y), Hypot(x, y)} {
			digest = digest*1099511628211 + math.Float64bits(f)
		}
	}
	if want := uint64(0x7d0f81dded6a6c1); digest != want {
		t.Fatalf("digest is %#x, want %#x", digest, want)
	}
}

func TestModAgreesWithTheLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		x, y := math.Float64frombits(r.Uint64()), math.Float64frombits(r.Uint64())
		if got, want := Mod(x, y), math.Mod(x, y); got != want && !math.IsNaN(want) {
			t.Fatalf("Mod(%g, %g) is %g, want %g", x, y, got, want)
		}
	}
}

func TestQuickLogAgreesWithTheLongOne(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 200_000 {
		x := 1 + math.Ldexp(random.Float64()-0.5, -random.IntN(40))
		if x = math.Ldexp(x, random.IntN(3)*(random.IntN(1000)-500)); Log(x) != log(x).hi {
			t.Fatalf("log(%x) = %x, want %x", x, Log(x), log(x).hi)
		}
	}
}
