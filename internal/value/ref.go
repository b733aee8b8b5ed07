package value

// Ref is the cell that PHP references share. Val is never a reference or undefined.
type Ref struct {
	rc    int32
	flags uint32
	Val   Value
	Types Handle // the typed properties that hold this reference, if any
}

func (r *Ref) Value() Value { return Value{uint64(Address(r)), TagRef} }

// NewRef takes v.
func (h *Heap) NewRef(v Value) *Ref {
	r := At[Ref](h.AllocCell())
	*r = Ref{rc: 1, Val: v}
	return r
}

// MakeRef turns the slot into a reference, if it is none yet, and lends it.
func (h *Heap) MakeRef(slot *Value) *Ref {
	if slot.tag != TagRef {
		v := *slot
		if !v.Exists() {
			v = Null
		}
		*slot = h.NewRef(v).Value()
	}
	return slot.Ref()
}

// Unwrap takes v and returns its value without any reference.
func (h *Heap) Unwrap(v Value) Value {
	if v.tag != TagRef {
		return v
	}
	r := v.Ref()
	inner := r.Val
	if r.rc == 1 {
		h.freeRef(r)
		return inner
	}
	r.rc--
	return inner.Retain()
}

func (h *Heap) freeRef(r *Ref) {
	h.DropHandle(&r.Types)
	h.FreeCell(Address(r))
}

// Resource is a PHP resource, whose state is on the Go side.
type Resource struct {
	rc    int32
	State Handle // zero once closed
	ID    int64
}

const resourceSize = 16

func (r *Resource) Value() Value { return Value{uint64(Address(r)), TagResource} }

// AllocResource makes a resource with the given id.
func (h *Heap) AllocResource(id int64, state any) *Resource {
	r := At[Resource](h.Alloc(resourceSize))
	*r = Resource{rc: 1, State: h.NewHandle(state), ID: id}
	return r
}
