package vm

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// A lazy object has value.ObjectLazy while it is uninitialized, and for good if it
// is a proxy. The slots that wait for initialization are undefined, so no cache
// serves them. Only classes without a state of their own can be lazy.

// LazyOptions say what kind of lazy object to make.
type LazyOptions struct {
	Proxy          bool
	QuietSerialize bool // serialize leaves it uninitialized
	SkipDestructor bool // of an object that is reset
}

type lazyState struct {
	LazyOptions
	initializer *Callable // nil once initialized
	source      Value     // the initializer as the script gave it
	instance    *Object   // what an initialized proxy stands for
	waiting     []bool    // by slot
}

func (s *lazyState) Trace(visit func(Value)) {
	s.initializer.Trace(visit)
	visit(s.source)
	visit(OrElse(s.instance, value.TagObject, value.Undef))
}

func (s *lazyState) Free(vm *VM) {
	held := *s
	s.initializer, s.source, s.instance = nil, value.Undef, nil
	held.Trace(vm.Release)
}

func (vm *VM) lazyOf(o *Object) *lazyState {
	if o.Flags&value.ObjectLazy == 0 {
		return nil
	}
	return vm.Lookup(o.State).(*lazyState)
}

// ProxyTarget lends the real instance of an initialized proxy, or gives nil.
func (vm *VM) ProxyTarget(o *Object) *Object {
	if s := vm.lazyOf(o); s != nil {
		return s.instance
	}
	return nil
}

// RealInstance lends the object that holds o's properties, without initializing anything.
func (vm *VM) RealInstance(o *Object) *Object {
	for next := o; next != nil; next = vm.ProxyTarget(o) {
		o = next
	}
	return o
}

// LazyLabel is what var_dump writes before an object.
func (vm *VM) LazyLabel(o *Object) string {
	switch s := vm.lazyOf(o); {
	case s == nil:
		return ""
	case s.Proxy:
		return "lazy proxy "
	}
	return "lazy ghost "
}

// LazyInitializer lends the initializer of an uninitialized object, or gives Undef.
func (vm *VM) LazyInitializer(o *Object) Value {
	if s := vm.lazyOf(o); s != nil {
		return s.source
	}
	return value.Undef
}

// Waits reports whether touching a stored property would initialize the object.
func (vm *VM) Waits(o *Object, p *Property) bool {
	s := vm.lazyOf(o)
	return s != nil && s.waiting[p.Index] && o.Slot(p.Index).IsUndef()
}

func (vm *VM) checkLazyClass(c *Class) error {
	for k := c; k != nil; k = k.Parent {
		switch {
		case k.Extension == nil || k.Key.Key == "stdclass":
		case k == c:
			return vm.Throw("Error", "Cannot make instance of internal class lazy: %s is internal", c.DisplayName())
		default:
			return vm.Throw("Error", "Cannot make instance of internal class lazy: %s inherits internal class %s", c.DisplayName(), k.DisplayName())
		}
	}
	return nil
}

// NewLazy makes a lazy object. Source is the value that initializer came from.
func (vm *VM) NewLazy(c *Class, initializer *Callable, source Value, options LazyOptions) (*Object, error) {
	if err := vm.checkLazyClass(c); err != nil {
		return nil, err
	}
	o, err := vm.Instantiate(c)
	if err == nil {
		vm.makeLazy(o, c, &lazyState{LazyOptions: options, initializer: initializer, source: source})
	}
	return o, err
}

// ResetLazy makes an object lazy in the properties that it has as an instance of c.
func (vm *VM) ResetLazy(o *Object, c *Class, initializer *Callable, source Value, options LazyOptions) error {
	if err := vm.checkLazyClass(c); err != nil {
		return err
	}
	if err := vm.checkLazyClass(ClassOf(o)); err != nil {
		return err
	}
	switch {
	case vm.lazyOf(o) != nil:
		vm.endLazy(o)
	case o.State != 0:
		return vm.Throw("Error", "Can not reset an object while it is being initialized")
	case o.Flags&value.ObjectDestructs != 0 && !options.SkipDestructor:
		o.Flags &^= value.ObjectDestructs
		(*host)(vm).Destruct(o)
	}
	if vm.exception == nil {
		vm.makeLazy(o, c, &lazyState{LazyOptions: options, initializer: initializer, source: source})
	}
	return vm.Err()
}

