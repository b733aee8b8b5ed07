package date

import (
	"fmt"
	"math"

	"github.com/tusker-php/tusker/internal/ext/date/civil"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
//php:deprecated since 8.4, as date_sunrise() and date_sunset() were deprecated in 8.1
const (
	SUNFUNCS_RET_TIMESTAMP = iota
	SUNFUNCS_RET_STRING
	SUNFUNCS_RET_DOUBLE
)

func isFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

func sunCrossing(m *vm.VM, event string, unix, form int64, latitude, longitude, zenith, utcOffset vm.Opt[float64]) (value.Value, error) {
	if form < SUNFUNCS_RET_TIMESTAMP || form > SUNFUNCS_RET_DOUBLE {
		return value.Undef, m.ValueError(2, "must be one of SUNFUNCS_RET_TIMESTAMP, SUNFUNCS_RET_STRING, or SUNFUNCS_RET_DOUBLE")
	}
	setting := func(name string) float64 {
		n, _ := value.ParseNumber(m.INI(name))
		return n.Number()
	}
	t := Local(m, unix)
	sun := t.Sun(latitude.Or(setting("date.default_latitude")), longitude.Or(setting("date.default_longitude")), 90-zenith.Or(setting("date."+event+"_zenith")), true)
	at, hour := sun.Rise, sun.RiseHour
	if event == "sunset" {
		at, hour = sun.Set, sun.SetHour
	}
	if sun.Path != civil.Crosses || !isFinite(hour) {
		return value.False, nil
	} else if form == SUNFUNCS_RET_TIMESTAMP {
		return value.Int(at), nil
	}
	// Without an offset PHP takes the zone's whole hours at the epoch.
	if hour += utcOffset.Or(float64(Local(m, 0).TZ.Offset / 3600)); hour > 24 || hour < 0 {
		hour -= float64(math.Floor(hour/24) * 24)
	}
	switch {
	case !(hour >= 0 && hour <= 24):
		return value.False, nil
	case form == SUNFUNCS_RET_DOUBLE:
		return value.Float(hour), nil
	}
	return m.Str(fmt.Sprintf("%02d:%02d", int(hour), int(60*(hour-math.Trunc(hour))))), nil
}

//php:func #[\Deprecated(since: '8.1', message: 'use date_sun_info() instead')] date_sunrise(int $timestamp, int $returnFormat = SUNFUNCS_RET_STRING, ?float $latitude = null, ?float $longitude = null, ?float $zenith = null, ?float $utcOffset = null): string|int|float|false
func sunrise(m *vm.VM, unix, form int64, latitude, longitude, zenith, utcOffset vm.Opt[float64]) (value.Value, error) {
	return sunCrossing(m, "sunrise", unix, form, latitude, longitude, zenith, utcOffset)
}

//php:func #[\Deprecated(since: '8.1', message: 'use date_sun_info() instead')] date_sunset(int $timestamp, int $returnFormat = SUNFUNCS_RET_STRING, ?float $latitude = null, ?float $longitude = null, ?float $zenith = null, ?float $utcOffset = null): string|int|float|false
func sunset(m *vm.VM, unix, form int64, latitude, longitude, zenith, utcOffset vm.Opt[float64]) (value.Value, error) {
	return sunCrossing(m, "sunset", unix, form, latitude, longitude, zenith, utcOffset)
}

//php:func date_sun_info(int $timestamp, float $latitude, float $longitude): array
func sunInfo(m *vm.VM, unix int64, latitude, longitude float64) (*value.Array, error) {
	if !isFinite(latitude) {
		return nil, m.ValueError(2, "must be finite")
	} else if !isFinite(longitude) {
		return nil, m.ValueError(3, "must be finite")
	}
	t, r := Local(m, unix), newRecord(m)
	add := func(begin, end string, sun civil.SunTimes) {
		if sun.Path == civil.Crosses {
			r.int(begin, sun.Rise)
			r.int(end, sun.Set)
		} else {
			r.bool(begin, sun.Path == civil.AlwaysAbove)
			r.bool(end, sun.Path == civil.AlwaysAbove)
		}
	}
	const refraction = -35.0 / 60
	horizon := t.Sun(latitude, longitude, refraction, true)
	add("sunrise", "sunset", horizon)
	r.int("transit", horizon.Transit)
	for i, kind := range [...]string{"civil", "nautical", "astronomical"} {
		add(kind+"_twilight_begin", kind+"_twilight_end", t.Sun(latitude, longitude, float64(-6*(i+1)), false))
	}
	return r.Array, nil
}
