package baseline

import (
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// The ends of calls and of instructions that have more to do than drop counts.

// HeaderHolds is the flags of a header that has something to release.
const HeaderHolds = vm.OwnsThis | vm.HasClosure | vm.HasExtra | vm.HasSymbols

func releaseHeader(e *fast.Emitter) {
	flags, done := frameField(vm.OffFrameFlags).U32(), e.NewLabel()
	release := func(flag vm.FrameFlags, offset int32, t profile.Type) {
		e.If(lir.TestNonZero|lir.W32, flags, lir.Imm(flag), func() {
			e.Branch(lir.Ne, fast.Pending(), zero, done)
			e.Update(lir.And, flags, lir.Imm(^int32(flag)))
			e.Release(fast.Typed(e.Load(frameField(offset)), t), 0)
		})
	}
	release(vm.HasSymbols, vm.OffFrameSymbols, profile.Array)
	release(vm.HasExtra, vm.OffFrameExtra, profile.Array)
	release(vm.OwnsThis, vm.OffFrameThis, profile.Object)
	release(vm.HasClosure, vm.OffFrameClosure, profile.Object)
	e.Bind(done)
	e.Return()
}

// finishFrees is VM.FinishFrees for the frame at FP, whose pc is set. It calls the
// destructor itself where just one object waits, for an ordinary one.
func finishFrees(e *fast.Emitter) {
	inGo, top := e.NewLabel(), e.Load(lir.FP)
	waiting := fast.At(fast.Field(vm.OffPendingItems), profile.Counted)
	e.Branch(lir.Ne, e.Or(e.Xor(fast.Pending(), one), fast.Field(vm.OffException)), zero, inGo)
	e.Unless(waiting, profile.Object, inGo)
	o := e.Load(waiting.Bits)
	flags := lir.Mem(o, value.OffObjectFlags).U16()
	e.Branch(lir.Ne, flags, lir.Imm(value.ObjectDestructs), inGo)
	e.Branch(lir.Ne|lir.W32, fast.Count(o), one, inGo)
	destructor := e.Load(lir.Mem(e.Load(fast.ClassOf(o)), vm.OffClassPlainDestructor))
	e.Branch(lir.Eq, destructor, zero, inGo)
	e.Move(fast.Pending(), zero)
	e.Move(flags, zero)
	e.Update(lir.Add, top, lir.Mem(e.Load(frameField(vm.OffFrameFunc)), vm.OffFuncFrameBytes))
	e.Move(lir.Mem(top, vm.OffFramePrev), lir.FP)
	e.Move(lir.FP, top)
	e.Move(frameField(vm.OffFrameFunc), destructor)
	e.Move(frameField(vm.OffFrameNumArgs), zero) // and no flags
	e.Move(frameField(vm.OffFrameThis), o)
	bits, tag := e.Call(lir.Mem(destructor, vm.OffFuncEntry), 0).Pair()
	e.Move(lir.FP, frameField(vm.OffFramePrev))
	e.If(lir.TestNonZero|lir.W32, tag, lir.Imm(value.TagCounted), func() { e.CallStub(e.Stubs.Release, bits, tag) })
	e.CallStub(e.Stubs.Release, o, lir.Imm(value.TagObject))
	e.If(lir.Ne, fast.Pending(), zero, func() { e.TailJump(lir.Self) })
	e.Return()
	e.Bind(inGo)
	e.CallGo(fast.Go(goFinishFrees), lir.Ctx, lir.FP)
	e.Return()
}

func goFinishFrees(m *vm.VM, f *vm.Frame) {
	m.SetFrame(f, f.PC)
	m.FinishFrees()
}

// leave goes on releasing a frame once frees are pending, and returns the VM's result.
func (r *Runtime) leave(e *fast.Emitter) {
	result := e.Loaded(fast.At(fast.Field(vm.OffResult), profile.Any))
	e.Update(lir.Or, frameField(vm.OffFrameFlags).U32(), lir.Imm(vm.Leaving))
	next := e.Lea(slot(0))
	end := e.Add(next, e.Shl(lir.Mem(e.Load(frameField(vm.OffFrameFunc)), vm.OffFuncNumLocals), lir.Imm(4)))
	threw := e.NewLabel()
	again := e.Here()
	e.Call(r.FinishFrees, 0)
	e.Branch(lir.Ne, fast.Field(vm.OffException), zero, threw)
	scan := e.Here()
	e.If(lir.Below, next, end, func() {
		e.Update(lir.Add, next, lir.Imm(value.Size))
		e.Branch(lir.TestZero|lir.W32, fast.TagAt(lir.Mem(next, -value.Size)), lir.Imm(value.TagCounted), scan)
		e.CallStub(e.Stubs.ReleaseSlot, e.Sub(next, lir.Imm(value.Size)))
		e.Branch(lir.Ne, fast.Pending(), zero, again)
		e.Jump(scan)
	})
	e.CallStub(r.ReleaseHeader)
	e.Branch(lir.Ne, fast.Pending(), zero, again)
	e.Return(result.Bits, result.Tag)
	e.Bind(threw)
	e.CallGo(fast.Go((*vm.VM).Leave), lir.Ctx, lir.FP, result.Bits, result.Tag)
	e.TailJump(r.Returned)
}
