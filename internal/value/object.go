package value

import (
	"iter"

	"github.com/tusker-php/tusker/internal/heap"
)

// ObjectFlags is an object's state.
type ObjectFlags uint16

const (
	ObjectDestructs ObjectFlags = 1 << iota // its destructor has yet to run
	ObjectHosted                            // the Host must dispose of it
	ObjectWeak                              // something refers to it weakly
	ObjectLazy                              // uninitialized, or a proxy
	ObjectDying                             // its contents are being released
	ObjectCloning                           // __clone may set its readonly properties again
	objectDoomed                            // for the cycle collector
	objectWhite

	// ObjectGuard and the bits above it mark an object that a recursive
	// operation (printing, comparing, encoding) has entered.
	ObjectGuard
)

// Object is the header of a PHP object. Its slots follow: the declared
// properties, then whatever a builtin class keeps hidden.
type Object struct {
	rc       int32
	id       uint32
	Class    uintptr // address of the VM's class record
	Flags    ObjectFlags
	numSlots uint16
	State    Handle // Go-side state of a builtin class
	dynamic  uintptr
}

const (
	objectHeader = 32
	MaxSlots     = 1<<16 - 1
)

func (o *Object) Value() Value { return Value{uint64(Address(o)), TagObject} }

// ID is the number that spl_object_id gives.
func (o *Object) ID() int64 { return int64(o.id) }

// Retain adds a count and returns the object.
func (o *Object) Retain() *Object { o.rc++; return o }

func (o *Object) Slots() []Value { return Slice(Address(o)+objectHeader, int(o.numSlots)) }

func (o *Object) Slot(i int) *Value { return At[Value](Address(o) + objectHeader + uintptr(i)*Size) }

// Dynamic lends the undeclared properties, keyed by strings only, or gives nil.
func (o *Object) Dynamic() *Array { return At[Array](o.dynamic) }

// SetDynamic takes a, which may be nil, and hands over the previous table.
func (o *Object) SetDynamic(a *Array) *Array {
	old := o.Dynamic()
	o.dynamic = Address(a)
	return old
}

// WritableDynamic is Dynamic, made or separated for writing.
func (h *Heap) WritableDynamic(o *Object) *Array {
	if a := o.Dynamic(); a == nil {
		o.SetDynamic(h.NewMap(0))
	} else if a.rc != 1 {
		o.SetDynamic(h.Dup(a))
		h.drop(a.Value())
	}
	return o.Dynamic()
}

// objectTable finds live objects by id. The entry of an unused id links to the
// next one, shifted and odd. Ids are reused last freed first, as in PHP.
type objectTable struct {
	entries uintptr
	free    uint64
	size    uint32 // ids below this have an entry
	room    uint32
	spare   uint64 // a list like free, used once that is empty
	refills int
}

const idBatch = 512

func (t *objectTable) entry(id uint32) *uintptr { return At[uintptr](t.entries + uintptr(id)*8) }

// MoreIDs refills the list of unused ids, which is empty.
func (h *Heap) MoreIDs() {
	t := &h.objects
	if t.refills++; t.spare != 0 {
		t.free, t.spare = t.spare, 0
		h.Owner.Grew()
		return
	}
	if t.size == t.room {
		if room := max(2*t.room, idBatch); t.room == 0 {
			t.entries, t.room = h.Alloc(int(room)*8), room
		} else {
			t.entries, t.room = h.Realloc(t.entries, int(t.room)*8, int(room)*8, int(t.size)*8), room
		}
	}
	for id := t.size + idBatch - 1; id >= max(t.size, 1); id-- {
		*t.entry(id) = uintptr(t.free)<<1 | 1
		t.free = uint64(id)
	}
	t.size += idBatch
	if h.Owner != nil {
		h.Owner.Grew()
	}
}

// IDRefills counts the times that the free ids ran out.
func (h *Heap) IDRefills() int { return h.objects.refills }

// HoldBackIDs sets a batch of free ids aside, so that the Owner hears that the
// others are used up without the table having to grow.
func (h *Heap) HoldBackIDs() {
	t := &h.objects
	for n := 0; n < idBatch && t.free != 0; n++ {
		id, entry := t.free, t.entry(uint32(t.free))
		t.free, *entry, t.spare = uint64(*entry>>1), uintptr(t.spare)<<1|1, id
	}
}

// FreeObjectTable frees the table of ids, which is otherwise no leak.
func (h *Heap) FreeObjectTable() {
	if t := h.objects; t.room != 0 {
		h.Free(t.entries, int(t.room)*8)
	}
	h.objects = objectTable{}
}

// AllocObject makes an object whose slots the caller must fill at once.
func (h *Heap) AllocObject(class uintptr, flags ObjectFlags, slots int) *Object {
	t := &h.objects
	if t.free == 0 {
		h.MoreIDs()
	}
	o := At[Object](h.Alloc(objectHeader + slots*Size))
	id := uint32(t.free)
	t.free = uint64(*t.entry(id) >> 1)
	*t.entry(id) = Address(o)
	*o = Object{} // a literal with fields would be built on the stack, and its copy would stall
	o.rc, o.id, o.Class, o.Flags, o.numSlots = 1, id, class, flags, uint16(slots)
	return o
}

// IDLimit is above every object's id.
func (h *Heap) IDLimit() int64 { return int64(h.objects.size) }

// ObjectByID lends the live object with an id from 1 to IDLimit-1, or gives nil.
func (h *Heap) ObjectByID(id int64) *Object {
	entry := *h.objects.entry(uint32(id))
	if entry&1 != 0 {
		return nil
	}
	return At[Object](entry)
}

// Objects lends each live object in the order of ids, those made meanwhile too.
func (h *Heap) Objects() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for id := int64(1); id < h.IDLimit(); id++ {
			if o := h.ObjectByID(id); o != nil && !yield(o) {
				return
			}
		}
	}
}

func (h *Heap) freeObject(o *Object) {
	if o.Flags&ObjectDestructs != 0 {
		o.Flags &^= ObjectDestructs
		h.Host.Destruct(o)
		if o.rc > 1 { // the destructor stored it somewhere
			o.rc--
			return
		}
	}
	h.EmptyObject(o)
	t := &h.objects
	*t.entry(o.id) = uintptr(t.free)<<1 | 1
	t.free = uint64(o.id)
	h.Free(Address(o), objectHeader+int(o.numSlots)*Size)
}

// EmptyObject releases all that an object holds. It is the first half of
// freeing one, and breaks any cycle through it.
func (h *Heap) EmptyObject(o *Object) {
	o.Flags |= ObjectDying
	if o.Flags&ObjectHosted != 0 {
		o.Flags &^= ObjectHosted
		h.Host.Dispose(o)
	}
	if a := o.SetDynamic(nil); a != nil {
		h.drop(a.Value())
	}
	slots := o.Slots()
	if len(slots) > 16 && TagsOf(slots)&TagCounted == 0 { // as with a DOM node, whose properties are computed
		slots = nil
	}
	for i := range slots {
		if v := slots[i]; v.tag&TagCounted != 0 {
			slots[i].tag = TagUndef
			h.drop(v)
		}
	}
	if heap.Checking && o.rc <= 0 {
		panic("checkheap: an object lost its count while being freed")
	}
}
