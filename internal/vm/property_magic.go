package vm

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// __get, __set, __isset and __unset.

type magicKind uint8

const (
	inGet magicKind = iota
	inSet
	inIsset
	inUnset
)

// magicGuard notes a magic method that is running, so that it reaches the
// property itself.
type magicGuard struct {
	o    *Object
	name *String
	kind magicKind
}

func (vm *VM) guardIndex(a *propAccess, kind magicKind) int {
	for i, g := range slices.Backward(vm.guards) {
		if g.kind == kind && g.name.Equal(a.name) && (g.o == a.o || vm.RealInstance(g.o) == vm.RealInstance(a.o)) {
			return i
		}
	}
	return -1
}

// magicApplies reports whether method may stand in for the property. It does
// not for a typed property that was never set.
func (vm *VM) magicApplies(a *propAccess, method *Func, kind magicKind) bool {
	if method == nil || vm.guardIndex(a, kind) >= 0 {
		return false
	}
	slot := a.slot()
	return slot == nil || slot.Tag() != value.TagUninit
}

func (vm *VM) callMagic(a *propAccess, method *Func, kind magicKind, args ...Value) Value {
	vm.guards = append(vm.guards, magicGuard{a.o.Retain(), a.name.Retain(), kind})
	result, _ := vm.CallRef(&Callable{Func: method, This: a.o}, nil, args...)
	i, last := vm.guardIndex(a, kind), len(vm.guards)-1
	if i != last { // a fiber has switched
		copy(vm.guards[i:], vm.guards[i+1:])
	}
	vm.guards = vm.guards[:last]
	vm.ReleaseString(a.name)
	vm.Release(a.o.Value())
	return result
}

func (vm *VM) magicGet(a *propAccess, mode bytecode.Mode) Value {
	class := ClassOf(a.o)
	defer vm.Release(a.o.Retain().Value())
	v := vm.callMagic(a, class.Get, inGet, a.name.Value())
	if isPlaceMode(mode) && v.Is(value.TagAny&^value.TagObject) {
		vm.Raise(ENotice, "Indirect modification of overloaded property %s has no effect", a.fullName())
	}
	if v.IsUndef() || a.p == nil || a.p.Check == nil || vm.checkSlot(a.p.Check, &v, class.Get.Is(bytecode.StrictTypes), nil) {
		return v
	}
	if vm.exception == nil {
		vm.failType("Value of type %s returned from %s::__get() must be compatible with unset property %s of type %s",
			TypeName(v), class.DisplayName(), a.p.FullName(), a.p.Check.Decl)
	}
	return vm.Finish(v, ErrThrown)
}
