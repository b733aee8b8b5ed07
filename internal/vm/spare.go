package vm

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tusker-php/tusker/internal/heap"
)

// spare is the memory of a VM that has ended. Only memory is reused: each VM is a new
// record, so no state can outlive its request.
type spare struct {
	slots  uintptr
	stack  *Stack
	chunks []uintptr
	room   declared

	lookups *propertyLookups
	since   time.Time
}

// declared lists what a request has declared, in order.
type declared struct {
	functions  []*Func
	classes    []*Name // nil for the next of the VM's aliases
	included   []*Name
	constants  constantTable
	ownedSlots []Slot          // slots that hold a count
	uncounted  []*atomic.Int64 // see Script.Hit
}

// emptied gives lists with nothing in them, and the same room.
func (d *declared) emptied() declared {
	constants := constantTable{records: d.constants.records[:0], files: d.constants.files[:0]}
	return declared{d.functions[:0], d.classes[:0], d.included[:0], constants, d.ownedSlots[:0], d.uncounted[:0]}
}

type spareList struct {
	sync.Mutex
	items  []spare
	closed bool
}

const (
	spareChunks = 8
	// spareLife is how long memory is kept that a burst of requests has left.
	spareLife = time.Second / 4
)

func (vm *VM) takeMemory() {
	list := &vm.Engine.spares
	list.Lock()
	s := pop(&list.items)
	list.Unlock()
	if s.stack == nil {
		if s.slots = heap.Map(slotBytes); s.slots == 0 {
			panic("tusker: the system has no address space left for a VM")
		}
		s.stack = vm.NewStack(firstStackSize)
	}
	vm.slots, vm.Warm, vm.declared, vm.lookups = s.slots, s.chunks, s.room, s.lookups
	vm.Reused = vm.Engine.Spares > 0
	vm.applyPresets()
	vm.useStack(s.stack)
}

// leaveMemory keeps the memory for another VM, if the request ended in order.
func (vm *VM) leaveMemory() bool {
	e, stack := vm.Engine, vm.stack
	if e.Spares == 0 || !vm.life.ended || vm.life.crashed {
		return false
	}
	clear(heap.Bytes(vm.slots, min(int(firstSlot)+int(e.nextSlot.Load()), slotBytes)))
	vm.dropNextStack(stack)
	vm.useStack(stack) // records where its native stack stands
	room := vm.declared.emptied()
	var stale spare
	list, now := &e.spares, time.Now()
	list.Lock()
	if len(list.items) > 0 && now.Sub(list.items[0].since) > spareLife {
		stale = list.items[0]
		list.items = slices.Delete(list.items, 0, 1)
	}
	kept := len(list.items) < e.Spares && !list.closed
	if kept {
		list.items = append(list.items, spare{vm.slots, stack, vm.TakeChunks(spareChunks), room, vm.lookups, now})
	}
	list.Unlock()
	if kept {
		vm.Reset()
	}
	if stale.stack != nil {
		stale.free(e)
	}
	return kept
}

func (s *spare) free(e *Engine) {
	vm := &VM{tier: e.Tier, slots: s.slots, stack: s.stack}
	vm.Warm = s.chunks
	vm.freeMemory()
}

func (vm *VM) freeMemory() {
	vm.FreeStack(vm.stack)
	vm.Reset()
	heap.Unmap(vm.slots, slotBytes)
}

// Close frees the memory that is kept for later VMs, and keeps no more.
func (e *Engine) Close() {
	e.Loader.Close()
	e.spares.Lock()
	items := e.spares.items
	e.spares.items, e.spares.closed = nil, true
	e.spares.Unlock()
	for _, s := range items {
		s.free(e)
	}
}
