// Package iterator holds InternalIterator, the object that the getIterator method of a builtin
// class returns.
//
//php:extension Core
package iterator

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class final class InternalIterator implements Iterator
//php:handlers handlers
var handlers = vm.Handlers{NoClone: true, NotSerializable: true, Iterate: iterate}

// loop lets foreach reach the bodies of the methods without building frames.
type loop struct{ object *value.Object }

func iterate(_ *vm.VM, o *value.Object, byRef bool) vm.Iterator {
	if !byRef {
		return loop{o.Retain()}
	}
	return nil
}

func (l loop) Rewind(m *vm.VM) error                 { return rewind(m, l.object) }
func (l loop) Free(m *vm.VM)                         { m.Release(l.object.Value()) }
func (l loop) Trace(visit func(value.Value))         { visit(l.object.Value()) }
func (l loop) Valid(m *vm.VM) (bool, error)          { return valid(m, l.object) }
func (l loop) Current(m *vm.VM) (value.Value, error) { return current(m, l.object) }
func (l loop) Key(m *vm.VM) (value.Value, error)     { return key(m, l.object) }
func (l loop) Next(m *vm.VM) error                   { return next(m, l.object) }

type wrapper struct {
	vm.Iterator
	started bool
}

// New takes an iterator that has not been rewound.
func New(m *vm.VM, it vm.Iterator) *value.Object {
	o := m.NewObject("InternalIterator")
	m.SetState(o, &wrapper{Iterator: it})
	return o
}

// ready gives the iterator, which its first use rewinds, or throws and gives nil.
func ready(m *vm.VM, o *value.Object, rewind bool) vm.Iterator {
	w, _ := m.Lookup(o.State).(*wrapper)
	if w == nil {
		_ = m.Throw("Error", "The InternalIterator object has not been properly initialized")
		return nil
	}
	if rewind || !w.started {
		if w.started = true; w.Rewind(m) != nil {
			return nil
		}
	}
	return w.Iterator
}

//php:method InternalIterator private function __construct()
func construct(m *vm.VM) error { return m.Throw("Error", "Cannot manually construct InternalIterator") }

//php:method InternalIterator public function current(): mixed
func current(m *vm.VM, this *value.Object) (value.Value, error) {
	if it := ready(m, this, false); it != nil {
		v, err := it.Current(m)
		return m.Unwrap(v), err
	}
	return value.Undef, vm.ErrThrown
}

//php:method InternalIterator public function key(): mixed
func key(m *vm.VM, this *value.Object) (value.Value, error) {
	if it := ready(m, this, false); it != nil {
		return it.Key(m)
	}
	return value.Undef, vm.ErrThrown
}

//php:method InternalIterator public function next(): void
func next(m *vm.VM, this *value.Object) error {
	if it := ready(m, this, false); it != nil {
		return it.Next(m)
	}
	return vm.ErrThrown
}

//php:method InternalIterator public function valid(): bool
func valid(m *vm.VM, this *value.Object) (bool, error) {
	if it := ready(m, this, false); it != nil {
		return it.Valid(m)
	}
	return false, vm.ErrThrown
}

//php:method InternalIterator public function rewind(): void
func rewind(m *vm.VM, this *value.Object) error {
	ready(m, this, true)
	return m.Err()
}
