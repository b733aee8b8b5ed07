package regex

import (
	"strings"

	"github.com/tusker-php/tusker/internal/jit/native"
)

// MatchOptions change one search.
type MatchOptions uint8

const (
	AtStart         MatchOptions = 1 << iota // the match must begin where the search does
	NotEmpty                                 // an empty match does not count
	NotEmptyAtStart                          // nor does one where the search begins
)

// Result is the outcome of a search.
type Result uint8

const (
	NoMatch Result = iota
	Matched
	StepLimitReached
	StackLimitReached
	Cancelled
	BadKeep // \K, called from a look-around, put the start of the match out of range
)

const (
	defaultStepLimit  = 10_000_000
	defaultStackLimit = 1 << 22
	pollInterval      = 1 << 14 // steps, or attempts, between calls of Cancel
	keptStack         = 1 << 14 // a stack that grew beyond this is dropped after the search
)

// Matcher holds the working memory and the result of a search, so that searches do not allocate.
// The zero value is ready to use, by one goroutine at a time.
type Matcher struct {
	context native.Context // first, as machine code requires

	// Portable turns machine code off.
	Portable bool
	// StepLimit bounds the backtracking at each starting position. Zero means ten million steps.
	StepLimit int
	// StackLimit bounds the entries, of 24 bytes, on the backtrack stack. Zero means four million.
	StackLimit int
	// Cancel, if set, is called at intervals during a long search, which ends if it returns true.
	Cancel func() bool

	re          *Regexp
	regs        []int
	stack       []entry
	sp          int
	frames      []int  // of subroutine calls
	seen        []bool // by register, while the stack is compacted
	options     MatchOptions
	searchStart int
	windowEnd   int // the last start that the current landmark serves
	resume      int // where the next attempt starts if this one fails
	stepLimit   int
	fuel        int // steps until the next poll
	returns     int // from calls, in this attempt
	stepsLeft   int // after those
	scanDepth   int
	firstFuel   int

	// For machine code.
	machineStack *machineStack
	subject      string
	attemptStart int
	lastStart    int
	pollIn       int // attempts
}

// Find searches s from the byte offset start. If re.IsUTF(), s should be valid UTF-8 and start the
// offset of a character; otherwise the result is unspecified, but safe.
func (m *Matcher) Find(re *Regexp, s string, start int, options MatchOptions) Result {
	plan := &re.start
	anchored := plan.anchored || options&AtStart != 0
	if len(s)-start < plan.minLength || anchored && !plan.first.allows(s, start) {
		return NoMatch
	}
	if m.re != re {
		m.prepare(re)
	}
	m.options, m.searchStart, m.resume, m.windowEnd = options|re.options, start, start, -1
	entry := re.entry.Load()
	if entry == 0 || m.Portable || m.machineStack == nil && !m.mapMachineStack() {
		result := m.search(s, start, anchored)
		if !m.Portable {
			re.warm(m.resume - start)
		}
		return m.conclude(result, s)
	}
	return m.searchMachine(entry, s, start, anchored)
}

// conclude ends a search.
func (m *Matcher) conclude(result Result, s string) Result {
	if result > Matched || len(m.stack)+len(m.frames) > keptStack {
		return m.concludeLong(result, s)
	}
	return result
}

func (m *Matcher) concludeLong(result Result, s string) Result {
	if len(m.stack) > keptStack || len(m.frames) > keptStack {
		m.stack, m.frames = nil, nil
	}
	if result > Matched && result != Cancelled && !strings.Contains(s[m.searchStart:], m.re.start.required) {
		return NoMatch // PCRE2 notices this before it runs into a limit
	}
	return result
}

// prepare readies the registers and the limits for a pattern other than the last.
func (m *Matcher) prepare(re *Regexp) {
	if m.re = re; len(m.regs) < re.registers {
		m.regs = make([]int, max(re.registers, 64))
	}
	if m.stepLimit = m.StepLimit; m.stepLimit == 0 {
		m.stepLimit = defaultStepLimit
	}
	if re.stepLimit >= 0 {
		m.stepLimit = min(m.stepLimit, re.stepLimit)
	}
	m.firstFuel = min(m.stepLimit, pollInterval)
}

func (m *Matcher) search(s string, pos int, anchored bool) Result {
	lasting := m.regs[:2*m.re.groups+fixedRegisters]
	for i := range lasting {
		lasting[i] = -1
	}
	if anchored {
		return m.attempt(s, pos)
	}
	for attempts := 1; ; attempts++ {
		if pos = m.nextStart(&m.re.start, s, pos); pos < 0 {
			return NoMatch
		}
		if result := m.attempt(s, pos); result != NoMatch {
			return result
		}
		if attempts%(pollInterval/16) == 0 && m.Cancel != nil && m.Cancel() {
			return Cancelled
		}
		pos = m.resume
	}
}

func (m *Matcher) attempt(s string, pos int) Result {
	m.regs[0], m.resume, m.sp, m.returns = pos, pos+1, 0, 0
	m.fuel, m.stepsLeft = m.firstFuel, m.stepLimit-m.firstFuel
	return m.run(s, 0, pos)
}

// refuel is called when the fuel has run out. It returns NoMatch if matching may go on.
func (m *Matcher) refuel() Result {
	if m.stepsLeft += m.fuel; m.stepsLeft < 0 {
		return StepLimitReached
	}
	if m.Cancel != nil && m.Cancel() {
		return Cancelled
	}
	m.fuel = min(m.stepsLeft, pollInterval)
	m.stepsLeft -= m.fuel
	return NoMatch
}

// Group returns the offsets of a group in the last match, or -1 and -1 if it took no part.
func (m *Matcher) Group(n int) (start, end int) {
	if end = m.regs[2*n+1]; end < 0 {
		return -1, -1
	}
	return m.regs[2*n], end
}

// Bounds lends the start and end of each group in turn. Where an end is negative, the start means nothing.
func (m *Matcher) Bounds() []int { return m.regs[:2*m.re.groups] }

// Count returns one more than the number of the last group that took part in the last match.
func (m *Matcher) Count() int {
	n := m.re.groups
	for m.regs[2*n-1] < 0 {
		n--
	}
	return n
}

// Mark returns the name of the last mark on the path of the last match, or "".
func (m *Matcher) Mark() string {
	if i := m.regs[2*m.re.groups+regMark]; i >= 0 {
		return m.re.marks[i]
	}
	return ""
}
