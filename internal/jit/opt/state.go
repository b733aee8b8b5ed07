package opt

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

type typ = profile.Type

// val is a PHP value and what is known of it.
type val struct {
	bits, tag *hir.Value // bits may be of the float class only if the type is just float
	facts
	typ typ
}

// facts hold if the value has the type that they are about.
type facts struct {
	class  *vm.Class // an object's exact class
	isa    *vm.Name  // a class that it is an instance of
	fn     *vm.Func  // a closure's function
	alias  hir.Alias // what a pointer points to
	frozen bool      // a string or an array is not counted
}

func (v val) counted() bool {
	return v.typ.May(profile.Counted) && !(v.frozen && !v.typ.May(profile.Counted&^(profile.String|profile.Array)))
}

// slot is one 16-byte slot of the frames, which overlap as they do at run time. A
// call's header takes four: its function, receiver, closure and flags. A slot of
// no type is dead.
type slot struct {
	val
	lazy     bool // the value is only in the frame, and has no SSA values yet
	inFrame  bool // the frame has the value; of an inlined call's header, that traces can read it
	borrowed bool // it holds no count; see count.go
	sole     bool // it holds the only count of its array
	saved    bool // the generator's saved frame has the value too
	header   bool // it starts a header; if it is lazy too, the whole header is in the frame
}

// The slots of a header.
const (
	calleeSlot = iota
	receiverSlot
	closureSlot
	flagsSlot
)

type state []slot

// spareSlots is room past the frames, for a value on its way.
const spareSlots = 1

func (b *builder) cloneState(s state) state { return b.states.Clone(s, spareSlots) }

// edge is control on its way somewhere, in a block that is still open.
type edge struct {
	block *hir.Block
	slots state
}

func (b *builder) suspend() edge {
	e := b.edge
	b.edge = edge{}
	return e
}

func (b *builder) resume(e edge) { b.edge, b.snapshot = e, nil }

// index gives the slot of an operand of the current frame.
func (b *builder) index(o bytecode.Operand) int { return b.frame.local(o.Index()) }

func (b *builder) set(i int, s slot) { b.slots[i], b.snapshot = s, nil }

func (b *builder) int(n int64) *hir.Value { return b.g.Int(n) }

func address[T any](b *builder, p *T) *hir.Value { return b.int(int64(value.Address(p))) }

func (b *builder) typed(bits *hir.Value, t typ) val {
	return val{bits: bits, tag: b.int(int64(t.Tags())), typ: t}
}

func (b *builder) constant(v value.Value) val {
	t := profile.Of(v.Tag())
	c := b.typed(b.int(0), t)
	if v.IsFloat() {
		c.bits = b.g.Float(v.Float())
	} else if t.May(profile.Payload) {
		c.bits, c.frozen = b.int(v.Int()), true
	}
	return c
}

func (b *builder) undefined() slot { return slot{val: b.constant(value.Undef)} }

// tagOf gives a constant where the type is known.
func (b *builder) tagOf(v val) *hir.Value {
	if v.typ.Single() {
		return b.int(int64(v.typ.Tags()))
	}
	return v.tag
}

// cell is the address of a value in memory.
type cell struct {
	base   *hir.Value
	offset int
	alias  hir.Alias
}

func (b *builder) frameCell(i int) cell { return cell{b.g.Frame, i * value.Size, hir.Frames} }

// fetch loads a value that is known to be of the types t.
func (b *builder) fetch(c cell, t typ) val {
	v := b.typed(b.int(0), t)
	if !t.Single() {
		v.tag = b.load(c.base, c.offset+int(value.OffTag), 4, c.alias.Tags())
	}
	if t.May(profile.Payload) {
		v.bits = b.add(hir.Value{Op: hir.OpLoad, Aux: int64(c.offset), Width: 8, Alias: c.alias, Float: t == profile.Float}, c.base)
	}
	return v
}

// write stores a value over one of the types old, without counting.
func (b *builder) write(c cell, v val, old typ) {
	if v.typ.May(profile.Payload) {
		b.store(c.base, c.offset, 8, c.alias, v.bits)
	}
	if old != v.typ || !old.Single() {
		b.store(c.base, c.offset+int(value.OffTag), 4, c.alias.Tags(), b.tagOf(v))
	}
}

// get gives a slot's value, loading it if need be.
func (b *builder) get(i int) val {
	s := &b.slots[i]
	if s.lazy {
		loaded := b.fetch(b.frameCell(i), s.typ)
		s.bits, s.tag, s.lazy = loaded.bits, loaded.tag, false
	}
	return s.val
}

// flush brings the frame's copy of a slot up to date.
func (b *builder) flush(i int) {
	if s := &b.slots[i]; !s.inFrame {
		b.write(b.frameCell(i), s.val, 0)
		s.inFrame, b.snapshot = true, nil
	}
}

// surrender leaves a slot, with its count, in the frame.
func (b *builder) surrender(i int) {
	b.own(i)
	b.flush(i)
}

