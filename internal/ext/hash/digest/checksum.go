package digest

import (
	"hash/crc32"
	"math/bits"
)

const (
	ones32     = 1<<32 - 1
	fnvBasis32 = 0x811c9dc5
	fnvPrime32 = 0x01000193
)

// A checksum is an algorithm whose whole state is one word.
type checksum struct {
	state, initial uint32
	update         func(uint32, []byte) uint32
	finish         func(uint32) uint32
}

func (s *checksum) Reset()         { s.state = s.initial }
func (s *checksum) Write(p []byte) { s.state = s.update(s.state, p) }
func (s *checksum) Clone() Hash    { return clone(s) }
func (s *checksum) visit(c *codec) { s.state = c.word(s.state) }

func (s *checksum) Sum(b []byte) []byte {
	if s.finish != nil {
		return be.AppendUint32(b, s.finish(s.state))
	}
	return be.AppendUint32(b, s.state)
}

func invert(s uint32) uint32       { return ^s }
func swapInverted(s uint32) uint32 { return bits.ReverseBytes32(^s) }

func crcIEEE(s uint32, p []byte) uint32 { return ^crc32.Update(^s, crc32.IEEETable, p) }

func crcCastagnoli(s uint32, p []byte) uint32 {
	return ^crc32.Update(^s, crc32.MakeTable(crc32.Castagnoli), p)
}

// crcBzip2 is the IEEE polynomial with the bits of every byte in the other order.
func crcBzip2(s uint32, p []byte) uint32 {
	s = bits.Reverse32(s)
	for _, b := range p {
		s = crc32.IEEETable[byte(s)^bits.Reverse8(b)] ^ s>>8
	}
	return bits.Reverse32(s)
}

// adler32 sums eight bytes at a time, with the weights applied by multiplication.
func adler32(s uint32, p []byte) uint32 {
	const modulus, evenBytes = 65521, 0x00ff00ff00ff00ff
	a, b := uint64(s&0xffff), uint64(s>>16)
	for len(p) > 0 {
		run := p[:min(len(p), 1<<20)]
		for p = p[len(run):]; len(run) >= 8; run = run[8:] {
			even, odd := le.Uint64(run)&evenBytes, le.Uint64(run)>>8&evenBytes
			b += 8*a + (even*0x0008000600040002+odd*0x0007000500030001)>>48
			a += (even + odd) * 0x0001000100010001 >> 48
		}
		for _, x := range run {
			a += uint64(x)
			b += a
		}
		a, b = a%modulus, b%modulus
	}
	return uint32(b<<16 | a)
}

func fnv1x32(s uint32, p []byte) uint32 {
	for _, b := range p {
		s = s*fnvPrime32 ^ uint32(b)
	}
	return s
}

func fnv1ax32(s uint32, p []byte) uint32 {
	for _, b := range p {
		s = (s ^ uint32(b)) * fnvPrime32
	}
	return s
}

func oneAtATime(s uint32, p []byte) uint32 {
	for _, b := range p {
		s += uint32(b)
		s += s << 10
		s ^= s >> 6
	}
	return s
}

func oneAtATimeFinish(s uint32) uint32 {
	s += s << 3
	s ^= s >> 11
	return s + s<<15
}

type fnv64 struct {
	state    uint64
	xorFirst bool
}

func (f *fnv64) Reset()              { f.state = 0xcbf29ce484222325 }
func (f *fnv64) Sum(b []byte) []byte { return be.AppendUint64(b, f.state) }
func (f *fnv64) Clone() Hash         { return clone(f) }
func (f *fnv64) visit(c *codec)      { f.state = c.quad(f.state) }

func (f *fnv64) Write(p []byte) {
	const prime = 0x100000001b3
	s := f.state
	if f.xorFirst {
		for _, b := range p {
			s = (s ^ uint64(b)) * prime
		}
	} else {
		for _, b := range p {
			s = s*prime ^ uint64(b)
		}
	}
	f.state = s
}
