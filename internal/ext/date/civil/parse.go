package civil

import (
	_ "embed"
	"strings"
)

//go:generate go run ./gengrammar

//go:embed grammar.bin
var grammar string

// A rule is one of the phrases that gengrammar/grammar.go defines.
type rule uint8

// longestMatch finds the phrase at start. The text counts as ending in one NUL byte, which some
// phrases need.
func longestMatch(text string, start int) (matched rule, end int) {
	const rowSize = 2 * grammarColumns
	classes, rows := grammar[:256], grammar[256:]
	row := rowSize
	for i := start; i <= len(text); i++ {
		var c byte
		if i < len(text) {
			c = text[i]
		}
		cell := row + 2*int(classes[c])
		if row = (int(rows[cell]) | int(rows[cell+1])<<8) * rowSize; row == 0 {
			break
		}
		if accepted := rule(rows[row]); accepted != 0 {
			matched, end = accepted, i+1
		}
	}
	return matched, end
}

func isSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

// trim removes white space as PHP's date parsers do, which leave one byte of a blank text.
func trim(text string) string {
	for len(text) > 1 && isSpace(text[0]) {
		text = text[1:]
	}
	for len(text) > 1 && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

// Parse reads a text in the language of strtotime into p.
func (p *Parsed) Parse(text string) {
	r := reader{Parsed: Parsed{Wall: unsetWall()}, source: trim(text)}
	r.readPhrases()
	*p = r.Parsed
}

func (r *reader) readPhrases() {
	text := r.source
	if text == "" {
		r.fail("Empty string")
		return
	}
	for r.token <= len(text) {
		matched, end := longestMatch(text, r.token)
		if matched == ruleBlank {
			end = skipBlanks(text, end)
		} else {
			r.cursor = cursor{text: text[r.token:min(end, len(text))]}
			r.apply(matched)
		}
		// Once a sign has begun no phrase, only the last of its run can: trying each would take quadratic time.
		for ; matched == ruleUnexpected && end+1 < len(text) && strings.Trim(text[end-1:end+2], "+-") == ""; end++ {
			r.token = end
			r.apply(matched)
		}
		r.token = end
	}
	r.checkRanges(r.clocks > 0, r.HasDate)
}

// skipBlanks passes the rest of a run of blanks. If its first did not begin a relative number then
// none does, and trying each would take quadratic time.
func skipBlanks(text string, at int) int {
	for at < len(text) && strings.IndexByte(" \t", text[at-1]) >= 0 && strings.IndexByte(" \t", text[at]) >= 0 {
		at++
	}
	return at
}

func (r *reader) apply(matched rule) {
	switch matched {
	case ruleYesterday:
		r.dropClock()
		r.HasRelative, r.Relative.Day = true, -1
	case ruleTomorrow:
		r.dropClock()
		r.HasRelative, r.Relative.Day = true, 1
	case ruleMidnight:
		r.dropClock()
	case ruleNoon:
		r.dropClock()
		r.clocks, r.Hour = 1, 12
	case ruleTimestamp:
		r.readTimestamp()
	case ruleQuarterHour:
		r.readQuarterHour()
	case ruleClock12, ruleClock24:
		r.readClock(matched == ruleClock12)
	case ruleFourDigitClock:
		r.readFourDigits()
	case ruleSixDigitClock:
		r.readPackedClock()
	case ruleYear:
		r.Year = r.number(4)
	case ruleZone:
		if r.startZone() {
			r.readZone()
		}
	case ruleEdgeOfMonth, ruleWeekdayOf, ruleAgo, ruleWeekday, ruleRelativeWeek, ruleRelativeText, ruleRelativeNumber:
		r.applyRelative(matched)
	case ruleDateAndClock, ruleCommonLog:
		r.readDateAndClock(matched)
	case ruleUnexpected:
		r.fail("Unexpected character")
	default:
		if r.startDate() {
			r.readDate(matched)
		}
	}
}

// dropClock returns to midnight and allows another time of day to follow.
func (r *reader) dropClock() {
	r.Hour, r.Minute, r.Second, r.Micro, r.clocks = 0, 0, 0, 0, 0
}

func (r *reader) startClock() bool {
	if r.clocks > 0 {
		r.fail("Double time specification")
		return false
	}
	r.dropClock()
	r.clocks = 1
	return true
}

func (r *reader) startDate() bool {
	if r.HasDate {
		r.fail("Double date specification")
		return false
	}
	r.HasDate = true
	return true
}

func (r *reader) startZone() bool {
	switch r.zones {
	case 0:
		r.zones = 1
		return true
	case 1:
		r.zones = 2
		r.warn("Double timezone specification")
	default:
		r.fail("Double timezone specification")
	}
	return false
}

func (r *reader) readTimestamp() {
	r.dropClock()
	r.Year, r.Month, r.Day, r.HasDate, r.HasRelative = 0, 0, 0, false, true
	if !r.startZone() {
		return
	}
	r.Year, r.Month, r.Day, r.TZ = 1970, 1, 1, Fixed(0)
	r.HasZone = true
	r.Relative.Second += r.signedNumber(24)
	if r.accept('.') && isDigit(r.peek()) {
		if r.Relative.Micro = r.micros(6); r.text[1] == '-' {
			r.Relative.Micro = -r.Relative.Micro
		}
	}
}

// readQuarterHour reads the Scottish "back of 7" (7:15) and "front of 7" (6:45).
func (r *reader) readQuarterHour() {
	r.dropClock()
	r.clocks, r.Hour, r.Minute = 1, r.number(2), 15
	if r.text[0] != 'b' {
		r.Hour, r.Minute = r.Hour-1, 45
	}
	r.readMeridian()
}

func (r *reader) readMeridian() {
	shift, _ := r.meridian(r.Hour)
	r.Hour += shift
}

func (r *reader) acceptClockSeparator() bool { return r.accept(':') || r.accept('.') }

func (r *reader) readClock(twelveHour bool) {
	if !r.startClock() {
		return
	}
	r.Hour = r.number(2)
	if r.acceptClockSeparator() {
		r.Minute = r.number(2)
		if r.acceptClockSeparator() {
			r.Second = r.number(2)
			if r.acceptClockSeparator() {
				r.readFraction()
			}
		}
	}
	if twelveHour {
		r.readMeridian()
	} else if r.peek() != 0 {
		r.readZone()
	}
}

func (r *reader) readFraction() {
	r.Micro = r.micros(6)
	r.takeWhile(isDigit)
}

func (r *reader) readPackedClock() {
	if r.startClock() {
		r.Hour, r.Minute, r.Second = r.number(2), r.number(2), r.number(2)
	}
}

// readFourDigits reads a time of day, or a year if there already is one.
func (r *reader) readFourDigits() {
	if r.clocks == 1 {
		r.Year, r.clocks = r.number(4), 2
	} else if micro := r.Micro; r.startClock() {
		r.Hour, r.Minute, r.Micro = r.number(2), r.number(2), micro
	}
}

func (r *reader) readDateAndClock(matched rule) {
	if !r.startClock() || !r.startDate() {
		return
	}
	if matched == ruleCommonLog {
		r.Day, r.Month, r.Year = r.day(), r.month(), r.number(4)
	} else {
		r.Year, r.Month, r.Day = r.number(4), r.number(2), r.number(2)
	}
	r.Hour, r.Minute, r.Second = r.number(2), r.number(2), r.number(2)
	if r.accept('.') {
		r.readFraction()
	}
	if r.skipSpaces(); r.peek() != 0 {
		r.readZone()
	}
}

func (r *reader) readDate(matched rule) {
	switch matched {
	case ruleAmerican:
		if r.Month, r.Day = r.number(2), r.day(); r.accept('/') {
			r.Year = r.year(4)
		}
	case ruleISODate:
		r.Year, r.Month, r.Day = r.signedNumber(4), r.number(2), r.number(2)
	case ruleLongYearDate:
		r.Year, r.Month, r.Day = r.signedNumber(19), r.number(2), r.number(2)
	case ruleYearMonth:
		r.Year, r.Month, r.Day = r.number(4), r.number(2), 1
	case ruleYearMonthDay, ruleEightDigitDate:
		r.Year, r.Month, r.Day = r.year(4), r.number(2), r.number(2)
	case ruleDayNameYear:
		r.Day, r.Month, r.Year = r.day(), r.month(), r.year(4)
	case ruleDayMonthYear:
		r.Day, r.Month, r.Year = r.number(2), r.number(2), r.year(4)
	case ruleNameYear:
		r.Month, r.Year, r.Day = r.month(), r.year(4), 1
	case ruleYearName:
		r.Year, r.Month, r.Day = r.year(4), r.month(), 1
	case ruleNameDayYear, ruleDashedNameDayYear:
		r.Month, r.Day, r.Year = r.month(), r.number(2), r.year(4)
	case ruleDayName:
		r.Day, r.Month = r.day(), r.month()
	case ruleYearNameDay:
		r.Year, r.Month, r.Day = r.year(4), r.month(), r.number(2)
	case ruleOrdinalDate:
		r.Year, r.Month, r.Day = r.number(4), 1, r.number(3)
	case ruleWeekDate:
		r.Year, r.Month, r.Day, r.HasRelative = r.number(4), 1, 1, true
		week, weekday := r.number(2), r.number(1)
		if weekday == Unset {
			weekday = 1
		}
		r.Relative.Day = ISOWeekDay(r.Year, week, weekday) - 1
	case ruleMonthName:
		r.Month = r.month()
	case ruleNameDayClock12, ruleNameDayClock24:
		r.Month, r.Day = r.month(), r.number(2)
		r.readClock(matched == ruleNameDayClock12)
	}
}
