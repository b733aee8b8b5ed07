package amd64

import (
	"encoding/binary"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

// An opcode holds the final opcode byte, and above it all that selects its prefixes.
type opcode uint32

const (
	map0F   opcode = 1 << 8 // these two fields are numbered as in a VEX prefix
	map0F38 opcode = 2 << 8
	map0F3A opcode = 3 << 8
	pre66   opcode = 1 << 10
	preF3   opcode = 2 << 10
	preF2   opcode = 3 << 10
	wide    opcode = 1 << 12 // REX.W
	byteReg opcode = 1 << 13 // the reg field names a byte register
	byteRM  opcode = 1 << 14 // so does the r/m field, if it is a register
)

const (
	opStore  opcode = 0x89
	opLoad   opcode = 0x8b
	opLea    opcode = 0x8d
	opXchg   opcode = 0x87
	opTest   opcode = 0x85
	opMovImm opcode = 0xc7
	opUnary  opcode = 0xf7
	opIncDec opcode = 0xff // also indirect calls and jumps
	opImul          = map0F | 0xaf
	opCmov          = map0F | 0x40
	opSetcc         = map0F | byteRM | 0x90
	opBsf           = map0F | 0xbc
	opBsr           = map0F | 0xbd
	opBitImm        = map0F | 0xba

	opMovsdLoad  = preF2 | map0F | 0x10
	opMovsdStore = preF2 | map0F | 0x11
	opMovupsLoad = map0F | 0x10
	opMovupsSave = map0F | 0x11
	opMovaps     = map0F | 0x28
	opToXMM      = pre66 | map0F | wide | 0x6e
	opFromXMM    = pre66 | map0F | wide | 0x7e
	opAndps      = map0F | 0x54
	opXorps      = map0F | 0x57
	opUcomisd    = pre66 | map0F | 0x2e
	opCvtsi2sd   = preF2 | map0F | wide | 0x2a
	opCvttsd2si  = preF2 | map0F | wide | 0x2c
	opRoundsd    = pre66 | map0F3A | 0x0b
	opSqrtsd     = preF2 | map0F | 0x51
)

// The operations that share the classic two-operand encodings.
const (
	aluAdd = 0
	aluOr  = 1
	aluAnd = 4
	aluSub = 5
	aluXor = 6
	aluCmp = 7
)

// A cc is an x86 condition code. Flipping its low bit negates it.
type cc uint8

const (
	ccO cc = iota
	ccNO
	ccB
	ccAE
	ccE
	ccNE
	ccBE
	ccA
	ccS
	ccNS
	ccP
	ccNP
	ccL
	ccGE
	ccLE
	ccG
	ccFloatEq // equal and ordered, which takes two tests
	ccFloatNe
	ccAlways
)

// sized adapts the 32-bit form of a classic opcode to an operand size in bytes.
func sized(op opcode, size int) opcode {
	switch size {
	case 8:
		return op | wide
	case 2:
		return op | pre66
	case 1:
		return op&^1 | byteReg | byteRM
	}
	return op
}

func fits8(v int64) bool { return v == int64(int8(v)) }

// put appends the low n bytes of v. The emitter has made room for all 8.
func (a *assembler) put(v uint64, n int) {
	binary.LittleEndian.PutUint64(a.buf[a.n:a.n+8], v)
	a.n += n
}

func (a *assembler) put8(v byte) {
	a.buf[a.n] = v
	a.n++
}

// extensions returns the R, X and B bits of a REX prefix.
func extensions(r reg, rm lir.Operand) uint64 {
	return uint64(r>>1&4) | uint64(rm.Index()>>2&2) | uint64(rm.Base()>>3&1)
}

// op emits an instruction with a ModRM byte, up to its immediate.
func (a *assembler) op(op opcode, r reg, rm lir.Operand) {
	code, n := uint64(op&0xff), 1
	if op&^0xff == wide { // by far the commonest shape
		a.modRM(code<<8|0x48|extensions(r, rm), 2, r, rm)
		return
	}
	if m := op >> 8 & 3; m == 1 {
		code, n = code<<8|0x0f, 2
	} else if m != 0 {
		code, n = code<<16|uint64(0x34+2*m)<<8|0x0f, 3
	}
	rex := extensions(r, rm) | uint64(op&wide>>9)
	if rex != 0 || op >= byteReg && (op&byteReg != 0 && r >= 4 || op&byteRM != 0 && rm.IsReg() && regOf(rm) >= 4) {
		code, n = code<<8|0x40|rex, n+1
	}
	if p := op >> 10 & 3; p != 0 {
		code, n = code<<8|0xf2f36600>>(8*p)&0xff, n+1
	}
	a.modRM(code, n, r, rm)
}

// digit emits an instruction whose reg field extends the opcode.
func (a *assembler) digit(op opcode, digit reg, rm lir.Operand) { a.op(op&^byteReg, digit, rm) }

// vex emits the VEX form of op, with v as its extra register, or 0 if it has none.
func (a *assembler) vex(op opcode, r, v reg, rm lir.Operand) {
	rxb := ^extensions(r, rm) & 7
	tail := uint64(^v&15)<<3 | uint64(op>>10&3)
	if rxb&3 == 3 && op&(wide|map0F3A) == map0F {
		a.modRM(0xc5|(rxb>>2<<7|tail)<<8|uint64(op&0xff)<<16, 3, r, rm)
		return
	}
	a.modRM(0xc4|(rxb<<5|uint64(op>>8&3))<<8|(uint64(op&wide>>5)|tail)<<16|uint64(op&0xff)<<24, 4, r, rm)
}

// modRM emits the n bytes of code, and then the encoding of r and rm.
func (a *assembler) modRM(code uint64, n int, r reg, rm lir.Operand) {
	base, index, disp := rm.Base(), rm.Index(), rm.Value()
	modrm := uint64(r&7) << 3
	shift := uint(8*n) & 63
	if rm.IsReg() {
		a.put(code|(modrm|0xc0|uint64(base&7))<<shift, n+1)
		return
	}
	if base == id(rsp) {
		disp += int64(a.pushed)
	}
	dispSize := 4
	switch {
	case base == 0:
		base = 5
	case disp == 0 && base&7 != 5:
		dispSize = 0
	case fits8(disp):
		modrm, dispSize = modrm|0x40, 1
	default:
		modrm |= 0x80
	}
	switch {
	case index != 0:
		a.put(code|(modrm|4|(uint64(rm.Shift())<<6|uint64(index&7)<<3|uint64(base&7))<<8)<<shift, n+2)
	case base&7 == 4 || base == 5:
		a.put(code|(modrm|4|(0x20|uint64(base&7))<<8)<<shift, n+2)
	default:
		a.put(code|(modrm|uint64(base&7))<<shift, n+1)
	}
	if rm.IsLabel() {
		a.address(lir.Label(disp))
	} else {
		a.put(uint64(disp), dispSize)
	}
}

// plusReg emits an opcode that holds its register in its low bits.
func (a *assembler) plusReg(op opcode, r reg) {
	if rex := byte(op&wide>>9) | r>>3; rex != 0 {
		a.put8(0x40 | rex)
	}
	a.put8(byte(op) | r&7)
}

// aluImm emits dst = dst alu v.
func (a *assembler) aluImm(alu reg, size int, dst lir.Operand, v int64) {
	switch {
	case size == 1:
		a.digit(sized(0x81, 1), alu, dst)
		a.put8(byte(v))
	case fits8(v):
		a.digit(sized(0x83, size), alu, dst)
		a.put8(byte(v))
	default:
		a.digit(sized(0x81, size), alu, dst)
		a.put(uint64(v), min(size, 4))
	}
}

// alu emits dst = dst alu src, where at most one of them is memory.
func (a *assembler) alu(alu reg, size int, dst, src lir.Operand) {
	switch {
	case src.IsImm():
		a.aluImm(alu, size, dst, src.Value())
	case src.IsReg():
		a.op(sized(opcode(alu)<<3|1, size), regOf(src), dst)
	default:
		a.op(sized(opcode(alu)<<3|3, size), regOf(dst), src)
	}
}

// sse emits a vector instruction that has no second source.
func (e *Emitter) sse(op opcode, r reg, rm lir.Operand) {
	if e.features.AVX {
		e.vex(op, r, 0, rm)
	} else {
		e.op(op, r, rm)
	}
}

// sse3 emits d = x op rm. Without AVX, rm must not be d unless x is.
func (e *Emitter) sse3(op opcode, d, x reg, rm lir.Operand) {
	if e.features.AVX {
		e.vex(op, d, x, rm)
		return
	}
	if d != x {
		e.op(opMovaps, d, operand(x))
	}
	e.op(op, d, rm)
}
