package stream

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Context is a stream context, the state of a resource.
type Context struct {
	resource *value.Resource
	options  value.Value // wrapper => option => value
	notifier value.Value
}

func newContext(m *vm.VM) *Context {
	c := &Context{options: value.EmptyArray().Value()}
	c.resource = m.NewResource(c)
	return c
}

// Type implements vm.ResourceState.
func (*Context) Type() string { return "stream-context" }

// Close implements vm.ResourceState.
func (c *Context) Close(m *vm.VM) {
	m.Store(&c.options, value.EmptyArray().Value())
	m.Store(&c.notifier, value.Undef)
}

// DefaultContext lends the context of calls that are given none.
func DefaultContext(m *vm.VM) *Context {
	r := requests.Get(m)
	if r.context == nil {
		r.context = newContext(m)
	}
	return r.context
}

// ContextArg lends the context of an optional argument.
func ContextArg(m *vm.VM, r *value.Resource) (*Context, error) {
	if r == nil {
		return DefaultContext(m), nil
	}
	return vm.ResourceAs[*Context](m, r, "Stream-Context")
}

// Value lends the context's resource, or gives null for nil.
func (c *Context) Value() value.Value {
	if c == nil {
		return value.Null
	}
	return c.resource.Value()
}

// Option lends an option, or gives Undef; c may be nil.
func (c *Context) Option(wrapper, name string) value.Value {
	if c != nil {
		if group := c.options.Arr().GetStr(wrapper); group.IsArray() {
			return group.Arr().GetStr(name)
		}
	}
	return value.Undef
}

// SetOption takes v and makes it an option.
func (c *Context) SetOption(m *vm.VM, wrapper, name string, v value.Value) {
	key := m.NewString(wrapper)
	defer m.ReleaseString(key)
	group := m.Slot(m.Writable(&c.options), key.Key())
	if !group.IsArray() {
		*group = value.EmptyArray().Value()
	}
	m.SetStr(m.Writable(group), name, v)
}

// Notify calls the notification callback, if there is one; c may be nil.
func (c *Context) Notify(m *vm.VM, code, severity int64, message string, detail, done, total int64) {
	if c == nil || c.notifier.IsUndef() {
		return
	}
	callback, text := c.notifier.Retain(), value.Null
	if message != "" {
		text = m.Str(message)
	}
	_ = m.Discard(m.CallValue(callback, value.Int(code), value.Int(severity), text, value.Int(detail), value.Int(done), value.Int(total)))
	m.Release(text)
	m.Release(callback)
}

// Context lends the stream's context, or gives nil.
func (s *Stream) Context() *Context { return s.context }

// SetContext makes the stream hold c, which may be nil.
func (s *Stream) SetContext(c *Context) {
	old := s.context
	s.context = c
	c.Value().Retain()
	s.VM.Release(old.Value())
}

func (c *Context) setOptions(m *vm.VM, options *value.Array) error {
	for wrapper, group := range options.All() {
		if !wrapper.IsString() || !group.IsArray() {
			return m.Throw("ValueError", `Options should have the form ["wrappername"]["optionname"] = $value`)
		}
		for name, v := range group.Arr().All() {
			if name.IsString() {
				c.SetOption(m, wrapper.View(), name.View(), v.Retain())
			}
		}
	}
	return nil
}

func (c *Context) setParams(m *vm.VM, params *value.Array) error {
	if callback := params.GetStr("notification"); !callback.IsUndef() {
		if _, problem := m.Resolve(callback); problem != "" {
			return m.ArgError("TypeError", 1, "must be an array with valid callbacks as values, %s", problem)
		}
		m.Store(&c.notifier, callback.Retain())
	}
	options := params.GetStr("options")
	if options.IsArray() {
		return c.setOptions(m, options.Arr())
	} else if !options.IsUndef() {
		return m.Throw("TypeError", "Invalid stream/context parameter")
	}
	return nil
}

// contextOf accepts a context, or a stream, which gets one if it has none.
func contextOf(m *vm.VM, r *value.Resource) (*Context, error) {
	switch state := m.Lookup(r.State).(type) {
	case *Context:
		return state, nil
	case *Stream:
		if state.context == nil {
			state.context = newContext(m)
		}
		return state.context, nil
	}
	return nil, m.ArgError("TypeError", 1, "must be a valid stream/context")
}

//php:func stream_context_create(?array $options = null, ?array $params = null)
func contextCreate(m *vm.VM, options, params *value.Array) (v value.Value, err error) {
	c := newContext(m)
	if options != nil {
		err = c.setOptions(m, options)
	}
	if params != nil && err == nil {
		err = c.setParams(m, params)
	}
	if err != nil {
		m.Release(c.Value())
		return value.Undef, err
	}
	return c.Value(), nil
}

//php:func stream_context_set_params($context, array $params): true
func contextSetParams(m *vm.VM, r *value.Resource, params *value.Array) error {
	c, err := contextOf(m, r)
	if err != nil {
		return err
	}
	return c.setParams(m, params)
}

//php:func stream_context_get_params($context): array
func contextGetParams(m *vm.VM, r *value.Resource) (*value.Array, error) {
	c, err := contextOf(m, r)
	if err != nil {
		return nil, err
	}
	params := m.NewMap(2)
	if !c.notifier.IsUndef() {
		m.SetStr(params, "notification", c.notifier.Retain())
	}
	m.SetStr(params, "options", c.options.Retain())
	return params, nil
}

//php:func stream_context_set_option($context, array|string $wrapper_or_options, ?string $option_name = null, mixed $value = UNKNOWN): true
func contextSetOption(m *vm.VM, r *value.Resource, wrapper value.Value, name vm.Opt[string], v value.Value) error {
	if m.NumArgs() == 2 {
		m.Raise(vm.EDeprecated, "Calling stream_context_set_option() with 2 arguments is deprecated, use stream_context_set_options() instead")
	}
	c, err := contextOf(m, r)
	switch {
	case err != nil:
		return err
	case wrapper.IsArray() && name.Set:
		return m.ValueError(3, "must be null when argument #2 ($wrapper_or_options) is an array")
	case wrapper.IsArray() && !v.IsUndef():
		return m.ValueError(4, "cannot be provided when argument #2 ($wrapper_or_options) is an array")
	case wrapper.IsArray():
		return c.setOptions(m, wrapper.Arr())
	case !name.Set:
		return m.ValueError(3, "cannot be null when argument #2 ($wrapper_or_options) is a string")
	case v.IsUndef():
		return m.ValueError(4, "must be provided when argument #2 ($wrapper_or_options) is a string")
	}
	c.SetOption(m, wrapper.View(), name.Val, v.Retain())
	return nil
}

//php:func stream_context_set_options($context, array $options): true
func contextSetOptions(m *vm.VM, r *value.Resource, options *value.Array) error {
	c, err := contextOf(m, r)
	if err != nil {
		return err
	}
	return c.setOptions(m, options)
}

//php:func stream_context_get_options($stream_or_context): array
func contextGetOptions(m *vm.VM, r *value.Resource) (*value.Array, error) {
	c, err := contextOf(m, r)
	if err != nil {
		return nil, err
	}
	return c.options.Arr().Retain(), nil
}

//php:func stream_context_get_default(?array $options = null)
//php:func stream_context_set_default(array $options)
func contextDefault(m *vm.VM, options *value.Array) (value.Value, error) {
	c := DefaultContext(m)
	if options != nil {
		if err := c.setOptions(m, options); err != nil {
			return value.Undef, err
		}
	}
	return c.Value().Retain(), nil
}
