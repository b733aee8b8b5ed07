//go:build unix

package socket

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/ext/standard/url"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Protocols are the wrappers that this package adds.
var Protocols = []stream.Protocol{{Scheme: "https", Wrapper: httpWrapper{}, Remote: true}, {Scheme: "http", Wrapper: httpWrapper{}, Remote: true}}

type httpWrapper struct{}

func (httpWrapper) Label() string { return "http" }

// headersOnly is an option of opening: any status is a success.
const headersOnly = 512

// maxHeaderBytes bounds the head of a response.
const maxHeaderBytes = 1 << 20

// exchange is a request and those that its redirections lead to.
type exchange struct {
	m       *vm.VM
	context *stream.Context
	target  url.URL
	method  string
	hasBody bool     // the context's content is still to be sent
	decodes bool     // the body will be read
	headers []string // of all the responses
}

// lastResponse holds the headers that http_get_last_response_headers gives.
type lastResponse struct{ headers value.Value }

var lastResponses vm.Key[lastResponse]

func (r *lastResponse) Close(m *vm.VM) { m.Store(&r.headers, value.Undef) }

func (x *exchange) option(name string) value.Value { return x.context.Option("http", name) }

func (x *exchange) text(name string) string {
	if v := x.option(name); v.IsString() {
		return v.Str().String()
	}
	return ""
}

func (x *exchange) flag(name string, fallback bool) bool {
	if v := x.option(name); !v.IsUndef() {
		return x.m.ToBool(v)
	}
	return fallback
}

func (x *exchange) notify(code, severity int64, message string, detail, total int64) {
	x.context.Notify(x.m, code, severity, message, detail, 0, total)
}

func (httpWrapper) Open(m *vm.VM, r *stream.Opening) (*stream.Stream, error) {
	if strings.ContainsAny(r.Mode, "awx+") {
		return nil, stream.Reason("HTTP wrapper does not support writeable connections")
	}
	x := &exchange{m: m, context: r.Context, hasBody: true, decodes: r.Options&headersOnly == 0}
	x.method = cmp.Or(x.text("method"), "GET")
	last := lastResponses.Get(m)
	last.Close(m)
	s, err := x.run(strings.Clone(r.Path), r.Options&headersOnly != 0 || x.flag("ignore_errors", false))
	if x.headers == nil {
		return s, err
	}
	list := m.NewArray(len(x.headers))
	for _, line := range x.headers {
		m.Append(list, m.Str(line))
	}
	m.Store(&last.headers, list.Value())
	if s != nil {
		s.Data, s.Mode, s.Position = list.Value().Retain(), strings.Clone(r.Mode), 0
	}
	const variable = "http_response_header"
	if f := m.UserFrame(); f != nil && slices.Contains(f.Func().Decl.Locals, variable) {
		_ = m.Assign(m.VariableSlot(m.Symbols(f), value.Intern(variable)), list.Value().Retain())
	}
	return s, err
}

func (x *exchange) run(address string, anyStatus bool) (*stream.Stream, error) {
	left := int64(20)
	if v := x.option("max_redirects"); !v.IsUndef() {
		left = x.m.ToInt(v)
	}
	for ; left > 0; left-- {
		var ok bool
		x.target, ok = url.Parse(address)
		if scheme := vm.Lower(x.part(url.PHP_URL_SCHEME)); !ok || x.part(url.PHP_URL_HOST) == "" || scheme != "http" && scheme != "https" {
			return nil, stream.Reason("Invalid URL " + address)
		}
		s, c, err := x.connect()
		if err != nil {
			return nil, err
		}
		x.notify(stream.STREAM_NOTIFY_CONNECT, 0, "", 0, 0)
		s.Write(x.request(address))
		r, err := x.readHead(s)
		if err != nil {
			s.Release()
			return nil, err
		}
		redirects := r.status >= 300 && r.status < 304 || r.status == 307 || r.status == 308
		follows := r.location != "" && x.flag("follow_location", redirects) && !(anyStatus && left == 1)
		if !follows && (anyStatus || r.status >= 200 && r.status < 400 || r.status == 101) {
			c.reportsProgress, c.expected = true, r.length
			c.progress(s, 0)
			if s.Buffered() > 0 {
				c.progress(s, s.Buffered())
			}
			if r.chunked {
				s.AppendFilter("dechunk")
			}
			return s, nil
		}
		if s.Release(); !follows {
			return nil, stream.Reason("HTTP request failed! " + r.statusLine)
		}
		x.notify(stream.STREAM_NOTIFY_REDIRECTED, 0, r.location, 0, 0)
		if address = x.resolve(r.location); r.status != 307 && r.status != 308 {
			if x.hasBody = false; x.method != "HEAD" {
				x.method = "GET"
			}
		}
	}
	return nil, stream.Reason("Redirection limit reached, aborting")
}

func (x *exchange) part(i int) string { return x.target.Parts[i].Val }

func (x *exchange) isSecure() bool { return vm.EqualFold(x.part(url.PHP_URL_SCHEME), "https") }

