package crypt

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	//lint:ignore SA1019 bcrypt is defined on Blowfish.
	"golang.org/x/crypto/blowfish"
)

func bcryptEncoding() *base64.Encoding {
	return base64.NewEncoding("./" + alphabet[12:] + alphabet[2:12]).WithPadding(base64.NoPadding)
}

// BcryptSetting makes the setting for a new hash.
func BcryptSetting(cost int, salt [16]byte) string {
	return fmt.Sprintf("$2y$%02d$%s", cost, bcryptEncoding().EncodeToString(salt[:]))
}

// bcryptKeys repeats the password to 72 bytes. Variant x keeps an old fault that extended the sign
// of each byte. Variant a changes a bit of the first key when that fault would have gone unseen.
func bcryptKeys(password string, variant byte) (first, later []byte) {
	right := cycle(append([]byte(password[:min(len(password), 72)]), 0), 72)
	var faulty []byte
	extended := false
	for i := 0; i < len(right); i += 4 {
		var word uint32
		for j, b := range right[i : i+4] {
			word = word<<8 | uint32(int8(b))
			extended = extended || j > 0 && b >= 0x80
		}
		faulty = binary.BigEndian.AppendUint32(faulty, word)
	}
	if variant == 'x' {
		return faulty, faulty
	}
	if variant == 'a' && extended && bytes.Equal(right, faulty) {
		faulty[1] ^= 1
		return faulty, right
	}
	return right, right
}

func cryptBlowfish(password, setting string, poll func()) (string, bool) {
	if len(setting) < 29 || !strings.Contains("abxy", setting[2:3]) || setting[3] != '$' || setting[6] != '$' {
		return "", false
	}
	encoding := bcryptEncoding()
	cost, _ := strconv.ParseUint(setting[4:6], 10, 8)
	salt, err := encoding.DecodeString(setting[7:29])
	if err != nil || len(salt) != 16 || cost < 4 || cost > 31 {
		return "", false
	}
	first, key := bcryptKeys(password, setting[2])
	cipher, err := blowfish.NewSaltedCipher(first, salt)
	if err != nil {
		return "", false
	}
	for range uint64(1) << cost {
		blowfish.ExpandKey(key, cipher)
		blowfish.ExpandKey(salt, cipher)
		poll()
	}
	text := []byte("OrpheanBeholderScryDoubt")
	for i := range 3 * 64 {
		block := text[i%3*8:]
		cipher.Encrypt(block, block)
	}
	return setting[:7] + encoding.EncodeToString(salt) + encoding.EncodeToString(text[:23]), true
}
