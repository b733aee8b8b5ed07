package opt

import (
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/vm"
)

// An instruction's guards come before it changes anything that running it again
// would not change in the same way. So they all share the state at its start.

// Snapshots and exits are drafts in the workspace, as most belong to an attempt that is
// abandoned or to a guard that a pass removes.

type snapshot struct {
	deopt.Snapshot
	state hir.State
}

type exitDraft struct {
	hir.Exit
	snapshot *snapshot
	kind     deopt.Kind
	pc, next int32
	flag     profile.Flag
	profile  uint64
	assumed  *vm.Site
}

// keepExits packs the exits that the region has, and numbers them anew.
func (b *builder) keepExits() *deopt.Table {
	for x := range b.g.Exits() {
		d := b.drafts[x.ID]
		x.ID, b.kept = uint32(len(b.kept)), append(b.kept, d)
		b.exitWriter.Add(&deopt.Exit{Snapshot: d.snapshot.Snapshot, Kind: d.kind, PC: d.pc, Next: d.next, Flag: d.flag, Profile: d.profile})
	}
	table := b.exitWriter.Table()
	if b.Marks {
		for i, x := range table.All() {
			x.Assumed = b.kept[i].assumed
		}
	}
	return table
}

// capturing is a snapshot in the making.
type capturing struct {
	slots               []deopt.Slot
	plain               []deopt.Plain
	values, plainValues []*hir.Value
}

func (s *capturing) add(b *builder, i int, role deopt.Role, from slot) {
	out := deopt.Slot{Index: int32(i), Role: role, Tag: uint16(from.typ.Tags()), Borrowed: from.borrowed && from.counted()}
	if out.InFrame = from.inFrame && role == deopt.Variable; !out.InFrame {
		if out.HasBits = from.typ.May(profile.Payload); out.HasBits {
			s.values = append(s.values, from.bits)
		}
		if out.HasTag = !from.typ.Single(); out.HasTag {
			s.values = append(s.values, from.tag)
		}
	}
	if role == deopt.Callee {
		out.Tag = uint16(b.slots[i+flagsSlot].bits.Aux)
	}
	s.slots = append(s.slots, out)
}

// capture describes the slots, and values of a role that are in none.
func (b *builder) capture(role deopt.Role, loose ...slot) *snapshot {
	return b.startCapture(role, loose...).finish(b)
}

func (b *builder) startCapture(role deopt.Role, loose ...slot) *capturing {
	s := &b.captured
	*s = capturing{s.slots[:0], s.plain[:0], s.values[:0], s.plainValues[:0]}
	for i := headerSlots; i < len(b.slots); i++ {
		switch at := b.slots[i]; {
		case at.header && !at.lazy:
			s.add(b, i, deopt.Callee, at)
			if this := b.slots[i+receiverSlot]; this.typ != 0 {
				s.add(b, i, deopt.Receiver, this)
			}
			if closure := b.slots[i+closureSlot]; closure.typ != 0 {
				s.add(b, i, deopt.Closure, closure)
			}
			i += headerSlots - 1
		case at.typ.Single() && at.typ.May(profile.Payload) && !at.inFrame && !(at.borrowed && at.counted()):
			s.plain = append(s.plain, deopt.Plain{Index: int32(i), Tag: uint16(at.typ.Tags())})
			s.plainValues = append(s.plainValues, at.bits)
		case at.typ != 0 && (!at.inFrame || at.borrowed && at.counted()):
			s.add(b, i, deopt.Variable, at)
		}
	}
	for _, v := range loose {
		if v.typ != 0 {
			s.add(b, 0, role, v)
		}
	}
	return s
}

func (s *capturing) finish(b *builder) *snapshot {
	draft := b.snapshots.New()
	draft.Snapshot = deopt.Snapshot{Call: b.frame.Call, Slots: b.savedSlots.Clone(s.slots, 0), Plain: b.plainSlots.Clone(s.plain, 0)}
	draft.state.Values = append(b.g.List(s.plainValues, len(s.values)), s.values...)
	return draft
}

func (b *builder) newExit(kind deopt.Kind, pc int32, s *snapshot, flag profile.Flag) (*hir.Exit, *exitDraft) {
	x := b.exitDrafts.New()
	x.ID, x.State = uint32(len(b.drafts)), &s.state
	x.snapshot, x.kind, x.pc, x.flag, x.assumed = s, kind, pc, flag, b.frame.site(pc)
	x.profile = profile.Digest(x.assumed)
	b.drafts = append(b.drafts, x)
	return &x.Exit, x
}

func (b *builder) exitHere(kind deopt.Kind, s *snapshot) *hir.Exit {
	x, _ := b.newExit(kind, b.in.PC, s, 0)
	return x
}

// retry is an exit that runs the instruction in baseline code, and gives its site a flag.
func (b *builder) retry(flag profile.Flag) *hir.Exit {
	if b.snapshot == nil {
		b.snapshot = b.capture(0)
	}
	x, _ := b.newExit(deopt.Retry, b.in.PC, b.snapshot, flag)
	return x
}

func (b *builder) guardWith(t hir.Test, exit *hir.Exit) {
	b.add(hir.Value{Op: hir.OpGuard, Cond: t.Cond, Exit: exit}, t.X, t.Y)
}

// guardCase leaves out the case, named by flag, in which the test fails.
func (b *builder) guardCase(t hir.Test, flag profile.Flag) {
	if b.saw(flag) {
		flag = 0
	}
	switch holds, known := t.Decide(); {
	case holds && known:
	case b.forgiving && flag == 0:
		b.fallBackUnless(t)
	default:
		b.guardWith(t, b.retry(flag))
	}
}

func (b *builder) guard(t hir.Test) { b.guardCase(t, 0) }

// narrow guards that a value's type is in want, which it may be.
func (b *builder) narrow(v val, want typ) val { return b.narrowCase(v, want, 0) }

func (b *builder) narrowCase(v val, want typ, flag profile.Flag) val {
	if v.typ.In(want) {
		return v
	}
	b.guardCase(b.is(v, want), flag)
	if !v.typ.May(want) { // what follows never runs, but must be well formed
		return val{bits: b.field(b.g.Frame, 0), tag: b.field(b.g.Frame, 0), typ: want}
	}
	v.typ &= want
	return b.refine(v)
}

// wide reports whether guesses at this instruction have failed before.
func (b *builder) wide() bool { return profile.Failures(b.site) > 0 }

func (b *builder) saw(f profile.Flag) bool { return profile.Has(b.site, f) }

// guess gives the types within allowed that the profile expects of a value.
func (b *builder) guess(seen uint16, v val, allowed typ) typ {
	want := typ(seen)
	if want.May(profile.Bool) {
		want |= profile.Bool
	}
	if want &= allowed; !v.typ.May(want) {
		return allowed
	}
	return want
}

// guessLoosely is guess for a value that is only passed on, where little is gained
// by telling many types apart.
func (b *builder) guessLoosely(seen uint16, v val, allowed typ) typ {
	want := b.guess(seen, v, allowed)
	if b.wide() || want.May(profile.Counted) && !(want&^(profile.Null|profile.Bool)).Single() {
		return allowed
	}
	return want
}
