package compile

import (
	"fmt"
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/syntax"
	"github.com/tusker-php/tusker/internal/value"
)

type scopeKind uint8

const (
	loopScope    scopeKind = iota // a loop or a switch
	caughtScope                   // a try body that has catches
	guardedScope                  // a try body and its catches, where a finally follows
	finallyScope                  // a finally body
)

// scopeID identifies a scope by the statement that opens it.
type scopeID struct {
	stmt syntax.Stmt
	kind scopeKind
}

// scope is a construct that a jump cannot simply leave.
type scope struct {
	scopeID
	held              [2]operand // a loop's temporaries, highest first
	breaks, continues label
	slot, result      operand // a finally's hidden locals
	finally           label
	exits             []exit // these go on after the try statement's protected code
}

// exit is a return, break, continue or goto on its way out.
type exit struct {
	depth  int     // the number of scopes that it stays within
	value  operand // of a return
	byRef  bool
	target *gotoLabel
	next   bool  // a continue
	from   label // its jump out of a caughtScope
	line   int32
}

func (c *compiler) openScope(s scope) int {
	c.scopes = append(c.scopes, s)
	return len(c.scopes) - 1
}

func (c *compiler) closeScope() scope {
	last := len(c.scopes) - 1
	s := c.scopes[last]
	c.scopes[last], c.scopes = scope{}, c.scopes[:last]
	return s
}

func (c *compiler) openLoop(s syntax.Stmt, high, low operand) int {
	return c.openScope(scope{scopeID: scopeID{s, loopScope}, held: [2]operand{high, low}})
}

func (c *compiler) closeLoop(mark int) {
	loop := c.closeScope()
	c.bind(loop.breaks)
	c.free(loop.held[0])
	c.free(loop.held[1])
	c.top = mark
}

func (s *scope) needsCleanup() bool {
	return s.kind != caughtScope && (s.kind != loopScope || isTemp(s.held[0]))
}

// leave emits an exit's way through the scopes. At a try statement it may
// stop, to go on from there once the protected range has ended.
func (c *compiler) leave(x exit) {
	c.line = x.line
	for i := len(c.scopes) - 1; i >= x.depth; i-- {
		switch s := &c.scopes[i]; s.kind {
		case loopScope:
			c.free(s.held[0])
			c.free(s.held[1])
		case finallyScope:
			c.emit(instr{Op: bytecode.Unset, A: s.slot})
			c.emit(instr{Op: bytecode.Unset, A: s.result})
		case guardedScope:
			if isTemp(x.value) {
				c.emit(instr{Op: bytecode.Put, A: s.result, B: x.value})
			}
			s.exits = append(s.exits, x)
			c.emit(instr{Op: bytecode.Put, A: s.slot, B: c.constant(value.Int(len(s.exits)))})
			c.goTo(&s.finally)
			return
		case caughtScope:
			if slices.ContainsFunc(c.scopes[x.depth:i], func(s scope) bool { return s.needsCleanup() }) {
				x.from = 0
				c.goTo(&x.from)
				s.exits = append(s.exits, x)
				return
			}
		}
	}
	c.arrive(x)
}

func (c *compiler) arrive(x exit) {
	switch {
	case x.byRef:
		c.emit(instr{Op: bytecode.Return, Mode: bytecode.ByRef, A: x.value})
	case x.value != 0:
		c.emit(instr{Op: bytecode.Return, A: x.value})
	case x.target != nil && x.target.placed:
		c.emit(instr{Op: bytecode.Jump, Target: x.target.position})
	case x.target != nil:
		c.goTo(&x.target.jumps)
	case x.next:
		c.goTo(&c.scopes[x.depth-1].continues)
	default:
		c.goTo(&c.scopes[x.depth-1].breaks)
	}
}

