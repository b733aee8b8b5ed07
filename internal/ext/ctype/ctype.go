// Package ctype tests the bytes of a string against the character classes of the C locale.
//
//php:extension ctype
package ctype

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// class has a bit for each ASCII character.
type class struct{ low, high uint64 }

const (
	digits   = 0x3FF << '0'
	uppers   = (1<<26 - 1) << ('A' - 64)
	lowers   = uppers << 32
	controls = 1<<32 - 1
	blank    = 1 << ' '
	del      = 1 << 63
	every    = 1<<64 - 1
)

func (c class) has(b byte) bool {
	word := c.low
	if b >= 64 {
		word = c.high
	}
	return b < 128 && word>>(b&63)&1 != 0
}

func (c class) test(m *vm.VM, text value.Value) bool {
	if !text.IsString() {
		return c.testOther(m, text)
	}
	for _, b := range text.Str().Bytes() {
		if !c.has(b) {
			return false
		}
	}
	return text.Str().Len() > 0
}

// testOther takes a small int for a byte, and any other for its decimal form.
func (c class) testOther(m *vm.VM, v value.Value) bool {
	m.Deprecate("Argument of type %s will be interpreted as string in the future", vm.TypeName(v))
	switch {
	case !v.IsInt():
		return false
	case v.Int() >= -128 && v.Int() <= 255:
		return c.has(byte(v.Int()))
	}
	return c.has('0') && (v.Int() > 0 || c.has('-'))
}

//php:func ctype_alnum(mixed $text): bool
//php:pure
func alnum(m *vm.VM, text value.Value) bool { return class{digits, uppers | lowers}.test(m, text) }

//php:func ctype_alpha(mixed $text): bool
//php:pure
func alpha(m *vm.VM, text value.Value) bool { return class{0, uppers | lowers}.test(m, text) }

//php:func ctype_cntrl(mixed $text): bool
//php:pure
func cntrl(m *vm.VM, text value.Value) bool { return class{controls, del}.test(m, text) }

//php:func ctype_digit(mixed $text): bool
//php:pure
func digit(m *vm.VM, text value.Value) bool { return class{digits, 0}.test(m, text) }

//php:func ctype_lower(mixed $text): bool
//php:pure
func lower(m *vm.VM, text value.Value) bool { return class{0, lowers}.test(m, text) }

//php:func ctype_graph(mixed $text): bool
//php:pure
func graph(m *vm.VM, text value.Value) bool {
	return class{every &^ (controls | blank), every &^ del}.test(m, text)
}

//php:func ctype_print(mixed $text): bool
//php:pure
func printable(m *vm.VM, text value.Value) bool {
	return class{every &^ controls, every &^ del}.test(m, text)
}

//php:func ctype_punct(mixed $text): bool
//php:pure
func punct(m *vm.VM, text value.Value) bool {
	return class{every &^ (controls | blank | digits), every &^ (del | uppers | lowers)}.test(m, text)
}

//php:func ctype_space(mixed $text): bool
//php:pure
func space(m *vm.VM, text value.Value) bool { return class{blank | 0x1F<<'\t', 0}.test(m, text) }

//php:func ctype_upper(mixed $text): bool
//php:pure
func upper(m *vm.VM, text value.Value) bool { return class{0, uppers}.test(m, text) }

//php:func ctype_xdigit(mixed $text): bool
//php:pure
func xdigit(m *vm.VM, text value.Value) bool { return class{digits, 0x7E<<32 | 0x7E}.test(m, text) }
