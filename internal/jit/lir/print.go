package lir

import (
	"fmt"
	"math"
	"strings"
)

var opNames = [numOps]string{
	"nop", "label", "comment", "param", "move", "lea", "address", "extend",
	"add", "sub", "mul", "and", "or", "xor", "shl", "shr", "sar", "rol", "mulhi", "umulhi",
	"div", "rem", "udiv", "urem", "neg", "not", "clz", "ctz",
	"fadd", "fsub", "fmul", "fdiv", "fsqrt", "fneg", "fabs", "ffloor", "fceil", "ftrunc",
	"inttofloat", "floattoint", "set", "select", "checked", "copy16", "branch", "updatebranch",
	"poll", "checkstack", "callgo", "call", "callstub", "jump", "switch", "tailjump", "return", "trap",
	"prologue", "shuffle", "entercold", "leavecold", "align",
}

var condNames = [...]string{
	"eq", "ne", "lt", "ge", "le", "gt", "below", "aboveeq", "beloweq", "above", "testzero", "testnonzero",
	"feq", "fne", "flt", "fnotlt", "fle", "fnotle", "fgt", "fnotgt", "fge", "fnotge", "funordered", "fordered",
}

func (op Op) String() string { return opNames[op] }

func (c Cond) String() string {
	if c&W32 != 0 {
		return condNames[c&^W32] + "32"
	}
	return condNames[c]
}

func (l Label) String() string { return fmt.Sprintf("L%d", int32(l)) }

func (r Reg) String() string {
	switch {
	case r >= FirstVirtual:
		return fmt.Sprintf("v%d", uint32(r-FirstVirtual))
	case r >= FirstMachine:
		return fmt.Sprintf("r%d", uint32(r-FirstMachine))
	}
	return [...]string{"none", "ctx", "fp"}[r]
}

func (o Operand) String() string {
	switch o.Kind() {
	case KindReg:
		if o.IsFloat() {
			return o.Base().String() + "f"
		}
		return o.Base().String()
	case KindImm:
		if o.IsFloat() {
			return fmt.Sprintf("%vf", math.Float64frombits(uint64(o.val)))
		}
		if o.val < -0xffff || o.val > 0xffff {
			return fmt.Sprintf("%#x", o.val)
		}
		return fmt.Sprint(o.val)
	case KindMem:
		return o.memString()
	case KindSelf:
		return "self"
	}
	return "_"
}

func (o Operand) memString() string {
	var parts []string
	if o.Base() != 0 {
		parts = append(parts, o.Base().String())
	}
	if o.Index() != 0 {
		parts = append(parts, fmt.Sprintf("%v*%d", o.Index(), 1<<o.Shift()))
	}
	if o.val != 0 || parts == nil {
		parts = append(parts, Imm(o.val).String())
	}
	width := ""
	if o.Signed() {
		width = fmt.Sprint("i", o.Size()*8)
	} else if o.Size() != 8 {
		width = fmt.Sprint("u", o.Size()*8)
	}
	return width + "[" + strings.ReplaceAll(strings.Join(parts, "+"), "+-", "-") + "]"
}

// String lists the function, with cold regions indented.
func (f *Func) String() string {
	var s strings.Builder
	fmt.Fprintf(&s, "%s %s\n", [...]string{"func", "stub"}[f.Convention], f.Name)
	for i := range f.Code {
		if in := &f.Code[i]; in.Op != OpNop {
			fmt.Fprintf(&s, "%s%s\n", strings.Repeat("    ", int(in.Depth)), f.format(in))
		}
	}
	return s.String()
}

func (f *Func) format(in *Instr) string {
	switch in.Op {
	case OpLabel:
		return Label(in.Aux).String() + ":"
	case OpComment:
		return "  ; " + f.Comments[in.Aux]
	}
	s := "  "
	operands := []Operand{in.A, in.B}
	if in.Op.IsCall() && !in.B.IsNone() {
		s += fmt.Sprintf("%v, %v = ", in.Dst, in.B)
		operands = operands[:1]
	} else if !in.Dst.IsNone() {
		s += fmt.Sprintf("%v = ", in.Dst)
	}
	s += in.Op.String()
	switch in.Op {
	case OpChecked:
		s += "." + Op(in.Aux).String()
	case OpUpdateBranch:
		s += fmt.Sprintf(".%v.%v", Op(in.Aux), in.Cond)
	case OpSet, OpSelect, OpBranch:
		s += "." + in.Cond.String()
	case OpParam, OpExtend, OpCall, OpAddress:
		s += fmt.Sprint(".", in.Aux)
	}
	separator := " "
	for _, o := range append(operands, in.Args.Of(f.Args)...) {
		if !o.IsNone() {
			s += separator + o.String()
			separator = ", "
		}
	}
	if int(in.Label) < len(f.Labels) && f.Labels[in.Label].Exit != 0 {
		return fmt.Sprintf("%s -> exit %d %v", s, f.Exits[f.Labels[in.Label].Exit-1].ID, f.ExitValues(in.Label))
	}
	if in.Label != 0 {
		s += " -> " + in.Label.String()
	}
	return s
}
