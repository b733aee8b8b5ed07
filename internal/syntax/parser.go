package syntax

import (
	"fmt"
	"github.com/tusker-php/tusker/internal/arena"
	"strings"
	"sync"
)

// ErrorKind says how PHP raises an Error.
type ErrorKind uint8

// The kinds of Error.
const (
	ParseError   ErrorKind = iota // thrown as ParseError
	CompileError                  // thrown as CompileError
)

// Error is the first fault in a source text, in PHP's words.
type Error struct {
	Kind    ErrorKind
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s on line %d", e.Message, e.Line) }

// maxDepth bounds nesting at about the depth where PHP's parser gives up.
const maxDepth = 10000

// lexeme is a token with its place in the source.
type lexeme struct {
	kind          Token
	line, endLine int32
	start, end    int
}

type parser struct {
	lexer    Lexer
	tok      lexeme
	ahead    lexeme // valid if peeked
	peeked   bool
	prevLine int32  // where the previous token ended
	doc      string // the last doc comment that no declaration has taken
	depth    int
	yields   bool // the current function has a yield
	buffer   []byte

	nodes    arena.Arena[Expr]
	blocks   arena.Arena[Block]
	exprs    lists[*Expr]
	stmts    lists[Stmt]
	params   lists[Param]
	branches lists[Branch]
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// Parse parses a whole source text.
func Parse(src string, opts Options) (file *File, err *Error) {
	p := parsers.Get().(*parser)
	p.lexer.reset(src, opts)
	p.lexer.parsing = true
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if err, ok = r.(*Error); !ok {
				panic(r)
			}
		}
	}()
	p.next()
	stmts := p.statements(topLevel)
	if p.tok.kind != EOF {
		p.unexpected("end of file")
	}
	return &File{Stmts: stmts, EndLine: p.tok.endLine, parser: p}, nil
}

// Release lets a later Parse reuse the tree's memory. No node may be used afterwards; strings stay valid.
func (f *File) Release() {
	p := f.parser
	*f = File{}
	p.nodes.Reset()
	p.blocks.Reset()
	p.exprs.Reset()
	p.stmts.Reset()
	p.params.Reset()
	p.branches.Reset()
	p.lexer.reset("", Options{})
	p.peeked, p.yields, p.doc, p.tok = false, false, "", lexeme{}
	parsers.Put(p)
}

func (p *parser) read(into *lexeme) {
	l := &p.lexer
	if l.tokens++; uint16(l.tokens) == 0 && l.opts.Progress != nil {
		l.opts.Progress(l.tokens)
	}
	into.kind = l.Next()
	into.line, into.endLine, into.start, into.end = l.startLine, l.line, l.start, l.pos
}

// next moves on by one token.
func (p *parser) next() {
	p.prevLine = p.tok.endLine
	if p.peeked {
		p.tok, p.peeked = p.ahead, false
	} else {
		p.read(&p.tok)
	}
	if p.lexer.doc != "" {
		p.doc, p.lexer.doc = p.lexer.doc, ""
	}
	switch p.tok.kind {
	case '}':
		p.doc = ""
	case tError:
		p.fail(ParseError, p.tok.endLine, p.lexer.problem)
	}
}

// peek returns the kind of the token after the current one.
func (p *parser) peek() Token {
	if !p.peeked {
		p.read(&p.ahead)
		p.peeked = true
	}
	return p.ahead.kind
}

func (p *parser) text() string { return p.lexer.src[p.tok.start:p.tok.end] }

// takeText consumes the current token and returns its text.
func (p *parser) takeText() string {
	text := p.text()
	p.next()
	return text
}

func (p *parser) takeDoc() string {
	doc := p.doc
	p.doc = ""
	return doc
}

func (p *parser) accept(t Token) bool {
	if p.tok.kind != t {
		return false
	}
	p.next()
	return true
}

// require fails unless the current token is t, naming t as the only choice.
func (p *parser) require(t Token) {
	if p.tok.kind != t {
		if t.hasFixedText() {
			p.unexpected(`"` + t.Text() + `"`)
		}
		p.unexpected(t.Text())
	}
}

func (p *parser) expect(t Token) {
	p.require(t)
	p.next()
}

