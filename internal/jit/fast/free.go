package fast

import (
	"github.com/tusker-php/tusker/internal/heap"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Freeing follows package value step by step. It stops at the first value that
// needs Go: one with a destructor or other state, or nested too deep. That value
// goes to the pending list, and so does each container around it, with the parts
// already released made undefined. Go then releases the list in order, which
// continues exactly where this left off.

const maxFreeDepth = vm.MaxPendingFrees - 32

func (e *Emitter) freeStringStub() {
	s := e.Param()
	e.free(s, lir.Mem(s, value.OffStringSize))
	e.Return()
}

func (e *Emitter) postpone(v Val) {
	n := e.Load(Pending())
	e.Store(lir.MemIndex(lir.Ctx, e.Shl(n, lir.Imm(4)), 1, vm.OffPendingItems), v)
	e.Move(Pending(), e.Add(n, one))
}

// freeStubs builds the stubs for arrays and objects, which call each other
// through data words, and then the one for any value.
func (e *Emitter) freeStubs() {
	links := Data(16)
	s := *e.Stubs
	s.freeArray, s.freeObject = lir.Abs(links), lir.Abs(links+8)
	e.Stubs.freeArray = s.Compile("free array", lir.Stub, (*Emitter).freeArrayStub)
	e.Stubs.freeObject = s.Compile("free object", lir.Stub, (*Emitter).freeObjectStub)
	*value.At[[2]int64](links) = [2]int64{e.Stubs.freeArray.Value(), e.Stubs.freeObject.Value()}

	v := e.valueParam(profile.Counted)
	e.onType(v, profile.Ref, func() { e.freeRef(v) })
	e.freeLast(v, zero, e.Stubs.freeArray, e.Stubs.freeObject)
	e.Return()
}

func (e *Emitter) freeRef(v Val) {
	if !heap.Checking {
		e.If(lir.Eq, lir.Mem(v.Bits, value.OffRefTypes).U32(), zero, func() {
			inner := e.Loaded(At(lir.Mem(v.Bits, value.OffRefVal), profile.Any))
			e.Move(Count(v.Bits), zero)
			e.push(heapField(value.OffHeapLists+8*heap.CellClass), v.Bits, lir.Imm(heap.CellSize))
			done := e.NewLabel()
			e.Unless(inner, profile.Counted, done)
			e.dropCount(inner.Bits, done)
			e.freeLast(inner, zero, e.Stubs.freeArray, e.Stubs.freeObject)
			e.Bind(done)
			e.Return()
		})
	}
	e.postpone(v)
	e.Return()
}

// dropCount goes to kept after dropping a count, unless it is the last.
func (e *Emitter) dropCount(p lir.Operand, kept lir.Label) {
	count := e.Load(Count(p).U32())
	e.If(lir.Ne|lir.W32, count, one, func() {
		e.Branch(lir.Lt|lir.W32, count, one, kept)
		e.Move(Count(p), e.Sub(count, one))
		e.Jump(kept)
	})
}

// freeLast frees a value whose last count is being dropped.
func (e *Emitter) freeLast(v Val, depth, freeArray, freeObject lir.Operand) {
	done := e.NewLabel()
	e.onType(v, profile.Object, func() { e.CallStub(freeObject, v.Bits, depth); e.Jump(done) })
	e.onType(v, profile.String, func() { e.free(v.Bits, lir.Mem(v.Bits, value.OffStringSize)); e.Jump(done) })
	e.onType(v, profile.Array, func() { e.CallStub(freeArray, v.Bits, depth); e.Jump(done) })
	e.postpone(v)
	e.Bind(done)
}

// releasePart releases the value in a container's slot. It goes to stop, with
// the slot cleared, if frees are then pending.
func (e *Emitter) releasePart(slot, depth, freeArray, freeObject lir.Operand, stop lir.Label) {
	done := e.NewLabel()
	tag := e.Load(TagAt(slot))
	e.Branch(lir.TestZero|lir.W32, tag, lir.Imm(value.TagCounted), done)
	v := Val{e.Load(slot), tag, profile.Counted}
	e.Move(TagAt(slot), zero)
	e.dropCount(v.Bits, done)
	e.freeLast(v, e.Add(depth, one), freeArray, freeObject)
	e.Branch(lir.Ne, Pending(), zero, stop)
	e.Bind(done)
}

// forEach emits a loop over the addresses from first up to end.
func (e *Emitter) forEach(first, end lir.Operand, stride int, body func(p lir.Operand)) {
	p, done := e.Load(first), e.NewLabel()
	e.Branch(lir.AboveEq, p, end, done)
	loop := e.Here()
	body(p)
	e.Update(lir.Add, p, lir.Imm(stride))
	e.Branch(lir.Below, p, end, loop)
	e.Bind(done)
}

func (e *Emitter) stopAt(stop lir.Label, v Val) {
	e.Cold(func() {
		e.Bind(stop)
		e.postpone(v)
		e.Return()
	})
}

func (e *Emitter) freeArrayStub() {
	a, depth, stop := e.Param(), e.Param(), e.NewLabel()
	flags := lir.Mem(a, value.OffArrayFlags).U16()
	e.Branch(lir.TestNonZero, flags, lir.Imm(0xFFFF&^value.ArrayOutside), stop)
	e.Branch(lir.Above, depth, lir.Imm(maxFreeDepth), stop)
	data := e.Load(ArrayData(a))
	first, end := e.Load(data), e.Add(data, e.Shl(ListLen(a), lir.Imm(4)))
	e.Rarely(lir.Above, ListLen(a), lir.Imm(16), func() { // numbers go four at a time
		counted, last := e.NewLabel(), e.Sub(end, lir.Imm(4*value.Size))
		loop, tags := e.Here(), e.Load(TagAt(lir.Mem(first, 0)))
		for i := 1; i < 4; i++ {
			e.Update(lir.Or, tags, TagAt(lir.Mem(first, i*value.Size)))
		}
		e.Branch(lir.TestNonZero|lir.W32, tags, lir.Imm(value.TagCounted), counted)
		e.Update(lir.Add, first, lir.Imm(4*value.Size))
		e.Branch(lir.BelowEq, first, last, loop)
		e.Bind(counted)
	})
	e.forEach(first, end, value.Size, func(p lir.Operand) {
		e.releasePart(lir.Mem(p, 0), depth, lir.Self, e.Stubs.freeObject, stop)
	})
	e.forEach(data, e.Add(data, e.Shl(HashLen(a), lir.Imm(5))), value.BucketSize, func(p lir.Operand) {
		e.releasePart(lir.Mem(p, 0), depth, lir.Self, e.Stubs.freeObject, stop)
		hash, done := lir.Mem(p, value.OffBucketHash).I32(), e.NewLabel()
		e.Branch(lir.Ge|lir.W32, hash, zero, done)
		e.Move(hash, zero)
		key := e.Load(lir.Mem(p, value.OffBucketKey))
		e.dropCount(key, done)
		e.free(key, lir.Mem(key, value.OffStringSize))
		e.Bind(done)
	})
	e.If(lir.Ne, flags, zero, func() {
		size := e.Load(arraySize(a))
		bytes := e.Shl(size, lir.Imm(4))
		e.If(lir.Lt, size, zero, func() { // an index of four bytes an entry, and half as many buckets
			e.Move(data, e.Lea(lir.MemIndex(data, size, 4, 0)))
			e.Move(bytes, e.Mul(size, lir.Imm(-4-value.BucketSize/2)))
		})
		e.free(data, bytes)
	})
	e.free(a, lir.Mem(a, value.OffArrayBlock).U16())
	e.Return()
	e.stopAt(stop, Typed(a, profile.Array))
}

func (e *Emitter) freeObjectStub() {
	o, depth, stop := e.Param(), e.Param(), e.NewLabel()
	e.Branch(lir.Ne, lir.Mem(o, value.OffObjectFlags).U16(), zero, stop)
	e.Branch(lir.Above, depth, lir.Imm(maxFreeDepth), stop)
	dynamic := lir.Mem(o, value.OffObjectDynamic)
	e.Rarely(lir.Ne, dynamic, zero, func() {
		table, kept := e.Load(dynamic), e.NewLabel()
		e.Move(dynamic, zero)
		e.dropCount(table, kept)
		e.CallStub(e.Stubs.freeArray, table, e.Add(depth, one))
		e.Branch(lir.Ne, Pending(), zero, stop)
		e.Bind(kept)
	})
	size := e.Add(e.Shl(lir.Mem(o, value.OffObjectNumSlots).U16(), lir.Imm(4)), lir.Imm(value.OffObjectSlots))
	e.forEach(e.Add(o, lir.Imm(value.OffObjectSlots)), e.Add(o, size), value.Size, func(p lir.Operand) {
		e.releasePart(lir.Mem(p, 0), depth, e.Stubs.freeArray, lir.Self, stop)
	})
	e.FreeEmptyObject(o, size)
	e.Return()
	e.stopAt(stop, Typed(o, profile.Object))
}

// FreeEmptyObject frees an object that holds nothing, and its id.
func (e *Emitter) FreeEmptyObject(o, size lir.Operand) {
	id, free := e.Load(lir.Mem(o, value.OffObjectID).U32()), e.Load(heapField(value.OffHeapFreeID))
	e.Move(lir.MemIndex(e.Load(heapField(value.OffHeapObjects)), id, 8, 0), e.Lea(lir.MemIndex(free, free, 1, 1)))
	e.Move(heapField(value.OffHeapFreeID), id)
	e.free(o, size)
}

// releaseStub releases a counted value, after any that are pending.
func (e *Emitter) releaseStub() {
	v, done, wait := e.valueParam(profile.Counted), e.NewLabel(), e.NewLabel()
	e.Branch(lir.Ne, Pending(), zero, wait)
	e.dropCount(v.Bits, done)
	e.TailJump(e.Stubs.free, v.Bits, v.Tag)
	e.Bind(done)
	e.Return()
	e.stopAt(wait, v)
}

// releaseSlotStub releases the counted value at an address and clears the slot.
// While frees are pending it does nothing.
func (e *Emitter) releaseSlotStub() {
	p, done := e.Param(), e.NewLabel()
	e.Branch(lir.Ne, Pending(), zero, done)
	v := e.Loaded(At(lir.Mem(p, 0), profile.Counted))
	e.Move(TagAt(lir.Mem(p, 0)), zero)
	e.dropCount(v.Bits, done)
	e.CallStub(e.Stubs.free, v.Bits, v.Tag)
	e.Bind(done)
	e.Return()
}
