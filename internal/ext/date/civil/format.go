package civil

import "strconv"

// appendPadded writes n as C's %0*d does: the sign counts towards the width.
func appendPadded(b []byte, n int64, width int) []byte {
	if width == 2 && uint64(n) < 100 {
		return append(b, '0'+byte(n/10), '0'+byte(n%10))
	}
	magnitude := uint64(n)
	if n < 0 {
		b, magnitude, width = append(b, '-'), -magnitude, width-1
	}
	for limit := uint64(10); width > 1; limit, width = limit*10, width-1 {
		if magnitude < limit {
			b = append(b, '0')
		}
	}
	return strconv.AppendUint(b, magnitude, 10)
}

func appendOffset(b []byte, offset int32, colon bool) []byte {
	sign := byte('+')
	if offset < 0 {
		sign = '-'
	}
	minutes := abs(int64(offset)) / 60
	b = appendPadded(append(b, sign), minutes/60, 2)
	if colon {
		b = append(b, ':')
	}
	return appendPadded(b, minutes%60, 2)
}

func appendYear(b []byte, year int64, plus bool) []byte {
	if year < 0 {
		b = append(b, '-')
	} else if plus {
		b = append(b, '+')
	}
	return appendPadded(b, abs(year), 4)
}

// AppendFormat writes the time as date() does. With NoZone it writes as gmdate() does.
func (t *Time) AppendFormat(b []byte, layout string) []byte {
	for i := 0; i < len(layout); i++ {
		switch c := layout[i]; c {
		case 'd':
			b = appendPadded(b, t.Day, 2)
		case 'm':
			b = appendPadded(b, t.Month, 2)
		case 'H':
			b = appendPadded(b, t.Hour, 2)
		case 'i':
			b = appendPadded(b, t.Minute, 2)
		case 's':
			b = appendPadded(b, t.Second, 2)
		case 'h', 'y', 'W':
			n, _ := t.Field(c)
			b = appendPadded(b, n, 2)
		case 'j', 'w', 'N', 'z', 'n', 't', 'L', 'o', 'I', 'Z', 'U', 'g', 'G':
			n, _ := t.Field(c)
			b = strconv.AppendInt(b, n, 10)
		case 'B':
			n, _ := t.Field(c)
			b = appendPadded(b, n, 3)
		case 'u':
			b = appendPadded(b, t.Micro, 6)
		case 'v':
			b = appendPadded(b, t.Micro/1000, 3)
		case 'Y', 'x', 'X':
			b = appendYear(b, t.Year, c == 'X' || c == 'x' && t.Year > 9999)
		case 'D':
			b = append(b, DayNames[t.Weekday()][:3]...)
		case 'l':
			b = append(b, DayNames[t.Weekday()]...)
		case 'M':
			b = append(b, MonthNames[t.Month-1][:3]...)
		case 'F':
			b = append(b, MonthNames[t.Month-1]...)
		case 'S':
			b = append(b, daySuffix(t.Day)...)
		case 'a':
			b = append(b, "ap"[t.Hour/12], 'm')
		case 'A':
			b = append(b, "AP"[t.Hour/12], 'M')
		case 'O', 'P', 'p', 'T', 'e':
			b = t.TZ.appendField(b, c)
		case 'c':
			b = t.AppendFormat(appendPadded(b, t.Year, 4), `-m-d\TH:i:sP`)
		case 'r':
			b = t.AppendFormat(appendPadded(t.AppendFormat(b, "D, d M "), t.Year, 4), " H:i:s O")
		case '\\':
			c = 0 // PHP copies the terminator after a final backslash
			if i++; i < len(layout) {
				c = layout[i]
			}
			fallthrough
		default:
			b = append(b, c)
		}
	}
	return b
}

func daySuffix(day int64) string {
	if last := day % 10; last <= 3 && day/10 != 1 {
		return "thstndrd"[last*2:][:2]
	}
	return "th"
}

func (z *TimeZone) appendField(b []byte, verb byte) []byte {
	switch {
	case verb == 'e' && z.Kind == NoZone:
		return append(b, "UTC"...)
	case verb == 'e':
		return append(b, z.Name()...)
	case verb == 'T' && z.Kind == NoZone:
		return append(b, "GMT"...)
	case verb == 'T' && z.Kind == OffsetZone:
		return appendOffset(append(b, "GMT"...), z.Offset, false)
	case verb == 'T':
		return append(b, z.Abbr...)
	case verb == 'p' && (z.Abbr == "UTC" || z.Abbr == "Z" || z.Kind <= OffsetZone && z.Offset/60 == 0):
		return append(b, 'Z')
	}
	return appendOffset(b, z.Offset, verb != 'O')
}

// Field gives the number for a letter of date() or idate().
func (t *Time) Field(verb byte) (n int64, ok bool) {
	switch verb {
	case 'd', 'j':
		n = t.Day
	case 'w':
		n = t.Weekday()
	case 'N':
		n = t.ISOWeekday()
	case 'z':
		n = t.YearDay()
	case 'W':
		_, n = t.ISOWeek()
	case 'o':
		n, _ = t.ISOWeek()
	case 'm', 'n':
		n = t.Month
	case 't':
		n = DaysInMonth(t.Year, t.Month)
	case 'L':
		n = DaysInMonth(t.Year, 2) - 28
	case 'y':
		n = t.Year % 100
	case 'Y':
		n = t.Year
	case 'B':
		_, second := floorDiv(t.Unix%secondsPerDay+3600, secondsPerDay)
		n = second * 10 / 864
	case 'H', 'G':
		n = t.Hour
	case 'h', 'g':
		n = (t.Hour+11)%12 + 1
	case 'i':
		n = t.Minute
	case 's':
		n = t.Second
	case 'I':
		if t.TZ.DST {
			n = 1
		}
	case 'Z':
		n = int64(t.TZ.Offset)
	case 'U':
		n = t.Unix
	default:
		return 0, false
	}
	return n, true
}
