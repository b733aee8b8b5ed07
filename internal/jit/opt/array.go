package opt

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

func (b *builder) arrayField(a *hir.Value, offset int32, width int8) *hir.Value {
	if a.IsConst() { // frozen
		if width == 8 {
			return b.int(*value.At[int64](uintptr(a.Aux) + uintptr(offset)))
		}
		return b.int(int64(*value.At[uint32](uintptr(a.Aux) + uintptr(offset))))
	}
	return b.load(a, int(offset), width, hir.Headers)
}

func (b *builder) listLen(a *hir.Value) *hir.Value { return b.arrayField(a, value.OffArrayListLen, 4) }
func (b *builder) hashLen(a *hir.Value) *hir.Value { return b.arrayField(a, value.OffArrayHashLen, 4) }

func (b *builder) arrayLen(a *hir.Value) *hir.Value {
	return b.binary(lir.Sub, b.binary(lir.Add, b.listLen(a), b.hashLen(a)), b.arrayField(a, value.OffArrayHoles, 4))
}

// position gives the address of the entry at a position, in a vector whose entries
// are so many words each.
func (b *builder) position(a, pos, words *hir.Value) *hir.Value {
	scaled := b.binary(lir.Mul, pos, words)
	if words.IsConst() && words.Aux == 2 {
		scaled = b.binary(lir.Add, pos, pos)
	}
	return b.add(hir.Value{Op: hir.OpAddress, Aux: 8}, b.arrayField(a, value.OffArrayData, 8), scaled)
}

func element(address *hir.Value) cell { return cell{address, 0, hir.Elements} }

// listElement guards that a key is within a list.
func (b *builder) listElement(a, key *hir.Value) cell {
	b.guardCase(hir.Test{Cond: lir.Below, X: key, Y: b.listLen(a)}, profile.Hashed)
	return element(b.position(a, key, b.int(value.Size/8)))
}

// byKey emits one of two lookups for the key in a[1] and a[2].
func byKey(key val, byInt, byString func(e emitter, a operands) lir.Operand) func(emitter, operands) lir.Operand {
	return func(e emitter, a operands) lir.Operand {
		if key.typ != profile.Int {
			a[1] = stringOperand(e, a[1], key)
		}
		switch key.typ {
		case profile.Int:
			return byInt(e, a)
		case profile.String:
			return byString(e, a)
		}
		found, isString, done := e.NewInt(), e.NewLabel(), e.NewLabel()
		e.Unless(lowered(a[1:], key.typ), profile.Int, isString)
		e.Move(found, byInt(e, a))
		e.Jump(done)
		e.Bind(isString)
		e.Move(found, byString(e, a))
		e.Bind(done)
		return found
	}
}

// find gives an element, which is undefined if it is missing.
func (b *builder) find(a *hir.Value, key val) cell {
	if key.typ == profile.Int && !b.saw(profile.Hashed) {
		return b.listElement(a, key.bits)
	}
	return element(b.pure("find", hir.Headers, byKey(key,
		func(e emitter, a operands) lir.Operand { return e.FindInt(a[0], a[1], nil) },
		func(e emitter, a operands) lir.Operand { return e.FindKey(a[0], a[1], true) },
	), a, key.bits, b.tagOf(key)))
}

// findOrAdd is find for a write. It adds a missing key as null.
func (b *builder) findOrAdd(a *hir.Value, key val) cell {
	if key.typ == profile.Int && !b.saw(profile.Hashed) && !b.wide() {
		return b.listElement(a, key.bits)
	}
	return b.addKey(a, key)
}

func (b *builder) addKey(a *hir.Value, key val) cell {
	return element(b.allocating("find or add", hir.Headers|hir.Elements.Tags(), byKey(key,
		func(e emitter, a operands) lir.Operand { return e.SlotByInt(a[0], a[1], nil) },
		func(e emitter, a operands) lir.Operand { return e.SlotByKey(a[0], a[1], true) },
	), a, key.bits, b.tagOf(key)))
}

func (b *builder) readDim() bool {
	in := b.in
	mayLack := in.Op == bytecode.IssetDim || in.Mode == bytecode.Quiet
	allowed := profile.Array | profile.String
	if mayLack {
		allowed |= profile.Null | profile.Undef
	}
	if seen := typ(b.site.A); seen.May(profile.Array) && seen.May(profile.String) && b.split(in.A, profile.String) {
		return true
	}
	if typ(b.site.A)&^profile.Ref == profile.Object {
		return b.readOffset()
	}
	container, ok := b.read(in.A, allowed)
	if !ok {
		return false
	}
	key, ok := b.read(in.B, text)
	switch {
	case !ok:
		return false
	case container.typ == profile.String && key.typ == profile.Int:
		return b.readByte(container, key)
	case container.typ.May(profile.String):
		return false
	}
	a := b.choose(b.is(container, profile.Array), b.bitcast(container.bits, false), address(b, value.EmptyArray()))
	return b.fetched(b.provedElement(b.find(a, key)), mayLack)
}

