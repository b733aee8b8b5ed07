package infer

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
)

// node is a basic block. Those with no instructions stand on an edge: to hold its
// pi nodes, or as the way into a try block.
type node struct {
	start, end int32 // its instructions
	preds      []edge
	succs      []int32
	idom       int32
	order      int32 // in reverse postorder, from 1; 0 if nothing leads here
	frontier   []int32
	phis       []int32 // slots, and once it has steps, those
	pis        []pi
	first      int32 // step
	catches    bool
}

// edge comes from a node, as its successor number index.
type edge struct {
	from, index int32
	live        bool
}

// The successors of a block that ends in a branch. A Switch has one for each
// target and its default, and then the next block.
const (
	jumpEdge = iota
	nextEdge
)

// buildGraph makes the nodes, in the order of the code. Node 0 is the entry.
func (a *analysis) buildGraph() {
	starts := a.decl.BlockStarts()
	for _, h := range a.decl.Handlers {
		starts[h.Start], starts[h.End] = true, true
	}
	a.nodeAt = make([]int32, len(a.code)+1)
	a.nodes = append(slices.Grow(a.nodes, len(a.code)/2+2), node{})
	var blocks []int32
	for start, end := int32(0), int32(0); int(start) < len(a.code); start = end {
		for end++; !starts[end]; {
			end++
		}
		if len(a.decl.Handlers) > 0 { // an empty node leads to the block, and to its handlers
			a.nodeAt[start] = a.newNode(start, start)
			a.link(a.nodeAt[start], a.nodeAt[start]+1)
		} else {
			a.nodeAt[start] = int32(len(a.nodes))
		}
		blocks = append(blocks, a.newNode(start, end))
		a.addEdgeNodes(start, end)
	}
	a.link(0, a.nodeAt[0])
	for _, n := range blocks {
		a.linkBlock(n)
	}
	a.linkHandlers(blocks)
	for n := range a.nodes {
		for i, to := range a.nodes[n].succs {
			a.nodes[to].preds = append(a.nodes[to].preds, edge{from: int32(n), index: int32(i)})
		}
	}
}

func (a *analysis) newNode(start, end int32) int32 {
	a.nodes = append(a.nodes, node{start: start, end: end})
	return int32(len(a.nodes) - 1)
}

func (a *analysis) link(from, to int32) { a.nodes[from].succs = append(a.nodes[from].succs, to) }

// addEdgeNodes follows a block with a node for each of its two edges, if its branch teaches something.
func (a *analysis) addEdgeNodes(start, end int32) {
	for _, jumps := range [...]bool{true, false} {
		if pis := a.pisOf(start, end-1, jumps); len(pis) > 0 {
			a.nodes[a.newNode(end, end)].pis = pis
		}
	}
}

func (a *analysis) linkBlock(n int32) {
	last := &a.code[a.nodes[n].end-1]
	if int(n)+1 < len(a.nodes) && a.nodes[n+1].pis != nil {
		a.nodes[n].succs = []int32{n + 1 + jumpEdge, n + 1 + nextEdge}
		a.link(n+1+jumpEdge, a.nodeAt[last.Target])
		a.link(n+1+nextEdge, a.nodeAt[last.PC+1])
		return
	}
	for target := range a.decl.Jumps(last) {
		a.link(n, a.nodeAt[target])
	}
	if last.FallsThrough() && int(last.PC)+1 < len(a.code) {
		a.link(n, a.nodeAt[last.PC+1])
	}
	if last.Op != bytecode.Switch || last.Mode == bytecode.Strict {
		return
	}
	// Comparisons follow, one for each case. Edges that are never taken keep each from
	// dominating the next, which would give it all later cases as its frontier.
	table := &a.decl.Switches[last.Ext]
	for pc, end := last.PC+2, min(slices.Min(table.Targets), table.Default); pc < end; pc++ {
		if a.nodeAt[pc] != 0 {
			a.link(n, a.nodeAt[pc])
		}
	}
}