func (vm *VM) makeLazy(o *Object, as *Class, s *lazyState) {
	c := ClassOf(o)
	s.waiting = make([]bool, c.NumSlots)
	old := []Value{OrElse(o.SetDynamic(nil), value.TagArray, value.Undef)}
	for _, p := range c.Layout[:len(as.Layout)] {
		slot := o.Slot(p.Index)
		if p.Is(bytecode.Readonly) && slot.Exists() && (c.Flags.Has(bytecode.Final) || p.Is(bytecode.Final)) {
			continue
		}
		vm.UnbindType(*slot, p)
		old = append(old, *slot)
		*slot, s.waiting[p.Index] = value.Undef, true
	}
	o.Flags |= c.ObjectFlags
	if slices.Contains(s.waiting, true) && o.State == 0 {
		s.Trace(func(v Value) { v.Retain() })
		s.initializer = new(*s.initializer)
		vm.SetState(o, s)
		o.Flags |= value.ObjectLazy
	}
	vm.ReleaseAll(old)
}

func (vm *VM) endLazy(o *Object) {
	s := vm.Lookup(o.State).(*lazyState)
	o.Flags &^= value.ObjectLazy
	vm.DropHandle(&o.State)
	s.Free(vm)
}

// applyDefaults gives each waiting property its default.
func (vm *VM) applyDefaults(o *Object, s *lazyState) {
	for i, v := range vm.defaults(ClassOf(o)) {
		if s.waiting[i] && o.Slot(i).IsUndef() {
			*o.Slot(i) = v.Retain()
		}
	}
}

// MarkInitialized makes an uninitialized object a plain one without calling its initializer.
func (vm *VM) MarkInitialized(o *Object) {
	if s := vm.lazyOf(o); s != nil && s.instance == nil {
		vm.applyDefaults(o, s)
		vm.endLazy(o)
	}
}

// SkipLazy gives one property of an uninitialized object the value v, which it
// borrows, or for Undef its default. It runs no hook.
func (vm *VM) SkipLazy(o *Object, p *Property, v Value) error {
	o = vm.RealInstance(o)
	s, slot := vm.lazyOf(o), o.Slot(p.Index)
	if !vm.Waits(o, p) {
		if v.IsUndef() {
			return nil
		}
		return vm.WriteRaw(o, p, v)
	}
	defer vm.Release(o.Retain().Value())
	if v.IsUndef() {
		v = vm.defaults(ClassOf(o))[p.Index]
	}
	// Converting the value may run code that initializes the object.
	if v = v.Retain(); v.Exists() && !vm.checkProperty(p, &v, false) || s.instance != nil {
		vm.Release(v)
		return vm.Err()
	}
	if vm.Release(vm.storeIn(slot, v, false)); vm.lazyOf(o) != s {
		return vm.Err()
	}
	if s.waiting[p.Index] = false; !slices.Contains(s.waiting, true) {
		vm.endLazy(o)
	}
	return nil
}

// Initialize runs a lazy object's initializer, if that is still to do, and lends
// the object that holds its properties. It gives nil if it threw.
func (vm *VM) Initialize(o *Object) *Object {
	o = vm.RealInstance(o)
	s := vm.lazyOf(o)
	if s == nil {
		return o
	}
	o.Retain()
	o.Flags &^= value.ObjectLazy
	var before []Value
	var result Value
	if s.Proxy {
		result, _ = vm.Call(s.initializer, o.Value())
		vm.checkFactoryResult(o, result)
	} else {
		before = vm.snapshot(o)
		vm.applyDefaults(o, s)
		if result, _ = vm.Call(s.initializer, o.Value()); result.Exists() && !result.IsNull() {
			vm.failType("Lazy object initializer must return NULL or no value")
		}
	}
	switch {
	case vm.exception != nil:
		if o.Flags |= value.ObjectLazy; !s.Proxy {
			vm.exchange(o, before)
		}
	case s.Proxy:
		vm.becomeProxy(o, s, result.Obj())
	default:
		vm.endLazy(o)
	}
	vm.ReleaseAll(before)
	vm.Release(result)
	if o.Value().RefCount() == 1 && vm.exception == nil {
		vm.fail("Lazy object was released during initialization")
	}
	if vm.Release(o.Value()); vm.exception != nil {
		return nil
	}
	return vm.Initialize(o)
}

