package amd64

import (
	"math"
	"math/bits"

	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/regalloc"
)

// Move copies src to dst. Only a zero constant changes the flags.
func (e *Emitter) Move(dst, src lir.Operand) {
	switch {
	case !dst.IsReg():
		e.store(dst, src)
	case regOf(dst) < xmm0:
		e.load(regOf(dst), src)
	default:
		e.loadFloat(regOf(dst), src)
	}
}

// extending returns the opcode that loads size bytes into a whole register.
func extending(size int, signed bool) opcode {
	switch {
	case size == 8:
		return opLoad | wide
	case size == 4 && signed:
		return 0x63 | wide
	case size == 4:
		return opLoad
	}
	op := map0F | 0xb7
	if size == 1 {
		op = map0F | byteRM | 0xb6
	}
	if signed {
		op |= 8 | wide
	}
	return op
}

func (e *Emitter) load(r reg, src lir.Operand) {
	switch src.Kind() {
	case lir.KindMem:
		e.op(extending(src.Size(), src.Signed()), r, src)
	case lir.KindReg:
		if regOf(src) >= xmm0 {
			e.sse(opFromXMM, regOf(src), operand(r))
		} else if regOf(src) != r {
			e.op(opLoad|wide, r, src)
		}
	default:
		if src.Value() == 0 {
			e.alu(aluXor, 4, operand(r), operand(r))
		} else {
			e.loadImm(r, src.Value())
		}
	}
}

// loadImm leaves the flags alone.
func (e *Emitter) loadImm(r reg, v int64) {
	switch {
	case uint64(v) <= math.MaxUint32:
		e.plusReg(0xb8, r)
		e.put(uint64(v), 4)
	case v == int64(int32(v)):
		e.digit(opMovImm|wide, 0, operand(r))
		e.put(uint64(v), 4)
	default:
		e.plusReg(0xb8|wide, r)
		e.put(uint64(v), 8)
	}
}

func (e *Emitter) loadFloat(r reg, src lir.Operand) {
	switch {
	case isXMM(src):
		if regOf(src) != r {
			e.sse(opMovaps, r, src)
		}
	case src.IsImm() && src.Value() == 0:
		e.sse3(opXorps, r, r, operand(r))
	case src.IsReg() || src.Size() != 8:
		e.sse(opToXMM, r, operand(e.inReg(src)))
	default:
		e.sse(opMovsdLoad, r, e.floatSource(src))
	}
}

func (e *Emitter) store(dst, src lir.Operand) {
	size := dst.Size()
	switch {
	case src.IsImm() && (size < 8 || src.Fits32()):
		e.digit(sized(opMovImm, size), 0, dst)
		e.put(uint64(src.Value()), min(size, 4))
	case isXMM(src) && size == 8:
		e.sse(opMovsdStore, regOf(src), dst)
	default:
		e.op(sized(opStore, size), e.inReg(src), dst)
	}
}

// inReg returns a general register that holds o, loading the scratch one if need be.
func (e *Emitter) inReg(o lir.Operand) reg {
	if isGPR(o) {
		return regOf(o)
	}
	e.load(scratch, o)
	return scratch
}

// regOrMem returns o as a 64-bit register or memory operand, loading w if need be.
func (e *Emitter) regOrMem(o lir.Operand, w reg) lir.Operand {
	if isFull(o) {
		return o
	}
	e.load(w, o)
	return operand(w)
}

// SetAside implements emit.Mover.
func (e *Emitter) SetAside(dst, src lir.Operand) lir.Operand {
	if isXMM(dst) {
		e.loadFloat(xscratch, dst)
		return operand(xscratch)
	}
	e.op(opXchg|wide, regOf(dst), src)
	return src
}

func stackSize(regs regalloc.Set) int { return 8 * bits.OnesCount32(regs) }

// save pushes regs.
func (e *Emitter) save(regs regalloc.Set) {
	if regs == 0 {
		return
	}
	for s := regs & 0xffff; s != 0; s &= s - 1 {
		e.plusReg(0x50, reg(bits.TrailingZeros32(s)))
	}
	e.adjustStack(aluSub, stackSize(regs>>16))
	e.pushed += stackSize(regs)
	e.transferFloats(opMovsdStore, regs)
}

// restore undoes save.
func (e *Emitter) restore(regs regalloc.Set) {
	if regs == 0 {
		return
	}
	e.transferFloats(opMovsdLoad, regs)
	e.adjustStack(aluAdd, stackSize(regs>>16))
	for s := regs & 0xffff; s != 0; s &^= 1 << (bits.Len32(s) - 1) {
		e.plusReg(0x58, reg(bits.Len32(s)-1))
	}
	e.pushed -= stackSize(regs)
}

func (e *Emitter) transferFloats(op opcode, regs regalloc.Set) {
	for s, offset := regs&^0xffff, -e.pushed; s != 0; s, offset = s&(s-1), offset+8 {
		e.sse(op, reg(bits.TrailingZeros32(s)), at(rsp, offset))
	}
}

func (e *Emitter) adjustStack(alu reg, n int) {
	if n != 0 {
		e.aluImm(alu, 8, operand(rsp), int64(n))
	}
}
