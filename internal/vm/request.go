package vm

import (
	"context"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/heap"
	"github.com/tusker-php/tusker/internal/value"
)

// A request is RunFile or RunCode any number of times, then Shutdown and Close.

type lifeState struct {
	superglobals uint8 // see SuperglobalBit
	restoreLimit int   // the memory limit, while it is lifted to report that it was hit
	status       int
	exited       bool
	ended        bool // Shutdown has finished
	beforeClose  []func(*VM)
	unclean      bool // a fatal error abandoned frames, and what they held
	crashed      bool // a Go panic did
	atShutdown   []deferredCall
	started      time.Time
	timeLimit    timeLimit
	ticks        int32
	cancelled    context.Context // nil until AllowCancel
	signalled    chan struct{}   // wakes Sleep
}

type deferredCall struct {
	callee *Callable
	args   *Array
}

// RunFile runs source as a main script. It reports false if the script ended by
// exit or by an error.
func (vm *VM) RunFile(path, source string) bool {
	return vm.Protect(func() { vm.Release(vm.Execute(path, source)) })
}

// Execute is RunFile under the caller's Protect. It gives what the script returns.
func (vm *VM) Execute(path, source string) Value {
	return vm.runScript(vm.Engine.NewScript(path, source), source, nil)
}

// RunCode is RunFile for code without an opening tag; name stands for its path.
func (vm *VM) RunCode(name, code string) bool {
	return vm.Protect(func() { vm.Release(vm.evaluateText(name, code, nil)) })
}

// Lint compiles source without running it, and reports whether it has no error.
func (vm *VM) Lint(path, source string) bool {
	return vm.Protect(func() { vm.Compile(vm.Engine.NewScript(path, source), source) })
}

// Protect is the host's way to run PHP code, while none is running. It reports an
// uncaught exception, and gives false after that, an exit or a fatal error. A Go
// panic becomes a fatal error.
func (vm *VM) Protect(run func()) (completed bool) {
	stack := vm.stack
	vm.Machine.Claim()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r == (fatalError{}) {
			vm.abandonStack(stack)
		} else if r != nil {
			d := vm.diagnose(r)
			vm.abandonStack(stack)
			vm.crash(d)
		}
	}()
	run()
	return vm.settleException()
}

// abandonStack forgets every frame that a fatal error cut short.
func (vm *VM) abandonStack(first *Stack) {
	for _, entry := range vm.globals.Entries() {
		if entry.Tag() == value.TagPointer {
			*entry = orNull(*entryTarget(entry))
		}
	}
	vm.Machine.Disown()
	vm.freeNativeStack(first) // machine code left it at any depth
	vm.useStack(first)
	vm.Machine.Claim()
	vm.cur, vm.nested, vm.exception, vm.pending.count = nil, 0, nil, 0
	vm.guards, vm.evaluating, vm.announcing, vm.autoload.loading, vm.links.delayed = magicGuards{}, nil, nil, nil, nil
	vm.fiber, vm.fibersLocked, vm.gc.Running = nil, 0, false
	vm.SwapFreeState(value.FreeState{})
	if vm.life.unclean = true; vm.life.restoreLimit != 0 {
		vm.Limit, vm.life.restoreLimit = max(vm.life.restoreLimit, vm.Mapped()), 0
	}
}

// StartUp is Protect for work before the script, whose warnings say "PHP Startup".
func (vm *VM) StartUp(run func()) {
	vm.errors.starting = true
	vm.Protect(run)
	vm.errors.starting = false
}

// Exited reports whether the script has called exit.
func (vm *VM) Exited() bool { return vm.life.exited }

// ExitStatus is what Shutdown would return now.
func (vm *VM) ExitStatus() int { return vm.life.status }

// SetExitStatus sets what Shutdown returns.
func (vm *VM) SetExitStatus(status int) { vm.life.status = status }

// AtShutdown is register_shutdown_function. It takes args.
func (vm *VM) AtShutdown(c *Callable, args *Array) {
	vm.life.atShutdown = append(vm.life.atShutdown, deferredCall{c.Keep(), args})
}

// BeforeClose makes Shutdown call run after the output has ended, while resources are still open.
func (vm *VM) BeforeClose(run func(*VM)) { vm.life.beforeClose = append(vm.life.beforeClose, run) }

// Shutdown ends the request in PHP's order, and gives the exit status.
func (vm *VM) Shutdown() int {
	vm.Protect(vm.runShutdownFunctions)
	if !vm.Protect(vm.runDestructors) {
		vm.cancelDestructors()
	}
	if filter := vm.output.Filter; filter != nil {
		vm.Protect(func() { filter.End(vm) })
		vm.output.Filter = nil
	}
	vm.Protect(vm.StartOutput)
	for i := 0; i < len(vm.life.beforeClose); i++ {
		vm.Protect(func() { vm.life.beforeClose[i](vm) })
	}
	vm.closeResources()
	vm.cancelDestructors()
	vm.closeStates()
	if heap.Checking && !vm.life.unclean {
		vm.checkLeaks()
	}
	vm.FlushOutput()
	vm.life.ended = true
	return vm.life.status
}

