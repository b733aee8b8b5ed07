package vm

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Handlers give a builtin class, and the classes that extend it, behaviour that
// no method can. Every field is optional. A function that reports false leaves
// the operation to the usual rules. Results are owned, and Undef after a throw.
type Handlers struct {
	HiddenSlots     int    // after the properties; only for a final class without any
	NoNew           string // the Error that new throws
	NoClone         bool
	NotSerializable bool
	NoDynamic       bool // properties cannot be added
	Stateless       bool // Reflection may make one without a constructor, whatever the above say

	Create func(vm *VM, o *Object) // completes a new object, before its constructor
	// Clone completes a clone whose properties are copied. Without it, a state
	// that has the method Clone(*VM) any is copied by that.
	Clone func(vm *VM, from, to *Object)
	// Unserialize reads serialize's C format, for a class that is not Serializable.
	Unserialize func(vm *VM, o *Object, data string) error
	// Destruct runs in place of __destruct.
	Destruct func(vm *VM, o *Object)
	// Dispose runs when an object with value.ObjectHosted is freed.
	Dispose func(vm *VM, o *Object)

	Properties func(vm *VM, o *Object, purpose Purpose) *Array // nil for the usual ones
	Cast       func(vm *VM, o *Object, to value.Tag) Value     // to is TagBool, TagInt, TagFloat, TagNumber or TagString; Undef for none
	Compare    func(vm *VM, a, b Value) (int, bool)
	Operate    func(vm *VM, op bytecode.Op, a, b Value) (Value, bool)
	Count      func(vm *VM, o *Object) (int64, bool)
	Iterate    func(vm *VM, o *Object, byRef bool) Iterator           // nil for the usual way, or after a throw
	Method     func(vm *VM, o *Object, name string, c *Callable) bool // for a method that the class lacks

	// Element is a short cut for reading or assigning o[offset], where that is just a slot's
	// value. It gives nil in any other case, and runs no PHP code. Offset may be Undef.
	Element func(vm *VM, o *Object, offset Value, write bool) *Value

	// NextEntry is VM.NextEntry for the object of an EntryIterator.
	NextEntry func(vm *VM, o *Object, first bool) (*Array, int)

	// To let an element or property be changed in place, Read returns a
	// reference or a value.Pointer when the mode is one for places.
	ReadDim   func(vm *VM, o *Object, offset Value, mode bytecode.Mode) (Value, bool)
	WriteDim  func(vm *VM, o *Object, offset, v Value) bool
	HasDim    func(vm *VM, o *Object, offset Value, nonEmpty bool) (has, done bool)
	UnsetDim  func(vm *VM, o *Object, offset Value) bool
	ReadProp  func(vm *VM, o *Object, name *String, mode bytecode.Mode) (Value, bool)
	WriteProp func(vm *VM, o *Object, name *String, v Value) bool
	HasProp   func(vm *VM, o *Object, name *String, test PropTest) (has, done bool)
	UnsetProp func(vm *VM, o *Object, name *String) bool
}

// Freer is an object's state that holds PHP values or outside resources.
type Freer interface{ Free(vm *VM) }

// Tracer is an object's state that shows the cycle collector each value on
// which it holds a count, once for each count.
type Tracer interface{ Trace(visit func(Value)) }

// Cloner is an object's state that clone copies.
type Cloner interface{ Clone(vm *VM) any }

// StateOf gives the Go-side state of an object, which starts as the zero T.
func StateOf[T any](vm *VM, o *Object) *T {
	if o.State != 0 {
		return vm.Lookup(o.State).(*T)
	}
	state := newState[T](vm)
	vm.SetState(o, state)
	return state
}

// Reusable is a state to which nothing points once its object is freed. Its memory then goes
// to a later object, which costs less than Go's allocator and collector do.
type Reusable interface{ Reusable() }

func newState[T any](vm *VM) *T {
	for i := vm.spareStates - 1; i >= 0; i-- {
		if state, ok := vm.freedStates[i].(*T); ok {
			vm.spareStates--
			vm.freedStates[i] = vm.freedStates[vm.spareStates]
			var zero T
			*state = zero
			return state
		}
	}
	return new(T)
}

// SetState gives an object that has none its state, a pointer.
func (vm *VM) SetState(o *Object, state any) {
	o.State = vm.NewHandle(state)
	o.Flags |= value.ObjectHosted
}

