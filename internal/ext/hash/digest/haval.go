package digest

import "math/bits"

type haval struct {
	blocks
	h            [8]uint32
	passes, size int
}

func newHAVAL(a *Algorithm, _ Options) Hash { return &haval{passes: a.passes(), size: a.Size} }

func (h *haval) Reset()         { h.blocks, h.h = blocks{}, [8]uint32(piFraction[:]) }
func (h *haval) Write(p []byte) { h.feed(h, 128, p) }
func (h *haval) Clone() Hash    { return clone(h) }

func (h *haval) visit(c *codec) {
	c.words(h.h[:])
	h.visitBits(c, 128)
}

var (
	// havalOrder gives the message word for each step of the passes after the first.
	havalOrder = [4][32]uint8{
		{5, 14, 26, 18, 11, 28, 7, 16, 0, 23, 20, 22, 1, 10, 4, 8, 30, 3, 21, 9, 17, 24, 29, 6, 19, 12, 15, 13, 2, 25, 31, 27},
		{19, 9, 4, 20, 28, 17, 8, 22, 29, 14, 25, 12, 24, 30, 16, 26, 31, 15, 7, 3, 1, 0, 18, 27, 13, 6, 21, 10, 23, 11, 5, 2},
		{24, 4, 0, 14, 2, 7, 28, 23, 26, 6, 30, 20, 18, 25, 19, 3, 22, 11, 31, 21, 8, 27, 12, 9, 1, 29, 5, 15, 17, 10, 16, 13},
		{27, 3, 21, 26, 17, 11, 20, 29, 19, 0, 12, 7, 13, 8, 31, 10, 5, 9, 14, 30, 18, 6, 28, 24, 2, 23, 16, 22, 4, 1, 25, 15},
	}
	// havalInputs gives, for 3, 4 and 5 passes, the words that each pass's function takes as x6 to x0.
	havalInputs = [3][5][7]int{
		{{1, 0, 3, 5, 6, 2, 4}, {4, 2, 1, 0, 5, 3, 6}, {6, 1, 2, 3, 4, 5, 0}},
		{{2, 6, 1, 4, 5, 3, 0}, {3, 5, 2, 0, 1, 6, 4}, {1, 4, 3, 6, 0, 2, 5}, {6, 4, 0, 5, 2, 1, 3}},
		{{3, 4, 1, 0, 5, 2, 6}, {6, 2, 1, 0, 3, 4, 5}, {2, 6, 0, 4, 3, 1, 5}, {1, 5, 3, 2, 0, 4, 6}, {2, 5, 0, 6, 4, 3, 1}},
	}
)

func (h *haval) compress(block []byte) {
	var x [32]uint32
	readWords(x[:], block)
	t := h.h
	for pass := range h.passes {
		in := &havalInputs[h.passes-3][pass]
		for i := range 32 {
			x6, x5, x4, x3 := t[(in[0]-i)&7], t[(in[1]-i)&7], t[(in[2]-i)&7], t[(in[3]-i)&7]
			x2, x1, x0 := t[(in[4]-i)&7], t[(in[5]-i)&7], t[(in[6]-i)&7]
			var f uint32
			switch pass {
			case 0:
				f = x1&(x0^x4) ^ x2&x5 ^ x3&x6 ^ x0
			case 1:
				f = x2&(x1&^x3^x4&x5^x6^x0) ^ x4&(x1^x5) ^ x3&x5 ^ x0
			case 2:
				f = x3&(x1&x2^x6^x0) ^ x1&x4 ^ x2&x5 ^ x0
			case 3:
				f = x4&(x5&^x2^x3&^x6^x1^x6^x0) ^ x3&(x1&x2^x5^x6) ^ x2&x6 ^ x0
			default:
				f = x0&(x1&x2&x3^^x5) ^ x1&x4 ^ x2&x5 ^ x3&x6
			}
			word := x[i]
			if pass > 0 {
				word = x[havalOrder[pass-1][i]] + piFraction[8+32*(pass-1)+i]
			}
			t[(7-i)&7] = bits.RotateLeft32(f, -7) + bits.RotateLeft32(t[(7-i)&7], -11) + word
		}
	}
	for i := range t {
		h.h[i] += t[i]
	}
}

func (h *haval) Sum(b []byte) []byte {
	end := *h
	const version = 1
	end.pad(&end, 128, 1, le.AppendUint64(le.AppendUint16(nil, uint16(version|h.passes<<3|h.size<<9)), h.length*8))
	end.shorten()
	return appendWords(b, le, end.h[:h.size/4])
}

// shorten folds the words that are not output into those that are.
func (h *haval) shorten() {
	s := &h.h
	switch h.size {
	case 16:
		for i := range 4 {
			var picked uint32
			for j := range 4 {
				picked |= s[7-j] & bits.RotateLeft32(0xff, 8*(i-j))
			}
			s[i] += bits.RotateLeft32(picked, -8*(i+1))
		}
	case 20:
		h.foldFields(3, []int{0, 6, 12, 19, 25, 32})
	case 24:
		h.foldFields(2, []int{0, 5, 10, 16, 21, 26, 32})
	case 28:
		for i, at := range [7]int{27, 22, 18, 13, 9, 4, 0} {
			s[i] += s[7] >> at & (1<<[7]int{5, 5, 4, 5, 4, 5, 4}[i] - 1)
		}
	}
}

// foldFields cuts each spare word into one bit field for each output word.
func (h *haval) foldFields(spare int, edges []int) {
	n := len(edges) - 1
	for i := range n {
		var picked uint32
		var lowest int
		for j := range spare {
			field := (i - j + n) % n
			lowest = edges[field]
			picked |= h.h[7-j] & uint32(uint64(1)<<edges[field+1]-1<<lowest)
		}
		h.h[i] += bits.RotateLeft32(picked, -lowest)
	}
}
