package digest

import (
	_ "embed"
	"math/bits"
)

// snefruBoxes holds the sixteen standard S-boxes of Merkle's Snefru, as little-endian words.
//
//go:embed snefru.bin
var snefruBoxes []byte

type snefru struct {
	blocks
	h [8]uint32
}

func newSnefru(*Algorithm, Options) Hash { return new(snefru) }

func (s *snefru) Reset()         { *s = snefru{} }
func (s *snefru) Write(p []byte) { s.feed(s, 32, p) }
func (s *snefru) Clone() Hash    { return clone(s) }

func (s *snefru) compress(block []byte) {
	var v [16]uint32
	for i, h := range s.h {
		v[i], v[8+i] = h, be.Uint32(block[4*i:])
	}
	for pass := range 8 {
		pair := (*[2048]byte)(snefruBoxes[2048*pass:])
		for _, turn := range [4]int{16, 8, 16, 24} {
			for i := range v {
				entry := le.Uint32(pair[i&2*512+4*int(byte(v[i])):])
				v[(i+1)&15] ^= entry
				v[(i-1)&15] ^= entry
			}
			for i := range v {
				v[i] = bits.RotateLeft32(v[i], -turn)
			}
		}
	}
	for i := range s.h {
		s.h[i] ^= v[15-i]
	}
}

func (s *snefru) Sum(b []byte) []byte {
	end := *s
	end.Write(be.AppendUint64(make([]byte, -s.length&31+24), s.length*8))
	return appendWords(b, be, end.h[:])
}

func (s *snefru) visit(c *codec) {
	c.words(s.h[:])
	c.words(make([]uint32, 8))
	s.length = bits.RotateLeft64(c.quad(bits.RotateLeft64(s.length*8, 32)), 32) / 8
	c.fill(s.length, 32, 1)
	c.bytes(s.buf[:32])
}
