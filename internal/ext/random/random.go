// Package random is PHP's random extension. Other extensions draw from a request's default
// generator through Default.
//
//php:extension random
package random

import (
	"crypto/rand"
	"math"
	fast "math/rand/v2"
	"slices"

	"github.com/tusker-php/tusker/internal/ext/random/engine"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int MT_RAND_MT19937
const modeStandard = 0

//php:const int MT_RAND_PHP
//php:deprecated since 8.3, as it uses a biased non-standard variant of Mt19937
const modeLegacy = 1

type defaultGenerator struct {
	engine.Twister
	seeded bool
}

var generator vm.Key[defaultGenerator]

// Default is the generator that mt_srand seeds.
func Default(m *vm.VM) *engine.Twister {
	g := generator.Get(m)
	if !g.seeded {
		g.Seed(fast.Uint32())
		g.seeded = true
	}
	return &g.Twister
}

func seedTwister(m *vm.VM, t *engine.Twister, seed vm.Opt[int64], mode int64) {
	if t.Legacy = mode == modeLegacy; t.Legacy {
		m.Raise(vm.EDeprecated, "The MT_RAND_PHP variant of Mt19937 is deprecated")
	}
	t.Seed(uint32(seed.Or(fast.Int64())))
}

//php:func mt_srand(?int $seed = null, int $mode = MT_RAND_MT19937): void
//php:alias srand
func mtSrand(m *vm.VM, seed vm.Opt[int64], mode int64) {
	g := generator.Get(m)
	g.seeded = true
	seedTwister(m, &g.Twister, seed, mode)
}

//php:func mt_rand(int $min = UNKNOWN, int $max = UNKNOWN): int
func mtRand(m *vm.VM, low, high vm.Opt[int64]) (int64, error) {
	switch {
	case !low.Set && !high.Set:
		return int64(Default(m).Uint32() >> 1), nil
	case !low.Set || !high.Set:
		return 0, m.Throw("ArgumentCountError", "%s() expects exactly 2 arguments, 1 given", m.ActiveName())
	case high.Val < low.Val:
		return 0, m.ValueError(2, "must be greater than or equal to argument #1 ($min)")
	}
	return Default(m).Int(low.Val, high.Val), nil
}

//php:func rand(int $min = UNKNOWN, int $max = UNKNOWN): int
func randInEitherOrder(m *vm.VM, low, high vm.Opt[int64]) (int64, error) {
	if high.Set && high.Val < low.Val {
		low, high = high, low
	}
	return mtRand(m, low, high)
}

//php:func mt_getrandmax(): int
//php:alias getrandmax
//php:pure
func mtGetrandmax() int64 { return math.MaxInt32 }

// lcgValue cannot be seeded, so any generator serves.
//
//php:func #[\Deprecated(since: '8.4', message: 'use \\Random\\Randomizer::getFloat() instead')] lcg_value(): float
func lcgValue() float64 { return (float64(fast.Uint32()) + 0.5) / (1 << 32) }

//php:func random_bytes(int $length): string
func randomBytes(m *vm.VM, length int64) (*value.String, error) {
	if length < 1 {
		return nil, m.ValueError(1, "must be greater than 0")
	}
	s := m.AllocString(int(length))
	for piece := range slices.Chunk(s.Bytes(), 1<<20) {
		m.CheckTime()
		rand.Read(piece)
	}
	return s, nil
}

//php:func random_int(int $min, int $max): int
//php:returns int<$min, $max>
func randomInt(m *vm.VM, low, high int64) (int64, error) {
	if low > high {
		return 0, m.ValueError(1, "must be less than or equal to argument #2 ($max)")
	}
	n, err := engine.Range(engine.Secure{}, low, high)
	return n, thrown(m, err)
}

// thrown turns an engine's error into PHP's. An engine that failed has thrown already.
func thrown(m *vm.VM, err error) error {
	switch err {
	case nil:
		return nil
	case engine.ErrBiased:
		return m.Throw(`Random\BrokenRandomEngineError`, "Failed to generate an acceptable random number in %d attempts", engine.MaxAttempts)
	}
	return vm.ErrThrown
}

// ShuffleArray gives the values of a as a list in random order.
func ShuffleArray(m *vm.VM, e engine.Engine, a *value.Array) (*value.Array, error) {
	list, items := m.AllocList(a.Len())
	i := 0
	for _, slot := range a.Entries() {
		items[i] = slot.Copy()
		i++
	}
	if err := engine.Shuffle(e, items, m.CheckTime); err != nil {
		m.ReleaseArray(list)
		return nil, thrown(m, err)
	}
	return list, nil
}

// ShuffleBytes gives the bytes of text in random order.
func ShuffleBytes(m *vm.VM, e engine.Engine, text string) (*value.String, error) {
	return fillString(m, len(text), func(b []byte) error {
		copy(b, text)
		return engine.Shuffle(e, b, m.CheckTime)
	})
}

func fillString(m *vm.VM, length int, fill func([]byte) error) (*value.String, error) {
	s := m.AllocString(length)
	if err := fill(s.Bytes()); err != nil {
		m.ReleaseString(s)
		return nil, thrown(m, err)
	}
	return s, nil
}

// PickKeys is array_rand: it gives one key, or a list of count keys in the array's order. Its
// errors take a and count for the running builtin's first two arguments.
func PickKeys(m *vm.VM, e engine.Engine, a *value.Array, count int64) (value.Value, error) {
	switch {
	case a.Len() == 0:
		return value.Undef, m.ValueError(1, "must not be empty")
	case count < 1 || count > int64(a.Len()):
		return value.Undef, m.ValueError(2, "must be between 1 and the number of elements in argument #1 ($array)")
	case count == 1:
		pos, err := pickPosition(e, a)
		return a.KeyAt(a.Seek(pos)).Retain(), thrown(m, err)
	}
	chosen, err := engine.Pick(e, a.Len(), int(count))
	if err != nil {
		return value.Undef, thrown(m, err)
	}
	keys := m.NewArray(int(count))
	for key := range a.Entries() {
		if chosen[0] {
			m.Append(keys, key.Retain())
		}
		chosen = chosen[1:]
	}
	return keys.Value(), nil
}

// pickPosition samples positions until one holds an element, unless most are holes.
func pickPosition(e engine.Engine, a *value.Array) (int, error) {
	if a.Len()*2 < a.End() {
		skip, err := engine.Range(e, 0, int64(a.Len()-1))
		pos := a.Seek(0)
		for range skip {
			pos = a.Seek(pos + 1)
		}
		return pos, err
	}
	for range engine.MaxAttempts + 1 {
		if pos, err := engine.Range(e, 0, int64(a.End()-1)); err != nil {
			return 0, err
		} else if !a.SlotAt(int(pos)).IsUndef() {
			return int(pos), nil
		}
	}
	return 0, engine.ErrBiased
}
