package vm

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Elements of arrays and of ArrayAccess objects.

// ArrayKey lends the key that v stands for in $a[v]. It may warn or throw.
func (vm *VM) ArrayKey(v Value) (Value, error) { return vm.arrayKey(v, bytecode.Plain, false) }

func (vm *VM) arrayKey(v Value, mode bytecode.Mode, isset bool) (Value, error) {
	switch v = v.Deref(); v.Tag() {
	case value.TagInt:
		return v, nil
	case value.TagString:
		return v.Str().Key(), nil
	case value.TagNull:
		if mode != bytecode.ForUnset {
			vm.Raise(EDeprecated, "Using null as an array offset is deprecated, use an empty string instead")
		}
		return value.EmptyString().Value(), vm.Err()
	case value.TagFloat:
		return value.Int(vm.ImplicitInt(v)), vm.Err()
	case value.TagResource:
		vm.Raise(EWarning, "Resource ID#%d used as offset, casting to integer (%[1]d)", v.Res().ID)
		fallthrough
	case value.TagFalse, value.TagTrue:
		return value.Int(vm.ToInt(v)), vm.Err()
	}
	switch {
	case isset:
		return v, vm.Throw("TypeError", "Cannot access offset of type %s in isset or empty", TypeName(v))
	case mode == bytecode.ForUnset:
		return v, vm.Throw("TypeError", "Cannot unset offset of type %s on array", TypeName(v))
	}
	return v, vm.Throw("TypeError", "Cannot access offset of type %s on array", TypeName(v))
}

// WarnUndefinedKey reports a read of a missing key.
func (vm *VM) WarnUndefinedKey(key Value) {
	if key.IsInt() {
		vm.Raise(EWarning, "Undefined array key %d", key.Int())
	} else {
		vm.Raise(EWarning, `Undefined array key "%s"`, key.View())
	}
}

func opFetchDim(vm *VM, f *Frame, in *instr) Status {
	if slot := vm.plainElement(f, in, false); slot != nil {
		v := slot.Deref().Retain()
		vm.dropElementOperands(f, in)
		return f.set(in, v)
	}
	container := vm.takeIn(f, in.A, in.Mode == bytecode.Quiet)
	result := value.Undef
	if in.B == 0 {
		vm.fail("Cannot use [] for reading")
	} else {
		offset := vm.take(f, in.B)
		result = vm.readDim(container, offset, in.Mode)
		vm.Release(offset)
	}
	vm.Release(container)
	return f.set(in, result)
}

func (vm *VM) readDim(container, offset Value, mode bytecode.Mode) Value {
	switch {
	case container.IsArray():
		key, err := vm.arrayKey(offset, mode, false)
		if err != nil {
			return value.Undef
		}
		v := container.Arr().Get(key)
		if v.IsUndef() && mode != bytecode.Quiet {
			vm.WarnUndefinedKey(key)
		}
		return orNull(v).Retain()
	case container.IsObject():
		return vm.Unwrap(vm.ReadDim(container.Obj(), offset, mode))
	case mode == bytecode.Destructure:
		if !container.IsNull() {
			vm.Raise(EWarning, "Cannot use %s as array", container.TypeName())
		}
	case container.IsString():
		return vm.readByte(container.Str(), offset, mode == bytecode.Quiet)
	case mode != bytecode.Quiet:
		vm.Raise(EWarning, "Trying to access array offset on %s", ValueName(container))
	}
	return value.Null
}

func (vm *VM) notArrayAccess(o *Object) bool {
	if ClassOf(o).OffsetGet == nil {
		vm.fail("Cannot use object of type %s as array", ClassOf(o).DisplayName())
	}
	return vm.exception != nil
}

// ReadDim gives o[offset], which may be a reference, or Undef if it threw. In
// this and the next functions, offset is Undef for [].
func (vm *VM) ReadDim(o *Object, offset Value, mode bytecode.Mode) Value {
	class := ClassOf(o)
	if class.Handlers.ReadDim != nil {
		if v, done := class.Handlers.ReadDim(vm, o, offset, mode); done {
			return v
		}
	}
	if vm.notArrayAccess(o) {
		return value.Undef
	}
	if mode == bytecode.Quiet {
		if exists, err := vm.Truth(vm.CallMethod(o, class.OffsetExists, offset)); !exists {
			return vm.Finish(value.Null, err)
		}
	}
	v, _ := vm.CallRef(&Callable{Func: class.OffsetGet, This: o}, nil, orNull(offset))
	return v
}

