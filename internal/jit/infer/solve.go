package infer

import (
	"math/bits"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/profile"
)

// analysis is the work on one function.
type analysis struct {
	*Program
	fn     Function
	decl   *bytecode.Function
	code   []bytecode.Instr
	assume func(pc int32) Function
	budget int

	locals   []local
	observed bool // other code may read the variables
	nodes    []node
	nodeAt   []int32   // by instruction, where a block starts
	edges    [][]int32 // for each successor of each node, its index among that one's predecessors
	steps    []step
	stepAt   []int32 // by instruction
	defs     []def
	users    []user

	current, slots, spare []int32 // while the SSA form is built

	dirty    []uint64 // steps to evaluate
	earliest int32    // no step before it is dirty
	rising   bool     // facts only grow
	widened  bool
	folds    bool // something may fold, once the facts have settled

	resolved  map[int32]*callee // by InitFunc
	assumed   map[int32]Function
	transfer  transfer // of the step that is being evaluated
	discarded Fact     // takes what is written to a pinned variable
}

// A function gets so much work for each instruction, which keeps the time linear.
const budgetPerInstr = 256

func budgetFor(decl *bytecode.Function) int { return budgetPerInstr * (decl.Len() + 100) }

// spend reports whether the budget allows some more work.
func (a *analysis) spend(work int) bool {
	a.budget -= work
	return a.budget >= 0
}

// analyze gives nil for a function that overruns its budget.
func (p *Program) analyze(fn Function, assume func(pc int32) Function) *analysis {
	a := &analysis{Program: p, fn: fn, decl: fn.Decl, code: fn.Decl.Code(), assume: assume, budget: budgetFor(fn.Decl)}
	if last := len(p.spare) - 1; last >= 0 {
		t := p.spare[last]
		a.nodes, a.steps, a.defs, a.users, p.spare = t.nodes, t.steps, t.defs, t.users, p.spare[:last]
	}
	a.resolved, a.assumed = map[int32]*callee{}, map[int32]Function{}
	a.findLocals()
	a.buildGraph()
	if a.buildSSA(); a.budget < 0 {
		return nil
	}
	if a.rise(); a.budget < 0 {
		return nil
	}
	for pass := 0; pass < 2 && a.widened || pass < 1 && a.folds; pass++ {
		a.descend()
	}
	return a
}

// tables is the memory of an analysis that has ended.
type tables struct {
	nodes []node
	steps []step
	defs  []def
	users []user
}

// end leaves the tables to a later analysis, unless they are large.
func (a *analysis) end() {
	const maxSpare, maxDefs = 4, 4096
	if a != nil && len(a.Program.spare) < maxSpare && cap(a.defs) <= maxDefs {
		clear(a.nodes)
		clear(a.steps)
		clear(a.defs)
		a.Program.spare = append(a.Program.spare, tables{a.nodes[:0], a.steps[:0], a.defs[:0], a.users[:0]})
	}
}

func (a *analysis) mark(id int32) {
	a.dirty[id/64] |= 1 << (id % 64)
	a.earliest = min(a.earliest, id)
}

// rise starts with nothing reached and nothing possible, and evaluates the steps whose
// inputs have grown. It sweeps each outermost loop until that settles, before what follows it.
func (a *analysis) rise() {
	a.rising, a.dirty = true, make([]uint64, len(a.steps)/64+1)
	a.steps[0].reached = true
	a.mark(0)
	last := int32(0) // node of the loop
	for n := range int32(len(a.nodes)) {
		for _, p := range a.nodes[n].preds {
			last = max(last, p.from)
		}
		for _, end := a.stepsOf(n); n >= last && a.earliest < end && a.budget >= 0; {
			a.sweep(end)
		}
	}
	a.rising = false
}

// sweep evaluates the dirty steps before end, in order.
func (a *analysis) sweep(end int32) {
	id := a.earliest
	for a.earliest = end; id < end && a.spend(1); {
		ahead := a.dirty[id/64] >> (id % 64)
		if ahead == 0 {
			id = id&^63 + 64
			continue
		}
		if id += int32(bits.TrailingZeros64(ahead)); id >= end {
			return
		}
		if a.dirty[id/64] &^= 1 << (id % 64); a.steps[id].reached && a.spend(len(a.steps[id].in)) {
			a.evaluate(id)
		}
		id++
	}
}

