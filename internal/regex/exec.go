package regex

import "strings"

// run matches from instruction pc at pos, using the stack above m.sp. It is one function so that its
// state stays in registers; all that is rare is in step and retry.
func (m *Matcher) run(s string, pc, pos int) Result {
	prog, base := m.re.prog, m.sp
	for {
		in := &prog[pc]
		pc++
		switch in.op {
		case opByte:
			if uint(pos) < uint(len(s)) && s[pos] == byte(in.x) {
				pos++
				continue
			}
		case opLiteral:
			if text := in.text; len(s)-pos >= len(text) && s[pos] == text[0] && s[pos:pos+len(text)] == text {
				pos += len(text)
				continue
			}
		case opFolded:
			if hasFolded(s[pos:], in.text, in.mask) {
				pos += len(in.text)
				continue
			}
		case opSet:
			if uint(pos) < uint(len(s)) && in.class.table[s[pos]] {
				pos++
				continue
			}
		case opWideSet:
			if end := in.class.advance(s, pos, 1, 1); end >= 0 {
				pos = end
				continue
			}
		case opRun, opWideRun:
			floor := pos + int(in.min)
			if class := in.class; in.op == opWideRun {
				if floor = class.advance(s, pos, in.min, in.min); floor < 0 {
					break
				}
				pos = class.advance(s, floor, 0, in.max-in.min)
			} else if text := s[:min(len(s), pos+int(in.max))]; class.stop == noStop {
				for uint(pos) < uint(len(text)) && class.table[text[pos]] {
					pos++
				}
			} else {
				pos = class.stopIn(text, pos)
			}
			if in.leading {
				m.resume = max(m.resume, pos)
			}
			if !in.possessive {
				for pos >= floor && !in.guard.allows(s, pos) {
					pos--
				}
				if m.fuel--; pos > floor && !m.push(entry{giveBack, int32(pc), pos, floor}) {
					return StackLimitReached
				}
			}
			if pos >= floor {
				continue
			}
		case opLazyRun:
			limit := min(len(s), pos+int(in.max))
			if pos = in.class.advance(s, pos, in.min, in.min); pos < 0 {
				break
			}
			if pos = m.takeUntilViable(in, s, pos, limit); pos >= 0 {
				if !m.push(entry{takeMore, int32(pc), pos, limit}) {
					return StackLimitReached
				}
				continue
			}
		case opPeek:
			if in.guard.allows(s, pos) {
				continue
			}
		case opPeekBack:
			if in.guard.allows(s, pos-1) {
				continue
			}
		case opAssert:
			if a := assertion(in.x); a == atSubjectStart && pos == 0 || m.holds(a, s, pos) {
				continue
			}
		case opJump:
			pc = int(in.x)
			continue
		case opSplit:
			other := in.otherGuard.allows(s, pos)
			if in.guard.allows(s, pos) {
				if other && !m.push(entry{choice, in.y, pos, 0}) {
					return StackLimitReached
				}
				pc = int(in.x)
				continue
			}
			if other {
				pc = int(in.y)
				continue
			}
		case opSwitch:
			if uint(pos) < uint(len(s)) {
				pc = int(in.targets[s[pos]])
			} else {
				pc = int(in.targets[edge])
			}
			continue
		case opLoop:
			if m.regs[in.y] == pos {
				pc = int(in.x)
			}
			continue
		case opSave:
			m.regs[in.x] = pos
			continue
		case opSaveLogged:
			if !m.set(int(in.x), pos) {
				return StackLimitReached
			}
			continue
		case opCapture:
			pair := m.regs[in.x : in.x+2]
			if !m.push(entry{undoPair, in.x, pair[0], pair[1]}) {
				return StackLimitReached
			}
			pair[0], pair[1] = m.regs[in.y], pos
			continue
		case opRewind:
			pos = m.regs[in.x]
			continue
		case opFence:
			if in.logged && !m.set(int(in.x), 0) {
				return StackLimitReached
			}
			m.regs[in.x] = m.sp
			continue
		case opCut:
			if in.logged {
				m.dropChoices(m.regs[in.x])
			} else {
				m.sp = m.regs[in.x]
			}
			continue
		case opMatch:
			start := m.regs[0]
			if start > pos || start < m.searchStart {
				return BadKeep
			}
			if start < pos || m.options&NotEmpty == 0 && (m.options&NotEmptyAtStart == 0 || start != m.searchStart) {
				m.regs[1] = pos
				return Matched
			}
		case opScanEnd:
			return Matched
		default:
			var result Result
			if pc, pos, result = m.step(in, s, pc, pos); result == Matched {
				continue
			} else if result != NoMatch {
				return result
			}
		}

		for pc = -1; pc < 0; {
			if m.sp <= base {
				return NoMatch
			}
			m.sp--
			switch e := &m.stack[m.sp]; e.kind {
			case choice:
				pc, pos = int(e.at), e.a
			case undo:
				m.regs[e.at] = e.a
			case undoPair:
				m.regs[e.at], m.regs[e.at+1] = e.a, e.b
			case giveBack:
				guard := prog[e.at-1].guard
				for pos = e.a - 1; pos >= e.b; pos-- {
					if guard.has(int(s[pos])) {
						pc, e.a = int(e.at), pos
						m.sp++
						break
					}
				}
			default:
				pc, pos = m.retry(e, s)
			}
		}
		if m.fuel--; m.fuel < 0 {
			if result := m.refuel(); result != NoMatch {
				return result
			}
		}
	}
}

func hasFolded(s, text, mask string) bool {
	if len(s) < len(text) || len(mask) < len(text) {
		return false
	}
	for i := range len(text) {
		if s[i]|mask[i] != text[i] {
			return false
		}
	}
	return true
}

// stopIn returns the end of the run at pos, for a class that lacks at most one byte.
func (c *class) stopIn(text string, pos int) int {
	if c.stop != neverStops {
		if i := strings.IndexByte(text[pos:], byte(c.stop)); i >= 0 {
			return pos + i
		}
	}
	return len(text)
}

// advance passes up to most characters of the class. It returns -1 if there are fewer than least.
func (c *class) advance(s string, pos int, least, most int32) int {
	n := int32(0)
	for ; n < most && uint(pos) < uint(len(s)); n++ {
		if b := s[pos]; c.table[b] {
			pos++
		} else if b < 0x80 || c.wide == nil {
			break
		} else if size := c.wideLength(s, pos); size > 0 {
			pos += size
		} else {
			break
		}
	}
	if n < least {
		return -1
	}
	return pos
}

// takeUntilViable extends a lazy run to the next position that its guard allows, or returns -1.
func (m *Matcher) takeUntilViable(in *inst, s string, pos, limit int) int {
	guard, table := in.guard, &in.class.table
	for ; !guard.allows(s, pos); pos++ {
		if pos >= limit || !table[s[pos]] {
			m.lazyRunEnded(in, pos)
			return -1
		}
	}
	return pos
}

func (m *Matcher) lazyRunEnded(in *inst, pos int) {
	if in.leading {
		m.resume = max(m.resume, pos)
	}
}
