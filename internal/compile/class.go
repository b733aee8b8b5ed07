package compile

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/syntax"
	"github.com/tusker-php/tusker/internal/value"
)

// class is the state of a class under construction.
type class struct {
	*bytecode.Class
	constants  map[string]value.Value // undefined where the value cannot be substituted
	methods    map[string]bool        // by lower-case name
	properties map[string]bool
	backed     bool // a hook of the current property uses its value
}

var kindNames = [...]string{
	bytecode.KindClass: "class", bytecode.KindInterface: "interface", bytecode.KindTrait: "trait", bytecode.KindEnum: "enum",
}

func classKind(t syntax.Token) (kind bytecode.ClassKind, role string) {
	switch t {
	case syntax.TInterface:
		return bytecode.KindInterface, "an interface name"
	case syntax.TTrait:
		return bytecode.KindTrait, "a trait name"
	case syntax.TEnum:
		return bytecode.KindEnum, "an enum name"
	}
	return bytecode.KindClass, "a class name"
}

// classDeclaration compiles a class and returns its index in the current function.
func (c *compiler) classDeclaration(decl *syntax.Class, hoisted bool) int32 {
	c.line = decl.Line
	outer, property := c.class, c.property
	c.class, c.property = &class{
		Class:     c.classHeader(decl),
		constants: map[string]value.Value{}, methods: map[string]bool{}, properties: map[string]bool{},
	}, ""
	class := c.class.Class
	if hoisted {
		class.Flags |= bytecode.Hoisted
	}
	class.Attributes = c.attributes(decl.Attributes, bytecode.OnClass, 0)
	class.Interfaces = c.namedClasses(decl.Interfaces, "interface name")
	if t := c.typeOf(decl.Backing); t != nil {
		if t.Tags != value.TagInt && t.Tags != value.TagString || t.Special != 0 || t.Classes != nil {
			c.fail("Enum backing type must be int or string, %s given", t.String())
		}
		class.Backing = t
	}
	for _, member := range decl.Members {
		c.member(member)
	}
	c.class, c.property, c.line = outer, property, decl.Line
	c.fn.Classes = append(c.fn.Classes, class)
	return int32(len(c.fn.Classes) - 1)
}

func (c *compiler) classHeader(decl *syntax.Class) *bytecode.Class {
	kind, role := classKind(decl.Kind)
	class := &bytecode.Class{
		Kind: kind, Flags: flagsOf(decl.Modifiers), Unit: c.unit, Line: decl.Line, EndLine: decl.EndLine, Doc: c.doc(decl.Doc),
	}
	if kind == bytecode.KindEnum {
		class.Flags |= bytecode.Final
	}
	if decl.Name != "" {
		if c.class != nil {
			c.fail("Class declarations may not be nested")
		}
		c.checkClassName(decl.Name, role)
		var free bool
		if class.Name, free = c.declare(classSymbol, decl.Name); !free {
			c.fail("Cannot redeclare class %s (previously declared as local import)", class.Name)
		}
	}
	if decl.Extends != nil {
		class.Parent = c.namedClass(decl.Extends, "class name")
	}
	if decl.Name == "" {
		base := cmp.Or(class.Parent, "class")
		if class.Parent == "" && decl.Interfaces != nil {
			base = c.namedClass(decl.Interfaces[0], "interface name")
		}
		class.Name = fmt.Sprintf("%s@anonymous\x00%s:%d$%x", base, c.unit.Path, decl.Line, c.opts.Revision<<16+c.anonymous)
		class.Flags |= bytecode.Anonymous
		c.anonymous++
	}
	return class
}

func (c *compiler) member(member syntax.Stmt) {
	c.line = member.StartLine()
	switch m := member.(type) {
	case *syntax.Func:
		c.method(m)
	case *syntax.Props:
		for _, item := range m.Items {
			c.declareProperty(m, item)
		}
	case *syntax.Consts:
		for _, item := range m.Items {
			c.classConstant(m, item)
		}
	case *syntax.EnumCase:
		c.enumCase(m)
	case *syntax.TraitUse:
		c.useTraits(m)
	}
}

func (c *compiler) method(decl *syntax.Func) {
	fn := c.newFunction(decl, c.keep(decl.Name), memberFlags(decl.Modifiers))
	c.checkMethodModifiers(fn, decl.Body != nil)
	key := c.keep(string(c.lowered(fn.Name)))
	if c.class.methods[key] {
		c.fail("Cannot redeclare %s::%s()", c.class.Name, fn.Name)
	}
	c.class.methods[key] = true
	c.class.Methods = append(c.class.Methods, fn)
	if key == "__tostring" {
		fn.ReturnType = &bytecode.Type{Tags: value.TagString}
	}
	c.begin(fn)
	c.hasThis = !fn.Flags.Has(bytecode.Static)
	c.signature(decl, bytecode.OnMethod)
	c.functionBody(decl)
	if strings.HasPrefix(key, "__") && !c.opts.Stub {
		c.line = decl.Line
		c.checkMagicMethod(fn, key)
	}
}

