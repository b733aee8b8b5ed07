package mbstring

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/charset"
	"github.com/tusker-php/tusker/internal/regex"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:ini
var settings = []vm.Setting{
	{Name: "mbstring.language", Default: "neutral", Apply: applyLanguage},
	{Name: "mbstring.detect_order", Unset: true, Apply: applyDetectOrder},
	{Name: "mbstring.http_input", Unset: true, Apply: applyInput},
	{Name: "mbstring.http_output", Unset: true, Apply: applyOutput},
	{Name: "mbstring.internal_encoding", Unset: true, Apply: applyInternal},
	{Name: "mbstring.substitute_character", Unset: true, Apply: applySubstitute},
	{Name: "mbstring.encoding_translation", Default: "0", Access: vm.AccessPerDir | vm.AccessSystem},
	{Name: "mbstring.http_output_conv_mimetypes", Default: `^(text/|application/xhtml\+xml)`, Apply: applyMIMETypes},
	{Name: "mbstring.strict_detection", Default: "0"},
	{Name: "mbstring.regex_stack_limit", Default: "100000"},
	{Name: "mbstring.regex_retry_limit", Default: "1000000"},
}

type language struct {
	name, code, alias         string
	mailCharset, header, body string
	detect                    string
}

var languages = [...]language{
	{"neutral", "neutral", "", "UTF-8", "BASE64", "BASE64", "ASCII UTF-8"},
	{"uni", "uni", "universal", "UTF-8", "BASE64", "BASE64", "ASCII UTF-8"},
	{"English", "en", "", "ISO-8859-1", "Quoted-Printable", "8bit", "ASCII UTF-8"},
	{"German", "de", "Deutsch", "ISO-8859-15", "Quoted-Printable", "8bit", "ASCII UTF-8"},
	{"Russian", "ru", "", "KOI8-R", "Quoted-Printable", "8bit", "ASCII UTF-8 KOI8-R Windows-1251 CP866"},
	{"Korean", "ko", "", "ISO-2022-KR", "BASE64", "7bit", "ASCII UTF-8 EUC-KR UHC"},
	{"Japanese", "ja", "", "ISO-2022-JP", "BASE64", "7bit", "ASCII JIS UTF-8 EUC-JP SJIS"},
	{"Simplified Chinese", "zh-cn", "", "HZ", "BASE64", "7bit", "ASCII UTF-8 EUC-CN CP936"},
	{"Traditional Chinese", "zh-tw", "", "BIG-5", "BASE64", "8bit", "ASCII UTF-8 EUC-TW BIG-5"},
	{"Armenian", "hy", "", "ArmSCII-8", "Quoted-Printable", "8bit", "ASCII UTF-8 ArmSCII-8"},
	{"Turkish", "tr", "", "ISO-8859-9", "Quoted-Printable", "8bit", "ASCII UTF-8 Windows-1254 ISO-8859-9"},
	{"Ukrainian", "ua", "", "KOI8-U", "Quoted-Printable", "8bit", "ASCII UTF-8 KOI8-U"},
}

func (l *language) detectOrder() (list []encoding) {
	for name := range strings.FieldsSeq(l.detect) {
		list = append(list, charset.Lookup(name))
	}
	return list
}

func applyLanguage(m *vm.VM, name string) bool {
	i := slices.IndexFunc(languages[:], func(l language) bool {
		return name != "" && (vm.EqualFold(name, l.name) || vm.EqualFold(name, l.code) || vm.EqualFold(name, l.alias))
	})
	rawState(m).language = &languages[max(i, 0)]
	return i >= 0
}

func (st *state) listSetting(text string) []encoding {
	list, unknown := st.parseList(text)
	if unknown != "" {
		st.m.Warn("INI setting contains invalid encoding %s", unknown)
	}
	return list
}

func applyDetectOrder(m *vm.VM, text string) bool {
	st := rawState(m)
	list := st.listSetting(text)
	if list != nil {
		st.detectOrder = list
	}
	return list != nil
}

