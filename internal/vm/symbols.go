package vm

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
)

// A symbol table maps variable names to values. While a frame uses it, the
// entries of that frame's locals point to their slots, so code keeps addressing
// them directly. An included file borrows the table of the frame that includes it.

// Globals lends the global symbol table.
func (vm *VM) Globals() *Array { return vm.globals }

// Symbols lends a frame's symbol table, making it if need be.
func (vm *VM) Symbols(f *Frame) *Array {
	if f.Flags&HasSymbols == 0 {
		locals := f.Func().namesOfLocals()
		symbols := vm.NewMap(len(locals))
		for i, name := range locals {
			if name != nil {
				vm.Set(symbols, name.Value(), value.Pointer(f.Slot(i)))
			}
		}
		f.symbols = value.Address(symbols)
		f.Flags |= HasSymbols
	}
	return value.At[Array](f.symbols)
}

// namesOfLocals has nil for a local without a name.
func (fn *Func) namesOfLocals() []*String {
	if fn.NumLocals == 0 {
		return nil
	}
	if known := fn.localNames.Load(); known != nil {
		return *known
	}
	names := make([]*String, fn.NumLocals)
	for i, name := range fn.Decl.Locals {
		if name != "" {
			names[i] = fn.engine.Literals.Intern(name)
		}
	}
	fn.localNames.Store(&names)
	return names
}

func entryTarget(entry *Value) *Value {
	if entry.Tag() == value.TagPointer {
		return value.Pointee[Value](*entry)
	}
	return entry
}

// Variable lends a variable of a symbol table, or gives Undef.
func Variable(symbols *Array, name *String) Value {
	if entry := symbols.FindString(name); entry != nil {
		return entryTarget(entry).Deref()
	}
	return value.Undef
}

// VariableSlot gives a variable's slot, defining it as null if need be.
func (vm *VM) VariableSlot(symbols *Array, name *String) *Value {
	slot := entryTarget(vm.Slot(symbols, name.Value()))
	*slot = orNull(*slot)
	return slot
}

// SetGlobal takes v and assigns it to a global variable.
func (vm *VM) SetGlobal(name string, v Value) {
	vm.Store(vm.VariableSlot(vm.globals, vm.Intern(name)).Target(), v)
}

// CopySymbols gives the defined variables as an array.
func (vm *VM) CopySymbols(symbols *Array) *Array {
	a := vm.NewMap(symbols.Len())
	for pos := symbols.Seek(0); pos < symbols.End(); pos = symbols.Seek(pos + 1) {
		switch name, v := symbols.KeyAt(pos), *entryTarget(symbols.SlotAt(pos)); {
		case v.IsUndef():
		case name.IsPlainKey():
			vm.AddFrom(a, symbols, pos, v.Copy())
		default:
			vm.Set(a, name.Str().Key(), v.Copy())
		}
	}
	return a
}

// attach moves the variables that f has locals for into its slots.
func (vm *VM) attach(f *Frame) {
	symbols := value.At[Array](f.symbols)
	for i, name := range f.Func().namesOfLocals() {
		if name == nil {
			continue
		}
		key, slot := name.Value(), f.Slot(i)
		entry := symbols.Find(key)
		if entry == nil {
			entry = vm.NewSlot(symbols, key)
		} else if from := entryTarget(entry); from != slot {
			*slot, *from = *from, value.Undef
		}
		*entry = value.Pointer(slot)
	}
}

// detach moves f's locals back into its symbol table.
func (vm *VM) detach(f *Frame) {
	symbols := value.At[Array](f.symbols)
	for i, name := range f.Func().namesOfLocals() {
		if name == nil {
			continue
		}
		if key, v := name.Value(), *f.Slot(i); v.IsUndef() {
			vm.Delete(symbols, key)
		} else {
			*vm.Slot(symbols, key), *f.Slot(i) = v, value.Undef
		}
	}
}

var superglobals = [...]string{"_GET", "_POST", "_COOKIE", "_FILES", "_SERVER", "_ENV", "_REQUEST"}

// ProvideRequestVariables defines the superglobals that exist before any use.
func (vm *VM) ProvideRequestVariables() {
	for _, name := range superglobals[:4] {
		vm.provideSuperglobal(vm.Intern(name))
	}
}

// RenewSuperglobals asks the host for them again, except for _ENV.
func (vm *VM) RenewSuperglobals() {
	for i, name := range superglobals {
		if name != "_ENV" && vm.life.superglobals>>i&1 != 0 {
			vm.SetGlobal(name, vm.Config.Superglobal(vm, name))
		}
	}
}

// Superglobal lends a superglobal such as _SERVER.
func (vm *VM) Superglobal(name string) Value {
	vm.provideSuperglobal(vm.Intern(name))
	return Variable(vm.globals, vm.Intern(name))
}

// SuperglobalBit is set in the VM once the superglobal of that name has been made. It is zero for other names.
func SuperglobalBit(name string) uint8 {
	if strings.HasPrefix(name, "_") {
		if i := slices.Index(superglobals[:], name); i >= 0 {
			return 1 << i
		}
	}
	return 0
}

// provideSuperglobal makes a superglobal at its first use.
func (vm *VM) provideSuperglobal(name *String) {
	bit := SuperglobalBit(name.View())
	if bit&^vm.life.superglobals == 0 {
		return
	}
	vm.life.superglobals |= bit
	i := bits.TrailingZeros8(bit)
	v := value.EmptyArray().Value()
	if provide := vm.Config.Superglobal; provide != nil {
		v = provide(vm, superglobals[i])
	}
	vm.SetGlobal(superglobals[i], v)
}
