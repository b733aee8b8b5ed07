package compile

import (
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/syntax"
	"github.com/tusker-php/tusker/internal/value"
)

// expr compiles an expression for its value, which is never a reference.
func (c *compiler) expr(e *syntax.Expr) operand {
	c.line = e.Line
	switch e.Kind {
	case syntax.String:
		return c.stringConst(e.Str)
	case syntax.Int, syntax.Float, syntax.Folded:
		if v, ok := c.literalValue(e); ok {
			return c.constant(v)
		}
		return operand(e.Int)
	case syntax.Var:
		if isPlainVar(e) {
			return c.variable(e, bytecode.Plain)
		}
	}
	c.descend()
	result := c.compound(e)
	c.depth--
	return result
}

func (c *compiler) compound(e *syntax.Expr) operand {
	switch e.Kind {
	case syntax.Var, syntax.Dim, syntax.Prop, syntax.StaticProp:
		return c.read(e, bytecode.Plain)
	case syntax.Call, syntax.MethodCall, syntax.StaticCall, syntax.Pipe:
		return c.wholeCall(e, bytecode.Plain)
	case syntax.Const:
		return c.namedConst(e)
	case syntax.MagicConst:
		if v, ok := c.magicValue(e); ok {
			return c.constant(v)
		}
		return c.define(c.top, instr{Op: bytecode.ClassName, A: bytecode.MakeOperand(bytecode.Scope, bytecode.ScopeSelf)})
	case syntax.ClassConst:
		return c.classConst(e)
	case syntax.ClassName:
		return c.classNameOf(e.X)
	case syntax.Interpolated:
		return c.join(e.List, true)
	case syntax.ShellExec:
		c.report(Deprecated, "The backtick (`) operator is deprecated, use shell_exec() instead")
		name := &syntax.Expr{Kind: syntax.Name, Op: syntax.TNameFullyQualified, Str: "shell_exec"}
		return c.expr(&syntax.Expr{Kind: syntax.Call, Line: e.Line, X: name, List: []*syntax.Expr{e.X}})
	case syntax.Array:
		return c.array(e)
	case syntax.New:
		return c.new(e)
	case syntax.Closure:
		return c.closure(e.Func())
	case syntax.Assign:
		return c.assign(e.X, e.Y)
	case syntax.AssignRef:
		return c.assignRef(e.X, e.Y)
	case syntax.AssignOp:
		return c.assignOp(e)
	case syntax.PreIncDec, syntax.PostIncDec:
		return c.incDec(e, e.Kind == syntax.PostIncDec)
	case syntax.Binary:
		return c.binary(e)
	case syntax.Unary:
		return c.unary(e)
	case syntax.Cast:
		return c.cast(e)
	case syntax.And, syntax.Or:
		return c.logical(e)
	case syntax.Coalesce:
		return c.coalesce(e)
	case syntax.Conditional:
		return c.conditional(e)
	case syntax.Match:
		return c.match(e)
	case syntax.Silence:
		return c.silence(e.X, false)
	case syntax.Instanceof:
		return c.instanceOf(e)
	case syntax.Isset:
		return c.isset(e.X, bytecode.Plain)
	case syntax.Empty:
		return c.isset(e.X, bytecode.Empty)
	case syntax.Yield:
		return c.yield(e)
	}
	return c.keywordOperator(e)
}

// keywordOperator compiles include, eval, print, throw and yield from.
func (c *compiler) keywordOperator(e *syntax.Expr) operand {
	mark := c.top
	switch e.Kind {
	case syntax.Include:
		c.fn.Flags |= bytecode.Inspects
		return c.define(mark, instr{Op: bytecode.Include, A: c.expr(e.X), Ext: includeKind(e.Op)})
	case syntax.Print:
		c.finish(mark, instr{Op: bytecode.Echo, A: c.expr(e.X)})
		return c.constant(value.Int(1))
	case syntax.Throw:
		c.finish(mark, instr{Op: bytecode.Throw, A: c.expr(e.X)})
		return c.constant(value.True)
	}
	c.checkYield()
	if c.fn.Flags.Has(bytecode.ReturnsRef) {
		c.fail(`Cannot use "yield from" inside a by-reference generator`)
	}
	return c.define(mark, instr{Op: bytecode.YieldFrom, A: c.expr(e.X)})
}

func includeKind(t syntax.Token) int32 {
	switch t {
	case syntax.TInclude:
		return bytecode.KindInclude
	case syntax.TIncludeOnce:
		return bytecode.KindIncludeOnce
	case syntax.TRequire:
		return bytecode.KindRequire
	case syntax.TRequireOnce:
		return bytecode.KindRequireOnce
	}
	return bytecode.KindEval
}

