package vm

import (
	"iter"
	"unsafe"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/native"
	"github.com/tusker-php/tusker/internal/value"
)

// Tier runs warm code as machine code.
type Tier interface {
	// Warmup is how many calls of a function are interpreted; see Func.Postpone.
	Warmup() int32
	// Compile gives fn machine code, and reports whether it has some.
	Compile(vm *VM, fn *Func) bool
	// Call runs a compiled function's frame, whose arguments are in place.
	Call(vm *VM, f *Frame) Value
	// Continue runs the rest of a compiled function's frame, from pc.
	Continue(vm *VM, f *Frame, pc int32) Value
	// UseStack makes machine code run on the native stack that goes with s.
	UseStack(vm *VM, s *Stack)
	// FreeStack frees that native stack.
	FreeStack(s *Stack)
	// Locate makes the frames valid, and the innermost current, for code at where
	// in the frame f.
	Locate(vm *VM, f uintptr, where uint32)
	// AllocData gives zeroed memory that machine code reaches cheaply, or zero.
	AllocData(size int) uintptr
	// Free frees all code and data, once no VM is left.
	Free()
	// Begin and End bracket the life of a VM.
	Begin(vm *VM)
	End(vm *VM)
	// ReportFrames serves RequestFrames.
	ReportFrames(vm *VM)
}

// Link makes calls of the function run machine code.
func (fn *Func) Link(entry, resume uintptr) {
	native.Releasing()
	fn.Entry.Store(entry)
	fn.Resume.Store(resume)
	fn.Compiled.Store(true)
}

// Unlink undoes Link. The function's next run asks the Tier for code again.
func (fn *Func) Unlink() {
	fn.Postpone(0)
	fn.Compiled.Store(false)
	fn.Resume.Store(0)
	fn.Entry.Store(fn.engine.entries[0])
}

// Postpone has the function interpreted for so many more calls, or as much work in its loops.
func (fn *Func) Postpone(runs int32) { fn.warmth.Store(int64(runs) * int64(fn.Decl.Len())) }

// AllFrames yields the frames of the running code and of the suspended fibers.
func (vm *VM) AllFrames() iter.Seq[*Frame] {
	return func(yield func(*Frame) bool) {
		chain := func(f *Frame) bool {
			for f != nil && yield(f) {
				f = f.Prev()
			}
			return f == nil
		}
		more := chain(vm.cur)
		for fiber := range vm.fibers {
			more = more && (fiber.Status != FiberSuspended || chain(fiber.saved.cur))
		}
	}
}

// SetEntries gives every function that has no machine code an entry all the
// same, so that compiled calls need no test.
func (e *Engine) SetEntries(interpreted, builtin, trampoline uintptr) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.entries = [3]uintptr{interpreted, builtin, trampoline}
	for _, fn := range e.funcs {
		e.setEntry(fn)
	}
}

func (e *Engine) setEntry(fn *Func) {
	switch {
	case fn.IsTrampoline():
		fn.Entry.Store(e.entries[2])
	case fn.Builtin != nil:
		fn.Entry.Store(e.entries[1])
	default:
		fn.Entry.Store(e.entries[0])
	}
}

// Request is something that a VM does at its next poll.
type Request uint32

const (
	RequestCollect Request = 1 << iota
	RequestTimeout
	RequestSignal
	// RequestCancel ends the script in silence, and whatever PHP code runs after it.
	RequestCancel
	// RequestFrames has the Tier look at which code the VM is in.
	RequestFrames
)

// Interrupt makes the VM serve r soon. Any goroutine may call it.
func (vm *VM) Interrupt(r Request) {
	vm.requests.Or(uint32(r))
	vm.Machine.Interrupt.Store(-1)
	if r&(RequestSignal|RequestCancel) != 0 {
		select {
		case vm.life.signalled <- struct{}{}:
		default:
		}
	}
}

// Poll serves pending requests, which may run PHP code. A builtin that can take
// long calls it now and then.
func (vm *VM) Poll() error {
	if vm.Machine.Interrupt.Load() < 0 {
		vm.Machine.Interrupt.Store(0)
		vm.serve(Request(vm.requests.Swap(0)))
	}
	return vm.Err()
}

