package digest

import (
	"math/bits"
	"sync"
)

type whirlpool struct {
	blocks
	h [8]uint64
}

var whirlpoolTables struct {
	once      sync.Once
	row       [256]uint64 // the S-box, multiplied by the first row of the diffusion matrix
	constants [10]uint64
}

func newWhirlpool(*Algorithm, Options) Hash {
	whirlpoolTables.once.Do(makeWhirlpoolTables)
	return new(whirlpool)
}

// makeWhirlpoolTables builds the S-box from the specification's 4-bit boxes.
func makeWhirlpoolTables() {
	e := [16]byte{1, 11, 9, 12, 13, 6, 15, 3, 14, 8, 7, 4, 10, 2, 5, 0}
	r := [16]byte{7, 12, 11, 13, 14, 4, 9, 15, 6, 3, 8, 10, 2, 5, 1, 0}
	var inverse [16]byte
	for i, v := range e {
		inverse[v] = byte(i)
	}
	double := func(v byte) byte { return v<<1 ^ v>>7*0x1d }
	for i := range 256 {
		high, low := e[i>>4], inverse[i&15]
		s := e[high^r[high^low]]<<4 | inverse[low^r[high^low]]
		s2, s4, s8 := double(s), double(double(s)), double(double(double(s)))
		whirlpoolTables.row[i] = be.Uint64([]byte{s, s, s4, s, s8, s4 ^ s, s2, s8 ^ s})
		if i < 80 {
			whirlpoolTables.constants[i/8] |= uint64(s) << (56 - i%8*8)
		}
	}
}

func (w *whirlpool) Reset()         { *w = whirlpool{} }
func (w *whirlpool) Write(p []byte) { w.feed(w, 64, p) }
func (w *whirlpool) Clone() Hash    { return clone(w) }

// whirlpoolRound transforms v and adds key to it.
func whirlpoolRound(v, key *[8]uint64) {
	old, t := *v, &whirlpoolTables.row
	for i := range v {
		v[i] = key[i] ^ t[old[i]>>56] ^ bits.RotateLeft64(t[byte(old[(i-1)&7]>>48)], -8) ^
			bits.RotateLeft64(t[byte(old[(i-2)&7]>>40)], -16) ^ bits.RotateLeft64(t[byte(old[(i-3)&7]>>32)], -24) ^
			bits.RotateLeft64(t[byte(old[(i-4)&7]>>24)], -32) ^ bits.RotateLeft64(t[byte(old[(i-5)&7]>>16)], -40) ^
			bits.RotateLeft64(t[byte(old[(i-6)&7]>>8)], -48) ^ bits.RotateLeft64(t[byte(old[(i-7)&7])], -56)
	}
}

func (w *whirlpool) compress(block []byte) {
	key := w.h
	for i := range w.h {
		w.h[i] ^= be.Uint64(block[8*i:])
	}
	state := w.h
	for _, constant := range &whirlpoolTables.constants {
		whirlpoolRound(&key, &[8]uint64{constant})
		whirlpoolRound(&state, &key)
	}
	for i := range w.h {
		w.h[i] ^= state[i]
	}
}

func (w *whirlpool) bitLength() []byte { return be.AppendUint64(make([]byte, 24, 32), w.length*8) }

func (w *whirlpool) Sum(b []byte) []byte {
	end := *w
	end.pad(&end, 64, 0x80, w.bitLength())
	for _, word := range end.h {
		b = be.AppendUint64(b, word)
	}
	return b
}

func (w *whirlpool) visit(c *codec) {
	c.quads(w.h[:])
	length := w.bitLength()
	c.bytes(length)
	w.length = be.Uint64(length[24:]) / 8
	if c.fill(w.length, 64, 4) != c.fill(w.length*8, 512, 4)/8 {
		c.reject()
	}
	c.bytes(w.buf[:64])
}