func (vm *VM) runShutdownFunctions() {
	for i := 0; i < len(vm.life.atShutdown); i++ { // they may register more
		call := vm.life.atShutdown[i]
		if vm.Discard(vm.CallRef(call.callee, call.args)) != nil {
			vm.mustSettle()
		}
	}
}

// mustSettle deals with an exception that came up with no PHP code below it.
// Unless the script's handler takes it, it ends this step of the shutdown.
func (vm *VM) mustSettle() {
	if !vm.settleException() {
		panic(fatalError{})
	}
}

// runDestructors first frees the objects that only a global holds, last one
// first, and then destructs the rest in the order of their ids.
func (vm *VM) runDestructors() {
	for size := -1; size != vm.globals.Len(); {
		size = vm.globals.Len()
		for pos := vm.globals.SeekBack(vm.globals.End()); pos >= 0; pos = vm.globals.SeekBack(pos - 1) {
			if v := *vm.globals.SlotAt(pos); v.IsObject() && v.RefCount() == 1 && !vm.errors.fatal {
				vm.Release(vm.TakeAt(vm.globals, pos))
				vm.mustSettle()
			}
		}
	}
	for again := true; again; { // a destructor's new objects may take earlier ids
		again = false
		for o := range vm.Objects() {
			if o.Flags&value.ObjectDestructs != 0 {
				vm.destructNow(o)
				vm.Release(o.Value())
				vm.mustSettle()
				again = true
			}
		}
	}
}

func (vm *VM) cancelDestructors() {
	for o := range vm.Objects() {
		o.Flags &^= value.ObjectDestructs
	}
}

func (vm *VM) closeResources() {
	t := &vm.resources
	for _, n := range slices.Backward(slices.Clone(t.open)) {
		if i, found := t.place(n.id); found && t.open[i].resource != nil { // closing one may free others
			r := n.resource
			vm.Protect(func() {
				held := r.Value().Retain()
				vm.CloseResource(r)
				vm.Release(held)
			})
		}
	}
}

// closeStates lets extensions and objects give up what they hold outside the heap.
func (vm *VM) closeStates() {
	for i := 0; i < len(vm.states); i++ {
		if state, ok := vm.states[i].(interface{ Close(*VM) }); ok {
			vm.Protect(func() { state.Close(vm) })
		}
	}
	if heap.Checking && !vm.life.unclean {
		return // checkLeaks frees each object in its turn
	}
	vm.Protect(func() {
		for o := range vm.Objects() {
			if _, ok := vm.Lookup(o.State).(Freer); ok && o.Flags&value.ObjectDying == 0 {
				vm.EmptyObject(o.Retain())
			}
		}
	})
}

// Getenv reads the request's environment, which is its own copy of the process's.
func (vm *VM) Getenv(name string) (string, bool) {
	if i := vm.envIndex(name); i >= 0 {
		return vm.Config.Env[i][len(name)+1:], true
	}
	return "", false
}

// Putenv sets a variable, given as NAME=value, or removes one, given as NAME.
func (vm *VM) Putenv(assignment string) {
	name, _, sets := strings.Cut(assignment, "=")
	env, i := slices.Clone(vm.Config.Env), vm.envIndex(name)
	if i >= 0 {
		env = slices.Delete(env, i, i+1)
	}
	if sets {
		env = append(env, strings.Clone(assignment))
	}
	vm.Config.Env, vm.envNames = env, envNames{}
}

// envNames indexes the environment, once it has been scanned envScans times.
type envNames struct {
	asked     int
	positions map[string]int // plus one
}

const envScans = 50

func (vm *VM) envIndex(name string) int {
	if x := &vm.envNames; x.asked == envScans {
		return x.positions[name] - 1
	} else if x.asked++; x.asked == envScans {
		x.positions = make(map[string]int, len(vm.Config.Env))
		for i, entry := range slices.Backward(vm.Config.Env) {
			if key, _, ok := strings.Cut(entry, "="); ok {
				x.positions[key] = i + 1
			}
		}
	}
	return slices.IndexFunc(vm.Config.Env, func(entry string) bool {
		return len(entry) > len(name) && entry[len(name)] == '=' && entry[:len(name)] == name
	})
}

// RequestState is a Key's state that belongs to one request, where a worker script
// answers many.
type RequestState interface{ EndRequest(vm *VM) }

// NextRequest ends each RequestState.
func (vm *VM) NextRequest() {
	for i := 0; i < len(vm.states); i++ {
		if state, ok := vm.states[i].(RequestState); ok {
			state.EndRequest(vm)
		}
	}
}
