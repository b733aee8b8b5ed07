package opt

import (
	"math"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

func (b *builder) binaryOp() bool {
	in := b.in
	x, ok := b.read(in.A, profile.Any)
	if !ok {
		return false
	}
	y, ok := b.read(in.B, profile.Any)
	if !ok {
		return false
	}
	var v val
	if in.Op >= bytecode.Equal && in.Op <= bytecode.LessEqual {
		var t hir.Test
		if t, ok = b.comparison(in.Op, x, y); ok {
			v = b.boolean(t)
		}
	} else if in.Op == bytecode.Compare && x.typ|y.typ == profile.String {
		v = b.intVal(b.orderStrings(x, y))
	} else if in.Op == bytecode.Add && x.typ|y.typ == profile.Array {
		v = b.union(x, y)
	} else {
		v, ok = b.arithmetic(in.Op, x, y)
	}
	return ok && b.result(fresh(v))
}

// float gives a number as a float.
func (b *builder) float(v val) *hir.Value {
	if v.typ == profile.Float {
		return b.bitcast(v.bits, true)
	}
	converted := b.add(hir.Value{Op: hir.OpToFloat, Float: true}, v.bits)
	if v.typ == profile.Int {
		return converted
	}
	return b.choose(b.is(v, profile.Int), converted, b.bitcast(v.bits, true))
}

func (b *builder) intVal(bits *hir.Value) val   { return b.typed(bits, profile.Int) }
func (b *builder) floatVal(bits *hir.Value) val { return b.typed(bits, profile.Float) }

func (b *builder) checked(op lir.Op, x, y *hir.Value) *hir.Value {
	return b.add(hir.Value{Op: hir.OpChecked, Arith: op, Exit: b.retry(profile.Overflows)}, x, y)
}

// arithmetic applies an operator that gives a number.
func (b *builder) arithmetic(op bytecode.Op, x, y val) (val, bool) {
	if op != bytecode.Compare {
		x, y = b.counting(x), b.counting(y)
	}
	ints := x.typ == profile.Int && y.typ == profile.Int
	switch {
	case !(x.typ | y.typ).In(profile.Number):
		return val{}, false
	case op == bytecode.Compare:
		return b.order(x, y)
	case op == bytecode.Pow:
		return b.power(x, y)
	case fast.FloatOps[op] == 0:
		if !ints {
			return val{}, false
		}
		return b.intVal(b.integral(op, x.bits, y.bits)), true
	case ints && op != bytecode.Div && !b.saw(profile.Overflows):
		return b.intVal(b.checked(fast.IntOps[op], x.bits, y.bits)), true
	}
	divisor := b.float(y)
	if op == bytecode.Div {
		b.guard(hir.Test{Cond: lir.FNe, X: divisor, Y: b.g.Float(0)})
	}
	inFloats := b.binary(fast.FloatOps[op], b.float(x), divisor)
	if x.typ == profile.Float || y.typ == profile.Float {
		return b.floatVal(inFloats), true
	}
	return b.eitherNumber(op, x, y, inFloats), true
}

// counting gives the int that a bool or null stands for in arithmetic, and any other value as it is.
func (b *builder) counting(v val) val {
	const truths = profile.Bool | profile.Null
	if !v.typ.May(truths) || !v.typ.In(truths|profile.Int) {
		return v
	}
	n := b.truthValue(b.is(v, profile.True))
	if v.typ.May(profile.Int) {
		n = b.choose(b.is(v, profile.Int), v.bits, n)
	}
	return b.intVal(n)
}

// eitherNumber gives the int result if both operands are ints and it exists, and
// otherwise the one in floats.
func (b *builder) eitherNumber(op bytecode.Op, x, y val, inFloats *hir.Value) val {
	bothInts := b.truthValue(b.both(b.is(x, profile.Int), b.is(y, profile.Int)))
	m := b.macroWithExit(hir.Macro{Name: op.String() + " of numbers", Pure: true}, nil, func(e emitter, a operands, _ lir.Label) (bits, tag lir.Operand) {
		bits, tag = e.FloatBits(a[3]), e.Load(lir.Imm(value.TagFloat))
		done := e.NewLabel()
		e.Branch(lir.Eq, a[2], lir.Imm(0), done)
		if op == bytecode.Div {
			divisor := a[1]
			if !divisor.IsImm() || divisor.Value() == 0 || divisor.Value() == -1 {
				divisor = e.Load(divisor)
				e.If(lir.Eq, divisor, lir.Imm(-1), func() { e.Branch(lir.Eq, a[0], lir.Imm(math.MinInt64), done) })
			}
			quotient := e.Div(a[0], divisor)
			e.Branch(lir.Ne, e.Mul(quotient, divisor), a[0], done)
			e.Move(bits, quotient)
		} else {
			e.Move(bits, e.Checked(fast.IntOps[op], a[0], a[1], done))
		}
		e.Move(tag, lir.Imm(value.TagInt))
		e.Bind(done)
		return bits, tag
	}, x.bits, y.bits, bothInts, inFloats)
	v := b.pair(m, profile.Number)
	if op == bytecode.Div && b.in.Op == op {
		v = b.narrow(v, b.guessLoosely(b.site.R, v, profile.Number))
	}
	return v
}

func (b *builder) integral(op bytecode.Op, x, y *hir.Value) *hir.Value {
	switch op {
	case bytecode.Mod:
		y = b.positiveDivisor(y)
	case bytecode.ShiftLeft, bytecode.ShiftRight:
		b.guard(b.test(lir.BelowEq, y, 63))
	}
	return b.binary(fast.IntOps[op], x, y)
}

func (b *builder) positiveDivisor(y *hir.Value) *hir.Value {
	if b.guard(b.test(lir.Gt, y, 0)); y.IsConst() && y.Aux <= 0 {
		return b.int(1)
	}
	return y
}

func (b *builder) power(x, y val) (val, bool) {
	if y.typ == profile.Int && y.bits.IsConst() && y.bits.Aux == 2 {
		return b.arithmetic(bytecode.Mul, x, x)
	}
	if x.typ != profile.Float && y.typ != profile.Float {
		return val{}, false
	}
	base := b.float(x)
	b.guard(hir.Test{Cond: lir.FNe, X: base, Y: b.g.Float(0)})
	return b.floatVal(b.macro(hir.Macro{Name: "pow", Pure: true, Float: true}, func(e emitter, a operands) lir.Operand {
		return e.CallGo(fast.Go(value.Pow), a[0], a[1]).Float()
	}, base, b.float(y))), true
}

func (b *builder) order(x, y val) (val, bool) {
	less, ok := b.compareNumbers(bytecode.Less, x, y)
	if !ok {
		return val{}, false
	}
	equal, _ := b.compareNumbers(bytecode.Equal, x, y)
	return b.intVal(b.choose(less, b.int(-1), b.truthValue(equal.Not()))), true
}

func (b *builder) unaryOp() bool {
	in, read := b.in, b.read
	if in.Op == bytecode.TypeCheck {
		read = func(o bytecode.Operand, _ typ) (val, bool) { return b.readAny(o) }
	}
	v, ok := read(in.A, profile.Any)
	switch {
	case !ok:
		return false
	case in.Op == bytecode.TypeCheck:
		v = b.boolean(b.is(v, typ(in.Ext)))
	case in.Op == bytecode.Not:
		v = b.boolean(b.truth(v).Not())
	case in.Op == bytecode.BitNot:
		if ok = v.typ == profile.Int; ok {
			v = b.intVal(b.unary(lir.Not, v.bits))
		}
	case v.typ.In(profile.CastTypes[in.Ext]):
		b.define(b.take(in.A, v))
		return true
	case in.Ext == bytecode.CastString && v.typ == profile.Object:
		return b.stringify(v)
	case in.Ext == bytecode.CastArray && v.typ.In(text|profile.Bool):
		b.define(b.wrapped(b.take(in.A, v)))
		return true
	case in.Ext == bytecode.CastArray && v.typ == profile.Null:
		v = b.constant(value.EmptyArray().Value())
	case v.typ.May(profile.CastTypes[in.Ext]) && in.Ext != bytecode.CastBool && !v.typ.In(profile.Number) && b.split(in.A, profile.CastTypes[in.Ext]):
		return true
	default:
		v, ok = b.cast(v, int(in.Ext))
	}
	return ok && b.result(fresh(v))
}

func (b *builder) cast(v val, to int) (val, bool) {
	switch {
	case to == bytecode.CastBool:
		return b.boolean(b.truth(v)), true
	case to == bytecode.CastFloat && v.typ.In(profile.Number):
		return b.floatVal(b.float(v)), true
	case to == bytecode.CastFloat && v.typ == profile.String:
		return b.floatVal(b.bitcast(b.pure("string to float", 0, func(e emitter, a operands) lir.Operand {
			return e.CallGo(fast.Go(goStringToFloat), lir.Ctx, a[0]).Int()
		}, v.bits), true)), true
	case to == bytecode.CastString && v.typ == profile.Int:
		return b.joined([]val{v}), true
	case to != bytecode.CastInt:
	case v.typ == profile.String:
		return b.intVal(b.pure("string to int", 0, func(e emitter, a operands) lir.Operand {
			return e.CallGo(fast.Go(vm.StringToInt), a[0]).Int()
		}, v.bits)), true
	case v.typ.In(profile.Bool | profile.Null):
		return b.intVal(b.truthValue(b.is(v, profile.True))), true
	case v.typ.In(profile.Number):
		isFloat := b.is(v, profile.Float)
		f := b.choose(isFloat, b.bitcast(v.bits, true), b.g.Float(0))
		return b.intVal(b.choose(isFloat, b.add(hir.Value{Op: hir.OpToInt, Exit: b.retry(0)}, f), b.bitcast(v.bits, false))), true
	}
	return val{}, false
}

func (b *builder) move() bool {
	in := b.in
	var v val
	var ok bool
	switch {
	case in.Op == bytecode.Text && typ(b.site.A)&^profile.Ref == profile.Object:
		v, ok = b.read(in.A, profile.Object)
		return ok && b.stringify(v)
	case in.Op == bytecode.Text:
		v, ok = b.read(in.A, text)
	case in.Mode == bytecode.Quiet:
		v, ok = b.readAs(in.A, profile.Any|profile.Undef, b.guessLoosely)
	default:
		v, ok = b.readAny(in.A)
	}
	if ok && (in.Mode != bytecode.ByRef || in.A.Kind() != bytecode.Peek) {
		b.define(b.take(in.A, b.orNull(v)))
		return true
	}
	return false
}

func goStringToFloat(m *vm.VM, s *value.String) uint64 { return math.Float64bits(m.ToFloat(s.Value())) }
