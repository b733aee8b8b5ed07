package bcmath

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/ext/bcmath/decimal"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

const numberClass = `BcMath\Number`

//php:class final readonly class BcMath\Number implements \Stringable
//php:member public string $value
//php:member public int $scale
//php:handlers numberHandlers
var numberHandlers = vm.Handlers{NoDynamic: true, Operate: operate, Compare: compareValues, Cast: cast}

// Clone shares the state, which never changes.
func (n *number) Clone(*vm.VM) any { return n }

// initialize sets the state and the two properties that show it.
func (n number) initialize(m *vm.VM, o *value.Object) {
	m.SetState(o, &n)
	m.Store(o.Slot(0), n.text(m).Value())
	m.Store(o.Slot(1), value.Int(n.scale))
}

func wrap(m *vm.VM, n number, err error) (*value.Object, error) {
	if err != nil {
		return nil, err
	}
	o := m.NewObject(numberClass)
	n.initialize(m, o)
	return o, nil
}

// numberIn reads a Number, an int or a well-formed string.
func numberIn(m *vm.VM, v value.Value) (n number, ok bool) {
	switch {
	case v.IsInt():
		return number{Number: decimal.FromInt(v.Int())}, true
	case v.IsString():
		n.Number, n.scale, ok = decimal.Parse(v.View())
	case v.IsObject():
		if state, isNumber := m.Lookup(v.Obj().State).(*number); isNumber {
			return *state, true
		}
	}
	return n, ok
}

// arguments reads $this and then the numbers that a method's scale follows.
func arguments(m *vm.VM, this *value.Object, scale vm.Opt[int64], values ...value.Value) (n [3]number, err error) {
	var ok bool
	if n[0], ok = numberIn(m, this.Value()); !ok {
		return n, m.Throw("Error", "Typed property %s::$value must not be accessed before initialization", numberClass)
	}
	for i, v := range values {
		if n[i+1], ok = numberIn(m, v); !ok {
			return n, m.ValueError(i+1, "is not well-formed")
		}
	}
	return n, scaleArg(m, len(values)+1, scale)
}

func cast(m *vm.VM, o *value.Object, to value.Tag) value.Value {
	if n, ok := numberIn(m, o.Value()); ok && to == value.TagBool {
		return value.Bool(n.Sign() != 0)
	}
	return value.Undef
}

// operand converts the other side of an operator as a parameter of type Number|string|int would.
func operand(m *vm.VM, v value.Value) (value.Value, bool) {
	if v.Is(value.TagFloat | value.TagBool) {
		v = m.CoerceScalar(value.TagInt, v, false)
	}
	return v, v.Is(value.TagInt|value.TagString) || m.InstanceOf(v, numberClass)
}

func operate(m *vm.VM, op bytecode.Op, a, b value.Value) (value.Value, bool) {
	var do operation
	switch op {
	case bytecode.Add:
		do = add
	case bytecode.Sub:
		do = subtract
	case bytecode.Mul:
		do = multiply
	case bytecode.Div:
		do = divide
	case bytecode.Mod:
		do = modulo
	case bytecode.Pow:
		do = power
	default:
		return value.Undef, false
	}
	var n [2]number
	for i, v := range [2]value.Value{a, b} {
		v, ok := operand(m, v)
		if !ok {
			return value.Undef, false
		}
		if n[i], ok = numberIn(m, v); !ok {
			_ = m.Throw("ValueError", "%s string operand cannot be converted to %s", [2]string{"Left", "Right"}[i], numberClass)
			return value.Undef, true
		}
	}
	r, err := do(m, n[0], n[1], vm.Opt[int64]{})
	o, _ := wrap(m, r, err)
	return vm.OrElse(o, value.TagObject, value.Undef), true
}

func compareValues(m *vm.VM, a, b value.Value) (int, bool) {
	if (a.Tag()|b.Tag())&(value.TagNull|value.TagBool) != 0 {
		return 0, false
	}
	var n [2]number
	for i, v := range [2]value.Value{a, b} {
		v, _ = operand(m, v)
		var ok bool
		if n[i], ok = numberIn(m, v); !ok {
			return vm.Uncomparable, true
		}
	}
	return n[0].Compare(n[1].Number), true
}

func initializeOnce(m *vm.VM, o *value.Object, n number) error {
	if o.State != 0 {
		return m.Throw("Error", "Cannot modify readonly property %s::$value", numberClass)
	}
	n.initialize(m, o)
	return nil
}

//php:method BcMath\Number public function __construct(string|int $num)
func construct(m *vm.VM, this *value.Object, v value.Value) error {
	n, ok := numberIn(m, v)
	if !ok {
		return m.ValueError(1, "is not well-formed")
	}
	return initializeOnce(m, this, n)
}

func method(m *vm.VM, op operation, this *value.Object, other value.Value, scale vm.Opt[int64]) (*value.Object, error) {
	n, err := arguments(m, this, scale, other)
	if err == nil {
		n[0], err = op(m, n[0], n[1], scale)
	}
	return wrap(m, n[0], err)
}

//php:method BcMath\Number public function add(\BcMath\Number|string|int $num, ?int $scale = null): \BcMath\Number
func addMethod(m *vm.VM, this *value.Object, other value.Value, scale vm.Opt[int64]) (*value.Object, error) {
	return method(m, add, this, other, scale)
}

