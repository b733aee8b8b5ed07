//go:build linux && (amd64 || arm64)

package backend

import (
	"math"
	"math/rand/v2"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

var (
	edgeInts = []int64{
		0, 1, -1, 2, 3, 5, 7, 9, 10, 63, 64, 127, 128, -128, -129, 255, 256, 0x7fff, 0xff00, 0xffff, 1000003, -1000,
		math.MaxInt32, math.MinInt32, 1 << 31, math.MaxUint32, 1 << 32, 1 << 62, math.MaxInt64, math.MinInt64, -0x123456789abc,
	}
	edgeFloats = []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -2.5, 3.75, 1e18, 1 << 63, -(1 << 63), math.Inf(1), math.NaN()}
	widths     = []func(lir.Operand) lir.Operand{
		lir.Operand.I64, lir.Operand.I64, lir.Operand.U8, lir.Operand.I8, lir.Operand.U16, lir.Operand.I16, lir.Operand.U32, lir.Operand.I32,
	}
)

// A callee is something that a generated program may call.
type callee struct {
	addr         uintptr
	link         uintptr // a word that holds addr
	ints, floats int
}

// A generator emits a random program that ends, and stays within its memory.
type generator struct {
	*rand.Rand
	b            *lir.Builder
	quick, stub  bool
	near, far    uintptr
	ints, floats []lir.Operand
	pointer      lir.Operand
	goFuncs      []callee
	funcs, stubs []callee
	leave        []lir.Label // where a statement may jump forward to
	lastExit     lir.Label
	nesting      int
	cold         bool
	budget       int
}

func oneOf[T any](g *generator, list []T) T { return list[g.IntN(len(list))] }

func (g *generator) memory() lir.Operand {
	offset := g.IntN(24) * 8
	switch g.IntN(8) {
	case 0:
		return lir.Abs(g.near + uintptr(offset))
	case 1:
		return lir.Abs(g.far + uintptr(offset))
	case 2, 3:
		return lir.Mem(g.pointer, offset)
	case 4:
		base := oneOf(g, []lir.Operand{g.pointer, lir.FP, lir.Imm(g.near)})
		return lir.MemIndex(base, g.b.And(oneOf(g, g.ints), lir.Imm(3)), 1<<g.IntN(4), offset)
	}
	return lir.Mem(lir.FP, offset)
}

func (g *generator) intValue() lir.Operand {
	switch g.IntN(6) {
	case 0:
		return lir.Imm(oneOf(g, edgeInts))
	case 1:
		return oneOf(g, widths)(g.memory())
	}
	return oneOf(g, g.ints)
}

func (g *generator) floatValue() lir.Operand {
	switch g.IntN(8) {
	case 0:
		return lir.Float(oneOf(g, edgeFloats))
	case 1:
		return g.memory().F64()
	}
	return oneOf(g, g.floats)
}

func (g *generator) intPlace() lir.Operand {
	if g.IntN(4) == 0 {
		return oneOf(g, widths)(g.memory())
	}
	return oneOf(g, g.ints)
}

func (g *generator) setInt(x lir.Operand)   { g.b.Move(g.intPlace(), x) }
func (g *generator) setFloat(x lir.Operand) { g.b.Move(oneOf(g, g.floats), x) }

func (g *generator) op(first, last lir.Op) lir.Op { return first + lir.Op(g.IntN(int(last-first)+1)) }

func (g *generator) condition() (lir.Cond, lir.Operand, lir.Operand) {
	if g.IntN(4) == 0 {
		return lir.FEq + lir.Cond(g.IntN(12)), g.floatValue(), g.floatValue()
	}
	return lir.Cond(g.IntN(12)) | lir.W32*lir.Cond(g.IntN(2)), g.intValue(), g.intValue()
}

func (g *generator) branch(l lir.Label) {
	if g.IntN(6) == 0 {
		g.b.UpdateBranch(oneOf(g, []lir.Op{lir.Add, lir.Sub, lir.And, lir.Or, lir.Xor}), g.intPlace(), g.intValue(), lir.Cond(g.IntN(4)), l)
		return
	}
	c, x, y := g.condition()
	g.b.Branch(c, x, y, l)
}

