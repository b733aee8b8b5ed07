package iterators

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class IteratorIterator implements OuterIterator
//php:handlers outerHandlers
var outerHandlers = vm.Handlers{
	NoClone: true,
	Method: func(m *vm.VM, o *value.Object, name string, c *vm.Callable) bool {
		inner := vm.StateOf[outer](m, o).inner.object
		return inner != nil && m.ForwardMethod(inner, name, c)
	},
}

// outer is the state of IteratorIterator and all its subclasses. It keeps a copy
// of the inner iterator's element.
type outer struct {
	constructed  bool
	inner        source
	element, key value.Value // Undef if there is none
	position     int64

	offset, limit int64        // LimitIterator
	callback      *vm.Callable // CallbackFilterIterator
	list          source       // AppendIterator's iterators
	regex
	cache
}

func (it *outer) Free(m *vm.VM) {
	it.drop(m)
	it.inner.close(m)
	it.list.close(m)
	m.ReleaseCallable(it.callback)
	m.Release(it.pattern)
	m.Release(it.seen)
}

func (it *outer) Trace(visit func(value.Value)) {
	it.inner.trace(visit)
	it.list.trace(visit)
	it.callback.Trace(visit)
	for _, v := range [...]value.Value{it.element, it.key, it.pattern, it.seen, it.text, it.children} {
		visit(v)
	}
}

func (it *outer) check(m *vm.VM) error {
	if !it.constructed {
		return unconstructed(m)
	}
	return nil
}

func (it *outer) checkNew(m *vm.VM) error {
	if it.constructed {
		return m.Throw("BadMethodCallException", "%s::getIterator() must be called exactly once per instance", m.Frame().Func().Scope.DisplayName())
	}
	return nil
}

//php:method IteratorIterator public function __construct(Traversable $iterator, ?string $class = null)
func (it *outer) constructAny(m *vm.VM, o *value.Object, className vm.Opt[string]) error {
	if err := it.checkNew(m); err != nil {
		return err
	}
	class := vm.ClassOf(o)
	if class.GetIterator == nil {
		return it.construct(m, o)
	}
	if className.Set {
		if base := m.LoadClass(className.Val); base == nil || !class.Extends(base) || base.GetIterator == nil {
			return m.Throw("LogicException", "Class to downcast to not found or not base class of %s or does not implement Traversable", class.DisplayName())
		}
	}
	inner, err := aggregated(m, o)
	if err != nil {
		return err
	}
	defer m.Release(inner.Value())
	return it.construct(m, inner)
}

//php:method FilterIterator public function __construct(Iterator $iterator)
//php:method RecursiveFilterIterator public function __construct(RecursiveIterator $iterator)
//php:method ParentIterator public function __construct(RecursiveIterator $iterator)
//php:method NoRewindIterator public function __construct(Iterator $iterator)
//php:method InfiniteIterator public function __construct(Iterator $iterator)
func (it *outer) construct(m *vm.VM, o *value.Object) (err error) {
	if err = it.checkNew(m); err == nil {
		it.inner, err = open(m, o)
		it.constructed = err == nil
	}
	return err
}

// drop lets go of the element.
func (it *outer) drop(m *vm.VM) {
	it.inner.forget(m)
	m.Store(&it.element, value.Undef)
	m.Store(&it.key, value.Undef)
	m.Store(&it.text, value.Undef)
	m.Store(&it.children, value.Undef)
}

// fetch copies the inner iterator's element, if it has one.
func (it *outer) fetch(m *vm.VM) bool {
	it.drop(m)
	return it.inner.valid(m) && it.copyElement(m)
}

func (it *outer) copyElement(m *vm.VM) bool {
	if m.Store(&it.element, it.inner.current(m)); m.Exception() == nil {
		m.Store(&it.key, it.inner.key(m))
	}
	return m.Exception() == nil
}

// restart and step move the inner iterator.
func (it *outer) restart(m *vm.VM) error {
	if err := it.check(m); err != nil {
		return err
	}
	it.drop(m)
	it.position = 0
	return it.inner.rewind(m)
}

func (it *outer) step(m *vm.VM) error {
	if err := it.check(m); err != nil {
		return err
	}
	it.drop(m)
	err := it.inner.next(m)
	it.position++
	return err
}

//php:method IteratorIterator public function getInnerIterator(): ~?Iterator
func (it *outer) getInner(m *vm.VM) (*value.Object, error) {
	if it.inner.object == nil {
		return nil, it.check(m)
	}
	return it.inner.object.Retain(), nil
}

//php:method IteratorIterator public function rewind(): ~void
func (it *outer) rewind(m *vm.VM) {
	if it.restart(m) == nil {
		it.fetch(m)
	}
}

//php:method IteratorIterator public function valid(): ~bool
//php:method AppendIterator public function valid(): ~bool
func (it *outer) valid(m *vm.VM) (bool, error) { return !it.element.IsUndef(), it.check(m) }

//php:method IteratorIterator public function key(): ~mixed
func (it *outer) getKey(m *vm.VM) (value.Value, error) {
	return orNull(m, it.key.Retain()), it.check(m)
}

//php:method IteratorIterator public function current(): ~mixed
func (it *outer) current(m *vm.VM) (value.Value, error) {
	return orNull(m, it.element.Retain()), it.check(m)
}

//php:method IteratorIterator public function next(): ~void
func (it *outer) next(m *vm.VM) {
	if it.step(m) == nil {
		it.fetch(m)
	}
}

//php:class class NoRewindIterator extends IteratorIterator

//php:method NoRewindIterator public function rewind(): ~void
func noRewind() {}

//php:method NoRewindIterator public function valid(): ~bool
func (it *outer) innerValid(m *vm.VM) (bool, error) { return it.inner.valid(m), it.check(m) }

//php:method NoRewindIterator public function key(): ~mixed
func (it *outer) innerKey(m *vm.VM) (value.Value, error) { return it.inner.key(m), it.check(m) }

//php:method NoRewindIterator public function current(): ~mixed
func (it *outer) innerCurrent(m *vm.VM) (value.Value, error) { return it.inner.current(m), it.check(m) }

//php:method NoRewindIterator public function next(): ~void
func (it *outer) innerNext(m *vm.VM) error { return it.step(m) }

//php:class class InfiniteIterator extends IteratorIterator

//php:method InfiniteIterator public function next(): ~void
func (it *outer) nextForever(m *vm.VM) {
	if it.step(m) == nil && (it.inner.valid(m) || it.restart(m) == nil && it.inner.valid(m)) {
		it.copyElement(m)
	}
}
