package engine

import "math/bits"

// Uint128 is an unsigned number that wraps.
type Uint128 struct{ High, Low uint64 }

func (a Uint128) add(b Uint128) Uint128 {
	low, carry := bits.Add64(a.Low, b.Low, 0)
	return Uint128{a.High + b.High + carry, low}
}

func (a Uint128) mul(b Uint128) Uint128 {
	high, low := bits.Mul64(a.Low, b.Low)
	return Uint128{high + a.High*b.Low + a.Low*b.High, low}
}

var (
	pcgMultiplier = Uint128{2549297995355413924, 4865540595714422341}
	pcgIncrement  = Uint128{6364136223846793005, 1442695040888963407}
)

// PCG is the generator pcg_oneseq_128_xsl_rr_64.
type PCG struct{ State Uint128 }

// Seed restarts the sequence.
func (p *PCG) Seed(seed Uint128) {
	p.State = pcgIncrement.add(seed)
	p.Generate()
}

func (p *PCG) Generate() (uint64, int) {
	p.State = p.State.mul(pcgMultiplier).add(pcgIncrement)
	return bits.RotateLeft64(p.State.High^p.State.Low, -int(p.State.High>>58)), 8
}

// Jump skips outputs in logarithmic time.
func (p *PCG) Jump(count uint64) {
	for multiplier, increment := pcgMultiplier, pcgIncrement; count > 0; count >>= 1 {
		if count&1 != 0 {
			p.State = p.State.mul(multiplier).add(increment)
		}
		multiplier, increment = multiplier.mul(multiplier), increment.mul(multiplier).add(increment)
	}
}
