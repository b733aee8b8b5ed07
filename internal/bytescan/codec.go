package bytescan

import (
	"encoding/base64"
	"encoding/hex"
	"unsafe"
)

func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// EncodeBase64 is base64.StdEncoding.Encode.
func EncodeBase64(dst []byte, s string) {
	n := encodeBase64Blocks(dst, s)
	base64.StdEncoding.Encode(dst[n/3*4:], bytesOf(s[n:]))
}

// DecodeBase64 is base64.StdEncoding.Decode.
func DecodeBase64(dst []byte, s string) (int, error) {
	n := decodeBase64Blocks(dst, s)
	rest, err := base64.StdEncoding.Decode(dst[n/4*3:], bytesOf(s[n:]))
	return n/4*3 + rest, err
}

// EncodeHex is hex.Encode.
func EncodeHex(dst []byte, s string) {
	n := encodeHexBlocks(dst, s)
	hex.Encode(dst[2*n:], bytesOf(s[n:]))
}
