package regex

import (
	"slices"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/regex/ucd"
)

// maxProgram bounds the instructions that counted repeats of groups expand to.
const maxProgram = 1 << 17

// scope is what the enclosing constructs mean for the node being compiled.
type scope struct {
	optional   bool   // a match may leave this node out
	repeated   bool   // a match may pass this node more than once
	subroutine bool   // part of the copy of a group that calls run
	verbFence  int32  // the register that confines (*COMMIT), (*PRUNE) and (*SKIP), or 0
	thenFence  int32  // the same for (*THEN)
	accepts    *[]int // the jumps of (*ACCEPT), to be pointed at the end of the assertion, call or pattern
	open       []inst // how to close the groups that (*ACCEPT) leaves
}

type subroutine struct{ pc, firstRegister, endRegister int32 }

type compiler struct {
	*tree
	re          *Regexp
	prog        []inst
	registers   int32
	visited     int
	byteClasses map[byteSet]*class
	wideClasses map[*ucd.Range]*class
	markIndex   map[string]int32
}

func generate(t *tree) *Regexp {
	re := &Regexp{flags: t.flags, newline: t.newline, groups: len(t.captures), names: t.names, options: t.options, stepLimit: t.stepLimit}
	c := &compiler{tree: t, re: re, registers: int32(2*re.groups + fixedRegisters), prog: make([]inst, 0, min(len(t.source)/2+4, 256))}
	c.acceptable(t.root, scope{})
	c.emit(inst{op: opMatch})
	c.linkCalls()
	re.prog, re.registers = c.prog, int(c.registers)
	return re
}

func (c *compiler) emit(in inst) int {
	c.prog = append(c.prog, in)
	return len(c.prog) - 1
}

func (c *compiler) here() int32 { return int32(len(c.prog)) }

func (c *compiler) register() int32 {
	c.registers++
	return c.registers - 1
}

func (c *compiler) land(jumps []int) {
	for _, pc := range jumps {
		c.prog[pc].x = c.here()
	}
}

// linkCalls appends a copy of each group that is called. The copies may add calls of their own.
func (c *compiler) linkCalls() {
	subroutines := map[int32]subroutine{}
	for pc := 0; c.hasCalls && pc < len(c.prog); pc++ {
		if c.prog[pc].op != opCall {
			continue
		}
		group := c.prog[pc].y
		sub, done := subroutines[group]
		if !done {
			sub = subroutine{pc: c.here(), firstRegister: c.registers}
			body := c.captures[group]
			if group > 0 {
				body = body.subs[0]
			}
			c.acceptable(body, c.confine(scope{optional: true, repeated: true, subroutine: true}))
			c.emit(inst{op: opReturn})
			sub.endRegister = c.registers
			subroutines[group] = sub
		}
		in := &c.prog[pc]
		in.x, in.min, in.max = sub.pc, sub.firstRegister, sub.endRegister
	}
}

// fence records the height of the stack in a new register.
func (c *compiler) fence() int32 {
	r := c.register()
	c.emit(inst{op: opFence, x: r, logged: c.hasCalls || c.hasVerbs})
	return r
}

// confine makes the verbs in a scope fail just that scope.
func (c *compiler) confine(s scope) scope {
	if c.hasVerbs {
		s.verbFence = c.fence()
		s.thenFence = s.verbFence
	}
	return s
}

// acceptable compiles a node that (*ACCEPT) can end.
func (c *compiler) acceptable(n *node, s scope) {
	var accepts []int
	s.accepts, s.open = &accepts, nil
	c.node(n, s)
	c.land(accepts)
}

func (c *compiler) save(logged bool) int32 {
	r := c.register()
	c.saveTo(r, logged)
	return r
}

func (c *compiler) saveTo(r int32, logged bool) { c.emit(saveInst(r, logged)) }

func saveInst(r int32, logged bool) inst {
	if logged {
		return inst{op: opSaveLogged, x: r}
	}
	return inst{op: opSave, x: r}
}

