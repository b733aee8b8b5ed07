package infer

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/vm"
)

// Which slots each instruction changes, and which variables other code may.

// local is what the analysis knows of a variable throughout its function.
type local struct {
	pinned bool    // it may change behind the code's back, so it may always be anything
	filled bool    // its elements are written, so it matters whether it has the only count
	stops  []int64 // where widening pauses: near the ints that it is compared with
}

func (a *analysis) findLocals() {
	a.locals = make([]local, len(a.decl.Locals))
	a.observed = a.decl.Flags.Has(bytecode.TopLevel | bytecode.Inspects)
	for _, h := range a.decl.Handlers {
		a.locals[h.Slot].pinned = true
	}
	all := a.decl.Flags.Has(bytecode.TopLevel) && !a.pinGlobals()
	for pc := range a.code {
		in := &a.code[pc]
		all = all || a.observed && a.writesByName(in)
		if in.A.Kind() != bytecode.Local || !writesElement(in.Op) {
			continue
		}
		root := &a.locals[in.A.Index()]
		root.filled = !a.observed && in.A.Index() >= len(a.decl.Params) // traces copy parameters
		for ; in.Op == bytecode.DimPlace && a.continues(in); in = &a.code[in.PC+1] {
			next := &a.code[in.PC+1]
			root.pinned = root.pinned || next.B == a.code[pc].A || next.C == a.code[pc].A
		}
	}
	for i, name := range a.decl.Locals {
		a.locals[i].pinned = a.locals[i].pinned || all || name == "http_response_header"
	}
}

func (a *analysis) writesByName(in *bytecode.Instr) bool {
	switch in.Op {
	case bytecode.VarPlace:
		return in.B == 0
	case bytecode.UnsetVar:
		return in.Ext == 0
	case bytecode.InitFunc:
		return a.names(in, "extract")
	}
	return in.Op == bytecode.Include
}

// names reports whether an InitFunc may mean that global function.
func (a *analysis) names(in *bytecode.Instr, function string) bool {
	return vm.EqualFold(a.text(in.A), function) || in.B != 0 && vm.EqualFold(a.text(in.B), function)
}

func (a *analysis) text(o bytecode.Operand) string {
	if o.Kind() != bytecode.Const || !a.decl.Consts[o.Index()].IsString() {
		return ""
	}
	return a.decl.Consts[o.Index()].View()
}

// pinGlobals pins the variables of top-level code that its file's functions name. It
// reports false if code from elsewhere may run, or if any global may be written.
func (a *analysis) pinGlobals() bool {
	if a.World.Main != a.decl {
		return false
	}
	named := map[string]bool{"argc": true, "argv": true}
	for _, decl := range a.decl.Unit.Functions() {
		f := analysis{decl: decl}
		for pc := range decl.Code() {
			switch in := &decl.Code()[pc]; {
			case in.Op == bytecode.Include, in.Op == bytecode.InitFunc && (f.names(in, "spl_autoload_register") || f.names(in, "spl_autoload")):
				return false
			case in.Op == bytecode.BindGlobal:
				named[f.text(in.B)] = true
			case in.Op == bytecode.VarPlace && in.B != 0, in.Op == bytecode.UnsetVar && in.Ext == 1:
				named[f.text(in.A)] = true
			}
		}
	}
	for i, name := range a.decl.Locals {
		a.locals[i].pinned = a.locals[i].pinned || named[name]
	}
	return !named[""]
}

func writesElement(op bytecode.Op) bool {
	return op == bytecode.AssignDim || op == bytecode.UpdateDim || op == bytecode.UnsetDim || op == bytecode.DimPlace
}

// continues reports whether the next instruction takes the place that in makes as its own.
func (a *analysis) continues(in *bytecode.Instr) bool {
	return in.Op == bytecode.DimPlace && a.code[in.PC+1].A == in.Dst
}

// pathTo gives the first instruction of the chain of places that ends with in.
func (a *analysis) pathTo(in *bytecode.Instr) *bytecode.Instr {
	for in.PC > 0 && a.continues(&a.code[in.PC-1]) {
		in = &a.code[in.PC-1]
	}
	return in
}

// writesA reports whether the instruction may change its operand A.
func writesA(op bytecode.Op) bool {
	switch op {
	case bytecode.Take, bytecode.Put, bytecode.Assign, bytecode.Update, bytecode.AssignRef, bytecode.MakeRef, bytecode.Unset,
		bytecode.BindGlobal, bytecode.BindStatic, bytecode.InitStaticVar, bytecode.Send, bytecode.SendNamed, bytecode.SendSpread,
		bytecode.CheckReturn, bytecode.ArrayAdd, bytecode.ArraySpread:
		return true
	}
	return writesElement(op)
}

// onlyLooks reports whether the instruction keeps no copy of its operands.
func onlyLooks(op bytecode.Op) bool {
	switch op {
	case bytecode.Isset, bytecode.TypeCheck, bytecode.Not, bytecode.IterNext, bytecode.Return, bytecode.Identical, bytecode.NotIdentical:
		return true
	}
	return op >= bytecode.Jump && op <= bytecode.Switch
}

// changes lists the slots, other than its results, of which an instruction may change what is known.
func (a *analysis) changes(in *bytecode.Instr, slots []int32) []int32 {
	change := func(slot int) {
		if (slot >= len(a.locals) || !a.locals[slot].pinned) && !slices.Contains(slots, int32(slot)) {
			slots = append(slots, int32(slot))
		}
	}
	if !a.continues(in) { // a chain of places changes its variable at its end
		if first := a.pathTo(in); writesA(first.Op) && (first.A.Kind() == bytecode.Local || first.A.Kind() == bytecode.Peek) {
			change(first.A.Index())
		}
	}
	switch in.Op {
	case bytecode.Param:
		change(int(in.Ext))
	case bytecode.SendNamed, bytecode.SendSpread:
		change(in.C.Index())
	case bytecode.BindCaptures:
		for _, c := range a.decl.Captures {
			change(c.Inner)
		}
	case bytecode.MakeClosure:
		for _, c := range a.decl.Children[in.Ext].Captures {
			change(c.Outer)
		}
	}
	if onlyLooks(in.Op) {
		return slots
	}
	copies := func(o bytecode.Operand) {
		if o.Kind() == bytecode.Local && a.locals[o.Index()].filled || o.Kind() == bytecode.Peek && in.Op != bytecode.Send {
			change(o.Index())
		}
	}
	if in.Op != bytecode.FetchDim && in.Op != bytecode.IssetDim && !writesElement(in.Op) {
		copies(in.A)
	}
	copies(in.B)
	copies(in.C)
	if in.Op.Has(bytecode.HasList) {
		for _, o := range a.decl.Lists[in.Ext] {
			copies(o)
		}
	}
	return slots
}

// results counts the temporaries that an instruction defines, from Dst on.
func results(in *bytecode.Instr) int32 {
	switch {
	case in.Dst == 0:
		return 0
	case in.Op == bytecode.New || in.Op == bytecode.IterInit || in.Op == bytecode.IterNext && in.Ext == 1:
		return 2
	}
	return 1
}
