package libm

import "math"

// Expm1 is e^x - 1. Go's has the same ancestry as glibc's.
func Expm1(x float64) float64 { return math.Expm1(x) }

// Log1p is log(1 + x), likewise.
func Log1p(x float64) float64 { return math.Log1p(x) }

// halfExp is e^x / 2 for a large x.
func halfExp(x float64) float64 {
	if x < 709.782 {
		return 0.5 * Exp(x)
	}
	w := Exp(0.5 * x)
	return 0.5 * w * w
}

// Sinh is the hyperbolic sine.
func Sinh(x float64) float64 {
	a := math.Abs(x)
	switch {
	case a < 0x1p-28:
		return x
	case a < 1:
		t := Expm1(a)
		return math.Copysign(0.5, x) * (2*t - t*t/(t+1))
	case a < 22:
		t := Expm1(a)
		return math.Copysign(0.5, x) * (t + t/(t+1))
	}
	return math.Copysign(halfExp(a), x)
}

// Cosh is the hyperbolic cosine.
func Cosh(x float64) float64 {
	switch x = math.Abs(x); {
	case x < math.Ln2/2:
		t := Expm1(x)
		return 1 + t*t/(2*(1+t))
	case x < 22:
		t := Exp(x)
		return float64(0.5*t) + 0.5/t
	}
	return halfExp(x)
}

// Tanh is the hyperbolic tangent.
func Tanh(x float64) float64 {
	switch a := math.Abs(x); {
	case !(a >= 0x1p-55):
		return x
	case a < 1:
		t := Expm1(-2 * a)
		return math.Copysign(t/(t+2), x)
	case a < 22:
		return math.Copysign(1-2/(Expm1(2*a)+2), x)
	}
	return math.Copysign(1, x)
}

// Asinh is the inverse hyperbolic sine.
func Asinh(x float64) float64 {
	a, square := math.Abs(x), float64(x*x)
	switch {
	case a < 0x1p-28:
	case a <= 2:
		a = Log1p(a + square/(1+math.Sqrt(1+square)))
	case a <= 0x1p28:
		a = Log(2*a + 1/(math.Sqrt(square+1)+a))
	default:
		a = Log(a) + math.Ln2
	}
	return math.Copysign(a, x)
}

// Acosh is the inverse hyperbolic cosine.
func Acosh(x float64) float64 {
	switch t := x - 1; {
	case x < 1:
		return NaN()
	case x <= 2:
		return Log1p(t + math.Sqrt(2*t+float64(t*t)))
	case x < 0x1p28:
		return Log(2*x - 1/(x+math.Sqrt(float64(x*x)-1)))
	}
	return Log(x) + math.Ln2
}

// Atanh is the inverse hyperbolic tangent.
func Atanh(x float64) float64 {
	switch a := math.Abs(x); {
	case a < 0x1p-28:
		return x
	case a < 0.5:
		return math.Copysign(0.5*Log1p(2*a+2*a*a/(1-a)), x)
	case a <= 1:
		return math.Copysign(0.5*Log1p(2*a/(1-a)), x)
	}
	return NaN()
}
