package baseline

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// A generator that waits at a plain yield is resumed without Go. Its function's
// Resume code takes the generator and the value sent, with FP at free stack whose
// header has its caller set. It copies the saved frame there and goes on after the
// yield. Like any call it returns an undefined tag if it threw.

// Resumable reports whether machine code may move the function's frames.
func Resumable(fn *vm.Func) bool {
	return fn.Is(bytecode.Generator) && !fn.Is(bytecode.Inspects|bytecode.ReturnsRef)
}

// SavedSlots lists the slots of a frame that live across a yield, in order. The
// header of a pending call takes several.
func SavedSlots(fn *vm.Func, pc int32) []int {
	slots := make([]int, fn.NumLocals)
	for i := range slots {
		slots[i] = i
	}
	for t := fn.Decl.LiveAcross(pc); t != nil; t = t.Next {
		slots = append(slots, t.Slot)
		for i := 1; t.Header && i < bytecode.HeaderSlots; i++ {
			slots = append(slots, t.Slot+i)
		}
	}
	return slots
}

func genSlot(g lir.Operand, i int) lir.Operand { return fast.ObjectSlot(g, i) }

// emitResume emits the function's Resume code, and gives its label.
func (c *compiler) emitResume() lir.Label {
	if !Resumable(c.fn) {
		return 0
	}
	entry := c.Here()
	c.Export(entry)
	g, sent := c.Param(), fast.Val{Bits: c.Param(), Tag: c.Param(), Type: profile.Any}
	saved := c.Load(genSlot(g, vm.GenFrame))
	c.Move(frameField(vm.OffFrameFunc), lir.Mem(saved, vm.OffFrameFunc))
	for at := int(vm.OffFrameNumArgs); at < vm.FrameHeader; at += 8 {
		c.Move(lir.Mem(lir.FP, at), lir.Mem(saved, at))
	}
	for _, in := range c.fn.Code {
		if in.Op != bytecode.Yield {
			continue
		}
		c.If(lir.Eq|lir.W32, lir.Mem(saved, vm.OffFramePC).U32(), lir.Imm(in.PC), func() {
			for _, i := range SavedSlots(c.fn, in.PC) {
				c.Copy16(slot(i), lir.Mem(saved, fast.SlotOffset(i)))
			}
			if in.Dst != 0 {
				c.Retain(sent)
				c.Store(slot(in.Dst.Index()), sent)
			}
			target := c.Load(lir.Mem(fast.Address(&c.unit.Points[in.PC+1].Target), 0))
			c.Branch(lir.Eq, target, zero, c.labels[in.PC+1])
			c.TailJump(target)
		})
	}
	c.Trap()
	return entry
}

// RunningGenerator gives the generator whose frame is at FP.
func RunningGenerator(e *fast.Emitter) lir.Operand {
	return e.Load(lir.MemIndex(e.Load(fast.Field(vm.OffHeap+value.OffHeapObjects)), e.Load(frameField(vm.OffFrameGenerator).U32()), 8, 0))
}

func (c *compiler) yield() bool {
	in := c.in
	if !Resumable(c.fn) {
		return false
	}
	g := RunningGenerator(&c.Emitter)
	c.Branch(lir.TestNonZero, genSlot(g, vm.GenState), lir.Imm(vm.GenClosing), c.otherwise())
	v, key := fast.Const(value.Null), fast.Typed(genSlot(g, vm.GenNextKey), profile.Int)
	if in.A != 0 {
		v = c.expect(in.A, profile.Any)
	}
	if in.B != 0 {
		key = c.expect(in.B, profile.Any)
	}
	for _, i := range [...]int{vm.GenValue, vm.GenKey} {
		c.If(lir.TestNonZero|lir.W32, fast.TagAt(genSlot(g, i)), lir.Imm(value.TagCounted), func() {
			c.CallStub(c.Stubs.ReleaseSlot, c.Lea(genSlot(g, i)))
			c.Rarely(lir.Ne, fast.Pending(), zero, func() { c.TailJump(c.runtime.settle, lir.Imm(in.PC), lir.Imm(in.PC)) })
		})
	}
	c.Store(genSlot(g, vm.GenValue), c.own(in.A, v))
	key = c.own(in.B, key)
	c.Store(genSlot(g, vm.GenKey), key)
	NoteKey(&c.Emitter, g, key)
	saved := c.Load(genSlot(g, vm.GenFrame))
	for _, i := range SavedSlots(c.fn, in.PC) {
		c.Move(lir.Mem(saved, fast.SlotOffset(i)), slot(i))
		c.Move(lir.Mem(saved, fast.SlotOffset(i)+8), slot(i).Offset(8))
	}
	if in.Dst != 0 {
		c.Store(lir.Mem(saved, fast.SlotOffset(in.Dst.Index())), fast.Const(value.Null))
	}
	c.Move(lir.Mem(saved, vm.OffFramePC).U32(), lir.Imm(in.PC))
	c.Return(zero, lir.Imm(value.TagNull))
	return true
}

