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

// AttributeArguments evaluates an attribute's arguments. The array is owned even after an error.
func (vm *VM) AttributeArguments(a *bytecode.Attribute, scope *Class) (*Array, error) {
	args := vm.NewArray(len(a.Args))
	for i := range a.Args {
		arg := &a.Args[i]
		switch v, err := vm.Evaluate(&arg.Value, scope); {
		case err != nil:
			return args, err
		case arg.Name == "":
			vm.Append(args, v)
		default:
			vm.SetStr(args, arg.Name, v)
		}
	}
	return args, nil
}

// attributeTexts constructs a builtin attribute, and gives the properties that
// #[Deprecated] and #[NoDiscard] have.
func (vm *VM) attributeTexts(a *bytecode.Attribute, scope *Class) (message, since string) {
	if len(a.Args) == 0 {
		return "", ""
	}
	args, err := vm.AttributeArguments(a, scope)
	defer vm.ReleaseArray(args)
	if err != nil {
		return "", ""
	}
	o, err := vm.Construct(vm.BuiltinClass(a.Name), args)
	if err != nil {
		return "", ""
	}
	defer vm.Release(o.Value())
	if p := ClassOf(o).Property("since"); p != nil {
		since = vm.GoString(*o.Slot(p.Index))
	}
	return vm.GoString(*vm.PropSlot(o, a.Name, "message")), since
}

// warnDeprecated acts on #[Deprecated], and reports whether it is there.
func (vm *VM) warnDeprecated(list []bytecode.Attribute, scope *Class, builtin bool, subject func() string) bool {
	a := FindAttribute(list, "Deprecated")
	if a == nil {
		return false
	}
	text := subject() + " is deprecated"
	message, since := vm.attributeTexts(a, scope)
	if since != "" {
		text += " since " + since
	}
	if message != "" {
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
		decl := &bytecode.Function{Unit: &bytecode.Unit{Path: at.File}, Extras: bytecode.NoExtras, Flags: bytecode.ConstExpr | standIn}
		decl.Finish([]instr{{Op: bytecode.Return, Line: int32(at.Line)}}, nil)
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
	capital := "Function"
	if fn.Scope != nil {
		capital = "Method"
	}
	vm.warnDeprecated(fn.Decl.Attributes, fn.Scope, fn.Builtin != nil, func() string { return capital + " " + fn.FullName() + "()" })
	if discarded {
		vm.warnDiscarded(fn)
	}
}

// warnDiscarded acts on #[NoDiscard].
func (vm *VM) warnDiscarded(fn *Func) {
	a := FindAttribute(fn.Decl.Attributes, "NoDiscard")
	if a == nil || vm.exception != nil {
		return
	}
	kind := "function"
	if fn.Scope != nil {
		kind = "method"
	}
	message, _ := vm.attributeTexts(a, fn.Scope)
	if message != "" {
		message = ", " + message
	}
	if vm.exception == nil {
		vm.Raise(levelFor(fn.Builtin != nil, EWarning, EUserWarning),
			"The return value of %s %s() should either be used or intentionally ignored by casting it as (void)%s", kind, fn.FullName(), message)
	}
}
