// Package digest implements the algorithms of PHP's hash extension, and the layouts in which PHP
// serializes their unfinished states.
package digest

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"strings"
)

// A Hash is an unfinished digest. Sum appends the result and leaves the state as it was.
type Hash interface {
	Write(p []byte)
	Sum(b []byte) []byte
	Reset()
	Clone() Hash
	// visit passes each field of the state through c, in the order of PHP's C structure.
	visit(c *codec)
}

// Options are the parameters that some algorithms take. They ignore what they have no use for.
type Options struct {
	Seed   uint64
	Secret []byte // for XXH3, at least MinSecretSize bytes
}

// Traits say how an algorithm may be used.
type Traits uint8

const (
	Cryptographic Traits = 1 << iota // fit for HMAC and key derivation
	Seeded
	Keyed // takes a secret, and cannot be serialized
)

// An Algorithm is one entry of hash_algos().
type Algorithm struct {
	Name            string
	Size, BlockSize int
	Traits          Traits
	make            func(a *Algorithm, o Options) Hash
}

// New starts a digest.
func (a *Algorithm) New(o Options) Hash {
	h := a.make(a, o)
	h.Reset()
	return h
}

// Algorithms is in the order of hash_algos().
var Algorithms = [...]Algorithm{
	{"md2", 16, 16, Cryptographic, newMD2},
	{"md4", 16, 64, Cryptographic, newRIPEMD},
	{"md5", 16, 64, Cryptographic, func(a *Algorithm, _ Options) Hash { return standard{md5.New(), a} }},
	{"sha1", 20, 64, Cryptographic, func(a *Algorithm, _ Options) Hash { return standard{sha1.New(), a} }},
	{"sha224", 28, 64, Cryptographic, func(a *Algorithm, _ Options) Hash { return standard{sha256.New224(), a} }},
	{"sha256", 32, 64, Cryptographic, func(a *Algorithm, _ Options) Hash { return standard{sha256.New(), a} }},
	{"sha384", 48, 128, Cryptographic, func(a *Algorithm, _ Options) Hash { return standard{sha512.New384(), a} }},
	{"sha512/224", 28, 128, Cryptographic, func(a *Algorithm, _ Options) Hash { return standard{sha512.New512_224(), a} }},
	{"sha512/256", 32, 128, Cryptographic, func(a *Algorithm, _ Options) Hash { return standard{sha512.New512_256(), a} }},
	{"sha512", 64, 128, Cryptographic, func(a *Algorithm, _ Options) Hash { return standard{sha512.New(), a} }},
	{"sha3-224", 28, 144, Cryptographic, func(a *Algorithm, _ Options) Hash { return standard{sha3.New224(), a} }},
	{"sha3-256", 32, 136, Cryptographic, func(a *Algorithm, _ Options) Hash { return standard{sha3.New256(), a} }},
	{"sha3-384", 48, 104, Cryptographic, func(a *Algorithm, _ Options) Hash { return standard{sha3.New384(), a} }},
	{"sha3-512", 64, 72, Cryptographic, func(a *Algorithm, _ Options) Hash { return standard{sha3.New512(), a} }},
	{"ripemd128", 16, 64, Cryptographic, newRIPEMD},
	{"ripemd160", 20, 64, Cryptographic, newRIPEMD},
	{"ripemd256", 32, 64, Cryptographic, newRIPEMD},
	{"ripemd320", 40, 64, Cryptographic, newRIPEMD},
	{"whirlpool", 64, 64, Cryptographic, newWhirlpool},
	{"tiger128,3", 16, 64, Cryptographic, newTiger},
	{"tiger160,3", 20, 64, Cryptographic, newTiger},
	{"tiger192,3", 24, 64, Cryptographic, newTiger},
	{"tiger128,4", 16, 64, Cryptographic, newTiger},
	{"tiger160,4", 20, 64, Cryptographic, newTiger},
	{"tiger192,4", 24, 64, Cryptographic, newTiger},
	{"snefru", 32, 32, Cryptographic, newSnefru},
	{"snefru256", 32, 32, Cryptographic, newSnefru},
	{"gost", 32, 32, Cryptographic, newGOST},
	{"gost-crypto", 32, 32, Cryptographic, newGOST},
	{"adler32", 4, 4, 0, func(*Algorithm, Options) Hash { return &checksum{initial: 1, update: adler32} }},
	{"crc32", 4, 4, 0, func(*Algorithm, Options) Hash {
		return &checksum{initial: ones32, update: crcBzip2, finish: swapInverted}
	}},
	{"crc32b", 4, 4, 0, func(*Algorithm, Options) Hash { return &checksum{initial: ones32, update: crcIEEE, finish: invert} }},
	{"crc32c", 4, 4, 0, func(*Algorithm, Options) Hash {
		return &checksum{initial: ones32, update: crcCastagnoli, finish: invert}
	}},
	{"fnv132", 4, 4, 0, func(*Algorithm, Options) Hash { return &checksum{initial: fnvBasis32, update: fnv1x32} }},
	{"fnv1a32", 4, 4, 0, func(*Algorithm, Options) Hash { return &checksum{initial: fnvBasis32, update: fnv1ax32} }},
	{"fnv164", 8, 4, 0, func(*Algorithm, Options) Hash { return new(fnv64) }},
	{"fnv1a64", 8, 4, 0, func(*Algorithm, Options) Hash { return &fnv64{xorFirst: true} }},
	{"joaat", 4, 4, 0, func(*Algorithm, Options) Hash { return &checksum{update: oneAtATime, finish: oneAtATimeFinish} }},
	{"murmur3a", 4, 4, Seeded, func(_ *Algorithm, o Options) Hash { return &murmur32{seed: uint32(o.Seed), lanes: 1} }},
	{"murmur3c", 16, 4, Seeded, func(_ *Algorithm, o Options) Hash { return &murmur32{seed: uint32(o.Seed), lanes: 4} }},
	{"murmur3f", 16, 8, Seeded, func(_ *Algorithm, o Options) Hash { return &murmur64{seed: o.Seed} }},
	{"xxh32", 4, 16, Seeded, func(_ *Algorithm, o Options) Hash { return &xxh32{seed: uint32(o.Seed)} }},
	{"xxh64", 8, 8, Seeded, func(_ *Algorithm, o Options) Hash { return &xxh64{seed: o.Seed} }},
	{"xxh3", 8, 8, Seeded | Keyed, newXXH3},
	{"xxh128", 16, 8, Seeded | Keyed, newXXH3},
	{"haval128,3", 16, 128, Cryptographic, newHAVAL},
	{"haval160,3", 20, 128, Cryptographic, newHAVAL},
	{"haval192,3", 24, 128, Cryptographic, newHAVAL},
	{"haval224,3", 28, 128, Cryptographic, newHAVAL},
	{"haval256,3", 32, 128, Cryptographic, newHAVAL},
	{"haval128,4", 16, 128, Cryptographic, newHAVAL},
	{"haval160,4", 20, 128, Cryptographic, newHAVAL},
	{"haval192,4", 24, 128, Cryptographic, newHAVAL},
	{"haval224,4", 28, 128, Cryptographic, newHAVAL},
	{"haval256,4", 32, 128, Cryptographic, newHAVAL},
	{"haval128,5", 16, 128, Cryptographic, newHAVAL},
	{"haval160,5", 20, 128, Cryptographic, newHAVAL},
	{"haval192,5", 24, 128, Cryptographic, newHAVAL},
	{"haval224,5", 28, 128, Cryptographic, newHAVAL},
	{"haval256,5", 32, 128, Cryptographic, newHAVAL},
}

// Index finds an algorithm in Algorithms without regard to case, or returns -1.
func Index(name string) int {
	for i := range Algorithms {
		if known := Algorithms[i].Name; len(known) == len(name) && known[0] == name[0]|0x20 && strings.EqualFold(known, name) {
			return i
		}
	}
	return -1
}

// passes reads the number after the comma in a name such as "tiger192,3".
func (a *Algorithm) passes() int { return int(a.Name[len(a.Name)-1] - '0') }
