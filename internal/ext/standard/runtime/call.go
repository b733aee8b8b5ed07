// Package runtime is the part of the standard extension that deals with the
// running script and its process: calls, settings, time and the environment.
//
//php:extension standard
package runtime

import (
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func call_user_func(callable $callback, mixed ...$args): mixed
//php:named
func callUserFunc(m *vm.VM, c value.Value, args []value.Value) (value.Value, error) {
	if named := m.Frame().Extra(); named.Len() > 0 {
		return m.CallForCaller(c, named, args...)
	}
	return m.CallForCaller(c, nil, args...)
}

//php:func call_user_func_array(callable $callback, array $args): mixed
func callUserFuncArray(m *vm.VM, c value.Value, args *value.Array) (value.Value, error) {
	return m.CallForCaller(c, args)
}

//php:func forward_static_call(callable $callback, mixed ...$args): mixed
func forwardStaticCall(m *vm.VM, c *vm.Callable, args []value.Value) (value.Value, error) {
	if caller := m.Frame().Prev(); caller == nil || caller.Func().Scope == nil {
		return value.Undef, m.Throw("Error", "Cannot call forward_static_call() when no class scope is active")
	}
	return m.Call(forwarded(m, c), args...)
}

//php:func forward_static_call_array(callable $callback, array $args): mixed
func forwardStaticCallArray(m *vm.VM, c *vm.Callable, args *value.Array) (value.Value, error) {
	result, err := m.CallRef(forwarded(m, c), args)
	return m.Unwrap(result), err
}

// forwarded makes static mean in c what it means to the caller.
func forwarded(m *vm.VM, c *vm.Callable) *vm.Callable {
	if f := m.UserFrame(); f != nil && c.Class != nil && c.Closure == nil && f.CalledClass() != nil && f.CalledClass().Extends(c.Class) {
		c.Class = f.CalledClass()
	}
	return c
}

//php:func register_shutdown_function(callable $callback, mixed ...$args): void
func registerShutdownFunction(m *vm.VM, c *vm.Callable, _ []value.Value) {
	m.AtShutdown(c, m.PackArguments(m.Frame()))
}

//php:func constant(string $name): mixed
//php:remembers
func constant(m *vm.VM, name string) (value.Value, error) {
	if at := bytescan.LastIndex(name, "::"); at >= 0 {
		class, err := m.ResolveClass(name[:at])
		if err != nil {
			return value.Undef, err
		}
		v, k, err := m.ClassConstant(class, name[at+2:], m.Scope())
		if err == nil && k != nil && k.Flags.Has(bytecode.Public) && class.Name.View() == name[:at] {
			m.Remember(v)
		}
		return v.Retain(), err
	}
	v, c := m.ConstantValue(name)
	if v.IsUndef() {
		return value.Undef, m.Throw("Error", `Undefined constant "%s"`, strings.TrimPrefix(name, `\`))
	}
	if !m.UseConstant(c) && m.IsSteady(name, v) {
		m.Remember(v)
	}
	return v.Retain(), nil
}

type tickFunction struct {
	callee  *vm.Callable
	args    *value.Array
	running bool
}

type ticks struct{ functions []*tickFunction }

var ticksKey vm.Key[ticks]

func (t *ticks) Close(m *vm.VM) {
	for len(t.functions) > 0 {
		t.remove(m, 0)
	}
}

func (t *ticks) remove(m *vm.VM, i int) {
	f := t.functions[i]
	t.functions = slices.Delete(t.functions, i, i+1)
	m.ReleaseCallable(f.callee)
	m.ReleaseArray(f.args)
}

func (t *ticks) run(m *vm.VM) {
	for i := 0; i < len(t.functions); i++ {
		if f := t.functions[i]; !f.running {
			f.running = true
			_ = m.Discard(m.CallRef(f.callee, f.args)) // the VM notices the exception
			f.running, i = false, slices.Index(t.functions, f)
		}
	}
}

//php:func register_tick_function(callable $callback, mixed ...$args): bool
func registerTickFunction(m *vm.VM, c *vm.Callable, _ []value.Value) bool {
	t := ticksKey.Get(m)
	t.functions, m.OnTick = append(t.functions, &tickFunction{callee: c.Keep(), args: m.PackArguments(m.Frame())}), t.run
	return true
}

//php:func unregister_tick_function(callable $callback): void
func unregisterTickFunction(m *vm.VM, c *vm.Callable) error {
	t := ticksKey.Get(m)
	switch i := slices.IndexFunc(t.functions, func(f *tickFunction) bool { return f.callee.Same(c) }); {
	case i < 0:
	case t.functions[i].running:
		return m.Throw("Error", "Registered tick function cannot be unregistered while it is being executed")
	default:
		t.remove(m, i)
	}
	return nil
}
