package web

import (
	"cmp"
	"fmt"
	"io"
	"mime/multipart"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/ext/standard/url"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

const (
	encodedForm   = "application/x-www-form-urlencoded"
	multipartForm = "multipart/form-data"
)

// form reads a request's body.
type form struct {
	m             *vm.VM
	state         *state
	complain      func(message string)
	fields, files *value.Array

	maxBody, maxFile, maxFiles, maxFields, maxParts, maxDepth int64

	fieldCount, fileCount int64
	formLimit             int64 // MAX_FILE_SIZE
}

func newForm(m *vm.VM, s *state, setting func(name string) string) *form {
	limit := func(name string) int64 {
		n, _ := vm.ParseQuantity(setting(name))
		return n
	}
	f := &form{
		m: m, state: s, fields: m.NewArray(0), files: m.NewArray(0),
		maxBody: limit("post_max_size"), maxFile: limit("upload_max_filesize"), maxFiles: limit("max_file_uploads"),
		maxFields: limit("max_input_vars"), maxParts: limit("max_multipart_body_parts"), maxDepth: limit("max_input_nesting_level"),
	}
	if f.maxParts < 0 {
		f.maxParts = f.maxFiles + f.maxFields
	}
	return f
}

func mediaType(contentType string) string {
	return vm.Lower(contentType[:strings.IndexAny(contentType+";", ";, ")])
}

func (f *form) parse() {
	r := &f.state.request
	if r.Body == nil {
		return
	}
	body := io.NewSectionReader(r.Body, 0, r.Body.Size())
	switch kind := mediaType(r.ContentType); {
	case f.maxBody > 0 && body.Size() > f.maxBody:
		f.complain(fmt.Sprintf("POST Content-Length of %d bytes exceeds the limit of %d bytes", body.Size(), f.maxBody))
	case kind == encodedForm:
		text := f.readAll(body)
		f.parseEncoded(text.View())
		f.m.ReleaseString(text)
	case kind == multipartForm:
		if boundary, _ := parameter(r.ContentType, "boundary"); boundary == "" {
			f.complain("Missing boundary in multipart/form-data POST data")
		} else {
			f.parseParts(multipart.NewReader(body, boundary))
			r.Body = nil // as in PHP, it can be read once
			stream.SetInput(f.m, nil)
		}
	}
}

// readAll gives what comes before the end, or before an error.
func (f *form) readAll(r io.Reader) *value.String {
	text := f.m.NewBuilder(0)
	for {
		const step = 4096
		before := text.Len()
		n, err := r.Read(text.Extend(step))
		if text.Truncate(before + n); err != nil {
			return text.Finish()
		}
	}
}

func tooManyVariables(limit int64) string {
	return fmt.Sprintf("Input variables exceeded %d. To increase the limit change max_input_vars in php.ini.", limit)
}

// addField takes text, and reports whether the limit left room for it.
func (f *form) addField(name string, text *value.String) bool {
	if f.fieldCount++; f.fieldCount <= f.maxFields {
		url.AddVariable(f.m, f.fields, name, text.Value(), f.maxDepth)
		return true
	}
	if f.m.ReleaseString(text); f.fieldCount == f.maxFields+1 {
		f.complain(tooManyVariables(f.maxFields))
	}
	return false
}

func (f *form) parseEncoded(body string) {
	for pair := range strings.SplitSeq(body, "&") {
		key, text, _ := strings.Cut(pair, "=")
		name := url.Decode(f.m, key, true)
		room := pair == "" || f.addField(name.View(), url.Decode(f.m, text, true))
		if f.m.ReleaseString(name); !room {
			return
		}
	}
}

func (f *form) parseParts(parts *multipart.Reader) {
	for count := int64(1); f.m.Err() == nil; count++ {
		part, err := parts.NextRawPart()
		if err != nil {
			return
		}
		if count > f.maxParts {
			f.complain(fmt.Sprintf("Multipart body parts limit exceeded %d. To increase the limit change max_multipart_body_parts in php.ini.", f.maxParts))
			return
		}
		disposition := part.Header.Get("Content-Disposition")
		name, named := parameter(disposition, "name")
		switch filename, isFile := parameter(disposition, "filename"); {
		case isFile:
			f.addFile(name, filename, part)
		case named:
			text := f.readAll(part)
			if vm.EqualFold(name, "MAX_FILE_SIZE") {
				f.formLimit = vm.ParseInt(text.View())
			}
			f.addField(name, text)
		case disposition != "":
			f.complain("File Upload Mime headers garbled")
			return
		}
	}
}

// parameter finds a header's parameter. Unlike package mime, it takes all that
// browsers send, such as the backslashes of a Windows path.
func parameter(header, name string) (text string, found bool) {
	for _, rest, more := strings.Cut(header, ";"); more; _, rest, more = strings.Cut(rest, ";") {
		end := strings.IndexAny(rest, "=;")
		if end < 0 || rest[end] == ';' {
			continue
		}
		key := strings.TrimSpace(rest[:end])
		if text, rest = cutWord(strings.TrimLeft(rest[end+1:], " \t")); vm.EqualFold(key, name) {
			return text, true
		}
	}
	return "", false
}

func cutWord(s string) (word, rest string) {
	if !strings.HasPrefix(s, `"`) && !strings.HasPrefix(s, "'") {
		end := strings.IndexAny(s+";", "; \t")
		return s[:end], s[end:]
	}
	var out []byte
	for i := 1; i < len(s); i++ {
		if s[i] == s[0] {
			return string(out), s[i+1:]
		}
		if s[i] == '\\' && i+1 < len(s) && (s[i+1] == s[0] || s[i+1] == '\\') {
			i++
		}
		out = append(out, s[i])
	}
	return string(out), ""
}

//php:func request_parse_body(?array $options = null): array
func requestParseBody(m *vm.VM, options *value.Array) (*value.Array, error) {
	limits, err := readLimits(m, options)
	if err != nil {
		return nil, err
	}
	s := states.Get(m)
	refuse := func(message string) {
		if m.Err() == nil {
			_ = m.Throw("RequestParseBodyException", "%s", message)
		}
	}
	if s.request.ContentType == "" {
		refuse("Request does not provide a content type")
	} else if kind := mediaType(s.request.ContentType); kind != encodedForm && kind != multipartForm {
		refuse(`Content-Type "` + s.request.ContentType + `" is not supported`)
	}
	if m.Err() != nil {
		return nil, m.Err()
	}
	f := newForm(m, s, func(name string) string { return cmp.Or(limits[name], m.INI(name)) })
	f.complain = refuse
	f.parse()
	return m.NewList(f.fields.Value(), f.files.Value()), nil
}

func readLimits(m *vm.VM, options *value.Array) (map[string]string, error) {
	limits := map[string]string{}
	for key, v := range cmp.Or(options, value.EmptyArray()).All() {
		if !key.IsString() {
			return nil, m.Throw("ValueError", "Invalid integer key in $options argument")
		}
		switch name := vm.Lower(key.View()); name {
		case "":
			return nil, m.Throw("ValueError", "Invalid empty string key in $options argument")
		case "max_file_uploads", "max_input_vars", "max_multipart_body_parts", "post_max_size", "upload_max_filesize":
			if !v.Is(value.TagInt | value.TagString) {
				return nil, m.Throw("ValueError", "Invalid %s value in $options argument", vm.ValueName(v))
			}
			limits[name] = m.GoString(v)
			if _, problem := vm.ParseQuantity(limits[name]); problem != "" {
				m.Raise(vm.EWarning, "%s", problem)
			}
		default:
			return nil, m.Throw("ValueError", `Invalid key "%s" in $options argument`, key.View())
		}
	}
	return limits, m.Err()
}
