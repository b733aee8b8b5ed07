package compile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/syntax"
	"github.com/tusker-php/tusker/internal/value"
)

var modifierFlags = [...]struct {
	modifier syntax.Modifiers
	flag     bytecode.Flags
	word     string
}{
	{syntax.ModPublic, bytecode.Public, "public"},
	{syntax.ModProtected, bytecode.Protected, "protected"},
	{syntax.ModPrivate, bytecode.Private, "private"},
	{syntax.ModPrivateSet, bytecode.PrivateSet, "private(set)"},
	{syntax.ModProtectedSet, bytecode.ProtectedSet, "protected(set)"},
	{syntax.ModPublicSet, bytecode.PublicSet, "public(set)"},
	{syntax.ModStatic, bytecode.Static, "static"},
	{syntax.ModAbstract, bytecode.Abstract, "abstract"},
	{syntax.ModFinal, bytecode.Final, "final"},
	{syntax.ModReadonly, bytecode.Readonly, "readonly"},
}

func flagsOf(modifiers syntax.Modifiers) (flags bytecode.Flags) {
	for _, m := range modifierFlags {
		if modifiers&m.modifier != 0 {
			flags |= m.flag
		}
	}
	return flags
}

// memberFlags is flagsOf for a member, which is public unless it says otherwise.
func memberFlags(modifiers syntax.Modifiers) bytecode.Flags {
	if modifiers&syntax.ModVisibility == 0 {
		modifiers |= syntax.ModPublic
	}
	return flagsOf(modifiers)
}

func (c *compiler) newFunction(decl *syntax.Func, name string, flags bytecode.Flags) *bytecode.Function {
	if decl.ByRef {
		flags |= bytecode.ReturnsRef
	}
	if decl.Generator {
		flags |= bytecode.Generator
	}
	c.line = decl.Line
	return c.track(&bytecode.Function{Name: name, Flags: flags, Line: decl.Line, EndLine: decl.EndLine, Doc: c.doc(decl.Doc)})
}

func (c *compiler) addChild(fn *bytecode.Function) int32 {
	c.fn.Children = append(c.fn.Children, fn)
	return int32(len(c.fn.Children) - 1)
}

// functionName is the current function's name, after that of its class if it is a method.
func (c *compiler) functionName() string {
	if c.class == nil || !c.named.Flags.Has(bytecode.Visibility) || c.named.Flags.Has(bytecode.Closure) {
		return c.named.Name
	}
	return c.class.Name + "::" + c.named.Name
}

func (c *compiler) functionDeclaration(decl *syntax.Func, hoisted bool) {
	name, free := c.declare(functionSymbol, decl.Name)
	fn := c.newFunction(decl, name, 0)
	switch {
	case !free:
		c.fail("Cannot redeclare function %s() (previously declared as local import)", name)
	case sameName(name, "__autoload"):
		c.fail("__autoload() is no longer supported, use spl_autoload_register() instead")
	case sameName(decl.Name, "assert") && !c.opts.Stub:
		c.fail("Defining a custom assert() function is not allowed, as the function has special semantics")
	}
	index := c.addChild(fn)
	if !hoisted {
		c.emit(instr{Op: bytecode.DeclareFunc, Ext: index})
	}
	class, property := c.class, c.property
	c.class, c.property = nil, ""
	c.begin(fn)
	c.signature(decl, bytecode.OnFunction)
	if hoisted {
		c.hoist(fn)
	}
	c.functionBody(decl)
	c.class, c.property = class, property
}

func (c *compiler) hoist(fn *bytecode.Function) {
	fn.Flags |= bytecode.Hoisted
	key := string(c.lowered(fn.Name))
	if earlier := c.hoisted[key]; earlier != nil {
		c.line = fn.Line
		c.fail("Cannot redeclare function %s() (previously declared in %s:%d)", fn.Name, c.unit.Path, earlier.Line)
	}
	if c.hoisted == nil {
		c.hoisted = map[string]*bytecode.Function{}
	}
	c.hoisted[key] = fn
}

func (c *compiler) closureName(line int32) string {
	where := c.unit.Path
	switch flags := c.named.Flags; {
	case flags.Has(bytecode.Closure):
		where = c.named.Name
	case !flags.Has(bytecode.TopLevel):
		where = c.functionName() + "()"
		if class, rest, anonymous := strings.Cut(where, "\x00"); anonymous {
			where = class + rest[strings.LastIndex(rest, "::"+c.named.Name):]
		}
	}
	return c.keep("{closure:", where, ":", strconv.Itoa(int(line)), "}")
}

func (c *compiler) closure(decl *syntax.Func) operand {
	fn, compiled := c.constClosures[decl]
	if !compiled {
		fn = c.newFunction(decl, c.closureName(decl.Line), bytecode.Closure|flagsOf(decl.Modifiers))
	}
	result := c.define(c.top, instr{Op: bytecode.MakeClosure, Ext: c.addChild(fn)})
	if compiled {
		return result
	}
	if c.inConstExpr {
		if c.constClosures == nil {
			c.constClosures = map[*syntax.Func]*bytecode.Function{}
		}
		c.constClosures[decl] = fn
	}
	names := c.capture(fn, decl)
	// A closure within a closure cannot count on $this, as the outer one may be unbound.
	hasThis := c.hasThis && !c.fn.Flags.Has(bytecode.Closure) && !fn.Flags.Has(bytecode.Static)
	property := c.property
	c.property = ""
	c.begin(fn)
	c.hasThis = hasThis
	c.signature(decl, bytecode.OnFunction)
	for i, name := range names {
		if c.findLocal(name) >= 0 {
			c.fail("Cannot use lexical variable $%s as a parameter name", name)
		}
		fn.Captures[i].Inner = c.local(name).Index()
	}
	if len(names) > 0 {
		c.emit(instr{Op: bytecode.BindCaptures})
	}
	c.functionBody(decl)
	c.property = property
	return result
}

