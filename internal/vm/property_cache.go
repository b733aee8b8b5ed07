package vm

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Shortcuts for the accesses that no Member describes: to dynamic properties, and
// through hooks and magic methods.

// propertyLookup is an answer of propertyFor, for a frozen name.
type propertyLookup struct {
	class, scope *Class
	name         *String
	p, denied    *Property
}

// propertyLookups holds only what lasts as long as the engine, so later VMs inherit it.
type propertyLookups [128]propertyLookup

// lookUpProperty is propertyFor, remembered.
func (vm *VM) lookUpProperty(c *Class, name *String, scope *Class) (p, denied *Property) {
	if !name.Frozen() {
		return c.propertyFor(name.View(), scope)
	}
	if vm.lookups == nil {
		vm.lookups = new(propertyLookups)
	}
	known := &vm.lookups[(c.hash+name.Hash())%uint32(len(vm.lookups))]
	if known.class != c || known.name != name || known.scope != scope {
		p, denied = c.propertyFor(name.View(), scope)
		*known = propertyLookup{c, scope, name, p, denied}
	}
	return known.p, known.denied
}

// PublicProperty gives the declared property that code outside any class means by a name, or nil.
func (vm *VM) PublicProperty(c *Class, name *String) *Property {
	p, _ := vm.lookUpProperty(c, name, nil)
	return p
}

// reachesBacking reports whether the instruction is a hook's access to its own property of $this.
func (fn *Func) reachesBacking(in *instr) bool {
	return fn.Hooked != nil && in.A.Kind() == bytecode.This && in.B.Kind() == bytecode.Const &&
		fn.Decl.Consts[in.B.Index()].IsString() && fn.text(in.B) == fn.Hooked.Name.View()
}

// dynamicSlot finds the property A->B if A is a plain object with no declared
// ones, B is constant, and the property exists. To write, the table must be unshared.
func dynamicSlot(f *Frame, in *instr, write bool) *Value {
	target, name := f.Peek(in.A), f.Peek(in.B)
	if !target.IsObject() || in.B.Kind() != bytecode.Const || !name.IsString() {
		return nil
	}
	c, table := ClassOf(target.Obj()), target.Obj().Dynamic()
	if table == nil || len(c.props.entries) > 0 || c.Handlers != &plainHandlers || write && !table.Unique() {
		return nil
	}
	if text := name.View(); text == "" || text[0] == 0 {
		return nil
	}
	slot := table.FindString(name.Str())
	if slot == nil || !slot.Is(value.TagAny) {
		return nil
	}
	return slot
}
