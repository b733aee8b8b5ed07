package vm

import (
	"cmp"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// signature is a method as inheritance sees it. A trait's abstract method is
// shown under the trait, while self in it means the class that uses the trait.
type signature struct {
	*Func
	owner, self *Class
}

func (l *linker) signature(fn *Func) signature {
	return signature{fn, cmp.Or(l.origins[fn], fn.Scope), fn.Scope}
}

func (s signature) name() string { return s.owner.DisplayName() + "::" + s.Name.View() }

func (vm *VM) reportSignatures(at Position, child, parent signature, result verdict, missing string) {
	switch {
	case result == unresolved:
		vm.FatalAt(at, "Could not check compatibility between %s and %s, because class %s is not available", child.show(vm), parent.show(vm), missing)
	case result == incompatible:
		vm.FatalAt(at, "Declaration of %s must be compatible with %s", child.show(vm), parent.show(vm))
	case FindAttribute(child.Decl.Attributes, "ReturnTypeWillChange") == nil:
		vm.Report(Diagnostic{EDeprecated, "Return type of " + child.show(vm) + " should either be compatible with " + parent.show(vm) +
			`, or the #[\ReturnTypeWillChange] attribute should be used to temporarily suppress the notice`, at})
	}
}

func (s signature) show(vm *VM) string {
	typeText := func(t *bytecode.Type) string { return (&Check{Decl: t, scope: s.self}).describe(nil) }
	params := make([]string, len(s.Decl.Params))
	for i, p := range s.Decl.Params {
		if p.Type != nil {
			params[i] = typeText(p.Type) + " "
		}
		if p.Flags.Has(bytecode.PassByRef) {
			params[i] += "&"
		}
		if p.Flags.Has(bytecode.Variadic) {
			params[i] += "..."
		}
		if params[i] += "$" + p.Name; i >= s.Decl.Required && i < s.NumParams {
			params[i] += " = " + s.showDefault(vm, p.Default)
		}
	}
	text := s.name() + "(" + strings.Join(params, ", ") + ")"
	if s.Is(bytecode.ReturnsRef) {
		text = "& " + text
	}
	if t := s.Decl.ReturnType; t != nil {
		text += ": " + typeText(t)
	}
	return text
}

func (s signature) showDefault(vm *VM, d *bytecode.Initializer) string {
	const longest = 10
	switch {
	case d == nil:
		return "<default>"
	case s.Extension != nil:
		return BuiltinSource(d)
	case d.Code != nil:
		return cmp.Or(d.Constant, "<expression>")
	}
	switch v := d.Value; {
	case v.IsString() && v.Str().Len() > longest:
		return "'" + v.View()[:longest] + "...'"
	case v.IsString():
		return "'" + v.View() + "'"
	case v.IsArray() && v.Arr().Len() == 0:
		return "[]"
	case v.IsArray():
		return "[...]"
	case v.Is(value.TagNumber):
		return vm.GoString(v)
	}
	return ValueName(d.Value)
}

// BuiltinSource is the default of a builtin's parameter as PHP's manual writes it.
func BuiltinSource(d *bytecode.Initializer) string {
	switch {
	case d.Code != nil || strings.HasSuffix(d.Source, "::class"):
		return strings.ReplaceAll(strings.TrimPrefix(d.Source, `\`), ` \`, " ")
	case d.Value.IsString():
		return `"` + strings.ReplaceAll(Escape(d.Value.View()), `"`, `\"`) + `"`
	case d.Value.Is(value.TagNull | value.TagBool):
		return ValueName(d.Value)
	}
	return d.Source
}
