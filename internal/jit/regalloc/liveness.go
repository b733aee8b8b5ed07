package regalloc

import (
	"math"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

// An interval covers, in emission order, every place where a register is live.
type interval struct{ first, last int32 }

func (r *interval) cover(x int32) { r.first, r.last = min(r.first, x), max(r.last, x) }

// facts is what is known about one instruction.
type facts struct {
	kills    lir.Span // the registers whose value it is the last to read
	nextCall int32    // the next hot call that is sure to follow, itself included
	unused   bool     // its result is never read, but it has another effect
}

// liveness finds where registers are live, in time proportional to the answer, and
// drops the instructions that compute nothing of use.
type liveness struct {
	flow
	m *Machine

	defs, uses lists // by register: positions; uses leaves out exits
	exposed    lists // by register: the blocks that read it before writing it
	liveIn     lists // by block: registers, sorted
	intervals  []interval
	avoid      []Set // by register: what is clobbered in hot code while it is live
	facts      []facts
	kills      []lir.Reg

	regs         []lir.Reg
	needed       []bool
	stamp, other []int32
	live         sparseSet
}

func (lv *liveness) analyze(f *lir.Func, m *Machine) error {
	lv.m = m
	if err := lv.build(f); err != nil {
		return err
	}
	lv.dropUnneeded()
	lv.findExposed()
	lv.propagate()
	lv.facts, lv.kills = zeroed(lv.facts, len(lv.code)), lv.kills[:0]
	lv.avoid, lv.live.index = zeroed(lv.avoid, len(f.IsFloat)), sized(lv.live.index, len(f.IsFloat))
	sureCall := int32(math.MaxInt32)
	for i := int32(len(lv.blocks) - 1); i >= 0; i-- {
		if b := &lv.blocks[i]; b.reachable {
			if call := lv.scan(i, sureCall); !b.conditional {
				sureCall = call
			}
		}
	}
	for i := len(lv.loops) - 1; i >= 0; i-- {
		if l := &lv.loops[i]; l.parent != none {
			lv.loops[l.parent].include(l.pressure, l.clobbered, l.hasCall)
		}
	}
	lv.findUses()
	return nil
}

func (l *loop) include(pressure [2]int32, clobbered Set, hasCall bool) {
	l.clobbered |= clobbered
	l.pressure = [2]int32{max(l.pressure[0], pressure[0]), max(l.pressure[1], pressure[1])}
	l.hasCall = l.hasCall || hasCall
}

// reads lists what in reads, its exit included. The list is valid until the next call.
func (lv *liveness) reads(in *lir.Instr) []lir.Reg {
	lv.regs = lv.f.AppendUses(lv.regs[:0], in)
	if in.Label != 0 {
		lv.regs = lir.AppendRegs(lv.regs, lv.f.ExitValues(in.Label)...)
	}
	return lv.regs
}

// dropUnneeded removes the instructions that no effect depends on, cycles included.
func (lv *liveness) dropUnneeded() {
	lv.needed = zeroed(lv.needed, len(lv.f.IsFloat))
	work := lv.work[:0]
	need := func(in *lir.Instr) {
		for _, v := range lv.reads(in) {
			if !lv.needed[v] {
				lv.needed[v] = true
				work = append(work, int32(v))
			}
		}
	}
	for pos := range lv.code {
		in := &lv.code[pos]
		first, second := in.Defs()
		if first != 0 {
			lv.defs.add(int32(first), int32(pos))
		}
		if second != 0 {
			lv.defs.add(int32(second), int32(pos))
		}
		if !in.Pure() {
			need(in)
		}
	}
	lv.defs.build(len(lv.f.IsFloat))
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for _, pos := range lv.defs.of(v) {
			if in := &lv.code[pos]; in.Pure() {
				need(in)
			}
		}
	}
	lv.work = work
	for pos := range lv.code {
		if in := &lv.code[pos]; in.Pure() && !lv.needed[in.Dst.Base()] {
			*in = lir.Instr{}
		}
	}
}

