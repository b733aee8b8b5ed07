package opt

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// member is a property's vm.Member: known now, found at run time, or neither for
// what is no property.
type member struct {
	*vm.Member
	record *hir.Value
}

func (m member) restricts() bool { return m.record != nil || m.Member != nil && m.Prop.Check != nil }

func (m member) accepts() typ {
	if m.Member == nil {
		return 0
	}
	return typ(m.Accept)
}

func (m member) updatable() bool { return m.Member == nil || m.Overwrite&value.TagAny != 0 }

// overwritableTypes gives what a cell may hold for a write to go ahead.
func (b *builder) overwritableTypes(m member, old val) typ {
	switch {
	case m.Member != nil:
		return typ(m.Overwrite)
	case m.record != nil:
		b.guard(hir.Test{Cond: lir.TestNonZero, X: b.tagOf(old), Y: b.memberField(m.record, memberOverwrite)})
		return profile.Any | profile.Uninit
	}
	return profile.Any
}

// accepted guards that a property takes v as it is, or converts it.
func (b *builder) accepted(m member, v val) (val, bool) {
	switch {
	case m.Member != nil:
		return b.conforming(v, m.Prop.Check)
	case m.record != nil:
		b.guard(b.test(lir.Ne, b.pure("accepts", 0, func(e emitter, a operands) lir.Operand {
			accepted, done := e.And(a[1], a[2]), e.NewLabel()
			e.Branch(lir.Ne, accepted, lir.Imm(0), done)
			e.Unless(lowered(a, v.typ), profile.Object, done)
			e.Branch(lir.Eq, a[3], lir.Imm(0), done)
			e.Move(accepted, e.Set(lir.Eq, e.Ancestor(e.Load(fast.ClassOf(e.Reg(a[0]))), a[3]), a[3]))
			e.Bind(done)
			return accepted
		}, append(b.words(v), b.memberField(m.record, memberAccept), b.memberField(m.record, vm.OffMemberTakes))...), 0))
	}
	return v, true
}

func (b *builder) classOf(o val) *hir.Value {
	if o.class != nil {
		return address(b, o.class)
	}
	return b.field(o.bits, value.OffObjectClass)
}

func (b *builder) guardClass(o val, class *vm.Class) val {
	b.guard(hir.Test{Cond: lir.Eq, X: b.classOf(o), Y: address(b, class)})
	o.class = class
	return b.refine(o)
}

// guardResolved guards that a name means a record in this VM. Once it does, that lasts.
func (b *builder) guardResolved(s vm.Slot, record *hir.Value) {
	c := b.vmCell(s, 0)
	b.guard(hir.Test{Cond: lir.Eq, X: b.field(c.base, int32(c.offset)), Y: record})
}

// anyMember finds the site's member in a class that is not known now.
func (b *builder) anyMember(class *hir.Value) *hir.Value {
	fn, in := b.frame.Func, b.in
	m := b.pure("member", 0, func(e emitter, a operands) lir.Operand { return e.AnyMember(b.Engine, fn, in, a[0]) }, class, b.int(int64(b.site.Cache().ID)))
	b.guard(b.test(lir.Ne, m, 0))
	return m
}

// namedMember finds the member whose name the instruction computes.
func (b *builder) namedMember(o val) (*hir.Value, bool) {
	fn, in := b.frame.Func, b.in
	name, ok := b.read(in.B, profile.String)
	if !ok {
		return nil, false
	}
	return b.pure("named member", 0, func(e emitter, a operands) lir.Operand { return e.NamedMember(b.Engine, fn, in, a[0], a[1]) },
		b.classOf(o), name.bits, b.int(int64(fn.DynamicID(in)))), true
}

const (
	memberOffset    = vm.OffMemberOffset
	memberAccept    = vm.OffMemberAccept
	memberOverwrite = vm.OffMemberOver
)

func (b *builder) memberField(record *hir.Value, offset int32) *hir.Value {
	return b.load(record, int(offset), 4, 0)
}

func (b *builder) recordedProperty(o val, record *hir.Value) (place, bool) {
	base := b.binary(lir.Add, o.bits, b.memberField(record, memberOffset))
	return place{slot: -1, cell: cell{base, 0, hir.Props}, member: member{record: record}}, true
}

// property gives the cell of the instruction's property in an object.
func (b *builder) property(o val) (place, bool) {
	in, fn, cache := b.in, b.frame.Func, b.site.Cache()
	if cache == nil {
		record, ok := b.namedMember(o)
		if !ok {
			return place{}, false
		}
		b.forgiving = true
		b.guard(b.test(lir.Ne, b.memberField(record, memberOffset), 0))
		return b.recordedProperty(o, record)
	}
	at := func(m *vm.Member) (place, bool) {
		return place{slot: -1, cell: cell{o.bits, int(m.Offset), hir.Prop(m.Offset)}, member: member{Member: m}}, true
	}
	if m, ok := fn.OwnProperty(in); ok {
		return at(&m)
	}
	if o.class != nil {
		if m, ok := fn.PlainProperty(in, o.class); ok {
			return at(&m)
		}
		return place{}, false
	}
	seen := cache.Members()
	switch {
	case len(seen) == 0:
		return place{}, false
	case len(seen) == 1 && !b.wide():
		b.guardClass(o, seen[0].Class)
		return at(seen[0])
	}
	// Where one class declares it for all that were seen, its slot serves every subclass.
	if root := seen[0].Prop.Prototype.Class; !b.wide() && !slices.ContainsFunc(seen, func(m *vm.Member) bool { return m.Prop.Prototype.Class != root }) {
		if m, ok := fn.PlainProperty(in, root); ok && m.Offset == seen[0].Offset {
			b.guardResolved(root.Key.Slot, address(b, root))
			b.guard(b.isInstance(o, root.Key))
			return at(&m)
		}
	}
	return b.recordedProperty(o, b.anyMember(b.classOf(o)))
}

