package vm

import (
	"sync/atomic"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Optimized code finds members in the engine's table where a site sees many classes,
// or computes the member's name. On a miss it asks here. No PHP code runs.

// FindMember gives what any site has found in a class for a member's ID, or nil,
// and puts it in the engine's table.
func (e *Engine) FindMember(class *Class, id uint32) *Member {
	entry := e.memberEntry(class, id)
	if m := value.At[Member](atomic.LoadUintptr(entry)); m != nil && m.Class == class && m.ID == id {
		return m
	}
	kept := class.members.find(id)
	if kept != nil {
		atomic.StoreUintptr(entry, value.Address(kept))
	}
	return kept
}

// describeMember gives the Member for an instruction on a property or a method, if
// the name is of a plain one.
func (fn *Func) describeMember(in *bytecode.Instr, class *Class, name string) (Member, bool) {
	switch in.Op {
	case bytecode.InitMethod:
		method := class.methodFor(name, fn.Scope)
		return Member{Class: class, Method: method}, method != nil && method.VisibleFrom(fn.Scope) && !method.Special && !method.Is(bytecode.Static)
	case bytecode.InitStatic:
		method := class.Method(name)
		return Member{Class: class, Method: method}, method != nil && method.VisibleFrom(fn.Scope) && !method.Special &&
			!method.Is(bytecode.Abstract) && class.Kind != bytecode.KindTrait
	}
	if ClassOperand(in) != 0 { // only the handler knows those, and remembers them
		return Member{}, false
	}
	return fn.plainProperty(in, class, name)
}

// DetourOf gives the static method, or the trampoline to __call, that fn reaches by a name on an object of a class, or nil.
func (fn *Func) DetourOf(class *Class, name string) *Func {
	switch method := class.methodFor(name, fn.Scope); {
	case method == nil || !method.VisibleFrom(fn.Scope):
		if class.Call != nil {
			return class.callTrampoline
		}
	case method.Is(bytecode.Static) && method.Builtin == nil && !method.Special:
		return method
	}
	return nil
}

// ResolveMember gives the Member for an instruction with a constant name, or nil.
func (fn *Func) ResolveMember(in *bytecode.Instr, class *Class) *Member {
	m := fn.member(in, class)
	if m == nil {
		if in.B == 0 {
			return nil
		}
		if found, ok := fn.describeMember(in, class, fn.text(in.B)); ok {
			fn.remember(in, found)
			m = fn.member(in, class)
		}
	}
	return m
}

// DynamicID is the ID of the Members of an instruction that computes the name. In
// the engine's table, the name's hash is added to it.
func (fn *Func) DynamicID(in *bytecode.Instr) uint32 {
	return fn.engine.memberID(memberKey{access: accessOf(in), scope: fn.Scope})
}

type namedMember struct {
	id   uint32
	name string
}

// absentMember has no offset and no method.
var absentMember Member

// ResolveNamed is ResolveMember for a computed name. Where there is no plain member
// the result has no offset and no method.
func (fn *Func) ResolveNamed(in *bytecode.Instr, class *Class, id uint32, name *String) *Member {
	found, ok := fn.describeMember(in, class, name.View())
	if !ok {
		if !name.Frozen() { // a script's data must not pile up in shared tables
			return &absentMember
		}
		p, _ := class.propertyFor(name.View(), fn.Scope)
		found = Member{Class: class, Lacks: p == nil && class.Isset == nil && class.Get == nil && class.Handlers == &plainHandlers}
		if in.Op == bytecode.InitMethod {
			found.Detour = fn.DetourOf(class, name.View())
		}
	}
	found.ID, found.Name = id, fn.engine.Literals.Intern(name.View())
	key := namedMember{id, found.Name.View()}
	kept, ok := class.namedMembers.Load(key)
	if !ok {
		m := found
		kept, _ = class.namedMembers.LoadOrStore(key, &m)
	}
	atomic.StoreUintptr(fn.engine.memberEntry(class, id+name.Hash()), value.Address(kept.(*Member)))
	return kept.(*Member)
}
