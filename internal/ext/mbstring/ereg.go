package mbstring

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/regex"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

func eregMatches(m *vm.VM, source, raw string, matches *value.Ref, flags regex.Flags) (bool, error) {
	if source == "" {
		return false, m.ValueError(1, "must not be empty")
	}
	if err := m.SetRef(matches, value.EmptyArray().Value()); err != nil {
		return false, err
	}
	st := stateOf(m)
	s, valid := st.newSubject(raw)
	if !valid {
		return false, nil
	}
	options := st.regex.options
	options.flags |= flags
	p := st.compile(source, options)
	if p == nil {
		return false, nil
	}
	found, _ := st.search(p, s, 0, 0)
	if found == nil || matches == nil {
		return found != nil, nil
	}
	return true, m.SetRef(matches, p.groups(m, raw, found, value.False, value.False).Value())
}

//php:func mb_ereg(string $pattern, string $string, &$matches = null): bool
func ereg(m *vm.VM, source, raw string, matches *value.Ref) (bool, error) {
	return eregMatches(m, source, raw, matches, 0)
}

//php:func mb_eregi(string $pattern, string $string, &$matches = null): bool
func eregi(m *vm.VM, source, raw string, matches *value.Ref) (bool, error) {
	return eregMatches(m, source, raw, matches, regex.Caseless)
}

//php:func mb_ereg_match(string $pattern, string $string, ?string $options = null): bool
func eregMatch(m *vm.VM, source, raw string, letters vm.Opt[string]) (bool, error) {
	st := stateOf(m)
	options, err := st.regexOptions(letters)
	s, valid := st.newSubject(raw)
	if err != nil || !valid {
		return false, err
	}
	var found []int
	if p := st.compile(source, options); p != nil {
		found, _ = st.search(p, s, 0, regex.AtStart)
	}
	return found != nil, nil
}

// after gives the offset of the character after the one at pos.
func (s subject) after(pos int) int {
	for pos++; s.offsets == nil && pos < len(s.raw) && !utf8.RuneStart(s.raw[pos]); {
		pos++
	}
	return pos
}

// replaceAll has add write the replacement for each match.
func replaceAll(m *vm.VM, source, raw string, letters vm.Opt[string], flags regex.Flags, add func(*value.Builder, *pattern, []int)) (value.Value, error) {
	st := stateOf(m)
	s, valid := st.newSubject(raw)
	if !valid {
		return value.Null, nil
	}
	options, err := st.regexOptions(letters)
	if err != nil {
		return value.False, err
	}
	options.flags |= flags
	p := st.compile(source, options)
	if p == nil {
		return value.False, nil
	}
	b, copied := m.NewBuilder(len(raw)), 0
	defer b.Discard()
	for pos := 0; m.Err() == nil; {
		found, problem := st.search(p, s, pos, 0)
		if problem != "" {
			m.Warn("mbregex search failure in php_mbereg_replace_exec(): %s", problem)
			return value.False, nil
		}
		if found == nil {
			break
		}
		b.Add(raw[copied:found[0]])
		add(&b, p, found)
		copied, pos = found[1], max(found[1], s.after(pos))
	}
	b.Add(raw[copied:])
	return b.Finish().Value(), nil
}

func replaceWithText(m *vm.VM, source, replacement, raw string, letters vm.Opt[string], flags regex.Flags) (value.Value, error) {
	lengths := stateOf(m).regex.encoding.LeadLengths()
	return replaceAll(m, source, raw, letters, flags, func(b *value.Builder, p *pattern, found []int) {
		for text := replacement; text != ""; {
			group, size := p.reference(text, found)
			if size == 1 && lengths != nil {
				size = min(int(lengths[text[0]]), len(text))
			}
			if group < 0 || 2*group >= len(found) {
				b.Add(text[:size])
			} else if found[2*group] >= 0 {
				b.Add(raw[found[2*group]:found[2*group+1]])
			}
			text = text[size:]
		}
	})
}

// reference reads \1, \k<name> or \k'name' at the start of a replacement. For other text the group is -1.
func (p *pattern) reference(text string, found []int) (group, size int) {
	if len(text) < 2 || text[0] != '\\' {
		return -1, 1
	}
	name, size := text[1:2], 2
	if strings.HasPrefix(text, `\k<`) || strings.HasPrefix(text, `\k'`) {
		closer := strings.Replace(text[2:3], "<", ">", 1)
		var closed bool
		if name, _, closed = strings.Cut(text[3:], closer); !closed {
			return -1, len(text)
		}
		size = len(name) + 4
	}
	switch n, err := strconv.ParseUint(name, 10, 16); {
	case err != nil && size == 2:
		return -1, 1
	case err != nil:
		return p.groupNamed(name, found), size
	case n > 0 && p.Names() != nil:
		return -1, size
	default:
		return int(n), size
	}
}

//php:func mb_ereg_replace(string $pattern, string $replacement, string $string, ?string $options = null): string|false|null
func eregReplace(m *vm.VM, source, replacement, raw string, letters vm.Opt[string]) (value.Value, error) {
	return replaceWithText(m, source, replacement, raw, letters, 0)
}

//php:func mb_eregi_replace(string $pattern, string $replacement, string $string, ?string $options = null): string|false|null
func eregiReplace(m *vm.VM, source, replacement, raw string, letters vm.Opt[string]) (value.Value, error) {
	return replaceWithText(m, source, replacement, raw, letters, regex.Caseless)
}

