package vm

import (
	"cmp"
	"fmt"

	"github.com/tusker-php/tusker/internal/bytecode"
)

// The rules for a method, property or constant that replaces an inherited one.

func (l *linker) inheritMethod(key string, parent *Func) {
	if child := l.methods.get(key); child == nil {
		l.methods.set(key, parent)
	} else if child != parent {
		l.overrideMethod(child, parent, key == "__construct")
	}
}

func (l *linker) overrideMethod(child, parent *Func, constructor bool) {
	if parent.Is(bytecode.Private) && !parent.Is(bytecode.Abstract) && !constructor {
		return
	}
	l.checkModifiers(l.signature(child), l.signature(parent))
	prototype := cmp.Or(parent.Prototype, parent)
	if constructor {
		// A constructor answers only to an abstract one.
		if !prototype.Is(bytecode.Abstract) {
			return
		}
		parent = prototype
	}
	if child.Scope == l.Class && l.Kind != bytecode.KindInterface {
		child.Prototype = prototype
	}
	if child.Flags&bytecode.Visibility > parent.Flags&bytecode.Visibility {
		l.failAt(l.positionOf(child), "%s", accessLevel(child.FullName()+"()", parent.Flags, parent.Scope))
	}
	l.checkSignature(l.signature(child), l.signature(parent))
}

func accessLevel(member string, parent bytecode.Flags, class *Class) string {
	weaker := " or weaker"
	if parent.Has(bytecode.Public) {
		weaker = ""
	}
	return fmt.Sprintf("Access level to %s must be %s (as in class %s)%s", member, VisibilityName(parent), class.DisplayName(), weaker)
}

func (l *linker) checkModifiers(child, parent signature) {
	problem := ""
	switch {
	case parent.Is(bytecode.Final):
		l.failAt(l.positionOf(child.Func), "Cannot override final method %s()", parent.name())
		return
	case child.Is(bytecode.Static) && !parent.Is(bytecode.Static):
		problem = "Cannot make non static method %s() static in class %s"
	case !child.Is(bytecode.Static) && parent.Is(bytecode.Static):
		problem = "Cannot make static method %s() non static in class %s"
	case child.Is(bytecode.Abstract) && !parent.Is(bytecode.Abstract):
		problem = "Cannot make non abstract method %s() abstract in class %s"
	default:
		return
	}
	l.failAt(l.positionOf(child.Func), problem, parent.owner.DisplayName()+"::"+child.Name.View(), child.owner.DisplayName())
}

func (l *linker) checkSignature(child, parent signature) {
	l.overridden(overrideMark{fn: child.Func})
	if l.builtin != nil || child.Extension != nil && parent.Extension != nil && child.Scope.Extends(parent.Scope) {
		return
	}
	if (&variance{}).signatures(child, parent) == compatible {
		return
	}
	at := l.positionOf(child.Func)
	l.steps = append(l.steps, linkStep{check: &obligation{
		test: func(v *variance) verdict { return v.signatures(child, parent) },
		complain: func(vm *VM, result verdict, missing string) {
			vm.reportSignatures(at, child, parent, result, missing)
		},
	}})
}

// require keeps a check for each VM to make, unless it holds for all.
func (l *linker) require(test func(*variance) verdict, at Position, message func() string) {
	if l.builtin == nil && test(&variance{}) != compatible {
		complain := func(vm *VM, _ verdict, _ string) { vm.FatalAt(at, "%s", message()) }
		l.steps = append(l.steps, linkStep{check: &obligation{test, complain}})
	}
}

func (l *linker) inheritProperty(name string, parent *Property) {
	child := l.props.get(name)
	switch {
	case child == nil:
		l.props.set(name, parent)
		return
	case child == parent || parent.Is(bytecode.Private):
		return
	}
	l.checkPropertyModifiers(child, parent)
	if own := child.Class == l.Class; own && parent.Class.Kind != bytecode.KindInterface {
		child.Prototype = parent.Prototype
		if !parent.Is(bytecode.Virtual) {
			child.Flags &^= bytecode.Virtual
		}
	}
	if child.Hooked() || parent.Hooked() {
		l.inheritHook(name, parent, false)
		l.inheritHook(name, parent, true)
	}
	l.checkPropertyType(child, parent)
	l.overridden(overrideMark{prop: child})
}

