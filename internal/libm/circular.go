package libm

import (
	"math"
	"math/bits"
)

// Pi in three parts.
const (
	pi1 = 0x1.921fb54442d18p1
	pi2 = 0x1.1a62633145c07p-53
	pi3 = math.Pi - pi1 - pi2
)

// reduce writes a finite x as k pi/128 + r.
func reduce(x float64) (k int, r pair) {
	if math.Abs(x) > 0x1p24 {
		return reduceLarge(x)
	}
	kf, k := nearest(x * (128 / math.Pi))
	p := product(kf, -pi2/128)
	r = sum(math.FMA(kf, -pi1/128, x), p.hi)
	r.lo += math.FMA(kf, -pi3/128, p.lo)
	return k, r
}

// reduceLarge multiplies by just those bits of 1/(2 pi) that decide the
// fraction of a turn, as Payne and Hanek do.
func reduceLarge(x float64) (int, pair) {
	b := math.Float64bits(x)
	mantissa, first := b&(1<<52-1)|1<<52, int(b>>52&0x7ff)-1075+64
	var w [3]uint64
	for i := range w {
		word := first/64 + i
		w[i] = inverseTurn[word]<<(first%64) | inverseTurn[word+1]>>(64-first%64)
	}
	c2, f2 := bits.Mul64(mantissa, w[2])
	c1, f1 := bits.Mul64(mantissa, w[1])
	f1, carry := bits.Add64(f1, c2, 0)
	f0 := mantissa*w[0] + c1 + carry
	k := int((f0 + 1<<55) >> 56)
	// What is left is a signed fraction of a step, in three pieces that floats hold exactly.
	top, low := f0<<8|f1>>56, f1<<8|f2>>56
	fraction := sum(float64(int64(top)>>16)*0x1p-48, float64(top&0xffff<<32|low>>32)*0x1p-96)
	fraction = fraction.add(pair{float64(low&0xffffffff<<16|f2<<8>>48) * 0x1p-144, 0})
	r := fraction.mul(pair{pi1 / 128, pi2 / 128})
	if x < 0 {
		return -k, r.neg()
	}
	return k, r
}

// sine is sin(k pi/128 + r).
func sine(k int, r pair) pair {
	s, c := sines[k&255], sines[(k+64)&255]
	r2 := r.hi * r.hi
	cosTail := math.FMA(r2, math.FMA(r2, math.FMA(r2, math.FMA(r2, 1.0/40320, -1.0/720), 1.0/24), -0.5), -r.hi*r.lo)
	sinTail := math.FMA(r2*r.hi, math.FMA(r2, math.FMA(r2, -1.0/5040, 1.0/120), -1.0/6), r.lo)
	linear := product(c.hi, r.hi)
	y := quickSum(s.hi, linear.hi)
	return quickSum(y.hi, math.FMA(s.hi, cosTail, math.FMA(c.hi, sinTail, math.FMA(c.lo, r.hi, s.lo)+linear.lo+y.lo)))
}

// Sin is the sine.
func Sin(x float64) float64 {
	if !isPositiveFinite(math.Abs(x)) {
		return math.Sin(x)
	}
	return sine(reduce(x)).hi
}

// Cos is the cosine.
func Cos(x float64) float64 {
	if x-x != 0 {
		return NaN()
	}
	k, r := reduce(x)
	return sine(k+64, r).hi
}

// Tan is the tangent.
func Tan(x float64) float64 {
	if !isPositiveFinite(math.Abs(x)) {
		return math.Tan(x)
	}
	k, r := reduce(x)
	return sine(k, r).div(sine(k+64, r)).round()
}

// angle is atan2 for y >= 0, where the larger of the two is of moderate size.
func angle(y, x pair) float64 {
	left := x.hi < 0
	if left {
		x = x.neg()
	}
	steep := y.hi > x.hi
	if steep {
		x, y = y, x
	}
	jf, j := nearest(y.hi / x.hi * 64)
	c := pair{jf / 64, 0}
	t := y.add(x.mul(c).neg()).div(x.add(y.mul(c)))
	t2 := t.hi * t.hi
	t.lo = math.FMA(t2*t.hi, math.FMA(t2, math.FMA(t2, math.FMA(t2, 1.0/9, -1.0/7), 1.0/5), -1.0/3), math.FMA(-t2, t.lo, t.lo))
	a := arctangents[j].add(t)
	if steep {
		a = pair{pi1 / 2, pi2 / 2}.add(a.neg())
	}
	if left {
		a = pair{pi1, pi2}.add(a.neg())
	}
	return a.hi
}

// Atan2 is the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	size := math.Abs(y)
	if !isPositiveFinite(size) || !isPositiveFinite(math.Abs(x)) {
		return math.Atan2(y, x)
	}
	if x > 0 && size < x*0x1p-60 {
		return y / x
	}
	scale := moderate(max(size, math.Abs(x)))
	return math.Copysign(angle(pair{size * scale, 0}, pair{x * scale, 0}), y)
}

// moderate gives a power of two that keeps x's square far from the ends of the range.
func moderate(x float64) float64 {
	switch {
	case x > 0x1p300:
		return 0x1p-600
	case x < 0x1p-300:
		return 0x1p700
	}
	return 1
}

// Atan is the inverse tangent.
func Atan(x float64) float64 { return Atan2(x, 1) }

// otherLeg is sqrt(1 - x*x).
func otherLeg(x float64) pair { return pair{1, 0}.add(product(x, -x)).sqrt() }

// Asin is the inverse sine.
func Asin(x float64) float64 {
	if !(math.Abs(x) <= 1) {
		return NaN()
	}
	return math.Copysign(angle(pair{math.Abs(x), 0}, otherLeg(x)), x)
}

// Acos is the inverse cosine.
func Acos(x float64) float64 {
	if !(math.Abs(x) <= 1) {
		return NaN()
	}
	return angle(otherLeg(x), pair{x, 0})
}

// Hypot is sqrt(x*x + y*y).
func Hypot(x, y float64) float64 {
	size := max(math.Abs(x), math.Abs(y))
	if !isPositiveFinite(size) {
		return math.Hypot(x, y)
	}
	scale := moderate(size)
	x, y = x*scale, y*scale
	return product(x, x).add(product(y, y)).sqrt().round() / scale
}

// Mod is the exact remainder of x/y, with the sign of x.
func Mod(x, y float64) float64 {
	switch {
	case x-x != 0 || y == 0 || y != y:
		return NaN()
	case math.Abs(x) < math.Abs(y):
		return x
	}
	mx, ex := split(x)
	my, ey := split(y)
	r := mx % my
	for gap := ex - ey; gap > 0; gap -= 63 {
		shift := min(gap, 63)
		_, r = bits.Div64(r>>(64-shift), r<<shift, my)
	}
	if ey >= -1022 {
		return math.Copysign(float64(r)*math.Float64frombits(uint64(ey+1023)<<52), x)
	}
	return math.Copysign(math.Ldexp(float64(r), ey), x)
}

// split writes the size of a finite x as mantissa * 2^exponent.
func split(x float64) (mantissa uint64, exponent int) {
	b := math.Float64bits(x)
	mantissa, exponent = b&(1<<52-1), int(b>>52&0x7ff)
	if exponent == 0 {
		return mantissa, -1074
	}
	return mantissa | 1<<52, exponent - 1075
}
