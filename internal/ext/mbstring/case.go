package mbstring

import (
	"math"

	"github.com/tusker-php/tusker/internal/charset"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	MB_CASE_UPPER        = 0
	MB_CASE_LOWER        = 1
	MB_CASE_TITLE        = 2
	MB_CASE_FOLD         = 3
	MB_CASE_UPPER_SIMPLE = 4
	MB_CASE_LOWER_SIMPLE = 5
	MB_CASE_TITLE_SIMPLE = 6
	MB_CASE_FOLD_SIMPLE  = 7
)

// appendCase appends s, which is in the encoding e, in another case.
func (st *state) appendCase(dst []byte, s string, e encoding, w charset.Encoder, mode charset.CaseMode) []byte {
	if st.m.Reserve(len(s)); len(s) > keptBuffer {
		own := apart(dst, len(s))
		return vm.ComputeOn(st.m, s, func(s string) []byte { return recase(own, s, e, w, mode, new([2][]rune)) })
	}
	return recase(dst, s, e, w, mode, &st.runes)
}

func recase(dst []byte, s string, e encoding, w charset.Encoder, mode charset.CaseMode, buffers *[2][]rune) []byte {
	if e.KeepsASCII() && mode&3 != charset.Title && charset.ASCIIPrefix(s) == len(s) { // spares loading the table
		dst = append(dst, s...)
		for i := len(dst) - len(s); i < len(dst); i++ {
			dst[i] = charset.ASCIICase(dst[i], mode)
		}
		return dst
	}
	letters := charset.LoadLetters()
	if e == charset.UTF8 {
		if out, ok := letters.AppendCaseUTF8(dst, s, mode); ok {
			return out
		}
	}
	text := keep(&buffers[0], e.Decode(room(buffers[0], len(s)), s))
	text = letters.AppendCase(room(buffers[1], len(s)), text, mode, e.Name == "ISO-8859-9")
	return w.Finish(w.Append(dst, keep(&buffers[1], text)))
}

func changeCase(m *vm.VM, s string, mode charset.CaseMode, arg int, name vm.Opt[string]) (*value.String, error) {
	st, e, err := begin(m, arg, name)
	if err != nil {
		return nil, err
	}
	if mode < charset.Upper || mode > charset.FoldSimple {
		return nil, m.ValueError(2, "must be one of the MB_CASE_* constants")
	}
	return st.result(st.appendCase(st.bytes[:0], s, e, st.encoder(e), mode)), nil
}

//php:func mb_convert_case(string $string, int $mode, ?string $encoding = null): string
func convertCase(m *vm.VM, s string, mode int64, name vm.Opt[string]) (*value.String, error) {
	return changeCase(m, s, charset.CaseMode(mode), 3, name)
}

//php:func mb_strtoupper(string $string, ?string $encoding = null): string
func toUpper(m *vm.VM, s string, name vm.Opt[string]) (*value.String, error) {
	return changeCase(m, s, charset.Upper, 2, name)
}

//php:func mb_strtolower(string $string, ?string $encoding = null): string
func toLower(m *vm.VM, s string, name vm.Opt[string]) (*value.String, error) {
	return changeCase(m, s, charset.Lower, 2, name)
}

func changeFirst(m *vm.VM, s *value.String, mode charset.CaseMode, name vm.Opt[string]) (*value.String, error) {
	st, e, err := begin(m, 2, name)
	if err != nil {
		return nil, err
	}
	first, rest := st.substring(e, s, 0, 1), st.substring(e, s, 1, math.MaxInt)
	defer m.ReleaseString(first)
	defer m.ReleaseString(rest)
	changed := st.appendCase(st.bytes[:0], first.View(), e, st.encoder(e), mode)
	if string(changed) == first.View() {
		return s.Retain(), nil
	}
	return st.result(append(changed, rest.View()...)), nil
}

//php:func mb_ucfirst(string $string, ?string $encoding = null): string
func upperFirst(m *vm.VM, s *value.String, name vm.Opt[string]) (*value.String, error) {
	return changeFirst(m, s, charset.Title, name)
}

//php:func mb_lcfirst(string $string, ?string $encoding = null): string
func lowerFirst(m *vm.VM, s *value.String, name vm.Opt[string]) (*value.String, error) {
	return changeFirst(m, s, charset.Lower, name)
}