// capture lists the variables that a closure takes from the current function, and returns their names.
func (c *compiler) capture(fn *bytecode.Function, decl *syntax.Func) (names []string) {
	if decl.Short != nil {
		seen := map[string]bool{}
		for _, param := range decl.Params {
			seen[param.Name] = true
		}
		c.eachVariable(decl.Short, func(name string) {
			if !seen[name] {
				seen[name], names = true, append(names, name)
				fn.Captures = append(fn.Captures, bytecode.Capture{Outer: c.local(name).Index(), Implicit: true})
			}
		})
		return names
	}
	for _, use := range decl.Uses {
		switch {
		case isThis(use):
			c.fail("Cannot use $this as lexical variable")
		case !isPlainVar(use):
			c.fail("Cannot use auto-global as lexical variable")
		case slices.Contains(names, use.Str):
			c.fail("Cannot use variable $%s twice", use.Str)
		}
		names = append(names, use.Str)
		fn.Captures = append(fn.Captures, bytecode.Capture{Outer: c.local(use.Str).Index(), ByRef: use.Has(syntax.ByRef)})
	}
	return names
}

// eachVariable visits the plain variables that an expression mentions or passes on to its closures.
func (c *compiler) eachVariable(e *syntax.Expr, visit func(name string)) {
	if e == nil {
		return
	}
	c.descend()
	switch {
	case isPlainVar(e):
		visit(e.Str)
	case e.Kind == syntax.Closure:
		c.eachVariable(e.Func().Short, visit)
		for _, use := range e.Func().Uses {
			c.eachVariable(use, visit)
		}
	default:
		first, last := e.X, e.Y
		if e.Kind == syntax.MatchArm {
			first, last = nil, e.X
		} else if e.IsCall() {
			c.eachVariable(first, visit)
			first, last = last, nil
		}
		c.eachVariable(first, visit)
		for _, part := range e.List {
			c.eachVariable(part, visit)
		}
		c.eachVariable(last, visit)
	}
	c.depth--
}

// signature compiles the attributes, return type and parameters of the current function.
func (c *compiler) signature(decl *syntax.Func, on bytecode.Target) {
	fn := c.fn
	fn.Attributes = c.attributes(decl.Attributes, on, 0)
	if decl.ReturnType != nil {
		fn.ReturnType = c.typeOf(decl.ReturnType)
		if decl.ByRef && fn.ReturnType.Special&bytecode.TypeVoid != 0 {
			c.report(Deprecated, "%s(): Returning by reference from a void function is deprecated", c.functionName())
		}
	}
	c.parameters(decl.Params)
	c.line = decl.Line
	if decl.Generator {
		c.checkGeneratorType(fn.ReturnType)
	}
	if t := fn.ReturnType; t != nil && hasAttribute(fn.Attributes, "NoDiscard") && c.hook == "" {
		const problem = `A %s %s does not return a value, but #[\NoDiscard] requires a return value`
		if t.Special&bytecode.TypeVoid != 0 {
			c.fail(problem, "void", c.functionKind())
		} else if t.Special&bytecode.TypeNever != 0 {
			c.fail(problem, "never returning", c.functionKind())
		}
	}
}

func (c *compiler) functionKind() string {
	if c.class != nil {
		return "method"
	}
	return "function"
}

// functionBody compiles the body of the current function, and ends the function.
func (c *compiler) functionBody(decl *syntax.Func) {
	fn := c.fn
	if c.opts.Stub {
		c.code = c.code[:0]
		c.end()
		return
	}
	if decl.Generator {
		c.emit(instr{Op: bytecode.Generate})
	}
	var special bytecode.Special
	if fn.ReturnType != nil {
		special = fn.ReturnType.Special
	}
	switch {
	case decl.Body != nil:
		c.body = decl.Body.Stmts
		c.statement(decl.Body)
	case decl.Short == nil:
	case c.hook == "set":
		c.assignOwnProperty(c.property, decl.Short)
	case special&bytecode.TypeNever != 0:
		c.discard(decl.Short)
	default:
		c.line = decl.Short.Line
		c.returnStatement(decl.Short)
	}
	c.line = decl.EndLine
	if c.reachable() {
		if fn.ReturnType != nil && special&bytecode.TypeVoid == 0 && !decl.Generator {
			c.emit(instr{Op: bytecode.CheckReturn})
		}
		x := exit{value: c.constant(value.Null), byRef: decl.ByRef && !decl.Generator}
		if x.byRef {
			x.value = c.forceRef(x.value, bytecode.NotRefReturn)
		}
		c.arrive(x)
	}
	if c.hook != "" && c.usesBacking {
		c.class.backed = true
	}
	c.end()
}

func (c *compiler) assignOwnProperty(name string, source *syntax.Expr) {
	c.usesBacking = true
	mark := c.top
	c.finish(mark, instr{Op: bytecode.AssignProp, A: c.this(), B: c.stringConst(name), C: c.expr(source)})
}
