package compile

import (
	"slices"
	"strconv"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/syntax"
	"github.com/tusker-php/tusker/internal/value"
)

// wholeCall compiles a call that ends its chain. The mode ByRef keeps a returned reference.
func (c *compiler) wholeCall(e *syntax.Expr, mode bytecode.Mode) operand {
	outer := c.openChain()
	result := c.call(e, mode)
	c.bind(c.closeChain(outer))
	return result
}

func (c *compiler) discardCall(e *syntax.Expr) {
	outer := c.openChain()
	result := c.call(e, bytecode.Plain)
	c.drop(result)
	if exits := c.closeChain(outer); exits != 0 {
		var end label
		c.goTo(&end)
		c.bind(exits)
		c.free(result)
		c.bind(end)
	}
}

// call compiles a call as a part of the current chain.
func (c *compiler) call(e *syntax.Expr, mode bytecode.Mode) operand {
	c.line = e.Line
	mark, line := c.top, e.Line
	var init instr
	byValue := false
	switch e.Kind {
	case syntax.Pipe:
		return c.pipe(e, mode)
	case syntax.Call:
		if result, ok := c.intrinsic(e); ok {
			return result
		}
		if len(e.List) > 0 && c.callsBuiltin(e, "call_user_func") {
			return c.callUserFunc(e, mode)
		}
		init = c.initFunction(e.X)
		byValue = init.Op == bytecode.InitFunc && init.B == 0 && c.takesValues(c.valueOf(init.A).View(), e.List)
	case syntax.MethodCall:
		init, line = c.initMethod(e), e.Y.Line
	default:
		init, line = c.initStatic(e), e.Y.Line
	}
	return c.invoke(c.define(mark, init), e, mode, line, byValue)
}

// takesValues reports whether a function is known to have no parameter by reference.
func (c *compiler) takesValues(name string, args []*syntax.Expr) bool {
	if fn := c.hoisted[string(c.lowered(name))]; fn != nil {
		if fn.Len() == 0 && slices.ContainsFunc(args, appends) { // PHP knows a function only after its end
			return false
		}
		return !slices.ContainsFunc(fn.Params, func(p bytecode.Parameter) bool { return p.Flags.Has(bytecode.PassByRef) })
	}
	return c.opts.TakesValues != nil && c.opts.TakesValues(name)
}

func (c *compiler) initFunction(callee *syntax.Expr) instr {
	if callee.Kind != syntax.Name {
		return instr{Op: bytecode.InitDynamic, A: c.expr(callee)}
	}
	in := instr{Op: bytecode.InitFunc}
	in.A, in.B = c.nameWithFallback(functionSymbol, callee)
	switch string(c.lowered(lastPart(c.valueOf(in.A).View()))) {
	case "compact", "extract", "get_defined_vars":
		c.fn.Flags |= bytecode.Inspects
	}
	return in
}

func (c *compiler) methodName(e *syntax.Expr) operand {
	name := c.expr(e)
	if isConst(name) && !c.isStringConst(name) {
		c.fail("Method name must be a string")
	}
	return name
}

func (c *compiler) initMethod(e *syntax.Expr) instr {
	mark := c.top
	object := c.link(e.X)
	if e.Has(syntax.Nullsafe) && !isThis(e.X) {
		object = c.exitIfNull(mark, object, bytecode.Plain)
	}
	name := c.methodName(e.Y)
	if e.Has(syntax.MakesClosure) && isNullsafeChain(e) {
		c.fail("Cannot combine nullsafe operator with Closure creation")
	}
	return instr{Op: bytecode.InitMethod, A: object, B: name}
}

func (c *compiler) initStatic(e *syntax.Expr) instr {
	if in, ok := c.initParentHook(e); ok {
		return in
	}
	in := instr{Op: bytecode.InitStatic, A: c.chainedClassRef(e.X), B: c.methodName(e.Y)}
	if isConst(in.B) && sameName(c.valueOf(in.B).View(), "__construct") {
		in.B = 0
	}
	if e.Has(syntax.MakesClosure) && isNullsafeChain(e) {
		c.fail("Cannot combine nullsafe operator with Closure creation")
	}
	return in
}

