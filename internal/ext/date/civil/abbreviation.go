package civil

import (
	"slices"
	"strings"
	"sync"
)

// An Abbreviation is one meaning of a short zone name.
type Abbreviation struct {
	Name   string // upper case
	Offset int32  // daylight saving included
	DST    bool
	Zone   string // empty for the military letters
}

func findAbbreviation(name string) *Abbreviation {
	i, found := slices.BinarySearchFunc(preferredMeanings[:], name, func(a Abbreviation, name string) int {
		return compareFold(a.Name, name)
	})
	if !found {
		return nil
	}
	return &preferredMeanings[i]
}

// Abbreviations lists, for each name that PHP accepts, its preferred meaning and then its use in
// every other zone. The military letters come last.
func Abbreviations() [][]Abbreviation {
	abbreviations.once.Do(func() { abbreviations.all = collectAbbreviations() })
	return abbreviations.all
}

var abbreviations struct {
	once sync.Once
	all  [][]Abbreviation
}

func collectAbbreviations() [][]Abbreviation {
	uses := map[string][]Abbreviation{}
	for _, a := range preferredMeanings {
		uses[a.Name] = []Abbreviation{a}
	}
	for i := range zoneIndex {
		name := zoneIndex[i].name
		if !strings.Contains(name, "/") && name != "UTC" || strings.HasPrefix(name, "US/") || strings.HasPrefix(name, "Etc/GMT") && name != "Etc/GMT" {
			continue
		}
		for _, p := range zoneAt(i).periods {
			a := Abbreviation{strings.ToUpper(p.Abbr), p.Offset, p.DST, name}
			if known := uses[a.Name]; known != nil && !slices.Contains(known, a) {
				uses[a.Name] = append(known, a)
			}
		}
	}
	var words, letters [][]Abbreviation
	for _, a := range preferredMeanings {
		if len(a.Name) == 1 {
			letters = append(letters, uses[a.Name])
		} else {
			words = append(words, uses[a.Name])
		}
	}
	return append(words, letters...)
}

// ZoneForAbbreviation guesses a zone's name from an abbreviation and an offset (-1 for any), or
// failing that from the offset and dst (0 or 1) alone. It returns "" if nothing fits.
func ZoneForAbbreviation(name string, offset, dst int64) string {
	if equalFold(name, "UTC") || equalFold(name, "GMT") {
		return "UTC"
	}
	if preferred := findAbbreviation(name); preferred != nil {
		if offset != -1 && offset != int64(preferred.Offset) {
			for _, uses := range Abbreviations() {
				for _, a := range uses {
					if a.Name == preferred.Name && int64(a.Offset) == offset {
						return a.Zone
					}
				}
			}
		}
		return preferred.Zone
	}
	for _, z := range typicalZones {
		if z.minutes*60 == offset && z.dst == dst {
			return z.name
		}
	}
	return ""
}

var typicalZones = [...]struct {
	minutes, dst int64
	name         string
}{
	{-660, 0, "Pacific/Apia"},
	{-600, 0, "Pacific/Honolulu"},
	{-540, 0, "America/Anchorage"},
	{-480, 0, "America/Los_Angeles"},
	{-480, 1, "America/Anchorage"},
	{-420, 0, "America/Denver"},
	{-420, 1, "America/Los_Angeles"},
	{-360, 0, "America/Chicago"},
	{-360, 1, "America/Denver"},
	{-300, 0, "America/New_York"},
	{-300, 1, "America/Chicago"},
	{-270, 0, "America/Caracas"},
	{-240, 0, "America/Halifax"},
	{-240, 1, "America/New_York"},
	{-180, 0, "America/Sao_Paulo"},
	{-180, 1, "America/Halifax"},
	{-120, 1, "America/Sao_Paulo"},
	{-60, 0, "Atlantic/Azores"},
	{0, 0, "Europe/London"},
	{0, 1, "Atlantic/Azores"},
	{60, 0, "Europe/Paris"},
	{60, 1, "Europe/London"},
	{120, 0, "Europe/Helsinki"},
	{120, 1, "Europe/Paris"},
	{180, 0, "Europe/Moscow"},
	{180, 1, "Europe/Helsinki"},
	{240, 0, "Asia/Dubai"},
	{240, 1, "Europe/Moscow"},
	{300, 0, "Asia/Karachi"},
	{330, 0, "Asia/Kolkata"},
	{345, 0, "Asia/Katmandu"},
	{360, 1, "Asia/Yekaterinburg"},
	{420, 0, "Asia/Krasnoyarsk"},
	{420, 1, "Asia/Novosibirsk"},
	{480, 0, "Asia/Shanghai"},
	{480, 1, "Asia/Krasnoyarsk"},
	{540, 0, "Asia/Tokyo"},
	{600, 0, "Australia/Melbourne"},
	{630, 1, "Australia/Adelaide"},
	{660, 1, "Australia/Melbourne"},
	{720, 0, "Pacific/Auckland"},
	{780, 1, "Pacific/Auckland"},
}

