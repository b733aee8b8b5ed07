package syntax

import (
	"strconv"
	"strings"
)

// place says which declarations a statement may be.
type place uint8

const (
	asBody   place = iota // the unbraced body of a control structure: none
	inBlock               // functions and classes
	topLevel              // namespaces, imports and constants too
)

func (t Token) startsStatement(where place) bool {
	switch t {
	case '{', ';', TIf, TWhile, TDo, TFor, TForeach, TSwitch, TBreak, TContinue, TReturn, TGlobal, TEcho,
		TInlineHTML, TUnset, TDeclare, TTry, TGoto, TVoidCast:
		return true
	case TAbstract, TFinal, TClass, TInterface, TTrait, TEnum, THaltCompiler:
		return where != asBody
	case TNamespace, TUse, TConst:
		return where == topLevel
	}
	return t.startsExpr()
}

// statements reads statements up to a token that starts none. Only the top level keeps empty ones, as nil.
func (p *parser) statements(where place) []Stmt {
	mark := p.stmts.mark()
	for p.tok.kind.startsStatement(where) {
		if s := p.statement(where); s != nil || where == topLevel {
			p.stmts.add(s)
		}
	}
	return p.stmts.since(mark)
}

func (p *parser) newBlock(line int32, stmts []Stmt) *Block {
	b := p.blocks.New()
	b.Line, b.Stmts = line, stmts
	return b
}

func (p *parser) openBlock(where place) *Block { return p.newBlock(p.prevLine, p.statements(where)) }

func (p *parser) block() *Block {
	p.expect('{')
	b := p.openBlock(inBlock)
	p.expectAmong('}', manyChoices)
	return b
}

func (p *parser) statement(where place) Stmt {
	p.descend()
	s := p.declaration(where)
	if s == nil {
		s = p.plainStatement()
	}
	p.depth--
	return s
}

func (p *parser) plainStatement() Stmt {
	switch t := p.tok.kind; t {
	case ';':
		p.next()
		return nil
	case '{':
		return p.block()
	case TIf:
		return p.ifStatement()
	case TWhile:
		p.next()
		cond := p.parenthesized()
		return &While{Pos: Pos{cond.Line}, Cond: cond, Body: p.body(TEndwhile)}
	case TDo:
		return p.doWhile()
	case TFor:
		return p.forStatement()
	case TForeach:
		return p.foreach()
	case TSwitch:
		return p.switchStatement()
	case TReturn:
		value, pos := p.optionalOperand()
		return &Return{pos, value}
	case TBreak, TContinue:
		depth, pos := p.optionalOperand()
		return &Break{pos, t == TContinue, depth}
	case TEcho, TGlobal:
		return p.commaStatement()
	case TStatic:
		if p.peek() == TVariable {
			return p.commaStatement()
		}
	case TInlineHTML:
		html := p.leaf(String, p.recode(p.text()))
		p.next()
		return &Echo{Pos{html.Line}, html}
	case TUnset:
		return p.unset()
	case TDeclare:
		return p.declare()
	case TTry:
		return p.try()
	case TGoto:
		p.next()
		s := &Goto{Pos: Pos{p.tok.line}}
		s.Label = p.plainIdentifier()
		p.expect(';')
		return s
	case TString:
		if p.peek() == ':' {
			s := &Label{Pos{p.tok.line}, p.text()}
			p.next()
			p.next()
			return s
		}
	case TVoidCast:
		return p.endExprStatement(p.prefix(Cast, precLowest))
	}
	return p.endExprStatement(p.expr())
}

func (p *parser) endExprStatement(e *Expr) Stmt {
	p.expectAmong(';', manyChoices)
	return e
}

// optionalOperand reads the rest of a return, break or continue.
func (p *parser) optionalOperand() (*Expr, Pos) {
	p.next()
	e := p.optionalExpr()
	p.expect(';')
	if e == nil {
		return nil, Pos{p.prevLine}
	}
	return e, Pos{e.Line}
}

// group returns the statements added since the mark as one.
func (p *parser) group(mark int) Stmt {
	stmts := p.stmts.since(mark)
	if len(stmts) == 1 {
		return stmts[0]
	}
	return p.newBlock(stmts[0].StartLine(), stmts)
}

