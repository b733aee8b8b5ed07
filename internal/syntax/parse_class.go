package syntax

func (t Token) isClassModifier() bool { return t == TAbstract || t == TFinal || t == TReadonly }

var modifierOf = [TReadonly + 1 - TStatic]Modifiers{
	ModStatic, ModAbstract, ModFinal, ModPrivate, ModProtected, ModPublic,
	ModPrivateSet, ModProtectedSet, ModPublicSet, ModReadonly,
}

func (t Token) isModifier() bool    { return t >= TStatic && t <= TReadonly }
func (t Token) modifier() Modifiers { return modifierOf[t-TStatic] }

// modifierTarget is a kind of member, as errors name it.
type modifierTarget string

const (
	onProperty  modifierTarget = "property"
	onMethod    modifierTarget = "method"
	onConstant  modifierTarget = "class constant"
	onParameter modifierTarget = "parameter"
	onHook      modifierTarget = "property hook"
)

func (target modifierTarget) allowed() Modifiers {
	switch target {
	case onMethod:
		return ModVisibility | ModStatic | ModAbstract | ModFinal
	case onConstant:
		return ModVisibility | ModFinal
	case onParameter:
		return ModVisibility | ModSetVisibility | ModReadonly | ModFinal
	case onHook:
		return ModFinal
	}
	return ^Modifiers(0)
}

// modifierList holds modifiers in order until the kind of member is known.
// A list longer than its capacity is already wrong within it.
type modifierList struct {
	tokens [8]Token
	n      int
}

func (p *parser) modifierTokens() (list modifierList) {
	for ; p.tok.kind.isModifier(); p.next() {
		if list.n < len(list.tokens) {
			list.tokens[list.n] = p.tok.kind
			list.n++
		}
	}
	return list
}

func (p *parser) memberModifiers(list modifierList, target modifierTarget) (set Modifiers) {
	for _, t := range list.tokens[:list.n] {
		p.checkModifier(t, target)
		set = p.addModifier(set, t, string(target))
	}
	return set
}

func (p *parser) checkModifier(t Token, target modifierTarget) {
	if t.modifier()&target.allowed() == 0 {
		p.fail(CompileError, p.tok.endLine, "Cannot use the "+t.Text()+" modifier on a "+string(target))
	}
}

func (p *parser) addModifier(set Modifiers, t Token, target string) Modifiers {
	m := t.modifier()
	switch {
	case set&ModVisibility != 0 && m&ModVisibility != 0, set&ModSetVisibility != 0 && m&ModSetVisibility != 0:
		p.fail(CompileError, p.tok.endLine, "Multiple access type modifiers are not allowed")
	case set&m != 0:
		p.fail(CompileError, p.tok.endLine, "Multiple "+t.Text()+" modifiers are not allowed")
	case (set|m)&(ModAbstract|ModFinal) == ModAbstract|ModFinal:
		p.fail(CompileError, p.tok.endLine, "Cannot use the final modifier on an abstract "+target)
	}
	return set | m
}

func (p *parser) classModifiers(anonymous bool) (set Modifiers) {
	for ; p.tok.kind.isClassModifier(); p.next() {
		if anonymous && p.tok.kind != TReadonly {
			p.fail(CompileError, p.tok.endLine, "Cannot use the "+p.tok.kind.Text()+" modifier on an anonymous class")
		}
		set = p.addModifier(set, p.tok.kind, "class")
	}
	if set != 0 && !anonymous && p.tok.kind != TClass {
		p.unexpected(`"abstract" or "final" or "readonly" or "class"`)
	}
	return set
}

func (p *parser) class(attributes []Attribute) *Class {
	c := &Class{Attributes: attributes, Modifiers: p.classModifiers(false)}
	c.Kind, c.Line = p.tok.kind, p.tok.line
	p.next()
	c.Name = p.plainIdentifier()
	p.restOfClass(c)
	return c
}

func (p *parser) anonymousClass() *Expr {
	c := &Class{Kind: TClass, Attributes: p.attributes()}
	c.Modifiers = p.classModifiers(true)
	c.Line = p.tok.line
	class := p.leaf(AnonClass, "")
	class.decl = &declaration{class: c}
	p.expect(TClass)
	e := p.node(New, class, nil)
	if p.tok.kind == '(' {
		p.arguments(e)
	}
	p.restOfClass(c)
	return e
}

func (p *parser) restOfClass(c *Class) {
	switch {
	case c.Kind == TClass && p.accept(TExtends):
		c.Extends = p.className()
	case c.Kind == TInterface && p.accept(TExtends):
		c.Interfaces = p.classNames(',')
	case c.Kind == TEnum && p.accept(':'):
		c.Backing = p.typeExpr(true)
	}
	if (c.Kind == TClass || c.Kind == TEnum) && p.accept(TImplements) {
		c.Interfaces = p.classNames(',')
	}
	c.Doc = p.takeDoc()
	p.expect('{')
	mark := p.stmts.mark()
	for !p.accept('}') {
		p.stmts.add(p.member())
	}
	c.Members, c.EndLine = p.stmts.since(mark), p.prevLine
}

