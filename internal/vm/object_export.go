package vm

import "github.com/tusker-php/tusker/internal/value"

// NamedProperties is Properties, except that an object's own numeric names stay
// strings, as var_export and serialize write them.
func (vm *VM) NamedProperties(o *Object, purpose Purpose) *Array {
	props := vm.Properties(o, purpose)
	if o.Dynamic() == nil {
		return props
	}
	numeric := false
	for key := range props.Entries() {
		numeric = numeric || key.IsInt()
	}
	if !numeric {
		return props
	}
	named := vm.NewMap(props.Len())
	for key, slot := range props.Entries() {
		name := vm.ToString(key)
		if dynamic := o.Dynamic(); dynamic != nil && dynamic.FindString(name) != nil {
			key = name.Value()
		}
		vm.Set(named, key, slot.Retain())
		vm.ReleaseString(name)
	}
	vm.ReleaseArray(props)
	return named
}

// AdmitProperty checks, as strictly as unserialize does, what has been put in the
// slot of a typed property. It empties the slot and throws if the type is wrong.
func (vm *VM) AdmitProperty(o *Object, p *Property) bool {
	slot := o.Slot(p.Index)
	v := *slot
	*slot = value.Uninit
	if v.IsRef() {
		defer vm.Release(v)
		return vm.bindProperty(slot, p, o, v.Ref(), true)
	}
	if !vm.checkProperty(p, &v, true) {
		vm.Release(v)
		return false
	}
	*slot = v
	return true
}

// ForwardMethod resolves a method of o as the running code sees it, for a
// Handlers.Method that passes calls on.
func (vm *VM) ForwardMethod(o *Object, name string, c *Callable) bool {
	if vm.Descend() != nil {
		return false
	}
	defer vm.Ascend()
	return vm.findMethod(c, ClassOf(o), o, name, vm.Scope()) == ""
}

// NewHidden makes an object that only takes an id, as PHP's own iterators do.
func (vm *VM) NewHidden() *Object { return vm.AllocObject(value.Address(&iterationClass), 0, 0) }
