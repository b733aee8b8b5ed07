package compile

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/syntax"
	"github.com/tusker-php/tusker/internal/value"
)

type (
	instr   = bytecode.Instr
	operand = bytecode.Operand
)

// function is the state of a function under construction.
//
// Temporaries form a stack. Compiling an expression either leaves top as it
// was, or returns the temporary at the old top and leaves top just above it.
type function struct {
	fn     *bytecode.Function
	parent *function
	// named is the function that names and magic constants refer to: fn, or the one around an initializer.
	named *bytecode.Function

	code   []instr
	consts []value.Value
	locals []string
	slots  map[string]int // indexes locals once they are many
	fixed  [3]operand     // null, false and true among consts

	top       int
	joined    int   // the last position that a jump leads to
	nullExits label // taken when a nullsafe operator cuts the current chain short
	scopes    []scope

	body   []syntax.Stmt
	labels map[string]*gotoLabel

	hasThis     bool // $this is certain to exist
	inConstExpr bool
	hook        string // "get" or "set" in a hook
	usesBacking bool   // a hook mentions its own property
	setsHeaders bool   // $http_response_header is assigned or already reported
}

// begin makes fn the function being compiled.
func (c *compiler) begin(fn *bytecode.Function) {
	var f *function
	if n := len(c.idle) - 1; n >= 0 {
		f, c.idle = c.idle[n], c.idle[:n]
	} else {
		f = new(function)
	}
	f.fn, f.named, f.parent, f.joined = fn, fn, c.function, -1
	fn.Unit = c.unit
	c.function = f
}

// end completes the current function and returns to its parent.
func (c *compiler) end() {
	f, fn := c.function, c.fn
	if c.strict {
		fn.Flags |= bytecode.StrictTypes
	}
	fn.Consts, fn.Locals = exact(f.consts), exact(f.locals)
	c.packed = fn.Finish(f.code, c.packed)
	c.function = f.parent
	*f = function{code: f.code[:0], consts: f.consts[:0], locals: f.locals[:0], scopes: f.scopes[:0]}
	c.idle = append(c.idle, f)
}

// exact copies a scratch slice without spare capacity.
func exact[T any](s []T) []T {
	if len(s) == 0 {
		return nil
	}
	out := make([]T, len(s))
	copy(out, s)
	return out
}

func (c *compiler) emit(in instr) {
	if in.Line == 0 {
		in.Line = c.line
	}
	c.code = append(c.code, in)
}

func temp(index int) operand { return bytecode.MakeOperand(bytecode.Temp, index) }

func isTemp(o operand) bool  { return o.Kind() == bytecode.Temp }
func isConst(o operand) bool { return o.Kind() == bytecode.Const }
func isLocal(o operand) bool { return o.Kind() == bytecode.Local }

// peek returns o in a form that does not consume it.
func peek(o operand) operand {
	if isTemp(o) {
		return bytecode.MakeOperand(bytecode.Peek, o.Index())
	}
	return o
}

func (f *function) setTop(top int) {
	f.top = top
	f.fn.NumTemps = max(f.fn.NumTemps, top)
}

// define emits an instruction whose result replaces every temporary from mark up.
func (c *compiler) define(mark int, in instr) operand {
	in.Dst = temp(mark)
	c.emit(in)
	c.setTop(mark + 1)
	return in.Dst
}

// finish emits an instruction that has no result and consumes every temporary from mark up.
func (c *compiler) finish(mark int, in instr) {
	c.emit(in)
	c.top = mark
}

// into returns o's value in the temporary at mark.
func (c *compiler) into(mark int, o operand) operand {
	if o == temp(mark) {
		return o
	}
	return c.define(mark, instr{Op: bytecode.Move, A: o})
}

// toTemp returns o's value in a temporary.
func (c *compiler) toTemp(o operand) operand {
	if isTemp(o) {
		return o
	}
	return c.into(c.top, o)
}