// discard compiles an expression for its effects.
func (c *compiler) discard(e *syntax.Expr) {
	c.line = e.Line
	switch {
	case isCall(e):
		c.discardCall(e)
	case e.Kind == syntax.PostIncDec:
		c.drop(c.incDec(e, false))
	case e.Kind == syntax.Silence:
		c.silence(e.X, true)
	case e.Op == syntax.TVoidCast:
		// The result must be produced, or #[NoDiscard] would warn.
		mark := c.top
		c.free(c.expr(e.X))
		c.top = mark
	case e.Kind == syntax.Assign && isParallel(e.X, e.Y):
		c.assignParallel(e.X.List, e.Y.List)
	default:
		c.drop(c.expr(e))
	}
}

func (c *compiler) namedConst(e *syntax.Expr) operand {
	if v, ok := c.constValue(e, substituteConstants); ok {
		return c.constant(v)
	}
	in := instr{Op: bytecode.FetchConst}
	in.A, in.B = c.nameWithFallback(constSymbol, e)
	return c.define(c.top, in)
}

// nameWithFallback gives the name of a function or constant and, if it may be a global one, that name too.
func (c *compiler) nameWithFallback(kind symbolKind, e *syntax.Expr) (name, global operand) {
	resolved, certain := c.resolve(kind, e)
	if name = c.stringConst(resolved); !certain {
		global = c.stringConst(e.Str)
	}
	return name, global
}

// classRef compiles a class operand. A dynamic one is fetched in the given mode.
func (c *compiler) classRef(e *syntax.Expr, mode bytecode.Mode) operand {
	if e.Kind == syntax.Name || isLiteral(e) {
		if scope := scopeOfName(e); scope != noScope {
			return c.scopeOperand(scope)
		}
		return c.stringConst(c.className(e))
	}
	mark := c.top
	return c.fetchClass(mark, c.expr(e), mode)
}

// chainedClassRef is classRef for a class that may be the inner part of a nullsafe chain.
func (c *compiler) chainedClassRef(e *syntax.Expr) operand {
	if !isChain(e) {
		return c.classRef(e, bytecode.Plain)
	}
	mark := c.top
	return c.fetchClass(mark, c.link(e), bytecode.Plain)
}

