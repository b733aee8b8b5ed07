package syntax

import (
	"math"
	"strconv"
	"strings"
)

// interpolations are the tokens that PHP expects after the first run of text in a string.
const interpolations = `variable or "${" or "{$"`

func (p *parser) number() *Expr {
	e := p.leaf(Int, "")
	if p.tok.kind == TLNumber {
		e.Int, _ = integerValue(p.takeText())
	} else {
		e.Kind, e.Int = Float, int64(math.Float64bits(floatValue(p.takeText())))
	}
	return e
}

// stringParts reads text and interpolations up to the closing token. Text keeps its escapes.
func (p *parser) stringParts() []*Expr {
	mark := p.exprs.mark()
	for {
		switch p.tok.kind {
		case TEncapsed:
			p.exprs.add(p.leaf(String, p.text()))
			p.next()
		case TVariable:
			p.exprs.add(p.simpleInterpolation())
		case TCurlyOpen:
			p.next()
			p.exprs.add(p.variable())
			p.expectAmong('}', dereferences)
		case TDollarCurly:
			p.exprs.add(p.dollarCurly())
		default:
			return p.exprs.since(mark)
		}
	}
}

// joinParts resolves escapes and returns a String or an Interpolated.
func (p *parser) joinParts(parts []*Expr, quote byte) *Expr {
	for _, part := range parts {
		if part.Kind == String {
			part.Str = p.recode(p.unescape(part.Str, quote, part.Line))
		}
	}
	switch {
	case len(parts) == 0:
		return p.leaf(String, "")
	case onlyText(parts):
		return parts[0]
	}
	e := p.leaf(Interpolated, "")
	e.List, e.Line = parts, parts[0].Line
	return e
}

func onlyText(parts []*Expr) bool { return len(parts) == 1 && parts[0].Kind == String }

func (p *parser) doubleQuoted() *Expr {
	p.next()
	parts := p.stringParts()
	e := p.joinParts(parts, '"')
	switch {
	case len(parts) == 0:
		p.unexpected(`variable or string content or "${" or "{$"`)
	case onlyText(parts):
		p.unexpected(interpolations)
	}
	p.expectAmong('"', manyChoices)
	return e
}

func (p *parser) shellExec() *Expr {
	p.next()
	e := p.node(ShellExec, p.joinParts(p.stringParts(), '`'), nil)
	p.expect('`')
	return e
}

func (p *parser) heredoc() *Expr {
	nowdoc := strings.Contains(p.takeText(), "'")
	parts := p.stringParts()
	if p.tok.kind != TEndHeredoc {
		if onlyText(parts) {
			p.unexpected(`variable or heredoc end or "${" or "{$"`)
		}
		p.unexpected(manyChoices)
	}
	closing := p.text()
	indent := closing[:len(closing)-len(strings.TrimLeft(closing, " \t"))]
	if strings.Contains(indent, " ") && strings.Contains(indent, "\t") {
		line := p.tok.line
		if len(parts) > 0 {
			line = parts[len(parts)-1].Line
		}
		p.fail(ParseError, line, mixedIndentation)
	}
	for i, part := range parts {
		last := i == len(parts)-1
		if last {
			part.Str = strings.TrimSuffix(strings.TrimSuffix(part.Str, "\n"), "\r")
		}
		if part.Kind == String {
			part.Str = p.dedent(part.Str, indent, i == 0, last, part.Line)
		} else if i == 0 && indent != "" {
			p.fail(ParseError, part.Line, shallowIndentation(indent))
		}
	}
	var e *Expr
	if nowdoc && len(parts) == 1 {
		e = parts[0]
		e.Str = p.recode(e.Str)
	} else {
		e = p.joinParts(parts, 0)
	}
	p.next()
	return e
}

// simpleInterpolation reads "$a", "$a[key]" or "$a->name".
func (p *parser) simpleInterpolation() *Expr {
	e := p.simpleVariable()
	switch p.tok.kind {
	case TArrow, TNullsafeArrow:
		return p.property(e)
	case '[':
		p.next()
		e = p.node(Dim, e, p.interpolatedKey())
		p.expect(']')
	}
	return e
}

func (p *parser) interpolatedKey() *Expr {
	sign := ""
	switch p.tok.kind {
	case TVariable:
		return p.simpleVariable()
	case '-':
		sign = "-"
		p.next()
		p.require(TNumString)
	case TString, TNumString:
	default:
		p.unexpected(`"-" or identifier or variable or number`)
	}
	key := p.leaf(String, sign+p.text())
	if p.tok.kind == TNumString {
		n, err := strconv.ParseInt(key.Str, 10, 64)
		if err == nil && n != math.MinInt64 && strconv.FormatInt(n, 10) == key.Str {
			key.Kind, key.Int = Int, n
		}
	}
	p.next()
	return key
}

func (p *parser) dollarCurly() *Expr {
	if p.peek() != TStringVarname {
		e := p.variableNamed(p.braced())
		e.Flags |= DollarCurlyExpr
		return e
	}
	p.next()
	e := p.leaf(Var, p.text())
	if p.next(); p.accept('[') {
		e = p.node(Dim, e, p.expr())
		p.expectAmong(']', manyChoices)
	}
	p.expect('}')
	e.Flags |= DollarCurly
	return e
}
