package iterators

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class abstract class FilterIterator extends IteratorIterator
//php:member abstract public function accept(): ~bool

//php:class abstract class RecursiveFilterIterator extends FilterIterator implements RecursiveIterator
//php:class class ParentIterator extends RecursiveFilterIterator
//php:class class CallbackFilterIterator extends FilterIterator
//php:class class RecursiveCallbackFilterIterator extends CallbackFilterIterator implements RecursiveIterator

func (it *outer) fetchAccepted(m *vm.VM, this *value.Object) {
	accept := vm.ClassOf(this).Method("accept")
	for it.fetch(m) {
		if accepted, err := m.Truth(m.CallMethod(this, accept)); accepted || err != nil {
			return
		}
		if it.inner.next(m) != nil || m.Poll() != nil {
			break
		}
	}
	it.drop(m)
}

//php:method FilterIterator public function rewind(): ~void
func (it *outer) rewindFilter(m *vm.VM, this *value.Object) {
	if it.restart(m) == nil {
		it.fetchAccepted(m, this)
	}
}

//php:method FilterIterator public function next(): ~void
func (it *outer) nextFilter(m *vm.VM, this *value.Object) {
	if it.step(m) == nil {
		it.fetchAccepted(m, this)
	}
}

//php:method CallbackFilterIterator public function __construct(Iterator $iterator, callable $callback)
//php:method RecursiveCallbackFilterIterator public function __construct(RecursiveIterator $iterator, callable $callback)
func (it *outer) constructCallback(m *vm.VM, o *value.Object, fn *vm.Callable) (err error) {
	if err = it.construct(m, o); err == nil {
		it.callback = fn.Keep()
	}
	return err
}

//php:method CallbackFilterIterator public function accept(): ~bool
func (it *outer) acceptByCallback(m *vm.VM) (value.Value, error) {
	if it.callback == nil || it.element.IsUndef() || it.key.IsUndef() {
		return value.False, it.check(m)
	}
	return m.Call(it.callback, it.element, it.key, it.inner.object.Value())
}

//php:method RecursiveFilterIterator public function hasChildren(): ~bool
//php:method RecursiveCallbackFilterIterator public function hasChildren(): ~bool
//php:method RecursiveRegexIterator public function hasChildren(): ~bool
//php:method ParentIterator public function accept(): ~bool
func (it *outer) innerHasChildren(m *vm.VM) (value.Value, error) {
	if err := it.check(m); err != nil {
		return value.Undef, err
	}
	return m.Invoke(it.inner.object, "hasChildren")
}

// wrapChildren makes an object of this's class around the inner iterator's children.
func (it *outer) wrapChildren(m *vm.VM, this *value.Object, more ...value.Value) (*value.Object, error) {
	if err := it.check(m); err != nil {
		return nil, err
	}
	children, err := m.Invoke(it.inner.object, "getChildren")
	if err != nil {
		return nil, err
	}
	defer m.Release(children)
	return m.Construct(vm.ClassOf(this), nil, append([]value.Value{children}, more...)...)
}

//php:method RecursiveFilterIterator public function getChildren(): ~?RecursiveFilterIterator
func (it *outer) filterChildren(m *vm.VM, this *value.Object) (*value.Object, error) {
	return it.wrapChildren(m, this)
}

//php:method RecursiveCallbackFilterIterator public function getChildren(): ~RecursiveCallbackFilterIterator
func (it *outer) callbackChildren(m *vm.VM, this *value.Object) (*value.Object, error) {
	if it.callback == nil {
		return nil, unconstructed(m)
	}
	closure := it.callback.Closure
	if closure == nil {
		closure = m.NewClosure(it.callback)
		defer m.Release(closure.Value())
	}
	return it.wrapChildren(m, this, closure.Value())
}
