package zip

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha1"
	"encoding/binary"
	"hash"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zip"
	"github.com/tusker-php/tusker/internal/archive"
)

// The EM_ constants.
const (
	traditional = 1
	aes128      = 257
	aes256      = 259
)

const (
	aesMethod         = 99
	aesField          = 0x9901
	aesCodeSize       = 10
	traditionalHeader = 12
)

func knownEncryption(method int64) bool {
	return method == 0 || method == traditional || method >= aes128 && method <= aes256
}

// storedForm gives how a member is compressed and encrypted.
func storedForm(f *zip.File) (method, encryption int64) {
	for extra := f.Extra; f.Method == aesMethod && len(extra) >= 11; {
		if binary.LittleEndian.Uint16(extra) == aesField {
			return int64(binary.LittleEndian.Uint16(extra[9:])), aes128 - 1 + int64(extra[8])
		}
		extra = extra[min(4+int(binary.LittleEndian.Uint16(extra[2:])), len(extra)):]
	}
	return int64(f.Method), int64(f.Flags & isEncrypted)
}

// pkware is the format's first cipher.
type pkware struct {
	keys       [3]uint32
	encrypting bool
}

func newPKWare(password string, encrypting bool) *pkware {
	c := &pkware{[3]uint32{0x12345678, 0x23456789, 0x34567890}, encrypting}
	for _, b := range []byte(password) {
		c.absorb(b)
	}
	return c
}

func (c *pkware) absorb(plain byte) {
	step := func(key uint32, b byte) uint32 { return crc32.IEEETable[byte(key)^b] ^ key>>8 }
	c.keys[0] = step(c.keys[0], plain)
	c.keys[1] = (c.keys[1]+c.keys[0]&0xff)*134775813 + 1
	c.keys[2] = step(c.keys[2], byte(c.keys[1]>>24))
}

func (c *pkware) XORKeyStream(dst, src []byte) {
	for i, b := range src {
		k := c.keys[2] | 2
		if dst[i] = b ^ byte(k*(k^1)>>8); !c.encrypting {
			b = dst[i]
		}
		c.absorb(b)
	}
}

// winZip is AES with a little-endian counter, and a code over the encrypted bytes.
type winZip struct {
	block      cipher.Block
	code       hash.Hash
	position   uint64
	pad        [aes.BlockSize]byte
	encrypting bool
}

func saltSize(encryption int64) int { return 8 + 4*int(encryption-aes128) }

func newWinZip(password string, salt []byte, encrypting bool) (c *winZip, verifier []byte) {
	size := 2 * len(salt)
	keys, _ := pbkdf2.Key(sha1.New, password, salt, 1000, 2*size+2)
	block, _ := aes.NewCipher(keys[:size])
	return &winZip{block: block, code: hmac.New(sha1.New, keys[size:2*size]), encrypting: encrypting}, keys[2*size:]
}

func (c *winZip) XORKeyStream(dst, src []byte) {
	if !c.encrypting {
		c.code.Write(src)
	}
	for i, b := range src {
		if c.position%aes.BlockSize == 0 {
			c.pad = [aes.BlockSize]byte{}
			binary.LittleEndian.PutUint64(c.pad[:], c.position/aes.BlockSize+1)
			c.block.Encrypt(c.pad[:], c.pad[:])
		}
		dst[i] = b ^ c.pad[c.position%aes.BlockSize]
		c.position++
	}
	if c.encrypting {
		c.code.Write(dst[:len(src)])
	}
}

// Read gives the code, which follows the data.
func (c *winZip) Read(p []byte) (int, error) { return copy(p, c.code.Sum(nil)[:aesCodeSize]), io.EOF }

func decrypt(r io.Reader, f *zip.File, encryption int64, password string) (io.Reader, error) {
	switch {
	case !knownEncryption(encryption):
		return nil, errEncryption
	case password == "":
		return nil, errNoPassword
	case encryption != traditional:
		return decryptAES(f, saltSize(encryption), password)
	}
	r = cipher.StreamReader{S: newPKWare(password, false), R: r}
	var header [traditionalHeader]byte
	if _, err := io.ReadFull(r, header[:]); err != nil || header[11] != byte(f.CRC32>>24) && header[11] != archive.ZipTimeByte(&f.FileHeader) {
		return nil, errPassword
	}
	return r, nil
}

// decryptAES reads the member twice, so as to give nothing that is not authentic.
func decryptAES(f *zip.File, saltSize int, password string) (plain io.Reader, err error) {
	for pass := range 2 {
		r, err := f.OpenRaw()
		header := make([]byte, saltSize+2)
		if err == nil {
			_, err = io.ReadFull(r, header)
		}
		if err != nil {
			return nil, errRead
		}
		c, verifier := newWinZip(password, header[:saltSize], false)
		if !bytes.Equal(verifier, header[saltSize:]) {
			return nil, errPassword
		}
		data := io.LimitReader(r, int64(f.CompressedSize64)-int64(len(header))-aesCodeSize)
		if plain = (cipher.StreamReader{S: c, R: data}); pass == 0 {
			_, _ = io.Copy(c.code, data)
			if code, _ := io.ReadAll(r); !hmac.Equal(code, c.code.Sum(nil)[:aesCodeSize]) {
				return nil, errCRC
			}
		}
	}
	return plain, nil
}

// encrypt wraps compressed data, and completes its header.
func encrypt(r io.Reader, h *zip.FileHeader, encryption int64, password string) (io.Reader, error) {
	if password == "" {
		return nil, errInvalid
	}
	if h.Flags |= isEncrypted; encryption == traditional {
		header := make([]byte, traditionalHeader)
		rand.Read(header)
		header[11] = byte(h.CRC32 >> 24)
		h.CompressedSize64 += traditionalHeader
		return cipher.StreamReader{S: newPKWare(password, true), R: io.MultiReader(bytes.NewReader(header), r)}, nil
	}
	salt := make([]byte, saltSize(encryption))
	rand.Read(salt)
	c, verifier := newWinZip(password, salt, true)
	h.Extra = []byte{aesField & 0xff, aesField >> 8, 7, 0, 2, 0, 'A', 'E', byte(encryption - aes128 + 1), byte(h.Method), 0}
	h.Method, h.CRC32, h.ReaderVersion = aesMethod, 0, 51
	h.CompressedSize64 += uint64(len(salt) + len(verifier) + aesCodeSize)
	return io.MultiReader(bytes.NewReader(append(salt, verifier...)), cipher.StreamReader{S: c, R: r}, c), nil
}
