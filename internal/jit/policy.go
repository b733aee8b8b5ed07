package jit

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/tusker-php/tusker/internal/jit/backend"
	"github.com/tusker-php/tusker/internal/jit/baseline"
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/native"
	"github.com/tusker-php/tusker/internal/jit/opt"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/jit/trace"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// history is what has happened to the region at a Point. Its lock is the Compiler's state.
type history struct {
	point    *baseline.Point
	function *function
	failures int            // compilations that were dropped, other than for a trace's growth
	busy     bool           // it is queued, being compiled, or installed
	locals   []profile.Type // seen in the frame at a loop header or after a yield
	tracing
}

type job struct {
	*history
	locals  []profile.Type
	tree    *trace.Tree
	inFiber bool
}

// recheck is the countdown while a region is being compiled. Machine code counts down without
// a lock, so it may overwrite the zero that announces the region; it then finds it this much later.
const recheck = 4096

// hot serves a Point whose countdown has run out. If it runs some of the frame, it gives
// the address at which that goes on.
func (c *Compiler) hot(m *vm.VM, f *vm.Frame, p *baseline.Point) uintptr {
	j, tree := c.consider(m, f, p)
	switch {
	case tree != nil:
		return c.recordRoot(m, f, j.history, tree)
	case j.history != nil:
		c.optimize(j)
	}
	return 0
}

// consider gives a tree to record into, or else a job to do at once, or neither.
func (c *Compiler) consider(m *vm.VM, f *vm.Frame, p *baseline.Point) (job, *trace.Tree) {
	c.state.Lock()
	defer c.state.Unlock()
	if p.Policy == nil {
		p.Policy = &history{point: p, function: c.space.functions[p.Unit.Func]}
	}
	h := p.Policy.(*history)
	if p.Target.Load() == 0 {
		p.Countdown.Store(recheck)
	}
	if h.busy || !c.mayOptimize(m, h) {
		return job{}, nil
	}
	if p != p.Unit.Call {
		h.observe(f)
	}
	if tree := c.wantsRecording(m, h); tree != nil {
		return job{history: h}, tree
	}
	if h.tree != nil && h.samples == 0 { // no recording has ended yet
		return job{}, nil
	}
	h.busy, h.samples = true, 0
	h.function.jobs++
	j, q := job{h, slices.Clone(h.locals), h.tree, m.InFiber()}, &c.queue
	if c.config.foreground {
		return j, nil
	}
	q.jobs = append(q.jobs, j)
	c.wake()
	return job{}, nil
}

func (c *Compiler) mayOptimize(m *vm.VM, h *history) bool {
	bisected := c.config.bisect > 0 && c.Counts.Optimized.Load() >= int64(c.config.bisect)
	return c.config.optimize && !bisected && !h.point.Unit.Func.Barred.Load() && ModeOf(m).optimizes() && c.hasRoom()
}

func (h *history) observe(f *vm.Frame) {
	if h.locals == nil {
		h.locals = make([]profile.Type, f.Func().NumLocals)
	}
	for i := range h.locals {
		h.locals[i] |= profile.Of(f.Slot(i).Tag())
	}
}

// region is optimized code.
type region struct {
	*opt.Code
	compiler *Compiler
	history  *history
	observed *Code
	tree     *trace.Tree  // if it is a trace
	patience atomic.Int64 // failures left before it is dropped
	dropped  bool         // nothing enters it any more
	stale    bool         // it was dropped before the last sweep
}

func (c *Compiler) optimize(j job) {
	r := &region{compiler: c, history: j.history, tree: j.tree}
	c.attempt(j.point.Unit.Func, func() (err error) {
		if r.Code, err = opt.Compile(c.options(j, r)); errors.Is(err, opt.ErrTooLarge) || errors.Is(err, backend.ErrFrameTooLarge) {
			return nil
		}
		return err
	})
	if r.observed = c.announceRegion(j, r.Code); r.Code != nil {
		c.report(r)
	}
	c.state.Lock()
	defer c.state.Unlock()
	switch j.function.jobs--; {
	case r.Code != nil:
		r.install()
	case j.tree != nil:
		c.bar(j.history, "it could not be compiled")
		j.busy = false
	}
}

