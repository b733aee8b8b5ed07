package compile

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/syntax"
	"github.com/tusker-php/tusker/internal/value"
)

func (c *compiler) parameters(params []syntax.Param) {
	if len(params) == 0 {
		return
	}
	fn := c.fn
	for i := range params {
		if p := &params[i]; p.Default == nil && !p.Variadic {
			fn.Required = i + 1
		}
	}
	fn.Params = make([]bytecode.Parameter, len(params))
	for i := range params {
		c.parameter(params, i)
	}
	for i, p := range fn.Params {
		if !p.Flags.Has(bytecode.Promoted) {
			continue
		}
		in := instr{Op: bytecode.AssignProp, A: c.this(), B: c.stringConst(p.Name), C: c.local(p.Name), Line: params[i].Line}
		mark := c.top
		if p.Flags.Has(bytecode.PassByRef) {
			in.Op, in.C = bytecode.AssignPropRef, c.define(mark, instr{Op: bytecode.MakeRef, A: in.C})
		}
		c.finish(mark, in)
	}
}

func (c *compiler) parameter(all []syntax.Param, index int) {
	fn, decl, p := c.fn, &all[index], &c.fn.Params[index]
	c.line = decl.Line
	switch {
	case isSuperglobal(decl.Name):
		c.fail("Cannot re-assign auto-global variable %s", decl.Name)
	case c.findLocal(decl.Name) >= 0:
		c.fail("Redefinition of parameter $%s", decl.Name)
	case decl.Name == "this":
		c.fail("Cannot use $this as parameter")
	case fn.Flags.Has(bytecode.Variadic):
		c.fail("Only the last parameter can be variadic")
	case decl.Variadic && decl.Default != nil:
		c.fail("Variadic parameter cannot have a default value")
	}
	slot := c.local(decl.Name)
	p.Name, p.Line = c.locals[index], decl.Line
	c.setsHeaders = c.setsHeaders || p.Name == "http_response_header"
	if decl.ByRef {
		p.Flags |= bytecode.PassByRef
	}
	if decl.Variadic {
		p.Flags |= bytecode.Variadic
		fn.Flags |= bytecode.Variadic
	}
	var twin bytecode.Target
	if decl.Modifiers != 0 || decl.Hooks != nil {
		p.Flags, twin = p.Flags|bytecode.Promoted, bytecode.OnProperty
	}
	p.Default = c.defaultValue(decl.Default)
	implicitlyNullable := c.parameterType(p, decl.Type)
	required := index < fn.Required
	if required && decl.Default != nil {
		if p.Default = nil; !implicitlyNullable {
			c.report(Deprecated, "%s(): Optional parameter $%s declared before required parameter $%s is implicitly treated as a required parameter",
				c.functionName(), p.Name, all[fn.Required-1].Name)
		}
	}
	if p.Default != nil && !c.opts.Stub {
		c.applyDefault(slot, p.Default, decl.Default)
	}
	if required || p.Type != nil && p.Type.Tags != value.TagAny {
		c.emit(instr{Op: bytecode.Param, Ext: int32(index), Line: decl.Line})
	}
	c.line = decl.Line
	p.Attributes = c.attributes(decl.Attributes, bytecode.OnParameter, twin)
	if twin != 0 {
		c.promote(decl, p)
	}
}

func (c *compiler) defaultValue(e *syntax.Expr) *bytecode.Initializer {
	if e == nil || c.isUnknown(e) {
		return nil
	}
	written := ""
	if c.opts.Stub {
		written = c.source(e, false)
	}
	init := c.initializer(e, keepConstants, true)
	if written != "" {
		init.Source = written
	} else if init.Code == nil {
		init.Source = c.source(e, true)
	}
	return &init
}

// parameterType compiles the type, and reports whether a null default has widened it.
func (c *compiler) parameterType(p *bytecode.Parameter, e *syntax.Expr) (implicitlyNullable bool) {
	if e == nil {
		return false
	}
	t, init := c.typeOf(e), p.Default
	p.Type = t
	if init != nil && init.Value.IsNull() && t.Tags&value.TagNull == 0 && !p.Flags.Has(bytecode.Promoted) {
		t.Tags, implicitlyNullable = t.Tags|value.TagNull, true
		c.checkStandalone(t)
		c.report(Deprecated, "%s(): Implicitly marking parameter $%s as nullable is deprecated, the explicit nullable type must be used instead",
			c.functionName(), p.Name)
	}
	switch {
	case t.Special&bytecode.TypeVoid != 0:
		c.fail("void cannot be used as a parameter type")
	case t.Special&bytecode.TypeNever != 0:
		c.fail("never cannot be used as a parameter type")
	case !admits(t, init):
		c.fail("Cannot use %s as default value for parameter $%s of type %s", init.Value.TypeName(), p.Name, t.String())
	}
	return implicitlyNullable
}

func (c *compiler) applyDefault(slot operand, init *bytecode.Initializer, e *syntax.Expr) {
	var passed label
	c.jump(&passed, instr{Op: bytecode.JumpDefined, A: slot})
	mark := c.top
	in := instr{Op: bytecode.Assign, A: slot}
	if init.Code == nil {
		in.C = c.constant(init.Value)
	} else {
		c.again(func() { in.C = c.constExpr(e) })
	}
	c.finish(mark, in)
	c.bind(passed)
}

// again compiles something for the second time, without repeating its warnings.
func (c *compiler) again(compile func()) {
	muted := c.muted
	c.muted = true
	compile()
	c.muted = muted
}

// promote declares the property of a promoted parameter.
func (c *compiler) promote(decl *syntax.Param, p *bytecode.Parameter) {
	switch {
	case c.class == nil || !sameName(c.fn.Name, "__construct"):
		c.fail("Cannot declare promoted property outside a constructor")
	case c.fn.Flags.Has(bytecode.Abstract):
		c.fail("Cannot declare promoted property in an abstract constructor")
	case decl.Variadic:
		c.fail("Cannot declare variadic promoted property")
	}
	c.checkNewProperty(p.Name)
	c.checkPropertyType(p.Name, p.Type)
	property := bytecode.Property{
		Name: p.Name, Flags: memberFlags(decl.Modifiers) | bytecode.Promoted, Type: p.Type, Doc: c.doc(decl.Doc), Line: p.Line,
	}
	c.completeProperty(&property, decl.Hooks)
	c.again(func() { property.Attributes = c.attributes(decl.Attributes, bytecode.OnProperty, bytecode.OnParameter) })
	c.class.Properties = append(c.class.Properties, property)
}
