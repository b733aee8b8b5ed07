package date

import (
	"math"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/date/civil"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class interface DateTimeInterface
//php:member public const string ATOM = DATE_ATOM
//php:member public const string COOKIE = DATE_COOKIE
//php:member public const string ISO8601 = DATE_ISO8601
//php:member public const string ISO8601_EXPANDED = DATE_ISO8601_EXPANDED
//php:member public const string RFC822 = DATE_RFC822
//php:member public const string RFC850 = DATE_RFC850
//php:member public const string RFC1036 = DATE_RFC1036
//php:member public const string RFC1123 = DATE_RFC1123
//php:member #[\Deprecated(since: '8.5', message: 'as this format ignores the associated timezone and always uses GMT')] public const string RFC7231 = 'D, d M Y H:i:s \G\M\T'
//php:member public const string RFC2822 = DATE_RFC2822
//php:member public const string RFC3339 = DATE_RFC3339
//php:member public const string RFC3339_EXTENDED = DATE_RFC3339_EXTENDED
//php:member public const string RSS = DATE_RSS
//php:member public const string W3C = DATE_W3C
//php:member public function format(string $format): ~string
//php:member public function getTimezone(): ~DateTimeZone|false
//php:member public function getOffset(): ~int
//php:member public function getTimestamp(): ~int
//php:member public function getMicrosecond(): int
//php:member public function diff(DateTimeInterface $targetObject, bool $absolute = false): ~DateInterval
//php:member #[\Deprecated(since: '8.5', message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()')] public function __wakeup(): ~void
//php:member public function __serialize(): array
//php:member public function __unserialize(array $data): void

//php:class class DateTime implements DateTimeInterface
//php:handlers mutableHandlers
var mutableHandlers = vm.Handlers{Properties: shownProperties, Compare: compareTimes}

//php:class class DateTimeImmutable implements DateTimeInterface
//php:handlers immutableHandlers
var immutableHandlers = vm.Handlers{Properties: shownProperties, Compare: compareTimes}

// dateTime is the state of a DateTime or a DateTimeImmutable.
type dateTime struct{ civil.Time }

func newDateTime(m *vm.VM, t civil.Time) *dateTime {
	r := requests.Get(m)
	if len(r.spare) == 0 {
		return &dateTime{t}
	}
	state := r.spare[len(r.spare)-1]
	state.Time, r.spare = t, r.spare[:len(r.spare)-1]
	return state
}

func (t *dateTime) Clone(m *vm.VM) any { return newDateTime(m, t.Time) }

func (t *dateTime) Free(m *vm.VM) {
	if r := requests.Get(m); len(r.spare) < 32 {
		r.spare = append(r.spare, t)
	}
}

func isDateTime(m *vm.VM, v value.Value) bool {
	return v.IsObject() && (vm.ClassOf(v.Obj()).Extends(mutableClass.in(m)) || vm.ClassOf(v.Obj()).Extends(immutableClass.in(m)))
}

func compareTimes(m *vm.VM, a, b value.Value) (int, bool) {
	if !isDateTime(m, a) || !isDateTime(m, b) {
		return 0, false
	}
	x, y := stateOrNil[dateTime](m, a.Obj()), stateOrNil[dateTime](m, b.Obj())
	if x == nil || y == nil {
		_ = m.Throw("DateObjectError", "Trying to compare an incomplete DateTime or DateTimeImmutable object")
		return vm.Uncomparable, true
	}
	return x.Compare(&y.Time), true
}

// setState gives o a state, or replaces the one that it has.
func setState[T any](m *vm.VM, o *value.Object, state *T) {
	if old := stateOrNil[T](m, o); old != nil {
		*old = *state
	} else {
		m.SetState(o, state)
	}
}

// completeIn is complete with an optional DateTimeZone.
func completeIn(m *vm.VM, p *civil.Parsed, zone *value.Object) (*dateTime, error) {
	if zone == nil || len(p.Errors) > 0 {
		return complete(m, p, nil), nil
	}
	z := stateOrNil[timeZone](m, zone)
	if z == nil {
		return nil, m.Throw("Error", "The DateTimeZone object has not been correctly initialized by its constructor")
	}
	return complete(m, p, &z.TimeZone), nil
}

func parseOrNow(m *vm.VM, p *civil.Parsed, text string) {
	if text == "" {
		text = "now"
	}
	parse(m, p, text)
}

//php:method DateTime public function __construct(string $datetime = "now", ?DateTimeZone $timezone = null)
//php:method DateTimeImmutable public function __construct(string $datetime = "now", ?DateTimeZone $timezone = null)
func constructTime(m *vm.VM, this *value.Object, text string, zone *value.Object) error {
	var p civil.Parsed
	parseOrNow(m, &p, text)
	t, err := completeIn(m, &p, zone)
	if t != nil {
		setState(m, this, t)
	} else if err == nil {
		err = m.Throw("DateMalformedStringException", "%s", parseFailure(&p, text))
	}
	return err
}

func newParsedTime(m *vm.VM, class *vm.Class, p *civil.Parsed, zone *value.Object) (*value.Object, error) {
	t, err := completeIn(m, p, zone)
	if t == nil {
		return nil, err
	}
	return newObject(m, class, t)
}

func timeFromText(m *vm.VM, class *vm.Class, text string, zone *value.Object) (*value.Object, error) {
	var p civil.Parsed
	parseOrNow(m, &p, text)
	return newParsedTime(m, class, &p, zone)
}

func timeFromLayout(m *vm.VM, class *vm.Class, layout, text string, zone *value.Object) (*value.Object, error) {
	var p civil.Parsed
	parseLayout(m, &p, layout, text)
	return newParsedTime(m, class, &p, zone)
}

//php:method DateTime public static function createFromFormat(string $format, string $datetime, ?DateTimeZone $timezone = null): ~DateTime|false
//php:method DateTimeImmutable public static function createFromFormat(string $format, string $datetime, ?DateTimeZone $timezone = null): ~DateTimeImmutable|false
func createFromFormat(m *vm.VM, layout string, text vm.Path, zone *value.Object) (*value.Object, error) {
	return timeFromLayout(m, m.Frame().CalledClass(), layout, text, zone)
}

//php:method DateTime public static function createFromImmutable(DateTimeImmutable $object): ~static
//php:method DateTimeImmutable public static function createFromMutable(DateTime $object): ~static
//php:method DateTime public static function createFromInterface(DateTimeInterface $object): DateTime
//php:method DateTimeImmutable public static function createFromInterface(DateTimeInterface $object): DateTimeImmutable
func createFromOther(m *vm.VM, other *value.Object) (*value.Object, error) {
	t, err := need[dateTime](m, other)
	if err != nil {
		return nil, err
	}
	return newObject(m, m.Frame().CalledClass(), t.Clone(m))
}

//php:method DateTime public static function createFromTimestamp(int|float $timestamp): ~static
//php:method DateTimeImmutable public static function createFromTimestamp(int|float $timestamp): ~static
func createFromTimestamp(m *vm.VM, timestamp value.Value) (*value.Object, error) {
	unix, micro := timestamp.Int(), int64(0)
	if timestamp.IsFloat() {
		whole, fraction := math.Modf(timestamp.Float())
		unix, micro = int64(whole), int64(math.Round(fraction*1e6))
		if !value.FitsInt(whole) {
			return nil, m.ArgError("DateRangeError", 1, "must be a finite number between %d and %d.999999, %s given",
				int64(math.MinInt64), int64(math.MaxInt64), strings.Replace(value.FormatFloat(timestamp.Float(), 6), "E", "e", 1))
		}
		if micro < 0 {
			unix, micro = unix-1, micro+1e6
		}
	}
	return newObject(m, m.Frame().CalledClass(), &dateTime{civil.At(unix+micro/1e6, micro%1e6, civil.Fixed(0))})
}

//php:method DateTime public function format(string $format): ~string
//php:method DateTimeImmutable public function format(string $format): ~string
func format(m *vm.VM, this *value.Object, layout string) (*value.String, error) {
	t, err := need[dateTime](m, this)
	if err != nil {
		return nil, err
	}
	return formatted(m, &t.Time, layout), nil
}

//php:method DateTime public function getTimezone(): ~DateTimeZone|false
//php:method DateTimeImmutable public function getTimezone(): ~DateTimeZone|false
func getTimezone(m *vm.VM, this *value.Object) (*value.Object, error) {
	t, err := need[dateTime](m, this)
	if err != nil {
		return nil, err
	}
	return newObject(m, zoneClass.in(m), &timeZone{t.TZ})
}

func readTime(m *vm.VM, o *value.Object, read func(*dateTime) int64) (int64, error) {
	t, err := need[dateTime](m, o)
	if err != nil {
		return 0, err
	}
	return read(t), nil
}

//php:method DateTime public function getOffset(): ~int
//php:method DateTimeImmutable public function getOffset(): ~int
func getOffset(m *vm.VM, this *value.Object) (int64, error) {
	return readTime(m, this, func(t *dateTime) int64 { return int64(t.TZ.Offset) })
}

//php:method DateTime public function getTimestamp(): ~int
//php:method DateTimeImmutable public function getTimestamp(): ~int
func getTimestamp(m *vm.VM, this *value.Object) (int64, error) {
	return readTime(m, this, func(t *dateTime) int64 { return t.Unix })
}

//php:method DateTime public function getMicrosecond(): int
//php:method DateTimeImmutable public function getMicrosecond(): int
func getMicrosecond(m *vm.VM, this *value.Object) (int64, error) {
	return readTime(m, this, func(t *dateTime) int64 { return t.Micro })
}

//php:method DateTime public function diff(DateTimeInterface $targetObject, bool $absolute = false): ~DateInterval
//php:method DateTimeImmutable public function diff(DateTimeInterface $targetObject, bool $absolute = false): ~DateInterval
func diff(m *vm.VM, this, target *value.Object, absolute bool) (*value.Object, error) {
	from, err := need[dateTime](m, this)
	if err != nil {
		return nil, err
	}
	to, err := need[dateTime](m, target)
	if err != nil {
		return nil, err
	}
	iv := &interval{Interval: civil.Diff(&from.Time, &to.Time)}
	iv.Invert = iv.Invert && !absolute
	return newObject(m, intervalClass.in(m), iv)
}

// change gives the object whose time edit has changed: o itself, or a clone if it is immutable.
func change(m *vm.VM, o *value.Object, edit func(*civil.Time)) (*value.Object, error) {
	t, err := need[dateTime](m, o)
	if err != nil {
		return nil, err
	}
	if class := vm.ClassOf(o); class.Handlers == &mutableHandlers {
		o.Retain()
	} else {
		if class.Clone != nil {
			class = class.Clone.Scope // a private __clone is no obstacle
		}
		if o, err = m.Clone(o, class); err != nil {
			return nil, err
		}
		t = stateOrNil[dateTime](m, o)
	}
	edit(&t.Time)
	return o, nil
}

//php:method DateTime public function modify(string $modifier): ~DateTime
//php:method DateTimeImmutable #[\NoDiscard(message: 'as DateTimeImmutable::modify() does not modify the object itself')] public function modify(string $modifier): ~DateTimeImmutable
func modify(m *vm.VM, this *value.Object, text string) (*value.Object, error) {
	if _, err := need[dateTime](m, this); err != nil {
		return nil, err
	}
	var p civil.Parsed
	parse(m, &p, text)
	if requests.Get(m).problems = p.Problems; len(p.Errors) > 0 {
		return nil, complain(m, "DateMalformedStringException", m.ActiveName()+"(): ", parseFailure(&p, text))
	}
	return change(m, this, p.Modify)
}

//php:method DateTime public function add(DateInterval $interval): ~DateTime
//php:method DateTimeImmutable #[\NoDiscard(message: 'as DateTimeImmutable::add() does not modify the object itself')] public function add(DateInterval $interval): ~DateTimeImmutable
func add(m *vm.VM, this, by *value.Object) (*value.Object, error) {
	iv, err := need[interval](m, by)
	if err != nil {
		return nil, err
	}
	return change(m, this, func(t *civil.Time) { t.Add(&iv.Interval) })
}

//php:method DateTime public function sub(DateInterval $interval): ~DateTime
//php:method DateTimeImmutable #[\NoDiscard(message: 'as DateTimeImmutable::sub() does not modify the object itself')] public function sub(DateInterval $interval): ~DateTimeImmutable
func sub(m *vm.VM, this, by *value.Object) (*value.Object, error) {
	iv, err := need[interval](m, by)
	if err != nil {
		return nil, err
	}
	if iv.IsSpecial() {
		return this.Retain(), complain(m, "DateInvalidOperationException", m.ActiveName()+"(): ", "Only non-special relative time specifications are supported for subtraction")
	}
	return change(m, this, func(t *civil.Time) { t.Sub(&iv.Interval) })
}

//php:method DateTime public function setTimezone(DateTimeZone $timezone): ~DateTime
//php:method DateTimeImmutable #[\NoDiscard(message: 'as DateTimeImmutable::setTimezone() does not modify the object itself')] public function setTimezone(DateTimeZone $timezone): ~DateTimeImmutable
func setTimezone(m *vm.VM, this, zone *value.Object) (*value.Object, error) {
	return change(m, this, func(t *civil.Time) {
		if z := stateOrNil[timeZone](m, zone); z != nil {
			*t = civil.At(t.Unix, t.Micro, z.TimeZone)
		}
	})
}

//php:method DateTime public function setTime(int $hour, int $minute, int $second = 0, int $microsecond = 0): ~DateTime
//php:method DateTimeImmutable #[\NoDiscard(message: 'as DateTimeImmutable::setTime() does not modify the object itself')] public function setTime(int $hour, int $minute, int $second = 0, int $microsecond = 0): ~DateTimeImmutable
func setTime(m *vm.VM, this *value.Object, hour, minute, second, micro int64) (*value.Object, error) {
	return change(m, this, func(t *civil.Time) {
		t.Hour, t.Minute, t.Second, t.Micro = hour, minute, second, micro
		t.Resolve()
	})
}

//php:method DateTime public function setDate(int $year, int $month, int $day): ~DateTime
//php:method DateTimeImmutable #[\NoDiscard(message: 'as DateTimeImmutable::setDate() does not modify the object itself')] public function setDate(int $year, int $month, int $day): ~DateTimeImmutable
func setDate(m *vm.VM, this *value.Object, year, month, day int64) (*value.Object, error) {
	return change(m, this, func(t *civil.Time) {
		t.Year, t.Month, t.Day = year, month, day
		t.Resolve()
	})
}

//php:method DateTime public function setISODate(int $year, int $week, int $dayOfWeek = 1): ~DateTime
//php:method DateTimeImmutable #[\NoDiscard(message: 'as DateTimeImmutable::setISODate() does not modify the object itself')] public function setISODate(int $year, int $week, int $dayOfWeek = 1): ~DateTimeImmutable
func setISODate(m *vm.VM, this *value.Object, year, week, weekday int64) (*value.Object, error) {
	return setDate(m, this, year, 1, civil.ISOWeekDay(year, week, weekday))
}

//php:method DateTime public function setTimestamp(int $timestamp): ~DateTime
//php:method DateTimeImmutable #[\NoDiscard(message: 'as DateTimeImmutable::setTimestamp() does not modify the object itself')] public function setTimestamp(int $timestamp): ~DateTimeImmutable
func setTimestamp(m *vm.VM, this *value.Object, unix int64) (*value.Object, error) {
	return change(m, this, func(t *civil.Time) { *t = civil.At(unix, 0, t.TZ) })
}

//php:method DateTime public function setMicrosecond(int $microsecond): static
//php:method DateTimeImmutable #[\NoDiscard(message: 'as DateTimeImmutable::setMicrosecond() does not modify the object itself')] public function setMicrosecond(int $microsecond): static
func setMicrosecond(m *vm.VM, this *value.Object, micro int64) (*value.Object, error) {
	if micro < 0 || micro > 999999 {
		return nil, m.ArgError("DateRangeError", 1, "must be between 0 and 999999, %d given", micro)
	}
	return change(m, this, func(t *civil.Time) { t.Micro = micro })
}
