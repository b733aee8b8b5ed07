package civil

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// Expected texts in this file are PHP 8.5's.

func newYork(unix int64) Time { return At(unix, 0, Named(LoadZone("America/New_York"))) }

func parseInNewYork(t *testing.T, text string) Time {
	t.Helper()
	var p Parsed
	if p.Parse(text); len(p.Errors) > 0 {
		t.Fatalf("%q: %v", text, p.Errors)
	}
	now := newYork(1700000000)
	parsed := p.Time(&now)
	return At(parsed.Unix, parsed.Micro, now.TZ)
}

func expect(t *testing.T, input any, got []byte, want string) {
	t.Helper()
	if string(got) != want {
		t.Errorf("%v: got %q, want %q", input, got, want)
	}
}

func TestParse(t *testing.T) {
	for _, c := range [][2]string{
		{"tomorrow noon", "2023-11-15 12:00:00 EST"},
		{"last day of next month", "2023-12-31 17:13:20 EST"},
		{"second friday of march 2031", "2031-03-14 00:00:00 EDT"},
		{"-7 weekdays", "2023-11-03 17:13:20 EDT"},
		{"next week", "2023-11-20 17:13:20 EST"},
		{"saturday last week", "2023-11-11 00:00:00 EST"},
		{"3 days ago", "2023-11-11 17:13:20 EST"},
		{"back of 7pm", "2023-11-14 19:15:00 EST"},
		{"2020-02-30", "2020-03-01 00:00:00 EST"},
		{"5/6/07 4:05 pm", "2007-05-06 16:05:00 EDT"},
		{"6.5.2020", "2020-05-06 00:00:00 EDT"},
		{"1st IV 1999", "1999-04-01 00:00:00 EST"},
		{"Sep 9, 2001 CEST", "2001-09-08 18:00:00 EDT"},
		{"2021W537", "2022-01-09 00:00:00 EST"},
		{"2020.100", "2020-04-09 00:00:00 EDT"},
		{"20200229T101112", "2020-02-29 10:11:12 EST"},
		{"10/Oct/2000:13:55:36 -0700", "2000-10-10 16:55:36 EDT"},
		{"@-86400", "1969-12-30 19:00:00 EST"},
		{"2024-03-10 02:30", "2024-03-10 03:30:00 EDT"},
		{"2023-11-05 01:30", "2023-11-05 01:30:00 EDT"},
		{"2100-07-01 12:00 Australia/Sydney", "2100-06-30 22:00:00 EDT"},
		{"1900-01-01 Europe/Amsterdam", "1899-12-31 18:40:28 EST"},
		{"+12345-01-01 UTC", "12344-12-31 19:00:00 EST"},
		{"1530 1999", "1999-11-14 15:30:00 EST"},
	} {
		parsed := parseInNewYork(t, c[0])
		expect(t, c[0], parsed.AppendFormat(nil, "Y-m-d H:i:s T"), c[1])
	}
}

func TestParseProblems(t *testing.T) {
	for text, want := range map[string]Problem{
		"":              {"Empty string", 0, 0},
		"10:00 11:00":   {"Double time specification", 6, '1'},
		"1999 Atlantis": {"The timezone could not be found in the database", 5, 'A'},
		"now !":         {"Unexpected character", 4, '!'},
	} {
		var p Parsed
		if p.Parse(text); len(p.Errors) == 0 || p.Errors[0] != want {
			t.Errorf("%q: got %v, want %v", text, p.Errors, want)
		}
	}
}

func TestEachStraySignIsAnError(t *testing.T) {
	var p Parsed
	if p.Parse(strings.Repeat("+-", 50000) + "02:00"); len(p.Errors) != 99999 || p.TZ.Offset != -7200 {
		t.Errorf("got %d errors and the offset %d", len(p.Errors), p.TZ.Offset)
	}
}

func TestParseLayout(t *testing.T) {
	for _, c := range [][3]string{
		{"!Y-m-d", "2020-1-2", "2020-01-02 00:00:00.000000 EST"},
		{"Y z h:i A|", "2020 59 12:30 am", "2020-02-29 00:30:00.000000 EST"},
		{"U.v", "-5.25", "1969-12-31 23:59:55.250000 GMT+0000"},
		{"!D, jS F y e", "Fri, 3rd march 69 Asia/Tokyo", "2069-03-08 00:00:00.000000 JST"},
		{"!Y*#d", "2020 x;07", "2020-01-07 00:00:00.000000 EST"},
	} {
		var p Parsed
		var got []byte
		if p.ParseLayout(c[0], c[1]); len(p.Errors) == 0 {
			now := newYork(0)
			parsed := p.Time(&now)
			got = parsed.AppendFormat(nil, "Y-m-d H:i:s.u T")
		}
		expect(t, c[0], got, c[2])
	}
}

