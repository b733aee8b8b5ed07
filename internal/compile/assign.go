package compile

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/syntax"
	"github.com/tusker-php/tusker/internal/value"
)

// The opcodes that write through a dimStep, propStep or staticStep.
var (
	assignOps = [...]bytecode.Op{bytecode.AssignDim, bytecode.AssignProp, bytecode.AssignStatic}
	updateOps = [...]bytecode.Op{bytecode.UpdateDim, bytecode.UpdateProp, bytecode.UpdateStatic}
)

func (c *compiler) checkWritable(e *syntax.Expr) {
	switch {
	case e.Kind == syntax.Call || e.Kind == syntax.Pipe:
		c.fail("Can't use function return value in write context")
	case e.IsCall():
		c.fail("Can't use method return value in write context")
	case isNullsafeChain(e):
		c.fail("Can't use nullsafe operator in write context")
	case isGlobals(e):
		c.fail("$GLOBALS can only be modified using the $GLOBALS[$name] = $value syntax")
	}
}

func (c *compiler) checkAssignable(e *syntax.Expr) {
	if isThis(e) {
		c.fail("Cannot re-assign $this")
	}
	c.checkWritable(e)
}

// assigned compiles the value for a path. In $a[0] = $a the value is the array from before the write.
func (c *compiler) assigned(p path, e *syntax.Expr) operand {
	o := c.expr(e)
	if isLocal(o) && o == p.base && len(c.steps) > p.from {
		return c.toTemp(o)
	}
	return o
}

func (c *compiler) assign(target, source *syntax.Expr) operand {
	c.checkAssignable(target)
	if target.Kind == syntax.Array {
		return c.assignList(target, source)
	}
	p := c.path(target, bytecode.Write)
	return c.store(p, c.assigned(p, source), target.Line)
}

func (c *compiler) store(p path, source operand, line int32) operand {
	steps := c.takeSteps(p)
	in := instr{Op: bytecode.Assign, C: source, Line: line}
	if n := len(steps) - 1; n >= 0 && steps[n].kind < varStep {
		in.Op, in.A, in.B = assignOps[steps[n].kind], c.container(p.base, steps, bytecode.Write), steps[n].key
	} else {
		in.A = c.place(p.base, steps, bytecode.Write, bytecode.UseAssign)
	}
	c.line = line
	return c.define(p.mark, in)
}

func (c *compiler) assignOp(e *syntax.Expr) operand {
	if e.Op == syntax.TCoalesce {
		return c.assignIfNull(e.X, e.Y)
	}
	c.checkWritable(e.X)
	op, _ := binaryOp(e.Op)
	p := c.path(e.X, bytecode.ReadWrite)
	source := c.assigned(p, e.Y)
	line := c.line
	if e.X.Kind != syntax.Var {
		c.line = e.X.Line
	}
	result := c.update(p, op, source)
	c.line = line
	return result
}

func (c *compiler) incDec(e *syntax.Expr, post bool) operand {
	c.checkWritable(e.X)
	op := bytecode.PreInc
	if post {
		op = bytecode.PostInc
	}
	if e.Op == syntax.TDec {
		op += bytecode.PreDec - bytecode.PreInc
	}
	return c.update(c.path(e.X, bytecode.ReadWrite), op, 0)
}

// update applies an operator to a path. There is no source for ++ and --.
func (c *compiler) update(p path, op bytecode.Op, source operand) operand {
	steps := c.takeSteps(p)
	in := instr{Op: bytecode.Update, C: source, Ext: int32(op)}
	switch n := len(steps) - 1; {
	case n < 0 || steps[n].kind >= varStep:
		in.A = c.place(p.base, steps, bytecode.ReadWrite, bytecode.UseAssign)
	case steps[n].kind == dimStep && source == 0:
		in.A = c.place(p.base, steps, bytecode.ReadWrite, bytecode.UseIncDec)
	default:
		in.Op, in.A, in.B = updateOps[steps[n].kind], c.container(p.base, steps, bytecode.ReadWrite), steps[n].key
	}
	return c.define(p.mark, in)
}