//php:method BcMath\Number public function sub(\BcMath\Number|string|int $num, ?int $scale = null): \BcMath\Number
func subMethod(m *vm.VM, this *value.Object, other value.Value, scale vm.Opt[int64]) (*value.Object, error) {
	return method(m, subtract, this, other, scale)
}

//php:method BcMath\Number public function mul(\BcMath\Number|string|int $num, ?int $scale = null): \BcMath\Number
func mulMethod(m *vm.VM, this *value.Object, other value.Value, scale vm.Opt[int64]) (*value.Object, error) {
	return method(m, multiply, this, other, scale)
}

//php:method BcMath\Number public function div(\BcMath\Number|string|int $num, ?int $scale = null): \BcMath\Number
func divMethod(m *vm.VM, this *value.Object, other value.Value, scale vm.Opt[int64]) (*value.Object, error) {
	return method(m, divide, this, other, scale)
}

//php:method BcMath\Number public function mod(\BcMath\Number|string|int $num, ?int $scale = null): \BcMath\Number
func modMethod(m *vm.VM, this *value.Object, other value.Value, scale vm.Opt[int64]) (*value.Object, error) {
	return method(m, modulo, this, other, scale)
}

//php:method BcMath\Number public function pow(\BcMath\Number|string|int $exponent, ?int $scale = null): \BcMath\Number
func powMethod(m *vm.VM, this *value.Object, other value.Value, scale vm.Opt[int64]) (*value.Object, error) {
	return method(m, power, this, other, scale)
}

//php:method BcMath\Number public function divmod(\BcMath\Number|string|int $num, ?int $scale = null): array
func divmodMethod(m *vm.VM, this *value.Object, other value.Value, scale vm.Opt[int64]) (*value.Array, error) {
	n, err := arguments(m, this, scale, other)
	if err == nil {
		n[0], n[1], err = divideWhole(m, n[0], n[1], scale)
	}
	if err != nil {
		return nil, err
	}
	quotient, _ := wrap(m, n[0], nil)
	remainder, _ := wrap(m, n[1], nil)
	return m.NewList(quotient.Value(), remainder.Value()), nil
}

//php:method BcMath\Number public function powmod(\BcMath\Number|string|int $exponent, \BcMath\Number|string|int $modulus, ?int $scale = null): \BcMath\Number
func powmodMethod(m *vm.VM, this *value.Object, exponent, modulus value.Value, scale vm.Opt[int64]) (*value.Object, error) {
	n, err := arguments(m, this, scale, exponent, modulus)
	if err == nil {
		n[0], err = powerModulo(m, 0, n[0], n[1], n[2], scale)
	}
	return wrap(m, n[0], err)
}

//php:method BcMath\Number public function sqrt(?int $scale = null): \BcMath\Number
func sqrtMethod(m *vm.VM, this *value.Object, scale vm.Opt[int64]) (*value.Object, error) {
	n, err := arguments(m, this, scale)
	if err != nil {
		return nil, err
	} else if n[0].Sign() < 0 {
		return nil, m.Throw("ValueError", "Base number must be greater than or equal to 0")
	}
	return wrap(m, squareRoot(m, n[0], scale), nil)
}

func rounded(m *vm.VM, this *value.Object, precision int64, mode decimal.Rounding) (*value.Object, error) {
	n, err := arguments(m, this, vm.Opt[int64]{})
	if err == nil {
		n[0], err = round(m, 1, n[0], precision, mode)
	}
	return wrap(m, n[0], err)
}

//php:method BcMath\Number public function floor(): \BcMath\Number
func floorMethod(m *vm.VM, this *value.Object) (*value.Object, error) {
	return rounded(m, this, 0, decimal.NegativeInfinity)
}

//php:method BcMath\Number public function ceil(): \BcMath\Number
func ceilMethod(m *vm.VM, this *value.Object) (*value.Object, error) {
	return rounded(m, this, 0, decimal.PositiveInfinity)
}

//php:method BcMath\Number public function round(int $precision = 0, \RoundingMode $mode = \RoundingMode::HalfAwayFromZero): \BcMath\Number
func roundMethod(m *vm.VM, this *value.Object, precision int64, mode *value.Object) (*value.Object, error) {
	return rounded(m, this, precision, roundingOf(mode))
}

//php:method BcMath\Number public function compare(\BcMath\Number|string|int $num, ?int $scale = null): int
func compareMethod(m *vm.VM, this *value.Object, other value.Value, scale vm.Opt[int64]) (int, error) {
	n, err := arguments(m, this, scale, other)
	if err != nil {
		return 0, err
	}
	return compare(n[0], n[1], scale), nil
}

//php:method BcMath\Number public function __toString(): string
func toString(m *vm.VM, this *value.Object) value.Value {
	return m.ReadProperty(this, value.Intern("value"), nil, bytecode.Plain)
}

//php:method BcMath\Number public function __serialize(): array
func serialize(m *vm.VM, this *value.Object) *value.Array {
	data := m.NewMap(1)
	if text := toString(m, this); text.IsString() {
		m.SetStr(data, "value", text)
	}
	return data
}

//php:method BcMath\Number public function __unserialize(array $data): void
func unserialize(m *vm.VM, this *value.Object, data *value.Array) error {
	if text := data.GetStr("value"); text.IsString() && text.View() != "" {
		if n, ok := numberIn(m, text); ok {
			return initializeOnce(m, this, n)
		}
	}
	return m.Throw("Exception", "Invalid serialization data for %s object", numberClass)
}
