package regex

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/regex/ucd"
)

func outcome(ok bool) Result {
	if ok {
		return Matched
	}
	return NoMatch
}

func pushed(ok bool) Result {
	if ok {
		return Matched
	}
	return StackLimitReached
}

// step runs one of the rarer instructions; pc is the next one. Matched means that it succeeded.
func (m *Matcher) step(in *inst, s string, pc, pos int) (newPC, newPos int, result Result) {
	fixed := 2 * m.re.groups
	switch in.op {
	case opGrapheme:
		if pos < len(s) {
			return pc, ucd.GraphemeEnd(s, pos, m.re.IsUTF()), Matched
		}
	case opAssert:
		result = outcome(m.holds(assertion(in.x), s, pos))
	case opCut:
		m.dropChoices(m.regs[in.x])
		result = Matched
	case opArrived:
		result = outcome(pos == m.regs[in.x])
	case opBack:
		var steps int32
		for ; steps < in.max && pos > 0; steps++ {
			_, size := m.charBefore(s, pos)
			pos -= size
		}
		if result = outcome(steps >= in.min); steps > in.min {
			result = pushed(m.push(entry{stepIn, int32(pc), pos, int(steps - in.min)}))
		}
	case opUnwind:
		m.unwind(m.regs[in.x])
	case opBackref:
		if start, end := m.firstSet(in.groups); end >= start && start >= 0 && end <= len(s) {
			if m.cancelsLongStep(end - start) {
				return pc, pos, Cancelled
			}
			pos = m.repeatText(s[start:end], s, pos, Flags(in.x))
			result = outcome(pos >= 0)
		}
	case opIfSet:
		if _, end := m.firstSet(in.groups); end < 0 {
			pc = int(in.x)
		}
		result = Matched
	case opIfRecursing:
		frame := m.regs[fixed+regFrame]
		if frame < 0 || in.groups != nil && !slices.Contains(in.groups, int(m.re.prog[m.frames[frame]-1].y)) {
			pc = int(in.x)
		}
		result = Matched
	case opCall:
		return int(in.x), pos, m.call(in, pc)
	case opReturn:
		pc, result = m.leave()
	case opScan:
		result = m.scan(in, s)
	case opScriptRun:
		run := s[min(m.regs[in.x], pos):pos]
		if m.cancelsLongStep(len(run)) {
			return pc, pos, Cancelled
		}
		result = outcome(!m.re.IsUTF() || ucd.IsScriptRun([]rune(run)))
	case opMark:
		result = pushed(m.set(fixed+regMark, int(in.x)) && (!in.logged || m.push(entry{marked, in.x, pos, 0})))
	case opVerb:
		height := 0
		if in.y != 0 {
			height = m.regs[in.y]
		}
		result = pushed(m.push(entry{passed, int32(pc), pos, height}))
	}
	return pc, pos, result
}

const longStep = 256

// cancelsLongStep polls before a step over many bytes or registers, which counts as one.
func (m *Matcher) cancelsLongStep(length int) bool {
	return length > longStep && m.Cancel != nil && m.Cancel()
}

func (m *Matcher) firstSet(groups []int) (start, end int) {
	for _, group := range groups {
		if start, end = m.Group(group); end >= 0 {
			break
		}
	}
	return start, end
}

func (m *Matcher) charAt(s string, pos int) (rune, int) {
	if b := s[pos]; b < 0x80 || !m.re.IsUTF() {
		return rune(b), 1
	}
	return utf8.DecodeRuneInString(s[pos:])
}

func (m *Matcher) charBefore(s string, pos int) (rune, int) {
	if b := s[pos-1]; b < 0x80 || !m.re.IsUTF() {
		return rune(b), 1
	}
	return utf8.DecodeLastRuneInString(s[:pos])
}

// repeatText matches captured text at pos, and returns where it ends or -1.
func (m *Matcher) repeatText(text, s string, pos int, mode Flags) int {
	if strings.HasPrefix(s[pos:], text) {
		return pos + len(text)
	}
	if mode&Caseless == 0 {
		return -1
	}
	for i := 0; i < len(text); {
		if pos >= len(s) {
			return -1
		}
		want, wantSize := m.charAt(text, i)
		got, gotSize := m.charAt(s, pos)
		same := want == got
		if !same {
			otherCases(ucd.Range{Lo: want, Hi: want}, mode, func(r rune) { same = same || r == got })
		}
		if !same {
			return -1
		}
		i, pos = i+wantSize, pos+gotSize
	}
	return pos
}

