package vm

import (
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Reading and writing an object's properties, with visibility, types, readonly,
// hooks and magic methods. Scope is the class of the accessing code, or nil.

// propertyFor finds the declaration that a name means to code in scope. If
// there is none the property is dynamic; denied is one that scope may not see.
func (c *Class) propertyFor(name string, scope *Class) (p, denied *Property) {
	if scope != nil && scope != c && c.Extends(scope) {
		if own := scope.Property(name); own != nil && own.Is(bytecode.Private) && own.Class == scope {
			if !own.Is(bytecode.Static) || c.Property(name).Is(bytecode.Static) {
				return own, nil
			}
		}
	}
	switch p = c.Property(name); {
	case p == nil || p.VisibleFrom(scope):
		return p, nil
	case p.Is(bytecode.Private) && p.Class != c:
		return nil, nil
	}
	return nil, p
}

// hides reports whether scope's private property of that name hides a dynamic one.
func (c *Class) hides(name *String, scope *Class) bool {
	if len(c.Layout) == 0 {
		return false
	}
	p, _ := c.propertyFor(name.View(), scope)
	return p != nil && !p.Is(bytecode.Static)
}

// propAccess is one access to a property.
type propAccess struct {
	o      *Object
	name   *String
	scope  *Class
	p      *Property // nil if dynamic or denied
	denied *Property
	hooked bool // its hooks apply: the access is not from inside them
}

func (vm *VM) access(o *Object, name *String, scope *Class, silent bool) (a propAccess) {
	vm.resolveAccess(&a, o, name, scope, silent)
	return a
}

// resolveAccess is access in place, which spares the common paths a slow copy.
func (vm *VM) resolveAccess(a *propAccess, o *Object, name *String, scope *Class, silent bool) {
	a.o, a.name, a.scope = o, name, scope
	a.p, a.denied = vm.lookUpProperty(ClassOf(o), name, scope)
	switch {
	case a.p == nil:
	case a.p.isTrace():
		vm.CompleteTrace(o)
	case a.p.Is(bytecode.Static):
		if !silent {
			vm.Raise(ENotice, "Accessing static property %s as non static", a.fullName())
		}
		a.p = nil
	case a.p.Hooked():
		f := vm.cur
		a.hooked = f == nil || f.Func().Hooked == nil || f.Func().Hooked.Prototype != a.p.Prototype || vm.RealInstance(f.This()) != vm.RealInstance(o)
	}
}

func (a *propAccess) fullName() string { return ClassOf(a.o).DisplayName() + "::$" + a.name.View() }

// illegal reports whether only a magic method can serve the access.
func (a *propAccess) illegal() bool {
	return a.denied != nil || a.p == nil && strings.HasPrefix(a.name.View(), "\x00")
}

func (vm *VM) refuse(a *propAccess) {
	if a.denied != nil {
		vm.fail("Cannot access %s property %s", VisibilityName(a.denied.Flags), a.fullName())
	} else {
		vm.fail(`Cannot access property starting with "\0"`)
	}
}

// slot gives the storage of the property, or nil if it has none.
func (a *propAccess) slot() *Value {
	switch {
	case a.p != nil && a.p.Index >= 0:
		return a.o.Slot(a.p.Index)
	case a.p != nil || a.illegal() || a.o.Dynamic() == nil:
		return nil
	}
	return a.o.Dynamic().FindString(a.name)
}

func (vm *VM) writableSlot(a *propAccess) *Value {
	if a.p == nil && a.o.Dynamic() != nil {
		vm.WritableDynamic(a.o)
	}
	return a.slot()
}

func isPlaceMode(mode bytecode.Mode) bool { return mode >= bytecode.Write && mode <= bytecode.ForUnset }

// ReadProperty gives o->name, or Undef if it threw. Mode is Plain or Quiet.
func (vm *VM) ReadProperty(o *Object, name *String, scope *Class, mode bytecode.Mode) Value {
	if h := ClassOf(o).Handlers.ReadProp; h != nil {
		if v, done := h(vm, o, name, mode); done {
			return vm.Unwrap(v)
		}
	}
	var a propAccess
	vm.resolveAccess(&a, o, name, scope, mode == bytecode.Quiet || ClassOf(o).Get != nil)
	return vm.Unwrap(vm.readProp(&a, mode))
}

// readProp may give a reference that a getter returned.
func (vm *VM) readProp(a *propAccess, mode bytecode.Mode) Value {
	class, quiet := ClassOf(a.o), mode == bytecode.Quiet
	switch slot := a.slot(); {
	case a.hooked && a.p.Get != nil:
		v, _ := vm.CallRef(&Callable{Func: a.p.Get, This: a.o}, nil)
		return v
	case a.p != nil && a.p.Index < 0:
		return vm.refuseVirtual(a, "read from", "write-only")
	case slot != nil && slot.Exists():
		return slot.Deref().Retain()
	case vm.defers(a, class.Get, inGet) && !(quiet && a.p == nil && vm.magicApplies(a, class.Isset, inIsset)):
		return vm.forward(a, func(real *propAccess) Value { return vm.readProp(real, mode) })
	}
	if quiet && vm.magicApplies(a, class.Isset, inIsset) {
		defer vm.Release(a.o.Retain().Value())
		if set, _ := vm.Truth(vm.callMagic(a, class.Isset, inIsset, a.name.Value()), nil); !set {
			return vm.abortedWrite()
		}
	}
	switch {
	case vm.magicApplies(a, class.Get, inGet):
		return vm.magicGet(a, mode)
	case quiet:
	case a.illegal():
		vm.refuse(a)
	case a.p != nil && (a.p.Check != nil || a.p.Hooked()):
		vm.uninitialized(a.p)
	default:
		vm.Raise(EWarning, "Undefined property: %s", a.fullName())
		return value.Null
	}
	return vm.abortedWrite()
}

func (vm *VM) uninitialized(p *Property) {
	vm.fail("Typed property %s must not be accessed before initialization", p.FullName())
}

func (vm *VM) refuseVirtual(a *propAccess, verb, kind string) Value {
	if a.hooked {
		vm.fail("Property %s is %s", a.fullName(), kind)
	} else {
		vm.fail("Must not %s virtual property %s", verb, a.fullName())
	}
	return value.Undef
}

// WriteProperty does o->name = v, and borrows v.
func (vm *VM) WriteProperty(o *Object, name *String, scope *Class, v Value) error {
	vm.Release(vm.writeProperty(o, name, scope, v.Deref(), vm.Strict()))
	return vm.Err()
}

// writeProperty gives the value as stored, or Undef if it threw.
func (vm *VM) writeProperty(o *Object, name *String, scope *Class, v Value, strict bool) Value {
	class := ClassOf(o)
	if h := class.Handlers.WriteProp; h != nil && h(vm, o, name, v) {
		return vm.Finish(v.Retain(), vm.Err())
	}
	var a propAccess
	vm.resolveAccess(&a, o, name, scope, class.Set != nil)
	return vm.writeProp(&a, v, strict)
}

// ReadRaw and WriteRaw access a property as its own hooks do.
func (vm *VM) ReadRaw(o *Object, p *Property) Value {
	a := vm.access(o, p.Name, p.Class, true)
	if a.p == nil || !a.p.Hooked() {
		return vm.ReadProperty(o, p.Name, p.Class, bytecode.Plain)
	}
	a.hooked = false
	return vm.Unwrap(vm.readProp(&a, bytecode.Plain))
}

func (vm *VM) WriteRaw(o *Object, p *Property, v Value) error {
	a := vm.access(o, p.Name, p.Class, true)
	if a.p == nil || !a.p.Hooked() {
		return vm.WriteProperty(o, p.Name, p.Class, v)
	}
	a.hooked = false
	vm.Release(vm.writeProp(&a, v, false))
	return vm.Err()
}

func (vm *VM) writeProp(a *propAccess, v Value, strict bool) Value {
	o, name, class, slot := a.o, a.name, ClassOf(a.o), vm.writableSlot(a)
	switch {
	case a.hooked && a.p.Set != nil:
		if vm.checkSetVisibility(a, "modify") {
			_ = vm.Discard(vm.CallMethod(o, a.p.Set, v))
		}
	case a.p != nil && a.p.Index < 0:
		vm.refuseVirtual(a, "write to", "read-only")
	case vm.defers(a, class.Set, inSet):
		if a.p == nil || vm.checkSetVisibility(a, "modify") {
			return vm.forward(a, func(real *propAccess) Value { return vm.writeProp(real, v, strict) })
		}
	case (slot == nil || !slot.Exists()) && vm.magicApplies(a, class.Set, inSet):
		vm.Release(vm.callMagic(a, class.Set, inSet, name.Value(), v))
	case a.illegal():
		vm.refuse(a)
	case a.p != nil:
		return vm.storeProp(a, slot, v.Retain(), strict)
	default:
		if slot == nil {
			slot = vm.addDynamic(a)
		}
		if slot != nil {
			return vm.storeIn(slot, v.Retain(), strict)
		}
	}
	return vm.Finish(v.Retain(), vm.Err())
}

// storeIn is assign with an owned result.
func (vm *VM) storeIn(slot *Value, v Value, strict bool) Value {
	stored, old := vm.assign(slot, v, strict)
	stored.Retain()
	vm.Release(old)
	return stored
}

func (vm *VM) storeProp(a *propAccess, slot *Value, v Value, strict bool) Value {
	if !vm.mayModify(a, slot) || !vm.checkProperty(a.p, &v, strict) {
		return vm.Finish(v, ErrThrown)
	}
	vm.noteReinitialized(a)
	return vm.storeIn(slot, v, strict)
}

// mayModify throws unless readonly and the set visibility allow a write.
func (vm *VM) mayModify(a *propAccess, slot *Value) bool {
	if a.p.Is(bytecode.Readonly) && slot.Exists() && !vm.reinitializable(a) {
		vm.fail("Cannot modify readonly property %s", a.p.FullName())
		return false
	}
	return vm.checkSetVisibility(a, "modify")
}

func (vm *VM) checkSetVisibility(a *propAccess, verb string) bool {
	if a.p.WritableFrom(a.scope) {
		return true
	}
	kind := "protected(set)"
	if a.p.Is(bytecode.PrivateSet) {
		kind = "private(set)"
	} else if a.p.Is(bytecode.Readonly) {
		kind += " readonly"
	}
	vm.fail("Cannot %s %s property %s from %s", verb, kind, a.p.FullName(), scopeName(a.scope))
	return false
}

// While an object is being cloned, each readonly property may be set once more.
type reinitialized struct {
	o *Object
	p *Property
}

func (vm *VM) reinitializable(a *propAccess) bool {
	return a.o.Flags&value.ObjectCloning != 0 && !slices.Contains(vm.reinitialized, reinitialized{a.o, a.p})
}

func (vm *VM) noteReinitialized(a *propAccess) {
	if a.o.Flags&value.ObjectCloning != 0 && a.p.Is(bytecode.Readonly) {
		vm.reinitialized = append(vm.reinitialized, reinitialized{a.o, a.p})
	}
}

// A property without a value needs no second chance.
func (vm *VM) beginCloning(o *Object) {
	o.Flags |= value.ObjectCloning
	for _, p := range ClassOf(o).Layout {
		if p.Is(bytecode.Readonly) && !o.Slot(p.Index).Exists() {
			vm.reinitialized = append(vm.reinitialized, reinitialized{o, p})
		}
	}
}

func (vm *VM) endCloning(o *Object) {
	o.Flags &^= value.ObjectCloning
	vm.reinitialized = slices.DeleteFunc(vm.reinitialized, func(r reinitialized) bool { return r.o == o })
}

// addDynamic creates a dynamic property, or throws and gives nil.
func (vm *VM) addDynamic(a *propAccess) *Value {
	class := ClassOf(a.o)
	if class.Flags.Has(bytecode.Readonly) || class.Kind == bytecode.KindEnum || class.Handlers.NoDynamic {
		vm.fail("Cannot create dynamic property %s", a.fullName())
		return nil
	}
	if !class.AllowsDynamic {
		vm.Raise(EDeprecated, "Creation of dynamic property %s is deprecated", a.fullName())
	}
	return vm.Slot(vm.WritableDynamic(a.o), a.name.Value())
}

// propPlace gives a pointer to the property for changing it in place. Where it
// has no such place it gives a copy, or a reference from a getter.
func (vm *VM) propPlace(o *Object, name *String, scope *Class, mode bytecode.Mode, use bytecode.Use) Value {
	class := ClassOf(o)
	if h := class.Handlers.ReadProp; h != nil {
		if v, done := h(vm, o, name, mode); done {
			return v
		}
	}
	var a propAccess
	vm.resolveAccess(&a, o, name, scope, class.Get != nil)
	return vm.placeOf(&a, mode, use)
}

func (vm *VM) placeOf(a *propAccess, mode bytecode.Mode, use bytecode.Use) Value {
	o, scope, class, slot := a.o, a.scope, ClassOf(a.o), vm.writableSlot(a)
	missing := slot == nil || !slot.Exists()
	switch {
	case a.hooked || a.p != nil && a.p.Index < 0:
		v := vm.readProp(a, mode)
		if v.Is(value.TagAny &^ value.TagObject) {
			vm.fail("Indirect modification of %s is not allowed", a.fullName())
		}
		return v
	case vm.defers(a, class.Get, inGet):
		return vm.forward(a, func(real *propAccess) Value { return vm.placeOf(real, mode, use) })
	case missing && vm.magicApplies(a, class.Get, inGet):
		return vm.magicGet(a, mode)
	case a.illegal():
		vm.refuse(a)
		return value.Undef
	case missing && mode == bytecode.ForUnset:
		return value.Null
	case missing && mode == bytecode.ReadWrite && a.p != nil && a.p.Check != nil:
		vm.uninitialized(a.p)
		return value.Undef
	case a.p != nil && (a.p.Is(bytecode.Readonly) || !a.p.WritableFrom(scope)):
		return vm.sealedPlace(a, slot)
	case missing:
		if slot = vm.createForPlace(a, mode); slot == nil {
			return value.Undef
		}
	}
	return vm.typedPlace(slot, a.p, o, use)
}

// sealedPlace lets code reach into an object that it may not replace.
func (vm *VM) sealedPlace(a *propAccess, slot *Value) Value {
	switch {
	case slot.Deref().IsObject():
		return slot.Deref().Retain()
	case a.p.Is(bytecode.Readonly):
		vm.fail("Cannot indirectly modify readonly property %s", a.p.FullName())
	default:
		vm.checkSetVisibility(a, "indirectly modify")
	}
	return value.Undef
}

func (vm *VM) createForPlace(a *propAccess, mode bytecode.Mode) *Value {
	if a.p == nil && vm.addDynamic(a) == nil {
		return nil
	}
	if mode == bytecode.ReadWrite {
		vm.Raise(EWarning, "Undefined property: %s", a.fullName())
	}
	if a.p == nil {
		return vm.Slot(vm.WritableDynamic(a.o), a.name.Value())
	}
	slot := a.slot()
	if a.p.Check == nil {
		*slot = orNull(*slot)
	}
	return slot
}

// typedPlace applies the type of p, which may be nil, to what will be done
// through the place.
func (vm *VM) typedPlace(slot *Value, p *Property, o *Object, use bytecode.Use) Value {
	switch {
	case p == nil || p.Check == nil || slot.IsRef():
	case use == bytecode.UseDim && !slot.Is(value.TagAny&^(value.TagNull|value.TagFalse)) && p.Check.Tags&value.TagArray == 0:
		vm.failType("Cannot auto-initialize an array inside property %s of type %s", p.FullName(), p.Check.Decl)
		return value.Undef
	case use != bytecode.UseRef:
	case !slot.Exists() && p.Check.Tags&value.TagNull == 0:
		kind := ""
		if o == nil {
			kind = "static "
		}
		vm.fail("Cannot access uninitialized non-nullable %sproperty %s by reference", kind, p.FullName())
		return value.Undef
	default:
		vm.BindType(vm.MakeRef(slot), p, o)
	}
	return value.Pointer(slot)
}

// updateProperty does o->name op= operand, and gives the expression's result.
func (vm *VM) updateProperty(o *Object, name *String, scope *Class, op bytecode.Op, operand Value, strict bool) Value {
	if class := ClassOf(o); class.Handlers.ReadProp == nil && class.Handlers.WriteProp == nil {
		a := vm.access(o, name, scope, true)
		if o.Flags&value.ObjectLazy != 0 && !a.hooked && vm.defers(&a, class.Get, inGet) {
			return vm.forward(&a, func(real *propAccess) Value { return vm.updateProperty(real.o, name, scope, op, operand, strict) })
		}
		slot := vm.writableSlot(&a)
		if slot == nil && a.p == nil && !a.illegal() && !vm.magicApplies(&a, class.Get, inGet) {
			if slot = vm.createForPlace(&a, bytecode.ReadWrite); slot == nil {
				return value.Undef
			}
		}
		switch {
		case slot == nil || !slot.Exists():
		case a.p == nil:
			defer vm.ReleaseArray(o.Dynamic().Retain()) // keeps the slot in place
			return vm.update(slot, nil, op, operand, strict)
		case !a.hooked && !a.p.Is(bytecode.Readonly) && a.p.WritableFrom(scope):
			return vm.update(slot, a.p, op, operand, strict)
		}
	}
	old := vm.ReadProperty(o, name, scope, bytecode.Plain)
	defer vm.Release(old)
	if vm.exception != nil {
		return value.Undef
	}
	next := vm.operate(op, old, operand)
	if next.IsUndef() {
		if a := vm.access(o, name, scope, true); isStep(op) && a.p != nil && a.p.Is(bytecode.Readonly) {
			vm.mayModify(&a, &old) // PHP goes on to the write
		}
		return next
	}
	vm.Release(vm.writeProperty(o, name, scope, next, strict))
	if isPostfix(op) {
		vm.Store(&next, old.Retain())
	}
	return vm.Finish(next, vm.Err())
}

// PropTest is what HasProperty asks.
type PropTest uint8

const (
	PropIsset PropTest = iota
	PropNonEmpty
	PropExists
)

// HasProperty is isset(), !empty(), or the object's part of property_exists.
func (vm *VM) HasProperty(o *Object, name *String, scope *Class, test PropTest) bool {
	class := ClassOf(o)
	if h := class.Handlers.HasProp; h != nil {
		if has, done := h(vm, o, name, test); done {
			return has
		}
	}
	var a propAccess
	vm.resolveAccess(&a, o, name, scope, true)
	var v Value
	switch slot := a.slot(); {
	case test == PropExists && (slot != nil && slot.Exists() || a.p != nil && a.p.Index < 0):
		return true
	case a.hooked && a.p.Get != nil && test != PropExists, a.p != nil && a.p.Index < 0, slot != nil && slot.Exists():
		v = vm.readProp(&a, bytecode.Quiet)
	case vm.defers(&a, class.Isset, inIsset):
		return vm.forward(&a, func(real *propAccess) Value { return value.Bool(vm.HasProperty(real.o, name, scope, test)) }).IsTrue()
	case test == PropExists || !vm.magicApplies(&a, class.Isset, inIsset):
		return false
	default:
		set, _ := vm.Truth(vm.callMagic(&a, class.Isset, inIsset, name.Value()), nil)
		if !set || test == PropIsset {
			return set
		}
		if vm.magicApplies(&a, class.Get, inGet) {
			v = vm.callMagic(&a, class.Get, inGet, name.Value())
		}
	}
	defer vm.Release(v)
	if test == PropNonEmpty {
		return vm.ToBool(v)
	}
	return v.Deref().Is(value.TagAny &^ value.TagNull)
}

// UnsetProperty is unset(o->name).
func (vm *VM) UnsetProperty(o *Object, name *String, scope *Class) error {
	class := ClassOf(o)
	if h := class.Handlers.UnsetProp; h != nil && h(vm, o, name) {
		return vm.Err()
	}
	a := vm.access(o, name, scope, class.Unset != nil)
	switch slot := vm.writableSlot(&a); {
	case a.p != nil && a.p.Hooked():
		vm.fail("Cannot unset hooked property %s", a.fullName())
	case vm.defers(&a, class.Unset, inUnset):
		if a.p == nil || vm.checkSetVisibility(&a, "unset") {
			vm.forward(&a, func(real *propAccess) Value { return vm.Finish(value.Null, vm.UnsetProperty(real.o, name, scope)) })
		}
	case slot != nil && a.p == nil:
		vm.Delete(o.Dynamic(), name.Value())
	case slot != nil && !slot.IsUndef():
		if a.p.Is(bytecode.Readonly) && slot.Exists() && !vm.reinitializable(&a) {
			vm.fail("Cannot unset readonly property %s", a.p.FullName())
		} else if vm.checkSetVisibility(&a, "unset") {
			vm.UnbindType(*slot, a.p)
			vm.Store(slot, value.Undef)
		}
	case vm.magicApplies(&a, class.Unset, inUnset):
		vm.Release(vm.callMagic(&a, class.Unset, inUnset, name.Value()))
	case a.illegal():
		vm.refuse(&a)
	case a.p != nil:
		vm.checkSetVisibility(&a, "unset")
	}
	return vm.Err()
}