func (l *linker) checkPropertyModifiers(child, parent *Property) {
	name := func() string { return l.DisplayName() + "::$" + child.Name.View() }
	prefixed := func(p *Property, flag bytecode.Flags, with, without string) string {
		if p.Is(flag) {
			return with
		}
		return without
	}
	parentSet := cmp.Or(parent.Flags&bytecode.SetVisibility, parent.Flags&bytecode.Visibility*bytecode.PublicSet)
	switch differs := child.Flags ^ parent.Flags; {
	case parent.Is(bytecode.Final):
		l.fail("Cannot override final property %s", parent.FullName())
	case differs.Has(bytecode.Static):
		l.fail("Cannot redeclare %s %s as %s %s", prefixed(parent, bytecode.Static, "static", "non static"), parent.FullName(),
			prefixed(child, bytecode.Static, "static", "non static"), name())
	case differs.Has(bytecode.Readonly) && !parent.Is(bytecode.Abstract):
		l.fail("Cannot redeclare %s property %s as %s %s", prefixed(parent, bytecode.Readonly, "readonly", "non-readonly"), parent.FullName(),
			prefixed(child, bytecode.Readonly, "readonly", "non-readonly"), name())
	case child.Flags&bytecode.SetVisibility > parentSet && (parent.Set != nil || !parent.Is(bytecode.Virtual)):
		l.fail("Set access level of %s must be %s (as in class %s)%s", name(), prefixed(parent, bytecode.ProtectedSet, "protected(set)", "omitted"),
			parent.Class.DisplayName(), prefixed(parent, bytecode.SetVisibility, " or weaker", ""))
	case child.Flags&bytecode.Visibility > parent.Flags&bytecode.Visibility:
		l.fail("%s", accessLevel(name(), parent.Flags, parent.Class))
	}
}

func (p *Property) hook(set bool) **Func {
	if set {
		return &p.Set
	}
	return &p.Get
}

// supports reports whether the property can be read, or written more than once.
func (p *Property) supports(set bool) bool {
	return *p.hook(set) != nil || !p.Is(bytecode.Virtual) && !(set && p.Is(bytecode.Readonly))
}

func (l *linker) inheritHook(name string, parent *Property, set bool) {
	p := l.props.get(name)
	child, inherited := *p.hook(set), *parent.hook(set)
	if child != nil && parent.supports(set) {
		l.overridden(overrideMark{fn: child})
	}
	switch {
	case inherited == nil || inherited == child:
	case child != nil && inherited.Is(bytecode.Final):
		l.fail("Cannot override final property hook %s()", inherited.FullName())
	case child != nil:
		l.overrideMethod(child, inherited, false)
	case inherited.Is(bytecode.Abstract) && p.supports(set):
	default:
		if p.Class != l.Class { // an interface asks more of a parent's property
			p = new(*p)
			l.props.set(name, p)
		}
		*p.hook(set) = inherited
	}
}

