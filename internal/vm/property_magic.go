package vm

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// __get, __set, __isset and __unset.

// MagicKind tells the four methods apart.
type MagicKind uint8

const (
	inGet MagicKind = iota
	inSet
	inIsset
	inUnset
)

// magicGuard notes a magic method that is running, so that it reaches the
// property itself.
type magicGuard struct {
	o    *Object
	name *String
	kind MagicKind
	key  guardKey // if it is counted
	deep bool
}

// magicGuards lists the running magic methods. Those beyond the first few are also
// counted by key, so that deep recursion need not search the list.
type magicGuards struct {
	list []magicGuard
	deep map[guardKey]int
}

const shallowGuards = 16

// guardKey has no object for a lazy one, whose real instance may change.
type guardKey struct {
	o    *Object
	hash uint32
}

func (vm *VM) guarded(a *propAccess, kind MagicKind) bool {
	list := vm.guards.list
	if deep := vm.guards.deep; len(deep) == 0 || deep[guardKey{vm.RealInstance(a.o), a.name.Hash()}]+deep[guardKey{nil, a.name.Hash()}] == 0 {
		list = list[:min(len(list), shallowGuards)]
	}
	for i := range list {
		if g := &list[i]; g.kind == kind && g.name.Equal(a.name) && (g.o == a.o || vm.RealInstance(g.o) == vm.RealInstance(a.o)) {
			return true
		}
	}
	return false
}

func (g *magicGuards) count(key guardKey, change int) {
	if g.deep == nil {
		g.deep = map[guardKey]int{}
	}
	if g.deep[key] += change; g.deep[key] == 0 {
		delete(g.deep, key)
	}
}

// magicApplies reports whether method may stand in for the property. It does
// not for a typed property that was never set.
func (vm *VM) magicApplies(a *propAccess, method *Func, kind MagicKind) bool {
	if method == nil || vm.guarded(a, kind) {
		return false
	}
	slot := a.slot()
	return slot == nil || slot.Tag() != value.TagUninit
}

// EnterMagic notes that a magic method starts. The caller holds o and name until LeaveMagic.
func (vm *VM) EnterMagic(o *Object, name *String, kind MagicKind) {
	guards := &vm.guards
	guards.list = append(guards.list, magicGuard{o: o, name: name, kind: kind})
	if len(guards.list) > shallowGuards {
		g := &guards.list[len(guards.list)-1]
		if g.deep, g.key.hash = true, name.Hash(); o.Flags&value.ObjectLazy == 0 {
			g.key.o = o
		}
		guards.count(g.key, 1)
	}
}

// LeaveMagic undoes EnterMagic.
func (vm *VM) LeaveMagic(o *Object, name *String, kind MagicKind) {
	guards := &vm.guards
	for i := len(guards.list) - 1; i >= 0; i-- { // it is the last, unless a fiber has switched
		if g := &guards.list[i]; g.o == o && g.name == name && g.kind == kind {
			if g.deep {
				guards.count(g.key, -1)
			}
			for ; i+1 < len(guards.list); i++ {
				guards.list[i] = guards.list[i+1]
			}
			guards.list = guards.list[:i]
			return
		}
	}
}

func (vm *VM) callMagic(a *propAccess, method *Func, kind MagicKind, args ...Value) Value {
	vm.EnterMagic(a.o.Retain(), a.name.Retain(), kind)
	result, _ := vm.CallRef(&Callable{Func: method, This: a.o}, nil, args...)
	vm.LeaveMagic(a.o, a.name, kind)
	vm.ReleaseString(a.name)
	vm.Release(a.o.Value())
	return result
}

// MagicFor gives the kind of access that FetchProp, AssignProp or IssetProp makes.
func MagicFor(op bytecode.Op) MagicKind {
	switch op {
	case bytecode.AssignProp:
		return inSet
	case bytecode.IssetProp:
		return inIsset
	}
	return inGet
}

// StandIn gives the hook or the magic method whose plain call is all that an access from fn comes down to, or nil.
func (vm *VM) StandIn(fn *Func, o *Object, name *String, kind MagicKind) *Func {
	class := ClassOf(o)
	if h := class.Handlers; h.ReadProp != nil || h.WriteProp != nil || h.HasProp != nil {
		return nil
	}
	switch p, _ := vm.lookUpProperty(class, name, fn.Scope); {
	case p == nil:
		if table := o.Dynamic(); (table == nil || table.FindString(name) == nil) && (len(vm.guards.list) == 0 || !vm.guarded(&propAccess{o: o, name: name}, kind)) {
			return plainMethod([...]*Func{inGet: class.Get, inSet: class.Set, inIsset: class.Isset}[kind])
		}
	case fn.Hooked != nil && fn.Hooked.Prototype == p.Prototype:
	case kind == inGet:
		return plainMethod(p.Get)
	case kind == inSet && p.WritableFrom(fn.Scope):
		return plainMethod(p.Set)
	}
	return nil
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
