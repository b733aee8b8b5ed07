package reflection

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class ReflectionEnum extends ReflectionClass

//php:class class ReflectionEnumUnitCase extends ReflectionClassConstant

//php:class class ReflectionEnumBackedCase extends ReflectionEnumUnitCase

//php:method ReflectionEnum public function __construct(object|string $objectOrClass)
func (r *class) constructEnum(m *vm.VM, this *value.Object, subject value.Value) error {
	err := r.construct(m, this, subject)
	if err == nil && !r.isEnum() {
		err = failWith(m, -1, `Class "%s" is not an enum`, r.c.DisplayName())
	}
	return err
}

func newCase(m *vm.VM, k *vm.ClassConst) *value.Object {
	if k.Class.Decl.Backing != nil {
		return newClassConstant(m, "ReflectionEnumBackedCase", k)
	}
	return newClassConstant(m, "ReflectionEnumUnitCase", k)
}

//php:method ReflectionEnum public function hasCase(string $name): bool
func (r *class) hasCase(name string) bool {
	k := r.c.Constant(name)
	return k != nil && k.Flags.Has(bytecode.EnumCase)
}

//php:method ReflectionEnum public function getCase(string $name): ReflectionEnumUnitCase
func (r *class) getCase(m *vm.VM, name string) (*value.Object, error) {
	switch {
	case !r.hasConstant(name):
		return nil, fail(m, "Case %s::%s does not exist", r.c.DisplayName(), name)
	case !r.hasCase(name):
		return nil, fail(m, "%s::%s is not a case", r.c.DisplayName(), name)
	}
	return newCase(m, r.c.Constant(name)), nil
}

//php:method ReflectionEnum public function getCases(): array
func (r *class) cases(m *vm.VM) *value.Array {
	return listOf(m, r.c.Cases(), func(k *vm.ClassConst) value.Value { return newCase(m, k).Value() })
}

//php:method ReflectionEnum public function isBacked(): bool
func (r *class) isBacked() bool { return r.c.Decl.Backing != nil }

//php:method ReflectionEnum public function getBackingType(): ?ReflectionNamedType
func (r *class) backingType(m *vm.VM) *value.Object { return newType(m, r.c.Decl.Backing) }

//php:method ReflectionEnumUnitCase public function __construct(object|string $class, string $constant)
func (r *classConstant) constructCase(m *vm.VM, this *value.Object, subject value.Value, name string) error {
	err := r.construct(m, this, subject, name)
	if err == nil && !r.isEnumCase() {
		err = fail(m, "Constant %s::%s is not a case", r.k.Class.DisplayName(), name)
	}
	return err
}

//php:method ReflectionEnumBackedCase public function __construct(object|string $class, string $constant)
func (r *classConstant) constructBackedCase(m *vm.VM, this *value.Object, subject value.Value, name string) error {
	err := r.constructCase(m, this, subject, name)
	if err == nil && r.k.Class.Decl.Backing == nil {
		err = fail(m, "Enum case %s::%s is not a backed case", r.k.Class.DisplayName(), name)
	}
	return err
}

//php:method ReflectionEnumBackedCase public function getBackingValue(): int|string
func (r *classConstant) backingValue(m *vm.VM) (value.Value, error) {
	o, err := m.ConstValue(r.k)
	if err != nil || !r.isEnumCase() || r.k.Class.Decl.Backing == nil {
		return value.Undef, fail(m, "Enum case %s::%s is not a backed case", r.k.Class.DisplayName(), r.k.Name.View())
	}
	return o.Obj().Slot(vm.EnumValue).Retain(), nil
}
