package civil

import "math"

// Unset marks a field that parsed text did not give.
const Unset = -9999999

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }

func lower(c byte) byte {
	if c-'A' < 26 {
		return c | 0x20
	}
	return c
}

// compareFold orders strings without regard to ASCII case.
func compareFold(a, b string) int {
	for i := range min(len(a), len(b)) {
		if d := int(lower(a[i])) - int(lower(b[i])); d != 0 {
			return d
		}
	}
	return len(a) - len(b)
}

func equalFold(a, b string) bool { return len(a) == len(b) && compareFold(a, b) == 0 }

// A cursor reads the fields of a date from text. A NUL byte ends the text, as it does in PHP.
type cursor struct {
	text string
	pos  int
}

func (c *cursor) peek() byte { return c.peekAt(0) }

func (c *cursor) peekAt(ahead int) byte {
	if i := c.pos + ahead; i < len(c.text) {
		return c.text[i]
	}
	return 0
}

func (c *cursor) accept(b byte) bool {
	if c.peek() != b {
		return false
	}
	c.pos++
	return true
}

func (c *cursor) acceptFold(s string) bool {
	if len(c.text)-c.pos < len(s) || !equalFold(c.text[c.pos:c.pos+len(s)], s) {
		return false
	}
	c.pos += len(s)
	return true
}

func (c *cursor) takeWhile(keep func(byte) bool) string {
	start := c.pos
	for c.pos < len(c.text) && c.text[c.pos] != 0 && keep(c.text[c.pos]) {
		c.pos++
	}
	return c.text[start:c.pos]
}

// skipSpaces passes blanks, tabs and the two no-break spaces of UTF-8.
func (c *cursor) skipSpaces() {
	for c.accept(' ') || c.accept('\t') || c.peek() > 0x7f && (c.acceptFold("\u00a0") || c.acceptFold("\u202f")) {
	}
}

// digits skips to the next digit and reads at most limit of them; without any, the value is Unset.
// A value too large for 64 bits sticks at the largest.
func (c *cursor) digits(limit int) (value int64, length int) {
	c.takeWhile(func(b byte) bool { return !isDigit(b) })
	for ; length < limit && isDigit(c.peek()); length++ {
		if d := int64(c.text[c.pos] - '0'); length < 18 || value <= (math.MaxInt64-d)/10 {
			value = value*10 + d
		} else {
			value = math.MaxInt64
		}
		c.pos++
	}
	if length == 0 {
		return Unset, 0
	}
	return value, length
}

func (c *cursor) number(limit int) int64 {
	n, _ := c.digits(limit)
	return n
}

// year reads up to limit digits; fewer than four that are below 100 mean 1970 to 2069.
func (c *cursor) year(limit int) int64 {
	switch n, length := c.digits(limit); {
	case length == 0 || length >= 4 || n >= 100:
		return n
	case n < 70:
		return n + 2000
	default:
		return n + 1900
	}
}

// day reads a day of the month with its optional English suffix.
func (c *cursor) day() int64 {
	n := c.number(2)
	c.acceptDaySuffix()
	return n
}

func (c *cursor) acceptDaySuffix() {
	_ = isLetter(c.peek()) && (c.acceptFold("st") || c.acceptFold("nd") || c.acceptFold("rd") || c.acceptFold("th"))
}

// micros reads the digits of a fraction of a second, dropping those past the sixth.
func (c *cursor) micros(limit int) int64 { return scaleToMicros(c.digits(limit)) }

func scaleToMicros(n int64, length int) int64 {
	for ; length < 6; length++ {
		n *= 10
	}
	for ; length > 6; length-- {
		n /= 10
	}
	return n
}

// month skips separators and reads a month's name.
func (c *cursor) month() int64 {
	c.takeWhile(func(b byte) bool { return b == ' ' || b == '\t' || b == '-' || b == '.' || b == '/' })
	return monthNumber(c.takeWhile(isLetter))
}

var romanMonths = [12]string{"i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"}

// monthNumber gives 0 for a word that names no month.
func monthNumber(word string) int64 {
	for i, name := range &MonthNames {
		if equalFold(word, name[:3]) || equalFold(word, name) || equalFold(word, romanMonths[i]) {
			return int64(i) + 1
		}
	}
	if equalFold(word, "sept") {
		return 9
	}
	return 0
}

// meridian skips to "am" or "pm" and gives the hours to add to a reading of a 12-hour clock.
func (c *cursor) meridian(hour int64) (shift int64, ok bool) {
	c.takeWhile(func(b byte) bool { return lower(b) != 'a' && lower(b) != 'p' })
	half := lower(c.peek())
	if half == 0 {
		return 0, false
	}
	c.pos++
	if half == 'a' && hour == 12 {
		shift = -12
	} else if half == 'p' && hour != 12 {
		shift = 12
	}
	if c.accept('.') {
		return shift, c.acceptFold("m") && c.accept('.')
	}
	return shift, c.acceptFold("m")
}
