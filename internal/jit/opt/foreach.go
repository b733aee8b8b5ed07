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

func (b *builder) iterInit() bool {
	in := b.in
	if in.Mode == bytecode.ByRef {
		return false
	}
	a, ok := b.read(in.A, profile.Array)
	if ok {
		b.define(b.take(in.A, a))
		b.set(b.index(in.Dst)+1, fresh(b.constant(value.Int(0))))
	}
	return ok
}

func (b *builder) iterNext() bool {
	in, subject := b.in, b.index(b.in.A)
	state := b.get(subject + 1)
	switch {
	case in.Mode == bytecode.ByRef:
		return b.nextByRef()
	case state.typ != profile.Int && typ(b.site.A).May(profile.Any&^profile.Array) || !state.typ.May(profile.Int):
		arrays := typ(b.site.A).May(profile.Array) && b.split(bytecode.MakeOperand(bytecode.Peek, in.A.Index()+1), profile.Int)
		return arrays || b.nextOfGenerator() || b.nextOfObject()
	}
	pos := b.narrow(state, profile.Int).bits
	a := b.get(subject)
	a.typ = profile.Array // as the state is an int
	b.refine(a)
	lists, hashes := b.saw(profile.Listed), b.saw(profile.Hashed)
	listLen, hashLen := b.listLen(a.bits), b.hashLen(a.bits)
	inHash, end := b.test(lir.Ne, hashLen, 0), b.binary(lir.Add, listLen, hashLen)
	switch shape := b.provedShape(); {
	case shape != nil && shape.List:
		inHash, end = b.always(false), listLen
	case !hashes:
		b.guardCase(inHash.Not(), profile.Hashed)
		inHash, end = b.always(false), listLen
	case !lists:
		b.guardCase(b.test(lir.Eq, listLen, 0), profile.Listed)
		inHash, end = b.always(true), hashLen
	}
	if b.saw(profile.Slow) || b.wide() { // there may be holes
		pos = b.pure("seek", hir.Headers|hir.Elements.Tags(), func(e emitter, a operands) lir.Operand { return e.Seek(a[0], a[1]) }, a.bits, pos)
	}
	b.fork(hir.Test{Cond: lir.AboveEq, X: pos, Y: end}, func() { b.goTo(in.Target) }, func() {
		entry := b.entryAt(a.bits, pos, inHash)
		v := b.loaded(b.provedElement(element(entry)), profile.Any, 0)
		if in.Ext == 1 {
			key := b.keyAt(entry, pos, inHash)
			b.set(b.index(in.Dst)+1, b.copyOf(b.narrow(key, b.guessLoosely(b.site.B, key, text))))
		}
		b.set(subject+1, fresh(b.intVal(b.plus(pos, 1))))
		b.define(b.copyOf(v))
	})
	return true
}

// nextByRef can have no guard after its cursor has moved.
func (b *builder) nextByRef() bool {
	in := b.in
	subject, state := b.get(b.index(in.A)), b.get(b.index(in.A)+1)
	if typ(b.site.A).May(profile.Any&^profile.Array) || !subject.typ.May(profile.Ref) || !state.typ.May(profile.Resource) {
		return false
	}
	subject, state = b.narrow(subject, profile.Ref), b.narrow(state, profile.Resource)
	b.narrow(b.fetch(b.refCell(subject), profile.Any), profile.Array)
	b.secure(profile.Array|profile.Ref, -1)
	changed := hir.Counts | hir.Headers | hir.Elements | hir.Elements.Tags() | hir.RefCells | hir.RefCells.Tags()
	pos := b.allocating("next by reference", changed, func(e emitter, a operands) lir.Operand {
		return e.CallGo(fast.Go((*vm.VM).NextByRef), lir.Ctx, a[0], a[1]).Int()
	}, subject.bits, state.bits)
	b.fork(b.test(lir.Lt, pos, 0), func() { b.goTo(in.Target) }, func() {
		b.define(b.copyOf(b.fetch(b.arriveAt(b.fetch(b.refCell(subject), profile.Array).bits, pos), profile.Ref)))
	})
	return true
}

// nextOfObject is IterNext for an ArrayIterator or a stdClass. It too has no guard after the move.
func (b *builder) nextOfObject() bool {
	in, locate := b.in, b.locator()
	subject, state := b.get(b.index(in.A)), b.get(b.index(in.A)+1)
	b.secure(profile.Array|profile.Ref, -1) // a shared table of properties is copied
	next := b.macroWithExit(hir.Macro{Name: "next entry", Reads: hir.All, Writes: hir.Counts | hir.Headers | hir.Runtime, Allocates: true}, nil,
		func(e emitter, a operands, _ lir.Label) (array, pos lir.Operand) {
			locate(e)
			e.Allocating(func() { array, pos = e.CallGo(fast.Go((*vm.VM).NextEntry), lir.Ctx, a[0], a[1], a[2], a[3]).Pair() })
			return array, pos
		}, append(b.words(subject), b.words(state)...)...)
	a, pos := next, b.add(hir.Value{Op: hir.OpSecond}, next)
	b.fork(b.test(lir.Ne, a, 0), func() {
		b.fork(b.test(lir.Lt, pos, 0), func() { b.goTo(in.Target) }, func() {
			b.define(b.copyOf(b.dereferenced(b.fetch(b.arriveAt(a, pos), profile.Any|profile.Ref))))
		})
	}, b.generic)
	return true
}

// arriveAt defines the loop's key, if it has one, and gives the element.
func (b *builder) arriveAt(a, pos *hir.Value) cell {
	inHash := b.test(lir.Ne, b.hashLen(a), 0)
	entry := b.entryAt(a, pos, inHash)
	if b.in.Ext == 1 {
		b.set(b.index(b.in.Dst)+1, b.copyOf(b.keyAt(entry, pos, inHash)))
	}
	return element(entry)
}

func (b *builder) entryAt(a, pos *hir.Value, inHash hir.Test) *hir.Value {
	return b.position(a, pos, b.choose(inHash, b.int(value.BucketSize/8), b.int(value.Size/8)))
}

func (b *builder) keyAt(entry, pos *hir.Value, inHash hir.Test) val {
	if holds, known := inHash.Decide(); known && !holds {
		return b.intVal(pos)
	}
	return b.pair(b.macroWithExit(hir.Macro{Name: "key", Reads: hir.Headers, Pure: true}, nil, func(e emitter, a operands, _ lir.Label) (bits, tag lir.Operand) {
		bits, tag = e.Load(a[1]), e.Load(lir.Imm(value.TagInt))
		e.If(lir.Ne, a[2], lir.Imm(0), func() {
			stored := e.BucketKey(a[0])
			e.Move(bits, stored.Bits)
			e.Move(tag, stored.Tag)
		})
		return bits, tag
	}, entry, pos, b.truthValue(inHash)), text)
}
