package vm

import (
	"iter"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

type autoloadState struct {
	load    func(vm *VM, name *String)
	loading []*String
}

// SetAutoloader installs the function that tries to declare a missing class.
func (vm *VM) SetAutoloader(load func(vm *VM, name *String)) { vm.autoload.load = load }

// FindClass gives the declared class of that name, or nil. It does not autoload.
func (vm *VM) FindClass(name string) *Class {
	name = trimRoot(name)
	n, hash := vm.Engine.findName(classNames, name)
	if n != nil {
		return vm.named(n)
	} else if c := vm.computedAlias(name); c != nil {
		return c
	}
	return vm.builtinClass(name, hash)
}

// BuiltinClass gives a builtin class that must exist.
func (vm *VM) BuiltinClass(name string) *Class {
	c := vm.builtinClass(name, hashName(name))
	if c == nil {
		panic("tusker: no builtin class " + name)
	}
	return c
}

// InstanceOf reports whether v is an instance of the named builtin class.
func (vm *VM) InstanceOf(v Value, class string) bool {
	return v.IsObject() && ClassOf(v.Obj()).Extends(vm.BuiltinClass(class))
}

// LoadClass is FindClass with autoloading, which may throw.
func (vm *VM) LoadClass(name string) *Class {
	if c := vm.FindClass(name); c != nil {
		return c
	}
	if name = trimRoot(name); vm.autoload.load == nil || !isLoadable(name) {
		return nil
	}
	s := vm.NewString(name)
	vm.autoloadClass(s)
	c := vm.FindClass(s.View())
	vm.ReleaseString(s)
	return c
}

// loadNamed is LoadClass for a name that the code spells as text.
func (vm *VM) loadNamed(n *Name, text *String) *Class {
	if !n.loadable {
		return vm.LoadClass(text.View())
	}
	if vm.named(n) == nil && vm.autoload.load != nil {
		vm.autoloadClass(text)
	}
	return vm.named(n)
}

func (vm *VM) autoloadClass(name *String) {
	a := &vm.autoload
	if slices.ContainsFunc(a.loading, func(s *String) bool { return EqualFold(s.View(), name.View()) }) || vm.links.find(name.View()) != nil {
		return
	}
	a.loading = append(a.loading, name)
	vm.WithoutException(func() { a.load(vm, name) })
	a.loading = slices.DeleteFunc(a.loading, func(s *String) bool { return s == name })
}

func isLoadable(name string) bool { return name != "" && !strings.ContainsFunc(name, notInClassName) }

func notInClassName(r rune) bool {
	return r < 0x80 && r != '_' && r != '\\' && uint(r-'0') > 9 && uint(r|0x20-'a') >= 26
}

// NeedClass is LoadClass, and throws if there is no such class.
func (vm *VM) NeedClass(name string) (*Class, error) {
	if c := vm.LoadClass(name); c != nil {
		return c, nil
	}
	return nil, vm.missingClass(name)
}

func (vm *VM) missingClass(name string) error {
	if vm.exception != nil {
		return ErrThrown
	}
	return vm.Throw("Error", `Class "%s" not found`, trimRoot(name))
}

// NumClasses counts the classes that the script has declared or aliased.
func (vm *VM) NumClasses() int { return len(vm.classes) }

// UserClasses yields the classes that the script has declared or aliased, under
// their folded names.
func (vm *VM) UserClasses() iter.Seq2[string, *Class] {
	return func(yield func(string, *Class) bool) {
		aliases := 0
		for _, n := range vm.classes {
			var more bool
			if n != nil {
				more = yield(n.Key, vm.named(n))
			} else {
				more = yield(vm.aliases.KeyAt(aliases).View(), value.Pointee[Class](*vm.aliases.SlotAt(aliases)))
				aliases++
			}
			if !more {
				return
			}
		}
	}
}

// nameClass makes a free name mean a class. Its slot is given too, which spares a cache miss.
func (vm *VM) nameClass(n *Name, s Slot, c *Class) {
	*vm.word(s) = value.Address(c)
	vm.classes = append(vm.classes, n)
}

// named gives the class that a name means in this VM, without autoloading.
func (vm *VM) named(n *Name) *Class {
	if w := *vm.word(n.Slot); w != 0 {
		return value.At[Class](w)
	} else if c := vm.computedAlias(n.Key); c != nil {
		*vm.word(n.Slot) = value.Address(c)
		return c
	} else if n.noBuiltin.Load() {
		return nil
	}
	if name := trimRoot(n.Key); name != n.Key {
		return vm.FindClass(name)
	}
	c := vm.builtinClass(n.Key, hashName(n.Key))
	if c == nil {
		n.noBuiltin.Store(true)
		return nil
	}
	*vm.word(n.Slot) = value.Address(c)
	vm.share(wordPreset(n.Slot, value.Address(c)), nil)
	return c
}

// isA is instanceof against a name, aliases included.
func (vm *VM) isA(c *Class, n *Name) bool {
	if c.Is(n) {
		return true
	}
	if n.Aliased.Load() == 0 {
		return false
	}
	target := vm.named(n)
	return target != nil && c.Extends(target)
}

var scopeWords = [...]string{bytecode.ScopeSelf: "self", bytecode.ScopeParent: "parent", bytecode.ScopeStatic: "static"}

func scopeWord(name string) int {
	return slices.IndexFunc(scopeWords[:], func(word string) bool { return EqualFold(word, name) })
}

// scopeClass resolves self, parent or static. On failure it gives the reason,
// which follows a verb in the message.
func scopeClass(f *Frame, which int) (*Class, string) {
	switch {
	case f == nil || f.Func().Scope == nil:
		return nil, `"` + scopeWords[which] + `" when no class scope is active`
	case which == bytecode.ScopeSelf:
		return f.Func().Scope, ""
	case which == bytecode.ScopeStatic && f.CalledClass() != nil:
		return f.CalledClass(), ""
	case which == bytecode.ScopeStatic:
		return f.Func().Scope, ""
	case f.Func().Scope.Parent == nil:
		return nil, `"parent" when current class scope has no parent`
	}
	return f.Func().Scope.Parent, ""
}

// ResolveClass is NeedClass that also knows self, parent and static.
func (vm *VM) ResolveClass(name string) (*Class, error) {
	which := scopeWord(name)
	if which < 0 {
		return vm.NeedClass(name)
	}
	c, problem := scopeClass(vm.scopeFrame(), which)
	if c == nil {
		return nil, vm.Throw("Error", "Cannot access %s", problem)
	}
	return c, nil
}

// classOperand resolves a class operand, or throws and gives nil.
func (vm *VM) classOperand(f *Frame, in *bytecode.Instr, o bytecode.Operand) *Class {
	switch o.Kind() {
	case bytecode.Const:
		n, text := f.Func().sites[in.PC].Name(), f.Func().Decl.Consts[o.Index()].Str()
		c := vm.loadNamed(n, text)
		if *vm.word(n.Slot) = value.Address(c); c == nil {
			_ = vm.missingClass(text.View())
		}
		return c
	case bytecode.Scope:
		c, problem := scopeClass(f, o.Index())
		if c == nil {
			vm.fail("Cannot access %s", problem)
		}
		return c
	}
	return value.Pointee[Class](*f.at(o))
}