// expectAmong consumes t where other tokens are possible too; see unexpected for choices.
func (p *parser) expectAmong(t Token, choices string) {
	if !p.accept(t) {
		p.unexpected(choices)
	}
}

// manyChoices stands for a place where PHP lists no expected tokens, because more than four fit.
const manyChoices = ""

// unexpected reports a syntax error at the current token. The choices are those
// that PHP's table-driven parser lists in the same place.
func (p *parser) unexpected(choices string) {
	message := "syntax error, unexpected " + describe(p.tok.kind, p.text())
	if choices != manyChoices {
		message += ", expecting " + choices
	}
	p.fail(ParseError, p.tok.endLine, message)
}

func describe(t Token, text string) string {
	switch {
	case t == EOF:
		return "end of file"
	case t == '"':
		return "double-quote mark"
	case t == TBadCharacter:
		return fmt.Sprintf("character 0x%02X", text[0])
	case t.hasFixedText():
		return `token "` + t.Text() + `"`
	}
	what := t.Text()
	text, _, _ = strings.Cut(text, "\n")
	if t == TConstantString && text[0] == '"' {
		what = "double-quoted string"
	} else if t == TConstantString && text[0] == '\'' {
		what = "single-quoted string"
	}
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		text = text[1:]
	}
	if n := len(text) - 1; n >= 0 && (text[n] == '"' || text[n] == '\'') {
		text = text[:n]
	}
	const shown = 30
	suffix := ""
	if len(text) > shown+len("...") {
		text, suffix = text[:shown], "..."
	}
	text, _, _ = strings.Cut(text, "\x00")
	return what + ` "` + text + suffix + `"`
}

func (p *parser) fail(kind ErrorKind, line int32, message string) {
	panic(&Error{Kind: kind, Line: int(line), Message: message})
}

// descend counts one level of nesting, which the caller undoes.
func (p *parser) descend() {
	if p.depth++; p.depth > maxDepth {
		p.fail(ParseError, p.tok.endLine, "memory exhausted")
	}
}

// node makes an expression on the line of its first operand.
func (p *parser) node(kind Kind, x, y *Expr) *Expr {
	e := p.nodes.New()
	e.Kind, e.X, e.Y, e.Line = kind, x, y, x.Line
	return e
}

// leaf makes an expression on the current token's line.
func (p *parser) leaf(kind Kind, str string) *Expr {
	e := p.nodes.New()
	e.Kind, e.Str, e.Line = kind, str, p.tok.line
	return e
}

// identifier reads a member's name, which may be a keyword.
func (p *parser) identifier() string {
	if p.tok.kind != TString {
		if !p.tok.kind.isIdentifier() {
			p.unexpected(manyChoices)
		}
		if p.text() == "<?=" {
			p.fail(ParseError, p.tok.endLine, `Cannot use "<?=" as an identifier`)
		}
		if report := p.lexer.opts.KeywordAsName; report != nil {
			report(p.tok.start)
		}
	}
	return p.takeText()
}

// plainIdentifier reads a name that may not be a keyword.
func (p *parser) plainIdentifier() string {
	p.require(TString)
	return p.takeText()
}

// variableName reads a variable and returns its name without the dollar sign.
func (p *parser) variableName() string {
	p.require(TVariable)
	return p.takeText()[1:]
}

// name reads a name that may have a namespace.
func (p *parser) name() *Expr {
	e := p.leaf(Name, p.text())
	e.Op = p.tok.kind
	switch e.Op {
	case TString, TNameQualified:
	case TNameFullyQualified:
		e.Str = e.Str[1:]
	case TNameRelative:
		e.Str = e.Str[len(`namespace\`):]
	default:
		p.unexpected(manyChoices)
	}
	p.next()
	return e
}

// className reads a name or "static".
func (p *parser) className() *Expr {
	if p.tok.kind != TStatic {
		return p.name()
	}
	e := p.leaf(Name, "static")
	e.Op = TString
	p.next()
	return e
}

func (p *parser) classNames(separator Token) []*Expr {
	mark := p.exprs.mark()
	for more := true; more; more = p.accept(separator) {
		p.exprs.add(p.className())
	}
	return p.exprs.since(mark)
}

func (p *parser) acceptAmpersand() bool { return p.accept(TAmpersandVar) || p.accept(TAmpersand) }
