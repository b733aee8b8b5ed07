package hir

import (
	"math"
	"math/bits"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

// applyRanges bounds each int, and uses the bounds to drop overflow checks and
// guards and to divide without a sign.
//
// It is one pass. A value's range comes from its operands', narrowed at each use by
// the guards and branches that dominate it. A loop's phi is unbounded, except that
// one which only grows by checked steps never falls below its start, and one that
// is fed only by masks and remainders has their bounds.
func applyRanges(f *Func) {
	r := ranger{ranges: make([]span, f.numValues), known: make([]bool, f.numValues), facts: make([][]fact, f.numValues)}
	f.walkDominators(func(b *Block, dominates func(*Block) bool) {
		r.block, r.dominates = b, dominates
		if t, ok := b.entryTest(); ok {
			r.assume(t)
		}
		for _, phi := range b.Phis {
			r.set(phi, r.ofPhi(phi))
		}
		kept := b.Values[:0]
		for _, v := range b.Values {
			if r.visit(v) {
				kept = append(kept, v)
			}
		}
		b.Values = kept
	})
}

// span is an inclusive range.
type span struct{ low, high int64 }

var anyInt = span{math.MinInt64, math.MaxInt64}

func (s span) join(t span) span { return span{min(s.low, t.low), max(s.high, t.high)} }
func (s span) meet(t span) span { return span{max(s.low, t.low), min(s.high, t.high)} }

type fact struct {
	span
	block *Block
}

type ranger struct {
	ranges    []span
	known     []bool
	facts     [][]fact
	block     *Block
	dominates func(*Block) bool
}

func (r *ranger) set(v *Value, s span) { r.ranges[v.ID], r.known[v.ID] = s, true }

// of gives a value's range at the current place.
func (r *ranger) of(v *Value) span {
	s := r.anywhere(v)
	for _, f := range r.facts[v.ID] {
		if r.dominates(f.block) {
			s = s.meet(f.span)
		}
	}
	return s
}

func (r *ranger) anywhere(v *Value) span {
	switch {
	case v.IsConst():
		return span{v.Aux, v.Aux}
	case r.known[v.ID]:
		return r.ranges[v.ID]
	}
	return anyInt
}

func (r *ranger) narrow(v *Value, s span) {
	if !v.IsConst() && len(r.facts[v.ID]) < 16 {
		r.facts[v.ID] = append(r.facts[v.ID], fact{s, r.block})
	}
}

func (r *ranger) assume(t Test) {
	x, y := r.of(t.X), r.of(t.Y)
	switch t.Cond {
	case lir.Gt, lir.Ge:
		r.assume(Test{t.Cond.Swap(), t.Y, t.X})
	case lir.Le:
		r.narrow(t.X, span{math.MinInt64, y.high})
		r.narrow(t.Y, span{x.low, math.MaxInt64})
	case lir.Lt:
		r.narrow(t.X, span{math.MinInt64, max(y.high, math.MinInt64+1) - 1})
		r.narrow(t.Y, span{min(x.low, math.MaxInt64-1) + 1, math.MaxInt64})
	case lir.Below, lir.BelowEq:
		if y.low >= 0 {
			r.narrow(t.X, span{0, y.high})
		}
	case lir.Eq:
		r.narrow(t.X, y)
	}
}

func (r *ranger) proves(t Test) bool {
	x, y := r.of(t.X), r.of(t.Y)
	switch t.Cond {
	case lir.Gt, lir.Ge:
		return r.proves(Test{t.Cond.Swap(), t.Y, t.X})
	case lir.Lt:
		return x.high < y.low
	case lir.Le:
		return x.high <= y.low
	case lir.Below:
		return x.low >= 0 && x.high < y.low
	case lir.BelowEq:
		return x.low >= 0 && x.high <= y.low
	case lir.Ne:
		return x.high < y.low || x.low > y.high
	}
	return false
}

func (r *ranger) ofPhi(phi *Value) span {
	s := span{math.MaxInt64, math.MinInt64}
	for i, arg := range phi.Args {
		if phi.Block.Preds[i].index < phi.Block.index {
			s = s.join(r.anywhere(arg))
		} else {
			s = r.aroundLoop(phi, arg, s, 4)
		}
	}
	return s
}

// aroundLoop widens s by what v, which has yet to be visited, may bring back to phi.
func (r *ranger) aroundLoop(phi, v *Value, s span, depth int) span {
	switch {
	case v == phi:
		return s
	case v.IsConst() || r.known[v.ID]:
		return s.join(r.anywhere(v))
	case v.Op == OpPhi && depth > 0 && v.Block != phi.Block:
		for _, arg := range v.Args {
			s = r.aroundLoop(phi, arg, s, depth-1)
		}
		return s
	case v.Op == OpChecked && v.Args[0] == phi && v.Arith == lir.Add && r.anywhere(v.Args[1]).low >= 0:
		return span{s.low, math.MaxInt64}
	case v.Op == OpChecked && v.Args[0] == phi && v.Arith == lir.Sub && r.anywhere(v.Args[1]).low >= 0:
		return span{math.MinInt64, s.high}
	case v.Op == OpBinary && !v.Float:
		result, _ := arithRange(v.Arith, r.anywhere(v.Args[0]), r.anywhere(v.Args[1]))
		return s.join(result)
	}
	return anyInt
}

// visit reports whether v stays.
func (r *ranger) visit(v *Value) bool {
	switch {
	case v.Float:
	case v.Op == OpGuard:
		t := Test{v.Cond, v.Args[0], v.Args[1]}
		if r.proves(t) {
			return false
		}
		r.assume(t)
	case v.Op == OpSet:
		r.set(v, span{0, 1})
	case v.Op == OpSelect:
		r.set(v, r.of(v.Args[2]).join(r.of(v.Args[3])))
	case v.Op == OpLoad && v.Width > 0 && v.Width < 8:
		r.set(v, span{0, 1<<(8*v.Width) - 1})
	case v.Op == OpLoad && v.Length:
		r.set(v, span{0, 1 << 47})
	case v.Op == OpBinary || v.Op == OpChecked:
		r.visitArith(v)
	}
	return true
}

func (r *ranger) visitArith(v *Value) {
	x, y := r.of(v.Args[0]), r.of(v.Args[1])
	result, exact := arithRange(v.Arith, x, y)
	switch {
	case v.Op == OpChecked && exact:
		v.Op, v.Exit = OpBinary, nil
	case v.Op == OpChecked && x.low >= 0 && y.low >= 0 && v.Arith != lir.Sub:
		result = span{0, math.MaxInt64}
	case v.Arith == lir.Rem && x.low >= 0 && y.low > 0:
		v.Arith = lir.URem
	case v.Arith == lir.Div && x.low >= 0 && y.low > 0:
		v.Arith = lir.UDiv
	}
	r.set(v, result)
}

// arithRange bounds a result, and reports whether it cannot overflow.
func arithRange(op lir.Op, x, y span) (result span, exact bool) {
	const roomy = 1 << 62
	small := x.low > -roomy && x.high < roomy && y.low > -roomy && y.high < roomy
	switch {
	case op == lir.Add && (small || y.low >= 0 && x.high <= math.MaxInt64-y.high):
		return span{x.low + y.low, x.high + y.high}, true
	case op == lir.Sub && (small || y.low >= 0 && x.low >= math.MinInt64+y.high):
		return span{x.low - y.high, x.high - y.low}, true
	case op == lir.Mul && small && bits.Len64(uint64(max(-x.low, x.high)))+bits.Len64(uint64(max(-y.low, y.high))) < 63:
		a, b, c, d := x.low*y.low, x.low*y.high, x.high*y.low, x.high*y.high
		return span{min(a, b, c, d), max(a, b, c, d)}, true
	case op == lir.And && y.low >= 0:
		return span{0, y.high}, true
	case op == lir.And && x.low >= 0:
		return span{0, x.high}, true
	case (op == lir.Or || op == lir.Xor) && x.low >= 0 && y.low >= 0:
		return span{0, 1<<bits.Len64(uint64(x.high|y.high)) - 1}, true
	case op == lir.Rem && y.low > 0:
		return span{max(min(x.low, 0), 1-y.high), min(max(x.high, 0), y.high-1)}, true
	case op == lir.Div && y.low > 0:
		return span{min(x.low/y.low, 0), max(x.high/y.low, 0)}, true
	case op == lir.Sar && y.low >= 0 && y.high < 64:
		return span{min(x.low>>y.low, 0), max(x.high>>y.low, 0)}, true
	}
	return anyInt, false
}
