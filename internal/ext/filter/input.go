package filter

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

var inputNames = [...]string{INPUT_POST: "_POST", INPUT_GET: "_GET", INPUT_COOKIE: "_COOKIE", INPUT_ENV: "_ENV", INPUT_SERVER: "_SERVER"}

// inputs holds the request's variables as they arrived, whatever the script does to the superglobals.
type inputs [len(inputNames)]value.Value

var inputsKey vm.Key[inputs]

func (in *inputs) Close(m *vm.VM) {
	m.ReleaseAll(in[:])
	*in = inputs{}
}

// EndRequest implements vm.RequestState.
func (in *inputs) EndRequest(m *vm.VM) { in.Close(m) }

func input(m *vm.VM, source int64) (*value.Array, error) {
	if uint64(source) >= uint64(len(inputNames)) || inputNames[source] == "" {
		return nil, m.ValueError(1, "must be an INPUT_* constant")
	}
	if m.Config.Superglobal == nil {
		return value.EmptyArray(), nil
	}
	slot := &inputsKey.Get(m)[source]
	if !slot.Exists() {
		*slot = m.Config.Superglobal(m, inputNames[source])
	}
	return slot.Arr(), nil
}

//php:func filter_has_var(int $input_type, string $var_name): bool
func hasVar(m *vm.VM, source int64, name string) (bool, error) {
	variables, err := input(m, source)
	return err == nil && variables.GetStr(name).Exists(), err
}

//php:func filter_input(int $type, string $var_name, int $filter = FILTER_DEFAULT, array|int $options = 0): mixed
func filterInput(m *vm.VM, source int64, name string, id int64, spec value.Value) (value.Value, error) {
	if !known(m, id) {
		return value.False, nil
	}
	variables, err := input(m, source)
	if err != nil {
		return value.Null, err
	}
	c, err := newCall(m, id, spec, FILTER_REQUIRE_SCALAR, 4)
	switch v := variables.GetStr(name); {
	case err != nil:
		return value.Null, err
	case v.Exists():
		return c.run(v), nil
	case c.option("default").Exists():
		return c.option("default").Retain(), nil
	case c.has(FILTER_THROW_ON_FAILURE):
		return value.Null, m.Throw(failedException, "input value '%s' not found", name)
	case c.has(FILTER_NULL_ON_FAILURE): // null would read as a failure
		return value.False, nil
	}
	return value.Null, nil
}

//php:func filter_input_array(int $type, array|int $options = FILTER_DEFAULT, bool $add_empty = true): array|false|null
func filterInputArray(m *vm.VM, source int64, specs value.Value, addEmpty bool) (value.Value, error) {
	if specs.IsInt() && !known(m, specs.Int()) {
		return value.False, nil
	}
	variables, err := input(m, source)
	if err != nil || variables.Len() == 0 {
		return value.Null, err
	}
	return filterArray(m, variables, specs, addEmpty)
}
