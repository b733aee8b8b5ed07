// Package amd64 turns allocated LIR into x86-64 machine code.
package amd64

import (
	"golang.org/x/sys/cpu"

	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/regalloc"
)

// A reg is a machine register: its low four bits are its encoding.
type reg = uint8

const (
	rax reg = iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	r11
	r12
	r13
	r14
	r15
	xmm0

	scratch  = r11
	xscratch = xmm0 + 15
)

// Machine describes the registers. Arguments follow Go's internal ABI.
var Machine = regalloc.Machine{
	Ints:   0xffff &^ (1<<rsp | 1<<rbp | 1<<scratch | 1<<r14 | 1<<r15),
	Floats: 0xffff0000 &^ (1 << xscratch),
	Ctx:    r15, FP: rbp, SP: rsp,
	Args:        [...]uint8{rax, rbx, rcx, rdi, rsi, r8},
	FloatArgs:   [...]uint8{xmm0, xmm0 + 1},
	StubScratch: 1<<rax | 1<<rbx | 1<<rcx,
	Wide:        1<<rax | 1<<rdx, Low: rax, High: rdx,
}

// Features are the optional instructions that code may use.
type Features struct {
	AVX bool
	BMI bool // BMI1, BMI2 and LZCNT
}

// Host returns what this CPU offers, and whether it has the SSE4.1 that all code needs.
func Host() (f Features, ok bool) {
	// Every CPU with BMI2 has LZCNT.
	return Features{AVX: cpu.X86.HasAVX, BMI: cpu.X86.HasBMI1 && cpu.X86.HasBMI2}, cpu.X86.HasSSE41
}

func id(r reg) lir.Reg { return lir.FirstMachine + lir.Reg(r) }

// operand names r.
func operand(r reg) lir.Operand { return lir.Register(id(r), r >= xmm0) }

// regOf is the register that o names.
func regOf(o lir.Operand) reg { return reg(o.Base()) & 31 }

// at is the memory at base+disp.
func at(base reg, disp int) lir.Operand { return lir.Abs(uintptr(disp)).WithRegs(id(base), 0) }

func is(o lir.Operand, r reg) bool { return o.IsReg() && regOf(o) == r }

func isXMM(o lir.Operand) bool { return o.IsReg() && regOf(o) >= xmm0 }

func isGPR(o lir.Operand) bool { return o.IsReg() && regOf(o) < xmm0 }

// isFull reports whether an instruction can read o as its 64-bit register or memory operand.
func isFull(o lir.Operand) bool { return !o.IsImm() && o.Size() == 8 }
