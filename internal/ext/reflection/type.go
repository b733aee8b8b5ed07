package reflection

import (
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class abstract class ReflectionType implements Stringable
//php:handlers handlers

//php:class class ReflectionNamedType extends ReflectionType

//php:class class ReflectionUnionType extends ReflectionType

//php:class class ReflectionIntersectionType extends ReflectionType

type typeRef struct{ t *bytecode.Type }

func (*typeRef) Reusable() {}

//php:guard
func (r *typeRef) ready(m *vm.VM) error { return constructed(m, r.t != nil) }

// newType gives the reflector of a type, or nil for none.
func newType(m *vm.VM, t *bytecode.Type) *value.Object {
	if t == nil {
		return nil
	}
	class := "ReflectionNamedType"
	if t.Special == 0 && (len(t.Classes) == 1 && len(t.Classes[0]) == 1 && t.Tags&^value.TagNull == 0 || t.Classes == nil && t.Tags&(t.Tags-1) == 0) {
		return reflector(m, class, &typeRef{t})
	}
	switch parts := alternatives(t); {
	case t.Tags == value.TagAny || t.Special&bytecode.TypeIterable != 0:
	case len(parts) == 1 && len(t.Classes) == 1 && len(t.Classes[0]) > 1:
		class = "ReflectionIntersectionType"
	case len(parts) > 2, len(parts) == 2 && (t.Tags&value.TagNull == 0 || len(t.Classes) == 1 && len(t.Classes[0]) > 1):
		class = "ReflectionUnionType"
	}
	return reflector(m, class, &typeRef{t})
}

// alternatives splits a union, in the order of getTypes.
func alternatives(t *bytecode.Type) (parts []*bytecode.Type) {
	for i := range t.Classes {
		parts = append(parts, &bytecode.Type{Classes: t.Classes[i : i+1]})
	}
	for _, special := range [...]bytecode.Special{bytecode.TypeStatic, bytecode.TypeCallable} {
		if t.Special&special != 0 {
			parts = append(parts, &bytecode.Type{Special: special})
		}
	}
	for _, tags := range [...]value.Tag{value.TagObject, value.TagArray, value.TagString, value.TagInt, value.TagFloat, value.TagBool, value.TagNull} {
		if t.Tags&tags != 0 {
			parts = append(parts, &bytecode.Type{Tags: t.Tags & tags})
		}
	}
	return parts
}

//php:method ReflectionType public function allowsNull(): ~bool
func (r *typeRef) allowsNull() bool { return r.t.Tags&value.TagNull != 0 }

//php:method ReflectionType public function __toString(): string
func (r *typeRef) toString() string {
	switch {
	case r.t.Special&bytecode.TypeIterable == 0:
		return r.t.String()
	case r.allowsNull():
		return "?iterable"
	}
	return "iterable"
}

//php:method ReflectionNamedType public function getName(): ~string
func (r *typeRef) name() string { return strings.TrimPrefix(r.toString(), "?") }

//php:method ReflectionNamedType public function isBuiltin(): ~bool
func (r *typeRef) isBuiltin() bool {
	return r.t.Special&bytecode.TypeIterable != 0 || len(r.t.Classes) == 0 && r.t.Special&bytecode.TypeStatic == 0
}

//php:method ReflectionUnionType public function getTypes(): array
func (r *typeRef) unionTypes(m *vm.VM) *value.Array {
	return listOf(m, slices.Values(alternatives(r.t)), func(t *bytecode.Type) value.Value { return newType(m, t).Value() })
}

//php:method ReflectionIntersectionType public function getTypes(): array
func (r *typeRef) intersectionTypes(m *vm.VM) *value.Array {
	return listOf(m, slices.Values(r.t.Classes[0]), func(name string) value.Value {
		return newType(m, &bytecode.Type{Classes: [][]string{{name}}}).Value()
	})
}
