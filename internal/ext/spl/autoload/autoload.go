// Package autoload is the part of SPL that loads and identifies classes and objects.
//
//php:extension SPL
package autoload

import (
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

type state struct {
	loaders    []*loader
	room       []loader // for new ones, which then lie side by side
	removed    *loader  // one that nothing uses
	extensions vm.Opt[string]
}

var key vm.Key[state]

// loader holds a callable for as long as it is registered or running, so that the many
// calls of a chain of loaders need take no count.
type loader struct {
	vm.Callable
	holds int
}

func (l *loader) call(m *vm.VM, name *value.String) error {
	l.holds++
	result, err := m.Call(&l.Callable, name.Value())
	l.drop(m)
	m.Release(result)
	return err
}

func (l *loader) drop(m *vm.VM) {
	if l.holds--; l.holds == 0 {
		m.ReleaseCallable(&l.Callable)
	}
}

func (s *state) newLoader() (l *loader) {
	if l, s.removed = s.removed, nil; l != nil {
		return l
	}
	if len(s.room) == 0 {
		s.room = make([]loader, min(4+3*len(s.loaders), 64))
		s.loaders = slices.Grow(s.loaders, len(s.room))
	}
	l, s.room = &s.room[0], s.room[1:]
	return l
}

func (s *state) Close(m *vm.VM) {
	loaders := s.loaders
	s.loaders = nil
	for _, l := range loaders {
		l.drop(m)
	}
}

//php:func spl_autoload_call(string $class): void
func load(m *vm.VM, name *value.String) {
	if s := key.Get(m); len(s.loaders) > 0 && m.FindClass(name.View()) != nil {
		_ = s.loaders[0].call(m, name)
	} else {
		loadMissing(m, name)
	}
}

func loadMissing(m *vm.VM, name *value.String) {
	s := key.Get(m)
	for i := 0; i < len(s.loaders); i++ {
		l, before := s.loaders[i], m.NumClasses()
		if l.call(m, name) != nil || m.Err() != nil || m.NumClasses() != before && m.FindClass(name.View()) != nil {
			return
		}
		// A loader may add and remove loaders. As in PHP, one that has removed itself makes the next miss its turn.
		if i >= len(s.loaders) || s.loaders[i] != l {
			if at := slices.Index(s.loaders, l); at >= 0 {
				i = at
			}
		}
	}
}

func (s *state) find(c *vm.Callable) int {
	return slices.IndexFunc(s.loaders, func(l *loader) bool { return c.Same(&l.Callable) })
}

func isFunction(c *vm.Callable, name string) bool {
	return c.Func.Builtin != nil && c.Func.Scope == nil && c.Name() == name
}

//php:func spl_autoload_register(?callable $callback = null, bool $throw = true, bool $prepend = false): bool
func register(m *vm.VM, c *vm.Callable, throw, prepend bool) (bool, error) {
	if !throw {
		m.Notice("Argument #2 ($do_throw) has been ignored, spl_autoload_register() will always throw")
	}
	if c == nil {
		c = &vm.Callable{Func: m.FindFunc("spl_autoload")}
	}
	if c.Func == nil {
		return false, m.Throw("Error", "Call to undefined function spl_autoload()")
	}
	if isFunction(c, "spl_autoload_call") {
		return false, m.ValueError(1, "must not be the spl_autoload_call() function")
	}
	if s := key.Get(m); s.find(c) < 0 {
		l := s.newLoader()
		c.LastIn(&l.Callable)
		l.holds = 1
		if s.loaders = append(s.loaders, l); prepend {
			copy(s.loaders[1:], s.loaders)
			s.loaders[0] = l
		}
		m.SetAutoloader(loadMissing)
	}
	return true, nil
}

//php:func spl_autoload_unregister(callable $callback): bool
func unregister(m *vm.VM, c *vm.Callable) bool {
	s := key.Get(m)
	if isFunction(c, "spl_autoload_call") {
		m.Deprecate("Using spl_autoload_call() as a callback for spl_autoload_unregister() is deprecated, to remove all registered autoloaders, " +
			"call spl_autoload_unregister() for all values returned from spl_autoload_functions()")
		s.Close(m)
		return true
	}
	i := s.find(c)
	if i < 0 {
		return false
	}
	l := s.loaders[i]
	s.loaders = append(s.loaders[:i], s.loaders[i+1:]...)
	running := l.holds > 1
	if l.drop(m); !running {
		s.removed = l
	}
	return true
}

//php:func spl_autoload_functions(): array
func functions(m *vm.VM) *value.Array {
	list := m.NewArray(0)
	for _, c := range key.Get(m).loaders {
		switch {
		case c.Closure != nil:
			m.Append(list, c.Closure.Value().Retain())
		case c.This != nil && c.Func == vm.ClassOf(c.This).Invoke:
			m.Append(list, c.This.Value().Retain())
		case c.This != nil:
			m.Append(list, m.NewList(c.This.Value().Retain(), m.Str(c.Name())).Value())
		case c.Class != nil:
			m.Append(list, m.NewList(c.Class.Name.Value(), m.Str(c.Name())).Value())
		default:
			m.Append(list, c.Func.Name.Value())
		}
	}
	return list
}

const defaultExtensions = ".inc,.php"

//php:func spl_autoload_extensions(?string $file_extensions = null)
func extensions(m *vm.VM, list vm.Opt[string]) value.Value {
	s := key.Get(m)
	if !list.Set {
		return m.Str(s.extensions.Or(defaultExtensions))
	}
	s.extensions = vm.Opt[string]{Val: strings.Clone(list.Val), Set: true}
	return value.Null
}

//php:func spl_autoload(string $class, ?string $file_extensions = null): void
func loadFromPath(m *vm.VM, class string, list vm.Opt[string]) {
	base := strings.ReplaceAll(vm.Lower(class), `\`, "/")
	for suffix := range strings.SplitSeq(list.Or(key.Get(m).extensions.Or(defaultExtensions)), ",") {
		if path := m.Engine.Loader.Resolve(m, base+suffix); path != "" {
			m.Release(m.Include(m.UserFrame(), path, bytecode.KindIncludeOnce))
		}
		if m.Err() != nil || m.FindClass(class) != nil {
			return
		}
	}
}