// Instantiate makes an object without running its constructor.
func (vm *VM) Instantiate(c *Class) (*Object, error) {
	switch {
	case c.Kind != bytecode.KindClass:
		return nil, vm.Throw("Error", "Cannot instantiate %s %s", c.KindName(), c.DisplayName())
	case c.Flags.Has(bytecode.Abstract):
		return nil, vm.Throw("Error", "Cannot instantiate abstract class %s", c.DisplayName())
	}
	if err := vm.InitClass(c); err != nil {
		return nil, err
	}
	o := vm.AllocObject(value.Address(c), c.ObjectFlags, int(c.NumSlots))
	value.CopyValues(o.Slots(), vm.defaults(c))
	if c.Handlers.Create != nil {
		c.Handlers.Create(vm, o)
	}
	return o, nil
}

// NewObject makes an object of a builtin class without running its constructor.
func (vm *VM) NewObject(class string) *Object { return vm.newBuiltin(vm.BuiltinClass(class)) }

func (vm *VM) newBuiltin(c *Class) (o *Object) {
	vm.WithoutException(func() { o, _ = vm.Instantiate(c) })
	return o
}

// NewStdClass makes an empty stdClass.
func (vm *VM) NewStdClass() *Object {
	return vm.AllocObject(value.Address(vm.known(&vm.Engine.builtins.stdClass, "stdClass")), 0, 0)
}

// Construct is new, with borrowed arguments; more is as for CallRef.
func (vm *VM) Construct(c *Class, more *Array, args ...Value) (*Object, error) {
	o, err := vm.Instantiate(c)
	if err != nil {
		return nil, err
	}
	ctor, err := vm.ConstructorOf(c, vm.Scope())
	if ctor != nil {
		err = vm.Discard(vm.CallRef(&Callable{Func: ctor, This: o}, more, args...))
	}
	if err != nil {
		o.Flags &^= value.ObjectDestructs
		vm.Release(o.Value())
		return nil, err
	}
	return o, nil
}

// Clone is the clone operator, for code in scope.
func (vm *VM) Clone(o *Object, scope *Class) (*Object, error) { return vm.CloneWith(o, scope, nil) }

// CloneWith is Clone, after which it assigns the properties in with, which may be
// nil, even if they are readonly.
func (vm *VM) CloneWith(o *Object, scope *Class, with *Array) (*Object, error) {
	c := ClassOf(o)
	switch {
	case c.Handlers.NoClone || c.Kind == bytecode.KindEnum:
		return nil, vm.Throw("Error", "Trying to clone an uncloneable object of class %s", c.DisplayName())
	case c.Clone != nil && !c.Clone.VisibleFrom(scope):
		return nil, vm.Throw("Error", "Call to %s method %s::__clone() from %s", VisibilityName(c.Clone.Flags), c.Clone.Scope.DisplayName(), scopeName(scope))
	case c.Handlers == &ClosureHandlers:
		target := ClosureTarget(o)
		return vm.NewClosure(&target), nil
	}
	if with == nil || with.Len() == 0 {
		return vm.duplicate(o, nil)
	}
	return vm.duplicate(o, func(clone *Object) {
		for key, slot := range with.Entries() {
			if slot.IsRef() && slot.RefCount() > 1 {
				vm.fail("Cannot assign by reference when cloning with updated properties")
				return
			}
			name := vm.ToString(key)
			vm.Release(vm.writeProperty(clone, name, scope, slot.Deref(), vm.Strict()))
			if vm.ReleaseString(name); vm.exception != nil {
				return
			}
		}
	})
}

// duplicate copies an object, and runs __clone and then changes, which may be nil.
func (vm *VM) duplicate(o *Object, changes func(*Object)) (*Object, error) {
	if vm.lazyOf(o) != nil {
		if vm.Initialize(o) == nil {
			return nil, ErrThrown
		}
		if vm.lazyOf(o) != nil {
			return vm.cloneProxy(o, changes)
		}
	}
	c, clone := ClassOf(o), vm.copyObject(o)
	if c.Clone != nil {
		vm.beginCloning(clone)
		_ = vm.Discard(vm.CallMethod(clone, c.Clone))
		vm.endCloning(clone)
	}
	if changes != nil && vm.exception == nil {
		vm.beginCloning(clone)
		changes(clone)
		vm.endCloning(clone)
	}
	if vm.exception != nil {
		vm.Release(clone.Value())
		return nil, ErrThrown
	}
	return clone, nil
}

func (vm *VM) copyObject(o *Object) *Object {
	c := ClassOf(o)
	clone := vm.AllocObject(o.Class, c.ObjectFlags, len(o.Slots()))
	for i, v := range o.Slots() {
		*clone.Slot(i) = v.Copy()
	}
	for _, p := range c.Layout {
		if v := *clone.Slot(p.Index); v.IsRef() {
			vm.BindType(v.Ref(), p, clone)
		}
	}
	if dynamic := o.Dynamic(); dynamic != nil {
		clone.SetDynamic(vm.Dup(dynamic))
	}
	if c.Handlers.Clone != nil {
		c.Handlers.Clone(vm, o, clone)
	} else if state, ok := vm.Lookup(o.State).(Cloner); ok {
		vm.SetState(clone, state.Clone(vm))
	}
	return clone
}

