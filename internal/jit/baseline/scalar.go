package baseline

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Variables, operators and branches.

const text = profile.String | profile.Int

// move serves the instructions that pass on a value which has the right type already.
func (c *compiler) move() bool {
	in, want := c.in, profile.Any
	switch {
	case in.Op == bytecode.Text:
		want = text
	case in.Op == bytecode.Cast && in.Ext == bytecode.CastBool:
		return c.test()
	case in.Op == bytecode.Cast:
		want = profile.CastTypes[in.Ext]
	}
	if !c.possible(want, in.A) {
		return false
	}
	if v := c.expect(in.A, want); in.A != in.Dst {
		c.define(c.own(in.A, v))
	}
	return true
}

func (c *compiler) intResult(op bytecode.Op, x, y lir.Operand) lir.Operand {
	switch op {
	case bytecode.Add, bytecode.Sub, bytecode.Mul:
		return c.Checked(fast.IntOps[op], x, y, c.otherwise())
	case bytecode.Mod:
		c.Branch(lir.Le, y, zero, c.otherwise())
		if y.IsImm() && y.Value() <= 0 {
			y = one
		}
	case bytecode.ShiftLeft, bytecode.ShiftRight:
		c.Branch(lir.Above, y, lir.Imm(63), c.otherwise())
	}
	return c.Binary(fast.IntOps[op], x, y)
}

// intOperands gives A and B if both are ints. The case of floats is complete by then.
func (c *compiler) intOperands() (a, b fast.Val, ok bool) {
	in := c.in
	inInts := in.Op != bytecode.Div && c.possible(profile.Int, in.A, in.B)
	if fast.FloatOps[in.Op] == 0 && fast.FloatConds[in.Op] == 0 || !c.possible(profile.Number, in.A, in.B) {
		if inInts {
			a, b = c.expect(in.A, profile.Int), c.expect(in.B, profile.Int)
		}
		return a, b, inInts
	}
	inGo, floats := c.otherwise(), c.NewLabel()
	c.Detour(floats, c.next(), func() {
		x, y := c.operand(in.A), c.operand(in.B)
		result := c.InFloats(in.Op, x, y)
		c.Branch(lir.Eq|lir.W32, result.Tag, zero, inGo)
		c.record(vm.OffSiteA, x)
		c.record(vm.OffSiteB, y)
		c.define(result)
	})
	c.slow = floats
	if inInts {
		a, b = c.expect(in.A, profile.Int), c.expect(in.B, profile.Int)
	} else {
		c.Jump(floats)
	}
	c.slow = inGo
	return a, b, inInts
}

func (c *compiler) arithmetic() bool {
	a, b, ok := c.intOperands()
	if ok {
		c.define(fast.Typed(c.intResult(c.in.Op, a.Bits, b.Bits), profile.Int))
	}
	return ok || !c.Open()
}

func (c *compiler) compare() bool {
	a, b, ok := c.intOperands()
	if ok {
		c.decide(fast.IntConds[c.in.Op], a.Bits, b.Bits)
	}
	return ok || !c.Open()
}

func (c *compiler) order() bool {
	in := c.in
	if !c.possible(profile.Int, in.A, in.B) {
		return false
	}
	a, b := c.Reg(c.expect(in.A, profile.Int).Bits), c.Reg(c.expect(in.B, profile.Int).Bits)
	c.define(fast.Typed(c.Sub(c.Set(lir.Gt, a, b), c.Set(lir.Lt, a, b)), profile.Int))
	return true
}

func (c *compiler) identical() bool {
	in, cond := c.in, fast.IntConds[c.in.Op]
	if !c.possible(profile.Any&^profile.Int, in.A, in.B) {
		return c.compare()
	}
	a, b := c.Loaded(c.expect(in.A, profile.Any)), c.Loaded(c.expect(in.B, profile.Any))
	same := c.Identical(a, b)
	c.Branch(lir.Eq, same, fast.Unknown, c.otherwise())
	c.decide(cond, same, one, c.holdAs(in.A, a), c.holdAs(in.B, b))
	return true
}