// snapshot copies an object's slots, and after them its dynamic properties.
func (vm *VM) snapshot(o *Object) []Value {
	saved := append(slices.Clone(o.Slots()), OrElse(o.Dynamic(), value.TagArray, value.Undef))
	for _, v := range saved {
		v.Retain()
	}
	return saved
}

// exchange swaps an object's properties with a snapshot.
func (vm *VM) exchange(o *Object, saved []Value) {
	for _, p := range ClassOf(o).Layout {
		slot := o.Slot(p.Index)
		vm.UnbindType(*slot, p)
		if *slot, saved[p.Index] = saved[p.Index], *slot; slot.IsRef() {
			vm.BindType(slot.Ref(), p, o)
		}
	}
	dynamic := &saved[len(saved)-1]
	*dynamic = OrElse(o.SetDynamic(OrNil[Array](*dynamic, value.TagArray)), value.TagArray, value.Undef)
}

func (vm *VM) checkFactoryResult(o *Object, result Value) {
	proxy := ClassOf(o)
	if !result.IsObject() {
		if vm.exception == nil {
			vm.failType("Lazy proxy factory must return an instance of a class compatible with %s, %s returned", proxy.DisplayName(), ValueName(result))
		}
		return
	}
	switch real := ClassOf(result.Obj()); {
	case !proxy.Extends(real) || len(proxy.Layout) != len(real.Layout) || proxy.Destructor != real.Destructor || proxy.Clone != real.Clone:
		vm.failType("The real instance class %s is not compatible with the proxy class %s. The proxy must be a instance of the same class as the real instance, "+
			"or a sub-class with no additional properties, and no overrides of the __destructor or __clone methods.", real.DisplayName(), proxy.DisplayName())
	case result.Obj() == o || vm.lazyOf(result.Obj()) != nil:
		vm.fail("Lazy proxy factory must return a non-lazy object")
	}
}

func (vm *VM) becomeProxy(o *Object, s *lazyState, instance *Object) {
	old, spent := make([]Value, len(s.waiting)+1), *s
	vm.exchange(o, old)
	*s = lazyState{LazyOptions: s.LazyOptions, instance: instance.Retain(), waiting: slices.Repeat([]bool{true}, len(s.waiting))}
	o.Flags |= value.ObjectLazy
	spent.Free(vm)
	vm.ReleaseAll(old)
}

// cloneProxy makes a proxy for a clone of the real instance.
func (vm *VM) cloneProxy(o *Object, changes func(*Object)) (*Object, error) {
	clone, s := vm.AllocObject(o.Class, 0, len(o.Slots())), *vm.lazyOf(o)
	clear(clone.Slots())
	instance, err := vm.duplicate(s.instance, changes)
	if err != nil {
		vm.Release(clone.Value())
		return nil, err
	}
	s.instance = instance
	vm.SetState(clone, &s)
	clone.Flags |= value.ObjectLazy
	return clone, nil
}

// defers reports whether an access must initialize its object and go to the real
// instance. It must not if magic, which may be nil, serves it.
func (vm *VM) defers(a *propAccess, magic *Func, kind MagicKind) bool {
	s := vm.lazyOf(a.o)
	switch {
	case s == nil || a.illegal():
		return false
	case a.p != nil:
		return a.p.Index >= 0 && vm.Waits(a.o, a.p)
	}
	return a.slot() == nil && !vm.magicApplies(a, magic, kind)
}

// forward initializes a lazy object, and gives what redo makes of the real instance.
func (vm *VM) forward(a *propAccess, redo func(*propAccess) Value) Value {
	o := vm.Initialize(a.o)
	if o == nil {
		return value.Undef
	}
	defer vm.Release(o.Retain().Value())
	real := vm.access(o, a.name, a.scope, true)
	real.hooked = real.hooked && a.hooked
	return redo(&real)
}