// A frame holds the instruction to return to, the caller's frame, and the registers that the callee may change.
const frameHeader = 2

const returnsPerStep = 16

// savedGroups returns the end of the capture registers that a call preserves; they begin at 2.
func (m *Matcher) savedGroups(call *inst) int {
	if call.logged {
		return 2 * m.re.groups
	}
	return 2
}

func (m *Matcher) frameSize(call *inst) int { return int(call.max-call.min) + m.savedGroups(call) }

func (m *Matcher) call(in *inst, returnTo int) Result {
	fixed := 2 * m.re.groups
	frame := max(m.regs[fixed+regFrameTop], 0)
	if frame > 3*defaultStackLimit {
		return StackLimitReached
	}
	if m.cancelsLongStep(m.frameSize(in)) {
		return Cancelled
	}
	m.frames = append(m.frames[:frame], returnTo, m.regs[fixed+regFrame])
	m.frames = append(m.frames, m.regs[in.min:in.max]...)
	m.frames = append(m.frames, m.regs[2:m.savedGroups(in)]...)
	m.fuel--
	return pushed(m.set(fixed+regFrame, frame) && m.set(fixed+regFrameTop, len(m.frames)))
}

// leave returns from a call. The frame stays, as backtracking may enter the callee again.
func (m *Matcher) leave() (pc int, result Result) {
	current := 2*m.re.groups + regFrame
	frame := m.frames[m.regs[current]:]
	call := &m.re.prog[frame[0]-1]
	if m.cancelsLongStep(m.frameSize(call)) {
		return 0, Cancelled
	}
	// One backtrack into a deep recursion repeats all of its returns, so they are not free.
	if m.returns++; m.returns%returnsPerStep == 0 {
		m.fuel--
	}
	ok := m.set(current, frame[1])
	saved := frame[frameHeader:]
	for r := int(call.min); r < int(call.max); r, saved = r+1, saved[1:] {
		ok = ok && (m.regs[r] == saved[0] || m.set(r, saved[0]))
	}
	for r := 2; r < m.savedGroups(call); r, saved = r+1, saved[1:] {
		ok = ok && (m.regs[r] == saved[0] || slices.Contains(call.groups, r/2) || m.set(r, saved[0]))
	}
	return frame[0], pushed(ok)
}

// scan matches the body of (*scs:...) against a captured substring.
func (m *Matcher) scan(in *inst, s string) Result {
	start, end := m.firstSet(in.groups)
	if start < 0 || end < start || end > len(s) {
		return NoMatch
	}
	if m.scanDepth >= maxNesting {
		return StackLimitReached
	}
	m.scanDepth++
	result := m.run(s[:end], int(in.x), start)
	m.scanDepth--
	return result
}

func (m *Matcher) holds(a assertion, s string, pos int) bool {
	newline, utf := m.re.newline, m.re.IsUTF()
	switch a {
	case atSubjectStart:
		return pos == 0
	case atSubjectEnd:
		return pos == len(s)
	case atFinalNewline:
		return pos == len(s) || len(s)-pos <= 3 && newline.lengthAt(s, pos, utf) == len(s)-pos
	case atLineStart:
		if newline == newlineLF {
			return pos == 0 || pos < len(s) && s[pos-1] == '\n'
		}
		return pos == 0 || pos < len(s) && newline.endsAt(s, pos, utf)
	case atLineEnd:
		return pos == len(s) || newline.lengthAt(s, pos, utf) > 0
	case atSearchStart:
		return pos == m.searchStart
	case atWordBoundary, atNoWordBoundary:
		return (pos > 0 && isWord(s[pos-1])) != (pos < len(s) && isWord(s[pos])) == (a == atWordBoundary)
	}
	var before, after rune
	if pos > 0 {
		before, _ = m.charBefore(s, pos)
	}
	if pos < len(s) {
		after, _ = m.charAt(s, pos)
	}
	return isUnicodeWord(before) != isUnicodeWord(after) == (a == atUnicodeWordBoundary)
}

func isUnicodeWord(r rune) bool {
	if r < 0x80 {
		return isWord(byte(r))
	}
	return ucd.Named("xwd").Has(r)
}
