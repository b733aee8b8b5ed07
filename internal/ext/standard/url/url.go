// Package url holds the functions for URLs, query strings and IP addresses.
//
//php:extension standard
package url

import (
	"strconv"
	"strings"
	"sync"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	PHP_URL_SCHEME   = 0
	PHP_URL_HOST     = 1
	PHP_URL_PORT     = 2
	PHP_URL_USER     = 3
	PHP_URL_PASS     = 4
	PHP_URL_PATH     = 5
	PHP_URL_QUERY    = 6
	PHP_URL_FRAGMENT = 7

	PHP_QUERY_RFC1738 = 1
	PHP_QUERY_RFC3986 = 2
)

// URL holds the parts of a URL, indexed by the PHP_URL constants. They view the
// text, so they may have control characters. The port is also in Port.
type URL struct {
	Parts [8]vm.Opt[string]
	Port  int
}

func (u *URL) set(part int, text string) { u.Parts[part] = vm.Opt[string]{Val: text, Set: true} }

// Parse splits a URL as leniently as parse_url does.
func Parse(s string) (u URL, ok bool) {
	rest, hasAuthority, ok := u.start(s)
	if ok && hasAuthority {
		end := authorityEnds.Until(rest)
		ok, rest = u.authority(rest[:end]), rest[end:]
	}
	if !ok || rest == "" && s != "" {
		return u, ok
	}
	path, fragment, found := strings.Cut(rest, "#")
	if found {
		u.set(PHP_URL_FRAGMENT, fragment)
	}
	path, query, found := strings.Cut(path, "?")
	if found {
		u.set(PHP_URL_QUERY, query)
	}
	if path != "" || s == "" {
		u.set(PHP_URL_PATH, path)
	}
	return u, true
}

var authorityEnds = bytescan.Set{'/': 1, '?': 1, '#': 1}

func isScheme(s string) bool {
	for i := range len(s) {
		if c := s[i]; !bytescan.IsAlnum(c) && c != '+' && c != '.' && c != '-' {
			return false
		}
	}
	return s != ""
}

// start takes any scheme, and says whether an authority comes next. A colon
// followed by up to five digits is taken for a port instead.
func (u *URL) start(s string) (rest string, hasAuthority, ok bool) {
	before, after, colon := strings.Cut(s, ":")
	rest, slashes := strings.CutPrefix(s, "//")
	digits := 0
	for digits < len(after) && bytescan.IsDigit(after[digits]) {
		digits++
	}
	isPort := digits > 0 && digits < 6 && (digits == len(after) || after[digits] == '/')
	switch {
	case !colon:
	case isScheme(before) && !isPort:
		u.set(PHP_URL_SCHEME, before)
		rest, slashes = strings.CutPrefix(after, "//")
		if slashes && strings.HasPrefix(rest, "/") && vm.EqualFold(before, "file") {
			if len(rest) > 2 && rest[2] == ':' { // a drive letter
				rest = rest[1:]
			}
			return rest, false, true
		}
	case s == ":":
		return "", false, false
	case isPort && !strings.ContainsAny(before, "?#"):
		return rest, true, u.port(after[:digits])
	}
	return rest, slashes, true
}

func (u *URL) port(text string) bool {
	if len(text) > 5 {
		return false
	}
	number := strings.TrimLeft(text, " \t\n\v\f\r")
	end := 0
	for end < len(number) && (bytescan.IsDigit(number[end]) || end == 0 && (number[0] == '+' || number[0] == '-')) {
		end++
	}
	n, err := strconv.Atoi(number[:end])
	u.Port = n
	u.set(PHP_URL_PORT, text)
	return err == nil && n >= 0 && n <= 65535
}

func (u *URL) authority(s string) bool {
	if at := strings.LastIndexByte(s, '@'); at >= 0 {
		user, password, found := strings.Cut(s[:at], ":")
		if u.set(PHP_URL_USER, user); found {
			u.set(PHP_URL_PASS, password)
		}
		s = s[at+1:]
	}
	if colon := strings.LastIndexByte(s, ':'); colon >= 0 && (s[0] != '[' || s[len(s)-1] != ']') {
		if u.Port == 0 && colon+1 < len(s) && !u.port(s[colon+1:]) {
			return false
		}
		s = s[:colon]
	}
	u.set(PHP_URL_HOST, s)
	return s != ""
}

// component gives a part with its control characters replaced, or null.
func (u *URL) component(m *vm.VM, i int) value.Value {
	switch {
	case !u.Parts[i].Set:
		return value.Null
	case i == PHP_URL_PORT:
		return value.Int(u.Port)
	}
	text := u.Parts[i].Val
	s := m.AllocString(len(text))
	b := s.Bytes()
	for k, c := range value.BytesOf(text) {
		if b[k] = c; c < ' ' || c == 0x7f {
			b[k] = '_'
		}
	}
	return s.Value()
}

var keys struct {
	sync.Once
	of [8]value.Value
}

//php:func parse_url(string $url, int $component = -1): array|string|int|false|null
//php:pure
func parseURL(m *vm.VM, s string, component int64) (value.Value, error) {
	u, ok := Parse(s)
	switch {
	case !ok:
		return value.False, nil
	case component > PHP_URL_FRAGMENT:
		return value.Undef, m.ValueError(2, "must be a valid URL component identifier, %d given", component)
	case component >= 0:
		return u.component(m, int(component)), nil
	}
	a := m.NewMap(len(u.Parts))
	keys.Do(func() {
		for i, name := range [...]string{"scheme", "host", "port", "user", "pass", "path", "query", "fragment"} {
			keys.of[i] = value.Literal(name)
		}
	})
	for i, key := range &keys.of {
		if u.Parts[i].Set {
			*m.NewSlot(a, key) = u.component(m, i)
		}
	}
	return a.Value(), nil
}
