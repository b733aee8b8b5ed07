package gmp

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/tusker-php/tusker/internal/ext/random/engine"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

type generator struct {
	engine.Twister
	seeded bool
}

var generators vm.Key[generator]

// seed gives the sequence of GMP's Mersenne Twister, which spreads a seed over the state by a
// modular power and then skips 1376 outputs.
func (g *generator) seed(seed *big.Int) {
	below := func(n int64) *big.Int {
		top := new(big.Int).Lsh(big.NewInt(1), 19937)
		return top.Sub(top, big.NewInt(n))
	}
	x := new(big.Int).Mod(seed, below(20027))
	x.Exp(x.Add(x, big.NewInt(2)), big.NewInt(0x40118124), below(20023))
	state := x.FillBytes(make([]byte, 4*engine.TwisterWords))
	g.State[0] = uint32(x.Bit(19936)) << 31
	for i := 1; i < engine.TwisterWords; i++ {
		g.State[i] = binary.BigEndian.Uint32(state[len(state)-4*i:])
	}
	g.Used, g.seeded = engine.TwisterWords, true
	for range 1376 {
		g.Uint32()
	}
}

func randomBits(m *vm.VM, count int64) *big.Int {
	g := generators.Get(m)
	if !g.seeded {
		g.Seed(rand.Uint32())
		g.seeded = true
	}
	reserveBits(m, float64(count))
	b := make([]byte, (count+31)/32*4)
	for end := len(b); end > 0; end, count = end-4, count-32 {
		binary.BigEndian.PutUint32(b[end-4:], g.Uint32()&(1<<min(count, 32)-1))
	}
	return new(big.Int).SetBytes(b)
}

//php:func gmp_random_seed(GMP|string|int $seed): void
//php:unchecked
func randomSeed(m *vm.VM, seed value.Value) error {
	n, err := argumentIn(m, 1, seed, 0)
	if err == nil {
		generators.Get(m).seed(n)
	}
	return err
}

//php:func gmp_random_bits(int $bits): GMP
func gmpRandomBits(m *vm.VM, count int64) (*value.Object, error) {
	if count < 1 || count > math.MaxInt32 {
		return nil, m.ValueError(1, "must be between 1 and %d", math.MaxInt32)
	}
	return wrap(m, randomBits(m, count)), nil
}

//php:func gmp_random_range(GMP|string|int $min, GMP|string|int $max): GMP
//php:unchecked
func randomRange(m *vm.VM, low, high value.Value) (*value.Object, error) {
	return with(m, func(n [3]*big.Int) (*value.Object, error) {
		span := new(big.Int).Sub(n[1], n[0])
		if span.Sign() <= 0 {
			return nil, m.ValueError(1, "must be less than argument #2 ($maximum)")
		}
		for {
			if r := randomBits(m, int64(span.BitLen())); r.Cmp(span) <= 0 {
				return wrap(m, r.Add(r, n[0])), nil
			}
		}
	}, low, high)
}
