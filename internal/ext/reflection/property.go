package reflection

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class enum PropertyHookType: string
//php:member case Get = 'get'
//php:member case Set = 'set'

//php:class class ReflectionProperty implements Reflector
//php:member public const int IS_STATIC = 16
//php:member public const int IS_READONLY = 128
//php:member public const int IS_PUBLIC = 1
//php:member public const int IS_PROTECTED = 2
//php:member public const int IS_PRIVATE = 4
//php:member public const int IS_ABSTRACT = 64
//php:member public const int IS_PROTECTED_SET = 2048
//php:member public const int IS_PRIVATE_SET = 4096
//php:member public const int IS_VIRTUAL = 512
//php:member public const int IS_FINAL = 32
//php:member public string $name
//php:member public string $class
//php:handlers handlers

type property struct {
	class *vm.Class
	p     *vm.Property // nil if dynamic
	held               // the name
}

//php:guard
func (r *property) ready(m *vm.VM) error { return constructed(m, r.class != nil) }

func newProperty(m *vm.VM, p *vm.Property) *value.Object {
	return reflector(m, "ReflectionProperty", &property{p.Class, p, held{p.Name.Value()}}, p.Name, p.Class.Name)
}

func newDynamicProperty(m *vm.VM, c *vm.Class, name string) *value.Object {
	s := m.NewString(name)
	return reflector(m, "ReflectionProperty", &property{c, nil, held{s.Value()}}, s, c.Name)
}

//php:method ReflectionProperty public function __construct(object|string $class, string $property)
func (r *property) construct(m *vm.VM, this *value.Object, subject value.Value, name *value.String) error {
	c, err := classOf(m, subject, 0)
	if err != nil {
		return err
	}
	p := ownProperty(c, name.View())
	if p != nil {
		c = p.Class
	} else if !slices.Contains(dynamicNames(m, vm.OrNil[value.Object](subject, value.TagObject)), name.View()) {
		return fail(m, "Property %s::$%s does not exist", c.DisplayName(), name.View())
	}
	r.class, r.p = c, p
	r.hold(m, name.Value())
	label(m, this, name, c.Name)
	return nil
}

// decl is the declaration, or what a dynamic property would have.
func (r *property) decl() *bytecode.Property {
	if r.p == nil {
		return &bytecode.Property{}
	}
	return r.p.Decl
}

func (r *property) is(flags bytecode.Flags) bool { return bytecode.Flags(r.modifiers()).Has(flags) }

//php:method ReflectionProperty public function __toString(): string
func (r *property) toString(m *vm.VM) string {
	p := printer{m: m}
	if r.p == nil {
		p.dynamicProperty(r.value.View(), "")
	} else {
		p.property(r.p, "")
	}
	return p.String()
}

//php:method ReflectionProperty public function getName(): ~string
func (r *property) name() value.Value { return r.value.Retain() }

//php:method ReflectionProperty public function getMangledName(): string
func (r *property) mangledName() value.Value {
	if r.p == nil {
		return r.name()
	}
	return r.p.Mangled.Value()
}

func (r *property) needOwner(m *vm.VM, o *value.Object) error {
	switch {
	case o == nil:
		return m.ArgError("TypeError", 1, "must be provided for instance properties")
	case !vm.ClassOf(o).Extends(r.class):
		return fail(m, "Given object is not an instance of the class this property was declared in")
	}
	return nil
}

//php:method ReflectionProperty public function getValue(?object $object = null): ~mixed
func (r *property) getValue(m *vm.VM, o *value.Object) (value.Value, error) {
	if r.isStatic() {
		slot, err := m.StaticSlot(r.class, r.p)
		if err != nil {
			return value.Undef, err
		}
		if !slot.Exists() {
			return value.Undef, m.Throw("Error", "Typed static property %s must not be accessed before initialization", r.p.FullName())
		}
		return slot.Deref().Retain(), nil
	}
	if err := r.needOwner(m, o); err != nil {
		return value.Undef, err
	}
	return m.ReadProperty(o, r.value.Str(), r.class, bytecode.Plain), m.Err()
}