func (c *compiler) fetchClass(mark int, name operand, mode bytecode.Mode) operand {
	if !isConst(name) {
		return c.define(mark, instr{Op: bytecode.FetchClass, Mode: mode, A: name})
	}
	v := c.valueOf(name)
	if !v.IsString() {
		c.fail("Illegal class name")
	}
	if scope := scopeOf(v.View()); scope != noScope {
		return c.scopeOperand(scope)
	}
	return c.stringConst(strings.TrimPrefix(v.View(), `\`))
}

func (c *compiler) scopeOperand(scope int) operand {
	if !c.inConstExpr {
		c.checkScope(scope)
	}
	return bytecode.MakeOperand(bytecode.Scope, scope)
}

func (c *compiler) classConst(e *syntax.Expr) operand {
	if v, ok := c.evaluate(e, substituteConstants); ok {
		return c.constant(v)
	}
	mark := c.top
	return c.define(mark, instr{Op: bytecode.ClassConst, A: c.classRef(e.X, bytecode.Plain), B: c.expr(e.Y)})
}

func (c *compiler) classNameOf(class *syntax.Expr) operand {
	if v, ok := c.classNameValue(class); ok {
		return c.constant(v)
	}
	mark := c.top
	if class.Kind == syntax.Name {
		return c.define(mark, instr{Op: bytecode.ClassName, A: c.scopeOperand(scopeOfName(class))})
	}
	object := c.expr(class)
	if isConst(object) {
		c.fail(`Cannot use "::class" on %s`, valueName(c.valueOf(object)))
	}
	return c.define(mark, instr{Op: bytecode.ClassName, A: object})
}

func (c *compiler) instanceOf(e *syntax.Expr) operand {
	mark := c.top
	object := c.expr(e.X)
	if isConst(object) {
		return c.constant(value.False)
	}
	return c.define(mark, instr{Op: bytecode.InstanceOf, A: object, B: c.classRef(e.Y, bytecode.Quiet)})
}

// binaryOp gives an operator's opcode, and whether the operands change places.
func binaryOp(t syntax.Token) (op bytecode.Op, swapped bool) {
	return binaryOps[t], t == '>' || t == syntax.TIsGreaterOrEqual
}

var binaryOps = [...]bytecode.Op{
	'+': bytecode.Add, '-': bytecode.Sub, '*': bytecode.Mul, '/': bytecode.Div, '%': bytecode.Mod,
	syntax.TPow: bytecode.Pow, '.': bytecode.Concat,
	syntax.TShiftLeft: bytecode.ShiftLeft, syntax.TShiftRight: bytecode.ShiftRight,
	'&': bytecode.BitAnd, '|': bytecode.BitOr, '^': bytecode.BitXor, syntax.TLogicalXor: bytecode.Xor,
	syntax.TIsEqual: bytecode.Equal, syntax.TIsNotEqual: bytecode.NotEqual,
	syntax.TIsIdentical: bytecode.Identical, syntax.TIsNotIdentical: bytecode.NotIdentical,
	'<': bytecode.Less, '>': bytecode.Less,
	syntax.TIsSmallerOrEqual: bytecode.LessEqual, syntax.TIsGreaterOrEqual: bytecode.LessEqual,
	syntax.TSpaceship: bytecode.Compare,
}

func (c *compiler) binary(e *syntax.Expr) operand {
	if isConcat(e) && isConcat(e.X) {
		return c.concatChain(e)
	}
	mark := c.top
	a, b := c.expr(e.X), c.expr(e.Y)
	op, swapped := binaryOp(e.Op)
	if op == bytecode.Concat && isConst(b) && c.valueOf(b).IsArray() && !isConst(a) { // PHP converts it first
		b = c.toString(b)
	}
	if swapped || isCommutative(op) && c.rank(a, e.X) < c.rank(b, e.Y) {
		a, b = b, a
	}
	return c.operate(mark, op, a, b)
}

func isCommutative(op bytecode.Op) bool {
	return op == bytecode.Mul || op >= bytecode.BitAnd && op <= bytecode.NotIdentical
}

// rank orders the operands of a commutative operator as PHP does, which shows in its messages.
func (c *compiler) rank(o operand, e *syntax.Expr) int {
	switch {
	case isConst(o):
		return 0
	case isLocal(o):
		return 3
	case actsAsCallResult(e) || isCall(e) && !c.isInstruction(e):
		return 2
	}
	return 1
}

func (c *compiler) operate(mark int, op bytecode.Op, a, b operand) operand {
	if isConst(a) && isConst(b) {
		if v, ok := c.binaryValue(op, c.valueOf(a), c.valueOf(b)); ok {
			return c.constant(v)
		}
	}
	if op == bytecode.Identical || op == bytecode.NotIdentical {
		if isConst(a) {
			a, b = b, a
		}
		if isConst(b) && c.valueOf(b).Is(value.TagNull|value.TagBool) {
			tags := c.valueOf(b).Tag()
			if op == bytecode.NotIdentical {
				tags ^= value.TagAny
			}
			return c.define(mark, instr{Op: bytecode.TypeCheck, A: a, Ext: int32(tags)})
		}
	}
	return c.define(mark, instr{Op: op, A: a, B: b})
}

func (c *compiler) unary(e *syntax.Expr) operand {
	mark := c.top
	a := c.expr(e.X)
	if isConst(a) {
		if v, ok := c.unaryValue(e.Op, c.valueOf(a)); ok {
			return c.constant(v)
		}
	}
	switch e.Op {
	case '!':
		return c.define(mark, instr{Op: bytecode.Not, A: a})
	case '~':
		return c.define(mark, instr{Op: bytecode.BitNot, A: a})
	}
	return c.define(mark, instr{Op: bytecode.Mul, A: a, B: c.constant(signOf(e.Op))})
}

var castTypes = [...]int32{
	bytecode.CastInt, bytecode.CastFloat, bytecode.CastString, bytecode.CastArray, bytecode.CastObject, bytecode.CastBool,
}

func (c *compiler) cast(e *syntax.Expr) operand {
	mark := c.top
	a := c.expr(e.X)
	if e.Op == syntax.TUnsetCast {
		c.fail("The (unset) cast is no longer supported")
	}
	return c.define(mark, instr{Op: bytecode.Cast, A: a, Ext: castTypes[e.Op-syntax.TIntCast]})
}

func (c *compiler) silence(e *syntax.Expr, discard bool) operand {
	mark := c.top
	level := c.define(mark, instr{Op: bytecode.BeginSilence})
	if discard {
		c.discard(e)
		c.finish(mark, instr{Op: bytecode.EndSilence, A: level})
		return 0
	}
	result := c.toTemp(c.expr(e))
	c.emit(instr{Op: bytecode.EndSilence, A: level})
	return c.into(mark, result)
}

func (c *compiler) checkYield() {
	if c.named.Flags.Has(bytecode.TopLevel) {
		c.fail(`The "yield" expression can only be used inside a function`)
	}
}

func (c *compiler) yield(e *syntax.Expr) operand {
	c.checkYield()
	mark := c.top
	in := instr{Op: bytecode.Yield}
	if e.Y != nil {
		in.B = c.expr(e.Y)
	}
	switch {
	case e.X == nil:
	case c.fn.Flags.Has(bytecode.ReturnsRef):
		ref, certain := c.resultRef(e.X)
		if !certain {
			ref = c.forceRef(ref, bytecode.NotRefYield)
		}
		in.Mode, in.A = bytecode.ByRef, ref
	default:
		in.A = c.expr(e.X)
	}
	return c.define(mark, in)
}
