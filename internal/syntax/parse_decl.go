package syntax

import "cmp"

// declaration reads a declaration if one that is allowed here starts, and otherwise returns nil.
func (p *parser) declaration(where place) Stmt {
	if where == asBody {
		return nil
	}
	switch p.tok.kind {
	case TAttribute:
		attributes := p.attributes()
		if s := p.attributable(where, attributes); s != nil {
			return s
		}
		return p.endExprStatement(p.infix(p.closure(attributes), precLowest))
	case TNamespace:
		return p.namespace()
	case TUse:
		return p.use()
	case THaltCompiler:
		return p.haltCompiler(where)
	}
	return p.attributable(where, nil)
}

// attributable reads a declaration of a kind that can have attributes, or returns nil.
func (p *parser) attributable(where place, attributes []Attribute) Stmt {
	switch p.tok.kind {
	case TFunction:
		fn := p.functionKeyword(attributes)
		if p.tok.kind != TString && p.tok.kind != TReadonly && !(p.lexer.opts.Stub && (p.tok.kind == TExit || p.tok.kind == TClone)) {
			return p.endExprStatement(p.infix(p.restOfClosure(fn), precLowest))
		}
		fn.Doc = p.takeDoc()
		fn.Name = p.identifier()
		p.signature(fn)
		p.functionBody(fn)
		return fn
	case TReadonly:
		if attributes == nil && p.peek() == '(' {
			return nil
		}
		return p.class(attributes)
	case TAbstract, TFinal, TClass, TInterface, TTrait, TEnum:
		return p.class(attributes)
	case TConst:
		if where == topLevel {
			p.next()
			s := &Consts{Pos: Pos{p.tok.line}, Attributes: attributes}
			s.Items = p.bindings((*parser).plainIdentifier)
			p.expectAmong(';', `"," or ";"`)
			return s
		}
	case TFn, TStatic:
		return nil
	}
	if attributes != nil {
		p.unexpected(manyChoices)
	}
	return nil
}

func (p *parser) haltCompiler(where place) Stmt {
	p.next()
	p.expect('(')
	p.expect(')')
	p.require(';')
	if where != topLevel {
		p.fail(CompileError, p.tok.endLine, "__HALT_COMPILER() can only be used from the outermost scope")
	}
	s := &HaltCompiler{Pos{p.tok.endLine}, p.tok.end}
	p.lexer.pos = len(p.lexer.src)
	p.next()
	return s
}

func (p *parser) namespace() Stmt {
	p.next()
	s := &Namespace{Pos: Pos{p.tok.line}}
	p.doc = ""
	if p.tok.kind == TNameQualified {
		s.Name = p.takeText()
	} else if p.tok.kind.isIdentifier() {
		s.Name = p.identifier()
	}
	p.doc = ""
	if s.Name != "" && p.accept(';') {
		return s
	}
	p.expect('{')
	s.Body = p.openBlock(topLevel)
	p.expectAmong('}', manyChoices)
	return s
}

func (p *parser) importKind() Token {
	if t := p.tok.kind; t == TFunction || t == TConst {
		p.next()
		return t
	}
	return TClass
}

