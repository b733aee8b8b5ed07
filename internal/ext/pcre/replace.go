package pcre

import (
	"strings"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// replacer is one call of a replacing function.
type replacer struct {
	m           *vm.VM
	patterns    value.Value // a string or an array
	replacement value.Value // likewise, unless there is a callback
	callback    vm.Callable // if it has a Func
	flags       int64
	limit       uint64
	onlyChanged bool
	count       int
}

// Replace is preg_replace.
//
//php:func preg_replace(array|string $pattern, array|string $replacement, array|string $subject, int $limit = -1, &$count = null): array|string|null
func Replace(m *vm.VM, pattern, replacement, subject value.Value, limit int64, count *value.Ref) (value.Value, error) {
	r := replacer{m: m, patterns: pattern, replacement: replacement, limit: uint64(limit)}
	return r.run(subject, count)
}

//php:func preg_filter(array|string $pattern, array|string $replacement, array|string $subject, int $limit = -1, &$count = null): array|string|null
func filter(m *vm.VM, pattern, replacement, subject value.Value, limit int64, count *value.Ref) (value.Value, error) {
	r := replacer{m: m, patterns: pattern, replacement: replacement, limit: uint64(limit), onlyChanged: true}
	return r.run(subject, count)
}

//php:func preg_replace_callback(array|string $pattern, callable $callback, array|string $subject, int $limit = -1, &$count = null, int $flags = 0): array|string|null
func replaceCallback(m *vm.VM, pattern value.Value, callback *vm.Callable, subject value.Value, limit int64, count *value.Ref, flags int64) (value.Value, error) {
	r := replacer{m: m, patterns: pattern, callback: *callback, flags: flags, limit: uint64(limit)}
	return r.run(subject, count)
}

//php:func preg_replace_callback_array(array $pattern, array|string $subject, int $limit = -1, &$count = null, int $flags = 0): array|string|null
func replaceCallbackArray(m *vm.VM, patterns *value.Array, subject value.Value, limit int64, count *value.Ref, flags int64) (value.Value, error) {
	r := replacer{m: m, flags: flags, limit: uint64(limit)}
	subject.Retain()
	for pattern, v := range patterns.All() {
		result := value.Null
		v.Retain()
		if !pattern.IsString() {
			_ = m.ArgError("TypeError", 1, "must contain only string patterns as keys")
		} else if callback, problem := m.Resolve(v); problem != "" {
			_ = m.ArgError("TypeError", 1, "must contain only valid callbacks")
		} else {
			r.patterns, r.callback = pattern, callback
			result = r.subjects(subject)
		}
		m.Release(v)
		m.Release(subject)
		if subject = result; subject.IsNull() || m.Err() != nil {
			return subject, m.Err()
		}
	}
	return r.finish(subject, count)
}

func (r *replacer) run(subject value.Value, count *value.Ref) (value.Value, error) {
	if r.replacement.IsArray() && !r.patterns.IsArray() {
		return value.Null, r.m.ArgError("TypeError", 1, "must be of type array when argument #2 ($replacement) is an array, string given")
	}
	return r.finish(r.subjects(subject), count)
}

func (r *replacer) finish(result value.Value, count *value.Ref) (value.Value, error) {
	if count != nil {
		_ = r.m.SetRef(count, value.Int(r.count)) // the VM notices the exception, and releases the result
	}
	return result, nil
}

// subjects replaces in a string, or in each element of an array.
func (r *replacer) subjects(subject value.Value) value.Value {
	if subject.IsString() {
		if s := r.allPatterns(subject.Str().Retain()); s != nil {
			return s.Value()
		}
		return value.Null
	}
	result := r.m.NewArray(subject.Arr().Len())
	for key, v := range subject.Arr().All() {
		if s := r.allPatterns(r.m.ToString(v)); s != nil {
			r.m.Set(result, key, s.Value())
		}
	}
	return result.Value()
}

// allPatterns takes a subject and applies each pattern in turn. It gives nil after an error.
func (r *replacer) allPatterns(subject *value.String) *value.String {
	m, before := r.m, r.count
	if r.patterns.IsString() {
		replacement := ""
		if r.callback.Func == nil {
			replacement = r.replacement.View()
		}
		subject = r.onePattern(r.patterns.Str(), replacement, subject)
	} else {
		next := 0
		for v := range r.patterns.Arr().Values() {
			pattern, replacement := m.ToString(v), r.nextReplacement(&next)
			subject = r.onePattern(pattern, replacement.View(), subject)
			m.ReleaseString(pattern)
			if m.ReleaseString(replacement); subject == nil {
				break
			}
		}
	}
	if r.onlyChanged && r.count == before && subject != nil {
		m.ReleaseString(subject)
		return nil
	}
	return subject
}

func (r *replacer) nextReplacement(pos *int) *value.String {
	if r.replacement.IsString() {
		return r.replacement.Str().Retain()
	}
	if r.replacement.IsArray() {
		if a := r.replacement.Arr(); a.Seek(*pos) < a.End() {
			*pos = a.Seek(*pos) + 1
			return r.m.ToString(a.SlotAt(*pos - 1).Deref())
		}
	}
	return value.EmptyString()
}

// onePattern takes a subject and gives it with the matches replaced, or nil after an error.
func (r *replacer) onePattern(pattern *value.String, replacement string, subject *value.String) *value.String {
	m := r.m
	st := stateKey.Get(m)
	var p *Pattern
	if m.Err() == nil {
		p = st.compile(m, pattern)
	}
	var result *value.String
	if p != nil && r.limit == 0 {
		st.lastError = PREG_NO_ERROR
		return subject
	}
	if p != nil {
		var s scan
		if s.begin(m, st, p, subject, 0); s.next() {
			result = r.rewrite(&s, replacement)
		} else if !s.failed() {
			return subject
		}
	}
	m.ReleaseString(subject)
	return result
}

// rewrite replaces the match that s is at, and those that follow.
func (r *replacer) rewrite(s *scan, replacement string) *value.String {
	b := r.m.NewBuilder(len(s.text) + len(replacement))
	plain := strings.IndexByte(replacement, '$') < 0 && strings.IndexByte(replacement, '\\') < 0
	last, nestedError := 0, PREG_NO_ERROR
	for left, found := r.limit, true; found; found = left > 0 && s.next() {
		b.Add(s.text[last:s.start])
		last, left = s.end, left-1
		r.count++
		switch {
		case r.callback.Func != nil:
			if !r.addCallbackResult(&b, s) {
				b.Discard()
				return nil
			}
			nestedError, s.lastError = s.lastError, PREG_NO_ERROR
		case plain:
			b.Add(replacement)
		default:
			s.expand(&b, replacement)
		}
	}
	if s.failed() {
		b.Discard()
		return nil
	}
	s.lastError = nestedError
	b.Add(s.text[last:])
	return b.Finish()
}

func (r *replacer) addCallbackResult(b *value.Builder, s *scan) bool {
	m := r.m
	groups := s.groups(r.flags)
	result, err := m.Call(&r.callback, groups.Value())
	if m.ReleaseArray(groups); err != nil {
		return false
	}
	text := m.ToString(result)
	b.Add(text.View())
	m.ReleaseString(text)
	m.Release(result)
	return m.Err() == nil
}

// expand adds a replacement in which \n, $n and ${n} stand for groups, and \\ and \$ for \ and $.
func (s *scan) expand(b *value.Builder, text string) {
	for i := 0; i < len(text); i++ {
		c := text[i]
		if (c == '\\' || c == '$') && i+1 < len(text) {
			if next := text[i+1]; c == '\\' && (next == '\\' || next == '$') {
				c, i = next, i+1
			} else if group, size := groupReference(text[i:]); size > 0 {
				if i += size - 1; group < s.pattern.re.Groups() {
					if start, end := s.matcher.Group(group); start < end {
						b.Add(s.text[start:end])
					}
				}
				continue
			}
		}
		b.AddByte(c)
	}
}

// groupReference reads the reference that text starts with; its size is 0 if there is none.
func groupReference(text string) (group, size int) {
	first := 1
	if text[:2] == "${" {
		first = 2
	}
	for size = first; size < min(first+2, len(text)) && text[size]-'0' < 10; size++ {
		group = group*10 + int(text[size]-'0')
	}
	switch {
	case size == first:
		return 0, 0
	case first == 1:
		return group, size
	case strings.HasPrefix(text[size:], "}"):
		return group, size + 1
	}
	return 0, 0
}