func applyInput(m *vm.VM, text string) bool {
	m.Deprecate("Use of mbstring.http_input is deprecated")
	st := rawState(m)
	if st.inputSet = text != ""; text == "pass" {
		st.input = nil
	} else if list := st.listSetting(text); list != nil {
		st.input = list
	}
	return true
}

func applyOutput(m *vm.VM, name string) bool {
	m.Deprecate("Use of mbstring.http_output is deprecated")
	st, e := rawState(m), charset.Lookup(name)
	if e == nil && name != "" && name != "pass" {
		return false
	}
	st.output, st.outputChosen = e, name != ""
	return true
}

func applyInternal(m *vm.VM, name string) bool {
	m.Deprecate("Use of mbstring.internal_encoding is deprecated")
	st, e := rawState(m), charset.Lookup(name)
	if st.internalChosen = name != ""; e == nil && name != "" {
		m.Warn(`Unknown encoding "%s" in ini setting`, name)
	}
	st.setInternal(cmp.Or(e, charset.UTF8))
	return true
}

var substitutionModes = [...]string{charset.SubstituteNone: "none", charset.SubstituteLong: "long", charset.SubstituteEntity: "entity"}

func substitutionMode(name string) charset.SubstitutionMode {
	i := slices.IndexFunc(substitutionModes[:], func(mode string) bool { return vm.EqualFold(mode, name) })
	return charset.SubstitutionMode(max(i, 0))
}

func applySubstitute(m *vm.VM, text string) bool {
	st := rawState(m)
	st.substitution.Mode = substitutionMode(text)
	if code, err := strconv.ParseInt(text, 0, 32); err == nil {
		st.substitution.Char = rune(code)
	}
	return true
}

func compileMIMETypes(pattern string) (*regex.Regexp, error) {
	return regex.Compile(strings.TrimSpace(pattern), regex.Caseless)
}

func applyMIMETypes(m *vm.VM, pattern string) bool {
	_, err := compileMIMETypes(pattern)
	if fault, ok := err.(*regex.SyntaxError); ok {
		m.Warn("%s (offset=%d): %s", pattern, fault.Offset, fault.Message)
	}
	return err == nil
}

//php:func mb_language(?string $language = null): string|bool
func setLanguage(m *vm.VM, name vm.Opt[string]) (value.Value, error) {
	st := stateOf(m)
	if !name.Set {
		return value.Literal(st.language.name), nil
	}
	st.detectOrder = st.currentOrder() // only "auto" follows a change of language
	if !m.SetINI("mbstring.language", name.Val) {
		return value.False, m.ValueError(1, `must be a valid language, "%s" given`, name.Val)
	}
	return value.True, nil
}

//php:func mb_internal_encoding(?string $encoding = null): string|bool
func internalEncoding(m *vm.VM, name vm.Opt[string]) (value.Value, error) {
	st := stateOf(m)
	if !name.Set {
		return m.Str(st.internal.Name), nil
	}
	e, err := lookup(m, 1, name.Val)
	if err == nil {
		st.internal, st.internalChosen = e, true
	}
	return value.True, err
}

func nameOrPass(e encoding) value.Value {
	if e == nil {
		return value.Literal("pass")
	}
	return value.Literal(e.Name)
}

//php:func mb_http_output(?string $encoding = null): string|bool
func httpOutput(m *vm.VM, name vm.Opt[string]) (value.Value, error) {
	st := stateOf(m)
	if !name.Set {
		return nameOrPass(st.output), nil
	}
	if strings.Contains(name.Val, "\x00") {
		return value.False, m.ValueError(1, "must not contain any null bytes")
	}
	var e encoding
	if name.Val != "pass" {
		var err error
		if e, err = lookup(m, 1, name.Val); err != nil {
			return value.False, err
		}
	}
	st.output, st.outputChosen = e, true
	return value.True, nil
}