func (g *generator) arithmetic() {
	b := g.b
	switch g.IntN(18) {
	case 0, 1, 2:
		g.setInt(b.Binary(g.op(lir.Add, lir.UMulHi), g.intValue(), g.intValue()))
	case 3, 4:
		b.Update(g.op(lir.Add, lir.UMulHi), g.intPlace(), g.intValue())
	case 5:
		divisor := lir.Imm(oneOf(g, edgeInts[3:]))
		if g.IntN(2) == 0 {
			divisor = b.Or(b.Shr(g.intValue(), lir.Imm(1+g.IntN(60))), lir.Imm(1))
		}
		g.setInt(b.Binary(g.op(lir.Div, lir.URem), g.intValue(), divisor))
	case 6:
		g.setInt(b.Unary(g.op(lir.Neg, lir.Ctz), g.intValue()))
	case 7:
		g.setInt(g.intValue())
	case 8:
		g.setInt(oneOf(g, []func(lir.Operand, int) lir.Operand{b.ZeroExtend, b.SignExtend})(g.intValue(), 1<<g.IntN(3)))
	case 9:
		g.setInt(b.Set(g.condition()))
	case 10:
		c, x, y := g.condition()
		if g.IntN(3) == 0 {
			g.setFloat(b.Select(c, x, y, oneOf(g, g.floats), g.floatValue()))
		} else {
			g.setInt(b.Select(c, x, y, oneOf(g, g.ints), oneOf(g, []lir.Operand{oneOf(g, g.ints), lir.Imm(0), lir.Mem(lir.FP, 8).I8()})))
		}
	case 11:
		g.setFloat(b.Binary(g.op(lir.FAdd, lir.FDiv), g.floatValue(), g.floatValue()))
	case 12:
		b.Update(g.op(lir.FAdd, lir.FDiv), oneOf(g, g.floats), g.floatValue())
	case 13:
		g.setFloat(b.Unary(g.op(lir.FSqrt, lir.FTrunc), g.floatValue()))
	case 14:
		g.setFloat(b.IntToFloat(g.intValue()))
	case 15:
		g.setInt(oneOf(g, []func(lir.Operand) lir.Operand{b.FloatBits, b.Load})(g.floatValue()))
	case 16:
		b.Copy16(g.memory(), g.memory())
	default:
		g.permute(oneOf(g, [][]lir.Operand{g.ints, g.floats}))
	}
}

func (g *generator) permute(regs []lir.Operand) {
	if g.quick {
		regs = regs[:min(3, len(regs))]
	}
	srcs := make([]lir.Operand, len(regs))
	for i, j := range g.Perm(len(regs)) {
		srcs[i] = regs[j]
	}
	g.b.ParallelMove(regs, srcs)
}

func (g *generator) arguments(c callee) (target lir.Operand, args []lir.Operand) {
	for i := range c.ints {
		if g.quick && i > 0 {
			args = append(args, oneOf(g, g.ints))
		} else {
			args = append(args, g.intValue())
		}
	}
	for range c.floats {
		args = append(args, oneOf(g, g.floats))
	}
	switch g.IntN(4) {
	case 0:
		return lir.Abs(c.link), args
	case 1:
		return lir.Mem(g.b.Load(lir.Imm(c.link)), 0), args
	case 2:
		return g.b.Load(lir.Imm(c.addr)), args
	}
	return lir.Imm(c.addr), args
}

func (g *generator) call() {
	var r lir.Results
	switch kind := g.IntN(3); {
	case kind == 0 && len(g.stubs) > 0:
		target, args := g.arguments(oneOf(g, g.stubs))
		r = g.b.CallStub(target, args...)
	case g.quick && !g.cold:
		return
	case kind == 1 && len(g.funcs) > 0:
		target, args := g.arguments(oneOf(g, g.funcs))
		r = g.b.Call(target, 16*g.IntN(2), args...)
	default:
		fn := oneOf(g, g.goFuncs)
		target, args := g.arguments(fn)
		if r = g.b.CallGo(target, args...); fn.floats > 0 {
			g.setFloat(r.Float())
			return
		}
	}
	if g.IntN(4) != 0 {
		first, second := r.Pair()
		g.b.Move(oneOf(g, g.ints), oneOf(g, []lir.Operand{first, lir.Imm(1)}))
		g.b.Move(oneOf(g, g.ints), second)
	}
}

// guard emits an instruction that may branch to l.
func (g *generator) guard(l lir.Label) {
	switch g.IntN(4) {
	case 0:
		g.b.Move(oneOf(g, g.ints), g.b.FloatToInt(g.floatValue(), l))
	case 1:
		g.b.Branch(lir.Eq, g.intValue(), g.intValue(), l)
	default:
		dst := oneOf(g, g.ints)
		g.b.Move(dst, g.b.Checked(g.op(lir.Add, lir.Mul), oneOf(g, []lir.Operand{dst, g.intValue()}), g.intValue(), l))
	}
}

