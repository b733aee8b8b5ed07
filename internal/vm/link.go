package vm

import "github.com/tusker-php/tusker/internal/bytecode"

type linkCache struct{}

// declareClass links decl and gives it its name in this VM. It may autoload.
func (vm *VM) declareClass(decl *bytecode.Class) (*Class, error) {
	vm.Engine.seal(nil)
	return nil, vm.Err()
}

// bindEarly declares a hoisted class as its file loads, if PHP would.
func (vm *VM) bindEarly(decl *bytecode.Class) bool { return false }

// linkBuiltin links a builtin class, which belongs to no VM.
func (vm *VM) linkBuiltin(decl *bytecode.Class, x *Extension, bc *BuiltinClass) *Class { return nil }
