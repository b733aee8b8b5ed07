package compile

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/syntax"
	"github.com/tusker-php/tusker/internal/value"
)

// A variable such as $a[f()]->b[g()] is compiled in two passes, as in PHP. The
// first evaluates the base and every key, and records a path. The second walks
// the path with nothing in between, for reading, for writing or for both.

type stepKind uint8

const (
	dimStep stepKind = iota
	propStep
	staticStep // the container is a class
	varStep    // there is no container, and the key is a variable's name
	globalStep
)

type step struct {
	kind stepKind
	key  operand
	line int32
}

// The opcodes that take a step, by stepKind.
var (
	fetchOps = [...]bytecode.Op{bytecode.FetchDim, bytecode.FetchProp, bytecode.FetchStatic, bytecode.FetchVar, bytecode.FetchVar}
	placeOps = [...]bytecode.Op{bytecode.DimPlace, bytecode.PropPlace, bytecode.StaticPlace, bytecode.VarPlace, bytecode.VarPlace}
	issetOps = [...]bytecode.Op{bytecode.IssetDim, bytecode.IssetProp, bytecode.IssetStatic, bytecode.IssetVar, bytecode.IssetVar}
	unsetOps = [...]bytecode.Op{bytecode.UnsetDim, bytecode.UnsetProp, bytecode.UnsetStatic, bytecode.UnsetVar, bytecode.UnsetVar}
)

// eitherWay is the mode of an argument, which is read or written as the callee decides.
const eitherWay = bytecode.ByRef

// path is a variable whose steps are compiler.steps[from:].
type path struct {
	mark, from int
	base       operand
	fromCall   bool // base is a call's result, perhaps a reference
	temporary  bool // base is a value that cannot be written to
}

func isCall(e *syntax.Expr) bool { return e.IsCall() || e.Kind == syntax.Pipe }

// isChain reports whether e carries on a chain that a nullsafe operator can cut short.
func isChain(e *syntax.Expr) bool {
	return e.Kind >= syntax.Dim && e.Kind <= syntax.StaticCall && e.Kind != syntax.Call
}

func isNullsafeChain(e *syntax.Expr) bool {
	for ; isChain(e); e = e.X {
		if e.Has(syntax.Nullsafe) {
			return true
		}
	}
	return false
}

func isReading(mode bytecode.Mode) bool { return mode == bytecode.Plain || mode == bytecode.Quiet }

// variable returns the slot of a plain variable.
func (c *compiler) variable(e *syntax.Expr, mode bytecode.Mode) operand {
	if e.Str != "http_response_header" {
		return c.local(e.Str)
	}
	c.fn.Flags |= bytecode.Inspects // the http wrapper writes this variable
	if !c.setsHeaders && mode != bytecode.Quiet {
		if mode == bytecode.Plain {
			c.report(Deprecated, "The predefined locally scoped $http_response_header variable is deprecated, "+
				"call http_get_last_response_headers() instead")
		}
		c.setsHeaders = mode == bytecode.Plain || mode == bytecode.Write
	}
	return c.local(e.Str)
}

func (c *compiler) this() operand {
	c.fn.Flags |= bytecode.UsesThis
	if c.hasThis {
		return bytecode.MakeOperand(bytecode.This, 0)
	}
	return c.define(c.top, instr{Op: bytecode.FetchThis})
}

// path makes the first pass over a variable.
func (c *compiler) path(e *syntax.Expr, mode bytecode.Mode) path {
	p := path{mark: c.top, from: len(c.steps)}
	c.extend(&p, e, mode)
	return p
}

func (c *compiler) addStep(kind stepKind, key operand) {
	if kind == varStep {
		c.fn.Flags |= bytecode.Inspects
	}
	c.steps = append(c.steps, step{kind, key, c.line})
}

