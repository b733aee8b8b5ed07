package amd64

import (
	"math/bits"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

// compare sets the flags, and returns the code that tests them for x c y.
func (e *Emitter) compare(c lir.Cond, x, y lir.Operand) cc {
	if c.IsFloat() {
		return e.compareFloats(c, x, y)
	}
	size := 8
	if c&lir.W32 != 0 {
		c, size = c&^lir.W32, 4
	}
	if c >= lir.TestZero {
		e.test(size, x, y)
		return ccE + cc(c-lir.TestZero)
	}
	if x.Size() < size && y.IsImm() && holds(x, y.Value()) {
		size = x.Size()
		if !x.Signed() && c >= lir.Lt && c <= lir.Gt {
			c += lir.Below - lir.Lt
		}
	} else if x.IsImm() || x.Size() < size || x.IsMem() && y.IsMem() {
		x = operand(e.inReg(x))
	}
	if x.IsReg() && y.IsImm() && y.Value() == 0 {
		e.op(sized(opTest, size), regOf(x), x)
	} else {
		e.alu(aluCmp, size, x, y)
	}
	return intCodes[c]
}

var intCodes = [...]cc{ccE, ccNE, ccL, ccGE, ccLE, ccG, ccB, ccAE, ccBE, ccA}

// holds reports whether a load of the narrow memory m can give v.
func holds(m lir.Operand, v int64) bool {
	unused := uint(64 - 8*m.Size())
	if m.Signed() {
		return v<<unused>>unused == v
	}
	return uint64(v)<<unused>>unused == uint64(v)
}

// test sets the zero flag from x&y.
func (e *Emitter) test(size int, x, y lir.Operand) {
	if !y.IsImm() {
		if x.IsMem() && x.Size() >= size && y.IsReg() {
			x, y = y, x
		}
		e.op(sized(opTest, size), e.inReg(x), y)
		return
	}
	mask := uint64(y.Value())
	low := bits.TrailingZeros64(mask) / 8 % 8
	if x.IsMem() && low < x.Size() && mask>>(8*low) <= 0xff && x.Offset(low).Fits32() {
		x, mask, size = x.Offset(low), mask>>(8*low), 1
	} else {
		if mask <= 0xff {
			size = 1
		} else if y.Value() >= 0 {
			size = 4
		}
		if x.IsImm() || x.Size() < size {
			x = operand(e.inReg(x))
		}
	}
	e.digit(sized(opUnary, size), 0, x)
	e.put(mask, min(size, 4))
}

func (e *Emitter) compareFloats(c lir.Cond, x, y lir.Operand) cc {
	// Only "above" and "above or equal" are false for NaN.
	if c >= lir.FLt && c <= lir.FNotLe || !x.IsReg() && (c <= lir.FNe || c >= lir.FUnordered) {
		c, x, y = c.Swap(), y, x
	}
	e.sse(opUcomisd, e.inFloatReg(x, xscratch), e.floatSource(y))
	return [...]cc{ccFloatEq, 0, 0, ccA, ccAE, ccP}[(c-lir.FEq)/2] ^ cc(c&1)
}

func (e *Emitter) jumpIf(c cc, l lir.Label) {
	switch c {
	case ccFloatEq:
		skip := e.newLabel()
		e.jump(ccP, skip)
		e.jump(ccE, l)
		e.bind(skip)
	case ccFloatNe:
		e.jump(ccNE, l)
		e.jump(ccP, l)
	default:
		e.jump(c, l)
	}
}

// single turns a condition that takes two tests into one that takes one.
func (e *Emitter) single(c cc) cc {
	if c < ccFloatEq {
		return c
	}
	ordered := e.newLabel()
	e.jump(ccNP, ordered)
	e.op(opTest|wide, rsp, operand(rsp)) // clears the zero flag
	e.bind(ordered)
	return ccE + c - ccFloatEq
}

func (e *Emitter) set(in *lir.Instr) {
	w := work(in.Dst)
	clean := w != scratch && !in.A.Uses(id(w)) && !in.B.Uses(id(w))
	if clean {
		e.load(w, lir.Imm(0))
	}
	e.digit(opSetcc|opcode(e.single(e.compare(in.Cond, in.A, in.B))), 0, operand(w))
	if !clean {
		e.op(extending(1, false), w, operand(w))
	}
	e.Move(in.Dst, operand(w))
}

func (e *Emitter) choose(in *lir.Instr) {
	c := e.single(e.compare(in.Cond, in.A, in.B))
	dst, yes, no := in.Dst, e.r.Args[in.Args.Start], e.r.Args[in.Args.Start+1]
	if dst == yes || dst != no && !isFull(yes) {
		c, yes, no = c^1, no, yes
	}
	if dst.IsFloat() || !dst.IsReg() && !isFull(yes) {
		e.chooseByJump(c, dst, yes, no)
		return
	}
	w := work(dst)
	e.loadQuietly(w, no)
	if !isFull(yes) {
		e.loadQuietly(scratch, yes)
		yes = operand(scratch)
	}
	e.op(opCmov|wide|opcode(c), w, yes)
	e.Move(dst, operand(w))
}

func (e *Emitter) chooseByJump(c cc, dst, yes, no lir.Operand) {
	done := e.newLabel()
	if dst != no {
		other := e.newLabel()
		e.jump(c, other)
		e.Move(dst, no)
		e.jump(ccAlways, done)
		e.bind(other)
	} else {
		e.jump(c^1, done)
	}
	e.Move(dst, yes)
	e.bind(done)
}

// loadQuietly is load without a change to the flags.
func (e *Emitter) loadQuietly(r reg, src lir.Operand) {
	if src.IsImm() {
		e.loadImm(r, src.Value())
	} else {
		e.load(r, src)
	}
}
