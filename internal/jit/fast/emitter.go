// Package fast describes the runtime's common cases in LIR, once for both
// compilers and for every CPU: counting, allocation, arrays, strings and objects.
// Short paths are emitted inline; the rest are stubs that all code shares.
//
// Nothing here runs PHP code. Where freeing would have to, the value is left in
// the VM's pending list for the caller to finish through Go.
package fast

import (
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Emitter adds PHP's fast paths to a LIR builder.
type Emitter struct {
	*lir.Builder
	Stubs *Stubs
}

// Val is a PHP value in operands, and the types that it may have.
type Val struct {
	Bits, Tag lir.Operand
	Type      profile.Type
}

// Typed is a value of one known type.
func Typed(bits lir.Operand, t profile.Type) Val { return Val{bits, lir.Imm(t.Tags()), t} }

// Const is a frozen value.
func Const(v value.Value) Val { return Typed(lir.Imm(v.Bits()), profile.Of(v.Tag())) }

// At is the value in the slot at mem, not yet loaded.
func At(mem lir.Operand, t profile.Type) Val { return Val{mem, TagAt(mem), t} }

// TagAt is the tag of the slot at mem.
func TagAt(mem lir.Operand) lir.Operand { return mem.Offset(int(value.OffTag)).U32() }

// SlotOffset is the offset of a slot from its frame.
func SlotOffset(i int) int { return vm.FrameHeader + i*value.Size }

// Field is the word of the VM at an offset.
func Field(offset int32) lir.Operand { return lir.Mem(lir.Ctx, offset) }

func heapField(offset int32) lir.Operand { return Field(vm.OffHeap + offset) }

// Pending is nonzero while frees wait for Go.
func Pending() lir.Operand { return Field(vm.OffPendingCount) }

// Address is a constant that points to a record.
func Address[T any](p *T) lir.Operand { return lir.Imm(value.Address(p)) }

// Loaded puts a value in registers.
func (e *Emitter) Loaded(v Val) Val {
	if v.Bits.IsMem() {
		v.Bits = e.Load(v.Bits)
	}
	if v.Tag.IsMem() {
		v.Tag = e.Load(v.Tag)
	}
	return v
}

// Store writes a value to the slot at mem, without counting.
func (e *Emitter) Store(mem lir.Operand, v Val) {
	if v.Type.May(profile.Payload) {
		e.Move(mem, v.Bits)
	}
	e.Move(TagAt(mem), v.Tag)
}

// TypeTest gives the condition and mask that test a tag, known to be of the types
// have, for the types want.
func TypeTest(have, want profile.Type) (lir.Cond, value.Tag) {
	switch want &= have; {
	case want.Single():
		return lir.Eq, want.Tags()
	case want.May(profile.Undef):
		return lir.TestZero, (have &^ want).Tags()
	}
	return lir.TestNonZero, want.Tags()
}

// Unless goes to l if the value's type is not in want, and gives it narrowed.
func (e *Emitter) Unless(v Val, want profile.Type, l lir.Label) Val {
	switch {
	case v.Type.In(want):
		return v
	case !v.Type.May(want):
		e.Jump(l)
		e.Here()
		return Val{v.Bits, v.Tag, want}
	}
	cond, mask := TypeTest(v.Type, want)
	e.Branch(cond.Not()|lir.W32, v.Tag, lir.Imm(mask), l)
	if v.Type &= want; v.Type.Single() {
		v.Tag = lir.Imm(v.Type.Tags())
	}
	return v
}

// If emits body, to run if the condition holds.
func (e *Emitter) If(c lir.Cond, x, y lir.Operand, body func()) {
	skip := e.NewLabel()
	e.Branch(c.Not(), x, y, skip)
	body()
	e.Bind(skip)
}

// Rarely is If with the body out of line.
func (e *Emitter) Rarely(c lir.Cond, x, y lir.Operand, body func()) {
	rare, back := e.NewLabel(), e.NewLabel()
	e.Branch(c, x, y, rare)
	e.Detour(rare, back, body)
	e.Bind(back)
}

// Detour emits body out of line, from one label to another.
func (e *Emitter) Detour(from, to lir.Label, body func()) {
	open := e.BeginCold()
	e.Bind(from)
	if body(); e.Open() {
		e.Jump(to)
	}
	e.EndCold(open)
}

// Count is the reference count of a counted value.
func Count(p lir.Operand) lir.Operand { return lir.Mem(p, 0).I32() }

// Freezable is the types whose count may be negative.
const Freezable = profile.String | profile.Array

var zero, one = lir.Imm(0), lir.Imm(1)

// Retain adds a count.
func (e *Emitter) Retain(v Val) {
	if !v.Type.May(profile.Counted) || v.Bits.IsImm() {
		return
	}
	skip := e.NewLabel()
	e.Unless(v, profile.Counted, skip)
	count := Count(e.Reg(v.Bits))
	if v.Type.May(Freezable) {
		e.Branch(lir.Lt|lir.W32, count, zero, skip)
	}
	e.Update(lir.Add, count, one)
	e.Bind(skip)
}

// Release drops a count inline. If that leaves frees pending it goes to pending,
// which may be zero for a string.
func (e *Emitter) Release(v Val, pending lir.Label) {
	if !v.Type.May(profile.Counted) || v.Bits.IsImm() {
		return
	}
	done, last := e.NewLabel(), e.NewLabel()
	v = e.Unless(v, profile.Counted, done)
	p := e.Reg(v.Bits)
	count := e.Load(Count(p).U32())
	e.Branch(lir.Eq|lir.W32, count, one, last)
	if v.Type.May(Freezable) {
		e.Branch(lir.Lt|lir.W32, count, one, done)
	}
	e.Move(Count(p), e.Sub(count, one))
	e.Detour(last, done, func() {
		switch v.Type {
		case profile.String:
			e.CallStub(e.Stubs.freeString, p)
			return
		case profile.Object:
			e.CallStub(e.Stubs.freeObject, p, zero)
		case profile.Array:
			e.CallStub(e.Stubs.freeArray, p, zero)
		default:
			e.CallStub(e.Stubs.free, p, v.Tag)
		}
		if pending != 0 {
			e.Branch(lir.Ne, Pending(), zero, pending)
		}
	})
	e.Bind(done)
}

// Truth gives 0 or 1 for (bool), or 2 where only Go can tell.
func (e *Emitter) Truth(v Val) lir.Operand { return e.CallStub(e.Stubs.truth, v.Bits, v.Tag).Int() }

// Identical gives 0 or 1 for ===, or 2 where only Go can tell.
func (e *Emitter) Identical(a, b Val) lir.Operand {
	return e.CallStub(e.Stubs.identical, a.Bits, a.Tag, b.Bits, b.Tag).Int()
}

// Unknown is the answer of Truth and Identical that only Go can improve.
var Unknown = lir.Imm(2)

// BoolTag gives the tag for a bool that is 0 or 1.
func (e *Emitter) BoolTag(truth lir.Operand) lir.Operand {
	truth = e.Reg(truth)
	return e.Lea(lir.MemIndex(truth, truth, 1, int(value.TagFalse)))
}

// Slot is one of the VM's own words or values.
func (e *Emitter) Slot(s vm.Slot) lir.Operand { return lir.Mem(e.Load(Field(vm.OffSlots)), int32(s)) }

// Locate notes where the code is, in case an allocation that follows hits the
// memory limit: a pc of the frame, or a number that the compiler chose.
func (e *Emitter) Locate(where uint32) { e.Move(Field(vm.OffWhere).U32(), lir.Imm(where)) }

// Dereferenced loads a value, looking through any reference. On that path it
// calls found, if that is not nil.
func (e *Emitter) Dereferenced(v Val, found func()) Val {
	bits, tag := e.Load(v.Bits), e.Load(v.Tag)
	e.Rarely(lir.Eq|lir.W32, tag, lir.Imm(value.TagRef), func() {
		if found != nil {
			found()
		}
		e.Move(tag, TagAt(lir.Mem(bits, value.OffRefVal)))
		e.Move(bits, lir.Mem(bits, value.OffRefVal))
	})
	return Val{bits, tag, v.Type&^profile.Ref | profile.Any}
}