// initParentHook recognizes parent::$property::get() and set().
func (c *compiler) initParentHook(e *syntax.Expr) (instr, bool) {
	property, hook := e.X, e.Y.Str
	if property.Kind != syntax.StaticProp || property.Has(syntax.Parenthesized) || scopeOfName(property.X) != bytecode.ScopeParent ||
		!isLiteral(property.Y) || e.Y.Kind != syntax.String || !sameName(hook, "get") && !sameName(hook, "set") {
		return instr{}, false
	}
	name := property.Y.Str
	if property.Y.Kind == syntax.Int {
		name = strconv.FormatInt(property.Y.Int, 10)
	}
	switch {
	case c.class == nil:
		c.fail(`Cannot use "parent" when no class scope is active`)
	case e.Has(syntax.MakesClosure):
		c.fail("Cannot create Closure for parent property hook call")
	case c.hook == "":
		c.fail("Must not use parent::$%s::%s() outside a property hook", name, hook)
	case name != c.property:
		c.fail("Must not use parent::$%s::%s() in a different property ($%s)", name, hook, c.property)
	case !sameName(hook, c.hook):
		c.fail("Must not use parent::$%s::%s() in a different property hook (%s)", name, hook, c.hook)
	}
	in := instr{Op: bytecode.InitHook, A: c.stringConst(name)}
	if c.hook == "set" {
		in.Ext = 1
	}
	return in, true
}

// invoke sends the arguments of e to a pending call and makes it. The result replaces the header.
func (c *compiler) invoke(header operand, e *syntax.Expr, mode bytecode.Mode, line int32, byValue bool) operand {
	mark := header.Index()
	c.setTop(mark + bytecode.HeaderSlots)
	if e.Has(syntax.MakesClosure) {
		c.restrict(header, bytecode.MakeCallable)
		return c.define(mark, instr{Op: bytecode.MakeCallable, A: header})
	}
	in := instr{Op: bytecode.Call, Mode: mode, A: header, Line: line}
	names, inPlace := c.argumentNames(e.List)
	if !inPlace {
		in.Op, in.B = bytecode.CallArray, c.gatherArguments(peek(header), e.List)
		return c.define(mark, in)
	}
	for i, arg := range e.List {
		slot := c.top
		send := instr{Op: bytecode.Send, Dst: temp(slot), B: peek(header), Ext: int32(i)}
		test := instr{Op: bytecode.JumpByRef, A: peek(header), Ext: int32(i)}
		switch {
		case arg.Kind == syntax.NamedArg:
			test.B = c.stringConst(arg.Str)
			send.C, send.Ext = test.B, int32(len(e.List)-len(names))
			c.send(arg.X, e.List[0].Line, send, test)
		case byValue:
			send.A = c.expr(arg)
			c.emit(send)
		default:
			c.send(arg, e.List[0].Line, send, test)
		}
		c.setTop(slot + 1)
	}
	if len(names) > 0 {
		list := c.opts.Heap.NewList(names...).Value()
		in.B = c.constant(c.opts.Literals.Freeze(list))
		c.opts.Heap.Release(list)
	}
	in.Ext = int32(len(e.List))
	return c.define(mark, in)
}

// argumentNames gives the names that end a list of arguments, if a Call can take it.
func (c *compiler) argumentNames(args []*syntax.Expr) (names []value.Value, ok bool) {
	for _, arg := range args {
		switch {
		case arg.Kind == syntax.NamedArg && len(names) < bytecode.MaxNamed && !slices.Contains(names, c.opts.Literals.Literal(arg.Str)):
			names = append(names, c.opts.Literals.Literal(arg.Str))
		case isSpreadOrNamed(arg) || len(names) > 0:
			return nil, false
		}
	}
	return names, true
}

// appends reports whether a variable has a [], which is an error only once it is read.
func appends(e *syntax.Expr) bool {
	for ; e.Kind == syntax.Dim || e.Kind == syntax.Prop; e = e.X {
		if e.Y == nil {
			return true
		}
	}
	return false
}

func isSpreadOrNamed(arg *syntax.Expr) bool {
	return arg.Kind == syntax.Unpack || arg.Kind == syntax.NamedArg
}

// checkArgumentOrder rejects an argument that may not follow the one before it.
func (c *compiler) checkArgumentOrder(previous, arg *syntax.Expr) {
	switch {
	case arg.Kind == syntax.NamedArg:
	case previous.Kind == syntax.NamedArg && arg.Kind == syntax.Unpack:
		c.fail("Cannot use argument unpacking after named arguments")
	case previous.Kind == syntax.NamedArg:
		c.fail("Cannot use positional argument after named argument")
	case previous.Kind == syntax.Unpack && arg.Kind != syntax.Unpack:
		c.fail("Cannot use positional argument after argument unpacking")
	}
}

// gatherArguments collects the arguments of a call with names or spreads in an array.
func (c *compiler) gatherArguments(header operand, args []*syntax.Expr) operand {
	array := c.define(c.top, instr{Op: bytecode.NewArray})
	mark := c.top
	for i, arg := range args {
		if i > 0 {
			c.checkArgumentOrder(args[i-1], arg)
		}
		send := instr{Op: bytecode.SendNamed, B: header, C: peek(array), Ext: -1}
		test := instr{Op: bytecode.JumpByRef, A: header, Ext: int32(i)}
		switch arg.Kind {
		case syntax.Unpack:
			send.Op, send.Ext, send.A = bytecode.SendSpread, 0, c.expr(arg.X)
			c.emit(send)
		case syntax.NamedArg:
			test.B = c.stringConst(arg.Str)
			send.Ext = int32(test.B.Index())
			c.send(arg.X, args[0].Line, send, test)
		default:
			c.send(arg, args[0].Line, send, test)
		}
		c.top = mark
	}
	return array
}

