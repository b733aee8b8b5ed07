package reflection

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class ReflectionClass implements Reflector
//php:member public const int IS_IMPLICIT_ABSTRACT = 16
//php:member public const int IS_EXPLICIT_ABSTRACT = 64
//php:member public const int IS_FINAL = 32
//php:member public const int IS_READONLY = 65536
//php:member public const int SKIP_INITIALIZATION_ON_SERIALIZE = 8
//php:member public const int SKIP_DESTRUCTOR = 16
//php:member public string $name
//php:handlers handlers

//php:class class ReflectionObject extends ReflectionClass

type class struct {
	c    *vm.Class
	held // the subject of a ReflectionObject
}

//php:guard
func (r *class) ready(m *vm.VM) error { return constructed(m, r.c != nil) }

// newClass gives the reflector of a class, or nil for none.
func newClass(m *vm.VM, c *vm.Class) *value.Object {
	switch {
	case c == nil:
		return nil
	case c.Kind == bytecode.KindEnum:
		return reflector(m, "ReflectionEnum", &class{c: c}, c.Name)
	}
	return reflector(m, "ReflectionClass", &class{c: c}, c.Name)
}

//php:method ReflectionClass public function __construct(object|string $objectOrClass)
func (r *class) construct(m *vm.VM, this *value.Object, subject value.Value) error {
	c, err := classOf(m, subject, -1)
	if err == nil {
		r.c = c
		label(m, this, c.Name)
	}
	return err
}

//php:method ReflectionObject public function __construct(object $object)
func (r *class) constructObject(m *vm.VM, this, subject *value.Object) error {
	r.hold(m, subject.Value())
	return r.construct(m, this, subject.Value())
}

//php:method ReflectionClass public function __toString(): string
func (r *class) toString(m *vm.VM) string {
	p := printer{m: m}
	p.class(r, "")
	return p.String()
}

//php:method ReflectionClass public function getName(): ~string
func (r *class) name() *value.String { return r.c.Name }

//php:method ReflectionClass public function isInternal(): ~bool
func (r *class) isInternal() bool { return r.c.Extension != nil }

//php:method ReflectionClass public function isUserDefined(): ~bool
func (r *class) isUserDefined() bool { return r.c.Extension == nil }

//php:method ReflectionClass public function isAnonymous(): ~bool
func (r *class) isAnonymous() bool { return r.c.Flags.Has(bytecode.Anonymous) }

// allows reports whether objects of the class exist, and a method that may be nil is open to all.
func (r *class) allows(method *vm.Func) bool {
	return r.c.Kind == bytecode.KindClass && !r.c.Flags.Has(bytecode.Abstract) && (method == nil || method.Is(bytecode.Public))
}

//php:method ReflectionClass public function isInstantiable(): ~bool
func (r *class) isInstantiable() bool { return r.allows(r.c.Constructor) }

//php:method ReflectionClass public function isCloneable(): ~bool
func (r *class) isCloneable() bool {
	return r.allows(r.c.Clone) && (r.c.Clone != nil || !r.c.Handlers.NoClone)
}

//php:method ReflectionClass public function getFileName(): ~string|false
func (r *class) fileName(m *vm.VM) value.Value { return textOrFalse(m, r.c.Decl.Unit.Path) }

//php:method ReflectionClass public function getStartLine(): ~int|false
func (r *class) startLine() value.Value { return lineOrFalse(r.c.Decl.Unit, r.c.Decl.Line) }

//php:method ReflectionClass public function getEndLine(): ~int|false
func (r *class) endLine() value.Value { return lineOrFalse(r.c.Decl.Unit, r.c.Decl.EndLine) }

//php:method ReflectionClass public function getDocComment(): ~string|false
func (r *class) docComment(m *vm.VM) value.Value { return textOrFalse(m, r.c.Decl.Doc.String()) }

