package regex

import (
	"runtime"
	"unsafe"

	"github.com/tusker-php/tusker/internal/jit/backend"
	"github.com/tusker-php/tusker/internal/jit/native"
)

// A hot pattern is compiled to machine code that works on the same registers and stack as run does, so
// that it can hand any instruction to step and any entry to retry. This file is the Go side of that.

const (
	maxMachineProgram = 8192
	machineStackSize  = 4096
	// Where landmarks are closer than this, trying every start is cheaper than finding each.
	denseLandmarks = 12

	// stackFull is a Result of machine code alone: the attempt must start again with a larger stack.
	stackFull = BadKeep + 1
)

// machineCode is a compiled pattern with the byte tables that it reads.
type machineCode struct {
	code   *backend.Code
	tables []uintptr
}

const tableWords = 256 / 8

func (c machineCode) free() {
	if c.code != nil {
		c.code.Free()
	}
	for _, table := range c.tables {
		native.FreeData(table, tableWords)
	}
}

// warm counts a search of so many bytes, and compiles the pattern when that is likely to pay.
func (re *Regexp) warm(length int) {
	threshold := int64(1000 + 60*len(re.prog))
	if re.work.Load() >= threshold {
		return
	}
	work := int64(1 + min(length/32, 50))
	if total := re.work.Add(work); total >= threshold && total-work < threshold {
		re.compileToMachine()
	}
}

func (re *Regexp) compileToMachine() {
	if len(re.prog) > maxMachineProgram || re.start.skipCRLF || !backend.Available() {
		return
	}
	compiled, err := assemble(re)
	if err != nil { // code memory is full; the portable matcher goes on
		compiled.free()
		return
	}
	runtime.AddCleanup(re, machineCode.free, compiled)
	re.entry.Store(compiled.code.Entry)
}

// machineStack ties the life of a native stack to that of its Matcher.
type machineStack struct{ top native.State }

func (m *Matcher) mapMachineStack() bool {
	stack, err := native.NewStack(machineStackSize)
	if err != nil {
		return false
	}
	m.machineStack = &machineStack{stack.Top()}
	runtime.AddCleanup(m.machineStack, (*native.Stack).Free, stack)
	return true
}

// searchMachine is search, or a single attempt if anchored, with the machine code at entry.
func (m *Matcher) searchMachine(entry uintptr, s string, pos int, anchored bool) Result {
	plan := &m.re.start
	m.subject, m.pollIn = s, pollInterval/16
	m.context.Restore(m.machineStack.top)
	for {
		m.lastStart = len(s) - plan.minLength
		if anchored {
			m.lastStart = pos
		} else if plan.lineStart {
			if pos = m.nextStart(plan, s, pos); pos < 0 {
				return m.conclude(NoMatch, s)
			}
			m.lastStart = pos
		} else if plan.landmark != nil {
			first, last := plan.landmark.window(s, pos)
			if first < 0 {
				return m.conclude(NoMatch, s)
			}
			if last-pos < denseLandmarks {
				last += 8 * denseLandmarks
			}
			pos, m.lastStart = first, min(m.lastStart, last)
		}
		m.resume = pos
		result, _ := native.Enter(&m.context, entry, uintptr(unsafe.Pointer(unsafe.SliceData(m.regs))))
		switch pos = m.resume; {
		case Result(result) == stackFull:
			if !m.grow() {
				return m.conclude(StackLimitReached, s)
			}
			pos = m.attemptStart
		case Result(result) != NoMatch || anchored || pos > len(s)-plan.minLength:
			return m.conclude(Result(result), s)
		}
	}
}

// machineStep runs the instruction before pc. It returns the next one, or -1 to backtrack, or a Result r as -1-r.
func machineStep(m *Matcher, pc, pos int) (int, int) {
	pc, pos, result := m.step(&m.re.prog[pc-1], m.subject, pc, pos)
	if result != Matched {
		return -1 - int(result), pos
	}
	return pc, pos
}

func machineRetry(m *Matcher) (pc, pos int) { return m.retry(&m.stack[m.sp], m.subject) }

func machineRefuel(m *Matcher) int { return int(m.refuel()) }

func machinePoll(m *Matcher) int {
	if m.pollIn = pollInterval / 16; m.Cancel != nil && m.Cancel() {
		return int(Cancelled)
	}
	return int(NoMatch)
}

func machineWideLength(m *Matcher, pc, pos int) int {
	return m.re.prog[pc].class.wideLength(m.subject, pos)
}

// Onward is Find, without options, at less cost for a loop over many matches. It is not done unless
// machine code settles the search in one go, and then the caller turns to Find.
func (m *Matcher) Onward(re *Regexp, s string, pos int) (result Result, done bool) {
	entry, plan := re.entry.Load(), &re.start
	if m.re != re || entry == 0 || m.machineStack == nil || m.Portable || plan.anchored || plan.lineStart || plan.landmark != nil {
		return NoMatch, false
	}
	m.options, m.searchStart, m.resume = re.options, pos, pos
	m.subject, m.pollIn, m.lastStart = s, pollInterval/16, len(s)-plan.minLength
	if pos > m.lastStart {
		return NoMatch, true
	}
	m.context.Restore(m.machineStack.top)
	found, _ := native.Enter(&m.context, entry, uintptr(unsafe.Pointer(unsafe.SliceData(m.regs))))
	return Result(found), Result(found) == Matched || Result(found) == NoMatch && m.resume > m.lastStart
}
