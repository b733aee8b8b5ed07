// Package ciphers runs symmetric ciphers under the names that OpenSSL gives them.
package ciphers

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/des"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"golang.org/x/crypto/chacha20"
	"golang.org/x/crypto/chacha20poly1305"
)

// Mode is how a cipher handles a message.
type Mode uint8

const (
	CBC Mode = iota
	ECB
	CFB
	CFB8
	OFB
	CTR
	ChaCha
	GCM
	CCM
	ChaChaPoly
)

// A Cipher is an algorithm with a key size and a mode.
type Cipher struct {
	Name            string
	KeySize, IVSize int
	Mode            Mode
}

// All is sorted by name.
var All = [...]Cipher{
	{"aes-128-cbc", 16, 16, CBC},
	{"aes-128-ccm", 16, 12, CCM},
	{"aes-128-cfb", 16, 16, CFB},
	{"aes-128-cfb8", 16, 16, CFB8},
	{"aes-128-ctr", 16, 16, CTR},
	{"aes-128-ecb", 16, 0, ECB},
	{"aes-128-gcm", 16, 12, GCM},
	{"aes-128-ofb", 16, 16, OFB},
	{"aes-192-cbc", 24, 16, CBC},
	{"aes-192-ccm", 24, 12, CCM},
	{"aes-192-cfb", 24, 16, CFB},
	{"aes-192-cfb8", 24, 16, CFB8},
	{"aes-192-ctr", 24, 16, CTR},
	{"aes-192-ecb", 24, 0, ECB},
	{"aes-192-gcm", 24, 12, GCM},
	{"aes-192-ofb", 24, 16, OFB},
	{"aes-256-cbc", 32, 16, CBC},
	{"aes-256-ccm", 32, 12, CCM},
	{"aes-256-cfb", 32, 16, CFB},
	{"aes-256-cfb8", 32, 16, CFB8},
	{"aes-256-ctr", 32, 16, CTR},
	{"aes-256-ecb", 32, 0, ECB},
	{"aes-256-gcm", 32, 12, GCM},
	{"aes-256-ofb", 32, 16, OFB},
	{"chacha20", 32, 16, ChaCha},
	{"chacha20-poly1305", 32, 12, ChaChaPoly},
	{"des-ede-cbc", 16, 8, CBC},
	{"des-ede-cfb", 16, 8, CFB},
	{"des-ede-ecb", 16, 0, ECB},
	{"des-ede-ofb", 16, 8, OFB},
	{"des-ede3-cbc", 24, 8, CBC},
	{"des-ede3-cfb", 24, 8, CFB},
	{"des-ede3-cfb8", 24, 8, CFB8},
	{"des-ede3-ecb", 24, 0, ECB},
	{"des-ede3-ofb", 24, 8, OFB},
}

// Aliases pairs other names with those in All.
var Aliases = [...][2]string{
	{"aes128", "aes-128-cbc"}, {"aes192", "aes-192-cbc"}, {"aes256", "aes-256-cbc"},
	{"des-ede", "des-ede-ecb"}, {"des-ede3", "des-ede3-ecb"}, {"des3", "des-ede3-cbc"},
	{"id-aes128-ccm", "aes-128-ccm"}, {"id-aes128-gcm", "aes-128-gcm"}, {"id-aes192-ccm", "aes-192-ccm"},
	{"id-aes192-gcm", "aes-192-gcm"}, {"id-aes256-ccm", "aes-256-ccm"}, {"id-aes256-gcm", "aes-256-gcm"},
}

// The errors have the texts of OpenSSL's error queue.
var (
	ErrBlockLength = errors.New("error:1C80006B:Provider routines::wrong final block length")
	ErrPadding     = errors.New("error:1C800064:Provider routines::bad decrypt")
	ErrTag         = errors.New("error:1C800066:Provider routines::cipher operation failed")
)

// Find looks a cipher up without regard to case, or returns nil.
func Find(name string) *Cipher {
	for _, alias := range &Aliases {
		if strings.EqualFold(alias[0], name) {
			name = alias[1]
		}
	}
	for i := range All {
		if strings.EqualFold(All[i].Name, name) {
			return &All[i]
		}
	}
	return nil
}

// IsAEAD reports whether the cipher makes a tag.
func (c *Cipher) IsAEAD() bool { return c.Mode >= GCM }

// AcceptsIV reports whether an initialization vector may have this size.
func (c *Cipher) AcceptsIV(size int) bool {
	return size == c.IVSize || c.Mode == GCM && size >= 1 && size <= 128 || c.Mode == CCM && size >= 7 && size <= 13
}

