package filter

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/pcre"
	"github.com/tusker-php/tusker/internal/value"
)

const digits = "0123456789"

func trimmed(text *value.String) string {
	if s := text.View(); s != "" && s[0] > ' ' && s[len(s)-1] > ' ' {
		return s
	}
	return strings.Trim(text.View(), " \t\r\v\n")
}

// keepIf gives the text itself if it is valid.
func keepIf(valid bool, text *value.String) value.Value {
	if valid {
		return text.Retain().Value()
	}
	return value.Undef
}

func (c *call) badOption(name, problem string) value.Value {
	_ = c.m.Throw("ValueError", `%s(): "%s" option %s`, c.m.ActiveName(), name, problem)
	return value.Undef
}

func (c *call) parseInt(s string) (int64, bool) {
	if len(s) < 2 || s[0] != '0' {
		n, err := strconv.ParseInt(s, 10, 64)
		return n, err == nil && (len(s) <= 2 || s[0] > '-' || s[1] != '0')
	}
	base, prefix := 8, s[1]|0x20
	switch s = s[1:]; {
	case prefix == 'x' && c.has(FILTER_FLAG_ALLOW_HEX):
		base, s = 16, s[1:]
	case !c.has(FILTER_FLAG_ALLOW_OCTAL):
		return 0, false
	case prefix == 'o':
		s = s[1:]
	}
	n, err := strconv.ParseUint(s, base, 64)
	return int64(n), err == nil
}

func validateInt(c *call, text *value.String) value.Value {
	n, ok := c.parseInt(trimmed(text))
	if v := c.option("min_range"); v.Exists() && n < c.m.ToInt(v) {
		return value.Undef
	}
	if v := c.option("max_range"); !ok || v.Exists() && n > c.m.ToInt(v) {
		return value.Undef
	}
	return value.Int(n)
}

func validateBool(_ *call, text *value.String) value.Value {
	switch strings.ToLower(trimmed(text)) {
	case "1", "on", "yes", "true":
		return value.True
	case "", "0", "off", "no", "false":
		return value.False
	}
	return value.Undef
}

func validateFloat(c *call, text *value.String) value.Value {
	s, point, separators := trimmed(text), ".", "',."
	if s == "" {
		return value.Undef
	}
	if v := c.option("decimal"); v.IsString() {
		if point = v.View(); len(point) != 1 {
			return c.badOption("decimal", "must be one character long")
		}
	}
	if v := c.option("thousand"); v.IsString() {
		if separators = v.View(); separators == "" {
			return c.badOption("thousand", "must not be empty")
		}
	}
	if !c.has(FILTER_FLAG_ALLOW_THOUSAND) {
		separators = ""
	}
	number := plainNumber(s, point, separators)
	f, err := strconv.ParseFloat(number, 64)
	if err != nil || math.IsInf(f, 0) || f == 0 && strings.ContainsAny(number, digits[1:]) {
		return value.Undef
	}
	if f == 0 && !strings.ContainsAny(number, ".eE") {
		f = 0 // an integer has no negative zero
	}
	if v := c.option("min_range"); v.Exists() && f < c.m.ToFloat(v) {
		return value.Undef
	}
	if v := c.option("max_range"); v.Exists() && f > c.m.ToFloat(v) {
		return value.Undef
	}
	return value.Float(f)
}

// plainNumber removes the separators between groups of three digits and makes the point a full stop.
// It gives "" if they are misplaced or there is other text.
func plainNumber(s, point, separators string) string {
	var out []byte
	take := func(set string, most int) int {
		n := 0
		for n < min(most, len(s)) && strings.IndexByte(set, s[n]) >= 0 {
			n++
		}
		out, s = append(out, s[:n]...), s[n:]
		return n
	}
	take("+-", 1)
	for first := true; ; first = false {
		n := take(digits, len(s))
		last := s == "" || s[:1] == point || s[0]|0x20 == 'e'
		if !first && n != 3 || !last && (n < 1 || n > 3 || strings.IndexByte(separators, s[0]) < 0) {
			return ""
		}
		if last {
			break
		}
		s = s[1:]
	}
	if rest, ok := strings.CutPrefix(s, point); ok {
		out, s = append(out, '.'), rest
		take(digits, len(s))
	}
	if take("eE", 1) > 0 {
		take("+-", 1)
		take(digits, len(s))
	}
	if s != "" {
		return ""
	}
	return string(out)
}

func validateRegexp(c *call, text *value.String) value.Value {
	source := c.option("regexp")
	if !source.IsString() {
		return c.badOption("regexp", "is missing")
	}
	p := pcre.Compile(c.m, source.Str())
	return keepIf(p != nil && p.Matches(c.m, text), text)
}

func validateMAC(c *call, text *value.String) value.Value {
	s, wanted := text.View(), c.option("separator")
	if wanted.IsString() && len(wanted.View()) != 1 {
		return c.badOption("separator", "must be one character long")
	}
	separator, size := ".", 4
	if len(s) == 17 && (s[2] == '-' || s[2] == ':') {
		separator, size = s[2:3], 2
	} else if len(s) != 14 {
		return value.Undef
	}
	return keepIf((!wanted.IsString() || wanted.View() == separator) && !slices.ContainsFunc(strings.Split(s, separator), func(group string) bool {
		_, err := strconv.ParseUint(group, 16, 16)
		return len(group) != size || err != nil
	}), text)
}
