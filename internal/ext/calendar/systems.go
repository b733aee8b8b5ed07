package calendar

import (
	"math"

	"github.com/tusker-php/tusker/internal/ext/date/civil"
)

// A ymd of all zeros, like the day number 0, stands for one out of range.
type ymd struct{ year, month, day int64 }

// A system converts between its dates and Julian day numbers.
type system struct {
	name, symbol string
	longestMonth int64
	toDay        func(ymd) int64
	fromDay      func(int64) ymd
}

const unixEpochDay = 2440588

var systems = [...]system{
	CAL_GREGORIAN: {"Gregorian", "CAL_GREGORIAN", 31, gregorianToDay, dayToGregorian},
	CAL_JULIAN:    {"Julian", "CAL_JULIAN", 31, julianToDay, dayToJulian},
	CAL_JEWISH:    {"Jewish", "CAL_JEWISH", 30, jewishToDay, dayToJewish},
	CAL_FRENCH:    {"French", "CAL_FRENCH", 30, frenchToDay, dayToFrench},
}

// astronomicalYear checks a Western date, and counts its year with a year 0.
func astronomicalYear(d ymd) (year int64, ok bool) {
	ok = d.year != 0 && d.year >= -4714 && d.month >= 1 && d.month <= 12 && d.day >= 1 && d.day <= 31
	if d.year < 0 {
		d.year++
	}
	return d.year, ok
}

func westernDate(year, month, day int64) ymd {
	if year > math.MaxInt32 {
		return ymd{}
	}
	if year <= 0 {
		year--
	}
	return ymd{year, month, day}
}

func gregorianToDay(d ymd) int64 {
	year, ok := astronomicalYear(d)
	if !ok {
		return 0
	}
	return max(civil.EpochDay(year, d.month, d.day)+unixEpochDay, 0)
}

// lastWesternDay lies past the last year that fits in 32 bits.
const lastWesternDay = 1 << 40

func dayToGregorian(day int64) ymd {
	if day <= 0 || day > lastWesternDay {
		return ymd{}
	}
	return westernDate(civil.DateOfDay(day - unixEpochDay))
}

// The Julian conversions count from 1 March 4801 BC.
const julianShift = 32083

func julianToDay(d ymd) int64 {
	year, ok := astronomicalYear(d)
	if !ok || d.year < -4713 {
		return 0
	}
	months := (year+4800)*12 + d.month - 3
	return months/12*1461/4 + (months%12*153+2)/5 + d.day - julianShift
}

func dayToJulian(day int64) ymd {
	if day <= 0 || day > lastWesternDay {
		return ymd{}
	}
	quarters := (day+julianShift)*4 - 1
	fifths := quarters%1461/4*5 + 2
	months := quarters/1461*12 + fifths/153 + 2
	return westernDate(months/12-4800, months%12+1, fifths%153/5+1)
}

const frenchShift, lastFrenchDay = 2375474, 2380952

func frenchToDay(d ymd) int64 {
	if d.year < 1 || d.year > 14 || d.month < 1 || d.month > 13 || d.day < 1 || d.day > 30 {
		return 0
	}
	return d.year*1461/4 + (d.month-1)*30 + d.day + frenchShift
}

func dayToFrench(day int64) ymd {
	if day < 2375840 || day > lastFrenchDay {
		return ymd{}
	}
	quarters := (day-frenchShift)*4 - 1
	yearDay := quarters % 1461 / 4
	return ymd{quarters / 1461, yearDay/30 + 1, yearDay%30 + 1}
}

var frenchMonths = [13]string{"Vendemiaire", "Brumaire", "Frimaire", "Nivose", "Pluviose", "Ventose", "Germinal", "Floreal", "Prairial", "Messidor", "Thermidor", "Fructidor", "Extra"}

// monthName gives "" for the month 0.
func monthName(calendar int64, d ymd, short bool) string {
	switch {
	case d.month == 0:
		return ""
	case calendar == CAL_FRENCH:
		return frenchMonths[d.month-1]
	case calendar == CAL_JEWISH && d.month == 7 && !isJewishLeap(d.year):
		return "Adar"
	case calendar == CAL_JEWISH:
		return jewishMonths[d.month-1]
	case short:
		return civil.MonthNames[d.month-1][:3]
	}
	return civil.MonthNames[d.month-1]
}

// easterOffset gives the days from 21 March to Easter Sunday.
func easterOffset(year int64, isJulian bool) int64 {
	mod := func(a, b int64) int64 { return (a%b + b) % b }
	golden := year%19 + 1
	sunday, moon := year+year/4+5, mod(-11*golden-4, 30)
	if !isJulian {
		solar, lunar := (year-1600)/100-(year-1600)/400, (year-1400)/100*8/25
		sunday, moon = year+year/4-year/100+year/400, mod(3-11*golden+solar-lunar, 30)
	}
	if moon == 29 || moon == 28 && golden > 11 {
		moon--
	}
	return moon + mod(4-moon-sunday, 7) + 1
}
