package fast

import (
	"github.com/tusker-php/tusker/internal/heap"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// The fields of an array.
func ListLen(a lir.Operand) lir.Operand    { return lir.Mem(a, value.OffArrayListLen).U32() }
func HashLen(a lir.Operand) lir.Operand    { return lir.Mem(a, value.OffArrayHashLen).U32() }
func ArrayData(a lir.Operand) lir.Operand  { return lir.Mem(a, value.OffArrayData) }
func arrayHoles(a lir.Operand) lir.Operand { return lir.Mem(a, value.OffArrayHoles).U32() }
func arrayRoom(a lir.Operand) lir.Operand  { return lir.Mem(a, value.OffArrayRoom).U32() }
func arraySize(a lir.Operand) lir.Operand  { return lir.Mem(a, value.OffArraySize).I32() }

// ArrayLen gives the number of elements.
func (e *Emitter) ArrayLen(a lir.Operand) lir.Operand {
	return e.Sub(e.Add(ListLen(a), HashLen(a)), arrayHoles(a))
}

// ListSlot gives the address of a list's element.
func (e *Emitter) ListSlot(a, i lir.Operand) lir.Operand {
	if i.IsImm() {
		return e.Add(ArrayData(a), lir.Imm(i.Value()*value.Size))
	}
	return e.Add(e.Shl(i, lir.Imm(4)), ArrayData(a))
}

// FindInt gives the address of an element, which is undefined if it is missing.
// It calls beyond, if not nil, on the path for keys that are not within a list.
func (e *Emitter) FindInt(a, key lir.Operand, beyond func()) lir.Operand {
	outside, done := e.NewLabel(), e.NewLabel()
	e.Branch(lir.AboveEq, key, ListLen(a), outside)
	slot := e.ListSlot(a, key)
	e.Detour(outside, done, func() {
		if beyond != nil {
			beyond()
		}
		e.Move(slot, e.CallStub(e.Stubs.findInt, a, key).Int())
	})
	e.Bind(done)
	return slot
}

// constKey gives the string of a constant key that does not spell an int.
func constKey(key lir.Operand) *value.String {
	if !key.IsImm() {
		return nil
	}
	s := value.At[value.String](uintptr(key.Value()))
	return vm.OrNil[value.String](s.Key(), value.TagString)
}

// FindKey is FindInt for a string. With probe, a constant key's first probe is inline.
func (e *Emitter) FindKey(a, key lir.Operand, probe bool) lir.Operand {
	s := constKey(key)
	switch {
	case s == nil:
		return e.CallStub(e.Stubs.findKey, a, key).Int()
	case !probe:
		return e.CallStub(e.Stubs.FindString, a, key).Int()
	}
	return e.probeFirst(a, s, e.Stubs.FindString)
}

// FindName is FindKey for a property's name, in which "1" is not 1.
func (e *Emitter) FindName(a, name lir.Operand) lir.Operand {
	if s := constKey(name); s != nil {
		return e.probeFirst(a, s, e.Stubs.FindString)
	}
	return e.CallStub(e.Stubs.FindString, a, name).Int()
}

// probeFirst tries the head of the key's chain, and leaves the rest to a stub.
func (e *Emitter) probeFirst(a lir.Operand, key *value.String, stub lir.Operand) lir.Operand {
	miss, done := e.NewLabel(), e.NewLabel()
	size, data, name := e.Load(arraySize(a)), e.Load(ArrayData(a)), e.Load(Address(key))
	e.Branch(lir.Ge, size, zero, miss)
	link := e.Load(lir.MemIndex(data, e.Or(size, lir.Imm(int32(key.Hash()))), 4, 0).U32())
	e.Branch(lir.Eq, link, zero, miss)
	slot := e.Lea(lir.MemIndex(data, link, 8, -value.BucketSize))
	e.Branch(lir.Ne, lir.Mem(slot, value.OffBucketKey), name, miss)
	e.Branch(lir.Ge|lir.W32, lir.Mem(slot, value.OffBucketHash).I32(), zero, miss)
	e.Detour(miss, done, func() { e.Move(slot, e.CallStub(stub, a, name).Int()) })
	e.Bind(done)
	return slot
}

func (e *Emitter) chain(a, hash lir.Operand) lir.Operand {
	return lir.MemIndex(e.Load(ArrayData(a)), e.Or(e.SignExtend(hash, 4), arraySize(a)), 4, 0).U32()
}

// walkChain calls match for each bucket with the hash, and falls through at the end.
func (e *Emitter) walkChain(a, hash lir.Operand, match func(bucket lir.Operand)) {
	link, done := e.Load(e.chain(a, hash)), e.NewLabel()
	e.Branch(lir.Eq, link, zero, done)
	loop := e.Here()
	bucket := e.Lea(lir.MemIndex(e.Load(ArrayData(a)), link, 8, -value.BucketSize))
	e.If(lir.Eq|lir.W32, lir.Mem(bucket, value.OffBucketHash).U32(), hash, func() { match(bucket) })
	e.Move(link, lir.Mem(bucket, value.OffBucketNext).U32())
	e.Branch(lir.Ne, link, zero, loop)
	e.Bind(done)
}

func (e *Emitter) hashOf(s lir.Operand) lir.Operand {
	hash := e.Load(stringHash(s))
	e.Rarely(lir.Ge|lir.W32, hash, zero, func() { e.Move(hash, e.CallStub(e.Stubs.hash, s).Int()) })
	return hash
}

func (e *Emitter) returnIfString(a, key, hash lir.Operand) {
	e.walkChain(a, hash, func(bucket lir.Operand) {
		other := lir.Mem(bucket, value.OffBucketKey)
		e.returnIf(lir.Eq, other, key, bucket)
		e.returnIf(lir.Ne, e.EqualStrings(other, key), zero, bucket)
	})
}

func (e *Emitter) findStringStub() {
	a, key := e.Param(), e.Param()
	e.If(lir.Ne, HashLen(a), zero, func() { e.returnIfString(a, key, e.hashOf(key)) })
	e.Return(e.Stubs.Missing)
}

func (e *Emitter) hashInt(key lir.Operand) lir.Operand {
	return e.And(e.mix(e.Xor(key, lir.Imm(value.Seeds[0]))), lir.Imm(value.StringHashBit-1))
}

func (e *Emitter) returnIfInt(a, key, hash lir.Operand) {
	e.walkChain(a, hash, func(bucket lir.Operand) { e.returnIf(lir.Eq, lir.Mem(bucket, value.OffBucketKey), key, bucket) })
}

func (e *Emitter) findIntStub() {
	a, key := e.Param(), e.Param()
	e.If(lir.Ne, HashLen(a), zero, func() { e.returnIfInt(a, key, e.hashInt(key)) })
	e.Return(e.Stubs.Missing)
}

// ifMaybeInt emits body, out of line, for a key that starts like an int. The
// first byte of an empty string is arbitrary, which does no harm.
func (e *Emitter) ifMaybeInt(key lir.Operand, body func()) {
	e.Rarely(lir.BelowEq, e.Sub(StringByte(key, zero), lir.Imm('-')), lir.Imm('9'-'-'), body)
}

func (e *Emitter) findKeyStub() {
	a, key := e.Param(), e.Param()
	e.ifMaybeInt(key, func() {
		slot := e.CallGo(Go(goFind), a, key).Int()
		e.Return(e.Select(lir.Eq, slot, zero, e.Stubs.Missing, slot))
	})
	e.If(lir.Ne, HashLen(a), zero, func() { e.returnIfString(a, key, e.hashOf(key)) })
	e.Return(e.Stubs.Missing)
}

func goFind(a *value.Array, key *value.String) *value.Value { return a.Find(key.Key()) }

// SlotByInt gives the address of an element of a unique array, adding it as null
// if it is missing. It calls beyond as FindInt does, and also for a hole.
func (e *Emitter) SlotByInt(a, key lir.Operand, beyond func()) lir.Operand {
	outside, done := e.NewLabel(), e.NewLabel()
	e.Branch(lir.AboveEq, key, ListLen(a), outside)
	slot := e.ListSlot(a, key)
	e.Branch(lir.Eq, TagAt(lir.Mem(slot, 0)), zero, outside)
	e.Detour(outside, done, func() {
		if beyond != nil {
			beyond()
		}
		e.Move(slot, e.CallStub(e.Stubs.slotInt, a, key).Int())
	})
	e.Bind(done)
	return slot
}

// SlotByKey is SlotByInt for a string; probe is as for FindKey.
func (e *Emitter) SlotByKey(a, key lir.Operand, probe bool) lir.Operand {
	if s := constKey(key); s != nil && probe {
		return e.probeFirst(a, s, e.Stubs.slotKey)
	}
	return e.CallStub(e.Stubs.slotKey, a, key).Int()
}

// addBucket adds a null under a new key if the hash has room, and returns it.
func (e *Emitter) addBucket(a, hash lir.Operand, key Val, full lir.Label) {
	n := e.Load(HashLen(a))
	e.Branch(lir.Ge, e.Lea(lir.MemIndex(e.Load(arraySize(a)), n, 2, 0)), zero, full)
	bucket, chain := e.Add(e.Shl(n, lir.Imm(5)), ArrayData(a)), e.chain(a, hash)
	e.Update(lir.Add, n, one)
	e.Move(HashLen(a), n)
	e.Move(TagAt(lir.Mem(bucket, 0)), lir.Imm(value.TagNull))
	e.Move(lir.Mem(bucket, value.OffBucketKey), key.Bits)
	e.Move(lir.Mem(bucket, value.OffBucketHash).U32(), hash)
	e.Move(lir.Mem(bucket, value.OffBucketNext).U32(), chain)
	e.Move(chain, e.Mul(n, lir.Imm(value.LinkUnit)))
	e.Retain(key)
	if next := lir.Mem(a, value.OffArrayNext); key.Type == profile.Int {
		e.If(lir.Ge, key.Bits, next, func() { e.Move(next, e.Add(key.Bits, one)) })
	}
	e.Return(bucket)
}

func (e *Emitter) slotInGo(l lir.Label, a lir.Operand, key Val) {
	e.Cold(func() {
		e.Bind(l)
		e.Return(e.callGo(Go(goSlot), a, key.Bits, key.Tag).Int())
	})
}

func goSlot(m *vm.VM, f uintptr, a *value.Array, key value.Value) *value.Value {
	if key.IsString() {
		key = key.Str().Key()
	}
	m.MachineFrame = f
	slot := m.Slot(a, key)
	m.MachineFrame = 0
	return slot
}

const (
	NewListRoom = 10 // elements that NewEmptyArray has room for
	smallHash   = -8 // the size field of the hash that fits in the same block
)

func (e *Emitter) slotKeyStub() {
	a, key, hard := e.Param(), e.Param(), e.NewLabel()
	e.ifMaybeInt(key, func() { e.Jump(hard) })
	e.If(lir.Ge, arraySize(a), zero, func() { // a list that has just been made turns into a hash in place
		e.Branch(lir.Ne, ListLen(a), zero, hard)
		e.Branch(lir.Ne, lir.Mem(a, value.OffArrayFlags).U16(), zero, hard)
		e.Branch(lir.Lt, arraySize(a), lir.Imm(NewListRoom), hard)
		e.Move(arraySize(a), lir.Imm(smallHash))
		e.Move(arrayRoom(a), zero)
		for at := 0; at < -smallHash*4; at += 8 {
			e.Move(lir.Mem(a, value.ArrayHeader+at), zero)
		}
		e.Move(ArrayData(a), e.Add(a, lir.Imm(value.ArrayHeader-smallHash*4)))
	})
	hash := e.hashOf(key)
	e.returnIfString(a, key, hash)
	e.addBucket(a, hash, Typed(key, profile.String), hard)
	e.slotInGo(hard, a, Typed(key, profile.String))
}

func (e *Emitter) slotIntStub() {
	a, key, hard := e.Param(), e.Param(), e.NewLabel()
	e.If(lir.Ge, arraySize(a), zero, func() {
		e.Branch(lir.Ne, key, ListLen(a), hard)
		e.Branch(lir.AboveEq, key, arrayRoom(a), hard)
		e.Move(ListLen(a), e.Add(key, one))
		slot := e.ListSlot(a, key)
		e.Move(TagAt(lir.Mem(slot, 0)), lir.Imm(value.TagNull))
		e.Return(slot)
	})
	hash := e.hashInt(key)
	e.returnIfInt(a, key, hash)
	e.Branch(lir.Eq, key, lir.Imm(int64(1<<63-1)), hard)
	e.addBucket(a, hash, Typed(key, profile.Int), hard)
	e.slotInGo(hard, a, Typed(key, profile.Int))
}

// AppendSlot adds an element to a unique array, for the caller to fill, and gives
// its address. It goes to occupied if the last int is in use, and calls growing on
// the path that may allocate.
func (e *Emitter) AppendSlot(a lir.Operand, occupied lir.Label, growing func()) lir.Operand {
	full, done := e.NewLabel(), e.NewLabel()
	n := e.Load(ListLen(a))
	e.Branch(lir.AboveEq|lir.W32, n, arrayRoom(a), full)
	e.Move(ListLen(a), e.Add(n, one))
	slot := e.ListSlot(a, n)
	e.Detour(full, done, func() {
		growing()
		e.Move(slot, e.CallStub(e.Stubs.appendSlot, a).Int())
		e.Branch(lir.Eq, slot, zero, occupied)
	})
	e.Bind(done)
	return slot
}

func (e *Emitter) appendSlotStub() { e.Return(e.callGo(Go(goAppendSlot), e.Param()).Int()) }

func goAppendSlot(m *vm.VM, f uintptr, a *value.Array) *value.Value {
	m.MachineFrame = f
	slot := m.AppendSlot(a)
	m.MachineFrame = 0
	return slot
}

// Separate takes an array whose count is not one and gives a unique copy.
func (e *Emitter) Separate(a lir.Operand) lir.Operand { return e.CallStub(e.Stubs.separate, a).Int() }

// initHeader fills in a new array whose vector is in its own block. Two words
// pair up the 32-bit fields.
func (e *Emitter) initHeader(a, block, listLen, size lir.Operand) {
	e.Move(lir.Mem(a, 0), e.Or(e.Shl(block, lir.Imm(8*value.OffArrayBlock)), one))
	e.Move(ListLen(a), listLen)
	e.Move(arrayRoom(a), size)
	e.Move(ArrayData(a), e.Add(a, lir.Imm(value.ArrayHeader)))
	e.Move(lir.Mem(a, value.OffArrayHashLen), zero) // and no holes
	e.Move(lir.Mem(a, value.OffArraySize), size)    // and the pointer at the start
	e.Move(lir.Mem(a, value.OffArrayNext), lir.Imm(value.NoNextKey))
}

// MaxInlineList is the most elements for NewList.
const MaxInlineList = (heap.MaxLinear - value.ArrayHeader) / value.Size

// NewList gives a list with the given room, whose first n elements the caller fills.
func (e *Emitter) NewList(n, room int) lir.Operand {
	block := lir.Imm(value.ArrayHeader + room*value.Size)
	a := e.Alloc(block)
	e.initHeader(a, block, lir.Imm(n), lir.Imm(room))
	return a
}

// MoveToList gives a list that takes over n values from an address, for n from 1 to MaxInlineList.
func (e *Emitter) MoveToList(from, n lir.Operand) lir.Operand {
	bytes := e.Shl(n, lir.Imm(4))
	block := e.Add(bytes, lir.Imm(value.ArrayHeader))
	a := e.Alloc(block)
	e.initHeader(a, block, n, n)
	e.forEach(zero, bytes, value.Size, func(i lir.Operand) {
		e.Store(lir.MemIndex(a, i, 1, value.ArrayHeader), e.Loaded(At(lir.MemIndex(from, i, 1, 0), profile.Variable)))
	})
	return a
}

// NewEmptyArray gives an array for a script to fill, with any kind of keys.
func (e *Emitter) NewEmptyArray() lir.Operand { return e.NewList(0, NewListRoom) }

func (e *Emitter) separateStub() {
	a, hard := e.Param(), e.NewLabel()
	n := e.Load(ListLen(a))
	e.If(lir.Eq, a, Address(value.EmptyArray()), func() { e.Return(e.NewEmptyArray()) })
	e.Branch(lir.Above, n, lir.Imm(MaxInlineList), hard)
	e.Branch(lir.Le, arraySize(a), zero, hard)
	e.Branch(lir.Gt, lir.Mem(a, value.OffArrayNext), zero, hard)
	e.Branch(lir.Ne, e.Or(e.Or(arrayHoles(a), lir.Mem(a, value.OffArrayPointer).U32()), e.And(lir.Mem(a, value.OffArrayFlags).U16(), lir.Imm(^value.ArrayOutside))), zero, hard)
	from, bytes := e.Load(ArrayData(a)), e.Shl(n, lir.Imm(4))
	e.ifAnyRef(from, bytes, hard)
	room := e.Select(lir.Below, n, lir.Imm(8), lir.Imm(8), n)
	block := e.Add(e.Shl(room, lir.Imm(4)), lir.Imm(value.ArrayHeader))
	copied := e.Alloc(block)
	e.initHeader(copied, block, n, room)
	e.copyValues(copied, value.ArrayHeader, from, bytes)
	e.If(lir.Gt|lir.W32, Count(a), zero, func() { e.Update(lir.Sub, Count(a), one) })
	e.Return(copied)
	e.Cold(func() {
		e.Bind(hard)
		e.Return(e.callGo(Go(goSeparate), a).Int())
	})
}

// ifAnyRef goes to l if a reference is among the values in so many bytes.
func (e *Emitter) ifAnyRef(from, bytes lir.Operand, l lir.Label) {
	tags := e.Load(zero)
	e.forEach(zero, bytes, value.Size, func(i lir.Operand) { e.Update(lir.Or, tags, TagAt(lir.MemIndex(from, i, 1, 0))) })
	e.Branch(lir.TestNonZero, tags, lir.Imm(value.TagRef), l)
}

// copyValues copies the values in so many bytes, none of them a reference, and counts them.
func (e *Emitter) copyValues(to lir.Operand, offset int, from, bytes lir.Operand) {
	e.forEach(zero, bytes, value.Size, func(i lir.Operand) {
		v := e.Loaded(At(lir.MemIndex(from, i, 1, 0), profile.Any))
		e.Store(lir.MemIndex(to, i, 1, offset), v)
		e.Retain(v)
	})
}

// NotVector is zero if an array's keys are 0, 1, 2 and so on, up to its next one.
func (e *Emitter) NotVector(a lir.Operand) lir.Operand {
	return e.Or(lir.Mem(a, value.OffArrayHashLen), e.Set(lir.Gt, lir.Mem(a, value.OffArrayNext), zero)) // with the holes
}

// Spread takes a list and makes its elements the arguments of the frame at FP. It goes to
// hard, having done nothing, for any other array, and where the stack is short.
func (e *Emitter) Spread(a lir.Operand, hard lir.Label) {
	e.Branch(lir.Ne, lir.Mem(a, value.OffArrayHashLen), zero, hard) // or holes
	e.Branch(lir.TestNonZero, lir.Mem(a, value.OffArrayFlags).U16(), lir.Imm(0xFFFF&^value.ArrayOutside), hard)
	n, from := e.Load(ListLen(a)), e.Load(ArrayData(a))
	bytes := e.Shl(n, lir.Imm(4))
	e.Branch(lir.Above, e.Lea(lir.MemIndex(lir.FP, bytes, 1, vm.FrameHeader)), Field(vm.OffStackLimit), hard)
	e.ifAnyRef(from, bytes, hard)
	e.copyValues(lir.FP, vm.FrameHeader, from, bytes)
	e.Move(lir.Mem(lir.FP, vm.OffFrameNumArgs).U32(), n)
	e.Release(Typed(a, profile.Array), 0) // which frees no element
}

func goSeparate(m *vm.VM, f uintptr, a *value.Array) *value.Array {
	slot := a.Value()
	m.MachineFrame = f
	a = m.Writable(&slot)
	m.MachineFrame = 0
	return a
}

// Literal describes an array literal that is small enough to build inline.
type Literal struct {
	template *value.Array
	index    int // bytes of a hash's index
	block    int
}

// NewLiteral plans the array with a frozen template's keys, if it can.
func NewLiteral(template *value.Array) (Literal, bool) {
	l := Literal{template: template}
	if _, isList := template.Vector(); isList {
		return l, template.Len() <= MaxInlineList
	}
	size := int(*value.At[int32](value.Address(template) + uintptr(value.OffArraySize)))
	l.index = -size * 4
	l.block = value.ArrayHeader + l.index - size/2*value.BucketSize
	return l, size < 0 && l.block <= heap.MaxLinear && template.Len() == template.End()
}

// Offset is that of an element from the array.
func (l Literal) Offset(i int) int {
	if l.block == 0 {
		return value.ArrayHeader + i*value.Size
	}
	return value.ArrayHeader + l.index + i*value.BucketSize
}

// NewLiteral gives the array, whose elements the caller fills.
func (e *Emitter) NewLiteral(l Literal) lir.Operand {
	n := l.template.Len()
	if l.block == 0 {
		return e.NewList(n, n)
	}
	a, from := e.Alloc(lir.Imm(l.block)), e.Load(Address(l.template))
	for at := 0; at < value.ArrayHeader+l.index; at += 16 { // a frozen array's vector follows its header too
		e.Copy16(lir.Mem(a, at), lir.Mem(from, at))
	}
	for i := range n {
		at := l.Offset(i) + int(value.OffBucketKey)
		e.Copy16(lir.Mem(a, at), lir.Mem(from, at))
	}
	e.Move(lir.Mem(a, 0), lir.Imm(int64(l.block)<<(8*value.OffArrayBlock)|1))
	e.Move(ArrayData(a), e.Add(a, lir.Imm(value.ArrayHeader+l.index)))
	return a
}

// BucketKey gives the key of a hash's element.
func (e *Emitter) BucketKey(bucket lir.Operand) Val {
	tag := e.Select(lir.Lt|lir.W32, lir.Mem(bucket, value.OffBucketHash).I32(), zero, lir.Imm(value.TagString), lir.Imm(value.TagInt))
	return Val{e.Load(lir.Mem(bucket, value.OffBucketKey)), tag, profile.Int | profile.String}
}

// Seek gives the first position from pos on that is no hole, or the end.
func (e *Emitter) Seek(a, pos lir.Operand) lir.Operand {
	result := e.Load(pos)
	e.Rarely(lir.Ne, arrayHoles(a), zero, func() { e.Move(result, e.CallStub(e.Stubs.seek, a, result).Int()) })
	return result
}

func (e *Emitter) seekStub() {
	a, pos, found := e.Param(), e.Param(), e.NewLabel()
	shift := e.Select(lir.Lt, arraySize(a), zero, lir.Imm(5), lir.Imm(4))
	loop := e.Here()
	e.Branch(lir.AboveEq, pos, e.Add(ListLen(a), HashLen(a)), found)
	e.Branch(lir.Ne, TagAt(lir.Mem(e.Add(e.Shl(pos, shift), ArrayData(a)), 0)), zero, found)
	e.Update(lir.Add, pos, one)
	e.Jump(loop)
	e.Bind(found)
	e.Return(pos)
}

// Remove takes the element under an int or a string key out of a unique array, and
// gives its value, which is undefined if there was none.
func (e *Emitter) Remove(a lir.Operand, key Val) (bits, tag lir.Operand) {
	return e.CallGo(Go(goRemove), lir.Ctx, a, key.Bits, key.Tag).Pair()
}

func goRemove(m *vm.VM, a *value.Array, key value.Value) (bits, tag uint64) {
	if key.IsString() {
		key = key.Str().Key()
	}
	slot := a.Find(key)
	if slot == nil {
		return 0, 0
	}
	v := m.TakeAt(a, a.PositionOf(slot))
	return v.Bits(), uint64(v.Tag())
}
