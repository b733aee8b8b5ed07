// Package array holds PHP's array functions.
//
//php:extension standard
package array

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	COUNT_NORMAL    = 0
	COUNT_RECURSIVE = 1
)

// maxSize is the length at which PHP's functions refuse to build an array.
const maxSize = 1 << 30

// pristine reports whether a copy of a, made element by element, would also have
// a's internal pointer and next key, so that a can stand in for it.
func pristine(a *value.Array) bool {
	if list, ok := a.Vector(); ok {
		return a.Pointer() == 0 && a.NextKey() == int64(len(list))
	}
	return a.NextKey() == 0 && a.Pointer() == a.Seek(0)
}

// newLike makes an empty array with room for the keys of a.
func newLike(m *vm.VM, a *value.Array) *value.Array {
	if a.Packed() {
		return m.NewArray(a.End())
	}
	return m.NewMap(a.Len())
}

// newFor makes an empty array with room for n elements, under string keys or not.
func newFor(m *vm.VM, n int, stringKeys bool) *value.Array {
	if stringKeys {
		return m.NewMap(n)
	}
	return m.NewArray(n)
}

// carry copies the element of from at a position to a, which does not have its
// key. An int key is replaced by the next one unless keepInts is set.
func carry(m *vm.VM, a, from *value.Array, pos int, keepInts bool) {
	if v := from.SlotAt(pos).Copy(); keepInts || from.KeyAt(pos).IsString() {
		m.AddFrom(a, from, pos, v)
	} else {
		m.Append(a, v)
	}
}

// push takes v and appends it, or throws.
func push(m *vm.VM, a *value.Array, v value.Value) error {
	if m.Append(a, v) {
		return nil
	}
	m.Release(v)
	return m.NoNextKey()
}

// setByText takes v and stores it under the key that any value's text spells.
func setByText(m *vm.VM, a *value.Array, key, v value.Value) {
	if key.IsString() {
		m.Set(a, key.Str().Key(), v)
		return
	}
	key = textKey(m, key)
	m.Set(a, key, v)
	m.Release(key)
}

// textKey gives the owned key that v's text spells. Two values have the same one
// just if they are equal as strings.
func textKey(m *vm.VM, v value.Value) value.Value {
	if v.IsInt() {
		return v
	}
	s := m.ToString(v)
	key := s.Key()
	if key.IsInt() {
		m.ReleaseString(s)
	}
	return key
}

// keepIf gives the elements, with their keys, that pass a test. It stops at an exception.
func keepIf(m *vm.VM, a *value.Array, test func(pos int, v value.Value) bool) *value.Array {
	var small [8]uint64
	kept, n := value.NewSelection(a, &small), 0
	for pos, end := 0, a.End(); pos < end; pos++ {
		if v := *a.SlotAt(pos); v.IsUndef() {
			continue
		} else if test(pos, v) {
			kept.Add(pos)
			n++
		}
		if m.CheckTime(); m.Exception() != nil {
			break
		}
	}
	return selected(m, a, kept, n)
}

// selected gives the n selected elements of a.
func selected(m *vm.VM, a *value.Array, s value.Selection, n int) *value.Array {
	if n == a.Len() && pristine(a) {
		return a.Retain()
	}
	return m.Select(a, s)
}

//php:func count(Countable|array $value, int $mode = COUNT_NORMAL): int
//php:alias sizeof
//php:quiet
//php:returns count($value, $mode)
func count(m *vm.VM, v value.Value, mode int64) (int64, error) {
	switch {
	case mode != COUNT_NORMAL && mode != COUNT_RECURSIVE:
		return 0, m.ValueError(2, "must be either COUNT_NORMAL or COUNT_RECURSIVE")
	case v.IsObject():
		n, _ := m.Count(v.Obj())
		return n, nil
	case mode == COUNT_RECURSIVE:
		return CountRecursive(m, v.Arr()), nil
	}
	return int64(v.Arr().Len()), nil
}

// CountRecursive counts the elements of a and of the arrays in it.
func CountRecursive(m *vm.VM, a *value.Array) int64 {
	if m.Descend() != nil {
		return 0
	}
	defer m.Ascend()
	if !a.Enter() {
		m.Warn("Recursion detected")
		return 0
	}
	a.Retain()
	n := int64(a.Len())
	for v := range a.Values() {
		if v.IsArray() {
			n += CountRecursive(m, v.Arr())
		}
	}
	a.Leave()
	m.ReleaseArray(a)
	return n
}

//php:func array_is_list(array $array): bool
//php:quiet
func arrayIsList(a *value.Array) bool { return a.IsList() }
