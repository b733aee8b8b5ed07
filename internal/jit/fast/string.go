package fast

import (
	"encoding/binary"

	"github.com/tusker-php/tusker/internal/heap"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// A string's bytes are read a word at a time, which its block always has room
// for. Writing so needs copySlack bytes beyond the end.
const (
	copySlack   = 8
	maxIntBytes = 20
	longString  = 192 // from here on Go's copy is faster, call included
)

// StringLen is a string's length.
func StringLen(s lir.Operand) lir.Operand { return lir.Mem(s, value.OffStringLen) }

// StringByte is the byte at an index.
func StringByte(s, i lir.Operand) lir.Operand { return lir.MemIndex(s, i, 1, value.OffStringData).U8() }

func stringHash(s lir.Operand) lir.Operand { return lir.Mem(s, value.OffStringHash).U32() }

// Char gives the frozen string of one byte.
func (e *Emitter) Char(c lir.Operand) lir.Operand {
	return e.Add(e.Mul(c, lir.Imm(value.TinyStride)), Address(value.Char(0)))
}

// StringTruth gives 0 for "" and "0", else 1.
func (e *Emitter) StringTruth(s lir.Operand) lir.Operand {
	truth := e.Set(lir.Ne, StringLen(s), zero)
	e.If(lir.Eq, StringLen(s), one, func() { e.Move(truth, e.Set(lir.Ne, StringByte(s, zero), lir.Imm('0'))) })
	return truth
}

// lowBytes keeps the first n bytes of a word, for n from 0 to 7.
func (e *Emitter) lowBytes(word, n lir.Operand) lir.Operand {
	return e.And(word, e.Not(e.Shl(lir.Imm(-1), e.Shl(n, lir.Imm(3)))))
}

func (e *Emitter) mix(x lir.Operand) lir.Operand {
	seed := e.Load(lir.Imm(value.Seeds[1]))
	return e.Xor(e.UMulHi(x, seed), e.Mul(x, seed))
}

// hashStub computes and caches a string's hash, as package value does.
func (e *Emitter) hashStub() {
	s := e.Param()
	keep := func(sum lir.Operand) {
		hash := e.ZeroExtend(e.Or(sum, lir.Imm(-value.StringHashBit)), 4)
		e.Move(stringHash(s), hash)
		e.Return(hash)
	}
	e.If(lir.Eq, StringLen(s), zero, func() { keep(e.Load(zero)) })
	n := e.Sub(StringLen(s), one)
	h := e.Add(n, lir.Imm(value.Seeds[0]))
	end := e.Add(s, e.And(n, lir.Imm(^7)))
	e.forEach(s, end, 8, func(p lir.Operand) { e.Move(h, e.mix(e.Xor(h, lir.Mem(p, value.OffStringData)))) })
	e.Update(lir.Xor, h, e.lowBytes(lir.Mem(end, value.OffStringData), e.And(n, lir.Imm(7))))
	keep(e.Add(e.mix(h), e.Load(StringByte(s, n))))
}

// EqualStrings gives 1 if two strings have the same bytes, else 0.
func (e *Emitter) EqualStrings(a, b lir.Operand) lir.Operand {
	return e.CallStub(e.Stubs.equalStrings, a, b).Int()
}

func (e *Emitter) equalStringsStub() {
	a, b, differ := e.Param(), e.Param(), e.NewLabel()
	n := e.Load(StringLen(a))
	e.Branch(lir.Ne, n, StringLen(b), differ)
	e.returnIf(lir.Eq, a, b, one)
	whole := e.And(n, lir.Imm(^7))
	word := func(s, i lir.Operand) lir.Operand { return lir.MemIndex(s, i, 1, value.OffStringData) }
	e.forEach(zero, whole, 8, func(i lir.Operand) { e.Branch(lir.Ne, word(a, i), word(b, i), differ) })
	e.returnIf(lir.Eq, n, whole, one)
	e.Return(e.Set(lir.Eq, e.lowBytes(e.Xor(word(a, whole), word(b, whole)), e.Sub(n, whole)), zero))
	e.Bind(differ)
	e.Return(zero)
}

func (e *Emitter) allocStringStub() {
	room, large := e.Param(), e.NewLabel()
	size := e.And(e.Add(room, lir.Imm(value.OffStringData+copySlack+heap.Granule-1)), lir.Imm(-heap.Granule))
	e.Branch(lir.Above, size, lir.Imm(heap.MaxLinear), large)
	s := e.Alloc(size)
	e.Move(lir.Mem(s, 0), one) // the count, and no hash
	e.Move(lir.Mem(s, value.OffStringSize), size)
	e.Return(s)
	e.Cold(func() {
		e.Bind(large)
		e.Return(e.callGo(Go(goAllocString), room).Int())
	})
}

func goAllocString(m *vm.VM, f uintptr, room int) *value.String {
	m.MachineFrame = f
	s := m.AllocString(room + copySlack)
	m.MachineFrame = 0
	return s
}

// copyStringStub copies a string's bytes to an address, and gives their end.
func (e *Emitter) copyStringStub() {
	to, s, long := e.Param(), e.Param(), e.NewLabel()
	n := e.Load(StringLen(s))
	e.Move(lir.Mem(to, 0), lir.Mem(s, value.OffStringData))
	e.If(lir.Above, n, lir.Imm(8), func() {
		e.Branch(lir.Above, n, lir.Imm(longString), long)
		e.forEach(lir.Imm(8), n, 8, func(i lir.Operand) {
			e.Move(lir.MemIndex(to, i, 1, 0), lir.MemIndex(s, i, 1, value.OffStringData))
		})
	})
	e.Return(e.Add(to, n))
	e.Cold(func() {
		e.Bind(long)
		e.Return(e.CallGo(Go(goCopy), to, s).Int())
	})
}

func goCopy(to uintptr, s *value.String) uintptr {
	return to + uintptr(copy(heap.Bytes(to, s.Len()), s.View()))
}

// copyIntStub writes an int in decimal at an address, and gives the end.
func (e *Emitter) copyIntStub() {
	to, n := e.Param(), e.Param()
	e.If(lir.Lt, n, zero, func() {
		e.Move(lir.Mem(to, 0).U8(), lir.Imm('-'))
		e.Update(lir.Add, to, one)
		e.Move(n, e.Neg(n))
	})
	power := e.Load(one)
	count := e.Here() // at most 2^63, so the power stays below 2^64
	e.Update(lir.Add, to, one)
	e.Update(lir.Mul, power, lir.Imm(10))
	e.Branch(lir.BelowEq, power, n, count)
	p := e.Load(to)
	digit := e.Here()
	tens := e.UDiv(n, lir.Imm(10))
	e.Update(lir.Sub, p, one)
	e.Move(lir.Mem(p, 0).U8(), e.Add(e.Sub(n, e.Mul(tens, lir.Imm(10))), lir.Imm('0')))
	e.Move(n, tens)
	e.Branch(lir.Ne, n, zero, digit)
	e.Return(to)
}

// byTextType emits one of two bodies for a string or an int.
func (e *Emitter) byTextType(v Val, onString, onInt func()) {
	switch {
	case v.Type.In(profile.String):
		onString()
	case v.Type.In(profile.Int):
		onInt()
	default:
		number, done := e.NewLabel(), e.NewLabel()
		e.Unless(v, profile.String, number)
		onString()
		e.Detour(number, done, onInt)
		e.Bind(done)
	}
}

// constText gives the bytes of a part that is a constant string.
func constText(v Val) (string, bool) {
	if v.Type != profile.String || !v.Bits.IsImm() {
		return "", false
	}
	return value.At[value.String](uintptr(v.Bits.Value())).View(), true
}

// textRoom gives a bound on the total length of strings and ints.
func (e *Emitter) textRoom(parts []Val) lir.Operand {
	fixed := 0
	for _, v := range parts {
		if text, ok := constText(v); ok {
			fixed += len(text)
		}
	}
	room := e.Load(lir.Imm(fixed))
	for _, v := range parts {
		if _, ok := constText(v); !ok {
			e.byTextType(v,
				func() { e.Update(lir.Add, room, StringLen(e.Reg(v.Bits))) },
				func() { e.Update(lir.Add, room, lir.Imm(maxIntBytes)) })
		}
	}
	return room
}

// copyTexts writes the parts from byte start of s on, and sets its length.
func (e *Emitter) copyTexts(s, start lir.Operand, parts []Val) {
	p := e.Lea(lir.MemIndex(s, start, 1, value.OffStringData))
	for _, v := range parts {
		if text, ok := constText(v); ok && len(text) <= 32 {
			padded := append([]byte(text), make([]byte, 8)...)
			for at := 0; at < len(text); at += 8 {
				e.Move(lir.Mem(p, at), lir.Imm(binary.LittleEndian.Uint64(padded[at:])))
			}
			e.Update(lir.Add, p, lir.Imm(len(text)))
			continue
		}
		e.byTextType(v,
			func() { e.Move(p, e.CallStub(e.Stubs.copyString, p, v.Bits).Int()) },
			func() { e.Move(p, e.CallStub(e.Stubs.copyInt, p, v.Bits).Int()) })
	}
	e.Move(StringLen(s), e.Sub(e.Sub(p, s), lir.Imm(value.OffStringData)))
}

// Join gives a new string of the parts, which are strings and ints.
func (e *Emitter) Join(parts []Val) lir.Operand {
	s := e.CallStub(e.Stubs.allocString, e.textRoom(parts)).Int()
	e.copyTexts(s, zero, parts)
	return s
}

// Append takes the string s and gives it with a string or an int added.
func (e *Emitter) Append(s lir.Operand, v Val) lir.Operand {
	result := e.NewInt()
	e.byTextType(v,
		func() { e.Move(result, e.CallStub(e.Stubs.appendString, s, v.Bits).Int()) },
		func() { e.Move(result, e.CallStub(e.Stubs.appendInt, s, v.Bits).Int()) })
	return result
}

// AppendByte takes the string s and gives it with one byte added.
func (e *Emitter) AppendByte(s, c lir.Operand) lir.Operand {
	result, full, done := e.Load(s), e.NewLabel(), e.NewLabel()
	n := e.unlessRoom(result, one, full)
	e.Move(StringByte(result, n), c)
	e.Move(StringLen(result), e.Add(n, one))
	e.Detour(full, done, func() { e.Move(result, e.CallStub(e.Stubs.appendString, result, e.Char(c)).Int()) })
	e.Bind(done)
	return result
}

// unlessRoom goes to full unless s can take more bytes in place. It gives the length.
func (e *Emitter) unlessRoom(s, more lir.Operand, full lir.Label) lir.Operand {
	e.Branch(lir.Ne|lir.W32, Count(s), one, full)
	n := e.Load(StringLen(s))
	e.Branch(lir.Above, e.Lea(lir.MemIndex(n, more, 1, value.OffStringData+copySlack)), lir.Mem(s, value.OffStringSize), full)
	e.Move(stringHash(s), zero)
	return n
}

func (e *Emitter) appendStringStub() {
	s, t := e.Param(), e.Param()
	e.appendBody(s, Typed(t, profile.String))
}

func (e *Emitter) appendIntStub() {
	s, n := e.Param(), e.Param()
	e.appendBody(s, Typed(n, profile.Int))
}

func (e *Emitter) appendBody(s lir.Operand, v Val) {
	full, large := e.NewLabel(), e.NewLabel()
	more := e.textRoom([]Val{v})
	e.copyTexts(s, e.unlessRoom(s, more, full), []Val{v})
	e.Return(s)

	e.Bind(full)
	need := e.Add(StringLen(s), more)
	e.Branch(lir.Above, need, lir.Imm(longString), large)
	grown := e.CallStub(e.Stubs.allocString, e.Lea(lir.MemIndex(need, need, 1, 16))).Int()
	e.copyTexts(grown, zero, []Val{Typed(s, profile.String), v})
	e.Release(Typed(s, profile.String), 0)
	e.Return(grown)
	e.Cold(func() {
		e.Bind(large)
		e.Return(e.callGo(Go(goAppend), s, v.Bits, v.Tag).Int())
	})
}

func goAppend(m *vm.VM, f uintptr, s *value.String, v value.Value) *value.String {
	m.MachineFrame = f
	text := m.ToString(v)
	s = m.AppendString(s, text.View())
	m.ReleaseString(text)
	m.MachineFrame = 0
	return s
}

// Substring gives n bytes of s from start, which the caller has checked.
func (e *Emitter) Substring(s, start, n lir.Operand) lir.Operand {
	return e.CallStub(e.Stubs.substring, s, start, n).Int()
}

// Lower is VM.ToLower.
func (e *Emitter) Lower(s lir.Operand) lir.Operand {
	s = e.Reg(s)
	result := e.Select(lir.Lt|lir.W32, e.Load(Count(s)), zero, e.Load(lir.Mem(s, value.OffStringSize)), zero)
	e.If(lir.Le, result, zero, func() { e.Move(result, e.CallAllocating(Go((*vm.VM).ToLower), s)) })
	return result
}

func (e *Emitter) substringStub() {
	s, start, n := e.Param(), e.Param(), e.Param()
	e.returnIf(lir.Eq, n, zero, Address(value.EmptyString()))
	e.If(lir.Eq, n, one, func() { e.Return(e.Char(StringByte(s, start))) })
	part := e.CallStub(e.Stubs.allocString, n).Int()
	e.Move(StringLen(part), n)
	from := e.Add(s, start)
	e.Rarely(lir.Above, n, lir.Imm(longString), func() {
		e.Return(e.CallGo(Go(goSubstring), part, s, start).Int())
	})
	// The last word is read so that it ends with the part, never beyond the string.
	e.forEach(zero, e.And(n, lir.Imm(^7)), 8, func(i lir.Operand) {
		e.Move(lir.MemIndex(part, i, 1, value.OffStringData), lir.MemIndex(from, i, 1, value.OffStringData))
	})
	rest := e.And(n, lir.Imm(7))
	last := e.Shr(lir.MemIndex(from, n, 1, value.OffStringData-8), e.Neg(e.Shl(rest, lir.Imm(3))))
	e.Move(lir.MemIndex(part, e.Sub(n, rest), 1, value.OffStringData), last)
	e.Return(part)
}

func goSubstring(part, s *value.String, start int) *value.String {
	copy(part.Bytes(), s.View()[start:])
	return part
}

// WritableString takes s and gives it with a count of one and no hash.
func (e *Emitter) WritableString(s lir.Operand) lir.Operand {
	result := e.Load(s)
	e.Rarely(lir.Ne|lir.W32, Count(result), one, func() {
		e.Move(result, e.CallStub(e.Stubs.appendString, result, Address(value.EmptyString())).Int())
	})
	e.Move(stringHash(result), zero)
	return result
}