func (c *compiler) node(n *node, s scope) {
	if c.visited++; len(c.prog) > maxProgram || c.visited > 16*maxProgram {
		fail(errTooLarge, 0)
	}
	switch n.kind {
	case nodeSequence:
		c.sequence(n.subs, s)
	case nodeChar:
		c.sequence([]*node{n}, s)
	case nodeSet:
		if class := c.class(n.set, false); class.wide != nil {
			c.emit(inst{op: opWideSet, class: class})
		} else {
			c.emit(inst{op: opSet, class: class})
		}
	case nodeByte:
		c.emit(inst{op: opSet, class: c.byteClass(firstBytes(ucd.Set{{Hi: 0xFF}}, false))})
	case nodeGrapheme:
		c.emit(inst{op: opGrapheme})
	case nodeAlternate:
		c.branches(n.subs, s, func(i int, s scope) { c.node(n.subs[i], s) })
	case nodeCapture:
		c.capture(n, s)
	case nodeAtomic:
		c.atomic(func() { c.node(n.subs[0], s) })
	case nodeRepeat:
		c.repeat(n, s)
	case nodeLook:
		c.look(n, s)
	case nodeScriptRun:
		start := c.save(true)
		c.node(n.subs[0], s)
		c.emit(inst{op: opScriptRun, x: start})
	case nodeScan:
		c.scan(n, s)
	case nodeAssert:
		c.emit(inst{op: opAssert, x: int32(n.assertion)})
	case nodeKeep:
		c.saveTo(0, true)
	case nodeBackref:
		c.emit(inst{op: opBackref, x: int32(n.flags), rareOperands: referredGroups(n.refs)})
	case nodeCall:
		c.emit(inst{op: opCall, y: int32(n.refs[0].groups[0]), logged: c.readsGroups, rareOperands: referredGroups(n.refs[1:])})
	case nodeCondition:
		c.conditional(n, s)
	case nodeVerb:
		c.verb(n, s)
	case nodeFail:
		c.emit(inst{op: opFail})
	}
}

func referredGroups(refs []groupRef) *rareOperands {
	operands := new(rareOperands)
	for _, ref := range refs {
		operands.groups = append(operands.groups, ref.groups...)
	}
	return operands
}

func (t *tree) appendChar(text []byte, r rune) []byte {
	if t.utf() {
		return utf8.AppendRune(text, r)
	}
	return append(text, byte(r))
}

// casePair returns the lower-case letter if n matches just the two cases of an ASCII letter.
func casePair(n *node) (byte, bool) {
	if n.kind != nodeSet || len(n.set) != 2 {
		return 0, false
	}
	upper, lower := n.set[0], n.set[1]
	return byte(lower.Lo), upper.Lo == upper.Hi && lower.Lo == lower.Hi && upper.Lo >= 'A' && upper.Lo <= 'Z' && lower.Lo == upper.Lo+0x20
}

// sequence joins neighbouring characters into literals.
func (c *compiler) sequence(items []*node, s scope) {
	var text, mask []byte
	flush := func() {
		switch {
		case slices.Contains(mask, 0x20):
			c.emit(inst{op: opFolded, text: string(text), rareOperands: &rareOperands{mask: string(mask)}})
		case len(text) == 1:
			c.emit(inst{op: opByte, x: int32(text[0])})
		case len(text) > 1:
			c.emit(inst{op: opLiteral, text: string(text)})
		}
		text, mask = text[:0], mask[:0]
	}
	for _, n := range items {
		if n.kind == nodeChar {
			for text = c.appendChar(text, n.char); len(mask) < len(text); {
				mask = append(mask, 0)
			}
		} else if lower, ok := casePair(n); ok {
			text, mask = append(text, lower), append(mask, 0x20)
		} else {
			flush()
			c.node(n, s)
		}
	}
	flush()
}

// singleChar returns the characters that n matches, if it matches exactly one.
func singleChar(n *node) (ucd.Set, bool) {
	if n.kind == nodeChar {
		return ucd.Set{{Lo: n.char, Hi: n.char}}, true
	}
	return n.set, n.kind == nodeSet
}

