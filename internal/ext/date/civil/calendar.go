// Package civil is PHP's model of dates and times, free of the VM: the proleptic Gregorian calendar
// over 64-bit years, IANA time zones, the strtotime and createFromFormat parsers, formatting,
// intervals and the position of the sun.
//
// Go's time package is not used because programs can see where PHP differs from it: the range of
// years, the choice among ambiguous wall times, and arithmetic that wraps.
package civil

const (
	secondsPerDay   = 86400
	microsPerSecond = 1000000
	daysPerEra      = 146097 // 400 years
	epochShift      = 719468 // days from 0000-03-01 to 1970-01-01
)

// MonthNames and DayNames are the English names; a week starts on Sunday.
var (
	MonthNames = [12]string{"January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December"}
	DayNames   = [7]string{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"}
)

// floorDiv divides by a positive number, leaving a remainder that is never negative.
func floorDiv(a, b int64) (quotient, remainder int64) {
	quotient, remainder = a/b, a%b
	if remainder < 0 {
		return quotient - 1, remainder + b
	}
	return quotient, remainder
}

func abs(n int64) int64 { return max(n, -n) }

// IsLeap reports whether the year has 366 days.
func IsLeap(year int64) bool { return year%4 == 0 && (year%100 != 0 || year%400 == 0) }

// DaysInMonth takes a month from 1 to 12.
func DaysInMonth(year, month int64) int64 {
	if month != 2 {
		return 30 + (month+month/8)&1
	}
	if IsLeap(year) {
		return 29
	}
	return 28
}

// ValidDate reports whether the month and day exist in the year.
func ValidDate(year, month, day int64) bool {
	return month >= 1 && month <= 12 && day >= 1 && day <= DaysInMonth(year, month)
}

// EpochDay counts days from 1970-01-01. Months and days out of range carry over.
func EpochDay(year, month, day int64) int64 {
	carry, fromMarch := floorDiv(month-3, 12)
	era, y := floorDiv(year+carry, 400)
	return era*daysPerEra + y*365 + y/4 - y/100 + (153*fromMarch+2)/5 + day - 1 - epochShift
}

// DateOfDay is the inverse of EpochDay.
func DateOfDay(epochDay int64) (year, month, day int64) {
	era, rest := floorDiv(epochDay+epochShift, daysPerEra)
	d := uint32(rest)
	y := (d - d/1460 + d/36524 - d/146096) / 365
	d -= y*365 + y/4 - y/100
	m := (5*d + 2) / 153
	year, day = era*400+int64(y), int64(d-(153*m+2)/5+1)
	if m >= 10 {
		return year + 1, int64(m) - 9, day
	}
	return year, int64(m) + 3, day
}

func weekdayOfDay(epochDay int64) int64 {
	_, weekday := floorDiv(epochDay+4, 7)
	return weekday
}

// ISOWeekDay gives the day of January, possibly out of range, on which an ISO 8601 week date falls.
func ISOWeekDay(year, week, weekday int64) int64 {
	first := weekdayOfDay(EpochDay(year%400, 1, 1))
	if first > 4 {
		first -= 7
	}
	return 1 - first + (week-1)*7 + weekday
}

// Wall is a reading of a calendar and a clock, in no zone.
type Wall struct {
	Year, Month, Day, Hour, Minute, Second, Micro int64
}

func (w *Wall) epochDay() int64    { return EpochDay(w.Year, w.Month, w.Day) }
func (w *Wall) secondOfDay() int64 { return w.Hour*3600 + w.Minute*60 + w.Second }

// Weekday counts from 0 for Sunday.
func (w *Wall) Weekday() int64 { return weekdayOfDay(EpochDay(w.Year%400, w.Month, w.Day)) }

// YearDay counts from 0 for 1 January.
func (w *Wall) YearDay() int64 { return w.epochDay() - EpochDay(w.Year, 1, 1) }

// ISOWeekday counts from 1 for Monday.
func (w *Wall) ISOWeekday() int64 { return (w.Weekday()+6)%7 + 1 }

// ISOWeek gives the ISO 8601 year and week, which are those of the week's Thursday.
func (w *Wall) ISOWeek() (year, week int64) {
	thursday := Wall{Year: w.Year, Month: w.Month, Day: w.Day + 4 - w.ISOWeekday()}
	thursday.normalizeDate()
	return thursday.Year, thursday.YearDay()/7 + 1
}

// carry brings *low into [0, base), moving the excess to *high.
func carry(low, high *int64, base int64) {
	if uint64(*low) >= uint64(base) {
		q, r := floorDiv(*low, base)
		*low, *high = r, *high+q
	}
}

func (w *Wall) normalize() {
	carry(&w.Micro, &w.Second, microsPerSecond)
	carry(&w.Second, &w.Minute, 60)
	carry(&w.Minute, &w.Hour, 60)
	carry(&w.Hour, &w.Day, 24)
	w.normalizeDate()
}

func (w *Wall) normalizeDate() {
	if uint64(w.Month-1) < 12 && uint64(w.Day-1) < 28 {
		return
	}
	base := w.Year - w.Year%400 // kept apart, so that years beyond the range of day numbers survive
	w.Year, w.Month, w.Day = DateOfDay(EpochDay(w.Year%400, w.Month, w.Day))
	w.Year += base
}
