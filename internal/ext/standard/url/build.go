package url

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

type queryBuilder struct {
	m                        *vm.VM
	style                    style
	numericPrefix, separator string
	out, name                value.Builder
}

func isEnum(v value.Value) bool { return v.IsObject() && vm.ClassOf(v.Obj()).Kind == bytecode.KindEnum }

//php:func http_build_query(object|array $data, string $numeric_prefix = "", ?string $arg_separator = null, int $encoding_type = PHP_QUERY_RFC1738): string
func httpBuildQuery(m *vm.VM, data value.Value, prefix string, separator vm.Opt[string], encoding int64) (*value.String, error) {
	if isEnum(data) {
		return nil, m.ArgError("TypeError", 1, "must not be an enum, %s given", vm.TypeName(data))
	}
	var b queryBuilder
	b.m, b.style, b.numericPrefix, b.out, b.name = m, PHP_QUERY_RFC1738, prefix, m.NewBuilder(100), m.NewBuilder(100)
	if encoding == PHP_QUERY_RFC3986 {
		b.style = PHP_QUERY_RFC3986
	}
	if b.separator = separator.Or(m.INI("arg_separator.output")); b.separator == "" && !separator.Set {
		b.separator = "&"
	}
	err := b.container(data, true)
	if b.name.Discard(); err != nil {
		b.out.Discard()
		return nil, err
	}
	return b.out.Finish(), nil
}

// container skips what it is already inside of.
func (b *queryBuilder) container(v value.Value, top bool) error {
	m := b.m
	if err := m.Descend(); err != nil {
		return err
	}
	defer m.Ascend()
	if v.IsObject() {
		return b.object(v.Obj(), top)
	} else if !v.Arr().Enter() {
		return nil
	}
	defer v.Arr().Leave()
	return b.elements(v.Arr(), top)
}

func (b *queryBuilder) object(o *value.Object, top bool) error {
	if !vm.EnterObject(o, vm.GuardWalk) {
		return nil
	}
	defer vm.LeaveObject(o, vm.GuardWalk)
	properties := b.m.VisibleProperties(o, b.m.Scope())
	defer b.m.ReleaseArray(properties)
	return b.elements(properties, top)
}

func (b *queryBuilder) elements(a *value.Array, top bool) error {
	start := b.name.Len()
	for key, v := range a.All() {
		if b.name.Truncate(start); !top {
			b.name.Add("%5B")
		} else if key.IsInt() {
			b.name.Add(b.numericPrefix)
		}
		if key.IsInt() {
			b.name.AddInt(key.Int())
		} else {
			b.style.add(&b.name, key.View())
		}
		if !top {
			b.name.Add("%5D")
		}
		if err := b.element(v); err != nil {
			return err
		}
	}
	return nil
}

func (b *queryBuilder) element(v value.Value) error {
	switch {
	case isEnum(v):
		if vm.ClassOf(v.Obj()).Property("value") == nil {
			return b.m.Throw("ValueError", "Unbacked enum %s cannot be converted to a string", vm.TypeName(v))
		}
		v = *v.Obj().Slot(1)
	case v.Is(value.TagArray | value.TagObject):
		return b.container(v, false)
	case !v.Is(value.TagScalar):
		return nil
	}
	if b.out.Len() > 0 {
		b.out.Add(b.separator)
	}
	b.out.Add(b.name.View())
	b.out.AddByte('=')
	switch v.Tag() {
	case value.TagString:
		b.style.add(&b.out, v.View())
	case value.TagFloat:
		b.style.add(&b.out, value.FormatFloat(v.Float(), b.m.Precision))
	default:
		b.out.AddInt(b.m.ToInt(v))
	}
	return nil
}
