package tusker

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// maxDepth is that of json_encode. It also ends a cycle.
const maxDepth = 512

var errTooDeep = errors.New("the value is circular or nested too deeply")

// fields yields a struct's exported fields under their PHP names.
func fields(v reflect.Value) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		for f, field := range v.Fields() {
			if name := cmp.Or(f.Tag.Get("php"), f.Name); f.IsExported() && name != "-" && !yield(name, field) {
				return
			}
		}
	}
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

// toPHP copies a Go value into the VM.
func toPHP(m *vm.VM, v any) (value.Value, error) { return encode(m, reflect.ValueOf(v), 0) }

func encode(m *vm.VM, v reflect.Value, depth int) (value.Value, error) {
	switch kind := v.Kind(); {
	case depth > 2*maxDepth: // an interface counts as a level
		return value.Undef, errTooDeep
	case !v.IsValid():
		return value.Null, nil
	case kind == reflect.Bool:
		return value.Bool(v.Bool()), nil
	case v.CanInt():
		return value.Int(v.Int()), nil
	case v.CanUint() && v.Uint() <= math.MaxInt64:
		return value.Int(int64(v.Uint())), nil
	case v.CanUint():
		return value.Undef, fmt.Errorf("%d is too large for PHP's int", v.Uint())
	case v.CanFloat():
		return value.Float(v.Float()), nil
	case kind == reflect.String:
		return m.Str(v.String()), nil
	case isBytes(v.Type()):
		return m.Str(value.ViewBytes(v.Bytes())), nil
	case kind == reflect.Pointer || kind == reflect.Interface:
		return encode(m, v.Elem(), depth+1)
	}
	a := m.NewArray(0)
	if err := fill(m, a, v, depth+1); err != nil {
		m.ReleaseArray(a)
		return value.Undef, err
	}
	return a.Value(), nil
}

// fill stores the elements of a slice, array, map or struct.
func fill(m *vm.VM, a *value.Array, v reflect.Value, depth int) error {
	add := func(key, element reflect.Value) error {
		item, err := encode(m, element, depth)
		switch {
		case err != nil:
		case key.Kind() == reflect.String:
			s := m.NewString(key.String())
			m.Set(a, s.Key(), item)
			m.ReleaseString(s)
		case key.CanInt():
			m.SetInt(a, key.Int(), item)
		default:
			m.Append(a, item)
		}
		return err
	}
	switch t := v.Type(); {
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		for i := range v.Len() {
			if err := add(reflect.Value{}, v.Index(i)); err != nil {
				return err
			}
		}
	case t.Kind() == reflect.Map && (t.Key().Kind() == reflect.String || reflect.Zero(t.Key()).CanInt()):
		for _, key := range sortedKeys(v) {
			if err := add(key, v.MapIndex(key)); err != nil {
				return err
			}
		}
	case t.Kind() == reflect.Struct && !opaque(t):
		for name, field := range fields(v) {
			if err := add(reflect.ValueOf(name), field); err != nil {
				return err
			}
		}
	default:
		return fmt.Errorf("cannot convert Go's %s to PHP", t)
	}
	return nil
}

// opaque reports whether a struct, such as time.Time, hides all that it holds.
func opaque(t reflect.Type) bool {
	for f := range t.Fields() {
		if f.IsExported() {
			return false
		}
	}
	return t.NumField() > 0
}

func sortedKeys(v reflect.Value) []reflect.Value {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int {
		if a.CanInt() {
			return cmp.Compare(a.Int(), b.Int())
		}
		return strings.Compare(a.String(), b.String())
	})
	return keys
}

// fromPHP copies a PHP value into a Go variable.
func fromPHP(m *vm.VM, v value.Value, to reflect.Value) error {
	d := decoder{m: m}
	return d.decode(v, to)
}

type decoder struct {
	m           *vm.VM
	depth, size int
}

// charge counts the copy against the memory limit: what PHP shares, Go repeats.
func (d *decoder) charge(bytes int) {
	d.size += bytes
	d.m.Reserve(d.size)
}

