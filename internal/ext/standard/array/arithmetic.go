package array

import (
	"math"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func array_sum(array $array): int|float
func arraySum(m *vm.VM, a *value.Array) value.Value {
	var ints int64
	pos, end := 0, a.End()
	for slots := a.Slots(); pos < end; pos++ {
		if v := *slots.At(pos); v.IsInt() {
			sum := ints + v.Int()
			if (sum^ints)&(sum^v.Int()) < 0 {
				break
			}
			ints = sum
		} else if !v.IsUndef() {
			break
		}
	}
	total := value.Int(ints)
	for ; pos < end && m.Exception() == nil; pos++ {
		if v := a.SlotAt(pos).Deref(); total.IsFloat() && v.Is(value.TagNumber) {
			total = value.Float(total.Float() + v.Number())
		} else if !v.IsUndef() {
			total = accumulate(m, bytecode.Add, "Addition", total, v)
		}
	}
	return total
}

//php:func array_product(array $array): int|float
func arrayProduct(m *vm.VM, a *value.Array) value.Value {
	total := value.Int(1)
	for v := range a.Values() {
		if total = accumulate(m, bytecode.Mul, "Multiplication", total, v); m.Exception() != nil {
			break
		}
	}
	return total
}

// accumulate applies op, but warns where the operator would throw.
func accumulate(m *vm.VM, op bytecode.Op, name string, total, v value.Value) value.Value {
	m.CheckTime()
	operand, supported := v, true
	switch v.Tag() {
	case value.TagArray:
		operand, supported = value.Undef, false
	case value.TagObject:
		operand = value.Undef
		if cast := vm.ClassOf(v.Obj()).Handlers.Cast; cast != nil {
			operand = cast(m, v.Obj(), value.TagNumber)
		}
		supported = operand.Is(value.TagNumber)
	case value.TagResource:
		operand, supported = value.Int(v.Res().ID), false
	case value.TagString:
		if _, kind := value.ParseNumber(v.View()); kind == value.NotNumeric {
			operand, supported = value.Int(0), false
		}
	}
	if !supported {
		m.Warn("%s is not supported on type %s", name, vm.TypeName(v))
	}
	if operand.IsUndef() {
		return total
	}
	return m.Binary(op, total, operand)
}

//php:func min(mixed $value, mixed ...$values): mixed
//php:pure
//php:returns least($value, $values)
func minimum(m *vm.VM, first value.Value, rest []value.Value) (value.Value, error) {
	return extreme(m, first, rest, -1)
}

//php:func max(mixed $value, mixed ...$values): mixed
//php:pure
//php:returns greatest($value, $values)
func maximum(m *vm.VM, first value.Value, rest []value.Value) (value.Value, error) {
	return extreme(m, first, rest, 1)
}

// extreme gives the greatest value if sign is 1, or the least if it is -1.
func extreme(m *vm.VM, best value.Value, rest []value.Value, sign int) (value.Value, error) {
	if len(rest) == 0 {
		return extremeElement(m, best, sign)
	}
	if len(rest) == 1 && !(best.IsInt() && rest[0].IsInt()) && m.Frame().Flags&vm.Dynamic == 0 {
		// PHP's direct calls with two arguments break ties and treat NAN in their own way.
		second := m.Compare(best, rest[0]) >= 0 != (sign > 0)
		if best.Is(value.TagNumber) && rest[0].Is(value.TagNumber) && (math.IsNaN(best.Number()) || math.IsNaN(rest[0].Number())) {
			second = true
		}
		if second {
			best = rest[0]
		}
		return best.Retain(), nil
	}
	for _, v := range rest {
		var better bool
		switch {
		case v.IsInt() && best.IsInt():
			better = v.Int() > best.Int() == (sign > 0)
		case sign > 0 && v.Is(value.TagNumber) && best.Is(value.TagNumber):
			better = m.Compare(best, v) < 0
		default:
			better = m.Compare(v, best)*sign > 0
		}
		if better {
			best = v
		}
	}
	return best.Retain(), nil
}

func extremeElement(m *vm.VM, v value.Value, sign int) (value.Value, error) {
	if !v.IsArray() {
		return value.Undef, m.TypeError(1, "array", v)
	}
	a := v.Arr()
	if a.Len() == 0 {
		return value.Undef, m.ValueError(1, "must contain at least one element")
	}
	pos, end := a.Seek(0), a.End()
	best := *a.SlotAt(pos)
	if pos++; best.IsInt() {
		best, pos = extremeInt(a, pos, best.Int(), sign)
	}
	for ; pos < end; pos++ {
		if v := *a.SlotAt(pos); !v.IsUndef() && compareRegular(m, best, v)*sign < 0 {
			best = v
		}
	}
	return best.Deref().Retain(), nil
}

// extremeInt goes on from pos while the elements are ints, and gives where it stopped.
func extremeInt(a *value.Array, pos int, best int64, sign int) (value.Value, int) {
	flip := int64(sign) >> 1 // with all bits flipped, the least is the greatest
	best ^= flip
	for end, slots := a.End(), a.Slots(); pos < end && slots.At(pos).IsInt(); pos++ {
		best = max(best, slots.At(pos).Int()^flip)
	}
	return value.Int(best ^ flip), pos
}