// assignIfNull compiles ??=, which walks its path twice but evaluates the keys once.
func (c *compiler) assignIfNull(target, source *syntax.Expr) operand {
	c.checkAssignable(target)
	p := c.path(target, bytecode.Write)
	kept := c.top
	held := []operand{p.base}
	steps := slices.Clone(c.steps[p.from:])
	for i, s := range steps {
		if s.key == 0 {
			c.fail("Cannot use [] for reading")
		}
		held, steps[i].key = append(held, s.key), peek(s.key)
	}
	in := instr{Op: bytecode.Move, Mode: bytecode.Quiet, A: p.base}
	if len(steps) > 0 {
		container := peek(p.base)
		if p.fromCall {
			container = c.into(kept, container)
		}
		in = c.fetches(container, steps, bytecode.Quiet)
	}
	current := c.define(kept, in)
	var exists, end label
	c.jump(&exists, instr{Op: bytecode.JumpNotNull, A: peek(current)})
	c.finish(kept, instr{Op: bytecode.Free, A: current})
	result := c.store(p, c.assigned(p, source), target.Line)
	if kept > p.mark {
		c.goTo(&end)
	}
	c.bind(exists)
	for _, o := range held {
		c.free(o)
	}
	c.into(p.mark, current)
	c.bind(end)
	return result
}

func (c *compiler) assignRef(target, source *syntax.Expr) operand {
	c.checkAssignable(target)
	c.checkReferable(source)
	if isGlobals(source) {
		c.fail("Cannot acquire reference to $GLOBALS")
	}
	p := c.path(target, bytecode.Write)
	if !isCall(source) {
		return c.storeRef(p, c.reference(source), bytecode.Plain)
	}
	result := c.wholeCall(source, bytecode.ByRef)
	c.checkBuiltinResult(source)
	return c.storeRef(p, result, bytecode.FromCall)
}

func (c *compiler) storeRef(p path, ref operand, mode bytecode.Mode) operand {
	steps := c.takeSteps(p)
	in := instr{Op: bytecode.AssignRef, Mode: mode, C: ref}
	switch n := len(steps) - 1; {
	case n < 0 || steps[n].kind >= varStep:
		in.A = c.place(p.base, steps, bytecode.Write, bytecode.UseAssign)
	case steps[n].kind == dimStep:
		in.A = c.place(p.base, steps, bytecode.Write, bytecode.UseRef)
	default:
		in.Op, in.A, in.B = bytecode.AssignPropRef, c.container(p.base, steps, bytecode.Write), steps[n].key
		if steps[n].kind == staticStep {
			in.Op = bytecode.AssignStaticRef
		}
	}
	return c.define(p.mark, in)
}

// assignTo consumes a computed value, or reference, by storing it in a variable or a list.
func (c *compiler) assignTo(target *syntax.Expr, source operand, byRef bool) {
	if target.Kind == syntax.Array {
		c.destructure(target, peek(source))
		c.free(source)
		return
	}
	c.checkAssignable(target)
	p := c.path(target, bytecode.Write)
	if byRef {
		c.drop(c.storeRef(p, source, bytecode.Plain))
	} else {
		c.drop(c.store(p, source, target.Line))
	}
}

// takesRefs reports whether a list binds a reference at any depth.
func takesRefs(list *syntax.Expr) bool {
	return list.Kind == syntax.Array && slices.ContainsFunc(list.List, func(item *syntax.Expr) bool {
		return item != nil && (item.Has(syntax.ByRef) || takesRefs(item.X))
	})
}

func (c *compiler) assignList(list, source *syntax.Expr) operand {
	mark := c.top
	if !takesRefs(list) {
		result := c.toTemp(c.expr(source))
		c.destructure(list, peek(result))
		return result
	}
	var ref operand
	switch {
	case !source.IsVariable() && !isCall(source) || isGlobals(source):
		c.fail("Cannot assign reference to non referenceable value")
	case isCall(source):
		c.checkReferable(source)
		ref = c.toTemp(c.wholeCall(source, bytecode.ByRef))
	default:
		c.checkReferable(source)
		ref = c.reference(source)
	}
	c.destructure(list, peek(ref))
	return c.define(mark, instr{Op: bytecode.Move, A: ref})
}

