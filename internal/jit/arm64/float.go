package arm64

import "github.com/tusker-php/tusker/internal/jit/lir"

// float never fuses a product with a sum, which would round once where PHP rounds twice.
func (e *Emitter) float(in *lir.Instr) {
	op := [...]opcode{opFadd, opFsub, opFmul, opFdiv, opFsqrt, opFneg, opFabs, opFrintm, opFrintp, opFrintz}[in.Op-lir.FAdd]
	if !in.B.IsNone() {
		op = op.with(0, 0, e.inFloatReg(in.B, secondFP))
	}
	e.op2(op, floatWork(in.Dst), e.inFloatReg(in.A, firstFP))
	e.finishFloat(in.Dst)
}

func (e *Emitter) intToFloat(in *lir.Instr) {
	e.op2(opScvtf, floatWork(in.Dst), e.inReg(in.A, first))
	e.finishFloat(in.Dst)
}

// floatToInt tests the range first, as the conversion saturates and gives 0 for NaN.
func (e *Emitter) floatToInt(in *lir.Instr) {
	if in.Label != 0 {
		e.op2(opFabs, firstFP, e.inFloatReg(in.A, firstFP))
		e.op3(opFcmp, 0, firstFP, e.inFloatReg(lir.Float(1<<63), secondFP))
		e.jumpIf(flags(ccPL), in.Label)
	}
	w := work(in.Dst)
	e.op2(opFcvtzs, w, e.inFloatReg(in.A, firstFP))
	e.finish(in.Dst, w)
}
