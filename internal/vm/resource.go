package vm

import (
	"github.com/tusker-php/tusker/internal/value"
)

// ResourceState is the Go side of a resource.
type ResourceState interface {
	Type() string // as get_resource_type gives it
	Close(vm *VM)
}

type resourceTable struct {
	last int64
	open map[int64]*value.Resource
}

// NewResource makes a resource with the next id.
func (vm *VM) NewResource(state ResourceState) *value.Resource {
	t := &vm.resources
	if t.open == nil {
		t.open = map[int64]*value.Resource{}
	}
	t.last++
	r := vm.AllocResource(t.last, state)
	t.open[t.last] = r
	return r
}

// SkipResourceID uses up an id, where PHP makes a resource that scripts never see.
func (vm *VM) SkipResourceID() { vm.resources.last++ }

// Resources lends the resources that have not been freed, by id.
func (vm *VM) Resources() map[int64]*value.Resource { return vm.resources.open }

// CloseResource closes r, if it is open. Values may still hold it.
func (vm *VM) CloseResource(r *value.Resource) {
	if state, ok := vm.Lookup(r.State).(ResourceState); ok {
		vm.DropHandle(&r.State)
		state.Close(vm)
	}
}

func (h *host) CloseResource(r *value.Resource) {
	if r.ID != 0 {
		delete(h.resources.open, r.ID)
	}
	(*VM)(h).CloseResource(r)
}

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
