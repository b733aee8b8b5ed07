package mbstring

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/charset"
	"github.com/tusker-php/tusker/internal/regex"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// The mb_ereg functions translate their patterns (onig.go) and run them on UTF-8.

//php:const string
const MB_ONIGURUMA_VERSION = "6.9.10"

// singleLine makes ^ and $ match only at the ends of the subject. It borrows the bit of its opposite.
const singleLine = regex.Multiline

type regexOptions struct {
	flags             regex.Flags
	longest, notEmpty bool
	syntax            byte
}

var defaultRegexOptions = regexOptions{flags: regex.DotAll | singleLine, syntax: 'r'}

type patternKey struct {
	source   string
	options  regexOptions
	encoding encoding
}

type pattern struct {
	*regex.Regexp
	options regex.MatchOptions
}

type regexState struct {
	encoding encoding
	options  regexOptions
	patterns map[patternKey]*pattern
	matcher  *regex.Matcher

	// For mb_ereg_search.
	held     *value.String
	subject  subject
	pattern  *pattern
	position int
	found    []int
}

func (rs *regexState) forgetSubject(m *vm.VM) {
	if rs.held != nil {
		m.ReleaseString(rs.held)
	}
	rs.held, rs.subject, rs.found = nil, subject{}, nil
}

// regexEncodings has the name of each encoding that patterns can be in, then its own name in mbstring, then other names.
var regexEncodings = [...]string{
	"UTF-8 UTF-8 UTF8", "ASCII ASCII US-ASCII US_ASCII ISO646", "EUC-JP eucJP-win eucJP X-EUC-JP UJIS",
	"SJIS CP932 MS932 SHIFT_JIS SJIS-WIN WINDOWS-31J", "UTF-16 UTF-16BE", "UTF-16LE UTF-16LE", "UCS-4 UTF-32BE UTF-32",
	"UCS-4LE UTF-32LE", "BIG5 BIG-5 BIGFIVE CN-BIG5 BIG-FIVE", "EUC-CN EUC-CN EUC_CN eucCN GB2312", "EUC-TW EUC-TW EUC_TW eucTW",
	"EUC-KR EUC-KR EUC_KR eucKR", "KOI8R KOI8-R KOI-8R",
}

func findRegexEncoding(name string) encoding {
	for _, names := range regexEncodings {
		if list := strings.Fields(names); slices.ContainsFunc(list, func(known string) bool { return vm.EqualFold(known, name) }) {
			return charset.Lookup(list[1])
		}
	}
	if e := charset.Lookup(name); e != nil && strings.HasPrefix(e.Name, "ISO-8859") && name[0]|0x20 == 'i' {
		return e
	}
	return nil
}

func regexEncodingName(e encoding) string {
	for _, names := range regexEncodings {
		if list := strings.Fields(names); list[1] == e.Name {
			return list[0]
		}
	}
	return e.Name
}

//php:func mb_regex_encoding(?string $encoding = null): string|bool
func regexEncoding(m *vm.VM, name vm.Opt[string]) (value.Value, error) {
	rs := &stateOf(m).regex
	if !name.Set {
		return m.Str(regexEncodingName(rs.encoding)), nil
	}
	e := findRegexEncoding(name.Val)
	if e == nil {
		return value.False, m.ValueError(1, `must be a valid encoding, "%s" given`, name.Val)
	}
	rs.encoding = e
	return value.True, nil
}

func (st *state) regexOptions(letters vm.Opt[string]) (regexOptions, error) {
	if !letters.Set {
		return st.regex.options, nil
	}
	options := regexOptions{syntax: 'r'}
	for _, c := range []byte(letters.Val) {
		switch i := strings.IndexByte("ixmsp", c); {
		case i >= 0:
			options.flags |= [...]regex.Flags{regex.Caseless, regex.Extended, regex.DotAll, singleLine, regex.DotAll | singleLine}[i]
		case c == 'l':
			options.longest = true
		case c == 'n':
			options.notEmpty = true
		case strings.IndexByte("jugcrzbd", c) >= 0:
			options.syntax = c
		default:
			return options, st.m.Throw("ValueError", `Option "%c" is not supported`, c)
		}
	}
	return options, nil
}

//php:func mb_regex_set_options(?string $options = null): string
func setRegexOptions(m *vm.VM, letters vm.Opt[string]) (string, error) {
	st := stateOf(m)
	old := st.regex.options
	options, err := st.regexOptions(letters)
	if err != nil {
		return "", err
	}
	st.regex.options = options
	var text []byte
	for i, on := range [...]bool{old.flags&regex.Caseless != 0, old.flags&regex.Extended != 0, old.flags&regex.DotAll != 0,
		old.flags&singleLine != 0, old.longest, old.notEmpty} {
		if on {
			text = append(text, "ixmsln"[i])
		}
	}
	return strings.Replace(string(append(text, old.syntax)), "ms", "p", 1), nil
}

// subject is a string together with its UTF-8 form.
type subject struct {
	raw, text string
	offsets   []int // in raw, of each offset in text; nil if they are the same
}

