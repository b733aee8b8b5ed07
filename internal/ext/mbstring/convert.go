package mbstring

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/charset"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// detect gives the candidate that texts are most likely in, or nil.
func detect(m *vm.VM, texts []string, candidates []encoding, strict bool) encoding {
	const listed = 79 // the order of mb_list_encodings is no preference of the caller's
	ordered := len(candidates) != listed
	if slices.ContainsFunc(candidates, holdsBytes) {
		candidates = slices.DeleteFunc(slices.Clone(candidates), holdsBytes)
	}
	if len(candidates) == 1 && strict {
		if slices.ContainsFunc(texts, func(s string) bool { return !measure(m, candidates[0], s, encoding.Valid) }) {
			return nil
		}
		return candidates[0]
	}
	return charset.Detect(texts, candidates, strict, ordered, m.CheckTime)
}

func holdsBytes(e encoding) bool { return e.IsTransfer() || e.Name == "7bit" || e == charset.Bytes }

// source gives the only candidate, or else detects.
func (st *state) source(texts []string, candidates []encoding) encoding {
	if len(candidates) == 1 {
		return candidates[0]
	}
	return detect(st.m, texts, candidates, st.m.INIBool("mbstring.strict_detection"))
}

//php:func mb_detect_encoding(string $string, array|string|null $encodings = null, bool $strict = false): string|false
func detectEncoding(m *vm.VM, s string, names value.Value, strict bool) (*value.String, error) {
	st := stateOf(m)
	candidates := st.currentOrder()
	if !names.IsNull() {
		var err error
		if candidates, err = st.listArgument(2, names); err != nil {
			return nil, err
		}
	}
	if m.NumArgs() < 3 {
		strict = m.INIBool("mbstring.strict_detection")
	}
	if e := detect(m, []string{s}, candidates, strict); e != nil {
		return m.NewString(e.Name), nil
	}
	return nil, nil
}

//php:func mb_convert_encoding(array|string $string, string $to_encoding, array|string|null $from_encoding = null): array|string|false
func convertEncoding(m *vm.VM, input value.Value, toName string, fromNames value.Value) (value.Value, error) {
	st := stateOf(m)
	to, err := st.named(2, toName)
	from := []encoding{st.internal}
	if err == nil && !fromNames.IsNull() {
		from, err = st.listArgument(3, fromNames)
	}
	if err != nil {
		return value.False, err
	}
	if result := st.convertValue(input, from, to); result.Exists() {
		return result, nil
	}
	return value.False, nil
}

// convertValue gives Undef for what is left out of the result.
func (st *state) convertValue(v value.Value, from []encoding, to encoding) value.Value {
	switch m := st.m; {
	case v.IsString():
		if e := st.source([]string{v.View()}, from); e != nil {
			return st.convert(v.View(), e, to).Value()
		}
		m.Warn("Unable to detect character encoding")
	case v.IsArray():
		return st.convertArray(v.Arr(), from, to).Value()
	case v.Is(value.TagObject | value.TagResource):
		m.Warn("Object is not supported")
	default:
		return v
	}
	return value.Undef
}

// within runs visit on an array or object, and reports false if that is already being visited.
func within(m *vm.VM, v value.Value, visit func()) bool {
	if v.IsArray() && !v.Arr().Enter() || v.IsObject() && !vm.EnterObject(v.Obj(), vm.GuardWalk) {
		return false
	}
	if v.Retain(); m.Descend() == nil {
		visit()
		m.Ascend()
	}
	if v.IsArray() {
		v.Arr().Leave()
	} else {
		vm.LeaveObject(v.Obj(), vm.GuardWalk)
	}
	m.Release(v)
	return true
}

func (st *state) convertArray(a *value.Array, from []encoding, to encoding) *value.Array {
	m := st.m
	result := m.NewArray(0)
	entered := within(m, a.Value(), func() {
		for key, v := range a.All() {
			if key = st.convertValue(key, from, to); !key.Exists() {
				continue
			}
			stored := key
			if key.IsString() {
				stored = key.Str().Key()
			}
			if v = st.convertValue(v, from, to); v.Exists() && result.Find(stored) == nil {
				m.Set(result, stored, v)
			} else {
				m.Release(v)
			}
			m.Release(key)
		}
	})
	if !entered {
		m.Warn("Cannot convert recursively referenced values")
	}
	return result
}

// eachString visits the slots below slot that hold strings, and reports false on meeting a cycle.
// With write, it makes the arrays on the way writable.
func eachString(m *vm.VM, slot *value.Value, write bool, visit func(*value.Value)) bool {
	target, acyclic := slot.Target(), true
	each := func(a *value.Array) {
		for _, element := range a.Entries() {
			acyclic = acyclic && eachString(m, element, write, visit)
		}
	}
	switch {
	case target.IsString():
		visit(slot)
	case target.IsArray():
		if write {
			m.Writable(target)
		}
		return within(m, *target, func() { each(target.Arr()) }) && acyclic
	case target.IsObject():
		o := target.Obj()
		return within(m, *target, func() {
			for _, p := range vm.ClassOf(o).Layout {
				if p.Index < 0 {
					continue
				}
				slot := o.Slot(p.Index)
				if write && slot.IsRef() && slot.Deref().IsString() {
					m.UnbindType(*slot, p)
				}
				acyclic = acyclic && eachString(m, slot, write, visit)
			}
			if o.Dynamic() != nil {
				each(m.WritableDynamic(o))
			}
		}) && acyclic
	}
	return true
}

