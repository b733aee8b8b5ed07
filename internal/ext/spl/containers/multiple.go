package containers

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class MultipleIterator implements Iterator
//php:handlers multipleHandlers
//php:member public const int MIT_NEED_ANY = 0
//php:member public const int MIT_NEED_ALL = 1
//php:member public const int MIT_KEYS_NUMERIC = 0
//php:member public const int MIT_KEYS_ASSOC = 2
var multipleHandlers = vm.Handlers{Create: createStorage, Clone: cloneStorage}

const (
	needAll     = 1
	keyedByInfo = 2
)

//php:method MultipleIterator public function __construct(int $flags = MultipleIterator::MIT_NEED_ALL | MultipleIterator::MIT_KEYS_NUMERIC)
//php:method MultipleIterator public function setFlags(int $flags): ~void
func (s *storage) setFlags(flags int64) { s.flags = flags }

//php:method MultipleIterator public function getFlags(): ~int
func (s *storage) getFlags() int64 { return s.flags }

//php:method MultipleIterator public function attachIterator(Iterator $iterator, string|int|null $info = null): ~void
func (s *storage) attachIterator(m *vm.VM, o *value.Object, info value.Value) {
	s.each(m, func(_ *value.Object, other value.Value) bool {
		return info.IsNull() || !m.Identical(info, other) || m.Throw("InvalidArgumentException", "Key duplication error") == nil
	})
	if m.Exception() == nil {
		s.attach(m, o, info)
	}
}

//php:method MultipleIterator public function rewind(): ~void
func (s *storage) rewindAll(m *vm.VM) {
	s.each(m, func(o *value.Object, _ value.Value) bool {
		return m.Discard(m.CallMethod(o, vm.ClassOf(o).Rewind)) == nil
	})
}

func isValid(m *vm.VM, o *value.Object) bool {
	valid, _ := m.CallMethod(o, vm.ClassOf(o).Valid)
	m.Release(valid)
	return valid.IsTrue()
}

//php:method MultipleIterator public function valid(): ~bool
func (s *storage) validAll(m *vm.VM) (valid bool) {
	s.each(m, func(o *value.Object, _ value.Value) bool {
		valid = isValid(m, o)
		return valid == (s.flags&needAll != 0)
	})
	return valid
}

// gather lists what each iterator's method of that name gives.
func (s *storage) gather(m *vm.VM, method string) (*value.Array, error) {
	if s.size() == 0 {
		return nil, m.Throw("RuntimeException", "Called %s() on an invalid iterator", method)
	}
	row := m.NewArray(s.size())
	s.each(m, func(o *value.Object, info value.Value) bool {
		v, err := value.Null, error(nil)
		if isValid(m, o) {
			v, err = m.Invoke(o, method)
		} else if s.flags&needAll != 0 {
			err = m.Throw("RuntimeException", "Called %s() with non valid sub iterator", method)
		}
		switch {
		case err != nil:
		case s.flags&keyedByInfo == 0:
			m.Append(row, v)
		case info.IsNull():
			m.Release(v)
			err = m.Throw("InvalidArgumentException", "Sub-Iterator is associated with NULL")
		default:
			key, _ := m.ArrayKey(info)
			m.Set(row, key, v)
		}
		return err == nil
	})
	return row, m.Err()
}

//php:method MultipleIterator public function key(): ~array
func (s *storage) keyAll(m *vm.VM) (*value.Array, error) { return s.gather(m, "key") }

//php:method MultipleIterator public function current(): ~array
func (s *storage) currentAll(m *vm.VM) (*value.Array, error) { return s.gather(m, "current") }

//php:method MultipleIterator public function next(): ~void
func (s *storage) nextAll(m *vm.VM) {
	s.each(m, func(o *value.Object, _ value.Value) bool {
		return m.Discard(m.CallMethod(o, vm.ClassOf(o).Advance)) == nil
	})
}
