package compile

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/syntax"
	"github.com/tusker-php/tusker/internal/value"
)

func (c *compiler) declareProperty(group *syntax.Props, item syntax.Binding) {
	class := c.class
	p := bytecode.Property{Name: c.keep(item.Name), Flags: memberFlags(group.Modifiers), Doc: c.doc(item.Doc), Line: item.Line}
	c.checkPropertyModifiers(&p, group.Hooks != nil)
	c.property = p.Name
	p.Type = c.typeOf(group.Type)
	c.checkPropertyType(p.Name, p.Type)
	c.checkNewProperty(p.Name)
	if p.Default = c.memberInitializer(item.Value); !admits(p.Type, p.Default) {
		c.refuseDefault(&p)
	}
	if p.Flags.Has(bytecode.Readonly) || class.Flags.Has(bytecode.Readonly) {
		switch {
		case p.Type == nil: // completeProperty reports this first
		case p.Default != nil:
			c.fail("Readonly property %s::$%s cannot have default value", class.Name, p.Name)
		case p.Flags.Has(bytecode.Static):
			c.fail("Static property %s::$%s cannot be readonly", class.Name, p.Name)
		}
	}
	c.completeProperty(&p, group.Hooks)
	p.Attributes = c.attributes(group.Attributes, bytecode.OnProperty, 0)
	c.property = ""
	class.Properties = append(class.Properties, p)
}

func (c *compiler) checkPropertyModifiers(p *bytecode.Property, hooked bool) {
	inInterface := c.class.Kind == bytecode.KindInterface
	switch flags := p.Flags; {
	case c.class.Kind == bytecode.KindEnum:
		c.fail("Enum %s cannot include properties", c.class.Name)
	case flags.Has(bytecode.Final) && flags.Has(bytecode.Private):
		c.fail("Property cannot be both final and private")
	case !inInterface:
		if flags.Has(bytecode.Abstract) && !hooked {
			c.fail("Only hooked properties may be declared abstract")
		}
	case flags.Has(bytecode.Final):
		c.fail("Property in interface cannot be final")
	case !flags.Has(bytecode.Public):
		c.fail("Property in interface cannot be protected or private")
	case flags.Has(bytecode.Abstract):
		c.fail("Property in interface cannot be explicitly abstract. All interface members are implicitly abstract")
	case !hooked:
		c.fail("Interfaces may only include hooked properties")
	default:
		p.Flags |= bytecode.Abstract
	}
}

func (c *compiler) checkNewProperty(name string) {
	if c.class.properties[name] {
		c.fail("Cannot redeclare %s::$%s", c.class.Name, name)
	}
	c.class.properties[name] = true
}

func (c *compiler) checkPropertyType(name string, t *bytecode.Type) {
	if !fitsMember(t) {
		c.fail("Property %s::$%s cannot have type %s", c.class.Name, name, t)
	}
}

func (c *compiler) refuseDefault(p *bytecode.Property) {
	t := p.Type
	if isIntersection := t.Tags == 0 && len(t.Classes) == 1 && len(t.Classes[0]) > 1; p.Default.Value.IsNull() && !isIntersection {
		nullable := *t
		nullable.Tags |= value.TagNull
		c.fail("Default value for property of type %s may not be null. Use the nullable type %s to allow null default value", t, &nullable)
	}
	c.fail("Cannot use %s as default value for property %s::$%s of type %s", valueName(p.Default.Value), c.class.Name, p.Name, t)
}

// completeProperty adds the implied modifiers and the hooks to a declared or promoted property.
func (c *compiler) completeProperty(p *bytecode.Property, hooks *syntax.Hooks) {
	p.Flags |= c.class.Flags & bytecode.Readonly
	if p.Flags.Has(bytecode.Readonly) && p.Type == nil {
		c.fail("Readonly property %s::$%s must have type", c.class.Name, p.Name)
	}
	get, set := p.Flags&bytecode.Visibility*bytecode.PublicSet, p.Flags&bytecode.SetVisibility
	switch {
	case set == 0:
		if p.Flags.Has(bytecode.Readonly) && p.Flags.Has(bytecode.Public) {
			p.Flags |= bytecode.ProtectedSet
		}
	case p.Type == nil:
		c.fail("Property with asymmetric visibility %s::$%s must have type", c.class.Name, p.Name)
	case set < get:
		c.fail("Visibility of property %s::$%s must not be weaker than set visibility", c.class.Name, p.Name)
	case set == get:
		p.Flags &^= set
	case set == bytecode.PrivateSet:
		p.Flags |= bytecode.Final
	}
	if hooks == nil {
		return
	}
	switch {
	case p.Flags.Has(bytecode.Readonly):
		c.fail("Hooked properties cannot be readonly")
	case hooks.Funcs == nil:
		c.fail("Property hook list must not be empty")
	}
	line, outer := c.line, c.property
	c.property, c.class.backed = p.Name, false
	for _, hook := range hooks.Funcs {
		c.propertyHook(p, hook)
	}
	if !c.class.backed {
		p.Flags |= bytecode.Virtual
	}
	c.line, c.property = line, outer
}

