package vm

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Most exceptions' traces are never read, so an exception starts with a draft: one
// flat list, which holds the arguments as the real trace would. After a pointer
// that marks it, each call is either its finished entry, or these ints followed by
// its arguments.
const (
	draftFunc = iota
	draftCaller
	draftLine
	draftShape // twice the number of arguments, plus one if it has an object
	draftFields
)

// draftTrace is Backtrace of the running frames, as a draft.
func (vm *VM) draftTrace() *Array {
	draft := vm.NewArray(28)
	vm.Append(draft, value.Pointer(vm))
	f := vm.cur
	for ; f != nil && isPlainCall(f); f = f.Prev() {
		vm.draftCall(draft, f, f.Prev())
	}
	if f != nil && (f.Prev() != nil || !f.Func().Is(bytecode.TopLevel)) {
		vm.eachCall(f, func(entry Value) { vm.Append(draft, entry) }, func(f, caller *Frame) bool {
			vm.draftCall(draft, f, caller)
			return true
		})
	}
	return draft
}

// isPlainCall reports whether neither f nor its caller needs any of eachCall's rules.
func isPlainCall(f *Frame) bool {
	const special = bytecode.ConstExpr | standIn
	caller := f.Prev()
	return caller != nil && (f.Flags|caller.Flags)&(Leaving|InGenerator) == 0 && !f.Func().Is(special|bytecode.TopLevel) && !caller.Func().Is(special) &&
		f.Func().Builtin == nil && caller.Func().Builtin == nil && caller.Instr().Op != includeOp
}

func (vm *VM) draftCall(draft *Array, f, caller *Frame) {
	fn, args := f.Func(), f.Slots(int(f.NumArgs))
	if f.Flags&(HasExtra|HasSymbols) != 0 || fn.attributedParams || fn.Is(bytecode.TopLevel) || caller != nil && caller.Func().transient {
		vm.Append(draft, vm.traceEntry(f, caller, TraceOptions{NoArgs: vm.traceWithoutArgs}).Value())
		return
	}
	shape := 2 * len(args)
	if vm.traceWithoutArgs {
		args, shape = nil, -2
	}
	if f.This() != nil {
		shape++
	}
	from, in := callingInstr(caller)
	record := vm.AppendSlots(draft, draftFields+len(args))
	record[draftFunc], record[draftCaller], record[draftShape] = value.Pointer(fn), value.Pointer(from), value.Int(shape)
	if record[draftLine] = value.Int(0); from != nil {
		record[draftLine] = value.Int(in.Line)
	}
	for i, v := range args {
		if !v.Is(value.TagAny) {
			v = orNull(v.Deref())
		}
		record[draftFields+i] = v.Retain()
	}
}

// CompleteTrace gives an exception its real trace. It precedes any look at that property.
func (vm *VM) CompleteTrace(o *Object) {
	slot := o.Slot(ThrowableTrace)
	if !slot.IsArray() {
		return
	}
	draft, _ := slot.Arr().Vector()
	if len(draft) == 0 || draft[0].Tag() != value.TagPointer {
		return
	}
	trace := vm.NewArray(len(draft) / draftFields)
	for draft = draft[1:]; len(draft) > 0; {
		if draft[0].IsArray() {
			vm.Append(trace, draft[0].Retain())
			draft = draft[1:]
			continue
		}
		shape := int(draft[draftShape].Int())
		call := traced{fn: value.Pointee[Func](draft[draftFunc]), caller: value.Pointee[Func](draft[draftCaller]), line: draft[draftLine].Int(), onObject: shape&1 != 0}
		args := draft[draftFields:][:max(shape>>1, 0)]
		if shape >= 0 {
			call.args = value.EmptyArray().Value()
		}
		if len(args) > 0 {
			call.args = vm.NewList(args...).Value()
		}
		for _, v := range args {
			v.Retain()
		}
		vm.Append(trace, vm.entryOf(call).Value())
		draft = draft[draftFields+len(args):]
	}
	vm.Store(slot, trace.Value())
}

func (p *Property) isTrace() bool {
	return p.Index == ThrowableTrace && p.Class.Handlers == &ThrowableHandlers
}