// asBytes returns a set as a test of single bytes. In UTF-8 that is exact if the set has no
// character beyond ASCII. If it has them all, the test holds for each byte of a member.
func (t *tree) asBytes(set ucd.Set) (bytes byteSet, exact, ok bool) {
	bytes = firstBytes(set, t.utf())
	if !t.utf() || len(set) == 0 || set[len(set)-1].Hi < 0x80 {
		return bytes, true, true
	}
	last := set[len(set)-1]
	if ok = last.Lo <= 0x80 && last.Hi == ucd.MaxRune; ok {
		bytes.addRange(0x80, 0xFF)
	}
	return bytes, false, ok
}

// class prepares a set. If the characters are not counted, more sets can be matched bytewise.
func (c *compiler) class(set ucd.Set, uncounted bool) *class {
	bytes, exact, ok := c.asBytes(set)
	if exact || ok && uncounted {
		return c.byteClass(bytes)
	}
	if c.wideClasses[&set[0]] == nil {
		wide := newClass(byteSet{bytes[0], bytes[1]})
		wide.first, wide.wide = bytes.atCharStarts(), set
		if c.wideClasses == nil {
			c.wideClasses = map[*ucd.Range]*class{}
		}
		c.wideClasses[&set[0]] = wide
	}
	return c.wideClasses[&set[0]]
}

func (c *compiler) byteClass(bytes byteSet) *class {
	if c.byteClasses[bytes] == nil {
		if c.byteClasses == nil {
			c.byteClasses = map[byteSet]*class{}
		}
		c.byteClasses[bytes] = newClass(bytes)
	}
	return c.byteClasses[bytes]
}

// minSwitch is the number of branches from which a table finds the first that can match.
const minSwitch = 5

func (c *compiler) branches(branches []*node, s scope, compile func(i int, s scope)) {
	if len(branches) == 1 {
		compile(0, s)
		return
	}
	if len(branches) >= minSwitch {
		c.emit(inst{op: opSwitch, x: c.here() + 1, y: int32(len(branches))})
	}
	s.optional = true
	var exits []int
	for i := range branches {
		last := i == len(branches)-1
		split := len(c.prog)
		if !last {
			c.emit(inst{op: opSplit, x: c.here() + 1})
		}
		if c.hasThen {
			s.thenFence = c.fence()
		}
		compile(i, s)
		if !last {
			exits = append(exits, c.emit(inst{op: opJump}))
			c.prog[split].y = c.here()
		}
	}
	c.land(exits)
}

func (c *compiler) capture(n *node, s scope) {
	if s.subroutine && !c.readsGroups { // nothing can see it before the call's return undoes it
		c.node(n.subs[0], s)
		return
	}
	start := int32(2 * n.group)
	var closer inst
	if s.repeated || c.readsGroups {
		closer = inst{op: opCapture, x: start, y: c.save(s.repeated)}
	} else {
		// The end alone tells whether the group is set, and a group on every path is always set afresh.
		c.saveTo(start, false)
		closer = saveInst(start+1, s.optional || c.hasVerbs)
	}
	if c.hasVerbs {
		s.open = append(slices.Clip(s.open), closer)
	}
	c.node(n.subs[0], s)
	c.emit(closer)
}

func (c *compiler) atomic(body func()) {
	start := len(c.prog)
	fence := c.fence()
	body()
	c.cut(fence, start)
}

// cut ends the atomic code that begins at start.
func (c *compiler) cut(fence int32, start int) {
	c.emit(inst{op: opCut, x: fence, logged: c.leavesTraces(start)})
}

// leavesTraces reports whether the code from start on logs changes that matter after it has ended.
func (c *compiler) leavesTraces(start int) bool {
	lasting := int32(2*c.re.groups + fixedRegisters)
	return c.hasCalls || c.hasVerbs || slices.ContainsFunc(c.prog[start:], func(in inst) bool {
		return in.op == opCapture || in.op == opMark || in.op == opSaveLogged && in.x < lasting
	})
}