// commaStatement reads echo, global or static as one statement for each operand.
func (p *parser) commaStatement() Stmt {
	keyword, mark := p.tok.kind, p.stmts.mark()
	p.next()
	for more := true; more; more = p.accept(',') {
		switch keyword {
		case TEcho:
			e := p.expr()
			p.stmts.add(&Echo{Pos{e.Line}, e})
		case TGlobal:
			e := p.simpleVariable()
			p.stmts.add(&Global{Pos{e.Line}, e})
		default:
			s := &Static{Pos: Pos{p.tok.line}}
			if s.Name = p.variableName(); p.accept('=') {
				s.Value = p.expr()
			}
			p.stmts.add(s)
		}
	}
	p.expectAmong(';', `"," or ";"`)
	return p.group(mark)
}

func (p *parser) unset() Stmt {
	p.next()
	p.expect('(')
	mark := p.stmts.mark()
	for {
		e := p.variableBefore(',', ')')
		p.stmts.add(&Unset{Pos{e.Line}, e})
		if !p.accept(',') || !p.tok.kind.startsVariable() {
			break
		}
	}
	p.expect(')')
	p.expect(';')
	return p.group(mark)
}

func (t Token) startsVariable() bool {
	switch t {
	case TVariable, '$', TConstantString, '[', TArray, '(', '"', TStatic, TReadonly, TNew:
		return true
	}
	return t.isName() || t >= TLine && t <= TNsC
}

// body reads a loop's body: a statement, or the colon form that the given keyword ends.
func (p *parser) body(end Token) Stmt {
	if !p.accept(':') {
		return p.statement(asBody)
	}
	b := p.openBlock(inBlock)
	p.expectAmong(end, manyChoices)
	p.expect(';')
	return b
}

func (p *parser) ifStatement() Stmt {
	mark := p.branches.mark()
	p.next()
	cond := p.parenthesized()
	s := &If{Pos: Pos{cond.Line}}
	colons := p.tok.kind == ':'
	for {
		branch := Branch{Line: p.prevLine, Cond: cond}
		if colons {
			p.expect(':')
			branch.Body = p.openBlock(inBlock)
		} else {
			branch.Body = p.statement(asBody)
		}
		p.branches.add(branch)
		if cond == nil {
			break
		}
		if p.accept(TElseif) {
			cond = p.parenthesized()
		} else if p.accept(TElse) {
			cond = nil
		} else {
			break
		}
	}
	if colons {
		if cond == nil {
			p.expectAmong(TEndif, manyChoices)
		} else {
			p.expectAmong(TEndif, `"elseif" or "else" or "endif"`)
		}
		p.expect(';')
	}
	s.Branches = p.branches.since(mark)
	return s
}

func (p *parser) doWhile() Stmt {
	p.next()
	s := &While{Pos: Pos{p.tok.line}, BodyFirst: true}
	s.Body = p.statement(asBody)
	p.expect(TWhile)
	s.Cond = p.parenthesized()
	p.expect(';')
	return s
}

func (p *parser) forStatement() Stmt {
	p.next()
	p.expect('(')
	s := &For{Pos: Pos{p.tok.line}}
	s.Init = p.forExprs()
	p.expect(';')
	if s.Cond = p.forExprs(); s.Cond != nil && s.Cond[len(s.Cond)-1].Op == TVoidCast {
		p.require(',')
	}
	p.expect(';')
	s.Step = p.forExprs()
	p.expect(')')
	s.Body = p.body(TEndfor)
	return s
}

func (p *parser) forExprs() []*Expr {
	mark := p.exprs.mark()
	for more := p.tok.kind == TVoidCast || p.tok.kind.startsExpr(); more; more = p.accept(',') {
		if p.tok.kind == TVoidCast {
			p.exprs.add(p.prefix(Cast, precLowest))
		} else {
			p.exprs.add(p.expr())
		}
	}
	return p.exprs.since(mark)
}

