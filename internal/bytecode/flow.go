package bytecode

import (
	"fmt"
	"iter"
)

// Reads yields the operands that the instruction reads or writes through.
func (f *Function) Reads(in *Instr) iter.Seq[Operand] {
	return func(yield func(Operand) bool) {
		for _, o := range [...]Operand{in.A, in.B, in.C} {
			if o != 0 && !yield(o) {
				return
			}
		}
		switch {
		case in.Op.Has(HasList):
			for _, o := range f.Lists[in.Ext] {
				if !yield(o) {
					return
				}
			}
		case in.Op == Call:
			for i := range int(in.Ext) {
				if !yield(MakeOperand(Temp, in.A.Index()+HeaderSlots+i)) {
					return
				}
			}
		case in.Op == IterNext:
			yield(MakeOperand(Peek, in.A.Index()+1))
		case in.Op == MakeClosure:
			for _, c := range f.Children[in.Ext].Captures {
				if !yield(MakeOperand(Local, c.Outer)) {
					return
				}
			}
		}
	}
}

// FallsThrough reports whether the next instruction may follow this one.
func (in *Instr) FallsThrough() bool {
	return !in.Op.Has(Ends) && (in.Op != Switch || in.Mode != Strict)
}

// Jumps yields the instructions that in may jump to, exceptions aside.
func (f *Function) Jumps(in *Instr) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		if in.Op.Has(Branches) {
			yield(in.Target)
		} else if in.Op == Switch {
			table := &f.Switches[in.Ext]
			for _, target := range table.Targets {
				if !yield(target) {
					return
				}
			}
			yield(table.Default)
		}
	}
}

// LiveTemp is a list of live temporaries, highest slot first. Lists share
// their tails, so the table of all instructions stays linear in size.
type LiveTemp struct {
	Slot   int
	Header bool // the slot starts the header of a pending call
	Next   *LiveTemp
}

// Has reports whether the list holds the slot.
func (l *LiveTemp) Has(slot int) bool {
	for l != nil && l.Slot > slot {
		l = l.Next
	}
	return l != nil && l.Slot == slot
}

func (l *LiveTemp) with(slot int, header bool) *LiveTemp {
	if l == nil || l.Slot < slot {
		return &LiveTemp{slot, header, l}
	}
	if l.Slot == slot {
		return &LiveTemp{slot, header, l.Next}
	}
	return &LiveTemp{l.Slot, l.Header, l.Next.with(slot, header)}
}

func (l *LiveTemp) without(slot int) *LiveTemp {
	if l == nil || l.Slot < slot {
		return l
	}
	if l.Slot == slot {
		return l.Next
	}
	return &LiveTemp{l.Slot, l.Header, l.Next.without(slot)}
}

// LiveTemps lists the temporaries that are live before the instruction.
func (f *Function) LiveTemps(pc int32) *LiveTemp {
	return f.liveTemps()[2*pc]
}

// LiveAcross lists the temporaries that the instruction neither consumes nor
// defines: those that remain when it throws or yields.
func (f *Function) LiveAcross(pc int32) *LiveTemp {
	return f.liveTemps()[2*pc+1]
}

// liveTemps has the lists before and across each instruction, in turn.
func (f *Function) liveTemps() []*LiveTemp {
	if f.live.Load() == nil {
		before, _ := f.traceTemps(false)
		lists, kept := make([]*LiveTemp, 0, 2*len(before)), liveSet{}
		for pc, live := range before {
			lists = append(lists, kept.share(live), kept.share(f.consume(live, &f.Code()[pc])))
		}
		f.live.CompareAndSwap(nil, &lists)
	}
	return *f.live.Load()
}

// liveSet has each list once, under its own head and under those of the equal lists that were met.
type liveSet map[LiveTemp]*LiveTemp

func (s liveSet) share(l *LiveTemp) *LiveTemp {
	if l == nil {
		return nil
	}
	kept := s[*l]
	if kept == nil {
		head := LiveTemp{l.Slot, l.Header, s.share(l.Next)}
		if kept = s[head]; kept == nil {
			kept = new(head)
		}
		s[head], s[*l] = kept, kept
	}
	return kept
}