func (d *decoder) decode(v value.Value, to reflect.Value) error {
	switch v = v.Deref(); {
	case v.IsNull() && slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map}, to.Kind()):
		to.SetZero()
	case to.Kind() == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return d.decode(v, to.Elem())
	case to.Kind() == reflect.Interface && to.NumMethod() == 0:
		natural := reflect.New(naturalType(v)).Elem()
		err := d.decode(v, natural)
		to.Set(natural)
		return err
	case v.Is(value.TagBool) && to.Kind() == reflect.Bool:
		to.SetBool(v.IsTrue())
	case v.IsInt() && to.CanInt() && !to.OverflowInt(v.Int()):
		to.SetInt(v.Int())
	case v.IsInt() && to.CanUint() && v.Int() >= 0 && !to.OverflowUint(uint64(v.Int())):
		to.SetUint(uint64(v.Int()))
	case v.IsInt() && (to.CanInt() || to.CanUint()):
		return fmt.Errorf("%d does not fit Go's %s", v.Int(), to.Type())
	case v.Is(value.TagNumber) && to.CanFloat():
		to.SetFloat(v.Number())
	case v.IsString() && to.Kind() == reflect.String:
		d.charge(v.Str().Len())
		to.SetString(strings.Clone(v.View()))
	case v.IsString() && isBytes(to.Type()):
		d.charge(v.Str().Len())
		to.SetBytes([]byte(v.View()))
	case v.IsObject() && (to.Kind() == reflect.Map || to.Kind() == reflect.Struct):
		properties := d.m.VisibleProperties(v.Obj(), nil)
		err := cmp.Or(d.m.Err(), d.decode(properties.Value(), to))
		d.m.ReleaseArray(properties)
		return err
	case v.IsArray():
		return d.decodeArray(v.Arr(), to)
	default:
		return mismatch(v, to.Type())
	}
	return nil
}

func mismatch(v value.Value, t reflect.Type) error {
	return fmt.Errorf("cannot convert PHP's %s to %s", vm.TypeName(v), t)
}

// naturalType is what a value becomes in an any.
func naturalType(v value.Value) reflect.Type {
	switch {
	case v.Is(value.TagBool):
		return reflect.TypeFor[bool]()
	case v.IsInt():
		return reflect.TypeFor[int64]()
	case v.IsFloat():
		return reflect.TypeFor[float64]()
	case v.IsString():
		return reflect.TypeFor[string]()
	case v.IsArray() && v.Arr().IsList():
		return reflect.TypeFor[[]any]()
	}
	return reflect.TypeFor[map[string]any]()
}

func (d *decoder) decodeArray(a *value.Array, to reflect.Value) (err error) {
	if d.depth == maxDepth {
		return errTooDeep
	}
	d.charge(64 + 32*a.Len())
	d.depth++
	a.Retain() // a property hook could change it meanwhile
	switch t := to.Type(); {
	case t.Kind() == reflect.Slice:
		to.Set(reflect.MakeSlice(t, a.Len(), a.Len()))
		err = d.decodeList(a, to)
	case t.Kind() == reflect.Array && t.Len() == a.Len():
		err = d.decodeList(a, to)
	case t.Kind() == reflect.Map:
		err = d.decodeMap(a, to)
	case t.Kind() == reflect.Struct && !opaque(t):
		err = d.decodeStruct(a, to)
	default:
		err = mismatch(a.Value(), t)
	}
	d.m.ReleaseArray(a)
	d.depth--
	return err
}

func (d *decoder) decodeList(a *value.Array, to reflect.Value) error {
	i := 0
	for v := range a.Values() {
		if err := d.decode(v, to.Index(i)); err != nil {
			return err
		}
		i++
	}
	return nil
}

func (d *decoder) decodeMap(a *value.Array, to reflect.Value) error {
	t := to.Type()
	to.Set(reflect.MakeMapWithSize(t, a.Len()))
	for k, v := range a.All() {
		key, element := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		if key.Kind() == reflect.String {
			key.SetString(d.m.GoString(k))
			d.charge(key.Len())
		} else if err := d.decode(k, key); err != nil {
			return err
		}
		if err := d.decode(v, element); err != nil {
			return err
		}
		to.SetMapIndex(key, element)
	}
	return nil
}

func (d *decoder) decodeStruct(a *value.Array, to reflect.Value) error {
	for name, field := range fields(to) {
		if v := a.GetStr(name); v.Exists() {
			if err := d.decode(v, field); err != nil {
				return err
			}
		}
	}
	return nil
}
