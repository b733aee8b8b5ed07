package regalloc

import (
	"fmt"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

const none = -1

// A block is a run of instructions that only branches to exits leave early.
type block struct {
	start, end  int32
	loop        int32 // the innermost loop around it, or none
	next        int32 // the successor by falling through or by a jump, or none
	cold        bool
	reachable   bool
	isEntry     bool
	conditional bool // a hot branch within its loop jumps over it
	done        bool

	body        lir.Span // its allocated instructions
	first, last state
}

// A loop is the range of hot code between a label and the last hot branch back to it.
type loop struct {
	start, end int32
	parent     int32
	pressure   [2]int32 // the most ints and floats that are live at once
	clobbered  Set      // by stubs and division
	hasCall    bool
	hasInner   bool
	entered    bool
	reserved   Set // the registers that its entry expects to be filled
}

// flow is the control flow graph. Positions index code, which is in layout order.
type flow struct {
	f            *lir.Func
	code         []lir.Instr
	origin       []int32 // by position: the index in emission order
	blockOf      []int32 // by position
	hotEnd       int32
	blocks       []block
	loops        []loop
	labelBlock   []int32
	succs, preds lists
	work         []int32
}

func (g *flow) build(f *lir.Func) error {
	g.f = f
	g.layOut()
	g.split()
	if err := g.link(); err != nil {
		return err
	}
	g.prune()
	g.findLoops()
	return nil
}

func (g *flow) layOut() {
	var layout sections
	for i := range g.f.Code {
		layout[g.f.Code[i].Depth]++
	}
	// A first block that nothing can branch to holds the function's entry.
	layout[0]++
	g.hotEnd = layout[0]
	n := int(layout.start())
	g.code, g.origin, g.blockOf = sized(g.code, n), sized(g.origin, n), sized(g.blockOf, n)
	g.code[layout.next(0)], g.origin[0] = lir.Instr{}, 0
	for i := range g.f.Code {
		pos := layout.next(g.f.Code[i].Depth)
		g.code[pos], g.origin[pos] = g.f.Code[i], int32(i)
	}
}

// branches reports whether in may go to a label that is no exit.
func (g *flow) branches(in *lir.Instr) bool { return in.Label != 0 && g.f.Labels[in.Label].Exit == 0 }

func (g *flow) split() {
	g.blocks, g.labelBlock = g.blocks[:0], zeroed(g.labelBlock, len(g.f.Labels))
	ended, onlyLabels := true, false
	for pos := range int32(len(g.code)) {
		in := &g.code[pos]
		if ended || in.Op == lir.OpLabel && !onlyLabels {
			g.blocks = append(g.blocks, block{start: pos, loop: none, next: none, cold: in.Depth > 0, isEntry: pos == 0})
		}
		i := int32(len(g.blocks) - 1)
		g.blocks[i].end, g.blockOf[pos] = pos+1, i
		if in.Op == lir.OpLabel {
			g.labelBlock[in.Aux] = i
			g.blocks[i].isEntry = g.blocks[i].isEntry || g.f.Labels[in.Aux].Exported
		}
		ended, onlyLabels = in.Op.Ends() || g.branches(in), in.Op == lir.OpLabel
	}
}

func (g *flow) link() (err error) {
	target := func(l lir.Label) int32 {
		if g.labelBlock[l] == 0 {
			err = fmt.Errorf("regalloc: %s: label %v is not bound", g.f.Name, l)
		}
		return g.labelBlock[l]
	}
	for i := range int32(len(g.blocks)) {
		b := &g.blocks[i]
		last := &g.code[b.end-1]
		switch {
		case last.Op == lir.OpSwitch:
			for _, l := range last.Args.Of(g.f.Args) {
				g.succs.add(i, target(lir.Label(l.Value())))
			}
		case last.Op == lir.OpJump && g.branches(last):
			b.next = target(last.Label)
		case g.branches(last):
			g.succs.add(i, target(last.Label))
		}
		if !last.Op.Ends() && int(i+1) < len(g.blocks) {
			b.next = i + 1
		}
		if b.next != none {
			g.succs.add(i, b.next)
		}
	}
	g.succs.build(len(g.blocks))
	return err
}

// prune finds the predecessors of each block, and empties those that are unreachable.
func (g *flow) prune() {
	work := g.work[:0]
	for i := range g.blocks {
		if b := &g.blocks[i]; b.isEntry {
			b.reachable = true
			work = append(work, int32(i))
		}
	}
	for len(work) > 0 {
		i := work[len(work)-1]
		work = work[:len(work)-1]
		for _, s := range g.succs.of(i) {
			g.preds.add(s, i)
			if !g.blocks[s].reachable {
				g.blocks[s].reachable = true
				work = append(work, s)
			}
		}
	}
	g.work = work
	g.preds.build(len(g.blocks))
	for i := range g.blocks {
		if b := &g.blocks[i]; !b.reachable {
			clear(g.code[b.start:b.end])
		}
	}
}

func (g *flow) findLoops() {
	g.loops = g.loops[:0]
	current := int32(none)
	for i := int32(0); int(i) < len(g.blocks) && !g.blocks[i].cold; i++ {
		b := &g.blocks[i]
		for current != none && g.loops[current].end <= b.start {
			current = g.loops[current].parent
		}
		end := int32(0)
		for _, p := range g.preds.of(i) {
			if p >= i && !g.blocks[p].cold {
				end = max(end, g.blocks[p].end)
			}
		}
		if end != 0 {
			for l := current; l != none && (g.loops[l].end < end || !g.loops[l].hasInner); l = g.loops[l].parent {
				g.loops[l].end, g.loops[l].hasInner = max(g.loops[l].end, end), true
			}
			g.loops = append(g.loops, loop{start: b.start, end: end, parent: current})
			current = int32(len(g.loops) - 1)
		}
		b.loop = current
	}
	g.findConditional()
}

// findConditional marks the blocks that a pass through their own loop may skip.
func (g *flow) findConditional() {
	skipped := zeroed(g.work, len(g.loops)+1) // by loop + 1: the furthest target so far
	for i := int32(0); int(i) < len(g.blocks) && !g.blocks[i].cold; i++ {
		b := &g.blocks[i]
		b.conditional = i < skipped[b.loop+1]
		for _, s := range g.succs.of(i) {
			if to := &g.blocks[s]; b.reachable && !to.cold && (b.loop == none || to.start < g.loops[b.loop].end) {
				skipped[b.loop+1] = max(skipped[b.loop+1], s)
			}
		}
	}
	g.work = skipped
}