// writtenProperty is property for the place A.
func (b *builder) writtenProperty() (place, bool) {
	in := b.in
	var o val
	ok := true
	if in.A.Kind() == bytecode.Temp && b.get(b.index(in.A)).typ.May(profile.Pointer) {
		var p place
		if p, ok = b.placeA(); !ok || typ(b.site.A).May(profile.Any&^profile.Object) {
			return place{}, false
		}
		o = b.narrow(b.held(p), profile.Object)
	} else if o, ok = b.read(in.A, profile.Object); !ok {
		return place{}, false
	}
	if b.likelyDynamic(o) {
		return b.dynamicPlace(o)
	}
	p, ok := b.property(o)
	if ok && p.member.record != nil && in.Op != bytecode.AssignProp && (in.Op != bytecode.PropPlace || in.Ext != bytecode.UseRef) {
		b.overwritableTypes(p.member, b.held(p))
	}
	return p, ok
}

// readProp first answers a quiet read of a property that the object lacks, where that is likely.
func (b *builder) readProp() bool {
	in, cache := b.in, b.site.Cache()
	quiet := in.Op == bytecode.IssetProp || in.Op == bytecode.FetchProp && in.Mode == bytecode.Quiet
	if seen := typ(b.site.A); quiet && cache != nil && seen.May(profile.Null|profile.Undef) && !seen.May(profile.Ref) && in.A.InFrame() {
		if b.get(b.index(in.A)).typ.In(profile.Null | profile.Undef) {
			return b.fetchedNothing()
		} else if b.split(in.A, profile.Null|profile.Undef) {
			return true
		}
	}
	if !quiet || !b.saw(profile.Slow) || cache != nil && !b.wide() && (len(cache.Members()) > 0 || !typ(b.site.R).In(nullOrBool)) {
		return b.readPresentProp()
	}
	o, ok := b.read(in.A, profile.Object)
	if !ok {
		return false
	}
	record, ok := b.namedMember(o)
	if !ok {
		return false
	}
	plain := b.binary(lir.Or, b.load(o.bits, int(value.OffObjectDynamic), 8, hir.Runtime), b.load(o.bits, int(value.OffObjectFlags), 2, hir.Runtime))
	b.fork(b.both(b.test(lir.Ne, b.load(record, int(vm.OffMemberLacks), 1, 0), 0), b.test(lir.Eq, plain, 0)),
		func() { b.fetchedNothing() },
		func() {
			if !b.readPresentProp() {
				b.generic()
			}
		})
	return true
}

// fetchedNothing ends a quiet read of a property that is not there.
func (b *builder) fetchedNothing() bool {
	null := b.constant(value.Null)
	if b.in.Op == bytecode.IssetProp {
		return b.issetResult(null)
	}
	return b.result(fresh(null))
}

func (b *builder) readPresentProp() bool {
	in := b.in
	var p place
	var ok bool
	if in.Op == bytecode.FetchStatic || in.Op == bytecode.IssetStatic {
		p, ok = b.staticPlace()
	} else if o, isObject := b.read(in.A, profile.Object); isObject {
		if b.likelyDynamic(o) {
			v, ok := b.dynamicProperty(o)
			return ok && b.fetched(v, in.Mode == bytecode.Quiet || in.Op == bytecode.IssetProp)
		}
		p, ok = b.property(o)
	}
	if !ok {
		return false
	}
	v := b.held(p)
	if m := p.member.Member; m != nil && m.Prop.Check != nil {
		v = declared(v, m.Prop.Check)
		if c := m.Prop.Check; len(c.Classes) == 0 {
			v.typ &= typ(c.Tags) | ^profile.Any
		}
	}
	return b.fetched(v, false)
}

func (b *builder) propPlace() bool {
	in := b.in
	locate := b.writtenProperty
	if in.Op == bytecode.StaticPlace {
		locate = b.staticPlace
	}
	// The place would dangle if releasing the object freed it.
	if in.A.Kind() == bytecode.Temp && b.slots[b.index(in.A)].typ.In(profile.Any) {
		return false
	}
	p, ok := locate()
	if !ok {
		return false
	}
	if in.Ext == bytecode.UseRef {
		return b.referableProperty(p) && b.result(b.pointerTo(p.cell))
	}
	allowed := profile.Array | profile.Object
	if m := p.member.Member; m != nil {
		if allowed &= typ(m.Overwrite); allowed.May(profile.Array) && b.metRef() {
			allowed |= profile.Ref // which has its own record of the type
		}
	}
	v := b.held(p)
	b.narrow(v, b.guessLoosely(b.site.R, v, allowed))
	return b.result(b.pointerTo(p.cell))
}