// NoteKey keeps a generator's next automatic key above an int that it yields.
func NoteKey(e *fast.Emitter, g lir.Operand, key fast.Val) {
	if !key.Type.May(profile.Int) {
		return
	}
	skip := e.NewLabel()
	e.Unless(key, profile.Int, skip)
	e.Branch(lir.Lt, key.Bits, genSlot(g, vm.GenNextKey), skip)
	e.Move(genSlot(g, vm.GenNextKey), e.Add(key.Bits, one))
	e.Bind(skip)
}

// advance is Generator.Advance for a generator and a borrowed value, with FP as for
// Resume. It gives the generator that has the next value, or zero if there is none
// or an exception is pending. It follows one level of yield from.
func advance(e *fast.Emitter) {
	g, bits, tag := e.Param(), e.Param(), e.Param()
	hard, unusual := e.NewLabel(), e.NewLabel()
	leaf, running := e.Load(g), e.Load(lir.Imm(vm.GenRunning))
	e.If(lir.Ne, fast.TagAt(genSlot(g, vm.GenDelegate)), zero, func() {
		e.Branch(lir.Ne|lir.W32, fast.TagAt(genSlot(g, vm.GenDelegate)), lir.Imm(value.TagObject), hard)
		e.Move(leaf, genSlot(g, vm.GenDelegate))
		e.Branch(lir.Ne, fast.ClassOf(leaf), e.Load(fast.ClassOf(g)), hard)
		e.Branch(lir.Ne, e.Or(fast.TagAt(genSlot(leaf, vm.GenDelegate)), fast.TagAt(genSlot(g, vm.GenPath))), zero, hard)
		e.Move(running, lir.Imm(vm.GenRunning|vm.GenDelegated))
	})
	state := e.Load(genSlot(leaf, vm.GenState))
	e.Branch(lir.Ne, e.Or(state, lir.Imm(vm.GenAdvanced)), lir.Imm(vm.GenStarted|vm.GenAdvanced), hard)
	e.Branch(lir.Ne|lir.W32, fast.TagAt(genSlot(leaf, vm.GenFrame)), lir.Imm(value.TagPointer), hard)
	fn := e.Load(lir.Mem(e.Load(genSlot(leaf, vm.GenFrame)), vm.OffFrameFunc))
	code := e.Load(lir.Mem(fn, vm.OffFuncResume))
	e.Branch(lir.Eq, code, zero, hard)
	e.Branch(lir.Above, e.Add(lir.FP, lir.Mem(fn, vm.OffFuncFrameBytes)), fast.Field(vm.OffStackLimit), hard)
	e.CheckStack(hard)
	e.Move(genSlot(leaf, vm.GenState), e.Or(state, running))
	e.Update(lir.Or, genSlot(g, vm.GenState), lir.Imm(vm.GenAdvanced))
	e.Move(genSlot(leaf, vm.GenPosition), lir.Mem(g, value.OffObjectID).U32())
	_, outcome := e.Call(code, 0, leaf, bits, tag).Pair()
	e.Update(lir.And, genSlot(leaf, vm.GenState), lir.Imm(^(vm.GenRunning | vm.GenDelegated)))
	e.Branch(lir.Eq|lir.W32, outcome, zero, unusual)
	e.Branch(lir.Ne|lir.W32, fast.TagAt(genSlot(leaf, vm.GenFrame)), lir.Imm(value.TagPointer), unusual)
	e.Branch(lir.Ne, fast.TagAt(genSlot(leaf, vm.GenDelegate)), zero, unusual)
	e.Return(leaf)
	e.Cold(func() {
		e.Bind(hard)
		e.Return(e.CallGo(fast.Go((*vm.VM).AdvanceFrom), lir.Ctx, frameField(vm.OffFramePrev), g, bits, tag).Int())
		e.Bind(unusual)
		e.Return(e.CallGo(fast.Go((*vm.VM).FinishAdvance), lir.Ctx, frameField(vm.OffFramePrev), g, leaf).Int())
	})
}

