package compile

import (
	"strings"

	"github.com/tusker-php/tusker/internal/syntax"
)

func (p *printer) startLine() { p.write(strings.Repeat("    ", p.indent)) }

func (p *printer) closeBrace() {
	p.indent--
	p.startLine()
	p.write("}")
}

// braced writes statements as an indented block.
func (p *printer) braced(body ...syntax.Stmt) {
	p.write(" {\n")
	p.indent++
	for _, s := range body {
		p.line(s)
	}
	p.closeBrace()
}

// line writes a statement with its indentation and terminator.
func (p *printer) line(stmt syntax.Stmt) {
	switch s := stmt.(type) {
	case nil:
		return
	case *syntax.Block:
		for _, inner := range s.Stmts {
			p.line(inner)
		}
		return
	}
	p.startLine()
	if !p.compoundStatement(stmt) {
		p.simpleStatement(stmt)
		p.write(";")
	}
	p.write("\n")
}

func (p *printer) optional(before string, e *syntax.Expr) {
	if e != nil {
		p.between(before, e, "")
	}
}

func (p *printer) simpleStatement(stmt syntax.Stmt) {
	switch s := stmt.(type) {
	case *syntax.Expr:
		p.expr(s, 0)
	case *syntax.Echo:
		p.optional("echo ", s.Value)
	case *syntax.Return:
		p.write("return")
		p.optional(" ", s.Value)
	case *syntax.Break:
		p.writeIf(s.Continue, "continue")
		p.writeIf(!s.Continue, "break")
		p.optional(" ", s.Depth)
	case *syntax.Goto:
		p.write("goto ", s.Label)
	case *syntax.Global:
		p.optional("global ", s.Var)
	case *syntax.Static:
		p.write("static $", s.Name)
		p.optional(" = ", s.Value)
	case *syntax.Unset:
		p.between("unset(", s.Var, ")")
	case *syntax.While:
		p.write("do")
		p.braced(s.Body)
		p.between(" while (", s.Cond, ")")
	case *syntax.Consts:
		p.attributes(s.Attributes, true)
		p.memberModifiers(s.Modifiers)
		p.write("const ")
		p.typed(s.Type)
		p.bindings("", s.Items)
	case *syntax.EnumCase:
		p.attributes(s.Attributes, true)
		p.write("case ", s.Name)
		p.optional(" = ", s.Value)
	}
}

// compoundStatement writes a statement that takes no semicolon from line, if it is one.
func (p *printer) compoundStatement(stmt syntax.Stmt) bool {
	switch s := stmt.(type) {
	case *syntax.Label:
		p.write(s.Name, ":")
	case *syntax.If:
		p.ifStatement(s)
	case *syntax.While:
		if s.BodyFirst {
			return false
		}
		p.between("while (", s.Cond, ")")
		p.braced(s.Body)
	case *syntax.For:
		p.write("for (")
		p.list(s.Init, ", ", listPriority)
		for _, part := range [][]*syntax.Expr{s.Cond, s.Step} {
			p.write(";")
			p.writeIf(part != nil, " ")
			p.list(part, ", ", listPriority)
		}
		p.write(")")
		p.braced(s.Body)
	case *syntax.Foreach:
		p.between("foreach (", s.Subject, " as ")
		p.expr(s.Key, 0)
		p.writeIf(s.Key != nil, " => ")
		p.writeIf(s.ValueByRef, "&")
		p.between("", s.Value, ")")
		p.braced(s.Body)
	case *syntax.Switch:
		p.switchStatement(s)
	case *syntax.Try:
		p.try(s)
	case *syntax.Declare:
		p.write("declare(")
		p.bindings("", s.Directives)
		p.write(")")
		if p.writeIf(s.Body == nil, ";"); s.Body != nil {
			p.braced(s.Body)
		}
	case *syntax.Func:
		p.function(s)
	case *syntax.Class:
		p.attributes(s.Attributes, true)
		p.modifiers(s.Modifiers)
		p.write(s.Kind.Text(), " ", s.Name)
		p.optional(": ", s.Backing)
		p.classBody(s)
		p.write("\n")
	case *syntax.Props:
		p.properties(s)
	case *syntax.TraitUse:
		p.traitUse(s)
	default:
		return false
	}
	return true
}

func (p *printer) ifStatement(s *syntax.If) {
	for i, branch := range s.Branches {
		switch nested, isIf := branch.Body.(*syntax.If); {
		case i == 0:
			p.between("if (", branch.Cond, ")")
		case branch.Cond != nil:
			p.between(" elseif (", branch.Cond, ")")
		case isIf:
			p.write(" else ")
			p.ifStatement(nested)
			return
		default:
			p.write(" else")
		}
		p.braced(branch.Body)
	}
}

func (p *printer) switchStatement(s *syntax.Switch) {
	p.between("switch (", s.Subject, ") {\n")
	p.indent++
	for _, branch := range s.Cases {
		p.startLine()
		p.writeIf(branch.Cond == nil, "default")
		p.optional("case ", branch.Cond)
		p.write(":\n")
		p.indent++
		p.line(branch.Body)
		p.indent--
	}
	p.closeBrace()
}

func (p *printer) try(s *syntax.Try) {
	p.write("try")
	p.braced(s.Body)
	for _, clause := range s.Catches {
		p.write(" catch (")
		p.list(clause.Classes, "|", 0)
		p.writeIf(clause.Var != "", " $"+clause.Var)
		p.write(")")
		p.braced(clause.Body)
	}
	if s.Finally != nil {
		p.write(" finally")
		p.braced(s.Finally)
	}
}

