package baseline

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

var zero, one = lir.Imm(0), lir.Imm(1)

func slot(i int) lir.Operand { return lir.Mem(lir.FP, fast.SlotOffset(i)) }

func frameField(offset int32) lir.Operand { return lir.Mem(lir.FP, offset) }

// otherwise is the label of the instruction's way through Go.
func (c *compiler) otherwise() lir.Label {
	if c.slow == 0 {
		c.slow = c.NewLabel()
	}
	return c.slow
}

// threw is the label that unwinds from an instruction which has set the frame's pc.
func (c *compiler) threw() lir.Label {
	if c.unwind == 0 {
		c.unwind = c.NewLabel()
		c.Cold(func() {
			c.Bind(c.unwind)
			c.TailJump(c.runtime.afterCall, zero, zero)
		})
	}
	return c.unwind
}

func (c *compiler) next() lir.Label { return c.labels[c.in.PC+1] }

func (c *compiler) siteField(offset int32) lir.Operand { return lir.Mem(fast.Address(c.site), offset) }

// record adds a value's tag to one of the site's sets.
func (c *compiler) record(field int32, v fast.Val) { c.note(lir.Or, c.siteField(field).U16(), v.Tag) }

func (c *compiler) flag(f profile.Flag) {
	c.note(lir.Or, c.siteField(vm.OffSiteFlags).U16(), lir.Imm(f))
}

// note updates the profile.
func (c *compiler) note(op lir.Op, field, x lir.Operand) {
	if c.unit.profiled {
		c.Update(op, field, x)
	}
}

// operand gives an operand where it is.
func (c *compiler) operand(o bytecode.Operand) fast.Val {
	switch o.Kind() {
	case bytecode.Const:
		return fast.Const(c.fn.Decl.Consts[o.Index()])
	case bytecode.This:
		return fast.Typed(frameField(vm.OffFrameThis), profile.Object)
	}
	return fast.At(slot(o.Index()), profile.Everything)
}

// expect gives an operand if its type is in want, and leaves the rest to Go.
func (c *compiler) expect(o bytecode.Operand, want profile.Type) fast.Val {
	v := c.read(o)
	if !o.InFrame() {
		return c.Unless(v, want, c.otherwise())
	}
	if !want.Single() && !c.likelyRef(o) {
		v.Tag = c.Load(v.Tag)
	}
	v = c.Unless(v, want, c.otherwise())
	c.recordOperand(o, v)
	return v
}

func (c *compiler) recordOperand(o bytecode.Operand, v fast.Val) {
	switch a, b := profile.Operands(c.in); o {
	case a:
		c.record(vm.OffSiteA, v)
		if a == b {
			c.record(vm.OffSiteB, v)
		}
	case b:
		c.record(vm.OffSiteB, v)
	}
}

// possible reports whether the operands may have those types at all.
func (c *compiler) possible(want profile.Type, operands ...bytecode.Operand) bool {
	for _, o := range operands {
		if o == 0 || !c.operand(o).Type.May(want) {
			return false
		}
	}
	return true
}

// own takes over a temporary's count, or adds one to any other operand's value.
func (c *compiler) own(o bytecode.Operand, v fast.Val) fast.Val {
	if v = c.Loaded(v); o.Kind() != bytecode.Temp {
		c.Retain(v)
	}
	return v
}

// hold reads an operand that the instruction will release, before the result can
// overwrite it. It gives nothing for an operand that is not consumed.
func (c *compiler) hold(o bytecode.Operand) fast.Val { return c.holdAs(o, c.operand(o)) }

func (c *compiler) holdAs(o bytecode.Operand, v fast.Val) fast.Val {
	if o.Kind() != bytecode.Temp || !v.Type.May(profile.Counted) {
		return fast.Val{}
	}
	return c.Loaded(v)
}

func (c *compiler) define(v fast.Val) {
	if c.in.Dst != 0 {
		c.Store(slot(c.in.Dst.Index()), v)
	}
}

// defineCopy gives the instruction a further count of v as its result, if it wants one.
func (c *compiler) defineCopy(v fast.Val) {
	if c.in.Dst != 0 {
		c.Retain(v)
		c.define(v)
	}
}

// finish releases values once the instruction is otherwise complete.
func (c *compiler) finish(values ...fast.Val) { c.finishAt(lir.Imm(c.in.PC+1), values...) }

// finishAt is finish for an instruction that goes on at next.
func (c *compiler) finishAt(next lir.Operand, values ...fast.Val) {
	mayWait := false
	for _, v := range values {
		if v.Type.May(profile.Counted) {
			skip := c.NewLabel()
			c.Unless(v, profile.Counted, skip)
			c.CallStub(c.Stubs.Release, v.Bits, v.Tag)
			c.Bind(skip)
			mayWait = mayWait || v.Type.May(profile.Counted&^profile.String)
		}
	}
	if mayWait {
		pending := c.NewLabel()
		c.Branch(lir.Ne, fast.Pending(), zero, pending)
		c.Cold(func() {
			c.Bind(pending)
			c.TailJump(c.runtime.settle, lir.Imm(c.in.PC), next)
		})
	}
}

// fusible gives the branch that consumes the instruction's result right away, or nil.
func (c *compiler) fusible() *bytecode.Instr {
	if c.starts[c.in.PC+1] {
		return nil
	}
	next := &c.fn.Code[c.in.PC+1]
	if next.Op != bytecode.JumpIf && next.Op != bytecode.JumpUnless || next.A != c.in.Dst {
		return nil
	}
	return next
}

// decide makes x cond y the instruction's bool result, and releases values.
func (c *compiler) decide(cond lir.Cond, x, y lir.Operand, values ...fast.Val) {
	for _, v := range values {
		if v.Type.May(profile.Counted) {
			truth := c.Set(cond, x, y)
			c.define(fast.Val{Tag: c.BoolTag(truth), Type: profile.Bool})
			c.finish(values...)
			c.decideAgain(truth)
			return
		}
	}
	if jump := c.fusible(); jump != nil {
		c.jumpBy(jump, cond, x, y)
		return
	}
	c.define(fast.Val{Tag: c.BoolTag(c.Set(cond, x, y)), Type: profile.Bool})
}

func (c *compiler) decideAgain(truth lir.Operand) {
	if jump := c.fusible(); jump != nil {
		c.jumpBy(jump, lir.Ne, truth, zero)
	}
}

func (c *compiler) jumpBy(jump *bytecode.Instr, cond lir.Cond, x, y lir.Operand) {
	if jump.Op == bytecode.JumpUnless {
		cond = cond.Not()
	}
	c.Branch(cond, x, y, c.labels[jump.Target])
	c.Jump(c.labels[jump.PC+1])
}

// place gives the slot that the operand A lets the instruction write.
func (c *compiler) place() lir.Operand {
	mem := slot(c.in.A.Index())
	if c.likelyRef(c.in.A) {
		return c.pastRef(mem)
	} else if c.in.A.Kind() == bytecode.Local {
		return mem
	}
	c.Branch(lir.Ne|lir.W32, fast.TagAt(mem), lir.Imm(value.TagPointer), c.otherwise())
	return lir.Mem(c.Load(mem), 0)
}

// expectAt is expect for what the place A holds.
func (c *compiler) expectAt(place lir.Operand, want profile.Type) fast.Val {
	v := fast.At(place, profile.Everything)
	if !want.Single() {
		v.Tag = c.Load(v.Tag)
	}
	v = c.Unless(v, want, c.otherwise())
	c.record(vm.OffSiteA, v)
	return v
}

func (c *compiler) locate() { c.Locate(uint32(c.in.PC)) }
