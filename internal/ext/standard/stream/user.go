package stream

import (
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// userWrapper is a class that stream_wrapper_register made a wrapper.
type userWrapper struct {
	class  *vm.Class
	remote bool
}

func ownProtocols(m *vm.VM) *[]Protocol {
	r := requests.Get(m)
	if r.protocols == nil {
		r.protocols = builtinProtocols(m)
	}
	return &r.protocols
}

//php:func stream_wrapper_register(string $protocol, string $class, int $flags = 0): bool
//php:alias stream_register_wrapper
func wrapperRegister(m *vm.VM, scheme, name string, flags int64) (bool, error) {
	class := m.LoadClass(name)
	if class == nil {
		if err := m.Err(); err != nil {
			return false, err
		}
		return false, m.ArgError("TypeError", 2, "must be a valid class name, %s given", name)
	}
	m.SkipResourceID()
	list, remote := ownProtocols(m), flags&STREAM_IS_URL != 0
	switch {
	case findProtocol(*list, scheme) != nil:
		m.Warn("Protocol %s:// is already defined.", scheme)
	case schemeLength(scheme) < len(scheme):
		m.Warn("Invalid protocol scheme specified. Unable to register wrapper class %s to %s://", class.DisplayName(), scheme)
	default:
		*list = append(*list, Protocol{strings.Clone(scheme), &userWrapper{class, remote}, remote})
		return true, nil
	}
	return false, nil
}

func dropProtocol(list *[]Protocol, scheme string) {
	*list = slices.DeleteFunc(slices.Clone(*list), func(p Protocol) bool { return p.Scheme == scheme })
}

//php:func stream_wrapper_unregister(string $protocol): bool
func wrapperUnregister(m *vm.VM, scheme string) bool {
	list := ownProtocols(m)
	if findProtocol(*list, scheme) == nil {
		m.Warn("Unable to unregister %s://", scheme)
		return false
	}
	dropProtocol(list, scheme)
	return true
}

//php:func stream_wrapper_restore(string $protocol): bool
func wrapperRestore(m *vm.VM, scheme string) bool {
	list, original := ownProtocols(m), findProtocol(builtinProtocols(m), scheme)
	switch now := findProtocol(*list, scheme); {
	case original == nil:
		m.Warn("%s:// never existed, nothing to restore", scheme)
		return false
	case now != nil && *now == *original:
		m.Notice("%s:// was never changed, nothing to restore", scheme)
	default:
		dropProtocol(list, scheme)
		*list = append(*list, *original)
	}
	return true
}

//php:func stream_get_wrappers(): array
func getWrappers(m *vm.VM) *value.Array {
	names := m.NewArray(0)
	for _, p := range *ownProtocols(m) {
		m.Append(names, m.Str(p.Scheme))
	}
	return names
}

func (*userWrapper) Label() string { return "user-space" }

// instantiate makes an object whose constructor already sees the context, or gives nil.
func (w *userWrapper) instantiate(m *vm.VM, c *Context) *value.Object {
	if m.Err() != nil {
		return nil
	}
	o, err := m.Instantiate(w.class)
	if err != nil {
		return nil
	}
	// PHP adds the property without the deprecation of dynamic ones.
	if w.class.Property("context") == nil && w.class.Set == nil {
		m.SetStr(m.WritableDynamic(o), "context", c.Value().Retain())
	} else {
		setProperty(m, o, "context", c.Value().Retain())
	}
	if m.Err() != nil || w.class.Constructor != nil && m.Discard(m.CallMethod(o, w.class.Constructor)) != nil {
		m.Release(o.Value())
		return nil
	}
	return o
}

// open takes args and makes an object whose method accepts them.
func (w *userWrapper) open(m *vm.VM, r *Opening, method string, args ...value.Value) (*value.Object, error) {
	defer m.ReleaseAll(args)
	state := requests.Get(m)
	if state.opening == r.Path {
		return nil, Reason("infinite recursion prevented")
	}
	including := state.inUserInclude
	state.opening = strings.Clone(r.Path)
	state.inUserInclude = including || !w.remote && r.Options&ForInclude != 0
	defer func() { state.opening, state.inUserInclude = "", including }()
	o := w.instantiate(m, r.Context)
	if o == nil {
		return nil, ErrFailed
	}
	result, exists := callIfExists(m, o, method, args...)
	if ok, _ := m.Truth(result, nil); ok {
		return o, nil
	}
	m.Release(o.Value())
	if !exists {
		return nil, Reason(`"` + w.class.DisplayName() + "::" + method + `" is not implemented`)
	}
	return nil, Reason(`"` + w.class.DisplayName() + "::" + method + `" call failed`)
}

func (w *userWrapper) Open(m *vm.VM, r *Opening) (*Stream, error) {
	opened := m.NewRef(value.Null)
	defer m.Release(opened.Value())
	o, err := w.open(m, r, "stream_open", m.Str(r.Path), m.Str(r.Mode), value.Int(r.Options), opened.Value().Retain())
	if err != nil {
		return nil, err
	}
	if opened.Val.IsString() {
		r.Opened = opened.Val.Str().String()
	}
	s := New(m, &userStream{userObject{o}}, r.Mode, 0)
	s.Data = o.Value()
	return s, nil
}

func (w *userWrapper) OpenDir(m *vm.VM, r *Opening) (*Stream, error) {
	o, err := w.open(m, r, "dir_opendir", m.Str(r.Path), value.Int(r.Options))
	if err != nil {
		return nil, err
	}
	s := New(m, &userDirectory{userObject: userObject{o}}, "rb", 0)
	s.Data = o.Value()
	return s, nil
}

// ask takes args and calls a method on a new object.
func (w *userWrapper) ask(m *vm.VM, c *Context, method string, args ...value.Value) value.Value {
	defer m.ReleaseAll(args)
	o := w.instantiate(m, c)
	if o == nil {
		return value.Undef
	}
	defer m.Release(o.Value())
	result, exists := callIfExists(m, o, method, args...)
	if !exists {
		m.Warn("%s::%s is not implemented!", w.class.DisplayName(), method)
	}
	return result
}

func (w *userWrapper) do(m *vm.VM, c *Context, method string, args ...value.Value) bool {
	result := w.ask(m, c, method, args...)
	m.Release(result)
	ClearStatCache(m)
	return result.IsTrue()
}

func (w *userWrapper) Unlink(m *vm.VM, path string, c *Context) bool {
	return w.do(m, c, "unlink", m.Str(path))
}

func (w *userWrapper) Rename(m *vm.VM, from, to string, c *Context) bool {
	return w.do(m, c, "rename", m.Str(from), m.Str(to))
}

func (w *userWrapper) Mkdir(m *vm.VM, path string, mode int64, recursive bool, c *Context) bool {
	options := ReportErrors
	if recursive {
		options |= STREAM_MKDIR_RECURSIVE
	}
	return w.do(m, c, "mkdir", m.Str(path), value.Int(mode), value.Int(options))
}

func (w *userWrapper) Rmdir(m *vm.VM, path string, c *Context) bool {
	return w.do(m, c, "rmdir", m.Str(path), value.Int(ReportErrors))
}

func (w *userWrapper) SetMetadata(m *vm.VM, path string, option int64, v value.Value) bool {
	return w.do(m, nil, "stream_metadata", m.Str(path), value.Int(option), v.Retain())
}

func (w *userWrapper) StatPath(m *vm.VM, path string, flags int64, c *Context, st *system.Stat) bool {
	return takeStat(m, w.ask(m, c, "url_stat", m.Str(path), value.Int(flags)), st)
}

func takeStat(m *vm.VM, result value.Value, st *system.Stat) bool {
	defer m.Release(result)
	if !result.IsArray() {
		return false
	}
	for i, field := range st.Fields() {
		if *field = 0; !result.Arr().GetStr(StatNames[i]).IsUndef() {
			*field = m.ToInt(result.Arr().GetStr(StatNames[i]))
		}
	}
	return true
}
