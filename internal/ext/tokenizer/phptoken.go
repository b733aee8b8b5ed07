package tokenizer

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class PhpToken implements Stringable
//php:member public int $id
//php:member public string $text
//php:member public int $line
//php:member public int $pos

// The slots of a PhpToken's properties.
const (
	idSlot = iota
	textSlot
	lineSlot
	posSlot
)

// fill sets a token's properties to the values, which it takes.
func fill(m *vm.VM, o *value.Object, values ...value.Value) {
	for slot, v := range values {
		m.Store(o.Slot(slot).Target(), v)
	}
}

//php:method PhpToken public static function tokenize(string $code, int $flags = 0): array
func phpTokenTokenize(m *vm.VM, code string, flags int64) (*value.Array, error) {
	class := m.Frame().CalledClass()
	if class.Flags.Has(bytecode.Abstract) {
		return nil, m.Throw("Error", "Cannot instantiate abstract class %s", class.DisplayName())
	}
	return tokenize(m, code, flags, func(t token) (value.Value, error) {
		o, err := m.Instantiate(class)
		if err != nil {
			return value.Undef, err
		}
		fill(m, o, value.Int(t.kind), m.Str(t.text), value.Int(t.line), value.Int(t.offset))
		return o.Value(), nil
	})
}

//php:method PhpToken final public function __construct(int $id, string $text, int $line = -1, int $pos = -1)
func phpTokenConstruct(m *vm.VM, this *value.Object, id int64, text *value.String, line, pos int64) {
	fill(m, this, value.Int(id), text.Retain().Value(), value.Int(line), value.Int(pos))
}

// property lends the id or the text.
func property(m *vm.VM, this *value.Object, slot int) (value.Value, error) {
	v := *this.Slot(slot)
	if !v.Exists() {
		name := [...]string{idSlot: "id", textSlot: "text"}[slot]
		return value.Undef, m.Throw("Error", "Typed property PhpToken::$%s must not be accessed before initialization", name)
	}
	return v.Deref(), nil
}

// matches compares an int with the token's id, or a string with its text.
func matches(m *vm.VM, this *value.Object, kind value.Value) (bool, error) {
	slot := textSlot
	if kind.IsInt() {
		slot = idSlot
	}
	v, err := property(m, this, slot)
	return err == nil && m.Identical(v, kind), err
}

//php:method PhpToken public function is($kind): bool
func phpTokenIs(m *vm.VM, this *value.Object, kind value.Value) (bool, error) {
	const single = value.TagInt | value.TagString
	if kind.Is(single) {
		return matches(m, this, kind)
	}
	if !kind.IsArray() {
		return false, m.TypeError(1, "string|int|array", kind)
	}
	for element := range kind.Arr().Values() {
		if !element.Is(single) {
			return false, m.ArgError("TypeError", 1, "must only have elements of type string|int, %s given", vm.ValueName(element))
		}
		if found, err := matches(m, this, element); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

//php:method PhpToken public function isIgnorable(): bool
func phpTokenIsIgnorable(m *vm.VM, this *value.Object) (bool, error) {
	id, err := property(m, this, idSlot)
	return isIgnorable(id.Int()), err
}

//php:method PhpToken public function getTokenName(): ?string
func phpTokenGetTokenName(m *vm.VM, this *value.Object) (*value.String, error) {
	id, err := property(m, this, idSlot)
	if err != nil {
		return nil, err
	}
	if id.Int() < 256 {
		return value.Char(byte(id.Int())), nil
	}
	if name := nameOf(id.Int()); name != "" {
		return m.NewString(name), nil
	}
	return nil, nil
}

//php:method PhpToken public function __toString(): string
func phpTokenToString(m *vm.VM, this *value.Object) (value.Value, error) {
	text, err := property(m, this, textSlot)
	return text.Retain(), err
}
