package digest

import (
	"math/bits"
	"sync"
)

// gost is GOST R 34.11-94. Its 256-bit numbers are little-endian.
type gost struct {
	blocks
	h, sum [4]uint64
	boxes  *[4][256]uint32
}

// gostParameters holds the test and the CryptoPro S-boxes of RFC 4357; entry 0 is the top digit.
var gostParameters = [2][8]uint64{
	{0x4a92d80e6b1c7f53, 0xeb4c6dfa23810759, 0x581da342efc7609b, 0x7da1089fe46cb253,
		0x6c715fd84a9e03b2, 0x4ba0721d36859cfe, 0xdb413f590ae7682c, 0x1fd057a4923e6b8c},
	{0xa4568137dce092bf, 0x5f402db91763cea8, 0x7fce94103b526a8d, 0x4a7c0f28e165db93,
		0x764b9c2a180efd35, 0x7624d9f0a15b8ec3, 0xde41705a3c8f629b, 0x13a95b4f867ed02c},
}

// gostTables holds pairs of S-boxes, with the cipher's rotation applied.
var gostTables struct {
	once  sync.Once
	boxes [2][4][256]uint32
}

func newGOST(a *Algorithm, _ Options) Hash {
	gostTables.once.Do(func() {
		for set, s := range &gostParameters {
			for n := range 1024 {
				pair, i := n/256, n%256
				entry := s[2*pair]>>(60-i%16*4)&15 | s[2*pair+1]>>(60-i/16*4)&15<<4
				gostTables.boxes[set][pair][i] = bits.RotateLeft32(uint32(entry), 8*pair+11)
			}
		}
	})
	if a.Name == "gost" {
		return &gost{boxes: &gostTables.boxes[0]}
	}
	return &gost{boxes: &gostTables.boxes[1]}
}

func (g *gost) Reset()         { *g = gost{boxes: g.boxes} }
func (g *gost) Write(p []byte) { g.feed(g, 32, p) }
func (g *gost) Clone() Hash    { return clone(g) }

func (g *gost) compress(block []byte) {
	var m [4]uint64
	var carry uint64
	for i := range m {
		m[i] = le.Uint64(block[8*i:])
		g.sum[i], carry = bits.Add64(g.sum[i], m[i], carry)
	}
	g.step(m)
}

// encrypt is GOST 28147-89 under the transposition of the bytes of material.
func (g *gost) encrypt(material [4]uint64, block uint64) uint64 {
	var key [8]uint32
	for i := range key {
		for j, word := range material {
			key[i] |= uint32(byte(word>>(8*i))) << (8 * j)
		}
	}
	a, b := uint32(block), uint32(block>>32)
	for i := range 32 {
		if i >= 24 {
			i = ^i
		}
		t := a + key[i&7]
		a, b = b^g.boxes[0][byte(t)]^g.boxes[1][byte(t>>8)]^g.boxes[2][byte(t>>16)]^g.boxes[3][t>>24], a
	}
	return uint64(a)<<32 | uint64(b)
}

func (g *gost) step(m [4]uint64) {
	advance := func(y [4]uint64) [4]uint64 { return [4]uint64{y[1], y[2], y[3], y[0] ^ y[1]} }
	xor := func(x, y [4]uint64) [4]uint64 { return [4]uint64{x[0] ^ y[0], x[1] ^ y[1], x[2] ^ y[2], x[3] ^ y[3]} }
	var s [4]uint64
	for i, u, v := 0, g.h, m; i < 4; i, u, v = i+1, advance(u), advance(advance(v)) {
		if i == 2 {
			u = xor(u, [4]uint64{0xff00ff00ff00ff00, 0x00ff00ff00ff00ff, 0xff0000ff00ffff00, 0xff00ffff000000ff})
		}
		s[i] = g.encrypt(xor(u, v), g.h[i])
	}
	g.h = gostShift(xor(g.h, gostShift(xor(m, gostShift(s, 12)), 1)), 61)
}

// gostShift clocks the feedback register of sixteen 16-bit words.
func gostShift(y [4]uint64, times int) [4]uint64 {
	a, b, c, d := y[0], y[1], y[2], y[3]
	for range times {
		feedback := a ^ a>>16 ^ a>>32 ^ a>>48 ^ d ^ d>>48
		a, b, c, d = a>>16|b<<48, b>>16|c<<48, c>>16|d<<48, d>>16|feedback<<48
	}
	return [4]uint64{a, b, c, d}
}

func (g *gost) Sum(b []byte) []byte {
	end := *g
	end.Write(make([]byte, -g.length&31))
	end.step([4]uint64{g.length * 8})
	end.step(end.sum)
	for _, word := range end.h {
		b = le.AppendUint64(b, word)
	}
	return b
}

func (g *gost) visit(c *codec) {
	c.quads(g.h[:])
	c.quads(g.sum[:])
	g.length = c.quad(g.length*8) / 8
	c.fill(g.length, 32, 1)
	c.bytes(g.buf[:32])
}
