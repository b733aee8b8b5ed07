// Package libm has the functions of C's math library, with the results that PHP
// gets from glibc on x86-64. Go's own often differ in the last bit.
//
// The exponential, logarithmic and circular functions reduce their argument with
// a table, and carry about 68 bits to one final rounding. Like glibc's they are
// correctly rounded in nearly all cases, so the two nearly always agree. The
// hyperbolic functions and Log10 are less exact in glibc, and use its formulas.
//
// A product that must be rounded by itself is wrapped in float64(), which stops
// the compiler from fusing it into an addition.
package libm

//go:generate go run ./gentables

import "math"

// pair is the unevaluated sum of a float and a much smaller one.
type pair struct{ hi, lo float64 }

func (p pair) neg() pair      { return pair{-p.hi, -p.lo} }
func (p pair) round() float64 { return p.hi + p.lo }

// quickSum is exact if a is zero or at least as large as b.
func quickSum(a, b float64) pair {
	s := a + b
	return pair{s, b - (s - a)}
}

// sum and product are exact.
func sum(a, b float64) pair {
	s := a + b
	t := s - a
	return pair{s, (a - (s - t)) + (b - t)}
}

func product(a, b float64) pair {
	p := float64(a * b)
	return pair{p, math.FMA(a, b, -p)}
}

func (p pair) add(q pair) pair {
	s := sum(p.hi, q.hi)
	return quickSum(s.hi, s.lo+p.lo+q.lo)
}

func (p pair) mul(q pair) pair {
	r := product(p.hi, q.hi)
	return pair{r.hi, math.FMA(p.hi, q.lo, math.FMA(p.lo, q.hi, r.lo))}
}

func (p pair) div(q pair) pair {
	r := p.hi / q.hi
	return pair{r, math.FMA(-r, q.lo, math.FMA(-r, q.hi, p.hi)+p.lo) / q.hi}
}

func (p pair) sqrt() pair {
	r := math.Sqrt(p.hi)
	if r == 0 {
		return pair{}
	}
	return pair{r, (math.FMA(-r, r, p.hi) + p.lo) / (2 * r)}
}

// nearest rounds x, which is below 2^31 in size, to an integer.
func nearest(x float64) (float64, int) {
	const shift = 0x1.8p52
	t := float64(x) + shift
	return t - shift, int(int32(math.Float64bits(t)))
}

// NaN has the bits of C's NAN, which pack shows.
func NaN() float64 { return math.Float64frombits(0x7ff8 << 48) }
