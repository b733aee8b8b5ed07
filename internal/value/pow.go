package value

import "math"

// Pow is C's pow.
func Pow(base, exponent float64) float64 { return math.Pow(base, exponent) }
