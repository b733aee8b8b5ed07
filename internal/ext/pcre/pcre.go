// Package pcre is PHP's preg_* functions, over the engine in internal/regex.
//
//php:extension pcre
package pcre

import (
	"sync"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/charset"
	"github.com/tusker-php/tusker/internal/regex"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	PREG_PATTERN_ORDER        = 1
	PREG_SET_ORDER            = 2
	PREG_OFFSET_CAPTURE       = 256
	PREG_UNMATCHED_AS_NULL    = 512
	PREG_SPLIT_NO_EMPTY       = 1
	PREG_SPLIT_DELIM_CAPTURE  = 2
	PREG_SPLIT_OFFSET_CAPTURE = 4
	PREG_GREP_INVERT          = 1

	PREG_NO_ERROR              = 0
	PREG_INTERNAL_ERROR        = 1
	PREG_BACKTRACK_LIMIT_ERROR = 2
	PREG_RECURSION_LIMIT_ERROR = 3
	PREG_BAD_UTF8_ERROR        = 4
	PREG_BAD_UTF8_OFFSET_ERROR = 5
	PREG_JIT_STACKLIMIT_ERROR  = 6

	PCRE_VERSION_MAJOR = 10
	PCRE_VERSION_MINOR = 47
)

//php:const string
const PCRE_VERSION = "10.47 2025-10-21"

//php:const PCRE_JIT_SUPPORT
func jitSupport(*vm.VM) value.Value { return value.True }

//php:ini
var settings = []vm.Setting{
	{Name: "pcre.backtrack_limit", Default: "1000000", Apply: settingChanged},
	{Name: "pcre.recursion_limit", Default: "100000", Apply: settingChanged},
	{Name: "pcre.jit", Default: "1", Apply: settingChanged},
}

func settingChanged(m *vm.VM, _ string) bool {
	stateKey.Get(m).ready = false
	return true
}

// state is what a request keeps between calls.
type state struct {
	lastError int
	ready     bool // matcher is there, with the current settings
	matcher   *regex.Matcher
	depth     int // pcre.recursion_limit, which applies while pcre.jit is off
	recent    *recentPatterns
	// The long subjects last found to be UTF-8, so that a lexer does not check its input for each token.
	valid     [2]*value.String
	nextValid int
}

var (
	stateKey vm.Key[state]
	matchers sync.Pool
	recents  = sync.Pool{New: func() any { return new(recentPatterns) }}
)

func (st *state) Close(m *vm.VM) {
	for i, s := range st.valid {
		if st.valid[i] = nil; s != nil {
			m.ReleaseString(s)
		}
	}
	if st.recent != nil {
		clear(st.recent[:]) // its literals may not outlive this engine
		recents.Put(st.recent)
		st.recent = nil
	}
	if st.matcher != nil {
		st.matcher.Cancel = nil
		matchers.Put(st.matcher)
		st.matcher, st.ready = nil, false
	}
}

func (st *state) configure(m *vm.VM) {
	if st.matcher == nil {
		if st.matcher, _ = matchers.Get().(*regex.Matcher); st.matcher == nil {
			st.matcher = new(regex.Matcher)
		}
		st.matcher.Cancel = func() bool {
			busy := st.matcher
			st.matcher, st.ready = nil, false // a signal handler may match patterns of its own
			err := m.Poll()
			st.matcher, st.ready = busy, false
			return err != nil
		}
	}
	limit := func(name string) int { return max(int(uint32(m.INIInt(name))), 1) }
	stack := 0
	st.depth = limit("pcre.recursion_limit")
	if st.matcher.Portable = !m.INIBool("pcre.jit"); st.matcher.Portable {
		stack = min(3*st.depth, 1<<22) // a level of PCRE2's interpreter is up to three entries
	}
	st.matcher.SetLimits(limit("pcre.backtrack_limit"), stack)
	st.ready = true
}

