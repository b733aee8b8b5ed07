// Package members restores the ordinary properties that a builtin class serializes beside its own state.
package members

import (
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Restore assigns each element of data, under its mangled name, to a property of o. Skip, which may
// be nil, picks the keys that belong to the class's own state.
func Restore(m *vm.VM, o *value.Object, data *value.Array, skip func(key value.Value) bool) error {
	for key, slot := range data.Entries() {
		if skip != nil && skip(key) {
			continue
		}
		mangled := m.GoString(key)
		name, scope := mangled, vm.ClassOf(o)
		if parts := strings.SplitN(mangled, "\x00", 3); len(parts) == 3 && parts[0] == "" {
			if name = parts[2]; parts[1] != "*" {
				if scope = m.LoadClass(parts[1]); scope == nil {
					continue
				}
			}
		}
		if p := scope.Property(name); p != nil && !p.Is(bytecode.Private) {
			scope = p.Class
		}
		property, v := m.NewString(name), slot.Deref().Retain() // a handler may overwrite a reference
		err := m.WriteProperty(o, property, scope, v)
		m.Release(v)
		if m.ReleaseString(property); err != nil {
			return err
		}
	}
	return m.Err()
}
