package lir

import "math/bits"

// divideByConstant emits d = x op c for a non-zero c, multiplying by a reciprocal
// as in Granlund and Montgomery, "Division by Invariant Integers using Multiplication".
func (b *Builder) divideByConstant(op Op, d, x Operand, c int64) {
	magnitude := uint64(c)
	if c < 0 && (op == Div || op == Rem) {
		magnitude = -magnitude
	}
	var q Operand
	switch {
	case op == URem && magnitude&(magnitude-1) == 0:
		b.binary(And, d, x, Imm(magnitude-1))
		return
	case op == UDiv || op == URem:
		q = b.unsignedQuotient(x, magnitude)
	default:
		q = b.signedQuotient(x, magnitude)
	}
	switch {
	case op == Rem || op == URem:
		b.binary(Sub, d, x, b.Mul(q, Imm(magnitude)))
	case op == Div && c < 0:
		b.emit(Neg, d, q, Operand{})
	default:
		b.Move(d, q)
	}
}

// reciprocal returns 2^(64+shift)/c rounded up, and how much m*c exceeds that power.
func reciprocal(c uint64, shift int) (m, excess uint64) {
	m, rem := bits.Div64(1<<shift, 0, c)
	return m + 1, c - rem
}

func (b *Builder) signedQuotient(x Operand, c uint64) Operand {
	if c == 1 {
		return x
	}
	log := bits.Len64(c - 1)
	if c&(c-1) == 0 {
		sign := x
		if log > 1 {
			sign = b.Sar(x, Imm(63))
		}
		return b.Sar(b.Add(b.Shr(sign, Imm(64-log)), x), Imm(log))
	}
	var q Operand
	if m, excess := reciprocal(c, log-2); excess <= 1<<(log-1) {
		q = b.Sar(b.multiplyHigh(MulHi, m, x), Imm(log-2))
	} else {
		m, _ = reciprocal(c, log-1)
		q = b.Sar(b.Add(b.multiplyHigh(MulHi, m, x), x), Imm(log-1))
	}
	return b.Sub(q, b.Sar(x, Imm(63)))
}

func (b *Builder) unsignedQuotient(x Operand, c uint64) Operand {
	log := bits.Len64(c - 1)
	if c&(c-1) == 0 {
		return b.Shr(x, Imm(log))
	}
	if m, excess := reciprocal(c, log-1); excess <= 1<<(log-1) {
		return b.Shr(b.multiplyHigh(UMulHi, m, x), Imm(log-1))
	}
	m, _ := bits.Div64(1<<log-c, 0, c)
	t := b.multiplyHigh(UMulHi, m+1, x)
	return b.Shr(b.Add(b.Shr(b.Sub(x, t), Imm(1)), t), Imm(log-1))
}

// multiplyHigh keeps the constant in A, where it needs no register of its own.
func (b *Builder) multiplyHigh(op Op, m uint64, x Operand) Operand {
	return b.def(op, false, Imm(m), x)
}
