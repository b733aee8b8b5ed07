package date

import (
	"fmt"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/date/civil"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// longDate is the length above which reading a date counts against the limits.
const longDate = 1024

func parse(m *vm.VM, p *civil.Parsed, text string) {
	if len(text) <= longDate {
		p.Parse(text)
		return
	}
	own := strings.Clone(text)
	*p = parseLong(m, len(text), func(p *civil.Parsed) { p.Parse(own) })
}

func parseLayout(m *vm.VM, p *civil.Parsed, layout, text string) {
	if len(layout) <= longDate {
		p.ParseLayout(layout, text)
		return
	}
	own := [...]string{strings.Clone(layout), strings.Clone(text)}
	*p = parseLong(m, len(layout), func(p *civil.Parsed) { p.ParseLayout(own[0], own[1]) })
}

// parseLong charges for the problems that a text of this size may have: one for each byte.
func parseLong(m *vm.VM, size int, read func(*civil.Parsed)) civil.Parsed {
	const problemSize = 32
	m.Reserve(size * problemSize)
	return vm.Compute(m, func() (p civil.Parsed) {
		read(&p)
		return p
	})
}

// describe gives the first error as "(text) at position 0 (t)".
func describe(p *civil.Parsed, text string) string {
	e := p.Errors[0]
	if e.Char == 0 {
		e.Char = ' '
	}
	text, _, _ = strings.Cut(text, "\x00")
	return fmt.Sprintf("(%s) at position %d (%s)", text, e.Position, []byte{e.Char})
}

func parseFailure(p *civil.Parsed, text string) string {
	return "Failed to parse time string " + describe(p, text) + ": " + p.Errors[0].Message
}

func currentTime(zone civil.TimeZone) civil.Time {
	seconds, microseconds := system.Now()
	return civil.At(seconds, microseconds, zone)
}

// complete makes the time that p means in a zone, which may be nil. It gives nil if p has errors.
func complete(m *vm.VM, p *civil.Parsed, zone *civil.TimeZone) *dateTime {
	if requests.Get(m).problems = p.Problems; len(p.Errors) > 0 {
		return nil
	}
	now := civil.Time{TZ: DefaultZone(m)}
	if zone != nil {
		now.TZ = *zone
	} else if p.TZ.Kind == civil.NamedZone {
		now.TZ = p.TZ
	}
	if p.NeedsNow() {
		now = currentTime(now.TZ)
	}
	return newDateTime(m, p.Time(&now))
}

//php:func strtotime(string $datetime, ?int $baseTimestamp = null): int|false
func strtotime(m *vm.VM, text string, base vm.Opt[int64]) value.Value {
	var p civil.Parsed
	if parse(m, &p, text); len(p.Errors) > 0 {
		return value.False
	}
	now := civil.Time{TZ: DefaultZone(m)}
	if p.NeedsNow() {
		now.SetUnix(orNow(base))
	}
	return value.Int(p.Time(&now).Unix)
}

func (r record) problems(p *civil.Problems) {
	add := func(kind string, problems []civil.Problem) {
		list := r.m.NewArray(0)
		for _, problem := range problems {
			r.m.SetInt(list, int64(problem.Position), r.m.Str(problem.Message))
		}
		r.int(kind+"_count", int64(len(problems)))
		r.set(kind+"s", list.Value())
	}
	add("warning", p.Warnings)
	add("error", p.Errors)
}

//php:func date_get_last_errors(): array|false
//php:method DateTime public static function getLastErrors(): ~array|false
//php:method DateTimeImmutable public static function getLastErrors(): ~array|false
func lastErrors(m *vm.VM) *value.Array {
	p := &requests.Get(m).problems
	if len(p.Warnings)+len(p.Errors) == 0 {
		return nil
	}
	r := newRecord(m)
	r.problems(p)
	return r.Array
}

//php:func date_parse(string $datetime): array
func dateParse(m *vm.VM, text string) *value.Array {
	var p civil.Parsed
	parse(m, &p, text)
	return parsedFields(m, &p)
}

//php:func date_parse_from_format(string $format, string $datetime): array
func dateParseFromFormat(m *vm.VM, layout string, text vm.Path) *value.Array {
	var p civil.Parsed
	parseLayout(m, &p, layout, text)
	return parsedFields(m, &p)
}

func (r record) wall(w *civil.Wall) {
	for i, n := range [...]int64{w.Year, w.Month, w.Day, w.Hour, w.Minute, w.Second} {
		r.set([...]string{"year", "month", "day", "hour", "minute", "second"}[i], intOrFalse(n))
	}
}

func intOrFalse(n int64) value.Value {
	if n == civil.Unset {
		return value.False
	}
	return value.Int(n)
}

func parsedFields(m *vm.VM, p *civil.Parsed) *value.Array {
	r := newRecord(m)
	r.wall(&p.Wall)
	if r.bool("fraction", false); p.Micro != civil.Unset {
		r.set("fraction", value.Float(float64(p.Micro)/1e6))
	}
	r.problems(&p.Problems)
	if r.bool("is_localtime", p.HasZone); p.HasZone {
		r.int("zone_type", int64(p.TZ.Kind))
	}
	if p.TZ.Kind == civil.OffsetZone || p.TZ.Kind == civil.AbbrZone {
		r.int("zone", p.TZ.StandardOffset())
		r.bool("is_dst", p.TZ.DST)
	}
	if p.TZ.Abbr != "" {
		r.string("tz_abbr", p.TZ.Abbr)
	}
	if p.TZ.Kind == civil.NamedZone {
		r.string("tz_id", p.TZ.Name())
	}
	if p.HasRelative {
		r.set("relative", relativeFields(m, &p.Relative).Value())
	}
	return r.Array
}

func relativeFields(m *vm.VM, rel *civil.Relative) *value.Array {
	r := newRecord(m)
	if r.wall(&rel.Wall); rel.HasWeekday {
		r.int("weekday", rel.Weekday)
	}
	if rel.Special == civil.BusinessDays {
		r.int("weekdays", rel.BusinessDays)
	}
	switch rel.Edge {
	case civil.FirstDay:
		r.bool("first_day_of_month", true)
	case civil.LastDay:
		r.bool("last_day_of_month", true)
	}
	return r.Array
}
