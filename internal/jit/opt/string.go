package opt

import (
	"encoding/binary"
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Whatever changes a string in place gives a new SSA value for it, so the length
// and bytes of one value never change.

// text is the types that concatenate with no conversion first.
const text = profile.String | profile.Int

func constText(v val) (string, bool) {
	if v.typ != profile.String || !v.bits.IsConst() {
		return "", false
	}
	return value.At[value.String](uintptr(v.bits.Aux)).View(), true
}

// stringOperand keeps package fast from reading a constant as a string, unless the
// builder knew it for one. A pass may have put an int there, in code that never runs.
func stringOperand(e emitter, o lir.Operand, v val) lir.Operand {
	if _, known := constText(v); o.IsImm() && !known {
		return e.Load(o)
	}
	return o
}

func (b *builder) stringLen(s val) *hir.Value {
	if text, ok := constText(s); ok {
		return b.int(int64(len(text)))
	}
	if b.charOf(s) != nil {
		return b.int(1)
	}
	return b.add(hir.Value{Op: hir.OpLoad, Aux: int64(value.OffStringLen), Width: 8, Length: true}, s.bits)
}

func (b *builder) byteAt(s, index *hir.Value) *hir.Value {
	return b.load(b.add(hir.Value{Op: hir.OpAddress, Aux: 1}, s, index), value.OffStringData, 1, 0)
}

const charMacro = "char"

// char is the string of one byte.
func (b *builder) char(c *hir.Value) val {
	v := b.typed(b.pure(charMacro, 0, func(e emitter, a operands) lir.Operand { return e.Char(a[0]) }, c), profile.String)
	v.frozen = true
	return v
}

// charOf gives the byte of a string that is known to have just one, or nil.
func (b *builder) charOf(v val) *hir.Value {
	if text, ok := constText(v); ok && len(text) == 1 {
		return b.int(int64(text[0]))
	}
	if v.typ == profile.String && v.bits.Op == hir.OpMacro && v.bits.Macro.Name == charMacro {
		return v.bits.Args[0]
	}
	return nil
}

// onlyByte gives the byte of a string that is expected to have just one.
func (b *builder) onlyByte(v val) *hir.Value {
	if c := b.charOf(v); c != nil {
		return c
	}
	b.guard(b.test(lir.Eq, b.stringLen(v), 1))
	return b.byteAt(v.bits, b.int(0))
}

// sameText is === on strings.
func (b *builder) sameText(x, y val) hir.Test {
	if _, ok := constText(x); ok {
		x, y = y, x
	}
	text, isConst := constText(y)
	c, d := b.charOf(x), b.charOf(y)
	switch own, alsoConst := constText(x); {
	case alsoConst:
		return b.always(own == text)
	case c != nil && d != nil:
		return hir.Test{Cond: lir.Eq, X: c, Y: d}
	case c != nil && !isConst:
		return b.sameText(y, x)
	case c != nil:
		return b.always(false)
	case d != nil:
		return b.sameStart(x, 1, b.byteAt(x.bits, b.int(0)), d)
	case isConst && len(text) <= 8:
		have, want := b.firstWords(x, text)
		return b.sameStart(x, len(text), have, want)
	}
	return b.test(lir.Ne, b.pure("same text", 0, func(e emitter, a operands) lir.Operand {
		same := e.Load(lir.Imm(0))
		e.If(lir.Eq, a[2], a[3], func() { e.Move(same, e.EqualStrings(a[0], a[1])) })
		return same
	}, x.bits, y.bits, b.stringLen(x), b.stringLen(y)), 0)
}

// firstWords gives a text of up to 8 bytes as a word, and as many bytes from the start of s.
func (b *builder) firstWords(s val, text string) (have, want *hir.Value) {
	var word [8]byte
	copy(word[:], text)
	have = b.binary(lir.And, b.field(s.bits, value.OffStringData), b.int(1<<(8*len(text))-1))
	return have, b.int(int64(binary.LittleEndian.Uint64(word[:])))
}

func (b *builder) sameStart(s val, length int, have, want *hir.Value) hir.Test {
	return b.test(lir.Eq, b.binary(lir.Or, b.binary(lir.Xor, b.stringLen(s), b.int(int64(length))), b.binary(lir.Xor, have, want)), 0)
}

// lookUpCase emits the search for a string's index in a switch's table.
func lookUpCase(table *bytecode.SwitchTable) func(emitter, operands) lir.Operand {
	return func(e emitter, a operands) lir.Operand {
		found := e.CallStub(e.Stubs.FindString, fast.Address(table.Index()), a[0]).Int()
		return e.Select(lir.Eq, fast.TagAt(lir.Mem(found, 0)), lir.Imm(0), lir.Imm(-1), lir.Mem(found, 0))
	}
}

func (b *builder) joined(parts []val) val {
	var args []*hir.Value
	for _, part := range parts {
		args = append(args, b.words(part)...)
	}
	return b.typed(b.allocating("join", 0, func(e emitter, a operands) lir.Operand {
		values := make([]fast.Val, len(parts))
		for i, part := range parts {
			if values[i] = lowered(a[2*i:], part.typ); part.typ == profile.String {
				values[i].Bits = stringOperand(e, values[i].Bits, part)
			}
		}
		return e.Join(values)
	}, args...), profile.String)
}

// appended takes the count of the string s, and gives it with a part added.
func (b *builder) appended(s *hir.Value, part val) val {
	if c := b.charOf(part); c != nil {
		return b.typed(b.allocating("append byte", 0, func(e emitter, a operands) lir.Operand { return e.AppendByte(a[0], a[1]) }, s, c), profile.String)
	}
	return b.typed(b.allocating("append", 0, func(e emitter, a operands) lir.Operand {
		return e.Append(a[2], lowered(a, part.typ))
	}, append(b.words(part), s)...), profile.String)
}

func (b *builder) join() bool {
	list := slices.Collect(b.frame.Func.Decl.Reads(b.in))
	if b.joinObject(list) {
		return true
	}
	parts := make([]val, len(list))
	for i, o := range list {
		var ok bool
		if parts[i], ok = b.read(o, text); !ok {
			return false
		}
	}
	result, consumed := b.joined(parts), make([]slot, len(list))
	for i, o := range list {
		consumed[i] = b.consume(o)
	}
	b.define(fresh(result))
	b.finish(consumed...)
	return true
}

func (b *builder) readByte(s, key val) bool {
	in, index := b.in, key.bits
	if b.wide() || index.IsConst() {
		index = b.choose(b.test(lir.Lt, index, 0), b.binary(lir.Add, index, b.stringLen(s)), index)
	} else if in.Op == bytecode.IssetDim {
		b.guard(b.test(lir.Ge, index, 0))
	}
	inside := hir.Test{Cond: lir.Below, X: index, Y: b.stringLen(s)}
	switch {
	case in.Mode == bytecode.Empty || in.Mode == bytecode.Destructure:
		return false
	case in.Op == bytecode.IssetDim:
		return b.result(fresh(b.boolean(inside)))
	case in.Mode == bytecode.Quiet && b.wide():
		b.fork(inside, func() { b.result(fresh(b.char(b.byteAt(s.bits, index)))) }, func() { b.result(fresh(b.constant(value.Null))) })
		return true
	}
	b.guard(inside)
	return b.result(fresh(b.char(b.byteAt(s.bits, index))))
}

func (b *builder) echo() bool {
	s, ok := b.read(b.in.A, text)
	if !ok || !s.typ.Single() {
		return false
	}
	held := b.take(b.in.A, s)
	if s.typ == profile.Int {
		s = b.joined([]val{s})
		held = fresh(s)
	}
	// The text needs a slot, so that nothing frees it while an output handler runs.
	b.slots = append(b.slots, held)
	b.callOut()
	held = b.slots[len(b.slots)-1]
	b.resize()
	offset, pc := b.frame.offset(), b.in.PC
	b.macroWithExit(hir.Macro{Name: "echo", Reads: hir.All, Writes: hir.All}, b.settle(pc+1, held), func(e emitter, a operands, threw lir.Label) (_, _ lir.Operand) {
		e.CallGo(fast.Go(goEcho), lir.Ctx, e.Lea(lir.Mem(lir.FP, offset)), lir.Imm(pc), a[0])
		e.Branch(lir.Ne, fast.Field(vm.OffException), lir.Imm(0), threw)
		return none, none
	}, s.bits)
	b.finish(held)
	return true
}

func goEcho(m *vm.VM, f *vm.Frame, pc int32, s *value.String) {
	m.SetFrame(f, pc)
	m.Echo(s.View())
}

func (b *builder) writeByte(p place, s val) bool {
	in := b.in
	if in.Op != bytecode.AssignDim {
		return false
	}
	key, ok := b.read(in.B, profile.Int)
	v, isString := b.read(in.C, profile.String)
	if !ok || !isString {
		return false
	}
	c := b.onlyByte(v)
	b.guard(hir.Test{Cond: lir.Below, X: key.bits, Y: b.stringLen(s)})
	b.prepareChange(p, profile.String)
	b.replaceInPlace(p, b.typed(b.allocating("write byte", 0, func(e emitter, a operands) lir.Operand {
		unique := e.WritableString(a[0])
		e.Move(fast.StringByte(unique, a[1]), a[2])
		return unique
	}, s.bits, key.bits, c), profile.String))
	consumed := b.consume(in.C)
	b.consume(in.B)
	b.consume(in.A)
	b.define(fresh(b.char(c)))
	b.finish(consumed)
	return true
}