func (h *host) Destruct(o *Object) {
	vm, c := (*VM)(h), ClassOf(o)
	switch {
	case c.Handlers.Destruct != nil:
		vm.WithoutException(func() { c.Handlers.Destruct(vm, o) })
	case o.Flags&value.ObjectLazy != 0:
	case c.Destructor.VisibleFrom(vm.Scope()):
		vm.WithoutException(func() { _ = vm.Discard(vm.CallMethod(o, c.Destructor)) })
	case vm.cur == nil:
		vm.Raise(EWarning, "Call to %s %s::__destruct() from global scope during shutdown ignored", VisibilityName(c.Destructor.Flags), c.DisplayName())
	default:
		vm.fail("Call to %s %s::__destruct() from %s", VisibilityName(c.Destructor.Flags), c.DisplayName(), scopeName(vm.Scope()))
	}
}

func (h *host) Dispose(o *Object) {
	vm, c := (*VM)(h), ClassOf(o)
	if o.Flags&value.ObjectWeak != 0 {
		vm.OnWeakFree(vm, o)
	}
	if value.TagsOf(o.Slots())&value.TagRef != 0 { // which reads less than the layout does
		for _, p := range c.Layout {
			if slot := o.Slot(p.Index); slot.IsRef() {
				vm.UnbindType(*slot, p)
			}
		}
	}
	if c.Handlers.Dispose != nil {
		c.Handlers.Dispose(vm, o)
	}
	state := vm.Lookup(o.State)
	if state, ok := state.(Freer); ok {
		state.Free(vm)
	}
	if _, ok := state.(Reusable); ok && o.State != 0 && !vm.gc.Running { // other garbage may still point to it
		if vm.spareStates == len(vm.freedStates) { // the newest are the likeliest to be asked for
			vm.spareStates = copy(vm.freedStates[:], vm.freedStates[vm.spareStates/2:])
		}
		vm.freedStates[vm.spareStates] = state
		vm.spareStates++
	}
	vm.DropHandle(&o.State)
}

// Guard tells apart the recursive operations that mark objects.
type Guard uint8

const (
	GuardDebug Guard = iota // var_dump, print_r
	GuardExport
	GuardJSON
	GuardCompare
	GuardWalk // any other
)

// EnterObject marks an object as being visited, and reports false if it already
// is. After true, call LeaveObject.
func EnterObject(o *Object, g Guard) bool {
	entered := o.Flags&(value.ObjectGuard<<g) != 0
	o.Flags |= value.ObjectGuard << g
	return !entered
}

// LeaveObject undoes EnterObject.
func LeaveObject(o *Object, g Guard) { o.Flags &^= value.ObjectGuard << g }

// Purpose says why an object's properties are listed.
type Purpose uint8

const (
	ForDebug Purpose = iota // __debugInfo has been applied
	ForArrayCast
	ForSerialize
	ForExport
	ForJSON
	ForVars // get_object_vars, foreach
)

// Properties gives an object's properties as an array, under mangled names:
// "\0A\0p" if private to A, "\0*\0p" if protected. Elements may be references.
// For exporting, JSON and variables, get hooks run. Check Err afterwards.
func (vm *VM) Properties(o *Object, purpose Purpose) *Array {
	c := ClassOf(o)
	if purpose == ForDebug && c.DebugInfo != nil {
		return vm.debugInfo(o)
	}
	if c.Handlers.Properties != nil {
		if a := c.Handlers.Properties(vm, o, purpose); a != nil {
			return a
		}
	}
	switch s := vm.lazyOf(o); {
	case s == nil:
	case purpose == ForDebug && s.instance != nil:
		a := vm.NewMap(1)
		vm.SetStr(a, "instance", s.instance.Retain().Value())
		return a
	case purpose == ForDebug || purpose == ForArrayCast || purpose == ForSerialize && s.QuietSerialize:
		o = vm.RealInstance(o)
	default:
		if o = vm.Initialize(o); o == nil {
			return value.EmptyArray()
		}
	}
	return vm.listProperties(o, ClassOf(o).HasHooks && purpose >= ForExport, nil)
}

// StoredProperties is Properties with no handler or hook: what the object stores.
func (vm *VM) StoredProperties(o *Object) *Array {
	return vm.listProperties(vm.RealInstance(o), false, nil)
}