func (c *compiler) extend(p *path, e *syntax.Expr, mode bytecode.Mode) {
	c.descend()
	switch e.Kind {
	case syntax.Var:
		c.line = e.Line
		c.startAtVariable(p, e, mode)
	case syntax.Dim:
		c.extendByDim(p, e, mode)
	case syntax.Prop:
		c.extendByProp(p, e, mode)
	case syntax.StaticProp:
		c.line = e.Line
		p.base = c.chainedClassRef(e.X)
		c.addStep(staticStep, c.memberName(e.Y))
	case syntax.Call, syntax.MethodCall, syntax.StaticCall, syntax.Pipe:
		c.startAtCall(p, e, mode)
	default:
		if !isReading(mode) && mode != eitherWay {
			c.line = e.Line
			c.fail("Cannot use temporary expression in write context")
		}
		p.base, p.temporary = c.expr(e), e.Kind != syntax.New
	}
	c.depth--
}

func (c *compiler) startAtVariable(p *path, e *syntax.Expr, mode bytecode.Mode) {
	switch {
	case isPlainVar(e):
		p.base = c.variable(e, mode)
	case isThis(e):
		p.base = c.this()
	case isGlobals(e):
		p.base, p.temporary = c.define(c.top, instr{Op: bytecode.Globals}), true
	default:
		name, kind := c.variableName(e), varStep
		if c.isStringConst(name) && isSuperglobal(c.valueOf(name).View()) {
			kind = globalStep
		}
		c.addStep(kind, name)
	}
}

func (c *compiler) variableName(e *syntax.Expr) operand {
	if e.X == nil {
		return c.stringConst(e.Str)
	}
	return c.memberName(e.X)
}

// memberName compiles the name of a variable or property, which is a string if it is constant.
func (c *compiler) memberName(e *syntax.Expr) operand {
	name := c.expr(e)
	if c.isStringConst(name) || !isConst(name) && !c.inConstExpr {
		return name
	}
	return c.toString(name)
}

func (c *compiler) toString(o operand) operand {
	return c.pass(instr{Op: bytecode.Cast, A: o, Ext: bytecode.CastString})
}

func (c *compiler) startAtCall(p *path, e *syntax.Expr, mode bytecode.Mode) {
	keepRef := bytecode.Plain
	if !isReading(mode) {
		keepRef, p.fromCall = bytecode.ByRef, true
	}
	if e.Kind == syntax.Call || e.Kind == syntax.Pipe {
		p.base = c.wholeCall(e, keepRef)
	} else {
		p.base = c.call(e, keepRef)
	}
	if p.fromCall {
		p.base = c.toTemp(p.base)
		if mode == eitherWay {
			p.temporary = c.isInstruction(e)
		} else {
			c.checkBuiltinResult(e)
		}
	}
}

func (c *compiler) extendByDim(p *path, e *syntax.Expr, mode bytecode.Mode) {
	if isGlobals(e.X) {
		if e.Y == nil && mode == bytecode.Quiet {
			c.fail("Cannot use [] for reading")
		} else if e.Y == nil {
			c.fail("Cannot append to $GLOBALS")
		}
		c.addStep(globalStep, c.memberName(e.Y))
		return
	}
	c.extend(p, e.X, mode)
	if p.base.Kind() == bytecode.This && len(c.steps) == p.from {
		p.base = c.toTemp(p.base)
	}
	var key operand
	switch {
	case e.Y != nil:
		key = c.expr(e.Y)
	case isReading(mode):
		c.fail("Cannot use [] for reading")
	case mode == bytecode.ForUnset:
		c.fail("Cannot use [] for unsetting")
	}
	c.addStep(dimStep, key)
}

func (c *compiler) extendByProp(p *path, e *syntax.Expr, mode bytecode.Mode) {
	c.extend(p, e.X, mode)
	if isThis(e.X) {
		c.usesBacking = c.usesBacking || e.Y.Kind == syntax.String && e.Y.Str == c.property
	} else if e.Has(syntax.Nullsafe) {
		object := c.load(*p, mode)
		p.base = c.exitIfNull(p.mark, object, mode)
	}
	c.addStep(propStep, c.memberName(e.Y))
}

// exitIfNull cuts the chain short if the object is null, which then is the chain's value.
func (c *compiler) exitIfNull(mark int, object operand, mode bytecode.Mode) operand {
	if !isTemp(object) {
		object = c.define(mark, instr{Op: bytecode.Move, Mode: mode, A: object})
	}
	c.jump(&c.nullExits, instr{Op: bytecode.JumpNull, A: peek(object)})
	return object
}