func (c *compiler) repeat(n *node, s scope) {
	sub := n.subs[0]
	if set, ok := singleChar(sub); ok && n.max > 0 {
		class := c.class(set, n.min <= 1 && n.max == unbounded)
		run := inst{op: opRun, class: class, min: int32(n.min), max: int32(n.max), possessive: n.mode == possessive || n.min == n.max}
		if class.wide != nil {
			run.op = opWideRun
		}
		switch {
		case n.mode != lazy || run.possessive:
		case class.wide == nil:
			run.op = opLazyRun
		default:
			c.repeatGroup(sub, n.min, n.max, true, s)
			return
		}
		c.emit(run)
		return
	}
	lo, hi := n.min, n.max
	if sub.kind == nodeLook && hi == unbounded {
		hi = lo + 1
	}
	if n.mode == possessive {
		c.atomic(func() { c.repeatGroup(sub, lo, hi, false, s) })
	} else {
		c.repeatGroup(sub, lo, hi, n.mode == lazy, s)
	}
}

// repeatGroup writes out the counted copies of sub, and a loop if there is no upper bound.
func (c *compiler) repeatGroup(sub *node, lo, hi int, isLazy bool, s scope) {
	s.repeated = s.repeated || hi > 1
	s.optional = s.optional || lo == 0
	var splits []int
	choice := func(again int32) { splits = append(splits, c.emit(inst{op: opSplit, x: again})) }
	if hi != unbounded {
		for i := range hi {
			if i >= lo {
				choice(c.here() + 1)
			}
			c.node(sub, s)
		}
	} else {
		for range lo - 1 {
			c.node(sub, s)
		}
		if lo == 0 {
			choice(c.here() + 1)
		}
		top := c.here()
		if c.byteWidth(sub).min > 0 {
			c.node(sub, s)
		} else { // a pass that matches nothing ends the loop
			start := c.save(true)
			c.node(sub, s)
			c.emit(inst{op: opLoop, x: c.here() + 2, y: start})
		}
		choice(top)
	}
	for _, pc := range splits {
		in := &c.prog[pc]
		if in.y = c.here(); isLazy {
			in.x, in.y = in.y, in.x
		}
	}
}

// byteWidth bounds the bytes that n consumes.
func (t *tree) byteWidth(n *node) (w width) {
	switch n.kind {
	case nodeChar, nodeSet:
		if set, _ := singleChar(n); t.utf() && len(set) > 0 {
			return width{encodedLength(set[0].Lo), encodedLength(set[len(set)-1].Hi)}
		}
		return width{1, 1}
	case nodeByte:
		return width{1, 1}
	case nodeGrapheme:
		return width{1, unbounded}
	case nodeBackref, nodeCall:
		return width{0, unbounded}
	case nodeSequence, nodeCapture, nodeAtomic, nodeScriptRun:
		for _, sub := range n.subs {
			w = w.plus(t.byteWidth(sub))
		}
	case nodeAlternate, nodeCondition:
		w = width{unbounded, 0}
		for _, sub := range n.subs {
			w = w.or(t.byteWidth(sub))
		}
	case nodeRepeat:
		return t.byteWidth(n.subs[0]).times(n.min, n.max)
	}
	return w
}

func encodedLength(r rune) int {
	if n := utf8.RuneLen(r); n > 0 {
		return n
	}
	return 3
}

func (c *compiler) markName(name string) int32 {
	index, known := c.markIndex[name]
	if !known {
		if c.markIndex == nil {
			c.markIndex = map[string]int32{}
		}
		index = int32(len(c.re.marks))
		c.markIndex[name], c.re.marks = index, append(c.re.marks, name)
	}
	return index
}

func (c *compiler) verb(n *node, s scope) {
	if n.name != "" && n.verb != verbSkipToMark {
		c.re.hasMarks = true
		c.emit(inst{op: opMark, x: c.markName(n.name), logged: n.verb == verbMark && c.hasSkipTo})
	}
	switch n.verb {
	case verbMark:
	case verbAccept:
		for _, closer := range slices.Backward(s.open) {
			c.emit(closer)
		}
		*s.accepts = append(*s.accepts, c.emit(inst{op: opJump}))
	case verbThen:
		c.emit(inst{op: opVerb, x: int32(verbPrune), y: s.thenFence})
	case verbSkipToMark:
		c.emit(inst{op: opVerb, x: int32(n.verb), y: s.verbFence, min: c.markName(n.name)})
	default:
		c.emit(inst{op: opVerb, x: int32(n.verb), y: s.verbFence})
	}
}
