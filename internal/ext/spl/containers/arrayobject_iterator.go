package containers

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// here lends the current key and slot. The slot is nil at the end.
func (w *wrapper) here() (value.Value, *value.Value) {
	t := w.table()
	if t.owner == nil {
		a := t.root.backing.Arr()
		if w.pos = a.Seek(w.pos); w.pos >= a.End() {
			return value.Null, nil
		}
		return a.KeyAt(w.pos), a.SlotAt(w.pos)
	}
	w.pos = t.seek(w.pos)
	return t.at(w.pos)
}

//php:method ArrayIterator public function rewind(): ~void
func (w *wrapper) rewind(*vm.VM) error {
	w.pos = 0
	return nil
}

//php:method ArrayIterator public function current(): ~mixed
func (w *wrapper) current(*vm.VM) (value.Value, error) {
	if _, slot := w.here(); slot != nil {
		return slot.Deref().Retain(), nil
	}
	return value.Null, nil
}

//php:method ArrayIterator public function key(): ~string|int|null
func (w *wrapper) key(*vm.VM) (value.Value, error) {
	key, _ := w.here()
	return key.Retain(), nil
}

//php:method ArrayIterator public function next(): ~void
func (w *wrapper) next(*vm.VM) error {
	if _, slot := w.here(); slot != nil {
		w.pos++
	}
	return nil
}

//php:method ArrayIterator public function valid(): ~bool
func (w *wrapper) valid(*vm.VM) (bool, error) {
	_, slot := w.here()
	return slot != nil, nil
}

//php:method ArrayIterator public function seek(int $offset): ~void
func (w *wrapper) seek(m *vm.VM, index int64) error {
	if t := w.table(); index >= 0 && t.owner == nil {
		w.pos = nthPosition(t.array(), int(index))
	} else if index >= 0 {
		w.pos = 0
		for range min(index, int64(w.count())) {
			_ = w.next(m)
		}
	}
	if _, slot := w.here(); slot == nil || index < 0 {
		return m.Throw("OutOfBoundsException", "Seek position %d is out of range", index)
	}
	return nil
}

func iterateWrapper(m *vm.VM, o *value.Object, byRef bool) vm.Iterator {
	if vm.ClassOf(o).GetIterator != nil || !iteratesItself(o) {
		return nil
	}
	it := wrapperLoop{wrapperOf(m, o.Retain())}
	if byRef {
		return referenceLoop{it}
	}
	return valueLoop{it}
}

// wrapperLoop is a foreach. As a single pointer, it costs no allocation.
type wrapperLoop struct{ wrapper *wrapper }

func (it wrapperLoop) Rewind(m *vm.VM) error                 { return it.wrapper.rewind(m) }
func (it wrapperLoop) Valid(m *vm.VM) (bool, error)          { return it.wrapper.valid(m) }
func (it wrapperLoop) Current(m *vm.VM) (value.Value, error) { return it.wrapper.current(m) }
func (it wrapperLoop) Key(m *vm.VM) (value.Value, error)     { return it.wrapper.key(m) }
func (it wrapperLoop) Next(m *vm.VM) error                   { return it.wrapper.next(m) }
func (it wrapperLoop) Free(m *vm.VM)                         { m.Release(it.wrapper.object.Value()) }
func (it wrapperLoop) Trace(visit func(value.Value))         { visit(it.wrapper.object.Value()) }

// valueLoop is a foreach by value.
type valueLoop struct{ wrapperLoop }

func (it valueLoop) Entries() *value.Object { return it.wrapper.object }

func (it valueLoop) Step(m *vm.VM, first, wantKey bool) (key, v value.Value) {
	w := it.wrapper
	if !first {
		_ = w.next(m)
	}
	lent, slot := w.here()
	if slot == nil {
		return key, v
	} else if wantKey {
		key = lent.Retain()
	}
	return key, slot.Deref().Retain()
}

func nextEntry(m *vm.VM, o *value.Object, first bool) (*value.Array, int) {
	w := m.Lookup(o.State).(*wrapper)
	t := w.table()
	if t.owner != nil {
		return nil, 0
	}
	a := t.root.backing.Arr()
	switch {
	case a.Len() == a.End(): // no holes to pass
		if !first && w.pos < a.End() {
			w.pos++
		}
	case first:
		w.pos = a.Seek(w.pos)
	default:
		_ = w.next(m)
		w.pos = a.Seek(w.pos)
	}
	if w.pos >= a.End() {
		return a, -1
	}
	return a, w.pos
}

// referenceLoop is a foreach by reference.
type referenceLoop struct{ wrapperLoop }

func (it referenceLoop) Current(m *vm.VM) (value.Value, error) {
	t := it.wrapper.table()
	t.writable(m)
	key, slot := it.wrapper.here()
	if slot == nil {
		return value.Null, nil
	}
	if p := t.property(key); p != nil && p.Is(bytecode.Readonly) {
		return value.Undef, m.Throw("Error", "Cannot acquire reference to readonly property %s", p.FullName())
	} else if !slot.IsRef() {
		m.BindType(m.MakeRef(slot), p, t.owner)
	}
	return slot.Retain(), nil
}

//php:class class RecursiveArrayIterator extends ArrayIterator implements RecursiveIterator
//php:member public const int CHILD_ARRAYS_ONLY = 4

//php:method RecursiveArrayIterator public function hasChildren(): ~bool
func (w *wrapper) hasChildren() bool {
	_, slot := w.here()
	return slot != nil && (slot.Deref().IsArray() || slot.Deref().IsObject() && w.flags&childArraysOnly == 0)
}

//php:method RecursiveArrayIterator public function getChildren(): ~?RecursiveArrayIterator
func (w *wrapper) getChildren(m *vm.VM) (*value.Object, error) {
	_, slot := w.here()
	if slot == nil {
		return nil, nil
	}
	class, v := vm.ClassOf(w.object), slot.Deref()
	switch {
	case v.IsObject() && w.flags&childArraysOnly != 0:
		return nil, nil
	case v.IsObject() && vm.ClassOf(v.Obj()).Extends(class):
		return v.Obj().Retain(), nil
	}
	if v.IsArray() && class.Extension != nil { // no script's constructor to run
		o, err := m.Instantiate(class)
		if err == nil {
			child := wrapperOf(m, o)
			child.backing, child.flags = v.Retain(), w.flags
		}
		return o, err
	}
	defer m.Release(v.Retain())
	return m.Construct(class, nil, v, value.Int(w.flags))
}
