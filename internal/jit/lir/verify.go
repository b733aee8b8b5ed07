package lir

import (
	"fmt"
	"strings"
)

// Verify checks that labels are bound and that every operand is of the kind and class
// that its instruction needs. regalloc.Verify checks what depends on liveness.
func (f *Func) Verify() error {
	if f.Err != nil {
		return f.Err
	}
	for i := range f.Code {
		in := &f.Code[i]
		problem := f.checkLabels(in)
		if problem == "" {
			problem = f.checkOperands(in)
		}
		if problem != "" {
			return fmt.Errorf("lir: %s, instruction %d (%s): %s", f.Name, i, strings.TrimSpace(f.format(in)), problem)
		}
	}
	return nil
}

func (f *Func) checkLabels(in *Instr) string {
	missing := func(l Label) bool { return int(l) >= len(f.Labels) || f.Labels[l].Pos < 0 && f.Labels[l].Exit == 0 }
	bad := in.Label != 0 && missing(in.Label) || in.Op == OpAddress && missing(Label(in.Aux))
	if in.Op == OpSwitch {
		for _, l := range in.Args.Of(f.Args) {
			bad = bad || missing(Label(l.val))
		}
	}
	if bad {
		return "the label is not bound"
	}
	return ""
}

// A role is what an instruction accepts in one place.
type role func(Operand) bool

func absent(o Operand) bool   { return o.IsNone() }
func anyValue(o Operand) bool { return o.IsReg() || o.IsImm() || o.IsMem() }
func intValue(o Operand) bool { return anyValue(o) && !o.IsFloat() }
func target(o Operand) bool   { return intValue(o) || o == Self }
func anything(Operand) bool   { return true }
func place(o Operand) bool    { return o.IsMem() || o.IsVirtual() || o == FP }
func floatValue(o Operand) bool {
	return anyValue(o) && o.IsFloat() || o.IsMem() && o.Size() == 8
}

func valueRole(float bool) role {
	if float {
		return floatValue
	}
	return intValue
}

func roles(in *Instr) (a, b, args role) {
	switch op := in.Op; {
	case op == OpMove:
		return anyValue, absent, absent
	case op == OpLea, op == OpCopy16:
		return Operand.IsMem, absent, absent
	case op >= Add && op <= URem, op == OpChecked, op == OpUpdateBranch:
		return intValue, intValue, absent
	case op >= Neg && op <= Ctz, op == OpExtend, op == OpIntToFloat, op == OpSwitch:
		return intValue, absent, intValue
	case op >= FAdd && op <= FDiv:
		return floatValue, floatValue, absent
	case op.IsFloat(), op == OpFloatToInt:
		return floatValue, absent, absent
	case op == OpSet, op == OpSelect, op == OpBranch:
		return valueRole(in.Cond.IsFloat()), valueRole(in.Cond.IsFloat()), valueRole(in.Dst.IsFloat())
	case op == OpCallGo:
		return intValue, anything, anyValue
	case op.IsCall(), op == OpTailJump:
		return target, anything, intValue
	}
	return absent, absent, intValue
}

func (f *Func) checkOperands(in *Instr) string {
	a, b, arg := roles(in)
	ok := a(in.A) && b(in.B) && (in.Dst.IsNone() || place(in.Dst))
	for _, o := range in.Args.Of(f.Args) {
		ok = ok && arg(o)
	}
	switch in.Op {
	case OpCopy16:
		ok = ok && in.Dst.IsMem()
	case OpChecked:
		ok = ok && Op(in.Aux) >= Add && Op(in.Aux) <= Mul
	case OpExtend:
		n := max(in.Aux, -in.Aux)
		ok = ok && (n == 1 || n == 2 || n == 4)
	case OpCall, OpCallStub:
		ok = ok && !in.Dst.IsFloat()
	}
	if !ok {
		return "an operand is of the wrong kind or class"
	}
	for _, r := range AppendRegs(f.AppendUses(nil, in), in.Dst) {
		if int(r) >= len(f.IsFloat) {
			return "a register belongs to another function"
		}
	}
	return ""
}
