package opt

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/baseline"
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/jit/trace"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Sizes count the bytecode instructions that have run.
const (
	tinyCallee    = 16  // inlined wherever it is called
	largestCallee = 160 // inlined where it is called on most runs of the region
	inlineBudget  = 500
	maxRecursion  = 2 // frames of one function
)

// callSite is a frame of the region as all attempts know it.
type callSite struct {
	*deopt.Call // apart, since exits keep it
	proven
	paths       *trace.Paths // in a trace
	weight      float64      // its runs for each run of the region
	callees     map[trace.Callee]*callSite
	callsOut    map[int32]bool         // by loop header: something in the loop may run any code
	assumptions map[int32][]assumption // by loop header
}

// site gives the profile of an instruction, as the region sees it.
func (c *callSite) site(pc int32) *vm.Site {
	if c.paths != nil {
		return &c.paths.Sites[pc]
	}
	return c.Func.Site(pc)
}

// inlineSite gives the frame for inlining the current call, or nil. Rivals counts
// the likely callees. The decision is made once, so that copies of a loop and later attempts agree.
func (b *builder) inlineSite(fn *vm.Func, rivals int) *callSite {
	f, key := b.frame, trace.Callee{PC: b.in.PC, Func: fn}
	site, decided := f.callees[key]
	if decided {
		return site
	}
	weight := f.weight * f.runs / f.entered / float64(rivals)
	if rivals > 1 { // so that choices within choices soon stop
		weight = min(weight, 1/float64(rivals))
	}
	var paths *trace.Paths
	worth := profile.Inlinable(fn, int(b.in.Ext))
	if f.paths != nil {
		paths = f.paths.Callees[key]
		worth = worth && paths != nil && b.fitsTrace(b.shapeOf(fn, paths))
	} else {
		worth = worth && b.worthInlining(fn, weight)
	}
	if worth {
		b.inlined += b.shapeOf(fn, paths).size
		site = &callSite{paths: paths, weight: weight}
		site.Call = &deopt.Call{Func: fn, Caller: f.Call, Base: int32(b.index(b.in.A)), NumArgs: b.in.Ext, From: b.in.PC}
	}
	if f.callees == nil {
		f.callees = map[trace.Callee]*callSite{}
	}
	f.callees[key] = site
	return site
}

// fitsTrace reports whether a callee that a trace has followed is inlined.
func (b *builder) fitsTrace(s *shape) bool {
	return s.ran[0] && s.size <= largestCallee && b.inlined+s.size <= 2*inlineBudget
}

func (b *builder) worthInlining(fn *vm.Func, weight float64) bool {
	depth, recursion := 0, 0
	for f := b.frame; f != nil; f = f.caller {
		if depth++; f.Func == fn {
			recursion++
		}
	}
	shape := b.shapeOf(fn, nil)
	switch size := shape.size; {
	case depth > profile.MaxInlineDepth || recursion >= maxRecursion || !shape.ran[0]:
		return false
	case size <= tinyCallee && shape.leaf:
		return b.inlined < 2*inlineBudget
	case b.Eager:
		weight = 1
	}
	limit := largestCallee * min(weight*weight*4, weight*2, 1)
	if len(shape.loops) > 0 { // the call is little beside the loop
		limit /= 3
	}
	return float64(shape.size) <= limit && b.inlined+shape.size <= inlineBudget
}

// inline builds a call in place. Its arguments are already where its parameters go.
func (b *builder) inline(site *callSite) {
	caller, pc := b.frame, b.in.PC
	b.frame = b.newFrame(site, 0)
	b.resize()
	for i := int(site.NumArgs); i < site.Func.NumLocals; i++ {
		b.slots[b.frame.local(i)] = b.undefined()
	}
	if site.Func.Is(bytecode.Variadic) {
		b.slots[b.frame.local(site.Func.NumParams)] = fresh(b.constant(value.EmptyArray().Value()))
	}
	b.at(0)
	b.walk(0, int32(len(site.Func.Code))-1, nil)
	b.frame = caller
	b.at(pc)
}

// leave builds a return.
func (b *builder) leave() bool {
	in, f := b.in, b.frame
	if in.Mode == bytecode.ByRef || f.Func.Is(bytecode.Generator|bytecode.TopLevel) || b.saw(profile.Destructs) || profile.Failures(b.site) > 1 {
		return false
	}
	v, ok := b.readAny(in.A)
	if !ok {
		return false
	}
	// The result sits in a slot past the frames, so that it can take over a local's count.
	b.slots = append(b.slots, b.take(in.A, v))
	last := len(b.slots) - 1
	exit := func() *hir.Exit {
		result := b.slots[last]
		b.slots = b.slots[:last]
		x, _ := b.newExit(deopt.Leaving, in.PC, b.capture(deopt.Result, result), profile.Destructs)
		b.slots = append(b.slots, result)
		return x
	}
	for i := f.local(0); i < f.local(f.Func.NumLocals); i++ {
		if b.slots[i].counted() {
			b.release(b.replace(place{slot: i}, b.get(i), b.undefined()), exit)
		}
	}
	if f.caller == nil {
		b.leaveRegion(last, exit)
		return true
	}
	for _, i := range [...]int{int(f.Base) + receiverSlot, int(f.Base) + closureSlot} {
		held := b.slots[i]
		b.set(i, slot{})
		b.release(held, exit)
	}
	result := b.slots[last]
	clear(b.slots[f.Base:])
	b.frame = f.caller
	b.resize()
	b.at(f.From)
	b.deliver(result)
	b.goTo(f.From + 1)
	b.frame = f
	b.at(in.PC)
	return true
}

func (b *builder) leaveRegion(result int, exit func() *hir.Exit) {
	b.own(result)
	b.macroWithExit(hir.Macro{Name: "release header", Reads: hir.All, Writes: hir.All}, exit(), func(e emitter, _ operands, pending lir.Label) (_, _ lir.Operand) {
		e.Rarely(lir.TestNonZero|lir.W32, lir.Mem(lir.FP, vm.OffFrameFlags).U32(), lir.Imm(baseline.HeaderHolds), func() {
			e.CallStub(baseline.Shared().ReleaseHeader)
			e.Branch(lir.Ne, fast.Pending(), lir.Imm(0), pending)
		})
		return none, none
	})
	b.block.Args = b.words(b.slots[result].val)
	b.g.Close(b.suspend().block, hir.Return)
}