func (c *compiler) breakStatement(s *syntax.Break) {
	word, levels := "break", int64(1)
	if s.Continue {
		word = "continue"
	}
	if s.Depth != nil {
		if !isLiteral(s.Depth) {
			c.fail("'%s' operator with non-integer operand is no longer supported", word)
		}
		if levels = s.Depth.Int; s.Depth.Kind != syntax.Int || levels < 1 {
			c.fail("'%s' operator accepts only positive integers", word)
		}
	}
	target, loops, leavesFinally := -1, int64(0), false
	for i, scope := range slices.Backward(c.scopes) {
		if scope.kind == loopScope {
			if loops++; loops == levels {
				target = i
			}
		}
		leavesFinally = leavesFinally || target < 0 && scope.kind == finallyScope
	}
	switch {
	case loops == 0:
		c.fail("'%s' not in the 'loop' or 'switch' context", word)
	case target < 0:
		c.fail("Cannot '%s' %d levels", word, levels)
	case leavesFinally:
		c.fail("jump out of a finally block is disallowed")
	}
	_, isSwitch := c.scopes[target].stmt.(*syntax.Switch)
	if isSwitch && s.Continue {
		c.warnContinueInSwitch(levels, loops > levels)
	}
	c.leave(exit{depth: target + 1, next: s.Continue && !isSwitch, line: s.Line})
}

func (c *compiler) warnContinueInSwitch(levels int64, inLoop bool) {
	var count, hint string
	if levels > 1 {
		count = fmt.Sprint(" ", levels)
	}
	if inLoop {
		hint = fmt.Sprintf(`. Did you mean to use "continue %d"?`, levels+1)
	}
	c.report(CompileWarning, `"continue%s" targeting switch is equivalent to "break%s"%s`, count, count, hint)
}

func (c *compiler) returnStatement(e *syntax.Expr) {
	mark := c.top
	x := exit{byRef: c.fn.Flags&(bytecode.ReturnsRef|bytecode.Generator) == bytecode.ReturnsRef}
	isRef := false
	switch {
	case e != nil && x.byRef:
		x.value, isRef = c.resultRef(e)
	case e != nil:
		x.value = c.expr(e)
	default:
		x.value = c.constant(value.Null)
	}
	if !isConst(x.value) && slices.ContainsFunc(c.scopes, func(s scope) bool { return s.kind == guardedScope }) {
		x.value = c.toTemp(x.value) // a finally may change the variable
	}
	if c.fn.ReturnType != nil && !c.fn.Flags.Has(bytecode.Generator) {
		x.value = c.checkReturn(x.value, e)
	}
	if x.byRef && !isRef {
		x.value = c.forceRef(x.value, bytecode.NotRefReturn)
	}
	x.line = c.line
	c.leave(x)
	c.top = mark
}

// checkReturn holds a return statement with the operand e, if any, to the return type.
func (c *compiler) checkReturn(result operand, e *syntax.Expr) operand {
	t, kind := c.fn.ReturnType, c.functionKind()
	switch isVoid := t.Special&bytecode.TypeVoid != 0; {
	case isVoid && e == nil:
		return result
	case isVoid && isConst(result) && c.valueOf(result).IsNull():
		c.fail(`A void %s must not return a value (did you mean "return;" instead of "return null;"?)`, kind)
	case isVoid:
		c.fail("A void %s must not return a value", kind)
	case t.Special&bytecode.TypeNever != 0:
		c.fail("A never-returning %s must not return", kind)
	case e == nil && t.Tags&value.TagNull != 0:
		c.fail(`A %s with return type must return a value (did you mean "return null;" instead of "return;"?)`, kind)
	case e == nil:
		c.fail("A %s with return type must return a value", kind)
	case t.Tags == value.TagAny, isConst(result) && c.valueOf(result).Is(t.Tags),
		isBoolean(e) && t.Tags&value.TagBool == value.TagBool, isString(e) && t.Tags&value.TagString != 0,
		result.Kind() == bytecode.This && t.Special&bytecode.TypeStatic != 0:
		return result
	case !isLocal(result):
		result = c.toTemp(result)
	}
	c.emit(instr{Op: bytecode.CheckReturn, A: peek(result)})
	return result
}

