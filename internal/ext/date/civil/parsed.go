package civil

// A Problem is a warning or an error about one place in parsed text.
type Problem struct {
	Message  string
	Position int
	Char     byte
}

// Problems holds all that a parser found wrong.
type Problems struct {
	Warnings, Errors []Problem
}

// Parsed is what a text says about a time. Fields of the Wall that it does not give are Unset.
type Parsed struct {
	Wall
	Relative Relative
	TZ       TimeZone
	Problems

	HasDate, HasRelative bool
	HasZone              bool  // even an unknown one
	clocks, zones        uint8 // how many of each were seen
	fromFormat           bool
}

func unsetWall() Wall { return Wall{Unset, Unset, Unset, Unset, Unset, Unset, Unset} }

// IsAbsolute reports whether the text gave a date, a time of day or a zone.
func (p *Parsed) IsAbsolute() bool { return p.HasDate || p.clocks > 0 || p.zones > 0 }

// Interval gives the relative part, as DateInterval::createFromDateString does.
func (p *Parsed) Interval() Interval { return Interval{Relative: p.Relative, TotalDays: Unset} }

// fill sets the fields that are Unset from another reading.
func (w *Wall) fill(from *Wall) {
	pick := func(own, other int64) int64 {
		if own == Unset {
			return other
		}
		return own
	}
	*w = Wall{pick(w.Year, from.Year), pick(w.Month, from.Month), pick(w.Day, from.Day),
		pick(w.Hour, from.Hour), pick(w.Minute, from.Minute), pick(w.Second, from.Second), pick(w.Micro, from.Micro)}
}

// NeedsNow reports whether Time uses more of its argument than the zone.
func (p *Parsed) NeedsNow() bool {
	impliesMidnight := p.HasDate && !p.fromFormat
	return p.Year == Unset || p.Month == Unset || p.Day == Unset || p.Hour == Unset && !impliesMidnight
}

// Time completes the text from now, whose zone applies unless the text has its own.
func (p *Parsed) Time(now *Time) Time {
	t := Time{Wall: p.Wall, TZ: now.TZ}
	if p.HasDate && p.clocks == 0 && !p.fromFormat {
		t.Hour, t.Minute, t.Second = 0, 0, 0
	}
	if t.Micro == Unset && t.Wall != unsetWall() {
		t.Micro = 0
	}
	t.fill(&now.Wall)
	from := noSide
	if p.TZ.Kind != NoZone {
		t.TZ, from = p.TZ, daylightSide
	}
	if p.HasRelative {
		t.shift(&p.Relative)
	}
	t.resolve(from)
	return t
}

// Modify applies the text to t as DateTime::modify does: a zone in the text is ignored, unless the
// text is a timestamp.
func (p *Parsed) Modify(t *Time) {
	w := p.Wall
	if w == (Wall{Year: 1970, Month: 1, Day: 1}) && p.TZ.Kind == OffsetZone && p.TZ.Offset == 0 {
		t.TZ = p.TZ
	}
	w.fill(&t.Wall)
	t.Wall = w
	if p.HasRelative {
		t.shift(&p.Relative)
	}
	t.Resolve()
}

// A reader is a cursor that fills a Parsed and records problems at the start of the current token.
type reader struct {
	cursor
	Parsed // by value, or the caller's would escape to the heap
	source string
	token  int
}

func (r *reader) problem(message string) Problem {
	c := cursor{r.source, r.token}
	return Problem{message, r.token, c.peek()}
}

func (r *reader) fail(message string) { r.Errors = append(r.Errors, r.problem(message)) }
func (r *reader) warn(message string) { r.Warnings = append(r.Warnings, r.problem(message)) }

// checkRanges warns about a time of day or a date that does not exist.
func (r *reader) checkRanges(clock, date bool) {
	if clock && (uint64(r.Hour) > 23 || uint64(r.Minute) > 59 || uint64(r.Second) > 59) {
		r.warn("The parsed time was invalid")
	}
	if date && !ValidDate(r.Year, r.Month, r.Day) {
		r.warn("The parsed date was invalid")
	}
}

func (r *reader) readZone() {
	r.HasZone = true
	if !r.timeZone(&r.TZ) {
		r.fail("The timezone could not be found in the database")
	}
}

// signedNumber skips to a run of signs or digits and reads at most limit digits.
func (r *reader) signedNumber(limit int) int64 {
	r.takeWhile(func(b byte) bool { return !isDigit(b) && b != '+' && b != '-' })
	negative := false
	for ; r.peek() == '+' || r.peek() == '-'; r.pos++ {
		negative = negative != (r.peek() == '-')
	}
	r.takeWhile(func(b byte) bool { return !isDigit(b) })
	if r.peek() == 0 {
		r.Errors = append(r.Errors, Problem{"Found unexpected data", 0, 0})
		return 0
	}
	const bound = 1 << 63
	var n uint64
	for ; limit > 0 && isDigit(r.peek()); limit, r.pos = limit-1, r.pos+1 {
		n = min(n, bound/10+1)*10 + uint64(r.peek()-'0')
	}
	switch {
	case n > bound || n == bound && !negative:
		r.fail("Number out of range")
		return 0
	case negative:
		return -int64(n)
	}
	return int64(n)
}
