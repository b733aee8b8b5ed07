package array

import (
	"github.com/tusker-php/tusker/internal/ext/random"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func array_push(array &$array, mixed ...$values): int
func arrayPush(m *vm.VM, r *value.Ref, values []value.Value) (int, error) {
	a := m.Writable(&r.Val)
	for _, v := range values {
		if err := push(m, a, v.Retain()); err != nil {
			return 0, err
		}
	}
	return a.Len(), nil
}

//php:func array_pop(array &$array): mixed
func arrayPop(m *vm.VM, r *value.Ref) value.Value {
	if r.Val.Arr().Len() == 0 {
		return value.Null
	}
	return m.Unwrap(m.Pop(m.Writable(&r.Val)))
}

//php:func array_shift(array &$array): mixed
func arrayShift(m *vm.VM, r *value.Ref) value.Value {
	if r.Val.Arr().Len() == 0 {
		return value.Null
	}
	return m.Unwrap(m.Shift(m.Writable(&r.Val)))
}

//php:func array_unshift(array &$array, mixed ...$values): int
func arrayUnshift(m *vm.VM, r *value.Ref, values []value.Value) int {
	a := m.Writable(&r.Val)
	m.ReleaseArray(m.Splice(a, 0, 0, len(values)))
	for i, v := range values {
		*a.SlotAt(i) = v.Retain()
	}
	return a.Len()
}

// span clamps an offset and a length, either of which may count from the end.
func span(size int, offset int64, length vm.Opt[int64]) (start, n int) {
	total := int64(size)
	if offset < 0 {
		offset = max(total+offset, 0)
	}
	offset = min(offset, total)
	count := length.Or(total)
	if count < 0 {
		count = max(total-offset+count, 0)
	}
	return int(offset), int(min(count, total-offset))
}

//php:func array_splice(array &$array, int $offset, ?int $length = null, mixed $replacement = []): array
func arraySplice(m *vm.VM, r *value.Ref, offset int64, length vm.Opt[int64], replacement value.Value) (*value.Array, error) {
	with := m.ToArray(replacement)
	defer m.ReleaseArray(with)
	if !r.Val.IsArray() { // a warning's handler replaced it
		return nil, m.Throw("Error", "Array was modified during array_splice operation")
	}
	a := m.Writable(&r.Val)
	pos, n := span(a.Len(), offset, length)
	removed := m.Splice(a, pos, n, with.Len())
	for _, slot := range with.Entries() {
		*a.SlotAt(pos) = slot.Copy()
		pos++
	}
	return removed, nil
}

// replace takes a and makes it the variable's array, where a foreach goes on.
func replace(m *vm.VM, slot *value.Value, a *value.Array) {
	if slot.IsArray() && a.Unique() {
		m.InheritCursors(slot.Arr(), a)
	}
	m.Store(slot, a.Value())
}

//php:func shuffle(array &$array): true
func shuffle(m *vm.VM, r *value.Ref) error {
	shuffled, err := random.ShuffleArray(m, random.Default(m), r.Val.Arr())
	if err == nil {
		replace(m, &r.Val, shuffled)
	}
	return err
}

//php:func array_rand(array $array, int $num = 1): array|string|int
func arrayRand(m *vm.VM, a *value.Array, n int64) (value.Value, error) {
	return random.PickKeys(m, random.Default(m), a, n)
}
