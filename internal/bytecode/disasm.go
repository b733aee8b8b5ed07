package bytecode

import (
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
)

var modeNames = [...]string{
	Quiet: "quiet", Destructure: "list", Write: "write", ReadWrite: "readwrite", ForUnset: "unset",
	Empty: "empty", ByRef: "ref", Strict: "strict", FromCall: "call", Callback: "callback",
}

// Functions yields every function of the unit that has its own body, each
// after the name of its class, if any. Initializers are left out.
func (u *Unit) Functions() iter.Seq2[string, *Function] {
	return func(yield func(string, *Function) bool) { u.Main.walk("", yield) }
}

func (f *Function) walk(class string, yield func(string, *Function) bool) bool {
	if f == nil {
		return true
	}
	more := yield(class, f)
	for _, child := range f.Children {
		more = more && child.walk("", yield)
	}
	for _, c := range f.Classes {
		name, _, _ := strings.Cut(c.Name, "\x00")
		for _, p := range c.Properties {
			more = more && p.Get.walk(name, yield) && p.Set.walk(name, yield)
		}
		for _, method := range c.Methods {
			more = more && method.walk(name, yield)
		}
	}
	return more
}

// Disassemble lists the code of all the unit's functions.
func (u *Unit) Disassemble() string {
	var b strings.Builder
	for class, f := range u.Functions() {
		switch {
		case f == u.Main:
			b.WriteString("{main}\n")
		case class != "":
			fmt.Fprintf(&b, "\n%s::%s\n", class, f.Name)
		default:
			fmt.Fprintf(&b, "\n%s\n", f.Name)
		}
		b.WriteString(f.Disassemble())
	}
	return b.String()
}

// Disassemble lists the function's instructions, each after its index and line, and then its handlers.
func (f *Function) Disassemble() string {
	var b strings.Builder
	for pc := range f.Code() {
		fmt.Fprintf(&b, "%4d L%-3d %s\n", pc, f.Code()[pc].Line, f.FormatInstr(&f.Code()[pc]))
	}
	for _, h := range f.Handlers {
		kind := [...]string{Catch: "catch", Finally: "finally", InFinally: "in finally"}[h.Kind]
		fmt.Fprintf(&b, "     %s %d..%d in %s", kind, h.Start, h.End, f.FormatOperand(MakeOperand(Local, h.Slot)))
		if h.Kind != InFinally {
			fmt.Fprintf(&b, " -> %d", h.Target)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// FormatInstr spells one instruction, as in "t0 = FetchDim.quiet $a, 1".
func (f *Function) FormatInstr(in *Instr) string {
	text := in.Op.String()
	if in.Dst != 0 {
		text = f.FormatOperand(in.Dst) + " = " + text
	}
	if in.Mode != Plain {
		text += "." + modeNames[in.Mode]
	}
	operands := []Operand{in.A, in.B, in.C}
	for len(operands) > 0 && operands[len(operands)-1] == 0 {
		operands = operands[:len(operands)-1]
	}
	if len(operands) > 0 {
		text += " " + f.formatOperands(operands)
	}
	if ext := f.formatExt(in); ext != "" {
		text += " (" + ext + ")"
	}
	if in.Op.Has(Branches) {
		text += " -> " + strconv.Itoa(int(in.Target))
	}
	return text
}

func (f *Function) formatOperands(operands []Operand) string {
	texts := make([]string, len(operands))
	for i, o := range operands {
		texts[i] = f.FormatOperand(o)
	}
	return strings.Join(texts, ", ")
}

func (f *Function) formatExt(in *Instr) string {
	switch in.Op {
	case Join, MakeArray:
		return f.formatOperands(f.Lists[in.Ext])
	case Update, UpdateDim, UpdateProp, UpdateStatic, Restrict:
		return Op(in.Ext).String()
	case Cast:
		return [...]string{"bool", "int", "float", "string", "array", "object"}[in.Ext]
	case TypeCheck:
		if tags := value.Tag(in.Ext); tags&value.TagResource != 0 {
			return "not " + (&Type{Tags: tags ^ value.TagAny}).String()
		}
		return (&Type{Tags: value.Tag(in.Ext)}).String()
	case DimPlace, PropPlace, StaticPlace, VarPlace:
		return [...]string{"dim", "prop", "ref", "incdec", "assign"}[in.Ext]
	case DeclareFunc, MakeClosure:
		return f.Children[in.Ext].Name
	case Switch:
		table := &f.Switches[in.Ext]
		var b strings.Builder
		for i, key := range table.Keys {
			fmt.Fprintf(&b, "%s -> %d, ", formatConst(key), table.Targets[i])
		}
		return fmt.Sprint(b.String(), "default -> ", table.Default)
	case SendNamed:
		if in.Ext < 0 {
			return ""
		}
		return formatConst(f.Consts[in.Ext])
	case Send, Call, Param:
	default:
		if in.Ext == 0 {
			return ""
		}
	}
	return strconv.Itoa(int(in.Ext))
}

// FormatOperand spells an operand: t0 is a temporary that is consumed or defined, *t0 one that stays, and #0 a hidden local.
func (f *Function) FormatOperand(o Operand) string {
	switch i := o.Index(); o.Kind() {
	case Const:
		return formatConst(f.Consts[i])
	case Local:
		if f.Locals[i] == "" {
			return "#" + strconv.Itoa(i)
		}
		return "$" + f.Locals[i]
	case Temp:
		return "t" + strconv.Itoa(i-len(f.Locals))
	case Peek:
		return "*t" + strconv.Itoa(i-len(f.Locals))
	case This:
		return "$this"
	case Scope:
		return [...]string{"self", "parent", "static"}[i]
	}
	return "_"
}

func formatConst(v value.Value) string {
	switch v.Tag() {
	case value.TagInt:
		return strconv.FormatInt(v.Int(), 10)
	case value.TagFloat:
		return "float(" + strconv.FormatFloat(v.Float(), 'g', -1, 64) + ")"
	case value.TagString:
		return strconv.Quote(v.View())
	case value.TagArray:
		return fmt.Sprintf("array(%d)", v.Arr().Len())
	case value.TagNull:
		return "null"
	}
	return strconv.FormatBool(v.IsTrue())
}
