package arm64

import (
	"math/bits"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

// withRegisters is the instruction for an operation from Add to URem. That for a
// remainder gives the quotient, and that for Rol rotates right.
func withRegisters(op lir.Op) opcode {
	return [...]opcode{
		opAdd, opSub, opMul, opAnd, opOrr, opEor, opLslv, opLsrv, opAsrv, opRorv,
		opSmulh, opUmulh, opSdiv, opSdiv, opUdiv, opUdiv,
	}[op-lir.Add]
}

// prepare returns an addition, a subtraction or a logical operation with y as its second
// input, which it loads into second if need be.
func (e *Emitter) prepare(op opcode, y lir.Operand) opcode {
	if y.IsImm() {
		if form, ok := immediateForm(op, y.Value()); ok {
			return form
		}
	}
	return op.with(0, 0, e.inRegOrZero(y, second))
}

// binary emits dst = x op y, and returns a register that holds the result.
func (e *Emitter) binary(op lir.Op, dst, x, y lir.Operand) reg {
	w := work(dst)
	switch {
	case op.InPlace() && dst.IsMem() && dst == x:
		operation := e.prepare(withRegisters(op), y)
		address := e.address(dst, dst.Size())
		e.put(opLoad | address | opcode(w))
		e.op2(operation, w, w)
		e.put(opStore | address | opcode(w))
		return w
	case op == lir.Sub && isZero(x):
		e.op3(opSub, w, zero, e.inReg(y, second))
	case op.InPlace():
		e.op2(e.prepare(withRegisters(op), y), w, e.inReg(x, first))
	case op >= lir.Shl && op <= lir.Rol && y.IsImm():
		e.shift(op, w, e.inReg(x, first), uint(y.Value()))
	case op == lir.Mul && y.IsImm() && y.Value() > 1 && bits.OnesCount64(uint64(y.Value()-1)) == 1:
		n := e.inReg(x, first)
		e.op3(opAdd|lsl(log2(int(y.Value()-1))), w, n, n)
	default:
		e.onRegisters(op, w, e.inReg(x, first), e.inReg(y, second))
	}
	e.finish(dst, w)
	return w
}

func (e *Emitter) onRegisters(op lir.Op, w, n, m reg) {
	switch op {
	case lir.Rol:
		e.op3(opSub, second, zero, m)
		e.op3(opRorv, w, n, second)
	case lir.Rem, lir.URem:
		e.op3(withRegisters(op), extra, n, m)
		e.op3(opMsub|opcode(n)<<10, w, extra, m)
	default:
		e.op3(withRegisters(op), w, n, m)
	}
}

func (e *Emitter) shift(op lir.Op, w, n reg, count uint) {
	switch op {
	case lir.Shl:
		e.field(opUbfm, w, n, -count, 63-count)
	case lir.Shr:
		e.field(opUbfm, w, n, count, 63)
	case lir.Sar:
		e.field(opSbfm, w, n, count, 63)
	default:
		e.op3(opExtr|lsl(-count&63), w, n, n)
	}
}

// An undo reverses an addition or subtraction that overflowed in place.
type undo struct {
	label, next lir.Label
	op          opcode
}

func (e *Emitter) checked(in *lir.Instr) {
	op, x, y, w := lir.Op(in.Aux), in.A, in.B, work(in.Dst)
	if op.Commutes() && in.Dst == y {
		x, y = y, x
	}
	kept := in.Dst.IsReg() && in.Live&(1<<w) != 0 // the taken path may need it
	n, overflow := e.inReg(x, first), in.Label
	if op == lir.Mul {
		m := e.inReg(y, second)
		if kept {
			w = first
		}
		e.op3(opSmulh, extra, n, m)
		e.op3(opMul, w, n, m)
		e.op3(opCmp|asr(63), zero, extra, w)
		e.jumpIf(flags(ccNE), overflow)
		e.finish(in.Dst, w)
		return
	}
	operation := e.prepare(withRegisters(op), y)
	if kept && in.Dst == x && x != y {
		overflow = e.newLabel()
		e.undos = append(e.undos, undo{overflow, in.Label, (operation ^ negated).with(w, w, 0)})
	} else if kept {
		w = first
	}
	e.op2(operation|setFlags, w, n)
	e.jumpIf(flags(ccVS), overflow)
	e.finish(in.Dst, w)
}

func (e *Emitter) emitUndos() {
	for _, u := range e.undos {
		e.bind(u.label)
		e.put(u.op)
		e.jump(u.next)
	}
}

func (e *Emitter) unary(in *lir.Instr) {
	w := work(in.Dst)
	switch in.Op {
	case lir.OpLea:
		e.lea(w, in.A)
	case lir.OpAddress:
		e.addressOf(w, lir.Label(in.Aux))
	case lir.OpExtend:
		op := opUbfm
		if in.Aux < 0 {
			op = opSbfm
		}
		e.field(op, w, e.inReg(in.A, first), 0, uint(8*max(in.Aux, -in.Aux)-1))
	case lir.Neg:
		e.op3(opSub, w, zero, e.inReg(in.A, first))
	case lir.Not:
		e.op3(opOrn, w, zero, e.inReg(in.A, first))
	case lir.Clz:
		e.op2(opClz, w, e.inReg(in.A, first))
	case lir.Ctz:
		e.op2(opRbit, w, e.inReg(in.A, first))
		e.op2(opClz, w, w)
	}
	e.finish(in.Dst, w)
}
