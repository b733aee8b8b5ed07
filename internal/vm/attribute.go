package vm

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// FindAttribute gives the first attribute of that name, or nil.
func FindAttribute(list []bytecode.Attribute, name string) *bytecode.Attribute {
	for i := range list {
		if EqualFold(list[i].Name, name) {
			return &list[i]
		}
	}
	return nil
}

// attributeText evaluates a string argument, given by name or at a position.
func (vm *VM) attributeText(a *bytecode.Attribute, position int, name string, scope *Class) string {
	for i := range a.Args {
		if arg := &a.Args[i]; arg.Name == name || arg.Name == "" && i == position {
			v, err := vm.Evaluate(&arg.Value, scope)
			if err != nil {
				return ""
			}
			defer vm.Release(v)
			return vm.GoString(v)
		}
	}
	return ""
}

// warnDeprecated acts on #[Deprecated], and reports whether it is there.
func (vm *VM) warnDeprecated(list []bytecode.Attribute, scope *Class, builtin bool, subject func() string) bool {
	a := FindAttribute(list, "Deprecated")
	if a == nil {
		return false
	}
	text := subject() + " is deprecated"
	if since := vm.attributeText(a, 1, "since", scope); since != "" {
		text += " since " + since
	}
	if message := vm.attributeText(a, 0, "message", scope); message != "" {
		text += ", " + message
	}
	if vm.exception == nil {
		vm.Raise(levelFor(builtin, EDeprecated, EUserDeprecated), "%s", text)
	}
	return true
}

// CallFrom runs Go code as if PHP code at a position had called it.
func (vm *VM) CallFrom(at Position, strict bool, run func()) {
	key := callSite{at, strict}
	site, ok := vm.Engine.units.initializers.Load(key)
	if !ok {
		decl := &bytecode.Function{Unit: &bytecode.Unit{Path: at.File}, Flags: bytecode.ConstExpr | standIn, Code: []bytecode.Instr{{Op: bytecode.Return, Line: int32(at.Line)}}}
		if strict {
			decl.Flags |= bytecode.StrictTypes
		}
		site, _ = vm.Engine.units.initializers.LoadOrStore(key, vm.Engine.NewFunc(decl, nil, nil))
	}
	within := func(f *Frame) Value {
		f.Open(site.(*Func), 0, 0)
		f.Link(vm.cur, 0)
		f.PC, vm.cur = 0, f
		run()
		vm.cur = f.Prev()
		return value.Null
	}
	if f := vm.top(); vm.fits(f, FrameHeader) {
		within(f)
	} else {
		vm.onNextStack(FrameHeader, within)
	}
}

// standIn marks the frame of CallFrom, which gives its callees their position in traces.
const standIn = bytecode.Anonymous

type callSite struct {
	at     Position
	strict bool
}

func levelFor(builtin bool, own, user int64) int64 {
	if builtin {
		return own
	}
	return user
}

// Announced reports whether calls of the function may have to warn first, so
// that only the VM's own call path may make them.
func (fn *Func) Announced() bool {
	list := fn.Decl.Attributes
	return len(list) > 0 && (FindAttribute(list, "Deprecated") != nil || FindAttribute(list, "NoDiscard") != nil)
}

// announce gives the warnings that precede a call.
func (vm *VM) announce(fn *Func, discarded bool) {
	kind, capital := "function", "Function"
	if fn.Scope != nil {
		kind, capital = "method", "Method"
	}
	vm.warnDeprecated(fn.Decl.Attributes, fn.Scope, fn.Builtin != nil, func() string { return capital + " " + fn.FullName() + "()" })
	a := FindAttribute(fn.Decl.Attributes, "NoDiscard")
	if a == nil || !discarded || vm.exception != nil {
		return
	}
	message := vm.attributeText(a, 0, "message", fn.Scope)
	if message != "" {
		message = ", " + message
	}
	if vm.exception == nil {
		vm.Raise(levelFor(fn.Builtin != nil, EWarning, EUserWarning),
			"The return value of %s %s() should either be used or intentionally ignored by casting it as (void)%s", kind, fn.FullName(), message)
	}
}
