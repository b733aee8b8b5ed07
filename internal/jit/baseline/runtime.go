package baseline

import (
	"sync"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Runtime is the code that connects compiled functions with Go.
//
// A function is called with FP at its frame, and returns its result's payload and
// tag; an undefined tag means that it threw. Wherever Go takes over in mid-function
// it answers with the address at which to go on.
type Runtime struct {
	// Interpreted and Builtin are the entries of functions with no code of their own,
	// and Pass is that of the constructor that does nothing.
	Interpreted, Builtin, Pass lir.Operand
	// Trampoline is the entry of a call that goes to __call or __callStatic.
	Trampoline lir.Operand
	// Advance resumes a generator, and Send is the entry of Generator::send.
	Advance, Send lir.Operand
	// Spread calls the frame at FP, which has its caller set, with the arguments in an array that it takes.
	Spread lir.Operand
	// Returned returns the VM's result from a frame that Go has left.
	Returned lir.Operand
	// Leave releases the rest of a frame, and returns the VM's result.
	Leave lir.Operand
	// FinishFrees is VM.FinishFrees for the frame at FP, whose pc is set.
	FinishFrees lir.Operand
	// ReleaseHeader is a stub that releases what the frame's header holds. What it
	// cannot do, it leaves to Leave by making frees pending.
	ReleaseHeader lir.Operand

	gather, step, settle, afterCall, callLinked, enterSlowly lir.Operand
}

var shared Runtime

var build = sync.OnceFunc(func() {
	r, s := &shared, fast.Shared()
	function := func(name string, emit func(e *fast.Emitter)) lir.Operand { return s.Compile(name, lir.Normal, emit) }
	r.Interpreted = function("interpret", func(e *fast.Emitter) { e.Return(e.CallGo(fast.Go(goInterpret), lir.Ctx, lir.FP).Pair()) })
	r.Builtin = function("builtin", func(e *fast.Emitter) { e.Return(e.CallGo(fast.Go(goBuiltin), lir.Ctx, lir.FP).Pair()) })
	r.Trampoline = function("trampoline", func(e *fast.Emitter) {
		fn := e.CallGo(fast.Go((*vm.VM).Redirect), lir.Ctx, lir.FP).Int()
		e.If(lir.Ne, lir.Mem(fn, vm.OffFuncSpecial).U8(), zero, func() { e.TailJump(r.Builtin) })
		e.TailJump(e.Load(lir.Mem(fn, vm.OffFuncEntry)))
	})
	r.Pass = function("pass", func(e *fast.Emitter) {
		e.If(lir.Ne, frameField(vm.OffFrameNumArgs).U32(), zero, func() { e.TailJump(r.Builtin) })
		e.Return(zero, lir.Imm(value.TagNull))
	})
	r.Returned = function("returned", func(e *fast.Emitter) {
		result := fast.At(fast.Field(vm.OffResult), profile.Variable)
		e.Return(result.Bits, result.Tag)
	})
	r.gather = function("gather", gather)
	r.Spread = function("spread", spread)
	r.Advance = function("advance", advance)
	r.Send = function("send", r.send)
	r.ReleaseHeader = s.Compile("release header", lir.Stub, releaseHeader)
	r.FinishFrees = function("finish frees", finishFrees)
	r.Leave = function("leave", r.leave)
	r.step = function("step", func(e *fast.Emitter) { e.Return(e.CallGo(fast.Go(goStep), lir.Ctx, lir.FP, e.Param()).Int()) })
	viaGo := func(name string, fn lir.Operand) lir.Operand {
		return function(name, func(e *fast.Emitter) {
			x, y := e.Param(), e.Param()
			e.TailJump(e.CallGo(fn, lir.Ctx, lir.FP, x, y).Int())
		})
	}
	r.settle, r.afterCall = viaGo("settle", fast.Go(goSettle)), viaGo("after call", fast.Go(goAfterCall))
	r.enterSlowly = function("enter slowly", func(e *fast.Emitter) { e.TailJump(e.CallGo(fast.Go(goEnterSlowly), lir.Ctx, lir.FP).Int()) })
	r.callLinked = function("call linked", func(e *fast.Emitter) {
		e.Move(lir.FP, fast.Field(vm.OffResult))
		bits, tag := e.Call(lir.Mem(e.Load(frameField(vm.OffFrameFunc)), vm.OffFuncEntry), 0).Pair()
		e.Move(lir.FP, frameField(vm.OffFramePrev))
		e.TailJump(r.afterCall, bits, tag)
	})
})

// Shared gives the runtime, compiling it the first time.
func Shared() *Runtime {
	build()
	return &shared
}

// Prologue starts a function that needs so many bytes of the PHP stack. After it,
// each parameter's slot holds its argument or is undefined.
func (r *Runtime) Prologue(e *fast.Emitter, fn *vm.Func, frameBytes int) {
	slowly := e.NewLabel()
	e.Branch(lir.Above, e.Lea(lir.Mem(lir.FP, frameBytes)), fast.Field(vm.OffStackLimit), slowly)
	e.CheckStack(slowly)
	e.Poll(slowly)
	e.Cold(func() {
		e.Bind(slowly)
		e.TailJump(r.enterSlowly)
	})
	gather := func() { e.Call(r.gather, 0, lir.Imm(fn.NumParams), lir.Imm(fn.Flags&bytecode.Variadic)) }
	if fn.Is(bytecode.Variadic) {
		gather()
		return
	}
	passed := frameField(vm.OffFrameNumArgs).U32()
	e.Rarely(lir.Ne|lir.W32, passed, lir.Imm(fn.NumParams), func() {
		e.If(lir.Above|lir.W32, e.Sub(passed, lir.Imm(fn.Decl.Required)), lir.Imm(fn.NumParams-fn.Decl.Required), gather)
		for i := fn.Decl.Required; i < fn.NumParams; i++ {
			e.If(lir.BelowEq|lir.W32, passed, lir.Imm(i), func() { e.Move(fast.TagAt(slot(i)), zero) })
		}
	})
}

// gather is VM.Enter for a call that has all its parameters, and a few more arguments by position.
func gather(e *fast.Emitter) {
	params, variadic, hard := e.Param(), e.Param(), e.NewLabel()
	flags := frameField(vm.OffFrameFlags).U32()
	extra := e.Sub(frameField(vm.OffFrameNumArgs).U32(), params)
	e.Branch(lir.Above, extra, lir.Imm(fast.MaxInlineList), hard)
	e.Branch(lir.TestNonZero|lir.W32, flags, lir.Imm(vm.HasExtra), hard)
	first, list := e.Lea(lir.MemIndex(lir.FP, e.Shl(params, lir.Imm(4)), 1, vm.FrameHeader)), e.Load(fast.Address(value.EmptyArray()))
	e.If(lir.Ne, extra, zero, func() {
		e.Locate(0)
		e.Move(list, e.MoveToList(first, extra))
		e.Move(frameField(vm.OffFrameExtra), list)
		e.Update(lir.Or, flags, lir.Imm(vm.HasExtra))
	})
	e.If(lir.Ne, variadic, zero, func() {
		rest := fast.Typed(list, profile.Array)
		e.Retain(rest)
		e.Store(lir.Mem(first, 0), rest)
	})
	e.Return()
	e.Bind(hard)
	e.CallGo(fast.Go((*vm.VM).Enter), lir.Ctx, lir.FP)
	e.Return()
}

// Continuation is where f goes on, given a pc from Unwind or AfterCall.
func Continuation(f *vm.Frame, pc int32) uintptr {
	if pc < 0 {
		return uintptr(shared.Returned.Value())
	}
	return UnitOf(f.Func()).Address(pc)
}

func split(v value.Value) (bits, tag uint64) { return v.Bits(), uint64(v.Tag()) }

func goInterpret(m *vm.VM, f *vm.Frame) (bits, tag uint64) { return split(m.Run(f)) }

func goBuiltin(m *vm.VM, f *vm.Frame) (bits, tag uint64) { return split(m.RunBuiltin(f)) }

func goStep(m *vm.VM, f *vm.Frame, pc int32) uintptr {
	fn := f.Func()
	in, site := &fn.Code[pc], fn.Site(pc)
	unit := UnitOf(fn)
	if unit.profiled {
		profile.Before(m, f, in, site)
	}
	status := m.Step(f, in)
	switch status {
	case vm.Next:
		if unit.profiled {
			profile.After(f, in, site)
		}
		return unit.Address(pc + 1)
	case vm.Calls:
		m.SetResult(value.Pointer(f.Callee(in.A.Index())))
		return uintptr(shared.callLinked.Value())
	}
	return Continuation(f, m.Proceed(f, in, status))
}

func goSettle(m *vm.VM, f *vm.Frame, pc, next int32) uintptr {
	profile.Set(f.Func().Site(pc), profile.Destructs)
	return Continuation(f, m.Settle(f, pc, next, nil))
}

func goAfterCall(m *vm.VM, f *vm.Frame, result value.Value) uintptr {
	f.Func().Site(f.PC).R |= uint16(profile.Observe(result) &^ profile.Undef)
	return Continuation(f, m.AfterCall(f, result))
}

func goPoll(m *vm.VM, f *vm.Frame, pc int32) uintptr {
	if m.PollAt(f, pc); m.Err() != nil {
		return Continuation(f, m.Unwind(f, false))
	}
	return UnitOf(f.Func()).Reentry(pc)
}

// goEnterSlowly starts a call that found a stack full or an interrupt waiting.
func goEnterSlowly(m *vm.VM, f *vm.Frame) uintptr {
	if !m.Fits(f) || m.Machine.StackRoom() <= 0 {
		m.SetResult(m.Overflow(f))
		return Continuation(f, -1)
	}
	m.Enter(f)
	return goPoll(m, f, 0)
}

func goHot(m *vm.VM, f *vm.Frame, p *Point) uintptr {
	native.Acquired()
	return p.Unit.hot(m, f, p)
}
