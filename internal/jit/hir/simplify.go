package hir

import (
	"math"

	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/value"
)

// simplify gives v, perhaps rewritten in place, or an existing value that equals
// it, or nil for a guard that cannot fail.
func (f *Func) simplify(v *Value) *Value {
	switch v.Op {
	case OpBinary, OpChecked:
		return f.simplifyArith(v)
	case OpToFloat:
		if x := v.Args[0]; x.IsConst() {
			return f.Float(float64(x.Aux))
		}
	case OpBitcast:
		switch x := v.Args[0]; {
		case x.Float == v.Float:
			return x
		case x.IsConst():
			return f.constant(x.Aux, v.Float)
		case x.Op == OpBitcast:
			return x.Args[0]
		}
	case OpBoolTag:
		if x := v.Args[0]; x.IsConst() {
			return f.Int(int64(value.Bool(x.Aux != 0).Tag()))
		}
	case OpAddress:
		if index := v.Args[1]; index.IsConst() {
			v.Op, v.Arith, v.Args[1], v.Aux = OpBinary, lir.Add, f.Int(index.Aux*v.Aux), 0
			return f.simplifyArith(v)
		}
	case OpLoad, OpStore:
		if base := v.Args[0]; base.Op == OpBinary && base.Arith == lir.Add && base.Args[1].IsConst() && isSmall(base.Args[1].Aux) {
			v.Args[0], v.Aux = base.Args[0], v.Aux+base.Args[1].Aux
		}
		if v.Op == OpStore && v.Args[1].Op == OpBitcast {
			v.Args[1] = v.Args[1].Args[0]
		}
	case OpSet, OpSelect, OpGuard:
		return f.simplifyTest(v)
	}
	return v
}

func isSmall(n int64) bool { return n > -1<<28 && n < 1<<28 }

func (f *Func) simplifyTest(v *Value) *Value {
	t := Test{v.Cond, v.Args[0], v.Args[1]}.Simplified()
	v.Cond, v.Args[0], v.Args[1] = t.Cond, t.X, t.Y
	holds, known := t.Decide()
	if !known {
		return v
	}
	return f.decided(v, holds)
}

// decided gives what a Set, Select or Guard is once its test is known.
func (f *Func) decided(v *Value, holds bool) *Value {
	switch {
	case v.Op == OpSet && holds:
		return f.Int(1)
	case v.Op == OpSet:
		return f.Int(0)
	case v.Op == OpSelect && holds:
		return v.Args[2]
	case v.Op == OpSelect:
		return v.Args[3]
	case holds:
		return nil
	}
	return v
}

// Simplified puts a constant second, and looks through bools made from tests.
func (t Test) Simplified() Test {
	if t.X.IsConst() && !t.Y.IsConst() {
		t = Test{t.Cond.Swap(), t.Y, t.X}
	}
	set := t.X
	if set.Op == OpBoolTag {
		set = set.Args[0]
	}
	if set.Op != OpSet || !t.Y.IsConst() {
		return t
	}
	ifFalse, ifTrue := int64(0), int64(1)
	if set != t.X {
		ifFalse, ifTrue = int64(value.TagFalse), int64(value.TagTrue)
	}
	inner := Test{set.Cond, set.Args[0], set.Args[1]}
	switch no, yes := holdsFor(t.Cond, ifFalse, t.Y.Aux), holdsFor(t.Cond, ifTrue, t.Y.Aux); {
	case yes && !no:
		return inner
	case no && !yes:
		return inner.Not()
	}
	return t
}

// Decide gives the outcome of a test if its operands settle it.
func (t Test) Decide() (holds, known bool) {
	switch base := t.Cond &^ lir.W32; {
	case t.X.IsConst() && t.Y.IsConst():
		return holdsFor(t.Cond, t.X.Aux, t.Y.Aux), true
	case t.X == t.Y && base < lir.TestZero:
		return holdsFor(t.Cond, 0, 0), true
	case t.Y.IsConst() && t.Y.Aux == 0 && (base == lir.TestZero || base == lir.TestNonZero):
		return base == lir.TestZero, true
	}
	return false, false
}

func holdsFor(c lir.Cond, x, y int64) bool {
	if c&lir.W32 != 0 {
		x, y, c = int64(int32(x)), int64(int32(y)), c&^lir.W32
	}
	a, b := math.Float64frombits(uint64(x)), math.Float64frombits(uint64(y))
	var holds bool
	switch c &^ 1 { // each condition is next to its negation
	case lir.Eq:
		holds = x == y
	case lir.Lt:
		holds = x < y
	case lir.Le:
		holds = x <= y
	case lir.Below:
		holds = uint64(x) < uint64(y)
	case lir.BelowEq:
		holds = uint64(x) <= uint64(y)
	case lir.TestZero:
		holds = x&y == 0
	case lir.FEq:
		holds = a == b
	case lir.FLt:
		holds = a < b
	case lir.FLe:
		holds = a <= b
	case lir.FGt:
		holds = a > b
	case lir.FGe:
		holds = a >= b
	case lir.FUnordered:
		holds = math.IsNaN(a) || math.IsNaN(b)
	}
	return holds != (c&1 != 0)
}

func (f *Func) simplifyArith(v *Value) *Value {
	if v.Float {
		return v
	}
	if v.Arith.Commutes() && v.Args[0].IsConst() {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	x, y := v.Args[0], v.Args[1]
	if !y.IsConst() {
		return v
	}
	if x.IsConst() && (v.Op == OpBinary || isSmall(x.Aux) && isSmall(y.Aux)) {
		if n, ok := foldInts(v.Arith, x.Aux, y.Aux); ok {
			return f.Int(n)
		}
	}
	switch v.Arith {
	case lir.Add, lir.Sub, lir.Or, lir.Xor, lir.Shl, lir.Shr, lir.Sar:
		if y.Aux == 0 {
			return x
		}
	case lir.Mul, lir.Div:
		if y.Aux == 1 {
			return x
		}
	}
	return v
}

func foldInts(op lir.Op, x, y int64) (int64, bool) {
	switch op {
	case lir.Add:
		return x + y, true
	case lir.Sub:
		return x - y, true
	case lir.Mul:
		return x * y, true
	case lir.And:
		return x & y, true
	case lir.Or:
		return x | y, true
	case lir.Xor:
		return x ^ y, true
	case lir.Shl:
		return x << (y & 63), true
	case lir.Sar:
		return x >> (y & 63), true
	case lir.Div, lir.Rem:
		switch { // the guard before a division by zero always fails
		case y == 0:
			return 0, true
		case op == lir.Div:
			return x / y, true
		}
		return x % y, true
	}
	return 0, false
}
