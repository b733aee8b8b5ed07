package stream

import (
	"encoding/base64"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/url"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// dataWrapper opens the URLs of RFC 2397.
type dataWrapper struct{}

type dataStream struct {
	temp
	parameters [][2]string
	base64     bool
}

func (dataWrapper) Label() string { return "RFC2397" }

func (dataWrapper) Open(m *vm.VM, r *Opening) (*Stream, error) {
	rest, ok := strings.CutPrefix(r.Path, "data:")
	if !ok {
		return nil, ErrFailed
	}
	header, body, ok := strings.Cut(strings.TrimPrefix(rest, "//"), ",")
	if !ok {
		return nil, Reason("rfc2397: no comma in URL")
	}
	d := &dataStream{}
	if err := d.parseHeader(strings.Clone(header)); err != nil {
		return nil, err
	}
	if !d.base64 {
		body = unescape(m, body)
	} else if body, ok = decodeBase64(body); !ok {
		return nil, Reason("rfc2397: unable to decode")
	}
	d.memory = memory{data: m.NewString(body), readOnly: true}
	s := New(m, d, r.Mode, NoBuffer)
	m.SkipResourceID()
	return s, nil
}

func (d *dataStream) parseHeader(header string) error {
	parts := strings.Split(header, ";")
	switch {
	case strings.Contains(parts[0], "/"):
		d.parameters = append(d.parameters, [2]string{"mediatype", parts[0]})
	case header != "" && header != ";base64":
		return Reason("rfc2397: illegal media type")
	}
	for i, part := range parts[1:] {
		name, text, ok := strings.Cut(part, "=")
		switch {
		case !ok && (part != "base64" || i != len(parts)-2):
			return Reason("rfc2397: illegal parameter")
		case !ok:
			d.base64 = true
		case name != "mediatype":
			d.parameters = append(d.parameters, [2]string{name, text})
		}
	}
	return nil
}

// decodeBase64 allows blanks and missing padding.
func decodeBase64(text string) (string, bool) {
	text = strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "").Replace(text)
	encoding := base64.RawStdEncoding
	if strings.HasSuffix(text, "=") {
		encoding = base64.StdEncoding
	}
	data, err := encoding.DecodeString(text)
	return value.ViewBytes(data), err == nil
}

func unescape(m *vm.VM, text string) string {
	decoded := url.Decode(m, text, true)
	defer m.ReleaseString(decoded)
	return decoded.String()
}

func (*dataStream) Kind() string { return "RFC2397" }

func (*dataStream) Write(s *Stream, p []byte) int { return ReadOnly{}.Write(s, p) }

func (d *dataStream) Describe(s *Stream, meta *value.Array) {
	for _, p := range d.parameters {
		s.VM.SetStr(meta, p[0], s.VM.Str(p[1]))
	}
	s.VM.SetStr(meta, "base64", value.Bool(d.base64))
}