// writableArray makes the array in p unique, or makes one of a null.
func (b *builder) writableArray(p place, v val) *hir.Value {
	b.prepareChange(p, profile.Array|profile.Ref) // a copy unwraps the references that only the array holds
	if p.slot >= 0 && b.slots[p.slot].sole {
		return v.bits
	}
	if v.typ == profile.Array && !b.saw(profile.Shared) && !v.bits.IsConst() {
		b.guardCase(b.test(lir.Eq|lir.W32, b.load(v.bits, 0, 4, hir.Counts), 1), profile.Shared)
	} else {
		old := v.typ
		v = b.typed(b.allocating("separate", hir.Counts, func(e emitter, a operands) lir.Operand {
			return separated(e, lowered(a, old))
		}, b.words(v)...), profile.Array)
		if p.slot >= 0 {
			b.setVariable(p.slot, fresh(v))
		} else {
			b.write(p.cell, v, old)
		}
	}
	if p.slot >= 0 {
		b.slots[p.slot].sole, b.slots[p.slot].frozen = true, false
	}
	return v.bits
}

func separated(e emitter, v fast.Val) lir.Operand {
	empty := fast.Address(value.EmptyArray())
	if !v.Type.May(profile.Array) || v.Bits == empty {
		return e.NewEmptyArray()
	}
	a := e.Load(v.Bits)
	if v.Type != profile.Array {
		e.Rarely(lir.Ne|lir.W32, v.Tag, lir.Imm(value.TagArray), func() { e.Move(a, empty) })
	}
	e.Rarely(lir.Ne|lir.W32, fast.Count(a), lir.Imm(1), func() { e.Move(a, e.Separate(a)) })
	return a
}

func (b *builder) writeDim() bool {
	in := b.in
	adds := in.Op == bytecode.AssignDim || in.Op == bytecode.DimPlace && in.Mode == bytecode.Write
	if b.splitOnRef() {
		return true
	}
	if typ(b.site.A)&^profile.Ref == profile.Object {
		return b.writeOffset()
	}
	p, ok := b.placeA()
	if !ok || in.Mode == bytecode.Destructure || !adds && in.B == 0 {
		return false
	}
	allowed := profile.Array | profile.String
	if adds && p.ref == nil {
		allowed |= profile.Null | profile.Undef
	}
	container := b.held(p)
	if !container.typ.May(allowed) || (typ(b.site.A) & container.typ &^ profile.Ref).May(^allowed) {
		return false
	}
	if container = b.narrow(container, b.guess(b.site.A, container, allowed)); container.typ.May(profile.String) {
		return container.typ == profile.String && b.writeByte(p, container)
	}
	var key, v val
	if in.B != 0 {
		if key, ok = b.read(in.B, text); !ok {
			return false
		}
	}
	if in.Op == bytecode.AssignDim {
		if v, ok = b.readAny(in.C); !ok {
			return false
		}
		// An array read through a reference may be this very one, and is in no slot to be secured.
		if v.typ.May(profile.Array) && in.C.Kind() == bytecode.Local && b.slots[b.index(in.C)].bits != v.bits {
			b.guard(hir.Test{Cond: lir.Ne, X: v.bits, Y: container.bits})
		}
	}
	a := b.writableArray(p, container)
	switch {
	case in.B == 0:
		return b.appendTo(a, v)
	case in.Op == bytecode.UpdateDim:
		return b.updateAt(inHeap(b.find(a, key)), b.site.R)
	case in.Op == bytecode.AssignDim:
		to, like := inHeap(b.findOrAdd(a, key)), v.typ
		if to.base.Op == hir.OpMacro {
			like |= profile.Null
		}
		to = b.pastRef(to)
		return b.commit(to, b.overwritable(to, b.site.R, like), v)
	}
	found := b.find
	if adds {
		found = b.findOrAdd
	}
	c := found(a, key)
	b.guardCase(b.is(b.fetch(c, profile.Variable), profile.Undef).Not(), profile.Hashed)
	return b.result(b.pointerTo(c))
}

