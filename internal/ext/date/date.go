// Package date is PHP's date extension. The arithmetic and the parsers are in the package civil.
//
//php:extension date
package date

import (
	"github.com/tusker-php/tusker/internal/ext/date/civil"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const string
const (
	DATE_ATOM             = `Y-m-d\TH:i:sP`
	DATE_COOKIE           = "l, d-M-Y H:i:s T"
	DATE_ISO8601          = `Y-m-d\TH:i:sO`
	DATE_ISO8601_EXPANDED = `X-m-d\TH:i:sP`
	DATE_RFC822           = "D, d M y H:i:s O"
	DATE_RFC850           = "l, d-M-y H:i:s T"
	DATE_RFC1036          = DATE_RFC822
	DATE_RFC1123          = DATE_RFC2822
	DATE_RFC2822          = "D, d M Y H:i:s O"
	DATE_RFC3339          = DATE_ATOM
	DATE_RFC3339_EXTENDED = `Y-m-d\TH:i:s.vP`
	DATE_RSS              = DATE_RFC2822
	DATE_W3C              = DATE_ATOM
)

//php:const string
//php:deprecated since 8.5, as this format ignores the associated timezone and always uses GMT
const DATE_RFC7231 = `D, d M Y H:i:s \G\M\T`

//php:class class DateError extends Error

//php:class class DateObjectError extends DateError

//php:class class DateRangeError extends DateError

//php:class class DateException extends Exception

//php:class class DateInvalidTimeZoneException extends DateException

//php:class class DateInvalidOperationException extends DateException

//php:class class DateMalformedStringException extends DateException

//php:class class DateMalformedIntervalStringException extends DateException

//php:class class DateMalformedPeriodStringException extends DateException

//php:ini
var settings = []vm.Setting{
	{Name: "date.timezone", Default: "UTC", Apply: applyTimezone},
	{Name: "date.default_latitude", Default: "31.7667"},
	{Name: "date.default_longitude", Default: "35.2333"},
	{Name: "date.sunset_zenith", Default: "90.833333"},
	{Name: "date.sunrise_zenith", Default: "90.833333"},
}

type request struct {
	zone     *civil.Zone // the default; nil until needed
	chosen   bool        // by date_default_timezone_set, which overrides the setting
	problems civil.Problems
	classes  [len(classNames)]*vm.Class
	text     [128]byte
	spare    []*dateTime // freed states, so that short-lived times make no garbage
}

var requests vm.Key[request]

type classID int

const (
	mutableClass classID = iota
	immutableClass
	zoneClass
	intervalClass
)

var classNames = [...]string{"DateTime", "DateTimeImmutable", "DateTimeZone", "DateInterval"}

func (id classID) in(m *vm.VM) *vm.Class {
	cached := &requests.Get(m).classes[id]
	if *cached == nil {
		*cached = m.BuiltinClass(classNames[id])
	}
	return *cached
}

// newObject makes an instance of class around a state, without running a constructor.
func newObject(m *vm.VM, class *vm.Class, state any) (*value.Object, error) {
	o, err := m.Instantiate(class)
	if err == nil {
		m.SetState(o, state)
	}
	return o, err
}

// An object has no state until its constructor has succeeded.
func stateOrNil[T any](m *vm.VM, o *value.Object) *T {
	state, _ := m.Lookup(o.State).(*T)
	return state
}

func need[T any](m *vm.VM, o *value.Object) (*T, error) {
	if state := stateOrNil[T](m, o); state != nil {
		return state, nil
	}
	return nil, uninitialized(m, vm.ClassOf(o))
}

func uninitialized(m *vm.VM, class *vm.Class) error {
	name, base := class.DisplayName(), class
	for base.Parent != nil {
		base = base.Parent
	}
	if base != class {
		name += " (inheriting " + base.DisplayName() + ")"
	}
	return m.Throw("DateObjectError", "Object of type %s has not been correctly initialized by calling parent::__construct() in its constructor", name)
}

// complain reports a bad argument to code that serves both a function, which warns, and a method, which throws.
func complain(m *vm.VM, class, prefix, message string) error {
	if m.Frame().Func().Scope == nil {
		m.Warn("%s", message)
		return m.Err()
	}
	return m.Throw(class, "%s%s", prefix, message)
}

func applyTimezone(m *vm.VM, name string) bool {
	zone := civil.LoadZone(name)
	if zone == nil {
		m.Warn("Invalid date.timezone value '%s', using '%s' instead", name, m.INI("date.timezone"))
		return false
	}
	if r := requests.Get(m); !r.chosen {
		r.zone = zone
	}
	return true
}

// DefaultZone is the zone that date_default_timezone_get names.
func DefaultZone(m *vm.VM) civil.TimeZone {
	r := requests.Get(m)
	if r.zone == nil {
		r.zone = civil.LoadZone("UTC")
	}
	return civil.Named(r.zone)
}

// Local reads an instant in the default zone.
func Local(m *vm.VM, unix int64) civil.Time { return civil.At(unix, 0, DefaultZone(m)) }

// LogTime writes the present time as log files have it.
func LogTime(m *vm.VM) string {
	text := date(m, "d-M-Y H:i:s e", vm.Opt[int64]{})
	defer m.ReleaseString(text)
	return text.String()
}

func orNow(timestamp vm.Opt[int64]) int64 {
	if timestamp.Set {
		return timestamp.Val
	}
	return now()
}

func formatted(m *vm.VM, t *civil.Time, layout string) *value.String {
	const longestField = 48
	if len(layout) > 1024 {
		m.Reserve(len(layout) * longestField)
	}
	return m.NewString(value.ViewBytes(t.AppendFormat(requests.Get(m).text[:0], layout)))
}

//php:func date_default_timezone_set(string $timezoneId): bool
func setDefaultTimezone(m *vm.VM, name string) bool {
	zone := civil.LoadZone(name)
	if zone == nil {
		m.Notice("Timezone ID '%s' is invalid", name)
		return false
	}
	r := requests.Get(m)
	r.zone, r.chosen = zone, true
	return true
}

//php:func date_default_timezone_get(): string
func defaultTimezone(m *vm.VM) string { return DefaultZone(m).Zone.Name() }

//php:func time(): int
func now() int64 {
	seconds, _ := system.Now()
	return seconds
}

//php:func date(string $format, ?int $timestamp = null): string
func date(m *vm.VM, layout string, timestamp vm.Opt[int64]) *value.String {
	t := Local(m, orNow(timestamp))
	return formatted(m, &t, layout)
}

//php:func gmdate(string $format, ?int $timestamp = null): string
func gmdate(m *vm.VM, layout string, timestamp vm.Opt[int64]) *value.String {
	t := civil.At(orNow(timestamp), 0, civil.TimeZone{})
	return formatted(m, &t, layout)
}

//php:func idate(string $format, ?int $timestamp = null): int|false
func idate(m *vm.VM, layout string, timestamp vm.Opt[int64]) value.Value {
	if len(layout) != 1 {
		m.Warn("idate format is one char")
		return value.False
	}
	t := Local(m, orNow(timestamp))
	n, ok := t.Field(layout[0])
	if !ok {
		m.Warn("Unrecognized date format token")
		return value.False
	}
	return value.Int(int32(n))
}

func makeTime(t civil.Time, hour int64, minute, second, month, day, year vm.Opt[int64]) int64 {
	if year.Val >= 0 && year.Val < 70 {
		year.Val += 2000
	} else if year.Val >= 70 && year.Val <= 100 {
		year.Val += 1900
	}
	t.Wall = civil.Wall{Year: year.Or(t.Year), Month: month.Or(t.Month), Day: day.Or(t.Day), Hour: hour, Minute: minute.Or(t.Minute), Second: second.Or(t.Second)}
	t.Resolve()
	return t.Unix
}

//php:func mktime(int $hour, ?int $minute = null, ?int $second = null, ?int $month = null, ?int $day = null, ?int $year = null): int|false
func mktime(m *vm.VM, hour int64, minute, second, month, day, year vm.Opt[int64]) int64 {
	return makeTime(Local(m, now()), hour, minute, second, month, day, year)
}

//php:func gmmktime(int $hour, ?int $minute = null, ?int $second = null, ?int $month = null, ?int $day = null, ?int $year = null): int|false
func gmmktime(hour int64, minute, second, month, day, year vm.Opt[int64]) int64 {
	return makeTime(civil.At(now(), 0, civil.TimeZone{}), hour, minute, second, month, day, year)
}

//php:func checkdate(int $month, int $day, int $year): bool
//php:pure
func checkdate(month, day, year int64) bool {
	return year >= 1 && year <= 32767 && civil.ValidDate(year, month, day)
}

func cFormatted(m *vm.VM, t civil.Time, layout string) *value.String {
	if text := t.AppendStrftime(nil, layout); len(text) > 0 && len(text) < civil.MaxStrftimeSize {
		return m.NewString(value.ViewBytes(text))
	}
	return nil
}

//php:func #[\Deprecated(since: '8.1', message: 'use IntlDateFormatter::format() instead')] strftime(string $format, ?int $timestamp = null): string|false
func strftime(m *vm.VM, layout string, timestamp vm.Opt[int64]) *value.String {
	return cFormatted(m, Local(m, orNow(timestamp)), layout)
}

//php:func #[\Deprecated(since: '8.1', message: 'use IntlDateFormatter::format() instead')] gmstrftime(string $format, ?int $timestamp = null): string|false
func gmstrftime(m *vm.VM, layout string, timestamp vm.Opt[int64]) *value.String {
	return cFormatted(m, civil.At(orNow(timestamp), 0, civil.TimeZone{}), layout)
}

// A record adds named fields to an array.
type record struct {
	m *vm.VM
	*value.Array
}

func newRecord(m *vm.VM) record { return record{m, m.NewMap(8)} }

func (r record) set(name string, v value.Value) { r.m.SetStr(r.Array, name, v) }
func (r record) int(name string, n int64)       { r.set(name, value.Int(n)) }
func (r record) bool(name string, b bool)       { r.set(name, value.Bool(b)) }
func (r record) string(name, s string)          { r.set(name, r.m.Str(s)) }

//php:func localtime(?int $timestamp = null, bool $associative = false): array
func localtime(m *vm.VM, timestamp vm.Opt[int64], associative bool) *value.Array {
	t, r := Local(m, orNow(timestamp)), newRecord(m)
	dst, _ := t.Field('I')
	names := [...]string{"tm_sec", "tm_min", "tm_hour", "tm_mday", "tm_mon", "tm_year", "tm_wday", "tm_yday", "tm_isdst"}
	for i, n := range [...]int64{t.Second, t.Minute, t.Hour, t.Day, t.Month - 1, t.Year - 1900, t.Weekday(), t.YearDay(), dst} {
		if associative {
			r.int(names[i], n)
		} else {
			m.Append(r.Array, value.Int(n))
		}
	}
	return r.Array
}

//php:func getdate(?int $timestamp = null): array
func getdate(m *vm.VM, timestamp vm.Opt[int64]) *value.Array {
	t, r := Local(m, orNow(timestamp)), newRecord(m)
	r.int("seconds", t.Second)
	r.int("minutes", t.Minute)
	r.int("hours", t.Hour)
	r.int("mday", t.Day)
	r.int("wday", t.Weekday())
	r.int("mon", t.Month)
	r.int("year", t.Year)
	r.int("yday", t.YearDay())
	r.string("weekday", civil.DayNames[t.Weekday()])
	r.string("month", civil.MonthNames[t.Month-1])
	r.int("0", t.Unix)
	return r.Array
}