// WriteDim does o[offset] = v; it borrows v.
func (vm *VM) WriteDim(o *Object, offset, v Value) error {
	class := ClassOf(o)
	if h := class.Handlers.WriteDim; h != nil && h(vm, o, offset, v) || vm.notArrayAccess(o) {
		return vm.Err()
	}
	return vm.Discard(vm.CallMethod(o, class.OffsetSet, orNull(offset), v))
}

// hasDim is isset(), or with nonEmpty, !empty().
func (vm *VM) hasDim(o *Object, offset Value, nonEmpty bool) bool {
	class := ClassOf(o)
	if class.Handlers.HasDim != nil {
		if has, done := class.Handlers.HasDim(vm, o, offset, nonEmpty); done {
			return has
		}
	}
	if vm.notArrayAccess(o) {
		return false
	}
	has, _ := vm.Truth(vm.CallMethod(o, class.OffsetExists, offset))
	if has && nonEmpty {
		has, _ = vm.Truth(vm.CallMethod(o, class.OffsetGet, offset))
	}
	return has
}

func opIssetDim(vm *VM, f *Frame, in *instr) Status {
	container, offset := vm.takeIn(f, in.A, true), vm.take(f, in.B)
	element := value.Undef
	switch {
	case container.IsArray():
		if key, err := vm.arrayKey(offset, bytecode.Quiet, true); err == nil {
			element = container.Arr().Get(key)
		}
	case container.IsString():
		element = vm.issetByte(container.Str(), offset)
	case container.IsObject() && vm.hasDim(container.Obj(), offset, in.Mode == bytecode.Empty):
		element = value.True
	}
	result := vm.issetResult(in, element)
	vm.Release(offset)
	vm.Release(container)
	return f.set(in, result)
}

// holding runs something that may reach an error handler while the Unique array a
// is being written. It reports whether the write may go on: not if the handler
// threw, or dropped or shared the array.
func (vm *VM) holding(a *Array, warn func()) bool {
	a.Retain()
	warn()
	intact := a.Value().RefCount() == 2
	vm.ReleaseArray(a)
	return intact && vm.exception == nil
}

// arrayIn gives the array in a place, ready for writing; null and false turn into
// one. It gives nil if the write cannot go on.
func (vm *VM) arrayIn(place *Value) *Array {
	slot := place.Target()
	if slot.IsArray() {
		return vm.Writable(slot)
	}
	if slot.Is(value.TagAny &^ (value.TagNull | value.TagFalse)) {
		vm.fail("Cannot use a scalar value as an array")
		return nil
	}
	if place.IsRef() {
		for _, p := range vm.typesOf(place.Ref()) {
			if p.Check.Tags&value.TagArray == 0 {
				vm.failType("Cannot auto-initialize an array inside a reference held by property %s of type %s", p.FullName(), p.Check.Decl)
				return nil
			}
		}
	}
	wasFalse, a := slot.IsFalse(), vm.NewArray(8)
	*slot = a.Value()
	if wasFalse && !vm.holding(a, func() { vm.Raise(EDeprecated, "Automatic conversion of false to array is deprecated") }) {
		return nil
	}
	return a
}

// elementSlot gives the slot of a[B] for a write, or nil if that cannot go on.
func (vm *VM) elementSlot(f *Frame, in *instr, a *Array, mode bytecode.Mode) *Value {
	if in.B == 0 {
		slot := vm.AppendSlot(a)
		if slot == nil {
			_ = vm.NoNextKey()
		}
		return slot
	}
	key := f.Peek(in.B)
	if key.IsString() {
		key = key.Str().Key()
	} else if !key.IsInt() && !vm.holding(a, func() { key, _ = vm.arrayKey(vm.read(f, in.B), keyMode(in), false) }) {
		return nil
	}
	if slot := a.Find(key); slot != nil || mode == bytecode.ForUnset {
		return slot
	}
	if mode == bytecode.ReadWrite {
		defer vm.Release(key.Retain())
		if !vm.holding(a, func() { vm.WarnUndefinedKey(key) }) {
			return nil
		}
	}
	return vm.NewSlot(a, key)
}

// keyMode tells unset's own offset, which has rules of its own, from those before it.
func keyMode(in *instr) bytecode.Mode {
	if in.Op == bytecode.UnsetDim {
		return bytecode.ForUnset
	}
	return bytecode.Plain
}

// container gives the place A for a write that first reads it, which warns if it
// is an undefined variable.
func (vm *VM) container(f *Frame, in *instr, mode bytecode.Mode) *Value {
	if in.A.Kind() == bytecode.Local && f.at(in.A).IsUndef() && (mode == bytecode.ReadWrite || mode == bytecode.ForUnset) {
		vm.warnUndefined(f, in.A)
	}
	if !in.A.InFrame() {
		v := f.Peek(in.A)
		return &v
	}
	return f.place(in.A)
}