// free emits the release of o if it is a temporary, leaving the stack as it is.
func (c *compiler) free(o operand) {
	if isTemp(o) {
		c.emit(instr{Op: bytecode.Free, A: o})
	}
}

// drop discards the value just computed, at best by not producing it.
func (c *compiler) drop(o operand) {
	if !isTemp(o) {
		return
	}
	c.top = o.Index()
	last := &c.code[len(c.code)-1]
	if last.Dst != o || c.joined == len(c.code) || !resultIsOptional(last.Op) {
		c.free(o)
		return
	}
	last.Dst = 0
}

func resultIsOptional(op bytecode.Op) bool {
	return op >= bytecode.Assign && op <= bytecode.AssignStaticRef ||
		op == bytecode.Call || op == bytecode.CallArray || op == bytecode.Yield
}

// label is the head of a list of jumps that wait for their target, linked
// through Target. Positions count from one, so the zero label is empty.
type label int32

func (c *compiler) jump(to *label, in instr) {
	in.Target = int32(*to)
	c.emit(in)
	*to = label(len(c.code))
}

// goTo emits a plain jump unless no path leads here.
func (c *compiler) goTo(to *label) {
	if c.reachable() {
		c.jump(to, instr{Op: bytecode.Jump})
	}
}

func (f *function) reachable() bool {
	n := len(f.code)
	return n == 0 || f.joined == n || f.code[n-1].FallsThrough()
}

// here returns the current position as a target of jumps.
func (f *function) here() int32 {
	f.joined = len(f.code)
	return int32(f.joined)
}

// bind makes the label's jumps lead to the current position.
func (f *function) bind(l label) {
	if l != 0 {
		f.bindTo(l, f.here())
	}
}

func (f *function) bindTo(l label, target int32) {
	for l != 0 {
		in := &f.code[l-1]
		l, in.Target = label(in.Target), target
	}
}

// list turns the operands pushed since from into an entry of Lists.
func (c *compiler) list(from int) int32 {
	c.fn.Lists = append(c.fn.Lists, exact(c.operands[from:]))
	c.operands = c.operands[:from]
	return int32(len(c.fn.Lists) - 1)
}

func (f *function) addConst(v value.Value) operand {
	f.consts = append(f.consts, v)
	return bytecode.MakeOperand(bytecode.Const, len(f.consts)-1)
}

// constant returns an operand for a frozen value.
func (f *function) constant(v value.Value) operand {
	if !v.Is(value.TagNull | value.TagBool) {
		return f.addConst(v)
	}
	fixed := &f.fixed[v.Tag()>>1]
	if *fixed == 0 {
		*fixed = f.addConst(v)
	}
	return *fixed
}

func (f *function) valueOf(o operand) value.Value { return f.consts[o.Index()] }

func (c *compiler) stringConst(s string) operand { return c.addConst(c.opts.Literals.Literal(s)) }

// fewLocals is the number of variables up to which a linear search beats a map.
const fewLocals = 32

func (f *function) findLocal(name string) int {
	if f.slots == nil {
		return slices.Index(f.locals, name)
	}
	if i, ok := f.slots[name]; ok {
		return i
	}
	return -1
}

func (c *compiler) local(name string) operand {
	i := c.findLocal(name)
	if i < 0 {
		i = c.addLocal(c.keep(name))
	}
	return bytecode.MakeOperand(bytecode.Local, i)
}

func (f *function) addLocal(name string) int {
	f.locals = append(f.locals, name)
	if f.slots == nil && len(f.locals) > fewLocals {
		f.slots = map[string]int{}
		for i, name := range f.locals {
			f.slots[name] = i
		}
	} else if f.slots != nil {
		f.slots[name] = len(f.locals) - 1
	}
	return len(f.locals) - 1
}

// hiddenLocal adds a variable that PHP code cannot name.
func (f *function) hiddenLocal() operand { return bytecode.MakeOperand(bytecode.Local, f.addLocal("")) }
