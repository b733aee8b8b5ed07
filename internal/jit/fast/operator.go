package fast

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
)

// IntOps and IntConds give the machine's form of PHP's operators on ints.
var (
	IntOps = [bytecode.NumOps]lir.Op{
		bytecode.Add: lir.Add, bytecode.Sub: lir.Sub, bytecode.Mul: lir.Mul, bytecode.Mod: lir.Rem,
		bytecode.BitAnd: lir.And, bytecode.BitOr: lir.Or, bytecode.BitXor: lir.Xor,
		bytecode.ShiftLeft: lir.Shl, bytecode.ShiftRight: lir.Sar,
	}
	IntConds = [bytecode.NumOps]lir.Cond{
		bytecode.Equal: lir.Eq, bytecode.NotEqual: lir.Ne, bytecode.Identical: lir.Eq, bytecode.NotIdentical: lir.Ne,
		bytecode.Less: lir.Lt, bytecode.LessEqual: lir.Le,
	}
)

// FloatOps and FloatConds are the same for floats.
var (
	FloatOps   = [bytecode.NumOps]lir.Op{bytecode.Add: lir.FAdd, bytecode.Sub: lir.FSub, bytecode.Mul: lir.FMul, bytecode.Div: lir.FDiv}
	FloatConds = [bytecode.NumOps]lir.Cond{bytecode.Equal: lir.FEq, bytecode.Less: lir.FLt, bytecode.LessEqual: lir.FLe}
)

// InFloats applies an operator of FloatOps or FloatConds to two numbers, of which
// one is a float. The result is undefined for anything else, and for a zero divisor.
func (e *Emitter) InFloats(op bytecode.Op, a, b Val) Val {
	bits, tag := e.CallStub(e.Stubs.inFloats[op], a.Bits, a.Tag, b.Bits, b.Tag).Pair()
	return Val{bits, tag, profile.Float | profile.Bool | profile.Undef}
}

func (s *Stubs) compileOperators() {
	for op := range bytecode.NumOps {
		if FloatOps[op] != 0 || FloatConds[op] != 0 {
			s.inFloats[op] = s.Compile(op.String(), lir.Stub, func(e *Emitter) { e.inFloatsStub(op) })
		}
	}
}

func (e *Emitter) inFloatsStub(op bytecode.Op) {
	a, b, other := e.valueParam(profile.Everything), e.valueParam(profile.Everything), e.NewLabel()
	float := func(v Val) lir.Operand {
		e.Unless(v, profile.Number, other)
		return e.Select(lir.Eq|lir.W32, v.Tag, lir.Imm(profile.Int), e.IntToFloat(v.Bits), e.FloatFromBits(v.Bits))
	}
	e.Branch(lir.TestZero|lir.W32, e.Or(a.Tag, b.Tag), lir.Imm(profile.Float), other)
	x, y := float(a), float(b)
	if op == bytecode.Div {
		e.Branch(lir.FEq, y, lir.Float(0), other)
	}
	if FloatOps[op] != 0 {
		e.Return(e.FloatBits(e.Binary(FloatOps[op], x, y)), lir.Imm(profile.Float))
	} else {
		e.Return(zero, e.BoolTag(e.Set(FloatConds[op], x, y)))
	}
	e.Bind(other)
	e.Return(zero, zero)
}