// onObjectDim runs an access to an element of the object in a place, with both held.
func (vm *VM) onObjectDim(f *Frame, in *instr, o *Object, access func(offset Value) Value) Value {
	o.Retain()
	offset := value.Undef
	if in.B != 0 {
		offset = vm.read(f, in.B).Retain()
	}
	result := access(offset)
	vm.Release(offset)
	vm.Release(o.Value())
	return result
}

// abortedWrite is the result of a write that could not go on.
func (vm *VM) abortedWrite() Value { return vm.Finish(value.Null, vm.Err()) }

// Element gives the slot of o[offset] if the class has the handler Element, and that finds it.
func (vm *VM) Element(o *Object, offset Value, write bool) *Value {
	if element := ClassOf(o).Handlers.Element; element != nil {
		return element(vm, o, offset, write)
	}
	return nil
}

// plainElement is Element for A[B].
func (vm *VM) plainElement(f *Frame, in *instr, write bool) *Value {
	var container, offset Value
	if in.A.InFrame() {
		container = f.place(in.A).Deref()
	} else {
		container = f.Peek(in.A)
	}
	if !container.IsObject() {
		return nil
	}
	if in.B.InFrame() {
		offset = f.at(in.B).Deref()
	} else {
		offset = f.Peek(in.B)
	}
	return vm.Element(container.Obj(), offset, write)
}

// dropElementOperands consumes the container and the offset.
func (vm *VM) dropElementOperands(f *Frame, in *instr) {
	if in.A.Kind() == bytecode.Temp || in.B.Kind() == bytecode.Temp {
		vm.drop(f, in.B)
		vm.drop(f, in.A)
	}
}

func opAssignDim(vm *VM, f *Frame, in *instr) Status {
	if v := f.Peek(in.C); v.Is(value.TagAny) && in.Dst == 0 {
		if slot := vm.plainElement(f, in, true); slot != nil {
			vm.Store(slot, v.Retain())
			if in.C.Kind() == bytecode.Temp {
				vm.drop(f, in.C)
			}
			vm.dropElementOperands(f, in)
			return Next
		}
	}
	v, late := vm.takeStored(f, in)
	var stored Value
	old := v
	switch place := vm.container(f, in, bytecode.Write); {
	case place.Deref().IsObject():
		o := place.Deref().Obj()
		stored = vm.onObjectDim(f, in, o, func(offset Value) Value {
			if vm.WriteDim(o, offset, v) != nil {
				return value.Undef
			}
			return v
		})
	case place.Deref().IsString():
		stored = vm.writeByte(f, in, place.Target(), v)
	default:
		var slot *Value
		if a := vm.arrayIn(place); a != nil {
			slot = vm.elementSlot(f, in, a, bytecode.Write)
		}
		if slot != nil {
			stored, old = vm.assign(slot, v, f.strict())
		} else {
			stored = vm.abortedWrite()
		}
	}
	if in.Dst != 0 {
		defer vm.Release(stored.Retain())
	}
	vm.drop(f, in.B)
	return vm.finishWrite(f, in, stored, old, late)
}

func opUpdateDim(vm *VM, f *Frame, in *instr) Status {
	op, result := bytecode.Op(in.Ext), value.Undef
	switch place := vm.container(f, in, bytecode.ReadWrite); {
	case place.Deref().IsObject():
		o := place.Deref().Obj()
		result = vm.onObjectDim(f, in, o, func(offset Value) Value { return vm.updateObjectDim(f, in, o, offset) })
	case place.Deref().IsString():
		vm.refuseByte(f, in, "Cannot use assign-op operators with string offsets")
	default:
		var slot *Value
		a := vm.arrayIn(place)
		if a != nil {
			slot = vm.elementSlot(f, in, a, bytecode.ReadWrite)
		}
		if slot == nil {
			result = vm.abortedWrite()
			break
		}
		a.Retain() // a change from now on copies the array, so the slot stays
		operand := vm.read(f, in.C).Retain()
		result = vm.update(slot, nil, op, operand, f.strict())
		vm.Release(operand)
		vm.ReleaseArray(a)
	}
	vm.drop(f, in.C)
	vm.drop(f, in.B)
	vm.drop(f, in.A)
	return vm.give(f, in, result)
}

func (vm *VM) updateObjectDim(f *Frame, in *instr, o *Object, offset Value) Value {
	operand := vm.read(f, in.C).Retain()
	defer vm.Release(operand)
	current := vm.Unwrap(vm.ReadDim(o, offset, bytecode.Plain))
	if current.IsUndef() {
		return current
	}
	defer vm.Release(current)
	next := vm.operate(bytecode.Op(in.Ext), current, operand)
	if next.IsUndef() {
		return next
	}
	return vm.Finish(next, vm.WriteDim(o, offset, next))
}

