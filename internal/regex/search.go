package regex

import (
	"strings"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/bytescan"
)

// startPlan says where in a subject a match is worth trying.
type startPlan struct {
	anchored  bool
	lineStart bool // only at the start of the search or after a line feed
	skipCRLF  bool // never between a carriage return and a line feed
	minLength int
	first     byteSet
	table     *[256]bool // first, unless a match can start at nearly any byte
	landmark  *landmark
	required  string // a literal in every match
}

// landmark is a literal that every match contains, with what a match can hold before it.
type landmark struct {
	text   string
	rare   int  // the index of the byte in text to look for
	fold   bool // its letters may be in either case
	before width
	bytes  byteSet
}

func planStart(re *Regexp, t *tree) startPlan {
	plan := startPlan{first: re.start.first, anchored: t.flags&Anchored != 0}
	plan.skipCRLF = t.newline >= newlineCRLF && !t.explicitCRLF
	plan.anchored = plan.anchored || startsWith(t.root, atSubjectStart, atSearchStart)
	if t.noStartPlan {
		plan.first = everyByte()
	}
	if t.utf() {
		plan.first = plan.first.atCharStarts()
	}
	if t.noStartPlan {
		return plan
	}
	if !t.root.contains(func(n *node) bool { return n.kind == nodeVerb && n.verb == verbAccept }) {
		plan.minLength = t.byteWidth(t.root).min
		plan.landmark, plan.required = t.findLandmark()
	}
	if plan.anchored {
		plan.landmark = nil
		return plan
	}
	plan.lineStart = t.newline == newlineLF && startsWith(t.root, atLineStart, atSubjectStart)
	if !plan.first.has(edge) || plan.first.count() < 128 {
		plan.table = &newClass(plan.first).table
	}
	frequency := 0
	for b := range plan.first.each {
		frequency += byteFrequency(byte(b))
	}
	if mark := plan.landmark; t.hasVerbs || mark != nil && mark.before.max > 0 && byteFrequency(mark.text[mark.rare]) > frequency {
		plan.landmark = nil
	}
	if !t.readsGroups && !t.hasVerbs && !plan.skipCRLF {
		markLeadingRun(re.prog)
	}
	return plan
}

// startsWith reports whether every match of n begins with assertion a or b.
func startsWith(n *node, a, b assertion) bool {
	switch n.kind {
	case nodeAssert:
		return n.assertion == a || n.assertion == b
	case nodeSequence, nodeCapture, nodeAtomic:
		return len(n.subs) > 0 && startsWith(n.subs[0], a, b)
	case nodeRepeat:
		return n.min > 0 && startsWith(n.subs[0], a, b)
	case nodeAlternate:
		for _, branch := range n.subs {
			if !startsWith(branch, a, b) {
				return false
			}
		}
		return true
	}
	return false
}

// markLeadingRun finds an unbounded run that every attempt begins with, once. When the attempt fails,
// the rest of the pattern has been tried at each place that a later start within the run could reach.
func markLeadingRun(prog []inst) {
	for pc := range prog {
		switch in := &prog[pc]; in.op {
		case opSave, opAssert, opPeekBack:
		case opRun, opWideRun, opLazyRun:
			for i := pc; i < len(prog); i++ {
				if other := &prog[i]; other.op == opRewind && other.x == prog[max(pc-1, 0)].x ||
					other.op == opSplit && min(other.x, other.y) <= int32(pc) {
					return
				}
			}
			in.leading = in.max == unbounded
			return
		default:
			return
		}
	}
}

// byteFrequency guesses how many bytes in a thousand of text or code are b.
func byteFrequency(b byte) int {
	switch {
	case b == ' ':
		return 130
	case strings.IndexByte("etaoinsr", b) >= 0:
		return 50
	case b >= 'a' && b <= 'z', b >= 0xC2:
		return 16
	case isDigit(b), strings.IndexByte("\n.,/\"", b) >= 0:
		return 12
	case strings.IndexByte("-_()=<>:;'", b) >= 0:
		return 6
	}
	return 3
}

// flatten appends the items that every match of n passes in turn.
func flatten(items []*node, n *node) []*node {
	if n.kind != nodeSequence && n.kind != nodeCapture && n.kind != nodeAtomic {
		return append(items, n)
	}
	for _, sub := range n.subs {
		items = flatten(items, sub)
	}
	return items
}

