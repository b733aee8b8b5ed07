package array

import (
	"math"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	CASE_LOWER = 0
	CASE_UPPER = 1
)

//php:func array_slice(array $array, int $offset, ?int $length = null, bool $preserve_keys = false): array
//php:returns array<int|keys($array), values($array)>
func arraySlice(m *vm.VM, a *value.Array, offset int64, length vm.Opt[int64], keepKeys bool) *value.Array {
	start, n := span(a.Len(), offset, length)
	if n == 0 {
		return value.EmptyArray()
	}
	if list, ok := a.Vector(); ok && (!keepKeys || start == 0) {
		if n == len(list) && pristine(a) {
			return a.Retain()
		}
		return listOf(m, list[start:start+n])
	}
	pos := start
	if a.Len() != a.End() {
		for pos = a.Seek(0); start > 0; start-- {
			pos = a.Seek(pos + 1)
		}
	}
	part := newFor(m, n, keepKeys || !a.Packed() && a.KeyAt(pos).IsString())
	for pos = a.Seek(part.CopyNamed(a, pos, n)); part.Len() < n; pos = a.Seek(pos + 1) {
		carry(m, part, a, pos, keepKeys)
	}
	return part
}

func listOf(m *vm.VM, values []value.Value) *value.Array {
	list, slots := m.AllocList(len(values))
	value.CopyValues(slots, values)
	return list
}

//php:func array_chunk(array $array, int $length, bool $preserve_keys = false): array
func arrayChunk(m *vm.VM, a *value.Array, length int64, keepKeys bool) (*value.Array, error) {
	if length < 1 {
		return nil, m.ValueError(2, "must be greater than 0")
	}
	if a.Len() == 0 {
		return value.EmptyArray(), nil
	}
	size := int(min(length, int64(a.Len())))
	chunks := m.NewArray((a.Len()-1)/size + 1)
	if list, ok := a.Vector(); ok && !keepKeys {
		for at := 0; at < len(list); at += size {
			chunks.TryAppend(listOf(m, list[at:min(at+size, len(list))]).Value())
		}
		return chunks, nil
	}
	for pos := a.Seek(0); pos < a.End(); {
		chunk := newFor(m, size, keepKeys)
		m.Append(chunks, chunk.Value())
		for ; chunk.Len() < size && pos < a.End(); pos = a.Seek(pos + 1) {
			if keepKeys {
				carry(m, chunk, a, pos, true)
			} else {
				m.Append(chunk, a.SlotAt(pos).Copy())
			}
		}
	}
	return chunks, nil
}

//php:func array_reverse(array $array, bool $preserve_keys = false): array
//php:quiet
//php:returns array<int|keys($array), values($array)>
func arrayReverse(m *vm.VM, a *value.Array, keepKeys bool) *value.Array {
	if list, ok := a.Vector(); ok && !keepKeys {
		reversed, slots := m.AllocList(len(list))
		for i, v := range list {
			slots[len(slots)-1-i] = v.Copy()
		}
		return reversed
	}
	reversed := newFor(m, a.Len(), keepKeys || a.HasStringKey())
	for pos := a.SeekBack(a.End()); pos >= 0; pos = a.SeekBack(pos - 1) {
		carry(m, reversed, a, pos, keepKeys)
	}
	return reversed
}

//php:func array_pad(array $array, int $length, mixed $value): array
func arrayPad(m *vm.VM, a *value.Array, length int64, v value.Value) (*value.Array, error) {
	if length < -maxSize || length > maxSize {
		return nil, m.ValueError(2, "must not exceed the maximum allowed array size")
	}
	size := int(max(length, -length))
	if size <= a.Len() {
		return a.Retain(), nil
	}
	if !a.HasStringKey() {
		padded, slots := m.AllocList(size)
		if length < 0 {
			fill(slots[:size-a.Len()], v)
			a.CopyValuesTo(slots[size-a.Len():])
		} else {
			a.CopyValuesTo(slots)
			fill(slots[a.Len():], v)
		}
		return padded, nil
	}
	padded := m.NewMap(size)
	for length < 0 && padded.Len() < size-a.Len() {
		m.Append(padded, v.Retain())
	}
	mergeInto(m, padded, a)
	for padded.Len() < size {
		m.Append(padded, v.Retain())
	}
	return padded, nil
}