func (c *compiler) try(s *syntax.Try) {
	if s.Catches == nil && s.Finally == nil {
		c.fail("Cannot use try without catch or finally")
	}
	if s.Finally == nil {
		c.tryCatch(s)
		return
	}
	slot, result := c.hiddenLocal(), c.hiddenLocal()
	handler := bytecode.Handler{Kind: bytecode.Finally, Start: c.here(), Slot: slot.Index(), Result: result.Index()}
	c.openScope(scope{scopeID: scopeID{s, guardedScope}, slot: slot, result: result})
	c.tryCatch(s)
	guarded := c.closeScope()
	c.line = s.Finally.Line
	c.emit(instr{Op: bytecode.Put, A: slot, B: c.constant(value.Int(0))})
	handler.End = c.here()
	handler.Target = handler.End
	c.fn.Handlers = append(c.fn.Handlers, handler)
	c.bind(guarded.finally)

	c.openScope(scope{scopeID: scopeID{s, finallyScope}, slot: slot, result: result})
	c.statement(s.Finally)
	c.closeScope()
	handler.Kind, handler.Start, handler.End = bytecode.InFinally, handler.End, c.here()
	c.fn.Handlers = append(c.fn.Handlers, handler)
	c.emit(instr{Op: bytecode.Rethrow, A: slot})
	for i, x := range guarded.exits {
		mark := c.top
		var next label
		c.branchOn(c.operate(mark, bytecode.Identical, slot, c.constant(value.Int(i+1))), false, &next)
		if isTemp(x.value) {
			x.value = c.define(mark, instr{Op: bytecode.Take, A: result})
			if x.byRef && c.fn.ReturnType != nil && c.fn.ReturnType.Special&bytecode.TypeVoid == 0 {
				c.emit(instr{Op: bytecode.CheckReturn, A: peek(x.value), Line: x.line})
			}
		}
		c.leave(x)
		c.top = mark
		c.bind(next)
	}
}

func (c *compiler) tryCatch(s *syntax.Try) {
	if s.Catches == nil {
		c.statement(s.Body)
		return
	}
	slot := c.hiddenLocal()
	handler := bytecode.Handler{Kind: bytecode.Catch, Start: c.here(), Slot: slot.Index(), Result: -1}
	c.openScope(scope{scopeID: scopeID{s, caughtScope}})
	c.statement(s.Body)
	caught := c.closeScope()
	var end label
	c.goTo(&end)
	handler.End = int32(len(c.code))
	for _, x := range caught.exits {
		if x.from != 0 {
			c.bind(x.from)
			c.leave(x)
		}
	}
	handler.Target = c.here()
	c.fn.Handlers = append(c.fn.Handlers, handler)
	for _, clause := range s.Catches {
		c.catch(clause, slot, &end)
	}
	c.emit(instr{Op: bytecode.Rethrow, A: slot})
	c.bind(end)
}

// catch compiles one clause, which falls through if the exception in slot is not for it.
func (c *compiler) catch(clause syntax.Catch, slot operand, end *label) {
	mark := c.top
	c.line = clause.Classes[0].Line
	var matched, next label
	for i, class := range clause.Classes {
		if scopeOfName(class) == bytecode.ScopeStatic {
			c.fail("Bad class name in the catch statement")
		}
		test := c.define(mark, instr{Op: bytecode.InstanceOf, A: slot, B: c.classRef(class, bytecode.Quiet)})
		if i < len(clause.Classes)-1 {
			c.branchOn(test, true, &matched)
		} else {
			c.branchOn(test, false, &next)
		}
	}
	c.bind(matched)
	exception := c.define(mark, instr{Op: bytecode.Take, A: slot})
	switch clause.Var {
	case "this":
		c.fail("Cannot re-assign $this")
	case "":
		c.drop(exception)
	default:
		c.finish(mark, instr{Op: bytecode.Assign, A: c.local(clause.Var), C: exception, Ext: 1})
	}
	c.statement(clause.Body)
	c.goTo(end)
	c.bind(next)
}

