package text

import (
	"math"
	"math/bits"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// replacer does str_replace or str_ireplace, and counts the matches.
type replacer struct {
	m     *vm.VM
	fold  bool
	count int
}

// one takes s and gives it with each from, which is not empty, replaced.
func (r *replacer) one(s *value.String, from, to string) *value.String {
	r.m.CheckTime()
	text := s.View()
	i := index(text, from, r.fold)
	if i < 0 {
		return s
	}
	if len(from) == 1 && len(to) == 1 && !r.fold {
		return r.oneByte(s, i, from[0], to[0])
	}
	// The size of the result needs the number of matches. The first ones are
	// remembered, so that a short text is searched only once.
	var gaps [32]int
	n, rest := 0, text
	for ; i >= 0 && n < len(gaps); i = index(rest, from, r.fold) {
		gaps[n], rest = i, rest[i+len(from):]
		n++
	}
	size, growth := len(text), len(to)-len(from)
	switch {
	case i < 0:
		size += n * growth
	case growth > 0:
		size = sizeOf(r.m, n+countMatches(rest, from, r.fold), growth, size)
	}
	out := r.m.AllocString(size)
	b := out.Bytes()[:0]
	for _, gap := range gaps[:n] {
		b, text = append(append(b, text[:gap]...), to...), text[gap+len(from):]
	}
	for ; i >= 0; i = index(text, from, r.fold) {
		b, text = append(append(b, text[:i]...), to...), text[i+len(from):]
		n++
	}
	out.Truncate(len(append(b, text...)))
	r.count += n
	r.m.ReleaseString(s)
	return out
}

// oneByte is one for single bytes, the first of which is at i.
func (r *replacer) oneByte(s *value.String, i int, from, to byte) *value.String {
	text := s.View()
	out := r.m.AllocString(len(text))
	b := out.Bytes()
	for copy(b, text); i < len(text); i += 8 {
		for found := bytescan.Places(text, i, from); found != 0; found &= found - 1 {
			b[i+bits.TrailingZeros64(found)/8] = to
			r.count++
		}
	}
	r.m.ReleaseString(s)
	return out
}

// all takes s and applies each search to it in turn.
func (r *replacer) all(s *value.String, search, replace value.Value) *value.String {
	if search.IsString() {
		if search.Str().Len() == 0 {
			return s
		}
		return r.one(s, search.View(), replace.View())
	}
	searches, replacements := series{source: search}, series{source: replace}
	for v := searches.next(value.Undef); !v.IsUndef() && s.Len() > 0; v = searches.next(value.Undef) {
		next := replacements.next(value.EmptyString().Value())
		if v.IsString() && next.IsString() {
			if v.Str().Len() > 0 {
				s = r.one(s, v.View(), next.View())
			}
			continue
		}
		next.Retain()
		from, to := r.m.ToString(v), r.m.ToString(next)
		if from.Len() > 0 {
			s = r.one(s, from.View(), to.View())
		}
		r.m.ReleaseString(from)
		r.m.ReleaseString(to)
		r.m.Release(next)
	}
	return s
}

// series reads an argument that is either one value for all uses, or an array
// with one for each.
type series struct {
	source value.Value
	pos    int
}

// next lends a value, which is fallback once an array has run out.
func (s *series) next(fallback value.Value) value.Value {
	if !s.source.IsArray() {
		return s.source
	}
	a := s.source.Arr()
	if s.pos = a.Seek(s.pos); s.pos >= a.End() {
		return fallback
	}
	s.pos++
	return a.SlotAt(s.pos - 1).Deref()
}

func (r *replacer) run(search, replace, subject value.Value, count *value.Ref) (result value.Value, err error) {
	m := r.m
	switch {
	case search.IsString() && replace.IsArray():
		return value.Undef, m.ArgError("TypeError", 2, "must be of type string when argument #1 ($search) is a string")
	case subject.IsString():
		result = r.all(subject.Str().Retain(), search, replace).Value()
	default:
		a := m.NewArray(subject.Arr().Len())
		for key, v := range subject.Arr().All() {
			m.Set(a, key, r.all(m.ToString(v), search, replace).Value())
		}
		result = a.Value()
	}
	if count != nil {
		_ = m.SetRef(count, value.Int(r.count)) // a failure stays pending, and the VM drops the result
	}
	return result, nil
}

//php:func str_replace(array|string $search, array|string $replace, array|string $subject, &$count = null): array|string
func strReplace(m *vm.VM, search, replace, subject value.Value, count *value.Ref) (value.Value, error) {
	r := replacer{m: m}
	return r.run(search, replace, subject, count)
}

//php:func str_ireplace(array|string $search, array|string $replace, array|string $subject, &$count = null): array|string
func strIreplace(m *vm.VM, search, replace, subject value.Value, count *value.Ref) (value.Value, error) {
	r := replacer{m: m, fold: true}
	return r.run(search, replace, subject, count)
}

// splice borrows with, and converts it to a string.
func splice(m *vm.VM, s string, with value.Value, offset, length int64) value.Value {
	start, end := window(len(s), offset, length)
	middle := m.ToString(with)
	out := m.AllocString(len(s) - (end - start) + middle.Len())
	b := out.Bytes()
	copy(b, s[:start])
	copy(b[start+copy(b[start:], middle.View()):], s[end:])
	m.ReleaseString(middle)
	return out.Value()
}

//php:func substr_replace(array|string $string, array|string $replace, array|int $offset, array|int|null $length = null): array|string
//php:pure
func substrReplace(m *vm.VM, subject, replace, offset, length value.Value) (value.Value, error) {
	empty, whole := value.EmptyString().Value(), value.Int(int64(math.MaxInt64))
	if length.IsNull() {
		length = whole
	}
	if subject.IsString() && replace.IsString() && offset.IsInt() && length.IsInt() {
		return splice(m, subject.View(), replace, offset.Int(), length.Int()), nil
	}
	replacements, offsets, lengths := series{source: replace}, series{source: offset}, series{source: length}
	if subject.IsString() {
		for i, v := range [...]value.Value{offset, length} {
			if v.IsArray() {
				return value.Undef, m.ArgError("TypeError", 3+i, "cannot be an array when working on a single string")
			}
		}
		return splice(m, subject.View(), replacements.next(empty), offset.Int(), length.Int()), nil
	}
	a := m.NewArray(subject.Arr().Len())
	for key, v := range subject.Arr().All() {
		s := m.ToString(v)
		from := m.ToInt(offsets.next(value.Int(0)))
		n := m.ToInt(lengths.next(whole))
		m.Set(a, key, splice(m, s.View(), replacements.next(empty), from, n))
		m.ReleaseString(s)
	}
	return a.Value(), nil
}
