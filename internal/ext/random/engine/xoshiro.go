package engine

import "math/bits"

// Xoshiro is the generator xoshiro256**. Its state must not be all zero.
type Xoshiro struct{ State [4]uint64 }

// Seed fills the state from SplitMix64.
func (x *Xoshiro) Seed(seed uint64) {
	for i := range x.State {
		seed += 0x9e3779b97f4a7c15
		z := (seed ^ seed>>30) * 0xbf58476d1ce4e5b9
		z = (z ^ z>>27) * 0x94d049bb133111eb
		x.State[i] = z ^ z>>31
	}
}

func (x *Xoshiro) Generate() (uint64, int) {
	a, b, c, d := x.State[0], x.State[1], x.State[2], x.State[3]
	x.State = [4]uint64{a ^ b ^ d, a ^ b ^ c, a ^ c ^ b<<17, bits.RotateLeft64(b^d, 45)}
	return bits.RotateLeft64(b*5, 7) * 9, 8
}

// Jump skips 2^128 outputs.
func (x *Xoshiro) Jump() {
	x.advance([4]uint64{0x180ec6d33cfd0aba, 0xd5a61266f0c9392c, 0xa9582618e03fc9aa, 0x39abdc4529b1661c})
}

// JumpLong skips 2^192 outputs.
func (x *Xoshiro) JumpLong() {
	x.advance([4]uint64{0x76e15d3efefdcbbf, 0xc5004e441c522fb3, 0x77710069854ee241, 0x39109bb02acbe635})
}

func (x *Xoshiro) advance(polynomial [4]uint64) {
	var sum [4]uint64
	for bit := range 256 {
		if polynomial[bit/64]>>(bit%64)&1 != 0 {
			for i, word := range x.State {
				sum[i] ^= word
			}
		}
		x.Generate()
	}
	x.State = sum
}