func fill(slots []value.Value, v value.Value) {
	if !v.Is(value.TagCounted) {
		for i := range slots {
			slots[i] = v
		}
		return
	}
	for i := range slots {
		slots[i] = v.Retain()
	}
}

//php:func array_fill(int $start_index, int $count, mixed $value): array
//php:returns fill($start_index, $count, $value)
func arrayFill(m *vm.VM, start, n int64, v value.Value) (*value.Array, error) {
	switch {
	case n < 0:
		return nil, m.ValueError(2, "must be greater than or equal to 0")
	case n == 0:
		return value.EmptyArray(), nil
	case n >= maxSize:
		return nil, m.ValueError(2, "is too large")
	case start > math.MaxInt64-n+1:
		return nil, m.NoNextKey()
	case start == 0:
		a, slots := m.AllocList(int(n))
		fill(slots, v)
		return a, nil
	}
	var a *value.Array
	if start > 0 && start < n {
		a = m.NewArray(int(start + n))
	} else {
		a = m.NewMap(int(n))
	}
	for i := range n {
		*m.NewSlot(a, value.Int(start+i)) = v.Retain()
	}
	return a, nil
}

// vectorOf gives the values of a list without holes, and nil for any other array.
func vectorOf(a *value.Array) []value.Value {
	if list, ok := a.Vector(); ok {
		return list
	}
	return nil
}

// newKeyedBy makes an empty array with room for n elements, whose first key will be first.
func newKeyedBy(m *vm.VM, n int, first value.Value) *value.Array {
	return newFor(m, n, !first.IsInt() || uint64(first.Int()) > 1)
}

func firstValue(a *value.Array) value.Value {
	if a.Len() == 0 {
		return value.Int(0)
	}
	return *a.SlotAt(a.Seek(0))
}

//php:func array_fill_keys(array $keys, mixed $value): array
//php:returns array<int|string, $value>
func arrayFillKeys(m *vm.VM, keys *value.Array, v value.Value) *value.Array {
	a := newKeyedBy(m, keys.Len(), firstValue(keys))
	for pos := m.SetNames(a, vectorOf(keys), []value.Value{v}); pos < keys.End(); pos++ {
		if key := *keys.SlotAt(pos); key.IsPlainKey() {
			m.Set(a, key, v.Retain())
		} else if !key.IsUndef() {
			setByText(m, a, key.Deref(), v.Retain())
		}
	}
	return a
}

//php:func array_combine(array $keys, array $values): array
func arrayCombine(m *vm.VM, keys, values *value.Array) (*value.Array, error) {
	if keys.Len() != values.Len() {
		return nil, m.ValueError(1, "and argument #2 ($values) must have the same number of elements")
	}
	a, done := newKeyedBy(m, keys.Len(), firstValue(keys)), 0
	if list := vectorOf(values); list != nil {
		done = m.SetNames(a, vectorOf(keys), list)
	}
	for at, pos := done, done-1; at < keys.End(); at++ {
		key := *keys.SlotAt(at)
		if key.IsUndef() {
			continue
		}
		for pos++; values.SlotAt(pos).IsUndef(); {
			pos++
		}
		if v := values.SlotAt(pos).Copy(); key.IsPlainKey() {
			m.Set(a, key, v)
		} else {
			setByText(m, a, key.Deref(), v)
		}
	}
	return a, nil
}

// exactKey lends the key that an int or a string stands for, or gives Undef.
func exactKey(v value.Value) value.Value {
	switch {
	case v.IsString():
		return v.Str().Key()
	case v.IsInt():
		return v
	}
	return value.Undef
}

//php:func array_flip(array $array): array
//php:returns array<int|string, keys($array)>
func arrayFlip(m *vm.VM, a *value.Array) *value.Array {
	flipped := newKeyedBy(m, a.Len(), firstValue(a))
	for pos := m.SetNames(flipped, vectorOf(a), nil); pos < a.End(); pos++ {
		v := *a.SlotAt(pos)
		if v.IsUndef() {
			continue
		} else if !v.IsPlainKey() {
			v = exactKey(v.Deref())
		}
		if v.IsUndef() {
			m.Warn("Can only flip string and integer values, entry skipped")
		} else {
			m.Set(flipped, v, a.KeyAt(pos).Retain())
		}
	}
	return flipped
}