//php:method ReflectionProperty public function setValue(mixed $objectOrValue, mixed $value = UNKNOWN): ~void
func (r *property) setValue(m *vm.VM, target, v value.Value) error {
	switch static := r.isStatic(); {
	case static && v.IsUndef():
		m.Raise(vm.EDeprecated, "Calling ReflectionProperty::setValue() with a single argument is deprecated")
		v = target
	case static && !target.Is(value.TagNull|value.TagObject):
		m.Raise(vm.EDeprecated, "Calling ReflectionProperty::setValue() with a 1st argument which is not null or an object is deprecated")
	case static:
	case v.IsUndef():
		return m.Throw("ArgumentCountError", "ReflectionProperty::setValue() expects exactly 2 arguments, %d given", m.NumArgs())
	case !target.IsObject():
		return m.TypeError(1, "object", target)
	default:
		return m.WriteProperty(target.Obj(), r.value.Str(), r.class, v)
	}
	if err := m.Err(); err != nil {
		return err
	}
	return m.WriteStatic(r.p, v)
}

// effective gives the declaration that the property has in o's class, or nil.
func (r *property) effective(o *value.Object) *vm.Property {
	if r.p != nil && r.isPrivate() && vm.ClassOf(o).Extends(r.class) {
		return r.p
	}
	return ownProperty(vm.ClassOf(o), r.value.View())
}

//php:method ReflectionProperty public function getRawValue(object $object): mixed
func (r *property) rawValue(m *vm.VM, o *value.Object) (value.Value, error) {
	p := r.effective(o)
	switch {
	case r.needOwner(m, o) != nil || p != nil && p.Is(bytecode.Static):
		return value.Undef, fail(m, "May not use getRawValue on static properties")
	case p == nil || !p.Hooked():
		return r.getValue(m, o)
	}
	return m.ReadRaw(o, p), m.Err()
}

//php:method ReflectionProperty public function setRawValue(object $object, mixed $value): void
func (r *property) setRawValue(m *vm.VM, o *value.Object, v value.Value) error {
	p := r.effective(o)
	switch {
	case r.isStatic() || p != nil && p.Is(bytecode.Static):
		return fail(m, "May not use setRawValue on static properties")
	case p == nil || !p.Hooked():
		return r.setValue(m, o.Value(), v)
	}
	return m.WriteRaw(o, p, v)
}

//php:method ReflectionProperty public function isInitialized(?object $object = null): ~bool
func (r *property) isInitialized(m *vm.VM, o *value.Object) (bool, error) {
	if r.isStatic() {
		slot, err := m.StaticSlot(r.class, r.p)
		return err == nil && slot.Exists(), err
	}
	err := r.needOwner(m, o)
	return err == nil && m.HasProperty(o, r.value.Str(), r.class, vm.PropExists), err
}

//php:method ReflectionProperty public function isPublic(): ~bool
func (r *property) isPublic() bool { return r.is(bytecode.Public) }

//php:method ReflectionProperty public function isPrivate(): ~bool
func (r *property) isPrivate() bool { return r.is(bytecode.Private) }

//php:method ReflectionProperty public function isProtected(): ~bool
func (r *property) isProtected() bool { return r.is(bytecode.Protected) }

//php:method ReflectionProperty public function isPrivateSet(): bool
func (r *property) isPrivateSet() bool { return r.is(bytecode.PrivateSet) }

//php:method ReflectionProperty public function isProtectedSet(): bool
func (r *property) isProtectedSet() bool { return r.is(bytecode.ProtectedSet) }

//php:method ReflectionProperty public function isStatic(): ~bool
func (r *property) isStatic() bool { return r.is(bytecode.Static) }

//php:method ReflectionProperty public function isReadOnly(): bool
func (r *property) isReadonly() bool { return r.is(bytecode.Readonly) }

//php:method ReflectionProperty public function isDefault(): ~bool
func (r *property) isDeclared() bool { return r.p != nil }

//php:method ReflectionProperty public function isDynamic(): bool
func (r *property) isDynamic() bool { return r.p == nil }

//php:method ReflectionProperty public function isAbstract(): bool
func (r *property) isAbstract() bool { return r.is(bytecode.Abstract) }

