package vm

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