// find searches once, and records any error.
func (st *state) find(m *vm.VM, re *regex.Regexp, subject string, start int, options regex.MatchOptions) bool {
	if !st.ready {
		st.configure(m)
	}
	if st.depth == 1 && (st.matcher.Portable || options != 0) { // PCRE2 interprets an anchored retry even with its JIT on
		st.lastError = PREG_RECURSION_LIMIT_ERROR
		return false
	}
	switch matcher := st.matcher; matcher.Find(re, subject, start, options) {
	case regex.NoMatch:
	case regex.Matched:
		if !matcher.Portable || matcher.Count() < st.depth { // that interpreter takes a level for each group
			return true
		}
		fallthrough
	case regex.StackLimitReached:
		if st.lastError = PREG_JIT_STACKLIMIT_ERROR; matcher.Portable {
			st.lastError = PREG_RECURSION_LIMIT_ERROR
		}
	case regex.StepLimitReached:
		st.lastError = PREG_BACKTRACK_LIMIT_ERROR
	default:
		st.lastError = PREG_INTERNAL_ERROR
	}
	return false
}

// checkUTF8 records an error unless the subject is valid from start on.
func (st *state) checkUTF8(m *vm.VM, subject *value.String, start int) {
	const worthKeeping = 64
	switch text := subject.View(); {
	case start > 0 && start < len(text) && !utf8.RuneStart(text[start]):
		st.lastError = PREG_BAD_UTF8_OFFSET_ERROR
	case subject == st.valid[0] || subject == st.valid[1]:
	case !subject.IsUTF8(charset.ValidUTF8):
		if !charset.ValidUTF8(text[start:]) {
			st.lastError = PREG_BAD_UTF8_ERROR
		}
	case len(text) >= worthKeeping:
		st.nextValid ^= 1
		if old := st.valid[st.nextValid]; old != nil {
			m.ReleaseString(old)
		}
		st.valid[st.nextValid] = subject.Retain()
	}
}

// scan steps through the matches in a subject.
type scan struct {
	*state
	vm         *vm.VM
	pattern    *Pattern
	subject    *value.String
	text       string
	start, end int  // of the last match
	wasEmpty   bool // the next match at end must not be
}

// begin starts a scan at an offset in the subject, and resets the last error.
func (s *scan) begin(m *vm.VM, st *state, p *Pattern, subject *value.String, offset int) {
	s.state, s.vm, s.pattern, s.subject, s.text, s.end, s.wasEmpty = st, m, p, subject, subject.View(), offset, false
	if st.lastError = PREG_NO_ERROR; offset > len(s.text) {
		st.lastError = PREG_INTERNAL_ERROR
	} else if p.re.IsUTF() {
		st.checkUTF8(m, subject, offset)
	}
}

func (s *scan) failed() bool { return s.lastError != PREG_NO_ERROR }

func (s *scan) next() bool {
	re, from := s.pattern.re, s.end
	if s.failed() {
		return false
	}
	if from > 0 && !s.wasEmpty && s.ready {
		matcher := s.matcher
		if result, done := matcher.Onward(re, s.text, from); done && result == regex.Matched {
			start, end := matcher.Group(0)
			s.start, s.end, s.wasEmpty = start, end, start == end
			return true
		} else if done {
			return false
		}
	}
	if !s.wasEmpty || !s.find(s.vm, re, s.text, from, regex.AtStart|regex.NotEmptyAtStart) {
		if s.wasEmpty {
			if from == len(s.text) || s.failed() {
				return false
			}
			for from++; re.IsUTF() && from < len(s.text) && !utf8.RuneStart(s.text[from]); {
				from++
			}
		}
		if !s.find(s.vm, re, s.text, from, 0) {
			return false
		}
	}
	s.start, s.end = s.matcher.Group(0)
	s.wasEmpty = s.start == s.end
	return true
}

//php:func preg_last_error(): int
func lastError(m *vm.VM) int { return stateKey.Get(m).lastError }

//php:func preg_last_error_msg(): string
func lastErrorMessage(m *vm.VM) string {
	return [...]string{
		"No error", "Internal error", "Backtrack limit exhausted", "Recursion limit exhausted",
		"Malformed UTF-8 characters, possibly incorrectly encoded",
		"The offset did not correspond to the beginning of a valid UTF-8 code point", "JIT stack limit exhausted",
	}[lastError(m)]
}
