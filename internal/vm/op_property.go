package vm

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// propMember describes p for an access that only needs its slot.
func propMember(class *Class, p *Property, offset int32) Member {
	m := Member{Class: class, Prop: p, Offset: offset, Accept: value.TagAny, Overwrite: value.TagAny | value.TagUninit}
	if p.Check != nil {
		m.Accept = p.Check.Tags
		if n := p.Check.SoleClass(); n != nil {
			m.AcceptClass = n.Slot
		}
	}
	if p.Is(bytecode.Readonly) {
		m.Overwrite = value.TagUninit
	}
	return m
}

// PlainProperty describes the property that an instruction of fn names in class,
// if the access only needs its slot whenever that holds a value.
func (fn *Func) PlainProperty(in *instr, class *Class) (Member, bool) {
	if in.B.Kind() != bytecode.Const || !fn.Decl.Consts[in.B.Index()].IsString() {
		return Member{}, false
	}
	return fn.plainProperty(in, class, fn.text(in.B))
}

func (fn *Func) plainProperty(in *instr, class *Class, name string) (Member, bool) {
	p, _ := class.propertyFor(name, fn.Scope)
	if p == nil || p.Index < 0 || p.Hooked() && !fn.reachesBacking(in) || p.isTrace() || class.Handlers.ReadProp != nil || class.Handlers.WriteProp != nil && accessOf(in) != readsProp {
		return Member{}, false
	}
	m := propMember(class, p, value.OffObjectSlots+int32(p.Index)*value.Size)
	switch writable := p.WritableFrom(fn.Scope); accessOf(in) {
	case writesProp:
		return m, writable
	case entersProp:
		// Here Overwrite lists the values that may be entered.
		if m.Overwrite = value.TagArray | value.TagObject; !writable || p.Is(bytecode.Readonly) {
			m.Overwrite = value.TagObject
		}
	}
	return m, true
}

// plainSlot gives the property's slot from the instruction's cache, which it
// fills, or nil.
func (vm *VM) plainSlot(f *Frame, in *instr, o *Object) (*Value, *Member) {
	fn, class := f.Func(), ClassOf(o)
	if fn.sites[in.PC].Cache() == nil || class.Handlers.ReadProp != nil {
		return nil, nil
	}
	m := fn.member(in, class)
	if m == nil {
		if p, _ := vm.lookUpProperty(class, f.Peek(in.B).Str(), fn.Scope); p != nil && (!p.Hooked() || fn.Hooked != nil) {
			m = fn.ResolveMember(in, class)
		}
	}
	if m == nil {
		return nil, nil
	}
	return o.Slot(m.Prop.Index), m
}

// onProperty consumes A and B, and gives what access makes of them. For anything
// but an object it calls otherwise.
func (vm *VM) onProperty(f *Frame, in *instr, target Value, access func(*Object, *String) Value, otherwise func(*String) Value) Value {
	target.Retain()
	name := vm.takeName(f, in.B)
	result := value.Undef
	switch {
	case vm.exception != nil:
	case target.IsObject():
		result = access(target.Obj(), name)
	default:
		result = otherwise(name)
	}
	vm.ReleaseString(name)
	if target.Is(value.TagCounted) && target.RefCount() == 1 && result.Tag() == value.TagPointer {
		result = orNull(*value.Pointee[Value](result)).Retain()
	}
	vm.Release(target)
	return result
}

// objectOperand lends the value of the place A. An undefined variable warns if
// it is also read.
func (vm *VM) objectOperand(f *Frame, in *instr, reads bool) Value {
	if !in.A.InFrame() {
		return f.Peek(in.A)
	}
	if reads && in.A.Kind() == bytecode.Local {
		return vm.read(f, in.A)
	}
	return orNull(f.place(in.A).Deref())
}

func (vm *VM) notAnObject(verb string, target Value) func(*String) Value {
	return func(name *String) Value {
		vm.fail(`Attempt to %s property "%s" on %s`, verb, name.View(), ValueName(target))
		return value.Undef
	}
}

