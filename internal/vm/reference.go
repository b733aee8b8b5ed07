package vm

import (
	"slices"

	"github.com/tusker-php/tusker/internal/value"
)

// refTypes lists the typed properties that hold a reference, once for each slot.
type refTypes []*Property

func (vm *VM) typesOf(r *value.Ref) refTypes {
	if r.Types == 0 {
		return nil
	}
	return *vm.Lookup(r.Types).(*refTypes)
}

// BindType notes that r is now in a slot of p, in o unless p is static.
func (vm *VM) BindType(r *value.Ref, p *Property, o *Object) {
	if p == nil || p.Check == nil {
		return
	}
	if r.Types == 0 {
		r.Types = vm.NewHandle(new(refTypes))
	}
	types := vm.Lookup(r.Types).(*refTypes)
	*types = append(*types, p)
	if o != nil {
		o.Flags |= value.ObjectHosted // so that freeing it unbinds
	}
}

// UnbindType notes that v, if it is a reference, has left a slot of p.
func (vm *VM) UnbindType(v Value, p *Property) {
	if !v.IsRef() || v.Ref().Types == 0 {
		return
	}
	types := vm.Lookup(v.Ref().Types).(*refTypes)
	if i := slices.Index(*types, p); i >= 0 {
		*types = slices.Delete(*types, i, i+1)
	}
	if len(*types) == 0 {
		vm.DropHandle(&v.Ref().Types)
	}
}

// checkRef coerces *v for every property that holds r, or throws.
func (vm *VM) checkRef(r *value.Ref, v *Value, strict bool) bool {
	types := slices.Clone(vm.typesOf(r))
	result := value.Undef
	for i, p := range types {
		candidate := v.Retain()
		ok := vm.Coerce(p.Check, &candidate, strict, nil)
		switch {
		case !ok && vm.exception == nil:
			vm.failType("Cannot assign %s to reference held by property %s of type %s", ValueName(*v), p.FullName(), p.Check.Decl)
		case ok && i == 0:
			result = candidate
			continue
		case ok && candidate.Tag() != result.Tag():
			ok = false
			vm.failType("Cannot assign %s to reference held by property %s of type %s and property %s of type %s, as this would result in an inconsistent type conversion",
				ValueName(*v), types[0].FullName(), types[0].Check.Decl, p.FullName(), p.Check.Decl)
		}
		vm.Release(candidate)
		if !ok {
			vm.Release(result)
			return false
		}
	}
	vm.Store(v, result)
	return true
}

// assign takes v and stores it in a variable or element, through any reference.
// It hands over the old value, for the caller to release once it is done with
// the stored one, which it lends. If a typed reference refuses, stored is Undef.
func (vm *VM) assign(slot *Value, v Value, strict bool) (stored, old Value) {
	if slot.IsRef() {
		r := slot.Ref()
		if r.Types != 0 {
			return vm.assignTyped(r, v, strict)
		}
		slot = &r.Val
	}
	old, *slot = *slot, v
	return v, old
}

func (vm *VM) assignTyped(r *value.Ref, v Value, strict bool) (stored, old Value) {
	held := r.Value().Retain() // coercion may run PHP code
	if !vm.checkRef(r, &v, strict) {
		vm.Release(held)
		return value.Undef, v
	}
	old, r.Val = r.Val, v
	if held.RefCount() == 1 {
		vm.Release(old)
		return v, held
	}
	vm.Release(held)
	return v, old
}

// Assign takes v and stores it in a variable or element, as = does.
func (vm *VM) Assign(slot *Value, v Value) error {
	_, old := vm.assign(slot, v, vm.UserFrame().strict())
	vm.Release(old)
	return vm.Err()
}

// SetRef takes v and assigns it to a builtin's by-reference argument. A nil r,
// an argument that was left out, discards v.
func (vm *VM) SetRef(r *value.Ref, v Value) error {
	if r == nil {
		vm.Release(v)
		return nil
	}
	slot := r.Value()
	return vm.Assign(&slot, v)
}

// bindProperty makes a property's slot hold the reference r, or throws.
func (vm *VM) bindProperty(slot *Value, p *Property, o *Object, r *value.Ref, strict bool) bool {
	if p != nil && p.Check != nil && !vm.Accepts(p.Check, r.Val, nil) {
		v := r.Val.Retain()
		if !vm.checkProperty(p, &v, strict) {
			vm.Release(v)
			return false
		}
		if held := vm.typesOf(r); len(held) > 0 {
			vm.Release(v)
			vm.failType("Reference with value of type %s held by property %s of type %s is not compatible with property %s of type %s",
				TypeName(r.Val), held[0].FullName(), held[0].Check.Decl, p.FullName(), p.Check.Decl)
			return false
		}
		vm.Store(&r.Val, v)
	}
	vm.UnbindType(*slot, p)
	vm.BindType(r, p, o)
	vm.Store(slot, r.Value().Retain())
	return true
}
