package random

import (
	"math"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/members"
	"github.com/tusker-php/tusker/internal/ext/random/engine"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class enum Random\IntervalBoundary
//php:member case ClosedOpen
//php:member case ClosedClosed
//php:member case OpenClosed
//php:member case OpenOpen

//php:class final class Random\Randomizer
//php:member public readonly \Random\Engine $engine
//php:handlers randomizerHandlers
var randomizerHandlers = vm.Handlers{NoDynamic: true, NoClone: true}

// source gives a Randomizer's engine. One whose unserialization failed has none, and fails.
func source(m *vm.VM, this *value.Object) engine.Engine {
	if v := this.Slot(0).Deref(); v.IsObject() {
		return engineOf(m, v.Obj())
	}
	return missingEngine{m}
}

type missingEngine struct{ m *vm.VM }

func (e missingEngine) Generate() (uint64, int) {
	_ = e.m.Throw("Error", `Typed property Random\Randomizer::$engine must not be accessed before initialization`)
	return 0, 0
}

//php:method Random\Randomizer public function __construct(?\Random\Engine $engine = null)
func constructRandomizer(m *vm.VM, this, e *value.Object) error {
	if e == nil {
		e = m.NewObject(`Random\Engine\Secure`)
		defer m.Release(e.Value())
	}
	return m.WriteProperty(this, value.Intern("engine"), vm.ClassOf(this), e.Value())
}

//php:method Random\Randomizer public function nextInt(): int
func nextInt(m *vm.VM, this *value.Object) (int64, error) {
	bits, _ := source(m, this).Generate()
	return int64(bits >> 1), m.Err()
}

//php:method Random\Randomizer public function nextFloat(): float
func nextFloat(m *vm.VM, this *value.Object) (float64, error) {
	f, err := engine.UnitFloat(source(m, this))
	return f, thrown(m, err)
}

//php:method Random\Randomizer public function getFloat(float $min, float $max, \Random\IntervalBoundary $boundary = \Random\IntervalBoundary::ClosedOpen): float
func getFloat(m *vm.VM, this *value.Object, low, high float64, boundary *value.Object) (float64, error) {
	for i, limit := range [2]float64{low, high} {
		if math.IsNaN(limit) || math.IsInf(limit, 0) {
			return 0, m.ValueError(i+1, "must be finite")
		}
	}
	name := boundary.Slot(0).View()
	withLow, withHigh := strings.HasPrefix(name, "Closed"), strings.HasSuffix(name, "Closed")
	if withLow && withHigh && high < low {
		return 0, m.ValueError(2, "must be greater than or equal to argument #1 ($min)")
	} else if !(withLow && withHigh) && high <= low {
		return 0, m.ValueError(2, "must be greater than argument #1 ($min)")
	}
	f, err := engine.Float(source(m, this), low, high, withLow, withHigh)
	if err == nil && math.IsNaN(f) {
		return 0, m.Throw("ValueError", "The given interval is empty, there are no floats between argument #1 ($min) and argument #2 ($max)")
	}
	return f, thrown(m, err)
}

//php:method Random\Randomizer public function getInt(int $min, int $max): int
func getInt(m *vm.VM, this *value.Object, low, high int64) (int64, error) {
	if high < low {
		return 0, m.ValueError(2, "must be greater than or equal to argument #1 ($min)")
	}
	e := source(m, this)
	if t, ok := e.(*twister); ok && t.Legacy {
		return t.Int(low, high), nil
	}
	n, err := engine.Range(e, low, high)
	return n, thrown(m, err)
}

//php:method Random\Randomizer public function getBytes(int $length): string
func getBytes(m *vm.VM, this *value.Object, length int64) (*value.String, error) {
	if length < 1 {
		return nil, m.ValueError(1, "must be greater than 0")
	}
	return fillString(m, int(length), func(b []byte) error { return engine.Fill(source(m, this), b) })
}

//php:method Random\Randomizer public function getBytesFromString(string $string, int $length): string
func getBytesFromString(m *vm.VM, this *value.Object, alphabet string, length int64) (*value.String, error) {
	if alphabet == "" {
		return nil, m.ValueError(1, "must not be empty")
	} else if length < 1 {
		return nil, m.ValueError(2, "must be greater than 0")
	}
	return fillString(m, int(length), func(b []byte) error { return engine.FillFrom(source(m, this), b, alphabet) })
}

//php:method Random\Randomizer public function shuffleArray(array $array): array
func shuffleArray(m *vm.VM, this *value.Object, a *value.Array) (*value.Array, error) {
	return ShuffleArray(m, source(m, this), a)
}

//php:method Random\Randomizer public function shuffleBytes(string $bytes): string
func shuffleBytes(m *vm.VM, this *value.Object, text string) (*value.String, error) {
	return ShuffleBytes(m, source(m, this), text)
}

//php:method Random\Randomizer public function pickArrayKeys(array $array, int $num): array
func pickArrayKeys(m *vm.VM, this *value.Object, a *value.Array, count int64) (value.Value, error) {
	keys, err := PickKeys(m, source(m, this), a, count)
	if err == nil && !keys.IsArray() {
		keys = m.NewList(keys).Value()
	}
	return keys, err
}

//php:method Random\Randomizer public function __serialize(): array
func serializeRandomizer(m *vm.VM, this *value.Object) *value.Array {
	return m.NewList(m.StoredProperties(this).Value())
}

//php:method Random\Randomizer public function __unserialize(array $data): void
func unserializeRandomizer(m *vm.VM, this *value.Object, data *value.Array) error {
	properties := data.GetInt(0)
	if data.Len() != 1 || !properties.IsArray() || members.Restore(m, this, properties.Arr(), nil) != nil || !this.Slot(0).IsObject() {
		return invalidData(m, this)
	}
	return nil
}
