package vm

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Check is a declared type, resolved for checking values.
type Check struct {
	Tags    value.Tag
	Decl    *bytecode.Type
	Classes [][]*Name
	scope   *Class
}

// NewCheck resolves t, which may be nil, in a class whose Parent is set.
func (e *Engine) NewCheck(t *bytecode.Type, scope *Class) *Check {
	if t == nil {
		return nil
	}
	c := &Check{Tags: t.Tags, Decl: t, scope: scope}
	for _, names := range t.Classes {
		group := make([]*Name, len(names))
		for i, name := range names {
			group[i] = e.ClassName(c.resolve(name))
		}
		c.Classes = append(c.Classes, group)
	}
	return c
}

func (c *Check) resolve(name string) string {
	switch {
	case c.scope == nil:
	case EqualFold(name, "self"):
		return c.scope.Name.View()
	case EqualFold(name, "parent") && c.scope.Parent != nil:
		return c.scope.Parent.Name.View()
	}
	return name
}

// describe prints the type with self, parent and static resolved.
func (c *Check) describe(called *Class) string {
	return c.Decl.Format(func(name string) string {
		if name == "static" && called != nil {
			return called.DisplayName()
		}
		name = c.resolve(name)
		if i := slices.Index([]byte(name), 0); i >= 0 {
			return name[:i]
		}
		return name
	})
}

// SoleClass gives the first class that is enough for an object to pass, or nil.
func (c *Check) SoleClass() *Name {
	for _, group := range c.Classes {
		if len(group) == 1 {
			return group[0]
		}
	}
	return nil
}

// Accepts reports whether v has the type as it is. Called is what static means.
func (vm *VM) Accepts(c *Check, v Value, called *Class) bool {
	if v.Is(c.Tags) {
		return true
	}
	if v.IsObject() {
		class := ClassOf(v.Obj())
		for _, group := range c.Classes {
			if !slices.ContainsFunc(group, func(n *Name) bool { return !vm.isA(class, n) }) {
				return true
			}
		}
		if c.Decl.Special&bytecode.TypeStatic != 0 && called != nil && class.Extends(called) {
			return true
		}
	}
	return c.Decl.Special&bytecode.TypeCallable != 0 && vm.IsCallable(v)
}

// Coerce makes the owned value *v have the type, if PHP's rules allow. It may
// warn, and on failure may have thrown.
func (vm *VM) Coerce(c *Check, v *Value, strict bool, called *Class) bool {
	if vm.Accepts(c, *v, called) {
		return true
	}
	held := v.Retain()
	converted := vm.CoerceScalar(c.Tags, held, strict)
	vm.Release(held)
	if converted.IsUndef() {
		return false
	}
	vm.Store(v, converted)
	return true
}

// CoerceScalar converts v to one of the scalar types, or gives Undef.
func (vm *VM) CoerceScalar(to value.Tag, v Value, strict bool) Value {
	switch {
	case v.IsInt() && to&value.TagFloat != 0:
		return value.Float(v.Number())
	case strict:
		return value.Undef
	case v.IsObject() && to&value.TagString != 0:
		return vm.objectString(v.Obj())
	case !v.Is(value.TagScalar):
		return value.Undef
	}
	if n := vm.coerceNumber(to, v); !n.IsUndef() || vm.exception != nil {
		return n
	}
	switch {
	case to&value.TagString != 0:
		return vm.ToString(v).Value()
	case to&value.TagBool == value.TagBool:
		return value.Bool(vm.ToBool(v))
	}
	return value.Undef
}

func (vm *VM) coerceNumber(to value.Tag, v Value) Value {
	n := v
	switch {
	case to&value.TagNumber == 0:
		return value.Undef
	case v.Is(value.TagBool):
		n = value.Int(vm.ToInt(v))
	case v.IsString():
		var kind value.Numeric
		if n, kind = value.ParseNumber(v.View()); kind != value.WhollyNumeric {
			return value.Undef
		}
	}
	switch f := n.Number(); {
	case n.Is(to):
		return n
	case n.IsInt():
		return value.Float(f)
	case !value.FitsInt(f):
		return value.Undef
	case f != math.Trunc(f):
		if vm.warnPrecision(v); vm.exception != nil {
			return value.Undef
		}
	}
	return value.Int(int64(n.Float()))
}

// TypeName names a value's type as most messages do: a class by its name.
func TypeName(v Value) string {
	if v = v.Deref(); v.IsObject() {
		return ClassOf(v.Obj()).DisplayName()
	}
	return v.TypeName()
}

// ValueName is TypeName, with true and false for bool, as in "..., true given".
func ValueName(v Value) string {
	switch v.Deref().Tag() {
	case value.TagTrue:
		return "true"
	case value.TagFalse:
		return "false"
	}
	return TypeName(v)
}

// checkProperty coerces *v for a property, or throws.
func (vm *VM) checkProperty(p *Property, v *Value, strict bool) bool {
	if p.Check == nil || vm.Coerce(p.Check, v, strict, nil) {
		return true
	}
	if vm.exception == nil {
		vm.failType("Cannot assign %s to property %s of type %s", ValueName(*v), p.FullName(), p.Check.Decl)
	}
	return false
}

// checkSlot coerces a variable in place. A reference that a typed property holds
// must have the type already.
func (vm *VM) checkSlot(c *Check, slot *Value, strict bool, called *Class) bool {
	if !slot.IsRef() {
		return vm.Coerce(c, slot, strict, called)
	}
	r := slot.Ref()
	if r.Types != 0 {
		return vm.Accepts(c, r.Val, called)
	}
	return vm.Coerce(c, &r.Val, strict, called)
}

// OldTypeNames has gettype's words, by the bit of the tag.
var OldTypeNames = func() (names [32]*value.String) {
	for tag, name := range map[value.Tag]string{
		value.TagNull: "NULL", value.TagFalse: "boolean", value.TagTrue: "boolean", value.TagInt: "integer", value.TagFloat: "double",
		value.TagString: "string", value.TagArray: "array", value.TagObject: "object", value.TagResource: "resource",
	} {
		names[bits.TrailingZeros32(uint32(tag))] = value.Intern(name)
	}
	return names
}()
