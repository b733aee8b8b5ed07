package opt

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
)

// place is where a write goes: a slot that the builder tracks, or a cell in the heap.
type place struct {
	slot int // -1 for a cell
	cell
	ref *hir.Value // the reference that the cell is in, if any
	// A property may restrict what it holds and what may be overwritten.
	member member
}

func inHeap(c cell) place { return place{slot: -1, cell: c} }

func (b *builder) held(p place) val {
	if p.slot >= 0 {
		return b.get(p.slot)
	}
	return b.fetch(p.cell, profile.Variable|profile.Uninit)
}

// rawPlaceA gives the place A.
func (b *builder) rawPlaceA() (place, bool) {
	o := b.in.A
	if !o.InFrame() {
		return place{}, false
	}
	p := place{slot: b.index(o)}
	if o.Kind() != bytecode.Local {
		pointer := b.get(p.slot)
		if !pointer.typ.May(profile.Pointer) {
			return place{}, false
		}
		pointer = b.narrow(pointer, profile.Pointer)
		if p = inHeap(cell{pointer.bits, 0, pointer.alias}); p.alias == 0 {
			p.alias = hir.Places
		}
		if p.alias == hir.Places && pinned(b.root.Func) { // it may be one of the slots that the builder tracks
			return place{}, false
		}
	}
	return p, true
}

// placeA is rawPlaceA past any reference that the profile expects there.
func (b *builder) placeA() (place, bool) {
	p, ok := b.rawPlaceA()
	if !ok {
		return p, false
	}
	if p.slot < 0 && b.wide() && typ(b.site.A).May(profile.Ref) { // it is one only sometimes
		return b.pastRef(p), true
	}
	if v := b.held(p); v.typ == profile.Ref || v.typ.May(profile.Ref) && typ(b.site.A).May(profile.Ref) {
		ref := b.narrow(v, profile.Ref)
		p = inHeap(b.refCell(ref))
		p.ref = ref.bits
	}
	return p, true
}

// prepareChange precedes a change in place of the string or array in p, which
// copies it unless its count is one. So every other holder must have its count.
func (b *builder) prepareChange(p place, t typ) {
	if p.slot >= 0 {
		b.own(p.slot)
	}
	b.secure(t, p.slot)
}

// replaceInPlace stores a value that has taken over the count of the one in p,
// whose type it has.
func (b *builder) replaceInPlace(p place, v val) {
	if p.slot >= 0 {
		b.setVariable(p.slot, fresh(v))
	} else {
		b.write(p.cell, v, v.typ)
	}
}

// replace stores s over old, and gives what is then to be released.
func (b *builder) replace(p place, old val, s slot) slot {
	if p.slot < 0 {
		b.write(p.cell, b.owned(s), old.typ)
		return fresh(old)
	}
	replaced := b.slots[p.slot]
	replaced.inFrame, replaced.saved = false, false
	b.setVariable(p.slot, s)
	return replaced
}

// splitOnRef serves a write to a variable that is a reference only sometimes.
func (b *builder) splitOnRef() bool {
	return b.wide() && b.in.A.Kind() == bytecode.Local && typ(b.site.A).May(profile.Ref) && b.split(b.in.A, profile.Ref)
}

func (b *builder) assign() bool {
	in := b.in
	if b.splitOnRef() || b.appendObject() {
		return true
	}
	p, ok, seen := place{}, false, b.site.R
	switch in.Op {
	case bytecode.Assign, bytecode.Update:
		p, ok = b.placeA()
		seen = b.site.A
	case bytecode.AssignStatic, bytecode.UpdateStatic:
		p, ok = b.staticPlace()
	default:
		p, ok = b.writtenProperty()
	}
	if in.Op == bytecode.Assign || in.Op == bytecode.AssignStatic || in.Op == bytecode.AssignProp {
		return ok && b.storeAt(p, seen)
	}
	return ok && b.updateAt(p, seen)
}

// overwritable guards that what p holds may simply be replaced. It expects the
// types seen or, if there are none, like.
func (b *builder) overwritable(p place, seen uint16, like typ) val {
	if p.ref != nil && !like.In(0) {
		b.guard(b.test(lir.Eq, b.load(p.ref, int(value.OffRefTypes), 4, hir.Runtime), 0))
	}
	old, allowed := b.held(p), profile.Any|profile.Undef
	if p.slot < 0 {
		allowed = b.overwritableTypes(p.member, old)
	}
	if typ(seen)&allowed == 0 {
		seen = uint16(like)
	}
	want := b.guessLoosely(seen, old, allowed)
	switch {
	case p.slot < 0 && typ(seen).May(profile.Ref): // what was behind it is not on record
		want = allowed
	case p.slot >= 0 && !old.typ.May(profile.Ref):
		return old
	case !want.May(profile.Counted) && (p.slot >= 0 || want != like): // only an unchanged tag makes an exact type worth a guess
		want = allowed &^ profile.Counted
	case p.slot >= 0:
		want |= allowed &^ profile.Counted
	}
	return b.narrow(old, want)
}