func unknown(t typ) slot { return slot{val: val{typ: t}, lazy: true, inFrame: true} }

// refine applies what has been learnt of a value to each slot that holds it.
func (b *builder) refine(v val) val {
	for i := range b.slots {
		s := &b.slots[i]
		if s.lazy || s.typ == 0 || s.bits != v.bits || s.tag != v.tag || s.header {
			continue
		}
		if s.typ.May(v.typ) {
			s.typ &= v.typ
		}
		if v.class != nil {
			s.class = v.class
		}
		if v.isa != nil {
			s.isa = v.isa
		}
		if v.fn != nil {
			s.fn = v.fn
		}
	}
	return v
}

// learn narrows the slots whose tag a test is about, given that it holds.
func (b *builder) learn(t hir.Test) {
	if !t.Y.IsConst() || t.X.IsConst() || t.Cond&lir.W32 == 0 {
		return
	}
	var types typ
	switch mask := typ(t.Y.Aux); t.Cond &^ lir.W32 {
	case lir.Eq:
		types = profile.Of(value.Tag(mask))
	case lir.Ne:
		types = ^profile.Of(value.Tag(mask))
	case lir.TestNonZero:
		types = mask
	case lir.TestZero:
		types = ^mask
	default:
		return
	}
	for i := range b.slots {
		if s := &b.slots[i]; s.tag == t.X && !s.lazy && s.typ.May(types) {
			s.typ &= types
		}
	}
}

// meet keeps the facts that two values share.
func (v val) meet(w val) facts {
	keep := func(about typ) (ours, theirs bool) { return v.typ.May(about), w.typ.May(about) }
	f := v.facts
	switch ours, theirs := keep(profile.Object); {
	case !ours:
		f.class, f.isa, f.fn = w.class, w.isa, w.fn
	case theirs:
		f.class, f.isa, f.fn = same(f.class, w.class), same(f.isa, w.isa), same(f.fn, w.fn)
	}
	ours, theirs := keep(profile.String | profile.Array)
	f.frozen = (v.frozen || !ours) && (w.frozen || !theirs)
	f.alias |= w.alias
	return f
}

func same[T any](a, b *T) *T {
	if a != b {
		return nil
	}
	return a
}

// merge joins edges into one.
func (b *builder) merge(edges []edge) {
	if len(edges) == 1 {
		b.resume(edges[0])
		return
	}
	joined := edge{b.g.NewBlock(), b.cloneState(edges[0].slots)}
	joined.block.Cold = !slices.ContainsFunc(edges, func(e edge) bool { return !e.block.Cold })
	slices.Reverse(edges) // the latest can fall through
	for i := range joined.slots {
		joined.slots[i] = b.mergeSlot(joined.block, edges, i)
	}
	for _, e := range edges {
		b.g.Close(e.block, hir.Jump, joined.block)
	}
	b.resume(joined)
}

func (b *builder) mergeSlot(block *hir.Block, edges []edge, i int) slot {
	s := edges[0].slots[i]
	alike, anyLazy, owned, borrowed := true, false, false, false
	for _, e := range edges {
		other := &e.slots[i]
		if other.typ == 0 {
			return slot{}
		}
		alike = alike && other.bits == s.bits && other.tag == s.tag
		anyLazy = anyLazy || other.lazy
		owned, borrowed = owned || other.counted() && !other.borrowed, borrowed || other.counted() && other.borrowed
		s.facts = s.meet(other.val)
		s.saved = s.saved && other.saved
		s.typ, s.inFrame, s.sole = s.typ|other.typ, s.inFrame && other.inFrame, s.sole && other.sole
	}
	s.lazy = anyLazy && s.inFrame
	s.borrowed = borrowed && !owned && !s.lazy
	for _, e := range edges {
		if b.resume(e); !s.borrowed {
			b.own(i)
		}
	}
	if s.lazy {
		s.bits, s.tag = nil, nil
	} else if !alike || anyLazy {
		s.val = b.newPhis(block, s.val)
		for _, e := range edges {
			b.resume(e)
			b.feed(block, s.val, b.get(i))
		}
	}
	return s
}

// newPhis gives v with phis for the words that its type leaves open.
func (b *builder) newPhis(block *hir.Block, v val) val {
	v.bits, v.tag = b.int(0), b.int(int64(v.typ.Tags()))
	if v.typ.May(profile.Payload) {
		v.bits = b.g.NewPhi(block, v.typ == profile.Float)
	}
	if !v.typ.Single() {
		v.tag = b.g.NewPhi(block, false)
	}
	return v
}

// feed gives the phis of a value their argument for the current edge.
func (b *builder) feed(block *hir.Block, phis, v val) {
	if phis.bits.Block == block {
		phis.bits.Args = append(phis.bits.Args, b.bitcast(v.bits, phis.bits.Float))
	}
	if phis.tag.Block == block {
		phis.tag.Args = append(phis.tag.Args, b.tagOf(v))
	}
}
