package opt

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
)

// likelyDynamic reports whether the instruction has never found a declared property.
// It is then built for a stdClass, and leaves other objects to its handler.
func (b *builder) likelyDynamic(o val) bool {
	cache := b.site.Cache()
	return (cache == nil && b.saw(profile.Hashed) && b.in.Op != bytecode.AssignProp || cache != nil && len(cache.Members()) == 0) && b.in.A.Kind() != bytecode.This &&
		(o.class == nil || o.class == b.Engine.StdClassCell().Load())
}

// dynamicTable gives the properties of a stdClass, and the instruction's name.
func (b *builder) dynamicTable(o val) (table *hir.Value, name val, ok bool) {
	class := b.Engine.StdClassCell().Load()
	name, ok = b.read(b.in.B, profile.String)
	text, known := constText(name)
	if !ok || known && (text == "" || text[0] == 0) || class == nil {
		return nil, name, false
	}
	if b.forgiving = true; !known {
		b.guard(b.test(lir.Ne, b.byteAt(name.bits, b.int(0)), 0))
	}
	table = b.load(b.guardClass(o, class).bits, int(value.OffObjectDynamic), 8, hir.Runtime)
	return b.choose(b.test(lir.Eq, table, 0), address(b, value.EmptyArray()), table), name, true
}

func (b *builder) findName(table *hir.Value, name val) cell {
	return element(b.pure("find name", hir.Headers, func(e emitter, a operands) lir.Operand { return e.FindName(a[0], a[1]) }, table, name.bits))
}

func (b *builder) dynamicProperty(o val) (val, bool) {
	table, name, ok := b.dynamicTable(o)
	if !ok {
		return val{}, false
	}
	return b.dereferenced(b.fetch(b.findName(table, name), profile.Variable)), true
}

// dynamicPlace gives a property for a write. Only an assignment adds one.
func (b *builder) dynamicPlace(o val) (place, bool) {
	in := b.in
	adds := in.Op == bytecode.AssignProp
	table, name, ok := b.dynamicTable(o)
	if ok && adds {
		_, ok = b.readAny(in.C) // a warning about it comes before the property exists
	}
	if !ok || adds && !value.At[value.String](uintptr(name.bits.Aux)).Key().IsString() {
		return place{}, false
	}
	b.secure(profile.Array|profile.Ref, -1)
	if !adds {
		b.guard(b.test(lir.Eq|lir.W32, b.load(table, 0, 4, hir.Counts), 1))
		return inHeap(b.findName(table, name)), true
	}
	table = b.allocating("separate", hir.Counts, func(e emitter, a operands) lir.Operand {
		return separated(e, fast.Val{Bits: a[0], Type: profile.Array})
	}, table)
	b.store(o.bits, int(value.OffObjectDynamic), 8, hir.Runtime, table)
	return inHeap(b.addKey(table, name)), true
}