func (f *Function) consume(live *LiveTemp, in *Instr) *LiveTemp {
	if in.Op == Call { // everything from the header up, in one step
		for live != nil && live.Slot >= in.A.Index() {
			live = live.Next
		}
		return live
	}
	for o := range f.Reads(in) {
		if o.Kind() == Temp {
			live = live.without(o.Index())
		}
	}
	return live
}

func define(live *LiveTemp, in *Instr) *LiveTemp {
	if in.Dst == 0 {
		return live
	}
	slot := in.Dst.Index()
	live = live.with(slot, in.Op.Has(Opens))
	if in.Op == New || in.Op == IterInit || in.Op == IterNext && in.Ext == 1 {
		live = live.with(slot+1, in.Op == New)
	}
	return live
}

// Verify checks the rules for temporaries in the package comment.
func (f *Function) Verify() error {
	_, err := f.traceTemps(true)
	return err
}

func (f *Function) traceTemps(verify bool) (live []*LiveTemp, err error) {
	live = make([]*LiveTemp, f.Len())
	seen := make([]bool, f.Len())
	var work []int32
	fail := func(pc int32, problem string) {
		if err == nil {
			err = fmt.Errorf("%s: instruction %d (line %d): %s", f.Name, pc, f.Code()[pc].Line, problem)
		}
	}
	reach := func(pc int32, l *LiveTemp) {
		if !seen[pc] {
			seen[pc], live[pc] = true, l
			work = append(work, pc)
		} else if verify && !sameTemps(live[pc], l) {
			fail(pc, "paths disagree on the live temporaries")
		}
	}
	if f.Len() > 0 {
		reach(0, nil)
	}
	for len(work) > 0 {
		pc := work[len(work)-1]
		work = work[:len(work)-1]
		in := &f.Code()[pc]
		for _, h := range f.Handlers {
			if h.Start == pc && h.Kind != InFinally {
				reach(h.Target, live[pc])
			}
		}
		across := f.consume(live[pc], in)
		if verify {
			if problem := f.checkTemps(in, live[pc], across); problem != "" {
				fail(pc, problem)
			}
		}
		for target := range f.Jumps(in) {
			reach(target, across)
		}
		if in.FallsThrough() {
			reach(pc+1, define(across, in))
		}
	}
	return live, err
}

func (f *Function) checkTemps(in *Instr, before, across *LiveTemp) string {
	for o := range f.Reads(in) {
		if k := o.Kind(); (k == Temp || k == Peek) && !before.Has(o.Index()) {
			return "reads a dead temporary"
		}
	}
	switch {
	case in.Dst != 0 && (in.Dst.Kind() != Temp || in.Dst.Index() >= f.NumSlots()):
		return "Dst is not a temporary of the frame"
	case in.Dst != 0 && across.Has(in.Dst.Index()):
		return "overwrites a live temporary"
	case in.Op == Return && across != nil:
		return "returns with a live temporary"
	case in.Op == Call && before.Slot >= in.A.Index()+HeaderSlots+int(in.Ext):
		return "a live temporary lies above the callee's frame"
	}
	return ""
}

func sameTemps(a, b *LiveTemp) bool {
	for ; a != b; a, b = a.Next, b.Next {
		if a == nil || b == nil || a.Slot != b.Slot {
			return false
		}
	}
	return true
}

// Defines lists the temporaries that the instruction defines.
func (f *Function) Defines(in *Instr) *LiveTemp { return define(nil, in) }

// BlockStarts marks the instructions at which control can arrive other than from
// the one before, or after a choice. It has one more entry than the code.
func (f *Function) BlockStarts() []bool {
	starts := make([]bool, f.Len()+1)
	starts[0], starts[f.Len()] = true, true
	for _, h := range f.Handlers {
		starts[h.Target] = true
	}
	for pc := range f.Code() {
		in := &f.Code()[pc]
		for target := range f.Jumps(in) {
			starts[target], starts[pc+1] = true, true
		}
		if in.Op.Has(Ends | Suspends) {
			starts[pc+1] = true
		}
	}
	return starts
}
