package variable

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func print_r(mixed $value, bool $return = false): string|true
func printR(m *vm.VM, v value.Value, asResult bool) value.Value {
	p := printer{m.NewBuilder(256), m}
	p.readable(v, 0)
	return p.deliver(asResult, value.True)
}

func (p *printer) readable(v value.Value, depth int) {
	switch v.Tag() {
	case value.TagArray:
		p.Add("Array\n")
		p.nested(v, func() {
			if !v.Arr().Enter() {
				p.Add(" *RECURSION*")
				return
			}
			p.readableElements(v.Arr(), false, depth)
			v.Arr().Leave()
		})
	case value.TagObject:
		p.nested(v, func() { p.readableObject(v.Obj(), depth) })
	case value.TagInt:
		p.AddInt(v.Int())
	default:
		s := p.m.ToString(v)
		p.Add(s.View())
		p.m.ReleaseString(s)
	}
}

func (p *printer) readableObject(o *value.Object, depth int) {
	p.Add(vm.ClassOf(o).DisplayName())
	switch {
	case !isEnum(o):
		p.Add(" Object\n")
	case len(o.Slots()) > 1:
		p.add(" Enum:", o.Slot(1).TypeName(), "\n")
	default:
		p.Add(" Enum\n")
	}
	if !vm.EnterObject(o, vm.GuardDebug) {
		p.Add(" *RECURSION*")
		return
	}
	props := p.m.Properties(o, vm.ForDebug)
	p.readableElements(props, true, depth)
	p.m.ReleaseArray(props)
	vm.LeaveObject(o, vm.GuardDebug)
}

func (p *printer) readableElements(a *value.Array, mangled bool, depth int) {
	p.indent(depth)
	p.Add("(\n")
	for key, v := range a.All() {
		p.indent(depth + 4)
		p.AddByte('[')
		switch {
		case key.IsInt():
			p.AddInt(key.Int())
		case !mangled:
			p.Add(key.View())
		default:
			class, name := p.unmangle(key.View())
			if p.Add(name); class == "*" {
				p.Add(":protected")
			} else if class != "" {
				p.add(":", class, ":private")
			}
		}
		p.Add("] => ")
		p.readable(v, depth+8)
		p.AddByte('\n')
	}
	p.indent(depth)
	p.Add(")\n")
}
