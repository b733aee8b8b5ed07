package iterators

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class LimitIterator extends IteratorIterator

//php:method LimitIterator public function __construct(Iterator $iterator, int $offset = 0, int $limit = -1)
func (it *outer) constructLimit(m *vm.VM, o *value.Object, offset, limit int64) error {
	switch {
	case it.constructed:
	case offset < 0:
		return m.ValueError(2, "must be greater than or equal to 0")
	case limit < -1:
		return m.ValueError(3, "must be greater than or equal to -1")
	default:
		it.offset, it.limit = offset, limit
	}
	return it.construct(m, o)
}

func (it *outer) withinLimit(position int64) bool {
	return it.limit == -1 || position-it.offset < it.limit
}

//php:method LimitIterator public function rewind(): ~void
func (it *outer) rewindLimit(m *vm.VM) (err error) {
	if err = it.restart(m); err == nil {
		_, err = it.seek(m, it.offset)
	}
	return err
}

//php:method LimitIterator public function valid(): ~bool
func (it *outer) validLimit(m *vm.VM) (bool, error) {
	return it.withinLimit(it.position) && !it.element.IsUndef(), it.check(m)
}

//php:method LimitIterator public function next(): ~void
func (it *outer) nextLimit(m *vm.VM) {
	if it.step(m) == nil && it.withinLimit(it.position) {
		it.fetch(m)
	}
}

//php:method LimitIterator public function seek(int $offset): ~int
func (it *outer) seek(m *vm.VM, to int64) (int64, error) {
	it.drop(m)
	switch {
	case !it.constructed:
		return 0, unconstructed(m)
	case to < it.offset:
		return 0, m.Throw("OutOfBoundsException", "Cannot seek to %d which is below the offset %d", to, it.offset)
	case !it.withinLimit(to):
		return 0, m.Throw("OutOfBoundsException", "Cannot seek to %d which is behind offset %d plus count %d", to, it.offset, it.limit)
	case to != it.position && m.InstanceOf(it.inner.object.Value(), "SeekableIterator"):
		if m.Discard(m.Invoke(it.inner.object, "seek", value.Int(to))) == nil {
			it.position = to
			it.fetch(m)
		}
		return it.position, m.Err()
	case to < it.position:
		if err := it.restart(m); err != nil {
			return 0, err
		}
	}
	for to > it.position && it.inner.valid(m) && it.step(m) == nil && m.Poll() == nil {
	}
	if it.inner.valid(m) {
		it.fetch(m)
	}
	return it.position, m.Err()
}

//php:method LimitIterator public function getPosition(): ~int
func (it *outer) getPosition(m *vm.VM) (int64, error) { return it.position, it.check(m) }
