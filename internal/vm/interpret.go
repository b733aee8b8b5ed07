package vm

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

type instr = bytecode.Instr

// Status says how to go on after an instruction. Whatever it is, the instruction
// has consumed its temporaries; only with Next has it defined its results.
type Status uint64

const (
	Next     Status = iota
	Jumps           // to the instruction's Target
	Threw           // an exception is pending
	Goes            // to the frame's PC
	Calls           // the frame at the instruction's A, which is linked and has its arguments
	Returned        // the frame is gone; see VM.Result
)

func statusOf(err error) Status {
	if err != nil {
		return Threw
	}
	return Next
}

// interpret runs base from pc until it returns. Calls between interpreted
// functions stay in this loop.
func (vm *VM) interpret(base *Frame, pc int32) Value {
	f := base
	for {
		in := &f.Func().Code[pc]
		switch status := vm.Step(f, in); status {
		case Next:
			pc++
			continue
		case Jumps:
			if pc = in.Target; pc > in.PC {
				continue
			}
			if vm.Machine.Interrupt.Load() < 0 {
				vm.PollAt(f, pc)
			}
			if vm.exception != nil {
				pc = vm.Unwind(f, false)
			} else if vm.warmBy(f.Func(), 2*int(in.PC-pc+1)) { // a call runs about half of its code
				vm.result, pc = vm.tier.Continue(vm, f, pc), -1
			}
		case Goes:
			pc = f.PC
		case Calls:
			callee := f.Callee(in.A.Index())
			if callee.Func().IsTrampoline() {
				vm.Redirect(callee)
			}
			if fn := callee.Func(); fn.Builtin == nil && vm.fits(callee, fn.FrameBytes) && !vm.warm(fn) {
				vm.Enter(callee)
				f, pc = callee, 0
				if vm.Machine.Interrupt.Load() < 0 && vm.Poll() != nil {
					pc = vm.Unwind(f, false)
				}
			} else {
				pc = vm.AfterCall(f, vm.Run(callee))
			}
		case Threw:
			pc = vm.Unwind(f, true)
		case Returned:
			pc = -1
		}
		for pc < 0 {
			if vm.cur = f.Prev(); f == base {
				return vm.result
			}
			f = vm.cur
			pc = vm.AfterCall(f, vm.result)
		}
	}
}

// Continue runs the rest of a frame from pc, in the best tier that it has.
func (vm *VM) Continue(f *Frame, pc int32) Value {
	vm.cur = f
	if !vm.warm(f.Func()) {
		return vm.interpret(f, pc)
	}
	result := vm.tier.Continue(vm, f, pc)
	vm.cur = f.Prev()
	return result
}

// PollAt serves interrupts just before the instruction at pc.
func (vm *VM) PollAt(f *Frame, pc int32) {
	vm.SetFrame(f, pc)
	_ = vm.Poll() // the caller looks for the exception
}

// AfterCall gives f's call its result, which it takes, and returns where f goes
// on, as Unwind does.
func (vm *VM) AfterCall(f *Frame, result Value) int32 {
	vm.cur = f
	if vm.finishCall(f, f.Instr(), result) == Threw || vm.exception != nil {
		return vm.Unwind(f, true)
	}
	return f.PC + 1
}

func (vm *VM) finishCall(f *Frame, in *instr, result Value) Status {
	switch {
	case result.IsUndef():
		return Threw
	case in.Dst == 0:
		vm.Release(result)
	case in.Mode == bytecode.ByRef:
		*f.at(in.Dst) = result
	default:
		*f.at(in.Dst) = vm.Unwrap(result)
	}
	return Next
}

// read lends an operand's value, without any reference.
func (vm *VM) read(f *Frame, o bytecode.Operand) Value {
	v := f.Peek(o)
	if v.IsUndef() {
		vm.warnUndefined(f, o)
		return value.Null
	}
	return v
}

func (vm *VM) warnUndefined(f *Frame, o bytecode.Operand) {
	if vm.exception == nil {
		vm.Raise(EWarning, "Undefined variable $%s", f.Func().Decl.Locals[o.Index()])
	}
}