// AcceptsTag reports whether a tag may have this size.
func (c *Cipher) AcceptsTag(size int) bool {
	return size >= 1 && size <= 16 && (c.Mode != CCM || size >= 4 && size%2 == 0)
}

// A Message holds the inputs of one operation. The key, vector and tag have sizes that the cipher accepts.
type Message struct {
	Key, IV, Data, Additional []byte
	Tag                       []byte // filled by Encrypt, checked by Decrypt
	Padded                    bool
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err) // only for sizes that Message rules out
	}
	return v
}

func (c *Cipher) block(key []byte) cipher.Block {
	if c.Name[0] == 'a' {
		return must(aes.NewCipher(key))
	}
	return must(des.NewTripleDESCipher(slices.Concat(key, key)[:24]))
}

// Encrypt returns the ciphertext.
func (c *Cipher) Encrypt(m *Message) ([]byte, error) {
	switch c.Mode {
	case CBC, ECB:
		block, data := c.block(m.Key), m.Data
		if missing := block.BlockSize() - len(data)%block.BlockSize(); m.Padded {
			data = slices.Concat(data, bytes.Repeat([]byte{byte(missing)}, missing))
		}
		return c.wholeBlocks(block, m.IV, data, true)
	case GCM, ChaChaPoly:
		sealed := c.aead(m).Seal(nil, m.IV, m.Data, m.Additional)
		copy(m.Tag, sealed[len(m.Data):])
		return sealed[:len(m.Data)], nil
	case CCM:
		return ccm(c.block(m.Key), m, true)
	}
	return c.stream(m, true), nil
}

// Decrypt returns the plaintext.
func (c *Cipher) Decrypt(m *Message) ([]byte, error) {
	switch c.Mode {
	case CBC, ECB:
		block := c.block(m.Key)
		out, err := c.wholeBlocks(block, m.IV, m.Data, false)
		if err != nil || !m.Padded {
			return out, err
		}
		return unpad(out, block.BlockSize())
	case GCM, ChaChaPoly:
		return open(c.aead(m), m)
	case CCM:
		return ccm(c.block(m.Key), m, false)
	}
	return c.stream(m, false), nil
}

func unpad(b []byte, blockSize int) ([]byte, error) {
	if len(b) == 0 {
		return nil, ErrBlockLength
	}
	n := int(b[len(b)-1])
	if n == 0 || n > blockSize || bytes.Count(b[len(b)-n:], b[len(b)-1:]) != n {
		return nil, ErrPadding
	}
	return b[:len(b)-n], nil
}

func (c *Cipher) wholeBlocks(block cipher.Block, iv, data []byte, encrypt bool) ([]byte, error) {
	size, out := block.BlockSize(), make([]byte, len(data))
	switch {
	case len(data)%size != 0:
		return nil, ErrBlockLength
	case c.Mode == CBC && encrypt:
		cipher.NewCBCEncrypter(block, iv).CryptBlocks(out, data)
	case c.Mode == CBC:
		cipher.NewCBCDecrypter(block, iv).CryptBlocks(out, data)
	default:
		apply := block.Decrypt
		if encrypt {
			apply = block.Encrypt
		}
		for i := 0; i < len(data); i += size {
			apply(out[i:], data[i:])
		}
	}
	return out, nil
}

func (c *Cipher) aead(m *Message) cipher.AEAD {
	if c.Mode == GCM {
		return must(cipher.NewGCMWithNonceSize(c.block(m.Key), len(m.IV)))
	}
	return must(chacha20poly1305.New(m.Key))
}

func (c *Cipher) stream(m *Message, encrypt bool) []byte {
	out := make([]byte, len(m.Data))
	switch c.Mode {
	case CTR:
		cipher.NewCTR(c.block(m.Key), m.IV).XORKeyStream(out, m.Data)
	case ChaCha:
		// The vector is a counter and a nonce. OpenSSL carries from the one into the other.
		iv := slices.Clone(m.IV)
		for done := 0; done < len(out); {
			counter := binary.LittleEndian.Uint64(iv)
			s := must(chacha20.NewUnauthenticatedCipher(m.Key, iv[4:]))
			s.SetCounter(uint32(counter))
			blocks := 1<<32 - uint64(uint32(counter))
			end := done + int(min(blocks*64, uint64(len(out)-done)))
			s.XORKeyStream(out[done:end], m.Data[done:end])
			binary.LittleEndian.PutUint64(iv, counter+blocks)
			done = end
		}
	default:
		feedback(c.block(m.Key), c.Mode, m, out, encrypt)
	}
	return out
}