func TestDiff(t *testing.T) {
	for _, c := range [][3]string{
		{"2020-01-31", "2020-03-01", "+0-0-30 00:00:00.000000 30"},
		{"2020-03-01", "2020-01-31", "-0-1-1 00:00:00.000000 30"},
		{"2023-03-11 12:00", "2023-03-12 11:30", "+0-0-0 22:30:00.000000 0"},
		{"2023-11-05 01:50 EDT", "2023-11-05 01:10 EST", "+0-0-0 00:20:00.000000 0"},
		{"1999-12-31 23:59:59.5", "2024-02-29", "+24-1-28 00:00:00.500000 8825"},
	} {
		from, to := parseInNewYork(t, c[0]), parseInNewYork(t, c[1])
		iv := Diff(&from, &to)
		expect(t, c[:2], iv.AppendFormat(nil, "%R%y-%m-%d %H:%I:%S.%F %a"), c[2])
	}
}

func TestFormat(t *testing.T) {
	for _, c := range []struct {
		unix           int64
		date, strftime string
	}{
		{0, "Wed 31st 364 01/1970 31 0 041 1969 69 7PM America/New_York 0 -05:00 EST 1969-12-31T19:00:00-05:00", "Wed 31 365 52 52 01 12    19 DEC"},
		{1709251199, "Thu 29th 59 09/2024 29 1 041 2024 24 6PM America/New_York 0 -05:00 EST 2024-02-29T18:59:59-05:00", "Thu 29 060 08 09 09 2    18 FEB"},
		{-62200000000, "Thu 17th 350 51/-2 31 0 634 -0002 -2 9AM America/New_York 0 -04:56 LMT -002-12-17T09:17:18-04:56", "Thu 17 351 50 50 51 12     9 DEC"},
		{400000000000, "Mon 30th 180 27/14645 30 0 671 +14645 45 11AM America/New_York 1 -04:00 EDT 14645-06-30T11:06:40-04:00", "Mon 30 181 26 26 27 6    11 JUN"},
	} {
		at := newYork(c.unix)
		expect(t, c.unix, at.AppendFormat(nil, "D jS z W/o t L B x y gA e I p T c"), c.date)
		expect(t, c.unix, at.AppendStrftime(nil, "%a %e %j %U %W %V %-m %_5H %^b"), c.strftime)
	}
}

func TestCalendarAgreesWithGo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		unix := r.Int64N(1<<40) - 1<<39
		got, want := At(unix, 0, Fixed(0)), time.Unix(unix, 0).UTC()
		_, week := got.ISOWeek()
		_, wantWeek := want.ISOWeek()
		if got.Resolve(); got.Unix != unix || int(got.Year) != want.Year() || int(got.YearDay())+1 != want.YearDay() || int(week) != wantWeek {
			t.Fatalf("%d: got %+v, want %v", unix, got, want)
		}
	}
}

func TestEveryZoneLoadsInOrder(t *testing.T) {
	for name := range ZoneNames() {
		previous := int64(-1 << 63)
		for at, p := range LoadZone(name).Transitions(previous, 1<<32) {
			if found, since := LoadZone(name).At(at); at <= previous || since != at || *found != *p {
				t.Fatalf("%s: transition at %d", name, at)
			}
			previous = at
		}
	}
}

func TestParsersSurviveNoise(t *testing.T) {
	const pieces = "0123456789999 :.-+/@TPWRzYmdU\\(\x00\xc2apm"
	r := rand.New(rand.NewPCG(3, 4))
	noise := func() string {
		b := make([]byte, r.IntN(24))
		for i := range b {
			b[i] = pieces[r.IntN(len(pieces))]
		}
		return string(b)
	}
	now := newYork(0)
	for range 20000 {
		var free, laidOut Parsed
		free.Parse(noise())
		laidOut.ParseLayout(noise(), noise())
		ParseISOInterval(noise())
		for _, got := range []Time{free.Time(&now), laidOut.Time(&now)} {
			if !ValidDate(got.Year, got.Month, got.Day) {
				t.Fatalf("invalid result %+v", got)
			}
		}
	}
}
