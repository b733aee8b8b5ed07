package compile

import (
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/syntax"
	"github.com/tusker-php/tusker/internal/value"
)

const traversable = "Traversable"

// builtinType returns the type that a lower-case name stands for, if it is no class.
func builtinType(name []byte) (t bytecode.Type, ok bool) {
	switch string(name) {
	case "int":
		t.Tags = value.TagInt
	case "float":
		t.Tags = value.TagFloat
	case "string":
		t.Tags = value.TagString
	case "bool":
		t.Tags = value.TagBool
	case "false":
		t.Tags = value.TagFalse
	case "true":
		t.Tags = value.TagTrue
	case "null":
		t.Tags = value.TagNull
	case "object":
		t.Tags = value.TagObject
	case "mixed":
		t.Tags = value.TagAny
	case "void":
		t.Special = bytecode.TypeVoid
	case "never":
		t.Special = bytecode.TypeNever
	case "iterable":
		t = bytecode.Type{Tags: value.TagArray, Special: bytecode.TypeIterable, Classes: [][]string{{traversable}}}
	default:
		return t, false
	}
	return t, true
}

// typeOf compiles a type, or nil.
func (c *compiler) typeOf(e *syntax.Expr) *bytecode.Type {
	if e == nil {
		return nil
	}
	var t bytecode.Type
	switch e.Kind {
	case syntax.UnionType:
		t = c.unionType(e.List)
	case syntax.IntersectionType:
		t.Classes = [][]string{c.intersection(e.List)}
	default:
		t = c.simpleType(e)
	}
	if e.Has(syntax.Nullable) {
		if t.Tags == value.TagAny {
			c.fail("Type mixed cannot be marked as nullable since mixed already includes null")
		}
		if t.Tags == value.TagNull {
			c.fail("null cannot be marked as nullable")
		}
		t.Tags |= value.TagNull
	}
	c.checkStandalone(&t)
	return &t
}

func (c *compiler) checkStandalone(t *bytecode.Type) {
	alone := t.Tags == 0 && t.Classes == nil
	if t.Special&bytecode.TypeVoid != 0 && (!alone || t.Special != bytecode.TypeVoid) {
		c.fail("Void can only be used as a standalone type")
	}
	if t.Special&bytecode.TypeNever != 0 && (!alone || t.Special != bytecode.TypeNever) {
		c.fail("never can only be used as a standalone type")
	}
}

func (c *compiler) simpleType(e *syntax.Expr) bytecode.Type {
	switch e.Op {
	case syntax.TArray:
		return bytecode.Type{Tags: value.TagArray}
	case syntax.TCallable:
		return bytecode.Type{Special: bytecode.TypeCallable}
	case syntax.TStatic:
		if c.class == nil && c.scopeKnown() {
			c.fail(`Cannot use "static" when no class scope is active`)
		}
		return bytecode.Type{Special: bytecode.TypeStatic}
	}
	if t, ok := builtinType(c.lowered(e.Str)); ok {
		if e.Op != syntax.TString {
			c.fail("Type declaration '%s' must be unqualified", string(c.lowered(e.Str)))
		}
		return t
	}
	return bytecode.Type{Classes: [][]string{{c.classType(e)}}}
}

func (c *compiler) classType(e *syntax.Expr) string {
	if scope := scopeOfName(e); scope != noScope {
		c.checkScope(scope)
		if name := c.knownClass(scope); name != "" && !c.class.Flags.Has(bytecode.Anonymous) {
			return name
		}
		return c.keep(e.Str)
	}
	name := c.keep(c.className(e))
	c.checkClassName(name, "a type name")
	c.warnConfusableType(e, name)
	return name
}

func (c *compiler) warnConfusableType(e *syntax.Expr, resolved string) {
	var problem string
	switch e.Str {
	case "boolean":
		problem = `will be interpreted as a class name. Did you mean "bool"?`
	case "integer":
		problem = `will be interpreted as a class name. Did you mean "int"?`
	case "double":
		problem = `will be interpreted as a class name. Did you mean "float"?`
	case "resource":
		problem = "is not a supported builtin type and will be interpreted as a class name."
	default:
		return
	}
	if _, imported := c.imported(classSymbol, e.Str); imported || e.Op != syntax.TString {
		return
	}
	alternative := ""
	if c.prefix != "" {
		alternative = ` or import the class with "use"`
	}
	c.report(CompileWarning, `"%s" %s Write "\%s"%s to suppress this warning`, e.Str, problem, resolved, alternative)
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return sameName(name, other) })
}

