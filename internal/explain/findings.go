package explain

import (
	"maps"
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/infer"
)

// finding is what is proved of a function's instructions on one line, or on all of them.
type finding struct {
	order     []int // of the variables, as they are first written
	variables map[int]infer.Fact

	reached, unreached  bool
	throws, overflows   bool
	constantTest        bool
	unused, staysWithin bool
}

func (fi *finding) add(in *bytecode.Instr, proof *infer.Instr) {
	if !proof.Reached {
		fi.unreached = fi.unreached || !isFiller(in)
		return
	}
	fi.reached = fi.reached || !isFiller(in) || in.Op == bytecode.Return
	fi.throws = fi.throws || proof.Effects&infer.Throws != 0 && in.Op != bytecode.Param
	fi.overflows = fi.overflows || proof.Effects&infer.Overflows != 0
	fi.unused = fi.unused || proof.Unused
	switch in.Op {
	case bytecode.JumpIf, bytecode.JumpUnless, bytecode.JumpNull, bytecode.JumpNotNull:
		fi.constantTest = fi.constantTest || proof.Jumps != proof.Falls
	case bytecode.MakeArray, bytecode.NewArray, bytecode.MakeClosure:
		fi.staysWithin = fi.staysWithin || !proof.Escapes
	}
	for _, claim := range proof.Written {
		if fi.variables == nil {
			fi.variables = map[int]infer.Fact{}
		}
		if _, seen := fi.variables[claim.Slot]; !seen {
			fi.order = append(fi.order, claim.Slot)
		}
		fi.variables[claim.Slot] = fi.variables[claim.Slot].Join(*claim.Fact)
	}
}

// isFiller reports whether the compiler may have made the instruction with nothing in the source.
func isFiller(in *bytecode.Instr) bool {
	switch in.Op {
	case bytecode.Jump, bytecode.Free, bytecode.Nop, bytecode.Rethrow:
		return true
	}
	return in.Op == bytecode.CheckReturn && in.A == 0
}

// byLine gives the findings of each line, and those of the whole function.
func (fn *function) byLine() (lines map[int]*finding, whole finding) {
	lines = map[int]*finding{}
	if fn.proofs == nil {
		return lines, whole
	}
	for pc := range fn.Decl.Code() {
		in, proof := &fn.Decl.Code()[pc], &fn.proofs.Instrs[pc]
		if pc == fn.Decl.Len()-1 { // the return that ends every function
			break
		}
		if lines[int(in.Line)] == nil {
			lines[int(in.Line)] = new(finding)
		}
		lines[int(in.Line)].add(in, proof)
		whole.add(in, proof)
	}
	return lines, whole
}

func (fi *finding) dead() bool { return fi.unreached && !fi.reached }

func linesWhere(lines map[int]*finding, holds func(*finding) bool) []int {
	found := []int{}
	for _, line := range slices.Sorted(maps.Keys(lines)) {
		if holds(lines[line]) {
			found = append(found, line)
		}
	}
	return found
}
