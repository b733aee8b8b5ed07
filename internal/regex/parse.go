package regex

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxNesting    = 250
	maxCount      = 65535 // of a quantifier, and of groups
	maxNameLength = 128
	maxItems      = 1 << 16 // PCRE2 compiles each to at least a byte, and refuses more bytes than this
	maxRanges     = 1 << 22 // in all sets together

	errTooLarge      = "regular expression is too large"
	errMissingParen  = "missing closing parenthesis"
	errNoSuchGroup   = "reference to non-existent subpattern"
	errBadVerb       = "(*VERB) not recognized or malformed"
	errNotRepeatable = "quantifier does not follow a repeatable item"
	errUnmatched     = "unmatched closing parenthesis"
	errUnsupported   = `PCRE2 does not support \F, \L, \l, \N{name}, \U, or \u`
)

type parser struct {
	*tree
	pos           int
	mode          Flags // the options in force at pos
	lastGroup     int
	depth         int
	lookDepth     int
	items, ranges int
	quoting       bool // inside \Q...\E
	bsrAnyCRLF    bool
}

func parse(pattern string, flags Flags) *tree {
	p := &parser{tree: &tree{source: pattern, flags: flags, stepLimit: -1, captures: []*node{nil}}}
	p.leadingOptions()
	if p.utf() {
		checkUTF8(pattern)
	}
	p.mode = p.flags
	p.root = alternate(p.branches(false)...)
	if p.more() {
		fail(errUnmatched, p.pos+1)
	}
	p.captures[0] = p.root
	return p.tree
}

func (p *parser) more() bool { return p.pos < len(p.source) }

// peek returns the next byte, or 0 at the end.
func (p *parser) peek() byte { return p.peekAt(0) }

func (p *parser) peekAt(n int) byte {
	if p.pos+n < len(p.source) {
		return p.source[p.pos+n]
	}
	return 0
}

func (p *parser) at(prefix string) bool { return strings.HasPrefix(p.source[p.pos:], prefix) }

func (p *parser) accept(prefix string) bool {
	found := p.at(prefix)
	if found {
		p.pos += len(prefix)
	}
	return found
}

func (p *parser) expect(prefix, message string) {
	if !p.accept(prefix) {
		p.fail(message)
	}
}

func (p *parser) next() rune {
	r, size := rune(p.source[p.pos]), 1
	if r >= 0x80 && p.utf() {
		r, size = utf8.DecodeRuneInString(p.source[p.pos:])
	}
	p.pos += size
	return r
}

func (p *parser) fail(message string) { fail(message, p.pos) }

// failAfterNext blames the next character.
func (p *parser) failAfterNext(message string) {
	if p.more() {
		p.next()
	}
	p.fail(message)
}

func (p *parser) skipBlanks() {
	for p.peek() == ' ' || p.peek() == '\t' {
		p.pos++
	}
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }
func isWord(c byte) bool   { return isLetter(c) || isDigit(c) || c == '_' }

// number reads decimal digits; a huge value is only known to be huge.
func (p *parser) number() (n int, ok bool) {
	for ; isDigit(p.peek()); p.pos++ {
		n, ok = min(n*10+int(p.peek()-'0'), 1<<27), true
	}
	return n, ok
}

// leadingOptions reads settings such as (*UTF) at the start of the pattern.
func (p *parser) leadingOptions() {
	for p.at("(*") {
		if p.leadingLimit() {
			continue
		}
		name, _, closed := strings.Cut(p.source[p.pos+2:], ")")
		if !closed || !p.setLeadingOption(name) {
			break
		}
		p.pos += len(name) + 3
	}
	if p.flags&turkishCasing != 0 {
		switch {
		case p.flags&(UTF|UCP) == 0:
			p.fail("PCRE2_EXTRA_TURKISH_CASING require Unicode (UTF or UCP) mode")
		case !p.utf():
			p.fail("PCRE2_EXTRA_TURKISH_CASING requires UTF in 8-bit mode")
		case p.flags&CaselessRestrict != 0:
			p.fail("PCRE2_EXTRA_TURKISH_CASING and PCRE2_EXTRA_CASELESS_RESTRICT are not compatible")
		}
	}
}