func (p *parser) foreach() Stmt {
	p.next()
	p.expect('(')
	s := &Foreach{Subject: p.expr()}
	s.Line = s.Subject.Line
	p.expectAmong(TAs, manyChoices)
	s.Value, s.ValueByRef = p.foreachTarget()
	if p.accept(TDoubleArrow) {
		s.Key, s.KeyByRef = s.Value, s.ValueByRef
		s.Value, s.ValueByRef = p.foreachTarget()
		p.expect(')')
	} else {
		p.expectAmong(')', `"=>" or ")"`)
	}
	s.Body = p.body(TEndforeach)
	return s
}

func (p *parser) foreachTarget() (target *Expr, byRef bool) {
	switch p.tok.kind {
	case TList:
		return p.array(), false
	case '[':
		list := p.array()
		if target = p.postfix(list); target != list && !isWritable(target) {
			p.unexpected(dereferences)
		}
		return target, false
	}
	byRef = p.acceptAmpersand()
	return p.variableBefore(TDoubleArrow, ')'), byRef
}

func (p *parser) switchStatement() Stmt {
	p.next()
	s := &Switch{Subject: p.parenthesized()}
	s.Line = s.Subject.Line
	colons := p.accept(':')
	if !colons {
		p.expectAmong('{', `":" or "{"`)
	}
	p.accept(';')
	mark := p.branches.mark()
	for p.tok.kind == TCase || p.tok.kind == TDefault {
		p.branches.add(p.switchCase())
	}
	s.Cases = p.branches.since(mark)
	if colons {
		p.expectAmong(TEndswitch, `"endswitch" or "case" or "default"`)
		p.expect(';')
	} else {
		p.expectAmong('}', `"case" or "default" or "}"`)
	}
	return s
}

func (p *parser) switchCase() Branch {
	var c Branch
	choices := `":" or ";"`
	if p.accept(TCase) {
		c.Cond, choices = p.expr(), manyChoices
		c.Line = c.Cond.Line
	} else {
		p.next()
		c.Line = p.tok.line
	}
	if c.Semicolon = p.accept(';'); !c.Semicolon {
		p.expectAmong(':', choices)
	}
	c.Body = p.openBlock(inBlock)
	return c
}

func (p *parser) try() Stmt {
	p.next()
	s := &Try{Body: p.block()}
	s.Line = s.Body.Line
	for p.accept(TCatch) {
		p.expect('(')
		c := Catch{Classes: p.classNames('|')}
		if p.tok.kind == TVariable {
			c.Var = p.variableName()
		}
		p.expect(')')
		c.Body = p.block()
		s.Catches = append(s.Catches, c)
	}
	if p.accept(TFinally) {
		s.Finally = p.block()
	}
	return s
}

func (p *parser) declare() Stmt {
	p.next()
	p.expect('(')
	s := &Declare{Pos: Pos{p.tok.line}}
	s.Directives = p.bindings((*parser).plainIdentifier)
	p.expectAmong(')', `"," or ")"`)
	for _, d := range s.Directives {
		if strings.EqualFold(d.Name, "encoding") {
			p.checkEncoding(d.Value)
		}
	}
	s.Body = p.body(TEnddeclare)
	return s
}

func (p *parser) checkEncoding(e *Expr) {
	name := e.Str
	switch e.Kind {
	case Int:
		name = strconv.FormatInt(e.Int, 10)
	case Float:
		name = strconv.FormatFloat(e.Float(), 'G', 14, 64)
	case String:
	default:
		p.fail(CompileError, p.prevLine, "Encoding must be a literal")
	}
	if known := p.lexer.opts.KnownEncoding; known == nil {
		p.lexer.warn(CompileWarning, p.prevLine, "declare(encoding=...) ignored because Zend multibyte feature is turned off by settings")
	} else if !known(name) {
		p.lexer.warn(CompileWarning, p.prevLine, "Unsupported encoding ["+name+"]")
	}
}

// bindings reads a list of name = value.
func (p *parser) bindings(name func(*parser) string) (items []Binding) {
	for more := true; more; more = p.accept(',') {
		b := Binding{Line: p.tok.line}
		b.Name = name(p)
		p.expect('=')
		b.Value = p.expr()
		b.Doc = p.takeDoc()
		items = append(items, b)
	}
	return items
}
