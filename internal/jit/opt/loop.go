package opt

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/vm"
)

// maxPeeled is the size of the largest loop whose first iteration is built apart.
// That iteration then has the guards and loads that do not change, and leaves the
// variables with the types that they keep.
const maxPeeled = 160

// assumption is what the back edges of a loop have shown about one slot. It only
// ever widens.
type assumption struct {
	typ     typ
	varies  bool // it needs phis
	lazy    bool // it stays in the frame
	owned   bool
	dirty   bool // the frame's copy goes stale
	shared  bool // it does not stay the only holder of its array
	unsaved bool
	vague   bool // its facts do not last
}

// writtenLocals marks the locals that a loop assigns.
func writtenLocals(fn *vm.Func, l *loop) []bool {
	written := make([]bool, fn.NumLocals)
	for _, in := range fn.Code[l.head : l.end+1] {
		if (in.Op == bytecode.Assign || in.Op == bytecode.Update) && in.A.Kind() == bytecode.Local {
			written[in.A.Index()] = true
		}
	}
	return written
}

func (b *builder) assumptionsFor(l *loop) []assumption {
	f := b.frame
	if f.assumptions[l.head] == nil {
		list := make([]assumption, len(b.slots))
		for local, written := range writtenLocals(f.Func, l) {
			list[f.local(local)].varies = written
		}
		if in := &f.Func.Code[l.head]; in.Op == bytecode.IterNext {
			list[b.index(in.A)+1].varies = true
		}
		if f.assumptions == nil {
			f.assumptions = map[int32][]assumption{}
		}
		f.assumptions[l.head] = list
	}
	return f.assumptions[l.head]
}

// loop builds a loop. Control that enters it in the middle first runs to the end of
// that iteration in a copy of its own, so the loop proper has one entry.
func (b *builder) loop(l *loop) {
	f := b.frame
	defer func(outer float64) { f.loopRuns = outer }(f.loopRuns)
	f.loopRuns = float64(f.Func.Site(l.head).Count)
	for pc := range f.waiting {
		if pc > l.head && pc <= l.end {
			b.walk(l.head, l.end, l)
			break
		}
	}
	if len(f.waiting[l.head]) > 0 && l.innermost && l.size <= maxPeeled && !f.callsOut[l.head] {
		before := b.callOuts
		if b.walk(l.head, l.end, l); b.callOuts > before { // nothing would be hoisted past that
			if f.callsOut == nil {
				f.callsOut = map[int32]bool{}
			}
			f.callsOut[l.head], b.misjudged = true, true
		}
	}
	entries := f.waiting[l.head]
	if len(entries) == 0 {
		return
	}
	delete(f.waiting, l.head)
	b.merge(entries)
	b.at(l.head)
	assumed, header := b.assumptionsFor(l), b.g.NewBlock()
	for i := range b.slots {
		b.openSlot(header, i, assumed[i])
	}
	b.g.Close(b.block, hir.Jump, header)
	atHeader := b.cloneState(b.slots)
	b.resume(edge{header, b.slots})
	b.poll()
	b.walk(l.head, l.end, l)
	for _, e := range f.waiting[l.head] {
		b.resume(e)
		for i := range atHeader {
			widened := assumed[i]
			if b.closeSlot(header, i, atHeader[i], &widened); widened != assumed[i] {
				assumed[i], b.misjudged = widened, true
			}
		}
		b.g.Close(b.suspend().block, hir.Jump, header)
	}
	delete(f.waiting, l.head)
}

func (b *builder) openSlot(header *hir.Block, i int, a assumption) {
	s := &b.slots[i]
	if s.typ == 0 {
		return
	}
	if a.owned || a.lazy || a.vague && s.frozen {
		b.own(i)
	}
	entering := s.val
	switch {
	case a.lazy:
		b.flush(i)
		s.bits, s.tag, s.lazy = nil, nil, true
	case a.varies:
		entering = b.get(i)
		s.inFrame = false
		s.borrowed = !a.owned && (s.borrowed || !s.counted())
	case a.dirty:
		b.get(i) // another copy of the loop may have learnt this
		s.inFrame = false
	}
	if a.lazy || a.varies {
		s.typ |= a.typ
	}
	s.saved = s.saved && !a.unsaved
	if s.sole = s.sole && !a.shared; a.vague {
		s.facts = facts{}
	}
	if a.varies && !a.lazy {
		s.val = b.newPhis(header, s.val)
		b.feed(header, s.val, entering)
	}
}

// closeSlot makes a slot on a back edge agree with the header, or widens the assumption.
func (b *builder) closeSlot(header *hir.Block, i int, want slot, a *assumption) {
	s := &b.slots[i]
	if want.typ == 0 || want.header && want.lazy {
		return
	}
	phis := a.varies && !a.lazy
	if !s.typ.In(want.typ) {
		a.typ |= s.typ
		a.varies = true
	}
	if (want.lazy || phis) && want.meet(s.val).differs(want.facts, want.typ) {
		a.vague = true
	}
	a.unsaved = a.unsaved || want.saved && !s.saved
	a.shared = a.shared || want.sole && !s.sole
	a.owned = a.owned || want.borrowed && !s.borrowed && s.counted()
	if !want.borrowed {
		b.own(i)
	}
	switch {
	case want.lazy && (a.lazy || s.inFrame):
		b.flush(i)
	case want.lazy:
		a.varies = true
	case s.lazy && (!phis || b.isPinned(i)):
		a.lazy = true
	case phis:
		b.feed(header, want.val, b.get(i))
	case s.bits != want.bits || s.tag != want.tag:
		a.varies = true
	default:
		a.dirty = a.dirty || want.inFrame && !s.inFrame
	}
}

func (f facts) differs(g facts, t typ) bool {
	return t.May(profile.Object) && (f.class != g.class || f.isa != g.isa || f.fn != g.fn) || g.frozen && !f.frozen
}

func (b *builder) isPinned(i int) bool {
	fn := b.root.Func
	return pinned(fn) && i >= headerSlots && i < headerSlots+fn.NumLocals
}

// poll lets Go's scheduler have the thread, and leaves if the VM is interrupted.
func (b *builder) poll() {
	exit := b.exitHere(deopt.Interrupt, b.capture(0))
	b.macroWithExit(hir.Macro{Name: "poll"}, exit, func(e emitter, _ operands, interrupted lir.Label) (_, _ lir.Operand) {
		wanted, done := e.NewLabel(), e.NewLabel()
		e.Poll(wanted)
		e.Detour(wanted, done, func() {
			e.Branch(lir.Lt, lir.Mem(lir.Ctx, native.InterruptOffset), lir.Imm(0), interrupted)
			e.CallGo(fast.Go(goYield))
		})
		e.Bind(done)
		return none, none
	})
}

// goYield has a stack check, which is where Go preempts, because it calls on.
//
//go:noinline
func goYield() { nothing() }

//go:noinline
func nothing() {}