func (p *printer) bindings(sigil string, items []syntax.Binding) {
	for i, item := range items {
		p.writeIf(i > 0, ", ")
		p.write(sigil, item.Name)
		p.optional(" = ", item.Value)
	}
}

func (p *printer) typed(t *syntax.Expr) {
	if t != nil {
		p.between("", t, " ")
	}
}

func (p *printer) modifiers(set syntax.Modifiers) {
	for _, m := range modifierFlags {
		p.writeIf(set&m.modifier != 0, m.word+" ")
	}
}

func (p *printer) memberModifiers(set syntax.Modifiers) {
	p.writeIf(set&syntax.ModVisibility == 0, "public ")
	p.modifiers(set)
}

func (p *printer) attributes(list []syntax.Attribute, ownLines bool) {
	for i, a := range list {
		if i > 0 && list[i-1].Group == a.Group {
			p.write(", ")
		} else {
			p.write("#[")
		}
		if p.name(a.Call.X); a.Call.List != nil {
			p.arguments(a.Call)
		}
		switch {
		case i+1 < len(list) && list[i+1].Group == a.Group:
		case ownLines:
			p.write("]\n")
			p.startLine()
		default:
			p.write("] ")
		}
	}
}

func (p *printer) closure(e *syntax.Expr) {
	fn := e.Func()
	if p.resolved {
		p.write("Closure(", p.c.closureName(fn.Line), ")")
		return
	}
	p.attributes(fn.Attributes, false)
	grouped := fn.Short != nil && e.Has(syntax.Parenthesized)
	p.writeIf(grouped, "(")
	p.modifiers(fn.Modifiers)
	p.writeIf(fn.Short == nil, "function ")
	p.writeIf(fn.Short != nil, "fn")
	p.signature(fn)
	if p.optional(" => ", fn.Short); fn.Short == nil {
		p.body(false, fn.Body)
	}
	p.writeIf(grouped, ")")
}

func (p *printer) function(fn *syntax.Func) {
	p.attributes(fn.Attributes, true)
	if p.inClass {
		p.memberModifiers(fn.Modifiers)
	}
	p.write("function ")
	p.signature(fn)
	if p.writeIf(fn.Body == nil, ";"); fn.Body != nil {
		p.body(false, fn.Body)
	}
	p.write("\n")
}

// body is braced for the members of a class or the statements of a function.
func (p *printer) body(isClass bool, stmts ...syntax.Stmt) {
	outer := p.inClass
	p.inClass = isClass
	p.braced(stmts...)
	p.inClass = outer
}

func (p *printer) signature(fn *syntax.Func) {
	p.writeIf(fn.ByRef, "&")
	p.write(fn.Name)
	if !fn.HasParams {
		return
	}
	p.write("(")
	for i, param := range fn.Params {
		p.writeIf(i > 0, ", ")
		p.attributes(param.Attributes, false)
		p.modifiers(param.Modifiers)
		p.typed(param.Type)
		p.writeIf(param.ByRef, "&")
		p.writeIf(param.Variadic, "...")
		p.write("$", param.Name)
		p.optional(" = ", param.Default)
		p.hooks(param.Hooks)
	}
	p.write(")")
	if fn.Uses != nil {
		p.write(" use(")
		for i, use := range fn.Uses {
			p.writeIf(i > 0, ", ")
			p.writeIf(use.Has(syntax.ByRef), "&")
			p.write("$", use.Str)
		}
		p.write(")")
	}
	p.optional(": ", fn.ReturnType)
}

func (p *printer) classBody(class *syntax.Class) {
	p.optional(" extends ", class.Extends)
	p.writeIf(class.Interfaces != nil, " implements ")
	p.list(class.Interfaces, ", ", 0)
	p.body(true, class.Members...)
}

func (p *printer) properties(s *syntax.Props) {
	p.attributes(s.Attributes, true)
	p.memberModifiers(s.Modifiers)
	p.typed(s.Type)
	p.bindings("$", s.Items)
	p.hooks(s.Hooks)
	p.writeIf(s.Hooks == nil, ";")
}

func (p *printer) hooks(hooks *syntax.Hooks) {
	if hooks == nil {
		return
	}
	p.write(" {\n")
	p.indent++
	for _, fn := range hooks.Funcs {
		p.startLine()
		p.attributes(fn.Attributes, true)
		p.modifiers(fn.Modifiers)
		p.signature(fn)
		p.optional(" => ", fn.Short)
		if p.writeIf(fn.Body == nil, ";"); fn.Body != nil {
			p.body(false, fn.Body)
		}
		p.write("\n")
	}
	p.closeBrace()
}

func (p *printer) traitUse(s *syntax.TraitUse) {
	p.write("use ")
	p.list(s.Traits, ", ", 0)
	if s.Rules == nil {
		p.write(";")
		return
	}
	p.write(" {\n")
	p.indent++
	for _, rule := range s.Rules {
		p.startLine()
		if rule.Trait != nil {
			p.between("", rule.Trait, "::")
		}
		p.write(rule.Method)
		if rule.InsteadOf != nil {
			p.write(" insteadof ")
			p.list(rule.InsteadOf, ", ", 0)
		} else {
			p.write(" as")
			for _, m := range modifierFlags {
				p.writeIf(rule.Modifiers == m.modifier, " "+m.word)
			}
			p.writeIf(rule.Alias != "", " "+rule.Alias)
		}
		p.write(";\n")
	}
	p.closeBrace()
}
