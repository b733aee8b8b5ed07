package opt

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/vm"
)

// Elements of objects: through the methods of ArrayAccess, or in a builtin container.

// readOffset is readDim for an object.
func (b *builder) readOffset() bool {
	in := b.in
	if in.Mode != bytecode.Plain {
		return false
	}
	o, ok := b.read(in.A, profile.Object)
	if !ok {
		return false
	}
	offset, ok := b.readAny(in.B)
	call := func(method *hir.Value) {
		b.callImplicit(implicitCall{method: method, receiver: b.take(in.A, o), args: []slot{b.take(in.B, offset)}})
	}
	if in.Op == bytecode.IssetDim {
		return ok && b.ifMethod(o, vm.OffClassPlainOffsetExists, call, nil)
	}
	return ok && b.ifMethod(o, vm.OffClassPlainOffsetGet, call, func() {
		b.fetched(b.fetch(b.containerElement(o, offset, false), profile.Any|profile.Ref), false)
	})
}

// writeOffset is writeDim for an object.
func (b *builder) writeOffset() bool {
	in := b.in
	p, ok := b.placeA()
	if !ok || in.Op != bytecode.AssignDim || in.Dst != 0 || !b.held(p).typ.May(profile.Object) {
		return false
	}
	b.forgiving = true
	o := b.narrow(b.held(p), profile.Object)
	offset, ok := b.readAny(in.B)
	if !ok {
		return false
	}
	v, ok := b.readAny(in.C)
	return ok && b.ifMethod(o, vm.OffClassPlainOffsetSet, func(method *hir.Value) {
		b.callImplicit(implicitCall{method: method, receiver: b.copyOf(o), args: []slot{b.take(in.B, offset), b.take(in.C, v)}, spare: []slot{b.consume(in.A)}})
	}, func() {
		b.secure(profile.Array|profile.Ref, -1) // the container may copy an array that it shares
		to := inHeap(b.containerElement(o, offset, true))
		b.commit(to, b.fetch(to.cell, profile.Any|profile.Ref|profile.Undef), v)
	})
}

// containerElement guards that a builtin container keeps o[offset] in a slot, and gives that.
func (b *builder) containerElement(o, offset val, write bool) cell {
	locate, macro, writes := b.locator(), hir.Macro{Name: "element of a container", Reads: hir.All, Allocates: true}, lir.Imm(0)
	if write {
		macro.Writes, writes = hir.Counts|hir.Headers|hir.Elements|hir.Elements.Tags(), lir.Imm(1)
	}
	slot := b.macro(macro, func(e emitter, a operands) lir.Operand {
		locate(e)
		return e.CallAllocating(fast.Go((*vm.VM).Element), a[2], a[0], a[1], writes)
	}, append(b.words(offset), o.bits)...)
	b.guard(b.test(lir.Ne, slot, 0))
	return element(slot)
}
