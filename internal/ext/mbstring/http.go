package mbstring

import (
	"cmp"
	"strings"

	"github.com/tusker-php/tusker/internal/charset"
	"github.com/tusker-php/tusker/internal/ext/standard/output"
	"github.com/tusker-php/tusker/internal/ext/standard/url"
	"github.com/tusker-php/tusker/internal/regex"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func mb_parse_str(string $string, &$result): bool
func parseStr(m *vm.VM, query string, result *value.Ref) (bool, error) {
	st, separators := stateOf(m), m.INI("arg_separator.input")
	query, _, _ = strings.Cut(query, "\x00")
	var texts []string // names and values in turn
	limit := m.INIInt("max_input_vars")
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if int64(len(texts)/2) > limit {
			break
		}
		name, text, _ := strings.Cut(pair, "=")
		for _, encoded := range [...]string{name, text} {
			decoded := url.Decode(m, encoded, true)
			defer m.ReleaseString(decoded)
			texts = append(texts, decoded.View())
		}
	}
	st.parsedAs = nil
	if int64(len(texts)/2) > limit {
		m.Warn("Input variables exceeded %d. To increase the limit change max_input_vars in php.ini.", limit)
		texts = nil
	}
	if texts != nil && st.input != nil {
		if st.parsedAs = st.source(texts, st.input); st.parsedAs == nil {
			m.Warn("Unable to detect encoding")
		}
	}
	convert := m.NewString
	if from := st.parsedAs; from != nil {
		convert = func(s string) *value.String { return st.convert(s, from, st.internal) }
	}
	variables, depth := m.NewArray(0), m.INIInt("max_input_nesting_level")
	for i := 0; i < len(texts); i += 2 {
		name := convert(texts[i])
		url.AddVariable(m, variables, name.View(), convert(texts[i+1]).Value(), depth)
		m.ReleaseString(name)
	}
	return texts != nil, m.SetRef(result, variables.Value())
}

// outputHandler is the state of mb_output_handler between pieces of one buffer.
type outputHandler struct {
	converting bool
	encoder    charset.Encoder
	unfinished string // the start of a character that the next piece ends
}

//php:func mb_output_handler(string $string, int $status): string
func handleOutput(m *vm.VM, s *value.String, status int64) *value.String {
	st := stateOf(m)
	h := &st.handler
	if st.output != nil && status&output.PHP_OUTPUT_HANDLER_START != 0 {
		*h = outputHandler{converting: announceCharset(m, st.output)}
	}
	if st.output == nil || !h.converting {
		return s.Retain()
	}
	text, last := h.unfinished+s.View(), status&output.PHP_OUTPUT_HANDLER_FINAL != 0
	if h.unfinished = ""; !last && !st.internal.HasState() {
		end := len(text) - st.internal.Unfinished(text)
		text, h.unfinished = text[:end], strings.Clone(text[end:])
	}
	if h.encoder.To != st.output {
		h.encoder = charset.Encoder{To: st.output}
	}
	h.encoder.Substitution, h.encoder.Errors = st.substitution, 0
	out := h.encoder.Append(st.bytes[:0], st.decode(st.internal, text))
	if st.illegalChars += h.encoder.Errors; last {
		out, h.converting = h.encoder.Finish(out), false
	}
	return st.result(out)
}

// announceCharset names the encoding in the Content-Type header, unless that is of a type that is not to be converted.
func announceCharset(m *vm.VM, e encoding) bool {
	mimeType := output.ResponseOf(m).ContentType
	if mimeType == "" {
		mimeType = cmp.Or(m.INI("default_mimetype"), "text/html")
	} else if re, err := compileMIMETypes(m.INI("mbstring.http_output_conv_mimetypes")); err != nil || new(regex.Matcher).Find(re, mimeType, 0, 0) != regex.Matched {
		return false
	}
	if mimeType, _, _ = strings.Cut(mimeType, ";"); e.MIME != "" && !m.Output().Started {
		output.AddHeader(m, "Content-Type: "+mimeType+"; charset="+e.MIME, true, 0)
	}
	return true
}
