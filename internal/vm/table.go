package vm

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
)

// table maps names to items and remembers the order of insertion. Its hash
// ignores case, so that a lookup in any spelling needs no folded copy.
type table[T any] struct {
	entries []tableEntry[T]
	index   []uint32 // open-addressed, at most half full: an entry's position plus one
}

type tableEntry[T any] struct {
	key  string
	hash uint32
	item T
}

// hashName is seeded, and the same for names that differ only in case.
func hashName(name string) uint32 {
	b, n := value.BytesOf(name), len(name)
	h, last := value.Seeds[0]+uint64(n), uint64(0)
	switch {
	case n >= 8:
		for ; len(b) > 16; b = b[16:] { // paths are long, and this halves the chain of products
			hi, lo := bits.Mul64(h^(binary.LittleEndian.Uint64(b)|caseBits), value.Seeds[1]^(binary.LittleEndian.Uint64(b[8:])|caseBits))
			h = hi ^ lo
		}
		if len(b) > 8 {
			h = mixFolded(h, binary.LittleEndian.Uint64(b))
		}
		last = binary.LittleEndian.Uint64(value.BytesOf(name)[n-8:])
	case n >= 4:
		last = uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[n-4:]))<<32
	case n > 0:
		last = uint64(b[0]) | uint64(b[n/2])<<8 | uint64(b[n-1])<<16
	}
	return uint32(mixFolded(h, last))
}

const caseBits = 0x20202020_20202020

func mixFolded(h, word uint64) uint64 {
	hi, lo := bits.Mul64(h^(word|caseBits), value.Seeds[1])
	return hi ^ lo
}

// lowerWord folds the ASCII letters among eight bytes.
func lowerWord(x uint64) uint64 {
	const ones = 0x0101010101010101
	low := x & (0x7f * ones)
	return x | (low+(0x80-'A')*ones)&^(low+(0x7f-'Z')*ones)&^x&(0x80*ones)>>2
}

func (t *table[T]) find(key string, hash uint32, fold bool) *tableEntry[T] {
	if len(t.index) == 0 {
		return nil
	}
	mask := uint32(len(t.index) - 1)
	for i := hash & mask; t.index[i] != 0; i = (i + 1) & mask {
		if e := &t.entries[t.index[i]-1]; e.hash == hash && (fold && EqualFold(e.key, key) || !fold && e.key == key) {
			return e
		}
	}
	return nil
}

func (t *table[T]) get(key string) (item T) {
	if e := t.find(key, hashName(key), false); e != nil {
		return e.item
	}
	return item
}

func (t *table[T]) has(key string) bool { return t.find(key, hashName(key), false) != nil }

// getFolded looks up a case-insensitive name.
func (t *table[T]) getFolded(name string) (item T) {
	if e := t.find(name, hashName(name), true); e != nil {
		return e.item
	}
	return item
}

// reserve makes room for n items in all.
func (t *table[T]) reserve(n int) {
	if 2*n <= len(t.index) {
		return
	}
	t.entries = append(make([]tableEntry[T], 0, n), t.entries...)
	t.index = make([]uint32, 1<<bits.Len(uint(2*n-1)))
	for pos := range t.entries {
		t.link(pos)
	}
}

func (t *table[T]) link(pos int) {
	mask := uint32(len(t.index) - 1)
	i := t.entries[pos].hash & mask
	for t.index[i] != 0 {
		i = (i + 1) & mask
	}
	t.index[i] = uint32(pos + 1)
}

// set keeps key, which must not view a script's string.
func (t *table[T]) set(key string, item T) {
	hash := hashName(key)
	if e := t.find(key, hash, false); e != nil {
		e.item = item
		return
	}
	n := len(t.entries)
	if 2*n >= len(t.index) {
		t.reserve(max(2*n, 4))
	}
	t.entries = append(t.entries, tableEntry[T]{key, hash, item})
	t.link(n)
}

func (t *table[T]) all() iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for i := 0; i < len(t.entries); i++ {
			if !yield(t.entries[i].key, t.entries[i].item) {
				return
			}
		}
	}
}

func (t *table[T]) values() iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, item := range t.all() {
			if !yield(item) {
				return
			}
		}
	}
}

func appendLower(dst []byte, s string) []byte {
	start := len(dst)
	dst = append(dst, s...)
	for i, c := range dst[start:] {
		if c-'A' < 26 {
			dst[start+i] = c + 'a' - 'A'
		}
	}
	return dst
}

// Lower folds ASCII letters, as PHP does for names. The result is a fresh string.
func Lower(s string) string {
	var buf [96]byte
	return string(appendLower(buf[:0], s))
}

// EqualFold compares names as PHP does: ASCII letters without their case.
func EqualFold(a, b string) bool { return len(a) == len(b) && sameFolded(a, b) }

func sameFolded(a, b string) bool {
	if n := len(a); n >= 8 {
		same := func(i int) bool {
			x, y := binary.LittleEndian.Uint64(value.BytesOf(a)[i:]), binary.LittleEndian.Uint64(value.BytesOf(b)[i:])
			return x == y || lowerWord(x) == lowerWord(y)
		}
		for i := 0; i+8 < n; i += 8 {
			if !same(i) {
				return false
			}
		}
		return same(n - 8)
	}
	for i := range len(a) {
		if x, y := a[i], b[i]; x != y && (x|0x20 != y|0x20 || x|0x20-'a' >= 26) {
			return false
		}
	}
	return true
}

func trimRoot(name string) string { return strings.TrimPrefix(name, `\`) }
