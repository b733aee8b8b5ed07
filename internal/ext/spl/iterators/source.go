// Package iterators holds SPL's iterators over other iterators, and its functions on them.
//
//php:extension SPL
package iterators

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// source is an iteration that another iterator drives. The zero source is empty.
type source struct {
	object *value.Object
	it     vm.Iterator
	id     *value.Object
	cached value.Value // PHP asks a script's iterator for each element only once
}

func open(m *vm.VM, o *value.Object) (source, error) {
	it, err := m.Iterate(o, false)
	if err != nil {
		return source{}, err
	}
	return source{object: o.Retain(), it: it, id: m.NewHidden()}, nil
}

func (s *source) close(m *vm.VM) {
	old := *s
	if *s = (source{}); old.it != nil {
		m.Release(old.cached)
		old.it.Free(m)
		m.Release(old.id.Value())
		m.Release(old.object.Value())
	}
}

func (s *source) trace(visit func(value.Value)) {
	if s.it != nil {
		visit(s.object.Value())
		visit(s.id.Value())
		visit(s.cached)
		s.it.Trace(visit)
	}
}

func (s *source) forget(m *vm.VM) { m.Store(&s.cached, value.Undef) }

func (s *source) rewind(m *vm.VM) error {
	if s.forget(m); s.it == nil {
		return nil
	}
	return s.it.Rewind(m)
}

func (s *source) next(m *vm.VM) error {
	if s.forget(m); s.it == nil {
		return nil
	}
	return s.it.Next(m)
}

func (s *source) valid(m *vm.VM) bool {
	if s.it == nil {
		return false
	}
	valid, _ := s.it.Valid(m)
	return valid
}

// current and key give Undef after a throw.
func (s *source) current(m *vm.VM) value.Value {
	if s.it == nil {
		return value.Null
	}
	if !s.cached.IsUndef() {
		return s.cached.Retain()
	}
	method := vm.ClassOf(s.object).Current
	v, _ := s.it.Current(m)
	if v = m.Unwrap(v); method != nil && method.Builtin == nil && s.it != nil {
		m.Store(&s.cached, v.Retain())
	}
	return orNull(m, v)
}

func (s *source) key(m *vm.VM) value.Value {
	if s.it == nil {
		return value.Null
	}
	key, _ := s.it.Key(m)
	return orNull(m, key)
}

func orNull(m *vm.VM, v value.Value) value.Value {
	if v.IsUndef() && m.Exception() == nil {
		return value.Null
	}
	return v
}

// aggregated gives the iterator of an IteratorAggregate.
func aggregated(m *vm.VM, o *value.Object) (*value.Object, error) {
	inner, err := m.CallMethod(o, vm.ClassOf(o).GetIterator)
	switch {
	case err != nil:
		return nil, err
	case inner.IsObject() && m.IsIterable(inner):
		return inner.Obj(), nil
	}
	m.Release(inner)
	return nil, m.Throw("LogicException", "%s::getIterator() must return an object that implements Traversable", vm.ClassOf(o).DisplayName())
}

func unconstructed(m *vm.VM) error {
	return m.Throw("Error", "The object is in an invalid state as the parent constructor was not called")
}

// catchIf drops the pending exception if catch is set. It reports whether none is left.
func catchIf(m *vm.VM, catch bool) bool {
	if catch && m.Exception() != nil && !m.Exiting() {
		m.Release(m.TakeException().Value())
	}
	return m.Exception() == nil
}
