package arm64

import "github.com/tusker-php/tusker/internal/jit/lir"

// Nothing in this file changes the flags.

// Move copies src to dst.
func (e *Emitter) Move(dst, src lir.Operand) {
	switch {
	case isInt(dst):
		e.load(intReg(dst), src)
	case dst.IsReg():
		e.loadFloat(floatReg(dst), src)
	case isFloat(src) && dst.Size() == 8:
		e.transfer(opStore|vector, floatReg(src), dst)
	case src.IsImm() && dst.Size() < 8:
		e.transfer(opStore, e.inRegOrZero(lir.Imm(src.Value()&(1<<(8*dst.Size())-1)), first), dst)
	default:
		e.transfer(opStore, e.inRegOrZero(src, first), dst)
	}
}

// SetAside implements emit.Mover.
func (e *Emitter) SetAside(dst, src lir.Operand) lir.Operand {
	e.load(first, dst)
	e.Move(dst, src)
	if isFloat(src) {
		e.op2(opToFloat, floatReg(src), first)
	} else {
		e.copy(intReg(src), first)
	}
	return src
}

func (e *Emitter) load(r reg, src lir.Operand) {
	switch {
	case src.IsMem():
		e.transfer(loading(src), r, src)
	case isInt(src):
		e.copy(r, intReg(src))
	case src.IsReg():
		e.op2(opToInt, r, floatReg(src))
	case e.reach < Far && isLong(src.Value()):
		e.refer(opLiteral|opcode(r), toLabel19, e.constant(src.Value()))
	default:
		e.build(r, src.Value())
	}
}

func (e *Emitter) loadFloat(r reg, src lir.Operand) {
	small, isSmall := smallFloat(uint64(src.Value()))
	switch {
	case isFloat(src):
		if floatReg(src) != r {
			e.op2(opFmov, r, floatReg(src))
		}
	case src.IsMem() && src.Size() == 8:
		e.transfer(opLoad|vector, r, src)
	case src.IsImm() && isSmall:
		e.put(opFmovImm | small | opcode(r))
	case src.IsImm() && src.Value() != 0 && e.reach < Far:
		e.refer(opLiteralD|opcode(r), toLabel19, e.constant(src.Value()))
	default:
		e.op2(opToFloat, r, e.inRegOrZero(src, first))
	}
}

// inReg returns an X register that holds o, loading w if need be.
func (e *Emitter) inReg(o lir.Operand, w reg) reg {
	if isInt(o) {
		return intReg(o)
	}
	e.load(w, o)
	return w
}

// inRegOrZero is inReg for a place in which 31 means zero.
func (e *Emitter) inRegOrZero(o lir.Operand, w reg) reg {
	if isZero(o) {
		return zero
	}
	return e.inReg(o, w)
}

func (e *Emitter) inFloatReg(o lir.Operand, w reg) reg {
	if o.IsReg() {
		return floatReg(o)
	}
	e.loadFloat(w, o)
	return w
}

// finish moves a result from where it was computed to dst.
func (e *Emitter) finish(dst lir.Operand, w reg) {
	if dst.IsReg() {
		e.copy(intReg(dst), w)
	} else {
		e.transfer(opStore, w, dst)
	}
}

// finishFloat stores a result that was computed in floatWork(dst).
func (e *Emitter) finishFloat(dst lir.Operand) {
	if !dst.IsReg() {
		e.transfer(opStore|vector, firstFP, dst)
	}
}

func (e *Emitter) lea(w reg, m lir.Operand) {
	base, disp := intReg(m), m.Value()
	if m.Base() == 0 {
		base, disp = pointer, 0
		e.build(base, m.Value())
	}
	if m.Index() != 0 {
		e.op3(opAdd|lsl(m.Shift()), w, base, reg(m.Index())&31)
		base = w
	}
	e.addConstant(w, base, disp)
}