// send is the entry of Generator::send.
func (r *Runtime) send(e *fast.Emitter) {
	const own = vm.FrameHeader + value.Size
	e.If(lir.Ne|lir.W32, frameField(vm.OffFrameNumArgs).U32(), one, func() { e.TailJump(r.Builtin) })
	e.If(lir.TestNonZero|lir.W32, frameField(vm.OffFrameFlags).U32(), lir.Imm(^vm.OwnsThis&0xFFFF), func() { e.TailJump(r.Builtin) })
	e.Move(lir.Mem(lir.FP, own+vm.OffFramePrev), lir.FP)
	sent := fast.At(slot(0), profile.Any)
	leaf := e.Call(r.Advance, own, frameField(vm.OffFrameThis), sent.Bits, sent.Tag).Int()
	result := fast.Val{Bits: e.Load(zero), Tag: e.Load(lir.Imm(value.TagNull)), Type: profile.Any}
	inGo := e.NewLabel()
	e.Branch(lir.Eq, leaf, zero, inGo)
	current := fast.At(genSlot(leaf, vm.GenValue), profile.Any|profile.Ref)
	e.Move(result.Bits, current.Bits)
	e.Move(result.Tag, current.Tag)
	e.Retain(fast.Val{Bits: result.Bits, Tag: result.Tag, Type: current.Type})
	e.Branch(lir.TestNonZero|lir.W32, sent.Tag, lir.Imm(value.TagCounted), inGo)
	e.If(lir.Ne, frameField(vm.OffFrameFlags).U32(), zero, func() {
		count := fast.Count(e.Load(frameField(vm.OffFrameThis)))
		e.Branch(lir.Eq|lir.W32, count, one, inGo)
		e.Update(lir.Sub, count, one)
	})
	e.Return(result.Bits, result.Tag)
	e.Bind(inGo)
	e.Return(e.CallGo(fast.Go(goLeaveBuiltin), lir.Ctx, lir.FP, result.Bits, result.Tag).Pair())
}

func goLeaveBuiltin(m *vm.VM, f *vm.Frame, result value.Value) (bits, tag uint64) {
	m.SetFrame(f, 0)
	return split(m.LeaveBuiltin(f, m.Unwrap(result)))
}

// Advanced emits the step of a foreach over the generator g, in the frame at an
// offset from FP, whose call area starts at top. It gives what advance gives.
func Advanced(e *fast.Emitter, g lir.Operand, frame, top int, pc int32) lir.Operand {
	e.Move(lir.Mem(lir.FP, frame+int(vm.OffFramePC)).U32(), lir.Imm(pc))
	e.Move(lir.Mem(lir.FP, top+int(vm.OffFramePrev)), e.Lea(lir.Mem(lir.FP, frame)))
	return e.Call(shared.Advance, top, g, zero, lir.Imm(value.TagNull)).Int()
}

// nextOfGenerator serves the steps of a foreach after the first.
func (c *compiler) nextOfGenerator() {
	in := c.in
	subject, state := slot(in.A.Index()), slot(in.A.Index()+1)
	c.Branch(lir.Ne|lir.W32, fast.TagAt(state), lir.Imm(value.TagObject), c.otherwise())
	c.Branch(lir.Ne|lir.W32, fast.TagAt(subject), lir.Imm(value.TagObject), c.otherwise())
	c.Branch(lir.Ne|lir.W32, fast.TagAt(fast.ObjectSlot(c.Load(state), 0)), lir.Imm(value.TagTrue), c.otherwise())
	c.record(vm.OffSiteA, fast.Typed(zero, profile.Object))
	leaf := Advanced(&c.Emitter, subject, 0, c.fn.FrameBytes, in.PC)
	c.If(lir.Eq, leaf, zero, func() {
		c.Branch(lir.Eq, fast.Field(vm.OffException), zero, c.labels[in.Target])
		c.TailJump(c.runtime.afterCall, zero, zero)
	})
	c.iterated(c.Loaded(fast.At(genSlot(leaf, vm.GenKey), profile.Any)), c.Dereferenced(fast.At(genSlot(leaf, vm.GenValue), profile.Any|profile.Ref), nil))
	c.Jump(c.next())
}