func opFetchProp(vm *VM, f *Frame, in *instr) Status {
	if target := f.Peek(in.A); target.IsObject() && ClassOf(target.Obj()).Handlers.ReadProp != nil && in.B.Kind() == bytecode.Const {
		if name := f.Peek(in.B); name.IsString() { // a DOM node, say, none of whose properties is plain
			target = vm.take(f, in.A)
			v := vm.ReadProperty(target.Obj(), name.Str(), f.Func().Scope, in.Mode)
			vm.Release(target)
			return f.set(in, v)
		}
	}
	if slot := dynamicSlot(f, in, false); slot != nil {
		v := slot.Retain()
		vm.drop(f, in.A)
		return f.set(in, v)
	}
	target := vm.takeIn(f, in.A, in.Mode == bytecode.Quiet)
	result := vm.onProperty(f, in, target, func(o *Object, name *String) Value {
		if slot, _ := vm.plainSlot(f, in, o); slot != nil && slot.Exists() {
			return slot.Deref().Retain()
		}
		return vm.ReadProperty(o, name, f.Func().Scope, in.Mode)
	}, func(name *String) Value {
		if in.Mode != bytecode.Quiet {
			vm.Raise(EWarning, `Attempt to read property "%s" on %s`, name.View(), ValueName(target))
		}
		return value.Null
	})
	vm.Release(target)
	return f.set(in, result)
}

func opIssetProp(vm *VM, f *Frame, in *instr) Status {
	if slot := dynamicSlot(f, in, false); slot != nil {
		result := vm.issetResult(in, *slot)
		vm.drop(f, in.A)
		return f.set(in, result)
	}
	target, test := vm.takeIn(f, in.A, true), PropIsset
	if in.Mode == bytecode.Empty {
		test = PropNonEmpty
	}
	result := vm.onProperty(f, in, target, func(o *Object, name *String) Value {
		if slot, _ := vm.plainSlot(f, in, o); slot != nil && slot.Exists() {
			return vm.issetResult(in, *slot)
		}
		return value.Bool(vm.HasProperty(o, name, f.Func().Scope, test) == (test == PropIsset))
	}, func(*String) Value { return value.Bool(test != PropIsset) })
	vm.Release(target)
	return f.set(in, result)
}

func opAssignProp(vm *VM, f *Frame, in *instr) Status {
	if slot := dynamicSlot(f, in, true); slot != nil && !f.Peek(in.C).IsUndef() {
		stored, old := vm.assign(slot, vm.take(f, in.C), false)
		return vm.finishWrite(f, in, stored, old, false)
	}
	target := vm.objectOperand(f, in, false).Retain()
	v, old := vm.take(f, in.C), value.Null // the old value goes last, as its destructor may free the others
	result := vm.onProperty(f, in, target, func(o *Object, name *String) Value {
		if slot, m := vm.plainSlot(f, in, o); slot != nil && slot.Is(m.Overwrite) && (v.Is(m.Accept) || vm.Accepts(m.Prop.Check, v, nil)) {
			old = slot.Deref().Retain()
			return vm.storeIn(slot, v.Retain(), false)
		}
		if p, _ := vm.lookUpProperty(ClassOf(o), name, f.Func().Scope); p != nil && p.Index >= 0 && !p.Hooked() {
			old = o.Slot(p.Index).Deref().Retain()
		}
		return vm.writeProperty(o, name, f.Func().Scope, v, f.strict())
	}, vm.notAnObject("assign", target))
	vm.Release(v)
	vm.Release(target)
	if in.Dst == 0 && !result.IsUndef() {
		vm.Store(&result, value.Null)
	}
	return vm.finishPropWrite(f, in, old, result)
}

func (vm *VM) finishPropWrite(f *Frame, in *instr, target, result Value) Status {
	vm.Release(target)
	vm.drop(f, in.A)
	return vm.give(f, in, result)
}

func opUpdateProp(vm *VM, f *Frame, in *instr) Status {
	if slot := dynamicSlot(f, in, true); slot != nil && slot.IsInt() && (in.C == 0 || f.Peek(in.C).IsInt()) && quietUpdate(bytecode.Op(in.Ext), *slot, f.Peek(in.C)) {
		return vm.finishPropWrite(f, in, value.Null, vm.update(slot, nil, bytecode.Op(in.Ext), vm.takeOptional(f, in.C), false))
	}
	target, op, verb := vm.objectOperand(f, in, true).Retain(), bytecode.Op(in.Ext), "assign"
	if isStep(op) {
		verb = "increment/decrement"
	}
	operand := vm.takeOptional(f, in.C)
	result := vm.onProperty(f, in, target, func(o *Object, name *String) Value {
		if slot, m := vm.plainSlot(f, in, o); slot != nil && slot.Is(m.Overwrite&value.TagAny) {
			return vm.update(slot, m.Prop, op, operand, f.strict())
		}
		return vm.updateProperty(o, name, f.Func().Scope, op, operand, f.strict())
	}, vm.notAnObject(verb, target))
	vm.Release(operand)
	return vm.finishPropWrite(f, in, target, result)
}

