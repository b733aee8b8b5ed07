package date

import (
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/ext/date/civil"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class DateInterval
//php:handlers intervalHandlers
var intervalHandlers = vm.Handlers{
	Properties: shownProperties, Compare: compareIntervals,
	ReadProp: readInterval, WriteProp: writeInterval, HasProp: intervalHas,
}

type interval struct {
	civil.Interval
	text       string // what createFromDateString was given
	fromString bool
}

func (iv interval) Clone(*vm.VM) any { return &iv }

// intervalKeys starts with the readable fields.
var intervalKeys = [...]string{"y", "m", "d", "h", "i", "s", "f", "invert", "days", "from_string", "date_string"}

func compareIntervals(m *vm.VM, a, b value.Value) (int, bool) {
	if !bothAre(m, intervalClass, a, b) {
		return 0, false
	}
	m.Raise(vm.EWarning, "Cannot compare DateInterval objects")
	return vm.Uncomparable, true
}

func (iv *interval) amount(name string) *int64 {
	if i := strings.Index("ymdhis", name); i >= 0 && len(name) == 1 {
		return [...]*int64{&iv.Year, &iv.Month, &iv.Day, &iv.Hour, &iv.Minute, &iv.Second}[i]
	}
	return nil
}

// field gives Undef for a name that is no field, and for an interval that is nil.
func (iv *interval) field(name string) value.Value {
	switch {
	case iv == nil:
	case name == "f":
		return value.Float(float64(iv.Micro) / 1e6)
	case name == "invert" && iv.Invert:
		return value.Int(1)
	case name == "invert":
		return value.Int(0)
	case name == "days":
		return intOrFalse(iv.TotalDays)
	case iv.amount(name) != nil:
		return value.Int(*iv.amount(name))
	}
	return value.Undef
}

func readInterval(m *vm.VM, o *value.Object, name *value.String, _ bytecode.Mode) (value.Value, bool) {
	v := stateOrNil[interval](m, o).field(name.View())
	return v, !v.IsUndef()
}

func intervalHas(m *vm.VM, o *value.Object, name *value.String, test vm.PropTest) (has, done bool) {
	v := stateOrNil[interval](m, o).field(name.View())
	return test != vm.PropNonEmpty || m.ToBool(v), !v.IsUndef()
}

func writeInterval(m *vm.VM, o *value.Object, name *value.String, v value.Value) bool {
	switch iv := stateOrNil[interval](m, o); {
	case iv == nil:
		return false
	case name.View() == "f":
		iv.Micro = value.FloatToInt(m.ToFloat(v) * 1e6)
	case name.View() == "invert":
		iv.Invert = m.ToInt(v) != 0
	case iv.amount(name.View()) != nil:
		*iv.amount(name.View()) = m.ToInt(v)
	default:
		return false
	}
	return true
}

func (iv *interval) describe(r record) {
	if iv.fromString {
		r.bool("from_string", true)
		r.string("date_string", iv.text)
		return
	}
	for _, name := range intervalKeys[:9] {
		r.set(name, iv.field(name))
	}
	r.bool("from_string", false)
}

//php:method DateInterval public function __construct(string $duration)
func constructInterval(m *vm.VM, this *value.Object, text string) error {
	switch iso, ok := civil.ParseISOInterval(text); {
	case !ok:
		return m.Throw("DateMalformedIntervalStringException", "Unknown or bad format (%s)", text)
	case iso.Duration != nil:
		setState(m, this, &interval{Interval: *iso.Duration})
	case iso.End != nil:
		between := civil.Diff(iso.Start, iso.End)
		between.Elapsed = true
		setState(m, this, &interval{Interval: between})
	default:
		return m.Throw("DateMalformedIntervalStringException", "Failed to parse interval (%s)", text)
	}
	return nil
}

//php:func date_interval_create_from_date_string(string $datetime): DateInterval|false
//php:method DateInterval public static function createFromDateString(string $datetime): ~DateInterval
func intervalFromText(m *vm.VM, text string) (*value.Object, error) {
	const class = "DateMalformedIntervalStringException"
	var p civil.Parsed
	if parse(m, &p, text); len(p.Errors) > 0 {
		return nil, complain(m, class, "", "Unknown or bad format "+describe(&p, text)+": "+p.Errors[0].Message)
	} else if p.IsAbsolute() {
		return nil, complain(m, class, "", "String '"+text+"' contains non-relative elements")
	}
	return newObject(m, intervalClass.in(m), &interval{p.Interval(), strings.Clone(text), true})
}

//php:method DateInterval public function format(string $format): ~string
func formatInterval(m *vm.VM, this *value.Object, layout string) (string, error) {
	iv, err := need[interval](m, this)
	if err != nil {
		return "", err
	}
	return value.ViewBytes(iv.AppendFormat(requests.Get(m).text[:0], layout)), nil
}

// restoreInterval also reads the fields that PHP wrote before 8.2.
func restoreInterval(m *vm.VM, o *value.Object, data *value.Array) error {
	if text := data.GetStr("date_string"); text.IsString() {
		var p civil.Parsed
		if parse(m, &p, text.View()); len(p.Errors) > 0 {
			return m.Throw("Error", "Unknown or bad format %s while unserializing: %s", describe(&p, text.View()), p.Errors[0].Message)
		}
		setState(m, o, &interval{p.Interval(), text.Str().String(), true})
		return nil
	}
	number := func(name string, fallback int64) int64 {
		if v := data.GetStr(name); v.Is(value.TagNull | value.TagScalar) {
			return vm.ParseInt(m.GoString(v))
		}
		return fallback
	}
	iv := new(interval)
	for _, name := range intervalKeys[:6] {
		*iv.amount(name) = number(name, -1)
	}
	if f := data.GetStr("f"); !f.IsUndef() {
		iv.Micro = value.FloatToInt(m.ToFloat(f) * 1e6)
	}
	if iv.TotalDays = number("days", -1); data.GetStr("days").IsFalse() {
		iv.TotalDays = civil.Unset
	}
	iv.Invert, iv.HasWeekday = number("invert", 0) != 0, number("have_weekday_relative", 0) != 0
	iv.Weekday, iv.WeekdayMode = number("weekday", 0), civil.WeekdayMode(number("weekday_behavior", 0))
	iv.Edge = civil.MonthEdge(number("first_last_day_of", 0))
	if number("have_special_relative", 0) != 0 {
		iv.Special, iv.BusinessDays = civil.Special(number("special_type", 0)), number("special_amount", -1)
	}
	setState(m, o, iv)
	return m.Err()
}
