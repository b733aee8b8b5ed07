package iterators

import (
	"github.com/tusker-php/tusker/internal/ext/standard/array"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// steps counts the positions of a Traversable, until visit says to stop.
func steps(m *vm.VM, o *value.Object, visit func(*source) bool) (n int64, err error) {
	s, err := open(m, o)
	if err != nil {
		return 0, err
	}
	defer s.close(m)
	for err = s.rewind(m); err == nil && s.valid(m); err = s.next(m) {
		if n++; !visit(&s) || m.Poll() != nil {
			break
		}
	}
	return n, m.Err()
}

//php:func iterator_apply(Traversable $iterator, callable $callback, ?array $args = null): int
func iteratorApply(m *vm.VM, o *value.Object, fn *vm.Callable, args *value.Array) (int64, error) {
	if args != nil {
		args = array.Values(m, args)
		defer m.ReleaseArray(args)
	}
	return steps(m, o, func(*source) bool {
		more, _ := m.Truth(m.CallRef(fn, args))
		return more
	})
}

//php:func iterator_count(Traversable|array $iterator): int
func iteratorCount(m *vm.VM, v value.Value) (int64, error) {
	if v.IsArray() {
		return int64(v.Arr().Len()), nil
	}
	return steps(m, v.Obj(), func(*source) bool { return true })
}

//php:func iterator_to_array(Traversable|array $iterator, bool $preserve_keys = true): array
func iteratorToArray(m *vm.VM, v value.Value, keepKeys bool) (*value.Array, error) {
	switch {
	case v.IsArray() && keepKeys:
		return v.Arr().Retain(), nil
	case v.IsArray():
		return array.Values(m, v.Arr()), nil
	}
	a := value.EmptyArray()
	_, err := steps(m, v.Obj(), func(s *source) bool {
		if stepper, ok := s.it.(vm.Stepper); ok {
			a = collect(m, stepper, keepKeys)
			return false
		} else if a == value.EmptyArray() {
			a = m.NewArray(8)
		}
		element := s.current(m)
		switch {
		case element.IsUndef():
			return false
		case !keepKeys:
			return m.Append(a, element)
		}
		key := s.key(m)
		stored := !key.IsUndef() && setElement(m, a, key, element) == nil
		m.Release(element)
		m.Release(key)
		return stored
	})
	return a, err
}

// setElement is $a[key] = v.
func setElement(m *vm.VM, a *value.Array, key, v value.Value) error {
	key, err := m.ArrayKey(key)
	if err == nil {
		m.Set(a, key, v.Retain())
	}
	return err
}

//php:class class EmptyIterator implements Iterator

//php:method EmptyIterator public function current(): ~never
func emptyCurrent(m *vm.VM) error {
	return m.Throw("BadMethodCallException", "Accessing the value of an EmptyIterator")
}

//php:method EmptyIterator public function next(): ~void
func emptyNext() {}

//php:method EmptyIterator public function key(): ~never
func emptyKey(m *vm.VM) error {
	return m.Throw("BadMethodCallException", "Accessing the key of an EmptyIterator")
}

//php:method EmptyIterator public function valid(): ~false
func emptyValid() bool { return false }

//php:method EmptyIterator public function rewind(): ~void
func emptyRewind() {}

// collect gives the elements of an iteration that is at its start.
func collect(m *vm.VM, it vm.Stepper, keepKeys bool) (a *value.Array) {
	key, v := it.Step(m, true, keepKeys)
	if keepKeys && key.IsString() {
		a = m.NewMap(8)
	} else {
		a = m.NewArray(8)
	}
	for ; !v.IsUndef(); key, v = it.Step(m, false, keepKeys) {
		if !keepKeys {
			m.Append(a, v)
		} else if key.IsPlainKey() {
			m.Set(a, key, v)
		} else {
			m.Release(m.Finish(v, setElement(m, a, key, v)))
		}
		if m.Release(key); m.Exception() != nil || m.Poll() != nil {
			break
		}
	}
	return a
}