// descend evaluates each step once more from facts that hold. That takes back what
// widening gave away, and folds what has stayed constant.
func (a *analysis) descend() {
	for id := range int32(len(a.steps)) {
		s := &a.steps[id]
		if s.kind == entering && id > 0 {
			s.reached = false
			for _, p := range a.nodes[s.node].preds {
				s.reached = s.reached || p.live
			}
		}
		if s.reached {
			a.evaluate(id)
			continue
		}
		for d := s.out; d < s.end; d++ {
			a.defs[d].Fact = Fact{}
		}
		a.proceed(id, false, nil)
	}
}

func (a *analysis) evaluate(id int32) {
	switch s := &a.steps[id]; s.kind {
	case entering:
		for d := s.out; d < s.end; d++ {
			a.define(d, passed(&a.decl.Params[a.defs[d].slot]))
		}
		a.proceed(id, true, nil)
	case phiStep:
		a.define(s.out, a.phi(s))
		a.proceed(id, true, nil)
	case piStep:
		f := a.pi(s)
		a.define(s.out, f)
		a.proceed(id, f.Type != 0, nil)
	default:
		a.run(id)
	}
}

// passed is a parameter before its check.
func passed(p *bytecode.Parameter) Fact {
	switch {
	case p.Flags.Has(bytecode.Variadic) && p.Flags.Has(bytecode.PassByRef):
		return of(profile.Array)
	case p.Flags.Has(bytecode.Variadic):
		s := Fact{}.shape()
		s.Elements = mixed()
		return arrayOf(s)
	case p.Flags.Has(bytecode.PassByRef):
		return of(profile.Ref | profile.Undef)
	}
	return of(profile.Any | profile.Undef)
}

// proceed says whether control gets past a step. After the last of a node, takes
// chooses among the edges; nil takes all.
func (a *analysis) proceed(id int32, passes bool, takes func(index int) bool) {
	n := a.steps[id].node
	if _, end := a.stepsOf(n); id+1 < end {
		a.reach(id+1, passes)
		return
	}
	for i, to := range a.nodes[n].succs {
		e, live := &a.nodes[to].preds[a.edges[n][i]], passes && (takes == nil || takes(i))
		if !a.rising {
			e.live = e.live && live
		} else if live && !e.live {
			e.live = true
			a.reach(a.nodes[to].first, true)
			for _, phi := range a.nodes[to].phis {
				a.mark(phi)
			}
		}
	}
}

func (a *analysis) reach(id int32, reached bool) {
	if s := &a.steps[id]; !a.rising {
		s.reached = s.reached && reached
	} else if reached && !s.reached {
		s.reached = true
		a.mark(id)
	}
}

// widenAfter is how often a loop's phi grows before its bounds jump.
const widenAfter = 2

func (a *analysis) define(id int32, f Fact) {
	d := &a.defs[id]
	if !a.rising {
		d.Fact = f
		return
	}
	if f = d.Join(f); f == d.Fact {
		return
	}
	if s := &a.steps[d.step]; s.kind == phiStep && a.closesCycle(s.node) {
		if d.moves++; d.moves > widenAfter {
			f, d.moves, a.widened = d.widened(f, a.stopsOf(d.slot)), widenAfter, true
		}
	}
	d.Fact = f
	for u := d.users; u != 0; u = a.users[u].next {
		a.mark(a.users[u].step)
	}
}

func (a *analysis) stopsOf(slot int32) []int64 {
	if int(slot) < len(a.locals) {
		return a.locals[slot].stops
	}
	return nil
}

// closesCycle reports whether what a node defines may come back to it. Every cycle has such a node.
func (a *analysis) closesCycle(n int32) bool {
	at := &a.nodes[n]
	for _, p := range at.preds {
		if a.nodes[p.from].order >= at.order {
			return true
		}
	}
	return at.catches
}

func (a *analysis) phi(s *step) (f Fact) {
	at := &a.nodes[s.node]
	for i, d := range s.in {
		switch {
		case i >= len(at.preds):
			f = f.Join(a.interrupted(&a.defs[d]))
		case at.preds[i].live:
			f = f.Join(a.defs[d].Fact)
		}
	}
	if at.catches {
		return f.shared()
	}
	return f
}

// interrupted is what a variable may be if the instruction that defines it throws half way.
func (a *analysis) interrupted(d *def) Fact {
	s := &a.steps[d.step]
	if !s.reached {
		return Fact{}
	}
	switch in := &a.code[s.index]; {
	case writesElement(a.pathTo(in).Op):
		return d.or(profile.Array)
	case in.Op == bytecode.Update || in.Op == bytecode.CheckReturn:
		return d.Join(a.defs[d.prev].Value())
	}
	return d.Fact
}
