package amd64

import (
	"math"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

func floatWork(dst lir.Operand) reg {
	if dst.IsReg() {
		return regOf(dst)
	}
	return xscratch
}

// floatSource returns o as a register or memory operand.
func (e *Emitter) floatSource(o lir.Operand) lir.Operand {
	if o.IsImm() {
		return e.constant(constant{bits: o.Value()})
	}
	return o
}

// inFloatReg returns a register that holds o, loading w if need be.
func (e *Emitter) inFloatReg(o lir.Operand, w reg) reg {
	if o.IsReg() {
		return regOf(o)
	}
	e.loadFloat(w, o)
	return w
}

func (e *Emitter) floatBinary(op lir.Op, dst, x, y lir.Operand) {
	if op.Commutes() && (dst == y || !x.IsReg()) {
		x, y = y, x
	}
	w, first := floatWork(dst), floatWork(dst)
	if is(y, w) && x != y {
		first = xscratch
		if !e.features.AVX {
			w = xscratch
		}
	}
	code := [...]opcode{0x58, 0x5c, 0x59, 0x5e}[op-lir.FAdd]
	e.sse3(preF2|map0F|code, w, e.inFloatReg(x, first), e.floatSource(y))
	e.Move(dst, operand(w))
}

// floatUnary never merges into a register's old value, which would make it wait for that.
func (e *Emitter) floatUnary(op lir.Op, dst, x lir.Operand) {
	w := floatWork(dst)
	switch op {
	case lir.OpIntToFloat:
		e.loadFloat(w, lir.Float(0))
		e.sse3(opCvtsi2sd, w, w, x)
	case lir.FNeg:
		e.sse3(opXorps, w, e.inFloatReg(x, w), e.constant(constant{math.MinInt64, true}))
	case lir.FAbs:
		e.sse3(opAndps, w, e.inFloatReg(x, w), e.constant(constant{math.MaxInt64, true}))
	case lir.FSqrt:
		r := e.inFloatReg(x, w)
		e.sse3(opSqrtsd, w, r, operand(r))
	default:
		const quiet = 8
		r := e.inFloatReg(x, w)
		e.sse3(opRoundsd, w, r, operand(r))
		e.put8(quiet | (1 + byte(op-lir.FFloor)))
	}
	e.Move(dst, operand(w))
}

func (e *Emitter) floatToInt(in *lir.Instr) {
	w := work(in.Dst)
	if in.Label != 0 && in.Live&(1<<w) != 0 {
		w = scratch
	}
	e.sse(opCvttsd2si, w, e.floatSource(in.A))
	if in.Label != 0 {
		// Failure gives MinInt64, the only number from which subtracting 1 overflows.
		e.aluImm(aluCmp, 8, operand(w), 1)
		e.jump(ccO, in.Label)
	}
	e.Move(in.Dst, operand(w))
}
