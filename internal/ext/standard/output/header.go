package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/core"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Response is the head of the response, for a host that sends one.
type Response struct {
	Code       int64 // zero until set
	StatusLine string
	Headers    []string // each a whole line

	ContentType string // the first that the script set

	typed      bool // the script has set or removed the Content-Type
	beforeSend *vm.Callable
}

var responseKey vm.Key[Response]

// ResponseOf gives what the script has set so far.
func ResponseOf(m *vm.VM) *Response { return responseKey.Get(m) }

// Close ends the request.
func (r *Response) Close(m *vm.VM) {
	m.ReleaseCallable(r.beforeSend)
	r.beforeSend = nil
}

// EndRequest implements vm.RequestState.
func (r *Response) EndRequest(m *vm.VM) {
	r.Close(m)
	*r = Response{}
}

// Advertise adds the header that expose_php asks for.
func Advertise(m *vm.VM) { AddHeader(m, "X-Powered-By: PHP/"+core.PHP_VERSION, true, 0) }

// Head gives the status and the header lines to send, with the default Content-Type.
func Head(m *vm.VM) (code int64, lines []string) {
	r, kind := ResponseOf(m), m.INI("default_mimetype")
	if !r.typed && r.Code != 304 && kind != "" {
		if charset := m.INI("default_charset"); charset != "" && strings.HasPrefix(kind, "text/") {
			kind += "; charset=" + charset
		}
		r.Headers = append(r.Headers, "Content-type: "+kind)
	}
	return r.Code, r.Headers
}

// startedAt is the end of a message about headers that come too late.
func startedAt(m *vm.VM, link string) string {
	if at := m.Output().StartedAt; at.File != "" {
		return fmt.Sprintf("%s (output started at %s:%d)", link, at.File, at.Line)
	}
	return ""
}

func tooLate(m *vm.VM) bool {
	if m.Output().Started {
		m.Raise(vm.EWarning, "Cannot modify header information - headers already sent%s", startedAt(m, " by"))
	}
	return m.Output().Started
}

func (r *Response) remove(name string) {
	r.typed = r.typed || vm.EqualFold(name, "Content-Type")
	r.Headers = slices.DeleteFunc(r.Headers, func(line string) bool {
		other, _, _ := strings.Cut(line, ":")
		return vm.EqualFold(name, other)
	})
}

//php:func header(string $header, bool $replace = true, int $response_code = 0): void
func header(m *vm.VM, line string, replace bool, code int64) { AddHeader(m, line, replace, code) }

// AddHeader is header(), and reports whether it took the line.
func AddHeader(m *vm.VM, line string, replace bool, code int64) bool {
	return addOwnHeader(m, strings.Clone(line), replace, code)
}

// addOwnHeader is AddHeader for a line that it may keep.
func addOwnHeader(m *vm.VM, line string, replace bool, code int64) bool {
	if line != "" && line[len(line)-1] <= ' ' {
		line = strings.TrimRight(line, " \t\n\r\v\f")
	}
	switch {
	case tooLate(m) || line == "":
		return false
	case strings.Contains(line, "\r") || strings.Contains(line, "\n"):
		m.Raise(vm.EWarning, "Header may not contain more than a single header, new line detected")
		return false
	case strings.Contains(line, "\x00"):
		m.Raise(vm.EWarning, "Header may not contain NUL bytes")
		return false
	}
	r := ResponseOf(m)
	name, text, named := strings.Cut(line, ":")
	switch {
	case vm.EqualFold(name[:min(len(name), 5)], "http/"):
		_, status, _ := strings.Cut(line, " ")
		r.Code, r.StatusLine = cmp.Or(code, vm.ParseInt(status), 200), line
		return true
	case vm.EqualFold(name, "location") && code == 0 && r.Code/100 != 3 && r.Code != 201:
		code = 302
	case vm.EqualFold(name, "www-authenticate") && code == 0:
		code = 401
	case vm.EqualFold(name, "content-type"):
		charset := m.INI("default_charset")
		r.typed = true
		text = strings.TrimLeft(text, " ")
		if r.ContentType = cmp.Or(r.ContentType, text); strings.HasPrefix(text, "text/") && !strings.Contains(text, "charset=") && charset != "" {
			line = "Content-type: " + text + ";charset=" + charset
		}
	}
	if code != 0 && code != r.Code {
		r.Code, r.StatusLine = code, ""
	}
	if replace && named {
		r.remove(name)
	}
	if m.Config.SAPI != "cli" { // which has nowhere to send them
		m.Reserve(len(r.Headers) * len(line))
		r.Headers = append(r.Headers, line)
	}
	return true
}

//php:func header_remove(?string $name = null): void
func headerRemove(m *vm.VM, name vm.Opt[string]) {
	switch {
	case tooLate(m):
	case !name.Set:
		ResponseOf(m).Headers = nil
	case strings.Contains(name.Val, ":"):
		m.Raise(vm.EWarning, "Header to delete may not contain colon.")
	default:
		ResponseOf(m).remove(strings.TrimRight(name.Val, " \t\n\r"))
	}
}

//php:func headers_list(): array
func headersList(m *vm.VM) *value.Array {
	list := m.NewArray(0)
	for _, line := range ResponseOf(m).Headers {
		m.Append(list, m.Str(line))
	}
	return list
}

//php:func headers_sent(&$filename = null, &$line = null): bool
func headersSent(m *vm.VM, file, line *value.Ref) (bool, error) {
	o := m.Output()
	if file == nil && line == nil {
		return o.Started, nil
	}
	return o.Started, cmp.Or(m.SetRef(line, value.Int(o.StartedAt.Line)), m.SetRef(file, m.Str(o.StartedAt.File)))
}

//php:func header_register_callback(callable $callback): bool
func headerRegisterCallback(m *vm.VM, c *vm.Callable) bool {
	r := ResponseOf(m)
	if m.Output().Started {
		return true
	}
	r.Close(m)
	r.beforeSend = c.Keep()
	m.Output().SendHeaders = func(m *vm.VM) { _ = m.Discard(m.Call(r.beforeSend)) }
	return true
}

//php:func http_response_code(int $response_code = 0): int|bool
func httpResponseCode(m *vm.VM, code int64) value.Value {
	r := ResponseOf(m)
	old := r.Code
	switch {
	case code == 0:
	case m.Output().Started:
		m.Warn("Cannot set response code - headers already sent%s", startedAt(m, ""))
		return value.False
	case r.StatusLine != "":
		m.Warn("Calling http_response_code() after header('HTTP/...') has no effect")
		fallthrough
	default:
		r.Code = code
	}
	if old == 0 {
		return value.Bool(code != 0)
	}
	return value.Int(old)
}
