// Package web gives a script its request: the superglobals, forms, uploads and
// php://input. It knows no protocol; a host describes the request in CGI's terms.
// Package output holds the response.
//
//php:extension standard
package web

import (
	"cmp"
	"encoding/base64"
	"io"
	"iter"
	"os"
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/ext/standard/url"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Request is what a host has received.
type Request struct {
	Method, Query, ContentType, Cookie, Authorization string

	Started   time.Time
	Body      *io.SectionReader         // nil if there is none
	Variables iter.Seq2[string, string] // CGI's, for $_SERVER
}

// state holds the variables as they arrived, whatever the script does to them.
type state struct {
	request           Request
	get, post, cookie value.Value
	files             value.Value
	uploads           map[string]bool // the temporary files that have not been moved
}

var states vm.Key[state]

// RequestOf gives the request, which is the zero one outside a server.
func RequestOf(m *vm.VM) *Request { return &states.Get(m).request }

// Close ends the request.
func (s *state) Close(m *vm.VM) {
	for path := range s.uploads {
		_ = os.Remove(path) // the script may have done so
	}
	held := [...]value.Value{s.get, s.post, s.cookie, s.files}
	*s = state{}
	m.ReleaseAll(held[:])
}

// EndRequest implements vm.RequestState.
func (s *state) EndRequest(m *vm.VM) { s.Close(m) }

func wanted(m *vm.VM, letter string) bool {
	return strings.Contains(strings.ToUpper(m.INI("variables_order")), letter)
}

// Begin reads a request's variables. The VM's Config.Superglobal must be [Superglobal].
func Begin(m *vm.VM, r Request) {
	s := states.Get(m)
	s.request = r
	stream.SetInput(m, r.Body)
	if r.Query != "" && wanted(m, "G") {
		s.get = url.ParseQuery(m, r.Query, m.INI("arg_separator.input")).Value()
	}
	if r.Cookie != "" && wanted(m, "C") {
		s.cookie = parseCookies(m, r.Cookie).Value()
	}
	if r.Method == "POST" && r.Body != nil && wanted(m, "P") && m.INIBool("enable_post_data_reading") {
		f := newForm(m, s, m.INI)
		f.complain = func(message string) { m.Warn("%s", message) }
		f.parse()
		s.post, s.files = f.fields.Value(), f.files.Value()
	}
}

func parseCookies(m *vm.VM, header string) *value.Array {
	a, limit, depth := m.NewArray(0), m.INIInt("max_input_vars"), m.INIInt("max_input_nesting_level")
	count := int64(0)
	for pair := range strings.SplitSeq(header, ";") {
		name, text, _ := strings.Cut(strings.TrimLeft(pair, " \t"), "=")
		if name == "" {
			continue
		}
		if count++; count > limit {
			m.Raise(vm.EWarning, "%s", tooManyVariables(limit))
			break
		}
		// Browsers send the cookie with the most specific path first, so it stays.
		if url.IsNested(name) || a.GetStr(url.PlainName(name)).IsUndef() {
			url.AddVariable(m, a, name, url.Decode(m, text, false).Value(), depth)
		}
	}
	return a
}

// Superglobal gives the first value of $_GET and the like.
func Superglobal(m *vm.VM, name string) value.Value {
	s := states.Get(m)
	var v value.Value
	switch name {
	case "_GET":
		v = s.get.Retain()
	case "_POST":
		v = s.post.Retain()
	case "_COOKIE":
		v = s.cookie.Retain()
	case "_FILES":
		v = s.files.Retain()
	case "_REQUEST":
		v = s.merged(m)
	case "_ENV":
		if wanted(m, "E") {
			v = environment(m, 0).Value()
		}
	case "_SERVER":
		if wanted(m, "S") {
			v = s.server(m).Value()
		}
	}
	if v.IsUndef() {
		return value.EmptyArray().Value()
	}
	return v
}

func environment(m *vm.VM, room int) *value.Array {
	a := m.NewMap(len(m.Config.Env) + room)
	for _, entry := range m.Config.Env {
		key, text, _ := strings.Cut(entry, "=")
		m.SetStr(a, key, m.Str(text))
	}
	return a
}

func (s *state) server(m *vm.VM) *value.Array {
	a, r := environment(m, 32), &s.request
	set := func(name, text string) { m.SetStr(a, name, m.Str(text)) }
	if r.Variables != nil {
		for name, text := range r.Variables {
			set(name, text)
		}
	}
	switch scheme, credentials, _ := strings.Cut(r.Authorization, " "); {
	case vm.EqualFold(scheme, "Basic"):
		plain, err := base64.StdEncoding.DecodeString(credentials)
		if user, password, ok := strings.Cut(string(plain), ":"); ok && err == nil {
			if set("PHP_AUTH_USER", user); password != "" {
				set("PHP_AUTH_PW", password)
			}
		}
	case vm.EqualFold(scheme, "Digest"):
		set("PHP_AUTH_DIGEST", credentials)
	}
	started := cmp.Or(r.Started, m.StartTime())
	m.SetStr(a, "REQUEST_TIME_FLOAT", value.Float(float64(started.UnixMicro())/1e6))
	m.SetStr(a, "REQUEST_TIME", value.Int(started.Unix()))
	return a
}

func (s *state) merged(m *vm.VM) value.Value {
	all := value.EmptyArray().Value()
	sources := [...]value.Value{s.get, s.post, s.cookie}
	for _, letter := range strings.ToUpper(cmp.Or(m.INI("request_order"), m.INI("variables_order"))) {
		if i := strings.IndexRune("GPC", letter); i >= 0 && sources[i].IsArray() {
			merge(m, m.Writable(&all), sources[i].Arr())
			sources[i] = value.Undef
		}
	}
	return all
}

// merge recurses no deeper than max_input_nesting_level let the arrays nest.
func merge(m *vm.VM, into, from *value.Array) {
	for key, v := range from.All() {
		if slot := m.Slot(into, key); slot.IsArray() && v.IsArray() {
			merge(m, m.Writable(slot), v.Arr())
		} else {
			m.Store(slot, v.Retain())
		}
	}
}
