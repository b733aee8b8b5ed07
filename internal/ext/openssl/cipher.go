package openssl

import (
	"crypto/rand"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/openssl/ciphers"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

func cipherNamed(m *vm.VM, name string) *ciphers.Cipher {
	c := ciphers.Find(name)
	if c == nil {
		m.Warn("Unknown cipher algorithm")
	}
	return c
}

//php:func openssl_get_cipher_methods(bool $aliases = false): array
func cipherNames(m *vm.VM, aliases bool) *value.Array {
	list := m.NewArray(len(ciphers.All))
	for _, c := range &ciphers.All {
		m.Append(list, m.Str(c.Name))
	}
	if aliases {
		for _, alias := range &ciphers.Aliases {
			m.Append(list, m.Str(alias[0]))
		}
	}
	return list
}

func cipherSize(m *vm.VM, name string, size func(*ciphers.Cipher) int) (value.Value, error) {
	if name == "" {
		return value.Undef, m.ValueError(1, "must not be empty")
	} else if c := cipherNamed(m, name); c != nil {
		return value.Int(size(c)), nil
	}
	return value.False, nil
}

//php:func openssl_cipher_iv_length(string $cipher_algo): int|false
func ivLength(m *vm.VM, name string) (value.Value, error) {
	return cipherSize(m, name, func(c *ciphers.Cipher) int { return c.IVSize })
}

//php:func openssl_cipher_key_length(string $cipher_algo): int|false
func keyLength(m *vm.VM, name string) (value.Value, error) {
	return cipherSize(m, name, func(c *ciphers.Cipher) int { return c.KeySize })
}

func resized(s string, size int) []byte {
	b := make([]byte, size)
	copy(b, s)
	return b
}

// newMessage fits the key and the vector to the cipher as PHP does, or warns and gives nil.
func newMessage(m *vm.VM, c *ciphers.Cipher, data, key, iv, additional string, options int64) *ciphers.Message {
	ivSize := c.IVSize
	switch {
	case c.AcceptsIV(len(iv)):
		ivSize = len(iv)
	case c.IsAEAD():
		m.Warn("Setting of IV length for AEAD mode failed")
		return nil
	case len(iv) > c.IVSize:
		m.Warn("IV passed is %d bytes long which is longer than the %d expected by selected cipher, truncating", len(iv), c.IVSize)
	case iv != "":
		m.Warn("IV passed is only %d bytes long, cipher expects an IV of precisely %d bytes, padding with \\0", len(iv), c.IVSize)
	}
	if len(key) < c.KeySize && options&OPENSSL_DONT_ZERO_PAD_KEY != 0 {
		m.Warn("Key length cannot be set for the cipher algorithm")
		return nil
	}
	m.Reserve(2 * len(data))
	return &ciphers.Message{Key: resized(key, c.KeySize), IV: resized(iv, ivSize), Data: value.BytesOf(data),
		Additional: value.BytesOf(additional), Padded: options&OPENSSL_ZERO_PADDING == 0}
}

// process lets limits end the script during a long message.
func process(m *vm.VM, message *ciphers.Message, c *ciphers.Cipher, way func(*ciphers.Cipher, *ciphers.Message) ([]byte, error)) ([]byte, error) {
	if len(message.Data) <= vm.LongText {
		return way(c, message)
	}
	var failure error
	message.Additional, message.Tag = slices.Clone(message.Additional), slices.Clone(message.Tag)
	out := vm.ComputeOn(m, value.ViewBytes(message.Data), func(data string) (out []byte) {
		message.Data = value.BytesOf(data)
		out, failure = way(c, message)
		return out
	})
	return out, failure
}

//php:func openssl_encrypt(#[\SensitiveParameter] string $data, string $cipher_algo, #[\SensitiveParameter] string $passphrase, int $options = 0, string $iv = "", &$tag = null, string $aad = "", int $tag_length = 16): string|false
func encrypt(m *vm.VM, data, name, key string, options int64, iv string, tag *value.Ref, additional string, tagSize int64) value.Value {
	c := cipherNamed(m, name)
	if c == nil {
		return value.False
	} else if iv == "" && c.IVSize > 0 && !c.IsAEAD() {
		m.Warn("Using an empty Initialization Vector (iv) is potentially insecure and not recommended")
	}
	message, tagValue := newMessage(m, c, data, key, iv, additional, options), value.Null
	switch {
	case message == nil:
		return value.False
	case !c.IsAEAD():
	case c.Mode == ciphers.CCM && !c.AcceptsTag(int(tagSize)):
		m.Warn("Setting tag length for AEAD cipher failed")
		return value.False
	case tag == nil:
		m.Warn("A tag should be provided when using AEAD mode")
		return value.False
	case !c.AcceptsTag(int(tagSize)):
		m.Warn("Retrieving verification tag failed")
		return value.False
	default:
		message.Tag = make([]byte, tagSize)
	}
	out, err := process(m, message, c, (*ciphers.Cipher).Encrypt)
	if !note(m, err) {
		return value.False
	} else if c.IsAEAD() {
		tagValue = bytesValue(m, message.Tag)
	}
	if _ = m.SetRef(tag, tagValue); options&OPENSSL_RAW_DATA == 0 {
		out = base64.StdEncoding.AppendEncode(nil, out)
	}
	return bytesValue(m, out)
}

// lenientBase64 skips what is not of the alphabet, as base64_decode does.
func lenientBase64(text string) string {
	b, _ := base64.RawStdEncoding.DecodeString(strings.Map(func(r rune) rune {
		if r == '+' || r >= '/' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' {
			return r
		}
		return -1
	}, text))
	return value.ViewBytes(b)
}

