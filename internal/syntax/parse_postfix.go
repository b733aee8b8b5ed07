package syntax

import "slices"

// dereferences are the tokens that PHP expects after a value that must become a variable.
const dereferences = `"->" or "?->" or "["`

// primary reads a value that may be followed by an index, a member or arguments.
func (p *parser) primary() *Expr {
	switch t := p.tok.kind; t {
	case TVariable, '$':
		return p.simpleVariable()
	case TString, TNameQualified, TNameFullyQualified, TNameRelative:
		e := p.name()
		if p.tok.kind != '(' && p.tok.kind != TDoubleColon {
			e.Kind = Const
		}
		return e
	case TConstantString:
		e := p.leaf(String, p.recode(p.constantString(p.text(), p.tok.line)))
		p.next()
		return e
	case '[', TArray:
		return p.array()
	case '(':
		e := p.parenthesized()
		e.Flags |= Parenthesized
		return e
	case '"':
		return p.doubleQuoted()
	case TStatic:
		e := p.className()
		p.require(TDoubleColon)
		return e
	case TReadonly:
		e := p.withOp(TString, p.leaf(Name, p.text()))
		p.identifier()
		p.require('(')
		return e
	case TNew:
		e, dereferencable := p.new()
		if !dereferencable {
			p.require('(')
		}
		return e
	case TLine, TFile, TDir, TClassC, TTraitC, TMethodC, TFuncC, TPropertyC, TNsC:
		e := p.withOp(t, p.leaf(MagicConst, ""))
		p.next()
		return e
	}
	p.unexpected(manyChoices)
	return nil
}

// variable reads what the grammar allows as the target of a write.
func (p *parser) variable() *Expr {
	p.descend()
	e := p.postfix(p.primary())
	if !isWritable(e) {
		p.unexpected(dereferences)
	}
	p.depth--
	return e
}

// variableBefore reads a variable that one of the given tokens must follow.
func (p *parser) variableBefore(followers ...Token) *Expr {
	e := p.variable()
	if !slices.Contains(followers, p.tok.kind) {
		p.unexpected(dereferences)
	}
	return e
}

func (p *parser) simpleVariable() *Expr {
	if p.tok.kind == TVariable {
		e := p.leaf(Var, p.text()[1:])
		p.next()
		return e
	}
	p.expectAmong('$', `variable or "$"`)
	switch p.tok.kind {
	case '{':
		return p.variableNamed(p.braced())
	case '$', TVariable:
		p.descend()
		e := p.node(Var, p.simpleVariable(), nil)
		p.depth--
		return e
	}
	p.unexpected(`variable or "{" or "$"`)
	return nil
}

// variableNamed makes ${name}, which is a plain variable if the name is a literal string.
func (p *parser) variableNamed(name *Expr) *Expr {
	if name.Kind == String {
		name.Kind, name.Flags = Var, 0
		return name
	}
	return p.node(Var, name, nil)
}

func (p *parser) braced() *Expr {
	p.next()
	e := p.expr()
	p.expectAmong('}', manyChoices)
	return e
}

func (p *parser) postfix(e *Expr) *Expr {
	for {
		switch p.tok.kind {
		case '[':
			e = p.dim(e)
		case TArrow, TNullsafeArrow:
			if e = p.property(e); p.tok.kind == '(' {
				e.Kind = MethodCall
				p.arguments(e)
			}
		case TDoubleColon:
			if isBareConstant(e) {
				return e
			}
			e = p.staticMember(e)
		case '(':
			if isBareConstant(e) {
				return e
			}
			call := p.node(Call, e, nil)
			if e.Kind != Name {
				call.Line = p.tok.line
			}
			e = p.arguments(call)
		default:
			return e
		}
	}
}

func isBareConstant(e *Expr) bool { return e.Kind == MagicConst && !e.Has(Parenthesized) }

func (p *parser) dim(base *Expr) *Expr {
	p.next()
	e := p.node(Dim, base, p.optionalExpr())
	p.expect(']')
	return e
}

func (p *parser) property(object *Expr) *Expr {
	e := p.node(Prop, object, nil)
	if p.tok.kind == TNullsafeArrow {
		e.Flags = Nullsafe
	}
	switch p.next(); p.tok.kind {
	case TString:
		e.Y = p.leaf(String, p.text())
		p.next()
	case '{':
		e.Y = p.braced()
	case TVariable, '$':
		e.Y = p.simpleVariable()
	default:
		p.unexpected(`identifier or variable or "{" or "$"`)
	}
	return e
}

