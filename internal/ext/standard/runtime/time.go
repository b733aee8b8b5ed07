package runtime

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func microtime(bool $as_float = false): string|float
func microtime(m *vm.VM, asFloat bool) value.Value {
	seconds, microseconds := system.Now()
	if asFloat {
		return value.Float(float64(seconds*1e6+microseconds) / 1e6)
	}
	return m.Str(fmt.Sprintf("0.%06d00 %d", microseconds, seconds))
}

//php:func gettimeofday(bool $as_float = false): array|float
func timeOfDay(m *vm.VM, asFloat bool) (value.Value, error) {
	if asFloat {
		return microtime(m, true), nil
	}
	now, parts := time.Now(), m.NewMap(4)
	offset, _ := m.CallValue(value.Literal("idate"), value.Literal("Z"))
	summer, err := m.CallValue(value.Literal("idate"), value.Literal("I"))
	m.SetStr(parts, "sec", value.Int(now.Unix()))
	m.SetStr(parts, "usec", value.Int(now.Nanosecond()/1000))
	m.SetStr(parts, "minuteswest", value.Int(-m.ToInt(offset)/60))
	m.SetStr(parts, "dsttime", value.Int(m.ToInt(summer)))
	return parts.Value(), err
}

//php:func hrtime(bool $as_number = false): array|int|float|false
func hrtime(m *vm.VM, asNumber bool) value.Value {
	// The clock is monotonic, and its origin is arbitrary.
	n := m.StartTime().UnixNano()%(1<<59) + int64(time.Since(m.StartTime()))
	if asNumber {
		return value.Int(n)
	}
	return m.NewList(value.Int(n/1e9), value.Int(n%1e9)).Value()
}

func notNegative(m *vm.VM, argument int, n int64) error {
	if n < 0 {
		return m.ValueError(argument, "must be greater than or equal to 0")
	}
	return nil
}

func times(n int64, unit time.Duration) time.Duration {
	return min(time.Duration(n), math.MaxInt64/2/unit) * unit
}

//php:func sleep(int $seconds): int
func sleep(m *vm.VM, seconds int64) (int64, error) {
	if err := notNegative(m, 1, seconds); err != nil {
		return 0, err
	}
	return int64(m.Sleep(times(seconds, time.Second)).Seconds()), nil
}

//php:func usleep(int $microseconds): void
func usleep(m *vm.VM, microseconds int64) error {
	err := notNegative(m, 1, microseconds)
	if err == nil {
		m.Sleep(times(microseconds, time.Microsecond))
	}
	return err
}

//php:func time_nanosleep(int $seconds, int $nanoseconds): array|bool
func nanosleep(m *vm.VM, seconds, nanoseconds int64) (value.Value, error) {
	if err := cmp.Or(notNegative(m, 1, seconds), notNegative(m, 2, nanoseconds)); err != nil {
		return value.Undef, err
	}
	if nanoseconds >= 1e9 {
		return value.Undef, m.Throw("ValueError", "Nanoseconds was not in the range 0 to 999 999 999 or seconds was negative")
	}
	left := m.Sleep(times(seconds, time.Second) + time.Duration(nanoseconds))
	if left == 0 {
		return value.True, nil
	}
	rest := m.NewMap(2)
	m.SetStr(rest, "seconds", value.Int(left/time.Second))
	m.SetStr(rest, "nanoseconds", value.Int(left%time.Second))
	return rest.Value(), nil
}

//php:func time_sleep_until(float $timestamp): bool
func sleepUntil(m *vm.VM, timestamp float64) (bool, error) {
	const latest = math.MaxUint64 / uint64(time.Second)
	if !(timestamp >= 0 && timestamp <= float64(latest)) {
		return false, m.ValueError(1, "must be between 0 and %d", latest)
	}
	left := time.Until(time.UnixMicro(int64(math.Ceil(timestamp * 1e6))))
	if left <= 0 {
		m.Warn("Argument #1 ($timestamp) must be greater than or equal to the current time")
		return false, nil
	}
	for left > 0 && m.Poll() == nil {
		left = m.Sleep(left)
	}
	return true, nil
}
