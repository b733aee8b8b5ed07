package civil

import "slices"

// An Interval is the state of a DateInterval.
type Interval struct {
	Relative
	TotalDays int64 // Unset unless the interval is the difference of two times
	Invert    bool
	// Elapsed marks an interval made from an ISO 8601 duration. Its time part moves the instant
	// rather than the wall clock, which matters across a transition.
	Elapsed bool
}

// IsSpecial reports whether the interval names a weekday or counts business days.
func (iv *Interval) IsSpecial() bool { return iv.HasWeekday || iv.Special != NoSpecial }

func (w Wall) times(n int64) Wall {
	return Wall{w.Year * n, w.Month * n, w.Day * n, w.Hour * n, w.Minute * n, w.Second * n, w.Micro * n}
}

// amounts gives the units to move by when going in the direction 1 or -1.
func (iv *Interval) amounts(direction int64) Wall {
	if iv.Invert {
		direction = -direction
	}
	return iv.times(direction)
}

// Add moves t forward by an interval.
func (t *Time) Add(iv *Interval) {
	switch {
	case iv.IsSpecial():
		t.move(&iv.Relative)
	case iv.Elapsed:
		t.addElapsed(iv.amounts(1))
	default:
		t.move(&Relative{Wall: iv.amounts(1)})
	}
}

// Sub moves t back by an interval that is not special.
func (t *Time) Sub(iv *Interval) {
	if iv.Elapsed {
		t.addElapsed(iv.amounts(-1))
		return
	}
	t.move(&Relative{Wall: iv.amounts(-1)})
}

// Step moves t to the next date of a DatePeriod, which pays no heed to Invert.
func (t *Time) Step(iv *Interval) { t.move(&iv.Relative) }

func (t *Time) addElapsed(by Wall) {
	if by.Year != 0 || by.Month != 0 || by.Day != 0 {
		t.move(&Relative{Wall: Wall{Year: by.Year, Month: by.Month, Day: by.Day}})
	}
	if by.secondOfDay() != 0 || by.Micro != 0 {
		unix := t.Unix + by.secondOfDay()
		t.Micro += by.Micro
		carry(&t.Micro, &unix, microsPerSecond)
		t.SetUnix(unix)
	}
}

func (w *Wall) fields() [7]int64 {
	return [7]int64{w.Year, w.Month, w.Day, w.Hour, w.Minute, w.Second, w.Micro}
}

// Diff gives the interval from one time to another. Within one named zone it counts wall-clock
// time, except for what is left of a day across a transition.
func Diff(from, to *Time) Interval {
	sameZone := from.TZ.Kind == NamedZone && from.TZ.Equal(&to.TZ)
	iv := Interval{TotalDays: wholeDays(from, to), Invert: from.Compare(to) > 0}
	if sameZone {
		a, b := from.fields(), to.fields()
		iv.Invert = slices.Compare(a[:], b[:]) > 0
	}
	if iv.Invert {
		from, to = to, from
	}
	iv.Wall = Wall{to.Year - from.Year, to.Month - from.Month, to.Day - from.Day,
		to.Hour - from.Hour, to.Minute - from.Minute, to.Second - from.Second, to.Micro - from.Micro}
	shift := int64(to.TZ.Offset - from.TZ.Offset)
	if !sameZone {
		iv.Second -= shift
	} else if from.Unix > to.Unix { // a repeated hour reversed the order
		seconds := abs(iv.Minute*60 + iv.Second - shift)
		iv.Hour, iv.Minute, iv.Second, iv.Invert = seconds/3600, seconds/60%60, seconds%60, !iv.Invert
	}
	iv.borrow(from, to)
	if sameZone {
		iv.allowForTransition(from, to, shift)
	}
	return iv
}