func (c *compiler) destructure(list *syntax.Expr, source operand) {
	first := slices.IndexFunc(list.List, func(item *syntax.Expr) bool { return item != nil })
	if first < 0 {
		c.fail("Cannot use empty list")
	}
	keyed := list.List[first].Y != nil
	for i, item := range list.List {
		switch {
		case item == nil && keyed:
			c.fail("Cannot use empty array entries in keyed array assignment")
		case item == nil:
			continue
		case item.Kind == syntax.Unpack:
			c.fail("Spread operator is not supported in assignments")
		case keyed != (item.Y != nil):
			c.fail("Cannot mix keyed and unkeyed array entries in assignments")
		}
		mark := c.top
		in := instr{Op: bytecode.FetchDim, Mode: bytecode.Destructure, A: source}
		if keyed {
			in.B = c.expr(item.Y)
		} else {
			in.B = c.constant(value.Int(i))
		}
		c.checkListTarget(item.X, list.Op)
		byRef := item.Has(syntax.ByRef) || takesRefs(item.X)
		if byRef {
			in.Op, in.Ext = bytecode.DimPlace, bytecode.UseRef
			in = instr{Op: bytecode.MakeRef, A: c.define(mark, in)}
		}
		line := c.line
		c.assignTo(item.X, c.define(mark, in), byRef)
		c.top, c.line = mark, line
	}
}

func (c *compiler) checkListTarget(target *syntax.Expr, style syntax.Token) {
	if target.Kind == syntax.Array {
		if target.Op == syntax.TArray {
			c.fail("Cannot assign to array(), use [] instead")
		}
		if target.Op != style {
			c.fail("Cannot mix [] and list()")
		}
	} else if !canWriteTo(target) {
		c.fail("Assignments can only happen to writable values")
	}
}

func canWriteTo(e *syntax.Expr) bool {
	if isNullsafeChain(e) {
		return false
	}
	for e.Kind == syntax.Dim || e.Kind == syntax.Prop {
		e = e.X
	}
	return e.IsVariable() || isCall(e)
}

// isParallel reports whether [a, b] = [c, d] can do without the array.
func isParallel(targets, sources *syntax.Expr) bool {
	isPlain := func(item *syntax.Expr) bool {
		return item != nil && item.Kind == syntax.Item && item.Y == nil && !item.Has(syntax.ByRef)
	}
	n := len(targets.List)
	if targets.Kind != syntax.Array || sources.Kind != syntax.Array || sources.Op == syntax.TList ||
		n == 0 || n > maxTemplate || n != len(sources.List) {
		return false
	}
	for i, target := range targets.List {
		if !isPlain(target) || !isPlain(sources.List[i]) || !canWriteTo(target.X) {
			return false
		}
	}
	return true
}

func (c *compiler) assignParallel(targets, sources []*syntax.Expr) {
	mark := c.top
	for _, item := range sources {
		c.toTemp(c.expr(item.X))
	}
	for i, item := range targets {
		c.assignTo(item.X, temp(mark+i), false)
	}
	c.top = mark
}

func (c *compiler) global(e *syntax.Expr) {
	if isThis(e) {
		c.fail("Cannot use $this as global variable")
	}
	if isPlainVar(e) {
		c.emit(instr{Op: bytecode.BindGlobal, A: c.variable(e, bytecode.Write), B: c.stringConst(e.Str)})
		return
	}
	if e.X == nil && e.Str != "" { // a superglobal
		return
	}
	p := path{mark: c.top, from: len(c.steps)}
	name := c.toString(c.variableName(e))
	place := c.place(0, []step{{globalStep, peek(name), c.line}}, bytecode.Write, bytecode.UseRef)
	ref := c.pass(instr{Op: bytecode.MakeRef, A: place})
	c.addStep(varStep, name)
	c.drop(c.storeRef(p, ref, bytecode.Plain))
}

func (c *compiler) static(s *syntax.Static) {
	if s.Name == "this" {
		c.fail("Cannot use $this as static variable")
	}
	index := c.findLocal(s.Name)
	if slices.ContainsFunc(c.fn.Statics, func(v bytecode.StaticVar) bool { return v.Name == s.Name }) ||
		slices.ContainsFunc(c.fn.Captures, func(v bytecode.Capture) bool { return v.Inner == index }) {
		c.fail("Duplicate declaration of static variable $%s", s.Name)
	}
	static := bytecode.StaticVar{Name: c.keep(s.Name)}
	initial := s.Value
	if initial == nil {
		initial = c.ready(c.constant(value.Null))
		static.Initial = &bytecode.Initializer{Value: value.Null}
	} else if v, ok := c.folded(s.Value, substituteConstants); ok {
		static.Initial = &bytecode.Initializer{Value: v}
	}
	in := instr{Op: bytecode.BindStatic, A: c.local(s.Name), Ext: int32(len(c.fn.Statics))}
	c.fn.Statics = append(c.fn.Statics, static)
	var bound label
	c.jump(&bound, in)
	mark := c.top
	in.Op, in.C = bytecode.InitStaticVar, c.expr(initial)
	c.finish(mark, in)
	c.bind(bound)
}
