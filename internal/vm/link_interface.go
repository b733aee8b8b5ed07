package vm

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
)

func declaresStringable(decl *bytecode.Class) bool {
	return decl.Kind != bytecode.KindTrait && !EqualFold(decl.Name, "Stringable") &&
		slices.ContainsFunc(decl.Methods, func(m *bytecode.Function) bool { return EqualFold(m.Name, "__toString") })
}

// withImplied adds the interfaces that PHP writes into a declaration.
func (l *linker) withImplied(named []*Class) []*Class {
	named = slices.Clip(named)
	if l.Kind == bytecode.KindEnum {
		named = append(named, l.vm.BuiltinClass("UnitEnum"))
		if l.Decl.Backing != nil {
			named = append(named, l.vm.BuiltinClass("BackedEnum"))
		}
	}
	if declaresStringable(l.Decl) {
		if stringable := l.vm.BuiltinClass("Stringable"); !slices.Contains(named, stringable) {
			named = append(named, stringable)
		}
	}
	return named
}

// implement lists the interfaces in Reflection's order, and inherits their members.
func (l *linker) implement(named []*Class) {
	named = l.withImplied(named)
	var inherited []*Class
	if l.Parent != nil {
		inherited = l.Parent.Interfaces
	}
	if l.builtin != nil {
		l.implementBuiltin(named, inherited)
		return
	}
	if len(named) == 0 {
		l.addInterfaces(inherited)
	} else {
		l.Interfaces = slices.Clone(inherited)
	}
	for i, iface := range named {
		switch {
		case iface.Kind != bytecode.KindInterface:
			l.report(EError, declaredAt(l.Decl), "%s cannot implement %s - it is not an interface", l.DisplayName(), iface.DisplayName())
		case slices.Contains(inherited, iface):
		case slices.Contains(named[:i], iface):
			l.fail("%s %s cannot implement previously implemented interface %s", l.kindTitle(), l.DisplayName(), iface.DisplayName())
		default:
			l.Interfaces = append(l.Interfaces, iface)
		}
	}
	for _, iface := range inherited {
		l.checkReserved(iface)
	}
	for _, iface := range l.Interfaces[len(inherited):] {
		l.inheritInterface(iface)
		l.checkReserved(iface)
		for _, added := range l.addInterfaces(iface.Interfaces) {
			l.checkReserved(added)
		}
	}
	if l.Kind != bytecode.KindTrait && l.methods.has("__tostring") && !l.implements("stringable") { // from a trait
		l.Interfaces = append(l.Interfaces, l.vm.BuiltinClass("Stringable"))
		l.inheritInterface(l.Interfaces[len(l.Interfaces)-1])
	}
}

func (l *linker) implementBuiltin(named, inherited []*Class) {
	if declaresStringable(l.Decl) {
		l.Interfaces = []*Class{l.vm.BuiltinClass("Stringable")}
	}
	l.addInterfaces(inherited)
	for _, iface := range named {
		l.addInterfaces([]*Class{iface})
		l.inheritInterface(iface)
		l.addInterfaces(iface.Interfaces)
	}
}

// addInterfaces adds, last first, those that the class lacks, and gives them.
func (l *linker) addInterfaces(list []*Class) []*Class {
	known := len(l.Interfaces)
	for _, iface := range slices.Backward(list) {
		if !slices.Contains(l.Interfaces, iface) {
			l.Interfaces = append(l.Interfaces, iface)
		}
	}
	return l.Interfaces[known:]
}

func (l *linker) inheritInterface(iface *Class) {
	for name, k := range iface.consts.all() {
		l.inheritConstant(name, k)
	}
	for key, fn := range iface.methods.all() {
		l.inheritMethod(key, fn)
	}
	for name, p := range iface.props.all() {
		l.inheritProperty(name, p)
	}
}

func (l *linker) implements(key string) bool {
	return slices.ContainsFunc(l.Interfaces, func(iface *Class) bool { return iface.Key.Key == key })
}

// checkReserved applies the rules of the builtin interfaces that not every class
// may implement.
func (l *linker) checkReserved(iface *Class) {
	if iface.Extension == nil || l.Kind == bytecode.KindInterface {
		return
	}
	root := l.Class
	for root.Parent != nil && root.Extension == nil {
		root = root.Parent
	}
	native := root.Extension != nil && root.Extends(iface)
	refuse := func(format string, args ...any) { l.report(EError, declaredAt(l.Decl), format, args...) }
	abstract := l.Flags.Has(bytecode.Abstract)
	switch key := iface.Key.Key; {
	case key == "throwable" && l.Kind == bytecode.KindEnum:
		refuse("Enum %s cannot implement interface Throwable", l.DisplayName())
	case key == "throwable" && !native:
		refuse("%s %s cannot implement interface Throwable, extend Exception or Error instead", l.kindTitle(), l.DisplayName())
	case key == "datetimeinterface" && !native:
		refuse("DateTimeInterface can't be implemented by user classes")
	case key == "traversable" && !abstract && !l.implements("iterator") && !l.implements("iteratoraggregate"):
		l.report(ECoreError, Position{File: "Unknown"},
			"%s %s must implement interface Traversable as part of either Iterator or IteratorAggregate", l.kindTitle(), l.DisplayName())
	case key == "iterator" && l.implements("iteratoraggregate"):
		refuse("Class %s cannot implement both Iterator and IteratorAggregate at the same time", l.DisplayName())
	case (key == "unitenum" || key == "backedenum") && l.Kind != bytecode.KindEnum:
		refuse("Non-enum class %s cannot implement interface %s", l.DisplayName(), iface.DisplayName())
	case key == "backedenum" && l.Decl.Backing == nil:
		refuse("Non-backed enum %s cannot implement interface %s", l.DisplayName(), iface.DisplayName())
	case key == "serializable" && !abstract && !(l.methods.has("__serialize") && l.methods.has("__unserialize")):
		l.report(EDeprecated, declaredAt(l.Decl), "%s implements the Serializable interface, which is deprecated. Implement __serialize() and "+
			"__unserialize() instead (or in addition, if support for old PHP versions is necessary)", l.DisplayName())
	}
}
