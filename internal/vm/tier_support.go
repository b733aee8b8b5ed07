package vm

import (
	"slices"
	"sync/atomic"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// What compiled code and its compilers need of the VM, beyond Step.

// SetResult makes v what Result gives.
func (vm *VM) SetResult(v Value) { vm.result = v }

// Fits reports whether the stack has room for the frame's locals and temporaries.
func (vm *VM) Fits(f *Frame) bool { return vm.fits(f, f.Func().FrameBytes) }

// Settle completes the instruction at pc, whose results are in place: it finishes
// the pending frees and then releases more. It gives next, or what Unwind gives if
// a destructor threw. If next is pc, the instruction has yet to begin.
func (vm *VM) Settle(f *Frame, pc, next int32, more []Value) int32 {
	vm.SetFrame(f, pc)
	vm.FinishFrees()
	vm.ReleaseAll(more)
	if vm.exception == nil {
		return next
	}
	if next != pc {
		vm.DropResults(f, f.Instr())
	} else {
		vm.Step(f, f.Instr()) // a yield replaces its value and key all the same
	}
	return vm.Unwind(f, true)
}

// Leave completes a return that machine code began. It takes the result, which
// Result then gives.
func (vm *VM) Leave(f *Frame, result Value) {
	vm.cur = f
	f.Flags |= Leaving
	vm.FinishFrees()
	vm.leave(f, result)
}

// locate makes the running frames valid after machine code ran out of memory.
func (vm *VM) locate() {
	if f := vm.MachineFrame; f != 0 {
		vm.MachineFrame = 0
		vm.tier.Locate(vm, f, vm.where)
	}
}

// IsMethod reports whether the function always has an object or a called class,
// which is an instance or a subclass of its Scope.
func (fn *Func) IsMethod() bool {
	return fn.Scope != nil && !fn.ForeignThis && !fn.Is(bytecode.TopLevel|bytecode.ConstExpr) &&
		(!fn.Is(bytecode.Closure) || fn.Is(bytecode.UsesThis) && fn.usesThisOperand())
}

// IsInvoke reports whether the function is an __invoke method that needs only a plain call.
func (fn *Func) IsInvoke() bool {
	return fn.Scope != nil && fn.Scope.Invoke == fn && fn.Builtin == nil && !fn.Special
}

func (fn *Func) usesThisOperand() bool {
	return slices.ContainsFunc(fn.Decl.Code(), func(in instr) bool { return in.A.Kind() == bytecode.This })
}

// FixedClass gives the class that self or parent means, or nil.
func (fn *Func) FixedClass(o bytecode.Operand) *Class {
	switch {
	case o.Kind() != bytecode.Scope || fn.Scope == nil || o.Index() == bytecode.ScopeStatic:
		return nil
	case o.Index() == bytecode.ScopeParent:
		return fn.Scope.Parent
	}
	return fn.Scope
}

// OwnProperty is PlainProperty for an instruction on $this, whose answer holds
// for every subclass.
func (fn *Func) OwnProperty(in *bytecode.Instr) (Member, bool) {
	if in.A.Kind() != bytecode.This || fn.Scope == nil || fn.ForeignThis || fn.Scope.Kind == bytecode.KindTrait {
		return Member{}, false
	}
	return fn.PlainProperty(in, fn.Scope)
}

// ClosureClassCell holds the class Closure from when the first closure is made.
func (e *Engine) ClosureClassCell() *atomic.Pointer[Class] { return &e.builtins.closure }

// FinishCall gives the call that f is at its result, which it takes.
func (vm *VM) FinishCall(f *Frame, result Value) Status {
	vm.cur = f
	if vm.finishCall(f, f.Instr(), result) == Threw || vm.exception != nil {
		return Threw
	}
	return Next
}

// KnownMethod gives the plain instance method that an InitMethod calls on an object
// of a class, which may be nil for unknown. It gives nil if that takes a lookup.
func (fn *Func) KnownMethod(in *bytecode.Instr, class *Class) *Func {
	name := fn.text(in.B)
	var found *Func
	if fn.Scope != nil && (in.A.Kind() == bytecode.This && !fn.ForeignThis || class != nil && class.Extends(fn.Scope)) {
		own := fn.Scope.Method(name)
		if own != nil && own.Scope == fn.Scope && own.Is(bytecode.Private) || own != nil && own.Is(bytecode.Final) && !own.Is(bytecode.Private) {
			found = own
		}
	}
	if found == nil && class != nil {
		found = class.Method(name)
	}
	if found == nil || !found.VisibleFrom(fn.Scope) || found.Special || found.Is(bytecode.Static|bytecode.Abstract) {
		return nil
	}
	return found
}

// ResultTags gives the tags that a value of the type may have.
func (c *Check) ResultTags() value.Tag {
	tags, special := c.Tags, c.Decl.Special
	if len(c.Classes) > 0 || special&bytecode.TypeStatic != 0 {
		tags |= value.TagObject
	}
	if special&bytecode.TypeCallable != 0 {
		tags |= value.TagObject | value.TagString | value.TagArray
	}
	if special&(bytecode.TypeVoid|bytecode.TypeNever) != 0 {
		tags |= value.TagNull
	}
	return tags
}

// StdClassCell holds stdClass from when the VM first makes one itself.
func (e *Engine) StdClassCell() *atomic.Pointer[Class] { return &e.builtins.stdClass }

// DeclaredFunc gives the slot that is nonzero once a VM has declared a function of that name.
func (e *Engine) DeclaredFunc(name string) Slot { return e.name(funcNames, name).declared() }

// DefinedAnswer gives the slot for AnswerDefined.
func (e *Engine) DefinedAnswer(name string) Slot { return e.name(constNames, name).Slot + value.Size }

// HasBuiltinConst reports whether an extension has a constant of that name.
func (e *Engine) HasBuiltinConst(name string) bool {
	builtin, _ := e.builtinConst(name)
	return builtin != nil
}

// AnswerDefined looks for a constant that is no builtin one, and keeps the answer in a slot: negative if it exists,
// and otherwise a number that is above the count of definitions until the next one.
func (vm *VM) AnswerDefined(name *String, s Slot) int64 {
	answer := vm.definitions + 1
	if v, _ := vm.ConstantValue(name.View()); !v.IsUndef() {
		answer = -1
	}
	*vm.word(s) = uintptr(answer)
	return answer
}