// Peek is read without the warning; it gives Undef for None too.
func (f *Frame) Peek(o bytecode.Operand) Value {
	switch o.Kind() {
	case bytecode.None:
		return value.Undef
	case bytecode.Const:
		return f.Func().Decl.Consts[o.Index()]
	case bytecode.This:
		return value.At[Object](f.this).Value()
	}
	return f.at(o).Deref()
}

// take consumes an operand and gives its value, owned.
func (vm *VM) take(f *Frame, o bytecode.Operand) Value {
	if o.Kind() == bytecode.Temp {
		return vm.Unwrap(*f.at(o))
	}
	return vm.read(f, o).Retain()
}

// takeIn is take, but silent about an undefined variable if quiet.
func (vm *VM) takeIn(f *Frame, o bytecode.Operand, quiet bool) Value {
	if quiet && f.Peek(o).IsUndef() {
		return value.Null
	}
	return vm.take(f, o)
}

// takeOptional is take, and gives Undef for None.
func (vm *VM) takeOptional(f *Frame, o bytecode.Operand) Value {
	if o == 0 {
		return value.Undef
	}
	return vm.take(f, o)
}

// drop consumes an operand that was only looked at.
func (vm *VM) drop(f *Frame, o bytecode.Operand) {
	if o.Kind() == bytecode.Temp {
		vm.Release(*f.at(o))
	}
}

// place gives the slot that an operand lets an instruction write.
func (f *Frame) place(o bytecode.Operand) *Value {
	slot := f.at(o)
	if slot.Tag() == value.TagPointer {
		return value.Pointee[Value](*slot)
	}
	return slot
}

// set takes v as the instruction's result; Undef means that it threw.
func (f *Frame) set(in *instr, v Value) Status {
	if v.IsUndef() {
		return Threw
	}
	*f.at(in.Dst) = v
	return Next
}

// give is set for an optional result.
func (vm *VM) give(f *Frame, in *instr, v Value) Status {
	if in.Dst == 0 && !v.IsUndef() {
		vm.Release(v)
		return Next
	}
	return f.set(in, v)
}

func jumpIf(taken bool) Status {
	if taken {
		return Jumps
	}
	return Next
}

type handler func(vm *VM, f *Frame, in *instr) Status

// handlers holds the whole meaning of each opcode. Every tier falls back to it.
var handlers [bytecode.NumOps]handler

