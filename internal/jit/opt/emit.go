package opt

import (
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/vm"
)

// Short ways to add HIR to the current block.

func (b *builder) add(template hir.Value, args ...*hir.Value) *hir.Value {
	return b.g.Add(b.block, template, args...)
}

func (b *builder) binary(op lir.Op, x, y *hir.Value) *hir.Value {
	return b.add(hir.Value{Op: hir.OpBinary, Arith: op, Float: op.IsFloat()}, x, y)
}

func (b *builder) unary(op lir.Op, x *hir.Value) *hir.Value {
	return b.add(hir.Value{Op: hir.OpUnary, Arith: op, Float: op.IsFloat()}, x)
}

func (b *builder) plus(x *hir.Value, n int) *hir.Value { return b.binary(lir.Add, x, b.int(int64(n))) }

func (b *builder) bitcast(x *hir.Value, float bool) *hir.Value {
	if x.Float == float {
		return x
	}
	return b.add(hir.Value{Op: hir.OpBitcast, Float: float}, x)
}

func (b *builder) load(base *hir.Value, offset int, width int8, alias hir.Alias) *hir.Value {
	return b.add(hir.Value{Op: hir.OpLoad, Aux: int64(offset), Width: width, Alias: alias}, base)
}

// field loads a word that never changes.
func (b *builder) field(base *hir.Value, offset int32) *hir.Value {
	return b.load(base, int(offset), 8, 0)
}

func (b *builder) store(base *hir.Value, offset int, width int8, alias hir.Alias, v *hir.Value) {
	b.add(hir.Value{Op: hir.OpStore, Aux: int64(offset), Width: width, Alias: alias}, base, v)
}

// vmCell is one of the VM's own slots.
func (b *builder) vmCell(s vm.Slot, alias hir.Alias) cell {
	return cell{b.field(b.g.Context, vm.OffSlots), int(s), alias}
}

func (b *builder) test(c lir.Cond, x *hir.Value, y int64) hir.Test {
	return hir.Test{Cond: c, X: x, Y: b.int(y)}
}

func (b *builder) always(holds bool) hir.Test {
	if holds {
		return b.test(lir.Eq, b.int(0), 0)
	}
	return b.test(lir.Ne, b.int(0), 0)
}

// is tests a value's type.
func (b *builder) is(v val, want typ) hir.Test {
	if v.typ.In(want) || !v.typ.May(want) {
		return b.always(v.typ.In(want))
	}
	cond, mask := fast.TypeTest(v.typ, want)
	return b.test(cond|lir.W32, v.tag, int64(mask))
}

func (b *builder) truthValue(t hir.Test) *hir.Value {
	return b.add(hir.Value{Op: hir.OpSet, Cond: t.Cond}, t.X, t.Y)
}

func (b *builder) both(s, t hir.Test) hir.Test {
	return b.test(lir.Ne, b.binary(lir.And, b.truthValue(s), b.truthValue(t)), 0)
}

func (b *builder) choose(t hir.Test, yes, no *hir.Value) *hir.Value {
	return b.add(hir.Value{Op: hir.OpSelect, Cond: t.Cond, Float: yes.Float}, t.X, t.Y, yes, no)
}

// boolean is the PHP bool for a test.
func (b *builder) boolean(t hir.Test) val {
	v := val{bits: b.int(0), tag: b.add(hir.Value{Op: hir.OpBoolTag}, b.truthValue(t)), typ: profile.Bool}
	if v.tag.IsConst() {
		v.typ = typ(v.tag.Aux)
	}
	return v
}

type (
	operands = []lir.Operand
	emitter  = *fast.Emitter
)

// macro adds an operation with at most one result and no exit.
func (b *builder) macro(m hir.Macro, emit func(e emitter, a operands) lir.Operand, args ...*hir.Value) *hir.Value {
	return b.macroWithExit(m, nil, func(e emitter, a operands, _ lir.Label) (lir.Operand, lir.Operand) {
		return emit(e, a), lir.Operand{}
	}, args...)
}

func (b *builder) macroWithExit(m hir.Macro, exit *hir.Exit, emit func(emitter, operands, lir.Label) (lir.Operand, lir.Operand), args ...*hir.Value) *hir.Value {
	m.Emit = emit
	return b.add(hir.Value{Op: hir.OpMacro, Macro: b.g.NewMacro(m), Float: m.Float, Exit: exit}, args...)
}

// pure adds a macro that depends only on its arguments and on what it reads.
func (b *builder) pure(name string, reads hir.Alias, emit func(e emitter, a operands) lir.Operand, args ...*hir.Value) *hir.Value {
	return b.macro(hir.Macro{Name: name, Reads: reads, Pure: true}, emit, args...)
}

// allocating adds a macro that may run out of memory.
func (b *builder) allocating(name string, writes hir.Alias, emit func(e emitter, a operands) lir.Operand, args ...*hir.Value) *hir.Value {
	locate := b.locator()
	return b.macro(hir.Macro{Name: name, Reads: writes, Writes: writes, Allocates: true}, func(e emitter, a operands) lir.Operand {
		locate(e)
		return emit(e, a)
	}, args...)
}

func (b *builder) locator() func(emitter) {
	call, pc := b.frame.Call, b.in.PC
	return func(e emitter) {
		where := deopt.Where(call, pc)
		b.wheres = append(b.wheres, where)
		e.Locate(where)
	}
}

// pair gives a macro's two results as a value.
func (b *builder) pair(m *hir.Value, t typ) val {
	return val{bits: m, tag: b.add(hir.Value{Op: hir.OpSecond}, m), typ: t}
}

// words gives a value's payload, as an int, and its tag.
func (b *builder) words(v val) []*hir.Value {
	return []*hir.Value{b.bitcast(v.bits, false), b.tagOf(v)}
}

func lowered(a operands, t typ) fast.Val { return fast.Val{Bits: a[0], Tag: a[1], Type: t} }

var none lir.Operand