// openChain starts a chain and returns the exits of the one around it.
func (c *compiler) openChain() (outer label) {
	outer, c.nullExits = c.nullExits, 0
	return outer
}

// closeChain returns the exits of the chain that ends.
func (c *compiler) closeChain(outer label) (exits label) {
	exits, c.nullExits = c.nullExits, outer
	return exits
}

// read compiles a whole variable for its value, in the mode Plain or Quiet.
func (c *compiler) read(e *syntax.Expr, mode bytecode.Mode) operand {
	outer := c.openChain()
	result := c.load(c.path(e, mode), mode)
	c.bind(c.closeChain(outer))
	return result
}

// link compiles e for its value as the inner part of the current chain.
func (c *compiler) link(e *syntax.Expr) operand {
	if !isChain(e) {
		return c.expr(e)
	}
	return c.load(c.path(e, bytecode.Plain), bytecode.Plain)
}

// load reads a path and forgets it.
func (c *compiler) load(p path, mode bytecode.Mode) operand {
	steps := c.takeSteps(p)
	if len(steps) == 0 {
		return p.base
	}
	return c.define(p.mark, c.fetches(p.base, steps, mode))
}

// takeSteps forgets a path and returns its steps, which are valid until the next path starts.
func (c *compiler) takeSteps(p path) []step {
	steps := c.steps[p.from:]
	c.steps = c.steps[:p.from]
	return steps
}

// stepInstr builds the instruction that takes a step from a container.
func (c *compiler) stepInstr(op bytecode.Op, container operand, s step, mode bytecode.Mode) instr {
	in := instr{Op: op, Mode: mode, A: container, B: s.key, Line: s.line}
	if s.kind >= varStep {
		in.A, in.B = s.key, 0
		if s.kind == globalStep && op == bytecode.VarPlace {
			in.B = c.constant(value.True)
		} else if s.kind == globalStep {
			in.Ext = 1
		}
	}
	return in
}

// pass emits a step on the way, reusing a temporary that the step consumes.
func (c *compiler) pass(in instr) operand {
	switch {
	case isTemp(in.A):
		in.Dst = in.A
	case isTemp(in.B):
		in.Dst = in.B
	default:
		return c.define(c.top, in)
	}
	c.emit(in)
	return in.Dst
}

// fetches emits the reads of all steps but the last, and returns that one.
func (c *compiler) fetches(container operand, steps []step, mode bytecode.Mode) instr {
	for i := 0; ; i++ {
		s := steps[i]
		if s.key == 0 {
			c.emit(instr{Op: bytecode.Fail, A: c.stringConst("Cannot use [] for reading"), Line: s.line})
			s.key = c.constant(value.Null)
		}
		in := c.stepInstr(fetchOps[s.kind], container, s, mode)
		c.restrict(container, in.Op)
		if i == len(steps)-1 {
			return in
		}
		container = c.pass(in)
	}
}

// container emits the places of all steps but the last, and returns the place that the last starts from.
func (c *compiler) container(place operand, steps []step, mode bytecode.Mode) operand {
	for i, s := range steps[:len(steps)-1] {
		in := c.stepInstr(placeOps[s.kind], place, s, mode)
		if in.Ext = bytecode.UseDim; steps[i+1].kind == propStep {
			in.Ext = bytecode.UseProp
		}
		place = c.pass(in)
	}
	return place
}

// place emits the places of all steps.
func (c *compiler) place(base operand, steps []step, mode bytecode.Mode, use bytecode.Use) operand {
	if len(steps) == 0 {
		if base.Kind() == bytecode.This {
			return c.toTemp(base)
		}
		return base
	}
	last := steps[len(steps)-1]
	in := c.stepInstr(placeOps[last.kind], c.container(base, steps, mode), last, mode)
	in.Ext = use
	return c.pass(in)
}

