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

const nullOrBool = profile.Null | profile.Bool

// comparison builds ==, ===, <, <= and their negations.
func (b *builder) comparison(op bytecode.Op, x, y val) (hir.Test, bool) {
	switch op {
	case bytecode.NotEqual, bytecode.NotIdentical:
		t, ok := b.comparison(op-1, x, y)
		return t.Not(), ok
	case bytecode.Identical:
		return b.identical(x, y), true
	}
	both := x.typ | y.typ
	switch {
	case both.In(profile.Number):
		return b.compareNumbers(op, x, y)
	case both == profile.String:
		return b.compareStrings(op, x, y), true
	case op != bytecode.Equal || both.May(profile.Float):
	case x.typ.In(profile.Bool) || y.typ.In(profile.Bool), (x.typ == profile.Null || y.typ == profile.Null) && !both.May(profile.String|profile.Object):
		return hir.Test{Cond: lir.Eq, X: b.truthValue(b.truth(x)), Y: b.truthValue(b.truth(y))}, true
	case (x.typ == profile.Null || y.typ == profile.Null) && both.In(profile.Null|profile.Object):
		return b.identical(x, y), true
	}
	return hir.Test{}, false
}

func (b *builder) compareNumbers(op bytecode.Op, x, y val) (hir.Test, bool) {
	inInts := func() hir.Test { return hir.Test{Cond: fast.IntConds[op], X: x.bits, Y: y.bits} }
	if x.typ == profile.Int && y.typ == profile.Int {
		return inInts(), true
	}
	inFloats := hir.Test{Cond: fast.FloatConds[op], X: b.float(x), Y: b.float(y)}
	if x.typ == profile.Float || y.typ == profile.Float {
		return inFloats, true
	}
	ints := b.both(b.is(x, profile.Int), b.is(y, profile.Int))
	return b.test(lir.Ne, b.choose(ints, b.truthValue(inInts()), b.truthValue(inFloats)), 0), true
}

func (b *builder) compareStrings(op bytecode.Op, x, y val) hir.Test {
	nonNumeric := func(v val) bool {
		text, ok := constText(v)
		_, kind := value.ParseNumber(text)
		return ok && kind != value.WhollyNumeric
	}
	if op == bytecode.Equal && (nonNumeric(x) || nonNumeric(y)) {
		return b.sameText(x, y)
	}
	if c, d := b.charOf(x), b.charOf(y); c != nil && d != nil { // two digits order as their bytes do
		return hir.Test{Cond: fast.IntConds[op], X: c, Y: d}
	}
	if op == bytecode.Equal {
		return b.test(lir.Ne, b.pure("loosely equal", 0, func(e emitter, a operands) lir.Operand {
			return e.CallGo(fast.Go(vm.EqualStrings), a[0], a[1]).Byte()
		}, x.bits, y.bits), 0)
	}
	return b.test(fast.IntConds[op], b.orderStrings(x, y), 0)
}

func (b *builder) orderStrings(x, y val) *hir.Value {
	return b.pure("order strings", 0, func(e emitter, a operands) lir.Operand {
		return e.CallGo(fast.Go(goOrderStrings), a[0], a[1]).Int()
	}, x.bits, y.bits)
}

func goOrderStrings(a, b *value.String) int { return vm.CompareStrings(a.View(), b.View()) }

func (b *builder) identical(x, y val) hir.Test {
	if y.typ.Single() && !x.typ.Single() || x.bits.IsConst() && x.typ.Single() {
		x, y = y, x
	}
	switch common := x.typ & y.typ; {
	case common == 0:
		return b.always(false)
	case x.typ.In(nullOrBool) && x.typ.Single():
		return b.is(y, x.typ)
	case y.typ.In(nullOrBool) && y.typ.Single():
		return b.is(x, y.typ)
	case common.In(nullOrBool):
		return hir.Test{Cond: lir.Eq, X: b.tagOf(x), Y: b.tagOf(y)}
	case x.typ == profile.String && y.typ == profile.String:
		return b.sameText(x, y)
	case x.typ == profile.Float && y.typ == profile.Float:
		return hir.Test{Cond: lir.FEq, X: b.float(x), Y: b.float(y)}
	case common.In(profile.Int | profile.Object | profile.Resource):
		payloads := hir.Test{Cond: lir.Eq, X: x.bits, Y: y.bits}
		if x.typ == y.typ && x.typ.Single() {
			return payloads
		}
		return b.both(hir.Test{Cond: lir.Eq, X: b.tagOf(x), Y: b.tagOf(y)}, payloads)
	}
	same := b.pure("identical", hir.Headers, func(e emitter, a operands) lir.Operand {
		return e.Identical(lowered(a, x.typ), lowered(a[2:], y.typ))
	}, append(b.words(x), b.words(y)...)...)
	if (x.typ & y.typ).May(profile.Array) {
		b.guard(b.test(lir.Ne, same, fast.Unknown.Value()))
	}
	return b.test(lir.Ne, same, 0)
}

// truth tests a value as (bool) does.
func (b *builder) truth(v val) hir.Test {
	switch {
	case v.typ.In(nullOrBool):
		return b.is(v, profile.True)
	case v.typ == profile.Int:
		return b.test(lir.Ne, v.bits, 0)
	case v.typ == profile.Array:
		return b.test(lir.Ne, b.arrayLen(v.bits), 0)
	case v.typ == profile.Float:
		f := b.float(v)
		b.guard(hir.Test{Cond: lir.FOrdered, X: f, Y: f})
		return hir.Test{Cond: lir.FNe, X: f, Y: b.g.Float(0)}
	case v.typ == profile.String:
		return b.test(lir.Ne, b.pure("string truth", 0, func(e emitter, a operands) lir.Operand { return e.StringTruth(a[0]) }, v.bits), 0)
	case v.typ.In(profile.Object | nullOrBool):
		if v.class == nil || v.class.Casts {
			b.guard(b.test(lir.Eq, b.pure("casts", 0, func(e emitter, a operands) lir.Operand {
				casts := e.Load(lir.Imm(0))
				e.If(lir.Eq|lir.W32, a[1], lir.Imm(value.TagObject), func() { e.Move(casts, fast.Class{Operand: e.Load(fast.ClassOf(a[0]))}.Casts()) })
				return casts
			}, b.words(v)...), 0))
		}
		return b.is(v, profile.Object|profile.True)
	}
	truth := b.pure("truth", hir.Headers, func(e emitter, a operands) lir.Operand { return e.Truth(lowered(a, v.typ)) }, b.words(v)...)
	b.guard(b.test(lir.Ne, truth, fast.Unknown.Value()))
	return b.test(lir.Ne, truth, 0)
}
