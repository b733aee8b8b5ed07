package digest

import "sync"

type tiger struct {
	blocks
	h            [3]uint64
	passes, size int
	boxes        *[4][256]uint64
}

var tigerBoxes struct {
	once  sync.Once
	boxes [4][256]uint64
}

func newTiger(a *Algorithm, _ Options) Hash {
	tigerBoxes.once.Do(makeTigerBoxes)
	return &tiger{passes: a.passes(), size: a.Size, boxes: &tigerBoxes.boxes}
}

// makeTigerBoxes derives the S-boxes as Tiger's authors define them: each column of bytes is
// shuffled by the hash, under the boxes so far, of the title of their paper.
func makeTigerBoxes() {
	title := []byte("Tiger - A Fast New Hash Function, by Ross Anderson and Eli Biham")
	t := tiger{passes: 3, boxes: &tigerBoxes.boxes}
	t.Reset()
	for i := range 1024 {
		t.boxes[i/256][i%256] = uint64(i%256) * 0x0101010101010101
	}
	for step := range 5 * 1024 {
		if step%3 == 0 {
			t.compress(title)
		}
		box, i := &t.boxes[step%4], step/4%256
		for shift := 0; shift < 64; shift += 8 {
			j := byte(t.h[step%3] >> shift)
			difference := (box[i] ^ box[j]) & (0xff << shift)
			box[i] ^= difference
			box[j] ^= difference
		}
	}
}

func (t *tiger) Reset() {
	t.blocks, t.h = blocks{}, [3]uint64{0x0123456789abcdef, 0xfedcba9876543210, 0xf096a5b4c3b2e187}
}
func (t *tiger) Write(p []byte) { t.feed(t, 64, p) }
func (t *tiger) Clone() Hash    { return clone(t) }

func (t *tiger) compress(block []byte) {
	var x [8]uint64
	for i := range x {
		x[i] = le.Uint64(block[8*i:])
	}
	a, b, c, s := t.h[0], t.h[1], t.h[2], t.boxes
	for pass := range t.passes {
		if pass > 0 {
			tigerSchedule(&x)
		}
		for _, word := range &x {
			c ^= word
			a -= s[0][byte(c)] ^ s[1][byte(c>>16)] ^ s[2][byte(c>>32)] ^ s[3][byte(c>>48)]
			b += s[3][byte(c>>8)] ^ s[2][byte(c>>24)] ^ s[1][byte(c>>40)] ^ s[0][byte(c>>56)]
			a, b, c = b*uint64(min(5+2*pass, 9)), c, a
		}
	}
	t.h = [3]uint64{a ^ t.h[0], b - t.h[1], c + t.h[2]}
}

func tigerSchedule(x *[8]uint64) {
	x[0] -= x[7] ^ 0xa5a5a5a5a5a5a5a5
	x[1] ^= x[0]
	x[2] += x[1]
	x[3] -= x[2] ^ ^x[1]<<19
	x[4] ^= x[3]
	x[5] += x[4]
	x[6] -= x[5] ^ ^x[4]>>23
	x[7] ^= x[6]
	x[0] += x[7]
	x[1] -= x[0] ^ ^x[7]<<19
	x[2] ^= x[1]
	x[3] += x[2]
	x[4] -= x[3] ^ ^x[2]>>23
	x[5] ^= x[4]
	x[6] += x[5]
	x[7] -= x[6] ^ 0x0123456789abcdef
}

func (t *tiger) Sum(b []byte) []byte {
	end := *t
	end.pad(&end, 64, 1, le.AppendUint64(nil, t.length*8))
	for _, word := range end.h {
		b = le.AppendUint64(b, word)
	}
	return b[:len(b)-24+t.size]
}

func (t *tiger) visit(c *codec) {
	c.quads(t.h[:])
	absorbed := c.quad(t.length&^63*8) / 8
	c.bytes(t.buf[:64])
	t.length = absorbed&^63 + c.fill(t.length, 64, 4)
}
