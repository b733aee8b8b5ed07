package core

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class final class Fiber
//php:handlers vm.FiberHandlers

//php:class final class FiberError extends Error

//php:method FiberError public function __construct()
func fiberErrorConstruct(m *vm.VM) error {
	return m.Throw("Error", `The "FiberError" class is reserved for internal use and cannot be manually instantiated`)
}

func fiberOf(m *vm.VM, o *value.Object) *vm.Fiber { return vm.StateOf[vm.Fiber](m, o) }

//php:method Fiber public function __construct(callable $callback)
func fiberConstruct(m *vm.VM, this *value.Object, callee *vm.Callable) error {
	f := fiberOf(m, this)
	if f.Status != vm.FiberNew || f.Callee != nil {
		return m.Throw("FiberError", "Cannot call constructor twice")
	}
	f.Callee, f.Callable = callee.Keep(), m.Frame().Slot(0).Retain()
	return nil
}

//php:method Fiber public function start(mixed ...$args): mixed
//php:named
func fiberStart(m *vm.VM, this *value.Object, _ []value.Value) (value.Value, error) {
	return fiberOf(m, this).Start(m, m.PackArguments(m.Frame()))
}

//php:method Fiber public function resume(mixed $value = null): mixed
func fiberResume(m *vm.VM, this *value.Object, v value.Value) (value.Value, error) {
	return fiberOf(m, this).Resume(m, v, nil)
}

//php:method Fiber public function getReturn(): mixed
func fiberReturn(m *vm.VM, this *value.Object) (value.Value, error) {
	f, why := fiberOf(m, this), "has not returned"
	switch f.Status {
	case vm.FiberReturned:
		return f.Result.Retain(), nil
	case vm.FiberNew:
		why = "has not been started"
	case vm.FiberThrew:
		why = "threw an exception"
	case vm.FiberCrashed:
		why = "exited with a fatal error"
	}
	return value.Undef, m.Throw("FiberError", "Cannot get fiber return value: The fiber %s", why)
}

//php:method Fiber public function isStarted(): bool
func fiberStarted(m *vm.VM, this *value.Object) bool { return fiberOf(m, this).Status != vm.FiberNew }

//php:method Fiber public function isSuspended(): bool
func fiberSuspended(m *vm.VM, this *value.Object) bool {
	return fiberOf(m, this).Status == vm.FiberSuspended
}

//php:method Fiber public function isRunning(): bool
func fiberRunning(m *vm.VM, this *value.Object) bool {
	return fiberOf(m, this).Status == vm.FiberActive
}

//php:method Fiber public function isTerminated(): bool
func fiberTerminated(m *vm.VM, this *value.Object) bool {
	return fiberOf(m, this).Status >= vm.FiberReturned
}

//php:method Fiber public function throw(Throwable $exception): mixed
func fiberThrow(m *vm.VM, this, exception *value.Object) (value.Value, error) {
	return fiberOf(m, this).Resume(m, value.Undef, exception)
}

//php:method Fiber public static function suspend(mixed $value = null): mixed
func fiberSuspend(m *vm.VM, v value.Value) (value.Value, error) { return m.SuspendFiber(v) }

//php:method Fiber public static function getCurrent(): ?Fiber
func fiberCurrent(m *vm.VM) *value.Object {
	if f := m.Fiber(); f != nil {
		return f.Object.Retain()
	}
	return nil
}
