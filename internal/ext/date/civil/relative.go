package civil

import (
	"strings"
)

func (r *reader) applyRelative(matched rule) {
	rel := &r.Relative
	if matched == ruleAgo {
		rel.Wall, rel.Weekday, rel.BusinessDays = rel.times(-1), -rel.Weekday, -rel.BusinessDays
		rel.Micro = -rel.Micro // PHP leaves fractions of a second as they were
		if rel.Weekday == 0 {
			rel.Weekday = -7
		}
		return
	}
	r.HasRelative = true
	switch matched {
	case ruleEdgeOfMonth:
		if rel.Edge = FirstDay; lower(r.peek()) == 'l' {
			rel.Edge = LastDay
		}
	case ruleWeekday:
		r.dropClock()
		rel.HasWeekday, rel.Weekday = true, r.unit().size
		if rel.WeekdayMode != SameWeek {
			rel.WeekdayMode = FromToday
		}
	case ruleWeekdayOf:
		amount, mode := r.ordinal()
		if rel.Special = LastWeekdayOfMonth; amount > 0 {
			rel.Special, mode = NthWeekdayOfMonth, FromToday
		}
		r.addUnits(amount, mode, false)
	case ruleRelativeWeek:
		amount, mode := r.ordinal()
		r.addUnits(amount, mode, false)
		if rel.WeekdayMode = SameWeek; !rel.HasWeekday {
			rel.HasWeekday, rel.Weekday = true, 1
		}
	case ruleRelativeText:
		amount, mode := r.ordinal()
		r.addUnits(amount, mode, false)
	case ruleRelativeNumber:
		r.addUnits(r.signedNumber(24), FromToday, true)
	}
}

var ordinals = [...]string{"last", "this", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth"}

func (c *cursor) ordinal() (int64, WeekdayMode) {
	switch word := c.takeWhile(isLetter); {
	case equalFold(word, "this"):
		return 0, FromToday
	case equalFold(word, "next"):
		return 1, AfterToday
	case equalFold(word, "eight"):
		return 8, AfterToday
	default:
		for i, name := range &ordinals {
			if equalFold(word, name) {
				return int64(i) - 1, AfterToday
			}
		}
	}
	return -1, AfterToday // "previous"
}

type unitKind uint8

const (
	unitUnknown unitKind = iota
	unitMicro
	unitSecond
	unitMinute
	unitHour
	unitDay
	unitMonth
	unitYear
	unitWeekday // size is the day's number
	unitBusinessDay
)

type unit struct {
	kind unitKind
	size int64
}

func (c *cursor) unit() unit {
	word := c.takeWhile(func(b byte) bool { return strings.IndexByte(" ,\t;:/.-()", b) < 0 })
	var buffer [16]byte
	name := buffer[:copy(buffer[:], word)]
	for i, b := range name {
		name[i] = lower(b)
	}
	switch string(name) {
	case "ms", "msec", "msecs", "millisecond", "milliseconds":
		return unit{unitMicro, 1000}
	case "µs", "usec", "usecs", "µsec", "µsecs", "microsecond", "microseconds":
		return unit{unitMicro, 1}
	case "sec", "secs", "second", "seconds":
		return unit{unitSecond, 1}
	case "min", "mins", "minute", "minutes":
		return unit{unitMinute, 1}
	case "hour", "hours":
		return unit{unitHour, 1}
	case "day", "days":
		return unit{unitDay, 1}
	case "week", "weeks":
		return unit{unitDay, 7}
	case "fortnight", "fortnights", "forthnight", "forthnights":
		return unit{unitDay, 14}
	case "month", "months":
		return unit{unitMonth, 1}
	case "year", "years":
		return unit{unitYear, 1}
	case "weekday", "weekdays":
		return unit{unitBusinessDay, 1}
	case "sun", "sunday", "sundays":
		return unit{unitWeekday, 0}
	case "mon", "monday", "mondays":
		return unit{unitWeekday, 1}
	case "tue", "tues", "tuesday", "tuesdays":
		return unit{unitWeekday, 2}
	case "wed", "wednes", "wednesday", "wednesdays":
		return unit{unitWeekday, 3}
	case "thu", "thur", "thurs", "thursday", "thursdays":
		return unit{unitWeekday, 4}
	case "fri", "friday", "fridays":
		return unit{unitWeekday, 5}
	case "sat", "saturday", "saturdays":
		return unit{unitWeekday, 6}
	}
	return unit{}
}

// addUnits reads a unit and adds amount of it. Units that name days mean midnight unless keepClock.
func (r *reader) addUnits(amount int64, mode WeekdayMode, keepClock bool) {
	r.skipSpaces()
	rel, u := &r.Relative, r.unit()
	if u.kind >= unitWeekday && !keepClock {
		r.dropClock()
	}
	switch u.kind {
	case unitUnknown:
	case unitWeekday:
		if amount > 0 {
			amount--
		}
		rel.Day += amount * 7
		rel.HasWeekday, rel.Weekday, rel.WeekdayMode = true, u.size, mode
	case unitBusinessDay:
		rel.Special, rel.BusinessDays = BusinessDays, amount
	default:
		field := [...]*int64{&rel.Micro, &rel.Second, &rel.Minute, &rel.Hour, &rel.Day, &rel.Month, &rel.Year}[u.kind-unitMicro]
		if addOverflows(*field, amount*u.size) {
			r.fail("Number out of range")
		}
		*field += amount * u.size
	}
}

func addOverflows(a, b int64) bool {
	return (a^(a+b))&(b^(a+b)) < 0
}
