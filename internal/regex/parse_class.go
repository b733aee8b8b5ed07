package regex

import (
	"strings"

	"github.com/tusker-php/tusker/internal/regex/ucd"
)

var (
	anyChar         = ucd.Set{{Lo: 0, Hi: ucd.MaxRune}}
	digits          = ucd.Set{{Lo: '0', Hi: '9'}}
	spaces          = ucd.Set{{Lo: '\t', Hi: '\r'}, {Lo: ' ', Hi: ' '}}
	wordChars       = ucd.Set{{Lo: '0', Hi: '9'}, {Lo: 'A', Hi: 'Z'}, {Lo: '_', Hi: '_'}, {Lo: 'a', Hi: 'z'}}
	crOrLF          = ucd.Set{{Lo: '\n', Hi: '\n'}, {Lo: '\r', Hi: '\r'}}
	verticalSpace   = ucd.Set{{Lo: '\n', Hi: '\r'}, {Lo: 0x85, Hi: 0x85}, {Lo: 0x2028, Hi: 0x2029}}
	horizontalSpace = ucd.Set{{Lo: '\t', Hi: '\t'}, {Lo: ' ', Hi: ' '}, {Lo: 0xA0, Hi: 0xA0}, {Lo: 0x1680, Hi: 0x1680},
		{Lo: 0x180E, Hi: 0x180E}, {Lo: 0x2000, Hi: 0x200A}, {Lo: 0x202F, Hi: 0x202F}, {Lo: 0x205F, Hi: 0x205F}, {Lo: 0x3000, Hi: 0x3000}}
)

// asciiSet makes a set from the first and last byte of each range.
func asciiSet(bounds string) (set ucd.Set) {
	for i := 0; i < len(bounds); i += 2 {
		set = append(set, ucd.Range{Lo: rune(bounds[i]), Hi: rune(bounds[i+1])})
	}
	return set
}

func (p *parser) setNode(set ucd.Set) *node {
	if !p.utf() {
		n := 0
		for n < len(set) && set[n].Lo <= 0xFF {
			n++
		}
		if set = set[:n:n]; n > 0 && set[n-1].Hi > 0xFF {
			set = append(set[:n-1:n-1], ucd.Range{Lo: set[n-1].Lo, Hi: 0xFF})
		}
	}
	if p.ranges += len(set); len(set) == 1 && set[0].Lo == set[0].Hi {
		return charNode(set[0].Lo)
	}
	return &node{kind: nodeSet, set: set}
}

func (p *parser) notNewline() *node {
	switch p.newline {
	case newlineCRLF:
		crlf := &node{kind: nodeLook, negated: true, subs: []*node{sequence(charNode('\r'), charNode('\n'))}}
		return sequence(crlf, p.setNode(anyChar))
	case newlineAnyCRLF:
		return p.setNode(crOrLF.Complement())
	case newlineAny:
		return p.setNode(verticalSpace.Complement())
	}
	c := rune("\n\r\x00"[p.newline])
	return p.setNode(ucd.Set{{Lo: c, Hi: c}}.Complement())
}

func (p *parser) literal(r rune) *node {
	if p.mode&Caseless != 0 && (r >= 0x80 || isLetter(byte(r))) {
		return p.setNode(ucd.NewSet(p.addRange(nil, r, r)))
	}
	p.explicitCRLF = p.explicitCRLF || r == '\r' || r == '\n'
	return charNode(r)
}

// addRange appends a range and, in caseless mode, its other cases.
func (p *parser) addRange(ranges []ucd.Range, lo, hi rune) []ucd.Range {
	p.explicitCRLF = p.explicitCRLF || crOrLF.Has(lo) || crOrLF.Has(hi)
	ranges = append(ranges, ucd.Range{Lo: lo, Hi: hi})
	if p.mode&Caseless != 0 {
		otherCases(ucd.Range{Lo: lo, Hi: hi}, p.mode, func(r rune) {
			if last := &ranges[len(ranges)-1]; last.Hi+1 == r {
				last.Hi = r
			} else {
				ranges = append(ranges, ucd.Range{Lo: r, Hi: r})
			}
		})
	}
	return ranges
}