func (p *parser) leadingLimit() bool {
	steps := p.accept("(*LIMIT_MATCH=")
	if !steps && !p.accept("(*LIMIT_DEPTH=") && !p.accept("(*LIMIT_RECURSION=") && !p.accept("(*LIMIT_HEAP=") {
		return false
	}
	n, ok := p.number()
	if !ok || !p.accept(")") {
		p.fail(errBadVerb)
	}
	if steps {
		p.stepLimit = n
	}
	return true
}

func (p *parser) setLeadingOption(name string) bool {
	switch name {
	case "UTF", "UTF8":
		p.flags |= UTF
	case "UCP":
		p.flags |= UCP
	case "CASELESS_RESTRICT":
		p.flags |= CaselessRestrict
	case "TURKISH_CASING":
		p.flags |= turkishCasing
	case "NOTEMPTY":
		p.options |= NotEmpty
	case "NOTEMPTY_ATSTART":
		p.options |= NotEmptyAtStart
	case "NO_START_OPT":
		p.noStartPlan = true
	case "NO_AUTO_POSSESS", "NO_DOTSTAR_ANCHOR", "NO_JIT":
	case "BSR_ANYCRLF", "BSR_UNICODE":
		p.bsrAnyCRLF = name == "BSR_ANYCRLF"
	default:
		for kind, known := range [...]string{"LF", "CR", "NUL", "CRLF", "ANYCRLF", "ANY"} {
			if name == known {
				p.newline = newlineKind(kind)
				return true
			}
		}
		return false
	}
	return true
}

// checkUTF8 refuses a pattern with the reason that PCRE2 gives.
func checkUTF8(s string) {
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], "\uFFFD") {
			fail("UTF-8 error: "+utf8Fault(s[i:]), i)
		}
	}
}

func utf8Fault(s string) string {
	lead, size := s[0], 2
	switch {
	case lead < 0xC0:
		return "isolated byte with 0x80 bit set"
	case lead >= 0xFE:
		return "illegal byte (0xfe or 0xff)"
	}
	for lead<<size&0x80 != 0 {
		size++
	}
	if missing := size - len(s); missing == 1 {
		return "1 byte missing at end"
	} else if missing > 1 {
		return strconv.Itoa(missing) + " bytes missing at end"
	}
	for i := 1; i < size; i++ {
		if s[i]&0xC0 != 0x80 {
			return "byte " + strconv.Itoa(i+1) + " top bits not 0x80"
		}
	}
	switch {
	case lead == 0xED:
		return "code points 0xd800-0xdfff are not defined"
	case size == 4 && lead >= 0xF4:
		return "code points greater than 0x10ffff are not defined"
	case size <= 4 || lead == 0xF8 && s[1]&0x38 == 0 || lead == 0xFC && s[1]&0x3C == 0:
		return "overlong " + strconv.Itoa(size) + "-byte sequence"
	}
	return strconv.Itoa(size) + "-byte character is not allowed (RFC 3629)"
}

// branches reads alternatives up to a closing parenthesis or the end.
func (p *parser) branches(resetNumbers bool) []*node {
	first, highest := p.lastGroup, p.lastGroup
	var out []*node
	for {
		out = append(out, p.branch())
		highest = max(highest, p.lastGroup)
		if !p.accept("|") {
			p.lastGroup = highest
			return out
		}
		if resetNumbers {
			p.lastGroup = first
		}
	}
}

func (p *parser) branch() *node {
	var items []*node
	repeatable := false
	for p.skipIgnored(); p.more(); p.skipIgnored() {
		if p.items++; p.items > maxItems || p.ranges > maxRanges {
			fail(errTooLarge, 0)
		}
		if p.quoting {
			items, repeatable = append(items, p.literal(p.next())), true
			continue
		}
		if c := p.peek(); c == '|' || c == ')' {
			break
		}
		if lo, hi, ok := p.quantifier(); ok {
			if !repeatable {
				p.fail(errNotRepeatable)
			}
			last := &items[len(items)-1]
			*last = &node{kind: nodeRepeat, min: lo, max: hi, mode: p.repeatMode(), subs: []*node{*last}}
			repeatable = false
			continue
		}
		var item *node
		if item, repeatable = p.item(); item != nil {
			items = append(items, item)
		}
	}
	return sequence(items...)
}