// truth gives 0 or 1 for a value that is no reference.
func (c *compiler) truth(v fast.Val) lir.Operand {
	v = c.Loaded(v)
	truth := c.Set(lir.Eq|lir.W32, v.Tag, lir.Imm(value.TagTrue))
	c.Rarely(lir.Above|lir.W32, v.Tag, lir.Imm(value.TagTrue), func() {
		c.Move(truth, c.Truth(v))
		c.Branch(lir.Eq, truth, fast.Unknown, c.otherwise())
	})
	return truth
}

// decideIsset answers isset() or empty() for a value that may be undefined.
func (c *compiler) decideIsset(v fast.Val, release ...fast.Val) {
	if c.in.Mode == bytecode.Empty {
		c.decide(lir.Eq, c.truth(v), zero, release...)
	} else {
		c.decide(lir.TestNonZero|lir.W32, v.Tag, lir.Imm(value.TagAny&^value.TagNull), release...)
	}
}

func (c *compiler) test() bool {
	in := c.in
	if in.Op == bytecode.Isset {
		c.decideIsset(c.expect(in.A, profile.Any|profile.Undef))
		return true
	}
	v := c.expect(in.A, profile.Any)
	switch in.Op {
	case bytecode.TypeCheck:
		c.decide(lir.TestNonZero|lir.W32, v.Tag, lir.Imm(in.Ext), c.holdAs(in.A, v))
	case bytecode.Not:
		c.decide(lir.Eq, c.truth(v), zero, c.holdAs(in.A, v))
	default:
		c.decide(lir.Ne, c.truth(v), zero, c.holdAs(in.A, v))
	}
	return true
}

func (c *compiler) branch() bool {
	in, target := c.in, c.labels[c.in.Target]
	switch in.Op {
	case bytecode.JumpDefined:
		c.Branch(lir.Ne, c.operand(in.A).Tag, zero, target)
		return true
	case bytecode.JumpNull, bytecode.JumpNotNull:
		want, cond := profile.Any, lir.Eq
		if in.A.Kind() == bytecode.Temp {
			want &^= profile.Counted
		}
		if in.Op == bytecode.JumpNotNull {
			cond = lir.Ne
		}
		c.Branch(cond|lir.W32, c.expect(in.A, want).Tag, lir.Imm(value.TagNull), target)
		return true
	}
	onTrue, onFalse := in.Target, in.PC+1
	if in.Op == bytecode.JumpUnless {
		onTrue, onFalse = onFalse, onTrue
	}
	v := c.expect(in.A, profile.Any)
	c.Branch(lir.Eq|lir.W32, v.Tag, lir.Imm(value.TagTrue), c.labels[onTrue])
	c.Branch(lir.Below|lir.W32, v.Tag, lir.Imm(value.TagTrue), c.labels[onFalse])
	v = c.Loaded(v)
	truth := c.Truth(v)
	c.Branch(lir.Eq, truth, fast.Unknown, c.otherwise())
	if in.A.Kind() == bytecode.Temp {
		c.finishAt(c.Select(lir.Ne, truth, zero, lir.Imm(onTrue), lir.Imm(onFalse)), v)
	}
	c.Branch(lir.Ne, truth, zero, c.labels[onTrue])
	c.Jump(c.labels[onFalse])
	return true
}

func (c *compiler) intSwitch() bool {
	table := &c.fn.Decl.Switches[c.in.Ext]
	first, targets, dense := table.Dense()
	if !dense || !c.possible(profile.Int, c.in.A) {
		return false
	}
	labels := make([]lir.Label, len(targets))
	for i, pc := range targets {
		labels[i] = c.labels[pc]
	}
	c.Switch(c.Sub(c.expect(c.in.A, profile.Int).Bits, lir.Imm(first)), labels, c.labels[table.Default])
	return true
}

