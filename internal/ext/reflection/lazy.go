package reflection

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// The options of the methods that make objects lazy.
const (
	skipInitializationOnSerialize = 8
	skipDestructor                = 16
)

// lazyOptions reads argument n, which follows the initializer, and gives that too.
func lazyOptions(m *vm.VM, n int, proxy bool, flags int64) (options vm.LazyOptions, initializer value.Value, err error) {
	if flags&^(skipInitializationOnSerialize|skipDestructor) != 0 {
		err = m.ArgError("ReflectionException", n, "contains invalid flags")
	}
	options = vm.LazyOptions{Proxy: proxy, QuietSerialize: flags&skipInitializationOnSerialize != 0, SkipDestructor: flags&skipDestructor != 0}
	return options, *m.Frame().Slot(n - 2), err
}

func (r *class) newLazy(m *vm.VM, proxy bool, initializer *vm.Callable, flags int64) (*value.Object, error) {
	options, source, err := lazyOptions(m, 2, proxy, flags)
	if err != nil || options.SkipDestructor {
		return nil, m.ArgError("ReflectionException", 2, "does not accept ReflectionClass::SKIP_DESTRUCTOR")
	}
	return m.NewLazy(r.c, initializer, source, options)
}

func (r *class) needInstance(m *vm.VM, o *value.Object) error {
	if !r.isInstance(o) {
		return m.TypeError(1, r.c.DisplayName(), o.Value())
	}
	return nil
}

func (r *class) resetLazy(m *vm.VM, o *value.Object, proxy bool, initializer *vm.Callable, flags int64) error {
	if err := r.needInstance(m, o); err != nil {
		return err
	}
	options, source, err := lazyOptions(m, 3, proxy, flags)
	if err != nil || m.LazyInitializer(o).Exists() {
		return fail(m, "Object is already lazy")
	}
	return m.ResetLazy(o, r.c, initializer, source, options)
}

//php:method ReflectionClass public function newLazyGhost(callable $initializer, int $options = 0): object
func (r *class) newGhost(m *vm.VM, initializer *vm.Callable, flags int64) (*value.Object, error) {
	return r.newLazy(m, false, initializer, flags)
}

//php:method ReflectionClass public function newLazyProxy(callable $factory, int $options = 0): object
func (r *class) newProxy(m *vm.VM, factory *vm.Callable, flags int64) (*value.Object, error) {
	return r.newLazy(m, true, factory, flags)
}

//php:method ReflectionClass public function resetAsLazyGhost(object $object, callable $initializer, int $options = 0): void
func (r *class) resetAsGhost(m *vm.VM, o *value.Object, initializer *vm.Callable, flags int64) error {
	return r.resetLazy(m, o, false, initializer, flags)
}

//php:method ReflectionClass public function resetAsLazyProxy(object $object, callable $factory, int $options = 0): void
func (r *class) resetAsProxy(m *vm.VM, o *value.Object, factory *vm.Callable, flags int64) error {
	return r.resetLazy(m, o, true, factory, flags)
}

//php:method ReflectionClass public function initializeLazyObject(object $object): object
func (r *class) initializeLazy(m *vm.VM, o *value.Object) (value.Value, error) {
	if err := r.needInstance(m, o); err != nil {
		return value.Undef, err
	}
	return objectValue(m.Initialize(o)).Retain(), m.Err()
}

//php:method ReflectionClass public function isUninitializedLazyObject(object $object): bool
func (r *class) isUninitialized(m *vm.VM, o *value.Object) (bool, error) {
	return m.LazyInitializer(o).Exists(), r.needInstance(m, o)
}

//php:method ReflectionClass public function markLazyObjectAsInitialized(object $object): object
func (r *class) markInitialized(m *vm.VM, o *value.Object) (*value.Object, error) {
	if err := r.needInstance(m, o); err != nil {
		return nil, err
	}
	m.MarkInitialized(o)
	return m.RealInstance(o).Retain(), nil
}

//php:method ReflectionClass public function getLazyInitializer(object $object): ?callable
func (r *class) lazyInitializer(m *vm.VM, o *value.Object) (value.Value, error) {
	if initializer := m.LazyInitializer(o); initializer.Exists() {
		return initializer.Retain(), r.needInstance(m, o)
	}
	return value.Null, r.needInstance(m, o)
}

func (r *property) skipLazy(m *vm.VM, o *value.Object, v value.Value) error {
	if err := (&class{c: r.class}).needInstance(m, o); err != nil {
		return err
	}
	o = m.RealInstance(o)
	method, kind, owner := m.Frame().Func().Name.View(), "dynamic", r.class
	switch p := r.effective(o); {
	case p == nil:
	case p.Is(bytecode.Static):
		kind, owner = "static", p.Class
	case p.Index < 0:
		kind, owner = "virtual", p.Class
	case vm.ClassOf(o).Handlers.WriteProp != nil:
		return fail(m, "Can not use %s on internal class %s", method, vm.ClassOf(o).DisplayName())
	default:
		return m.SkipLazy(o, p, v)
	}
	return fail(m, "Can not use %s on %s property %s::$%s", method, kind, owner.DisplayName(), r.value.View())
}

//php:method ReflectionProperty public function setRawValueWithoutLazyInitialization(object $object, mixed $value): void
func (r *property) setWithoutInitializing(m *vm.VM, o *value.Object, v value.Value) error {
	return r.skipLazy(m, o, v)
}

//php:method ReflectionProperty public function skipLazyInitialization(object $object): void
func (r *property) skipInitialization(m *vm.VM, o *value.Object) error {
	return r.skipLazy(m, o, value.Undef)
}

//php:method ReflectionProperty public function isLazy(object $object): bool
func (r *property) isLazy(m *vm.VM, o *value.Object) (bool, error) {
	if err := (&class{c: r.class}).needInstance(m, o); err != nil {
		return false, err
	}
	o = m.RealInstance(o)
	p := r.effective(o)
	return p != nil && p.Index >= 0 && m.Waits(o, p), nil
}
