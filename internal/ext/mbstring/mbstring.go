// Package mbstring is PHP's functions for multibyte text, over the encodings in internal/charset.
//
//php:extension mbstring
package mbstring

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/charset"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

type encoding = *charset.Encoding

// state is what a request keeps. Get it with stateOf.
type state struct {
	m        *vm.VM
	settings int // m.SettingChanges when the settings were last read

	// Each of these follows PHP's general settings until it is chosen.
	internal, output                       encoding // output is nil for "pass"
	input                                  []encoding
	internalChosen, outputChosen, inputSet bool

	language     *language
	detectOrder  []encoding // nil for the language's
	substitution charset.Substitution
	illegalChars int
	parsedAs     encoding // by mb_parse_str
	handler      outputHandler
	regex        regexState

	lastName string // the last encoding that an argument named
	lastList parsedList
	last     encoding
	cursor   cursor
	runes    [2][]rune
	bytes    []byte
}

var stateKey vm.Key[state]

// rawState is for the settings' own handlers.
func rawState(m *vm.VM) *state {
	st := stateKey.Get(m)
	if st.m == nil {
		st.m, st.settings, st.language, st.substitution.Char = m, -1, &languages[0], '?'
		st.regex.options = defaultRegexOptions
	}
	return st
}

func stateOf(m *vm.VM) *state {
	st := rawState(m)
	if st.settings != m.SettingChanges() {
		st.followSettings()
	}
	return st
}

func (st *state) Close(m *vm.VM) {
	st.cursor.forget(m)
	st.regex.forgetSubject(m)
}

// generalEncoding reads a setting such as internal_encoding, which default_charset stands behind.
func (st *state) generalEncoding(setting string) string {
	return cmp.Or(st.m.INI(setting), st.m.INI("default_charset"), "UTF-8")
}

func (st *state) followSettings() {
	st.settings = st.m.SettingChanges()
	if !st.internalChosen {
		st.setInternal(cmp.Or(charset.Lookup(st.generalEncoding("internal_encoding")), charset.UTF8))
	}
	if !st.outputChosen {
		st.output = charset.Lookup(st.generalEncoding("output_encoding"))
	}
	if !st.inputSet {
		st.input, _ = st.parseList(st.generalEncoding("input_encoding"))
	}
}

// setInternal sets the internal encoding as a setting does, which is also the default for patterns.
func (st *state) setInternal(e encoding) {
	if e != st.internal {
		st.internal, st.regex.encoding = e, cmp.Or(findRegexEncoding(e.Name), charset.UTF8)
	}
}

// begin gives the state, and the encoding that argument n names.
func begin(m *vm.VM, n int, name vm.Opt[string]) (*state, encoding, error) {
	st := stateOf(m)
	if !name.Set {
		return st, st.internal, nil
	}
	e, err := st.named(n, name.Val)
	return st, e, err
}

func (st *state) named(n int, name string) (encoding, error) {
	if st.last != nil && (name == st.lastName || vm.EqualFold(name, st.lastName)) {
		return st.last, nil
	}
	e, err := lookup(st.m, n, name)
	if err != nil {
		return nil, err
	}
	switch e.Name {
	case "BASE64":
		st.m.Deprecate("Handling Base64 via mbstring is deprecated; use base64_encode/base64_decode instead")
	case "Quoted-Printable":
		st.m.Deprecate("Handling QPrint via mbstring is deprecated; use quoted_printable_encode/quoted_printable_decode instead")
	case "HTML-ENTITIES":
		st.m.Deprecate("Handling HTML entities via mbstring is deprecated; use htmlspecialchars, htmlentities, or mb_encode_numericentity/mb_decode_numericentity instead")
	case "UUENCODE":
		st.m.Deprecate("Handling Uuencode via mbstring is deprecated; use convert_uuencode/convert_uudecode instead")
	}
	if st.last, st.lastName = e, e.Name; !vm.EqualFold(name, e.Name) {
		st.lastName = strings.Clone(name)
	}
	return e, nil
}

func lookup(m *vm.VM, n int, name string) (encoding, error) {
	name, _, _ = strings.Cut(name, "\x00")
	if e := charset.Lookup(name); e != nil {
		return e, nil
	}
	return nil, m.ValueError(n, `must be a valid encoding, "%s" given`, name)
}

// parseList reads names separated by commas. If one is unknown it returns that, quoted.
func (st *state) parseList(text string) (list []encoding, unknown string) {
	if len(text) > 2 && text[0] == '"' && text[len(text)-1] == '"' {
		text = text[1 : len(text)-1]
	}
	if text == "" {
		return nil, ""
	}
	names := strings.Split(text, ",")
	for i, name := range names {
		names[i] = cmp.Or(strings.Trim(name, " \t"), "auto")
	}
	return st.resolveList(names)
}

func (st *state) resolveList(names []string) (list []encoding, unknown string) {
	auto := false
	for _, name := range names {
		if e := charset.Lookup(name); e != nil {
			list = append(list, e)
		} else if !vm.EqualFold(name, "auto") {
			return nil, `"` + name + `"`
		} else if !auto {
			list, auto = append(list, st.language.detectOrder()...), true
		}
	}
	return list, ""
}

// listArgument reads argument n, which is a string or an array of names.
func (st *state) listArgument(n int, v value.Value) ([]encoding, error) {
	var list []encoding
	var unknown string
	literal := v.Is(value.TagString|value.TagArray) && v.RefCount() < 0
	if literal && v == st.lastList.literal && st.language == st.lastList.language {
		return st.lastList.encodings, nil
	}
	reports := st.m.Diagnostics()
	if v.IsString() {
		list, unknown = st.parseList(v.View())
	} else {
		list, unknown = st.resolveList(st.m.GoStrings(v.Arr()))
	}
	switch {
	case unknown != "":
		return nil, st.m.ValueError(n, "contains invalid encoding %s", unknown)
	case len(list) == 0:
		return nil, st.m.ValueError(n, "must specify at least one encoding")
	case literal && st.m.Diagnostics() == reports:
		st.lastList = parsedList{v, st.language, slices.Clip(list)}
	}
	return list, st.m.Err()
}

func nameList(m *vm.VM, list []encoding) *value.Array {
	a := m.NewArray(len(list))
	for _, e := range list {
		m.Append(a, value.Literal(e.Name))
	}
	return a
}

//php:func mb_list_encodings(): array
func listEncodings(m *vm.VM) *value.Array { return nameList(m, slices.Collect(charset.All())) }

//php:func mb_encoding_aliases(string $encoding): array
func encodingAliases(m *vm.VM, name string) (*value.Array, error) {
	e, err := stateOf(m).named(1, name)
	if err != nil {
		return nil, err
	}
	a := m.NewArray(0)
	for _, alias := range e.Aliases() {
		m.Append(a, m.Str(alias))
	}
	return a, nil
}

//php:func mb_preferred_mime_name(string $encoding): string|false
func preferredMIMEName(m *vm.VM, name string) (*value.String, error) {
	e, err := lookup(m, 1, name)
	if err != nil {
		return nil, err
	}
	if e.MIME == "" {
		m.Warn(`No MIME preferred name corresponding to "%s"`, name)
		return nil, nil
	}
	return m.NewString(e.MIME), nil
}

// parsedList is what a literal list of encodings meant.
type parsedList struct {
	literal   value.Value
	language  *language
	encodings []encoding
}
