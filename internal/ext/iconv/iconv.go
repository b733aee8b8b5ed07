// Package iconv is PHP's iconv functions, over the encodings in internal/charset and more of one byte.
//
//php:extension iconv
package iconv

import (
	"cmp"
	"math"
	"strings"

	"github.com/tusker-php/tusker/internal/charset"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const string
const (
	ICONV_IMPL    = "glibc"
	ICONV_VERSION = "1.18"
)

//php:ini
var settings = []vm.Setting{
	{Name: "iconv.input_encoding", Apply: func(m *vm.VM, name string) bool { return applyEncoding(m, "input", name) }},
	{Name: "iconv.output_encoding", Apply: func(m *vm.VM, name string) bool { return applyEncoding(m, "output", name) }},
	{Name: "iconv.internal_encoding", Apply: func(m *vm.VM, name string) bool { return applyEncoding(m, "internal", name) }},
}

const maxNameLength = 64

func applyEncoding(m *vm.VM, kind, name string) bool {
	if len(name) < maxNameLength {
		m.Deprecate("Use of iconv.%s_encoding is deprecated", kind)
	}
	return len(name) < maxNameLength
}

var encodingSettings = [...]string{"input_encoding", "output_encoding", "internal_encoding"}

func currentEncoding(m *vm.VM, setting string) string {
	return cmp.Or(m.INI("iconv."+setting), m.INI(setting), m.INI("default_charset"), "UTF-8")
}

func orInternal(m *vm.VM, name vm.Opt[string]) string {
	if name.Set {
		return name.Val
	}
	return currentEncoding(m, "internal_encoding")
}

func nameFits(m *vm.VM, name string) bool {
	if len(name) >= maxNameLength {
		m.Warn("Encoding parameter exceeds the maximum allowed length of %d characters", maxNameLength)
	}
	return len(name) < maxNameLength
}

//php:func iconv_set_encoding(string $type, string $encoding): bool
func setEncoding(m *vm.VM, setting, name string) bool {
	return nameFits(m, name) && m.SetINI("iconv."+strings.ToLower(setting), name)
}

//php:func iconv_get_encoding(string $type = "all"): array|string|false
func getEncoding(m *vm.VM, wanted string) value.Value {
	if vm.EqualFold(wanted, "all") {
		all := m.NewMap(len(encodingSettings))
		for _, setting := range encodingSettings {
			m.SetStr(all, setting, m.Str(currentEncoding(m, setting)))
		}
		return all.Value()
	}
	for _, setting := range encodingSettings {
		if vm.EqualFold(wanted, setting) {
			return m.Str(currentEncoding(m, setting))
		}
	}
	return value.False
}

// fault is why a conversion failed.
type fault uint8

const (
	none fault = iota
	wrongEncoding
	illegalCharacter
	incompleteCharacter
	malformed
	tooBig
)

// report raises the fault, if any, and tells whether there was none.
func (f fault) report(m *vm.VM, from, to string) bool {
	switch f {
	case wrongEncoding:
		m.Warn(`Wrong encoding, conversion from "%s" to "%s" is not allowed`, from, to)
	case illegalCharacter:
		m.Notice("Detected an illegal character in input string")
	case incompleteCharacter:
		m.Notice("Detected an incomplete multibyte character in input string")
	case malformed:
		m.Warn("Malformed string")
	case tooBig:
		m.Warn("Buffer length exceeded")
	}
	return f == none
}

// convertAll lets limits end the script during a long conversion.
func convertAll(m *vm.VM, s, from, to string) ([]byte, fault) {
	if len(s) <= vm.LongText {
		return convert(nil, s, from, to)
	}
	var f fault
	own := [...]string{m.CopyText(s), strings.Clone(from), strings.Clone(to)}
	out := vm.Compute(m, func() (out []byte) {
		out, f = convert(nil, own[0], own[1], own[2])
		return out
	})
	return out, f
}

//php:func iconv(string $from_encoding, string $to_encoding, string $string): string|false
func iconv(m *vm.VM, from, to, s string) *value.String {
	if !nameFits(m, from) || !nameFits(m, to) {
		return nil
	}
	m.Reserve(len(s))
	out, f := convertAll(m, s, from, to)
	if !f.report(m, from, to) {
		return nil
	}
	return m.NewString(value.ViewBytes(out))
}

// characters decodes s for the functions that count characters, or reports why it cannot.
func characters(m *vm.VM, s, name string) ([]rune, bool) {
	if !nameFits(m, name) {
		return nil, false
	}
	m.Reserve(len(s))
	text, f := decode(s, charset.LookupIconv(name), false)
	return text, f.report(m, name, "UCS-4LE")
}

//php:func iconv_strlen(string $string, ?string $encoding = null): int|false
func strlen(m *vm.VM, s string, name vm.Opt[string]) value.Value {
	if text, ok := characters(m, s, orInternal(m, name)); ok {
		return value.Int(len(text))
	}
	return value.False
}

//php:func iconv_substr(string $string, int $offset, ?int $length = null, ?string $encoding = null): string|false
func substr(m *vm.VM, s string, offset int64, length vm.Opt[int64], encoding vm.Opt[string]) *value.String {
	name := orInternal(m, encoding)
	text, ok := characters(m, s, name)
	if !ok {
		return nil
	}
	if offset < 0 {
		offset = max(offset+int64(len(text)), 0)
	}
	text = text[min(offset, int64(len(text))):]
	count := min(length.Or(math.MaxInt64), int64(len(text)))
	if count < 0 {
		count = max(count+int64(len(text)), 0)
	}
	w := newWriter(name)
	out, _ := w.append(nil, text[:count])
	return m.NewString(value.ViewBytes(w.Finish(out)))
}

// position searches the characters from offset on, and gives the index of the one that search finds.
func position(m *vm.VM, text []rune, offset int, needle, name string, search func(s, part string) int) value.Value {
	part, ok := characters(m, needle, name)
	rest := string(text[offset:])
	if at := search(rest, string(part)); ok && at >= 0 {
		return value.Int(offset + charset.CountStarts(rest[:at]))
	}
	return value.False
}

//php:func iconv_strpos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false
func strpos(m *vm.VM, haystack, needle string, offset int64, encoding vm.Opt[string]) (value.Value, error) {
	name := orInternal(m, encoding)
	text, ok := characters(m, haystack, name)
	if !ok {
		return value.False, nil
	}
	if offset < 0 {
		offset += int64(len(text))
	}
	if needle == "" && offset >= 0 {
		return value.False, nil
	}
	if offset < 0 || offset > int64(len(text)) {
		return value.False, m.ValueError(3, "must be contained in argument #1 ($haystack)")
	}
	return position(m, text, int(offset), needle, name, strings.Index), nil
}

//php:func iconv_strrpos(string $haystack, string $needle, ?string $encoding = null): int|false
func strrpos(m *vm.VM, haystack, needle string, encoding vm.Opt[string]) value.Value {
	if name := orInternal(m, encoding); needle != "" {
		if text, ok := characters(m, haystack, name); ok {
			return position(m, text, 0, needle, name, strings.LastIndex)
		}
	}
	return value.False
}