// send passes one argument with the instruction send; test asks whether the callee wants a reference.
// PHP places a plain variable on the line where the arguments start.
func (c *compiler) send(arg *syntax.Expr, listLine int32, send, test instr) {
	switch {
	case c.inConstExpr:
		send.A = c.expr(arg)
	case isPlainVar(arg):
		c.line = listLine
		send.A = c.variable(arg, bytecode.Plain)
	case arg.IsVariable() && !isGlobals(arg) && !isNullsafeChain(arg):
		c.sendVariable(arg, send, test)
		return
	case isCall(arg):
		c.descend()
		if send.A = c.wholeCall(arg, bytecode.ByRef); isTemp(send.A) && !c.isInstruction(arg) {
			send.Mode = bytecode.FromCall
		}
		c.depth--
	case boundVariable(arg) != nil:
		c.discard(arg)
		send.A = c.local(boundVariable(arg).Str)
	default:
		if send.A = c.expr(arg); isTemp(send.A) && actsAsCallResult(arg) {
			send.Mode = bytecode.FromCall
		}
	}
	c.emit(send)
}

// actsAsCallResult reports whether passing e by reference draws a notice rather than an error.
func actsAsCallResult(e *syntax.Expr) bool {
	switch e.Kind {
	case syntax.New, syntax.AssignRef, syntax.Include, syntax.Yield, syntax.ShellExec:
		return true
	}
	return e.Kind == syntax.Silence && isCall(e.X)
}

// sendVariable evaluates the keys once, then walks the path for reading or for writing.
func (c *compiler) sendVariable(arg *syntax.Expr, send, test instr) {
	p := c.path(arg, eitherWay)
	steps, top := c.takeSteps(p), c.top
	var byRef, end label
	c.jump(&byRef, test)
	if p.temporary {
		c.goTo(&end)
		c.bind(byRef)
		c.emit(instr{Op: bytecode.Fail, A: c.stringConst("Cannot use temporary expression in write context")})
		c.bind(end)
	}
	if p.fromCall {
		c.pass(instr{Op: bytecode.Move, A: p.base})
	}
	if send.A = p.base; len(steps) > 0 {
		send.A = c.define(p.mark, c.fetches(p.base, steps, bytecode.Plain))
	}
	c.emit(send)
	if p.temporary {
		return
	}
	c.goTo(&end)
	c.bind(byRef)
	c.top = top
	ref := c.define(p.mark, instr{Op: bytecode.MakeRef, A: c.place(p.base, steps, bytecode.Write, bytecode.UseRef)})
	send.Mode, send.A = bytecode.ByRef, ref
	c.emit(send)
	c.bind(end)
}

func (c *compiler) new(e *syntax.Expr) operand {
	mark := c.top
	var class operand
	if e.X.Kind == syntax.AnonClass {
		class = c.define(mark, instr{Op: bytecode.AnonClass, Ext: c.classDeclaration(e.X.Class(), false)})
	} else {
		class = c.classRef(e.X, bytecode.Plain)
	}
	if e.Has(syntax.MakesClosure) {
		c.fail("Cannot create Closure for new expression")
	}
	object := c.define(mark, instr{Op: bytecode.New, A: class})
	c.drop(c.invoke(temp(mark+1), e, bytecode.Plain, e.Line, false))
	return object
}

// pipe compiles a |> f. Where f is written g(...), g is called directly.
func (c *compiler) pipe(e *syntax.Expr, mode bytecode.Mode) operand {
	if e.Y.Kind == syntax.Closure && e.Y.Func().Short != nil && !e.Y.Has(syntax.Parenthesized) {
		c.fail("Arrow functions on the right hand side of |> must be parenthesized")
	}
	mark := c.top
	input := c.toTemp(c.expr(e.X))
	call := syntax.Expr{Kind: syntax.Call, X: e.Y, Line: e.Y.Line}
	if e.Y.IsCall() && e.Y.Has(syntax.MakesClosure) && !isNullsafeChain(e.Y) {
		call = *e.Y
		call.Flags &^= syntax.MakesClosure
	}
	call.List, call.Op = []*syntax.Expr{c.ready(input)}, notAnAssertion
	result := c.wholeCall(&call, mode)
	if last := &c.code[len(c.code)-1]; last.Dst == result && c.joined != len(c.code) {
		last.Dst, c.top = input, mark+1
		return input
	}
	return c.define(mark, instr{Op: bytecode.Move, Mode: mode, A: result})
}
