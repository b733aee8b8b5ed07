package vm

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tusker-php/tusker/internal/value"
)

// ResourceState is the Go side of a resource.
type ResourceState interface {
	Type() string // as get_resource_type gives it
	Close(vm *VM)
}

type resourceTable struct {
	last int64
	open []numberedResource // in order, with gaps
	gaps int
}

type numberedResource struct {
	id       int64
	resource *value.Resource // nil once it is freed
}

// recentResources is how many of the newest leave no gap: most are freed soon.
const recentResources = 4

func (t *resourceTable) place(id int64) (int, bool) {
	for i := len(t.open) - 1; i >= max(0, len(t.open)-recentResources); i-- {
		if t.open[i].id == id {
			return i, true
		}
	}
	return slices.BinarySearchFunc(t.open, id, func(n numberedResource, id int64) int { return cmp.Compare(n.id, id) })
}

func (t *resourceTable) remove(id int64) {
	i, found := t.place(id)
	switch {
	case !found:
	case i >= len(t.open)-recentResources:
		t.open = append(t.open[:i], t.open[i+1:]...)
	default:
		t.open[i].resource = nil
		if t.gaps++; t.gaps > len(t.open)/2 {
			t.open, t.gaps = slices.DeleteFunc(t.open, func(n numberedResource) bool { return n.resource == nil }), 0
		}
	}
}

// NewResource makes a resource with the next id.
func (vm *VM) NewResource(state ResourceState) *value.Resource {
	t := &vm.resources
	t.last++
	r := vm.AllocResource(t.last, state)
	t.open = append(t.open, numberedResource{t.last, r})
	return r
}

// SkipResourceID uses up an id, where PHP makes a resource that scripts never see.
func (vm *VM) SkipResourceID() { vm.resources.last++ }

// Resources lends the resources that have not been freed, by id.
func (vm *VM) Resources() iter.Seq[*value.Resource] {
	return func(yield func(*value.Resource) bool) {
		for _, n := range vm.resources.open {
			if n.resource != nil && !yield(n.resource) {
				return
			}
		}
	}
}

// CloseResource closes r, if it is open. Values may still hold it.
func (vm *VM) CloseResource(r *value.Resource) {
	if state, ok := vm.Lookup(r.State).(ResourceState); ok {
		vm.DropHandle(&r.State)
		state.Close(vm)
	}
}

func (h *host) CloseResource(r *value.Resource) {
	if r.ID != 0 {
		h.resources.remove(r.ID)
	}
	state := h.Lookup(r.State)
	(*VM)(h).CloseResource(r)
	if state, ok := state.(Recycler); ok {
		state.Recycle()
	}
}

// Recycler is a resource's state that wants to know when it has been closed because nothing holds it.
type Recycler interface{ Recycle() }

// ResourceType is get_resource_type.
func (vm *VM) ResourceType(r *value.Resource) string {
	if state, ok := vm.Lookup(r.State).(ResourceState); ok {
		return state.Type()
	}
	return "Unknown"
}

// ResourceAs gives a resource's state, or throws PHP's error for one that is closed
// or of another kind.
func ResourceAs[T ResourceState](vm *VM, r *value.Resource, kind string) (T, error) {
	state, ok := vm.Lookup(r.State).(T)
	if !ok {
		return state, vm.Throw("TypeError", "%s(): supplied resource is not a valid %s resource", vm.ActiveName(), kind)
	}
	return state, nil
}