func (c *compiler) checkMethodModifiers(fn *bytecode.Function, hasBody bool) {
	class := c.class
	inInterface, inTrait := class.Kind == bytecode.KindInterface, class.Kind == bytecode.KindTrait
	if fn.Flags.Has(bytecode.Private) && fn.Flags.Has(bytecode.Final) && !sameName(fn.Name, "__construct") {
		c.report(CompileWarning, "Private methods cannot be final as they are never overridden by other classes")
	}
	switch {
	case !fn.Flags.Has(bytecode.Abstract) || class.Flags.Has(bytecode.Abstract) || inTrait:
	case class.Flags.Has(bytecode.Anonymous):
		c.fail("Anonymous class method %s() must not be abstract", fn.Name)
	case inInterface:
		c.fail("Interface method %s::%s() must not be abstract", class.Name, fn.Name)
	case class.Kind == bytecode.KindEnum:
		c.fail("Enum method %s::%s() must not be abstract", class.Name, fn.Name)
	default:
		c.fail("Class %s declares abstract method %s() and must therefore be declared abstract", class.Name, fn.Name)
	}
	what := "Abstract"
	if inInterface {
		what, fn.Flags = "Interface", fn.Flags|bytecode.Abstract
	}
	switch abstract := fn.Flags.Has(bytecode.Abstract); {
	case c.opts.Stub:
	case inInterface && !fn.Flags.Has(bytecode.Public):
		c.fail("Access type for interface method %s::%s() must be public", class.Name, fn.Name)
	case inInterface && fn.Flags.Has(bytecode.Final):
		c.fail("Interface method %s::%s() must not be final", class.Name, fn.Name)
	case abstract && fn.Flags.Has(bytecode.Private) && !inTrait:
		c.fail("%s function %s::%s() cannot be declared private", what, class.Name, fn.Name)
	case abstract && hasBody:
		c.fail("%s function %s::%s() cannot contain body", what, class.Name, fn.Name)
	case !abstract && !hasBody:
		c.fail("Non-abstract method %s::%s() must contain body", class.Name, fn.Name)
	}
}

func (c *compiler) classConstant(group *syntax.Consts, item syntax.Binding) {
	class := c.class
	k := bytecode.Constant{
		Name: c.keep(item.Name), Flags: memberFlags(group.Modifiers), Type: c.typeOf(group.Type), Doc: c.doc(item.Doc), Line: item.Line,
	}
	if !fitsMember(k.Type) {
		c.fail("Class constant %s::%s cannot have type %s", class.Name, k.Name, k.Type.String())
	}
	if k.Flags.Has(bytecode.Private) && k.Flags.Has(bytecode.Final) {
		c.fail("Private constant %s::%s cannot be final as it is not visible to other classes", class.Name, k.Name)
	}
	if k.Value = c.memberInitializer(item.Value); !admits(k.Type, k.Value) {
		c.fail("Cannot use %s as value for class constant %s::%s of type %s", k.Value.Value.TypeName(), class.Name, k.Name, k.Type.String())
	}
	c.addConstant(k, group.Attributes)
}

func (c *compiler) addConstant(k bytecode.Constant, attributes []syntax.Attribute) {
	class := c.class
	switch _, taken := class.constants[k.Name]; {
	case class.Kind == bytecode.KindInterface && !k.Flags.Has(bytecode.Public):
		c.fail("Access type for interface constant %s::%s must be public", class.Name, k.Name)
	case sameName(k.Name, "class"):
		c.fail("A class constant must not be called 'class'; it is reserved for class name fetching")
	case taken:
		c.fail("Cannot redefine class constant %s::%s", class.Name, k.Name)
	}
	k.Attributes = c.attributes(attributes, bytecode.OnClassConstant, 0)
	known := value.Undef
	if k.Value != nil && !k.Flags.Has(bytecode.EnumCase) && !hasAttribute(k.Attributes, "Deprecated") {
		known = k.Value.Value
	}
	class.constants[k.Name] = known
	class.Constants = append(class.Constants, k)
}

func (c *compiler) enumCase(decl *syntax.EnumCase) {
	switch class := c.class; {
	case class.Kind != bytecode.KindEnum:
		c.fail("Case can only be used in enums")
	case class.Backing != nil && decl.Value == nil:
		c.fail("Case %s of backed enum %s must have a value", decl.Name, class.Name)
	case class.Backing == nil && decl.Value != nil:
		c.fail("Case %s of non-backed enum %s must not have a value", decl.Name, class.Name)
	}
	c.addConstant(bytecode.Constant{
		Name: c.keep(decl.Name), Flags: bytecode.Public | bytecode.EnumCase,
		Value: c.memberInitializer(decl.Value), Doc: c.doc(decl.Doc), Line: decl.Line,
	}, decl.Attributes)
}

func (c *compiler) useTraits(s *syntax.TraitUse) {
	const role = "trait name"
	class := c.class
	if class.Kind == bytecode.KindInterface {
		c.fail("Cannot use traits inside of interfaces. %s is used in %s", s.Traits[0].Str, class.Name)
	}
	class.Traits = append(class.Traits, c.namedClasses(s.Traits, role)...)
	for _, rule := range s.Rules {
		switch rule.Modifiers {
		case syntax.ModStatic:
			c.fail(`Cannot use "static" as method modifier in trait alias`)
		case syntax.ModAbstract:
			c.fail(`Cannot use "abstract" as method modifier in trait alias`)
		}
		trait, method := "", c.keep(rule.Method)
		if rule.Trait != nil {
			trait = c.namedClass(rule.Trait, role)
		}
		if rule.InsteadOf != nil {
			class.Precedences = append(class.Precedences,
				bytecode.TraitPrecedence{Trait: trait, Method: method, Excluded: c.namedClasses(rule.InsteadOf, role)})
		} else {
			class.Aliases = append(class.Aliases,
				bytecode.TraitAlias{Trait: trait, Method: method, Alias: c.keep(rule.Alias), Flags: flagsOf(rule.Modifiers)})
		}
	}
}
