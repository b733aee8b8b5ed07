package regex

import (
	"strings"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/regex/ucd"
)

// escape reads what follows a backslash outside a class.
func (p *parser) escape() *node {
	if c := p.peek(); c >= '1' && c <= '9' {
		start := p.pos
		if n, _ := p.number(); n < 10 || c >= '8' || n <= p.lastGroup {
			if n > maxCount {
				p.fail("subpattern number is too big")
			}
			return p.backref(groupRef{number: n, offset: p.pos})
		}
		p.pos = start
	}
	if set, ok := p.setEscape(); ok {
		return p.setNode(set)
	}
	if r, ok := p.charEscape(); ok {
		return p.literal(r)
	}
	switch c := p.next(); c {
	case 'A':
		return assertNode(atSubjectStart)
	case 'Z':
		return assertNode(atFinalNewline)
	case 'z':
		return assertNode(atSubjectEnd)
	case 'G':
		return assertNode(atSearchStart)
	case 'b', 'B':
		return p.wordBoundary(c == 'B')
	case 'K':
		p.keepInLook = p.keepInLook || p.lookDepth > 0
		return &node{kind: nodeKeep}
	case 'C':
		return &node{kind: nodeByte}
	case 'X':
		return &node{kind: nodeGrapheme}
	case 'R':
		single := verticalSpace
		if p.bsrAnyCRLF {
			single = crOrLF
		}
		return wrap(nodeAtomic, alternate(sequence(charNode('\r'), charNode('\n')), p.setNode(single)))
	case 'N':
		if start := p.pos; p.at("{") {
			if _, _, ok := p.counts(); !ok {
				p.failAfterNext(errUnsupported)
			}
			p.pos = start
		}
		return p.notNewline()
	case 'g':
		return p.gReference()
	}
	closer := closerOf(p.peek())
	if closer == "" {
		p.fail(`\k is not followed by a braced, angle-bracketed, or quoted name`)
	}
	p.pos++
	return p.backref(p.delimitedName(closer))
}

func closerOf(opener byte) string {
	switch opener {
	case '{':
		return "}"
	case '<':
		return ">"
	case '\'':
		return "'"
	}
	return ""
}

func (p *parser) wordBoundary(negated bool) *node {
	a := atWordBoundary
	if p.unicodeUnless(asciiWord) {
		a = atUnicodeWordBoundary
	}
	if negated {
		a++
	}
	return assertNode(a)
}

func (p *parser) refer(n *node) *node {
	p.referrers = append(p.referrers, n)
	return n
}

func (p *parser) backref(ref groupRef) *node {
	p.readsGroups = true
	return p.refer(&node{kind: nodeBackref, refs: []groupRef{ref}, flags: p.mode})
}

func (p *parser) call(refs ...groupRef) *node {
	p.hasCalls = true
	p.readsGroups = p.readsGroups || len(refs) > 1
	return p.refer(&node{kind: nodeCall, refs: refs})
}

// gReference reads the rest of \g1, \g{1} or \g{name}, which are back references, or of the call \g<1>.
func (p *parser) gReference() *node {
	start, closer := p.pos, closerOf(p.peek())
	if closer != "" {
		p.pos++
	}
	if closer == "}" {
		p.skipBlanks()
	}
	blame := start
	if closer == "" {
		blame = -1
	}
	number, numeric := p.groupNumber(blame)
	ref := groupRef{number: number}
	switch {
	case numeric:
		if closer == "}" {
			p.skipBlanks()
		}
		p.expect(closer, "syntax error in subpattern number (missing terminator?)")
		ref.offset = p.pos
	case closer == "":
		p.fail(`\g is not followed by a braced, angle-bracketed, or quoted name/number or by a plain number`)
	default:
		ref = p.delimitedName(closer)
	}
	if closer == ">" || closer == "'" {
		return p.call(ref)
	}
	if numeric && number == 0 {
		p.fail(errNoSuchGroup)
	}
	return p.backref(ref)
}

