package infer

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/profile"
)

// def is one definition of a slot, or a constant.
type def struct {
	Fact
	slot  int32 // -1 for a constant
	step  int32
	prev  int32 // what the slot held before
	users int32 // the first of a list in analysis.users, or 0
	moves uint8 // how often it has grown
	use   usage
}

// The definitions that every function has. Those of its constants follow.
const (
	noDef = iota
	pinnedDef
	undefinedDef
	thisDef
	firstConstDef
)

type user struct{ step, next int32 }

type stepKind uint8

const (
	entering stepKind = iota // a node
	phiStep
	piStep
	instrStep
)

// step is the unit of evaluation. Steps are in the order of the code.
type step struct {
	kind    stepKind
	reached bool
	effects Effects
	node    int32
	index   int32 // of the instruction or the pi
	// A phi has an input for each predecessor, then what a try block defines. An
	// instruction has A, B and C, then its list or its arguments.
	in       []int32
	out, end int32 // its definitions: results, then changed slots
}

// buildSSA places phis at the iterated dominance frontiers, and links each read to its definition.
func (a *analysis) buildSSA() {
	order := a.findDominators()
	a.defs = append(slices.Grow(a.defs, firstConstDef+len(a.decl.Consts)+2*len(a.code)), make([]def, firstConstDef+len(a.decl.Consts))...)
	for i := range a.defs {
		a.defs[i].slot = -1
	}
	a.defs[pinnedDef].Fact, a.defs[undefinedDef].Fact, a.defs[thisDef].Fact = of(profile.Variable), of(profile.Undef), a.this()
	for i, v := range a.decl.Consts {
		a.defs[firstConstDef+i].Fact = Literal(v)
	}
	if a.placePhis(order); a.budget < 0 {
		return
	}
	a.makeSteps()
	a.rename(order)
	a.feedHandlers()
}

// definedBy lists the slots of which an instruction makes new definitions.
func (a *analysis) definedBy(in *bytecode.Instr) []int32 {
	a.slots = a.slots[:0]
	for i := range results(in) {
		a.slots = append(a.slots, int32(in.Dst.Index())+i)
	}
	n := len(a.slots)
	a.slots = append(a.slots, a.changes(in, a.slots[n:])...)
	return a.slots
}

// sites are the nodes that define each slot.
type sites [][]int32

func (s sites) add(slot, n int32) {
	if list := s[slot]; len(list) == 0 || list[len(list)-1] != n {
		s[slot] = append(list, n)
	}
}

func (a *analysis) placePhis(order []int32) {
	defined, caught := make(sites, a.decl.NumSlots()), make(sites, a.decl.NumSlots())
	for _, n := range order {
		for _, p := range a.nodes[n].pis {
			defined.add(p.slot, n)
		}
		for pc := a.nodes[n].start; pc < a.nodes[n].end; pc++ {
			for _, slot := range a.definedBy(&a.code[pc]) {
				defined.add(slot, n)
			}
		}
	}
	for _, h := range a.catchers() {
		for pc := h.Start; pc < h.End && a.spend(1); pc++ {
			for _, slot := range a.definedBy(&a.code[pc]) {
				if int(slot) < len(a.locals) {
					caught.add(slot, a.nodeAt[h.Target])
				}
			}
		}
	}
	placed := make([]int32, len(a.nodes))
	for i, work := range defined {
		slot := int32(i)
		place := func(n int32) {
			at := &a.nodes[n]
			if placed[n] == slot+1 || !a.spend(1) || at.order == 0 {
				return
			}
			if placed[n] = slot + 1; (i < len(a.locals) || a.decl.LiveTemps(at.start).Has(i)) && a.spend(len(at.preds)) {
				at.phis, work = append(at.phis, slot), append(work, n)
			}
		}
		for _, n := range caught[i] {
			place(n)
		}
		for len(work) > 0 {
			n := work[len(work)-1]
			work = work[:len(work)-1]
			for _, f := range a.nodes[n].frontier {
				place(f)
			}
		}
	}
}

func (a *analysis) makeSteps() {
	count := len(a.code)
	for n := range a.nodes {
		count += 1 + len(a.nodes[n].phis) + len(a.nodes[n].pis)
	}
	a.steps, a.stepAt = slices.Grow(a.steps, count), make([]int32, len(a.code))
	for n := range a.nodes {
		at := &a.nodes[n]
		add := func(kind stepKind, index int32, slots ...int32) int32 {
			id := int32(len(a.steps))
			s := step{kind: kind, node: int32(n), index: index, out: int32(len(a.defs))}
			for _, slot := range slots {
				a.defs = append(a.defs, def{slot: slot, step: id})
			}
			s.end = int32(len(a.defs))
			a.steps = append(a.steps, s)
			return id
		}
		if n == 0 {
			add(entering, 0, a.parameters()...)
			continue
		}
		at.first = add(entering, 0)
		for i, slot := range at.phis {
			at.phis[i] = add(phiStep, 0, slot)
			a.steps[at.phis[i]].in = a.inputs(len(at.preds))
		}
		for i, p := range at.pis {
			add(piStep, int32(i), p.slot)
		}
		for pc := at.start; pc < at.end; pc++ {
			a.stepAt[pc] = add(instrStep, pc, a.definedBy(&a.code[pc])...)
		}
	}
}

func (a *analysis) parameters() (slots []int32) {
	for i := range a.decl.Params {
		if !a.locals[i].pinned {
			slots = append(slots, int32(i))
		}
	}
	return slots
}

