package arm64

import "math/bits"

// An opcode is an instruction whose operand fields are zero.
type opcode uint32

// These are the 64-bit forms. Without wide, the integer ones work on 32 bits.
const (
	wide     opcode = 1 << 31
	negated  opcode = 1 << 30 // turns an addition into a subtraction
	setFlags opcode = 1 << 29 // for either

	opAdd    opcode = 0x8b000000
	opSub           = opAdd | negated
	opAnd    opcode = 0x8a000000
	opOrr    opcode = 0xaa000000
	opEor    opcode = 0xca000000
	opAnds   opcode = 0xea000000
	opOrn    opcode = 0xaa200000
	opCmp           = opSub | setFlags
	opCmpSP  opcode = 0xeb206000 // the extended form, in which the first input may be SP
	opAddImm opcode = 0x91000000

	opMovn opcode = 0x92800000
	opMovz opcode = 0xd2800000
	opMovk opcode = 0xf2800000
	opSbfm opcode = 0x93400000
	opUbfm opcode = 0xd3400000
	opExtr opcode = 0x93c00000

	opMadd  opcode = 0x9b000000
	opMsub  opcode = 0x9b008000
	opMul          = opMadd | opcode(zero)<<10
	opSmulh opcode = 0x9b407c00
	opUmulh opcode = 0x9bc07c00
	opUdiv  opcode = 0x9ac00800
	opSdiv  opcode = 0x9ac00c00
	opLslv  opcode = 0x9ac02000
	opLsrv  opcode = 0x9ac02400
	opAsrv  opcode = 0x9ac02800
	opRorv  opcode = 0x9ac02c00
	opRbit  opcode = 0xdac00000
	opClz   opcode = 0xdac01000
	opCsel  opcode = 0x9a800000
	opCsinc opcode = 0x9a800400

	opFadd     opcode = 0x1e602800
	opFsub     opcode = 0x1e603800
	opFmul     opcode = 0x1e600800
	opFdiv     opcode = 0x1e601800
	opFmov     opcode = 0x1e604000
	opFabs     opcode = 0x1e60c000
	opFneg     opcode = 0x1e614000
	opFsqrt    opcode = 0x1e61c000
	opFrintp   opcode = 0x1e64c000
	opFrintm   opcode = 0x1e654000
	opFrintz   opcode = 0x1e65c000
	opFcmp     opcode = 0x1e602000
	opFcmpZero opcode = 0x1e602008
	opFcsel    opcode = 0x1e600c00
	opFmovImm  opcode = 0x1e601000
	opScvtf    opcode = 0x9e620000
	opFcvtzs   opcode = 0x9e780000
	opToFloat  opcode = 0x9e670000 // fmov d, x
	opToInt    opcode = 0x9e660000 // fmov x, d

	opB        opcode = 0x14000000
	opBl       opcode = 0x94000000
	opBcond    opcode = 0x54000000
	opCbz      opcode = 0xb4000000
	opTbz      opcode = 0x36000000
	nonZero    opcode = 1 << 24 // turns those two into cbnz and tbnz
	opBr       opcode = 0xd61f0000
	opBlr      opcode = 0xd63f0000
	opRet      opcode = 0xd65f03c0
	opBrk      opcode = 0xd4200000
	opNop      opcode = 0xd503201f
	opAdr      opcode = 0x10000000
	opAdrp     opcode = 0x90000000
	opLiteral  opcode = 0x58000000
	opLiteralD opcode = 0x5c000000
)

// Modifiers of the second input of an addition or a logical operation.
func lsl(n uint) opcode { return opcode(n) << 10 }
func asr(n uint) opcode { return 2<<22 | lsl(n) }

// A cc is a condition code. Flipping its low bit negates it.
type cc uint8

const (
	ccEQ cc = iota
	ccNE
	ccHS
	ccLO
	ccMI
	ccPL
	ccVS
	ccVC
	ccHI
	ccLS
	ccGE
	ccLT
	ccGT
	ccLE
)

// with fills in the result and the two inputs.
func (op opcode) with(d, n, m reg) opcode { return op | opcode(m<<16|n<<5|d) }

func (a *assembler) op3(op opcode, d, n, m reg) { a.put(op.with(d, n, m)) }
func (a *assembler) op2(op opcode, d, n reg)    { a.put(op.with(d, n, 0)) }

