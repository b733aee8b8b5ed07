package digest

import (
	"encoding"
	"hash"
)

// standard adapts a hash of Go's library, whose marshalled state is translated to PHP's layout.
type standard struct {
	hash.Hash
	algorithm *Algorithm
}

func (s standard) Write(p []byte) { s.Hash.Write(p) }

func (s standard) Clone() Hash {
	h, _ := s.Hash.(hash.Cloner).Clone() // the library's hashes always can
	return standard{h, s.algorithm}
}

func (s standard) visit(c *codec) {
	state, _ := s.Hash.(encoding.BinaryMarshaler).MarshalBinary()
	if body := state[4:]; s.algorithm.StateVersion() == 100 {
		visitKeccak(c, body, s.algorithm.BlockSize)
	} else {
		s.visitChained(c, body)
	}
	if s.Hash.(encoding.BinaryUnmarshaler).UnmarshalBinary(state) != nil {
		c.reject()
	}
}

// visitChained takes big-endian chaining words, a block and a length in bytes.
func (s standard) visitChained(c *codec, body []byte) {
	length := body[len(body)-8:]
	chain := body[:len(body)-8-s.algorithm.BlockSize]
	block := body[len(chain) : len(body)-8]
	isMD5, n := s.algorithm.Name == "md5", be.Uint64(length)
	if isMD5 {
		const low = 1<<29 - 1
		n = uint64(c.word(uint32(n&low)))&low | uint64(c.word(uint32(n>>29)))<<29
	}
	for len(chain) > 0 {
		if len(block) == 128 {
			be.PutUint64(chain, c.quad(be.Uint64(chain)))
			chain = chain[8:]
		} else {
			be.PutUint32(chain, c.word(be.Uint32(chain)))
			chain = chain[4:]
		}
	}
	if !isMD5 {
		n = c.quad(n*8) / 8
	}
	if len(block) == 128 {
		c.quad(0)
	}
	c.bytes(block)
	if isMD5 {
		c.words(make([]uint32, 16)) // PHP's working space
	}
	be.PutUint64(length, n)
}

// visitKeccak takes the rate, 25 lanes and the number of bytes absorbed. PHP keeps six of the lanes
// complemented.
func visitKeccak(c *codec, body []byte, rate int) {
	lanes := body[1:201]
	complement := func() {
		for _, lane := range [...]int{1, 2, 8, 12, 17, 20} {
			le.PutUint64(lanes[8*lane:], ^le.Uint64(lanes[8*lane:]))
		}
	}
	complement()
	c.bytes(lanes)
	complement()
	body[201] = byte(c.fill(uint64(body[201]), rate, 4))
}