// otherCases visits the characters that match those of r caselessly under the given options.
func otherCases(r ucd.Range, mode Flags, visit func(rune)) {
	if mode&(UTF|UCP) == 0 {
		r.Hi = min(r.Hi, 0x7F)
		mode |= CaselessRestrict
	}
	turkish := mode&(turkishCasing|CaselessRestrict) == turkishCasing
	ucd.OtherCases(r, func(from, to rune) {
		if (mode&CaselessRestrict == 0 || (from < 0x80) == (to < 0x80)) && !(turkish && from|0x20 == 'i') {
			visit(to)
		}
	})
	if turkish {
		for _, pair := range [...][2]rune{{'i', 0x130}, {0x130, 'i'}, {'I', 0x131}, {0x131, 'I'}} {
			if r.Lo <= pair[0] && pair[0] <= r.Hi {
				visit(pair[1])
			}
		}
	}
}

// bracket reads what follows an opening square bracket.
func (p *parser) bracket() *node {
	if behind := p.at("[:>:]]"); behind || p.at("[:<:]]") {
		p.pos += len("[:<:]]")
		look := &node{kind: nodeLook, behind: behind, subs: []*node{p.setNode(p.pick(asciiWord, wordChars, "xwd"))}}
		if behind {
			p.lookbehinds = append(p.lookbehinds, look)
		}
		return sequence(p.wordBoundary(false), look)
	}
	if end := p.posixEnd(); end > 0 {
		if p.at(":") {
			fail("POSIX named classes are supported only within a class", end)
		}
		fail(errCollating, end)
	}
	return p.setNode(p.class())
}

const errCollating = "POSIX collating elements are not supported"

// posixEnd returns the offset after [:name:], [.x.] or [=x=], whose bracket has been read, or else 0.
func (p *parser) posixEnd() int {
	mark := p.peek()
	if mark != ':' && mark != '.' && mark != '=' {
		return 0
	}
	for i := p.pos + 1; i+1 < len(p.source); i++ {
		switch c, next := p.source[i], p.source[i+1]; {
		case c == '\\' && (next == ']' || next == '\\'):
			i++
		case c == '[' && next == mark, c == ']':
			return 0
		case c == mark && next == ']':
			return i + 2
		}
	}
	return 0
}

var posixClasses = [...]struct{ name, ascii, property string }{
	{"alpha", "AZaz", "l"}, {"lower", "az", "ll"}, {"upper", "AZ", "lu"}, {"alnum", "09AZaz", "xan"},
	{"ascii", "\x00\x7f", "ascii"}, {"blank", "\t\t  ", ""}, {"cntrl", "\x00\x1f\x7f\x7f", "cc"}, {"digit", "09", "nd"},
	{"graph", "!~", "posix:graph"}, {"print", " ~", "posix:print"}, {"punct", "!/:@[`{~", "posix:punct"},
	{"space", "\t\r  ", "xsp"}, {"word", "09AZ__az", "xwd"}, {"xdigit", "09AFaf", "posix:xdigit"},
}

func (p *parser) posixClass(end int) ucd.Set {
	if !p.at(":") {
		fail(errCollating, end)
	}
	name, negated := strings.CutPrefix(p.source[p.pos+1:end-2], "^")
	p.pos = end
	restrict := asciiPosix
	if strings.HasSuffix(name, "digit") {
		restrict |= asciiPosixDigit
	}
	unicode := p.unicodeUnless(restrict)
	if !unicode && p.mode&Caseless != 0 && (name == "lower" || name == "upper") {
		name = "alpha"
	}
	for _, class := range posixClasses {
		if class.name != name {
			continue
		}
		set := horizontalSpace
		if !unicode {
			set = asciiSet(class.ascii)
		} else if class.property != "" {
			set = p.property(class.property)
		}
		if negated {
			return set.Complement()
		}
		return set
	}
	p.fail("unknown POSIX class name")
	return nil
}

func (p *parser) skipClassLayout() {
	for p.skipQuoteMark() || !p.quoting && p.mode&extendedMore != 0 && (p.accept(" ") || p.accept("\t")) {
	}
	if !p.more() {
		p.fail("missing terminating ] for character class")
	}
}

func (p *parser) atUnquoted(s string) bool { return !p.quoting && p.at(s) }