func (a *assembler) copy(d, n reg) {
	if d != n {
		a.op3(opOrr, d, zero, n)
	}
}

// field is the bitfield move that rotates n right and keeps the bits up to top.
func (a *assembler) field(op opcode, d, n reg, rotation, top uint) {
	a.op2(op|opcode(rotation&63<<16|top<<10), d, n)
}

// immediateForm returns the form of an addition, a subtraction or a logical operation
// that has v as its second input, if there is one.
func immediateForm(op opcode, v int64) (form opcode, ok bool) {
	kept := op & (wide | negated | setFlags)
	if op&^kept != opAdd&^wide {
		if op&wide == 0 {
			v = v<<32 | int64(uint32(v))
		}
		pattern, ok := bitmask(uint64(v))
		return kept | 0x12000000 | pattern, ok
	}
	if v < 0 {
		kept, v = kept^negated, -v
	}
	switch form = kept | opAddImm&^wide; {
	case v&^0xfff == 0:
		return form | opcode(v)<<10, true
	case v&^0xfff000 == 0:
		return form | 1<<22 | opcode(v)>>2, true
	}
	return 0, false
}

// bitmask returns the fields that describe v as a rotated run of ones, repeated.
func bitmask(v uint64) (fields opcode, ok bool) {
	if v == 0 || v == ^uint64(0) {
		return 0, false
	}
	rotation := bits.TrailingZeros64(v&(v+1)) & 63
	run := bits.RotateLeft64(v, -rotation) // starts with ones, and ends with zeros
	ones := bits.TrailingZeros64(^run)
	size := ones + bits.LeadingZeros64(run)
	if bits.RotateLeft64(v, size) != v {
		return 0, false
	}
	return opcode(size>>6<<22 | -rotation&(size-1)<<16 | (-2*size|(ones-1))&63<<10), true
}

// smallFloat returns the 8 bits from which fmov makes the float v.
func smallFloat(v uint64) (field opcode, ok bool) {
	exponent := v >> 54 & 0x1ff
	return opcode(v>>63<<7|v>>48&0x7f) << 13, v<<16 == 0 && (exponent == 0x100 || exponent == 0xff)
}

// addConstant emits d = n + v, where both may be SP if v is below 16 Mi in size.
func (a *assembler) addConstant(d, n reg, v int64) {
	if v == 0 && d == n {
		return
	}
	form, ok := immediateForm(opAdd, v)
	if high, fits := immediateForm(opAdd, v-v%0x1000); !ok && fits {
		a.op2(high, d, n)
		n = d
		form, ok = immediateForm(opAdd, v%0x1000)
	}
	if ok {
		a.op2(form, d, n)
		return
	}
	a.build(extra, v)
	a.op3(opAdd, d, n, extra)
}

// halves counts the 16-bit parts of v that are not zero.
func halves(v uint64) (n int) {
	for ; v != 0; v >>= 16 {
		if uint16(v) != 0 {
			n++
		}
	}
	return n
}

// isLong reports whether building v takes more than two instructions.
func isLong(v int64) bool {
	if min(halves(uint64(v)), halves(^uint64(v))) <= 2 {
		return false
	}
	_, ok := bitmask(uint64(v))
	return !ok
}

// build sets d to v with no load, and leaves the flags alone.
func (a *assembler) build(d reg, v int64) {
	op, parts, plain, inverted := opMovz, uint64(v), halves(uint64(v)), halves(^uint64(v))
	if min(plain, inverted) > 1 {
		orr := opOrr
		if v>>32 == 0 {
			orr &^= wide
		}
		if form, ok := immediateForm(orr, v); ok {
			a.op2(form, d, zero)
			return
		}
	}
	if inverted < plain {
		op, parts = opMovn, ^parts
	}
	start := bits.TrailingZeros64(parts) / 16 % 4
	a.moveHalf(op, d, start, parts)
	for i := start + 1; i < 4; i++ {
		if uint16(parts>>(16*i)) != 0 {
			a.moveHalf(opMovk, d, i, uint64(v))
		}
	}
}

func (a *assembler) moveHalf(op opcode, d reg, i int, v uint64) {
	a.put(op | opcode(i)<<21 | opcode(uint16(v>>(16*i)))<<5 | opcode(d))
}