// staticProperty makes class::$name from the variable that spells the name.
func (p *parser) staticProperty(class, name *Expr) *Expr {
	if name.X != nil {
		return p.node(StaticProp, class, name.X)
	}
	name.Kind = String
	return p.node(StaticProp, class, name)
}

func (p *parser) staticMember(class *Expr) *Expr {
	p.next()
	var member *Expr
	switch t := p.tok.kind; {
	case t == TVariable || t == '$':
		if member = p.simpleVariable(); p.tok.kind != '(' {
			return p.staticProperty(class, member)
		}
	case t == '{':
		member = p.braced()
	case t.isIdentifier():
		member = p.leaf(String, "")
		if member.Str = p.identifier(); t == TClass && p.tok.kind != '(' {
			return p.node(ClassName, class, nil)
		}
	default:
		p.unexpected(manyChoices)
	}
	if p.tok.kind == '(' {
		return p.arguments(p.node(StaticCall, class, member))
	}
	return p.node(ClassConst, class, member)
}

// arguments reads an argument list into call.
func (p *parser) arguments(call *Expr) *Expr {
	p.expect('(')
	return p.restOfArguments(call, p.exprs.mark())
}

// restOfArguments reads the arguments that follow those already added since the mark.
func (p *parser) restOfArguments(call *Expr, mark int) *Expr {
	for p.tok.kind != ')' {
		first := p.exprs.mark() == mark
		switch t := p.tok.kind; {
		case t == TEllipsis:
			if p.next(); first && p.accept(')') {
				call.Flags |= MakesClosure
				return call
			}
			p.exprs.add(p.node(Unpack, p.expr(), nil))
		case p.atNamedArgument():
			arg := p.leaf(NamedArg, "")
			arg.Str = p.identifier()
			p.expect(':')
			arg.X = p.expr()
			p.exprs.add(arg)
		case first || t.startsExpr():
			p.exprs.add(p.expr())
		default:
			p.require(')')
		}
		if !p.accept(',') {
			break
		}
	}
	call.List = p.exprs.since(mark)
	p.expect(')')
	return call
}

// atNamedArgument reports whether a parameter's name stands here. A keyword that starts no expression must be one.
func (p *parser) atNamedArgument() bool {
	t := p.tok.kind
	if !t.isIdentifier() {
		return false
	}
	if !t.startsExpr() {
		return true
	}
	switch next := p.peek(); t {
	case TArray, TList, TIsset, TEmpty, TEval, TMatch, TReadonly:
		return next != '('
	case TStatic:
		return next != TDoubleColon && next != TFunction && next != TFn
	case TInclude, TIncludeOnce, TRequire, TRequireOnce, TPrint, TThrow, TClone:
		return !next.startsExpr()
	case TNew:
		return !next.startsClassReference() && next != TClass && next != TAttribute && !next.isClassModifier()
	default:
		return next == ':' || t == TString && next == TAs
	}
}

// new reads an instantiation. Without parentheses or a class body, nothing may be chained to it.
func (p *parser) new() (e *Expr, dereferencable bool) {
	p.next()
	if !p.tok.kind.startsClassReference() {
		return p.anonymousClass(), true
	}
	e = p.node(New, p.classReference(), nil)
	if p.tok.kind != '(' {
		return e, false
	}
	return p.arguments(e), true
}

func (t Token) startsClassReference() bool {
	return t.isName() || t == TStatic || t == TVariable || t == '$' || t == '('
}

// classReference reads the class after new or instanceof, where a call would be ambiguous.
func (p *parser) classReference() *Expr {
	var e *Expr
	switch t := p.tok.kind; {
	case t == '(':
		return p.primary()
	case t == TVariable || t == '$':
		e = p.simpleVariable()
	case t == TStatic || t.isName():
		if e = p.className(); p.tok.kind != TDoubleColon {
			return e
		}
	default:
		p.unexpected(manyChoices)
	}
	for {
		switch p.tok.kind {
		case '[':
			e = p.dim(e)
		case TArrow, TNullsafeArrow:
			e = p.property(e)
		case TDoubleColon:
			p.next()
			e = p.staticProperty(e, p.simpleVariable())
		default:
			return e
		}
	}
}