// inputs makes a list of n definitions.
func (a *analysis) inputs(n int) []int32 {
	if n > len(a.spare) {
		a.spare = make([]int32, n+2*len(a.code))
	}
	list := a.spare[:n:n]
	a.spare = a.spare[n:]
	return list
}

// uses makes a step depend on a definition, and gives that.
func (a *analysis) uses(step, d int32) int32 {
	if a.defs[d].slot >= 0 {
		a.users = append(a.users, user{step, a.defs[d].users})
		a.defs[d].users = int32(len(a.users) - 1)
	}
	return d
}

// rename walks the dominator tree with the current definition of each slot.
func (a *analysis) rename(order []int32) {
	a.users = append(slices.Grow(a.users, 3*len(a.code)), user{})
	a.current = make([]int32, a.decl.NumSlots())
	for i, l := range a.locals {
		if a.current[i] = undefinedDef; l.pinned {
			a.current[i] = pinnedDef
		}
	}
	child, sibling := make([]int32, len(a.nodes)), make([]int32, len(a.nodes))
	for _, n := range order[1:] {
		idom := a.nodes[n].idom
		child[idom], sibling[n] = n, child[idom]
	}
	phiInputs := make([][]int32, len(a.nodes)) // for each successor, which of its predecessors the node is
	for n := range a.nodes {
		phiInputs[n] = a.inputs(len(a.nodes[n].succs))
	}
	for n := range a.nodes {
		for i, p := range a.nodes[n].preds {
			phiInputs[p.from][p.index] = int32(i)
		}
	}
	a.edges = phiInputs
	for n := int32(0); ; {
		if a.renameNode(n); child[n] != 0 {
			n = child[n]
			continue
		}
		for ; n != 0 && sibling[n] == 0; n = a.nodes[n].idom {
			a.leaveNode(n)
		}
		if n == 0 {
			return
		}
		a.leaveNode(n)
		n = sibling[n]
	}
}

// stepsOf gives the range of a node's steps.
func (a *analysis) stepsOf(n int32) (first, end int32) {
	at := &a.nodes[n]
	return at.first, at.first + 1 + int32(len(at.phis)+len(at.pis)) + at.end - at.start
}

func (a *analysis) renameNode(n int32) {
	first, end := a.stepsOf(n)
	for id := first; id < end; id++ {
		s := &a.steps[id]
		kept := s.end
		switch s.kind {
		case piStep:
			a.renamePi(id)
			kept = s.out
		case instrStep:
			a.renameOperands(id)
			kept = s.out + results(&a.code[s.index])
		}
		for d := s.out; d < s.end; d++ {
			slot := a.defs[d].slot
			if a.defs[d].prev, a.current[slot] = a.current[slot], d; d >= kept {
				a.uses(id, a.defs[d].prev)
			}
		}
	}
	for i, to := range a.nodes[n].succs {
		for _, id := range a.nodes[to].phis {
			phi := &a.steps[id]
			phi.in[a.edges[n][i]] = a.uses(id, a.current[a.defs[phi.out].slot])
		}
	}
}

func (a *analysis) leaveNode(n int32) {
	first, end := a.stepsOf(n)
	for d := a.steps[end-1].end - 1; d >= a.steps[first].out; d-- {
		a.current[a.defs[d].slot] = a.defs[d].prev
	}
}

func (a *analysis) defOf(o bytecode.Operand) int32 {
	switch {
	case o.InFrame():
		return a.current[o.Index()]
	case o.Kind() == bytecode.Const:
		return int32(firstConstDef + o.Index())
	case o.Kind() == bytecode.This:
		return thisDef
	}
	return noDef
}

// numOperands counts A, B and C.
const numOperands = 3

func (a *analysis) renameOperands(id int32) {
	s := &a.steps[id]
	in := &a.code[s.index]
	a.slots = append(a.slots[:0], a.defOf(in.A), a.defOf(in.B), a.defOf(in.C))
	if in.Op.Has(bytecode.HasList) || in.Op == bytecode.Call || in.Op == bytecode.MakeClosure || in.Op == bytecode.IterNext {
		own := 0
		for _, o := range [...]bytecode.Operand{in.A, in.B, in.C} {
			own += min(int(o), 1)
		}
		for o := range a.decl.Reads(in) {
			if own--; own < 0 {
				a.slots = append(a.slots, a.defOf(o))
			}
		}
	}
	s.in = a.inputs(len(a.slots))
	for i, d := range a.slots {
		s.in[i] = a.uses(id, d)
	}
	if !a.continues(in) { // the end of a chain of places depends on all its keys
		for pc := a.pathTo(in).PC; pc < in.PC; pc++ {
			a.uses(id, a.steps[a.stepAt[pc]].in[1])
		}
	}
}

// feedHandlers gives the phis of each handler all that its range defines.
func (a *analysis) feedHandlers() {
	phiOf := a.current
	for _, h := range a.catchers() {
		handler := &a.nodes[a.nodeAt[h.Target]]
		for _, id := range handler.phis {
			phiOf[a.defs[a.steps[id].out].slot] = id
		}
		for pc := h.Start; pc < h.End && handler.order != 0; pc++ {
			s := &a.steps[a.stepAt[pc]]
			for d := s.out; d < s.end; d++ {
				if slot := a.defs[d].slot; int(slot) < len(a.locals) {
					phi := &a.steps[phiOf[slot]]
					phi.in = append(phi.in, a.uses(phiOf[slot], d))
				}
			}
		}
	}
}
