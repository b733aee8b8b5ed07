package baseline

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// emitCall is emit for the instructions of calls.
func (c *compiler) emitCall() bool {
	switch c.in.Op {
	case bytecode.InitFunc:
		fn := c.Load(c.Slot(c.site.Slot))
		c.Branch(lir.Eq, fn, zero, c.otherwise())
		c.NoteCallee(c.site.Cache(), fn)
		c.open(c.in.Dst.Index(), fn, lir.Operand{}, 0)
		return true
	case bytecode.InitMethod:
		return c.initMethod()
	case bytecode.InitStatic:
		return c.initStatic()
	case bytecode.InitDynamic:
		return c.initClosure()
	case bytecode.New:
		return c.newObject()
	case bytecode.JumpByRef:
		if c.in.B != 0 || c.in.Ext >= 63 {
			return false
		}
		c.ifByRef(c.in.A, c.labels[c.in.Target])
		c.refTest = c.in
		return true
	case bytecode.Send:
		return c.send()
	case bytecode.Call:
		if c.in.B == 0 {
			c.call()
		}
		return c.in.B == 0
	case bytecode.NewArray:
		if c.in.Ext == 0 {
			c.define(fast.Const(value.EmptyArray().Value()))
		}
		return c.in.Ext == 0
	case bytecode.CallArray:
		c.callTo(func(start int) lir.Results {
			return c.Call(c.runtime.Spread, fast.SlotOffset(start), slot(c.in.B.Index()))
		})
		return true
	case bytecode.BindCaptures:
		closure := c.Load(frameField(vm.OffFrameClosure))
		for i, capture := range c.fn.Decl.Captures {
			c.Store(slot(capture.Inner), c.own(0, fast.At(fast.ObjectSlot(closure, vm.ClosureCaptures+i), profile.Variable)))
		}
		return true
	case bytecode.Param:
		return int(c.in.Ext) < c.fn.NumParams && c.check(bytecode.MakeOperand(bytecode.Local, int(c.in.Ext)), c.fn.Checks[c.in.Ext])
	case bytecode.CheckReturn:
		return c.in.A != 0 && c.check(c.in.A, c.fn.Returns)
	case bytecode.Return:
		return c.leave()
	}
	return false
}

// header is a field of the pending call whose header starts at a slot.
func header(start int, offset int32) lir.Operand { return slot(start).Offset(int(offset)) }

func (c *compiler) open(start int, fn, this lir.Operand, flags vm.FrameFlags) {
	c.Move(header(start, vm.OffFrameFunc), fn)
	c.Move(header(start, vm.OffFrameFlags).U32(), lir.Imm(flags))
	if !this.IsNone() {
		c.Move(header(start, vm.OffFrameThis), this)
	}
}

func (c *compiler) method(class lir.Operand) lir.Operand {
	return c.Load(lir.Mem(c.lookUp(class), vm.OffMemberMethod))
}

func (c *compiler) initMethod() bool {
	in := c.in
	if c.site.Cache() == nil || !c.possible(profile.Object, in.A) {
		return false
	}
	o := c.Loaded(c.expect(in.A, profile.Object))
	fn, flags := c.method(c.Load(fast.ClassOf(o.Bits))), vm.FrameFlags(0)
	if in.A.Kind() != bytecode.This {
		c.own(in.A, o)
		flags = vm.OwnsThis
	}
	c.open(in.Dst.Index(), fn, o.Bits, flags)
	return true
}

func (c *compiler) initStatic() bool {
	in := c.in
	forwards := in.A.Kind() == bytecode.Scope
	if c.site.Cache() == nil || forwards && !c.fn.IsMethod() {
		return false
	}
	class, ok := c.class(in.A)
	if !ok {
		return false
	}
	fn, this := c.method(class), c.NewInt()
	instance, done := c.otherwise(), c.NewLabel()
	if forwards && !c.fn.Is(bytecode.Static) {
		instance = done
		c.Move(this, frameField(vm.OffFrameThis))
	}
	c.Branch(lir.TestZero|lir.W32, lir.Mem(fn, vm.OffFuncFlags).U32(), lir.Imm(bytecode.Static), instance)
	if forwards {
		class = c.CalledClass(frameField(vm.OffFrameThis))
	}
	c.Move(this, c.Add(class, one))
	c.Bind(done)
	c.open(in.Dst.Index(), fn, this, 0)
	return true
}

func (c *compiler) initClosure() bool {
	in := c.in
	if !c.possible(profile.Object, in.A) {
		return false
	}
	closure := c.Loaded(c.expect(in.A, profile.Object))
	c.Branch(lir.Ne, fast.ClassOf(closure.Bits), c.Load(lir.Mem(fast.Address(c.Engine.ClosureClassCell()), 0)), c.otherwise())
	fn := c.Load(fast.ObjectSlot(closure.Bits, vm.ClosureFunc))
	c.Branch(lir.Ne, lir.Mem(fn, vm.OffFuncSpecial).U8(), zero, c.otherwise())
	c.UnlessSeen(c.site.Cache(), fn, c.otherwise())
	c.own(in.A, closure)
	c.open(in.Dst.Index(), fn, fast.ObjectSlot(closure.Bits, vm.ClosureThis), vm.HasClosure|vm.Dynamic)
	c.Move(header(in.Dst.Index(), vm.OffFrameClosure), closure.Bits)
	return true
}

func (c *compiler) newObject() bool {
	class, ok := c.class(c.in.A)
	if !ok {
		return false
	}
	constructor := c.method(class)
	c.locate()
	o := c.NewObject(class)
	c.Branch(lir.Eq, o, zero, c.otherwise())
	c.define(fast.Typed(o, profile.Object))
	c.open(c.in.Dst.Index()+1, constructor, o, vm.Constructs)
	return true
}

