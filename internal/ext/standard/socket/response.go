//go:build unix

package socket

import (
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// response is what the wrapper needs of a response's head.
type response struct {
	statusLine, location string
	status, length       int64
	chunked              bool
}

func statusOf(line string) int64 { return vm.ParseInt(line[min(len("HTTP/1.1 "), len(line)):]) }

// readLines reads header lines up to the empty one, and joins those that are folded.
func readLines(s *stream.Stream, budget *int) (lines []string, err error) {
	for {
		line := s.Line(*budget)
		if *budget -= len(line); *budget == 0 {
			return nil, stream.Reason("HTTP invalid response format (headers are too long)!")
		}
		text := strings.Clone(strings.Trim(line, " \t\r\n"))
		switch folded := line != "" && (line[0] == ' ' || line[0] == '\t'); {
		case folded && len(lines) == 0:
			return nil, stream.Reason("HTTP invalid response format (folding header at the start)!")
		case folded:
			lines[len(lines)-1] += strings.TrimRight(" "+text, " ")
		case text == "":
			return lines, nil
		default:
			lines = append(lines, text)
		}
	}
}

func (x *exchange) readHead(s *stream.Stream) (r response, err error) {
	var lines []string
	for budget := maxHeaderBytes; r.statusLine == "" || r.status/100 == 1 && r.status != 101; {
		if r.statusLine = strings.Clone(s.Line(budget)); r.statusLine == "" {
			return r, stream.Reason("HTTP request failed!")
		}
		budget -= len(r.statusLine)
		r.status = statusOf(r.statusLine)
		if lines, err = readLines(s, &budget); err != nil {
			return r, err
		}
	}
	if r.status == 403 {
		x.notify(stream.STREAM_NOTIFY_AUTH_RESULT, stream.STREAM_NOTIFY_SEVERITY_ERR, r.statusLine, r.status, 0)
	} else if r.status >= 400 {
		x.notify(stream.STREAM_NOTIFY_FAILURE, stream.STREAM_NOTIFY_SEVERITY_ERR, r.statusLine, r.status, 0)
	}
	x.headers = append(x.headers, strings.TrimRight(r.statusLine, " \r\n"))
	for _, line := range lines {
		name, text, ok := strings.Cut(line, ":")
		if !ok {
			return r, stream.Reason("HTTP invalid response format (no colon in header line)!")
		} else if strings.ContainsAny(name, " \t") {
			return r, stream.Reason("HTTP invalid response format (space in header name)!")
		}
		switch text = strings.TrimLeft(text, " \t"); vm.Lower(name) {
		case "location":
			r.location = text
		case "content-type":
			x.notify(stream.STREAM_NOTIFY_MIME_TYPE_IS, 0, text, 0, 0)
		case "content-length":
			r.length = vm.ParseInt(text)
			x.notify(stream.STREAM_NOTIFY_FILE_SIZE_IS, 0, line, 0, r.length)
		case "transfer-encoding":
			if r.chunked = vm.EqualFold(text, "chunked") && x.decodes && x.flag("auto_decode", true); r.chunked {
				continue
			}
		}
		x.headers = append(x.headers, line)
	}
	return r, nil
}

//php:func http_get_last_response_headers(): ?array
func lastResponseHeaders(m *vm.VM) *value.Array {
	if headers := lastResponses.Get(m).headers; headers.IsArray() {
		return headers.Arr().Retain()
	}
	return nil
}

//php:func http_clear_last_response_headers(): void
func clearLastResponseHeaders(m *vm.VM) { lastResponses.Get(m).Close(m) }

//php:func get_headers(string $url, bool $associative = false, $context = null): array|false
func getHeaders(m *vm.VM, address vm.Path, associative bool, r *value.Resource) (*value.Array, error) {
	c, err := stream.ContextArg(m, r)
	if err != nil {
		return nil, err
	}
	if w, _ := stream.Locate(m, address, 0); w == (stream.Plain{}) && address != "" {
		m.Warn("This function may only be used against URLs")
		return nil, nil
	}
	s := stream.Open(m, address, "r", headersOnly, c)
	if s == nil {
		return nil, nil
	}
	defer s.Release()
	if !s.Data.IsArray() {
		return nil, nil
	} else if !associative {
		return s.Data.Arr().Retain(), nil
	}
	headers := m.NewMap(0)
	for line := range s.Data.Arr().Values() {
		name, text, ok := strings.Cut(line.View(), ":")
		switch text, earlier := strings.TrimSpace(text), headers.GetStr(name); {
		case !ok:
			m.Append(headers, line.Retain())
		case earlier.IsUndef():
			m.SetStr(headers, name, m.Str(text))
		case earlier.IsArray():
			m.Append(earlier.Arr(), m.Str(text))
		default:
			m.SetStr(headers, name, m.NewList(earlier.Retain(), m.Str(text)).Value())
		}
	}
	return headers, nil
}
