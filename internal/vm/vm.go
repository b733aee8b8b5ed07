// Package vm runs PHP: it holds classes, functions and one request's state,
// gives each opcode its meaning, and interprets bytecode.
//
// An [Engine] is what a process shares: compiled files, linked classes and
// machine code. A [VM] is one request, on one goroutine.
//
// An exception is a pending value in the VM. Functions report it as
// [ErrThrown] or, where they return only a Value, as an undefined Value. A
// warning can leave one pending too, through an error handler; whoever ran the
// opcode or builtin notices that afterwards. Only a fatal error is a panic.
package vm

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/tusker-php/tusker/internal/jit/native"
	"github.com/tusker-php/tusker/internal/value"
)

// Short names for the types that every file uses.
type (
	Value  = value.Value
	String = value.String
	Array  = value.Array
	Object = value.Object
)

// VM is the state of one request. It never moves, so machine code addresses it.
type VM struct {
	Machine native.Context // first, where the gate expects it
	value.Heap

	slots      uintptr // base of the per-VM words that Slot indexes
	stackLimit uintptr
	cur        *Frame
	exception  *Object
	result     Value  // of the frame that just returned
	where      uint32 // set by machine code before it allocates; see Tier.Locate
	// MachineFrame is the frame of the machine code that is allocating, or zero.
	MachineFrame uintptr
	pending      pendingFrees
	// QuietCall is where builtins that compiled code calls without a frame find their arguments.
	QuietCall struct {
		Header Frame
		Args   [2]Value
	}

	Engine *Engine
	Config Config
	tier   Tier
	stack  *Stack
	nested int // calls that recurse in Go

	// Settings that the engine reads often.
	Precision          int
	SerializePrecision int
	ErrorReporting     int64
	assertions         int64
	traceWithoutArgs   bool

	declared
	presets       presetVersion // those that it started with
	dialect       dialectCache
	definitions   int64   // counts the script's constants
	lastScript    *Script // see Anticipate
	answerEpoch   uint32
	globals       *Array
	aliases       *Array // classes by the folded names that the script has computed for them
	ownedBlocks   []*Array
	autoload      autoloadState
	links         linkState
	lookups       *propertyLookups
	guards        magicGuards
	announcing    []*ClassConst
	evaluating    []*ClassConst
	reinitialized []reinitialized

	// OnWeakFree hears of each object with value.ObjectWeak that is freed.
	OnWeakFree func(vm *VM, o *Object)
	// OnTick runs at each tick of declare(ticks); OnSignal then too, and for RequestSignal.
	OnTick, OnSignal func(vm *VM)

	resources    resourceTable
	settings     changedSettings
	StatsCleared bool // clearstatcache has been called, which optimized code notes here
	JSONError    int  // json_last_error, here so that optimized code can read it
	// calledByName has the functions that literals named lately, as callbacks.
	calledByName [16]struct {
		name *String
		fn   *Func
	}
	envNames    envNames
	states      []any                   // by Key
	stateAt     [maxKeys]unsafe.Pointer // the same, without their types
	freedStates [16]any                 // of objects; see Reusable
	spareStates int
	spareWalk   *walk
	errors      errorState
	output      Output
	requests    atomic.Uint32 // Request bits
	life        lifeState
	gc          collector
	held        heldMemory

	fiber        *Fiber
	fibers       map[*Fiber]struct{} // those that have a stack
	fiberStacks  [len(fiberStackSizes)]stackPool
	fibersLocked int // while positive, fibers cannot switch

	settingChanges int
}

// Config connects a VM to its host.
type Config struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Args           []string // $argv
	Env            []string // NAME=value
	SAPI           string
	// Superglobal gives the first value of $_SERVER and the like, at its first use.
	Superglobal func(vm *VM, name string) Value

	// The rest is optional.

	Context context.Context // for the host's own functions
	// Page takes what the script echoes, at once and in place of Stdout. If it has
	// a method Flush(), PHP's flush calls that.
	Page io.Writer
	// SendHead runs once, before the first output.
	SendHead func(vm *VM)
	// OnUncaught is lent an uncaught exception, before OnFatal hears of it.
	OnUncaught func(vm *VM, o *Object)
	// OnOverrun is called, on another goroutine, when a builtin has run on for
	// hard_timeout seconds after the time limit.
	OnOverrun func(limit, grace int64)
	// OnFatal hears of each fatal error. The trace may be nil.
	OnFatal func(vm *VM, d Diagnostic, trace *Array)
}

// New makes a VM. End with Close.
func (e *Engine) New(c Config) *VM {
	vm := &VM{Engine: e, Config: c, tier: e.Tier}
	vm.Owner, vm.Host = (*host)(vm), (*host)(vm)
	vm.takeMemory()
	if vm.tier != nil {
		vm.tier.Begin(vm)
	}
	vm.life.started, vm.life.signalled = time.Now(), make(chan struct{}, 1)
	vm.scheduleCollection(value.Garbage{})
	vm.globals, vm.constants.byKey, vm.aliases = vm.NewMap(32), vm.NewMap(0), value.EmptyArray()
	vm.applySettings()
	if e.Watcher != nil {
		e.Watcher.Opened(vm)
	}
	return vm
}

// Close frees the VM's memory. It runs no PHP code; see Shutdown.
func (vm *VM) Close() {
	if w := vm.Engine.Watcher; w != nil {
		w.Closing(vm)
	}
	if vm.tier != nil {
		vm.tier.End(vm)
	}
	vm.countHits()
	vm.stopTimeLimit()
	vm.freeFiberStacks()
	if !vm.leaveMemory() {
		vm.freeMemory()
	}
}

// host keeps the heap's callbacks out of the VM's own methods.
type host VM

func (h *host) Exhausted(request int, system bool) {
	vm := (*VM)(h)
	vm.locate()
	limit := vm.Limit
	vm.Limit = 0 // reporting the error needs memory too
	if system {
		vm.Fatal("Out of memory (allocated %d bytes) (tried to allocate %d bytes)", vm.Mapped(), request)
	}
	vm.life.restoreLimit = limit
	vm.Fatal("Allowed memory size of %d bytes exhausted (tried to allocate %d bytes)", limit, uint64(request))
}

func (h *host) Grew() { (*VM)(h).considerCollecting() }

// Key names a piece of per-VM state that an extension keeps. Declare it as a
// package variable. If *T has a method Close(*VM), that runs when the request
// ends, and must release the PHP values that the state holds.
type Key[T any] struct {
	id uint32 // atomic, but not of that type, which would make Get too costly to inline
}

const maxKeys = 128

var keyNumbers struct {
	sync.Mutex
	count uint32
}

// Get gives the VM's state, which starts as the zero T.
func (k *Key[T]) Get(vm *VM) (state *T) {
	if state = (*T)(vm.stateAt[atomic.LoadUint32(&k.id)]); state == nil {
		return k.create(vm)
	}
	return
}

func (k *Key[T]) create(vm *VM) *T {
	if atomic.LoadUint32(&k.id) == 0 {
		keyNumbers.Lock()
		if atomic.CompareAndSwapUint32(&k.id, 0, keyNumbers.count+1) {
			keyNumbers.count++
		}
		keyNumbers.Unlock()
	}
	id := int(atomic.LoadUint32(&k.id))
	if id >= maxKeys {
		panic("vm: too many keys")
	}
	state := new(T)
	if len(vm.states) <= id {
		vm.states = append(vm.states, make([]any, id+1-len(vm.states))...)
	}
	vm.states[id], vm.stateAt[id] = state, unsafe.Pointer(state)
	return state
}