func init() {
	handlers = [...]handler{
		bytecode.Nop:             opNop,
		bytecode.Move:            opMove,
		bytecode.Take:            opTake,
		bytecode.Put:             opPut,
		bytecode.Free:            opFree,
		bytecode.Add:             opBinary,
		bytecode.Sub:             opBinary,
		bytecode.Mul:             opBinary,
		bytecode.Div:             opBinary,
		bytecode.Mod:             opBinary,
		bytecode.Pow:             opBinary,
		bytecode.Concat:          opBinary,
		bytecode.ShiftLeft:       opBinary,
		bytecode.ShiftRight:      opBinary,
		bytecode.BitAnd:          opBinary,
		bytecode.BitOr:           opBinary,
		bytecode.BitXor:          opBinary,
		bytecode.Xor:             opBinary,
		bytecode.Equal:           opBinary,
		bytecode.NotEqual:        opBinary,
		bytecode.Identical:       opBinary,
		bytecode.NotIdentical:    opBinary,
		bytecode.Less:            opBinary,
		bytecode.LessEqual:       opBinary,
		bytecode.Compare:         opBinary,
		bytecode.Not:             opNot,
		bytecode.BitNot:          opBitNot,
		bytecode.Cast:            opCast,
		bytecode.TypeCheck:       opTypeCheck,
		bytecode.Text:            opText,
		bytecode.Join:            opJoin,
		bytecode.Jump:            opJump,
		bytecode.JumpIf:          opJumpIf,
		bytecode.JumpUnless:      opJumpUnless,
		bytecode.JumpNull:        opJumpNull,
		bytecode.JumpNotNull:     opJumpNotNull,
		bytecode.JumpDefined:     opJumpDefined,
		bytecode.JumpByRef:       opJumpByRef,
		bytecode.JumpNoAssert:    opJumpNoAssert,
		bytecode.Switch:          opSwitch,
		bytecode.UnhandledMatch:  opUnhandledMatch,
		bytecode.Assign:          opAssign,
		bytecode.Update:          opUpdate,
		bytecode.AssignRef:       opAssignRef,
		bytecode.AssignDim:       opAssignDim,
		bytecode.UpdateDim:       opUpdateDim,
		bytecode.AssignProp:      opAssignProp,
		bytecode.UpdateProp:      opUpdateProp,
		bytecode.AssignPropRef:   opAssignPropRef,
		bytecode.AssignStatic:    opAssignStatic,
		bytecode.UpdateStatic:    opUpdateStatic,
		bytecode.AssignStaticRef: opAssignStaticRef,
		bytecode.MakeRef:         opMakeRef,
		bytecode.FetchDim:        opFetchDim,
		bytecode.FetchProp:       opFetchProp,
		bytecode.FetchStatic:     opFetchStatic,
		bytecode.FetchVar:        opFetchVar,
		bytecode.FetchThis:       opFetchThis,
		bytecode.Globals:         opGlobals,
		bytecode.DimPlace:        opDimPlace,
		bytecode.PropPlace:       opPropPlace,
		bytecode.StaticPlace:     opStaticPlace,
		bytecode.VarPlace:        opVarPlace,
		bytecode.Isset:           opIsset,
		bytecode.IssetDim:        opIssetDim,
		bytecode.IssetProp:       opIssetProp,
		bytecode.IssetStatic:     opIssetStatic,
		bytecode.IssetVar:        opIssetVar,
		bytecode.Unset:           opUnset,
		bytecode.UnsetDim:        opUnsetDim,
		bytecode.UnsetProp:       opUnsetProp,
		bytecode.UnsetStatic:     opUnsetStatic,
		bytecode.UnsetVar:        opUnsetVar,
		bytecode.BindGlobal:      opBindGlobal,
		bytecode.BindStatic:      opBindStatic,
		bytecode.InitStaticVar:   opInitStaticVar,
		bytecode.BindCaptures:    opBindCaptures,
		bytecode.FetchConst:      opFetchConst,
		bytecode.FetchClass:      opFetchClass,
		bytecode.ClassConst:      opClassConst,
		bytecode.ClassName:       opClassName,
		bytecode.InstanceOf:      opInstanceOf,
		bytecode.DeclareConst:    opDeclareConst,
		bytecode.DeclareFunc:     opDeclareFunc,
		bytecode.DeclareClass:    opDeclareClass,
		bytecode.AnonClass:       opAnonClass,
		bytecode.MakeClosure:     opMakeClosure,
		bytecode.Clone:           opClone,
		bytecode.Include:         opInclude,
		bytecode.Echo:            opEcho,
		bytecode.BeginSilence:    opBeginSilence,
		bytecode.EndSilence:      opEndSilence,
		bytecode.Tick:            opTick,
		bytecode.Throw:           opThrow,
		bytecode.Rethrow:         opRethrow,
		bytecode.Fail:            opFail,
		bytecode.Restrict:        opRestrict,
		bytecode.MakeArray:       opMakeArray,
		bytecode.NewArray:        opNewArray,
		bytecode.ArrayAdd:        opArrayAdd,
		bytecode.ArraySpread:     opArraySpread,
		bytecode.IterInit:        opIterInit,
		bytecode.IterNext:        opIterNext,
		bytecode.InitFunc:        opInitFunc,
		bytecode.InitDynamic:     opInitDynamic,
		bytecode.InitMethod:      opInitMethod,
		bytecode.InitStatic:      opInitStatic,
		bytecode.InitHook:        opInitHook,
		bytecode.New:             opNew,
		bytecode.Send:            opSend,
		bytecode.SendNamed:       opSendNamed,
		bytecode.SendSpread:      opSendSpread,
		bytecode.Call:            opCall,
		bytecode.CallArray:       opCallArray,
		bytecode.MakeCallable:    opMakeCallable,
		bytecode.Param:           opParam,
		bytecode.CheckReturn:     opCheckReturn,
		bytecode.Return:          opReturn,
		bytecode.Generate:        opGenerate,
		bytecode.Yield:           opYield,
		bytecode.YieldFrom:       opYieldFrom,
	}
}
