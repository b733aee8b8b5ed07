// Package emit holds what the emitters of all CPUs share.
package emit

import (
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/regalloc"
)

// Links are the addresses that code refers to.
type Links struct {
	CallGate, ExitGate uintptr // in code memory
	// ExitFunc is the func value that ExitGate calls. Above the saved registers it finds
	// a return address, the index of the exit site, and then the native frame.
	ExitFunc uintptr
}

// A Table is a jump table, which is stored after the code.
type Table struct {
	Label   lir.Label
	Targets lir.Span
}

// FallsTo reports whether the code starts at l.
func FallsTo(code []lir.Instr, l lir.Label) bool {
	for i := range min(len(code), 8) {
		if in := &code[i]; in.Op == lir.OpLabel && in.Aux == int32(l) {
			return true
		} else if in.Op > lir.OpComment && in.Op != lir.OpAlign {
			break
		}
	}
	return false
}

// SkipsJump reports whether a branch to l only skips the jump that rest starts with, so
// that the opposite branch can replace both.
func SkipsJump(rest []lir.Instr, l lir.Label) bool {
	return len(rest) > 1 && rest[0].Op == lir.OpJump && FallsTo(rest[1:], l)
}

// RegsOf returns the machine registers that o mentions.
func RegsOf(o lir.Operand) (s regalloc.Set) {
	for _, r := range [...]lir.Reg{o.Base(), o.Index()} {
		if r != 0 {
			s |= 1 << (r & 31)
		}
	}
	return s
}

// ChangedBefore returns the registers that change between the start of a call or tail
// jump and the transfer itself: by its arguments, the move of FP, and the epilogue.
func ChangedBefore(in *lir.Instr, m *regalloc.Machine, r *regalloc.Result) (changed regalloc.Set) {
	for _, arg := range m.Args[:in.Args.Len] {
		changed |= 1 << arg
	}
	if in.Op == lir.OpTailJump {
		changed |= 1<<m.SP | r.Saved | r.ColdSaved
	} else if in.Aux != 0 {
		changed |= 1 << m.FP
	}
	return changed
}
