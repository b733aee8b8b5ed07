package ciphers

import (
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"slices"
)

// feedback runs CFB, CFB8 or OFB.
func feedback(block cipher.Block, mode Mode, m *Message, out []byte, encrypt bool) {
	register, pad, step := slices.Clone(m.IV), make([]byte, len(m.IV)), len(m.IV)
	if mode == CFB8 {
		step = 1
	}
	for i := 0; i < len(out); i += step {
		block.Encrypt(pad, register)
		subtle.XORBytes(out[i:], m.Data[i:], pad[:step])
		next := m.Data[i:]
		if mode == OFB {
			next = pad
		} else if encrypt {
			next = out[i:]
		}
		copy(register[copy(register, register[step:]):], next)
	}
}

// open also checks shortened tags, which Go's ciphers refuse. Both are stream ciphers, so sealing
// the ciphertext gives the plaintext, and sealing that gives the full tag.
func open(aead cipher.AEAD, m *Message) ([]byte, error) {
	n := len(m.Data)
	if len(m.Tag) == aead.Overhead() {
		plain, err := aead.Open(nil, m.IV, slices.Concat(m.Data, m.Tag), m.Additional)
		if err != nil {
			return nil, ErrTag
		}
		return plain, nil
	}
	plain := aead.Seal(nil, m.IV, m.Data, nil)[:n]
	return checked(plain, aead.Seal(nil, m.IV, plain, m.Additional)[n:], m.Tag)
}

func checked(plain, right, tag []byte) ([]byte, error) {
	if len(tag) == 0 || subtle.ConstantTimeCompare(right[:len(tag)], tag) != 1 {
		return nil, ErrTag
	}
	return plain, nil
}

// ccm is Counter with CBC-MAC (RFC 3610).
func ccm(block cipher.Block, m *Message, encrypt bool) ([]byte, error) {
	lengthSize := 15 - len(m.IV)
	if uint64(len(m.Data))>>(8*lengthSize) != 0 {
		return nil, ErrBlockLength
	}
	counter := make([]byte, 16)
	counter[0] = byte(lengthSize - 1)
	copy(counter[1:], m.IV)
	stream, mask, out := cipher.NewCTR(block, counter), make([]byte, 16), make([]byte, len(m.Data))
	stream.XORKeyStream(mask, mask)
	stream.XORKeyStream(out, m.Data)

	mac := make([]byte, 16)
	absorb := func(data []byte) {
		for part := range slices.Chunk(data, 16) {
			subtle.XORBytes(mac, mac, part)
			block.Encrypt(mac, mac)
		}
	}
	binary.BigEndian.PutUint64(mac[8:], uint64(len(m.Data)))
	counter[0] |= byte(min(len(m.Additional), 1)<<6 | (len(m.Tag)-2)/2<<3)
	absorb(counter)
	if n := len(m.Additional); n >= 0xff00 {
		absorb(append(binary.BigEndian.AppendUint32([]byte{0xff, 0xfe}, uint32(n)), m.Additional...))
	} else if n > 0 {
		absorb(append(binary.BigEndian.AppendUint16(nil, uint16(n)), m.Additional...))
	}
	if encrypt {
		absorb(m.Data)
		subtle.XORBytes(m.Tag, mac[:len(m.Tag)], mask)
		return out, nil
	}
	absorb(out)
	subtle.XORBytes(mac, mac, mask)
	return checked(out, mac, m.Tag)
}
