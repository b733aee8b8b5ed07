package variable

import (
	"math"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func var_export(mixed $value, bool $return = false): ?string
func varExport(m *vm.VM, v value.Value, asResult bool) value.Value {
	p := printer{m.NewBuilder(64), m}
	p.export(v, 0)
	return p.deliver(asResult, value.Null)
}

func (p *printer) export(v value.Value, depth int) {
	switch v.Tag() {
	case value.TagFalse:
		p.Add("false")
	case value.TagTrue:
		p.Add("true")
	case value.TagInt:
		if v.Int() == math.MinInt64 { // as a literal it would be a float
			p.Add("-9223372036854775807-1")
		} else {
			p.AddInt(v.Int())
		}
	case value.TagFloat:
		start := p.Len()
		p.AddFloat(v.Float(), p.m.SerializePrecision)
		if !strings.ContainsAny(p.View()[start:], ".N") {
			p.Add(".0")
		}
	case value.TagString:
		p.quote(v.View(), true)
	case value.TagArray:
		p.nested(v, func() { p.exportArray(v.Arr(), depth) })
	case value.TagObject:
		p.nested(v, func() { p.exportObject(v.Obj(), depth) })
	default:
		p.Add("NULL")
	}
}

func (p *printer) quote(s string, spellNUL bool) {
	p.AddByte('\'')
	start := 0
	for i := range len(s) {
		if c := s[i]; c == '\'' || c == '\\' {
			p.add(s[start:i], `\`)
			start = i
		} else if c == 0 && spellNUL {
			p.add(s[start:i], `' . "\0" . '`)
			start = i + 1
		}
	}
	p.add(s[start:], "'")
}

func (p *printer) exportCycle() {
	p.Add("NULL")
	p.m.Raise(vm.EWarning, "var_export does not handle circular references")
}

func (p *printer) newLine(depth int) {
	if depth > 0 {
		p.AddByte('\n')
		p.indent(depth)
	}
}

func (p *printer) exportArray(a *value.Array, depth int) {
	if !a.Enter() {
		p.exportCycle()
		return
	}
	p.newLine(depth)
	p.Add("array (\n")
	p.exportElements(a, false, depth)
	p.AddByte(')')
	a.Leave()
}

func (p *printer) exportElements(a *value.Array, properties bool, depth int) {
	for key, v := range a.All() {
		if p.indent(depth + 2); properties {
			p.AddByte(' ')
		}
		switch {
		case key.IsInt():
			p.AddInt(key.Int())
		case properties:
			_, name := p.unmangle(key.View())
			p.quote(name, false)
		default:
			p.quote(key.View(), true)
		}
		p.Add(" => ")
		p.export(v, depth+2)
		p.Add(",\n")
	}
	p.indent(depth)
}

func (p *printer) exportObject(o *value.Object, depth int) {
	if !vm.EnterObject(o, vm.GuardExport) {
		p.exportCycle()
		return
	}
	defer vm.LeaveObject(o, vm.GuardExport)
	class := vm.ClassOf(o)
	p.newLine(depth)
	if isEnum(o) {
		p.add(`\`, class.Name.View(), "::", caseName(o))
		return
	}
	end := "))"
	if class.Name.View() == "stdClass" {
		p.Add("(object) array(\n")
		end = ")"
	} else {
		p.add(`\`, class.Name.View(), "::__set_state(array(\n")
	}
	props := p.m.NamedProperties(o, vm.ForExport)
	p.exportElements(props, true, depth)
	p.m.ReleaseArray(props)
	p.Add(end)
}
