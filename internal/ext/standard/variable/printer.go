package variable

import (
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// printer collects the text of one of the printing functions.
type printer struct {
	value.Builder
	m *vm.VM
}

func (p *printer) indent(n int) {
	pad := p.Extend(n)
	for i := range pad {
		pad[i] = ' '
	}
}

func (p *printer) add(parts ...string) {
	for _, s := range parts {
		p.Add(s)
	}
}

// flush echoes the text so far.
func (p *printer) flush() {
	if p.Len() > 0 {
		p.m.CheckTime()
		p.m.Echo(p.View())
		p.Truncate(0)
	}
}

// deliver returns the text, or echoes it and returns otherwise.
func (p *printer) deliver(asResult bool, otherwise value.Value) value.Value {
	if asResult {
		return p.Finish().Value()
	}
	p.flush()
	p.Discard()
	return otherwise
}

// nested runs print with a count on container, which PHP code may let go of meanwhile.
func (p *printer) nested(container value.Value, print func()) {
	if p.m.Descend() == nil {
		container.Retain()
		print()
		p.m.Release(container)
		p.m.Ascend()
	}
}

// Unmangle splits a property's key into the class that it is private to, which is
// "*" if it is protected and "" if public, and its name. It reports false for a
// key that starts with NUL but is malformed.
func Unmangle(key string) (class, name string, ok bool) {
	if key == "" || key[0] != 0 {
		return "", key, true
	}
	class, name, found := strings.Cut(key[1:], "\x00")
	if !found || class == "" || name == "" {
		return "", key, false
	}
	if _, rest, anonymous := strings.Cut(name, "\x00"); anonymous {
		name = rest
	}
	return class, name, true
}

// ReportMangled gives PHP's notice about a key that Unmangle refused.
func ReportMangled(m *vm.VM, key string) {
	if len(key) < 3 || key[1] == 0 {
		m.Raise(vm.ENotice, "Illegal member variable name")
	} else {
		m.Raise(vm.ENotice, "Corrupt member variable name")
	}
}

func (p *printer) unmangle(key string) (class, name string) {
	class, name, ok := Unmangle(key)
	if !ok {
		ReportMangled(p.m, key)
	}
	return class, name
}

func isEnum(o *value.Object) bool { return vm.ClassOf(o).Kind == bytecode.KindEnum }

func caseName(o *value.Object) string { return o.Slot(0).Deref().View() }
