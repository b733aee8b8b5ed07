package opt

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
)

// refTo makes what p holds a reference, if it is none yet, and lends that.
func (b *builder) refTo(p place) val {
	v := b.narrow(b.held(p), profile.Variable)
	if v.typ == profile.Ref {
		return v
	}
	if p.slot >= 0 {
		b.own(p.slot)
	}
	v = b.orNull(v)
	ref := b.typed(b.allocating("make ref", 0, func(e emitter, a operands) lir.Operand { return e.MakeRef(lowered(a, v.typ)) }, b.words(v)...), profile.Ref)
	if p.slot >= 0 {
		b.setVariable(p.slot, fresh(ref))
	} else {
		b.write(p.cell, ref, 0)
	}
	return ref
}

func (b *builder) makeRef() bool {
	p, ok := b.rawPlaceA()
	if !ok || b.in.Mode == bytecode.FromCall {
		return false
	}
	return b.result(b.copyOf(b.refTo(p)))
}

func (b *builder) assignRef() bool {
	in := b.in
	p, ok := b.rawPlaceA()
	source := b.get(b.index(in.C))
	if !ok || in.Dst != 0 || !source.typ.May(profile.Ref) || source.typ != profile.Ref && in.Mode == bytecode.FromCall && b.wide() {
		return false
	}
	b.narrow(source, profile.Ref)
	old := b.held(p)
	replaced := b.replace(p, old, b.consume(in.C))
	b.consume(in.A)
	b.finish(replaced)
	return true
}

// referableProperty guards that a reference to a property needs no record of its type.
func (b *builder) referableProperty(p place) bool {
	v := b.held(p)
	switch m := p.member; {
	case m.record != nil:
		b.guard(b.test(lir.Eq, b.memberField(m.record, memberAccept), int64(profile.Any)))
		b.guard(b.test(lir.TestNonZero, b.memberField(m.record, memberOverwrite), int64(profile.Array)))
	case m.Member == nil: // a dynamic one
	case !typ(m.Overwrite).May(profile.Array):
		return false
	case m.Prop.Check != nil:
		b.narrow(v, profile.Ref)
	}
	b.narrow(v, profile.Any|profile.Ref)
	return true
}