func (p *parser) member() Stmt {
	if p.tok.kind == TUse {
		return p.traitUse()
	}
	attributes := p.attributes()
	switch p.tok.kind {
	case TCase:
		s := &EnumCase{Attributes: attributes, Doc: p.takeDoc()}
		p.next()
		s.Line = p.tok.line
		if s.Name = p.identifier(); p.accept('=') {
			s.Value = p.expr()
		}
		p.expect(';')
		return s
	case TVar:
		p.next()
		return p.properties(attributes, ModPublic)
	}
	modifiers := p.modifierTokens()
	switch {
	case p.tok.kind == TFunction:
		return p.method(attributes, p.memberModifiers(modifiers, onMethod))
	case p.tok.kind == TConst:
		return p.classConstants(attributes, p.memberModifiers(modifiers, onConstant))
	case modifiers.n == 0:
		p.unexpected(`"function"`)
	}
	return p.properties(attributes, p.memberModifiers(modifiers, onProperty))
}

func (p *parser) method(attributes []Attribute, modifiers Modifiers) Stmt {
	fn := p.functionKeyword(attributes)
	fn.Modifiers, fn.Doc = modifiers, p.takeDoc()
	fn.Name = p.identifier()
	p.signature(fn)
	switch {
	case p.accept(';'):
		fn.EndLine = p.prevLine
	case p.tok.kind == '{':
		p.functionBody(fn)
	default:
		p.unexpected(`";" or "{"`)
	}
	return fn
}

func (p *parser) classConstants(attributes []Attribute, modifiers Modifiers) Stmt {
	p.next()
	s := &Consts{Attributes: attributes, Modifiers: modifiers}
	if t := p.tok.kind; (t.startsType() || t == TStatic) && (!t.isIdentifier() || p.peek() != '=') {
		s.Type = p.typeExpr(true)
	}
	s.Line = p.tok.line
	s.Items = p.bindings((*parser).identifier)
	p.expectAmong(';', `"," or ";"`)
	return s
}

func (p *parser) properties(attributes []Attribute, modifiers Modifiers) Stmt {
	s := &Props{Pos: Pos{p.tok.line}, Attributes: attributes, Modifiers: modifiers}
	if p.tok.kind.startsType() {
		s.Type = p.typeExpr(false)
	}
	for more := true; more; more = p.accept(',') {
		b := Binding{Line: p.tok.line}
		if b.Name = p.variableName(); p.accept('=') {
			b.Value = p.expr()
		}
		b.Doc = p.takeDoc()
		if s.Items = append(s.Items, b); len(s.Items) == 1 && p.tok.kind == '{' {
			s.Hooks = p.hooks()
			return s
		}
	}
	p.expectAmong(';', `"," or ";"`)
	return s
}

func (p *parser) hooks() *Hooks {
	p.descend()
	hooks := &Hooks{Line: p.tok.line}
	for p.next(); !p.accept('}'); {
		fn := &Func{Attributes: p.attributes()}
		fn.Modifiers = p.memberModifiers(p.modifierTokens(), onHook)
		fn.ByRef = p.acceptAmpersand()
		fn.Line, fn.Doc = p.tok.line, p.takeDoc()
		if fn.Name = p.plainIdentifier(); p.tok.kind == '(' {
			p.parameters(fn)
		}
		switch p.tok.kind {
		case '{':
			p.functionBody(fn)
		case TDoubleArrow:
			p.shortBody(fn)
			p.expectAmong(';', manyChoices)
		default:
			p.expectAmong(';', `"=>" or ";" or "{"`)
			fn.EndLine = p.prevLine
		}
		hooks.Funcs = append(hooks.Funcs, fn)
	}
	p.depth--
	return hooks
}

func (p *parser) traitUse() Stmt {
	p.next()
	s := &TraitUse{Pos: Pos{p.tok.line}}
	if s.Traits = p.classNames(','); p.accept(';') {
		return s
	}
	p.expectAmong('{', `"," or ";" or "{"`)
	for !p.accept('}') {
		s.Rules = append(s.Rules, p.traitRule())
		p.expect(';')
	}
	return s
}

func (p *parser) traitRule() (rule TraitRule) {
	switch t := p.tok.kind; {
	case !t.isName() && !t.isIdentifier():
		p.unexpected(manyChoices)
	case t.isName() && (t != TString || p.peek() != TAs), t == TStatic && p.peek() != TAs:
		rule.Trait = p.className()
		p.expect(TDoubleColon)
	}
	rule.Method = p.identifier()
	if rule.Trait != nil && p.accept(TInsteadof) {
		rule.InsteadOf = p.classNames(',')
		return rule
	}
	p.expect(TAs)
	if t := p.tok.kind; t.isModifier() {
		p.next()
		p.checkModifier(t, onMethod)
		if rule.Modifiers = t.modifier(); !p.tok.kind.isIdentifier() {
			return rule
		}
	}
	rule.Alias = p.identifier()
	return rule
}
