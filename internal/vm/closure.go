package vm

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// The hidden slots of a Closure. Its static variables follow the captured ones.
const (
	ClosureFunc     = iota
	ClosureThis     // its payload is ready for Frame.this; it is counted if an object
	ClosureCaptures // a closure of a __call method keeps the name here
)

// ClosureHandlers are those of the class Closure; its extension fills them in.
var ClosureHandlers Handlers

// ClosureTarget gives what calling a closure calls.
func ClosureTarget(o *Object) (c Callable) {
	c.bindClosure(o)
	return c
}

// bindClosure goes field by field: copying a record that was just built would stall on its stores.
func (c *Callable) bindClosure(o *Object) {
	this := receiver(o.Slot(ClosureThis).Bits())
	c.Func, c.This, c.Class, c.Closure, c.lent, c.magicName = value.Pointee[Func](*o.Slot(ClosureFunc)), this.object(), nil, o, false, ""
	if c.This == nil {
		c.Class = this.class()
	}
	if c.Func.IsTrampoline() {
		c.magicName = o.Slot(ClosureCaptures).Str().String()
	}
}

// ClosureClass is the class Closure.
func (vm *VM) ClosureClass() *Class { return vm.known(&vm.Engine.builtins.closure, "Closure") }

// ClosureSlots is the number of slots in a closure of fn.
func (fn *Func) ClosureSlots() int {
	switch {
	case fn.IsTrampoline():
		return ClosureCaptures + 1
	case fn.Is(bytecode.Closure):
		return ClosureCaptures + len(fn.Decl.Captures) + len(fn.Decl.Statics)
	}
	return ClosureCaptures
}

// NewClosure makes a closure that calls c. If c is a closure already, the new one
// gets copies of its variables, so this also serves to clone and to rebind.
func (vm *VM) NewClosure(c *Callable) *Object {
	o := vm.AllocObject(value.Address(vm.ClosureClass()), 0, c.Func.ClosureSlots())
	slots := o.Slots()
	clear(slots)
	slots[ClosureFunc] = value.Pointer(c.Func)
	slots[ClosureThis] = value.Raw(uint64(receiverOf(nil, c.Class)), value.TagPointer)
	if c.This != nil {
		slots[ClosureThis] = c.This.Value().Retain()
	}
	switch {
	case c.Func.IsTrampoline():
		slots[ClosureCaptures] = vm.Str(c.magicName)
	case c.Closure != nil:
		statics := ClosureCaptures + len(c.Func.Decl.Captures)
		for i := ClosureCaptures; i < len(slots); i++ {
			if v := *c.Closure.Slot(i); i >= statics && v.IsRef() {
				slots[i] = vm.NewRef(v.Deref().Retain()).Value()
			} else {
				slots[i] = v.Retain()
			}
		}
	}
	return o
}

func opMakeClosure(vm *VM, f *Frame, in *instr) Status {
	c := Callable{Func: f.Func().Child(int(in.Ext)), Class: f.CalledClass()}
	if !c.Func.Is(bytecode.Static) {
		c.This = f.This()
	}
	o := vm.NewClosure(&c)
	for i, capture := range c.Func.Decl.Captures {
		v := *f.Slot(capture.Outer)
		switch {
		case capture.ByRef:
			v = vm.MakeRef(f.Slot(capture.Outer)).Value()
		case capture.Implicit:
			v = v.Deref()
		default:
			v = vm.read(f, bytecode.MakeOperand(bytecode.Local, capture.Outer))
		}
		*o.Slot(ClosureCaptures + i) = v.Retain()
	}
	return f.set(in, o.Value())
}

func opBindCaptures(_ *VM, f *Frame, _ *instr) Status {
	for i, capture := range f.Func().Decl.Captures {
		*f.Slot(capture.Inner) = f.Closure().Slot(ClosureCaptures + i).Retain()
	}
	return Next
}

func opMakeCallable(vm *VM, f *Frame, in *instr) Status {
	callee := f.Callee(in.A.Index())
	closure := callee.Closure()
	if closure != nil {
		closure.Retain()
	} else {
		c := Callable{Func: callee.Func(), This: callee.This(), Class: callee.CalledClass()}
		if callee.Flags&HasName != 0 {
			c.magicName = value.At[String](callee.closure).View()
		}
		closure = vm.NewClosure(&c)
	}
	vm.releaseHeader(callee, false)
	return f.set(in, closure.Value())
}
