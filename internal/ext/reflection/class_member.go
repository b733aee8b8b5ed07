package reflection

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// ReflectionClass's access to methods, properties and constants.

//php:method ReflectionClass public function getConstructor(): ~?ReflectionMethod
func (r *class) constructor(m *vm.VM) *value.Object { return newMethod(m, r.c, r.c.Constructor, nil) }

func (r *class) namesInvoker(name string) bool {
	return isClosureClass(r.c) && vm.EqualFold(name, "__invoke")
}

//php:method ReflectionClass public function hasMethod(string $name): ~bool
func (r *class) hasMethod(name string) bool { return r.c.Method(name) != nil || r.namesInvoker(name) }

//php:method ReflectionClass public function getMethod(string $name): ~ReflectionMethod
func (r *class) method(m *vm.VM, name string) (*value.Object, error) {
	if r.namesInvoker(name) {
		return newMethod(m, r.c, invoker(m, r.object()), nil), nil
	}
	found, err := findMethod(m, r.c, nil, name)
	return newMethod(m, r.c, found.fn, nil), err
}

// ownMethods leaves out the parents' private methods.
func (r *class) ownMethods(m *vm.VM) (methods []*vm.Func) {
	for fn := range r.c.Methods() {
		if !isInvoker(fn) && (!fn.Is(bytecode.Private) || fn.Scope == r.c) {
			methods = append(methods, fn)
		}
	}
	if isClosureClass(r.c) {
		methods = append(methods, invoker(m, r.object()))
	}
	return methods
}

//php:method ReflectionClass public function getMethods(?int $filter = null): ~array
func (r *class) methods(m *vm.VM, filter vm.Opt[int64]) *value.Array {
	return listOf(m, slices.Values(r.ownMethods(m)), func(fn *vm.Func) value.Value {
		if !matches(fn.Flags, filter) {
			return value.Undef
		}
		return newMethod(m, r.c, fn, nil).Value()
	})
}

// ownProperty finds a property that is not private to a parent.
func ownProperty(c *vm.Class, name string) *vm.Property {
	if p := c.Property(name); p != nil && (!p.Is(bytecode.Private) || p.Class == c) {
		return p
	}
	return nil
}

func (r *class) ownProperties() []*vm.Property {
	return slices.DeleteFunc(slices.Collect(r.c.Properties()), func(p *vm.Property) bool { return p.Is(bytecode.Private) && p.Class != r.c })
}

// dynamicNames lists the undeclared properties of o, which may be nil.
func dynamicNames(m *vm.VM, o *value.Object) (names []string) {
	if o == nil {
		return nil
	}
	class, all := vm.ClassOf(o), m.RealInstance(o).Dynamic()
	if list := class.Handlers.Properties; list != nil {
		if custom := list(m, o, vm.ForVars); custom != nil {
			all = custom
			defer m.ReleaseArray(custom)
		}
	}
	for key := range cmp.Or(all, value.EmptyArray()).Entries() {
		if key.IsString() && !strings.HasPrefix(key.View(), "\x00") && ownProperty(class, key.View()) == nil {
			names = append(names, key.Str().String())
		}
	}
	return names
}

//php:method ReflectionClass public function hasProperty(string $name): ~bool
func (r *class) hasProperty(m *vm.VM, name *value.String) bool {
	if r.c.Property(name.View()) != nil || r.object() == nil {
		return ownProperty(r.c, name.View()) != nil
	}
	return m.HasProperty(r.object(), name, nil, vm.PropExists)
}

//php:method ReflectionClass public function getProperty(string $name): ~ReflectionProperty
func (r *class) property(m *vm.VM, name string) (*value.Object, error) {
	c := r.c
	if p := ownProperty(c, name); p != nil {
		return newProperty(m, p), nil
	}
	if slices.Contains(dynamicNames(m, r.object()), name) {
		return newDynamicProperty(m, c, name), nil
	}
	if className, rest, qualified := strings.Cut(name, "::"); qualified {
		var err error
		if c, err = loadClass(m, "Class", vm.Lower(className), -1); err != nil {
			return nil, err
		}
		if name = rest; !r.c.Extends(c) {
			return nil, failWith(m, -1, "Fully qualified property name %s::$%s does not specify a base class of %s", c.DisplayName(), name, r.c.DisplayName())
		}
		if p := ownProperty(c, name); p != nil {
			return newProperty(m, p), nil
		}
	}
	return nil, fail(m, "Property %s::$%s does not exist", c.DisplayName(), name)
}

//php:method ReflectionClass public function getProperties(?int $filter = null): ~array
func (r *class) properties(m *vm.VM, filter vm.Opt[int64]) *value.Array {
	list := m.NewArray(0)
	for _, p := range r.ownProperties() {
		if matches(p.Flags, filter) {
			m.Append(list, newProperty(m, p).Value())
		}
	}
	if matches(bytecode.Public, filter) {
		for _, name := range dynamicNames(m, r.object()) {
			m.Append(list, newDynamicProperty(m, r.c, name).Value())
		}
	}
	return list
}

