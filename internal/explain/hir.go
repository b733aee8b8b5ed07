package explain

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/infer"
)

// Passes lists what WriteIR takes, in the order in which they run.
func Passes() []string {
	names := []string{"infer", "build"}
	for _, pass := range hir.Passes {
		names = append(names, pass.Name)
	}
	return names
}

// WriteIR prints each function after a pass: its bytecode with the facts after infer, and else its HIR.
func (f *File) WriteIR(w io.Writer, pass string) error {
	compiler, _ := f.m.Engine.Tier.(*jit.Compiler)
	switch {
	case !slices.Contains(Passes(), pass):
		return fmt.Errorf("there is no pass %q; there are %s", pass, strings.Join(Passes(), ", "))
	case compiler == nil && pass != "infer":
		return errors.New("there is no HIR without the JIT")
	}
	for i := range f.functions {
		fn := &f.functions[i]
		if !fn.hasCode() {
			continue
		}
		fmt.Fprintf(w, "%s (line %d) after %s:\n", fn.name, max(fn.Decl.Line, 1), pass)
		if pass == "infer" {
			fn.writeFacts(w)
		} else if passes, err := compiler.Passes(f.m, f.m.Engine.NewFunc(fn.Decl, fn.Linked, nil)); err != nil {
			fmt.Fprintln(w, " ", err)
		} else {
			_, section, _ := strings.Cut("\n"+passes, "\nafter "+pass+": ")
			_, section, _ = strings.Cut(section, "\n")
			section, _, _ = strings.Cut(section, "after ")
			fmt.Fprint(w, section)
		}
		fmt.Fprintln(w)
	}
	return nil
}

func (fn *function) writeFacts(w io.Writer) {
	for pc := range fn.Decl.Code() {
		in := &fn.Decl.Code()[pc]
		text := fmt.Sprintf("%4d %4d  %-40s", pc, in.Line, fn.Decl.FormatInstr(in))
		if fn.proofs != nil {
			text += fn.facts(in, &fn.proofs.Instrs[pc])
		}
		fmt.Fprintln(w, strings.TrimRight(text, " "))
	}
}

func (fn *function) facts(in *bytecode.Instr, proof *infer.Instr) (text string) {
	if !proof.Reached {
		return " [dead]"
	}
	add := func(mark string, claim infer.Claim) {
		kind := bytecode.Temp
		if claim.Slot < len(fn.Decl.Locals) {
			kind = bytecode.Local
		}
		if text += fmt.Sprintf(" %s%s %v", fn.Decl.FormatOperand(bytecode.MakeOperand(kind, claim.Slot)), mark, claim.Fact); claim.Sole {
			text += " sole"
		}
		text += ";"
	}
	for _, claim := range proof.Operands {
		add(":", claim)
	}
	if proof.Result != nil && !in.Op.Has(bytecode.Opens) {
		add(" <-", infer.Claim{Slot: in.Dst.Index(), Fact: proof.Result})
	}
	for _, claim := range proof.Written {
		add(" <-", claim)
	}
	for _, flag := range [...]struct {
		holds bool
		name  string
	}{
		{proof.Effects&infer.Throws != 0, "throws"}, {proof.Effects&infer.Changes != 0, "changes"}, {proof.Effects&infer.Overflows != 0, "overflows"},
		{proof.Unused, "unused"}, {proof.AsFloat, "as float"},
	} {
		if flag.holds {
			text += " [" + flag.name + "]"
		}
	}
	return text
}