// pendingFrees holds the values whose last count machine code could not drop
// itself, in the order in which they are due.
type pendingFrees struct {
	count int
	items [MaxPendingFrees]Value
}

// MaxPendingFrees bounds what machine code leaves to FinishFrees at once.
const MaxPendingFrees = 128

// FinishFrees completes the frees that machine code left.
func (vm *VM) FinishFrees() {
	if vm.pending.count == 1 {
		vm.pending.count = 0
		vm.Release(vm.pending.items[0])
		return
	}
	var few [8]Value
	items := append(few[:0], vm.pending.items[:vm.pending.count]...)
	vm.pending.count = 0
	vm.ReleaseAll(items)
}

// SetFrame makes f, at pc, the running frame, as machine code must before it
// calls anything that may look at the stack.
func (vm *VM) SetFrame(f *Frame, pc int32) { vm.cur, f.PC = f, pc }

// Step runs one instruction for machine code.
func (vm *VM) Step(f *Frame, in *bytecode.Instr) Status {
	native.Acquired()
	vm.cur, f.PC = f, in.PC
	status := handlers[in.Op](vm, f, in)
	if vm.exception != nil && status != Threw {
		return vm.abandon(f, in, status)
	}
	return status
}

// Proceed gives where a frame goes on after a Step that was no call, as Unwind does.
func (vm *VM) Proceed(f *Frame, in *bytecode.Instr, status Status) int32 {
	switch status {
	case Next:
		return in.PC + 1
	case Jumps:
		return in.Target
	case Goes:
		return f.PC
	case Threw:
		return vm.Unwind(f, true)
	}
	return -1
}

// Result hands over the value of the frame for which Step said Returned.
func (vm *VM) Result() Value { return vm.result }

