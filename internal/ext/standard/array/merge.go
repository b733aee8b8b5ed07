package array

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func array_merge(array ...$arrays): array
//php:returns array<int|keys($arrays), values($arrays)>
func arrayMerge(m *vm.VM, arrays []value.Value) (*value.Array, error) {
	total, stringKeys, last := 0, false, value.EmptyArray()
	for _, v := range arrays {
		if a := v.Arr(); a.Len() > 0 {
			total, stringKeys, last = total+a.Len(), stringKeys || a.HasStringKey(), a
		}
	}
	switch {
	case total >= maxSize:
		return nil, m.Throw("Error", "The total number of elements must be lower than %d", maxSize)
	case total == last.Len() && pristine(last) && !hasNegativeKey(last):
		return last.Retain(), nil
	case stringKeys:
		merged := m.NewMap(total)
		for _, v := range arrays {
			mergeInto(m, merged, v.Arr())
		}
		return merged, nil
	}
	merged, slots := m.AllocList(total)
	for _, v := range arrays {
		v.Arr().CopyValuesTo(slots)
		slots = slots[v.Arr().Len():]
	}
	return merged, nil
}

func hasNegativeKey(a *value.Array) bool {
	if a.Packed() {
		return false
	}
	for key := range a.Entries() {
		if key.IsInt() && key.Int() < 0 {
			return true
		}
	}
	return false
}

// mergeInto adds from's elements to a, whose int keys count up from 0 and which has room.
func mergeInto(m *vm.VM, a, from *value.Array) {
	pos := 0
	if a.Len() == 0 {
		pos = a.CopyNamed(from, 0, from.Len())
	}
	for ; pos < from.End(); pos++ {
		if v := *from.SlotAt(pos); v.IsUndef() {
			continue
		} else if key := from.KeyAt(pos); key.IsString() {
			m.Set(a, key, v.Copy())
		} else {
			m.Append(a, v.Copy())
		}
	}
}

//php:func array_merge_recursive(array ...$arrays): array
func arrayMergeRecursive(m *vm.VM, arrays []value.Value) (*value.Array, error) {
	if len(arrays) == 0 {
		return value.EmptyArray(), nil
	}
	merged := newFor(m, arrays[0].Arr().Len(), arrays[0].Arr().HasStringKey())
	mergeInto(m, merged, arrays[0].Arr())
	for _, v := range arrays[1:] {
		if err := mergeDeep(m, merged, v.Arr()); err != nil {
			return merged, err
		}
	}
	return merged, nil
}

func mergeDeep(m *vm.VM, a, from *value.Array) error {
	if err := m.Descend(); err != nil {
		return err
	}
	defer m.Ascend()
	for key, source := range from.Entries() {
		var err error
		if key.IsInt() {
			err = push(m, a, source.Copy())
		} else if slot := a.Find(key); slot == nil {
			*m.NewSlot(a, key) = source.Copy()
		} else {
			err = mergeElement(m, slot, source.Deref())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mergeElement makes slot hold an array of what it holds and v.
func mergeElement(m *vm.VM, slot *value.Value, v value.Value) error {
	old := slot.Deref()
	if old.IsArray() {
		if !old.Arr().Enter() {
			return m.Throw("Error", "Recursion detected")
		}
		defer m.Release(old.Retain())
		defer old.Arr().Leave()
	}
	if old.IsNull() {
		m.Store(slot, m.NewList(value.Null).Value())
	} else {
		m.Store(slot, m.ToArray(old).Value())
	}
	target := m.Writable(slot)
	if !v.Is(value.TagArray | value.TagObject) {
		return push(m, target, v.Retain())
	}
	from := m.ToArray(v)
	defer m.ReleaseArray(from)
	return mergeDeep(m, target, from)
}

//php:func array_replace(array $array, array ...$replacements): array
func arrayReplace(m *vm.VM, a *value.Array, replacements []value.Value) *value.Array {
	result := a.Value().Retain()
	for _, v := range replacements {
		from := v.Arr()
		for pos := from.Seek(0); pos < from.End(); pos = from.Seek(pos + 1) {
			m.Set(m.Writable(&result), from.KeyAt(pos), from.SlotAt(pos).Copy())
		}
	}
	return result.Arr()
}

//php:func array_replace_recursive(array $array, array ...$replacements): array
func arrayReplaceRecursive(m *vm.VM, a *value.Array, replacements []value.Value) (*value.Array, error) {
	result := m.Dup(a)
	for _, v := range replacements {
		if err := replaceDeep(m, result, v.Arr()); err != nil {
			return result, err
		}
	}
	return result, nil
}

func replaceDeep(m *vm.VM, a, from *value.Array) error {
	if err := m.Descend(); err != nil {
		return err
	}
	defer m.Ascend()
	for pos := range from.End() {
		source := from.SlotAt(pos)
		if source.IsUndef() {
			continue
		}
		slot, inner := a.TrySlot(from.KeyAt(pos)), source.Deref()
		if slot == nil {
			slot = m.Slot(a, from.KeyAt(pos))
		}
		if !inner.IsArray() || !slot.Deref().IsArray() {
			m.Store(slot, source.Copy())
			continue
		}
		if *slot == inner && (inner.Arr().Len() == 0 || inner.RefCount() < 0) {
			continue // it would replace itself, and has no reference to undo
		}
		if !inner.Arr().Enter() {
			return m.Throw("Error", "Recursion detected")
		}
		*slot = m.Unwrap(*slot)
		err := replaceDeep(m, m.Writable(slot), inner.Arr())
		if inner.Arr().Leave(); err != nil {
			return err
		}
	}
	return nil
}