//php:func array_count_values(array $array): array
//php:returns array<int|string, length>
func arrayCountValues(m *vm.VM, a *value.Array) *value.Array {
	counts := m.NewMap(min(a.Len(), 32))
	for v := range a.Values() {
		if m.CheckTime(); !v.IsPlainKey() {
			v = exactKey(v)
		}
		if v.IsUndef() {
			m.Warn("Can only count string and integer values, entry skipped")
		} else if slot := m.Slot(counts, v); slot.IsInt() {
			*slot = value.Int(slot.Int() + 1)
		} else {
			*slot = value.Int(1)
		}
	}
	return counts
}

//php:func array_change_key_case(array $array, int $case = CASE_LOWER): array
func arrayChangeKeyCase(m *vm.VM, a *value.Array, to int64) *value.Array {
	first := byte('A')
	if to != CASE_LOWER {
		first = 'a'
	}
	changed := newLike(m, a)
	for key, slot := range a.Entries() {
		if key.IsString() {
			key = swapCase(m, key.Str(), first).Value()
		}
		m.Set(changed, key, slot.Copy())
		m.Release(key)
	}
	return changed
}

// swapCase changes the case of the 26 letters from first on.
func swapCase(m *vm.VM, s *value.String, first byte) *value.String {
	for i, c := range s.Bytes() {
		if c-first >= 26 {
			continue
		}
		swapped := m.AllocString(s.Len())
		text := swapped.Bytes()
		for copy(text, s.View()); i < len(text); i++ {
			if text[i]-first < 26 {
				text[i] ^= 0x20
			}
		}
		return swapped
	}
	return s.Retain()
}

//php:func array_column(array $array, string|int|null $column_key, string|int|null $index_key = null): array
func arrayColumn(m *vm.VM, rows *value.Array, name, index value.Value) *value.Array {
	result := newFor(m, rows.Len(), !index.IsNull())
	name, index = exactKey(name), exactKey(index)
	var namePos, indexPos int
	for pos := range rows.End() {
		row := rows.SlotAt(pos).Deref()
		if row.IsUndef() {
			continue
		}
		if row.IsArray() { // rows mostly have their keys where the one before did
			v, key := row.Arr().Near(name, namePos), row.Arr().Near(index, indexPos)
			if v != nil && index.IsUndef() && result.TryAppend(v.Deref()) {
				v.Deref().Retain()
				continue
			} else if v != nil && key != nil && key.Is(value.TagInt|value.TagString) {
				m.Set(result, exactKey(*key), v.Deref().Retain())
				continue
			}
		}
		var v, key value.Value
		if row.Retain(); name.IsUndef() { // a magic method may overwrite the element
			v = row.Retain()
		} else {
			v = cell(m, row, name, &namePos)
		}
		if !index.IsUndef() && !v.IsUndef() {
			key = cell(m, row, index, &indexPos)
		}
		if m.Release(row); v.IsUndef() {
			continue
		}
		if key.IsUndef() {
			if !m.Append(result, v) {
				m.Release(v)
			}
		} else if at, err := m.ArrayKey(key); err == nil {
			m.Set(result, at, v)
		} else {
			m.Release(v)
		}
		if m.Release(key); m.Exception() != nil {
			break
		}
	}
	return result
}

// cell gives an element or a property of a row, or Undef. It leaves an element's position in pos.
func cell(m *vm.VM, row, key value.Value, pos *int) value.Value {
	if row.IsArray() {
		slot := row.Arr().Find(key)
		if slot == nil {
			return value.Undef
		}
		*pos = row.Arr().PositionOf(slot)
		return slot.Deref().Retain()
	}
	if !row.IsObject() {
		return value.Undef
	}
	o, name, scope := row.Obj(), m.ToString(key), m.Scope()
	v := value.Undef
	if m.HasProperty(o, name, scope, vm.PropExists) || m.HasProperty(o, name, scope, vm.PropIsset) {
		v = m.Unwrap(m.ReadProperty(o, name, scope, bytecode.Plain))
	}
	m.ReleaseString(name)
	return v
}