// borrow makes every amount positive. Days come from the months before the later time, or in an
// inverted interval from those starting with the earlier one.
func (iv *Interval) borrow(earlier, later *Time) {
	carry(&iv.Micro, &iv.Second, microsPerSecond)
	carry(&iv.Second, &iv.Minute, 60)
	carry(&iv.Minute, &iv.Hour, 60)
	carry(&iv.Hour, &iv.Day, 24)
	month, step := Wall{Year: later.Year, Month: later.Month - 1, Day: 1}, int64(-1)
	if iv.Invert {
		month.Year, month.Month, step = earlier.Year, earlier.Month, 1
	}
	for ; iv.Day < 0; month.Month += step {
		month.normalizeDate()
		iv.Day += DaysInMonth(month.Year, month.Month)
		iv.Month--
	}
	carry(&iv.Month, &iv.Year, 12)
}

func (iv *Interval) allowForTransition(from, to *Time, shift int64) {
	wallSpan := to.Unix - from.Unix + shift
	inLastDay := false
	switch {
	case from.TZ.DST && !to.TZ.DST:
		inLastDay = wallSpan < secondsPerDay
	case !from.TZ.DST && to.TZ.DST:
		_, since := to.TZ.Zone.At(to.Unix)
		nextDay := from.Unix + secondsPerDay
		skipped := nextDay > since && nextDay <= since+shift
		inLastDay = !skipped && wallSpan%secondsPerDay > to.Unix-since
	case to.Unix-from.Unix >= secondsPerDay:
		p, since := to.TZ.Zone.At(to.Unix - int64(to.TZ.Offset))
		if to.Unix < since && to.Unix >= since-int64(from.TZ.Offset-p.Offset) {
			iv.Day, iv.Hour = iv.Day-1, 24
		}
	}
	if inLastDay {
		iv.Hour -= shift / 3600
		iv.Minute -= shift % 3600 / 60
	}
}

func wholeDays(a, b *Time) int64 {
	sameClock := a.TZ.Equal(&b.TZ) || a.TZ.Zone == nil && b.TZ.Zone == nil && a.TZ.Offset == b.TZ.Offset
	if !sameClock {
		return abs((a.Unix - b.Unix) / secondsPerDay)
	}
	if a.Compare(b) > 0 {
		a, b = b, a
	}
	days := abs(b.epochDay() - a.epochDay())
	if days > 0 && a.secondOfDay()*microsPerSecond+a.Micro > b.secondOfDay()*microsPerSecond+b.Micro {
		days--
	}
	return days
}

// AppendFormat writes the interval as DateInterval::format does.
func (iv *Interval) AppendFormat(b []byte, layout string) []byte {
	for i := 0; i < len(layout); i++ {
		if layout[i] != '%' {
			b = append(b, layout[i])
		} else if i++; i < len(layout) {
			b = iv.appendField(b, layout[i])
		}
	}
	return b
}

func (iv *Interval) appendField(b []byte, verb byte) []byte {
	width := 1
	if verb != lower(verb) {
		width = 2
	}
	switch verb {
	case 'y', 'Y':
		return appendPadded(b, int64(int32(iv.Year)), width)
	case 'm', 'M':
		return appendPadded(b, int64(int32(iv.Month)), width)
	case 'd', 'D':
		return appendPadded(b, int64(int32(iv.Day)), width)
	case 'h', 'H':
		return appendPadded(b, int64(int32(iv.Hour)), width)
	case 'i', 'I':
		return appendPadded(b, int64(int32(iv.Minute)), width)
	case 's', 'S':
		return appendPadded(b, iv.Second, width)
	case 'f':
		return appendPadded(b, iv.Micro, 1)
	case 'F':
		return appendPadded(b, iv.Micro, 6)
	case 'a':
		if iv.TotalDays == Unset {
			return append(b, "(unknown)"...)
		}
		return appendPadded(b, int64(int32(iv.TotalDays)), 1)
	case 'r', 'R':
		if iv.Invert {
			return append(b, '-')
		} else if verb == 'R' {
			return append(b, '+')
		}
		return b
	case '%':
		return append(b, '%')
	}
	return append(b, '%', verb)
}
