package engine

import "math"

// TwisterWords is the size of the Mersenne Twister's state.
const TwisterWords = 624

// Twister is MT19937. In Legacy mode it has the faults of PHP before 7.1.
type Twister struct {
	State  [TwisterWords]uint32
	Used   uint32
	Legacy bool
}

// Seed restarts the sequence.
func (t *Twister) Seed(seed uint32) {
	for i := range t.State {
		t.State[i] = seed
		seed = 1812433253*(seed^seed>>30) + uint32(i) + 1
	}
	t.reload()
}

func (t *Twister) reload() {
	const lag = 397
	var fromFirst uint32 // selects the word whose low bit decides the twist
	if t.Legacy {
		fromFirst = 1
	}
	twist := func(far, u, v uint32) uint32 {
		return far ^ (u&0x80000000|v&0x7fffffff)>>1 ^ -(v&1^(u^v)&fromFirst)&0x9908b0df
	}
	s := &t.State
	for i := range TwisterWords - lag {
		s[i] = twist(s[i+lag], s[i], s[i+1])
	}
	for i := TwisterWords - lag; i < TwisterWords-1; i++ {
		s[i] = twist(s[i+lag-TwisterWords], s[i], s[i+1])
	}
	s[TwisterWords-1] = twist(s[lag-1], s[TwisterWords-1], s[0])
	t.Used = 0
}

// Uint32 gives the next output.
func (t *Twister) Uint32() uint32 {
	if t.Used >= TwisterWords {
		t.reload()
	}
	y := t.State[t.Used]
	t.Used++
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

func (t *Twister) Generate() (uint64, int) { return uint64(t.Uint32()), 4 }

// Range is the package's Range, faster for the usual spans.
func (t *Twister) Range(low, high int64) int64 {
	if limit := uint64(high - low); limit < math.MaxUint32 {
		count := uint32(limit) + 1
		for {
			n := t.Uint32()
			if r := n % count; n-r <= -count {
				return low + int64(r)
			}
		}
	}
	n, _ := Range(t, low, high) // fails only after 50 rejections in a row
	return n
}

// Int draws as mt_rand does, which in Legacy mode stretches 31 bits over the range.
func (t *Twister) Int(low, high int64) int64 {
	if !t.Legacy {
		return t.Range(low, high)
	}
	return low + int64(uint64((float64(high)-float64(low)+1)*(float64(t.Uint32()>>1)/(1<<31))))
}