func opPropPlace(vm *VM, f *Frame, in *instr) Status {
	target := vm.objectOperand(f, in, in.Mode != bytecode.Write)
	otherwise := vm.notAnObject("modify", target)
	if in.Mode == bytecode.ForUnset {
		otherwise = func(*String) Value { return value.Null }
	}
	return vm.finishPlace(f, in, vm.onProperty(f, in, target, func(o *Object, name *String) Value {
		if slot, m := vm.plainSlot(f, in, o); slot != nil && slot.Is(m.Overwrite) && in.Ext != bytecode.UseRef {
			return value.Pointer(slot)
		}
		return vm.propPlace(o, name, f.Func().Scope, in.Mode, in.Ext)
	}, otherwise))
}

func opAssignPropRef(vm *VM, f *Frame, in *instr) Status {
	target := vm.objectOperand(f, in, false).Retain()
	source := vm.takeRef(f, in)
	result := vm.onProperty(f, in, target, func(o *Object, name *String) Value {
		scope := f.Func().Scope
		if !source.IsRef() {
			return vm.writeProperty(o, name, scope, source, f.strict())
		}
		var place Value
		if a := vm.access(o, name, scope, true); a.hooked {
			place = vm.readProp(&a, bytecode.Plain)
		} else {
			place = vm.propPlace(o, name, scope, bytecode.Write, bytecode.UseProp)
		}
		if place.Tag() != value.TagPointer {
			if vm.exception == nil {
				vm.fail("Cannot assign by reference to overloaded object")
			}
			return vm.Finish(place, ErrThrown)
		}
		o = vm.RealInstance(o)
		a := vm.access(o, name, scope, true)
		vm.bindProperty(value.Pointee[Value](place), a.p, o, source.Ref(), f.strict())
		return vm.Finish(source.Deref().Retain(), vm.Err())
	}, vm.notAnObject("modify", target))
	vm.Release(source)
	return vm.finishPropWrite(f, in, target, result)
}

func opUnsetProp(vm *VM, f *Frame, in *instr) Status {
	vm.onProperty(f, in, vm.objectOperand(f, in, true), func(o *Object, name *String) Value {
		_ = vm.UnsetProperty(o, name, f.Func().Scope)
		return value.Null
	}, func(*String) Value { return value.Null })
	vm.drop(f, in.A)
	return Next
}

func opInitHook(vm *VM, f *Frame, in *instr) Status {
	parent, name := f.Func().Scope.Parent, f.Func().text(in.A)
	if parent == nil {
		return vm.fail(`Cannot use "parent" when current class scope has no parent`)
	}
	p := parent.Property(name)
	switch {
	case p == nil:
		return vm.fail("Undefined property %s::$%s", parent.DisplayName(), name)
	case p.Is(bytecode.Private):
		return vm.fail("Cannot access private property %s::$%s", parent.DisplayName(), name)
	}
	hook := [...]*Func{p.Get, p.Set}[in.Ext]
	if hook == nil {
		hook = vm.Engine.plainHook(p, in.Ext == 1)
	}
	return vm.openAt(f, in, &Callable{Func: hook, This: f.This()}, 0)
}

// plainHook stands in for the hook that a parent's property lacks.
func (e *Engine) plainHook(p *Property, set bool) *Func {
	type key struct {
		p   *Property
		set bool
	}
	if fn, ok := p.Class.initializers.Load(key{p, set}); ok {
		return fn.(*Func)
	}
	decl := &bytecode.Function{Name: "$" + p.Name.View() + "::get", Unit: &bytecode.Unit{}, Extras: bytecode.NoExtras, Flags: bytecode.Public}
	impl := func(vm *VM, f *Frame) Value { return vm.ReadRaw(f.This(), p) }
	if set {
		decl.Name, decl.Params, decl.Required = "$"+p.Name.View()+"::set", []bytecode.Parameter{{Name: "value"}}, 1
		impl = func(vm *VM, f *Frame) Value {
			return vm.writeProperty(f.This(), p.Name, f.Prev().Func().Scope, *f.Slot(0), f.Prev().strict())
		}
	}
	fn := e.NewFunc(decl, p.Class, &Builtin{Impl: impl})
	fn.Hooked = p
	kept, _ := p.Class.initializers.LoadOrStore(key{p, set}, fn)
	return kept.(*Func)
}