func (g *generator) exit() {
	if g.lastExit == 0 || g.IntN(2) == 0 {
		values := []lir.Operand{lir.Imm(oneOf(g, edgeInts)), lir.FP}
		for range g.IntN(12) {
			values = append(values, oneOf(g, g.ints), oneOf(g, g.floats))
		}
		g.lastExit = g.b.Exit(g.Uint32(), values)
	}
	if g.cold && g.IntN(8) == 0 {
		g.b.Jump(g.lastExit)
		g.b.Here()
		return
	}
	g.guard(g.lastExit)
}

func (g *generator) slowPath() {
	b, slow, done, wasCold := g.b, g.b.NewLabel(), g.b.NewLabel(), g.cold
	oneOf(g, []func(lir.Label){g.branch, g.guard})(slow)
	g.arithmetic()
	b.Cold(func() {
		g.cold = true
		b.Bind(slow)
		g.call()
		g.statements(g.IntN(3))
		if g.IntN(12) == 0 {
			g.finish()
		} else {
			b.Jump(done)
		}
		g.cold = wasCold
	})
	b.Bind(done)
}

func (g *generator) loop() {
	b, counter, done := g.b, g.b.Load(lir.Imm(1+g.IntN(3))), g.b.NewLabel()
	g.leave = append(g.leave, done)
	switch top := b.NewLabel(); g.IntN(3) {
	case 0:
		b.Bind(top)
		g.statements(1 + g.IntN(6))
		b.UpdateBranch(lir.Sub, counter, lir.Imm(1), lir.Ne, top)
	case 1:
		b.Bind(top)
		b.Branch(lir.Le, counter, lir.Imm(0), done)
		g.statements(1 + g.IntN(6))
		b.Move(counter, b.Sub(counter, lir.Imm(1)))
		b.Jump(top)
	default:
		middle := b.NewLabel()
		g.branch(middle)
		b.Bind(top)
		g.statements(1 + g.IntN(3))
		b.Bind(middle)
		g.statements(g.IntN(3))
		b.UpdateBranch(lir.Sub, counter, lir.Imm(1), lir.Ge, top)
	}
	g.leave = g.leave[:len(g.leave)-1]
	b.Bind(done)
}

func (g *generator) choice() {
	b, done := g.b, g.b.NewLabel()
	arms := []lir.Label{b.NewLabel(), b.NewLabel()}
	if g.IntN(3) == 0 {
		b.Switch(b.And(g.intValue(), lir.Imm(7)), []lir.Label{arms[1], arms[0], done, arms[1], arms[0]}, done)
	} else {
		g.branch(arms[1])
	}
	for _, arm := range arms {
		b.Bind(arm)
		g.statements(g.IntN(4))
		b.Jump(done)
	}
	b.Bind(done)
}

func (g *generator) statements(n int) {
	g.nesting++
	for range n {
		g.budget--
		switch kind := g.IntN(24); {
		case g.budget < 0 || kind > 9 || g.nesting > 4 || g.quick && g.nesting > 2:
			g.arithmetic()
		case kind <= 1:
			g.loop()
		case kind <= 3:
			g.choice()
		case kind <= 5:
			g.slowPath()
		case kind <= 7:
			g.call()
		case kind == 8 && len(g.leave) > 0:
			g.branch(oneOf(g, g.leave))
		case !g.stub && g.IntN(2) == 0:
			g.exit()
		}
	}
	g.nesting--
}

// finish stores some of the registers, so that the others die at different places.
func (g *generator) finish() {
	for i, r := range append(append([]lir.Operand{}, g.ints...), g.floats...) {
		if g.IntN(4) != 0 {
			g.b.Update(lir.Xor, lir.Mem(lir.FP, 8*(i%24)), g.b.FloatBits(r))
		}
	}
	if !g.stub && len(g.funcs) > 0 && g.IntN(4) == 0 {
		target, args := g.arguments(oneOf(g, g.funcs))
		g.b.TailJump(target, args...)
		return
	}
	g.b.Return(oneOf(g, g.ints), g.intValue())
}

func (g *generator) program(params, size int) {
	ints, floats := 1+g.IntN(20), 1+g.IntN(22)
	if g.quick {
		ints, floats = 1+g.IntN(4), 1+g.IntN(8)
	}
	g.ints, g.floats, g.lastExit, g.budget = nil, nil, 0, size
	for range params {
		g.ints = append(g.ints, g.b.Param())
	}
	for i := len(g.ints); i < ints; i++ {
		g.ints = append(g.ints, g.b.Load(lir.Mem(lir.FP, 8*i)))
	}
	for i := range floats {
		g.floats = append(g.floats, g.b.IntToFloat(lir.Mem(lir.FP, 8*i).I16()))
	}
	g.pointer = g.b.Lea(lir.Mem(lir.FP, 8))
	for g.budget > 0 {
		g.statements(1)
	}
	g.finish()
}
