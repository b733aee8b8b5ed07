package runtime

import (
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// timeScanner reads a date as C's strptime does in the C locale.
type timeScanner struct {
	rest                                                     string
	second, minute, hour, day, month, year, weekday, yearDay int
	hasDate, hasWeekday, hasYearDay, twelveHours, afternoon  bool
}

const blanks = " \t\n\v\f\r"

func (t *timeScanner) number(into *int, low, high, bias int) bool {
	t.rest = strings.TrimLeft(t.rest, " ")
	n, used := 0, 0
	for room := high; room > 0 && used < len(t.rest) && t.rest[used]-'0' <= 9 && n*10 <= high; room /= 10 {
		n, used = n*10+int(t.rest[used]-'0'), used+1
	}
	*into, t.rest = n+bias, t.rest[used:]
	return used > 0 && n >= low && n <= high
}

func (t *timeScanner) word(text string) bool {
	found := len(t.rest) >= len(text) && vm.EqualFold(t.rest[:len(text)], text)
	if found {
		t.rest = t.rest[len(text):]
	}
	return found
}

func (t *timeScanner) name(into *int, count int, nameOf func(int) string) bool {
	for *into = range count {
		if full := nameOf(*into); t.word(full) || t.word(full[:3]) {
			return true
		}
	}
	return false
}

func (t *timeScanner) scan(format string) bool {
	for ; format != ""; format = format[1:] {
		switch c := format[0]; {
		case strings.IndexByte(blanks, c) >= 0:
			t.rest = strings.TrimLeft(t.rest, blanks)
		case c == '%':
			if format = strings.TrimLeft(format[1:], "_-0^#EO"); format == "" || !t.field(format[0]) {
				return false
			}
		case t.rest == "" || t.rest[0] != c:
			return false
		default:
			t.rest = t.rest[1:]
		}
	}
	return true
}

func (t *timeScanner) field(verb byte) bool {
	t.hasDate = t.hasDate || strings.IndexByte("bBhdemyY", verb) >= 0
	t.hasWeekday = t.hasWeekday || strings.IndexByte("aAuw", verb) >= 0
	switch verb {
	case 'a', 'A':
		return t.name(&t.weekday, 7, func(i int) string { return time.Weekday(i).String() })
	case 'b', 'B', 'h':
		return t.name(&t.month, 12, func(i int) string { return time.Month(i + 1).String() })
	case 'd', 'e':
		return t.number(&t.day, 1, 31, 0)
	case 'H', 'k':
		return t.number(&t.hour, 0, 23, 0)
	case 'I', 'l':
		t.twelveHours = true
		return t.number(&t.hour, 1, 12, 0)
	case 'j':
		t.hasYearDay = true
		return t.number(&t.yearDay, 1, 366, -1)
	case 'm':
		return t.number(&t.month, 1, 12, -1)
	case 'M':
		return t.number(&t.minute, 0, 59, 0)
	case 'S':
		return t.number(&t.second, 0, 61, 0)
	case 'u':
		return t.number(&t.weekday, 1, 7, 0)
	case 'w':
		return t.number(&t.weekday, 0, 6, 0)
	case 'U', 'V', 'W':
		return t.number(new(int), 0, 53, 0)
	case 'Y':
		return t.number(&t.year, 0, 9999, -1900)
	case 'y':
		ok := t.number(&t.year, 0, 99, 0)
		if t.year < 69 {
			t.year += 100
		}
		return ok
	case 'p':
		t.afternoon = t.word("PM")
		return t.afternoon || t.word("AM")
	case 'Z':
		t.rest = strings.TrimLeftFunc(t.rest, func(r rune) bool { return r > ' ' })
		return true
	case 'z':
		zone := strings.TrimLeft(t.rest, blanks)
		t.rest = strings.TrimLeft(zone, "Z+-:0123456789")
		return t.rest != zone
	case '%':
		return t.word("%")
	}
	i := strings.IndexByte("ntcDxFrRTX", verb)
	return i >= 0 && t.scan([...]string{" ", " ", "%a %b %e %T %Y", "%m/%d/%y", "%D", "%Y-%m-%d", "%I:%M:%S %p", "%H:%M", "%R:%S", "%T"}[i])
}

//php:func #[Deprecated(since: "8.2", message: "use date_parse_from_format() (for locale-independent parsing), or IntlDateFormatter::parse() (for locale-dependent parsing) instead")] strptime(string $timestamp, string $format): array|false
func strptime(m *vm.VM, text, format string) *value.Array {
	t := timeScanner{rest: text}
	if !t.scan(format) {
		return nil
	}
	if t.twelveHours {
		if t.hour %= 12; t.afternoon {
			t.hour += 12
		}
	}
	if t.hasDate && t.hasYearDay && t.day == 0 {
		date := time.Date(1900+t.year, 1, t.yearDay+1, 0, 0, 0, 0, time.UTC)
		t.month, t.day = int(date.Month())-1, date.Day()
	}
	if date := time.Date(1900+t.year, time.Month(t.month+1), 1, 0, 0, 0, 0, time.UTC); t.hasDate {
		if !t.hasWeekday {
			t.weekday = int(date.Weekday()) + t.day + 6
		}
		if !t.hasYearDay {
			t.yearDay = date.YearDay() + t.day - 2
		}
	}
	result, numbers := m.NewMap(9), [...]int{t.second, t.minute, t.hour, t.day, t.month, t.year, t.weekday % 7, t.yearDay}
	for i, key := range [...]string{"tm_sec", "tm_min", "tm_hour", "tm_mday", "tm_mon", "tm_year", "tm_wday", "tm_yday"} {
		m.SetStr(result, key, value.Int(numbers[i]))
	}
	m.SetStr(result, "unparsed", m.Str(t.rest))
	return result
}
