package digest

import "bytes"

type md2 struct {
	blocks
	state [48]byte
	check [16]byte
}

func newMD2(*Algorithm, Options) Hash { return new(md2) }

func (m *md2) Reset()         { *m = md2{} }
func (m *md2) Write(p []byte) { m.feed(m, 16, p) }
func (m *md2) Clone() Hash    { return clone(m) }

func (m *md2) compress(block []byte) {
	t := m.check[15]
	for i, b := range block {
		m.state[16+i], m.state[32+i] = b, b^m.state[i]
		m.check[i] ^= piPermutation[b^t]
		t = m.check[i]
	}
	t = 0
	for round := range byte(18) {
		for i := range m.state {
			t = m.state[i] ^ piPermutation[t]
			m.state[i] = t
		}
		t += round
	}
}

func (m *md2) Sum(b []byte) []byte {
	end, missing := *m, 16-len(m.pending(16))
	end.Write(bytes.Repeat([]byte{byte(missing)}, missing))
	check := end.check
	end.compress(check[:])
	return append(b, end.state[:16]...)
}

func (m *md2) visit(c *codec) {
	c.bytes(m.state[:])
	c.bytes(m.check[:])
	c.bytes(m.buf[:16])
	m.length = c.fill(m.length, 16, 1)
}
