package text

import (
	"math/bits"
	"strings"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func explode(string $separator, string $string, int $limit = PHP_INT_MAX): array
//php:pure
//php:returns list<string>
func explode(m *vm.VM, separator string, s *value.String, limit int64) (*value.Array, error) {
	if separator == "" {
		return nil, m.ValueError(1, "must not be empty")
	}
	text, n := s.View(), 1
	switch {
	case limit < 0:
		if n += countMatches(text, separator, false) + int(limit); n <= 0 {
			return value.EmptyArray(), nil
		}
	case limit > int64(len(text)):
		n += countMatches(text, separator, false)
	default: // a small limit must not cost a scan of the whole text
		for rest, found := text, true; int64(n) < limit && found; {
			if _, rest, found = strings.Cut(rest, separator); found {
				n++
			}
		}
	}
	a, slots := m.AllocList(n)
	if len(separator) == 1 && limit >= 0 && len(text) < 32*n { // pieces too short to repay a call each
		i, start := 0, 0
		for block := 0; i < n-1; block += 8 {
			for found := bytescan.Places(text, block, separator[0]); found != 0 && i < n-1; found &= found - 1 {
				end := block + bits.TrailingZeros64(found)/8
				slots[i], start = m.Str(text[start:end]), end+1
				i++
			}
		}
		slots[i] = part(m, s, text[start:]).Value()
		return a, nil
	}
	for i := range slots {
		if i == n-1 && limit >= 0 {
			slots[i] = part(m, s, text).Value()
			break
		}
		end := bytescan.Index(text, separator)
		slots[i], text = m.Str(text[:end]), text[end+len(separator):]
	}
	return a, nil
}

//php:func implode(array|string $separator, ?array $array = null): string
//php:alias join
func implode(m *vm.VM, first value.Value, a *value.Array) (*value.String, error) {
	separator := ""
	switch {
	case a == nil && first.IsArray():
		a = first.Arr()
	case a == nil:
		return nil, m.Throw("TypeError", "%s(): If argument #1 ($separator) is of type string, argument #2 ($array) must be of type array, null given", m.ActiveName())
	case first.IsArray():
		return nil, m.TypeError(1, "string", first)
	default:
		separator = first.View()
	}
	if list, ok := a.Vector(); ok && len(list) > 0 {
		if s := joinStrings(m, list, separator); s != nil {
			return s, nil
		}
	}
	out, between := m.NewBuilder(min(a.Len()*(len(separator)+6), 1<<20)), ""
	for v := range a.Values() {
		if len(between) == 1 {
			out.AddByte(between[0])
		} else {
			out.Add(between)
		}
		if between = separator; v.IsInt() {
			out.AddInt(v.Int())
		} else {
			addValue(m, &out, v)
		}
	}
	return out.Finish(), nil
}

// addValue appends v, which is not a reference, as a string.
func addValue(m *vm.VM, out *value.Builder, v value.Value) {
	switch v.Tag() {
	case value.TagString:
		out.Add(v.View())
	case value.TagInt:
		out.AddInt(v.Int())
	default:
		s := m.ToString(v)
		out.Add(s.View())
		m.ReleaseString(s)
	}
}

// joinStrings gives nil unless every element is a string.
func joinStrings(m *vm.VM, list []value.Value, separator string) *value.String {
	size := len(separator) * (len(list) - 1)
	for _, v := range list {
		if !v.IsString() {
			return nil
		}
		size += v.Str().Len()
	}
	if len(list) == 1 {
		return list[0].Str().Retain()
	}
	s := m.AllocString(size)
	b := s.Bytes()
	n := copy(b, list[0].View())
	for _, v := range list[1:] {
		if len(separator) == 1 {
			b[n] = separator[0]
		} else if separator != "" {
			copy(b[n:], separator)
		}
		n += len(separator)
		n += copy(b[n:], v.View())
	}
	return s
}

//php:func str_split(string $string, int $length = 1): array
//php:pure
//php:quiet
//php:returns list<string>
func strSplit(m *vm.VM, s string, length int64) (*value.Array, error) {
	if length < 1 {
		return nil, m.ValueError(2, "must be greater than 0")
	}
	if s == "" {
		return value.EmptyArray(), nil
	}
	a, slots := m.AllocList((len(s)-1)/int(length) + 1)
	for i := range slots {
		m.CheckTime()
		n := min(int(length), len(s))
		slots[i], s = m.Str(s[:n]), s[n:]
	}
	return a, nil
}

//php:func chunk_split(string $string, int $length = 76, string $separator = "\r\n"): string
//php:pure
func chunkSplit(m *vm.VM, s string, length int64, separator string) (*value.String, error) {
	if length < 1 {
		return nil, m.ValueError(2, "must be greater than 0")
	}
	chunks := max(len(s)-1, 0)/int(length) + 1
	out := m.AllocString(sizeOf(m, chunks, len(separator), len(s)))
	b := out.Bytes()[:0]
	for range chunks {
		n := min(int(length), len(s))
		b, s = append(append(b, s[:n]...), separator...), s[n:]
	}
	return out, nil
}

// tokenizer is what strtok has yet to read.
type tokenizer struct {
	text *value.String
	pos  int
}

var tokenizerKey vm.Key[tokenizer]

func (t *tokenizer) Close(m *vm.VM) {
	if t.text != nil {
		m.ReleaseString(t.text)
	}
	*t = tokenizer{}
}

//php:func strtok(string $string, ?string $token = null): string|false
func strtok(m *vm.VM, s *value.String, list vm.Opt[string]) *value.String {
	t := tokenizerKey.Get(m)
	if list.Set {
		t.Close(m)
		t.text = s.Retain()
	}
	if t.text == nil {
		m.Warn("Both arguments must be provided when starting tokenization")
		return nil
	}
	text, separators := t.text.View(), list.Or(s.View())
	if t.pos >= len(text) {
		return nil
	}
	start := t.pos + span(text[t.pos:], separators)
	if start == len(text) {
		t.Close(m)
		return nil
	}
	end := start + until(text[start:], separators)
	t.pos = end + 1
	return part(m, t.text, text[start:end])
}

var wordLetters = bytescan.Set{
	'A': 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
	'a': 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
}

//php:func str_word_count(string $string, int $format = 0, ?string $characters = null): array|int
//php:pure
func strWordCount(m *vm.VM, s string, format int64, extra vm.Opt[string]) (value.Value, error) {
	if format < 0 || format > 2 {
		return value.Undef, m.ValueError(2, "must be a valid format value")
	}
	set, pos := wordLetters, 0
	if s != "" {
		addRanges(m, &set, extra.Val)
		if (s[0] == '\'' || s[0] == '-') && !set.Has(s[0]) {
			pos = 1
		}
		if s[len(s)-1] == '-' && !set.Has('-') {
			s = s[:max(pos, len(s)-1)]
		}
	}
	set['\''], set['-'] = 1, 1
	if format == 0 {
		n, before := 0, byte(0)
		for _, c := range value.BytesOf(s[pos:]) {
			n, before = n+int(set[c]&^before), set[c]
		}
		return value.Int(n), nil
	}
	words := m.NewArray(0)
	for pos += set.Until(s[pos:]); pos < len(s); pos += set.Until(s[pos:]) {
		m.CheckTime()
		key, n := pos, set.Span(s[pos:])
		if format == 1 {
			key = words.Len()
		}
		m.SetInt(words, int64(key), m.Str(s[pos:pos+n]))
		pos += n
	}
	return words.Value(), nil
}
