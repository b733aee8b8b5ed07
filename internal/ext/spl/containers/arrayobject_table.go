package containers

import (
	"slices"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// wrapper is the state of an ArrayObject or an ArrayIterator.
type wrapper struct {
	// backing is an array, an object whose properties are the elements, or the
	// object of inner. It is Undef if the elements are this object's own properties.
	backing       value.Value
	inner         *wrapper
	outers        []*wrapper    // those whose inner this is
	rank          int           // its index among the outers of inner
	object        *value.Object // not counted
	pos           int           // see table
	flags         int64
	iteratorClass *vm.Class // nil for ArrayIterator
	sorting       int
}

func (*wrapper) Reusable()                       {}
func (w *wrapper) Trace(visit func(value.Value)) { visit(w.backing) }
func (w *wrapper) Free(m *vm.VM)                 { w.setBacking(m, value.EmptyArray().Value(), nil) }

// setBacking takes v, which is the object of inner if that is not nil.
func (w *wrapper) setBacking(m *vm.VM, v value.Value, inner *wrapper) {
	if old := w.inner; old != nil {
		last := len(old.outers) - 1
		old.outers[last].rank, old.outers[w.rank] = w.rank, old.outers[last]
		old.outers = slices.Delete(old.outers, last, last+1)
	}
	if w.inner = inner; inner != nil {
		w.rank, inner.outers = len(inner.outers), append(inner.outers, w)
	}
	w.movePositions(func(int) int { return 0 })
	m.Store(&w.backing, v)
}

// movePositions maps the positions of w and of all that see its elements.
func (w *wrapper) movePositions(move func(pos int) int) {
	w.pos = move(w.pos)
	for _, outer := range w.outers {
		outer.movePositions(move)
	}
}

// table is where a wrapper's elements are. Positions count the declared properties
// of owner, if there is one, and then go on in the array.
type table struct {
	root  *wrapper
	owner *value.Object
}

func (w *wrapper) table() table {
	for w.inner != nil {
		w = w.inner
	}
	switch {
	case w.backing.IsArray():
		return table{w, nil}
	case w.backing.IsObject():
		return table{w, w.backing.Obj()}
	}
	return table{w, w.object}
}

func (t table) declared() []*vm.Property {
	if t.owner == nil {
		return nil
	}
	return vm.ClassOf(t.owner).Layout
}

func (t table) array() *value.Array {
	switch {
	case t.owner == nil:
		return t.root.backing.Arr()
	case t.owner.Dynamic() == nil:
		return value.EmptyArray()
	}
	return t.owner.Dynamic()
}

func (t table) writable(m *vm.VM) *value.Array {
	if t.owner == nil {
		return m.Writable(&t.root.backing)
	}
	return m.WritableDynamic(t.owner)
}

// snapshot gives the elements as an array.
func (t table) snapshot(m *vm.VM) *value.Array {
	if t.owner == nil {
		return t.array().Retain()
	}
	return m.StoredProperties(t.owner)
}

// at lends the key and the slot at a position, or gives a nil slot past the end.
func (t table) at(pos int) (value.Value, *value.Value) {
	declared := t.declared()
	if pos < len(declared) {
		return declared[pos].Mangled.Value(), t.owner.Slot(declared[pos].Index)
	}
	if a := t.array(); pos-len(declared) < a.End() {
		return a.KeyAt(pos - len(declared)), a.SlotAt(pos - len(declared))
	}
	return value.Null, nil
}

// seek gives an object's first position from pos on that has a public element or is past the end.
func (t table) seek(pos int) int {
	for ; ; pos++ {
		if key, slot := t.at(pos); slot == nil || slot.Exists() && !isMangled(key) {
			return pos
		}
	}
}

func isMangled(key value.Value) bool { return key.IsString() && key.View() != "" && key.View()[0] == 0 }

// property finds the declared property with a mangled name.
func (t table) property(key value.Value) *vm.Property {
	for _, p := range t.declared() {
		if p.Mangled.Equal(key.Str()) {
			return p
		}
	}
	return nil
}

// get lends an element, or gives Undef.
func (t table) get(key value.Value) value.Value {
	if p := t.property(key); p == nil {
		return t.array().Get(key)
	} else if v := *t.owner.Slot(p.Index); v.Exists() {
		return v.Deref()
	}
	return value.Undef
}

// slot gives an element's slot for writing, and adds it if need be. With an
// undefined key it appends, and gives nil if no key is left.
func (t table) slot(m *vm.VM, key value.Value) (slot *value.Value) {
	if p := t.property(key); p != nil {
		if slot = t.owner.Slot(p.Index); !slot.Exists() {
			*slot = value.Null
		}
		return slot
	}
	a := t.writable(m)
	if a.Len() == a.End() || t.root.pos == 0 && len(t.root.outers) == 0 {
		return addSlot(m, a, key)
	}
	// Adding may close the holes, so cursors carry the positions across.
	var cursors []*value.Cursor
	base := len(t.declared())
	t.root.movePositions(func(pos int) int {
		cursors = append(cursors, m.NewCursor(a, max(pos-base, 0)))
		return pos
	})
	slot = addSlot(m, a, key)
	t.root.movePositions(func(pos int) int {
		c := cursors[0]
		cursors = cursors[1:]
		m.CloseCursor(c)
		return min(pos, base) + c.In(a)
	})
	return slot
}

func addSlot(m *vm.VM, a *value.Array, key value.Value) *value.Value {
	if key.IsUndef() {
		return m.AppendSlot(a)
	}
	return m.Slot(a, key)
}

// set takes v and stores it, in place of any reference.
func (t table) set(m *vm.VM, key, v value.Value) {
	slot := t.slot(m, key)
	if slot == nil {
		m.Release(v)
		return
	}
	if p := t.property(key); p != nil {
		m.UnbindType(*slot, p)
	}
	m.Store(slot, v)
}

func (t table) unset(m *vm.VM, key value.Value) {
	if p := t.property(key); p != nil {
		m.UnbindType(*t.owner.Slot(p.Index), p)
		m.Store(t.owner.Slot(p.Index), value.Undef)
		return
	}
	if t.array().Find(key) == nil {
		return
	}
	a := t.writable(m)
	old := m.TakeAt(a, a.PositionOf(a.Find(key)))
	t.root.movePositions(func(pos int) int { return min(pos, len(t.declared())+a.End()) })
	m.Release(old)
}

// withKey passes the key that an offset stands for to use, unless that throws.
// Complaint describes an offset of a wrong type.
func (w *wrapper) withKey(m *vm.VM, offset value.Value, complaint string, use func(t table, key value.Value)) {
	if offset = offset.Deref(); offset.Is(value.TagArray | value.TagObject) {
		_ = m.Throw("TypeError", complaint, vm.TypeName(offset))
		return
	}
	key, err := m.ArrayKey(offset)
	switch t := w.table(); {
	case err != nil:
	case t.owner == nil:
		use(t, key)
	default:
		name := m.ToString(key)
		use(t, name.Value())
		m.ReleaseString(name)
	}
}
