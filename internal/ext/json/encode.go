package json

import (
	"bytes"
	"math"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// encoder's methods report false if encoding must stop.
type encoder struct {
	output
	*state
	m               *vm.VM
	flags           int64
	depth, maxDepth int
	nesting         int // depth, and the calls of jsonSerialize
	failure         int
}

func (e *encoder) has(flag int64) bool { return e.flags&flag != 0 }

// fail records an error, and writes what stands in for the value in partial output.
func (e *encoder) fail(code int, standIn string) bool {
	e.failure = code
	e.Add(standIn)
	return e.has(JSON_PARTIAL_OUTPUT_ON_ERROR)
}

func (e *encoder) value(v value.Value) bool {
	switch v.Tag() {
	case value.TagString:
		return e.stringValue(v.Str())
	case value.TagInt:
		e.AddInt(v.Int())
	case value.TagNull:
		e.Add("null")
	case value.TagTrue:
		e.Add("true")
	case value.TagFalse:
		e.Add("false")
	case value.TagFloat:
		return e.float(v.Float())
	case value.TagArray, value.TagObject:
		if e.nesting >= maxNesting {
			return e.fail(JSON_ERROR_DEPTH, "null")
		}
		e.nesting++
		v.Retain() // jsonSerialize can change what holds it
		ok := v.IsArray() && e.array(v.Arr()) || v.IsObject() && e.object(v.Obj())
		e.m.Release(v)
		e.nesting--
		return ok
	default:
		return e.fail(JSON_ERROR_UNSUPPORTED_TYPE, "null")
	}
	return true
}

func (e *encoder) float(f float64) bool {
	if math.IsInf(f, 0) || math.IsNaN(f) {
		e.fail(JSON_ERROR_INF_OR_NAN, "0")
		return true
	}
	start := len(e.pending)
	e.pending = value.AppendFloat(e.pending, f, int(e.m.SerializePrecision))
	digits := e.pending[start:]
	if i := bytes.IndexByte(digits, 'E'); i >= 0 {
		digits[i] = 'e'
	} else if e.has(JSON_PRESERVE_ZERO_FRACTION) && bytes.IndexByte(digits, '.') < 0 {
		e.Add(".0")
	}
	return true
}

func (e *encoder) stringValue(s *value.String) bool {
	if e.has(JSON_NUMERIC_CHECK) {
		if n, kind := value.ParseNumber(s.View()); kind == value.WhollyNumeric && !math.IsInf(n.Number(), 0) {
			return e.value(n)
		}
	}
	return e.string(s) || e.fail(JSON_ERROR_UTF8, "null")
}

func (e *encoder) array(a *value.Array) (ok bool) {
	isList := !e.has(JSON_FORCE_OBJECT) && a.IsList()
	if !a.Enter() {
		return e.fail(JSON_ERROR_RECURSION, "null")
	}
	if isList {
		ok = e.elements(a)
	} else {
		ok = e.members(a, false)
	}
	a.Leave()
	return ok
}

func (e *encoder) newLine() {
	if e.has(JSON_PRETTY_PRINT) {
		e.AddByte('\n')
		for range e.depth {
			e.Add("    ")
		}
	}
}

// separate starts an item; before is the opening bracket for the first, and a comma from then on.
func (e *encoder) separate(before *byte) {
	e.spill()
	e.AddByte(*before)
	if *before = ','; e.has(JSON_PRETTY_PRINT) {
		e.newLine()
	}
}

func (e *encoder) close(before, closer byte) bool {
	if e.depth > e.maxDepth && !e.fail(JSON_ERROR_DEPTH, "") {
		return false
	}
	if e.depth--; before == ',' {
		e.newLine()
	} else {
		e.AddByte(before)
	}
	e.AddByte(closer)
	return true
}

func (e *encoder) elements(a *value.Array) bool {
	before := byte('[')
	e.depth++
	for pos := a.Seek(0); pos < a.End(); pos = a.Seek(pos + 1) {
		if e.separate(&before); !e.value(a.SlotAt(pos).Deref()) {
			return false
		}
	}
	return e.close(before, ']')
}

func (e *encoder) members(a *value.Array, publicOnly bool) bool {
	before := byte('{')
	e.depth++
	for pos := a.Seek(0); pos < a.End(); pos = a.Seek(pos + 1) {
		key, v := a.KeyAt(pos), a.SlotAt(pos).Deref()
		if publicOnly && key.IsString() && key.View() != "" && key.View()[0] == 0 {
			continue
		}
		if e.separate(&before); key.IsInt() {
			e.AddByte('"')
			e.AddInt(key.Int())
			e.AddByte('"')
		} else if !e.string(key.Str()) && !e.fail(JSON_ERROR_UTF8, `""`) {
			return false
		}
		if e.AddByte(':'); e.has(JSON_PRETTY_PRINT) {
			e.AddByte(' ')
		}
		if !e.value(v) {
			return false
		}
	}
	return e.close(before, '}')
}

func (e *encoder) object(o *value.Object) bool {
	if !vm.EnterObject(o, vm.GuardJSON) {
		return e.fail(JSON_ERROR_RECURSION, "null")
	}
	defer vm.LeaveObject(o, vm.GuardJSON)
	m, class := e.m, vm.ClassOf(o)
	if e.serializable == nil {
		e.serializable = m.BuiltinClass("JsonSerializable")
	}
	switch {
	case class.Extends(e.serializable):
		result, err := m.Invoke(o, "jsonserialize")
		if err != nil {
			return false
		}
		defer m.Release(result)
		if !result.IsObject() || result.Obj() != o {
			return e.value(result)
		}
	case class.Kind == bytecode.KindEnum:
		backing := class.Property("value")
		if backing == nil {
			return e.fail(JSON_ERROR_NON_BACKED_ENUM, "0")
		}
		return e.value(*o.Slot(backing.Index))
	}
	properties := m.Properties(o, vm.ForJSON)
	defer m.ReleaseArray(properties)
	return m.Err() == nil && e.members(properties, true)
}
