package core

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func clone(object $object, array $withProperties = []): object
func cloneObject(m *vm.VM, o *value.Object, with *value.Array) (*value.Object, error) {
	return m.CloneWith(o, m.Scope(), with)
}

//php:func get_class(object $object = UNKNOWN): string
func getClass(m *vm.VM, o *value.Object) (*value.String, error) {
	if o != nil {
		return vm.ClassOf(o).Name, nil
	}
	scope := m.Scope()
	if scope == nil {
		return nil, m.Throw("Error", "get_class() without arguments must be called from within a class")
	}
	m.Raise(vm.EDeprecated, "Calling get_class() without arguments is deprecated")
	return scope.Name, nil
}

//php:func get_called_class(): string
func getCalledClass(m *vm.VM) (*value.String, error) {
	if f := m.UserFrame(); f != nil && f.CalledClass() != nil {
		return f.CalledClass().Name, nil
	}
	return nil, m.Throw("Error", "get_called_class() must be called from within a class")
}

// classOf gives an object's class or the class of that name, or nil.
func classOf(m *vm.VM, v value.Value) *vm.Class {
	switch {
	case v.IsObject():
		return vm.ClassOf(v.Obj())
	case v.IsString():
		return m.LoadClass(v.View())
	}
	return nil
}

func classArgument(m *vm.VM, v value.Value) (*vm.Class, error) {
	if c := classOf(m, v); c != nil {
		return c, nil
	}
	return nil, m.ArgError("TypeError", 1, "must be an object or a valid class name, %s given", vm.ValueName(v))
}

//php:func get_parent_class(object|string $object_or_class = UNKNOWN): string|false
//php:remembers
//php:unchecked
func getParentClass(m *vm.VM, subject value.Value) (name *value.String, err error) {
	c := m.Scope()
	if subject.IsUndef() {
		m.Raise(vm.EDeprecated, "Calling get_parent_class() without arguments is deprecated")
	} else {
		c, err = classArgument(m, subject)
	}
	switch {
	case c == nil:
		return nil, err
	case c.Parent == nil:
		m.Settled(false)
		return nil, nil
	}
	m.Remember(c.Parent.Name.Value())
	return c.Parent.Name, nil
}

// relatives gives the class of subject and the one named, or nil for both.
func relatives(m *vm.VM, subject value.Value, name string, allowString bool) (c, other *vm.Class) {
	if subject.IsString() && !allowString {
		return nil, nil
	}
	if c = classOf(m, subject); c != nil {
		if other = m.FindClass(name); other != nil {
			return c, other
		}
	}
	return nil, nil
}

//php:func is_subclass_of(mixed $object_or_class, string $class, bool $allow_string = true): bool
//php:remembers
func isSubclassOf(m *vm.VM, subject value.Value, name string, allowString bool) bool {
	c, other := relatives(m, subject, name, allowString)
	return c != nil && m.Settled(c != other && c.Extends(other))
}

//php:func is_a(mixed $object_or_class, string $class, bool $allow_string = false): bool
//php:remembers
func isA(m *vm.VM, subject value.Value, name string, allowString bool) bool {
	c, other := relatives(m, subject, name, allowString)
	return c != nil && m.Settled(c.Extends(other))
}

//php:func get_class_vars(string $class): array
func getClassVars(m *vm.VM, name string) (*value.Array, error) {
	c := m.LoadClass(name)
	if c == nil {
		return nil, m.ArgError("TypeError", 1, "must be a valid class name, %s given", name)
	}
	if err := m.InitClass(c); err != nil {
		return nil, err
	}
	vars, scope := m.NewMap(0), m.Scope()
	for _, static := range [...]bool{false, true} {
		for p := range c.Properties() {
			if p.Is(bytecode.Static) != static || p.Is(bytecode.Virtual) || !p.VisibleFrom(scope) {
				continue
			}
			v, err := m.DefaultOf(p)
			if err != nil {
				return vars, err
			}
			if !v.Exists() {
				v = value.Null
			}
			m.Set(vars, p.Name.Value(), v)
		}
	}
	return vars, nil
}

//php:func get_object_vars(object $object): array
func getObjectVars(m *vm.VM, o *value.Object) *value.Array { return m.VisibleProperties(o, m.Scope()) }

//php:func get_mangled_object_vars(object $object): array
func getMangledObjectVars(m *vm.VM, o *value.Object) *value.Array { return m.StoredProperties(o) }

//php:func get_class_methods(object|string $object_or_class): array
//php:unchecked
func getClassMethods(m *vm.VM, subject value.Value) (*value.Array, error) {
	c, err := classArgument(m, subject)
	if err != nil {
		return nil, err
	}
	names, scope := m.NewArray(0), m.Scope()
	for method := range c.Methods() {
		if method.VisibleFrom(scope) {
			m.Append(names, method.Name.Value())
		}
	}
	return names, nil
}

func memberOwner(m *vm.VM, subject value.Value) (*vm.Class, error) {
	if !subject.Is(value.TagObject | value.TagString) {
		return nil, m.TypeError(1, "object|string", subject)
	}
	return classOf(m, subject), m.Err()
}