//php:func openssl_decrypt(string $data, string $cipher_algo, #[\SensitiveParameter] string $passphrase, int $options = 0, string $iv = "", ?string $tag = null, string $aad = ""): string|false
func decrypt(m *vm.VM, data, name, key string, options int64, iv string, tag vm.Opt[string], additional string) (value.Value, error) {
	if name == "" {
		return value.Undef, m.ValueError(2, "must not be empty")
	}
	c := cipherNamed(m, name)
	if c == nil {
		return value.False, nil
	} else if options&OPENSSL_RAW_DATA == 0 {
		data = lenientBase64(data)
	}
	message := newMessage(m, c, data, key, iv, additional, options)
	switch {
	case message == nil, c.IsAEAD() && tag.Val == "":
		return value.False, nil
	case !c.IsAEAD() && tag.Val != "":
		m.Warn("The tag is being ignored because the cipher method does not support AEAD")
	case c.IsAEAD() && !c.AcceptsTag(len(tag.Val)):
		m.Warn("Setting tag for AEAD cipher decryption failed")
		return value.False, nil
	}
	message.Tag = value.BytesOf(tag.Val)
	out, err := process(m, message, c, (*ciphers.Cipher).Decrypt)
	if err == ciphers.ErrTag || !note(m, err) {
		return value.False, nil
	}
	return bytesValue(m, out), nil
}

func randomOfSize(size int) []byte {
	b := make([]byte, size)
	rand.Read(b)
	return b
}

//php:func openssl_seal(#[\SensitiveParameter] string $data, &$sealed_data, &$encrypted_keys, array $public_key, string $cipher_algo, &$iv = null): int|false
func seal(m *vm.VM, data string, sealed, envelopes *value.Ref, keys *value.Array, name string, iv *value.Ref) (value.Value, error) {
	if keys.Len() == 0 {
		return value.Undef, m.ValueError(4, "must not be empty")
	}
	c := cipherNamed(m, name)
	if c == nil || c.IsAEAD() { // an envelope has no place for a tag
		return value.False, nil
	} else if iv == nil && c.IVSize > 0 {
		return value.Undef, m.ValueError(6, "cannot be null for the chosen cipher algorithm")
	}
	message := &ciphers.Message{Key: randomOfSize(c.KeySize), IV: randomOfSize(c.IVSize), Data: value.BytesOf(data), Padded: true}
	list := m.NewArray(keys.Len())
	defer m.ReleaseArray(list)
	for v := range keys.Values() {
		k := publicKeyIn(m, v)
		if k == nil {
			m.Warn("Not a public key (%dth member of pubkeys)", list.Len()+1)
			return value.False, nil
		}
		envelope, err := k.encrypt(message.Key, OPENSSL_PKCS1_PADDING, nil)
		if !note(m, err) {
			return value.False, nil
		}
		m.Append(list, bytesValue(m, envelope))
	}
	out, err := c.Encrypt(message)
	if !deliver(m, sealed, out, err) || !deliver(m, iv, message.IV, nil) {
		return value.False, nil
	}
	return value.Int(len(out)), m.SetRef(envelopes, list.Retain().Value())
}

//php:func openssl_open(string $data, #[\SensitiveParameter] &$output, string $encrypted_key, #[\SensitiveParameter] $private_key, string $cipher_algo, ?string $iv = null): bool
func open(m *vm.VM, data string, output *value.Ref, envelope string, private value.Value, name string, iv vm.Opt[string]) (bool, error) {
	k := privateKeyIn(m, private, "")
	if k == nil {
		return refuse(m, "Cannot get key"), nil
	}
	c := cipherNamed(m, name)
	switch {
	case c == nil || c.IsAEAD():
		return false, nil
	case c.IVSize > 0 && !iv.Set:
		return false, m.ValueError(6, "cannot be null for the chosen cipher algorithm")
	case c.IVSize > 0 && len(iv.Val) != c.IVSize:
		return refuse(m, "IV length is invalid"), nil
	}
	secret, err := k.decrypt(value.BytesOf(envelope), OPENSSL_PKCS1_PADDING, nil)
	if !note(m, err) || len(secret) != c.KeySize {
		return false, nil
	}
	out, err := c.Decrypt(&ciphers.Message{Key: secret, IV: resized(iv.Val, c.IVSize), Data: value.BytesOf(data), Padded: true})
	return deliver(m, output, out, err), nil
}
