package array

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// A motion gives the new position of an array's internal pointer.
type motion func(a *value.Array, pos int) int

func toFirst(a *value.Array, _ int) int { return a.First() }

func toLast(a *value.Array, _ int) int { return toPrevious(a, -1) }

func toNext(a *value.Array, pos int) int {
	if pos < a.End() {
		return a.Seek(pos + 1)
	}
	return pos
}

// toPrevious goes from -1 to the last element, and from the first one past the end.
func toPrevious(a *value.Array, pos int) int {
	if pos >= a.End() {
		return pos
	}
	if pos < 0 {
		pos = a.End()
	}
	if pos = a.SeekBack(pos - 1); pos < 0 {
		return a.End()
	}
	return pos
}

// move moves the internal pointer and gives the value there.
func move(m *vm.VM, r *value.Ref, to motion) value.Value {
	if r.Val.IsObject() {
		return moveInObject(m, r.Val.Obj(), to, false)
	}
	a := r.Val.Arr()
	from := a.Pointer()
	pos := to(a, from)
	if pos != from { // a shared array is copied only if it has to change
		a = m.Writable(&r.Val)
		a.SetPointer(pos)
	}
	return valueAt(a, pos, value.False)
}

// moveInObject walks the visible properties. The table of dynamic ones keeps the position.
func moveInObject(m *vm.VM, o *value.Object, to motion, wantKey bool) value.Value {
	defer m.Release(o.Retain().Value())
	m.Deprecate("Calling %s() on an object is deprecated", m.ActiveName())
	props := m.VisibleProperties(o, nil)
	defer m.ReleaseArray(props)
	pos := 0
	if dynamic := o.Dynamic(); dynamic != nil {
		pos = dynamic.Pointer()
	}
	if to != nil {
		pos = to(props, pos)
		m.WritableDynamic(o).SetPointer(pos)
	}
	if !wantKey {
		return valueAt(props, pos, value.False)
	}
	key := keyAt(props, pos)
	if key.IsInt() {
		return m.ToString(key).Value()
	}
	return key
}

//php:func end(object|array &$array): mixed
func end(m *vm.VM, r *value.Ref) value.Value { return move(m, r, toLast) }

//php:func prev(object|array &$array): mixed
func prev(m *vm.VM, r *value.Ref) value.Value { return move(m, r, toPrevious) }

//php:func next(object|array &$array): mixed
func next(m *vm.VM, r *value.Ref) value.Value { return move(m, r, toNext) }

//php:func reset(object|array &$array): mixed
func reset(m *vm.VM, r *value.Ref) value.Value { return move(m, r, toFirst) }

//php:func current(object|array $array): mixed
//php:alias pos
func current(m *vm.VM, v value.Value) value.Value {
	if v.IsObject() {
		return moveInObject(m, v.Obj(), nil, false)
	}
	return valueAt(v.Arr(), v.Arr().Pointer(), value.False)
}

//php:func key(object|array $array): string|int|null
func currentKey(m *vm.VM, v value.Value) value.Value {
	if v.IsObject() {
		return moveInObject(m, v.Obj(), nil, true)
	}
	return keyAt(v.Arr(), v.Arr().Pointer())
}
