package calendar

const (
	jewishEpoch   = 347998 // 1 Tishri of the year 1
	lastJewishDay = 324542846
)

var (
	jewishMonths = [13]string{"Tishri", "Heshvan", "Kislev", "Tevet", "Shevat", "Adar I", "Adar II", "Nisan", "Iyyar", "Sivan", "Tammuz", "Av", "Elul"}
	// hebrewMonths is in ISO 8859-8.
	hebrewMonths = [13]string{"\xfa\xf9\xf8\xe9", "\xe7\xf9\xe5\xef", "\xeb\xf1\xec\xe5", "\xe8\xe1\xfa", "\xf9\xe1\xe8", "\xe0\xe3\xf8 \xe0'",
		"\xe0\xe3\xf8 \xe1'", "\xf0\xe9\xf1\xef", "\xe0\xe9\xe9\xf8", "\xf1\xe9\xe5\xef", "\xfa\xee\xe5\xe6", "\xe0\xe1", "\xe0\xec\xe5\xec"}
)

func isJewishLeap(year int64) bool { return (7*year+1)%19 < 7 }

// jewishNewYear applies the four postponements to the new moon of Tishri.
func jewishNewYear(year int64) int64 {
	const hour, day = 1080, 24 * 1080
	moon := 5*hour + 204 + (235*year-234)/19*(29*day+12*hour+793)
	start, parts := jewishEpoch+moon/day, moon%day
	if weekday := (start + 1) % 7; parts >= 18*hour ||
		weekday == 2 && parts >= 9*hour+204 && !isJewishLeap(year) ||
		weekday == 1 && parts >= 15*hour+589 && isJewishLeap(year-1) {
		start++
	}
	if weekday := (start + 1) % 7; weekday == 0 || weekday == 3 || weekday == 5 {
		start++
	}
	return start
}

// jewishMonthLengths has no days in Adar I of a common year.
func jewishMonthLengths(year int64) [13]int64 {
	lengths := [13]int64{30, 29, 30, 29, 30, 0, 29, 30, 29, 30, 29, 30, 29}
	if isJewishLeap(year) {
		lengths[5] = 30
	}
	switch (jewishNewYear(year+1) - jewishNewYear(year)) % 10 {
	case 3:
		lengths[2]--
	case 5:
		lengths[1]++
	}
	return lengths
}

func jewishToDay(d ymd) int64 {
	if d.year <= 0 || d.year >= 1<<31-2 || d.month < 1 || d.month > 13 || d.day < 1 || d.day > 30 {
		return 0
	}
	day, lengths := jewishNewYear(d.year)+d.day-1, jewishMonthLengths(d.year)
	for _, length := range lengths[:d.month-1] {
		day += length
	}
	return day
}

func dayToJewish(day int64) ymd {
	if day < jewishEpoch || day > lastJewishDay {
		return ymd{}
	}
	d := ymd{year: (day-jewishEpoch)*98496/35975351 + 2, month: 1} // the mean year gives an upper bound
	for jewishNewYear(d.year) > day {
		d.year--
	}
	d.day = day - jewishNewYear(d.year) + 1
	for lengths := jewishMonthLengths(d.year); d.day > lengths[d.month-1]; d.month++ {
		d.day -= lengths[d.month-1]
	}
	return d
}

// appendHebrewNumber writes a number from 1 to 9999 in the letters of ISO 8859-8.
func appendHebrewNumber(b []byte, n, flags int64) []byte {
	const letters = " \xe0\xe1\xe2\xe3\xe4\xe5\xe6\xe7\xe8\xe9\xeb\xec\xee\xf0\xf1\xf2\xf4\xf6\xf7\xf8\xf9\xfa"
	if n >= 1000 {
		if b = append(b, letters[n/1000]); flags&CAL_JEWISH_ADD_ALAFIM_GERESH != 0 {
			b = append(b, '\'')
		}
		if flags&CAL_JEWISH_ADD_ALAFIM != 0 {
			b = append(b, " \xe0\xec\xf4\xe9\xed "...)
		}
	}
	start := len(b)
	for n %= 1000; n >= 100; n -= min(n/100, 4) * 100 {
		b = append(b, letters[18+min(n/100, 4)])
	}
	if n == 15 || n == 16 { // written 9+6 and 9+7, so as not to spell a name of God
		b, n = append(b, letters[9]), n-9
	} else if n >= 10 {
		b, n = append(b, letters[9+n/10]), n%10
	}
	if n > 0 {
		b = append(b, letters[n])
	}
	switch last := len(b) - 1; {
	case flags&CAL_JEWISH_ADD_GERESHAYIM == 0 || last < start:
		return b
	case last == start:
		return append(b, '\'')
	default:
		return append(b[:last], '"', b[last])
	}
}

func appendHebrewDate(b []byte, d ymd, flags int64) []byte {
	month := hebrewMonths[d.month-1]
	if d.month == 7 && !isJewishLeap(d.year) {
		month = month[:3]
	}
	b = append(append(appendHebrewNumber(b, d.day, flags), ' '), month...)
	return appendHebrewNumber(append(b, ' '), d.year, flags)
}
