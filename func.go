package tusker

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/compile"
	"github.com/tusker-php/tusker/internal/ext"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Func is a Go function that PHP code can call.
type Func struct {
	// Sig is its PHP signature, such as `shout(string $text, int $times = 1): string`.
	// PHP checks and coerces the arguments by it.
	Sig string
	// Impl is a function with a parameter for each of PHP's, after an optional
	// context.Context. It returns a value, an error, both or nothing. An error is thrown
	// as a RuntimeException, unless it is an [*Exception]. Many goroutines may call it
	// at once.
	Impl any
}

// goFunc is a checked Func.
type goFunc struct {
	impl                    reflect.Value
	params                  []reflect.Type // the last is that of each variadic argument
	variadic                bool
	context, result, failed bool // whether it has each
}

// declare makes an extension of the host's functions.
func declare(funcs []Func) (*vm.Extension, error) {
	x := &vm.Extension{Name: "tusker", OfHost: true}
	for _, f := range funcs {
		b, err := f.builtin()
		taken := func(x *vm.Extension) bool {
			return slices.ContainsFunc(x.Funcs, func(other vm.Builtin) bool { return other.Name == b.Name })
		}
		if err == nil && (taken(x) || slices.ContainsFunc(ext.All, taken)) {
			err = errors.New("the name is taken")
		}
		if err != nil {
			return nil, fmt.Errorf("tusker: function %s: %w", f.Sig, err)
		}
		x.Funcs = append(x.Funcs, b)
	}
	slices.SortFunc(x.Funcs, func(a, b vm.Builtin) int { return strings.Compare(a.Name, b.Name) })
	return x, nil
}

func (f Func) builtin() (vm.Builtin, error) {
	var scratch value.Heap
	defer scratch.Reset()
	source := "function " + f.Sig + " {}"
	unit, problems := compile.Compile("<?php "+source, "", compile.Options{Stub: true, Heap: &scratch})
	switch {
	case unit == nil:
		return vm.Builtin{}, errors.New(problems[len(problems)-1].Message)
	case len(unit.Main.Children) != 1:
		return vm.Builtin{}, errors.New("not one signature")
	}
	decl := unit.Main.Children[0]
	g, err := checkImpl(reflect.ValueOf(f.Impl), decl)
	if err != nil {
		return vm.Builtin{}, err
	}
	return vm.Builtin{Name: vm.Lower(decl.Name), Source: source, Impl: g.run}, nil
}

func checkImpl(impl reflect.Value, decl *bytecode.Function) (*goFunc, error) {
	if impl.Kind() != reflect.Func || impl.IsNil() {
		return nil, errors.New("its Impl is not a function")
	}
	t := impl.Type()
	g := &goFunc{impl: impl, params: slices.Collect(t.Ins()), variadic: t.IsVariadic()}
	if g.context = t.NumIn() > 0 && t.In(0) == reflect.TypeFor[context.Context](); g.context {
		g.params = g.params[1:]
	}
	values := t.NumOut()
	if g.failed = values > 0 && t.Out(values-1) == reflect.TypeFor[error](); g.failed {
		values--
	}
	switch g.result = values == 1; {
	case values > 1:
		return nil, errors.New("its Impl returns more than a value and an error")
	case !g.result && decl.ReturnType != nil && decl.ReturnType.Tags&value.TagNull == 0 && decl.ReturnType.String() != "void":
		return nil, errors.New("its Impl returns no value")
	case len(g.params) != len(decl.Params) || g.variadic != decl.Flags.Has(bytecode.Variadic):
		return nil, fmt.Errorf("its parameters are not those of %s", t)
	case slices.ContainsFunc(decl.Params, func(p bytecode.Parameter) bool { return p.Flags.Has(bytecode.PassByRef) }):
		return nil, errors.New("a Go function cannot take a reference")
	case g.variadic:
		g.params[len(g.params)-1] = g.params[len(g.params)-1].Elem()
	}
	return g, nil
}

func (g *goFunc) run(m *vm.VM, f *vm.Frame) value.Value {
	args := make([]reflect.Value, 0, 8)
	if g.context {
		args = append(args, reflect.ValueOf(m.Config.Context))
	}
	for i := range max(int(f.NumArgs), f.Func().NumParams) {
		arg := reflect.New(g.params[min(i, len(g.params)-1)]).Elem()
		if err := fromPHP(m, *f.Slot(i), arg); err != nil {
			if err != vm.ErrThrown {
				_ = m.ArgError("TypeError", i+1, "is not valid: %v", err)
			}
			return value.Undef
		}
		args = append(args, arg)
	}
	results := g.impl.Call(args)
	if m.Poll() != nil { // the function may have returned because of a cancellation
		return value.Undef
	}
	if g.failed && !results[len(results)-1].IsNil() {
		throw(m, results[len(results)-1].Interface().(error))
		return value.Undef
	}
	if !g.result {
		return value.Null
	}
	result, err := toPHP(m, results[0].Interface())
	if err != nil {
		_ = m.Throw("TypeError", "%s(): Return value is not valid: %v", m.ActiveName(), err)
		return value.Undef
	}
	// Compiled code trusts the declared type.
	if c := f.Func().Returns; c != nil && !m.Coerce(c, &result, true, nil) {
		_ = m.Throw("TypeError", "%s(): Return value must be of type %s, %s returned", m.ActiveName(), c.Decl, vm.TypeName(result))
		m.Release(result)
		return value.Undef
	}
	return result
}
