package vm

import "github.com/tusker-php/tusker/internal/bytecode"

// What static analysis needs of the VM.

// Declare compiles a file and declares what it declares on loading, but runs none
// of it. It reports errors, and gives nil after one.
func (vm *VM) Declare(path, source string) *Func {
	var u *compiledUnit
	load := func() {
		u = vm.compileScript(vm.Engine.NewScript(path, source), source)
		vm.load(u)
	}
	if !vm.Protect(load) {
		return nil
	}
	return u.main
}

// BuiltinFunc gives the function of that name that every VM has, or nil.
func (e *Engine) BuiltinFunc(name string) *Func {
	name = trimRoot(name)
	return e.builtinFunc(name, hashName(name))
}

// Fold applies an operator to frozen values, if that raises nothing and depends on
// no setting. The result is frozen.
func (vm *VM) Fold(op bytecode.Op, a, b Value) (Value, bool) { return vm.fold(op, a, b) }

// Diagnostics counts the errors, warnings and notices so far, handled or not.
func (vm *VM) Diagnostics() int { return vm.errors.count }

// Expect makes the profile of a prepared function say that an InitFunc has found a callee.
func (fn *Func) Expect(in *bytecode.Instr, callee *Func) { fn.sawCallee(in, callee) }