//php:func mb_ereg_replace_callback(string $pattern, callable $callback, string $string, ?string $options = null): string|false|null
func eregReplaceCallback(m *vm.VM, source string, callback *vm.Callable, raw string, letters vm.Opt[string]) (value.Value, error) {
	return replaceAll(m, source, raw, letters, 0, func(b *value.Builder, p *pattern, found []int) {
		empty := value.EmptyString().Value()
		groups := p.groups(m, raw, found, empty, empty)
		if result, err := m.Call(callback, groups.Value()); err == nil {
			b.Add(m.GoString(result))
			m.Release(result)
		}
		m.ReleaseArray(groups)
	})
}

//php:func mb_split(string $pattern, string $string, int $limit = -1): array|false
func eregSplit(m *vm.VM, source, raw string, limit int64) *value.Array {
	st := stateOf(m)
	s, valid := st.newSubject(raw)
	if !valid {
		return nil
	}
	p := st.compile(source, st.regex.options)
	if p == nil {
		return nil
	}
	parts, start := m.NewArray(0), 0
	for pos := 0; pos < len(raw) && (limit < 0 || int64(parts.Len()) < limit-1); {
		found, problem := st.search(p, s, pos, 0)
		if found != nil && found[0] == len(raw) {
			problem = "no support in this configuration"
		}
		switch {
		case problem != "":
			m.ReleaseArray(parts)
			m.Warn("mbregex search failure in mbsplit(): %s", problem)
			return nil
		case found == nil:
			pos = len(raw)
		case found[1] == pos:
			pos = s.after(pos)
		default:
			m.Append(parts, m.Str(raw[start:found[0]]))
			start, pos = found[1], found[1]
		}
	}
	m.Append(parts, m.Str(raw[start:]))
	return parts
}

// setSearchPattern reports false if a pattern is given and faulty.
func (st *state) setSearchPattern(source, letters vm.Opt[string]) (bool, error) {
	options, err := st.regexOptions(letters)
	if err != nil || !source.Set {
		return err == nil, err
	}
	st.regex.pattern = st.compile(source.Val, options)
	return st.regex.pattern != nil, nil
}

//php:func mb_ereg_search_init(string $string, ?string $pattern = null, ?string $options = null): bool
func searchInit(m *vm.VM, s *value.String, source, letters vm.Opt[string]) (valid bool, err error) {
	if source.Set && source.Val == "" {
		return false, m.ValueError(2, "must not be empty")
	}
	st := stateOf(m)
	if ok, err := st.setSearchPattern(source, letters); !ok {
		return false, err
	}
	rs := &st.regex
	rs.forgetSubject(m)
	rs.held, rs.position = s.Retain(), 0
	if rs.subject, valid = st.newSubject(s.View()); !valid {
		rs.position = s.Len()
	}
	return valid, nil
}

//php:func mb_ereg_search(?string $pattern = null, ?string $options = null): bool
func searchNext(m *vm.VM, source, letters vm.Opt[string]) (bool, error) {
	st := stateOf(m)
	rs := &st.regex
	rs.found = nil
	switch ok, err := st.setSearchPattern(source, letters); {
	case !ok:
		return false, err
	case rs.pattern == nil:
		return false, m.Throw("Error", "No pattern was provided")
	case rs.held == nil:
		return false, m.Throw("Error", "No string was provided")
	}
	found, problem := st.search(rs.pattern, rs.subject, rs.position, 0)
	switch rs.found = found; {
	case problem != "":
		m.Warn("mbregex search failure in mbregex_search(): %s", problem)
	case found == nil:
		rs.position = rs.held.Len()
	default:
		rs.position = found[1]
	}
	return found != nil, nil
}

//php:func mb_ereg_search_pos(?string $pattern = null, ?string $options = null): array|false
func searchPosition(m *vm.VM, source, letters vm.Opt[string]) (*value.Array, error) {
	if ok, err := searchNext(m, source, letters); !ok {
		return nil, err
	}
	found := stateOf(m).regex.found
	return m.NewList(value.Int(found[0]), value.Int(found[1]-found[0])), nil
}

//php:func mb_ereg_search_regs(?string $pattern = null, ?string $options = null): array|false
func searchGroups(m *vm.VM, source, letters vm.Opt[string]) (*value.Array, error) {
	if ok, err := searchNext(m, source, letters); !ok {
		return nil, err
	}
	return lastGroups(m), nil
}

//php:func mb_ereg_search_getregs(): array|false
func lastGroups(m *vm.VM) *value.Array {
	rs := &stateOf(m).regex
	if rs.found == nil || rs.pattern == nil {
		return nil
	}
	return rs.pattern.groups(m, rs.subject.raw, rs.found, value.False, value.EmptyString().Value())
}

//php:func mb_ereg_search_getpos(): int
func searchOffset(m *vm.VM) int { return stateOf(m).regex.position }

//php:func mb_ereg_search_setpos(int $offset): bool
func setSearchOffset(m *vm.VM, offset int64) (bool, error) {
	rs := &stateOf(m).regex
	if offset < 0 {
		offset += int64(len(rs.subject.raw))
	}
	if offset < 0 || rs.held != nil && offset > int64(rs.held.Len()) {
		return false, m.ValueError(1, "is out of range")
	}
	rs.position = int(offset)
	return true, nil
}