// gotoLabel is a label of the current function.
type gotoLabel struct {
	within   *scopePath
	placed   bool
	position int32
	jumps    label
}

// scopePath lists the scopes around a statement, innermost first.
type scopePath struct {
	scopeID
	outer *scopePath
}

func (p *scopePath) enter(s syntax.Stmt, kind scopeKind) *scopePath {
	return &scopePath{scopeID{s, kind}, p}
}

// findLabel looks ahead, since a goto must know which scopes it leaves.
func (c *compiler) findLabel(name string) *gotoLabel {
	if c.labels == nil {
		c.labels = map[string]*gotoLabel{}
		c.collectLabels(&syntax.Block{Stmts: c.body}, nil)
	}
	return c.labels[name]
}

func (c *compiler) collectLabels(stmt syntax.Stmt, within *scopePath) {
	switch s := stmt.(type) {
	case *syntax.Label:
		if c.labels[s.Name] == nil {
			c.labels[s.Name] = &gotoLabel{within: within}
		}
	case *syntax.Block:
		if s != nil {
			for _, inner := range s.Stmts {
				c.collectLabels(inner, within)
			}
		}
	case *syntax.Namespace:
		c.collectLabels(s.Body, within)
	case *syntax.Declare:
		c.collectLabels(s.Body, within)
	case *syntax.If:
		for _, branch := range s.Branches {
			c.collectLabels(branch.Body, within)
		}
	case *syntax.Switch:
		for _, branch := range s.Cases {
			c.collectLabels(branch.Body, within.enter(s, loopScope))
		}
	case *syntax.While:
		c.collectLabels(s.Body, within.enter(s, loopScope))
	case *syntax.For:
		c.collectLabels(s.Body, within.enter(s, loopScope))
	case *syntax.Foreach:
		c.collectLabels(s.Body, within.enter(s, loopScope))
	case *syntax.Try:
		if s.Finally != nil {
			c.collectLabels(s.Finally, within.enter(s, finallyScope))
			within = within.enter(s, guardedScope)
		}
		for _, clause := range s.Catches {
			c.collectLabels(clause.Body, within)
		}
		if s.Catches != nil {
			within = within.enter(s, caughtScope)
		}
		c.collectLabels(s.Body, within)
	}
}

func (c *compiler) label(s *syntax.Label) {
	l := c.findLabel(s.Name)
	if l.placed {
		c.fail("Label '%s' already defined", s.Name)
	}
	l.placed, l.position = true, c.here()
	c.bind(l.jumps)
}

func (c *compiler) gotoStatement(s *syntax.Goto) {
	target := c.findLabel(s.Label)
	if target == nil {
		c.fail("'goto' to undefined label '%s'", s.Label)
	}
	var entered []scopeID
	for p := target.within; p != nil; p = p.outer {
		entered = append(entered, p.scopeID)
	}
	slices.Reverse(entered)
	shared := 0
	for shared < min(len(entered), len(c.scopes)) && entered[shared] == c.scopes[shared].scopeID {
		shared++
	}
	enters := func(kind scopeKind) bool {
		return slices.ContainsFunc(entered[shared:], func(id scopeID) bool { return id.kind == kind })
	}
	switch {
	case enters(loopScope):
		c.fail("'goto' into loop or switch statement is disallowed")
	case slices.ContainsFunc(c.scopes[shared:], func(s scope) bool { return s.kind == finallyScope }):
		c.fail("jump out of a finally block is disallowed")
	case enters(finallyScope):
		c.fail("jump into a finally block is disallowed")
	}
	c.leave(exit{depth: shared, target: target, line: s.Line})
}
