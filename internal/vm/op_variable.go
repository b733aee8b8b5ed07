package vm

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Variables: assignment, references, and access by name.

// takeStored takes the value that an instruction writes through the place A. A
// warning could run code that moves that place, so then it comes afterwards:
// late reports that the caller must give it.
func (vm *VM) takeStored(f *Frame, in *instr) (v Value, late bool) {
	if in.A.Kind() == bytecode.Temp && in.C.Kind() == bytecode.Local && f.at(in.C).IsUndef() {
		return value.Null, true
	}
	return vm.takeOptional(f, in.C), false
}

// replaced takes what assign returned, and gives the instruction's result. It holds
// no unused result, because the old value's destructor may free the new one.
func (vm *VM) replaced(in *instr, stored, old Value) Value {
	if in.Dst == 0 && !stored.IsUndef() {
		stored = value.Null
	}
	stored.Retain()
	vm.Release(old)
	return stored
}

// finishWrite ends a write through the place A, given what assign returned.
func (vm *VM) finishWrite(f *Frame, in *instr, stored, old Value, late bool) Status {
	stored = vm.replaced(in, stored, old)
	if late {
		vm.warnUndefined(f, in.C)
	}
	vm.drop(f, in.A)
	return vm.give(f, in, stored)
}

func opAssign(vm *VM, f *Frame, in *instr) Status {
	v, late := vm.takeStored(f, in)
	stored, old := vm.assign(f.place(in.A), v, f.strict() || in.Ext == 1)
	return vm.finishWrite(f, in, stored, old, late)
}

func opUpdate(vm *VM, f *Frame, in *instr) Status {
	operand, late := vm.takeStored(f, in)
	slot := f.place(in.A)
	if slot.IsUndef() {
		if in.A.Kind() == bytecode.Local {
			vm.warnUndefined(f, in.A)
		}
		*slot = orNull(*slot)
	}
	var result Value
	if op := bytecode.Op(in.Ext); f.at(in.A).Tag() == value.TagPointer && !slot.IsRef() && !quietUpdate(op, *slot, operand) {
		// PHP code may run and move the element, so work on a reference to it.
		held := vm.MakeRef(slot).Value().Retain()
		result = vm.update(&held, nil, op, operand, f.strict())
		vm.Release(held)
	} else {
		result = vm.update(slot, nil, op, operand, f.strict())
	}
	vm.Release(operand)
	defer vm.Release(result)
	return vm.finishWrite(f, in, result, value.Undef, late)
}

func opMakeRef(vm *VM, f *Frame, in *instr) Status {
	if in.Mode == bytecode.FromCall && (in.A.Kind() != bytecode.Temp || !f.at(in.A).IsRef()) {
		v := vm.take(f, in.A)
		switch in.Ext {
		case bytecode.NotRefReturn:
			vm.Raise(ENotice, "Only variable references should be returned by reference")
		case bytecode.NotRefYield:
			vm.Raise(ENotice, "Only variable references should be yielded by reference")
		}
		return f.set(in, vm.NewRef(v).Value())
	}
	if !in.A.InFrame() {
		return f.set(in, vm.NewRef(vm.take(f, in.A)).Value())
	}
	r := vm.MakeRef(f.place(in.A)).Value().Retain()
	vm.drop(f, in.A)
	return f.set(in, r)
}

// takeRef takes the source of =&. It gives a plain value, after PHP's notice, for
// a call that returned no reference.
func (vm *VM) takeRef(f *Frame, in *instr) Value {
	v := *f.at(in.C)
	if !v.IsRef() {
		vm.Raise(ENotice, "Only variables should be assigned by reference")
	}
	return v
}

func opAssignRef(vm *VM, f *Frame, in *instr) Status {
	slot, v := f.place(in.A), *f.at(in.C)
	if in.A.Kind() == bytecode.Temp && slot == f.at(in.A) {
		vm.Release(v)
		vm.drop(f, in.A)
		return vm.fail("Cannot assign by reference to an array dimension of an object")
	}
	if !v.IsRef() {
		stored, old := vm.assign(slot, v, f.strict())
		stored.Retain()
		defer vm.Release(stored)
		vm.Raise(ENotice, "Only variables should be assigned by reference")
		return vm.finishWrite(f, in, stored, old, false)
	}
	old := *slot
	*slot = v.Retain()
	defer vm.Release(v)
	vm.Release(old) // its destructor may change the result
	return vm.finishWrite(f, in, v.Deref(), value.Undef, false)
}

func opIsset(vm *VM, f *Frame, in *instr) Status { return f.set(in, vm.issetResult(in, f.Peek(in.A))) }

// issetResult answers isset() or empty() for a value that may be Undef.
func (vm *VM) issetResult(in *instr, v Value) Value {
	if in.Mode == bytecode.Empty {
		return value.Bool(!vm.ToBool(v))
	}
	return value.Bool(v.Deref().Is(value.TagAny &^ value.TagNull))
}