// authority is the host, with the port if that is wanted or unusual.
func (x *exchange) authority(withPort bool) string {
	usual := 80
	if x.isSecure() {
		usual = 443
	}
	if port := cmp.Or(x.target.Port, usual); withPort || port != usual {
		return x.part(url.PHP_URL_HOST) + ":" + strconv.Itoa(port)
	}
	return x.part(url.PHP_URL_HOST)
}

func (x *exchange) resolve(location string) string {
	origin, path := x.part(url.PHP_URL_SCHEME)+"://"+x.authority(false), cmp.Or(x.part(url.PHP_URL_PATH), "/")
	switch {
	case stream.Scheme(location) != "":
		return location
	case strings.HasPrefix(location, "//"):
		return x.part(url.PHP_URL_SCHEME) + ":" + location
	case location[0] == '/':
		return origin + location
	}
	return origin + path[:strings.LastIndexByte(path, '/')+1] + location
}

func (x *exchange) connect() (*stream.Stream, *conn, error) {
	timeout, proxy := defaultTimeout(x.m), x.text("proxy")
	if v := x.option("timeout"); !v.IsUndef() {
		timeout = seconds(x.m.ToFloat(v))
	}
	s, c, err := dial(x.m, cmp.Or(proxy, x.authority(true)), timeout, false, x.context)
	if err != nil {
		return nil, nil, err
	}
	c.timeout, c.host = timeout, strings.Trim(x.part(url.PHP_URL_HOST), "[]")
	if !x.isSecure() {
		return s, c, nil
	}
	if proxy != "" && (c.secure != nil || !x.tunnel(s)) {
		s.Release()
		return nil, nil, stream.Reason("Cannot connect to HTTPS server through proxy")
	}
	if !c.secureNow(s, STREAM_CRYPTO_METHOD_TLS_CLIENT, timeout) {
		return nil, nil, stream.ErrFailed
	}
	return s, c, nil
}

func (x *exchange) tunnel(s *stream.Stream) bool {
	request := "CONNECT " + x.authority(true) + " HTTP/1.0\r\n"
	for _, line := range x.userHeaders() {
		if isHeader(line, "proxy-authorization") {
			request += line + "\r\n"
		}
	}
	s.Write(request + "\r\n")
	ok := statusOf(s.Line(maxHeaderBytes))/100 == 2
	for ok && strings.TrimSpace(s.Line(maxHeaderBytes)) != "" {
	}
	return ok
}

func isHeader(line, name string) bool {
	key, _, found := strings.Cut(line, ":")
	return found && vm.EqualFold(key, name)
}

func (x *exchange) userHeaders() (lines []string) {
	all := x.text("header")
	if v := x.option("header"); v.IsArray() {
		for line := range v.Arr().Values() {
			if line.IsString() {
				all += "\r\n" + line.View()
			}
		}
	}
	for line := range strings.Lines(strings.TrimSpace(all)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

func (x *exchange) request(address string) string {
	m, version := x.m, 1.1
	if v := x.option("protocol_version"); !v.IsUndef() {
		version = m.ToFloat(v)
	}
	if !x.flag("request_fulluri", false) {
		if address = cmp.Or(x.part(url.PHP_URL_PATH), "/"); x.target.Parts[url.PHP_URL_QUERY].Set {
			address += "?" + x.part(url.PHP_URL_QUERY)
		}
	}
	user := slices.DeleteFunc(x.userHeaders(), func(line string) bool {
		return !x.hasBody && (isHeader(line, "content-length") || isHeader(line, "content-type")) ||
			x.isSecure() && x.text("proxy") != "" && isHeader(line, "proxy-authorization")
	})
	// A line break in a single value must not start a header of its own.
	oneLine := strings.NewReplacer("\r", "%0D", "\n", "%0A").Replace
	lines := []string{oneLine(fmt.Sprintf("%s %s HTTP/%.1f", x.method, address, version))}
	add := func(name, text string) bool {
		missing := text != "" && !slices.ContainsFunc(user, func(line string) bool { return isHeader(line, name) })
		if missing {
			lines = append(lines, name+": "+oneLine(text))
		}
		return missing
	}
	if x.target.Parts[url.PHP_URL_USER].Set {
		credentials := url.Decode(m, x.part(url.PHP_URL_USER)+":"+x.part(url.PHP_URL_PASS), true)
		add("Authorization", "Basic "+base64.StdEncoding.EncodeToString(credentials.Bytes()))
		m.ReleaseString(credentials)
	}
	add("From", m.INI("from"))
	add("Host", x.authority(false))
	add("Connection", "close")
	add("User-Agent", cmp.Or(x.text("user_agent"), m.INI("user_agent")))
	body := ""
	if x.hasBody {
		body = x.text("content")
	}
	if body != "" || x.method == "POST" || x.method == "PUT" || x.method == "PATCH" {
		add("Content-Length", strconv.Itoa(len(body)))
	}
	lines = append(lines, user...)
	if body != "" && add("Content-Type", "application/x-www-form-urlencoded") {
		m.Notice("Content-type not specified assuming application/x-www-form-urlencoded")
	}
	return strings.Join(lines, "\r\n") + "\r\n\r\n" + body
}
