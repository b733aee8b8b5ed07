package civil

import (
	_ "embed"
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"strings"
	"sync/atomic"
)

//go:embed zones.bin
var zoneData []byte

// zoneEntry is a row of zoneIndex, which is sorted without regard to case.
type zoneEntry struct {
	name, country, comments string
	latitude, longitude     uint32 // hundred-thousandths of a degree from 90 S and 180 W
	dataOffset              uint32
}

// loadedZones caches decoded zones, which never change, for the whole process.
var loadedZones [len(zoneIndex)]atomic.Pointer[Zone]

// A Period is a zone's setting between two transitions.
type Period struct {
	Abbr   string
	Offset int32 // seconds east of UTC, daylight saving included
	DST    bool
}

// A Zone is the history of an IANA time zone.
type Zone struct {
	name    string
	entry   *zoneEntry
	periods []Period // the first applies before all transitions
	times   []int64
	indexes []uint8     // into periods, for each of times
	rule    *yearlyRule // applies after the last transition; nil if nothing changes any more
}

// Location is where a zone's principal city lies.
type Location struct {
	Country, Comments   string
	Latitude, Longitude float64
}

// Name is the zone's identifier, in the case in which it was asked for.
func (z *Zone) Name() string { return z.name }

// Location has the country "??" for a zone that belongs to none.
func (z *Zone) Location() Location {
	e := z.entry
	return Location{e.country, e.comments, float64(e.latitude)/100000 - 90, float64(e.longitude)/100000 - 180}
}

// ZoneNames yields every identifier with its country code, in order.
func ZoneNames() iter.Seq2[string, string] {
	return func(yield func(name, country string) bool) {
		for i := range zoneIndex {
			if !yield(zoneIndex[i].name, zoneIndex[i].country) {
				return
			}
		}
	}
}

// LoadZone finds a zone without regard to case, or returns nil.
func LoadZone(name string) *Zone {
	low, high := 0, len(zoneIndex)
	for low < high {
		i := (low + high) / 2
		switch order := compareFold(zoneIndex[i].name, name); {
		case order < 0:
			low = i + 1
		case order > 0:
			high = i
		case zoneIndex[i].name == name:
			return zoneAt(i)
		default:
			respelled := *zoneAt(i)
			respelled.name = strings.Clone(name)
			return &respelled
		}
	}
	return nil
}

func zoneAt(i int) *Zone {
	if loadedZones[i].Load() == nil {
		loadedZones[i].CompareAndSwap(nil, decodeZone(&zoneIndex[i]))
	}
	return loadedZones[i].Load()
}

// lastTabulatedYear is how far yearly rules are unrolled, so that common dates need only a search.
const lastTabulatedYear = 2037

func decodeZone(entry *zoneEntry) *Zone {
	data := zoneData[entry.dataOffset:]
	number := func() int64 {
		n, size := binary.Varint(data)
		data = data[size:]
		return n
	}
	text := func() (s string) {
		n := number()
		s, data = string(data[:n]), data[n:]
		return s
	}
	z := &Zone{name: entry.name, entry: entry, rule: parseYearlyRule(text())}
	for range number() {
		packed := number()
		z.periods = append(z.periods, Period{Offset: int32(packed >> 1), DST: packed&1 != 0, Abbr: text()})
	}
	var at int64
	for range number() {
		at += number()
		z.times, z.indexes, data = append(z.times, at), append(z.indexes, data[0]), data[1:]
	}
	if z.rule == nil {
		return z
	}
	z.periods = append(z.periods, z.rule.periods[:]...)
	for year := yearOf(at); year <= lastTabulatedYear; year++ {
		for _, c := range z.rule.changes(year) {
			if c.at > at {
				z.times, z.indexes = append(z.times, c.at), append(z.indexes, uint8(len(z.periods)-2+c.period))
			}
		}
	}
	return z
}

func yearOf(unix int64) int64 {
	year, _, _ := DateOfDay(unix / secondsPerDay)
	return year
}

// passed counts the tabulated transitions at or before an instant.
func (z *Zone) passed(unix int64) int {
	n, found := slices.BinarySearch(z.times, unix)
	if found {
		n++
	}
	return n
}

// At gives the period that holds an instant and when it began (math.MinInt64 for the first).
func (z *Zone) At(unix int64) (p *Period, since int64) {
	n := z.passed(unix)
	if n == 0 {
		return &z.periods[0], math.MinInt64
	}
	p, since = &z.periods[z.indexes[n-1]], z.times[n-1]
	if n < len(z.times) || z.rule == nil {
		return p, since
	}
	year := yearOf(unix)
	for y := year - 1; y <= year+1; y++ {
		for _, c := range z.rule.changes(y) {
			if c.at > since && c.at <= unix {
				p, since = &z.rule.periods[c.period], c.at
			}
		}
	}
	return p, since
}

// Transitions yields the changes after begin, up to end.
func (z *Zone) Transitions(begin, end int64) iter.Seq2[int64, *Period] {
	return func(yield func(int64, *Period) bool) {
		for i := z.passed(begin); i < len(z.times); i++ {
			if z.times[i] > end || !yield(z.times[i], &z.periods[z.indexes[i]]) {
				return
			}
		}
		if z.rule == nil {
			return
		}
		after := max(begin, z.times[len(z.times)-1])
		for year := yearOf(after); year <= yearOf(end); year++ {
			for _, c := range z.rule.changes(year) {
				if c.at > after && (c.at > end || !yield(c.at, &z.rule.periods[c.period])) {
					return
				}
			}
		}
	}
}

// A side says whether a time had daylight saving before its wall clock was changed.
type side uint8

const (
	noSide side = iota
	standardSide
	daylightSide
)

// offsetForWall chooses the offset at which a wall time, given as if it were UTC, is read. A skipped
// time takes the earlier offset. A repeated time is read on the side of the transition that the
// time came from, if there is one.
func (z *Zone) offsetForWall(wall int64, from side) int64 {
	guess, _ := z.At(wall)
	first := int64(guess.Offset)
	p, since := z.At(wall - first)
	offset := int64(p.Offset)
	if offset == first {
		if first >= 0 && from == daylightSide && !guess.DST {
			if p, at := z.At(wall - first - 7200); int64(p.Offset) != offset && wall-int64(p.Offset) < since {
				offset, since = int64(p.Offset), at
			}
		} else if first < 0 && from == standardSide && guess.DST {
			if p, at := z.At(wall - first + 7200); int64(p.Offset) != offset && wall-int64(p.Offset) >= at {
				offset, since = int64(p.Offset), at
			}
		}
	}
	if since != math.MinInt64 && wall-first >= since && wall-offset < since {
		return first
	}
	return offset
}