// preferredMeanings is sorted by name.
var preferredMeanings = [...]Abbreviation{
	{"A", 3600, false, ""},
	{"ACDT", 37800, true, "Australia/Adelaide"},
	{"ACST", 34200, false, "Australia/Adelaide"},
	{"ADDT", -7200, true, "America/Goose_Bay"},
	{"ADT", -10800, true, "America/Halifax"},
	{"AEDT", 39600, true, "Australia/Melbourne"},
	{"AEST", 36000, false, "Australia/Melbourne"},
	{"AHDT", -32400, true, "America/Anchorage"},
	{"AHST", -36000, false, "America/Anchorage"},
	{"AKDT", -28800, true, "America/Anchorage"},
	{"AKST", -32400, false, "America/Anchorage"},
	{"AMT", -13840, false, "America/Asuncion"},
	{"APT", -10800, true, "America/Halifax"},
	{"AST", -14400, false, "America/Anguilla"},
	{"AWDT", 32400, true, "Australia/Perth"},
	{"AWST", 28800, false, "Australia/Perth"},
	{"AWT", -10800, true, "America/Halifax"},
	{"B", 7200, false, ""},
	{"BDST", 7200, true, "Europe/London"},
	{"BDT", -36000, true, "America/Adak"},
	{"BMT", -14309, false, "America/Barbados"},
	{"BST", 3600, true, "Europe/London"},
	{"C", 10800, false, ""},
	{"CAST", 34200, false, "Australia/Adelaide"},
	{"CAT", 7200, false, "Africa/Khartoum"},
	{"CDDT", -14400, true, "America/Rankin_Inlet"},
	{"CDT", -18000, true, "America/Chicago"},
	{"CEMT", 10800, true, "Europe/Berlin"},
	{"CEST", 7200, true, "Europe/Berlin"},
	{"CET", 3600, false, "Europe/Berlin"},
	{"CHST", 36000, false, "Pacific/Guam"},
	{"CMT", -15408, false, "America/Argentina/Buenos_Aires"},
	{"CPT", -18000, true, "America/Chicago"},
	{"CST", -21600, false, "America/Chicago"},
	{"CWT", -18000, true, "America/Chicago"},
	{"D", 14400, false, ""},
	{"DMT", -1521, false, "Europe/Dublin"},
	{"E", 18000, false, ""},
	{"EAT", 10800, false, "Africa/Addis_Ababa"},
	{"EDDT", -10800, true, "America/Iqaluit"},
	{"EDT", -14400, true, "America/New_York"},
	{"EEST", 10800, true, "Europe/Helsinki"},
	{"EET", 7200, false, "Europe/Helsinki"},
	{"EMT", -26248, false, "Chile/EasterIsland"},
	{"EPT", -14400, true, "America/New_York"},
	{"EST", -18000, false, "America/New_York"},
	{"EWT", -14400, true, "America/New_York"},
	{"F", 21600, false, ""},
	{"FFMT", -14660, false, "America/Martinique"},
	{"FMT", -4056, false, "Atlantic/Madeira"},
	{"G", 25200, false, ""},
	{"GDT", 39600, true, "Pacific/Guam"},
	{"GMT", 0, false, "Africa/Abidjan"},
	{"GST", 36000, false, "Pacific/Guam"},
	{"H", 28800, false, ""},
	{"HDT", -34200, true, "Pacific/Honolulu"},
	{"HKST", 32400, true, "Asia/Hong_Kong"},
	{"HKT", 28800, false, "Asia/Hong_Kong"},
	{"HMT", -19776, false, "America/Havana"},
	{"HPT", -34200, true, "Pacific/Honolulu"},
	{"HST", -36000, false, "Pacific/Honolulu"},
	{"HWT", -34200, true, "Pacific/Honolulu"},
	{"I", 32400, false, ""},
	{"IDDT", 14400, true, "Asia/Jerusalem"},
	{"IDT", 10800, true, "Asia/Jerusalem"},
	{"IMT", 25025, false, "Asia/Irkutsk"},
	{"IST", 7200, false, "Asia/Jerusalem"},
	{"JDT", 36000, true, "Asia/Tokyo"},
	{"JMT", 8440, false, "Asia/Jerusalem"},
	{"JST", 32400, false, "Asia/Tokyo"},
	{"K", 36000, false, ""},
	{"KDT", 36000, true, "Asia/Seoul"},
	{"KMT", 5736, false, "Europe/Vilnius"},
	{"KST", 30600, false, "Asia/Seoul"},
	{"L", 39600, false, ""},
	{"LST", 9394, true, "Europe/Riga"},
	{"M", 43200, false, ""},
	{"MDDT", -18000, true, "America/Cambridge_Bay"},
	{"MDST", 16279, true, "Europe/Moscow"},
	{"MDT", -21600, true, "America/Denver"},
	{"MEST", 7200, true, "MET"},
	{"MET", 3600, false, "MET"},
	{"MMT", 9017, false, "Europe/Moscow"},
	{"MPT", -21600, true, "America/Denver"},
	{"MSD", 14400, true, "Europe/Moscow"},
	{"MSK", 10800, false, "Europe/Moscow"},
	{"MST", -25200, false, "America/Denver"},
	{"MWT", -21600, true, "America/Denver"},
	{"N", -3600, false, ""},
	{"NDDT", -5400, true, "America/St_Johns"},
	{"NDT", -9052, true, "America/St_Johns"},
	{"NPT", -9000, true, "America/St_Johns"},
	{"NST", -12600, false, "America/St_Johns"},
	{"NWT", -9000, true, "America/St_Johns"},
	{"NZDT", 46800, true, "Pacific/Auckland"},
	{"NZMT", 41400, false, "Pacific/Auckland"},
	{"NZST", 43200, false, "Pacific/Auckland"},
	{"O", -7200, false, ""},
	{"P", -10800, false, ""},
	{"PDDT", -21600, true, "America/Inuvik"},
	{"PDT", -25200, true, "America/Los_Angeles"},
	{"PKST", 21600, true, "Asia/Karachi"},
	{"PKT", 18000, false, "Asia/Karachi"},
	{"PLMT", 25590, false, "Asia/Ho_Chi_Minh"},
	{"PMT", -13236, false, "America/Paramaribo"},
	{"PPMT", -17340, false, "America/Port-au-Prince"},
	{"PPT", -25200, true, "America/Los_Angeles"},
	{"PST", -28800, false, "America/Los_Angeles"},
	{"PWT", -25200, true, "America/Los_Angeles"},
	{"Q", -14400, false, ""},
	{"QMT", -18840, false, "America/Guayaquil"},
	{"R", -18000, false, ""},
	{"RMT", 5794, false, "Europe/Riga"},
	{"S", -21600, false, ""},
	{"SAST", 7200, false, "Africa/Johannesburg"},
	{"SDMT", -16800, false, "America/Santo_Domingo"},
	{"SJMT", -20173, false, "America/Costa_Rica"},
	{"SMT", -13884, false, "Atlantic/Stanley"},
	{"SST", -39600, false, "Pacific/Samoa"},
	{"T", -25200, false, ""},
	{"TBMT", 10751, false, "Asia/Tbilisi"},
	{"TMT", 12344, false, "Asia/Tehran"},
	{"U", -28800, false, ""},
	{"UCT", 0, false, "Etc/UCT"},
	{"UTC", 0, false, "Etc/Universal"},
	{"V", -32400, false, ""},
	{"W", -36000, false, ""},
	{"WAST", 7200, true, "Africa/Windhoek"},
	{"WAT", 3600, false, "Africa/Brazzaville"},
	{"WEMT", 7200, true, "Europe/Lisbon"},
	{"WEST", 3600, true, "Europe/Paris"},
	{"WET", 0, false, "Europe/Paris"},
	{"WIB", 25200, false, "Asia/Jakarta"},
	{"WIT", 32400, false, "Asia/Jayapura"},
	{"WITA", 28800, false, "Asia/Makassar"},
	{"WMT", 5040, false, "Europe/Vilnius"},
	{"X", -39600, false, ""},
	{"Y", -43200, false, ""},
	{"YDDT", -25200, true, "America/Dawson"},
	{"YDT", -28800, true, "America/Dawson"},
	{"YPT", -28800, true, "America/Dawson"},
	{"YST", -32400, false, "America/Anchorage"},
	{"YWT", -28800, true, "America/Dawson"},
	{"Z", 0, false, ""},
}