//php:method ReflectionProperty public function isVirtual(): bool
func (r *property) isVirtual() bool { return r.is(bytecode.Virtual) }

//php:method ReflectionProperty public function isPromoted(): bool
func (r *property) isPromoted() bool { return r.decl().Flags.Has(bytecode.Promoted) }

//php:method ReflectionProperty public function getModifiers(): ~int
func (r *property) modifiers() int64 {
	if r.p == nil {
		return int64(bytecode.Public)
	}
	return int64(r.p.Flags & (bytecode.Promoted - 1))
}

//php:method ReflectionProperty public function getDeclaringClass(): ~ReflectionClass
func (r *property) declaringClass(m *vm.VM) *value.Object { return newClass(m, r.class) }

//php:method ReflectionProperty public function getDocComment(): ~string|false
func (r *property) docComment(m *vm.VM) value.Value { return textOrFalse(m, r.decl().Doc.String()) }

//php:method ReflectionProperty public function getType(): ~?ReflectionType
func (r *property) getType(m *vm.VM) *value.Object { return newType(m, r.decl().Type) }

//php:method ReflectionProperty public function getSettableType(): ?ReflectionType
func (r *property) settableType(m *vm.VM) *value.Object {
	switch {
	case r.p != nil && r.p.Set != nil:
		return newType(m, r.p.Set.Decl.Params[0].Type)
	case r.isVirtual():
		return newType(m, &bytecode.Type{Special: bytecode.TypeNever})
	}
	return r.getType(m)
}

//php:method ReflectionProperty public function hasType(): ~bool
func (r *property) hasType() bool { return r.decl().Type != nil }

func hasDefault(p *vm.Property) bool {
	return p != nil && (p.Decl.Default != nil || p.Check == nil && !p.Is(bytecode.Virtual))
}

//php:method ReflectionProperty public function hasDefaultValue(): bool
func (r *property) hasDefault() bool { return hasDefault(r.p) }

//php:method ReflectionProperty public function getDefaultValue(): ~mixed
func (r *property) defaultValue(m *vm.VM) (value.Value, error) {
	if !r.hasDefault() {
		m.Raise(vm.EDeprecated, "ReflectionProperty::getDefaultValue() for a property without a default value is deprecated, "+
			"use ReflectionProperty::hasDefaultValue() to check if the default value exists")
		return value.Null, nil
	}
	return m.DefaultOf(r.p)
}

//php:method ReflectionProperty public function getAttributes(?string $name = null, int $flags = 0): array
func (r *property) attributes(m *vm.VM, name vm.Opt[string], flags int64) (*value.Array, error) {
	return attributeSite{r.decl().Attributes, bytecode.OnProperty, r.class, r.class.Decl.Unit}.find(m, name, flags)
}

//php:method ReflectionProperty public function hasHooks(): bool
func (r *property) hasHooks() bool { return r.p != nil && r.p.Hooked() }

func (r *property) hookNamed(kind string) *vm.Func {
	switch {
	case r.p == nil:
		return nil
	case kind == "get":
		return r.p.Get
	}
	return r.p.Set
}

//php:method ReflectionProperty public function getHooks(): array
func (r *property) hooks(m *vm.VM) *value.Array {
	hooks := m.NewMap(0)
	for _, kind := range [...]string{"get", "set"} {
		if hook := r.hookNamed(kind); hook != nil {
			m.SetStr(hooks, kind, newMethod(m, hook.Scope, hook, nil).Value())
		}
	}
	return hooks
}

//php:method ReflectionProperty public function hasHook(PropertyHookType $type): bool
func (r *property) hasHook(kind *value.Object) bool {
	return r.hookNamed(kind.Slot(vm.EnumValue).View()) != nil
}

//php:method ReflectionProperty public function getHook(PropertyHookType $type): ?ReflectionMethod
func (r *property) hook(m *vm.VM, kind *value.Object) *value.Object {
	return newMethod(m, r.class, r.hookNamed(kind.Slot(vm.EnumValue).View()), nil)
}

//php:method ReflectionProperty public function isFinal(): bool
func (r *property) isFinal() bool { return r.is(bytecode.Final) }
