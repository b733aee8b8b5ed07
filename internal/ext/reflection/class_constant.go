package reflection

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class ReflectionClassConstant implements Reflector
//php:member public const int IS_PUBLIC = 1
//php:member public const int IS_PROTECTED = 2
//php:member public const int IS_PRIVATE = 4
//php:member public const int IS_FINAL = 32
//php:member public string $name
//php:member public string $class
//php:handlers handlers

type classConstant struct{ k *vm.ClassConst }

//php:guard
func (r *classConstant) ready(m *vm.VM) error { return constructed(m, r.k != nil) }

func newClassConstant(m *vm.VM, class string, k *vm.ClassConst) *value.Object {
	return reflector(m, class, &classConstant{k}, k.Name, k.Class.Name)
}

//php:method ReflectionClassConstant public function __construct(object|string $class, string $constant)
func (r *classConstant) construct(m *vm.VM, this *value.Object, subject value.Value, name string) error {
	c, err := classOf(m, subject, 0)
	if err != nil {
		return err
	}
	k := c.Constant(name)
	if k == nil {
		return fail(m, "Constant %s::%s does not exist", c.DisplayName(), name)
	}
	r.k = k
	label(m, this, k.Name, k.Class.Name)
	return nil
}

//php:method ReflectionClassConstant public function __toString(): string
func (r *classConstant) toString(m *vm.VM, this *value.Object) (string, error) {
	if _, err := r.name(m, this); err != nil {
		return "", err
	}
	p := printer{m: m}
	p.classConstant(r.k, "")
	return p.String(), nil
}

//php:method ReflectionClassConstant public function getName(): ~string
func (r *classConstant) name(m *vm.VM, this *value.Object) (*value.String, error) {
	if !this.Slot(nameSlot).Exists() {
		return nil, m.Throw("Error", "Typed property ReflectionClassConstant::$name must not be accessed before initialization")
	}
	return r.k.Name, nil
}

//php:method ReflectionClassConstant public function getValue(): ~mixed
//php:method ReflectionEnumUnitCase public function getValue(): UnitEnum
func (r *classConstant) getValue(m *vm.VM) (value.Value, error) {
	v, err := m.ConstValue(r.k)
	return v.Retain(), err
}

//php:method ReflectionClassConstant public function isPublic(): ~bool
func (r *classConstant) isPublic() bool { return r.k.Flags.Has(bytecode.Public) }

//php:method ReflectionClassConstant public function isPrivate(): ~bool
func (r *classConstant) isPrivate() bool { return r.k.Flags.Has(bytecode.Private) }

//php:method ReflectionClassConstant public function isProtected(): ~bool
func (r *classConstant) isProtected() bool { return r.k.Flags.Has(bytecode.Protected) }

//php:method ReflectionClassConstant public function isFinal(): bool
func (r *classConstant) isFinal() bool { return r.k.Flags.Has(bytecode.Final) }

//php:method ReflectionClassConstant public function getModifiers(): ~int
func (r *classConstant) modifiers() int64 {
	return int64(r.k.Flags & (bytecode.Visibility | bytecode.Final))
}

//php:method ReflectionClassConstant public function getDeclaringClass(): ~ReflectionClass
//php:method ReflectionEnumUnitCase public function getEnum(): ReflectionEnum
func (r *classConstant) declaringClass(m *vm.VM) *value.Object { return newClass(m, r.k.Class) }

//php:method ReflectionClassConstant public function getDocComment(): ~string|false
func (r *classConstant) docComment(m *vm.VM) value.Value {
	return textOrFalse(m, r.k.Decl.Doc.String())
}

//php:method ReflectionClassConstant public function getAttributes(?string $name = null, int $flags = 0): array
func (r *classConstant) attributes(m *vm.VM, name vm.Opt[string], flags int64) (*value.Array, error) {
	return attributeSite{r.k.Decl.Attributes, bytecode.OnClassConstant, r.k.Class, r.k.Class.Decl.Unit}.find(m, name, flags)
}

//php:method ReflectionClassConstant public function isEnumCase(): bool
func (r *classConstant) isEnumCase() bool { return r.k.Flags.Has(bytecode.EnumCase) }

//php:method ReflectionClassConstant public function isDeprecated(): bool
func (r *classConstant) isDeprecated() bool { return isDeprecated(r.k.Decl.Attributes) }

//php:method ReflectionClassConstant public function hasType(): bool
func (r *classConstant) hasType() bool { return r.k.Check != nil }

//php:method ReflectionClassConstant public function getType(): ?ReflectionType
func (r *classConstant) getType(m *vm.VM) *value.Object { return newType(m, r.k.Decl.Type) }
