// Package variable holds PHP's functions that test, convert and print values.
//
//php:extension standard
package variable

import (
	"math"
	"math/bits"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func gettype(mixed $value): string
//php:pure
//php:quiet
func getType(v value.Value) *value.String {
	if v.Is(value.TagResource) && v.Res().State == 0 {
		return value.Intern("resource (closed)")
	}
	return vm.OldTypeNames[bits.TrailingZeros32(uint32(v.Tag()))]
}

//php:func get_debug_type(mixed $value): string
//php:remembers
//php:pure
func getDebugType(m *vm.VM, v value.Value) *value.String {
	switch {
	case v.IsObject():
		name := vm.ClassOf(v.Obj()).Name
		if shown := vm.ClassOf(v.Obj()).DisplayName(); len(shown) < name.Len() {
			name = m.Intern(shown)
		}
		m.Remember(name.Value())
		return name
	case !v.Is(value.TagResource):
		return value.Intern(v.TypeName())
	case v.Res().State == 0:
		return value.Intern("resource (closed)")
	}
	return m.NewString("resource (" + m.ResourceType(v.Res()) + ")")
}

//php:func settype(mixed &$var, string $type): bool
func setType(m *vm.VM, r *value.Ref, name string) (bool, error) {
	var to int
	switch vm.Lower(name) {
	case "int", "integer":
		to = bytecode.CastInt
	case "float", "double":
		to = bytecode.CastFloat
	case "string":
		to = bytecode.CastString
	case "array":
		to = bytecode.CastArray
	case "object":
		to = bytecode.CastObject
	case "bool", "boolean":
		to = bytecode.CastBool
	case "null":
		if r.Val.IsFloat() && math.IsNaN(r.Val.Float()) {
			m.Raise(vm.EWarning, "unexpected NAN value was coerced to null")
		}
		return true, m.SetRef(r, value.Null)
	case "resource":
		return false, m.Throw("ValueError", "Cannot convert to resource type")
	default:
		return false, m.ValueError(2, "must be a valid type")
	}
	old := r.Val.Retain() // a warning's handler may change the variable
	converted := m.Cast(old, to)
	m.Release(old)
	return true, m.SetRef(r, converted)
}

//php:func intval(mixed $value, int $base = 10): int
//php:pure
func intVal(m *vm.VM, v value.Value, base int64) int64 {
	if base == 10 || !v.IsString() {
		return m.ToInt(v)
	}
	return parseInBase(v.View(), base)
}

// parseInBase is C's strtol, which also knows the prefixes 0b and 0o.
func parseInBase(s string, base int64) int64 {
	s = strings.TrimLeft(s, " \t\n\v\f\r")
	negative := strings.HasPrefix(s, "-")
	if negative || strings.HasPrefix(s, "+") {
		s = s[1:]
	}
	if len(s) > 1 && s[0] == '0' {
		if prefixed := int64(bytescan.PrefixBase(s[1])); prefixed != 0 && (base == 0 || base == prefixed && base != 8) {
			s, base = s[2:], prefixed
		} else if base == 0 {
			base = 8
		}
	}
	if base == 0 {
		base = 10
	}
	if base < 2 || base > 36 {
		return 0
	}
	var n int64
	for i := 0; i < len(s) && digit(s[i]) < base; i++ {
		if n > (math.MaxInt64-digit(s[i]))/base {
			if negative {
				return math.MinInt64
			}
			return math.MaxInt64
		}
		n = n*base + digit(s[i])
	}
	if negative {
		return -n
	}
	return n
}

func digit(c byte) int64 {
	switch {
	case c-'0' < 10:
		return int64(c - '0')
	case c|0x20-'a' < 26:
		return int64(c|0x20-'a') + 10
	}
	return 36
}

//php:func floatval(mixed $value): float
//php:alias doubleval
//php:pure
func floatVal(m *vm.VM, v value.Value) float64 { return m.ToFloat(v) }

//php:func boolval(mixed $value): bool
//php:pure
func boolVal(m *vm.VM, v value.Value) bool { return m.ToBool(v) }

//php:func strval(mixed $value): string
func strVal(m *vm.VM, v value.Value) *value.String { return m.ToString(v) }

//php:func is_null(mixed $value): bool
//php:pure
//php:quiet
//php:returns is($value, null)
func isNull(v value.Value) bool { return v.IsNull() }

//php:func is_resource(mixed $value): bool
//php:pure
func isResource(v value.Value) bool { return v.Is(value.TagResource) && v.Res().State != 0 }

//php:func is_bool(mixed $value): bool
//php:pure
//php:quiet
//php:returns is($value, bool)
func isBool(v value.Value) bool { return v.Is(value.TagBool) }

//php:func is_int(mixed $value): bool
//php:alias is_integer
//php:alias is_long
//php:pure
//php:quiet
//php:returns is($value, int)
func isInt(v value.Value) bool { return v.IsInt() }

//php:func is_float(mixed $value): bool
//php:alias is_double
//php:pure
//php:quiet
//php:returns is($value, float)
func isFloat(v value.Value) bool { return v.IsFloat() }

//php:func is_numeric(mixed $value): bool
//php:pure
//php:quiet
func isNumeric(v value.Value) bool {
	if v.IsString() {
		_, kind := value.ParseNumber(v.View())
		return kind == value.WhollyNumeric
	}
	return v.Is(value.TagNumber)
}

//php:func is_string(mixed $value): bool
//php:pure
//php:quiet
//php:returns is($value, string)
func isString(v value.Value) bool { return v.IsString() }

//php:func is_array(mixed $value): bool
//php:pure
//php:quiet
//php:returns is($value, array)
func isArray(v value.Value) bool { return v.IsArray() }

//php:func is_object(mixed $value): bool
//php:pure
//php:quiet
//php:returns is($value, object)
func isObject(v value.Value) bool { return v.IsObject() }

//php:func is_scalar(mixed $value): bool
//php:pure
//php:quiet
//php:returns is($value, bool|int|float|string)
func isScalar(v value.Value) bool { return v.Is(value.TagScalar) }

//php:func is_callable(mixed $value, bool $syntax_only = false, &$callable_name = null): bool
//php:remembers
func isCallable(m *vm.VM, v value.Value, syntaxOnly bool, name *value.Ref) (bool, error) {
	var ok bool
	switch {
	case !syntaxOnly || v.IsObject():
		if ok = m.IsCallable(v); ok && v.IsString() && strings.IndexByte(v.View(), ':') < 0 {
			m.Settled(true)
		}
	case v.IsArray():
		a := v.Arr()
		ok = a.Len() == 2 && a.GetInt(0).Is(value.TagString|value.TagObject) && a.GetInt(1).IsString()
	default:
		ok = v.IsString()
	}
	if name == nil {
		return ok, nil
	}
	return ok, m.SetRef(name, m.Str(m.CallableName(v)))
}

//php:func is_iterable(mixed $value): bool
//php:pure
func isIterable(m *vm.VM, v value.Value) bool { return m.IsIterable(v) }

//php:func is_countable(mixed $value): bool
//php:pure
func isCountable(m *vm.VM, v value.Value) bool {
	return v.IsArray() || v.IsObject() && (vm.ClassOf(v.Obj()).Handlers.Count != nil || m.InstanceOf(v, "Countable"))
}
