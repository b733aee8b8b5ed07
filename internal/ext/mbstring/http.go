package mbstring

import (
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/url"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func mb_parse_str(string $string, &$result): bool
func parseStr(m *vm.VM, query string, result *value.Ref) (bool, error) {
	st, separators := stateOf(m), m.INI("arg_separator.input")
	query, _, _ = strings.Cut(query, "\x00")
	var texts []string // names and values in turn
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		name, text, _ := strings.Cut(pair, "=")
		for _, encoded := range [...]string{name, text} {
			decoded := url.Decode(m, encoded, true)
			defer m.ReleaseString(decoded)
			texts = append(texts, decoded.View())
		}
	}
	st.parsedAs = nil
	if limit := m.INIInt("max_input_vars"); int64(len(texts)/2) > limit {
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
