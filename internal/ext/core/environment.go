package core

import (
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// This file tells a script what is defined and loaded.

//php:func zend_version(): string
func zendVersion() string { return ZendVersion }

//php:func define(string $constant_name, mixed $value, bool $case_insensitive = false): bool
func define(m *vm.VM, name *value.String, v value.Value, ignoreCase bool) (bool, error) {
	if strings.Contains(name.View(), "::") {
		return false, m.ValueError(1, "cannot be a class constant")
	}
	if ignoreCase {
		m.Warn("Argument #3 ($case_insensitive) is ignored since declaration of case-insensitive constants is no longer supported")
	}
	v, err := withoutReferences(m, v)
	if err != nil {
		return false, err
	}
	return m.Define(name, v, nil), nil
}

// withoutReferences copies an array, so that nothing can change it afterwards.
func withoutReferences(m *vm.VM, v value.Value) (value.Value, error) {
	if !v.IsArray() || v.RefCount() < 0 {
		return v.Retain(), nil
	}
	if !v.Arr().Enter() {
		return value.Undef, m.ValueError(2, "cannot be a recursive array")
	}
	defer v.Arr().Leave()
	if err := m.Descend(); err != nil {
		return value.Undef, err
	}
	defer m.Ascend()
	plain := m.Dup(v.Arr())
	for _, slot := range plain.Entries() {
		element, err := withoutReferences(m, slot.Deref())
		if err != nil {
			m.ReleaseArray(plain)
			return value.Undef, err
		}
		m.Store(slot, element)
	}
	return plain.Value(), nil
}

//php:func defined(string $constant_name): bool
//php:remembers
func defined(m *vm.VM, name string) (bool, error) {
	at := bytescan.LastIndex(name, "::")
	if at < 0 {
		v, _ := m.ConstantValue(name)
		if m.IsSteady(name, v) {
			m.Settled(!v.IsUndef())
		}
		return !v.IsUndef(), nil
	}
	var class *vm.Class
	if word := vm.Lower(name[:at]); word == "self" || word == "parent" || word == "static" {
		class, _ = m.ResolveClass(word)
	} else {
		class = m.LoadClass(name[:at])
	}
	if class == nil {
		return false, m.Err()
	}
	k := class.Constant(name[at+2:])
	if k == nil || !k.VisibleFrom(m.Scope()) || class.Kind == bytecode.KindTrait {
		return false, nil
	}
	_, err := m.ConstValue(k)
	return true, err
}

//php:func get_defined_constants(bool $categorize = false): array
func getDefinedConstants(m *vm.VM, categorize bool) *value.Array {
	all := m.NewMap(0)
	add := func(category string, c *vm.Constant) {
		group := all
		if categorize {
			slot := m.Slot(all, value.Literal(category))
			if slot.IsNull() {
				*slot = m.NewMap(0).Value()
			}
			group = slot.Arr()
		}
		m.SetStr(group, c.Name, c.Value.Retain())
	}
	for _, name := range [...]string{"TRUE", "FALSE", "NULL"} {
		add("Core", m.FindConstant(name))
	}
	for _, x := range m.Engine.Extensions {
		for _, c := range x.Consts {
			if found := m.FindConstant(c.Name); found != nil {
				add(x.Name, found)
			}
		}
	}
	for c := range m.UserConstants() {
		add("user", c)
	}
	return all
}

//php:func get_included_files(): array
//php:alias get_required_files
func getIncludedFiles(m *vm.VM) *value.Array {
	list := m.NewArray(0)
	for path := range m.IncludedFiles() {
		m.Append(list, m.Str(path))
	}
	return list
}

//php:func get_resource_type($resource): string
func getResourceType(m *vm.VM, r *value.Resource) string { return m.ResourceType(r) }

//php:func get_resource_id($resource): int
func getResourceID(r *value.Resource) int64 { return r.ID }

var resourceTypes = [...]string{"Unknown", "stream", "persistent stream", "stream filter", "stream-context", "process", "userfilter.bucket", "userfilter.bucket brigade"}

//php:func get_resources(?string $type = null): array
func getResources(m *vm.VM, kind vm.Opt[string]) (*value.Array, error) {
	list := m.NewMap(0)
	for r := range m.Resources() {
		if !kind.Set || kind.Val == m.ResourceType(r) {
			m.SetInt(list, r.ID, r.Value().Retain())
		}
	}
	if kind.Set && list.Len() == 0 && !slices.Contains(resourceTypes[:], kind.Val) {
		return list, m.ValueError(1, "must be a valid resource type")
	}
	return list, nil
}

// ExtensionNames lists the extensions, each once.
func ExtensionNames(e *vm.Engine) (names []string) {
	for _, x := range e.Extensions {
		if !x.Partial && !slices.Contains(names, x.Name) {
			names = append(names, x.Name)
		}
	}
	return names
}

//php:func get_loaded_extensions(bool $zend_extensions = false): array
func getLoadedExtensions(m *vm.VM, zendOnly bool) *value.Array {
	list := m.NewArray(0)
	for _, name := range ExtensionNames(m.Engine) {
		if !zendOnly || strings.HasPrefix(name, "Zend ") {
			m.Append(list, m.Str(name))
		}
	}
	return list
}

//php:func extension_loaded(string $extension): bool
func extensionLoaded(m *vm.VM, name string) bool { return m.Engine.HasExtension(name) }

//php:func get_extension_funcs(string $extension): array|false
func getExtensionFuncs(m *vm.VM, name string) *value.Array {
	if vm.EqualFold(name, "zend") {
		name = "Core"
	}
	list := m.NewArray(0)
	for _, x := range m.Engine.Extensions {
		if vm.EqualFold(x.Name, name) {
			addFunctionNames(m, list, x)
		}
	}
	if list.Len() == 0 {
		m.ReleaseArray(list)
		return nil
	}
	return list
}
