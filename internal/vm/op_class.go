package vm

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Classes as operands: static properties, constants, instanceof and clone.

// staticOperand consumes B and gives the static property A::$B. Its slot is nil
// if it threw or, when quiet, if there is none.
func (vm *VM) staticOperand(f *Frame, in *instr, quiet bool) (*Value, *Property) {
	class, fn := vm.classOperand(f, in, in.A), f.Func()
	if class == nil {
		vm.drop(f, in.B)
		return nil, nil
	}
	if m := fn.member(in, class); m != nil && *vm.word(class.Ready) != 0 {
		return vm.slotValue(m.Prop.Storage), m.Prop
	}
	name := vm.takeName(f, in.B)
	defer vm.ReleaseString(name)
	p := class.Property(name.View())
	switch {
	case vm.exception != nil, quiet && (p == nil || !p.Is(bytecode.Static) || !p.VisibleFrom(fn.Scope)):
	case p != nil && !p.VisibleFrom(fn.Scope):
		vm.fail("Cannot access %s property %s::$%s", VisibilityName(p.Flags), class.DisplayName(), name.View())
	case p == nil || !p.Is(bytecode.Static):
		vm.fail("Access to undeclared static property %s::$%s", class.DisplayName(), name.View())
	default:
		slot, _ := vm.StaticSlot(class, p)
		if class.Kind == bytecode.KindTrait {
			vm.Raise(EDeprecated, "Accessing static trait property %s is deprecated, it should only be accessed on a class using the trait", p.FullName())
		} else if accessOf(in) == readsStatic || p.WritableFrom(fn.Scope) {
			fn.remember(in, propMember(class, p, int32(p.Storage)))
		}
		return slot, p
	}
	return nil, nil
}

func (vm *VM) staticInitialized(slot *Value, p *Property) bool {
	if !slot.Exists() {
		vm.fail("Typed static property %s must not be accessed before initialization", p.FullName())
	}
	return slot.Exists()
}

func (vm *VM) staticWritable(f *Frame, p *Property, verb string) bool {
	return vm.checkSetVisibility(&propAccess{p: p, scope: f.Func().Scope}, verb)
}

func opFetchStatic(vm *VM, f *Frame, in *instr) Status {
	quiet := in.Mode == bytecode.Quiet
	slot, p := vm.staticOperand(f, in, quiet)
	if slot == nil || !quiet && !vm.staticInitialized(slot, p) {
		return f.set(in, vm.abortedWrite())
	}
	return f.set(in, orNull(slot.Deref()).Retain())
}

func opIssetStatic(vm *VM, f *Frame, in *instr) Status {
	v := value.Undef
	if slot, _ := vm.staticOperand(f, in, true); slot != nil {
		v = *slot
	}
	return f.set(in, vm.issetResult(in, v))
}

func opAssignStatic(vm *VM, f *Frame, in *instr) Status {
	slot, p := vm.staticOperand(f, in, false)
	v := vm.take(f, in.C)
	if slot == nil || !vm.staticWritable(f, p, "modify") || !vm.checkProperty(p, &v, f.strict()) {
		vm.Release(v)
		return Threw
	}
	stored, old := vm.assign(slot, v, f.strict())
	return vm.give(f, in, vm.replaced(in, stored, old))
}

func opUpdateStatic(vm *VM, f *Frame, in *instr) Status {
	slot, p := vm.staticOperand(f, in, false)
	operand := vm.takeOptional(f, in.C)
	defer vm.Release(operand)
	if slot == nil || !vm.staticInitialized(slot, p) || !vm.staticWritable(f, p, "indirectly modify") {
		return Threw
	}
	return vm.give(f, in, vm.update(slot, p, bytecode.Op(in.Ext), operand, f.strict()))
}

func opAssignStaticRef(vm *VM, f *Frame, in *instr) Status {
	slot, p := vm.staticOperand(f, in, false)
	source := vm.takeRef(f, in)
	if !source.IsRef() {
		source = vm.NewRef(source).Value()
	}
	defer vm.Release(source)
	if slot == nil || !vm.staticWritable(f, p, "indirectly modify") || !vm.bindProperty(slot, p, nil, source.Ref(), f.strict()) {
		return Threw
	}
	return vm.give(f, in, source.Deref().Retain())
}

func opStaticPlace(vm *VM, f *Frame, in *instr) Status {
	slot, p := vm.staticOperand(f, in, false)
	switch {
	case slot == nil || in.Mode == bytecode.ReadWrite && !vm.staticInitialized(slot, p):
		return Threw
	case in.Mode == bytecode.ForUnset && !slot.Exists():
		return f.set(in, value.Null)
	case !p.WritableFrom(f.Func().Scope):
		return f.set(in, vm.sealedPlace(&propAccess{p: p, scope: f.Func().Scope}, slot))
	}
	return f.set(in, vm.typedPlace(slot, p, nil, in.Ext))
}

func opUnsetStatic(vm *VM, f *Frame, in *instr) Status {
	class := vm.classOperand(f, in, in.A)
	name := vm.takeName(f, in.B)
	defer vm.ReleaseString(name)
	if vm.exception != nil {
		return Threw
	}
	return vm.fail("Attempt to unset static property %s::$%s", class.DisplayName(), name.View())
}

