// Package calendar is PHP's calendar extension: conversions through Julian day numbers.
//
//php:extension calendar
package calendar

import (
	"fmt"
	"math"
	"time"

	"github.com/tusker-php/tusker/internal/ext/date/civil"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	CAL_GREGORIAN                = 0
	CAL_JULIAN                   = 1
	CAL_JEWISH                   = 2
	CAL_FRENCH                   = 3
	CAL_NUM_CALS                 = 4
	CAL_DOW_DAYNO                = 0
	CAL_DOW_SHORT                = 2
	CAL_DOW_LONG                 = 1
	CAL_MONTH_GREGORIAN_SHORT    = 0
	CAL_MONTH_GREGORIAN_LONG     = 1
	CAL_MONTH_JULIAN_SHORT       = 2
	CAL_MONTH_JULIAN_LONG        = 3
	CAL_MONTH_JEWISH             = 4
	CAL_MONTH_FRENCH             = 5
	CAL_EASTER_DEFAULT           = 0
	CAL_EASTER_ROMAN             = 1
	CAL_EASTER_ALWAYS_GREGORIAN  = 2
	CAL_EASTER_ALWAYS_JULIAN     = 3
	CAL_JEWISH_ADD_ALAFIM_GERESH = 2
	CAL_JEWISH_ADD_ALAFIM        = 4
	CAL_JEWISH_ADD_GERESHAYIM    = 8
)

func (d ymd) String() string { return fmt.Sprintf("%d/%d/%d", d.month, d.day, d.year) }

func systemArg(m *vm.VM, position int, id int64) (*system, error) {
	if id < 0 || id >= CAL_NUM_CALS {
		return nil, m.ValueError(position, "must be a valid calendar ID")
	}
	return &systems[id], nil
}

func checkDate(m *vm.VM, d ymd, monthAt, dayAt, yearAt int) error {
	switch {
	case d.month < 1 || d.month > math.MaxInt32-1:
		return m.ValueError(monthAt, "must be between 1 and %d", math.MaxInt32-1)
	case d.day != int64(int32(d.day)):
		return m.ValueError(dayAt, "must be between %d and %d", math.MinInt32, math.MaxInt32)
	case d.year > math.MaxInt32-1:
		return m.ValueError(yearAt, "must be less than %d", math.MaxInt32-1)
	}
	return nil
}

//php:func cal_days_in_month(int $calendar, int $month, int $year): int
func daysInMonth(m *vm.VM, id, month, year int64) (int64, error) {
	s, err := systemArg(m, 1, id)
	if err == nil {
		err = checkDate(m, ymd{year, month, 1}, 2, 0, 3)
	}
	if err != nil {
		return 0, err
	}
	start, next := s.toDay(ymd{year, month, 1}), s.toDay(ymd{year, month + 1, 1})
	switch {
	case start == 0:
		return 0, m.Throw("ValueError", "Invalid date")
	case next != 0:
	case year == -1:
		next = s.toDay(ymd{1, 1, 1})
	case id == CAL_FRENCH && year == 14:
		next = lastFrenchDay + 1
	default:
		next = s.toDay(ymd{year + 1, 1, 1})
	}
	return next - start, nil
}

//php:func cal_to_jd(int $calendar, int $month, int $day, int $year): int
func toJulianDay(m *vm.VM, id, month, day, year int64) (int64, error) {
	s, err := systemArg(m, 1, id)
	if err != nil {
		return 0, err
	}
	return s.toDay(ymd{year, month, day}), checkDate(m, ymd{year, month, day}, 2, 3, 4)
}

func weekday(day int64) int64 { return (day%7 + 8) % 7 }

//php:func cal_from_jd(int $julian_day, int $calendar): array
func fromJulianDay(m *vm.VM, day, id int64) (*value.Array, error) {
	s, err := systemArg(m, 2, id)
	if err != nil {
		return nil, err
	}
	d, info := s.fromDay(day), m.NewMap(9)
	number, name := value.Int(weekday(day)), civil.DayNames[weekday(day)]
	if id == CAL_JEWISH && d.year == 0 {
		number, name = value.Null, ""
	}
	m.SetStr(info, "date", m.Str(d.String()))
	m.SetStr(info, "month", value.Int(d.month))
	m.SetStr(info, "day", value.Int(d.day))
	m.SetStr(info, "year", value.Int(d.year))
	m.SetStr(info, "dow", number)
	m.SetStr(info, "abbrevdayname", m.Str(name[:min(len(name), 3)]))
	m.SetStr(info, "dayname", m.Str(name))
	m.SetStr(info, "abbrevmonth", m.Str(monthName(id, d, true)))
	m.SetStr(info, "monthname", m.Str(monthName(id, d, false)))
	return info, nil
}

func describe(m *vm.VM, id int64) *value.Array {
	const jewishLeapYear = 3
	info, count := m.NewMap(5), int64(13)
	if id <= CAL_JULIAN {
		count = 12
	}
	for _, key := range [2]string{"months", "abbrevmonths"} {
		names := m.NewArray(0)
		for month := int64(1); month <= count; month++ {
			m.SetInt(names, month, m.Str(monthName(id, ymd{year: jewishLeapYear, month: month}, key != "months")))
		}
		m.SetStr(info, key, names.Value())
	}
	m.SetStr(info, "maxdaysinmonth", value.Int(systems[id].longestMonth))
	m.SetStr(info, "calname", m.Str(systems[id].name))
	m.SetStr(info, "calsymbol", m.Str(systems[id].symbol))
	return info
}

//php:func cal_info(int $calendar = -1): array
func calInfo(m *vm.VM, id int64) (*value.Array, error) {
	if id == -1 {
		all := m.NewArray(CAL_NUM_CALS)
		for id := range int64(CAL_NUM_CALS) {
			m.Append(all, describe(m, id).Value())
		}
		return all, nil
	}
	if _, err := systemArg(m, 1, id); err != nil {
		return nil, err
	}
	return describe(m, id), nil
}