//php:func mb_convert_variables(string $to_encoding, array|string $from_encoding, mixed &$var, mixed &...$vars): string|false
func convertVariables(m *vm.VM, toName string, fromNames value.Value, first *value.Ref, rest []value.Value) (*value.String, error) {
	st := stateOf(m)
	to, err := st.named(1, toName)
	if err != nil {
		return nil, err
	}
	candidates, err := st.listArgument(2, fromNames)
	if err != nil {
		return nil, err
	}
	variables := append([]value.Value{first.Value()}, rest...)
	var texts []string
	for _, v := range variables {
		if !eachString(m, v.Target(), false, func(slot *value.Value) { texts = append(texts, slot.Deref().View()) }) {
			m.Warn("Cannot handle recursive references")
			return nil, nil
		}
	}
	from := st.source(texts, candidates)
	if from == nil {
		m.Warn("Unable to detect encoding")
		return nil, nil
	}
	for _, v := range variables {
		eachString(m, v.Target(), true, func(slot *value.Value) {
			m.Store(slot, st.convert(slot.Deref().View(), from, to).Value()) // ends a reference, whose text is so converted once
		})
	}
	return m.NewString(from.Name), nil
}

//php:func mb_scrub(string $string, ?string $encoding = null): string
func scrub(m *vm.VM, s *value.String, name vm.Opt[string]) (*value.String, error) {
	st, e, err := begin(m, 2, name)
	if err != nil {
		return nil, err
	}
	if e == charset.UTF8 && e.Valid(s.View()) {
		return s.Retain(), nil
	}
	return st.convert(s.View(), e, e), nil
}

//php:func mb_check_encoding(array|string|null $value = null, ?string $encoding = null): bool
func checkEncoding(m *vm.VM, v value.Value, name vm.Opt[string]) (bool, error) {
	st, e, err := begin(m, 2, name)
	if err != nil {
		return false, err
	}
	if v.IsNull() {
		m.Deprecate("Calling mb_check_encoding() without argument is deprecated")
		return st.illegalChars == 0, nil
	}
	return isValid(m, e, v), nil
}

func isValid(m *vm.VM, e encoding, v value.Value) bool {
	if v.IsString() && e == charset.UTF8 {
		return v.Str().IsUTF8(charset.ValidUTF8)
	}
	if !v.IsArray() {
		return v.IsString() && measure(m, e, v.View(), encoding.Valid) || !v.Is(value.TagString|value.TagObject|value.TagResource)
	}
	valid := true
	if !within(m, v, func() {
		for key, element := range v.Arr().All() {
			valid = isValid(m, e, key) && isValid(m, e, element) && valid
		}
	}) {
		m.Warn("Cannot not handle circular references")
		return false
	}
	return valid
}

// beginSingle is begin for the functions of one character, which refuse encodings that shift.
func beginSingle(m *vm.VM, name vm.Opt[string]) (*state, encoding, error) {
	st, e, err := begin(m, 2, name)
	if err == nil && e.HasState() && e.Name != "HZ" && !strings.HasSuffix(e.Name, "-KR") {
		err = m.Throw("ValueError", `%s() does not support the "%s" encoding`, m.ActiveName(), e.Name)
	}
	return st, e, err
}

//php:func mb_ord(string $string, ?string $encoding = null): int|false
func ord(m *vm.VM, s string, name vm.Opt[string]) (value.Value, error) {
	if s == "" {
		return value.False, m.ValueError(1, "must not be empty")
	}
	st, e, err := beginSingle(m, name)
	if err != nil {
		return value.False, err
	}
	r := charset.Bad
	if e == charset.UTF8 {
		r, _ = charset.DecodeUTF8(s)
	} else if text := st.decode(e, s[:min(len(s), 32)]); len(text) > 0 {
		r = text[0]
	}
	if r == charset.Bad {
		return value.False, nil
	}
	return value.Int(uint32(r)), nil
}

//php:func mb_chr(int $codepoint, ?string $encoding = null): string|false
func chr(m *vm.VM, code int64, name vm.Opt[string]) (*value.String, error) {
	st, e, err := beginSingle(m, name)
	if err != nil || code < 0 || code > utf8.MaxRune || e.IsUTF8() && !utf8.ValidRune(rune(code)) {
		return nil, err
	}
	w := st.encoder(e)
	if bytes, rest := w.Encodable(st.bytes[:0], append(st.chunkBuffer()[:0], rune(code))); len(rest) == 0 {
		return st.result(w.Finish(bytes)), nil
	}
	return nil, nil
}
