// Package lir is the JIT's low-level intermediate representation: a linear list
// of CPU-neutral instructions over labels and mutable virtual registers.
// Builder is the way in; builder.go describes it.
package lir

import (
	"math"
	"math/bits"
)

// Reg numbers a register. Zero means none.
type Reg uint32

// Register numbers come in three ranges: the fixed registers, the machine's own
// (only in allocated code), and the virtual ones.
const (
	RegCtx Reg = iota + 1
	RegFP

	FirstMachine Reg = 32
	FirstVirtual Reg = 64
	maxRegs      Reg = 1 << 24
)

// Kind tells what an Operand is.
type Kind uint8

// The kinds of operand.
const (
	KindNone Kind = iota
	KindReg
	KindImm
	KindMem
	KindSelf
)

// An Operand is a register, a constant or a place in memory. It is a small
// value, and == compares two. The zero Operand is no operand.
type Operand struct {
	bits uint64
	val  int64
}

const (
	kindMask   = 7
	floatBit   = 1 << 3
	sizeShift  = 4 // two bits: log2(8 / size)
	signedBit  = 1 << 6
	labelBit   = 1 << 7
	scaleShift = 8
	baseShift  = 16
	indexShift = 40
	shapeMask  = floatBit | 3<<sizeShift | signedBit
)

// The fixed registers, and the address of the function being built.
var (
	// Ctx points to a Go struct that begins with a native.Context.
	Ctx = Operand{bits: uint64(KindReg) | uint64(RegCtx)<<baseShift}
	// FP is the frame pointer of the language being run. It may be assigned.
	FP = Operand{bits: uint64(KindReg) | uint64(RegFP)<<baseShift}
	// Self is the function's own entry, as the target of Call, CallStub or TailJump.
	Self = Operand{bits: uint64(KindSelf)}
)

// Imm is an integer constant.
func Imm[T ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr](v T) Operand {
	return Operand{uint64(KindImm), int64(v)}
}

// Float is a float constant.
func Float(f float64) Operand {
	return Operand{uint64(KindImm) | floatBit, int64(math.Float64bits(f))}
}

// Abs is the 8 bytes at an absolute address.
func Abs(addr uintptr) Operand { return Operand{uint64(KindMem), int64(addr)} }

// Mem is the 8 bytes at base+disp. The base is an int register or a constant;
// Builder.Reg turns anything else into one. U8, I32, F64 and the like change the width.
func Mem[T ~int | ~int32 | ~int64 | ~uint32 | ~uintptr](base Operand, disp T) Operand {
	if base.bits&(kindMask|floatBit)-1 > 1 {
		panic("lir: the base of an address must be an int register or a constant")
	}
	return Operand{base.bits | uint64(KindMem), base.val + int64(disp)}
}

// MemIndex is the 8 bytes at base+index*scale+disp, where scale is 1, 2, 4 or 8.
// The base and the index are each an int register or a constant.
func MemIndex[T ~int | ~int32 | ~int64 | ~uint32 | ~uintptr](base, index Operand, scale int, disp T) Operand {
	if index.bits&(kindMask|floatBit)-1 > 1 || scale != 1 && scale != 2 && scale != 4 && scale != 8 {
		panic("lir: bad index or scale")
	}
	m := Mem(base, int64(disp)+index.val*int64(scale))
	if index.IsReg() {
		m.bits |= uint64(index.Base())<<indexShift | uint64(bits.TrailingZeros(uint(scale)))<<scaleShift
	}
	return m
}

// Register is the operand that names r.
func Register(r Reg, float bool) Operand {
	o := Operand{bits: uint64(KindReg) | uint64(r)<<baseShift}
	if float {
		o.bits |= floatBit
	}
	return o
}

// AtLabel is the memory at a label, which back ends use for tables and constants.
func AtLabel(l Label) Operand { return Operand{uint64(KindMem) | labelBit, int64(l)} }

func (o Operand) shaped(shape uint64) Operand {
	if !o.IsMem() {
		panic("lir: only memory has a width")
	}
	return Operand{o.bits&^shapeMask | shape, o.val}
}