func (c *compiler) ifByRef(pending bytecode.Operand, l lir.Label) {
	fn := c.Load(header(pending.Index(), vm.OffFrameFunc))
	c.Branch(lir.TestNonZero, lir.Mem(fn, vm.OffFuncByRef+c.in.Ext/8).U8(), lir.Imm(1<<(c.in.Ext%8)), l)
}

func (c *compiler) send() bool {
	in, test := c.in, c.refTest
	switch {
	case in.Ext >= 63 || in.C != 0:
		return false
	case sentRef(c.site):
		return c.sendRef()
	case in.Mode == bytecode.ByRef:
		return false
	}
	if test == nil || test.Target < in.PC || test.A != in.B || test.Ext != in.Ext {
		c.ifByRef(in.B, c.otherwise())
	} else if fetch := &c.fn.Code[in.PC-1]; in.A == in.Dst && !c.starts[in.PC] && (fetch.Op == bytecode.FetchDim || fetch.Op == bytecode.FetchProp) {
		c.record(vm.OffSiteA, c.Loaded(fast.Val{Tag: c.operand(in.A).Tag}))
		return true
	}
	if v := c.expect(in.A, profile.Any); in.A != in.Dst {
		c.define(c.own(in.A, v))
	}
	return true
}

func (c *compiler) call() {
	in, start := c.in, c.in.A.Index()
	c.Branch(lir.TestNonZero|lir.W32, header(start, vm.OffFrameFlags).U32(), lir.Imm(vm.Announces), c.otherwise())
	c.Move(header(start, vm.OffFrameNumArgs).U32(), lir.Imm(in.Ext))
	c.callTo(func(start int) lir.Results {
		return c.Call(lir.Mem(c.Load(header(start, vm.OffFrameFunc)), vm.OffFuncEntry), fast.SlotOffset(start))
	})
}

// callTo links the pending call, has enter make it, and takes its result.
func (c *compiler) callTo(enter func(start int) lir.Results) {
	in, start := c.in, c.in.A.Index()
	c.Move(header(start, vm.OffFramePrev), lir.FP)
	c.Move(frameField(vm.OffFramePC).U32(), lir.Imm(in.PC))
	bits, tag := enter(start).Pair()
	result, unusual := fast.Val{Bits: bits, Tag: tag, Type: profile.Any}, c.NewLabel()
	c.Branch(lir.TestZero|lir.W32, tag, lir.Imm(value.TagAny), unusual)
	c.Cold(func() {
		c.Bind(unusual)
		c.TailJump(c.runtime.afterCall, bits, tag)
	})
	if in.Dst == 0 {
		c.finish(result)
		return
	}
	c.record(vm.OffSiteR, result)
	c.define(result)
}

func spread(e *fast.Emitter) {
	args, fn, hard := e.Param(), e.Load(frameField(vm.OffFrameFunc)), e.NewLabel()
	e.Branch(lir.Ne, e.Or(lir.Mem(fn, vm.OffFuncByRef), lir.Mem(fn, vm.OffFuncSpecial).U8()), zero, hard)
	e.Spread(args, hard)
	e.TailJump(e.Load(lir.Mem(fn, vm.OffFuncEntry)))
	e.Bind(hard)
	e.Return(e.CallGo(fast.Go(goCallWithArray), lir.Ctx, lir.FP, args).Pair())
}

func goCallWithArray(m *vm.VM, f *vm.Frame, args *value.Array) (bits, tag uint64) {
	return split(m.CallWithArray(f.Prev(), args))
}

// check serves a parameter or a result that has its declared type already.
func (c *compiler) check(o bytecode.Operand, check *vm.Check) bool {
	if check == nil {
		c.expect(o, profile.Any)
		return true
	}
	name := zero
	if n := check.SoleClass(); n != nil {
		name = lir.Imm(n.Slot)
	}
	if check.Tags == 0 && name == zero {
		return false
	}
	c.unlessAccepted(c.expect(o, profile.Any), lir.Imm(check.Tags), name)
	return true
}

func (c *compiler) leave() bool {
	in := c.in
	want := profile.Any
	if in.Mode == bytecode.ByRef {
		want |= profile.Ref
	}
	if c.fn.Is(bytecode.Generator | bytecode.TopLevel) {
		return false
	}
	c.Store(fast.Field(vm.OffResult), c.own(in.A, c.expect(in.A, want)))
	c.Move(frameField(vm.OffFramePC).U32(), lir.Imm(in.PC))
	if c.epilogue == 0 {
		c.epilogue = c.NewLabel()
	}
	c.Jump(c.epilogue)
	return true
}

// emitEpilogue releases the frame, with the result waiting in the VM.
func (c *compiler) emitEpilogue() {
	if c.epilogue == 0 {
		return
	}
	c.Bind(c.epilogue)
	for i := range c.fn.NumLocals {
		c.If(lir.TestNonZero|lir.W32, fast.TagAt(slot(i)), lir.Imm(value.TagCounted), func() {
			c.CallStub(c.Stubs.ReleaseSlot, c.Lea(slot(i)))
		})
	}
	c.If(lir.TestNonZero|lir.W32, frameField(vm.OffFrameFlags).U32(), lir.Imm(HeaderHolds), func() { c.CallStub(c.runtime.ReleaseHeader) })
	unfinished := c.NewLabel()
	c.Branch(lir.Ne, fast.Pending(), zero, unfinished)
	result := fast.At(fast.Field(vm.OffResult), profile.Any|profile.Ref)
	c.Return(result.Bits, result.Tag)
	c.Cold(func() {
		c.Bind(unfinished)
		c.TailJump(c.runtime.Leave)
	})
}
