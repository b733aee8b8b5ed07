package opt

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/vm"
)

// Objects that stand for text.

// stringify converts the object A to a string.
func (b *builder) stringify(o val) bool {
	return b.ifMethod(o, vm.OffClassPlainToString, func(method *hir.Value) {
		b.callImplicit(implicitCall{method: method, receiver: b.take(b.in.A, o)})
	}, nil)
}

// holdsObject reports whether an operand is expected to be an object, and not through a reference.
func (b *builder) holdsObject(o bytecode.Operand) bool {
	if !o.InFrame() {
		return o.Kind() == bytecode.This
	}
	t := b.get(b.index(o)).typ
	return t == profile.Object || t.May(profile.Object) && typ(b.seen(o)) == profile.Object
}

// splitOnObject serves an operand that is an object only sometimes.
func (b *builder) splitOnObject(o bytecode.Operand) bool {
	seen := typ(b.seen(o))
	return seen.May(profile.Object) && seen.May(text) && !seen.May(profile.Ref) && b.split(o, profile.Object)
}

// withTextOf reads operands that are text, but for one object. It converts that, and has use
// end the instruction with the parts, and with what it must then release.
func (b *builder) withTextOf(operands []bytecode.Operand, use func(parts []val, held []slot)) bool {
	at := slices.IndexFunc(operands, b.holdsObject)
	if at < 0 || b.wide() || b.root.Func.Is(bytecode.TopLevel) { // whose variables __toString could change
		return false
	}
	parts := make([]val, len(operands))
	for i, o := range operands {
		ok, want := false, text
		if i == at {
			want = profile.Object
		}
		if o.InFrame() && b.get(b.index(o)).typ.May(want) { // __toString could change what a reference holds
			b.narrow(b.get(b.index(o)), want)
		} else if o.InFrame() {
			return false
		}
		if parts[i], ok = b.read(o, want); !ok {
			return false
		}
	}
	return b.ifMethod(parts[at], vm.OffClassPlainToString, func(method *hir.Value) {
		c := implicitCall{method: method, receiver: b.take(operands[at], parts[at])}
		for i, o := range operands {
			if i != at {
				c.spare = append(c.spare, b.take(o, parts[i]))
			}
		}
		call, held := b.makeImplicit(c)
		b.guardWith(b.is(b.pair(call, profile.String|profile.Undef), profile.String), b.exitHere(deopt.Threw, b.capture(deopt.Orphan, held...)))
		parts[at] = b.typed(call, profile.String)
		use(parts, append(held, fresh(parts[at])))
	}, nil)
}

// joinObject is join where one part is an object.
func (b *builder) joinObject(operands []bytecode.Operand) bool {
	return slices.ContainsFunc(operands, b.splitOnObject) || b.withTextOf(operands, func(parts []val, held []slot) {
		b.define(fresh(b.joined(parts)))
		b.finish(held...)
	})
}

// appendObject is .= of an object, to a string in a variable.
func (b *builder) appendObject() bool {
	in := b.in
	if in.Op != bytecode.Update || bytecode.Op(in.Ext) != bytecode.Concat || in.A.Kind() != bytecode.Local {
		return false
	}
	if split := b.splitOnObject(in.C); split || !b.holdsObject(in.C) {
		return split
	}
	p := place{slot: b.index(in.A)}
	if old := b.held(p); !old.typ.May(profile.String) || (typ(b.site.A) & old.typ).May(^profile.String) || b.wide() || pinned(b.root.Func) {
		return false
	}
	b.narrow(b.held(p), profile.String)
	return b.withTextOf([]bytecode.Operand{in.C}, func(parts []val, held []slot) {
		b.prepareChange(p, profile.String)
		next := b.appended(b.held(p).bits, parts[0])
		b.replaceInPlace(p, next)
		b.define(b.copyOf(next))
		b.finish(held...)
	})
}
