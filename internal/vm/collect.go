package vm

import (
	"time"

	"github.com/tusker-php/tusker/internal/value"
)

// WeakTracer is an object's state that holds each value only while its key lives.
type WeakTracer interface {
	Pairs(vm *VM, visit func(key *Object, v Value))
}

// CollectorStatus is what gc_status reports.
type CollectorStatus struct {
	Running                        bool
	Runs, Collected                int
	Threshold                      int64 // the size of the object table that starts a run
	Time, DestructorTime, FreeTime time.Duration
}

type collector struct {
	CollectorStatus
	disabled bool
	refills  int // IDRefills, when last looked at
	nextUsed int // the memory in use that starts a run
	step     int // its distance from the last run
	backoff  int // how many times what is live may be added before then, less one
}

const (
	minCollectObjects = 10_000
	minCollectBytes   = 4 << 20
	maxCollectBackoff = 3
)

// CollectorStatus describes the cycle collector.
func (vm *VM) CollectorStatus() CollectorStatus { return vm.gc.CollectorStatus }

// considerCollecting runs in mid-allocation, so it leaves the work to the next poll.
func (vm *VM) considerCollecting() {
	gc := &vm.gc
	tableFull := vm.IDRefills() != gc.refills
	gc.refills = vm.IDRefills()
	if !gc.disabled && !gc.Running && (tableFull && vm.IDLimit() >= gc.Threshold || vm.Used >= gc.nextUsed) {
		vm.Interrupt(RequestCollect)
	}
}

// scheduleCollection spaces runs in proportion to their cost.
func (vm *VM) scheduleCollection(g value.Garbage) {
	gc := &vm.gc
	gc.Threshold = int64(g.Live + 1 + max(minCollectObjects, max(g.Live, g.Work/16)*(1+gc.backoff)))
	step := max(minCollectBytes, vm.Used*(1+gc.backoff))
	if vm.Limit != 0 {
		step = min(step, (vm.Limit-vm.Used)/2)
	}
	gc.nextUsed, gc.step = vm.Used+step, step
}

func (vm *VM) collectOnRequest() {
	late := vm.Used > vm.gc.nextUsed+vm.gc.step/2
	if vm.CollectCycles() == 0 {
		return
	}
	if vm.HoldBackIDs(); late { // long free lists hid the growth, and would again
		vm.Compact()
	}
}

// CollectCycles frees garbage cycles, and gives the number of objects and arrays in them.
func (vm *VM) CollectCycles() (count int) {
	gc := &vm.gc
	if gc.Running || vm.life.unclean {
		return 0
	}
	gc.Running = true
	start, used := time.Now(), vm.Used
	g := vm.FindGarbage((*host)(vm), nil)
	if len(g.Doomed) > 0 { // destructors may revive any of it, so look again
		vm.SpareGarbage(g)
		g = vm.FindGarbage((*host)(vm), vm.destructAll(g.Doomed))
	}
	freeing := time.Now()
	vm.FreeGarbage(g)
	gc.FreeTime += time.Since(freeing)
	for _, o := range vm.destructAll(g.Doomed) {
		vm.Release(o.Value())
	}
	count = g.Count
	if gc.backoff = min(gc.backoff+1, maxCollectBackoff); vm.Used < used-used/8 {
		gc.backoff = 0
	}
	vm.scheduleCollection(g)
	gc.Running, gc.Runs, gc.Collected, gc.Time = false, gc.Runs+1, gc.Collected+count, gc.Time+time.Since(start)
	return count
}

// destructAll runs destructors, and hands over the objects that lost their last
// holder meanwhile. In a fiber it uses fibers of its own, so that a destructor that
// suspends does not hold up the collection.
func (vm *VM) destructAll(ids []int64) (orphans []*Object) {
	turn, start := 0, time.Now()
	run := func() {
		for mine := turn; len(ids) > 0 && mine == turn; {
			o := vm.StillDoomed(ids[0])
			if ids = ids[1:]; o == nil {
				continue
			}
			if vm.destructNow(o); o.Value().RefCount() == 1 && mine == turn {
				orphans = append(orphans, o)
			} else {
				vm.Release(o.Value())
			}
		}
	}
	for ; len(ids) > 0; turn++ {
		if vm.fiber == nil || vm.fibersLocked > 0 {
			run()
		} else {
			vm.inNewFiber(run)
		}
	}
	vm.gc.DestructorTime += time.Since(start)
	return orphans
}

// destructNow adds a count to an object, and runs its destructor.
func (vm *VM) destructNow(o *Object) {
	o.Flags &^= value.ObjectDestructs
	vm.Host.Destruct(o.Retain())
}

func (h *host) Held(o *Object, visit func(Value)) {
	if g := (Generator{o}); ClassOf(o).Handlers == &GeneratorHandlers {
		g.trace(visit)
	} else if state, ok := h.Lookup(o.State).(Tracer); ok {
		state.Trace(visit)
	}
}

func (h *host) HeldWeakly(o *Object, visit func(key *Object, v Value)) {
	if state, ok := h.Lookup(o.State).(WeakTracer); ok {
		state.Pairs((*VM)(h), visit)
	}
}

// trace visits what a frame holds while it waits at an instruction.
func (f *Frame) trace(visit func(Value)) {
	fn := f.Func()
	slots := fn.NumLocals
	if fn.Builtin != nil {
		slots = max(int(f.NumArgs), fn.NumParams)
	} else {
		for t := fn.Decl.LiveAcross(f.PC); t != nil; t = t.Next {
			if t.Header {
				f.Callee(t.Slot).traceHeader(visit)
			} else {
				visit(*f.Slot(t.Slot))
			}
		}
	}
	for _, v := range f.Slots(slots) {
		visit(v)
	}
	f.traceHeader(visit)
}

func (f *Frame) traceHeader(visit func(Value)) {
	if f.Flags&HasSymbols != 0 {
		visit(value.At[Array](f.symbols).Value())
	}
	if f.Flags&HasExtra != 0 {
		visit(f.Extra().Value())
	}
	if f.Flags&OwnsThis != 0 {
		visit(value.At[Object](f.this).Value())
	}
	if f.Flags&HasClosure != 0 {
		visit(f.Closure().Value())
	}
}