// U8 is the byte at o. A load zero-extends it, and a store truncates.
func (o Operand) U8() Operand { return o.shaped(3 << sizeShift) }

// U16 is the 2 bytes at o, zero-extended.
func (o Operand) U16() Operand { return o.shaped(2 << sizeShift) }

// U32 is the 4 bytes at o, zero-extended.
func (o Operand) U32() Operand { return o.shaped(1 << sizeShift) }

// I8 is the byte at o, sign-extended.
func (o Operand) I8() Operand { return o.shaped(3<<sizeShift | signedBit) }

// I16 is the 2 bytes at o, sign-extended.
func (o Operand) I16() Operand { return o.shaped(2<<sizeShift | signedBit) }

// I32 is the 4 bytes at o, sign-extended.
func (o Operand) I32() Operand { return o.shaped(1<<sizeShift | signedBit) }

// I64 is the 8 bytes at o, as an integer.
func (o Operand) I64() Operand { return o.shaped(0) }

// F64 is the 8 bytes at o, as a float. It matters only where nothing else tells
// the class: Load, Select and the arguments of CallGo.
func (o Operand) F64() Operand { return o.shaped(floatBit) }

// Offset is the memory n bytes after o.
func (o Operand) Offset(n int) Operand { return Operand{o.bits, o.val + int64(n)} }

// Kind tells what o is.
func (o Operand) Kind() Kind { return Kind(o.bits & kindMask) }

// IsNone reports whether o is the zero Operand.
func (o Operand) IsNone() bool { return o.bits == 0 }

// IsReg reports whether o is a register.
func (o Operand) IsReg() bool { return o.Kind() == KindReg }

// IsVirtual reports whether o is a virtual register.
func (o Operand) IsVirtual() bool { return o.IsReg() && o.Base() >= FirstVirtual }

// IsImm reports whether o is an int or float constant.
func (o Operand) IsImm() bool { return o.Kind() == KindImm }

// IsMem reports whether o is memory.
func (o Operand) IsMem() bool { return o.Kind() == KindMem }

// IsFloat reports whether o is of the float class.
func (o Operand) IsFloat() bool { return o.bits&floatBit != 0 }

// IsLabel reports whether o came from AtLabel.
func (o Operand) IsLabel() bool { return o.bits&labelBit != 0 }

// Base is the register that o names, or the base of its address.
func (o Operand) Base() Reg { return Reg(o.bits>>baseShift) & (maxRegs - 1) }

// Index is the index register of o's address.
func (o Operand) Index() Reg { return Reg(o.bits >> indexShift) }

// Shift is the base 2 logarithm of the index's scale.
func (o Operand) Shift() uint { return uint(o.bits>>scaleShift) & 3 }

// Size is o's width in bytes. Only memory is narrower than 8.
func (o Operand) Size() int { return 8 >> (o.bits >> sizeShift & 3) }

// Signed reports whether a load of o sign-extends.
func (o Operand) Signed() bool { return o.bits&signedBit != 0 }

// Value is a constant's bits, or an address's displacement.
func (o Operand) Value() int64 { return o.val }

// Fits32 reports whether Value survives truncation to 32 bits and sign extension.
func (o Operand) Fits32() bool { return o.val == int64(int32(o.val)) }

// WithRegs is o with its base and index replaced.
func (o Operand) WithRegs(base, index Reg) Operand {
	return Operand{o.bits&(1<<baseShift-1) | uint64(base)<<baseShift | uint64(index)<<indexShift, o.val}
}

// WithShift is o with the scale of its index set to 1<<shift.
func (o Operand) WithShift(shift uint) Operand {
	return Operand{o.bits&^(3<<scaleShift) | uint64(shift)<<scaleShift, o.val}
}

// HasRegs reports whether o is a register or has one in its address.
func (o Operand) HasRegs() bool { return o.bits>>baseShift != 0 }

// Uses reports whether o is r, or has r in its address.
func (o Operand) Uses(r Reg) bool { return o.Base() == r || o.Index() == r }