var byteUses = [...]string{
	bytecode.UseDim:    "Cannot use string offset as an array",
	bytecode.UseProp:   "Cannot use string offset as an object",
	bytecode.UseRef:    "Cannot create references to/from string offsets",
	bytecode.UseIncDec: "Cannot increment or decrement string offsets",
}

func opDimPlace(vm *VM, f *Frame, in *instr) Status {
	mode, result := in.Mode, value.Undef
	place := vm.container(f, in, mode)
	switch target := place.Deref(); {
	case mode == bytecode.Destructure && place == f.at(in.A) && !place.IsRef() && in.A.Kind() != bytecode.Local:
		vm.Raise(ENotice, "Attempting to set reference to non referenceable value")
		result = vm.readDim(target, vm.read(f, in.B), mode)
	case target.IsObject():
		result = vm.onObjectDim(f, in, target.Obj(), func(offset Value) Value { return vm.objectDimPlace(target.Obj(), offset, mode) })
	case target.IsString() && mode == bytecode.ForUnset && in.B != 0 && !f.Peek(in.B).Is(value.TagNull|value.TagBool|value.TagNumber):
		vm.refuseByteUnset(vm.read(f, in.B), byteUses[in.Ext])
	case target.IsString():
		vm.refuseByte(f, in, byteUses[in.Ext])
	case mode == bytecode.ForUnset && !target.IsArray():
		vm.unsetInScalar(f, in, target)
		result = vm.abortedWrite()
	default:
		var slot *Value
		if a := vm.arrayIn(place); a != nil {
			slot = vm.elementSlot(f, in, a, mode)
		}
		if result = value.Pointer(slot); slot == nil {
			result = vm.abortedWrite()
		}
	}
	vm.drop(f, in.B)
	return vm.finishPlace(f, in, result)
}

// finishPlace consumes the container of a Place opcode, copying the result out
// of it if that frees it.
func (vm *VM) finishPlace(f *Frame, in *instr, result Value) Status {
	if in.A.Kind() == bytecode.Temp {
		if held := *f.at(in.A); result.Tag() == value.TagPointer && lastHolder(held) {
			result = orNull(*value.Pointee[Value](result)).Retain()
		}
		vm.drop(f, in.A)
	}
	return f.set(in, result)
}

// lastHolder reports whether releasing v frees the array or object that it leads to.
func lastHolder(v Value) bool {
	return v.Is(value.TagCounted) && v.RefCount() == 1 && (!v.Deref().IsObject() || v.Deref().RefCount() == 1)
}

func (vm *VM) objectDimPlace(o *Object, offset Value, mode bytecode.Mode) Value {
	if mode == bytecode.Destructure {
		mode = bytecode.Write
	}
	v := vm.ReadDim(o, offset, mode)
	if v.Is(value.TagAny &^ value.TagObject) {
		vm.Raise(ENotice, "Indirect modification of overloaded element of %s has no effect", ClassOf(o).DisplayName())
	}
	return v
}

func (vm *VM) unsetInScalar(f *Frame, in *instr, v Value) {
	vm.read(f, in.B)
	switch {
	case v.IsString():
		vm.fail("Cannot unset string offsets")
	case v.IsFalse():
		vm.Raise(EDeprecated, "Automatic conversion of false to array is deprecated")
	case v.Is(value.TagAny &^ value.TagNull):
		vm.fail("Cannot unset offset in a non-array variable")
	}
}

func opUnsetDim(vm *VM, f *Frame, in *instr) Status {
	switch slot := vm.container(f, in, bytecode.ForUnset).Target(); {
	case slot.IsArray():
		a := vm.Writable(slot)
		if element := vm.elementSlot(f, in, a, bytecode.ForUnset); element != nil {
			vm.Release(vm.TakeAt(a, a.PositionOf(element)))
		}
	case slot.IsObject():
		o := slot.Obj()
		vm.onObjectDim(f, in, o, func(offset Value) Value {
			if h := ClassOf(o).Handlers.UnsetDim; (h == nil || !h(vm, o, offset)) && !vm.notArrayAccess(o) {
				_ = vm.Discard(vm.CallMethod(o, ClassOf(o).OffsetUnset, offset))
			}
			return value.Null
		})
	default:
		vm.unsetInScalar(f, in, *slot)
	}
	vm.drop(f, in.B)
	vm.drop(f, in.A)
	return Next
}
