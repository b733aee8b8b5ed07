package value

import "github.com/tusker-php/tusker/internal/heap"

// Host does the parts of freeing that need classes or run PHP code.
type Host interface {
	// Destruct runs the object's destructor. The object has a count meanwhile.
	Destruct(o *Object)
	// Dispose drops what the host attached to an object with ObjectHosted.
	Dispose(o *Object)
	// CloseResource drops the state of a resource that is being freed.
	CloseResource(r *Resource)
	// CheckTime does not return if the run has to end.
	CheckTime()
}

// Heap is one VM's values. It must not move or be copied once in use.
type Heap struct {
	heap.Allocator
	Host Host

	objects     objectTable
	handles     []any
	unused      []Handle
	cursors     []*Cursor
	spareCursor *Cursor

	lists searchLists // kept between searches while they are small

	depth    int     // of nested frees
	deferred []Value // frees put off because of that depth

	// OnDup, if set, hears of each array that Dup is about to copy.
	OnDup func(*Array)
}

// Beyond this nesting, frees continue from a work list, so that a long chain
// costs no stack. PHP's own stack ends soon after, so no order is lost.
const maxFreeDepth = 50_000

// Release drops a count, which may run a destructor: unlink a value first.
func (h *Heap) Release(v Value) {
	if v.tag&TagCounted != 0 {
		h.drop(v)
	}
}

func (h *Heap) drop(v Value) {
	switch rc := v.count(); {
	case *rc > 1:
		*rc--
	case *rc != 1:
		if heap.Checking && *rc == 0 {
			panic("checkheap: release of a freed value")
		}
	case v.tag != TagString:
		h.free(v)
	case !h.Recycle(uintptr(v.bits), v.Str().size):
		h.freeString(v.Str())
	}
}

// dropShared is the part of drop that frees nothing, small enough to be inlined.
// It reports whether that was all there was to do.
func (v Value) dropShared() bool {
	rc := v.count()
	if *rc > 1 {
		*rc--
		return true
	}
	return *rc < 0
}

// ReleaseAll releases each value.
func (h *Heap) ReleaseAll(values []Value) {
	for _, v := range values {
		h.Release(v)
	}
}

// Store puts v, which it takes, in a slot and releases what was there. It knows
// nothing of references or declared types.
func (h *Heap) Store(slot *Value, v Value) {
	old := *slot
	*slot = v
	h.Release(old)
}

// free frees a value that may hold others.
func (h *Heap) free(v Value) {
	if h.depth >= maxFreeDepth {
		h.deferred = append(h.deferred, v)
		return
	}
	h.depth++
	if v.tag == TagArray {
		h.freeArray(v.Arr())
	} else {
		h.freeContainer(v)
	}
	for h.depth == 1 && len(h.deferred) > 0 {
		last := len(h.deferred) - 1
		v, h.deferred = h.deferred[last], h.deferred[:last]
		h.drop(v)
	}
	h.depth--
}

func (h *Heap) freeContainer(v Value) {
	switch v.tag {
	case TagObject:
		h.freeObject(v.Obj())
	case TagRef:
		inner := v.Ref().Val
		h.freeRef(v.Ref())
		h.Release(inner)
	case TagResource:
		h.Host.CloseResource(v.Res())
		h.Free(Address(v.Res()), resourceSize)
	}
}

// FreeState is the frees that are under way, which each fiber has for itself.
type FreeState struct {
	depth    int
	deferred []Value
}

// SwapFreeState installs s and returns the state before.
func (h *Heap) SwapFreeState(s FreeState) FreeState {
	s.depth, s.deferred, h.depth, h.deferred = h.depth, h.deferred, s.depth, s.deferred
	return s
}

// Reset frees everything at once, without running any PHP code.
func (h *Heap) Reset() {
	h.Allocator.Reset()
	h.objects, h.handles, h.unused, h.cursors = objectTable{}, nil, nil, nil
	h.depth, h.deferred = 0, nil
}

// Handle lets off-heap memory refer to a Go value. Zero is no handle.
type Handle uint32

// NewHandle keeps state alive until DropHandle.
func (h *Heap) NewHandle(state any) Handle {
	if n := len(h.unused); n > 0 {
		handle := h.unused[n-1]
		h.unused = h.unused[:n-1]
		h.handles[handle-1] = state
		return handle
	}
	h.handles = append(h.handles, state)
	return Handle(len(h.handles))
}

// Lookup returns the state of a handle, or nil for the zero handle.
func (h *Heap) Lookup(handle Handle) any {
	if handle == 0 {
		return nil
	}
	return h.handles[handle-1]
}

// DropHandle forgets a handle and zeroes it.
func (h *Heap) DropHandle(handle *Handle) {
	if *handle != 0 {
		h.handles[*handle-1] = nil
		h.unused = append(h.unused, *handle)
		*handle = 0
	}
}
