// Package opt compiles a hot region of bytecode, with its callees inlined, to
// optimized machine code.
//
// The builder runs the bytecode abstractly. It knows for each slot of each frame
// the SSA values of its payload and tag, the types that it may have, whether the
// frame's memory is up to date, and whether the slot holds a count or only borrows
// its value (state.go, count.go). The profile narrows types through guards, and
// code that never ran becomes an exit. An instruction with no case here, or whose
// guards kept failing, calls the interpreter's handler (generic.go).
//
// What a loop changes is not known when its header is built, so the builder
// assumes little, notes where a back edge disagrees, and starts again (loop.go).
package opt

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/tusker-php/tusker/internal/arena"
	"github.com/tusker-php/tusker/internal/jit/backend"
	"github.com/tusker-php/tusker/internal/jit/baseline"
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/infer"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/jit/trace"
	"github.com/tusker-php/tusker/internal/jit/verify"
	"github.com/tusker-php/tusker/internal/vm"
)

// Options describe a region.
type Options struct {
	Engine *vm.Engine
	Prover *infer.Program
	// Checker, if not nil, has the code check what it takes from the Prover.
	Checker *verify.Checker

	Point  *baseline.Point
	Locals []profile.Type // in the frame at the Point, unless it is the function's entry
	Paths  *trace.Paths   // of a trace; with nil, the region has all that has run
	OnExit backend.ExitHandler
	Eager  bool      // inline however rare the call
	Verify bool      // check both IRs after every pass
	Marks  bool      // record which instruction each part of the code belongs to
	Dump   io.Writer // for both IRs, or nil
	Passes io.Writer // for the HIR after each pass, or nil

	// ExactFrames has every value in its frame, and counted, during a call. Only then
	// can the collector free a suspended fiber that is part of a cycle.
	ExactFrames bool

	// Fuse, if not nil, is counted down at each guard, and fails it when negative.
	Fuse *atomic.Int64
}

// Code is a compiled region.
type Code struct {
	Name  string
	Entry uintptr
	Size  int
	Exits *deopt.Table

	Marks  backend.Marks // if asked for: each place is an index of Places plus one
	Places []deopt.Place

	code   *backend.Code
	wheres []uint32
}

// Free recycles the code, which nothing may run or reach any more.
func (c *Code) Free() {
	c.code.Free()
	deopt.Forget(c.wheres)
}

// ErrTooLarge reports a region that is not worth its compilation.
var ErrTooLarge = errors.New("opt: the region is too large")

const (
	maxValues   = 40_000
	maxAttempts = 24
)

// Compile compiles the region that starts at a Point.
func Compile(o Options) (*Code, error) {
	w := workspaces.Get()
	defer workspaces.Put(w)
	b, err := build(o, w)
	if err != nil {
		return nil, err
	}
	b.g.Place = 0 // what the passes add goes with the code before it
	if err = b.after("build"); err == nil {
		err = b.g.Optimize(b.after)
	}
	if o.Dump != nil {
		fmt.Fprint(o.Dump, b.g)
	}
	if err != nil {
		return nil, err
	}
	exits := b.keepExits()
	e := &fast.Emitter{Builder: lir.NewBuilder("opt: "+b.g.Name, lir.Normal), Stubs: fast.Shared()}
	defer e.Builder.Release()
	if o.Fuse != nil {
		b.g.AtExit = b.burnFuse
	}
	e.At(int32(min(len(b.places), 1)))
	b.g.Lower(e)
	if o.Verify {
		if err := backend.Verify(e.Func(), backend.Full); err != nil {
			return nil, err
		}
	}
	if o.Dump != nil {
		listing, _ := backend.Listing(e.Func(), backend.Full)
		fmt.Fprint(o.Dump, listing)
	}
	code, err := backend.CompileWithExits(e.Func(), backend.Full, o.OnExit)
	if err != nil {
		return nil, err
	}
	return &Code{Name: b.g.Name, Entry: code.Entry, Size: code.Size, Exits: exits, Marks: code.Marks, Places: b.places, code: code, wheres: b.wheres}, nil
}

func (b *builder) after(pass string) error {
	if b.Passes != nil {
		fmt.Fprintf(b.Passes, "after %s: %v", pass, b.g)
	}
	if b.Verify {
		return b.g.Verify()
	}
	return nil
}

// workspace is the memory that one attempt after another uses.
type workspace struct {
	storage  hir.Storage
	states   arena.Arena[slot]
	captured capturing

	snapshots  arena.Arena[snapshot]
	savedSlots arena.Arena[deopt.Slot]
	plainSlots arena.Arena[deopt.Plain]
	exitDrafts arena.Arena[exitDraft]
	drafts     []*exitDraft // by ID
	kept       []*exitDraft // by the ID that is left after the passes
	exitWriter deopt.TableWriter
}

func (w *workspace) reset() {
	w.states.Reset()
	w.snapshots.Reset()
	w.savedSlots.Reset()
	w.plainSlots.Reset()
	w.exitDrafts.Reset()
	w.drafts, w.kept = w.drafts[:0], w.kept[:0]
}

var workspaces native.Pool[workspace]

// plan is what the attempts at a region have learnt.
type plan struct {
	Options
	root    *callSite
	shapes  map[shapeKey]*shape
	inlined int // instructions so far
}

// RegionName names the region that starts at a Point.
func RegionName(p *baseline.Point) string {
	fn := p.Unit.Func
	name := cmp.Or(fn.FullName(), "{main}")
	if p != p.Unit.Call {
		name += fmt.Sprint("@", fn.Code[p.PC].Line)
	}
	return name
}

func build(o Options, w *workspace) (*builder, error) {
	name, root := RegionName(o.Point), &callSite{Call: &deopt.Call{Func: o.Point.Unit.Func}, paths: o.Paths, weight: 1}
	p := &plan{Options: o, root: root, shapes: map[shapeKey]*shape{}}
	for range maxAttempts {
		w.reset()
		b := &builder{plan: p, workspace: w, g: hir.NewFunc(name, &w.storage)}
		b.region()
		if b.g.Size() > maxValues {
			break
		}
		if !b.misjudged {
			return b, nil
		}
	}
	return nil, ErrTooLarge
}
