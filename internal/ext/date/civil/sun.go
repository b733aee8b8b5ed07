package civil

import "math"

// SunPath says whether the sun crosses an altitude on a day.
type SunPath int8

const (
	AlwaysBelow SunPath = iota - 1
	Crosses
	AlwaysAbove
)

// SunTimes holds the instants of one day's crossings. The hours count from midnight UTC.
type SunTimes struct {
	Path               SunPath
	Rise, Set, Transit int64
	RiseHour, SetHour  float64
}

const radians = math.Pi / 180

func sinDeg(x float64) float64      { return math.Sin(x * radians) }
func cosDeg(x float64) float64      { return math.Cos(x * radians) }
func atan2Deg(y, x float64) float64 { return math.Atan2(y, x) / radians }
func wrapDeg(x float64) float64     { return x - float64(360*math.Floor(x/360)) }

// sunPosition gives right ascension, declination and distance (in AU) from the mean orbital
// elements at a number of days after 2000 January 0.
func sunPosition(days float64) (ascension, declination, distance float64) {
	anomaly := wrapDeg(356.0470 + float64(0.9856002585*days))
	perihelion := 282.9404 + float64(4.70935e-5*days)
	eccentricity := 0.016709 - float64(1.151e-9*days)
	obliquity := 23.4393 - float64(3.563e-7*days)

	eccentric := anomaly + float64(eccentricity/radians*sinDeg(anomaly)*(1+float64(eccentricity*cosDeg(anomaly))))
	x, y := cosDeg(eccentric)-eccentricity, math.Sqrt(1-float64(eccentricity*eccentricity))*sinDeg(eccentric)
	longitude := atan2Deg(y, x) + perihelion
	east, north := cosDeg(longitude), sinDeg(longitude)*cosDeg(obliquity)
	return atan2Deg(north, east), atan2Deg(sinDeg(longitude)*sinDeg(obliquity), math.Hypot(east, north)), math.Hypot(x, y)
}

// Sun finds when the sun's centre, or its upper edge, passes an altitude on the local day of t.
// Angles are in degrees.
func (t *Time) Sun(latitude, longitude, altitude float64, upperEdge bool) SunTimes {
	const j2000 = 946728000
	midnight := float64(t.epochDay() * secondsPerDay)
	days := (midnight-j2000)/secondsPerDay + 2 - longitude/360
	ascension, declination, distance := sunPosition(days)
	sidereal := wrapDeg(wrapDeg(180+356.0470+282.9404+float64((0.9856002585+4.70935e-5)*days)) + 180 + longitude)
	south := 12 - (wrapDeg(sidereal-ascension+180)-180)/15
	if upperEdge {
		altitude -= 0.2666 / distance
	}
	s := SunTimes{Transit: int64(midnight + float64(south*3600))}
	switch cos := (sinDeg(altitude) - float64(sinDeg(latitude)*sinDeg(declination))) / (cosDeg(latitude) * cosDeg(declination)); {
	case cos >= 1:
		s.Path = AlwaysBelow
	case cos <= -1:
		s.Path = AlwaysAbove
	default:
		arc := math.Acos(cos) / radians / 15
		s.RiseHour, s.SetHour = south-arc, south+arc
		s.Rise, s.Set = int64(float64(s.RiseHour*3600)+midnight), int64(float64(s.SetHour*3600)+midnight)
	}
	return s
}
