package opt

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Variables that live outside the frame.

// bind serves global, static and use.
func (b *builder) bind() bool {
	in, f := b.in, b.frame
	closure := b.slots[int(f.Base)+closureSlot].bits
	closureCell := func(i int, alias hir.Alias) cell { return cell{closure, value.OffObjectSlots + i*value.Size, alias} }
	if in.Op == bytecode.BindCaptures {
		for i, capture := range f.Func.Decl.Captures {
			t := profile.Any | profile.Undef
			if capture.ByRef {
				t = profile.Ref
			}
			b.set(f.local(capture.Inner), b.copyOf(b.fetch(closureCell(vm.ClosureCaptures+i, 0), t)))
		}
		return true
	}
	p := place{slot: b.index(in.A)}
	if f.Func.Is(bytecode.TopLevel) { // the variable may be the global itself
		return false
	}
	var c cell
	switch {
	case in.Op == bytecode.BindGlobal:
		name, _ := b.read(in.B, profile.String)
		c = b.global(name)
	case f.Func.Is(bytecode.Closure):
		c = closureCell(vm.ClosureCaptures+len(f.Func.Decl.Captures)+int(in.Ext), hir.Runtime)
	default:
		c = b.vmCell(f.Func.StaticSlot(int(in.Ext)), hir.Runtime)
	}
	ref := b.narrow(b.fetch(c, profile.Everything), profile.Ref)
	next := in.PC + 1
	if in.Op == bytecode.BindStatic {
		next = in.Target
	}
	b.finishAt(next, b.replace(p, b.get(p.slot), b.copyOf(ref)))
	b.goTo(next)
	return true
}

// global finds a global variable, which is undefined if it is missing.
func (b *builder) global(name val) cell {
	entry := b.pure("find global", hir.Runtime, func(e emitter, a operands) lir.Operand { return e.FindName(a[0], a[1]) },
		b.field(b.g.Context, vm.OffGlobals), name.bits)
	found := b.fetch(cell{entry, 0, hir.Runtime}, profile.Everything)
	// A pointer leads into the frame of top-level code, which may be the region's own.
	return cell{b.choose(b.is(found, profile.Pointer), found.bits, entry), 0, hir.Runtime | hir.Frames}
}

// readGlobal serves a superglobal, or $GLOBALS with a constant key.
func (b *builder) readGlobal() bool {
	in := b.in
	if in.Ext != 1 || in.A.Kind() != bytecode.Const || b.root.Func.Is(bytecode.TopLevel) {
		return false
	}
	name, ok := b.read(in.A, profile.String)
	if !ok {
		return false
	}
	b.forgiving = true
	text, _ := constText(name)
	if bit := vm.SuperglobalBit(text); bit != 0 {
		b.guard(b.test(lir.TestNonZero, b.load(b.g.Context, int(vm.OffSuperglobals), 1, hir.Runtime), int64(bit)))
	}
	return b.fetched(b.dereferenced(b.fetch(b.global(name), profile.Variable)), in.Op == bytecode.IssetVar || in.Mode == bytecode.Quiet)
}
