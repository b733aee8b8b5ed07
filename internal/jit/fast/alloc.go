package fast

import (
	"github.com/tusker-php/tusker/internal/heap"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Sizes here are multiples of heap.Granule. Under the checking heap every block
// goes through Go.

// freeList is the head of the free list for a size up to heap.MaxLinear.
func (e *Emitter) freeList(size lir.Operand) lir.Operand {
	const shift = 1 // a list's word is half a granule
	if size.IsImm() {
		return heapField(value.OffHeapLists + int32(size.Value()>>shift))
	}
	return lir.MemIndex(lir.Ctx, e.Shr(size, lir.Imm(shift)), 1, vm.OffHeap+value.OffHeapLists)
}

// Alloc gives a block of a size up to heap.MaxLinear.
func (e *Emitter) Alloc(size lir.Operand) lir.Operand {
	if heap.Checking {
		return e.CallStub(e.Stubs.alloc, size).Int()
	}
	empty, done := e.NewLabel(), e.NewLabel()
	list := e.freeList(size)
	block := e.Load(list)
	e.Branch(lir.Eq, block, zero, empty)
	e.Move(list, lir.Mem(block, heap.LinkAt))
	e.Update(lir.Add, heapField(value.OffHeapUsed), size)
	e.Detour(empty, done, func() { e.Move(block, e.CallStub(e.Stubs.alloc, size).Int()) })
	e.Bind(done)
	return block
}

// callGo calls a Go helper from a stub. It takes the VM and the frame first.
func (e *Emitter) callGo(fn lir.Operand, args ...lir.Operand) lir.Results {
	return e.CallGo(fn, append([]lir.Operand{lir.Ctx, lir.FP}, args...)...)
}

func (e *Emitter) allocStub() { e.Return(e.callGo(Go(goAlloc), e.Param()).Int()) }

func goAlloc(m *vm.VM, f uintptr, size int) uintptr {
	m.MachineFrame = f
	block := m.Alloc(size)
	m.MachineFrame = 0
	return block
}

// free returns a block of any size.
func (e *Emitter) free(block, size lir.Operand) {
	if heap.Checking {
		e.CallStub(e.Stubs.freeBlock, block, size)
		return
	}
	large, done := e.NewLabel(), e.NewLabel()
	size = e.Reg(size)
	e.Branch(lir.Above, size, lir.Imm(heap.MaxLinear), large)
	e.push(e.freeList(size), block, size)
	e.Detour(large, done, func() { e.CallStub(e.Stubs.freeBlock, block, size) })
	e.Bind(done)
}

func (e *Emitter) push(list, block, size lir.Operand) {
	e.Move(lir.Mem(block, heap.LinkAt), list)
	e.Move(list, block)
	e.Update(lir.Sub, heapField(value.OffHeapUsed), size)
}

func (e *Emitter) freeBlockStub() {
	block, size := e.Param(), e.Param()
	e.CallGo(Go(goFree), lir.Ctx, block, size)
	e.Return()
}

func goFree(m *vm.VM, block uintptr, size int) { m.Free(block, size) }

// MakeRef takes a value and gives a reference to it, or the value if it is one.
func (e *Emitter) MakeRef(v Val) lir.Operand {
	ref, done := e.Load(v.Bits), e.NewLabel()
	e.Unless(v, ^profile.Ref, done)
	list, inGo := heapField(value.OffHeapLists+8*heap.CellClass), e.NewLabel()
	cell := e.Load(list)
	if heap.Checking {
		e.Move(cell, zero)
	}
	e.Branch(lir.Eq, cell, zero, inGo)
	e.Move(list, lir.Mem(cell, heap.LinkAt))
	e.Update(lir.Add, heapField(value.OffHeapUsed), lir.Imm(heap.CellSize))
	e.Move(lir.Mem(cell, 0), one)
	e.Store(lir.Mem(cell, value.OffRefVal), v)
	e.Move(lir.Mem(cell, value.OffRefTypes), zero)
	e.Move(ref, cell)
	e.Detour(inGo, done, func() { e.Move(ref, e.callGo(Go(goNewRef), v.Bits, v.Tag).Int()) })
	e.Bind(done)
	return ref
}

func goNewRef(m *vm.VM, f uintptr, v value.Value) *value.Ref {
	m.MachineFrame = f
	r := m.NewRef(v)
	m.MachineFrame = 0
	return r
}

// CallAllocating calls a method of the VM that allocates, and runs no PHP code.
func (e *Emitter) CallAllocating(method lir.Operand, args ...lir.Operand) (result lir.Operand) {
	e.Allocating(func() { result = e.CallGo(method, append([]lir.Operand{lir.Ctx}, args...)...).Int() })
	return result
}

// Allocating surrounds such a call.
func (e *Emitter) Allocating(call func()) {
	e.Move(Field(vm.OffMachineFrame), lir.FP)
	call()
	e.Move(Field(vm.OffMachineFrame), zero)
}
