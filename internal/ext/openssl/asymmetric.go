package openssl

import (
	"bytes"
	"crypto"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"math/big"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

var (
	errSignature = errors.New("error:02000068:rsa routines::bad signature")
	errPadding   = errors.New("error:02000072:rsa routines::padding check failed")
	errPadMode   = errors.New("error:1C8000A5:Provider routines::illegal or unsupported padding mode")
)

// signedInput gives what a signature covers: a digest, or with the algorithm 0 and Ed25519 the data itself.
func signedInput(m *vm.VM, k *key, data string, algorithm value.Value, padding int64) ([]byte, crypto.SignerOpts) {
	_, isRSA := k.public.(*rsa.PublicKey)
	if padding != 0 && (!isRSA || padding != OPENSSL_PKCS1_PADDING && padding != OPENSSL_PKCS1_PSS_PADDING) {
		m.Warn("Unknown padding type")
		return nil, nil
	}
	var d *method
	if algorithm.IsString() {
		d = methodNamed(m, algorithm.View())
	} else if _, whole := k.public.(ed25519.PublicKey); whole && algorithm.Int() == 0 {
		return value.BytesOf(data), crypto.Hash(0)
	} else {
		d = findMethod(m, func(d method) bool {
			return d.constant > 0 && d.constant == algorithm.Int() || algorithm.Int() == 0 && d.id == crypto.SHA256
		})
	}
	switch {
	case d == nil:
		return nil, nil
	case padding == OPENSSL_PKCS1_PSS_PADDING && !d.id.Available():
		note(m, errPadMode)
		return nil, nil
	case padding == OPENSSL_PKCS1_PSS_PADDING:
		return d.sum(value.BytesOf(data)), &rsa.PSSOptions{Hash: d.id, SaltLength: rsa.PSSSaltLengthEqualsHash}
	}
	return d.sum(value.BytesOf(data)), d.id
}

// signs reports whether the key makes signatures of that kind.
func (k *key) signs(options crypto.SignerOpts) bool {
	switch k.public.(type) {
	case *rsa.PublicKey, *ecdsa.PublicKey:
		return true
	case ed25519.PublicKey:
		return options.HashFunc() == 0
	}
	return false
}

//php:func openssl_sign(string $data, &$signature, #[\SensitiveParameter] $private_key, string|int $algorithm = OPENSSL_ALGO_SHA1, int $padding = 0): bool
func sign(m *vm.VM, data string, signature *value.Ref, private, algorithm value.Value, padding int64) bool {
	k := privateKeyIn(m, private, "")
	if k == nil {
		return refuse(m, "Supplied key param cannot be coerced into a private key")
	}
	input, options := signedInput(m, k, data, algorithm, padding)
	if options == nil {
		return false
	} else if !k.signs(options) {
		return note(m, errKeyType)
	}
	out, err := k.private.(crypto.Signer).Sign(rand.Reader, input, options)
	return deliver(m, signature, out, err)
}

func (k *key) verifies(input, signature []byte, options crypto.SignerOpts) bool {
	switch public := k.public.(type) {
	case *ecdsa.PublicKey:
		return ecdsa.VerifyASN1(public, input, signature)
	case ed25519.PublicKey:
		return ed25519.Verify(public, input, signature)
	}
	if _, pss := options.(*rsa.PSSOptions); pss {
		return rsa.VerifyPSS(k.public.(*rsa.PublicKey), options.HashFunc(), input, signature, nil) == nil
	}
	return rsa.VerifyPKCS1v15(k.public.(*rsa.PublicKey), options.HashFunc(), input, signature) == nil
}

//php:func openssl_verify(string $data, string $signature, $public_key, string|int $algorithm = OPENSSL_ALGO_SHA1, int $padding = 0): int|false
func verify(m *vm.VM, data, signature string, public, algorithm value.Value, padding int64) value.Value {
	k := publicKeyIn(m, public)
	if k == nil {
		return value.Bool(refuse(m, "Supplied key param cannot be coerced into a public key"))
	}
	switch input, options := signedInput(m, k, data, algorithm, padding); {
	case options == nil:
		return value.False
	case !k.signs(options):
		note(m, errKeyType)
		return value.Int(-1)
	case !k.verifies(input, value.BytesOf(signature), options):
		note(m, errSignature)
		return value.Int(0)
	}
	return value.Int(1)
}

// rawPublic is RSA's public operation on one whole block.
func (k *key) rawPublic(block []byte) ([]byte, error) {
	public, ok := k.public.(*rsa.PublicKey)
	n := new(big.Int).SetBytes(block)
	if !ok {
		return nil, errKeyType
	} else if len(block) != public.Size() || n.Cmp(public.N) >= 0 {
		return nil, errPadding
	}
	return n.Exp(n, big.NewInt(int64(public.E)), public.N).FillBytes(make([]byte, len(block))), nil
}

// oaepHash is SHA-1 unless a digest is named.
func oaepHash(d *method) crypto.Hash {
	if d == nil {
		return crypto.SHA1
	}
	return d.id
}

func (k *key) encrypt(data []byte, padding int64, d *method) ([]byte, error) {
	switch public, ok := k.public.(*rsa.PublicKey); {
	case !ok:
		return nil, errKeyType
	case padding == OPENSSL_PKCS1_PADDING:
		//lint:ignore SA1019 It is PHP's default.
		return rsa.EncryptPKCS1v15(rand.Reader, public, data)
	case padding == OPENSSL_PKCS1_OAEP_PADDING && oaepHash(d).Available():
		return rsa.EncryptOAEP(oaepHash(d).New(), rand.Reader, public, data, nil)
	case padding == OPENSSL_NO_PADDING:
		return k.rawPublic(data)
	}
	return nil, errPadMode
}

// decrypt refuses OPENSSL_NO_PADDING, for which Go has no operation that takes constant time.
func (k *key) decrypt(data []byte, padding int64, d *method) ([]byte, error) {
	switch private, ok := k.private.(*rsa.PrivateKey); {
	case !ok:
		return nil, errKeyType
	case padding == OPENSSL_PKCS1_PADDING:
		return private.Decrypt(rand.Reader, data, nil)
	case padding == OPENSSL_PKCS1_OAEP_PADDING && oaepHash(d).Available():
		return private.Decrypt(rand.Reader, data, &rsa.OAEPOptions{Hash: oaepHash(d)})
	}
	return nil, errPadMode
}

func transform(m *vm.VM, do func([]byte, int64, *method) ([]byte, error), data string, output *value.Ref, padding int64, name vm.Opt[string]) bool {
	var d *method
	if name.Set {
		if d = methodNamed(m, name.Val); d == nil {
			return false
		}
	}
	out, err := do(value.BytesOf(data), padding, d)
	return deliver(m, output, out, err)
}

//php:func openssl_public_encrypt(#[\SensitiveParameter] string $data, &$encrypted_data, $public_key, int $padding = OPENSSL_PKCS1_PADDING, ?string $digest_algo = null): bool
func publicEncrypt(m *vm.VM, data string, output *value.Ref, public value.Value, padding int64, name vm.Opt[string]) bool {
	if k := publicKeyIn(m, public); k != nil {
		return transform(m, k.encrypt, data, output, padding, name)
	}
	return refuse(m, "key parameter is not a valid public key")
}

//php:func openssl_private_decrypt(string $data, #[\SensitiveParameter] &$decrypted_data, #[\SensitiveParameter] $private_key, int $padding = OPENSSL_PKCS1_PADDING, ?string $digest_algo = null): bool
func privateDecrypt(m *vm.VM, data string, output *value.Ref, private value.Value, padding int64, name vm.Opt[string]) bool {
	if k := privateKeyIn(m, private, ""); k != nil {
		return transform(m, k.decrypt, data, output, padding, name)
	}
	return refuse(m, "key parameter is not a valid private key")
}

//php:func openssl_private_encrypt(#[\SensitiveParameter] string $data, &$encrypted_data, #[\SensitiveParameter] $private_key, int $padding = OPENSSL_PKCS1_PADDING): bool
func privateEncrypt(m *vm.VM, data string, output *value.Ref, private value.Value, padding int64) bool {
	k := privateKeyIn(m, private, "")
	if k == nil {
		return refuse(m, "key param is not a valid private key")
	}
	p, ok := k.private.(*rsa.PrivateKey)
	if !ok || padding != OPENSSL_PKCS1_PADDING {
		return note(m, errPadMode)
	}
	out, err := rsa.SignPKCS1v15(nil, p, 0, value.BytesOf(data))
	return deliver(m, output, out, err)
}

//php:func openssl_public_decrypt(string $data, #[\SensitiveParameter] &$decrypted_data, $public_key, int $padding = OPENSSL_PKCS1_PADDING): bool
func publicDecrypt(m *vm.VM, data string, output *value.Ref, public value.Value, padding int64) bool {
	k := publicKeyIn(m, public)
	if k == nil {
		return refuse(m, "key parameter is not a valid public key")
	}
	block, err := k.rawPublic(value.BytesOf(data))
	if err == nil && padding != OPENSSL_NO_PADDING {
		rest, started := bytes.CutPrefix(block, []byte("\x00\x01\xff\xff\xff\xff\xff\xff\xff\xff"))
		for len(rest) > 0 && rest[0] == 0xff {
			rest = rest[1:]
		}
		var ended bool
		if block, ended = bytes.CutPrefix(rest, []byte{0}); !started || !ended || padding != OPENSSL_PKCS1_PADDING {
			err = errPadding
		}
	}
	return deliver(m, output, block, err)
}

func sharedSecret(peer, own *key) (secret []byte, err error) {
	public, _ := peer.public.(*ecdh.PublicKey)
	private, _ := own.private.(*ecdh.PrivateKey)
	if p, ok := peer.public.(*ecdsa.PublicKey); ok {
		public, _ = p.ECDH()
	}
	if p, ok := own.private.(*ecdsa.PrivateKey); ok {
		private, _ = p.ECDH()
	}
	if public == nil || private == nil {
		return nil, errKeyType
	}
	return private.ECDH(public)
}

//php:func openssl_pkey_derive($public_key, #[\SensitiveParameter] $private_key, int $key_length = 0): string|false
func derive(m *vm.VM, public, private value.Value, length int64) (value.Value, error) {
	if m.NumArgs() == 3 {
		m.Deprecate("the $key_length parameter is deprecated as it is either ignored or truncates the key")
	}
	if length < 0 {
		return value.Undef, m.ValueError(3, "must be greater than or equal to 0")
	}
	own, peer := privateKeyIn(m, private, ""), publicKeyIn(m, public)
	if own == nil || peer == nil {
		return value.False, nil
	}
	secret, err := sharedSecret(peer, own)
	if !note(m, err) {
		return value.False, nil
	} else if length > 0 {
		secret = secret[:min(int(length), len(secret))]
	}
	return bytesValue(m, secret), nil
}
