package libm

import "math"

// The high part has few enough bits to be multiplied exactly by an exponent.
const (
	ln2Hi = 0x1.62e42fefp-1
	ln2Lo = math.Ln2 - ln2Hi
)

// Exp is e^x.
func Exp(x float64) float64 { return exp(x, 0) }

// exp is e^(x+tail), as 2^(k/128) e^r.
func exp(x, tail float64) float64 {
	if !(math.Abs(x) < 750) {
		if x < 0 {
			return 0
		}
		return x * math.MaxFloat64
	}
	kf, k := nearest(x * (128 / math.Ln2))
	if e := k >> 7; e > -1022 && e < 1024 {
		// A plain sum mostly settles the rounding, at half the cost.
		r := float64(x-float64(kf*(ln2Hi/128))) + float64(tail-float64(kf*(ln2Lo/128)))
		r2, t := r*r, powersOfTwo[k&127]
		rest := t.lo + t.hi*(r+r2*(0.5+r*(1.0/6)+r2*(1.0/24+r*(1.0/120)+r2*(1.0/720))))
		if y := t.hi + (rest - 0x1p-58); y == t.hi+(rest+0x1p-58) {
			return y * math.Float64frombits(uint64(e+1023)<<52)
		}
	}
	r := sum(math.FMA(kf, -ln2Hi/128, x), math.FMA(kf, -ln2Lo/128, tail))
	r2 := r.hi * r.hi
	series := math.FMA(r2, math.FMA(r2, 1.0/720, math.FMA(r.hi, 1.0/120, 1.0/24)), math.FMA(r.hi, 1.0/6, 0.5))
	t := powersOfTwo[k&127]
	linear := product(t.hi, r.hi)
	y := quickSum(t.hi, linear.hi)
	y.lo += math.FMA(t.hi, math.FMA(r2, series, r.lo), math.FMA(t.lo, r.hi, t.lo)+linear.lo)
	e := k >> 7
	if e > -1022 && e < 1024 {
		return y.round() * math.Float64frombits(uint64(e+1023)<<52)
	}
	if e < 0 { // round once, at the precision of a subnormal
		y = pair{math.Ldexp(y.hi, e+1022), math.Ldexp(y.lo, e+1022)}
		if y.hi < 1 {
			s := quickSum(1, y.hi)
			return (s.hi + (s.lo + y.lo) - 1) * 0x1p-1022
		}
		e = -1022
	}
	return math.Ldexp(y.round(), e)
}

func isPositiveFinite(x float64) bool { return math.Float64bits(x)-1 < 0x7ff<<52-1 }

// reduceLog takes a positive finite x as 2^k c p, with c from a table and p near 1. It gives the logarithm of c.
func reduceLog(x float64) (kf float64, logC *pair, p pair) {
	k := 0
	if x < 0x1p-1022 {
		x, k = x*0x1p54, -54
	}
	b := math.Float64bits(x)
	e := int64(b-0x3fe8<<48) >> 52
	z := math.Float64frombits(b - uint64(e)<<52) // z is from 0.75 to 1.5
	_, j := nearest(z * 128)
	c := &logarithms[j-96]
	return float64(k + int(e)), &c.log, product(z, c.inverse)
}

func log(x float64) pair {
	kf, c, p := reduceLog(x)
	r := p.hi - 1
	square := product(r, -0.5*r)
	r2 := float64(r * r)
	series := math.FMA(r2, math.FMA(r2, math.FMA(r2, 1.0/9, math.FMA(r, -1.0/8, 1.0/7)), math.FMA(r, -1.0/6, 1.0/5)), math.FMA(r, -1.0/4, 1.0/3))
	s1 := quickSum(kf*ln2Hi, c.hi)
	s2 := quickSum(s1.hi, r)
	s3 := quickSum(s2.hi, square.hi)
	small := math.FMA(kf, ln2Lo, c.lo) + math.FMA(p.lo, r2-r, p.lo) + square.lo
	return quickSum(s3.hi, math.FMA(r2*r, series, s1.lo+s2.lo+s3.lo+small))
}

// Log is the natural logarithm.
func Log(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	// A plain sum mostly settles the rounding, at half the cost.
	k, c, p := reduceLog(x)
	r := p.hi - 1
	r2, s1 := r*r, quickSum(k*ln2Hi, c.hi)
	s2 := quickSum(s1.hi, r)
	rest := s1.lo + s2.lo + (k*ln2Lo + c.lo) + p.lo*(1-r) + r2*(r*(1.0/3)-0.5+r2*(r*(1.0/5)-0.25+r2*(r*(1.0/7)-1.0/6+r2*(r*(1.0/9)-0.125))))
	margin := r2*0x1p-49 + math.Abs(s2.hi)*0x1p-68
	if y := s2.hi + (rest - margin); y == s2.hi+(rest+margin) {
		return y
	}
	return log(x).hi
}

// Log2 is the binary logarithm.
func Log2(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	const hi = 0x1.71547652b82fep0
	return log(x).mul(pair{hi, math.Log2E - hi}).round()
}

// Log10 is the decimal logarithm.
func Log10(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	const hi, lo = 0x1.34413509f6p-2, math.Ln2/math.Ln10 - 0x1.34413509f6p-2
	z, k := math.Frexp(x)
	if k > 0 {
		z, k = 2*z, k-1
	}
	kf := float64(k)
	return float64(kf*lo) + float64(math.Log10E*Log(z)) + float64(kf*hi)
}

// Pow is x^y.
func Pow(x, y float64) float64 {
	switch {
	case y == 2:
		return x * x
	case !isPositiveFinite(math.Abs(x)) || !isPositiveFinite(math.Abs(y)):
		return math.Pow(x, y)
	case x > 0:
		l := log(x)
		p := product(l.hi, y)
		return exp(p.hi, math.FMA(l.lo, y, p.lo))
	case y != math.Trunc(y):
		return NaN()
	case math.Abs(y) < 1<<53 && int64(y)&1 == 1:
		return -Pow(-x, y)
	}
	return Pow(-x, y)
}