// A virtual property that can only be read may narrow its type, and one that can
// only be written may widen it.
func (l *linker) checkPropertyType(child, parent *Property) {
	if parent.Check == nil {
		if child.Check != nil {
			l.fail("Type of %s::$%s must be omitted to match the parent definition in class %s",
				l.DisplayName(), child.Name.View(), parent.Class.DisplayName())
		}
		return
	}
	mayNarrow := parent.Is(bytecode.Virtual) && parent.Set == nil
	mayWiden := parent.Is(bytecode.Virtual) && parent.Get == nil
	test := func(v *variance) verdict { return v.properties(child, parent, mayNarrow, mayWiden) }
	l.require(test, declaredAt(l.Decl), func() string {
		relation := ""
		if mayNarrow {
			relation = "subtype of "
		} else if mayWiden {
			relation = "supertype of "
		}
		return fmt.Sprintf("Type of %s must be %s%s (as in class %s)", child.FullName(), relation, parent.Check.describe(nil), parent.Class.DisplayName())
	})
	if parent.Set == nil || child.Set != nil {
		return
	}
	settable := parent.Set.Checks[0]
	l.require(func(v *variance) verdict { return v.narrows(typeOf(settable), typeOf(child.Check)) }, declaredAt(l.Decl), func() string {
		return fmt.Sprintf("Set type of %s must be supertype of %s (as in %s %s)",
			child.FullName(), settable.describe(nil), parent.Class.KindName(), parent.Class.DisplayName())
	})
}

// checkHooked applies the rules that need to know whether a property is virtual.
func (l *linker) checkHooked(p *Property) {
	abstract := func(hook *Func) bool { return hook != nil && hook.Is(bytecode.Abstract) }
	at := declaredAt(l.Decl)
	if l.Parent == nil {
		at.Line = int64(p.Decl.Line)
	}
	switch virtual := p.Is(bytecode.Virtual); {
	case !p.Hooked():
	case virtual && p.Decl.Default != nil:
		l.failAt(at, "Cannot specify default value for virtual hooked property %s", p.FullName())
	case !virtual && p.Get != nil && p.Set != nil && p.Get.Is(bytecode.ReturnsRef):
		l.failAt(at, "Get hook of backed property %s::%s with set hook may not return by reference", l.DisplayName(), p.Name.View())
	case p.Is(bytecode.Abstract) && !abstract(p.Get) && !abstract(p.Set):
		l.failAt(at, "Abstract property %s must specify at least one abstract hook", p.FullName())
	case virtual && p.Is(bytecode.SetVisibility) && p.Set == nil:
		l.failAt(at, "Read-only virtual property %s must not specify asymmetric visibility", p.FullName())
	case virtual && p.Is(bytecode.SetVisibility) && p.Get == nil:
		l.failAt(at, "Write-only virtual property %s must not specify asymmetric visibility", p.FullName())
	}
}

func (l *linker) checkSetHooks() {
	for p := range l.Properties() {
		if p.Set == nil || p.Set.Scope != l.Class || p.Check == nil {
			continue
		}
		l.require(func(v *variance) verdict { return v.subtype(typeOf(p.Check), typeOf(p.Set.Checks[0])) }, declaredAt(l.Decl), func() string {
			return fmt.Sprintf("Type of parameter $%s of hook %s::set must be compatible with property type", p.Set.Decl.Params[0].Name, p.FullName())
		})
	}
}

func (l *linker) inheritConstant(name string, parent *ClassConst) {
	child := l.consts.get(name)
	switch {
	case child == parent || parent.Flags.Has(bytecode.Private):
	case child == nil:
		l.consts.set(name, parent)
	case parent.Flags.Has(bytecode.Final):
		l.fail("%s::%s cannot override final constant %s::%s", child.Class.DisplayName(), name, parent.Class.DisplayName(), name)
	case child.Class != l.Class:
		l.fail("%s %s inherits both %s::%s and %s::%s, which is ambiguous",
			l.kindTitle(), l.DisplayName(), child.Class.DisplayName(), name, parent.Class.DisplayName(), name)
	case child.Flags&bytecode.Visibility > parent.Flags&bytecode.Visibility:
		l.fail("%s", accessLevel(l.DisplayName()+"::"+name, parent.Flags, parent.Class))
	case parent.Check != nil:
		l.require(func(v *variance) verdict { return v.narrows(typeOf(child.Check), typeOf(parent.Check)) }, declaredAt(l.Decl), func() string {
			return fmt.Sprintf("Type of %s::%s must be compatible with %s::%s of type %s",
				child.Class.DisplayName(), name, parent.Class.DisplayName(), name, parent.Check.describe(nil))
		})
	}
}
