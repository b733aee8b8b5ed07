package date

import (
	"math"
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/ext/date/civil"
	"github.com/tusker-php/tusker/internal/ext/iterator"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class DatePeriod implements IteratorAggregate
//php:member public const int EXCLUDE_START_DATE = 1
//php:member public const int INCLUDE_END_DATE = 2
//php:member public ?DateTimeInterface $start
//php:member public ?DateTimeInterface $current
//php:member public ?DateTimeInterface $end
//php:member public ?DateInterval $interval
//php:member public int $recurrences
//php:member public bool $include_start_date
//php:member public bool $include_end_date
//php:handlers periodHandlers
var periodHandlers = vm.Handlers{
	Properties: shownProperties, Iterate: iteratePeriod,
	ReadProp: readPeriod, WriteProp: writePeriod, HasProp: periodHas, UnsetProp: unsetPeriod,
}

const (
	excludeStart = 1
	includeEnd   = 2

	maxRecurrences = math.MaxInt32 - 8
	periodError    = "DateMalformedPeriodStringException"
)

// A period's times and step are never changed in place, so clones share them.
type period struct {
	start, current, end *dateTime
	class               *vm.Class // of start
	step                civil.Interval
	recurrences         int64 // with the start and the end, if they are included
	withStart, withEnd  bool
}

func (p period) Clone(*vm.VM) any { return &p }

var periodKeys = [...]string{"start", "current", "end", "interval", "recurrences", "include_start_date", "include_end_date"}

func isPeriodKey(name *value.String) bool { return slices.Contains(periodKeys[:], name.View()) }

func objectValue(o *value.Object, _ error) value.Value {
	return vm.OrElse(o, value.TagObject, value.Null)
}

func (p *period) timeValue(m *vm.VM, t *dateTime) value.Value {
	if t == nil {
		return value.Null
	}
	return objectValue(newObject(m, p.class, t.Clone(m)))
}

func (p *period) field(m *vm.VM, name string) value.Value {
	switch name {
	case "start":
		return p.timeValue(m, p.start)
	case "current":
		return p.timeValue(m, p.current)
	case "end":
		return p.timeValue(m, p.end)
	case "interval":
		return objectValue(newObject(m, intervalClass.in(m), &interval{Interval: p.step}))
	case "recurrences":
		return value.Int(p.recurrences)
	case "include_start_date":
		return value.Bool(p.withStart)
	}
	return value.Bool(p.withEnd)
}

func (p *period) describe(r record) {
	for _, name := range &periodKeys {
		r.set(name, p.field(r.m, name))
	}
}

func readPeriod(m *vm.VM, o *value.Object, name *value.String, mode bytecode.Mode) (value.Value, bool) {
	if !isPeriodKey(name) {
		return value.Undef, false
	}
	if mode != bytecode.Plain && mode != bytecode.Quiet {
		return value.Undef, writePeriod(m, o, name, value.Null)
	}
	if p := stateOrNil[period](m, o); p != nil {
		return p.field(m, name.View()), true
	}
	return value.Undef, false
}

func writePeriod(m *vm.VM, _ *value.Object, name *value.String, _ value.Value) bool {
	return isPeriodKey(name) && m.Throw("Error", "Cannot modify readonly property DatePeriod::$%s", name.View()) != nil
}

func unsetPeriod(m *vm.VM, o *value.Object, name *value.String) bool {
	return isPeriodKey(name) && m.Throw("Error", "Cannot unset %s::$%s", vm.ClassOf(o).DisplayName(), name.View()) != nil
}

func periodHas(m *vm.VM, o *value.Object, name *value.String, test vm.PropTest) (has, done bool) {
	p := stateOrNil[period](m, o)
	if !isPeriodKey(name) || p == nil || test == vm.PropExists {
		return test == vm.PropExists, isPeriodKey(name)
	}
	v := p.field(m, name.View())
	defer m.Release(v)
	return !v.IsNull() && (test == vm.PropIsset || m.ToBool(v)), true
}

// finish checks the number of recurrences and gives o the period.
func (p *period) finish(m *vm.VM, o *value.Object, options int64) error {
	const limits = "%s(): Recurrence count must be greater or equal to 1 and lower than %d"
	if p.end == nil && (p.recurrences < 1 || p.recurrences > maxRecurrences) {
		return m.Throw(periodError, limits, m.ActiveName(), maxRecurrences+1)
	}
	p.withStart, p.withEnd = options&excludeStart == 0, options&includeEnd != 0
	if p.recurrences += p.included(); p.recurrences > maxRecurrences {
		return m.Throw("DateMalformedStringException", limits+" (including options)", m.ActiveName(), maxRecurrences+1)
	}
	setState(m, o, p)
	return nil
}

func (p *period) included() (n int64) {
	if p.withStart {
		n++
	}
	if p.withEnd {
		n++
	}
	return n
}

func initISOPeriod(m *vm.VM, o *value.Object, class classID, text string, options int64) error {
	iso, ok := civil.ParseISOInterval(text)
	missing := ""
	switch {
	case !ok:
		return m.Throw(periodError, "Unknown or bad format (%s)", text)
	case iso.Start == nil:
		missing = "a start date"
	case iso.Duration == nil:
		missing = "an interval"
	case iso.End == nil && iso.Recurrences < 1:
		missing = "an end date or a recurrence count"
	default:
		p := &period{start: &dateTime{*iso.Start}, class: class.in(m), step: *iso.Duration, recurrences: iso.Recurrences}
		if iso.End != nil {
			p.end = &dateTime{*iso.End}
		}
		return p.finish(m, o, options)
	}
	return m.Throw(periodError, "%s(): ISO interval must contain %s, \"%s\" given", m.ActiveName(), missing, text)
}

//php:method DatePeriod public static function createFromISO8601String(string $specification, int $options = 0): static
func periodFromISO(m *vm.VM, text string, options int64) (*value.Object, error) {
	o, err := m.Instantiate(m.Frame().CalledClass())
	if err == nil {
		err = initISOPeriod(m, o, immutableClass, text, options)
	}
	return o, err
}

// looseInt reads an argument whose type the signature does not declare. One left out is 0.
func looseInt(m *vm.VM, v value.Value) (int64, bool) {
	if v.IsUndef() || v.IsNull() {
		return 0, true
	}
	n := m.CoerceScalar(value.TagInt, v, false)
	return n.Int(), n.IsInt()
}

//php:method DatePeriod public function __construct($start, $interval = UNKNOWN, $end = UNKNOWN, $options = UNKNOWN)
func constructPeriod(m *vm.VM, this *value.Object, start, step, end, options value.Value) error {
	if flags, ok := looseInt(m, options); ok && isDateTime(m, start) && bothAre(m, intervalClass, step, step) && !end.IsUndef() {
		if isDateTime(m, end) {
			return initPeriod(m, this, start.Obj(), step.Obj(), end.Obj(), 0, flags)
		} else if count, ok := looseInt(m, end); ok {
			return initPeriod(m, this, start.Obj(), step.Obj(), nil, count, flags)
		}
	}
	if flags, ok := looseInt(m, step); ok && start.Is(value.TagScalar) && end.IsUndef() {
		m.Raise(vm.EDeprecated, "Calling DatePeriod::__construct(string $isostr, int $options = 0) is deprecated, use DatePeriod::createFromISO8601String() instead")
		if err := m.Err(); err != nil {
			return err
		}
		return initISOPeriod(m, this, mutableClass, m.GoString(start), flags)
	}
	return m.Throw("TypeError", "DatePeriod::__construct() accepts (DateTimeInterface, DateInterval, int [, int]), or (DateTimeInterface, DateInterval, DateTime [, int]), or (string [, int]) as arguments")
}

func copyOfTime(m *vm.VM, o *value.Object) *dateTime {
	if t := stateOrNil[dateTime](m, o); t != nil {
		return new(*t)
	}
	return nil
}

func initPeriod(m *vm.VM, this, start, step, end *value.Object, count, options int64) error {
	p := &period{start: copyOfTime(m, start), class: vm.ClassOf(start), recurrences: count}
	if end != nil {
		p.end = copyOfTime(m, end)
	}
	if p.start == nil || end != nil && p.end == nil {
		return uninitialized(m, m.BuiltinClass("DateTimeInterface"))
	}
	iv, err := need[interval](m, step)
	if err != nil {
		return err
	}
	p.step = iv.Interval
	return p.finish(m, this, options)
}

// restorePeriod keeps, as PHP does, the fields that come before a bad one.
func restorePeriod(m *vm.VM, o *value.Object, data *value.Array) bool {
	p, start := stateOrNil[period](m, o), data.GetStr("start")
	if p == nil {
		p = new(period)
	}
	if isDateTime(m, start) {
		p.class = vm.ClassOf(start.Obj())
	} else if !data.GetStr("current").IsNull() || !data.GetStr("end").IsNull() {
		return false
	}
	for i, to := range [...]**dateTime{&p.start, &p.current, &p.end} {
		if v := data.GetStr(periodKeys[i]); v.IsNull() {
			*to = nil
		} else if isDateTime(m, v) && v.Obj().State != 0 {
			*to = copyOfTime(m, v.Obj())
		} else {
			return false
		}
	}
	step := data.GetStr("interval")
	if !step.IsObject() || vm.ClassOf(step.Obj()) != intervalClass.in(m) || step.Obj().State == 0 {
		return false
	}
	p.step = stateOrNil[interval](m, step.Obj()).Interval
	count := data.GetStr("recurrences")
	if !count.IsInt() || uint64(count.Int()) > math.MaxInt32 {
		return false
	}
	p.recurrences = count.Int()
	for i, to := range [...]*bool{&p.withStart, &p.withEnd} {
		v := data.GetStr(periodKeys[5+i])
		if !v.Is(value.TagBool) {
			return false
		}
		*to = v.IsTrue()
	}
	setState(m, o, p)
	return true
}

//php:method DatePeriod public function getStartDate(): ~DateTimeInterface
func periodStart(m *vm.VM, this *value.Object) (value.Value, error) {
	p := stateOrNil[period](m, this)
	if p == nil || p.start == nil {
		return value.Undef, uninitialized(m, vm.ClassOf(this))
	}
	return p.timeValue(m, p.start), nil
}

//php:method DatePeriod public function getEndDate(): ~?DateTimeInterface
func periodEnd(m *vm.VM, this *value.Object) value.Value {
	if p := stateOrNil[period](m, this); p != nil {
		return p.timeValue(m, p.end)
	}
	return value.Null
}

//php:method DatePeriod public function getDateInterval(): ~DateInterval
func periodInterval(m *vm.VM, this *value.Object) (value.Value, error) {
	p, err := need[period](m, this)
	if err != nil {
		return value.Undef, err
	}
	return p.field(m, "interval"), nil
}

//php:method DatePeriod public function getRecurrences(): ~?int
func periodRecurrences(m *vm.VM, this *value.Object) value.Value {
	if p := stateOrNil[period](m, this); p != nil && p.recurrences != p.included() {
		return value.Int(p.recurrences - p.included())
	}
	return value.Null
}

//php:method DatePeriod public function getIterator(): Iterator
func periodGetIterator(m *vm.VM, this *value.Object) (*value.Object, error) {
	it := newPeriodIterator(m, this)
	if it == nil {
		return nil, vm.ErrThrown
	}
	return iterator.New(m, it), nil
}

func iteratePeriod(m *vm.VM, o *value.Object, byRef bool) vm.Iterator {
	if byRef || vm.ClassOf(o).GetIterator.Builtin == nil {
		return nil
	}
	return newPeriodIterator(m, o)
}

func newPeriodIterator(m *vm.VM, o *value.Object) vm.Iterator {
	p := stateOrNil[period](m, o)
	if p == nil || p.start == nil {
		_ = uninitialized(m, m.BuiltinClass("DatePeriod"))
		return nil
	}
	it := &periodIterator{period: p, base: p.class}
	for it.base.Parent != nil {
		it.base = it.base.Parent
	}
	it.owner = o.Retain()
	return it
}

// A periodIterator keeps its position in the period, as PHP's does.
type periodIterator struct {
	*period
	owner *value.Object
	base  *vm.Class
	index int64
}

func (it *periodIterator) Rewind(*vm.VM) error {
	if it.current, it.index = it.start, 0; !it.withStart {
		it.advance()
	}
	return nil
}

func (it *periodIterator) Valid(*vm.VM) (bool, error) {
	switch {
	case it.current == nil:
		return false, nil
	case it.end == nil:
		return it.index < it.recurrences, nil
	}
	order := it.current.Compare(&it.end.Time)
	return order < 0 || order == 0 && it.withEnd, nil
}

func (it *periodIterator) Current(m *vm.VM) (value.Value, error) {
	if it.current == nil {
		return value.Null, nil
	}
	return objectValue(newObject(m, it.base, it.current.Clone(m))), m.Err()
}

func (it *periodIterator) Key(*vm.VM) (value.Value, error) { return value.Int(it.index), nil }

func (it *periodIterator) Next(*vm.VM) error {
	it.advance()
	it.index++
	return nil
}

func (p *period) advance() {
	if p.current != nil {
		p.current = new(*p.current)
		p.current.Step(&p.step)
	}
}

func (it *periodIterator) Free(m *vm.VM)                 { m.Release(it.owner.Value()) }
func (it *periodIterator) Trace(visit func(value.Value)) { visit(it.owner.Value()) }
