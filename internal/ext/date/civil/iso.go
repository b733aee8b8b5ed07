package civil

import "strings"

// ISOInterval is an ISO 8601 time interval such as "R4/2012-07-01T00:00:00Z/P7D". Each part is optional.
type ISOInterval struct {
	Start, End  *Time
	Duration    *Interval
	Recurrences int64
}

// ParseISOInterval reports false if any part of the text is malformed.
func ParseISOInterval(text string) (iso ISOInterval, ok bool) {
	c := cursor{text: trim(text)}
	for c.pos < len(c.text) {
		switch b := c.peek(); {
		case strings.IndexByte(" .,\t/\n\x00", b) >= 0:
			c.pos++
		case b == 'R' && isDigit(c.peekAt(1)):
			iso.Recurrences = c.number(9)
			c.takeWhile(isDigit)
		case b == 'P':
			if iso.Duration == nil {
				iso.Duration = &Interval{TotalDays: Unset, Elapsed: true}
			}
			if c.pos++; !c.isoDuration(&iso.Duration.Wall) {
				return iso, false
			}
		default:
			t := &Time{TZ: Fixed(0)}
			if !c.isoFields("0000-00-00T00:00:00Z", &t.Wall) && !c.isoFields("00000000T000000Z", &t.Wall) {
				return iso, false
			}
			if t.Resolve(); iso.Start == nil {
				iso.Start = t
			} else {
				iso.End = t
			}
		}
	}
	return iso, c.text != ""
}

// isoFields reads six numbers laid out as shape, in which 0 stands for a digit.
func (c *cursor) isoFields(shape string, w *Wall) bool {
	for i := range len(shape) {
		if b := c.peekAt(i); b != shape[i] && (shape[i] != '0' || !isDigit(b)) {
			return false
		}
	}
	f := *c
	read := Wall{f.number(4), f.number(2), f.number(2), f.number(2), f.number(2), f.number(2), 0}
	if read.Month > 12 || read.Day > 31 || read.Hour > 24 || read.Minute > 59 || read.Second > 59 {
		return false
	}
	*w, c.pos = read, c.pos+len(shape)
	return true
}

// isoDuration reads what follows the P.
func (c *cursor) isoDuration(w *Wall) bool {
	if c.isoFields("0000-00-00T00:00:00", w) {
		return true
	}
	start := c.pos
	var weeks, days int64
	c.isoAmounts("YMWD", &w.Year, &w.Month, &weeks, &days)
	w.Day += weeks*7 + days
	if c.accept('T') {
		start = c.pos
		c.isoAmounts("HMS", &w.Hour, &w.Minute, &w.Second)
	}
	return c.pos > start
}

// isoAmounts reads a number for each of the designators that is present, in their order.
func (c *cursor) isoAmounts(designators string, fields ...*int64) {
	for i, field := range fields {
		if next := *c; isDigit(next.peek()) {
			if n := next.number(12); next.accept(designators[i]) {
				*field, *c = n, next
			}
		}
	}
}