//php:func method_exists($object_or_class, string $method): bool
//php:remembers
func methodExists(m *vm.VM, subject value.Value, name string) (bool, error) {
	c, err := memberOwner(m, subject)
	if c == nil {
		return false, err
	}
	if method := c.Method(name); method != nil {
		return m.Settled(subject.IsObject() || !method.Is(bytecode.Private) || method.Scope == c), nil
	}
	if c.Handlers == &vm.ClosureHandlers {
		return vm.EqualFold(name, "__invoke"), nil
	}
	if !subject.IsObject() || c.Handlers.Method == nil {
		return m.Settled(false), nil
	}
	return c.Handlers.Method(m, subject.Obj(), name, new(vm.Callable)), nil
}

//php:func property_exists($object_or_class, string $property): bool
//php:remembers
func propertyExists(m *vm.VM, subject value.Value, name *value.String) (bool, error) {
	c, err := memberOwner(m, subject)
	if c == nil {
		return false, err
	}
	if p := c.Property(name.View()); p != nil && (!p.Is(bytecode.Private) || p.Class == c) {
		return m.Settled(true), nil
	}
	return subject.IsObject() && m.HasProperty(subject.Obj(), name, m.Scope(), vm.PropExists), nil
}

func lookUp(m *vm.VM, name string, autoload bool) *vm.Class {
	if autoload {
		return m.LoadClass(name)
	}
	return m.FindClass(name)
}

func exists(m *vm.VM, c *vm.Class, kinds ...bytecode.ClassKind) bool {
	return c != nil && m.Settled(hasKind(c, kinds...))
}

func hasKind(c *vm.Class, kinds ...bytecode.ClassKind) bool {
	return c != nil && slices.Contains(kinds, c.Kind)
}

//php:func class_exists(string $class, bool $autoload = true): bool
//php:remembers
func classExists(m *vm.VM, name string, autoload bool) bool {
	return exists(m, lookUp(m, name, autoload), bytecode.KindClass, bytecode.KindEnum)
}

//php:func interface_exists(string $interface, bool $autoload = true): bool
//php:remembers
func interfaceExists(m *vm.VM, name string, autoload bool) bool {
	return exists(m, lookUp(m, name, autoload), bytecode.KindInterface)
}

//php:func trait_exists(string $trait, bool $autoload = true): bool
//php:remembers
func traitExists(m *vm.VM, name string, autoload bool) bool {
	return exists(m, lookUp(m, name, autoload), bytecode.KindTrait)
}

//php:func enum_exists(string $enum, bool $autoload = true): bool
//php:remembers
func enumExists(m *vm.VM, name string, autoload bool) bool {
	return exists(m, lookUp(m, name, autoload), bytecode.KindEnum)
}

var reservedNames = [...]string{
	"array", "bool", "callable", "false", "float", "int", "iterable", "mixed", "never", "null",
	"object", "parent", "self", "static", "string", "true", "void",
}

func isReserved(name string) bool {
	return len(name) <= len("iterable") && slices.ContainsFunc(reservedNames[:], func(word string) bool { return vm.EqualFold(word, name) })
}

//php:func class_alias(string $class, string $alias, bool $autoload = true): bool
func classAlias(m *vm.VM, name string, alias *value.String, autoload bool) bool {
	c := lookUp(m, name, autoload)
	if c == nil {
		if m.Err() == nil {
			m.Raise(vm.EWarning, `Class "%s" not found`, name)
		}
		return false
	}
	text := strings.TrimPrefix(alias.View(), `\`)
	if isReserved(text[strings.LastIndexByte(text, '\\')+1:]) {
		m.FatalAt(m.Position(), `Cannot use "%s" as a class alias as it is reserved`, vm.Lower(text))
	}
	if text == "_" {
		m.Raise(vm.EDeprecated, `Using "_" as a class alias is deprecated since 8.4`)
	}
	if m.AliasClass(c, alias) {
		return true
	}
	where := ""
	if c.Extension == nil {
		where = fmt.Sprintf(" (previously declared in %s:%d)", c.Decl.Unit.Path, c.Decl.Line)
	}
	m.Raise(vm.EWarning, "Cannot redeclare %s %s%s", c.KindName(), alias.View(), where)
	return false
}

// builtinClasses keeps the list of them for the request.
var builtinClasses vm.Key[[]namedKind]

type namedKind struct {
	name *value.String
	kind bytecode.ClassKind
}

func declaredNames(m *vm.VM, kinds ...bytecode.ClassKind) *value.Array {
	builtins := builtinClasses.Get(m)
	if *builtins == nil {
		for _, x := range m.Engine.Extensions {
			for _, builtin := range x.Classes {
				*builtins = append(*builtins, namedKind{m.Engine.Literals.Intern(builtin.Name), builtin.Kind()})
			}
		}
	}
	names := m.NewArray(len(*builtins))
	for _, c := range *builtins {
		if slices.Contains(kinds, c.kind) {
			names.TryAppend(c.name.Value())
		}
	}
	for key, c := range m.UserClasses() {
		switch {
		case !hasKind(c, kinds...):
		case key == c.Key.Key:
			m.Append(names, c.Name.Value())
		default:
			m.Append(names, m.Str(key))
		}
	}
	return names
}

//php:func get_declared_classes(): array
func getDeclaredClasses(m *vm.VM) *value.Array {
	return declaredNames(m, bytecode.KindClass, bytecode.KindEnum)
}

//php:func get_declared_traits(): array
func getDeclaredTraits(m *vm.VM) *value.Array { return declaredNames(m, bytecode.KindTrait) }

//php:func get_declared_interfaces(): array
func getDeclaredInterfaces(m *vm.VM) *value.Array { return declaredNames(m, bytecode.KindInterface) }