func opFetchClass(vm *VM, f *Frame, in *instr) Status {
	v := vm.take(f, in.A)
	defer vm.Release(v)
	var class *Class
	switch {
	case vm.exception != nil:
	case v.IsObject():
		class = ClassOf(v.Obj())
	case !v.IsString():
		vm.fail("Class name must be a valid object or a string")
	case in.Mode == bytecode.Quiet && scopeWord(v.View()) < 0:
		class = vm.FindClass(v.View())
	default:
		class, _ = vm.ResolveClass(v.View())
	}
	return f.set(in, value.Pointer(class))
}

func opClassConst(vm *VM, f *Frame, in *instr) Status {
	class, fn := vm.classOperand(f, in, in.A), f.Func()
	name := vm.take(f, in.B)
	defer vm.Release(name)
	switch {
	case vm.exception != nil:
		return Threw
	case !name.IsString():
		return vm.failType("Cannot use value of type %s as class constant name", name.TypeName())
	case in.B.Kind() != bytecode.Const && EqualFold(name.View(), "class"):
		return f.set(in, class.Name.Value())
	case fn.Is(bytecode.ConstExpr) && in.A.Kind() == bytecode.Scope && class.Constant(name.View()) == nil:
		return vm.fail("Undefined constant %s::%s", scopeWords[in.A.Index()], name.View())
	}
	v, k, err := vm.ClassConstant(class, name.View(), fn.Scope)
	if err != nil {
		return Threw
	}
	if k != nil && fn.member(in, class) == nil {
		fn.remember(in, Member{Class: class, Const: k, Offset: int32(k.Slot)})
	}
	return f.set(in, v.Retain())
}

func opRestrict(vm *VM, f *Frame, in *instr) Status {
	op := bytecode.Op(in.Ext)
	if op == bytecode.MakeCallable {
		if f.Callee(in.A.Index()).Func().IsTrampoline() {
			return vm.fail("Creating a callable for the magic __callStatic() method is not supported in constant expressions")
		}
		return Next
	}
	switch v := f.Peek(in.A); {
	case op == bytecode.ArraySpread && !v.IsArray():
		return vm.fail("Only arrays can be unpacked in constant expression")
	case op == bytecode.FetchDim && v.IsObject():
		return vm.fail("Cannot use [] on objects in constant expression")
	case op == bytecode.FetchProp && v.IsObject() && ClassOf(v.Obj()).Kind != bytecode.KindEnum:
		return vm.fail("Fetching properties on non-enums in constant expressions is not allowed")
	}
	return Next
}

func opClassName(vm *VM, f *Frame, in *instr) Status {
	if in.A.Kind() == bytecode.Scope {
		class, problem := scopeClass(f, in.A.Index())
		if fn := f.Func(); fn.Scope == nil && !fn.Is(bytecode.ConstExpr) {
			return vm.fail(`Cannot use "%s" in the global scope`, scopeWords[in.A.Index()])
		} else if class == nil {
			return vm.fail("Cannot use %s", problem)
		}
		return f.set(in, class.Name.Value())
	}
	v := vm.take(f, in.A)
	defer vm.Release(v)
	if !v.IsObject() {
		return vm.failType(`Cannot use "::class" on %s`, ValueName(v))
	}
	return f.set(in, ClassOf(v.Obj()).Name.Value())
}

func opInstanceOf(vm *VM, f *Frame, in *instr) Status {
	v := vm.take(f, in.A)
	defer vm.Release(v)
	switch {
	case !v.IsObject():
		return f.set(in, value.False)
	case in.B.Kind() == bytecode.Const:
		return f.set(in, value.Bool(vm.isA(ClassOf(v.Obj()), f.Func().sites[in.PC].Name())))
	}
	class := vm.classOperand(f, in, in.B)
	return f.set(in, value.Bool(class != nil && ClassOf(v.Obj()).Extends(class)))
}

func opClone(vm *VM, f *Frame, in *instr) Status {
	v := vm.take(f, in.A)
	defer vm.Release(v)
	if vm.exception != nil {
		return Threw
	}
	if !v.IsObject() {
		return vm.failType("clone(): Argument #1 ($object) must be of type object, %s given", ValueName(v))
	}
	clone, err := vm.Clone(v.Obj(), f.Func().Scope)
	if err != nil {
		return Threw
	}
	return f.set(in, clone.Value())
}

func opDeclareFunc(vm *VM, f *Frame, in *instr) Status {
	vm.declareFunc(f.Func().Child(int(in.Ext)))
	return Next
}

func opDeclareClass(vm *VM, f *Frame, in *instr) Status {
	d := f.Func().declaration(int(in.Ext))
	if vm.declareAtOnce(d) {
		return Next
	}
	_, err := vm.declareClass(d)
	return statusOf(err)
}

func opAnonClass(vm *VM, f *Frame, in *instr) Status {
	w := vm.word(f.Func().sites[in.PC].Slot)
	if *w == 0 {
		d := f.Func().declaration(int(in.Ext))
		class := vm.named(d.key)
		if class == nil {
			class, _ = vm.declareClass(d)
		}
		*w = value.Address(class)
	}
	return f.set(in, value.Raw(uint64(*w), value.TagPointer))
}
