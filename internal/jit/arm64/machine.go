// Package arm64 turns allocated LIR into ARMv8.0 machine code.
package arm64

import (
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/regalloc"
)

// A reg is a register's encoding. Whether it is an X or a D register depends on its use.
type reg uint32

const (
	ctx reg = 14
	fp  reg = 15

	// The scratch registers. Nothing stays in them from one LIR instruction to the next.
	first    reg = 16 // the first input, and the result
	second   reg = 17
	pointer  reg = 19 // an address
	extra    reg = 20 // a displacement, or a third input
	callee   reg = 26 // the target of a call; for Go, the func value
	firstFP  reg = 30
	secondFP reg = 31

	goroutine reg = 28
	link      reg = 30
	sp        reg = 31 // as a base, and in additions of a constant that set no flags
	zero      reg = 31 // everywhere else
)

// The allocator's numbers are 0 to 15 for X0 to X15, then D0 to D14, then SP.
const d0 = 16

// Machine describes the registers. Arguments follow Go's internal ABI.
var Machine = regalloc.Machine{
	Ints:   1<<ctx - 1,
	Floats: 0x7fff << d0,
	Ctx:    uint8(ctx), FP: uint8(fp), SP: uint8(sp),
	Args:        [...]uint8{0, 1, 2, 3, 4, 5},
	FloatArgs:   [...]uint8{d0, d0 + 1},
	StubScratch: 0b111,
}

// Reach chooses the forms by which code refers to its own labels and constants.
type Reach uint8

const (
	Near   Reach = iota // bit tests branch directly, which spans 32 KiB
	Medium              // all else spans 1 MiB
	Far                 // a conditional branch skips a jump, and constants are built in place
)

// intReg and floatReg return the register that o names, or that is the base of its address.
func intReg(o lir.Operand) reg   { return reg(o.Base()) & 31 }
func floatReg(o lir.Operand) reg { return reg(o.Base()) & 15 }

func isInt(o lir.Operand) bool   { return o.IsReg() && intReg(o) < d0 }
func isFloat(o lir.Operand) bool { return o.IsReg() && intReg(o) >= d0 }
func isZero(o lir.Operand) bool  { return o.IsImm() && o.Value() == 0 }

// work returns the register in which to compute dst.
func work(dst lir.Operand) reg {
	if dst.IsReg() {
		return intReg(dst)
	}
	return first
}

func floatWork(dst lir.Operand) reg {
	if dst.IsReg() {
		return floatReg(dst)
	}
	return firstFP
}
