package digest

import "encoding/binary"

var (
	le = binary.LittleEndian
	be = binary.BigEndian
)

// A compressor absorbs one whole block.
type compressor interface{ compress(block []byte) }

// A runCompressor is so fast that a call for each block would dominate, and takes any number at once.
type runCompressor interface{ compressRun(blocks []byte) }

// blocks cuts a stream into blocks of a size that is a power of two, at most 128.
type blocks struct {
	buf    [128]byte
	length uint64
}

func (b *blocks) pending(size int) []byte { return b.buf[:int(b.length)&(size-1)] }

func (b *blocks) feed(c compressor, size int, p []byte) {
	held := len(b.pending(size))
	b.length += uint64(len(p))
	if held > 0 {
		n := copy(b.buf[held:size], p)
		if p = p[n:]; held+n < size {
			return
		}
		c.compress(b.buf[:size])
	}
	if r, ok := c.(runCompressor); ok {
		whole := len(p) &^ (size - 1)
		r.compressRun(p[:whole])
		p = p[whole:]
	}
	for ; len(p) >= size; p = p[size:] {
		c.compress(p[:size])
	}
	clear(b.buf[copy(b.buf[:], p):size])
}

// pad ends the stream with a marker byte, zeros and a trailer that completes the last block.
func (b *blocks) pad(c compressor, size int, marker byte, trailer []byte) {
	zeros := -(int(b.length) + 1 + len(trailer)) & (size - 1)
	padding := make([]byte, 1+zeros, 1+zeros+len(trailer))
	padding[0] = marker
	b.feed(c, size, append(padding, trailer...))
}

// visitBits passes the length in bits, then the buffer.
func (b *blocks) visitBits(c *codec, size int) {
	b.length = c.quad(b.length*8) / 8
	c.bytes(b.buf[:size])
}

func appendWords(b []byte, order binary.AppendByteOrder, words []uint32) []byte {
	for _, w := range words {
		b = order.AppendUint32(b, w)
	}
	return b
}

func readWords(words []uint32, block []byte) {
	for i := range words {
		words[i] = le.Uint32(block[4*i:])
	}
}

func clone[T any](p *T) *T {
	c := *p
	return &c
}
