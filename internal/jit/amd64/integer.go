package amd64

import (
	"math"
	"math/bits"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

func aluOf(op lir.Op) reg {
	return [...]reg{aluAdd, aluSub, 0, aluAnd, aluOr, aluXor}[op-lir.Add]
}

// work returns the register in which to compute dst.
func work(dst lir.Operand) reg {
	if dst.IsReg() {
		return regOf(dst)
	}
	return scratch
}

// workApart is work for a computation that reads y after it has loaded x.
func workApart(dst, x, y lir.Operand) reg {
	if dst.IsReg() && (dst == x || !y.Uses(dst.Base())) {
		return regOf(dst)
	}
	return scratch
}

// arrange puts the operand that is best to overwrite first, if the order is free.
func arrange(op lir.Op, dst, x, y lir.Operand) (lir.Operand, lir.Operand) {
	if op.Commutes() && dst != x && isFull(x) && (dst == y || y.IsMem() && x.IsReg()) {
		return y, x
	}
	return x, y
}

func (e *Emitter) binary(op lir.Op, dst, x, y lir.Operand) {
	x, y = arrange(op, dst, x, y)
	switch {
	case op == lir.Mul:
		w := workApart(dst, x, y)
		if v := y.Value(); y.IsImm() && x.IsReg() && (v == 3 || v == 5 || v == 9) {
			e.op(opLea|wide, w, lir.Abs(0).WithRegs(x.Base(), x.Base()).WithShift(uint(bits.TrailingZeros64(uint64(v-1)))))
		} else {
			e.multiply(w, x, y)
		}
		e.Move(dst, operand(w))
	case dst == x:
		e.update(op, dst, y)
	case op == lir.And && y.IsImm() && y.Value() >= 0 && isFull(x):
		w := work(dst)
		if v := y.Value(); v == math.MaxUint8 || v == math.MaxUint16 {
			e.op(extending(bits.Len64(uint64(v))/8, false), w, x)
		} else {
			e.load(w, x)
			e.aluImm(aluAnd, 4, operand(w), v)
		}
		e.Move(dst, operand(w))
	default:
		w := workApart(dst, x, y)
		if sum, ok := asAddress(op, x, y); ok {
			w = work(dst)
			e.op(opLea|wide, w, sum)
		} else {
			e.load(w, x)
			e.alu(aluOf(op), 8, operand(w), y)
		}
		e.Move(dst, operand(w))
	}
}

// asAddress returns x op y in a form for LEA, if it has one.
func asAddress(op lir.Op, x, y lir.Operand) (sum lir.Operand, ok bool) {
	switch {
	case !x.IsReg() || y.IsMem():
	case op == lir.Add:
		return lir.Abs(uintptr(y.Value())).WithRegs(x.Base(), y.Base()), true
	case op == lir.Sub && y.IsImm() && y.Value() != math.MinInt32:
		return at(regOf(x), int(-y.Value())), true
	}
	return sum, false
}

// update emits dst = dst op y, and sets the zero, sign and overflow flags.
func (e *Emitter) update(op lir.Op, dst, y lir.Operand) {
	switch {
	case y.IsImm() && y.Value() == 1 && op <= lir.Sub:
		e.digit(sized(opIncDec, dst.Size()), reg(op-lir.Add), dst)
	case y.IsMem() && dst.IsMem():
		e.alu(aluOf(op), dst.Size(), dst, operand(e.inReg(y)))
	default:
		e.alu(aluOf(op), dst.Size(), dst, y)
	}
}

func (e *Emitter) updateForFlags(in *lir.Instr) {
	op := lir.Op(in.Aux)
	if in.Dst == in.A {
		e.update(op, in.Dst, in.B)
		return
	}
	// The allocator moved the value on the way.
	w := workApart(in.Dst, in.A, in.B)
	e.load(w, in.A)
	e.update(op, operand(w), in.B)
	e.Move(in.Dst, operand(w))
}

func (e *Emitter) multiply(w reg, x, y lir.Operand) {
	switch {
	case !y.IsImm():
		e.load(w, x)
		e.op(opImul|wide, w, y)
	case fits8(y.Value()):
		e.op(0x6b|wide, w, e.regOrMem(x, w))
		e.put8(byte(y.Value()))
	default:
		e.op(0x69|wide, w, e.regOrMem(x, w))
		e.put(uint64(y.Value()), 4)
	}
}

// An undo reverses an addition or subtraction that overflowed in place.
type undo struct {
	label, next lir.Label
	op          lir.Op
	dst, y      lir.Operand
	pushed      int
}

func (e *Emitter) checked(in *lir.Instr) {
	op, dst, overflow := lir.Op(in.Aux), in.Dst, in.Label
	x, y := arrange(op, dst, in.A, in.B)
	w := workApart(dst, x, y)
	if in.Live&(1<<w) != 0 {
		if op != lir.Mul && dst == x && !y.Uses(dst.Base()) {
			overflow = e.newLabel()
			e.undos = append(e.undos, undo{overflow, in.Label, lir.Add + lir.Sub - op, dst, y, e.pushed})
		} else {
			w = scratch
		}
	}
	if op == lir.Mul {
		e.multiply(w, x, y)
	} else {
		e.load(w, x)
		e.update(op, operand(w), y)
	}
	e.jump(ccO, overflow)
	e.Move(dst, operand(w))
}

func (e *Emitter) emitUndos() {
	for _, u := range e.undos {
		e.reserve(instrRoom)
		e.bind(u.label)
		e.pushed = u.pushed
		e.update(u.op, u.dst, u.y)
		e.jump(ccAlways, u.next)
	}
	e.pushed = 0
}

func (e *Emitter) shift(op lir.Op, dst, x, y lir.Operand) {
	digit := [...]reg{4, 5, 7, 0}[op-lir.Shl]
	w, n := work(dst), y.Value()
	switch {
	case y.IsImm() && op == lir.Shl && n == 1 && x.IsReg():
		e.op(opLea|wide, w, lir.Abs(0).WithRegs(x.Base(), x.Base()))
	case y.IsImm() && op == lir.Rol && e.features.BMI:
		e.vex(preF2|map0F3A|wide|0xf0, w, 0, e.regOrMem(x, w))
		e.put8(byte(-n & 63))
	case y.IsImm():
		e.load(w, x)
		e.digit(0xc1|wide, digit, operand(w))
		e.put8(byte(n))
	case e.features.BMI && op != lir.Rol && (y.IsReg() || isFull(x)):
		prefix := [...]opcode{pre66, preF2, preF3}[op-lir.Shl]
		e.vex(prefix|map0F38|wide|0xf7, w, e.inReg(y), e.regOrMem(x, scratch))
	default:
		w = scratch
		e.load(w, x)
		borrowed := uint32(1 << rcx)
		if is(y, rcx) {
			borrowed = 0
		}
		e.save(borrowed)
		e.load(rcx, y)
		e.digit(0xd3|wide, digit, operand(w))
		e.restore(borrowed)
	}
	e.Move(dst, operand(w))
}

// doubleWidth emits the operations that go through RDX:RAX.
func (e *Emitter) doubleWidth(in *lir.Instr) {
	x, y, result := in.A, in.B, rdx
	divides := in.Op >= lir.Div
	e.save(in.Live)
	if !divides && is(y, rax) && !x.IsImm() {
		x, y = y, x
	}
	if !isFull(y) || y.Uses(id(rax)) && x != y || divides && (y.Uses(id(rdx)) || x == y) {
		e.load(scratch, y)
		y = operand(scratch)
	}
	e.load(rax, x)
	switch in.Op {
	case lir.Div, lir.Rem:
		e.put(0x9948, 2) // cqo
	case lir.UDiv, lir.URem:
		e.load(rdx, lir.Imm(0))
	}
	e.digit(opUnary|wide, [...]reg{5, 4, 7, 7, 6, 6}[in.Op-lir.MulHi], y)
	if in.Op == lir.Div || in.Op == lir.UDiv {
		result = rax
	}
	e.Move(in.Dst, operand(result))
	e.restore(in.Live)
}

func (e *Emitter) unary(in *lir.Instr) {
	w, x := work(in.Dst), in.A
	switch in.Op {
	case lir.OpLea:
		e.op(opLea|wide, w, x)
	case lir.OpAddress:
		e.plusReg(0xb8, w)
		e.address(lir.Label(in.Aux))
	case lir.OpExtend:
		e.op(extending(int(max(in.Aux, -in.Aux)), in.Aux < 0), w, e.regOrMem(x, w))
	case lir.Neg, lir.Not:
		e.load(w, x)
		e.digit(opUnary|wide, 3-reg(in.Op-lir.Neg), operand(w))
	default:
		e.countZeros(in.Op == lir.Clz, w, e.regOrMem(x, w))
	}
	e.Move(in.Dst, operand(w))
}

func (e *Emitter) countZeros(leading bool, w reg, x lir.Operand) {
	op, ifZero := opBsf, int64(64)
	if leading {
		op, ifZero = opBsr, 64^63
	}
	if e.features.BMI {
		e.op(preF3|op|wide, w, x)
		return
	}
	found := e.newLabel()
	e.op(op|wide, w, x)
	e.jump(ccNE, found)
	e.loadImm(w, ifZero)
	e.bind(found)
	if leading {
		e.aluImm(aluXor, 4, operand(w), 63)
	}
}