func (c *compiler) intersection(members []*syntax.Expr) (names []string) {
	for _, e := range members {
		t := c.simpleType(e)
		if t.Tags != 0 || t.Special != 0 || scopeOf(t.Classes[0][0]) != noScope {
			c.fail("Type %s cannot be part of an intersection type", t.String())
		}
		name := t.Classes[0][0]
		if hasName(names, name) {
			c.fail("Duplicate type %s is redundant", name)
		}
		names = append(names, name)
	}
	return names
}

func (c *compiler) unionType(members []*syntax.Expr) (t bytecode.Type) {
	namesClass := false
	for _, e := range members {
		var member bytecode.Type
		if e.Kind == syntax.IntersectionType {
			member.Classes = [][]string{c.intersection(e.List)}
		} else {
			member = c.simpleType(e)
		}
		namesClass = namesClass || member.Classes != nil && member.Tags == 0 || member.Special == bytecode.TypeStatic
		overlap := bytecode.Type{Tags: t.Tags & member.Tags, Special: t.Special & member.Special}
		switch {
		case member.Tags == value.TagAny:
			c.fail("Type mixed can only be used as a standalone type")
		case overlap.Tags != 0 || overlap.Special != 0:
			c.fail("Duplicate type %s is redundant", overlap.String())
		case t.Tags&value.TagBool != 0 && member.Tags&value.TagBool != 0:
			c.fail("Type contains both true and false, bool must be used instead")
		}
		t.Tags |= member.Tags
		t.Special |= member.Special &^ bytecode.TypeIterable
		for _, names := range member.Classes {
			for _, earlier := range t.Classes {
				c.checkRedundancy(names, earlier)
			}
			t.Classes = append(t.Classes, names)
		}
	}
	if t.Tags&value.TagObject != 0 && namesClass {
		c.fail("Type %s contains both object and a class type, which is redundant", t.String())
	}
	return t
}

// checkRedundancy compares two intersections of a union, either of which may be a single class.
func (c *compiler) checkRedundancy(later, earlier []string) {
	narrow, wide := later, earlier
	if len(narrow) < len(wide) {
		narrow, wide = wide, narrow
	}
	switch {
	case slices.ContainsFunc(wide, func(name string) bool { return !hasName(narrow, name) }):
	case len(narrow) == 1:
		c.fail("Duplicate type %s is redundant", later[0])
	case len(narrow) == len(wide):
		c.fail("Type %s is redundant with type %s", strings.Join(later, "&"), strings.Join(earlier, "&"))
	default:
		c.fail("Type %s is redundant as it is more restrictive than type %s", strings.Join(narrow, "&"), strings.Join(wide, "&"))
	}
}

// admits reports whether a default value may have the type. It turns an int into a float where needed.
func admits(t *bytecode.Type, init *bytecode.Initializer) bool {
	if t == nil || init == nil || init.Code != nil || init.Value.Is(t.Tags) {
		return true
	}
	if init.Value.IsInt() && t.Tags&value.TagFloat != 0 {
		init.Value = value.Float(init.Value.Number())
		return true
	}
	return false
}

// fitsMember reports whether a property or class constant may have the type.
func fitsMember(t *bytecode.Type) bool {
	return t == nil || t.Special&(bytecode.TypeVoid|bytecode.TypeNever|bytecode.TypeCallable) == 0
}

func (c *compiler) checkGeneratorType(t *bytecode.Type) {
	if t == nil || t.Tags&value.TagObject != 0 {
		return
	}
	for _, names := range t.Classes {
		if hasName(names, traversable) || hasName(names, "Iterator") || hasName(names, "Generator") {
			return
		}
	}
	c.fail("Generator return type must be a supertype of Generator, %s given", t.String())
}
