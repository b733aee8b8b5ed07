package reflection

import (
	"cmp"
	"slices"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class ReflectionExtension implements Reflector
//php:member public string $name
//php:handlers handlers

//php:class class ReflectionZendExtension implements Reflector
//php:member public string $name
//php:handlers handlers

// extension is all the packages that share a name.
type extension struct{ parts []*vm.Extension }

//php:guard
func (r *extension) ready(m *vm.VM) error { return constructed(m, r.parts != nil) }

func partsOf(m *vm.VM, name string) (parts []*vm.Extension) {
	for _, x := range m.Engine.Extensions {
		if vm.EqualFold(x.Name, name) {
			parts = append(parts, x)
		}
	}
	return parts
}

func newExtension(m *vm.VM, x *vm.Extension) *value.Object {
	if x == nil {
		return nil
	}
	return reflector(m, "ReflectionExtension", &extension{partsOf(m, x.Name)}, value.Intern(x.Name))
}

func extensionName(x *vm.Extension) value.Value {
	if x == nil {
		return value.False
	}
	return value.Literal(x.Name)
}

//php:method ReflectionExtension public function __construct(string $name)
func (r *extension) construct(m *vm.VM, this *value.Object, name string) error {
	if r.parts = partsOf(m, name); r.parts == nil {
		return fail(m, `Extension "%s" does not exist`, name)
	}
	label(m, this, value.Intern(r.name()))
	return nil
}

//php:method ReflectionExtension public function __toString(): string
func (r *extension) toString(m *vm.VM) string {
	p := printer{m: m}
	p.extension(r)
	return p.String()
}

//php:method ReflectionExtension public function getName(): ~string
func (r *extension) name() string { return r.parts[0].Name }

// Every extension is built in, so it has PHP's version.
//
//php:method ReflectionExtension public function getVersion(): ~?string
func (r *extension) version(m *vm.VM) string { return m.GoString(m.FindConstant("PHP_VERSION").Value) }

func (r *extension) funcs(m *vm.VM) (list []*vm.Func) {
	for _, x := range r.parts {
		for _, f := range x.Funcs {
			if fn := m.FindFunc(f.Name); fn != nil && fn.Builtin != nil {
				list = append(list, fn)
			}
		}
	}
	return list
}

func (r *extension) classes(m *vm.VM) (list []*vm.Class) {
	for _, x := range r.parts {
		for _, c := range x.Classes {
			if c.AliasOf == "" {
				list = append(list, m.BuiltinClass(c.Key))
			}
		}
	}
	return list
}

func (r *extension) constants(m *vm.VM) (list []*vm.Constant) {
	for _, x := range r.parts {
		for _, c := range x.Consts {
			if found := m.FindConstant(c.Name); found != nil {
				list = append(list, found)
			}
		}
	}
	return list
}

func (r *extension) settings() (list []vm.Setting) {
	for _, x := range r.parts {
		list = append(list, slices.Concat(x.Settings...)...)
	}
	return list
}

//php:method ReflectionExtension public function getFunctions(): ~array
func (r *extension) getFunctions(m *vm.VM) *value.Array {
	all := m.NewMap(0)
	for _, fn := range r.funcs(m) {
		m.Set(all, fn.Name.Value(), newFunction(m, fn, nil).Value())
	}
	return all
}

//php:method ReflectionExtension public function getConstants(): ~array
func (r *extension) getConstants(m *vm.VM) *value.Array {
	all := m.NewMap(0)
	for _, c := range r.constants(m) {
		m.SetStr(all, c.Name, c.Value.Retain())
	}
	return all
}

//php:method ReflectionExtension public function getINIEntries(): ~array
func (r *extension) getSettings(m *vm.VM) *value.Array {
	all := m.NewMap(0)
	for _, s := range r.settings() {
		if text := m.INI(s.Name); text == "" && s.Unset {
			m.SetStr(all, s.Name, value.Null)
		} else {
			m.SetStr(all, s.Name, m.Str(text))
		}
	}
	return all
}

//php:method ReflectionExtension public function getClasses(): ~array
func (r *extension) getClasses(m *vm.VM) *value.Array { return byName(m, r.classes(m)) }

//php:method ReflectionExtension public function getClassNames(): ~array
func (r *extension) getClassNames(m *vm.VM) *value.Array { return namesOf(m, r.classes(m)) }

// Extensions are neither loaded nor unloaded, so none has to name another.
//
//php:method ReflectionExtension public function getDependencies(): ~array
func (r *extension) dependencies() *value.Array { return value.EmptyArray() }

//php:method ReflectionExtension public function info(): ~void
func (r *extension) info(m *vm.VM) {
	p := printer{m: m}
	p.add("\n%s\n\n%[1]s => enabled\n", r.name())
	for i, s := range r.settings() {
		if i == 0 {
			p.add("\nDirective => Local Value => Master Value\n")
		}
		p.add("%s => %s => %s\n", s.Name, cmp.Or(m.INI(s.Name), "no value"), cmp.Or(m.Engine.Settings[s.Name], s.Default, "no value"))
	}
	m.Echo(p.String())
}

//php:method ReflectionExtension public function isPersistent(): ~bool
func (r *extension) isPersistent() bool { return true }

//php:method ReflectionExtension public function isTemporary(): ~bool
func (r *extension) isTemporary() bool { return false }

// There are no Zend extensions, so no reflector of one can be constructed.
//
//php:method ReflectionZendExtension public function __construct(string $name)
func constructZendExtension(m *vm.VM, name string) error {
	return fail(m, `Zend Extension "%s" does not exist`, name)
}

//php:method ReflectionZendExtension public function __toString(): string
//php:method ReflectionZendExtension public function getName(): ~string
//php:method ReflectionZendExtension public function getVersion(): ~string
//php:method ReflectionZendExtension public function getAuthor(): ~string
//php:method ReflectionZendExtension public function getURL(): ~string
//php:method ReflectionZendExtension public function getCopyright(): ~string
func describeZendExtension(m *vm.VM) error { return constructed(m, false) }