func opUnset(vm *VM, f *Frame, in *instr) Status {
	vm.Store(f.at(in.A), value.Undef)
	return Next
}

func opFetchThis(vm *VM, f *Frame, in *instr) Status {
	switch this := f.This(); {
	case this != nil:
		return f.set(in, this.Value().Retain())
	case in.Mode == bytecode.Quiet:
		return f.set(in, value.Null)
	}
	return vm.fail("Using $this when not in object context")
}

// takeName consumes an operand as a string.
func (vm *VM) takeName(f *Frame, o bytecode.Operand) *String {
	v := vm.take(f, o)
	if v.IsString() {
		return v.Str()
	}
	defer vm.Release(v)
	return vm.ToString(v)
}

func (vm *VM) symbolsFor(f *Frame, global bool, name *String) *Array {
	if global {
		vm.provideSuperglobal(name)
		return vm.globals
	}
	return vm.Symbols(f)
}

func (vm *VM) warnUndefinedName(global bool, name *String) {
	if global {
		vm.Raise(EWarning, "Undefined global variable $%s", name.View())
	} else {
		vm.Raise(EWarning, "Undefined variable $%s", name.View())
	}
}

// variable lends the variable that A names, or gives Undef.
func (vm *VM) variable(f *Frame, global bool, name *String) Value {
	if !global && name.View() == "this" && f.This() != nil {
		return f.This().Value()
	}
	return Variable(vm.symbolsFor(f, global, name), name)
}

func opFetchVar(vm *VM, f *Frame, in *instr) Status {
	name := vm.takeName(f, in.A)
	defer vm.ReleaseString(name)
	v := vm.variable(f, in.Ext == 1, name)
	if v.IsUndef() && in.Mode != bytecode.Quiet && vm.exception == nil {
		vm.warnUndefinedName(in.Ext == 1, name)
	}
	return f.set(in, orNull(v).Retain())
}

func opIssetVar(vm *VM, f *Frame, in *instr) Status {
	name := vm.takeName(f, in.A)
	defer vm.ReleaseString(name)
	return f.set(in, vm.issetResult(in, vm.variable(f, in.Ext == 1, name)))
}

func opVarPlace(vm *VM, f *Frame, in *instr) Status {
	name, global := vm.takeName(f, in.A), in.B != 0
	defer vm.ReleaseString(name)
	if !global && name.View() == "this" {
		if this := f.This(); this != nil && in.Ext == bytecode.UseProp {
			return f.set(in, this.Value().Retain())
		}
		return vm.fail("Cannot re-assign $this")
	}
	if in.Mode != bytecode.Write && vm.variable(f, global, name).IsUndef() {
		if in.Mode == bytecode.ForUnset {
			return f.set(in, value.Null)
		}
		vm.warnUndefinedName(global, name)
	}
	if vm.exception != nil {
		return Threw
	}
	return f.set(in, value.Pointer(vm.VariableSlot(vm.symbolsFor(f, global, name), name)))
}

func opUnsetVar(vm *VM, f *Frame, in *instr) Status {
	name := vm.takeName(f, in.A)
	defer vm.ReleaseString(name)
	if vm.exception != nil {
		return Threw
	}
	if vm.exception != nil {
		return Threw
	}
	symbols := vm.symbolsFor(f, in.Ext == 1, name)
	if entry := symbols.FindString(name); entry != nil && entry.Tag() == value.TagPointer {
		vm.Store(value.Pointee[Value](*entry), value.Undef)
	} else {
		vm.Delete(symbols, name.Value())
	}
	return Next
}

func opGlobals(vm *VM, f *Frame, in *instr) Status {
	vm.ProvideRequestVariables()
	vm.Superglobal("_SERVER")
	return f.set(in, vm.CopySymbols(vm.globals).Value())
}

func opBindGlobal(vm *VM, f *Frame, in *instr) Status {
	name := f.Peek(in.B).Str()
	r := vm.MakeRef(vm.VariableSlot(vm.symbolsFor(f, true, name), name))
	vm.Store(f.at(in.A), r.Value().Retain())
	return Next
}

func opBindStatic(vm *VM, f *Frame, in *instr) Status {
	slot := vm.StaticVar(f.Func(), f.Closure(), int(in.Ext))
	if slot.IsUndef() {
		return Next
	}
	vm.Store(f.at(in.A), slot.Retain())
	return Jumps
}

func opInitStaticVar(vm *VM, f *Frame, in *instr) Status {
	fn, v := f.Func(), orNull(vm.takeOptional(f, in.C))
	switch slot := vm.StaticVar(fn, f.Closure(), int(in.Ext)); {
	case !slot.IsUndef():
		vm.Release(v)
	case fn.Is(bytecode.Closure):
		*slot = vm.NewRef(v).Value()
	default:
		vm.own(fn.StaticSlot(int(in.Ext)), vm.NewRef(v).Value())
	}
	opBindStatic(vm, f, in)
	return Next
}
