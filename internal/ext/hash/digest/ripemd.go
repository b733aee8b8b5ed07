package digest

import "math/bits"

// ripemd is MD4 or one of its four RIPEMD descendants, which share padding and layout.
type ripemd struct {
	blocks
	h     [10]uint32
	words int
	isMD4 bool
}

func newRIPEMD(a *Algorithm, _ Options) Hash {
	return &ripemd{words: a.Size / 4, isMD4: a.Name == "md4"}
}

func (r *ripemd) Reset() {
	r.blocks = blocks{}
	r.h = [10]uint32{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0, 0x76543210, 0xfedcba98, 0x89abcdef, 0x01234567, 0x3c2d1e0f}
	if r.words == 8 {
		copy(r.h[4:], r.h[5:])
	}
}
func (r *ripemd) Write(p []byte) { r.feed(r, 64, p) }
func (r *ripemd) Clone() Hash    { return clone(r) }

func (r *ripemd) Sum(b []byte) []byte {
	end := *r
	end.pad(&end, 64, 0x80, le.AppendUint64(nil, r.length*8))
	return appendWords(b, le, end.h[:r.words])
}

func (r *ripemd) visit(c *codec) {
	c.words(r.h[:r.words])
	r.visitBits(c, 64)
}

func (r *ripemd) compressMD4(x *[16]uint32) {
	a, b, c, d := r.h[0], r.h[1], r.h[2], r.h[3]
	for i := range 16 {
		a, b, c, d = d, bits.RotateLeft32(a+(b&c|^b&d)+x[i], 3+4*(i&3)+4*(i&3/3)), b, c
	}
	for i := range 16 {
		a, b, c, d = d, bits.RotateLeft32(a+(b&c|b&d|c&d)+x[i&3*4+i/4]+0x5a827999, [4]int{3, 5, 9, 13}[i&3]), b, c
	}
	for i := range uint8(16) {
		a, b, c, d = d, bits.RotateLeft32(a+(b^c^d)+x[bits.Reverse8(i)>>4]+0x6ed9eba1, [4]int{3, 9, 11, 15}[i&3]), b, c
	}
	r.h[0], r.h[1], r.h[2], r.h[3] = r.h[0]+a, r.h[1]+b, r.h[2]+c, r.h[3]+d
}

var (
	// ripemdOrder gives the message word for each line, round and step.
	ripemdOrder = [2][5][16]uint8{{
		{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
		{7, 4, 13, 1, 10, 6, 15, 3, 12, 0, 9, 5, 2, 14, 11, 8},
		{3, 10, 14, 4, 9, 15, 8, 1, 2, 7, 0, 6, 13, 11, 5, 12},
		{1, 9, 11, 10, 0, 8, 12, 4, 13, 3, 7, 15, 14, 5, 6, 2},
		{4, 0, 5, 9, 7, 12, 2, 10, 14, 1, 3, 8, 11, 6, 15, 13},
	}, {
		{5, 14, 7, 0, 9, 2, 11, 4, 13, 6, 15, 8, 1, 10, 3, 12},
		{6, 11, 3, 7, 0, 13, 5, 10, 14, 15, 8, 12, 4, 9, 1, 2},
		{15, 5, 1, 3, 7, 14, 6, 9, 11, 8, 12, 2, 10, 0, 4, 13},
		{8, 6, 4, 1, 3, 11, 15, 0, 5, 12, 2, 13, 9, 7, 10, 14},
		{12, 15, 10, 4, 1, 5, 8, 7, 6, 2, 13, 14, 0, 3, 9, 11},
	}}
	// ripemdTurns gives the rotation for each round and message word.
	ripemdTurns = [5][16]uint8{
		{11, 14, 15, 12, 5, 8, 7, 9, 11, 13, 14, 15, 6, 7, 9, 8},
		{12, 13, 11, 15, 6, 9, 9, 7, 12, 15, 11, 13, 7, 8, 7, 7},
		{13, 15, 14, 11, 7, 7, 6, 8, 13, 14, 13, 12, 5, 5, 6, 9},
		{14, 11, 12, 14, 8, 6, 5, 5, 15, 12, 15, 14, 9, 9, 8, 6},
		{15, 12, 13, 13, 9, 5, 8, 6, 14, 11, 12, 11, 8, 6, 5, 5},
	}
	ripemdAddends = [2][5]uint32{{0, 0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xa953fd4e}, {0x50a28be6, 0x5c4dd124, 0x6d703ef3, 0x7a6d76e9, 0}}
)

// ripemdRound runs sixteen steps on one line, whose width is four or five words.
func ripemdRound(v *[5]uint32, x *[16]uint32, width, line, round int) {
	function, k := round, ripemdAddends[line][round]
	if line == 1 {
		if function = width - 1 - round; function == 0 {
			k = 0
		}
	}
	a, b, c, d, e := v[0], v[1], v[2], v[3], v[4]
	for _, i := range &ripemdOrder[line][round] {
		switch function {
		case 0:
			a += b ^ c ^ d
		case 1:
			a += b&c | ^b&d
		case 2:
			a += (b | ^c) ^ d
		case 3:
			a += b&d | c&^d
		default:
			a += b ^ (c | ^d)
		}
		if t := bits.RotateLeft32(a+x[i&15]+k, int(ripemdTurns[round][i&15])); width == 4 {
			a, b, c, d = d, t, b, c
		} else {
			a, b, c, d, e = e, t+e, b, bits.RotateLeft32(c, 10), d
		}
	}
	*v = [5]uint32{a, b, c, d, e}
}

func (r *ripemd) compress(block []byte) {
	var x [16]uint32
	if readWords(x[:], block); r.isMD4 {
		r.compressMD4(&x)
		return
	}
	width, doubled := r.words, r.words > 5
	left, right := [5]uint32(r.h[:]), [5]uint32(r.h[:])
	if doubled {
		width /= 2
		right = [5]uint32(r.h[width:])
	}
	for round := range width {
		ripemdRound(&left, &x, width, 0, round)
		ripemdRound(&right, &x, width, 1, round)
		if i := round; doubled {
			if width == 5 {
				i = [5]int{1, 3, 0, 2, 4}[round]
			}
			left[i], right[i] = right[i], left[i]
		}
	}
	old := r.h
	for i := range width {
		if doubled {
			r.h[i], r.h[width+i] = old[i]+left[i], old[width+i]+right[i]
		} else {
			r.h[i] = old[(i+1)%width] + left[(i+2)%width] + right[(i+3)%width]
		}
	}
}
