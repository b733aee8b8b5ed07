package digest

import "math/bits"

// murmur32 is MurmurHash3 for 32-bit processors, with one lane (x86_32) or four (x86_128).
type murmur32 struct {
	blocks
	h     [4]uint32
	seed  uint32
	lanes int
}

var murmurLanes = [5]struct {
	multiplier, addend uint32
	keyTurn, stateTurn int
}{
	{0x239b961b, 0x561ccd1b, 15, 19}, {0xab0e9789, 0x0bcaa747, 16, 17},
	{0x38b34ae5, 0x96cd1c35, 17, 15}, {0xa1e38b93, 0x32ac3b17, 18, 13}, {multiplier: 0x239b961b},
}

func (m *murmur32) Reset()         { m.blocks, m.h = blocks{}, [4]uint32{m.seed, m.seed, m.seed, m.seed} }
func (m *murmur32) Write(p []byte) { m.feed(m, 4*m.lanes, p) }
func (m *murmur32) Clone() Hash    { return clone(m) }

func (m *murmur32) key(block []byte, i int) uint32 {
	k := le.Uint32(block[4*i:])
	if m.lanes == 1 {
		return singleLaneKey(k)
	}
	return bits.RotateLeft32(k*murmurLanes[i].multiplier, murmurLanes[i].keyTurn) * murmurLanes[i+1].multiplier
}

func (m *murmur32) compress(block []byte) { m.compressRun(block) }

func (m *murmur32) compressRun(p []byte) {
	h := m.h[0]
	for ; m.lanes == 1 && len(p) >= 4; p = p[4:] {
		h = bits.RotateLeft32(h^singleLaneKey(le.Uint32(p)), 13)*5 + 0xe6546b64
	}
	for m.h[0] = h; len(p) >= 16; p = p[16:] {
		for i := range m.h {
			m.h[i] = (bits.RotateLeft32(m.h[i]^m.key(p, i), murmurLanes[i].stateTurn)+m.h[(i+1)&3])*5 + murmurLanes[i].addend
		}
	}
}

func singleLaneKey(k uint32) uint32 { return bits.RotateLeft32(k*0xcc9e2d51, 15) * 0x1b873593 }

func (m *murmur32) Sum(b []byte) []byte {
	state := m.h
	h := state[:m.lanes]
	for i := range h {
		h[i] ^= m.key(m.buf[:], i) ^ uint32(m.length)
	}
	spread(h)
	for i, x := range h {
		x = (x ^ x>>16) * 0x85ebca6b
		x = (x ^ x>>13) * 0xc2b2ae35
		h[i] = x ^ x>>16
	}
	spread(h)
	return appendWords(b, be, h)
}

// spread adds the other lanes to the first, and then the first to them.
func spread[T uint32 | uint64](h []T) {
	for _, x := range h[1:] {
		h[0] += x
	}
	for i := range h[1:] {
		h[i+1] += h[0]
	}
}

func (m *murmur32) visit(c *codec) {
	c.words(m.h[:m.lanes])
	m.visitCarry(c, 4*m.lanes, 4)
}

// visitCarry passes the pending bytes as PHP holds them: the incomplete word is moved to its high
// end, and the count is the low byte of the last word. The length follows.
func (b *blocks) visitCarry(c *codec, size, wordSize int) {
	carry := make([]byte, size)
	n := len(b.pending(size))
	whole := n - n%wordSize
	copy(carry, b.buf[:whole])
	copy(carry[whole+wordSize-n%wordSize:], b.buf[whole:n])
	carry[size-wordSize] = byte(n)
	c.packedWords(carry)
	b.length = uint64(c.word(uint32(b.length)))

	n = len(b.pending(size))
	whole = n - n%wordSize
	clear(b.buf[copy(b.buf[:], carry[:whole]):])
	copy(b.buf[whole:n], carry[whole+wordSize-n%wordSize:])
}

// murmur64 is MurmurHash3 x64_128.
type murmur64 struct {
	blocks
	h    [2]uint64
	seed uint64
}

func (m *murmur64) Reset()         { m.blocks, m.h = blocks{}, [2]uint64{m.seed, m.seed} }
func (m *murmur64) Write(p []byte) { m.feed(m, 16, p) }
func (m *murmur64) Clone() Hash    { return clone(m) }

func murmurKeys(block []byte) (uint64, uint64) {
	const c1, c2 = 0x87c37b91114253d5, 0x4cf5ad432745937f
	return bits.RotateLeft64(le.Uint64(block)*c1, 31) * c2, bits.RotateLeft64(le.Uint64(block[8:])*c2, 33) * c1
}

func (m *murmur64) compress(block []byte) { m.compressRun(block) }

func (m *murmur64) compressRun(p []byte) {
	a, b := m.h[0], m.h[1]
	for ; len(p) >= 16; p = p[16:] {
		k0, k1 := murmurKeys(p)
		a = (bits.RotateLeft64(a^k0, 27)+b)*5 + 0x52dce729
		b = (bits.RotateLeft64(b^k1, 31)+a)*5 + 0x38495ab5
	}
	m.h = [2]uint64{a, b}
}

func (m *murmur64) Sum(b []byte) []byte {
	k0, k1 := murmurKeys(m.buf[:])
	h := []uint64{m.h[0] ^ k0 ^ m.length, m.h[1] ^ k1 ^ m.length}
	spread(h)
	for i, x := range h {
		x = (x ^ x>>33) * 0xff51afd7ed558ccd
		x = (x ^ x>>33) * 0xc4ceb9fe1a85ec53
		h[i] = x ^ x>>33
	}
	spread(h)
	return be.AppendUint64(be.AppendUint64(b, h[0]), h[1])
}

func (m *murmur64) visit(c *codec) {
	c.quads(m.h[:])
	m.visitCarry(c, 16, 8)
}
