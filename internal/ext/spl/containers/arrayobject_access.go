package containers

import (
	"strconv"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

const (
	ownPropertyList = 1
	elementsAsProps = 2
	childArraysOnly = 4
	publicFlags     = 0xffff
	savedAsSelf     = 1 << 24 // in a saved state: the elements are the object's own properties
)

const (
	badAccess = "Cannot access offset of type %s on ArrayObject"
	badIsset  = "Cannot access offset of type %s in isset or empty"
	badUnset  = "Cannot unset offset of type %s on ArrayObject"
)

//php:class class ArrayObject implements IteratorAggregate, ArrayAccess, Serializable, Countable
//php:handlers wrapperHandlers
//php:member public const int STD_PROP_LIST = 1
//php:member public const int ARRAY_AS_PROPS = 2
//php:class class ArrayIterator implements SeekableIterator, ArrayAccess, Serializable, Countable
//php:handlers wrapperHandlers
//php:member public const int STD_PROP_LIST = 1
//php:member public const int ARRAY_AS_PROPS = 2
var wrapperHandlers = vm.Handlers{
	Create: func(m *vm.VM, o *value.Object) {
		w := wrapperOf(m, o)
		w.backing, w.object = value.EmptyArray().Value(), o
	},
	Clone:     cloneWrapper,
	Count:     countWith((*wrapper).count),
	Compare:   compareWrappers,
	Iterate:   iterateWrapper,
	NextEntry: nextEntry,
	Properties: func(m *vm.VM, o *value.Object, purpose vm.Purpose) *value.Array {
		w := wrapperOf(m, o)
		if w.flags&ownPropertyList != 0 || purpose != vm.ForArrayCast && purpose != vm.ForExport && purpose != vm.ForJSON {
			return nil
		}
		return w.table().snapshot(m)
	},
	Element:  plainElement,
	ReadDim:  readElement,
	WriteDim: writeElement,
	HasDim:   hasElement,
	UnsetDim: unsetElement,
	ReadProp: func(m *vm.VM, o *value.Object, name *value.String, mode bytecode.Mode) (value.Value, bool) {
		if !isElement(m, o, name) {
			return value.Undef, false
		}
		return m.ReadDim(o, name.Value(), mode), true
	},
	WriteProp: func(m *vm.VM, o *value.Object, name *value.String, v value.Value) bool {
		return isElement(m, o, name) && writeElement(m, o, name.Value(), v)
	},
	UnsetProp: func(m *vm.VM, o *value.Object, name *value.String) bool {
		return isElement(m, o, name) && unsetElement(m, o, name.Value())
	},
	HasProp: func(m *vm.VM, o *value.Object, name *value.String, test vm.PropTest) (has, done bool) {
		switch {
		case !isElement(m, o, name):
			return false, false
		case test == vm.PropExists:
			return wrapperOf(m, o).offsetExists(m, name.Value()), true
		}
		return hasElement(m, o, name.Value(), test == vm.PropNonEmpty)
	},
}

func wrapperOf(m *vm.VM, o *value.Object) *wrapper { return vm.StateOf[wrapper](m, o) }

// asWrapper gives nil unless v is an ArrayObject or an ArrayIterator.
func asWrapper(m *vm.VM, v value.Value) *wrapper {
	if !v.IsObject() {
		return nil
	}
	w, _ := m.Lookup(v.Obj().State).(*wrapper)
	return w
}

func cloneWrapper(m *vm.VM, from, to *value.Object) {
	old := wrapperOf(m, from)
	w := &wrapper{object: to, flags: old.flags, iteratorClass: old.iteratorClass}
	switch m.SetState(to, w); {
	case old.backing.IsUndef():
	case vm.ClassOf(from).GetIterator != nil:
		w.backing = old.table().snapshot(m).Value()
	default:
		w.setBacking(m, from.Value().Retain(), old)
	}
}

func compareWrappers(m *vm.VM, a, b value.Value) (int, bool) {
	x, y := asWrapper(m, a), asWrapper(m, b)
	if x == nil || y == nil {
		return 0, false
	}
	left, right := x.table().snapshot(m).Value(), y.table().snapshot(m).Value()
	defer m.Release(left)
	defer m.Release(right)
	order := m.Compare(left, right)
	return order, order != 0
}

// isElement reports whether o->name means o[name].
func isElement(m *vm.VM, o *value.Object, name *value.String) bool {
	if wrapperOf(m, o).flags&elementsAsProps == 0 {
		return false
	}
	if scope := m.Scope(); scope != nil && vm.ClassOf(o).Extends(scope) {
		if p := scope.Property(name.View()); p != nil && p.Class == scope && p.Index >= 0 && o.Slot(p.Index).Exists() {
			return false
		}
	}
	if p := vm.ClassOf(o).Property(name.View()); p != nil && !p.Is(bytecode.Static) && p.VisibleFrom(m.Scope()) {
		return p.Index >= 0 && !o.Slot(p.Index).Exists()
	}
	return o.Dynamic() == nil || o.Dynamic().FindString(name) == nil
}

func (w *wrapper) checkChange(m *vm.VM) error {
	if w.sorting > 0 {
		return m.Throw("Error", "Modification of ArrayObject during sorting is prohibited")
	}
	return nil
}

func plainElement(m *vm.VM, o *value.Object, offset value.Value, write bool) *value.Value {
	switch w := m.Lookup(o.State).(*wrapper); {
	case !w.backing.IsArray() || !offset.IsPlainKey() || !ownsElements(o):
	case !write:
		return w.backing.Arr().Find(offset)
	case w.sorting == 0 && w.backing.Arr().Len() == w.backing.Arr().End(): // with no holes, no position moves
		return m.Slot(m.Writable(&w.backing), offset)
	}
	return nil
}

func readElement(m *vm.VM, o *value.Object, offset value.Value, mode bytecode.Mode) (value.Value, bool) {
	class := vm.ClassOf(o)
	if mode == bytecode.Quiet && (class.OffsetGet.Builtin == nil || class.OffsetExists.Builtin == nil) {
		if has, _ := hasElement(m, o, offset, false); !has {
			return m.Finish(value.Null, m.Err()), true
		}
	}
	if class.OffsetGet.Builtin != nil {
		return wrapperOf(m, o).read(m, offset, mode), true
	}
	if offset.IsUndef() {
		offset = value.Null
	}
	v, _ := m.CallRef(&vm.Callable{Func: class.OffsetGet, This: o}, nil, offset)
	return v, true
}

func (w *wrapper) read(m *vm.VM, offset value.Value, mode bytecode.Mode) (v value.Value) {
	if offset.IsUndef() {
		return value.Null
	}
	creates := mode == bytecode.Write || mode == bytecode.ReadWrite
	if creates && w.checkChange(m) != nil {
		return value.Undef
	}
	complaint := badAccess
	if mode == bytecode.Quiet {
		complaint = badIsset
	} else if mode == bytecode.ForUnset {
		complaint = badUnset
	}
	w.withKey(m, offset, complaint, func(t table, key value.Value) {
		found := t.get(key)
		if found.IsUndef() && mode != bytecode.Quiet && mode != bytecode.Write && mode != bytecode.ForUnset {
			m.WarnUndefinedKey(key)
		}
		switch {
		case m.Exception() != nil:
		case t == w.table() && (creates || mode == bytecode.ForUnset && !found.IsUndef()):
			v = value.Pointer(t.slot(m, key))
		case mode == bytecode.ForUnset:
			v = m.NewRef(value.Null).Value()
		case found.IsUndef():
			v = value.Null
		default:
			v = found.Retain()
		}
	})
	return v
}

func writeElement(m *vm.VM, o *value.Object, offset, v value.Value) bool {
	if method := vm.ClassOf(o).OffsetSet; method.Builtin != nil {
		wrapperOf(m, o).offsetSet(m, offset, v.Deref())
	} else if offset.IsUndef() {
		_ = m.Discard(m.CallMethod(o, method, value.Null, v))
	} else {
		_ = m.Discard(m.CallMethod(o, method, offset, v))
	}
	return true
}

func unsetElement(m *vm.VM, o *value.Object, offset value.Value) bool {
	if method := vm.ClassOf(o).OffsetUnset; method.Builtin != nil {
		wrapperOf(m, o).offsetUnset(m, offset)
	} else {
		_ = m.Discard(m.CallMethod(o, method, offset))
	}
	return true
}

func hasElement(m *vm.VM, o *value.Object, offset value.Value, nonEmpty bool) (has, done bool) {
	class := vm.ClassOf(o)
	askFirst, askValue := class.OffsetExists.Builtin == nil, nonEmpty && class.OffsetGet.Builtin == nil
	if askFirst {
		if has, _ = m.Truth(m.CallMethod(o, class.OffsetExists, offset)); !has || !nonEmpty {
			return has, true
		}
	}
	if !askFirst || !askValue {
		v := wrapperOf(m, o).peek(m, offset)
		if v.IsUndef() || !askValue {
			return nonEmpty && m.ToBool(v) || !nonEmpty && v.Is(value.TagAny&^value.TagNull), true
		}
	}
	has, _ = m.Truth(m.CallMethod(o, class.OffsetGet, offset))
	return has, true
}

// peek lends an element, or gives Undef.
func (w *wrapper) peek(m *vm.VM, offset value.Value) (v value.Value) {
	if w.backing.IsArray() && offset.IsPlainKey() {
		return w.backing.Arr().Get(offset)
	}
	w.withKey(m, offset, badIsset, func(t table, key value.Value) { v = t.get(key) })
	return v
}

//php:method ArrayObject public function offsetExists(mixed $key): ~bool
//php:method ArrayIterator public function offsetExists(mixed $key): ~bool
func (w *wrapper) offsetExists(m *vm.VM, offset value.Value) bool {
	return !w.peek(m, offset).IsUndef()
}

//php:method ArrayObject public function offsetGet(mixed $key): ~mixed
//php:method ArrayIterator public function offsetGet(mixed $key): ~mixed
func (w *wrapper) offsetGet(m *vm.VM, offset value.Value) value.Value {
	return w.read(m, offset, bytecode.Plain)
}

//php:method ArrayObject public function offsetSet(mixed $key, mixed $value): ~void
//php:method ArrayIterator public function offsetSet(mixed $key, mixed $value): ~void
func (w *wrapper) offsetSet(m *vm.VM, offset, v value.Value) {
	switch t := w.table(); {
	case w.checkChange(m) != nil:
	case offset.Exists() && !offset.IsNull():
		w.withKey(m, offset, badAccess, func(t table, key value.Value) { t.set(m, key, v.Retain()) })
	case t.owner == nil:
		t.set(m, value.Undef, v.Retain())
	default:
		n := 0
		for t.array().FindName(strconv.Itoa(n)) != nil {
			n++
		}
		w.offsetSet(m, value.Int(n), v)
	}
}

//php:method ArrayObject public function offsetUnset(mixed $key): ~void
//php:method ArrayIterator public function offsetUnset(mixed $key): ~void
func (w *wrapper) offsetUnset(m *vm.VM, offset value.Value) {
	if w.checkChange(m) == nil {
		w.withKey(m, offset, badUnset, func(t table, key value.Value) { t.unset(m, key) })
	}
}

//php:method ArrayObject public function append(mixed $value): ~void
//php:method ArrayIterator public function append(mixed $value): ~void
func (w *wrapper) append(m *vm.VM, v value.Value) error {
	if w.table().owner != nil {
		return m.Throw("Error", "Cannot append properties to objects, use %s::offsetSet() instead", m.Frame().Func().Scope.Name.View())
	}
	return m.WriteDim(w.object, value.Undef, v)
}