func (vm *VM) debugInfo(o *Object) *Array {
	c := ClassOf(o)
	switch info, err := vm.CallMethod(o, c.DebugInfo); {
	case err != nil:
	case info.IsArray():
		return info.Arr()
	case info.IsNull():
		vm.Raise(EDeprecated, "Returning null from %s::__debugInfo() is deprecated, return an empty array instead", c.DisplayName())
	default:
		vm.Fatal("__debuginfo() must return an array")
	}
	return value.EmptyArray()
}

// VisibleProperties gives the properties that code in scope sees, under their
// plain names, as get_object_vars does.
func (vm *VM) VisibleProperties(o *Object, scope *Class) *Array {
	if o = vm.Initialize(o); o == nil {
		return value.EmptyArray()
	}
	c := ClassOf(o)
	if c.Handlers.Properties != nil {
		if a := c.Handlers.Properties(vm, o, ForVars); a != nil {
			return a
		}
	}
	return vm.listProperties(o, c.HasHooks, func(p *Property) bool {
		found, _ := vm.lookUpProperty(c, p.Name, scope)
		return found == p
	})
}

// listProperties mangles names unless there is a filter.
func (vm *VM) listProperties(o *Object, hooks bool, keep func(*Property) bool) *Array {
	c, dynamic := ClassOf(o), o.Dynamic()
	if c.Handlers == &ThrowableHandlers {
		vm.CompleteTrace(o)
	}
	if dynamic == nil {
		dynamic = value.EmptyArray()
	}
	if !hooks && keep == nil && dynamic.Len() == 0 && len(c.Layout) > 0 {
		if a := vm.listSlots(o); a != nil {
			return a
		}
	}
	a := vm.NewMap(len(c.Layout) + dynamic.Len())
	for _, p := range c.listed(hooks) {
		name, v := p.Mangled, value.Undef
		if keep != nil {
			name = p.Name
		}
		switch {
		case keep != nil && !keep(p):
		case hooks && p.Get != nil:
			v, _ = vm.CallMethod(o, p.Get)
		case p.Index >= 0:
			v = o.Slot(p.Index).Copy()
		}
		if v.Exists() {
			vm.Set(a, name.Value(), v)
		}
	}
	if dynamic = o.Dynamic(); dynamic != nil {
		for name, slot := range dynamic.Entries() {
			if key := name.Str().Key(); keep == nil || a.Find(key) == nil {
				vm.Set(a, key, slot.Copy())
			}
		}
	}
	return a
}

// listSlots fills in a copy of the class's table of mangled names. It gives nil if a
// property has no value.
func (vm *VM) listSlots(o *Object) *Array {
	c := ClassOf(o)
	if slices.ContainsFunc(c.Layout, func(p *Property) bool { return !o.Slot(p.Index).Exists() }) {
		return nil
	}
	names := c.mangledNames.Load()
	if names == nil {
		draft := vm.NewMap(len(c.Layout))
		for _, p := range c.Layout {
			vm.Set(draft, p.Mangled.Value(), value.Null)
		}
		names = vm.Engine.Literals.Freeze(draft.Value()).Arr()
		vm.ReleaseArray(draft)
		c.mangledNames.Store(names)
	}
	a := vm.Dup(names)
	for i, p := range c.Layout {
		*a.SlotAt(i) = o.Slot(p.Index).Copy()
	}
	return a
}

// listed gives the properties to show, with the virtual ones if hooks run.
func (c *Class) listed(hooks bool) []*Property {
	if !hooks {
		return c.Layout
	}
	var chain []*Class
	for k := c; k != nil; k = k.Parent {
		chain = append(chain, k)
	}
	var list []*Property
	for _, k := range slices.Backward(chain) {
		for p := range k.Properties() {
			if !p.Is(bytecode.Private) {
				p = c.Property(p.Name.View())
			}
			if !p.Is(bytecode.Static) && !slices.Contains(list, p) {
				list = append(list, p)
			}
		}
	}
	return list
}

// PropSlot gives the slot of a property that the builtin class declares, for its own
// methods. It may hold a reference, or nothing.
func (vm *VM) PropSlot(o *Object, class, name string) *Value {
	return o.Slot(vm.BuiltinClass(class).Property(name).Index)
}

// Count is count() for an object. It reports false if o is not Countable.
func (vm *VM) Count(o *Object) (int64, bool) {
	if h := ClassOf(o).Handlers.Count; h != nil {
		if n, done := h(vm, o); done {
			return n, true
		}
	}
	if !ClassOf(o).Extends(vm.known(&vm.Engine.builtins.countable, "Countable")) {
		return 0, false
	}
	n, _ := vm.Invoke(o, "count")
	defer vm.Release(n)
	return vm.ToInt(n), true
}