//php:method ReflectionClass public function hasConstant(string $name): ~bool
func (r *class) hasConstant(name string) bool { return r.c.Constant(name) != nil }

//php:method ReflectionClass public function getConstants(?int $filter = null): ~array
func (r *class) constants(m *vm.VM, filter vm.Opt[int64]) (*value.Array, error) {
	all := m.NewMap(0)
	for k := range r.c.Constants() {
		v, err := m.ConstValue(k)
		if err != nil {
			return all, err
		}
		if matches(k.Flags, filter) {
			m.Set(all, k.Name.Value(), v.Retain())
		}
	}
	return all, nil
}

//php:method ReflectionClass public function getReflectionConstants(?int $filter = null): ~array
func (r *class) reflectionConstants(m *vm.VM, filter vm.Opt[int64]) *value.Array {
	return listOf(m, r.c.Constants(), func(k *vm.ClassConst) value.Value {
		if !matches(k.Flags, filter) {
			return value.Undef
		}
		return newClassConstant(m, "ReflectionClassConstant", k).Value()
	})
}

//php:method ReflectionClass public function getConstant(string $name): ~mixed
func (r *class) constant(m *vm.VM, name string) (value.Value, error) {
	all, err := r.constants(m, vm.Opt[int64]{})
	defer m.ReleaseArray(all)
	v := all.GetStr(name)
	if v.IsUndef() && err == nil {
		m.Raise(vm.EDeprecated, "ReflectionClass::getConstant() for a non-existent constant is deprecated, use ReflectionClass::hasConstant() to check if the constant exists")
		v = value.False
	}
	return v.Retain(), err
}

//php:method ReflectionClass public function getReflectionConstant(string $name): ~ReflectionClassConstant|false
func (r *class) reflectionConstant(m *vm.VM, name string) *value.Object {
	if k := r.c.Constant(name); k != nil {
		return newClassConstant(m, "ReflectionClassConstant", k)
	}
	return nil
}

//php:method ReflectionClass public function getStaticProperties(): ~array
func (r *class) staticProperties(m *vm.VM) (*value.Array, error) {
	if err := m.InitClass(r.c); err != nil {
		return nil, err
	}
	all := m.NewMap(0)
	for _, p := range r.ownProperties() {
		if slot := r.staticSlot(m, p); slot != nil && slot.Exists() {
			m.Set(all, p.Name.Value(), slot.Deref().Retain())
		}
	}
	return all, nil
}

// staticSlot gives the storage of p, unless p is nil or not static, or it threw.
func (r *class) staticSlot(m *vm.VM, p *vm.Property) *value.Value {
	if m.InitClass(r.c) != nil || p == nil || !p.Is(bytecode.Static) {
		return nil
	}
	slot, _ := m.StaticSlot(r.c, p)
	return slot
}

//php:method ReflectionClass public function getStaticPropertyValue(string $name, mixed $default = UNKNOWN): ~mixed
func (r *class) staticValue(m *vm.VM, name string, fallback value.Value) (value.Value, error) {
	p := ownProperty(r.c, name)
	switch slot := r.staticSlot(m, p); {
	case slot != nil && slot.Exists():
		return slot.Deref().Retain(), nil
	case !fallback.IsUndef():
		return fallback.Retain(), m.Err()
	case slot != nil:
		return value.Undef, m.Throw("Error", "Typed property %s must not be accessed before initialization", p.FullName())
	}
	return value.Undef, fail(m, "Property %s::$%s does not exist", r.c.DisplayName(), name)
}

//php:method ReflectionClass public function setStaticPropertyValue(string $name, mixed $value): ~void
func (r *class) setStaticValue(m *vm.VM, name string, v value.Value) error {
	p := ownProperty(r.c, name)
	if r.staticSlot(m, p) == nil {
		return fail(m, "Class %s does not have a property named %s", r.c.DisplayName(), name)
	}
	return m.WriteStatic(p, v)
}

//php:method ReflectionClass public function getDefaultProperties(): ~array
func (r *class) defaultProperties(m *vm.VM) (*value.Array, error) {
	if err := m.InitClass(r.c); err != nil {
		return nil, err
	}
	all := m.NewMap(0)
	for _, static := range [...]bool{true, false} {
		for _, p := range r.ownProperties() {
			if p.Is(bytecode.Static) != static || !hasDefault(p) {
				continue
			}
			v, err := m.DefaultOf(p)
			if err != nil {
				return all, err
			}
			m.Set(all, p.Name.Value(), v)
		}
	}
	return all, nil
}