func (lv *liveness) findExposed() {
	n := len(lv.f.IsFloat)
	lv.stamp, lv.intervals = zeroed(lv.stamp, n), sized(lv.intervals, n)
	for v := range lv.intervals {
		lv.intervals[v] = interval{math.MaxInt32, none}
	}
	seen := lv.stamp // 1 + the block that last mentioned the register
	for pos := range lv.code {
		in, b, at := &lv.code[pos], lv.blockOf[pos], lv.origin[pos]
		for _, v := range lv.reads(in) {
			lv.intervals[v].cover(at)
			if seen[v] != b+1 {
				seen[v] = b + 1
				lv.exposed.add(int32(v), b)
			}
		}
		first, second := in.Defs()
		seen[first], seen[second] = b+1, b+1
		lv.intervals[first].cover(at)
		lv.intervals[second].cover(at)
	}
	lv.exposed.build(n)
}

// propagate walks back from each register's exposed uses to its definitions.
func (lv *liveness) propagate() {
	lv.stamp, lv.other = zeroed(lv.stamp, len(lv.blocks)), zeroed(lv.other, len(lv.blocks))
	liveAt, definedAt, work := lv.stamp, lv.other, lv.work[:0]
	for v := int32(lir.FirstVirtual); int(v) < len(lv.f.IsFloat); v++ {
		if work = append(work, lv.exposed.of(v)...); len(work) == 0 {
			continue
		}
		for _, pos := range lv.defs.of(v) {
			definedAt[lv.blockOf[pos]] = v
		}
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if liveAt[b] == v {
				continue
			}
			liveAt[b] = v
			lv.liveIn.add(b, v)
			lv.intervals[v].cover(lv.origin[lv.blocks[b].start])
			for _, p := range lv.preds.of(b) {
				lv.intervals[v].cover(lv.origin[lv.blocks[p].end-1])
				if definedAt[p] != v {
					work = append(work, p)
				}
			}
		}
	}
	lv.work = work
	lv.liveIn.build(len(lv.blocks))
}

func (lv *liveness) isLiveIn(block int32, v lir.Reg) bool {
	return anyIn(lv.liveIn.of(block), int32(v), int32(v)+1)
}

func (lv *liveness) classOf(v lir.Reg) int {
	if lv.f.IsFloat[v] {
		return 1
	}
	return 0
}

// scan walks a block backwards to find its facts, and returns its first call.
func (lv *liveness) scan(i, nextCall int32) int32 {
	b := &lv.blocks[i]
	var live, peak [2]int32
	var allClobbered Set
	lv.live.members = lv.live.members[:0]
	for _, s := range lv.succs.of(i) {
		for _, v := range lv.liveIn.of(s) {
			if lv.live.add(v) {
				live[lv.classOf(lir.Reg(v))]++
			}
		}
	}
	kill := func(v lir.Reg) bool {
		if v == 0 || !lv.live.remove(int32(v)) {
			return false
		}
		live[lv.classOf(v)]--
		return true
	}
	for pos := b.end - 1; pos >= b.start; pos-- {
		in, fact := &lv.code[pos], &lv.facts[pos]
		peak = [2]int32{max(peak[0], live[0]), max(peak[1], live[1])}
		first, second := in.Defs()
		if second != 0 && !kill(second) {
			in.B = lir.Operand{}
		}
		if first != 0 && !kill(first) {
			switch {
			case in.Pure():
				*in = lir.Instr{}
			case in.Op.IsCall():
				in.Dst = lir.Operand{}
			default:
				fact.unused = true
			}
		}
		if clobbersAll(in.Op) && !b.cold {
			nextCall = pos
		} else if clobbered := lv.m.clobbers(in); clobbered != 0 && !b.cold {
			peak[0] = max(peak[0], live[0]+count(clobbered))
			allClobbered |= clobbered
			for _, v := range lv.live.members {
				lv.avoid[v] |= clobbered
			}
		}
		fact.nextCall, fact.kills.Start = nextCall, int32(len(lv.kills))
		for _, v := range lv.reads(in) {
			if lv.live.add(int32(v)) {
				live[lv.classOf(v)]++
				lv.kills = append(lv.kills, v)
			}
		}
		fact.kills.Len = int32(len(lv.kills)) - fact.kills.Start
	}
	if b.loop != none {
		lv.loops[b.loop].include(peak, allClobbered, nextCall < b.end)
	}
	return nextCall
}

func (lv *liveness) findUses() {
	for pos := range lv.code {
		lv.regs = lv.f.AppendUses(lv.regs[:0], &lv.code[pos])
		for _, v := range lv.regs {
			lv.uses.add(int32(v), int32(pos))
		}
	}
	lv.uses.build(len(lv.f.IsFloat))
}
