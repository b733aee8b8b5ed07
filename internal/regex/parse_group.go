package regex

import (
	"slices"
	"strconv"
	"strings"
)

// group reads what follows an opening parenthesis.
func (p *parser) group() (n *node, repeatable bool) {
	start := p.pos - 1
	switch {
	case !p.more():
		p.fail(errMissingParen)
	case p.at("*") && p.pos+1 < len(p.source) && p.peekAt(1) != ')':
		p.pos++
		if c := p.peek(); c >= 'a' && c <= 'z' {
			return p.namedAssertion(), true
		}
		return p.verb()
	case p.accept("?"):
		n = p.extension(start)
		return n, n != nil
	case p.mode&NoAutoCapture != 0:
		return p.plainGroup(p.mode), true
	}
	return p.capture(""), true
}

// body reads the branches of a group under the given options, and its closing parenthesis.
func (p *parser) body(mode Flags, resetNumbers bool) []*node {
	if p.depth++; p.depth > maxNesting {
		p.fail("parentheses are too deeply nested")
	}
	outer := p.mode
	p.mode = mode
	branches := p.branches(resetNumbers)
	p.expect(")", errMissingParen)
	p.mode = outer
	p.depth--
	return branches
}

func (p *parser) plainGroup(mode Flags) *node { return alternate(p.body(mode, false)...) }

func (p *parser) capture(name string) *node {
	if p.lastGroup >= maxCount {
		p.fail("too many capturing groups (maximum 65535)")
	}
	p.lastGroup++
	n := &node{kind: nodeCapture, group: p.lastGroup}
	if n.group == len(p.captures) {
		p.captures = append(p.captures, n)
	}
	if name != "" {
		p.nameGroup(name, n.group)
	}
	n.subs = []*node{p.plainGroup(p.mode)}
	return n
}

func (p *parser) nameGroup(name string, group int) {
	for len(p.names) <= group {
		p.names = append(p.names, "")
	}
	switch {
	case p.names[group] == name:
		return
	case len(p.numbers[name]) > 0 && p.mode&DupNames == 0:
		p.fail("two named subpatterns have the same name (PCRE2_DUPNAMES not set)")
	case p.names[group] != "":
		p.fail("different names for subpatterns of the same number are not allowed")
	case len(p.numbers) >= 10000:
		p.fail("too many named subpatterns (maximum 10000)")
	case p.numbers == nil:
		p.numbers = map[string][]int{}
	}
	p.names[group] = name
	p.numbers[name] = append(p.numbers[name], group)
}

// extension reads what follows "(?".
func (p *parser) extension(start int) *node {
	if look := p.symbolicLook(start); look != nil {
		return look
	}
	switch c := p.peek(); {
	case p.accept("|"):
		p.branchReset = true
		return alternate(p.body(p.mode, true)...)
	case p.accept(">"):
		return wrap(nodeAtomic, p.plainGroup(p.mode))
	case p.accept("<"), p.accept("P<"):
		return p.capture(p.delimitedName(">").name)
	case p.accept("'"):
		return p.capture(p.delimitedName("'").name)
	case p.accept("P="):
		return p.backref(p.delimitedName(")"))
	case p.accept("&"), p.accept("P>"):
		return p.finishCall(p.name())
	case p.accept("P"):
		if !p.more() {
			p.fail(errMissingParen)
		}
		p.failAfterNext("unrecognized character after (?P")
	case p.accept("R"):
		if !p.at(")") && !p.at("(") {
			p.fail("(?R (recursive pattern call) must be followed by a closing parenthesis")
		}
		return p.finishCall(groupRef{offset: p.pos})
	case c == '+' && !isDigit(p.peekAt(1)):
		if p.pos++; !p.more() {
			p.fail(errMissingParen)
		}
		p.failAfterNext("digit expected after (?+")
	case isDigit(c), c == '+', c == '-' && isDigit(p.peekAt(1)):
		number, _ := p.groupNumber(-1)
		return p.finishCall(groupRef{number: number, offset: p.pos})
	case p.accept("C"):
		p.callout()
		return nil
	case p.accept("("):
		return p.conditional(start)
	case p.accept("["):
		return p.setExpression()
	}
	mode := p.optionLetters()
	if p.next() == ':' {
		return p.plainGroup(mode)
	}
	p.mode = mode
	return nil
}

func (p *parser) symbolicLook(start int) *node {
	n := node{kind: nodeLook, behind: p.at("<"), offset: start}
	skip := 0
	if n.behind {
		skip = 1
	}
	switch p.peekAt(skip) {
	case '=':
	case '!':
		n.negated = true
	case '*':
		n.nonAtomic = true
	default:
		return nil
	}
	p.pos += skip + 1
	return p.look(n)
}

func (p *parser) look(n node) *node {
	p.lookDepth++
	n.subs = p.body(p.mode, false)
	p.lookDepth--
	if n.behind {
		p.lookbehinds = append(p.lookbehinds, &n)
	}
	return &n
}