// reference makes a variable a reference, and returns that in a temporary.
func (c *compiler) reference(e *syntax.Expr) operand {
	p := c.path(e, bytecode.Write)
	return c.define(p.mark, instr{Op: bytecode.MakeRef, A: c.place(p.base, c.takeSteps(p), bytecode.Write, bytecode.UseRef)})
}

func (c *compiler) checkReferable(e *syntax.Expr) {
	if isNullsafeChain(e) {
		c.fail("Cannot take reference of a nullsafe chain")
	}
}

// boundVariable returns the plain variable whose reference is the value of an assignment, or nil.
func boundVariable(e *syntax.Expr) *syntax.Expr {
	switch {
	case e.Kind == syntax.AssignRef && isPlainVar(e.X):
		return e.X
	case e.Kind == syntax.Assign && isPlainVar(e.Y) && takesRefs(e.X):
		return e.Y
	}
	return nil
}

// resultRef compiles what a function returns or yields by reference.
// Unless the result is certain to be a reference, it must still go through forceRef.
func (c *compiler) resultRef(e *syntax.Expr) (result operand, certain bool) {
	switch {
	case e.IsVariable() && !isGlobals(e):
		c.checkReferable(e)
		return c.reference(e), true
	case boundVariable(e) != nil:
		c.discard(e)
		return c.reference(boundVariable(e)), true
	case isCall(e):
		c.checkReferable(e)
		result = c.wholeCall(e, bytecode.ByRef)
	default:
		result = c.expr(e)
	}
	return result, false
}

// forceRef makes a reference of a result, with the notice if it is none yet.
func (c *compiler) forceRef(result operand, notice int32) operand {
	return c.pass(instr{Op: bytecode.MakeRef, Mode: bytecode.FromCall, A: c.toTemp(result), Ext: notice})
}

// isset compiles isset() with the mode Plain and empty() with the mode Empty.
func (c *compiler) isset(e *syntax.Expr, mode bytecode.Mode) operand {
	mark, empty := c.top, mode == bytecode.Empty
	switch {
	case !e.IsVariable() && empty:
		return c.unary(&syntax.Expr{Kind: syntax.Unary, Op: '!', X: e})
	case !e.IsVariable():
		c.fail(`Cannot use isset() on the result of an expression (you can use "null !== expression" instead)`)
	case isGlobals(e):
		return c.constant(value.Bool(!empty))
	case isThis(e):
		c.fn.Flags |= bytecode.UsesThis
		tags := value.TagObject
		if empty {
			tags = value.TagNull
		}
		this := c.define(mark, instr{Op: bytecode.FetchThis, Mode: bytecode.Quiet})
		return c.define(mark, instr{Op: bytecode.TypeCheck, A: this, Ext: int32(tags)})
	case isPlainVar(e):
		return c.define(mark, instr{Op: bytecode.Isset, Mode: mode, A: c.local(e.Str)})
	}
	outer := c.openChain()
	p := c.path(e, bytecode.Quiet)
	steps := c.takeSteps(p)
	in := c.fetches(p.base, steps, bytecode.Quiet)
	in.Op, in.Mode = issetOps[steps[len(steps)-1].kind], mode
	result := c.define(mark, in)
	if exits := c.closeChain(outer); exits != 0 {
		var end label
		c.goTo(&end)
		c.bind(exits)
		c.free(result)
		c.into(mark, c.constant(value.Bool(empty)))
		c.bind(end)
	}
	return result
}

func (c *compiler) unset(e *syntax.Expr) {
	c.checkWritable(e)
	switch {
	case isThis(e):
		c.fail("Cannot unset $this")
	case e.Kind == syntax.Dim && e.Y == nil:
		c.fail("Cannot use [] for unsetting")
	case isPlainVar(e):
		c.emit(instr{Op: bytecode.Unset, A: c.local(e.Str)})
		return
	}
	p := c.path(e, bytecode.ForUnset)
	steps := c.takeSteps(p)
	last := steps[len(steps)-1]
	c.finish(p.mark, c.stepInstr(unsetOps[last.kind], c.container(p.base, steps, bytecode.ForUnset), last, bytecode.Plain))
}
