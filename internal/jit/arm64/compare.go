package arm64

import (
	"math/bits"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

// compare sets the flags, and returns the code that tests them for x c y.
func (e *Emitter) compare(c lir.Cond, x, y lir.Operand) cc {
	if c.IsFloat() {
		if n := e.inFloatReg(x, firstFP); isZero(y) {
			e.op2(opFcmpZero, 0, n)
		} else {
			e.op3(opFcmp, 0, n, e.inFloatReg(y, secondFP))
		}
		// Each of the first five is false for NaN.
		return [...]cc{ccEQ, ccMI, ccLS, ccGT, ccGE, ccVS}[(c-lir.FEq)/2] ^ cc(c&1)
	}
	op := opCmp
	if c&^lir.W32 >= lir.TestZero {
		op = opAnds
	}
	if c&lir.W32 != 0 {
		op &^= wide
	}
	e.op2(e.prepare(op, y), zero, e.inReg(x, first))
	return [...]cc{ccEQ, ccLT, ccLE, ccLO, ccLS, ccEQ}[c&^lir.W32/2] ^ cc(c&1)
}

// condition returns the branch that is taken if x c y.
func (e *Emitter) condition(c lir.Cond, x, y lir.Operand) test {
	base, size := c&^lir.W32, 8
	if c != base {
		size = 4
	}
	switch mask := uint64(y.Value()); {
	case base <= lir.Ge && isZero(y):
		return e.againstZero(base, e.inReg(x, first), size)
	case y.IsImm() && (base == lir.TestZero || base == lir.TestNonZero) && bits.OnesCount64(mask) == 1:
		return e.bitIs(base == lir.TestNonZero, e.inReg(x, first), bits.TrailingZeros64(mask))
	}
	return flags(e.compare(c, x, y))
}

// againstZero tests the low bytes of r, with a condition from Eq to Ge.
func (e *Emitter) againstZero(c lir.Cond, r reg, size int) test {
	var t test
	switch {
	case c >= lir.Lt:
		t = e.bitIs(true, r, 8*size-1)
	case size == 8:
		t = test(opCbz | opcode(r))
	case size == 4:
		t = test(opCbz&^wide | opcode(r))
	default:
		t = e.masked(r, 1<<(8*size)-1)
	}
	if c&1 != 0 {
		return t.not()
	}
	return t
}

// masked tests that r has no bit of a run of ones.
func (e *Emitter) masked(r reg, mask int64) test {
	form, _ := immediateForm(opAnds, mask)
	e.op2(form, zero, r)
	return flags(ccEQ)
}

func (e *Emitter) bitIs(set bool, r reg, bit int) test {
	t := test(opTbz | opcode(bit>>5<<31|bit&31<<19) | opcode(r))
	if e.reach == Medium {
		t = e.masked(r, 1<<bit)
	}
	if set {
		return t.not()
	}
	return t
}

func (e *Emitter) set(in *lir.Instr) {
	w := work(in.Dst)
	e.op3(opCsinc|opcode(e.compare(in.Cond, in.A, in.B)^1)<<12, w, zero, zero)
	e.finish(in.Dst, w)
}

func (e *Emitter) choose(in *lir.Instr) {
	c := opcode(e.compare(in.Cond, in.A, in.B)) << 12
	yes, no := e.r.Args[in.Args.Start], e.r.Args[in.Args.Start+1]
	if in.Dst.IsFloat() {
		e.op3(opFcsel|c, floatWork(in.Dst), e.inFloatReg(yes, firstFP), e.inFloatReg(no, secondFP))
		e.finishFloat(in.Dst)
		return
	}
	w := work(in.Dst)
	e.op3(opCsel|c, w, e.inRegOrZero(yes, first), e.inRegOrZero(no, second))
	e.finish(in.Dst, w)
}