func byName(m *vm.VM, classes []*vm.Class) *value.Array {
	a := m.NewMap(len(classes))
	for _, c := range classes {
		m.Set(a, c.Name.Value(), newClass(m, c).Value())
	}
	return a
}

func namesOf(m *vm.VM, classes []*vm.Class) *value.Array {
	return listOf(m, slices.Values(classes), func(c *vm.Class) value.Value { return c.Name.Value() })
}

//php:method ReflectionClass public function getInterfaces(): ~array
func (r *class) interfaces(m *vm.VM) *value.Array { return byName(m, r.c.Interfaces) }

//php:method ReflectionClass public function getInterfaceNames(): ~array
func (r *class) interfaceNames(m *vm.VM) *value.Array { return namesOf(m, r.c.Interfaces) }

//php:method ReflectionClass public function isInterface(): ~bool
func (r *class) isInterface() bool { return r.c.Kind == bytecode.KindInterface }

//php:method ReflectionClass public function getTraits(): ~array
func (r *class) traits(m *vm.VM) *value.Array { return byName(m, r.c.Traits) }

//php:method ReflectionClass public function getTraitNames(): ~array
func (r *class) traitNames(m *vm.VM) *value.Array {
	return listOf(m, slices.Values(r.c.Decl.Traits), m.Str)
}

//php:method ReflectionClass public function getTraitAliases(): ~array
func (r *class) traitAliases(m *vm.VM) *value.Array {
	aliases := m.NewMap(0)
	for _, rule := range r.c.Decl.Aliases {
		if rule.Trait == "" {
			rule.Trait = r.c.Traits[slices.IndexFunc(r.c.Traits, func(t *vm.Class) bool { return t.Method(rule.Method) != nil })].Name.View()
		}
		if rule.Alias != "" {
			m.SetStr(aliases, rule.Alias, m.Str(rule.Trait+"::"+rule.Method))
		}
	}
	return aliases
}

//php:method ReflectionClass public function isTrait(): ~bool
func (r *class) isTrait() bool { return r.c.Kind == bytecode.KindTrait }

//php:method ReflectionClass public function isEnum(): bool
func (r *class) isEnum() bool { return r.c.Kind == bytecode.KindEnum }

//php:method ReflectionClass public function isAbstract(): ~bool
func (r *class) isAbstract() bool {
	abstract := r.c.Flags.Has(bytecode.Abstract)
	if r.isInterface() || r.isTrait() {
		for fn := range r.c.Methods() {
			abstract = abstract || fn.Is(bytecode.Abstract)
		}
		for p := range r.c.Properties() {
			abstract = abstract || p.Is(bytecode.Abstract)
		}
	}
	return abstract
}

//php:method ReflectionClass public function isFinal(): ~bool
func (r *class) isFinal() bool { return r.c.Flags.Has(bytecode.Final) }

//php:method ReflectionClass public function isReadOnly(): bool
func (r *class) isReadonly() bool { return r.c.Flags.Has(bytecode.Readonly) }

//php:method ReflectionClass public function getModifiers(): ~int
func (r *class) modifiers() int64 {
	modifiers := int64(r.c.Flags & (bytecode.Abstract | bytecode.Final))
	if r.isReadonly() {
		modifiers |= readonlyClass
	}
	return modifiers
}

//php:method ReflectionClass public function isInstance(object $object): ~bool
func (r *class) isInstance(o *value.Object) bool { return vm.ClassOf(o).Extends(r.c) }

func (r *class) instantiate(m *vm.VM, more *value.Array, args []value.Value) (*value.Object, error) {
	switch ctor := r.c.Constructor; {
	case !r.allows(nil) || r.c.Handlers.NoNew != "":
	case ctor == nil && len(args)+more.Len() > 0:
		return nil, fail(m, "Class %s does not have a constructor, so you cannot pass any constructor arguments", r.c.DisplayName())
	case !r.allows(ctor):
		return nil, fail(m, "Access to non-public constructor of class %s", r.c.DisplayName())
	}
	return m.Construct(r.c, more, args...)
}

