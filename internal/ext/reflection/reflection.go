// Package reflection is PHP's Reflection extension. Each reflector keeps the
// engine's record of its subject as its state.
//
//php:extension Reflection
package reflection

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class ReflectionException extends Exception

//php:class interface Reflector extends Stringable

//php:class class Reflection

// The slots of a reflector's properties.
const (
	nameSlot = iota
	classSlot
)

var handlers = vm.Handlers{NoClone: true, NotSerializable: true, WriteProp: refuseRenaming}

var sealedHandlers = vm.Handlers{NoClone: true, NotSerializable: true, NoDynamic: true, WriteProp: refuseRenaming}

func refuseRenaming(m *vm.VM, o *value.Object, name *value.String, _ value.Value) bool {
	class, text := vm.ClassOf(o), name.View()
	if text != "name" && text != "class" || class.Property(text) == nil {
		return false
	}
	_ = fail(m, "Cannot set read-only property %s::$%s", class.DisplayName(), text)
	return true
}

func fail(m *vm.VM, format string, args ...any) error { return failWith(m, 0, format, args...) }

func failWith(m *vm.VM, code int64, format string, args ...any) error {
	if m.Err() != nil {
		return vm.ErrThrown
	}
	return m.ThrowObject(m.NewThrowable("ReflectionException", fmt.Sprintf(format, args...), code))
}

// constructed refuses a reflector whose constructor has not run.
func constructed(m *vm.VM, ok bool) error {
	if ok {
		return nil
	}
	return m.Throw("Error", "Internal error: Failed to retrieve the reflection object")
}

// reflector makes an object of a class, with its state and its properties.
func reflector[T any](m *vm.VM, class string, state *T, names ...*value.String) *value.Object {
	o := m.NewObject(class)
	*vm.StateOf[T](m, o) = *state
	label(m, o, names...)
	return o
}

// label sets a reflector's name and, if it has one, its class.
func label(m *vm.VM, o *value.Object, names ...*value.String) {
	for i, name := range names {
		m.Store(o.Slot(nameSlot+i).Target(), name.Value().Retain())
	}
}

//php:method ReflectionFunctionAbstract private function __clone(): void
//php:method ReflectionClass private function __clone(): void
//php:method ReflectionProperty private function __clone(): void
//php:method ReflectionClassConstant private function __clone(): void
//php:method ReflectionParameter private function __clone(): void
//php:method ReflectionType private function __clone(): void
//php:method ReflectionExtension private function __clone(): void
//php:method ReflectionZendExtension private function __clone(): void
func refuseClone(m *vm.VM) error { return fail(m, "Cannot clone object using __clone()") }

//php:method Reflection public static function getModifierNames(int $modifiers): ~array
func modifierNames(m *vm.VM, modifiers int64) *value.Array {
	flags := bytecode.Flags(modifiers) &^ bytecode.PublicSet
	if flags.Has(readonlyClass) {
		flags |= bytecode.Readonly
	}
	return listOf(m, slices.Values(modifierWords(flags)), value.Literal)
}

// readonlyClass is ReflectionClass::IS_READONLY.
const readonlyClass = 1 << 16

func modifierWords(flags bytecode.Flags) (words []string) {
	add := func(mask, flag bytecode.Flags, word string) {
		if flags&(mask|flag) == flag {
			words = append(words, word)
		}
	}
	add(0, bytecode.Abstract, "abstract")
	add(0, bytecode.Final, "final")
	add(0, bytecode.Virtual, "virtual")
	add(bytecode.Visibility, bytecode.Public, "public")
	add(bytecode.Visibility, bytecode.Protected, "protected")
	add(bytecode.Visibility, bytecode.Private, "private")
	add(bytecode.SetVisibility, bytecode.ProtectedSet, "protected(set)")
	add(bytecode.SetVisibility, bytecode.PrivateSet, "private(set)")
	add(0, bytecode.Static, "static")
	add(0, bytecode.Readonly, "readonly")
	return words
}

// listOf makes a list of what convert gives for each item, leaving out Undef.
func listOf[T any](m *vm.VM, items iter.Seq[T], convert func(T) value.Value) *value.Array {
	list := m.NewArray(0)
	for item := range items {
		if v := convert(item); !v.IsUndef() {
			m.Append(list, v)
		}
	}
	return list
}

// matches applies the filter of getMethods and its kin.
func matches(flags bytecode.Flags, filter vm.Opt[int64]) bool {
	return int64(flags&(bytecode.Promoted-1))&filter.Or(-1) != 0
}

// textOrFalse gives text that lives as long as the engine, or false for none.
func textOrFalse(m *vm.VM, text string) value.Value {
	if text == "" {
		return value.False
	}
	return m.Str(text)
}

func lineOrFalse(unit *bytecode.Unit, line int32) value.Value {
	if unit.Path == "" {
		return value.False
	}
	return value.Int(line)
}

// splitName separates a name from its namespace.
func splitName(name string) (namespace, short string) {
	if i := strings.LastIndexByte(name, '\\'); i > 0 {
		return name[:i], name[i+1:]
	}
	return "", name
}

// held is a value that a reflector keeps alive.
type held struct{ value value.Value }

func (*held) Reusable() {}

func (h *held) hold(m *vm.VM, v value.Value) { m.Store(&h.value, v.Retain()) }

func (h *held) object() *value.Object { return vm.OrNil[value.Object](h.value, value.TagObject) }

func (h *held) Free(m *vm.VM) { m.Store(&h.value, value.Undef) }

func (h *held) Trace(visit func(value.Value)) { visit(h.value) }

func objectValue(o *value.Object) value.Value { return vm.OrElse(o, value.TagObject, value.Undef) }

// classOf gives the class of an object, or the one that a string names.
func classOf(m *vm.VM, subject value.Value, code int64) (*vm.Class, error) {
	if subject.IsObject() {
		return vm.ClassOf(subject.Obj()), nil
	}
	return loadClass(m, "Class", subject.View(), code)
}

func loadClass(m *vm.VM, kind, name string, code int64) (*vm.Class, error) {
	if c := m.LoadClass(name); c != nil {
		return c, nil
	}
	return nil, failWith(m, code, `%s "%s" does not exist`, kind, name)
}
