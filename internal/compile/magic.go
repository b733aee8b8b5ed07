package compile

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// magicRule is the shape that PHP demands of a magic method.
type magicRule struct {
	name      string
	params    int // -1 for any number
	static    bool
	anyAccess bool
	types     [2]value.Tag // that the parameters must accept
	returns   value.Tag    // the widest return type, or 0 for any
	void      bool
	noResult  bool // no return type may be declared
}

var magicRules = [...]magicRule{
	{name: "__construct", params: -1, anyAccess: true, noResult: true},
	{name: "__destruct", anyAccess: true, noResult: true},
	{name: "__clone", anyAccess: true, void: true},
	{name: "__get", params: 1, types: [2]value.Tag{value.TagString}},
	{name: "__set", params: 2, types: [2]value.Tag{value.TagString}, void: true},
	{name: "__unset", params: 1, types: [2]value.Tag{value.TagString}, void: true},
	{name: "__isset", params: 1, types: [2]value.Tag{value.TagString}, returns: value.TagBool},
	{name: "__call", params: 2, types: [2]value.Tag{value.TagString, value.TagArray}},
	{name: "__callstatic", params: 2, static: true, types: [2]value.Tag{value.TagString, value.TagArray}},
	{name: "__tostring", returns: value.TagString},
	{name: "__debuginfo", returns: value.TagArray | value.TagNull},
	{name: "__serialize", returns: value.TagArray},
	{name: "__unserialize", params: 1, types: [2]value.Tag{value.TagArray}, void: true},
	{name: "__set_state", params: 1, static: true, types: [2]value.Tag{value.TagArray}, returns: value.TagObject},
	{name: "__invoke", params: -1},
	{name: "__sleep", returns: value.TagArray},
	{name: "__wakeup", void: true},
}

func (c *compiler) checkMagicMethod(fn *bytecode.Function, lowerName string) {
	i := slices.IndexFunc(magicRules[:], func(r magicRule) bool { return r.name == lowerName })
	if i < 0 {
		return
	}
	rule, class := &magicRules[i], c.class.Name
	c.checkMagicArity(fn, rule.params)
	switch static := fn.Flags.Has(bytecode.Static); {
	case static && !rule.static:
		c.fail("Method %s::%s() cannot be static", class, fn.Name)
	case !static && rule.static:
		c.fail("Method %s::%s() must be static", class, fn.Name)
	case !rule.anyAccess && !fn.Flags.Has(bytecode.Public):
		c.report(Warning, "The magic method %s::%s() must have public visibility", class, fn.Name)
	}
	for i, tags := range rule.types {
		if tags != 0 && fn.Params[i].Type != nil && fn.Params[i].Type.Tags&tags == 0 {
			c.fail("%s::%s(): Parameter #%d ($%s) must be of type %s when declared",
				class, fn.Name, i+1, fn.Params[i].Name, &bytecode.Type{Tags: tags})
		}
	}
	if rule.noResult && fn.ReturnType != nil {
		c.fail("Method %s::%s() cannot declare a return type", class, fn.Name)
	}
	if (rule.void || rule.noResult) && hasAttribute(fn.Attributes, "NoDiscard") {
		c.fail(`Method %s::%s cannot be #[\NoDiscard]`, class, fn.Name)
	}
	c.checkMagicResult(fn, rule)
}

func (c *compiler) checkMagicArity(fn *bytecode.Function, want int) {
	params, class := fn.Params, c.class.Name
	if fn.Flags.Has(bytecode.Variadic) {
		params = params[:len(params)-1]
	}
	switch {
	case want < 0:
	case len(params) == want:
		if slices.ContainsFunc(params, func(p bytecode.Parameter) bool { return p.Flags.Has(bytecode.PassByRef) }) {
			c.fail("Method %s::%s() cannot take arguments by reference", class, fn.Name)
		}
	case want == 0:
		c.fail("Method %s::%s() cannot take arguments", class, fn.Name)
	case want == 1:
		c.fail("Method %s::%s() must take exactly 1 argument", class, fn.Name)
	default:
		c.fail("Method %s::%s() must take exactly %d arguments", class, fn.Name, want)
	}
}

func (c *compiler) checkMagicResult(fn *bytecode.Function, rule *magicRule) {
	t, want := fn.ReturnType, &bytecode.Type{Tags: rule.returns}
	if rule.void {
		want.Special = bytecode.TypeVoid
	}
	if t == nil || t.Special == bytecode.TypeNever || rule.returns == 0 && !rule.void {
		return
	}
	namesClass := t.Classes != nil || t.Special&bytecode.TypeStatic != 0
	if t.Tags&^want.Tags != 0 || t.Special&^(want.Special|bytecode.TypeStatic) != 0 || namesClass && want.Tags != value.TagObject {
		c.fail("%s::%s(): Return type must be %s when declared", c.class.Name, fn.Name, want)
	}
}
