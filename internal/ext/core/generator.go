package core

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class final class Generator implements Iterator
//php:handlers vm.GeneratorHandlers

//php:class class ClosedGeneratorException extends Exception

//php:method Generator public function rewind(): void
func generatorRewind(m *vm.VM, this *value.Object) error { return vm.Generator{Object: this}.Rewind(m) }

//php:method Generator public function valid(): bool
func generatorValid(m *vm.VM, this *value.Object) bool {
	g := vm.Generator{Object: this}
	g.Start(m)
	return g.Frame() != nil
}

//php:method Generator public function current(): mixed
func generatorCurrent(m *vm.VM, this *value.Object) value.Value {
	return vm.Generator{Object: this}.Peek(m, vm.GenValue).Deref().Retain()
}

//php:method Generator public function key(): mixed
func generatorKey(m *vm.VM, this *value.Object) value.Value {
	return vm.Generator{Object: this}.Peek(m, vm.GenKey).Retain()
}

//php:method Generator public function next(): void
func generatorNext(m *vm.VM, this *value.Object) error {
	return vm.Generator{Object: this}.Advance(m, value.Undef)
}

//php:method Generator public function send(mixed $value): mixed
func generatorSend(m *vm.VM, this *value.Object, sent value.Value) (value.Value, error) {
	if err := (vm.Generator{Object: this}).Advance(m, sent); err != nil {
		return value.Undef, err
	}
	return generatorCurrent(m, this), nil
}

//php:method Generator public function throw(Throwable $exception): mixed
func generatorThrow(m *vm.VM, this, exception *value.Object) (value.Value, error) {
	if err := (vm.Generator{Object: this}).Throw(m, exception); err != nil {
		return value.Undef, err
	}
	return generatorCurrent(m, this), nil
}

//php:method Generator public function getReturn(): mixed
func generatorReturn(m *vm.VM, this *value.Object) (value.Value, error) {
	vm.Generator{Object: this}.Start(m)
	result := *this.Slot(vm.GenResult)
	if result.IsUndef() && m.Err() == nil {
		return result, m.Throw("Exception", "Cannot get return value of a generator that hasn't returned")
	}
	return result.Retain(), m.Err()
}

//php:method Generator public function __debugInfo(): array
func generatorDebugInfo(m *vm.VM, this *value.Object) *value.Array {
	info, name := m.NewMap(1), value.Null
	if saved := (vm.Generator{Object: this}).Frame(); saved != nil {
		if name = saved.Func().Name.Value(); saved.Func().Scope != nil {
			name = m.Str(saved.Func().Scope.Name.View() + "::" + name.View())
		}
	}
	m.SetStr(info, "function", name)
	return info
}
