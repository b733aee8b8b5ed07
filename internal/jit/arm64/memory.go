package arm64

import (
	"math/bits"

	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/regalloc"
)

// A load or store is a kind of transfer, or-ed with an address.
const (
	opStore      opcode = 0
	opLoad       opcode = 1 << 22
	opLoadSigned opcode = 2 << 22
	vector       opcode = 1 << 26 // the register is a D register
	opStoreQ            = vector | 2<<22
	opLoadQ             = vector | 3<<22

	modeUnscaled opcode = 0x38000000
	modeScaled   opcode = 0x39000000
	modeIndexed  opcode = 0x38206800
	scaledIndex  opcode = 1 << 12

	// Transfers of 8 bytes that also move the base, before and after.
	modeBefore opcode = 0xf8000c00
	modeAfter  opcode = 0xf8000400

	// Transfers of two registers of 8 bytes.
	modePair       opcode = 0x29000000
	modePairBefore opcode = 0x29800000
	modePairAfter  opcode = 0x28800000
)

func log2(size int) uint { return uint(bits.TrailingZeros(uint(size))) }

// offsetMode returns the address base+disp for a transfer of size bytes, if one
// instruction can hold it.
func offsetMode(base reg, disp int64, size int) (address opcode, ok bool) {
	address = opcode(log2(size))<<30 | opcode(base)<<5
	if scaled := disp >> log2(size); scaled<<log2(size) == disp && scaled&^0xfff == 0 {
		return address | modeScaled | opcode(scaled)<<10, true
	}
	return address | modeUnscaled | opcode(disp)&0x1ff<<12, disp >= -256 && disp < 256
}

func indexMode(base, index reg, scaled bool, size int) opcode {
	address := (opcode(log2(size))<<30 | modeIndexed).with(0, base, index)
	if scaled {
		address |= scaledIndex
	}
	return address
}

// displacement is m's, corrected for what is pushed if m is a stack slot.
func (a *assembler) displacement(m lir.Operand) int64 {
	if intReg(m) == sp {
		return m.Value() + int64(a.pushed)
	}
	return m.Value()
}

// address returns m as the address of a transfer of size bytes. It may change pointer
// and extra, and holds until they change again.
func (a *assembler) address(m lir.Operand, size int) opcode {
	base, disp := intReg(m), a.displacement(m)
	if m.Base() == 0 {
		base = pointer
		if _, ok := offsetMode(base, disp&0xfff, size); ok && disp >= 0 && m.Index() == 0 {
			a.linked(opAdrp|opcode(base), toPage, int32(disp))
			disp &= 0xfff
		} else {
			a.build(base, disp)
			disp = 0
		}
	}
	if index := reg(m.Index()) & 31; m.Index() != 0 {
		if disp == 0 && (m.Shift() == 0 || m.Shift() == log2(size)) {
			return indexMode(base, index, m.Shift() != 0, size)
		}
		a.op3(opAdd|lsl(m.Shift()), pointer, base, index)
		base = pointer
	}
	if address, ok := offsetMode(base, disp, size); ok {
		return address
	}
	high, near := immediateForm(opAdd, disp&^0xfff)
	if address, ok := offsetMode(pointer, disp&0xfff, size); ok && near {
		a.op2(high, pointer, base)
		return address
	}
	a.build(extra, disp)
	return indexMode(base, extra, false, size)
}

func (a *assembler) transfer(op opcode, r reg, m lir.Operand) {
	a.put(op | a.address(m, m.Size()) | opcode(r))
}

// loading is the transfer that widens m.
func loading(m lir.Operand) opcode {
	if m.Signed() {
		return opLoadSigned
	}
	return opLoad
}

// pair emits a transfer of r and s, at base+disp and 8 bytes further.
func (a *assembler) pair(op opcode, r, s, base reg, disp int64) {
	size := wide
	if op&vector != 0 {
		size = 1 << 30
	}
	a.op2(op|size|opcode(disp>>3)&0x7f<<15|opcode(s)<<10, r, base)
}

// push stores r and s in 16 new bytes of the stack, and pop undoes that. Where s is r,
// there is only one register.
func (a *assembler) push(class opcode, r, s reg) {
	if a.pushed += 16; r == s {
		a.op2(opStore|class|modeBefore|-16&0x1ff<<12, r, sp)
	} else {
		a.pair(opStore|class|modePairBefore, r, s, sp, -16)
	}
}

func (a *assembler) pop(class opcode, r, s reg) {
	if a.pushed -= 16; r == s {
		a.op2(opLoad|class|modeAfter|16<<12, r, sp)
	} else {
		a.pair(opLoad|class|modePairAfter, r, s, sp, 16)
	}
}

// split returns the X and the D registers of a set, by their encodings.
func split(regs regalloc.Set, withLink bool) (ints, floats uint32) {
	ints, floats = regs&(1<<d0-1), regs>>d0
	if withLink {
		ints |= 1 << link
	}
	return ints, floats
}

// stackSize is what save pushes.
func stackSize(regs regalloc.Set) int {
	ints, floats := split(regs, false)
	return 16 * ((bits.OnesCount32(ints)+1)/2 + (bits.OnesCount32(floats)+1)/2)
}

// lowestTwo returns the two lowest registers of a set, or the only one twice, and the rest.
func lowestTwo(set uint32) (r, s reg, rest uint32) {
	r = reg(bits.TrailingZeros32(set))
	if set &= set - 1; set == 0 {
		return r, r, 0
	}
	return r, reg(bits.TrailingZeros32(set)), set & (set - 1)
}

func (a *assembler) pushAll(class opcode, set uint32) {
	if set != 0 {
		r, s, rest := lowestTwo(set)
		a.push(class, r, s)
		a.pushAll(class, rest)
	}
}

func (a *assembler) popAll(class opcode, set uint32) {
	if set != 0 {
		r, s, rest := lowestTwo(set)
		a.popAll(class, rest)
		a.pop(class, r, s)
	}
}

// save pushes regs, and the link register if asked to.
func (a *assembler) save(regs regalloc.Set, withLink bool) {
	ints, floats := split(regs, withLink)
	a.pushAll(0, ints)
	a.pushAll(vector, floats)
}

// restore undoes save.
func (a *assembler) restore(regs regalloc.Set, withLink bool) {
	ints, floats := split(regs, withLink)
	a.popAll(vector, floats)
	a.popAll(0, ints)
}