// groupNumber reads an absolute or a signed, relative number. A fault is reported at blame, or
// after the digits if that is negative.
func (p *parser) groupNumber(blame int) (int, bool) {
	sign := p.peek()
	relative := (sign == '+' || sign == '-') && isDigit(p.peekAt(1))
	if relative {
		p.pos++
	}
	n, ok := p.number()
	if blame < 0 {
		blame = p.pos
	}
	switch {
	case n > maxCount || sign == '+' && n+p.lastGroup > maxCount:
		fail("subpattern number is too big", blame)
	case !relative:
	case n == 0:
		fail("a relative value of zero is not allowed", blame)
	case sign == '+':
		n += p.lastGroup
	case n > p.lastGroup:
		fail(errNoSuchGroup, blame)
	default:
		n = p.lastGroup + 1 - n
	}
	return n, ok
}

func (p *parser) name() groupRef {
	start := p.pos
	for p.more() {
		before := p.pos
		r := p.next()
		digit := r < 0x80 && isDigit(byte(r)) || r >= 0x80 && p.utf() && ucd.Named("nd").Has(r)
		if digit && before == start {
			p.fail("subpattern name must start with a non-digit")
		}
		if !digit && !(r < 0x80 && isWord(byte(r))) && !(r >= 0x80 && p.utf() && ucd.Named("l").Has(r)) {
			p.pos = before
			break
		}
	}
	if p.pos-start > maxNameLength {
		p.fail("subpattern name is too long (maximum 128 code units)")
	}
	if p.pos == start {
		p.fail("subpattern name expected")
	}
	return groupRef{name: p.source[start:p.pos], offset: start}
}

func (p *parser) delimitedName(closer string) groupRef {
	if closer == "}" {
		p.skipBlanks()
	}
	ref := p.name()
	if closer == "}" {
		p.skipBlanks()
	}
	p.expect(closer, "syntax error in subpattern name (missing terminator?)")
	return ref
}

