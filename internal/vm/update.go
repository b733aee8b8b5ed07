package vm

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Compound assignment, ++ and --.

func isStep(op bytecode.Op) bool { return op >= bytecode.PreInc && op <= bytecode.PostDec }

func isIncrement(op bytecode.Op) bool { return op == bytecode.PreInc || op == bytecode.PostInc }

func isPostfix(op bytecode.Op) bool { return op == bytecode.PostInc || op == bytecode.PostDec }

func stepVerb(op bytecode.Op) string {
	if isIncrement(op) {
		return "increment"
	}
	return "decrement"
}

// quietUpdate reports whether the operation is sure to run no PHP code.
func quietUpdate(op bytecode.Op, current, operand Value) bool {
	switch {
	case isStep(op):
		return current.Is(value.TagNumber) || current.IsNull() && isIncrement(op)
	case op == bytecode.Concat:
		return current.Is(value.TagString|value.TagInt|value.TagNull) && operand.Is(value.TagString|value.TagInt)
	case op <= bytecode.Mul:
		return current.Is(value.TagNumber|value.TagNull) && operand.Is(value.TagNumber)
	}
	return false
}

// operate gives the new value for an update of current, owned, or Undef.
func (vm *VM) operate(op bytecode.Op, current, operand Value) Value {
	if isStep(op) {
		return vm.step(current, op)
	}
	return vm.Binary(op, current, operand)
}

// update applies op to the value in a slot, which must outlive any PHP code that
// runs meanwhile. The slot belongs to the property p, if that is not nil. The
// expression's result is owned, or Undef if it threw.
func (vm *VM) update(slot *Value, p *Property, op bytecode.Op, operand Value, strict bool) Value {
	switch target := slot.Target(); {
	case op == bytecode.Concat && target.IsString():
		text := vm.ToString(operand)
		defer vm.ReleaseString(text)
		if vm.exception != nil {
			return value.Undef
		}
		if target = slot.Target(); target.IsString() {
			*target = vm.AppendString(target.Str(), text.View()).Value()
			return target.Retain()
		}
		operand = text.Value()
	case op == bytecode.Add && target.IsArray() && operand.IsArray():
		vm.addMissing(target, operand.Arr())
		return target.Retain()
	}
	old := orNull(slot.Deref()).Retain()
	defer vm.Release(old)
	next := vm.operate(op, old, operand)
	if next.IsUndef() || isStep(op) && old.IsInt() && next.IsFloat() && !vm.mayOverflow(slot, p, op) {
		return value.Undef
	}
	if p != nil && !slot.IsRef() && !vm.checkProperty(p, &next, strict) {
		vm.Release(next)
		return value.Undef
	}
	stored, replaced := vm.assign(slot, next, strict)
	if isPostfix(op) && !stored.IsUndef() {
		stored = old
	}
	stored.Retain()
	vm.Release(replaced)
	return stored
}

// mayOverflow throws if the slot's type forbids that ++ or -- leaves the ints.
func (vm *VM) mayOverflow(slot *Value, p *Property, op bytecode.Op) bool {
	holders, subject := refTypes{p}, "property"
	if slot.IsRef() {
		holders, subject = vm.typesOf(slot.Ref()), "a reference held by property"
	}
	i := slices.IndexFunc(holders, func(p *Property) bool { return p != nil && p.Check != nil && p.Check.Tags&value.TagFloat == 0 })
	if i < 0 {
		return true
	}
	bound := "minimal"
	if isIncrement(op) {
		bound = "maximal"
	}
	vm.failType("Cannot %s %s %s of type %s past its %s value", stepVerb(op), subject, holders[i].FullName(), holders[i].Check.Decl, bound)
	return false
}

// step gives v after ++ or --.
func (vm *VM) step(v Value, op bytecode.Op) Value {
	arith, capital := bytecode.Sub, "Decrement"
	if isIncrement(op) {
		arith, capital = bytecode.Add, "Increment"
	}
	switch {
	case v.Is(value.TagNumber), v.IsNull() && isIncrement(op):
		return vm.Binary(arith, v, value.Int(1))
	case v.Is(value.TagNull | value.TagBool):
		vm.Raise(EWarning, "%s on type %s has no effect, this will change in the next major version of PHP", capital, v.TypeName())
		return v
	case v.IsString():
		if n, kind := value.ParseNumber(v.View()); kind == value.WhollyNumeric {
			return vm.step(n, op)
		}
		return vm.stepText(v, op)
	case v.IsObject():
		if result, done := vm.nonNumeric(arith, v, value.Int(1)); done {
			return result
		}
		if n := vm.castObject(v.Obj(), value.TagNumber); !n.IsUndef() {
			return vm.step(n, op)
		}
	}
	vm.failType("Cannot %s %s", stepVerb(op), TypeName(v))
	return value.Undef
}

func (vm *VM) stepText(v Value, op bytecode.Op) Value {
	var next Value
	switch {
	case isIncrement(op):
		vm.Raise(EDeprecated, "Increment on non-numeric string is deprecated, use str_increment() instead")
		next = vm.Str(NextText(v.View()))
	case v.Str().Len() == 0:
		vm.Raise(EDeprecated, "Decrement on empty string is deprecated as non-numeric")
		next = value.Int(-1)
	default:
		vm.Raise(EDeprecated, "Decrement on non-numeric string has no effect and is deprecated")
		next = v.Retain()
	}
	return vm.Finish(next, vm.Err())
}

// NextText increments letters and digits like an odometer: "Az" gives "Ba".
func NextText(s string) string {
	text := []byte(s)
	carry := byte('1')
	for i := len(text) - 1; i >= 0; i-- {
		switch c := text[i]; {
		case c == 'z', c == 'Z':
			text[i] -= 'z' - 'a'
			carry = text[i]
		case c == '9':
			text[i], carry = '0', '1'
		case c|0x20-'a' < 26 || c-'0' < 10:
			text[i]++
			fallthrough
		default:
			return string(text)
		}
	}
	return string(carry) + string(text)
}