// class reads the members of a class and its closing bracket.
func (p *parser) class() ucd.Set {
	const badRange = "invalid range in character class"
	p.skipClassLayout()
	negated := !p.quoting && p.accept("^")
	var ranges []ucd.Range
	var sets ucd.Set
	for first := true; ; first = false {
		if p.skipClassLayout(); !first && p.atUnquoted("]") {
			break
		}
		lo, set, isSet := p.classMember()
		if isSet {
			if p.at("-") && p.pos+1 < len(p.source) && p.peekAt(1) != ']' {
				p.failAfterNext(badRange)
			}
			sets = sets.Union(set)
			continue
		}
		hi := lo
		if p.skipClassLayout(); p.atUnquoted("-") {
			p.pos++
			if p.skipClassLayout(); p.atUnquoted("]") {
				ranges = p.addRange(ranges, '-', '-')
			} else if hi, _, isSet = p.classMember(); isSet {
				p.fail(badRange)
			} else if hi < lo {
				p.fail("range out of order in character class")
			}
		}
		ranges = p.addRange(ranges, lo, hi)
	}
	p.pos++
	if sets = sets.Union(ucd.NewSet(ranges)); negated {
		return sets.Complement()
	}
	return sets
}

func (p *parser) classMember() (r rune, set ucd.Set, isSet bool) {
	r = p.next()
	if p.quoting {
		return r, nil, false
	}
	if r == '[' {
		if end := p.posixEnd(); end > 0 {
			return 0, p.posixClass(end), true
		}
	}
	if r != '\\' {
		return r, nil, false
	}
	if set, ok := p.setEscape(); ok {
		return 0, set, true
	}
	if r, ok := p.charEscape(); ok {
		return r, nil, false
	}
	switch r = p.next(); r {
	case 'b':
		r = '\b'
	case 'g', 'k':
	case 'N':
		p.fail(`\N is not supported in a class`)
	default:
		p.fail("escape sequence is invalid in character class")
	}
	return r, nil, false
}

// setExpression reads the rest of a Perl extended class, (?[ ... ]).
func (p *parser) setExpression() *node {
	outer := p.mode
	p.mode |= extendedMore
	set := p.setSum(0)
	if p.at(")") {
		p.failAfterNext(errUnmatched)
	}
	p.pos++
	p.expect(")", "terminating ] with no following closing parenthesis in (?[...]")
	p.mode = outer
	return p.setNode(set)
}

// setSum reads operands joined by the operators of low precedence, up to a closing bracket or parenthesis.
func (p *parser) setSum(depth int) ucd.Set {
	if p.skipClassLayout(); p.at("]") || p.at(")") {
		p.failAfterNext("empty expression in extended character class")
	}
	if strings.IndexByte("+|-^&", p.peek()) >= 0 {
		p.failAfterNext("unexpected operator in extended character class (no preceding operand)")
	}
	set := p.setProduct(depth)
	for !p.at("]") && !p.at(")") {
		switch p.next() {
		case '+', '|':
			set = set.Union(p.setProduct(depth))
		case '-':
			set = set.Minus(p.setProduct(depth))
		case '^':
			other := p.setProduct(depth)
			set = set.Minus(other).Union(other.Minus(set))
		case '[', '(', '!', '\\':
			p.fail("unexpected expression in extended character class (no preceding operator)")
		default:
			p.fail("unexpected character in (?[...]) extended character class")
		}
	}
	return set
}

func (p *parser) setProduct(depth int) ucd.Set {
	set := p.setOperand(depth)
	for p.skipClassLayout(); p.accept("&"); p.skipClassLayout() {
		set = set.Intersect(p.setOperand(depth))
	}
	return set
}

func (p *parser) setOperand(depth int) (set ucd.Set) {
	negated := false
	for p.skipClassLayout(); p.accept("!"); p.skipClassLayout() {
		negated = !negated
	}
	switch {
	case p.accept("("):
		if depth >= 14 {
			p.fail("extended character class nesting is too deep")
		}
		set = p.setSum(depth + 1)
		p.expect(")", errMissingParen)
	case p.accept("["):
		if end := p.posixEnd(); end > 0 {
			set = p.posixClass(end)
		} else {
			set = p.class()
		}
	case p.at(`\`):
		r, members, isSet := p.classMember()
		if set = members; !isSet {
			set = ucd.NewSet(p.addRange(nil, r, r))
		}
	case p.at("]"), p.at(")"):
		p.failAfterNext("expected operand after operator in extended character class")
	default:
		p.failAfterNext("unexpected character in (?[...]) extended character class")
	}
	if negated {
		return set.Complement()
	}
	return set
}