// charEscape reads an escape that stands for one character. It leaves the escapes unread whose
// meaning differs inside a class.
func (p *parser) charEscape() (rune, bool) {
	if !p.more() {
		p.fail(`\ at end of pattern`)
	}
	if p.accept("N{U+") {
		if !p.utf() {
			for digitValue(p.peek()) < 16 {
				p.pos++
			}
			p.accept("}")
			p.fail(`\N{U+dddd} is supported only in Unicode (UTF) mode`)
		}
		return p.bracedCode(16), true
	}
	if strings.IndexByte("ABCGKNRXZbgkz", p.peek()) >= 0 {
		return 0, false
	}
	r := p.next()
	if i := strings.IndexRune("aefnrt", r); i >= 0 {
		return rune("\a\x1b\f\n\r\t"[i]), true
	}
	switch r {
	case '0', '1', '2', '3', '4', '5', '6', '7':
		p.pos--
		if r = p.code(8, 3); r > 0xFF && !p.utf() {
			p.fail(`octal value is greater than \377 in 8-bit non-UTF-8 mode`)
		}
	case 'o':
		p.expect("{", `missing opening brace after \o`)
		r = p.bracedCode(8)
	case 'x':
		if p.accept("{") {
			return p.bracedCode(16), true
		}
		if digitValue(p.peek()) >= 16 {
			p.fail(errDigitsMissing)
		}
		r = p.code(16, 2)
	case 'c':
		r = p.controlChar()
	case 'F', 'L', 'l', 'U', 'u':
		p.fail(errUnsupported)
	default:
		if r < 0x80 && isLetter(byte(r)) {
			p.fail(`unrecognized character follows \`)
		}
	}
	return r, true
}

const errDigitsMissing = `digits missing after \x or in \x{} or \o{} or \N{U+}`

func (p *parser) controlChar() rune {
	if !p.more() {
		p.fail(`\c at end of pattern`)
	}
	r := p.next()
	if r < ' ' || r > '~' {
		p.fail(`\c must be followed by a printable ASCII character`)
	}
	if r >= 'a' && r <= 'z' {
		r -= 0x20
	}
	return r ^ 0x40
}

func digitValue(c byte) rune {
	switch {
	case isDigit(c):
		return rune(c - '0')
	case isLetter(c):
		return rune(c|0x20-'a') + 10
	}
	return 99
}

func (p *parser) code(base rune, maxDigits int) (r rune) {
	for ; maxDigits > 0 && digitValue(p.peek()) < base; maxDigits-- {
		r = min(r*base+digitValue(p.peek()), ucd.MaxRune+1)
		p.pos++
	}
	return r
}

func (p *parser) bracedCode(base rune) rune {
	p.skipBlanks()
	if !p.more() || p.at("}") {
		p.fail(errDigitsMissing)
	}
	r := p.code(base, len(p.source))
	if r > ucd.MaxRune || r > 0xFF && !p.utf() {
		p.fail(`character code point value in \x{} or \o{} is too large`)
	}
	p.skipBlanks()
	switch {
	case p.at("}") && !utf8.ValidRune(r):
		p.fail("disallowed Unicode code point (>= 0xd800 && <= 0xdfff)")
	case p.accept("}"):
	case !p.more() && base == 16:
		fail(`non-hex character in \x{} (closing brace missing?)`, p.pos+1)
	case base == 8:
		p.failAfterNext(`non-octal character in \o{} (closing brace missing?)`)
	default:
		p.failAfterNext(`non-hex character in \x{} (closing brace missing?)`)
	}
	return r
}

func (p *parser) unicodeUnless(ascii Flags) bool { return p.mode&(UCP|ascii) == UCP }

// setEscape reads an escape that stands for a set, such as \d or \P{Lu}.
func (p *parser) setEscape() (set ucd.Set, ok bool) {
	c := p.peek()
	if !isLetter(c) || strings.IndexByte("dswhvp", c|0x20) < 0 {
		return nil, false
	}
	p.pos++
	negated := c < 'a'
	switch c | 0x20 {
	case 'd':
		set = p.pick(asciiDigit, digits, "nd")
	case 's':
		set = p.pick(asciiSpace, spaces, "xsp")
	case 'w':
		set = p.pick(asciiWord, wordChars, "xwd")
	case 'h':
		set = horizontalSpace
	case 'v':
		set = verticalSpace
	case 'p':
		name, caret := p.propertyName()
		set, negated = p.property(name), negated != caret
	}
	if negated {
		set = set.Complement()
	}
	return set, true
}

func (p *parser) pick(ascii Flags, set ucd.Set, property string) ucd.Set {
	if p.unicodeUnless(ascii) {
		return p.property(property)
	}
	return set
}

// propertyName reads what follows \p, without regard to case, spaces, hyphens and underscores.
func (p *parser) propertyName() (name string, negated bool) {
	const malformed = `malformed \P or \p sequence`
	if !p.accept("{") {
		if !isLetter(p.peek()) {
			p.failAfterNext(malformed)
		}
		return string(p.next() | 0x20), false
	}
	var text []byte
	for {
		if !p.more() {
			p.fail(malformed)
		}
		switch r := p.next(); {
		case r == '}':
			return qualifyProperty(string(text)), negated
		case r == '_' || r == '-' || spaces.Has(r):
		case r == '^' && len(text) == 0 && !negated:
			negated = true
		case r < '&' || r > 'z' || len(text) > 48:
			p.fail(malformed)
		case isLetter(byte(r)):
			text = append(text, byte(r)|0x20)
		default:
			text = append(text, byte(r))
		}
	}
}

func qualifyProperty(name string) string {
	i := strings.IndexAny(name, ":=")
	if i < 0 {
		return name
	}
	switch name[:i] {
	case "bidiclass", "bc":
		return "bidi" + name[i+1:]
	case "script", "sc":
		return "sc:" + name[i+1:]
	case "scriptextensions", "scx":
		return "scx:" + name[i+1:]
	}
	return ""
}

func (p *parser) property(name string) ucd.Set {
	if p.mode&Caseless != 0 && (name == "lu" || name == "ll" || name == "lt") {
		name = "lc"
	}
	set, ok := ucd.Property(name)
	if !ok {
		if set, ok = ucd.Property("scx:" + name); !ok {
			p.fail(`unknown property after \P or \p`)
		}
	}
	return set
}
