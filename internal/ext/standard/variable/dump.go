package variable

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// dumper writes the format of var_dump, or with counts that of debug_zval_dump.
type dumper struct {
	printer
	counts bool
}

//php:func var_dump(mixed $value, mixed ...$values): void
func varDump(m *vm.VM, first value.Value, rest []value.Value) { dumpAll(m, false, first, rest) }

//php:func debug_zval_dump(mixed $value, mixed ...$values): void
//php:counts
func debugZvalDump(m *vm.VM, first value.Value, rest []value.Value) { dumpAll(m, true, first, rest) }

func dumpAll(m *vm.VM, counts bool, first value.Value, rest []value.Value) {
	d := dumper{printer{m.NewBuilder(256), m}, counts}
	d.dump(first, 0)
	for _, v := range rest {
		d.dump(v, 0)
	}
	d.deliver(false, value.Null)
}

func (d *dumper) dump(v value.Value, depth int) {
	if d.Len() > 1<<14 {
		d.flush()
	}
	d.indent(depth)
	mark := ""
	if v.IsRef() && !d.counts {
		if v.RefCount() > 1 {
			mark = "&"
		}
		v = v.Deref()
	}
	switch v.Tag() {
	case value.TagNull:
		d.add(mark, "NULL\n")
	case value.TagFalse:
		d.add(mark, "bool(false)\n")
	case value.TagTrue:
		d.add(mark, "bool(true)\n")
	case value.TagInt:
		d.add(mark, "int")
		d.number(v.Int(), "\n")
	case value.TagFloat:
		d.add(mark, "float(")
		d.AddFloat(v.Float(), d.m.SerializePrecision)
		d.Add(")\n")
	case value.TagString:
		d.add(mark, "string")
		d.number(int64(v.Str().Len()), ` "`)
		d.add(v.View(), `"`)
		d.lineEnd(v)
	case value.TagResource:
		d.add(mark, "resource")
		d.number(v.Res().ID, " of type (")
		d.add(d.m.ResourceType(v.Res()), ")")
		d.lineEnd(v)
	case value.TagArray:
		d.array(v.Arr(), mark, depth)
	case value.TagObject:
		d.object(v.Obj(), mark, depth)
	case value.TagRef:
		d.Add("reference refcount")
		d.number(int64(v.RefCount()), " {\n")
		d.dump(v.Deref(), depth+2)
		d.close(depth)
	}
}

func (d *dumper) number(n int64, after string) {
	d.AddByte('(')
	d.AddInt(n)
	d.add(")", after)
}

func (d *dumper) lineEnd(v value.Value) {
	switch {
	case !d.counts:
		d.AddByte('\n')
	case v.RefCount() < 0:
		d.Add(" interned\n")
	default:
		d.Add(" refcount")
		d.number(int64(v.RefCount()), "\n")
	}
}

func (d *dumper) open(container value.Value) {
	switch {
	case !d.counts:
		d.Add("{\n")
	case container.RefCount() < 0:
		d.Add("interned {\n")
	default:
		d.Add("refcount")
		d.number(int64(container.RefCount()-1), "{\n") // less the count of nested
	}
}

func (d *dumper) close(depth int) {
	d.indent(depth)
	d.Add("}\n")
}

func (d *dumper) array(a *value.Array, mark string, depth int) {
	d.nested(a.Value(), func() {
		if !a.Enter() {
			d.Add("*RECURSION*\n")
			return
		}
		d.add(mark, "array")
		d.number(int64(a.Len()), " ")
		if d.counts && a.Packed() {
			d.Add("packed ")
		}
		d.open(a.Value())
		for key, slot := range a.Entries() {
			d.label(key, false, depth)
			d.dump(*slot, depth+2)
		}
		a.Leave()
		d.close(depth)
	})
}

func (d *dumper) label(key value.Value, mangled bool, depth int) {
	class, name := "", ""
	if key.IsString() {
		if name = key.View(); mangled && name != "" && name[0] == 0 {
			d.flush()
			class, name = d.unmangle(name)
		}
	}
	d.indent(depth + 2)
	d.AddByte('[')
	switch {
	case key.IsInt():
		d.AddInt(key.Int())
	case class == "":
		d.add(`"`, name, `"`)
	case class == "*":
		d.add(`"`, name, `":protected`)
	default:
		d.add(`"`, name, `":"`, class, `":private`)
	}
	d.Add("]=>\n")
}

func (d *dumper) object(o *value.Object, mark string, depth int) {
	class := vm.ClassOf(o)
	if isEnum(o) && !d.counts {
		d.add(mark, "enum(", class.Name.View(), "::", caseName(o), ")\n")
		return
	}
	d.nested(o.Value(), func() {
		if !vm.EnterObject(o, vm.GuardDebug) {
			d.Add("*RECURSION*\n")
			return
		}
		props, uninitialized := d.properties(o)
		d.add(mark, d.m.LazyLabel(o), "object(", class.DisplayName(), ")#")
		d.AddInt(o.ID())
		d.AddByte(' ')
		d.number(int64(props.Len()-uninitialized), " ")
		d.open(o.Value())
		for key, slot := range props.Entries() {
			d.label(key, true, depth)
			if slot.Tag() != value.TagPointer {
				d.dump(*slot, depth+2)
				continue
			}
			d.indent(depth + 2)
			d.add("uninitialized(", value.Pointee[vm.Property](*slot).Check.Decl.String(), ")\n")
		}
		d.m.ReleaseArray(props)
		vm.LeaveObject(o, vm.GuardDebug)
		d.close(depth)
	})
}

// properties lists what o shows. A typed property with no value is a pointer to its record.
func (d *dumper) properties(o *value.Object) (props *value.Array, uninitialized int) {
	class := vm.ClassOf(o)
	if class.DebugInfo != nil || d.m.ProxyTarget(o) != nil {
		d.flush()
		return d.m.Properties(o, vm.ForDebug), 0
	}
	if list := class.Handlers.Properties; list != nil {
		d.flush()
		if props = list(d.m, o, vm.ForDebug); props != nil {
			return props, 0
		}
	}
	props = d.m.NewMap(len(class.Layout))
	for _, p := range class.Layout {
		if v := *o.Slot(p.Index); v.Exists() {
			d.m.Set(props, p.Mangled.Value(), v.Copy())
		} else if p.Check != nil {
			d.m.Set(props, p.Mangled.Value(), value.Pointer(p))
			uninitialized++
		}
	}
	if dynamic := o.Dynamic(); dynamic != nil {
		for name, slot := range dynamic.Entries() {
			d.m.Set(props, name, slot.Copy())
		}
	}
	return props, uninitialized
}
