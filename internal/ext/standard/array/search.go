package array

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// search gives the first position from pos on whose value matches, or -1.
func search(m *vm.VM, a *value.Array, pos int, needle value.Value, strict bool) int {
	// A string that starts with a letter is not numeric, so == compares its bytes.
	quick := needle.IsInt() || needle.IsString() && (strict || needle.IsPlainKey())
	for ; ; pos++ {
		if quick {
			pos = a.SkipUnequal(pos, needle)
		}
		if pos >= a.End() {
			return -1
		}
		var found bool
		switch v := *a.SlotAt(pos); {
		case quick && v.Tag() == needle.Tag():
			found = v.IsInt() || v.Str().Equal(needle.Str())
		case v.IsUndef():
		case strict:
			found = v.Is(needle.Tag()|value.TagRef) && m.Identical(needle, v)
		default:
			found = m.Equal(needle, v)
		}
		if found {
			return pos
		}
	}
}

//php:func in_array(mixed $needle, array $haystack, bool $strict = false): bool
func inArray(m *vm.VM, needle value.Value, a *value.Array, strict bool) bool {
	return search(m, a, 0, needle, strict) >= 0
}

//php:func array_search(mixed $needle, array $haystack, bool $strict = false): string|int|false
//php:returns keys($haystack)|false
func arraySearch(m *vm.VM, needle value.Value, a *value.Array, strict bool) value.Value {
	if pos := search(m, a, 0, needle, strict); pos >= 0 {
		return a.KeyAt(pos).Retain()
	}
	return value.False
}

//php:func array_key_exists($key, array $array): bool
//php:alias key_exists
func arrayKeyExists(m *vm.VM, key value.Value, a *value.Array) (bool, error) {
	if key.IsNull() {
		m.Raise(vm.EDeprecated, "Using null as the key parameter for array_key_exists() is deprecated, use an empty string instead")
		key = value.EmptyString().Value()
	}
	key, err := m.ArrayKey(key)
	return err == nil && a.Find(key) != nil, err
}

//php:func array_keys(array $array, mixed $filter_value = UNKNOWN, bool $strict = false): array
//php:quiet
//php:returns list<keys($array)>
func arrayKeys(m *vm.VM, a *value.Array, needle value.Value, strict bool) *value.Array {
	if a.Len() == 0 {
		return value.EmptyArray()
	}
	if !needle.IsUndef() {
		keys := m.NewArray(4)
		for pos := search(m, a, 0, needle, strict); pos >= 0; pos = search(m, a, pos+1, needle, strict) {
			m.Append(keys, a.KeyAt(pos).Retain())
		}
		return keys
	}
	keys, slots := m.AllocList(a.Len())
	a.CopyKeysTo(slots)
	return keys
}

// Values is array_values.
//
//php:func array_values(array $array): array
//php:quiet
//php:returns array<int, values($array)>
func Values(m *vm.VM, a *value.Array) *value.Array {
	if list, ok := a.Vector(); ok && a.NextKey() == int64(len(list)) {
		return a.Retain()
	}
	values, slots := m.AllocList(a.Len())
	a.CopyValuesTo(slots)
	return values
}

func keyAt(a *value.Array, pos int) value.Value {
	if pos < 0 || pos >= a.End() {
		return value.Null
	}
	return a.KeyAt(pos).Retain()
}

func valueAt(a *value.Array, pos int, otherwise value.Value) value.Value {
	if pos < 0 || pos >= a.End() {
		return otherwise
	}
	return a.SlotAt(pos).Deref().Retain()
}

//php:func array_key_first(array $array): string|int|null
//php:quiet
//php:returns keys($array)|null
func arrayKeyFirst(a *value.Array) value.Value { return keyAt(a, a.First()) }

//php:func array_key_last(array $array): string|int|null
//php:quiet
//php:returns keys($array)|null
func arrayKeyLast(a *value.Array) value.Value { return keyAt(a, a.SeekBack(a.End())) }

//php:func array_first(array $array): mixed
//php:returns value($array)|null
func arrayFirst(a *value.Array) value.Value { return valueAt(a, a.First(), value.Null) }

//php:func array_last(array $array): mixed
//php:returns value($array)|null
func arrayLast(a *value.Array) value.Value { return valueAt(a, a.SeekBack(a.End()), value.Null) }