//php:method ReflectionClass public function newInstance(mixed ...$args): ~object
//php:named
func (r *class) newInstance(m *vm.VM, args []value.Value) (*value.Object, error) {
	return r.instantiate(m, m.Frame().Extra(), args)
}

//php:method ReflectionClass public function newInstanceWithoutConstructor(): ~object
func (r *class) newBareInstance(m *vm.VM) (*value.Object, error) {
	if h := r.c.Handlers; r.isInternal() && r.isFinal() && !r.isEnum() && !h.Stateless && (h.Create != nil || h.NoClone || h.NotSerializable || h.NoNew != "" || r.c.NumSlots == 0 && r.c.Decl.Attributes == nil) {
		return nil, fail(m, "Class %s is an internal class marked as final that cannot be instantiated without invoking its constructor", r.c.DisplayName())
	}
	return m.Instantiate(r.c)
}

//php:method ReflectionClass public function newInstanceArgs(array $args = []): ~?object
func (r *class) newInstanceArgs(m *vm.VM, args *value.Array) (*value.Object, error) {
	return r.instantiate(m, args, nil)
}

//php:method ReflectionClass public function getParentClass(): ~ReflectionClass|false
func (r *class) parent(m *vm.VM) *value.Object { return newClass(m, r.c.Parent) }

// argumentClass resolves a ReflectionClass or a name.
func argumentClass(m *vm.VM, subject value.Value, kind string, code int64) (*vm.Class, error) {
	if subject.IsString() {
		return loadClass(m, kind, subject.View(), code)
	}
	if c := vm.StateOf[class](m, subject.Obj()).c; c != nil {
		return c, nil
	}
	return nil, m.Throw("Error", "Internal error: Failed to retrieve the argument's reflection object")
}

//php:method ReflectionClass public function isSubclassOf(ReflectionClass|string $class): ~bool
func (r *class) isSubclassOf(m *vm.VM, subject value.Value) (bool, error) {
	other, err := argumentClass(m, subject, "Class", -1)
	return err == nil && other != r.c && r.c.Extends(other), err
}

//php:method ReflectionClass public function isIterable(): ~bool
//php:method ReflectionClass public function isIterateable(): ~bool
func (r *class) isIterable(m *vm.VM) bool {
	return (r.allows(nil) || r.isEnum()) && r.c.Extends(m.BuiltinClass("Traversable"))
}

//php:method ReflectionClass public function implementsInterface(ReflectionClass|string $interface): ~bool
func (r *class) implementsInterface(m *vm.VM, subject value.Value) (bool, error) {
	other, err := argumentClass(m, subject, "Interface", 0)
	if err == nil && other.Kind != bytecode.KindInterface {
		err = fail(m, "%s is not an interface", other.DisplayName())
	}
	return err == nil && r.c.Extends(other), err
}

//php:method ReflectionClass public function getExtension(): ~?ReflectionExtension
func (r *class) extension(m *vm.VM) *value.Object { return newExtension(m, r.c.Extension) }

//php:method ReflectionClass public function getExtensionName(): ~string|false
func (r *class) extensionName() value.Value { return extensionName(r.c.Extension) }

//php:method ReflectionClass public function inNamespace(): ~bool
func (r *class) inNamespace() bool { return r.namespaceName() != "" }

//php:method ReflectionClass public function getNamespaceName(): ~string
func (r *class) namespaceName() string {
	namespace, _ := splitName(r.c.Name.View())
	return namespace
}

//php:method ReflectionClass public function getShortName(): ~string
func (r *class) shortName() string {
	_, short := splitName(r.c.Name.View())
	return short
}

//php:method ReflectionClass public function getAttributes(?string $name = null, int $flags = 0): array
func (r *class) attributes(m *vm.VM, name vm.Opt[string], flags int64) (*value.Array, error) {
	return attributeSite{r.c.Decl.Attributes, bytecode.OnClass, r.c, r.c.Decl.Unit}.find(m, name, flags)
}