// linkHandlers leads to each handler from the ways into its range. What the range
// itself defines joins the handler's phis without an edge.
func (a *analysis) linkHandlers(blocks []int32) {
	if len(a.decl.Handlers) == 0 {
		return
	}
	// The first and the last instruction from which control comes to each one.
	earliest, latest := make([]int32, len(a.code)+1), make([]int32, len(a.code)+1)
	for pc := range earliest {
		earliest[pc], latest[pc] = int32(pc-1), int32(pc)
	}
	comes := func(from, to int32) { earliest[to], latest[to] = min(earliest[to], from), max(latest[to], from) }
	for _, n := range blocks {
		last := &a.code[a.nodes[n].end-1]
		for target := range a.decl.Jumps(last) {
			comes(last.PC, target)
		}
	}
	for _, h := range a.catchers() {
		comes(h.Start, h.Target)
		comes(h.End-1, h.Target)
	}
	for _, h := range a.catchers() {
		handler := a.nodeAt[h.Target]
		a.nodes[handler].catches = true
		for pc := h.Start; pc < h.End && a.spend(1); pc++ {
			if a.nodeAt[pc] != 0 && (earliest[pc] < h.Start || latest[pc] >= h.End) || pc == h.Start {
				a.link(a.nodeAt[pc], handler)
			}
		}
	}
}

// catchers lists the handlers that have code.
func (a *analysis) catchers() []bytecode.Handler {
	return slices.DeleteFunc(slices.Clone(a.decl.Handlers), func(h bytecode.Handler) bool { return h.Kind == bytecode.InFinally || h.Start >= h.End })
}

// findDominators gives the nodes that the entry leads to, in reverse postorder,
// each with its dominator and its dominance frontier.
func (a *analysis) findDominators() []int32 {
	order := a.reversePostorder()
	for changed := true; changed; {
		changed = false
		for _, n := range order[1:] {
			idom := int32(-1)
			for _, p := range slices.Backward(a.nodes[n].preds) {
				if a.nodes[p.from].idom >= 0 {
					idom = a.commonDominator(idom, p.from)
				}
			}
			changed = changed || idom != a.nodes[n].idom
			a.nodes[n].idom = idom
		}
	}
	for _, n := range order {
		for _, p := range a.nodes[n].preds {
			for d := &a.nodes[p.from]; d.order != 0 && d != &a.nodes[a.nodes[n].idom] && a.spend(1); d = &a.nodes[d.idom] {
				if len(d.frontier) > 0 && d.frontier[len(d.frontier)-1] == n {
					break
				}
				d.frontier = append(d.frontier, n)
			}
		}
	}
	return order
}

func (a *analysis) reversePostorder() []int32 {
	type visit struct{ node, next int32 }
	order, stack := make([]int32, 0, len(a.nodes)), []visit{{}}
	for a.nodes[0].order = 1; len(stack) > 0; {
		v := &stack[len(stack)-1]
		succs := a.nodes[v.node].succs
		if int(v.next) == len(succs) {
			order, stack = append(order, v.node), stack[:len(stack)-1]
			continue
		}
		if v.next++; a.nodes[succs[v.next-1]].order == 0 {
			a.nodes[succs[v.next-1]].order = 1
			stack = append(stack, visit{node: succs[v.next-1]})
		}
	}
	slices.Reverse(order)
	for i, n := range order {
		a.nodes[n].order = int32(i + 1)
	}
	for n := 1; n < len(a.nodes); n++ {
		a.nodes[n].idom = -1
	}
	return order
}

func (a *analysis) commonDominator(x, y int32) int32 {
	for x >= 0 && x != y {
		if a.nodes[x].order > a.nodes[y].order {
			x = a.nodes[x].idom
		} else {
			y = a.nodes[y].idom
		}
	}
	return y
}
