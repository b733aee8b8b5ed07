// Package jit decides what to compile and when, and owns the code and the native stacks.
//
// A function is interpreted for its first few calls and loop iterations, then
// gets baseline code. When a baseline Point (the entry, a loop header, or the place
// after a yield) is hot, the region that starts there is optimized, on another
// goroutine: all that the profile has seen run, or the paths that were traced. Optimized
// code whose guards keep failing is dropped, and compiled again from what has been learnt.
package jit

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/backend"
	"github.com/tusker-php/tusker/internal/jit/baseline"
	"github.com/tusker-php/tusker/internal/jit/infer"
	"github.com/tusker-php/tusker/internal/jit/native"
	"github.com/tusker-php/tusker/internal/jit/verify"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Compiler is an engine's vm.Tier.
type Compiler struct {
	engine *vm.Engine
	config config
	stress *stress // nil unless the settings ask for it
	log    io.Writer

	prover  func() *infer.Program
	checker *verify.Checker // nil unless the settings ask for it

	// Observer is optional. Set it before any code runs.
	Observer Observer

	start  sync.Once
	Counts Counts
	data   sync.Map // the address of each block from AllocData, to its words

	state sync.Mutex // guards what follows, and each history and function
	queue queue
	space space
	roots int // of traces
}

// Counts says what a Compiler has done.
type Counts struct {
	Baseline, Optimized, Deoptimizations, Invalidations atomic.Int64
	// Traces counts those of the optimized regions that were traced.
	Traces, SideTraces atomic.Int64
	// Failures counts faults of the compilers, which leave code in its lower tier.
	Failures atomic.Int64
	// Freed counts bytes of code.
	Freed atomic.Int64
}

// Install gives the engine a JIT, unless its settings or the platform rule that
// out. Reports that the settings ask for go to log.
func Install(e *vm.Engine, log io.Writer) {
	c := newConfig(e)
	if c.mode.Disabled || c.buffer == 0 || !backend.Available() {
		return
	}
	if c.shows(showPerf) {
		if err := native.EnablePerfMap(); err != nil {
			fmt.Fprintln(log, "tusker:", err)
		}
	}
	compiler := &Compiler{engine: e, config: c, log: log}
	compiler.space = space{functions: map[*vm.Func]*function{}, running: map[*vm.VM]bool{}, nextSweep: min(firstSweep, c.buffer/2)}
	compiler.queue.claimed = map[*vm.Func]bool{}
	if seed := vm.ParseInt(e.Settings["tusker.jit_stress"]); seed != 0 {
		compiler.stress = newStress(seed, &compiler.config)
	}
	compiler.installProver()
	e.Tier = compiler
}

// Warmup implements vm.Tier, as do the other exported methods.
func (c *Compiler) Warmup() int32 { return c.config.warmup }

func (c *Compiler) AllocData(size int) uintptr {
	address, err := native.AllocData((size + 7) / 8)
	if err != nil {
		return 0
	}
	c.data.Store(address, (size+7)/8)
	return address
}

// retryAfter is how many more runs a function gets interpreted when it cannot be compiled yet.
const retryAfter = 4096

func (c *Compiler) Compile(m *vm.VM, fn *vm.Func) bool {
	if fn.Barred.Load() || !ModeOf(m).On() {
		fn.Postpone(retryAfter)
		return false
	}
	c.startUp()
	if fn.Is(bytecode.Generator) {
		send := m.GeneratorClass().Method("send")
		send.Entry.Store(uintptr(baseline.Shared().Send.Value()))
		send.OwnEntry.Store(true)
	}
	switch c.admit(fn) {
	case hasCode:
		return true
	case compileNow:
		return c.giveBaseline(fn)
	}
	return false
}

func (c *Compiler) startUp() {
	c.start.Do(func() {
		r := baseline.Shared()
		c.engine.SetEntries(uintptr(r.Interpreted.Value()), uintptr(r.Builtin.Value()), uintptr(r.Trampoline.Value()))
		c.engine.Pass().Entry.Store(uintptr(r.Pass.Value()))
	})
}

type admission uint8

const (
	hasCode admission = iota
	compileNow
	mustWait
)

// admit links the code that a function still has, or else says who makes some.
func (c *Compiler) admit(fn *vm.Func) admission {
	c.state.Lock()
	defer c.state.Unlock()
	if f := c.space.functions[fn]; f != nil {
		f.link()
		return hasCode
	}
	if !c.hasRoom() {
		fn.Postpone(retryAfter)
		return mustWait
	}
	return c.queueBaseline(fn)
}

// giveBaseline compiles a function that has been claimed.
func (c *Compiler) giveBaseline(fn *vm.Func) bool {
	ok := c.attempt(fn, func() error { return c.compileBaseline(fn) })
	if !ok {
		fn.Barred.Store(true)
	}
	c.state.Lock()
	defer c.state.Unlock()
	delete(c.queue.claimed, fn)
	return ok
}

func (c *Compiler) compileBaseline(fn *vm.Func) error {
	unit, err := baseline.Compile(fn, baseline.Options{
		Engine: c.engine, Hot: c.hot, Verify: c.config.verify, Marks: c.Observer != nil, Before: c.checker.Baseline(fn),
		CallThreshold: c.config.callThreshold, LoopThreshold: c.config.loopThreshold,
	})
	if err != nil {
		return err
	}
	c.announceBaseline(unit)
	c.state.Lock()
	f := &function{unit: unit}
	fn.Machine, c.space.functions[fn] = unit, f
	c.space.used += unit.Size
	native.Fence()
	native.Releasing()
	f.link()
	c.state.Unlock()
	c.Counts.Baseline.Add(1)
	if c.config.shows(showCompile) {
		fmt.Fprintf(c.log, "jit: baseline %s: %d instructions, %d bytes\n", fn.FullName(), len(fn.Code), unit.Size)
	}
	return nil
}

// attempt runs a compilation. A fault in it costs only speed, so it is counted and
// not fatal; where code is verified it is also reported.
func (c *Compiler) attempt(fn *vm.Func, compile func() error) (ok bool) {
	var err error
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v%s", r, c.trace())
		}
		if ok = err == nil; !ok {
			c.Counts.Failures.Add(1)
			if c.config.verify || c.config.debug != 0 {
				fmt.Fprintf(c.log, "jit: cannot compile %s: %v\n", fn.FullName(), err)
			}
		}
	}()
	err = compile()
	return
}

func (c *Compiler) Call(m *vm.VM, f *vm.Frame) value.Value { return enter(m, f.Func().Entry.Load(), f) }

func (c *Compiler) Continue(m *vm.VM, f *vm.Frame, pc int32) value.Value {
	return enter(m, baseline.UnitOf(f.Func()).Address(pc), f)
}