func easter(year, mode int64) int64 {
	const britishReform, romanReform = 1752, 1582
	return easterOffset(year, mode == CAL_EASTER_ALWAYS_JULIAN ||
		mode != CAL_EASTER_ALWAYS_GREGORIAN && (year <= romanReform || year <= britishReform && mode != CAL_EASTER_ROMAN))
}

//php:func easter_days(?int $year = null, int $mode = CAL_EASTER_DEFAULT): int
func easterDays(m *vm.VM, year vm.Opt[int64], mode int64) (int64, error) {
	const lastYear = math.MaxInt64 / 5 * 4
	y := year.Or(int64(time.Now().Year()))
	if y < 1 || y > lastYear {
		return 0, m.ValueError(1, "must be between 1 and %d", int64(lastYear))
	}
	return easter(y, mode), nil
}

// easterDate gives midnight in the system's zone, as PHP's does.
//
//php:func easter_date(?int $year = null, int $mode = CAL_EASTER_DEFAULT): int
func easterDate(m *vm.VM, year vm.Opt[int64], mode int64) (int64, error) {
	days, err := easterDays(m, year, mode)
	switch y := year.Or(int64(time.Now().Year())); {
	case err != nil:
		return 0, err
	case y < 1970:
		return 0, m.ValueError(1, "must be a year after 1970 (inclusive)")
	case y > 2000000000:
		return 0, m.ValueError(1, "must be a year before 2.000.000.000 (inclusive)")
	default:
		return time.Date(int(y), time.March, 21+int(days), 0, 0, 0, 0, time.Local).Unix(), nil
	}
}

//php:func gregoriantojd(int $month, int $day, int $year): int
//php:pure
func gregorianToJD(month, day, year int64) int64 {
	return gregorianToDay(ymd{int64(int32(year)), month, day})
}

//php:func jdtogregorian(int $julian_day): string
//php:pure
func jdToGregorian(day int64) string { return dayToGregorian(day).String() }

//php:func juliantojd(int $month, int $day, int $year): int
//php:pure
func julianToJD(month, day, year int64) int64 {
	return julianToDay(ymd{int64(int32(year)), month, day})
}

//php:func jdtojulian(int $julian_day): string
//php:pure
func jdToJulian(day int64) string { return dayToJulian(day).String() }

//php:func frenchtojd(int $month, int $day, int $year): int
//php:pure
func frenchToJD(month, day, year int64) int64 {
	return frenchToDay(ymd{int64(int32(year)), month, day})
}

//php:func jdtofrench(int $julian_day): string
//php:pure
func jdToFrench(day int64) string { return dayToFrench(day).String() }

//php:func jewishtojd(int $month, int $day, int $year): int
func jewishToJD(m *vm.VM, month, day, year int64) (int64, error) {
	if year != int64(int32(year)) {
		return 0, m.ValueError(3, "must be between %d and %d", math.MinInt32, math.MaxInt32)
	}
	return jewishToDay(ymd{year, month, day}), nil
}

//php:func jdtojewish(int $julian_day, bool $hebrew = false, int $flags = 0): string
func jdToJewish(m *vm.VM, day int64, hebrew bool, flags int64) (string, error) {
	d := dayToJewish(day)
	if !hebrew {
		return d.String(), nil
	} else if d.year < 1 || d.year > 9999 {
		return "", m.Throw("ValueError", "Year out of range (0-9999)")
	}
	return string(appendHebrewDate(nil, d, flags)), nil
}

//php:func jddayofweek(int $julian_day, int $mode = CAL_DOW_DAYNO): string|int
func dayOfWeek(m *vm.VM, day, mode int64) value.Value {
	switch mode {
	case CAL_DOW_LONG:
		return m.Str(civil.DayNames[weekday(day)])
	case CAL_DOW_SHORT:
		return m.Str(civil.DayNames[weekday(day)][:3])
	}
	return value.Int(weekday(day))
}

//php:func jdmonthname(int $julian_day, int $mode): string
func jdMonthName(day, mode int64) string {
	if mode < 0 || mode > CAL_MONTH_FRENCH {
		mode = CAL_MONTH_GREGORIAN_SHORT
	}
	id := [...]int64{CAL_GREGORIAN, CAL_GREGORIAN, CAL_JULIAN, CAL_JULIAN, CAL_JEWISH, CAL_FRENCH}[mode]
	return monthName(id, systems[id].fromDay(day), mode%2 == 0)
}

//php:func jdtounix(int $julian_day): int
func jdToUnix(m *vm.VM, day int64) (int64, error) {
	const lastDay = unixEpochDay + math.MaxInt64/86400
	if day < unixEpochDay || day > lastDay {
		return 0, m.Throw("ValueError", "jday must be between %d and %d", unixEpochDay, int64(lastDay))
	}
	return (day - unixEpochDay) * 86400, nil
}

// unixToJD reads the date in the system's zone, as PHP's does.
//
//php:func unixtojd(?int $timestamp = null): int|false
func unixToJD(m *vm.VM, timestamp vm.Opt[int64]) (value.Value, error) {
	const lastSecond = 67768036191676799 // of the last year that fits in C's struct tm
	if timestamp.Val < 0 {
		return value.Undef, m.ValueError(1, "must be greater than or equal to 0")
	} else if timestamp.Val > lastSecond {
		return value.False, nil
	}
	year, month, day := time.Unix(timestamp.Or(time.Now().Unix()), 0).Date()
	return value.Int(gregorianToDay(ymd{int64(year), int64(month), int64(day)})), nil
}
