package date

import (
	"strings"

	"github.com/tusker-php/tusker/internal/ext/date/civil"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class DateTimeZone
//php:member public const int AFRICA = 1
//php:member public const int AMERICA = 2
//php:member public const int ANTARCTICA = 4
//php:member public const int ARCTIC = 8
//php:member public const int ASIA = 16
//php:member public const int ATLANTIC = 32
//php:member public const int AUSTRALIA = 64
//php:member public const int EUROPE = 128
//php:member public const int INDIAN = 256
//php:member public const int PACIFIC = 512
//php:member public const int UTC = 1024
//php:member public const int ALL = 2047
//php:member public const int ALL_WITH_BC = 4095
//php:member public const int PER_COUNTRY = 4096
//php:handlers zoneHandlers
var zoneHandlers = vm.Handlers{Properties: shownProperties, Compare: compareZones}

// groupPrefixes is in the order of the constants' bits.
var groupPrefixes = [...]string{"Africa/", "America/", "Antarctica/", "Arctic/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Indian/", "Pacific/", "UTC"}

const (
	groupAllWithOld = 4095
	groupPerCountry = 4096
)

type timeZone struct{ civil.TimeZone }

func (*timeZone) Reusable() {}

func (z timeZone) Clone(*vm.VM) any { return &z }

func bothAre(m *vm.VM, id classID, a, b value.Value) bool {
	return a.IsObject() && b.IsObject() && vm.ClassOf(a.Obj()).Extends(id.in(m)) && vm.ClassOf(b.Obj()).Extends(id.in(m))
}

func compareZones(m *vm.VM, a, b value.Value) (int, bool) {
	if !bothAre(m, zoneClass, a, b) {
		return 0, false
	}
	switch x, y := stateOrNil[timeZone](m, a.Obj()), stateOrNil[timeZone](m, b.Obj()); {
	case x == nil || y == nil:
		_ = m.Throw("DateObjectError", "Trying to compare uninitialized DateTimeZone objects")
	case x.Kind != y.Kind:
		_ = m.Throw("DateException", "Cannot compare two different kinds of DateTimeZone objects")
	case x.Equal(&y.TimeZone):
		return 0, true
	}
	return vm.Uncomparable, true
}

func parseZone(name string) (z *timeZone, problem string) {
	switch zone, rest, ok := civil.ParseTimeZone(name); {
	case strings.Contains(name, "\x00"):
		return nil, "Timezone must not contain null bytes"
	case zone.Offset >= 100*3600 || zone.Offset <= -100*3600:
		return nil, "Timezone offset is out of range (" + name + ")"
	case !ok || rest != "":
		return nil, "Unknown or bad timezone (" + name + ")"
	default:
		return &timeZone{zone}, ""
	}
}

//php:method DateTimeZone public function __construct(string $timezone)
func constructZone(m *vm.VM, this *value.Object, name vm.Path) error {
	z, problem := parseZone(name)
	if z == nil {
		return m.Throw("DateInvalidTimeZoneException", "DateTimeZone::__construct(): %s", problem)
	}
	setState(m, this, z)
	return nil
}

//php:func timezone_open(string $timezone): DateTimeZone|false
func timezoneOpen(m *vm.VM, name vm.Path) (*value.Object, error) {
	z, problem := parseZone(name)
	if z == nil {
		m.Warn("%s", problem)
		return nil, nil
	}
	return newObject(m, zoneClass.in(m), z)
}

//php:method DateTimeZone public function getName(): ~string
func zoneName(m *vm.VM, this *value.Object) (string, error) {
	z, err := need[timeZone](m, this)
	if err != nil {
		return "", err
	}
	return z.Name(), nil
}

//php:method DateTimeZone public function getOffset(DateTimeInterface $datetime): ~int
func zoneOffset(m *vm.VM, this, at *value.Object) (int64, error) {
	z, err := need[timeZone](m, this)
	if err != nil {
		return 0, err
	}
	return readTime(m, at, func(t *dateTime) int64 { return int64(civil.At(t.Unix, 0, z.TimeZone).TZ.Offset) })
}

//php:method DateTimeZone public function getTransitions(int $timestampBegin = PHP_INT_MIN, int $timestampEnd = 2147483647): ~array|false
func zoneTransitions(m *vm.VM, this *value.Object, begin, end int64) (*value.Array, error) {
	z, err := need[timeZone](m, this)
	if err != nil || z.Kind != civil.NamedZone {
		return nil, err
	}
	list := m.NewArray(0)
	add := func(at int64, p *civil.Period) {
		r, t := newRecord(m), civil.At(at, 0, civil.TimeZone{})
		r.int("ts", at)
		r.set("time", formatted(m, &t, `x-m-d\TH:i:sP`).Value())
		r.int("offset", int64(p.Offset))
		r.bool("isdst", p.DST)
		r.string("abbr", p.Abbr)
		m.Append(list, r.Value())
	}
	first, _ := z.Zone.At(begin)
	add(begin, first)
	for at, p := range z.Zone.Transitions(begin, end) {
		add(at, p)
	}
	return list, nil
}

//php:method DateTimeZone public function getLocation(): ~array|false
func zoneLocation(m *vm.VM, this *value.Object) (*value.Array, error) {
	z, err := need[timeZone](m, this)
	if err != nil || z.Kind != civil.NamedZone {
		return nil, err
	}
	r, place := newRecord(m), z.Zone.Location()
	r.string("country_code", place.Country)
	r.set("latitude", value.Float(place.Latitude))
	r.set("longitude", value.Float(place.Longitude))
	r.string("comments", place.Comments)
	return r.Array, nil
}

//php:func timezone_abbreviations_list(): array
//php:method DateTimeZone public static function listAbbreviations(): ~array
func listAbbreviations(m *vm.VM) *value.Array {
	all := newRecord(m)
	for _, uses := range civil.Abbreviations() {
		list := m.NewArray(len(uses))
		for _, a := range uses {
			r := newRecord(m)
			r.bool("dst", a.DST)
			r.int("offset", int64(a.Offset))
			if r.set("timezone_id", value.Null); a.Zone != "" {
				r.string("timezone_id", a.Zone)
			}
			m.Append(list, r.Value())
		}
		all.set(strings.ToLower(uses[0].Name), list.Value())
	}
	return all.Array
}

func inGroups(name string, groups int64) bool {
	for bit, prefix := range &groupPrefixes {
		if groups>>bit&1 != 0 && strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

//php:func timezone_identifiers_list(int $timezoneGroup = DateTimeZone::ALL, ?string $countryCode = null): array
//php:method DateTimeZone public static function listIdentifiers(int $timezoneGroup = DateTimeZone::ALL, ?string $countryCode = null): ~array
func listIdentifiers(m *vm.VM, groups int64, wanted vm.Opt[string]) (*value.Array, error) {
	if groups == groupPerCountry && len(wanted.Val) != 2 {
		return nil, m.ValueError(2, "must be a two-letter ISO 3166-1 compatible country code when argument #1 ($timezoneGroup) is DateTimeZone::PER_COUNTRY")
	}
	list := m.NewArray(0)
	for name, country := range civil.ZoneNames() {
		current := country != "??" || name == "UTC"
		if groups == groupAllWithOld || groups == groupPerCountry && country == wanted.Val || current && inGroups(name, groups) {
			m.Append(list, m.Str(name))
		}
	}
	return list, nil
}

//php:func timezone_name_from_abbr(string $abbr, int $utcOffset = -1, int $isDST = -1): string|false
func nameFromAbbreviation(m *vm.VM, abbr string, offset, dst int64) *value.String {
	if name := civil.ZoneForAbbreviation(abbr, offset, dst); name != "" {
		return m.NewString(name)
	}
	return nil
}

//php:func timezone_version_get(): string
func zoneDataVersion() string { return civil.ZoneDataVersion }