func (p *parser) use() Stmt {
	p.next()
	kind := p.importKind()
	s := &Use{Pos: Pos{p.tok.line}}
	for more := true; more; more = p.accept(',') {
		if t := p.tok.kind; !t.isName() || t == TNameRelative {
			if kind == TClass && s.Imports == nil {
				p.unexpected(manyChoices)
			}
			p.unexpected("identifier or fully qualified name or namespaced name")
		}
		name := p.name().Str
		if s.Imports == nil && p.accept(TNsSeparator) {
			s.Imports = p.importGroup(kind, name+`\`)
			p.expect(';')
			return s
		}
		s.Imports = append(s.Imports, Import{kind, name, p.alias()})
	}
	p.expectAmong(';', `"," or ";"`)
	return s
}

func (p *parser) alias() string {
	if !p.accept(TAs) {
		return ""
	}
	return p.plainIdentifier()
}

func (p *parser) importGroup(groupKind Token, prefix string) (imports []Import) {
	p.expect('{')
	for more := true; more; more = p.accept(',') {
		kind := groupKind
		if groupKind == TClass {
			kind = p.importKind()
		}
		if p.tok.kind != TString && p.tok.kind != TNameQualified {
			switch {
			case imports != nil && kind == groupKind:
				p.expect('}')
				return imports
			case kind == TClass:
				p.unexpected(`identifier or namespaced name or "function" or "const"`)
			}
			p.unexpected("identifier or namespaced name")
		}
		name := prefix + p.takeText()
		imports = append(imports, Import{kind, name, p.alias()})
	}
	p.expect('}')
	return imports
}

func (p *parser) attributes() (list []Attribute) {
	for group := 0; p.accept(TAttribute); group++ {
		for {
			call := p.node(Call, p.className(), nil)
			if p.tok.kind == '(' {
				doc := p.takeDoc() // not for a closure among the arguments
				p.arguments(call)
				p.doc = cmp.Or(p.doc, doc)
			}
			list = append(list, Attribute{call, group})
			if !p.accept(',') || !p.tok.kind.isName() && p.tok.kind != TStatic {
				break
			}
		}
		p.expect(']')
	}
	return list
}

// functionKeyword reads "function" or "fn", and the ampersand that may follow.
func (p *parser) functionKeyword(attributes []Attribute) *Func {
	fn := &Func{Pos: Pos{p.tok.line}, Attributes: attributes}
	p.next()
	fn.ByRef = p.acceptAmpersand()
	return fn
}

func (p *parser) signature(fn *Func) {
	p.parameters(fn)
	p.returnType(fn)
}

func (p *parser) returnType(fn *Func) {
	if p.accept(':') {
		fn.ReturnType = p.typeExpr(true)
	}
}

func (p *parser) functionBody(fn *Func) {
	outer := p.yields
	p.yields = false
	fn.Body = p.block()
	fn.Generator, p.yields = p.yields, outer
	fn.EndLine = p.prevLine
}

// shortBody reads "=>" and an expression.
func (p *parser) shortBody(fn *Func) {
	p.expect(TDoubleArrow)
	outer := p.yields
	p.yields = false
	fn.Short = p.expr()
	fn.Generator, p.yields = p.yields, outer
	fn.EndLine = p.tok.endLine
}

func (p *parser) closure(attributes []Attribute) *Expr {
	choices := `"function" or "fn" or "static" or "#["`
	var modifiers Modifiers
	if p.accept(TStatic) {
		modifiers, choices = ModStatic, `"function" or "fn"`
	}
	keyword := p.tok.kind
	if keyword != TFunction && keyword != TFn {
		p.unexpected(choices)
	}
	fn := p.functionKeyword(attributes)
	fn.Modifiers = modifiers
	if keyword == TFunction {
		return p.restOfClosure(fn)
	}
	fn.Doc = p.takeDoc()
	p.signature(fn)
	p.shortBody(fn)
	return p.closureNode(fn)
}

func (p *parser) restOfClosure(fn *Func) *Expr {
	fn.Doc = p.takeDoc()
	p.parameters(fn)
	if p.accept(TUse) {
		fn.Uses = p.closureUses()
	}
	p.returnType(fn)
	p.functionBody(fn)
	return p.closureNode(fn)
}

func (p *parser) closureNode(fn *Func) *Expr {
	e := p.leaf(Closure, "")
	e.Line, e.decl = fn.Line, &declaration{fn: fn}
	return e
}

func (p *parser) closureUses() []*Expr {
	p.expect('(')
	mark := p.exprs.mark()
	for more := true; more; more = p.accept(',') {
		var flags Flags
		if p.acceptAmpersand() {
			flags = ByRef
		} else if p.tok.kind != TVariable {
			if p.exprs.mark() == mark {
				p.unexpected(`variable or "&" or token "&"`)
			}
			break
		}
		p.require(TVariable)
		use := p.simpleVariable()
		use.Flags = flags
		p.exprs.add(use)
	}
	p.expect(')')
	return p.exprs.since(mark)
}

func (p *parser) parameters(fn *Func) {
	p.expect('(')
	mark := p.params.mark()
	for p.tok.kind != ')' {
		p.params.add(p.parameter())
		if !p.accept(',') {
			break
		}
	}
	fn.Params, fn.HasParams = p.params.since(mark), true
	p.expect(')')
}

func (p *parser) parameter() Param {
	param := Param{Attributes: p.attributes()}
	param.Modifiers = p.memberModifiers(p.modifierTokens(), onParameter)
	if p.tok.kind.startsType() {
		param.Type = p.typeExpr(false)
	}
	param.ByRef = p.accept(TAmpersandVar)
	param.Variadic = p.accept(TEllipsis)
	if param.Line = p.tok.line; param.Type != nil {
		param.Line = param.Type.Line
	}
	param.Name = p.variableName()
	param.Doc = p.takeDoc()
	if p.accept('=') {
		param.Default = p.expr()
	}
	if p.tok.kind == '{' {
		param.Hooks = p.hooks()
	}
	return param
}

// startsType ignores "static", which only return types allow.
func (t Token) startsType() bool {
	return t.isName() || t == '?' || t == '(' || t == TArray || t == TCallable
}

func (p *parser) typeExpr(allowStatic bool) *Expr {
	if p.accept('?') {
		t := p.simpleType(allowStatic)
		t.Flags |= Nullable
		return t
	}
	grouped := p.tok.kind == '('
	first := p.unionMember(allowStatic)
	switch {
	case grouped:
		p.require('|')
	case p.tok.kind == TAmpersand:
		return p.intersection(first, allowStatic)
	case p.tok.kind != '|':
		return first
	}
	return p.compoundType(UnionType, '|', first, func() *Expr { return p.unionMember(allowStatic) })
}

func (p *parser) compoundType(kind Kind, separator Token, first *Expr, member func() *Expr) *Expr {
	mark := p.exprs.mark()
	p.exprs.add(first)
	for p.accept(separator) {
		p.exprs.add(member())
	}
	t := p.leaf(kind, "")
	t.Line, t.List = first.Line, p.exprs.since(mark)
	return t
}

func (p *parser) intersection(first *Expr, allowStatic bool) *Expr {
	return p.compoundType(IntersectionType, TAmpersand, first, func() *Expr { return p.simpleType(allowStatic) })
}

func (p *parser) unionMember(allowStatic bool) *Expr {
	if !p.accept('(') {
		return p.simpleType(allowStatic)
	}
	first := p.simpleType(allowStatic)
	if p.tok.kind != TAmpersand {
		p.unexpected(`token "&"`)
	}
	t := p.intersection(first, allowStatic)
	p.expectAmong(')', `token "&" or ")"`)
	return t
}

func (p *parser) simpleType(allowStatic bool) *Expr {
	switch t := p.tok.kind; {
	case t == TArray || t == TCallable || t == TStatic && allowStatic:
		e := p.withOp(t, p.leaf(KeywordType, ""))
		p.next()
		return e
	case !t.isName():
		p.unexpected(manyChoices)
	}
	return p.name()
}