func (c *compiler) join() bool {
	operands := slices.Collect(c.fn.Decl.Reads(c.in))
	if !c.possible(text, operands...) {
		return false
	}
	parts := make([]fast.Val, len(operands))
	for i, o := range operands {
		if c.in.Op == bytecode.Concat {
			parts[i] = c.expect(o, text)
		} else {
			parts[i] = c.Unless(c.operand(o), text, c.otherwise())
		}
	}
	c.locate()
	s := c.Join(parts)
	for i, o := range operands {
		if v := parts[i]; o.Kind() == bytecode.Temp {
			c.If(lir.Eq|lir.W32, v.Tag, lir.Imm(value.TagString), func() { c.CallStub(c.Stubs.Release, v.Bits, v.Tag) })
		}
	}
	c.define(fast.Typed(s, profile.String))
	return true
}

func (c *compiler) echo() bool {
	if !c.possible(profile.String, c.in.A) {
		return false
	}
	s := c.own(c.in.A, c.expect(c.in.A, profile.String))
	c.CallGo(fast.Go(goEcho), lir.Ctx, lir.FP, lir.Imm(c.in.PC), s.Bits)
	c.Branch(lir.Ne, fast.Field(vm.OffException), zero, c.threw())
	return true
}

// replace stores the operand C, whose value is v, in a slot that holds no reference.
func (c *compiler) replace(place lir.Operand, old, v fast.Val, release ...fast.Val) {
	old, v = c.Loaded(old), c.own(c.in.C, v)
	c.Store(place, v)
	c.defineCopy(v)
	c.finish(append([]fast.Val{old}, release...)...)
}

func (c *compiler) assign() bool {
	place := c.place()
	old := c.expectAt(place, profile.Any|profile.Undef)
	c.replace(place, old, c.expect(c.in.C, profile.Any))
	return true
}

func (c *compiler) update() bool {
	if !c.updatable() {
		return false
	}
	c.updateAt(c.place(), vm.OffSiteA)
	return true
}

// updatable reports whether updateAt has a case for the instruction.
func (c *compiler) updatable() bool {
	switch op := bytecode.Op(c.in.Ext); {
	case op == bytecode.Concat:
		return c.possible(text, c.in.C)
	case op >= bytecode.PreInc:
		return true
	default:
		return fast.IntOps[op] != 0 && c.possible(profile.Int, c.in.C)
	}
}

// updateAt applies the instruction's operator to an int or a string in a slot,
// which keeps its type. The site's field records that type.
func (c *compiler) updateAt(place lir.Operand, field int32) {
	op, want := bytecode.Op(c.in.Ext), profile.Int
	if op == bytecode.Concat {
		want = profile.String
	}
	old := c.Unless(fast.At(place, profile.Everything), want, c.otherwise())
	c.record(field, old)
	if op == bytecode.Concat {
		v := c.Loaded(c.expect(c.in.C, text))
		c.locate()
		s := c.Append(old.Bits, v)
		c.Move(place, s)
		c.defineCopy(fast.Typed(s, profile.String))
		c.finish(c.holdAs(c.in.C, v))
		return
	}
	old, operand := c.Loaded(old), one
	arith, postfix := op.Step()
	if c.in.C != 0 {
		operand = c.expect(c.in.C, profile.Int).Bits
	}
	next := fast.Typed(c.intResult(arith, old.Bits, operand), profile.Int)
	c.Move(place, next.Bits)
	if postfix {
		next = old
	}
	c.define(next)
}

// goEcho takes s, so that nothing frees it while an output handler runs.
func goEcho(m *vm.VM, f *vm.Frame, pc int32, s *value.String) {
	m.SetFrame(f, pc)
	m.Echo(s.View())
	m.ReleaseString(s)
}