func (c *compiler) propertyHook(p *bytecode.Property, decl *syntax.Func) {
	fn := c.newFunction(decl, c.keep("$", p.Name, "::", decl.Name), flagsOf(decl.Modifiers))
	c.checkHookModifiers(p, fn, decl.Body != nil || decl.Short != nil)
	slot, kind := &p.Get, "get"
	switch {
	case sameName(decl.Name, "get"):
		if decl.HasParams {
			c.fail("get hook of property %s::$%s must not have a parameter list", c.class.Name, p.Name)
		}
		fn.ReturnType = p.Type
	case sameName(decl.Name, "set"):
		slot, kind = &p.Set, "set"
		c.checkSetParameter(p, decl)
		fn.ReturnType = &bytecode.Type{Special: bytecode.TypeVoid}
	default:
		c.fail(`Unknown hook "%s" for property %s::$%s, expected "get" or "set"`, decl.Name, c.class.Name, p.Name)
	}
	if *slot != nil {
		c.fail(`Cannot redeclare property hook "%s"`, decl.Name)
	}
	*slot = fn
	c.begin(fn)
	c.hasThis, c.hook = true, kind
	if kind == "set" && decl.ByRef {
		c.report(Deprecated, "%s(): Returning by reference from a void function is deprecated", c.functionName())
	}
	c.signature(decl, bytecode.OnMethod)
	if kind == "set" && !decl.HasParams {
		c.local("value")
		fn.Params, fn.Required = []bytecode.Parameter{{Name: "value", Type: p.Type, Line: decl.Line}}, 1
		c.emit(instr{Op: bytecode.Param})
	}
	c.functionBody(decl)
}

func (c *compiler) checkHookModifiers(p *bytecode.Property, fn *bytecode.Function, hasBody bool) {
	private, final := p.Flags.Has(bytecode.Private), fn.Flags.Has(bytecode.Final)
	if private {
		fn.Flags |= bytecode.Private
	} else {
		fn.Flags |= bytecode.Public
	}
	if c.class.Kind == bytecode.KindInterface || p.Flags.Has(bytecode.Abstract) && !hasBody {
		fn.Flags |= bytecode.Abstract
	}
	switch {
	case p.Flags.Has(bytecode.Static):
		c.fail("Cannot declare hooks for static property")
	case final && private:
		c.fail("Property hook cannot be both final and private")
	case !fn.Flags.Has(bytecode.Abstract):
		if !hasBody {
			c.fail("Non-abstract property hook must have a body")
		}
	case hasBody:
		c.fail("Abstract property hook cannot have body")
	case private:
		c.fail("Property hook cannot be both abstract and private")
	case final:
		c.fail("Property hook cannot be both abstract and final")
	}
}

func (c *compiler) checkSetParameter(p *bytecode.Property, decl *syntax.Func) {
	if !decl.HasParams {
		return
	}
	if len(decl.Params) != 1 {
		c.fail("%s hook of property %s::$%s must accept exactly one parameters", decl.Name, c.class.Name, p.Name)
	}
	param := decl.Params[0]
	refuse := func(what string) {
		c.fail("Parameter $%s of %s hook %s::$%s must not %s", param.Name, decl.Name, c.class.Name, p.Name, what)
	}
	switch {
	case param.ByRef:
		refuse("be pass-by-reference")
	case param.Variadic:
		refuse("be variadic")
	case param.Default != nil:
		refuse("have a default value")
	case (param.Type == nil) != (p.Type == nil):
		c.fail("Type of parameter $%s of hook %s::$%s::set must be compatible with property type", param.Name, c.class.Name, p.Name)
	}
}
