package pharfile

import (
	"crypto"
	_ "crypto/md5" // for crypto.Hash
	"crypto/rsa"
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha512"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
)

// SHA256 is the kind of signature that new executable archives get.
const SHA256 = 3

const (
	firstWithKey     = 16
	longestSignature = 1 << 16
)

// Signature is an archive's digest, or its RSA signature.
type Signature struct {
	Kind       int64 // one of Phar's constants, or 0 for none
	Sum        string
	PrivateKey string // in PEM, for writing
}

var signatureKinds = [...]struct {
	hash crypto.Hash
	name string
}{
	1: {crypto.MD5, "MD5"}, {crypto.SHA1, "SHA-1"}, {crypto.SHA256, "SHA-256"}, {crypto.SHA512, "SHA-512"},
	firstWithKey: {crypto.SHA1, "OpenSSL"}, {crypto.SHA256, "OpenSSL_SHA256"}, {crypto.SHA512, "OpenSSL_SHA512"},
}

func (s *Signature) index() int64 {
	if uint64(s.Kind) >= uint64(len(signatureKinds)) {
		return 0
	}
	return s.Kind
}

// Name is what PHP calls the kind, or "" if it is unknown.
func (s *Signature) Name() string      { return signatureKinds[s.index()].name }
func (s *Signature) hash() crypto.Hash { return signatureKinds[s.index()].hash }
func (s *Signature) usesKey() bool     { return s.Kind >= firstWithKey }

func pemBytes(text []byte) []byte {
	if block, _ := pem.Decode(text); block != nil {
		return block.Bytes
	}
	return nil
}

// verify checks the signature against what it covers. A public key lies beside the archive.
func (a *Archive) verify(signed io.Reader) error {
	s := &a.Signature
	broken := fmt.Errorf(`phar "%s" has a broken signature`, a.Path)
	if s.hash() == 0 {
		return broken
	}
	sum := s.hash().New()
	if _, err := io.Copy(sum, signed); err != nil {
		return broken
	}
	if !s.usesKey() {
		if string(sum.Sum(nil)) != s.Sum {
			kind := [...]string{1: "MD5", "SHA1", "SHA256", "SHA512"}[s.Kind]
			return fmt.Errorf(`phar "%s" %s signature could not be verified: broken signature`, a.Path, kind)
		}
		return nil
	}
	text, _ := os.ReadFile(a.Path + ".pubkey")
	parsed, _ := x509.ParsePKIXPublicKey(pemBytes(text))
	problem := "broken openssl signature"
	if key, ok := parsed.(*rsa.PublicKey); !ok {
		problem = "openssl public key could not be read"
	} else if rsa.VerifyPKCS1v15(key, s.hash(), sum.Sum(nil), []byte(s.Sum)) == nil {
		return nil
	}
	return fmt.Errorf(`phar "%s" openssl signature could not be verified: %s`, a.Path, problem)
}

func (s *Signature) sign(sum hash.Hash) error {
	if s.Sum = string(sum.Sum(nil)); !s.usesKey() {
		return nil
	}
	der := pemBytes([]byte(s.PrivateKey))
	key, _ := x509.ParsePKCS1PrivateKey(der)
	if wrapped, err := x509.ParsePKCS8PrivateKey(der); err == nil {
		key, _ = wrapped.(*rsa.PrivateKey)
	}
	if key == nil {
		return errors.New("phar error: unable to write signature: unable to process private key")
	}
	signature, err := rsa.SignPKCS1v15(nil, key, s.hash(), sum.Sum(nil))
	s.Sum = string(signature)
	return err
}

// verifyMember checks the signature that a tar or zip file has as its last member.
func (a *Archive) verifyMember(e *Entry, signed io.Reader) error {
	text, _ := e.text()
	f := fields{rest: text}
	a.Signature = Signature{Kind: f.number(), Sum: f.text()}
	return a.verify(signed)
}

func (s *Signature) member(sum hash.Hash) (*Entry, error) {
	err := s.sign(sum)
	return special(signatureName, string(appendText(appendNumbers(nil, s.Kind), s.Sum))), err
}

// SignatureNames lists the kinds of signature.
func SignatureNames() (names []string) {
	for _, kind := range signatureKinds {
		if kind.name != "" {
			names = append(names, kind.name)
		}
	}
	return names
}
