package civil

import "strings"

// A layoutReader reads text by a layout of DateTime::createFromFormat.
type layoutReader struct {
	reader
	layout     cursor
	allowExtra bool // "+"
}

var epochWall = Wall{Year: 1970, Month: 1, Day: 1}

// ParseLayout reads text into p as DateTime::createFromFormat does.
func (p *Parsed) ParseLayout(layout, text string) {
	r := layoutReader{reader: reader{cursor: cursor{text: text}, source: text}, layout: cursor{text: layout}}
	r.Wall, r.fromFormat = unsetWall(), true
	for ; r.layout.peek() != 0 && r.peek() != 0; r.layout.pos++ {
		r.token = r.pos
		if verb := r.layout.peek(); !r.modifier(verb) && !r.dateField(verb) && !r.clockField(verb) {
			r.literal(verb)
		}
	}
	r.token = r.pos
	if r.peek() != 0 && r.allowExtra {
		r.warn("Trailing data")
	} else if r.peek() != 0 {
		r.fail("Trailing data")
	}
	for ; r.layout.peek() != 0; r.layout.pos++ {
		if !r.modifier(r.layout.peek()) {
			r.fail("Not enough data available to satisfy format")
			break
		}
	}
	hasClock := r.Hour != Unset || r.Minute != Unset || r.Second != Unset || r.Micro != Unset
	if hasClock {
		r.fill(&Wall{Year: Unset, Month: Unset, Day: Unset})
	}
	r.checkRanges(hasClock, r.Year != Unset && r.Month != Unset && r.Day != Unset)
	*p = r.Parsed
}

// modifier handles the characters that consume no text.
func (r *layoutReader) modifier(verb byte) bool {
	switch verb {
	case '!':
		if r.Wall = epochWall; r.TZ.Kind == NamedZone {
			r.TZ = TimeZone{}
		}
	case '|':
		r.fill(&epochWall)
	case '+':
		r.allowExtra = true
	default:
		return false
	}
	return true
}

func (r *layoutReader) expectDigit() {
	if !isDigit(r.peek()) {
		r.fail("Unexpected data found.")
	}
}

// field reads from least to most digits into *to, and reports whether they were there.
func (r *layoutReader) field(to *int64, least, most int, what string) bool {
	r.expectDigit()
	n, length := r.digits(most)
	if length < least {
		r.fail(what + " could not be found")
		if length == 0 {
			*to = Unset
		}
		return false
	}
	*to = n
	return true
}

func (r *layoutReader) signedField() int64 {
	if c := r.peek(); c != '+' && c != '-' {
		r.expectDigit()
	}
	if r.layout.peek() == 'U' {
		return r.signedNumber(24)
	}
	return r.signedNumber(19)
}

func (r *layoutReader) dateField(verb byte) bool {
	switch verb {
	case 'd', 'j':
		r.field(&r.Day, 1, 2, "A two digit day")
	case 'D', 'l':
		if u := r.unit(); u.kind == unitUnknown {
			r.fail("A textual day could not be found")
		} else {
			r.HasRelative, r.Relative.HasWeekday, r.Relative.Weekday, r.Relative.WeekdayMode = true, true, u.size, FromToday
		}
	case 'S':
		r.acceptDaySuffix()
	case 'z':
		var day int64
		if !r.field(&day, 1, 3, "A three digit day-of-year") {
			break
		}
		if r.Year == Unset {
			r.fail("A 'day of year' can only come after a year has been found")
		} else {
			r.Month, r.Day = 1, day+1
			r.normalizeDate()
		}
	case 'm', 'n':
		r.field(&r.Month, 1, 2, "A two digit month")
	case 'M', 'F':
		if month := monthNumber(r.takeWhile(isLetter)); month == 0 {
			r.fail("A textual month could not be found")
		} else {
			r.Month = month
		}
	case 'y':
		r.expectDigit()
		if r.Year = r.year(2); r.Year == Unset {
			r.fail("A two digit year could not be found")
		}
	case 'Y':
		r.field(&r.Year, 1, 4, "A four digit year")
	case 'x', 'X':
		r.Year = r.signedField()
	case 'U':
		t := At(r.signedField(), r.Micro, Fixed(0))
		r.Wall, r.TZ, r.HasZone = t.Wall, t.TZ, true
	case 'e', 'P', 'p', 'T', 'O':
		r.readZone()
	default:
		return false
	}
	return true
}

func (r *layoutReader) clockField(verb byte) bool {
	switch verb {
	case 'g', 'h':
		if r.field(&r.Hour, 1, 2, "A two digit hour") && r.Hour > 12 {
			r.fail("Hour cannot be higher than 12")
		}
	case 'G', 'H':
		r.field(&r.Hour, 1, 2, "A two digit hour")
	case 'a', 'A':
		if r.Hour == Unset {
			r.fail("Meridian can only come after an hour has been found")
		}
		if shift, ok := r.meridian(r.Hour); !ok {
			r.fail("A meridian could not be found")
		} else if r.Hour != Unset {
			r.Hour += shift
		}
	case 'i':
		r.field(&r.Minute, 2, 2, "A two digit minute")
	case 's':
		r.field(&r.Second, 2, 2, "A two digit second")
	case 'u':
		r.fraction(6, "A six digit microsecond")
	case 'v':
		r.fraction(3, "A three digit millisecond")
	default:
		return false
	}
	return true
}

func (r *layoutReader) fraction(most int, what string) {
	var digits int64
	if r.field(&digits, 1, most, what) {
		r.Micro = scaleToMicros(digits, r.pos-r.token)
	}
}

func (r *layoutReader) literal(verb byte) {
	const separators = ";:/.,-()"
	switch {
	case verb == ' ':
		r.skipSpaces()
	case verb == '#':
		if strings.IndexByte(separators, r.peek()) < 0 {
			r.fail("The separation symbol ([;:/.,-]) could not be found")
		} else {
			r.pos++
		}
	case strings.IndexByte(separators, verb) >= 0:
		if !r.accept(verb) {
			r.fail("The separation symbol could not be found")
		}
	case verb == '?':
		r.pos++
	case verb == '*':
		r.pos++
		r.takeWhile(func(b byte) bool { return !isDigit(b) && strings.IndexByte(" \t.,:;/-", b) < 0 })
	case verb == '\\' && r.layout.peekAt(1) == 0:
		r.fail("Escaped character expected")
	case verb == '\\':
		if r.layout.pos++; !r.accept(r.layout.peek()) {
			r.fail("The escaped character could not be found")
		}
	default:
		if r.peek() != verb {
			r.fail("The format separator does not match")
		}
		r.pos++
	}
}
