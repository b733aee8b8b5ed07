package iterators

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class AppendIterator extends IteratorIterator

//php:method AppendIterator public function __construct()
func (it *outer) constructAppend(m *vm.VM) (err error) {
	if err = it.checkNew(m); err == nil {
		list := m.NewObject("ArrayIterator")
		it.list, err = open(m, list)
		it.constructed = err == nil
		m.Release(list.Value())
	}
	return err
}

// enter starts on the list's current iterator, if there is one.
func (it *outer) enter(m *vm.VM) bool {
	it.drop(m)
	if it.inner.close(m); !it.list.valid(m) {
		return false
	}
	next := it.list.current(m)
	defer m.Release(next)
	if !next.IsObject() || !m.IsIterable(next) { // getArrayIterator lets a script put anything there
		return m.Throw("TypeError", "AppendIterator can only iterate over iterators, %s given", vm.ValueName(next)) == nil
	}
	inner, err := open(m, next.Obj())
	it.inner.close(m)
	it.inner = inner
	return err == nil && it.restart(m) == nil
}

// fetchAppended passes the iterators that are at their end.
func (it *outer) fetchAppended(m *vm.VM) {
	for !it.inner.valid(m) {
		if m.Exception() != nil || it.list.next(m) != nil || !it.enter(m) {
			return
		}
	}
	it.drop(m)
	it.copyElement(m)
}

//php:method AppendIterator public function append(Iterator $iterator): ~void
func (it *outer) append(m *vm.VM, o *value.Object) error {
	if err := it.check(m); err != nil {
		return err
	}
	spent := it.list.valid(m) && !it.inner.valid(m)
	if m.WriteDim(it.list.object, value.Undef, o.Value()) != nil || spent && it.list.next(m) != nil || it.inner.valid(m) {
		return m.Err()
	}
	if (it.list.valid(m) || it.list.rewind(m) == nil) && it.enter(m) {
		it.fetchAppended(m)
	}
	return m.Err()
}

//php:method AppendIterator public function rewind(): ~void
func (it *outer) rewindAppend(m *vm.VM) {
	if it.check(m) == nil && it.list.rewind(m) == nil && it.enter(m) {
		it.fetchAppended(m)
	}
}

//php:method AppendIterator public function current(): ~mixed
func (it *outer) currentAppend(m *vm.VM) (value.Value, error) {
	it.fetch(m)
	return it.current(m)
}

//php:method AppendIterator public function next(): ~void
func (it *outer) nextAppend(m *vm.VM) {
	if it.check(m) == nil && (!it.inner.valid(m) || it.step(m) == nil) {
		it.fetchAppended(m)
	}
}

//php:method AppendIterator public function getIteratorIndex(): ~?int
func (it *outer) getIteratorIndex(m *vm.VM) (value.Value, error) { return it.list.key(m), it.check(m) }

//php:method AppendIterator public function getArrayIterator(): ~ArrayIterator
func (it *outer) getArrayIterator(m *vm.VM) (*value.Object, error) {
	if err := it.check(m); err != nil {
		return nil, err
	}
	return it.list.object.Retain(), nil
}
