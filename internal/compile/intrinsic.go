package compile

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/syntax"
	"github.com/tusker-php/tusker/internal/value"
)

// builtinName returns the lower-case name of the global function that a call is certain to reach, or nil.
// The result is valid until the next use of lowered.
func (c *compiler) builtinName(e *syntax.Expr) []byte {
	if e.Kind != syntax.Call || e.X.Kind != syntax.Name || e.Has(syntax.MakesClosure) || slices.ContainsFunc(e.List, isSpreadOrNamed) {
		return nil
	}
	if e.X.Op == syntax.TString && c.prefix != "" {
		name, _ := c.imported(functionSymbol, e.X.Str)
		return c.lowered(name)
	}
	name, _ := c.resolve(functionSymbol, e.X)
	return c.lowered(name)
}

// intrinsic compiles the calls that need no frame, and assert().
func (c *compiler) intrinsic(e *syntax.Expr) (operand, bool) {
	if c.isAssert(e) {
		return c.assert(e), true
	}
	if len(e.List) != 1 {
		return 0, false
	}
	name := c.builtinName(e)
	in, ok := unaryIntrinsic(name)
	if !ok || c.opts.TakesValues != nil && !c.opts.TakesValues(string(name)) { // it may be disabled
		return 0, false
	}
	mark := c.top
	in.A = c.expr(e.List[0])
	return c.define(mark, in), true
}

func unaryIntrinsic(name []byte) (instr, bool) {
	check := func(tags value.Tag) (instr, bool) { return instr{Op: bytecode.TypeCheck, Ext: int32(tags)}, true }
	cast := func(to int32) (instr, bool) { return instr{Op: bytecode.Cast, Ext: to}, true }
	switch string(name) {
	case "clone":
		return instr{Op: bytecode.Clone}, true
	case "is_null":
		return check(value.TagNull)
	case "is_bool":
		return check(value.TagBool)
	case "is_int", "is_integer", "is_long":
		return check(value.TagInt)
	case "is_float", "is_double":
		return check(value.TagFloat)
	case "is_string":
		return check(value.TagString)
	case "is_array":
		return check(value.TagArray)
	case "is_object":
		return check(value.TagObject)
	case "is_scalar":
		return check(value.TagScalar)
	case "boolval":
		return cast(bytecode.CastBool)
	case "intval":
		return cast(bytecode.CastInt)
	case "floatval", "doubleval":
		return cast(bytecode.CastFloat)
	case "strval":
		return cast(bytecode.CastString)
	}
	return instr{}, false
}

// isInstruction reports whether PHP compiles a call to an instruction, whose result is no variable.
func (c *compiler) isInstruction(e *syntax.Expr) bool {
	name := c.builtinName(e)
	_, special := unaryIntrinsic(name)
	switch string(name) {
	case "strlen", "count", "sizeof", "gettype", "get_class", "get_called_class", "is_resource", "array_key_exists":
		special = true
	case "func_get_args", "func_num_args":
		special = !c.named.Flags.Has(bytecode.TopLevel)
	}
	return special
}

func (c *compiler) checkBuiltinResult(e *syntax.Expr) {
	if c.isInstruction(e) {
		c.fail("Cannot use result of built-in function in write context")
	}
}

// notAnAssertion is the Op of a call that gets no special treatment even if it names assert.
const notAnAssertion = syntax.TString

func (c *compiler) isAssert(e *syntax.Expr) bool {
	if e.X.Kind != syntax.Name || e.Has(syntax.MakesClosure) || e.Op == notAnAssertion || !sameName(e.X.Str, "assert") {
		return false
	}
	name, certain := c.resolve(functionSymbol, e.X)
	return !certain || sameName(name, "assert")
}

// assert compiles a call that zend.assertions can switch off, with its own source as the default description.
func (c *compiler) assert(e *syntax.Expr) operand {
	if c.opts.NoAssertions {
		return c.constant(value.True)
	}
	call := *e
	call.Op = notAnAssertion
	if len(e.List) == 1 && e.List[0].Kind != syntax.Unpack {
		description := &syntax.Expr{Kind: syntax.String, Line: e.Line, Str: "assert(" + c.source(e.List[0], false) + ")"}
		if e.List[0].Kind == syntax.NamedArg {
			description = &syntax.Expr{Kind: syntax.NamedArg, Str: "description", X: description}
		}
		call.List = []*syntax.Expr{e.List[0], description}
	}
	var off, end label
	c.jump(&off, instr{Op: bytecode.JumpNoAssert})
	result := c.call(&call, bytecode.Plain)
	c.goTo(&end)
	c.bind(off)
	c.into(result.Index(), c.constant(value.True))
	c.bind(end)
	return result
}

func (c *compiler) callsBuiltin(e *syntax.Expr, name string) bool {
	return string(c.builtinName(e)) == name && c.opts.TakesValues != nil && c.opts.TakesValues(name)
}

// callUserFunc compiles call_user_func into the call that it makes, as PHP does.
func (c *compiler) callUserFunc(e *syntax.Expr, mode bytecode.Mode) operand {
	mark, args := c.top, e.List[1:]
	header := c.define(mark, instr{Op: bytecode.InitDynamic, Mode: bytecode.Callback, A: c.expr(e.List[0])})
	c.setTop(mark + bytecode.HeaderSlots)
	for i, arg := range args {
		slot := c.top
		v := c.expr(arg)
		if !isConst(v) {
			v = c.toTemp(v)
		}
		c.emit(instr{Op: bytecode.Send, Mode: bytecode.Callback, Dst: temp(slot), A: v, B: peek(header), Ext: int32(i)})
		c.setTop(slot + 1)
	}
	return c.define(mark, instr{Op: bytecode.Call, Mode: mode, A: header, Ext: int32(len(args)), Line: e.Line})
}
