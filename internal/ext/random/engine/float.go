package engine

import "math"

// UnitFloat draws from [0, 1) in steps of 2^-53.
func UnitFloat(e Engine) (float64, error) {
	bits, err := Bits(e, 8)
	return float64(bits>>11) / (1 << 53), err
}

// Float draws evenly spaced floats from an interval by Goualard's γ-section method. It gives NaN
// if an open interval holds no float.
func Float(e Engine, low, high float64, withLow, withHigh bool) (float64, error) {
	// The grid starts at the end of greater magnitude, where floats are furthest apart.
	start, end, withStart, withEnd := high, low, withHigh, withLow
	step := math.Nextafter(high, -math.MaxFloat64) - high
	if math.Abs(low) > math.Abs(high) {
		start, end, withStart, withEnd = low, high, withLow, withHigh
		step = math.Nextafter(low, math.MaxFloat64) - low
	}
	steps := countSteps(low, high, math.Abs(step))
	first, last := uint64(0), steps
	if !withStart {
		first++
	}
	if !withEnd {
		last--
	}
	if last+1 == first {
		return math.NaN(), nil
	}
	k, err := upTo(e, last-first, 8)
	if k += first; k == steps {
		return end, err
	}
	// Quartering keeps the product exact and finite; the conversions forbid fused operations.
	return float64(4*(float64(start/4)+float64(float64(k>>2)*step))) + float64(float64(k&3)*step), err
}

// countSteps is the ceiling of (high-low)/step, corrected for the rounding of the difference.
func countSteps(low, high, step float64) uint64 {
	a, b := low/step, high/step
	span := b - a
	lost := b - (span + a)
	if math.Abs(low) <= math.Abs(high) {
		lost = -a - (span - b)
	}
	steps := uint64(math.Ceil(span))
	if span == math.Ceil(span) && lost > 0 {
		steps++
	}
	return steps
}
