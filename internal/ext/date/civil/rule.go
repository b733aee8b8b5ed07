package civil

import "strings"

// A yearlyRule is a POSIX TZ string with daylight saving, such as "CET-1CEST,M3.5.0,M10.5.0/3".
type yearlyRule struct {
	periods [2]Period   // standard, daylight
	starts  [2]ruleDate // when each of periods begins
}

// A ruleDate is the week'th weekday of a month (5 is the last), at a time on the clock that it ends.
type ruleDate struct{ month, week, weekday, second int64 }

type change struct {
	at     int64
	period int
}

// changes gives a year's two transitions in order.
func (r *yearlyRule) changes(year int64) (c [2]change) {
	for i, d := range r.starts {
		first := EpochDay(year, d.month, 1)
		day := (d.weekday-weekdayOfDay(first)+7)%7 + (d.week-1)*7
		if day >= DaysInMonth(year, d.month) {
			day -= 7
		}
		c[i] = change{(first+day)*secondsPerDay + d.second - int64(r.periods[1-i].Offset), i}
	}
	if c[0].at > c[1].at {
		c[0], c[1] = c[1], c[0]
	}
	return c
}

// parseYearlyRule reads the well-formed strings of the embedded data, in which every date has the
// Mm.w.d form. It returns nil for a zone that stays at one offset.
func parseYearlyRule(s string) *yearlyRule {
	if !strings.Contains(s, ",M") {
		return nil
	}
	c := cursor{text: s}
	name := func() string {
		if c.accept('<') {
			defer c.accept('>')
			return c.takeWhile(func(b byte) bool { return b != '>' })
		}
		return c.takeWhile(isLetter)
	}
	duration := func() int64 {
		negative := c.accept('-')
		seconds := c.number(3) * 3600
		for unit := int64(60); c.accept(':'); unit /= 60 {
			seconds += c.number(2) * unit
		}
		if negative {
			return -seconds
		}
		return seconds
	}
	r := new(yearlyRule)
	r.periods[0] = Period{Abbr: name(), Offset: int32(-duration())}
	r.periods[1] = Period{Abbr: name(), Offset: r.periods[0].Offset + 3600, DST: true}
	if c.peek() != ',' {
		r.periods[1].Offset = int32(-duration())
	}
	for i := 1; i >= 0; i-- {
		r.starts[i] = ruleDate{c.number(2), c.number(1), c.number(1), 7200}
		if c.accept('/') {
			r.starts[i].second = duration()
		}
	}
	return r
}