//php:func mb_http_input(?string $type = null): array|string|false
func httpInput(m *vm.VM, kind vm.Opt[string]) (value.Value, error) {
	st := stateOf(m)
	input := st.input
	if input == nil {
		input = []encoding{nil}
	}
	var names []value.Value
	for _, e := range input {
		names = append(names, nameOrPass(e))
	}
	switch strings.ToUpper(kind.Val) {
	case "G", "P", "C", "S":
		return value.False, nil
	case "I":
		return m.NewList(names...).Value(), nil
	case "L":
		text := ""
		for _, name := range names {
			text += "," + name.View()
		}
		return m.Str(text[1:]), nil
	}
	switch {
	case kind.Set:
		return value.False, m.ValueError(1, `must be one of "G", "P", "C", "S", "I", or "L"`)
	case st.parsedAs == nil:
		return value.False, nil
	}
	return nameOrPass(st.parsedAs), nil
}

func (st *state) currentOrder() []encoding {
	if st.detectOrder == nil {
		st.detectOrder = st.language.detectOrder()
	}
	return st.detectOrder
}

//php:func mb_detect_order(array|string|null $encoding = null): array|bool
func detectOrder(m *vm.VM, names value.Value) (value.Value, error) {
	st := stateOf(m)
	if names.IsNull() {
		return nameList(m, st.currentOrder()).Value(), nil
	}
	list, err := st.listArgument(1, names)
	if err == nil {
		st.detectOrder = list
	}
	return value.True, err
}

//php:func mb_substitute_character(string|int|null $substitute_character = null): string|int|bool
func substituteCharacter(m *vm.VM, v value.Value) (value.Value, error) {
	current := &stateOf(m).substitution
	switch {
	case v.IsNull() && current.Mode == charset.SubstituteChar:
		return value.Int(current.Char), nil
	case v.IsNull():
		return value.Literal(substitutionModes[current.Mode]), nil
	case v.IsString() && substitutionMode(v.View()) == charset.SubstituteChar:
		return value.False, m.ValueError(1, `must be "none", "long", "entity" or a valid codepoint`)
	case v.IsString():
		current.Mode = substitutionMode(v.View())
	case v.Int() < 0 || v.Int() > utf8.MaxRune || !utf8.ValidRune(rune(v.Int())):
		return value.False, m.ValueError(1, "is not a valid codepoint")
	default:
		*current = charset.Substitution{Char: rune(v.Int())}
	}
	return value.True, nil
}

//php:func mb_get_info(string $type = "all"): array|string|int|false|null
func getInfo(m *vm.VM, kind string) value.Value {
	st, info := stateOf(m), m.NewMap(13)
	addSwitch := func(name string) {
		text := "Off"
		if m.INIBool("mbstring." + name) {
			text = "On"
		}
		m.SetStr(info, name, value.Literal(text))
	}
	m.SetStr(info, "internal_encoding", nameOrPass(st.internal))
	if st.parsedAs != nil {
		m.SetStr(info, "http_input", nameOrPass(st.parsedAs))
	}
	m.SetStr(info, "http_output", nameOrPass(st.output))
	m.SetStr(info, "http_output_conv_mimetypes", m.Str(m.INI("mbstring.http_output_conv_mimetypes")))
	m.SetStr(info, "mail_charset", value.Literal(st.language.mailCharset))
	m.SetStr(info, "mail_header_encoding", value.Literal(st.language.header))
	m.SetStr(info, "mail_body_encoding", value.Literal(st.language.body))
	m.SetStr(info, "illegal_chars", value.Int(st.illegalChars))
	addSwitch("encoding_translation")
	m.SetStr(info, "language", value.Literal(st.language.name))
	m.SetStr(info, "detect_order", nameList(m, st.currentOrder()).Value())
	substitute, _ := substituteCharacter(m, value.Null)
	m.SetStr(info, "substitute_character", substitute)
	addSwitch("strict_detection")
	if kind = strings.ToLower(kind); kind == "all" {
		return info.Value()
	}
	defer m.ReleaseArray(info)
	switch item := info.GetStr(kind); {
	case item.Exists():
		return item.Retain()
	case kind == "http_input":
		return value.Null
	}
	m.Warn("argument #1 ($type) must be a valid type")
	return value.False
}
