package openssl

import (
	"crypto/x509"
	"encoding/asn1"
	"encoding/pem"

	"github.com/tusker-php/tusker/internal/ext/hash"
	"github.com/tusker-php/tusker/internal/ext/hash/digest"
	"github.com/tusker-php/tusker/internal/ext/openssl/ciphers"
	"github.com/tusker-php/tusker/internal/vm"
)

// encryptedKey is PKCS #8's EncryptedPrivateKeyInfo with PBES2 and PBKDF2 (RFC 8018).
type encryptedKey struct {
	Scheme struct {
		ID     asn1.ObjectIdentifier
		Params struct {
			Derivation struct {
				ID     asn1.ObjectIdentifier
				Params struct {
					Salt       []byte
					Iterations int64
					KeySize    int `asn1:"optional"`
					PRF        struct {
						ID   asn1.ObjectIdentifier
						Null asn1.RawValue `asn1:"optional"`
					} `asn1:"optional"`
				}
			}
			Cipher struct {
				ID asn1.ObjectIdentifier
				IV []byte
			}
		}
	}
	Data []byte
}

// pbesNames gives the digests and ciphers for their identifiers. An absent digest is SHA-1.
var pbesNames = [...][2]string{
	{"", "sha1"}, {"1.2.840.113549.2.7", "sha1"}, {"1.2.840.113549.2.9", "sha256"}, {"1.2.840.113549.2.10", "sha384"}, {"1.2.840.113549.2.11", "sha512"},
	{"1.2.840.113549.3.7", "des-ede3-cbc"}, {"2.16.840.1.101.3.4.1.2", "aes-128-cbc"},
	{"2.16.840.1.101.3.4.1.22", "aes-192-cbc"}, {"2.16.840.1.101.3.4.1.42", "aes-256-cbc"},
}

// nameOf looks an identifier up in a table, and falls back to its dotted form.
func nameOf(table [][2]string, id asn1.ObjectIdentifier) string {
	dotted := id.String()
	for _, entry := range table {
		if entry[0] == dotted {
			return entry[1]
		}
	}
	return dotted
}

// run encrypts or decrypts the data.
func (e *encryptedKey) run(m *vm.VM, passphrase string, do func(*ciphers.Cipher, *ciphers.Message) ([]byte, error)) ([]byte, error) {
	p := &e.Scheme.Params
	c, prf := ciphers.Find(nameOf(pbesNames[:], p.Cipher.ID)), digest.Index(nameOf(pbesNames[:], p.Derivation.Params.PRF.ID))
	if c == nil || prf < 0 || len(p.Cipher.IV) != c.IVSize {
		return nil, errUndecodable
	}
	secret := make([]byte, c.KeySize)
	if err := hash.PBKDF2(m, &digest.Algorithms[prf], secret, passphrase, string(p.Derivation.Params.Salt), p.Derivation.Params.Iterations); err != nil {
		return nil, err
	}
	return do(c, &ciphers.Message{Key: secret, IV: p.Cipher.IV, Data: e.Data, Padded: true})
}

func encryptPKCS8(m *vm.VM, der []byte, passphrase string) (out []byte, err error) {
	e := encryptedKey{Data: der}
	p := &e.Scheme.Params
	e.Scheme.ID, p.Derivation.ID = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 5, 13}, asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 5, 12}
	p.Derivation.Params.Salt, p.Derivation.Params.Iterations = randomOfSize(16), 2048
	p.Derivation.Params.PRF.ID, p.Derivation.Params.PRF.Null = asn1.ObjectIdentifier{1, 2, 840, 113549, 2, 9}, asn1.NullRawValue
	p.Cipher.ID, p.Cipher.IV = asn1.ObjectIdentifier{2, 16, 840, 1, 101, 3, 4, 1, 42}, randomOfSize(16)
	if e.Data, err = e.run(m, passphrase, (*ciphers.Cipher).Encrypt); err != nil {
		return nil, err
	}
	return asn1.Marshal(e)
}

func decodePrivateKey(m *vm.VM, block *pem.Block, passphrase string) (k *key, err error) {
	der := block.Bytes
	if block.Type == "ENCRYPTED PRIVATE KEY" {
		var e encryptedKey
		if _, err = asn1.Unmarshal(der, &e); err != nil {
			return nil, errUndecodable
		}
		der, err = e.run(m, passphrase, (*ciphers.Cipher).Decrypt)
	} else if block.Headers["DEK-Info"] != "" {
		//lint:ignore SA1019 Such keys exist, and PHP reads them.
		der, err = x509.DecryptPEMBlock(block, []byte(passphrase))
	}
	switch {
	case err != nil:
		return nil, ciphers.ErrPadding
	case block.Type == "RSA PRIVATE KEY":
		return keyFromPrivate(x509.ParsePKCS1PrivateKey(der))
	case block.Type == "EC PRIVATE KEY":
		return keyFromPrivate(x509.ParseECPrivateKey(der))
	}
	return keyFromPrivate(x509.ParsePKCS8PrivateKey(der))
}
