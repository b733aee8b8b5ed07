package value

import "github.com/tusker-php/tusker/internal/libm"

// Pow is C's pow.
func Pow(base, exponent float64) float64 { return libm.Pow(base, exponent) }