// The layouts, for compiled code.
const (
	OffHeap           = int32(unsafe.Offsetof(VM{}.Heap))
	OffSlots          = int32(unsafe.Offsetof(VM{}.slots))
	OffSuperglobals   = int32(unsafe.Offsetof(VM{}.life) + unsafe.Offsetof(VM{}.life.superglobals))
	OffStackLimit     = int32(unsafe.Offsetof(VM{}.stackLimit))
	OffException      = int32(unsafe.Offsetof(VM{}.exception))
	OffRunningFrame   = int32(unsafe.Offsetof(VM{}.cur))
	OffMachineFrame   = int32(unsafe.Offsetof(VM{}.MachineFrame))
	OffNested         = int32(unsafe.Offsetof(VM{}.nested))
	MaxNested         = maxNested
	OffErrorReporting = int32(unsafe.Offsetof(VM{}.ErrorReporting))
	OffStatsCleared   = int32(unsafe.Offsetof(VM{}.StatsCleared))
	OffJSONError      = int32(unsafe.Offsetof(VM{}.JSONError))
	OffOutputStarted  = int32(unsafe.Offsetof(VM{}.output) + unsafe.Offsetof(Output{}.Started))
	OffWhere          = int32(unsafe.Offsetof(VM{}.where))
	OffGlobals        = int32(unsafe.Offsetof(VM{}.globals))
	OffAssertions     = int32(unsafe.Offsetof(VM{}.assertions))
	OffResult         = int32(unsafe.Offsetof(VM{}.result))
	OffPendingCount   = int32(unsafe.Offsetof(VM{}.pending) + unsafe.Offsetof(pendingFrees{}.count))
	OffPendingItems   = int32(unsafe.Offsetof(VM{}.pending) + unsafe.Offsetof(pendingFrees{}.items))

	OffFrameFunc      = int32(unsafe.Offsetof(Frame{}.fn))
	OffFramePrev      = int32(unsafe.Offsetof(Frame{}.prev))
	OffFrameNumArgs   = int32(unsafe.Offsetof(Frame{}.NumArgs))
	OffFrameFlags     = int32(unsafe.Offsetof(Frame{}.Flags))
	OffFrameThis      = int32(unsafe.Offsetof(Frame{}.this))
	OffFramePC        = int32(unsafe.Offsetof(Frame{}.PC))
	OffFrameGenerator = int32(unsafe.Offsetof(Frame{}.generator))
	OffFrameClosure   = int32(unsafe.Offsetof(Frame{}.closure))
	OffFrameExtra     = int32(unsafe.Offsetof(Frame{}.extra))
	OffFrameSymbols   = int32(unsafe.Offsetof(Frame{}.symbols))
	FrameHeader       = bytecode.HeaderSlots * value.Size

	OffFuncEntry      = int32(unsafe.Offsetof(Func{}.Entry))
	OffFuncResume     = int32(unsafe.Offsetof(Func{}.Resume))
	OffFuncFlags      = int32(unsafe.Offsetof(Func{}.Flags))
	OffFuncHooked     = int32(unsafe.Offsetof(Func{}.Hooked))
	OffFuncSpecial    = int32(unsafe.Offsetof(Func{}.Special))
	OffFuncFrameBytes = int32(unsafe.Offsetof(Func{}.FrameBytes))
	OffFuncNumLocals  = int32(unsafe.Offsetof(Func{}.NumLocals))
	OffFuncByRef      = int32(unsafe.Offsetof(Func{}.ByRef))

	OffClassAncestors         = int32(unsafe.Offsetof(Class{}.ancestors))
	OffClassAncestorMask      = int32(unsafe.Offsetof(Class{}.ancestorMask))
	OffClassHash              = int32(unsafe.Offsetof(Class{}.hash))
	OffClassCasts             = int32(unsafe.Offsetof(Class{}.Casts))
	OffClassInvoke            = int32(unsafe.Offsetof(Class{}.Invoke))
	OffClassName              = int32(unsafe.Offsetof(Class{}.Name))
	OffClassPlainDestructor   = int32(unsafe.Offsetof(Class{}.PlainDestructor))
	OffClassPlainToString     = int32(unsafe.Offsetof(Class{}.PlainToString))
	OffClassPlainOffsetSet    = int32(unsafe.Offsetof(Class{}.PlainOffsetSet))
	OffClassPlainOffsetExists = int32(unsafe.Offsetof(Class{}.PlainOffsetExists))
	OffClassPlainOffsetGet    = int32(unsafe.Offsetof(Class{}.PlainOffsetGet))
	OffClassPlainClone        = int32(unsafe.Offsetof(Class{}.PlainClone))
	OffClassKind              = int32(unsafe.Offsetof(Class{}.Kind))
	OffDefinitions            = int32(unsafe.Offsetof(VM{}.definitions))
	OffClassKey               = int32(unsafe.Offsetof(Class{}.Key))
	OffNameSlot               = int32(unsafe.Offsetof(Name{}.Slot))
	OffClassReady             = int32(unsafe.Offsetof(Class{}.Ready))
	OffClassNumSlots          = int32(unsafe.Offsetof(Class{}.NumSlots))
	OffClassObjectFlags       = int32(unsafe.Offsetof(Class{}.ObjectFlags))

	OffMemberClass  = int32(unsafe.Offsetof(Member{}.Class))
	OffMemberName   = int32(unsafe.Offsetof(Member{}.Name))
	OffMemberID     = int32(unsafe.Offsetof(Member{}.ID))
	OffMemberOffset = int32(unsafe.Offsetof(Member{}.Offset))
	OffMemberAccept = int32(unsafe.Offsetof(Member{}.Accept))
	OffMemberTakes  = int32(unsafe.Offsetof(Member{}.AcceptClass))
	OffMemberOver   = int32(unsafe.Offsetof(Member{}.Overwrite))
	OffMemberLacks  = int32(unsafe.Offsetof(Member{}.Lacks))
	OffMemberDetour = int32(unsafe.Offsetof(Member{}.Detour))
	OffMemberMethod = int32(unsafe.Offsetof(Member{}.Method))

	OffSiteA     = int32(unsafe.Offsetof(Site{}.A))
	OffSiteB     = int32(unsafe.Offsetof(Site{}.B))
	OffSiteR     = int32(unsafe.Offsetof(Site{}.R))
	OffSiteFlags = int32(unsafe.Offsetof(Site{}.Flags))
	OffSiteCount = int32(unsafe.Offsetof(Site{}.Count))

	OffCacheID      = int32(unsafe.Offsetof(Cache{}.ID))
	OffCacheFull    = int32(unsafe.Offsetof(Cache{}.Full))
	OffCacheEntries = int32(unsafe.Offsetof(Cache{}.entries))
)