func (p *parser) finishCall(target groupRef) *node {
	refs := []groupRef{target}
	if p.at("(") {
		refs = append(refs, p.groupList()...)
	}
	p.expect(")", errMissingParen)
	return p.call(refs...)
}

// groupList reads numbers and names in parentheses, such as (1,-1,<name>).
func (p *parser) groupList() (refs []groupRef) {
	p.expect("(", "missing opening parenthesis")
	for {
		start := p.pos
		if number, ok := p.groupNumber(-1); ok {
			if number == 0 {
				p.fail(errNoSuchGroup)
			}
			refs = append(refs, groupRef{number: number, offset: start})
		} else if c := p.peek(); c == '<' || c == '\'' {
			p.pos++
			refs = append(refs, p.delimitedName(closerOf(c)))
		} else {
			p.fail("expected capture group number or name")
		}
		if !p.accept(",") {
			p.expect(")", "missing closing parenthesis for condition")
			return refs
		}
	}
}

// optionLetters reads a setting such as "im-s" up to its ")" or ":", and returns the new options.
func (p *parser) optionLetters() Flags {
	mode := p.mode
	var on, off Flags
	target, hyphenAllowed := &on, true
	if p.accept("^") {
		mode &^= Caseless | Multiline | NoAutoCapture | DotAll | Extended | extendedMore | CaselessRestrict
		hyphenAllowed = false
	}
	for !p.at(")") && !p.at(":") {
		if !p.more() {
			p.fail(errMissingParen)
		}
		if p.accept("-") {
			if !hyphenAllowed {
				p.fail("invalid hyphen in option setting")
			}
			target, hyphenAllowed = &off, false
			continue
		}
		i := slices.IndexFunc(optionNames[:], func(o optionName) bool { return p.accept(o.letters) })
		if i < 0 {
			p.failAfterNext("unrecognized character after (? or (?-")
		}
		*target |= optionNames[i].flags
	}
	if on&(Extended|extendedMore) == Extended || off&Extended != 0 {
		off |= extendedMore
	}
	return (mode | on) &^ off
}

type optionName struct {
	letters string
	flags   Flags
}

var optionNames = [...]optionName{
	{"i", Caseless}, {"m", Multiline}, {"s", DotAll}, {"xx", Extended | extendedMore}, {"x", Extended},
	{"n", NoAutoCapture}, {"r", CaselessRestrict}, {"J", DupNames}, {"U", Ungreedy},
	{"aD", asciiDigit}, {"aS", asciiSpace}, {"aW", asciiWord}, {"aP", asciiPosix | asciiPosixDigit}, {"aT", asciiPosixDigit},
	{"a", asciiDigit | asciiSpace | asciiWord | asciiPosix | asciiPosixDigit},
}

// callout checks and skips a callout, as there is no function to call.
func (p *parser) callout() {
	if !p.more() {
		p.fail("closing parenthesis for (?C expected")
	}
	if n, ok := p.number(); n > 255 {
		p.fail("number after (?C is greater than 255")
	} else if !ok && !p.at(")") {
		i := strings.IndexByte("`'\"^%#${", p.peek())
		if i < 0 {
			p.failAfterNext("unrecognized string delimiter follows (?C")
		}
		start, closer := p.pos, "`'\"^%#$}"[i:i+1]
		for p.pos++; !p.accept(closer) || p.at(closer); p.pos++ {
			if !p.more() {
				fail("missing terminating delimiter for callout with string argument", start)
			}
		}
	}
	p.expect(")", "closing parenthesis for (?C expected")
}

const errAssertionExpected = "atomic assertion expected after (?( or (?(?C)"

// conditional reads what follows "(?(".
func (p *parser) conditional(start int) *node {
	n := p.refer(&node{kind: nodeCondition})
	define := false
	switch {
	case !p.more():
		p.fail(errMissingParen)
	case p.at("?"), p.at("*"):
		n.condition, n.test = ifAssertion, p.conditionAssertion()
	case p.accept("DEFINE)"):
		n.condition, n.offset, define = ifFalse, start+3, true
	default:
		p.conditionReference(n)
		p.expect(")", "missing closing parenthesis for condition")
	}
	n.subs = p.body(p.mode, false)
	n.min = len(n.subs) // resolve reports too many branches, after all faults of syntax
	if n.max = 2; define {
		n.max = 1
	}
	if len(n.subs) == 1 {
		n.subs = append(n.subs, sequence())
	}
	return n
}

func (p *parser) conditionAssertion() *node {
	if p.accept("?C") {
		p.callout()
		p.skipIgnored()
		p.expect("(", errAssertionExpected)
	}
	start := p.pos
	if p.at("?=") || p.at("?!") || p.at("?<=") || p.at("?<!") {
		p.pos++
		return p.symbolicLook(start - 1)
	}
	if c := p.peekAt(1); !p.at("*") || c < 'a' || c > 'z' {
		p.fail(errAssertionExpected)
	}
	p.pos++
	n := p.namedAssertion()
	if n.kind != nodeLook || n.nonAtomic {
		fail(errAssertionExpected, start+strings.IndexByte(p.source[start:], ':'))
	}
	return n
}

