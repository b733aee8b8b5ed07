package digest

import (
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

const (
	prime32a = 0x9e3779b1
	prime32b = 0x85ebca77
	prime32c = 0xc2b2ae3d
	prime32d = 0x27d4eb2f
	prime32e = 0x165667b1
)

type xxh32 struct {
	blocks
	v    [4]uint32
	seed uint32
}

func (x *xxh32) Reset() {
	x.length, x.v = 0, [4]uint32{x.seed + prime32a + prime32b, x.seed + prime32b, x.seed, x.seed - prime32a}
}
func (x *xxh32) Write(p []byte) { x.feed(x, 16, p) }
func (x *xxh32) Clone() Hash    { return clone(x) }

func (x *xxh32) compress(block []byte) { x.compressRun(block) }

func (x *xxh32) compressRun(p []byte) {
	round := func(v uint32, word []byte) uint32 {
		return bits.RotateLeft32(v+le.Uint32(word)*prime32b, 13) * prime32a
	}
	a, b, c, d := x.v[0], x.v[1], x.v[2], x.v[3]
	for ; len(p) >= 16; p = p[16:] {
		a, b, c, d = round(a, p[:4]), round(b, p[4:8]), round(c, p[8:12]), round(d, p[12:16])
	}
	x.v = [4]uint32{a, b, c, d}
}

func (x *xxh32) Sum(b []byte) []byte {
	h := x.v[2] + prime32e
	if x.length >= 16 {
		h = bits.RotateLeft32(x.v[0], 1) + bits.RotateLeft32(x.v[1], 7) + bits.RotateLeft32(x.v[2], 12) + bits.RotateLeft32(x.v[3], 18)
	}
	h += uint32(x.length)
	rest := x.pending(16)
	for ; len(rest) >= 4; rest = rest[4:] {
		h = bits.RotateLeft32(h+le.Uint32(rest)*prime32c, 17) * prime32d
	}
	for _, c := range rest {
		h = bits.RotateLeft32(h+uint32(c)*prime32e, 11) * prime32a
	}
	h = (h ^ h>>15) * prime32b
	h = (h ^ h>>13) * prime32c
	return be.AppendUint32(b, h^h>>16)
}

func (x *xxh32) visit(c *codec) {
	low, long := c.word(uint32(x.length)), c.word(uint32(min(x.length/16, 1)))
	if x.length = uint64(low); long != 0 {
		x.length |= 1 << 32
	}
	c.words(x.v[:])
	c.packedWords(x.buf[:16])
	c.fill(x.length, 16, 4)
	c.word(0)
}

type xxh64 struct {
	d    xxhash.Digest
	seed uint64
}

func (x *xxh64) Reset()              { x.d.ResetWithSeed(x.seed) }
func (x *xxh64) Write(p []byte)      { x.d.Write(p) }
func (x *xxh64) Sum(b []byte) []byte { return x.d.Sum(b) }
func (x *xxh64) Clone() Hash         { return clone(x) }

func (x *xxh64) visit(c *codec) {
	state, _ := x.d.MarshalBinary()
	lanes, length, block := state[4:36], state[36:44], state[44:]
	c.packedWords(length)
	c.packedWords(lanes)
	c.packedWords(block)
	c.fill(le.Uint64(length), 32, 4)
	c.words(make([]uint32, 3))
	if x.d.UnmarshalBinary(state) != nil {
		c.reject()
	}
}
