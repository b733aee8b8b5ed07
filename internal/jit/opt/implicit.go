package opt

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Some instructions come down to the call of a method when their operand is an object. The
// call counts towards the VM's limit on nesting, as it does when the handler makes it.

// implicitMethod gives a method that an object's class has in a field, and guards that it may be called.
func (b *builder) implicitMethod(o val, field int32) *hir.Value {
	b.forgiving = true // a class with handlers of its own is no reason to leave
	method := b.field(b.classOf(o), field)
	b.guard(b.test(lir.Ne, method, 0))
	b.guard(b.test(lir.Lt, b.load(b.g.Context, int(vm.OffNested), 8, hir.Runtime), vm.MaxNested))
	return method
}

// callImplicit ends the instruction with a call that takes the receiver and the arguments.
func (b *builder) callImplicit(method *hir.Value, receiver slot, args ...slot) bool {
	base := b.frame.end()
	b.extent = max(b.extent, base+headerSlots+len(args))
	this := b.owned(receiver)
	for i, arg := range args {
		b.write(b.frameCell(base+headerSlots+i), b.owned(arg), 0)
	}
	b.callOut()
	b.storeHeader(base, vm.OffFrameFunc, 8, method)
	b.storeHeader(base, vm.OffFrameThis, 8, this.bits)
	b.storeHeader(base, vm.OffFrameFlags, 4, b.int(int64(vm.OwnsThis|vm.Dynamic)))
	b.linkHeader(base, b.frame, b.in.PC, int32(len(args)))
	b.returned(b.provedResult(nil), b.macroWithExit(hir.Macro{Name: "call implicitly", Reads: hir.All, Writes: hir.All}, nil,
		func(e emitter, a operands, _ lir.Label) (bits, tag lir.Operand) {
			e.Update(lir.Add, fast.Field(vm.OffNested), lir.Imm(1))
			bits, tag = e.Call(lir.Mem(a[0], vm.OffFuncEntry), base*value.Size).Pair()
			e.Update(lir.Sub, fast.Field(vm.OffNested), lir.Imm(1))
			return bits, tag
		}, method))
	return true
}

// stringify converts the object A to a string.
func (b *builder) stringify(o val) bool {
	return b.callImplicit(b.implicitMethod(o, vm.OffClassPlainToString), b.take(b.in.A, o))
}

// readOffset is readDim for an object.
func (b *builder) readOffset() bool {
	in := b.in
	if in.Op != bytecode.FetchDim || in.Mode != bytecode.Plain {
		return false
	}
	o, ok := b.read(in.A, profile.Object)
	if !ok {
		return false
	}
	offset, ok := b.readAny(in.B)
	if !ok {
		return false
	}
	b.forgiving = true
	b.fork(b.test(lir.Ne, b.field(b.classOf(o), vm.OffClassPlainOffsetGet), 0), func() {
		b.guard(b.is(offset, profile.Array|profile.Object|profile.Resource).Not()) // the handler would keep it alive for longer
		b.callImplicit(b.implicitMethod(o, vm.OffClassPlainOffsetGet), b.take(in.A, o), b.take(in.B, offset))
	}, func() {
		b.fetched(b.fetch(b.containerElement(o, offset, false), profile.Any|profile.Ref), false)
	})
	return true
}

// writeOffset is writeDim for an object.
func (b *builder) writeOffset() bool {
	in := b.in
	p, ok := b.placeA()
	if !ok || in.Op != bytecode.AssignDim || !b.held(p).typ.May(profile.Object) {
		return false
	}
	b.forgiving = true
	o := b.narrow(b.held(p), profile.Object)
	offset, ok := b.readAny(in.B)
	if !ok {
		return false
	}
	v, ok := b.readAny(in.C)
	if !ok {
		return false
	}
	b.secure(profile.Array|profile.Ref, -1) // the container may copy an array that it shares
	to := inHeap(b.containerElement(o, offset, true))
	return b.commit(to, b.fetch(to.cell, profile.Any|profile.Ref|profile.Undef), v)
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
