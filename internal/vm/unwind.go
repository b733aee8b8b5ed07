package vm

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// abandon undoes the results of an instruction that completed although an
// exception came up, in an error handler or a destructor.
func (vm *VM) abandon(f *Frame, in *instr, status Status) Status {
	switch {
	case status == Returned:
		return status
	case status == Goes:
		f.PC = in.PC
	case status == Calls:
		callee := f.Callee(in.A.Index())
		vm.ReleaseAll(callee.Slots(int(callee.NumArgs)))
		vm.releaseHeader(callee, true)
	case status == Next && in.Dst != 0:
		vm.DropResults(f, in)
	}
	return Threw
}

// DropResults releases the temporaries that an instruction has just defined.
func (vm *VM) DropResults(f *Frame, in *instr) {
	for t := f.Func().Decl.Defines(in); t != nil; t = t.Next {
		vm.dropTemp(f, t)
	}
}

func (vm *VM) dropTemp(f *Frame, t *bytecode.LiveTemp) {
	switch v := *f.Slot(t.Slot); {
	case t.Header:
		vm.releaseHeader(f.Callee(t.Slot), true)
	case v.Tag() == value.TagSilence:
		vm.endSilence(v)
	default:
		vm.Release(v)
	}
}

// Unwind takes the pending exception to a handler in f and returns its pc. If
// there is none it leaves the frame and returns -1. Started says whether the
// instruction at f.PC has consumed its operands.
func (vm *VM) Unwind(f *Frame, started bool) int32 {
	vm.cur = f
	decl := f.Func().Decl
	var live *bytecode.LiveTemp
	if started {
		live = decl.LiveAcross(f.PC)
	} else {
		live = decl.LiveTemps(f.PC)
	}
	if live != nil || len(decl.Handlers) > 0 {
		if pc := vm.findHandler(f, live, false); pc >= 0 {
			return pc
		}
	}
	vm.finish(f, value.Undef)
	return -1
}

// findHandler releases the live temporaries on the way to the next handler, or
// all of them if there is none. Closing is set when a generator is destroyed,
// which runs only finally blocks.
func (vm *VM) findHandler(f *Frame, live *bytecode.LiveTemp, closing bool) int32 {
	decl, pc := f.Func().Decl, f.PC
	release := func(keep *bytecode.LiveTemp) {
		for ; live != nil && (keep == nil || live.Slot > keep.Slot); live = live.Next {
			vm.dropTemp(f, live)
		}
	}
	for i := range decl.Handlers {
		h := &decl.Handlers[i]
		if pc < h.Start || pc >= h.End || vm.Exiting() {
			continue
		}
		if h.Kind == bytecode.InFinally {
			vm.leaveFinally(f, h)
			continue
		}
		if (closing && vm.exception == nil || vm.closingFiber()) && h.Kind == bytecode.Catch {
			continue
		}
		if release(decl.LiveTemps(h.Start)); vm.Exiting() {
			break
		}
		cause := value.True
		if vm.exception != nil {
			cause = vm.TakeException().Value()
		}
		vm.Store(f.Slot(h.Slot), cause)
		return h.Target
	}
	release(nil)
	return -1
}

// leaveFinally forgets why a finally block ran, now that something else leaves it.
func (vm *VM) leaveFinally(f *Frame, h *bytecode.Handler) {
	if cause := *f.Slot(h.Slot); cause.IsObject() && vm.exception != nil {
		*f.Slot(h.Slot) = value.Undef
		vm.chain(vm.exception, cause.Obj())
	} else if cause.IsObject() && f.Instr().Op == bytecode.Rethrow { // a closing generator has run an inner block
		*f.Slot(h.Slot), vm.exception = value.Undef, cause.Obj()
	}
	vm.Store(f.Slot(h.Slot), value.Undef)
	if h.Result >= 0 {
		vm.Store(f.Slot(h.Result), value.Undef)
	}
}

// finish ends a frame with a result, which it takes, or Undef for an exception.
func (vm *VM) finish(f *Frame, result Value) Status {
	if f.Flags&InGenerator != 0 {
		return vm.finishGenerator(f, result)
	}
	return vm.leave(f, result)
}

func opThrow(vm *VM, f *Frame, in *instr) Status {
	v := vm.take(f, in.A)
	switch {
	case vm.exception != nil:
	case !v.IsObject():
		vm.fail("Can only throw objects")
	case !ClassOf(v.Obj()).Extends(vm.known(&vm.Engine.builtins.throwable, "Throwable")):
		vm.fail("Cannot throw objects that do not implement Throwable")
	default:
		return statusOf(vm.ThrowObject(v.Obj()))
	}
	vm.Release(v)
	return Threw
}

func opRethrow(vm *VM, f *Frame, in *instr) Status {
	cause := *f.at(in.A)
	if !cause.Is(value.TagObject | value.TagTrue) {
		return Next
	}
	*f.at(in.A) = value.Undef
	if cause.IsObject() {
		return statusOf(vm.ThrowObject(cause.Obj()))
	}
	pc := vm.findHandler(f, f.Func().Decl.LiveTemps(f.PC), true)
	if pc < 0 {
		return vm.finishGenerator(f, value.Undef)
	}
	f.PC = pc
	return Goes
}

func opFail(vm *VM, f *Frame, in *instr) Status { return vm.fail("%s", f.Func().text(in.A)) }

func opBeginSilence(vm *VM, f *Frame, in *instr) Status {
	saved := value.Raw(uint64(vm.ErrorReporting), value.TagSilence)
	vm.ErrorReporting &= EFatal
	return f.set(in, saved)
}

func opEndSilence(vm *VM, f *Frame, in *instr) Status {
	vm.endSilence(*f.at(in.A))
	return Next
}

// A level that the silenced code set for itself stays.
func (vm *VM) endSilence(saved Value) {
	if vm.ErrorReporting&^EFatal == 0 && saved.Int()&^EFatal != 0 {
		vm.ErrorReporting = saved.Int()
	}
}
