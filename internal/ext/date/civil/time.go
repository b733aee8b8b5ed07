package civil

import "cmp"

// A Time is an instant together with its reading in a zone. Code that sets fields of the Wall calls
// Resolve afterwards.
type Time struct {
	Wall
	Unix int64
	TZ   TimeZone
}

// At reads an instant in a zone.
func At(unix, micro int64, zone TimeZone) Time {
	t := Time{TZ: zone}
	t.Micro = micro
	t.SetUnix(unix)
	return t
}

// SetUnix moves to another second, keeping the zone and the microseconds.
func (t *Time) SetUnix(unix int64) {
	if t.TZ.Kind == NamedZone {
		p, _ := t.TZ.Zone.At(unix)
		t.TZ.Period = *p
	}
	t.Unix = unix
	day, second := floorDiv(unix+int64(t.TZ.Offset), secondsPerDay)
	t.Year, t.Month, t.Day = DateOfDay(day)
	t.Hour, t.Minute, t.Second = second/3600, second/60%60, second%60
}

// Resolve finds the instant for the Wall, whose fields may be out of range.
func (t *Time) Resolve() { t.resolve(t.side()) }

func (t *Time) side() side {
	if t.TZ.DST {
		return daylightSide
	}
	return standardSide
}

func (t *Time) resolve(from side) {
	t.normalize()
	wall := t.epochDay()*secondsPerDay + t.secondOfDay()
	if t.TZ.Kind == NamedZone {
		t.SetUnix(wall - t.TZ.Zone.offsetForWall(wall, from))
	} else {
		t.SetUnix(wall - int64(t.TZ.Offset))
	}
}

// Compare orders two instants.
func (t *Time) Compare(other *Time) int {
	return cmp.Or(cmp.Compare(t.Unix, other.Unix), cmp.Compare(t.Micro, other.Micro))
}

// MonthEdge is the "first day of" or "last day of" in a relative time.
type MonthEdge uint8

const (
	NoEdge MonthEdge = iota
	FirstDay
	LastDay
)

// Special is a movement that is not a number of calendar units.
type Special uint8

const (
	NoSpecial          Special = iota
	BusinessDays               // "3 weekdays"
	NthWeekdayOfMonth          // "second friday of"
	LastWeekdayOfMonth         // "last friday of"
)

// WeekdayMode says which day of a given name is meant.
type WeekdayMode uint8

const (
	AfterToday WeekdayMode = iota
	FromToday
	SameWeek // weeks run from Monday
)

// Relative is a movement in time. Its Wall holds amounts of each unit.
type Relative struct {
	Wall
	Weekday      int64 // 0 is Sunday; negative after "ago"
	BusinessDays int64
	HasWeekday   bool
	WeekdayMode  WeekdayMode
	Special      Special
	Edge         MonthEdge
}

func (t *Time) move(r *Relative) {
	t.shift(r)
	t.Resolve()
}

// shift applies r to the reading alone.
func (w *Wall) shift(r *Relative) {
	months := r.Month
	switch r.Special {
	case NthWeekdayOfMonth:
		w.Day, w.Month, months = 1, w.Month+months, 0
	case LastWeekdayOfMonth:
		w.Day, w.Month, months = 1, w.Month+months+1, 0
	}
	w.moveToEdge(r.Edge)
	if r.HasWeekday {
		w.Day += r.daysToWeekday(w.Weekday())
		w.normalizeDate()
	}
	*w = Wall{w.Year + r.Year, w.Month + months, w.Day + r.Day, w.Hour + r.Hour, w.Minute + r.Minute, w.Second + r.Second, w.Micro + r.Micro}
	w.moveToEdge(r.Edge)
	if r.Special == BusinessDays {
		w.Day += businessDaySpan(w.Weekday(), r.BusinessDays)
	}
}

func (w *Wall) moveToEdge(edge MonthEdge) {
	switch edge {
	case FirstDay:
		w.Day = 1
	case LastDay:
		w.Month, w.Day = w.Month+1, 0
	}
	w.normalize()
}

func (r *Relative) daysToWeekday(today int64) int64 {
	days := r.Weekday - today
	switch {
	case r.WeekdayMode == SameWeek && today == 0 && r.Weekday != 0:
		return days - 7
	case r.WeekdayMode == SameWeek && today != 0 && r.Weekday == 0:
		return days + 7
	case r.WeekdayMode == SameWeek:
		return days
	case r.Weekday < 0:
		return -r.Weekday - today - 7
	case days < 0, days == 0 && r.Day >= 0 && r.WeekdayMode == AfterToday:
		return days + 7
	}
	return days
}

// businessDaySpan gives the calendar days that pass in count days from Monday to Friday.
func businessDaySpan(weekday, count int64) int64 {
	fromMonday := (weekday + 6) % 7
	start := min(fromMonday, 5) // a weekend counts as the next Monday, or going forward as its Friday
	if count > 0 {
		start = min(fromMonday, 4)
	}
	weeks, day := floorDiv(start+count, 5)
	return weeks*7 + day - fromMonday
}
