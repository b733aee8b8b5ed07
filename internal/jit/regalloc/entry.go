package regalloc

import (
	"cmp"
	"slices"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

// This file chooses the state in which a block starts.

func (x *full) setState(s *state) {
	x.release(x.used)
	x.state = *s
	for rest := s.used; rest != 0; rest &= rest - 1 {
		x.where[s.holder[lowest(rest)]] = uint8(id(lowest(rest)))
	}
}

// find returns the register that holds v, as a set.
func (s *state) find(v lir.Reg) Set {
	for rest := s.used; rest != 0; rest &= rest - 1 {
		if s.holder[lowest(rest)] == v {
			return rest & -rest
		}
	}
	return 0
}

func (x *full) chooseFirstState(i int32) {
	b := &x.blocks[i]
	x.dying = 0
	model := x.modelPredecessor(i)
	if model == nil {
		x.release(x.used)
	} else {
		x.setState(&model.last)
		for s := x.used; s != 0; s &= s - 1 {
			if !x.isLiveIn(i, x.holder[lowest(s)]) {
				x.release(s & -s)
			}
		}
	}
	joins := len(x.preds.of(i)) > 1
	if joins && !b.cold {
		x.merge(i, model)
	}
	x.enterLoops(i, b.loop)
	x.touch(x.used)
	for s := x.used; s != 0 && joins && !b.cold; s &= s - 1 {
		x.home[x.holder[lowest(s)]] = uint8(id(lowest(s)))
	}
}

// modelPredecessor is the finished predecessor whose state is best to carry on from.
func (x *full) modelPredecessor(i int32) (model *block) {
	best := int32(-1)
	for _, p := range x.preds.of(i) {
		b := &x.blocks[p]
		score := 2 * count(b.last.used)
		if !b.cold {
			score += 128
		}
		if p == i-1 {
			score++
		}
		if b.done && score > best {
			best, model = score, b
		}
	}
	return model
}

// merge adjusts the model's state to suit the other hot predecessors.
func (x *full) merge(i int32, model *block) {
	for _, p := range x.preds.of(i) {
		other := &x.blocks[p]
		if !other.done || other.cold || other == model {
			continue
		}
		for s := x.used; s != 0; s &= s - 1 {
			v := x.holder[lowest(s)]
			if at := other.last.find(v); at&other.last.dirty != 0 {
				x.dirty |= s & -s
			} else if at == 0 && x.distance(v) > min(x.facts[x.pos+1].nextCall-x.pos, loopPenalty) {
				x.release(s & -s) // reloading it would be in vain
			}
		}
	}
}

// A candidate is a value that is live on entry to a loop.
type candidate struct {
	v       lir.Reg
	weight  int
	changes bool // in the loop
	dirty   bool // on entry
}

func (x *full) enterLoops(block, i int32) {
	if i == none || x.loops[i].entered {
		return
	}
	l := &x.loops[i]
	l.entered = true
	x.enterLoops(block, l.parent)
	x.enterLoop(block, l, 0)
	x.enterLoop(block, l, 1)
	l.reserved = x.used
}

// enterLoop keeps in registers the values of one class that the loop uses most, leaving
// room for its temporaries. The loads and stores that this takes happen before the loop.
func (x *full) enterLoop(block int32, l *loop, class int) {
	all := x.m.class(class == 1)
	list := x.candidates[:0]
	for _, v := range x.liveIn.of(block) {
		if x.classOf(lir.Reg(v)) == class {
			list = append(list, x.weigh(lir.Reg(v), l))
		}
	}
	x.candidates = list
	slices.SortStableFunc(list, func(a, b candidate) int { return cmp.Compare(b.weight, a.weight) })
	temporaries := max(l.pressure[class]-int32(len(list)), 0)
	room := max(count(all)-temporaries, count(all)/3)

	kept, tight := list[:0], l.hasCall || temporaries+room > count(all)
	for _, c := range list {
		r := x.where[c.v]
		if int32(len(kept)) < room && (c.weight > 0 || r != 0 && !l.hasCall) {
			c.dirty = r != 0 && x.dirty&bit(numbered(r)) != 0
			kept = append(kept, c)
			if r == 0 || l.clobbered&bit(numbered(r)) == 0 {
				continue
			}
		} else if tight = tight || c.weight > 0; c.changes {
			x.home[c.v] = inMemory
		}
		x.forget(c.v)
	}
	for _, c := range kept {
		if x.where[c.v] == 0 {
			x.assign(c.v, x.pick(c.v, narrow(all&^x.used, ^l.clobbered), 0))
		}
		if r := bit(numbered(x.where[c.v])); c.changes || c.dirty && !tight {
			x.dirty |= r
		} else {
			x.dirty &^= r
		}
	}
}

// weigh estimates what it gains the loop to have v in a register at its start.
func (x *full) weigh(v lir.Reg, l *loop) candidate {
	c := candidate{v: v, changes: anyIn(x.defs.of(int32(v)), l.start, l.end)}
	end := l.end
	if call := x.facts[l.start].nextCall; call < end {
		end = call + 1
	} else if c.changes {
		c.weight = 2
	}
	for _, pos := range from(x.uses.of(int32(v)), l.start) {
		if pos >= end {
			break
		}
		c.weight += x.useWeight(v, pos, l)
	}
	return c
}

func (x *full) useWeight(v lir.Reg, pos int32, l *loop) int {
	in, b := &x.code[pos], &x.blocks[x.blockOf[pos]]
	weight := 2
	for _, o := range [...]lir.Operand{in.Dst, in.A, in.B} {
		if o.IsMem() && o.Uses(v) {
			weight = 4 // an address cannot be read from a slot
		}
	}
	if b.conditional {
		weight /= 2
	}
	if &x.loops[b.loop] != l {
		weight *= 8
	}
	return weight
}
