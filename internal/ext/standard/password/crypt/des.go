package crypt

import (
	"math/bits"
	"strings"
)

// The tables of FIPS 46-3. Bits are numbered from 1 at the high end.
var (
	desInitial = [64]byte{58, 50, 42, 34, 26, 18, 10, 2, 60, 52, 44, 36, 28, 20, 12, 4, 62, 54, 46, 38, 30, 22, 14, 6, 64, 56, 48, 40, 32, 24, 16, 8,
		57, 49, 41, 33, 25, 17, 9, 1, 59, 51, 43, 35, 27, 19, 11, 3, 61, 53, 45, 37, 29, 21, 13, 5, 63, 55, 47, 39, 31, 23, 15, 7}
	desKeyChoice = [56]byte{57, 49, 41, 33, 25, 17, 9, 1, 58, 50, 42, 34, 26, 18, 10, 2, 59, 51, 43, 35, 27, 19, 11, 3, 60, 52, 44, 36,
		63, 55, 47, 39, 31, 23, 15, 7, 62, 54, 46, 38, 30, 22, 14, 6, 61, 53, 45, 37, 29, 21, 13, 5, 28, 20, 12, 4}
	desRoundChoice = [48]byte{14, 17, 11, 24, 1, 5, 3, 28, 15, 6, 21, 10, 23, 19, 12, 4, 26, 8, 16, 7, 27, 20, 13, 2,
		41, 52, 31, 37, 47, 55, 30, 40, 51, 45, 33, 48, 44, 49, 39, 56, 34, 53, 46, 42, 50, 36, 29, 32}
	desMix = [32]byte{16, 7, 20, 21, 29, 12, 28, 17, 1, 15, 23, 26, 5, 18, 31, 10, 2, 8, 24, 14, 32, 27, 3, 9, 19, 13, 30, 6, 22, 11, 4, 25}
	// Each row of an S-box is sixteen digits.
	desBoxes = [8][4]uint64{
		{0xe4d12fb83a6c5907, 0x0f74e2d1a6cb9538, 0x41e8d62bfc973a50, 0xfc8249175b3ea06d},
		{0xf18e6b34972dc05a, 0x3d47f28ec01a69b5, 0x0e7ba4d158c6932f, 0xd8a13f42b67c05e9},
		{0xa09e63f51dc7b428, 0xd709346a285ecbf1, 0xd6498f30b12c5ae7, 0x1ad069874fe3b52c},
		{0x7de3069a1285bc4f, 0xd8b56f03472c1ae9, 0xa690cb7df13e5284, 0x3f06a1d8945bc72e},
		{0x2c417ab6853fd0e9, 0xeb2c47d150fa3986, 0x421bad78f9c5630e, 0xb8c71e2d6f09a453},
		{0xc1af92680d34e75b, 0xaf427c9561de0b38, 0x9ef528c3704a1db6, 0x432c95fabe17608d},
		{0x4b2ef08d3c975a61, 0xd0b7491ae35c2f86, 0x14bdc37eaf680592, 0x6bd814a7950fe23c},
		{0xd2846fb1a93e50c7, 0x1fd8a374c56b0e92, 0x7b419ce206adf358, 0x21e74a8dfc90356b},
	}
)

func permute(in uint64, width byte, table []byte) (out uint64) {
	for _, from := range table {
		out = out<<1 | in>>(width-from)&1
	}
	return out
}

// des encrypts a block count times. Each bit of the salt swaps two bits of the expansion, which
// crypto/des cannot do.
func des(key, block uint64, salt uint32, count int, poll func()) (out uint64) {
	var keys [16]uint64
	halves := permute(key, 64, desKeyChoice[:])
	for round := range keys {
		for range "1122222212222221"[round] - '0' {
			const lowBits = 1<<28 | 1
			halves = halves<<1&(1<<56-1)&^lowBits | halves>>27&lowBits
		}
		keys[round] = permute(halves, 56, desRoundChoice[:])
	}
	swaps := uint64(bits.Reverse32(salt) >> 8)
	block = permute(block, 64, desInitial[:])
	left, right := uint32(block>>32), uint32(block)
	for range count {
		for _, k := range &keys {
			var expanded, substituted uint64
			for i := range 8 {
				expanded = expanded<<6 | uint64(bits.RotateLeft32(right, 4*i+5)&63)
			}
			expanded ^= (expanded^expanded>>24)&swaps*(1<<24+1) ^ k
			for i := range 8 {
				six := expanded >> (42 - 6*i) & 63
				substituted = substituted<<4 | desBoxes[i][six>>4&2|six&1]>>(60-six>>1&15*4)&15
			}
			left, right = right, left^uint32(permute(substituted, 32, desMix[:]))
		}
		left, right = right, left
		poll()
	}
	block = uint64(left)<<32 | uint64(right)
	for i, to := range &desInitial {
		out |= block >> (63 - i) & 1 << (64 - to)
	}
	return out
}

// desKey packs the low seven bits of up to eight characters.
func desKey(password string) (key uint64) {
	for i := range min(len(password), 8) {
		key |= uint64(password[i]<<1) << (56 - 8*i)
	}
	return key
}

// decodeNumber reads base-64 digits from the low end.
func decodeNumber(text string) (n uint32, ok bool) {
	for i := range len(text) {
		digit := strings.IndexByte(alphabet, text[i])
		if digit < 0 {
			return 0, false
		}
		n |= uint32(digit) << (6 * i)
	}
	return n, true
}

func encodeBlock(block uint64) string {
	var text [11]byte
	for i := range text {
		text[i], block = alphabet[block>>58], block<<6
	}
	return string(text[:])
}

func cryptDES(password, setting string) (string, bool) {
	if len(setting) < 2 {
		return "", false
	}
	salt, ok := decodeNumber(setting[:2])
	return setting[:2] + encodeBlock(des(desKey(password), 0, salt, 25, func() {})), ok
}

func cryptExtendedDES(password, setting string, poll func()) (string, bool) {
	if len(setting) < 9 {
		return "", false
	}
	count, _ := decodeNumber(setting[1:5])
	salt, ok := decodeNumber(setting[5:9])
	if !ok || count == 0 {
		return "", false
	}
	key := desKey(password)
	for len(password) > 8 {
		password = password[8:]
		key = des(key, key, 0, 1, poll) ^ desKey(password)
	}
	return setting[:9] + encodeBlock(des(key, 0, salt, int(count), poll)), true
}