func (b *builder) pointerTo(c cell) slot {
	s := fresh(b.typed(b.plus(c.base, c.offset), profile.Pointer))
	s.alias = c.alias
	return s
}

func (b *builder) appendTo(a *hir.Value, v val) bool {
	locate := b.locator()
	c := element(b.macroWithExit(hir.Macro{Name: "append slot", Reads: hir.Headers, Writes: hir.Headers}, b.retry(0),
		func(e emitter, a operands, occupied lir.Label) (_, _ lir.Operand) {
			return e.AppendSlot(a[0], occupied, func() { locate(e) }), none
		}, a))
	if b.in.Op == bytecode.DimPlace {
		b.write(c, b.constant(value.Null), 0)
		return b.result(b.pointerTo(c))
	}
	return b.commit(inHeap(c), b.undefined().val, v)
}

func (b *builder) makeArray() bool {
	literal, ok := fast.NewLiteral(b.frame.Func.Decl.Consts[b.in.A.Index()].Arr())
	list := b.frame.Func.Decl.Lists[b.in.Ext]
	values := make([]val, len(list))
	for i := 0; ok && i < len(list); i++ {
		values[i], ok = b.readAny(list[i])
	}
	if !ok {
		return false
	}
	a := b.allocating("array literal", 0, func(e emitter, _ operands) lir.Operand { return e.NewLiteral(literal) })
	for i, o := range list { // nothing has been loaded from the new array, so these stores change no class of memory
		b.write(cell{a, literal.Offset(i), 0}, b.owned(b.take(o, values[i])), 0)
	}
	b.define(slot{val: b.typed(a, profile.Array), sole: true})
	return true
}

func (b *builder) newArray() bool {
	if b.in.Ext == 0 {
		b.define(fresh(b.constant(value.EmptyArray().Value())))
		return true
	}
	if b.in.Ext > fast.NewListRoom {
		return false
	}
	b.define(fresh(b.typed(b.allocating("new array", 0, func(e emitter, _ operands) lir.Operand { return e.NewEmptyArray() }), profile.Array)))
	return true
}

// arrayAdd adds to a literal, which nothing else holds yet.
func (b *builder) arrayAdd() bool {
	in := b.in
	if in.Mode == bytecode.ByRef {
		return false
	}
	a := b.narrow(b.get(b.index(in.A)), profile.Array).bits
	v, ok := b.readAny(in.C)
	if !ok || in.B == 0 {
		return ok && b.appendTo(a, v)
	}
	key, ok := b.read(in.B, text)
	if !ok {
		return false
	}
	to := inHeap(b.addKey(a, key))
	return b.commit(to, b.narrow(b.held(to), profile.Any&^profile.Counted), v)
}

func (b *builder) unsetDim() bool {
	p, ok := b.placeA()
	if !ok || typ(b.site.A).May(profile.Variable&^(profile.Array|profile.Ref)) || !b.held(p).typ.May(profile.Array) {
		return false
	}
	key, ok := b.read(b.in.B, text)
	if !ok {
		return false
	}
	a := b.writableArray(p, b.narrow(b.held(p), profile.Array))
	b.secure(profile.String, -1) // the key goes too
	removed := b.macroWithExit(hir.Macro{Name: "remove", Reads: hir.All, Writes: hir.Headers | hir.Elements.Tags()}, nil,
		func(e emitter, a operands, _ lir.Label) (_, _ lir.Operand) {
			return e.Remove(a[2], lowered(a, key.typ))
		}, append(b.words(key), a)...)
	b.finish(fresh(b.pair(removed, profile.Variable)), b.consume(b.in.B), b.consume(b.in.A))
	return true
}

// union is + on arrays.
func (b *builder) union(x, y val) val {
	b.copyOf(x) // which the result may be
	b.secure(profile.Array|profile.Ref, -1)
	locate := b.locator()
	return b.typed(b.macro(hir.Macro{Name: "union", Reads: hir.All, Writes: hir.Counts, Allocates: true}, func(e emitter, a operands) lir.Operand {
		locate(e)
		return e.CallAllocating(fast.Go((*vm.VM).Union), a[0], a[1])
	}, x.bits, y.bits), profile.Array)
}

// wrapped is the list of one value.
func (b *builder) wrapped(s slot) slot {
	a := b.allocating("array literal", 0, func(e emitter, _ operands) lir.Operand { return e.NewList(1, 1) })
	b.write(cell{a, value.ArrayHeader, 0}, b.owned(s), 0)
	return slot{val: b.typed(a, profile.Array), sole: true}
}