func (p *parser) conditionReference(n *node) {
	var ref groupRef
	if number, ok := p.groupNumber(-1); ok {
		if number == 0 {
			p.fail(errNoSuchGroup)
		}
		ref = groupRef{number: number, offset: p.pos - 2}
		n.offset = max(ref.offset-2, 0)
	} else if p.at("VERSION") && p.peekAt(7) != ')' && p.pos+10 <= len(p.source) {
		n.condition = p.versionCondition()
		return
	} else if p.accept("R&") {
		n.condition, ref = ifRecursing, p.delimitedName(")")
		p.pos--
	} else if c := p.peek(); c == '<' || c == '\'' {
		p.pos++
		ref = p.delimitedName(closerOf(c))
	} else {
		ref = p.delimitedName(")")
		p.pos--
		n.name = ref.name // may turn out to be R or R1
	}
	n.refs = []groupRef{ref}
	p.readsGroups = true
}

func (p *parser) versionCondition() conditionKind {
	const malformed = "syntax error or number too big in (?(VERSION condition"
	p.pos += len("VERSION")
	atLeast := p.accept(">")
	if !p.accept("=") {
		if atLeast {
			p.fail(malformed)
		}
		p.failAfterNext(malformed)
	}
	major, ok := p.number()
	minor := 0
	if ok && p.accept(".") {
		minor, ok = p.number()
	}
	if !ok || !p.at(")") || major > 1000 || minor > 1000 {
		p.failAfterNext(malformed)
	}
	if order := slices.Compare([]int{10, 47}, []int{major, minor}); order == 0 || atLeast && order > 0 {
		return ifTrue
	}
	return ifFalse
}

// recursionNumber returns 0 for "R" and n for "Rn".
func recursionNumber(name string) (int, bool) {
	if name == "R" {
		return 0, true
	}
	number, ok := strings.CutPrefix(name, "R")
	n, err := strconv.Atoi(number)
	return n, ok && err == nil
}

func (p *parser) word() string {
	start := p.pos
	for isWord(p.peek()) {
		p.pos++
	}
	return p.source[start:p.pos]
}

// namedAssertion reads the rest of a group such as (*pla:...) or (*atomic:...).
func (p *parser) namedAssertion() *node {
	const unknown = "(*alpha_assertion) not recognized"
	name := p.word()
	if !p.more() {
		p.fail(errMissingParen)
	}
	if !p.accept(":") {
		p.failAfterNext(unknown)
	}
	look := node{kind: nodeLook, offset: p.pos - 4}
	switch name {
	case "atomic":
		return wrap(nodeAtomic, p.plainGroup(p.mode))
	case "sr", "script_run":
		return wrap(nodeScriptRun, p.plainGroup(p.mode))
	case "asr", "atomic_script_run":
		return wrap(nodeScriptRun, wrap(nodeAtomic, p.plainGroup(p.mode)))
	case "scs", "scan_substring":
		p.readsGroups = true
		n := p.refer(&node{kind: nodeScan, refs: p.groupList()})
		n.subs = []*node{p.plainGroup(p.mode)}
		return n
	case "pla", "positive_lookahead":
	case "nla", "negative_lookahead":
		look.negated = true
	case "plb", "positive_lookbehind":
		look.behind = true
	case "nlb", "negative_lookbehind":
		look.behind, look.negated = true, true
	case "napla", "non_atomic_positive_lookahead":
		look.nonAtomic = true
	case "naplb", "non_atomic_positive_lookbehind":
		look.behind, look.nonAtomic = true, true
	default:
		fail(unknown, p.pos-1)
	}
	return p.look(look)
}

// verb reads the rest of a backtracking control verb such as (*SKIP) or (*MARK:name).
func (p *parser) verb() (n *node, repeatable bool) {
	n = &node{kind: nodeVerb}
	word := p.word()
	i := slices.Index([]string{"MARK", "ACCEPT", "COMMIT", "PRUNE", "SKIP", "", "THEN", "F", "FAIL"}, word)
	if i < 0 || !p.at(":") && !p.at(")") {
		p.fail(errBadVerb)
	}
	if word != "" {
		n.verb = verb(i)
	}
	if p.accept(":") {
		name, _, closed := strings.Cut(p.source[p.pos:], ")")
		if p.pos += len(name); !closed {
			p.fail(errBadVerb)
		}
		if n.name = name; len(name) > 255 {
			p.fail("name is too long in (*MARK), (*PRUNE), (*SKIP), or (*THEN)")
		}
	}
	if n.verb == verbMark && n.name == "" {
		p.fail("(*MARK) must have an argument")
	}
	p.pos++
	if n.verb > verbThen {
		return &node{kind: nodeFail}, false
	}
	if n.verb == verbSkip && n.name != "" {
		n.verb, p.hasSkipTo = verbSkipToMark, true
	}
	p.hasVerbs = p.hasVerbs || n.verb != verbMark
	p.hasThen = p.hasThen || n.verb == verbThen
	return n, n.verb == verbAccept
}