// skipQuoteMark passes one \Q or \E.
func (p *parser) skipQuoteMark() bool {
	switch {
	case p.accept(`\E`):
		p.quoting = false
	case !p.quoting && p.accept(`\Q`):
		p.quoting = true
	default:
		return false
	}
	return true
}

// skipIgnored passes comments, quoting marks and, in extended mode, white space.
func (p *parser) skipIgnored() {
	for p.more() {
		switch {
		case p.skipQuoteMark():
		case p.quoting:
			return
		case p.accept("(?#"):
			end := strings.IndexByte(p.source[p.pos:], ')')
			if end < 0 {
				fail("missing ) after (?# comment", len(p.source))
			}
			p.pos += end + 1
		case p.mode&Extended == 0 || !p.skipLayout():
			return
		}
	}
}

func (p *parser) skipLayout() bool {
	start := p.pos
	switch p.next() {
	case ' ', '\t', '\n', '\v', '\f', '\r', 0x85, 0x200E, 0x200F, 0x2028, 0x2029:
	case '#':
		for p.more() {
			if n := p.newline.lengthAt(p.source, p.pos, p.utf()); n > 0 {
				p.pos += n
				break
			}
			p.next()
		}
	default:
		p.pos = start
	}
	return p.pos > start
}

func (p *parser) quantifier() (lo, hi int, ok bool) {
	switch {
	case p.accept("*"):
		return 0, unbounded, true
	case p.accept("+"):
		return 1, unbounded, true
	case p.accept("?"):
		return 0, 1, true
	case p.at("{"):
		return p.counts()
	}
	return 0, 0, false
}

// counts reads {n}, {n,}, {,m} or {n,m}, and leaves any other text in braces unread.
func (p *parser) counts() (lo, hi int, ok bool) {
	start := p.pos
	p.pos++
	p.skipBlanks()
	lo, hasLo := p.number()
	loEnd, hiEnd := p.pos, p.pos
	p.skipBlanks()
	hi, hasHi := lo, hasLo
	if p.accept(",") {
		p.skipBlanks()
		hi, hasHi = p.number()
		hiEnd = p.pos
		p.skipBlanks()
	}
	const tooBig = "number too big in {} quantifier"
	switch {
	case !hasLo && !hasHi || !p.accept("}"):
		p.pos = start
		return 0, 0, false
	case lo > maxCount:
		fail(tooBig, loEnd)
	case !hasHi:
		hi = unbounded
	case hi > maxCount:
		fail(tooBig, hiEnd)
	case hi < lo:
		fail("numbers out of order in {} quantifier", hiEnd)
	}
	return lo, hi, true
}

func (p *parser) repeatMode() repeatMode {
	p.skipIgnored()
	if !p.quoting && p.accept("+") {
		return possessive
	}
	if (!p.quoting && p.accept("?")) != (p.mode&Ungreedy != 0) {
		return lazy
	}
	return greedy
}

// item reads one element. An option setting or a callout gives nil.
func (p *parser) item() (n *node, repeatable bool) {
	switch r := p.next(); r {
	case '\\':
		n = p.escape()
		return n, n.kind != nodeAssert && n.kind != nodeKeep
	case '(':
		return p.group()
	case '[':
		return p.bracket(), true
	case '.':
		if p.mode&DotAll != 0 {
			return p.setNode(anyChar), true
		}
		return p.notNewline(), true
	case '^':
		if p.mode&Multiline != 0 {
			return assertNode(atLineStart), false
		}
		return assertNode(atSubjectStart), false
	case '$':
		switch {
		case p.mode&Multiline != 0:
			return assertNode(atLineEnd), false
		case p.mode&DollarEndOnly != 0:
			return assertNode(atSubjectEnd), false
		}
		return assertNode(atFinalNewline), false
	default:
		return p.literal(r), true
	}
}
