package digest

// maxBlockSize is that of SHA3-224.
const maxBlockSize = 144

// An HMAC is a Hash under a key (RFC 2104). Its zero value is ready for Start, and it can be
// started again without allocating.
type HMAC struct {
	hash    Hash
	pad     []byte // the key, masked for the outer digest
	storage [maxBlockSize]byte
}

// Start takes over h, a Hash of the algorithm, and readies it for the message.
func (m *HMAC) Start(a *Algorithm, h Hash, key []byte) {
	m.hash, m.pad = h, m.storage[:a.BlockSize]
	if len(key) > a.BlockSize {
		h.Reset()
		h.Write(key)
		key = h.Sum(m.storage[:0])
	}
	clear(m.pad[copy(m.pad, key):])
	m.mask(0x5c)
	m.Restart()
}

// Restart readies the hash for another message under the same key.
func (m *HMAC) Restart() {
	m.mask(0x36 ^ 0x5c)
	m.hash.Reset()
	m.hash.Write(m.pad)
	m.mask(0x36 ^ 0x5c)
}

func (m *HMAC) mask(b uint64) {
	for p := m.pad; len(p) >= 8; p = p[8:] {
		le.PutUint64(p, le.Uint64(p)^b*0x0101010101010101)
	}
}

// Write adds to the message.
func (m *HMAC) Write(p []byte) { m.hash.Write(p) }

// Finish appends the code. Only Start or Restart may follow.
func (m *HMAC) Finish(b []byte) []byte {
	inner := m.hash.Sum(b)
	m.hash.Reset()
	m.hash.Write(m.pad)
	m.hash.Write(inner[len(b):])
	return m.hash.Sum(inner[:len(b)])
}

// Clone returns an independent copy, with its own Hash.
func (m *HMAC) Clone() (*HMAC, Hash) {
	c := clone(m)
	c.hash, c.pad = m.hash.Clone(), c.storage[:len(m.pad)]
	return c, c.hash
}
