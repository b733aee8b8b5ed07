package vm

import (
	"iter"
	"strings"
)

// table is a map that remembers the order of insertion.
type table[T any] struct {
	items map[string]T
	keys  []string
}

func (t *table[T]) get(key string) T { return t.items[key] }

func (t *table[T]) has(key string) bool {
	_, ok := t.items[key]
	return ok
}

// getFolded looks up a case-insensitive name without allocating.
func (t *table[T]) getFolded(name string) T {
	var buf [96]byte
	return t.items[string(appendLower(buf[:0], name))]
}

// reserve makes room in an empty table.
func (t *table[T]) reserve(n int) {
	if n > 0 {
		t.items, t.keys = make(map[string]T, n), make([]string, 0, n)
	}
}

// set keeps key, which must not view a script's string.
func (t *table[T]) set(key string, item T) {
	if t.items == nil {
		t.items = map[string]T{}
	}
	before := len(t.items)
	if t.items[key] = item; len(t.items) > before {
		t.keys = append(t.keys, key)
	}
}

func (t *table[T]) all() iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for i := 0; i < len(t.keys); i++ {
			if !yield(t.keys[i], t.items[t.keys[i]]) {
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
func EqualFold(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) {
		if x, y := a[i], b[i]; x != y && (x|0x20 != y|0x20 || x|0x20-'a' >= 26) {
			return false
		}
	}
	return true
}

func trimRoot(name string) string { return strings.TrimPrefix(name, `\`) }
