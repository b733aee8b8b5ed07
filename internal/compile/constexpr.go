package compile

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/syntax"
)

// checkConstExpr folds a constant expression and refuses what is left of it that is not allowed.
// Objects may be created only where the expression is evaluated afresh or once for all.
func (c *compiler) checkConstExpr(e *syntax.Expr, how folding, allowObjects bool) {
	if !c.fold(e, how) {
		c.checkConstNode(e, allowObjects)
	}
}

func (c *compiler) checkConstNode(e *syntax.Expr, allowObjects bool) {
	if e == nil || isLiteral(e) {
		return
	}
	switch e.Kind {
	case syntax.Name, syntax.Const, syntax.MagicConst, syntax.Binary, syntax.And, syntax.Or, syntax.Unary, syntax.Conditional,
		syntax.Coalesce, syntax.Dim, syntax.Prop, syntax.Array, syntax.Item, syntax.Unpack, syntax.NamedArg:
	case syntax.Cast:
		if e.Op == syntax.TObjectCast && !allowObjects {
			c.fail("Object casts are not supported in this context")
		}
	case syntax.ClassConst:
		c.checkConstClass(e.X, "Dynamic class names are not allowed in compile-time class constant references",
			`"static::" is not allowed in compile-time constants`)
	case syntax.ClassName:
		c.checkConstClass(e.X, "(expression)::class cannot be used in constant expressions",
			"static::class cannot be used for compile-time class name resolution")
	case syntax.New:
		c.checkConstNew(e, allowObjects)
	case syntax.Closure:
		c.checkConstClosure(e.Func())
	case syntax.Call, syntax.StaticCall:
		c.checkConstCallable(e)
	default:
		c.fail("Constant expression contains invalid operations")
	}
	c.descend()
	c.checkConstNode(e.X, allowObjects)
	for _, part := range e.List {
		c.checkConstNode(part, allowObjects)
	}
	c.checkConstNode(e.Y, allowObjects)
	c.depth--
}

func (c *compiler) checkConstClass(class *syntax.Expr, ifDynamic, ifStatic string) {
	switch {
	case class.Kind == syntax.Name:
		if scopeOfName(class) == bytecode.ScopeStatic {
			c.fail("%s", ifStatic)
		}
	case class.Kind == syntax.AnonClass:
		c.fail("Cannot use anonymous class in constant expression")
	case !isLiteral(class):
		c.fail("%s", ifDynamic)
	}
}

func (c *compiler) checkConstClassRef(class *syntax.Expr) {
	c.checkConstClass(class, "Cannot use dynamic class name in constant expression", `"static" is not allowed in compile-time constants`)
}

func (c *compiler) checkConstNew(e *syntax.Expr, allowObjects bool) {
	if !allowObjects {
		c.fail("New expressions are not supported in this context")
	}
	c.checkConstClassRef(e.X)
	if slices.ContainsFunc(e.List, func(arg *syntax.Expr) bool { return arg.Kind == syntax.Unpack }) {
		c.fail("Argument unpacking in constant expressions is not supported")
	}
}

func (c *compiler) checkConstClosure(fn *syntax.Func) {
	switch {
	case fn.Short != nil:
		c.fail("Constant expression contains invalid operations")
	case fn.Modifiers&syntax.ModStatic == 0:
		c.fail("Closures in constant expressions must be static")
	case fn.Uses != nil:
		c.fail("Cannot use(...) variables in constant expression")
	}
}

// checkConstCallable checks f(...) and A::f(...).
func (c *compiler) checkConstCallable(e *syntax.Expr) {
	if !e.Has(syntax.MakesClosure) {
		c.fail("Constant expression contains invalid operations")
	}
	name, what := e.X, "function"
	if e.Kind == syntax.StaticCall {
		c.checkConstClassRef(e.X)
		name, what = e.Y, "method"
	}
	switch {
	case name.Kind == syntax.Name || name.Kind == syntax.String:
	case isLiteral(name):
		c.fail("Illegal %s name", what)
	default:
		c.fail("Cannot use dynamic %s name in constant expression", what)
	}
}

// constExpr compiles a checked constant expression into the current function.
// PHP finds a missing class scope in one only when it is evaluated.
func (c *compiler) constExpr(e *syntax.Expr) operand {
	outer := c.inConstExpr
	c.inConstExpr = true
	result := c.expr(e)
	c.inConstExpr = outer
	return result
}

// restrict guards the operand of the next instruction, if that is part of a constant expression.
func (c *compiler) restrict(o operand, next bytecode.Op) {
	if c.inConstExpr {
		c.emit(instr{Op: bytecode.Restrict, A: peek(o), Ext: int32(next)})
	}
}

// initializer compiles a constant expression to a value, or else to a function of its own.
func (c *compiler) initializer(e *syntax.Expr, how folding, allowObjects bool) bytecode.Initializer {
	line := c.line
	c.checkConstExpr(e, how, allowObjects)
	if v, ok := c.literalValue(e); ok {
		return bytecode.Initializer{Value: v}
	}
	init := bytecode.Initializer{
		Code:     c.track(&bytecode.Function{Flags: bytecode.ConstExpr | bytecode.Static, Line: e.Line, EndLine: e.Line}),
		Source:   c.source(e, true),
		Constant: c.constantName(e),
	}
	named := c.named
	c.begin(init.Code)
	c.named = named
	c.emit(instr{Op: bytecode.Return, A: c.constExpr(e)})
	c.end()
	c.line = line
	return init
}

// memberInitializer compiles the value of a property, class constant or enum case, or nil.
func (c *compiler) memberInitializer(e *syntax.Expr) *bytecode.Initializer {
	if e == nil || c.isUnknown(e) {
		return nil
	}
	init := c.initializer(e, substituteConstants, false)
	return &init
}

// isUnknown recognizes a builtin's default that PHP code cannot express.
func (c *compiler) isUnknown(e *syntax.Expr) bool {
	return c.opts.Stub && e.Kind == syntax.Const && e.Str == "UNKNOWN"
}

// constantName returns the resolved name of e if it is one constant.
func (c *compiler) constantName(e *syntax.Expr) string {
	switch {
	case e.Kind == syntax.Const:
		name, _ := c.resolve(constSymbol, e)
		return c.keep(name)
	case e.Kind == syntax.ClassConst && e.Y.Kind == syntax.String:
		return c.keep(c.className(e.X), "::", e.Y.Str)
	case e.Kind == syntax.MagicConst:
		return "__CLASS__"
	}
	return ""
}
