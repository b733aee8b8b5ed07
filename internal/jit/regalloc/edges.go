package regalloc

import (
	"cmp"
	"slices"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

// layout joins the allocated blocks into one list.
type layout struct {
	firstLabel lir.Label      // that of block 0; the others follow
	asides     [2][]lir.Instr // moves on taken edges, hot and cold
	routes     []route        // by block
	byEnd      []lir.Reg
}

// A route remembers the label by which one block reaches another.
type route struct {
	from  *block
	label lir.Label
}

func label(l lir.Label) lir.Instr { return lir.Instr{Op: lir.OpLabel, Aux: int32(l)} }
func jump(l lir.Label) lir.Instr  { return lir.Instr{Op: lir.OpJump, Label: l} }

func (x *full) labelOf(block int32) lir.Label { return x.firstLabel + lir.Label(block) }

func (x *full) finish() {
	out := &x.out
	x.firstLabel = lir.Label(out.NumLabels)
	out.NumLabels += len(x.blocks)
	if x.f.Convention == lir.Stub {
		out.Saved = x.touched[0] &^ x.m.StubClobbers(x.f.NumParams)
		out.ColdSaved = x.touched[1] &^ x.m.StubClobbers(x.f.NumParams) &^ out.Saved
	}
	x.asides, x.routes = [2][]lir.Instr{x.asides[0][:0], x.asides[1][:0]}, zeroed(x.routes, len(x.blocks))
	out.Code = append(out.Code, lir.Instr{Op: lir.OpPrologue})
	for i := range x.blocks {
		if b := &x.blocks[i]; b.reachable {
			if b.cold {
				out.Code, x.asides[0] = append(out.Code, x.asides[0]...), x.asides[0][:0]
			}
			x.layBlock(int32(i))
		}
	}
	out.Code = append(append(out.Code, x.asides[0]...), x.asides[1]...)
	x.layEntries()
	x.assignSlots()
	if x.f.Convention == lir.Stub {
		x.preserveCallers()
	}
	x.tidy()
}

func (x *full) layBlock(i int32) {
	b, out := &x.blocks[i], &x.out
	if b.loop != none && x.loops[b.loop].start == b.start && !x.loops[b.loop].hasInner {
		out.Code = append(out.Code, lir.Instr{Op: lir.OpAlign})
	}
	out.Code = append(append(out.Code, label(x.labelOf(i))), x.body[b.body.Start:][:b.body.Len]...)
	x.setState(&b.last)
	switch last, source := len(out.Code)-1, &x.code[b.end-1]; {
	case source.Op == lir.OpSwitch:
		for k := range source.Args.Len {
			to := x.labelBlock[x.f.Args[source.Args.Start+k].Value()]
			l := x.route(b, to)
			out.Args[out.Code[last].Args.Start+k] = lir.Imm(l)
		}
	case source.Op != lir.OpJump && x.branches(source):
		x.layBranch(b, x.labelBlock[source.Label], last)
	}
	if b.next != none {
		out.Code = append(x.appendEdge(out.Code, b, b.next), jump(x.labelOf(b.next)))
	}
}

func (x *full) layBranch(b *block, to int32, at int) {
	out := &x.out
	if op := out.Code[at].Op; b.cold || x.blocks[to].start > b.start || op != lir.OpBranch && op != lir.OpUpdateBranch {
		out.Code[at].Label = x.route(b, to)
		return
	}
	// The moves of a back edge stay in the loop.
	out.Code[at].Label = x.labelOf(to)
	if out.Code = x.appendEdge(out.Code, b, to); len(out.Code) > at+1 {
		skip := out.newLabel()
		out.Code[at].Cond, out.Code[at].Label = out.Code[at].Cond.Not(), skip
		out.Code = append(out.Code, jump(x.labelOf(to)), label(skip))
	}
}

// route returns the label that a branch in b takes to reach a block.
func (x *full) route(b *block, to int32) lir.Label {
	if r := x.routes[to]; r.from == b {
		return r.label
	}
	aside := &x.asides[max(b.depth(), x.blocks[to].depth())]
	l, start := x.labelOf(to), len(*aside)
	if *aside = x.appendEdge(append(*aside, lir.Instr{}), b, to); len(*aside) == start+1 {
		*aside = (*aside)[:start]
	} else {
		*aside = append(*aside, jump(l))
		l = x.out.newLabel()
		(*aside)[start] = label(l)
	}
	x.routes[to] = route{b, l}
	return l
}

// appendEdge appends what turns the current state, b's last, into a successor's first.
func (x *full) appendEdge(code []lir.Instr, b *block, successor int32) []lir.Instr {
	next := &x.blocks[successor]
	to, depth := &next.first, max(b.depth(), next.depth())
	crosses := x.out.ColdSaved != 0 && b.cold != next.cold
	if crosses && next.cold {
		code = append(code, lir.Instr{Op: lir.OpEnterCold})
	}
	var needNoStore, loads Set
	start := len(x.out.Args)
	for s := to.used; s != 0; s &= s - 1 {
		r := lowest(s)
		source := x.where[to.holder[r]]
		if source == 0 {
			loads |= bit(r)
			continue
		}
		if to.dirty&bit(r) != 0 {
			needNoStore |= bit(numbered(source))
		}
		if numbered(source) != r {
			x.out.Args = append(x.out.Args, x.register(r), x.register(numbered(source)))
		}
	}
	for s := x.dirty &^ needNoStore; s != 0; s &= s - 1 {
		if v := x.holder[lowest(s)]; x.isLiveIn(successor, v) {
			code = append(code, lir.Instr{Op: lir.OpMove, Depth: depth, Dst: x.slotOf(v), A: x.register(lowest(s))})
		}
	}
	if len(x.out.Args) > start {
		code = append(code, lir.Instr{Op: lir.OpShuffle, Depth: depth, Args: x.out.spanFrom(start)})
	}
	for s := loads; s != 0; s &= s - 1 {
		code = append(code, lir.Instr{Op: lir.OpMove, Depth: depth, Dst: x.register(lowest(s)), A: x.slotOf(to.holder[lowest(s)])})
	}
	if crosses && b.cold {
		code = append(code, lir.Instr{Op: lir.OpLeaveCold})
	}
	return code
}

// layEntries gives each exported label a prologue of its own.
func (x *full) layEntries() {
	for l, info := range x.f.Labels {
		if to := x.labelBlock[l]; info.Exported && to != 0 {
			x.out.Code = append(x.out.Code, label(lir.Label(l)), lir.Instr{Op: lir.OpPrologue})
			x.release(x.used)
			x.out.Code = append(x.appendEdge(x.out.Code, &x.blocks[0], to), jump(x.labelOf(to)))
		}
	}
}

// assignSlots lets values whose intervals do not overlap share a slot.
func (x *full) assignSlots() {
	if len(x.spilled) == 0 {
		return
	}
	x.byEnd = append(x.byEnd[:0], x.spilled...)
	slices.SortFunc(x.spilled, func(a, b lir.Reg) int { return cmp.Compare(x.intervals[a].first, x.intervals[b].first) })
	slices.SortFunc(x.byEnd, func(a, b lir.Reg) int { return cmp.Compare(x.intervals[a].last, x.intervals[b].last) })
	free, ending := x.work[:0], x.byEnd
	for _, v := range x.spilled {
		for ; x.intervals[ending[0]].last < x.intervals[v].first; ending = ending[1:] {
			free = append(free, x.slot[ending[0]])
		}
		if len(free) == 0 {
			free = append(free, int32(x.out.FrameSize))
			x.out.FrameSize += 8
		}
		x.slot[v], free = free[len(free)-1], free[:len(free)-1]
	}
	x.work = free
	sp := id(x.m.SP)
	resolve := func(o *lir.Operand) {
		if o.Base() == sp {
			*o = o.Offset(int(int64(x.slot[o.Value()]) - o.Value()))
		}
	}
	for i := range x.out.Code {
		in := &x.out.Code[i]
		resolve(&in.Dst)
		resolve(&in.A)
		resolve(&in.B)
	}
	for i := range x.out.Args {
		resolve(&x.out.Args[i])
	}
}

// preserveCallers makes a stub save, around each instruction that clobbers registers,
// those of its caller that it has not saved already.
func (x *full) preserveCallers() {
	callers := ^x.m.StubClobbers(x.f.NumParams) &^ x.out.Saved
	for i := range x.out.Code {
		in := &x.out.Code[i]
		if in.Depth > 0 {
			in.Live |= x.m.clobbers(in) & callers &^ x.out.ColdSaved
		} else {
			in.Live |= x.m.clobbers(in) & callers
		}
	}
}
