// Package engine holds PHP's random number generators and its ways of drawing integers and floats
// from them, so that a seed gives the same sequence as in PHP.
package engine

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"math"
)

// An Engine yields size random bytes (1 to 8) in the low end of bits. A size of 0 means that it failed.
type Engine interface {
	Generate() (bits uint64, size int)
}

// MaxAttempts is how often a draw is repeated before an engine counts as broken.
const MaxAttempts = 50

var (
	ErrFailed = errors.New("the engine failed")
	ErrBiased = errors.New("the engine gives no acceptable number")
)

// Secure draws from the operating system.
type Secure struct{}

func (Secure) Generate() (uint64, int) {
	var b [8]byte
	rand.Read(b[:])
	return binary.LittleEndian.Uint64(b[:]), 8
}

// Bits joins outputs until there are at least size bytes, and drops the excess.
func Bits(e Engine, size int) (bits uint64, err error) {
	for have := 0; have < size; {
		more, n := e.Generate()
		if n == 0 {
			return 0, ErrFailed
		}
		bits, have = bits|more<<(8*have), have+n
	}
	return bits & (math.MaxUint64 >> (64 - 8*size)), nil
}

// upTo draws evenly from 0 to limit, using size bytes for each attempt.
func upTo(e Engine, limit uint64, size int) (uint64, error) {
	n, err := Bits(e, size)
	if limit&(limit+1) == 0 {
		return n & limit, err
	}
	top := uint64(math.MaxUint64) >> (64 - 8*size)
	for attempts := 0; err == nil && n >= top-top%(limit+1); attempts++ {
		if attempts == MaxAttempts {
			return 0, ErrBiased
		}
		n, err = Bits(e, size)
	}
	return n % (limit + 1), err
}

// Range draws evenly from low to high, both included.
func Range(e Engine, low, high int64) (int64, error) {
	limit, size := uint64(high-low), 4
	if limit > math.MaxUint32 {
		size = 8
	}
	n, err := upTo(e, limit, size)
	return low + int64(n), err
}

// Fill sets every byte of b.
func Fill(e Engine, b []byte) error {
	if _, ok := e.(Secure); ok {
		rand.Read(b)
		return nil
	}
	for len(b) > 0 {
		bits, size := e.Generate()
		if size == 0 {
			return ErrFailed
		}
		var word [8]byte
		binary.LittleEndian.PutUint64(word[:], bits)
		b = b[copy(b, word[:size]):]
	}
	return nil
}

// FillFrom sets every byte of b to one drawn from alphabet.
func FillFrom(e Engine, b []byte, alphabet string) error {
	last := len(alphabet) - 1
	if last > 0xff {
		for i := range b {
			n, err := Range(e, 0, int64(last))
			if err != nil {
				return err
			}
			b[i] = alphabet[n]
		}
		return nil
	}
	mask := last | last>>1
	mask |= mask >> 2
	mask |= mask >> 4
	for failures := 0; len(b) > 0; {
		bits, size := e.Generate()
		if size == 0 {
			return ErrFailed
		}
		for ; size > 0 && len(b) > 0; size, bits = size-1, bits>>8 {
			if i := int(bits) & mask; i <= last {
				b[0], b, failures = alphabet[i], b[1:], 0
			} else if failures++; failures > MaxAttempts {
				return ErrBiased
			}
		}
	}
	return nil
}

// Shuffle permutes items in place.
func Shuffle[T any](e Engine, items []T, checkTime func()) error {
	for i := len(items) - 1; i > 0; i-- {
		if i%(1<<16) == 0 {
			checkTime()
		}
		j, err := Range(e, 0, int64(i))
		if err != nil {
			return err
		}
		items[i], items[j] = items[j], items[i]
	}
	return nil
}

// Pick chooses count of n positions. To draw less it marks those left out when they are fewer.
func Pick(e Engine, n, count int) (chosen []bool, err error) {
	chosen = make([]bool, n)
	mark := count <= n/2
	if !mark {
		count = n - count
		for i := range chosen {
			chosen[i] = true
		}
	}
	for failures := 0; count > 0; {
		i, err := Range(e, 0, int64(n-1))
		if err != nil {
			return nil, err
		}
		if chosen[i] != mark {
			chosen[i], count, failures = mark, count-1, 0
		} else if failures++; failures > MaxAttempts {
			return nil, ErrBiased
		}
	}
	return chosen, nil
}