// findLandmark returns the literal with the rarest byte, and the last literal.
func (t *tree) findLandmark() (best *landmark, last string) {
	var here landmark
	bestCost := unbounded
	for items := flatten(nil, t.root); len(items) > 0; {
		var text []byte
		n, exact, fold := 0, 0, false
		for ; n < len(items); n++ {
			if letter := letterInBothCases(items[n]); letter != 0 {
				text, exact, fold = append(text, letter), len(text)+1, true
			} else if items[n].kind == nodeChar {
				text = t.appendChar(text, items[n].char)
				if n+1 == len(items) || items[n+1].kind != nodeChar {
					last = string(text[exact:])
				}
			} else {
				break
			}
		}
		literal := string(text)
		for i, b := range text {
			cost := byteFrequency(b)
			if here.before.min != here.before.max {
				cost *= 2
			}
			if cost < bestCost {
				best, bestCost = &landmark{literal, i, fold, here.before, here.bytes}, cost
			}
		}
		for _, item := range items[:max(n, 1)] {
			here.before = here.before.plus(t.byteWidth(item))
			t.addConsumed(&here.bytes, item)
		}
		items = items[max(n, 1):]
	}
	return best, last
}

// letterInBothCases gives the small ASCII letter if n matches just that and its capital, and else 0.
func letterInBothCases(n *node) byte {
	if n.kind != nodeSet || len(n.set) != 2 {
		return 0
	}
	upper, lower := n.set[0], n.set[1]
	if upper.Lo < 'A' || upper.Lo > 'Z' || upper.Hi != upper.Lo || lower.Lo != upper.Lo|0x20 || lower.Hi != lower.Lo {
		return 0
	}
	return byte(lower.Lo)
}

func (t *tree) addConsumed(bytes *byteSet, n *node) {
	switch n.kind {
	case nodeChar, nodeSet:
		set, _ := singleChar(n)
		if *bytes = bytes.or(firstBytes(set, t.utf())); t.utf() && bytes[3] != 0 {
			bytes.addRange(0x80, 0xBF)
		}
	case nodeByte, nodeGrapheme, nodeBackref, nodeCall:
		*bytes = everyByte()
	case nodeLook, nodeScan:
	default:
		for _, sub := range n.subs {
			t.addConsumed(bytes, sub)
		}
	}
}

// find returns the next occurrence of the text, or -1. One byte is the quickest to look for, if it is rare.
func (l *landmark) find(s string, from int) int {
	if from+len(l.text) > len(s) {
		return -1
	}
	var i int
	if l.fold {
		i = bytescan.IndexFold(s[from:], l.text)
	} else if i = strings.IndexByte(s[from+l.rare:], l.text[l.rare]); i >= 0 && len(l.text) > 1 && !strings.HasPrefix(s[from+i:], l.text) {
		from += i + 1
		i = bytescan.Index(s[from:], l.text)
	}
	if i < 0 {
		return -1
	}
	return from + i
}

// window returns the starts from pos on that could use the next occurrence of the landmark.
// The first is -1 if there is no occurrence.
func (l *landmark) window(s string, pos int) (first, last int) {
	at := l.find(s, pos+l.before.min)
	if at < 0 {
		return -1, 0
	}
	first = at
	for floor := max(pos, at-l.before.max); first > floor && l.bytes.has(int(s[first-1])); {
		first--
	}
	return first, at - l.before.min
}

// nextStart returns the first position from pos on at which a match may start, or -1.
func (m *Matcher) nextStart(plan *startPlan, s string, pos int) int {
	for pos <= len(s)-plan.minLength {
		last := len(s)
		if plan.landmark != nil {
			if pos > m.windowEnd {
				if pos, m.windowEnd = plan.landmark.window(s, pos); pos < 0 {
					break
				}
			}
			last = m.windowEnd
		}
		if plan.lineStart && pos > 0 && s[pos-1] != '\n' {
			i := strings.IndexByte(s[pos:], '\n')
			if i < 0 {
				break
			}
			pos += i + 1
			continue
		}
		if table := plan.table; table != nil && !plan.lineStart {
			for text := s[:min(last+1, len(s))]; pos < len(text) && !table[text[pos]]; {
				pos++
			}
		}
		if pos > last {
			continue
		}
		if plan.first.allows(s, pos) && !(plan.skipCRLF && pos > m.searchStart && pos < len(s) && s[pos-1:pos+1] == "\r\n") {
			return pos
		}
		pos++
	}
	return -1
}

// lengthAt returns the length of the newline at pos, or 0.
func (k newlineKind) lengthAt(s string, pos int, utf bool) int {
	if pos >= len(s) {
		return 0
	}
	r, size := rune(s[pos]), 1
	switch {
	case k < newlineCRLF:
		if s[pos] == "\n\r\x00"[k] {
			return 1
		}
	case strings.HasPrefix(s[pos:], "\r\n"):
		return 2
	case k == newlineAnyCRLF && crOrLF.Has(r):
		return 1
	case k == newlineAny:
		if utf {
			r, size = utf8.DecodeRuneInString(s[pos:])
		}
		if verticalSpace.Has(r) {
			return size
		}
	}
	return 0
}

// endsAt reports whether a newline ends at pos.
func (k newlineKind) endsAt(s string, pos int, utf bool) bool {
	for size := 1; size <= min(pos, 3); size++ {
		if k.lengthAt(s[:pos], pos-size, utf) == size {
			return true
		}
	}
	return false
}