func (c *Compiler) options(j job, r *region) opt.Options {
	o := opt.Options{Engine: c.engine, Point: j.point, Locals: j.locals, ExactFrames: j.inFiber, OnExit: r.exit, Verify: c.config.verify, Eager: c.config.verify}
	o.Marks, o.Prover, o.Checker = c.Observer != nil, c.prover(), c.checker
	if j.tree != nil {
		if o.Paths = j.tree.Paths(); c.config.shows(showTraces) {
			fmt.Fprintf(c.log, "jit: trace %s:\n", opt.RegionName(j.point))
			j.tree.Print(c.log)
		}
	}
	if c.stress != nil {
		o.Fuse = c.stress.fuse()
	}
	if c.config.shows(showPasses) {
		o.Passes = c.log
	}
	if c.config.shows(showHIR) {
		o.Dump = c.log
	}
	return o
}

func (c *Compiler) report(r *region) {
	kind := "optimized"
	if r.tree != nil {
		kind = "traced"
		c.Counts.Traces.Add(1)
	}
	last := c.Counts.Optimized.Add(1) == int64(c.config.bisect)
	if last || c.config.shows(showCompile) {
		fmt.Fprintf(c.log, "jit: %s %s: %d bytes\n", kind, r.Name, r.Size)
	}
	if last {
		fmt.Fprintln(c.log, "jit: no later region is optimized, due to opcache.jit_bisect_limit")
	}
}

func (r *region) install() {
	c, h := r.compiler, r.history
	// Patience grows fast, so a region is compiled only a few times however it behaves.
	r.patience.Store(c.config.patience << min(h.failures+h.failures/2+min(h.sides/8, 10), 40))
	h.grew = false
	h.function.regions = append(h.function.regions, r)
	c.space.used += r.Size
	native.Fence()
	h.point.Target.Store(r.Entry)
	h.point.Countdown.Store(0)
	h.function.relink()
}

func (r *region) exit(ctx *native.Context, fp uintptr, id uint32, words []uint64) uintptr {
	m, x, c := (*vm.VM)(unsafe.Pointer(ctx)), r.Exits.At(id), r.compiler
	if c.stress.excuses() || x.Kind == deopt.Interrupt || m.Err() != nil {
		return x.Take(m, fp, words, nil)
	}
	c.Counts.Deoptimizations.Add(1)
	if c.config.shows(showExits) {
		in := &x.Call.Func.Code[x.PC]
		fmt.Fprintf(c.log, "jit: exit from %s: %s line %d, %v at %d (exit %d)\n", r.Name, x.Call.Func.FullName(), in.Line, in.Op, x.PC, id)
	}
	if c.Observer != nil {
		c.Observer.Deoptimized(r.observed, x, value.At[vm.Frame](fp))
	}
	profile.Set(x.Site(), x.Flag)
	if x.Kind == deopt.Unexpected {
		c.state.Lock()
		r.history.observe(value.At[vm.Frame](fp))
		c.state.Unlock()
	} else if taken := x.Taken.Add(1); r.startSide(taken) {
		defer r.losePatience() // once the tree has the new path
		return r.recordSide(m, x, fp, words)
	} else if r.tree != nil && taken < c.config.tracing.hotExit {
		return x.Take(m, fp, words, nil)
	}
	r.losePatience()
	return x.Take(m, fp, words, nil)
}

func (r *region) losePatience() {
	if r.patience.Add(-1) == 0 {
		r.invalidate()
	}
}

// learntNothing reports whether the instruction at an exit has run again, and the same
// guess would still be made for it.
func (r *region) learntNothing(x *deopt.Exit) bool {
	if r.tree != nil {
		return x.Taken.Load() > r.compiler.config.tracing.hotExit && x.Profile == r.tree.Digest(x)
	}
	return x.Taken.Load() > 1 && x.Profile == profile.Digest(x.Site())
}

// invalidate stops new entries into the region. Frames that are in it carry on.
func (r *region) invalidate() {
	for _, x := range r.Exits.Decoded() {
		if r.learntNothing(x) {
			profile.Fail(x.Site())
		}
	}
	c, h := r.compiler, r.history
	c.Counts.Invalidations.Add(1)
	c.state.Lock()
	defer c.state.Unlock()
	if !h.grew {
		if h.failures++; h.tree != nil && h.failures >= c.config.tracing.rootAttempts {
			c.bar(h, "its guards keep failing")
		}
	}
	r.dropped, h.busy = true, false
	h.point.Target.Store(0)
	h.point.Countdown.Store(min(c.config.callThreshold, c.config.loopThreshold))
	h.function.relink()
}

func (c *Compiler) Locate(m *vm.VM, f uintptr, where uint32) { deopt.Locate(m, f, where) }

func (c *Compiler) trace() string {
	if c.config.debug == 0 {
		return ""
	}
	return "\n" + string(debug.Stack())
}
