package vm

import (
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Iterator walks a Traversable. Current, which may be a reference, and Key are
// owned. End with Free.
type Iterator interface {
	Rewind(vm *VM) error
	Valid(vm *VM) (bool, error)
	Current(vm *VM) (Value, error)
	Key(vm *VM) (Value, error)
	Next(vm *VM) error
	Freer
	Tracer
}

// Stepper is an Iterator that can do in one call what advance does. Its values are not references.
type Stepper interface {
	Step(vm *VM, first, wantKey bool) (key, v Value)
}

// EntryIterator is an Iterator that the handler NextEntry of an object, which it holds, can move.
type EntryIterator interface{ Entries() *Object }

// IsIterable reports whether v is an array or a Traversable.
func (vm *VM) IsIterable(v Value) bool {
	return v.IsArray() || v.IsObject() && ClassOf(v.Obj()).Extends(vm.known(&vm.Engine.builtins.traversable, "Traversable"))
}

// Iterate starts an iteration of a Traversable, without rewinding it.
func (vm *VM) Iterate(o *Object, byRef bool) (Iterator, error) {
	class := ClassOf(o)
	if class.Handlers.Iterate != nil {
		if it := class.Handlers.Iterate(vm, o, byRef); it != nil || vm.exception != nil {
			return it, vm.Err()
		}
	}
	if class.GetIterator == nil {
		if byRef {
			return nil, vm.Throw("Error", "An iterator cannot be used with foreach by reference")
		}
		return methodIterator{o.Retain()}, nil
	}
	inner, err := vm.CallMethod(o, class.GetIterator)
	if err != nil {
		return nil, err
	}
	defer vm.Release(inner)
	if inner.IsArray() || !vm.IsIterable(inner) || inner.Obj() == o {
		return nil, vm.Throw("Exception", "Objects returned by %s::getIterator() must be traversable or implement interface Iterator", class.DisplayName())
	}
	if err := vm.Descend(); err != nil {
		return nil, err
	}
	defer vm.Ascend()
	return vm.Iterate(inner.Obj(), byRef)
}

// methodIterator calls the methods of the interface Iterator.
type methodIterator struct{ o *Object }

func (it methodIterator) Rewind(vm *VM) error {
	return vm.Discard(vm.CallMethod(it.o, ClassOf(it.o).Rewind))
}

func (it methodIterator) Valid(vm *VM) (bool, error) {
	return vm.Truth(vm.CallMethod(it.o, ClassOf(it.o).Valid))
}

func (it methodIterator) Current(vm *VM) (Value, error) {
	return vm.CallMethod(it.o, ClassOf(it.o).Current)
}

func (it methodIterator) Key(vm *VM) (Value, error) {
	return vm.CallMethod(it.o, ClassOf(it.o).IterKey)
}

func (it methodIterator) Next(vm *VM) error {
	return vm.Discard(vm.CallMethod(it.o, ClassOf(it.o).Advance))
}

func (it methodIterator) Free(vm *VM)             { vm.Release(it.o.Value()) }
func (it methodIterator) Trace(visit func(Value)) { visit(it.o.Value()) }

// advance moves to the first or the next element, and gives it. The value is Undef
// at the end or after a throw; so is the key unless it is wanted.
func (vm *VM) advance(it Iterator, first, wantKey bool) (key, v Value) {
	if s, ok := it.(Stepper); ok {
		return s.Step(vm, first, wantKey)
	}
	if !first && it.Next(vm) != nil {
		return key, v
	}
	if valid, _ := it.Valid(vm); !valid {
		return key, v
	}
	v, err := it.Current(vm)
	if err == nil && wantKey {
		key, err = it.Key(vm)
	}
	return key, vm.Finish(v, err)
}

// Each lends each element of an array or a Traversable to visit, until that
// returns an error. A Traversable's keys are asked for only with wantKeys.
func (vm *VM) Each(iterable Value, wantKeys bool, visit func(key, v Value) error) error {
	if iterable.IsArray() {
		for key, v := range iterable.Arr().All() {
			if err := visit(key, v); err != nil {
				return err
			}
		}
		return nil
	}
	it, err := vm.Iterate(iterable.Obj(), false)
	if err != nil {
		return err
	}
	defer it.Free(vm)
	for first, err := true, it.Rewind(vm); ; first = false {
		if err != nil {
			return err
		}
		key, v := vm.advance(it, first, wantKeys)
		if v.IsUndef() {
			return vm.Err()
		}
		err = visit(key, v.Deref())
		vm.Release(v)
		vm.Release(key)
	}
}

// The two temporaries of a foreach hold the subject and, by its kind:
//   - an array by value: the next position, an int;
//   - a Traversable: a hidden object, which takes an id as in PHP. Its slots say whether
//     the loop has started, and point to the object of an EntryIterator. Its state is an
//     Iterator, except for a generator;
//   - an array by reference, or a plain object: a hidden resource with a walk.

// walk is a position in an array or an object that may change meanwhile.
type walk struct {
	cursor   *value.Cursor
	declared int // properties passed so far
}

func (w *walk) Type() string { return "foreach" }

func (w *walk) Close(vm *VM) {
	vm.CloseCursor(w.cursor)
	vm.spareWalk = w
}

// next gives the position of the next element of a, or -1.
func (w *walk) next(a *Array) int {
	pos := a.Seek(w.cursor.In(a))
	if pos >= a.End() {
		return -1
	}
	w.cursor.Set(a, pos+1)
	return pos
}

func opIterInit(vm *VM, f *Frame, in *instr) Status {
	byRef := in.Mode == bytecode.ByRef
	var subject Value
	if byRef && in.A.Kind() == bytecode.Temp && f.at(in.A).IsRef() {
		subject = *f.at(in.A)
	} else if subject = vm.take(f, in.A); byRef {
		subject = vm.NewRef(subject).Value()
	}
	state := value.Int(0)
	switch target := subject.Deref(); {
	case target.IsArray() && byRef:
		state = vm.newWalk(vm.Writable(subject.Target()))
	case target.IsArray():
	case target.IsObject():
		subject = vm.Unwrap(subject)
		if state = vm.objectIteration(&subject, byRef); state.IsUndef() {
			vm.Release(subject)
			return Threw
		}
	default:
		vm.Raise(EWarning, "foreach() argument must be of type array|object, %s given", ValueName(target))
		vm.Store(&subject, value.EmptyArray().Value())
	}
	*f.Slot(in.Dst.Index() + 1) = state
	return f.set(in, subject)
}

func (vm *VM) newWalk(a *Array) Value {
	w := vm.spareWalk
	if vm.spareWalk = nil; w == nil {
		w = new(walk)
	}
	*w = walk{cursor: vm.NewCursor(a, 0)}
	return vm.AllocResource(0, w).Value()
}

func (vm *VM) objectIteration(subject *Value, byRef bool) Value {
	o := subject.Obj()
	class := ClassOf(o)
	if !vm.IsIterable(*subject) {
		if h := class.Handlers.Properties; h != nil && !byRef {
			if a := h(vm, o, ForVars); a != nil {
				vm.Store(subject, a.Value())
				return value.Int(0)
			}
		}
		if real := vm.Initialize(o); real == nil {
			return value.Undef
		} else if real != o {
			vm.Store(subject, real.Retain().Value())
		}
		return vm.newWalk(value.EmptyArray())
	}
	it, err := vm.Iterate(o, byRef)
	if err != nil {
		return value.Undef
	}
	wrapper := vm.AllocObject(value.Address(&iterationClass), 0, 2)
	*wrapper.Slot(0), *wrapper.Slot(1) = value.False, value.Null
	if it, ok := it.(EntryIterator); ok && !byRef {
		*wrapper.Slot(1) = value.Pointer(it.Entries())
	}
	err = it.Rewind(vm)
	if g, ok := it.(generatorIterator); ok {
		vm.Store(subject, g.o.Value())
	} else {
		vm.SetState(wrapper, it)
		vm.Store(subject, value.Null) // the iterator decides what stays alive
	}
	return vm.Finish(wrapper.Value(), err)
}

var iterationClass = Class{Handlers: &Handlers{}}

// Hidden reports whether an object is the engine's own, which scripts never see.
func Hidden(o *Object) bool { return ClassOf(o).Name == nil }

func opIterNext(vm *VM, f *Frame, in *instr) Status {
	subject, state := f.at(in.A), f.Slot(in.A.Index()+1)
	byRef, wantKey := in.Mode == bytecode.ByRef, in.Ext == 1
	var key, v Value
	var entries *Array
	var pos int
	if !byRef && !state.IsInt() {
		entries, pos = vm.NextEntry(*subject, *state)
	}
	switch {
	case entries != nil:
		if pos >= 0 {
			key, v = entries.KeyAt(pos).Retain(), entries.SlotAt(pos).Retain()
		}
	case state.IsInt():
		a := subject.Arr()
		if pos := a.Seek(int(state.Int())); pos < a.End() {
			*state = value.Int(pos + 1)
			key, v = a.KeyAt(pos).Retain(), a.SlotAt(pos).Retain()
		}
	case state.IsObject():
		first := state.Obj().Slot(0).IsFalse()
		*state.Obj().Slot(0) = value.True
		switch it := vm.Lookup(state.Obj().State).(type) {
		case Stepper:
			key, v = it.Step(vm, first, wantKey)
		case Iterator:
			key, v = vm.advance(it, first, wantKey)
		default:
			f.Func().sawGenerator(in, subject.Obj())
			key, v = generatorIterator{subject.Obj()}.step(vm, first, wantKey)
		}
	default:
		key, v = vm.walkOn(f, subject.Target(), vm.Lookup(state.Res().State).(*walk), byRef)
	}
	if v.IsUndef() {
		vm.Release(key)
		return Jumps
	}
	if wantKey {
		*f.Slot(in.Dst.Index() + 1) = key
	} else {
		vm.Release(key)
	}
	if byRef {
		return f.set(in, vm.MakeRef(&v).Value())
	}
	if v.IsRef() {
		v = vm.Unwrap(v)
	}
	return f.set(in, v)
}

// NextEntry moves a foreach by value over an object on, if its elements are just those of an
// array. It gives that and a position, or -1. Otherwise it does nothing and gives nil. No PHP code runs.
func (vm *VM) NextEntry(subject, state Value) (*Array, int) {
	if state.IsObject() {
		o := OrNil[Object](*state.Obj().Slot(1), value.TagPointer)
		if o == nil {
			return nil, 0
		}
		a, pos := ClassOf(o).Handlers.NextEntry(vm, o, state.Obj().Slot(0).IsFalse())
		if a != nil {
			*state.Obj().Slot(0) = value.True
		}
		return a, pos
	}
	if state.IsInt() || !subject.IsObject() || len(ClassOf(subject.Obj()).props.entries) > 0 || subject.Obj().Dynamic() == nil {
		return nil, 0
	}
	a, w := vm.WritableDynamic(subject.Obj()), vm.Lookup(state.Res().State).(*walk)
	pos := a.Seek(w.cursor.In(a))
	switch {
	case pos >= a.End():
		return a, -1
	case strings.HasPrefix(a.KeyAt(pos).View(), "\x00"):
		return nil, 0
	}
	w.cursor.Set(a, pos+1)
	return a, pos
}

// NextByRef moves a foreach by reference on in the array that subject holds. It makes
// the element a reference and gives its position, or -1. No PHP code runs.
func (vm *VM) NextByRef(subject *value.Ref, state *value.Resource) int {
	return vm.nextElement(&subject.Val, vm.Lookup(state.State).(*walk))
}

func (vm *VM) nextElement(subject *Value, w *walk) int {
	if a := subject.Arr(); !a.Unique() {
		pos := w.cursor.In(a)
		w.cursor.Set(a, pos)
		w.cursor.Set(vm.Writable(subject), pos)
	}
	pos := w.next(subject.Arr())
	if pos >= 0 {
		vm.MakeRef(subject.Arr().SlotAt(pos))
	}
	return pos
}

func (vm *VM) walkOn(f *Frame, subject *Value, w *walk, byRef bool) (key, v Value) {
	var a *Array
	switch {
	case subject.IsArray():
		if pos := vm.nextElement(subject, w); pos >= 0 {
			return subject.Arr().KeyAt(pos).Retain(), subject.Arr().SlotAt(pos).Retain()
		}
		return key, v
	case !subject.IsObject():
		vm.Raise(EWarning, "foreach() argument must be of type array|object, %s given", ValueName(*subject))
		return key, v
	default:
		if key, v = vm.walkDeclared(f, subject.Obj(), w, byRef); !v.IsUndef() || vm.exception != nil || subject.Obj().Dynamic() == nil {
			return key, v
		}
		a = vm.WritableDynamic(subject.Obj())
	}
	pos := w.next(a)
	for pos >= 0 && ClassOf(subject.Obj()).hides(a.KeyAt(pos).Str(), f.Func().Scope) {
		pos = w.next(a)
	}
	if pos < 0 {
		return key, v
	}
	if byRef {
		vm.MakeRef(a.SlotAt(pos))
	}
	if key = a.KeyAt(pos); strings.HasPrefix(key.View(), "\x00") && strings.Count(key.View(), "\x00") > 1 {
		return vm.Str(key.View()[strings.LastIndexByte(key.View(), 0)+1:]), a.SlotAt(pos).Retain()
	}
	return key.Retain(), a.SlotAt(pos).Retain()
}

func (vm *VM) walkDeclared(f *Frame, o *Object, w *walk, byRef bool) (key, v Value) {
	class, scope := ClassOf(o), f.Func().Scope
	for list := class.listed(class.HasHooks); w.declared < len(list); {
		p := list[w.declared]
		w.declared++
		if found, _ := vm.lookUpProperty(class, p.Name, scope); found != p || p.Get == nil && (p.Index < 0 || !o.Slot(p.Index).Exists()) {
			continue
		}
		switch {
		case !byRef && !p.Hooked() && !p.isTrace() && class.Handlers.ReadProp == nil:
			v = o.Slot(p.Index).Deref().Retain()
		case !byRef:
			v = vm.ReadProperty(o, p.Name, scope, bytecode.Plain)
		case p.Hooked() && (p.Get == nil || !p.Get.Is(bytecode.ReturnsRef)):
			vm.fail("Cannot create reference to property %s::$%s", class.DisplayName(), p.Name.View())
		case p.Is(bytecode.Readonly):
			vm.fail("Cannot acquire reference to readonly property %s", p.FullName())
		default:
			if v = vm.propPlace(o, p.Name, scope, bytecode.Write, bytecode.UseRef); v.Tag() == value.TagPointer {
				v = vm.MakeRef(value.Pointee[Value](v)).Value().Retain()
			}
		}
		return p.Name.Value(), v
	}
	return key, v
}