// metRef reports whether the element or property that a site writes may be a reference.
func (b *builder) metRef() bool { return b.wide() || typ(b.site.R).May(profile.Ref) }

// pastRef follows a reference in an element or an untyped property, where one may be.
func (b *builder) pastRef(p place) place {
	m := p.member
	if p.slot >= 0 || p.ref != nil || !b.metRef() || m.record != nil || m.Member != nil && (m.Prop.Check != nil || !m.updatable()) {
		return p
	}
	v := b.held(p)
	isRef := b.is(v, profile.Ref)
	// With no reference, the word read for its types is one that is zero.
	types := b.choose(isRef, b.plus(v.bits, int(value.OffRefTypes)), b.int(fast.Shared().Missing.Value()))
	b.guard(b.test(lir.Eq, b.load(types, 0, 4, hir.Runtime), 0))
	p.cell = cell{b.choose(isRef, b.plus(v.bits, int(value.OffRefVal)), b.plus(p.base, p.offset)), 0, p.alias | hir.RefCells}
	return p
}

// storeAt ends an assignment of C.
func (b *builder) storeAt(p place, seen uint16) bool {
	v, ok := b.readAny(b.in.C)
	if !ok {
		return false
	}
	if v, ok = b.accepted(p.member, v); !ok {
		return false
	}
	p = b.pastRef(p)
	return b.commit(p, b.overwritable(p, seen, v.typ), v)
}

func (b *builder) commit(p place, old, v val) bool {
	in := b.in
	s := b.take(in.C, v)
	key, container := b.consume(in.B), b.consume(in.A)
	replaced := b.replace(p, old, s)
	if in.Dst != 0 {
		b.define(b.copyOf(v))
	}
	b.finish(replaced, key, container)
	return true
}

// updateAt ends a compound assignment, ++ or --.
func (b *builder) updateAt(p place, seen uint16) bool {
	in := b.in
	op, postfix := bytecode.Op(in.Ext).Step()
	operand, ok, allowed := b.constant(value.Int(1)), true, profile.Number
	if op == bytecode.Concat {
		allowed = profile.String
		operand, ok = b.read(in.C, text)
	} else if typ(b.seen(in.C)).May(profile.Bool) && in.C != 0 {
		operand, ok = b.read(in.C, profile.Int|profile.Bool)
	} else if in.C != 0 {
		operand, ok = b.read(in.C, profile.Number)
	}
	old := b.held(p)
	if !ok || !old.typ.May(allowed) || (typ(seen) & old.typ).May(profile.Any&^allowed) || !p.member.updatable() {
		return false
	}
	if !typ(seen).May(allowed) && !b.wide() {
		seen = uint16(operand.typ)
	}
	old = b.bounded(in.A, b.narrow(old, b.guess(seen, old, allowed)))
	var next val
	if op == bytecode.Concat {
		b.prepareChange(p, profile.String)
		next = b.appended(old.bits, operand)
		b.replaceInPlace(p, next)
	} else if next, ok = b.updatedNumber(p, op, old, operand); !ok {
		return false
	}
	if postfix {
		next = old
	}
	consumed := []slot{b.consume(in.C), b.consume(in.B), b.consume(in.A)}
	b.define(b.copyOf(next))
	b.finish(consumed...)
	return true
}

func (b *builder) updatedNumber(p place, op bytecode.Op, old, operand val) (val, bool) {
	next, ok := b.arithmetic(op, old, operand)
	if !ok {
		return next, false
	}
	if next.typ != old.typ || !old.typ.Single() { // only then can a declared type object
		if p.member.restricts() && !next.typ.In(p.member.accepts()) {
			return next, false
		}
		b.overwritable(p, uint16(old.typ), next.typ)
	}
	b.replace(p, old, fresh(next))
	return next, true
}

// variable serves the simple instructions on one local.
func (b *builder) variable() bool {
	in := b.in
	if in.Op == bytecode.Isset {
		v, ok := b.readAs(in.A, profile.Any|profile.Undef, b.guessLoosely)
		return ok && b.issetResult(v)
	}
	p := place{slot: b.index(in.A)}
	old := b.get(p.slot)
	switch in.Op {
	case bytecode.Rethrow:
		b.guard(b.is(old, profile.Object|profile.True).Not())
	case bytecode.Take:
		s := b.replace(p, old, b.undefined())
		s.val = b.orNull(s.val)
		b.define(s)
	case bytecode.Put:
		v, ok := b.readAny(in.B)
		if !ok {
			return false
		}
		b.finish(b.replace(p, old, b.take(in.B, v)))
	default:
		b.finish(b.replace(p, old, b.undefined()))
	}
	return true
}

// setVariable is set for a local. The frame never keeps a stale pointer in a global,
// because shutdown functions read those after a fatal error, and it always shows
// which globals are references.
func (b *builder) setVariable(i int, s slot) {
	stale := b.isPinned(i) && (s.counted() || b.slots[i].counted())
	if b.set(i, s); stale {
		b.flush(i)
	}
}
