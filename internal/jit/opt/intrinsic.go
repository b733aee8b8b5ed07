package opt

import (
	"strings"

	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Builtins that need no call, or one with no frame.

// intrinsic builds a call of a builtin that is a few instructions for some types.
func (b *builder) intrinsic(fn *vm.Func) bool {
	if fn.Scope != nil || b.wide() || fn.ByRef != 0 && b.in.Ext > 0 {
		return false
	}
	args := b.arguments()
	var v val
	var ok bool
	switch name := fn.Builtin.Name; len(args) {
	case 0:
		v, ok = b.fieldIntrinsic(name)
	case 1:
		if sides, trims := trimmedSides[name]; trims && args[0].typ == profile.String {
			b.trim(fn, args[0], sides)
			return true
		}
		v, ok = b.unaryIntrinsic(name, args[0])
	case 2:
		v, ok = b.binaryIntrinsic(name, args[0], args[1])
	}
	if kinds := existenceTests[fn.Builtin.Name]; kinds != nil && len(args) > 0 && len(args) <= 2 {
		return b.classExists(fn, kinds, args)
	}
	switch fn.Builtin.Name {
	case "in_array":
		return b.inArray(fn, args)
	case "sprintf":
		v, ok = b.sprintf(args)
	}
	if !ok && fn.Builtin.Name == "substr" {
		v, ok = b.substr(args)
	}
	if fn.Builtin.Name == "strtolower" && len(args) == 1 && args[0].typ == profile.String {
		v, ok = b.lower(args[0]), true
	}
	if ok {
		b.deliver(fresh(v), b.dropCall()...)
	}
	return ok
}

// fieldIntrinsic serves the builtins that only report or set a field of the VM.
func (b *builder) fieldIntrinsic(name string) (val, bool) {
	switch name {
	case "clearstatcache":
		b.store(b.g.Context, int(vm.OffStatsCleared), 1, hir.Runtime, b.int(1))
		return b.constant(value.Null), true
	case "error_reporting":
		return b.intVal(b.errorLevel()), true
	case "json_last_error":
		return b.intVal(b.load(b.g.Context, int(vm.OffJSONError), 8, hir.Runtime)), true
	case "headers_sent":
		return b.boolean(b.test(lir.Ne, b.load(b.g.Context, int(vm.OffOutputStarted), 1, hir.Runtime), 0)), true
	}
	return val{}, false
}

var typeTests = map[string]typ{
	"is_null": profile.Null, "is_bool": profile.Bool, "is_int": profile.Int, "is_integer": profile.Int, "is_float": profile.Float,
	"is_string": profile.String, "is_array": profile.Array, "is_object": profile.Object, "is_scalar": typ(value.TagScalar),
}

var roundings = map[string]lir.Op{"sqrt": lir.FSqrt, "floor": lir.FFloor, "ceil": lir.FCeil}

func (b *builder) unaryIntrinsic(name string, x val) (val, bool) {
	if !x.typ.In(profile.Any) {
		return val{}, false
	}
	if t := typeTests[name]; t != 0 {
		return b.boolean(b.is(x, t)), true
	}
	switch {
	case (name == "count" || name == "sizeof") && x.typ.May(profile.Array):
		return b.intVal(b.arrayLen(b.narrow(x, profile.Array).bits)), true
	case name == "strlen" && x.typ.May(profile.String):
		return b.intVal(b.stringLen(b.narrow(x, profile.String))), true
	case name == "ord" && x.typ == profile.String:
		return b.intVal(b.onlyByte(x)), true
	case name == "chr" && x.typ == profile.Int:
		b.guard(b.test(lir.BelowEq, x.bits, 255))
		return b.char(x.bits), true
	case roundings[name] != 0 && x.typ.In(profile.Number):
		return b.floatVal(b.unary(roundings[name], b.float(x))), true
	case name == "abs" && x.typ == profile.Float:
		return b.floatVal(b.unary(lir.FAbs, b.float(x))), true
	case name == "abs" && x.typ == profile.Int && !b.saw(profile.Overflows):
		return b.intVal(b.choose(b.test(lir.Lt, x.bits, 0), b.checked(lir.Sub, b.int(0), x.bits), x.bits)), true
	case name == "spl_object_id" && x.typ == profile.Object:
		return b.intVal(b.load(x.bits, int(value.OffObjectID), 4, 0)), true
	case name == "function_exists" || name == "defined":
		if text, ok := constText(x); ok {
			return b.nameExists(name, text)
		}
	case name == "is_numeric" && !x.typ.May(profile.String):
		return b.boolean(b.is(x, profile.Number)), true
	case (name == "is_iterable" || name == "is_countable") && !x.typ.May(profile.Object):
		return b.boolean(b.is(x, profile.Array)), true
	case name == "is_callable" && x.typ == profile.Object && x.class != nil && x.class.Invoke != nil:
		return b.constant(value.True), true
	case name == "gettype" && !x.typ.May(profile.Resource):
		v := b.typed(b.field(b.binary(lir.Add, address(b, &vm.OldTypeNames), b.binary(lir.Shl, b.unary(lir.Ctz, b.tagOf(x)), b.int(3))), 0), profile.String)
		v.frozen = true
		return v, true
	case name == "is_resource" && !x.typ.May(profile.Resource):
		return b.constant(value.False), true
	case name == "get_class" && x.typ == profile.Object:
		return b.nameOf(b.classOf(x)), true
	}
	return val{}, false
}

func (b *builder) binaryIntrinsic(name string, x, y val) (val, bool) {
	ints := x.typ == profile.Int && y.typ == profile.Int
	switch {
	case name == "intdiv" && ints:
		return b.intVal(b.binary(lir.Div, x.bits, b.positiveDivisor(y.bits))), true
	case (name == "min" || name == "max") && ints:
		return b.intVal(b.choose(hir.Test{Cond: extremeCond(name, lir.Lt), X: x.bits, Y: y.bits}, x.bits, y.bits)), true
	case (name == "min" || name == "max") && x.typ == profile.Float && y.typ == profile.Float && !b.callIs(vm.Dynamic):
		p, q := b.float(x), b.float(y) // between 0.0 and -0.0, min gives the second and max the first
		b.guard(hir.Test{Cond: lir.FOrdered, X: p, Y: q})
		return b.floatVal(b.choose(hir.Test{Cond: extremeCond(name, lir.FLt), X: p, Y: q}, p, q)), true
	case name == "pow" && (x.typ | y.typ).In(profile.Number) && (x.typ == profile.Float || y.typ == profile.Float):
		return b.power(x, y)
	case searches[name] != nil && x.typ|y.typ == profile.String:
		return b.search(name, x, y), true
	case name == "str_starts_with" && x.typ == profile.String:
		if prefix, ok := constText(y); ok && len(prefix) <= 8 {
			have, want := b.firstWords(x, prefix)
			return b.boolean(b.both(b.test(lir.Ge, b.stringLen(x), int64(len(prefix))), hir.Test{Cond: lir.Eq, X: have, Y: want})), true
		}
	case (name == "array_key_exists" || name == "key_exists") && x.typ.In(text) && y.typ == profile.Array:
		profile.Set(b.site, profile.Hashed)
		return b.boolean(b.is(b.fetch(b.find(y.bits, x), profile.Variable), profile.Undef).Not()), true
	}
	return val{}, false
}

func extremeCond(name string, forMin lir.Cond) lir.Cond {
	if name == "max" {
		return forMin.Not()
	}
	return forMin
}

var trimmedSides = map[string][2]bool{"trim": {true, true}, "ltrim": {true, false}, "rtrim": {false, true}, "chop": {false, true}}

// trim calls the builtin only for a string that may have blanks to lose. The bytes that an
// empty one gives are arbitrary, and either way lead to the right result.
func (b *builder) trim(fn *vm.Func, s val, sides [2]bool) {
	bare := b.always(true)
	for side, at := range [...]*hir.Value{b.int(0), b.plus(b.stringLen(s), -1)} {
		if sides[side] {
			bare = b.both(bare, b.test(lir.Above, b.byteAt(s.bits, at), ' '))
		}
	}
	b.fork(bare, func() {
		first := b.index(b.in.A) + headerSlots
		same := b.slots[first]
		same.inFrame, same.saved = false, false
		b.set(first, slot{})
		b.deliver(same, b.dropCall()...)
	}, func() { b.callInGo(fn) })
}

func (b *builder) lower(s val) val {
	return b.typed(b.allocating("strtolower", 0, func(e emitter, a operands) lir.Operand { return e.Lower(a[0]) }, s.bits), profile.String)
}

// sprintf serves a constant format that only joins: %s of a string or an int, %d of an int, and %%.
func (b *builder) sprintf(args []val) (val, bool) {
	if len(args) < 2 {
		return val{}, false
	}
	format, ok := constText(args[0])
	var parts []val
	for args = args[1:]; ok && format != ""; {
		var literal string
		var more bool
		if literal, format, more = strings.Cut(format, "%"); more && strings.HasPrefix(format, "%") {
			literal, format, more = literal+"%", format[1:], false
		}
		if literal != "" {
			parts = append(parts, b.constant(b.Engine.Literals.Intern(literal).Value()))
		}
		if !more {
			continue
		}
		if ok = format != "" && len(args) > 0 && (format[0] == 's' && args[0].typ.In(text) || format[0] == 'd' && args[0].typ == profile.Int); ok {
			parts, args, format = append(parts, args[0]), args[1:], format[1:]
		}
	}
	if !ok || len(parts) < 2 || len(parts) > maxFormatParts {
		return val{}, false
	}
	return b.joined(parts), true
}

const maxFormatParts = 12

// substr serves a start within the string and a length that is not negative.
func (b *builder) substr(args []val) (val, bool) {
	if len(args) < 2 || len(args) > 3 || args[0].typ != profile.String || args[1].typ != profile.Int || args[len(args)-1].typ != profile.Int {
		return val{}, false
	}
	length, start := b.stringLen(args[0]), args[1].bits
	start = b.choose(b.test(lir.Lt, start, 0), b.binary(lir.Add, start, length), start)
	b.guard(hir.Test{Cond: lir.BelowEq, X: start, Y: length})
	n := b.binary(lir.Sub, length, start)
	if len(args) == 3 {
		want := args[2].bits
		want = b.choose(b.test(lir.Lt, want, 0), b.binary(lir.Add, want, n), want)
		b.guard(b.test(lir.Ge, want, 0))
		n = b.choose(hir.Test{Cond: lir.Lt, X: want, Y: n}, want, n)
	}
	return b.typed(b.allocating("substr", 0, func(e emitter, a operands) lir.Operand { return e.Substring(a[0], a[1], a[2]) }, args[0].bits, start, n), profile.String), true
}