func (st *state) newSubject(raw string) (s subject, valid bool) {
	e := st.regex.encoding
	if valid = e.Valid(raw); !valid || e == charset.UTF8 {
		return subject{raw: raw, text: raw}, valid
	}
	st.m.Reserve(8 * len(raw))
	var text []byte
	for at, size := 0, 0; at < len(raw); at += size {
		if size = e.Width; e.IsUTF16() {
			if size = 2; !e.Valid(raw[at : at+2]) {
				size = 4
			}
		} else if size == 0 {
			size = charSize(e.LeadLengths(), raw[at:])
		}
		for text = utf8.AppendRune(text, st.decode(e, raw[at:min(at+size, len(raw))])[0]); len(s.offsets) < len(text); {
			s.offsets = append(s.offsets, at)
		}
	}
	return subject{raw, string(text), append(s.offsets, len(raw))}, true
}

// unescapeBytes turns \xHH above ASCII into the byte, as several may spell one character.
func unescapeBytes(source string) string {
	var out []byte
	for i := 0; i < len(source); i++ {
		if b, ok := charset.HexPair(source[min(i+2, len(source)):]); ok && b >= 0x80 && source[i:i+2] == `\x` {
			out, i = append(out, b), i+3
		} else if out = append(out, source[i]); strings.HasPrefix(source[i:], `\\`) {
			out, i = append(out, '\\'), i+1
		}
	}
	return string(out)
}

// compile warns and gives nil if the pattern is faulty.
func (st *state) compile(source string, options regexOptions) *pattern {
	const keptPatterns = 1024
	rs := &st.regex
	key := patternKey{source, options, rs.encoding}
	if p := rs.patterns[key]; p != nil {
		return p
	}
	if !rs.encoding.Valid(source) {
		st.m.Warn("Pattern is not valid under %s encoding", regexEncodingName(rs.encoding))
		return nil
	}
	converted, _ := st.newSubject(unescapeBytes(source))
	re, err := compileOniguruma(converted.text, options)
	if err != nil {
		st.m.Warn("mbregex compile err: %s", err)
		return nil
	}
	if rs.patterns == nil || len(rs.patterns) >= keptPatterns {
		rs.patterns = map[patternKey]*pattern{}
	}
	p := &pattern{Regexp: re}
	if options.notEmpty {
		p.options = regex.NotEmpty
	}
	key.source = strings.Clone(source)
	rs.patterns[key] = p
	return p
}

// search gives the bounds of each group in s.raw, or nil. A limit that was reached is named in problem.
func (st *state) search(p *pattern, s subject, from int, options regex.MatchOptions) (found []int, problem string) {
	if s.offsets != nil {
		from, _ = slices.BinarySearch(s.offsets, from)
	}
	if from > len(s.text) {
		return nil, ""
	}
	matcher := st.regex.matcher
	if st.regex.matcher = nil; matcher == nil { // it is taken, in case a signal handler matches too
		matcher = &regex.Matcher{Cancel: func() bool { return st.m.Poll() != nil }}
	}
	limit := func(name string) int { return int(uint32(st.m.INIInt(name))) }
	matcher.SetLimits(limit("mbstring.regex_retry_limit"), min(limit("mbstring.regex_stack_limit"), 1<<22))
	result := matcher.Find(p.Regexp, s.text, from, options|p.options)
	switch st.regex.matcher = matcher; result {
	case regex.Matched:
	case regex.StackLimitReached:
		return nil, "match-stack limit over"
	case regex.StepLimitReached:
		return nil, "retry-limit-in-match over"
	default:
		return nil, ""
	}
	for group := range p.Groups() {
		start, end := matcher.Group(group)
		if s.offsets != nil && start >= 0 {
			start, end = s.offsets[start], s.offsets[end]
		}
		found = append(found, start, end)
	}
	return found, ""
}

// groupNamed gives the last group of that name that took part in the match, or else the last, or -1.
func (p *pattern) groupNamed(name string, found []int) int {
	group := -1
	for i, other := range p.Names() {
		if other == name && name != "" && 2*i < len(found) && (found[2*i] >= 0 || group < 0 || found[2*group] < 0) {
			group = i
		}
	}
	return group
}

// groups lists the groups by number and then by name. Unset and empty stand for the numbered ones that are so.
func (p *pattern) groups(m *vm.VM, raw string, found []int, unset, empty value.Value) *value.Array {
	text := func(group int, unset, empty value.Value) value.Value {
		switch start, end := found[2*group], found[2*group+1]; {
		case start < 0:
			return unset
		case start >= end:
			return empty
		default:
			return m.Str(raw[start:end])
		}
	}
	a := m.NewArray(len(found) / 2)
	for group := range len(found) / 2 {
		m.Append(a, text(group, unset, empty))
	}
	for _, name := range p.Names() {
		if group := p.groupNamed(name, found); group >= 0 {
			m.SetStr(a, name, text(group, value.False, value.False))
		}
	}
	return a
}
