package core

import (
	"cmp"
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/ext/iterator"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class final class WeakReference
//php:handlers weakReferenceHandlers
var weakReferenceHandlers = vm.Handlers{NoClone: true, NotSerializable: true, NoDynamic: true, Properties: weakReferenceProperties}

//php:class final class WeakMap implements ArrayAccess, IteratorAggregate, Countable
//php:handlers weakMapHandlers
var weakMapHandlers = vm.Handlers{
	NotSerializable: true, NoDynamic: true,
	Clone: cloneWeakMap, Properties: weakMapProperties, Iterate: iterateWeakMap, ReadDim: readWeakMap,
	WriteDim: func(m *vm.VM, o *value.Object, key, v value.Value) bool {
		_ = mapOf(m, o).set(m, key, v) // the VM notices the exception
		return true
	},
	HasDim: func(m *vm.VM, o *value.Object, key value.Value, nonEmpty bool) (has, done bool) {
		slot, _ := mapOf(m, o).find(m, key)
		return slot != nil && !slot.Deref().IsNull() && (!nonEmpty || m.ToBool(slot.Deref())), true
	},
	Element: func(m *vm.VM, o *value.Object, key value.Value, write bool) *value.Value {
		switch {
		case !key.IsObject():
			return nil
		case write:
			return mapOf(m, o).slot(m, key.Obj())
		}
		return mapOf(m, o).table().FindInt(key.Obj().ID())
	},
}

// watchers is what refers weakly to one object.
type watchers struct {
	reference *value.Object
	maps      []*weakMap // in the order in which they took the key
	room      [1]*weakMap
}

func (w *watchers) forget(table *weakMap) {
	i := slices.Index(w.maps, table)
	w.maps = slices.Delete(w.maps, i, i+1)
}

type weakRegistry struct{ byID []*watchers } // an entry outlives its object, for the next with that id

var weakKey vm.Key[weakRegistry]

func watchersOf(m *vm.VM, o *value.Object) *watchers {
	r := weakKey.Get(m)
	if lacking := int(o.ID()) + 1 - len(r.byID); lacking > 0 {
		r.byID, m.OnWeakFree = append(r.byID, make([]*watchers, lacking)...), forgetWeak
	}
	w := r.byID[o.ID()]
	if w == nil {
		w = &watchers{}
		w.maps, r.byID[o.ID()] = w.room[:0], w
	}
	o.Flags |= value.ObjectWeak | value.ObjectHosted
	return w
}

// forgetWeak unlinks an object everywhere before any value's destructor can run.
func forgetWeak(m *vm.VM, o *value.Object) {
	w := weakKey.Get(m).byID[o.ID()]
	o.Flags &^= value.ObjectWeak
	if w.reference != nil {
		vm.StateOf[weakReference](m, w.reference).target = nil
	}
	values := make([]value.Value, 0, 4)
	for _, table := range w.maps {
		values = append(values, table.take(m, o))
	}
	*w = watchers{maps: w.room[:0]}
	m.ReleaseAll(values)
}

type weakReference struct{ target *value.Object }

func (r *weakReference) Free(m *vm.VM) {
	if r.target != nil {
		watchersOf(m, r.target).reference = nil
	}
}

//php:method WeakReference public function __construct()
func weakReferenceConstruct(m *vm.VM) error {
	return m.Throw("Error", "Direct instantiation of WeakReference is not allowed, use WeakReference::create instead")
}

//php:method WeakReference public static function create(object $object): WeakReference
func weakReferenceCreate(m *vm.VM, o *value.Object) *value.Object {
	w := watchersOf(m, o)
	if w.reference != nil {
		return w.reference.Retain()
	}
	w.reference = m.NewObject("WeakReference")
	m.SetState(w.reference, &weakReference{o})
	return w.reference
}

//php:method WeakReference public function get(): ?object
func (r *weakReference) get() value.Value {
	return vm.OrElse(r.target, value.TagObject, value.Null).Retain()
}

func weakReferenceProperties(m *vm.VM, o *value.Object, purpose vm.Purpose) *value.Array {
	if purpose != vm.ForDebug {
		return nil
	}
	info := m.NewMap(1)
	m.SetStr(info, "object", vm.StateOf[weakReference](m, o).get())
	return info
}

// weakMap keeps its values under the ids of their keys.
type weakMap struct{ values *value.Array }

func mapOf(m *vm.VM, o *value.Object) *weakMap { return vm.StateOf[weakMap](m, o) }

func (w *weakMap) table() *value.Array { return cmp.Or(w.values, value.EmptyArray()) }

// Pairs implements vm.WeakTracer.
func (w *weakMap) Pairs(m *vm.VM, visit func(key *value.Object, v value.Value)) {
	for id, slot := range w.table().Entries() {
		visit(m.ObjectByID(id.Int()), *slot)
	}
}

func (*weakMap) Reusable() {}

func (w *weakMap) Free(m *vm.VM) {
	w.Pairs(m, func(key *value.Object, _ value.Value) { watchersOf(m, key).forget(w) })
	values := w.table()
	w.values = nil
	m.ReleaseArray(values)
}

// slot gives a key's slot, which it adds if need be.
func (w *weakMap) slot(m *vm.VM, key *value.Object) *value.Value {
	if w.values == nil {
		w.values = m.NewMap(2)
	}
	slot := w.values.FindInt(key.ID())
	if slot == nil {
		slot = m.NewSlot(w.values, value.Int(key.ID()))
		watching := watchersOf(m, key)
		watching.maps = append(watching.maps, w)
	}
	return slot
}

// put takes v.
func (w *weakMap) put(m *vm.VM, key *value.Object, v value.Value) { m.Store(w.slot(m, key), v) }

func (w *weakMap) take(m *vm.VM, key *value.Object) value.Value {
	return m.TakeAt(w.values, w.values.PositionOf(w.values.FindInt(key.ID())))
}

func checkKey(m *vm.VM, key value.Value) error {
	switch {
	case key.IsUndef():
		return m.Throw("Error", "Cannot append to WeakMap")
	case !key.IsObject():
		return m.Throw("TypeError", "WeakMap key must be an object")
	}
	return nil
}

// find gives a key's slot, or nil.
func (w *weakMap) find(m *vm.VM, key value.Value) (*value.Value, error) {
	if err := checkKey(m, key); err != nil {
		return nil, err
	}
	return w.table().FindInt(key.Obj().ID()), nil
}

func readWeakMap(m *vm.VM, o *value.Object, key value.Value, mode bytecode.Mode) (value.Value, bool) {
	switch slot, err := mapOf(m, o).find(m, key); {
	case err != nil:
	case slot == nil && mode == bytecode.Quiet:
		return value.Null, true
	case slot == nil:
		_ = m.Throw("Error", "Object %s#%d not contained in WeakMap", vm.TypeName(key), key.Obj().ID())
	case mode == bytecode.Plain || mode == bytecode.Quiet:
		return slot.Deref().Retain(), true
	default:
		return m.MakeRef(slot).Value().Retain(), true
	}
	return value.Undef, true
}

//php:method WeakMap public function offsetGet($object): mixed
func weakMapGet(m *vm.VM, this *value.Object, key value.Value) value.Value {
	v, _ := readWeakMap(m, this, key, bytecode.Plain)
	return v
}

//php:method WeakMap public function offsetSet($object, mixed $value): void
func (w *weakMap) set(m *vm.VM, key, v value.Value) error {
	err := checkKey(m, key)
	if err == nil {
		w.put(m, key.Obj(), v.Retain())
	}
	return err
}

//php:method WeakMap public function offsetExists($object): bool
func (w *weakMap) has(m *vm.VM, key value.Value) (bool, error) {
	slot, err := w.find(m, key)
	return slot != nil && !slot.Deref().IsNull(), err
}

//php:method WeakMap public function offsetUnset($object): void
func (w *weakMap) unset(m *vm.VM, key value.Value) error {
	slot, err := w.find(m, key)
	if slot != nil {
		watchersOf(m, key.Obj()).forget(w)
		m.Release(w.take(m, key.Obj()))
	}
	return err
}

//php:method WeakMap public function count(): int
func (w *weakMap) count() int { return w.table().Len() }

//php:method WeakMap public function getIterator(): Iterator
func weakMapIterator(m *vm.VM, this *value.Object) *value.Object {
	return iterator.New(m, iterateWeakMap(m, this, false))
}

func cloneWeakMap(m *vm.VM, from, to *value.Object) {
	mapOf(m, from).Pairs(m, func(key *value.Object, v value.Value) { mapOf(m, to).put(m, key, v.Copy()) })
}

func weakMapProperties(m *vm.VM, o *value.Object, purpose vm.Purpose) *value.Array {
	if purpose != vm.ForDebug {
		return nil
	}
	list := m.NewArray(0)
	mapOf(m, o).Pairs(m, func(key *value.Object, v value.Value) {
		pair := m.NewMap(2)
		m.SetStr(pair, "key", key.Value().Retain())
		m.SetStr(pair, "value", v.Retain())
		m.Append(list, pair.Value())
	})
	return list
}

type weakMapWalk struct {
	of     *weakMap
	owner  *value.Object
	cursor *value.Cursor
	byRef  bool
}

func iterateWeakMap(m *vm.VM, o *value.Object, byRef bool) vm.Iterator {
	w := mapOf(m, o)
	return weakMapWalk{of: w, owner: o.Retain(), cursor: m.NewCursor(w.table(), 0), byRef: byRef}
}

func (w weakMapWalk) position() (pos int, valid bool) {
	pos = w.of.table().Seek(w.cursor.In(w.of.table()))
	return pos, pos < w.of.table().End()
}

func (w weakMapWalk) Rewind(*vm.VM) error {
	w.cursor.Set(w.of.table(), 0)
	return nil
}

func (w weakMapWalk) Valid(*vm.VM) (bool, error) {
	_, valid := w.position()
	return valid, nil
}

func (w weakMapWalk) Current(m *vm.VM) (value.Value, error) {
	pos, valid := w.position()
	if !valid {
		return value.Null, nil
	}
	if w.byRef {
		m.MakeRef(w.of.values.SlotAt(pos))
	}
	return w.of.values.SlotAt(pos).Retain(), nil
}

func (w weakMapWalk) Key(m *vm.VM) (value.Value, error) {
	if pos, valid := w.position(); valid {
		return m.ObjectByID(w.of.values.KeyAt(pos).Int()).Value().Retain(), nil
	}
	return value.Null, nil
}

func (w weakMapWalk) Next(*vm.VM) error {
	if pos, valid := w.position(); valid {
		w.cursor.Set(w.of.values, pos+1)
	}
	return nil
}

func (w weakMapWalk) Trace(visit func(value.Value)) { visit(w.owner.Value()) }

func (w weakMapWalk) Free(m *vm.VM) {
	m.CloseCursor(w.cursor)
	m.Release(w.owner.Value())
}
