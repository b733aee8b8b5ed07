package core

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// callerOf gives the frame whose variables or arguments the running builtin inspects.
func callerOf(m *vm.VM, outsideFunction string) (*vm.Frame, error) {
	caller := m.Frame().Prev()
	if caller != nil && caller.Func().Is(bytecode.TopLevel) && outsideFunction != "" {
		return nil, m.Throw("Error", "%s() %s", m.ActiveName(), outsideFunction)
	}
	if m.Frame().Flags&vm.Dynamic != 0 {
		return nil, m.Throw("Error", "Cannot call %s() dynamically", m.ActiveName())
	}
	return caller, nil
}

//php:func func_num_args(): int
//php:returns length
func funcNumArgs(m *vm.VM) (int, error) {
	caller, err := callerOf(m, "must be called from a function context")
	if err != nil {
		return 0, err
	}
	return int(caller.NumArgs), nil
}

//php:func func_get_arg(int $position): mixed
func funcGetArg(m *vm.VM, position int64) (value.Value, error) {
	if position < 0 {
		return value.Undef, m.ValueError(1, "must be greater than or equal to 0")
	}
	args, err := funcGetArgs(m)
	if err != nil {
		return value.Undef, err
	}
	defer m.ReleaseArray(args)
	if position >= int64(args.Len()) {
		return value.Undef, m.ValueError(1, "must be less than the number of the arguments passed to the currently executed function")
	}
	return args.GetInt(position).Retain(), nil
}

//php:func func_get_args(): array
func funcGetArgs(m *vm.VM) (*value.Array, error) {
	caller, err := callerOf(m, "cannot be called from the global scope")
	if err != nil {
		return nil, err
	}
	return m.Arguments(caller), nil
}

//php:func get_defined_vars(): array
func getDefinedVars(m *vm.VM) (*value.Array, error) {
	caller, err := callerOf(m, "")
	if err != nil {
		return nil, err
	}
	return m.CopySymbols(m.Symbols(caller)), nil
}

//php:func function_exists(string $function): bool
//php:remembers
func functionExists(m *vm.VM, name string) bool { return m.FindFunc(name) != nil && m.Settled(true) }

//php:func get_defined_functions(bool $exclude_disabled = true): array
func getDefinedFunctions(m *vm.VM, _ bool) *value.Array {
	if m.NumArgs() > 0 {
		m.Deprecate("The $exclude_disabled parameter has no effect since PHP 8.0")
	}
	builtin, user, all := m.NewArray(0), m.NewArray(0), m.NewMap(2)
	for _, x := range m.Engine.Extensions {
		addFunctionNames(m, builtin, x)
	}
	for fn := range m.UserFuncs() {
		m.Append(user, m.Str(vm.Lower(fn.Name.View())))
	}
	m.SetStr(all, "internal", builtin.Value())
	m.SetStr(all, "user", user.Value())
	return all
}

func addFunctionNames(m *vm.VM, list *value.Array, x *vm.Extension) {
	for _, f := range x.Funcs {
		if !m.Engine.Disabled(f.Name) {
			m.Append(list, m.Str(f.Name))
		}
	}
}
