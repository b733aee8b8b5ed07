package civil

// ZoneKind says how a time zone was given. The numbers are PHP's timezone_type.
type ZoneKind uint8

const (
	NoZone     ZoneKind = iota
	OffsetZone          // "+02:00"
	AbbrZone            // "CEST"
	NamedZone           // "Europe/Berlin"
)

// A TimeZone is a fixed offset, an abbreviation or an IANA zone. In a Time, the Period of a
// NamedZone is the one in force.
type TimeZone struct {
	Period
	Zone *Zone
	Kind ZoneKind
}

// Fixed makes an OffsetZone.
func Fixed(offset int32) TimeZone { return TimeZone{Kind: OffsetZone, Period: Period{Offset: offset}} }

// Named makes a NamedZone.
func Named(z *Zone) TimeZone { return TimeZone{Kind: NamedZone, Zone: z} }

// StandardOffset is the offset without the hour of daylight saving that an abbreviation implies.
func (z *TimeZone) StandardOffset() int64 {
	if z.Kind == AbbrZone && z.DST {
		return int64(z.Offset) - 3600
	}
	return int64(z.Offset)
}

// Name is the text that DateTimeZone::getName gives.
func (z *TimeZone) Name() string {
	switch z.Kind {
	case NamedZone:
		return z.Zone.Name()
	case AbbrZone:
		return z.Abbr
	}
	b := appendOffset(make([]byte, 0, 12), z.Offset, true)
	if seconds := abs(int64(z.Offset)) % 60; seconds != 0 {
		b = appendPadded(append(b, ':'), seconds, 2)
	}
	return string(b)
}

// Equal reports whether two zones are of one kind and have the same name.
func (z *TimeZone) Equal(other *TimeZone) bool {
	switch {
	case z.Kind != other.Kind:
		return false
	case z.Kind == NamedZone:
		return z.Zone.name == other.Zone.name
	case z.Kind == AbbrZone:
		return z.Abbr == other.Abbr
	}
	return z.Offset == other.Offset
}

// ParseTimeZone reads a zone from the start of text, and returns what follows it.
func ParseTimeZone(text string) (z TimeZone, rest string, ok bool) {
	c := cursor{text: text}
	ok = c.timeZone(&z)
	return z, text[c.pos:], ok
}

// timeZone reads an offset, abbreviation or identifier into z. It keeps no part of the text.
func (c *cursor) timeZone(z *TimeZone) (found bool) {
	c.takeWhile(func(b byte) bool { return b == ' ' || b == '\t' || b == '(' })
	if sign := c.peekAt(3); (sign == '+' || sign == '-') && c.text[c.pos:c.pos+3] == "GMT" {
		c.pos += 3
	}
	if sign := c.peek(); sign == '+' || sign == '-' {
		c.pos++
		var offset int64
		offset, found = parseOffset(c.takeWhile(func(b byte) bool { return isDigit(b) || b == ':' }))
		if sign == '-' {
			offset = -offset
		}
		*z = Fixed(int32(offset))
	} else {
		word := c.takeWhile(func(b byte) bool {
			return isLetter(b) || isDigit(b) || b == '/' || b == '_' || b == '-' || b == '+'
		})
		z.Offset = 0
		if a := findAbbreviation(word); a != nil {
			*z, found = TimeZone{Kind: AbbrZone, Period: Period{a.Name, a.Offset, a.DST}}, true
		}
		if !found || word == "UTC" {
			if zone := LoadZone(word); zone != nil {
				z.Kind, z.Zone, found = NamedZone, zone, true
			}
		}
	}
	c.takeWhile(func(b byte) bool { return b == ')' })
	return found
}

// parseOffset reads hours, minutes and seconds, whose widths follow from the length of the text.
func parseOffset(s string) (seconds int64, ok bool) {
	at := func(i int) (n int64) {
		for ; i < len(s) && isDigit(s[i]); i++ {
			n = n*10 + int64(s[i]-'0')
		}
		return n
	}
	switch n := len(s); {
	case n == 1 || n == 2:
		return at(0) * 3600, true
	case (n == 3 || n == 4) && s[1] == ':':
		return at(0)*3600 + at(2)*60, true
	case (n == 4 || n == 5) && s[2] == ':':
		return at(0)*3600 + at(3)*60, true
	case n == 3 || n == 4:
		return at(0)/100*3600 + at(0)%100*60, true
	case n == 6:
		return at(0)/10000*3600 + at(0)/100%100*60 + at(0)%100, true
	case n == 8 && s[2] == ':' && s[5] == ':':
		return at(0)*3600 + at(3)*60 + at(6), true
	}
	return 0, false
}
