package math

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/tusker-php/tusker/internal/libm"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// parseBase skips bytes that are no digits, and goes on in floats after an overflow.
func parseBase(m *vm.VM, s string, base int64) value.Value {
	if s != "" && (s[0] <= ' ' || s[len(s)-1] <= ' ') {
		s = strings.Trim(s, " \t\n\v\f\r")
	}
	if len(s) >= 2 && s[0] == '0' {
		if c := s[1] | 0x20; base == 16 && c == 'x' || base == 8 && c == 'o' || base == 2 && c == 'b' {
			s = s[2:]
		}
	}
	n, invalid := value.Int(0), false
	for i := range len(s) {
		digit := base
		if c := s[i]; c-'0' <= 9 {
			digit = int64(c - '0')
		} else if c|0x20-'a' < 26 {
			digit = int64(c|0x20-'a') + 10
		}
		switch {
		case digit >= base:
			invalid = true
		case n.IsInt() && (n.Int() < 1<<56 || n.Int() <= (math.MaxInt64-digit)/base):
			n = value.Int(n.Int()*base + digit)
		default:
			n = value.Float(float64(n.Number()*float64(base)) + float64(digit))
		}
	}
	if invalid {
		m.Raise(vm.EDeprecated, "Invalid characters passed for attempted conversion, these have been ignored")
	}
	return n
}

func formatBase(m *vm.VM, n int64, base int) *value.String {
	if base&(base-1) != 0 {
		var buf [64]byte
		return m.NewString(value.ViewBytes(strconv.AppendUint(buf[:0], uint64(n), base)))
	}
	width := uint8(bits.TrailingZeros(uint(base)))
	inverse := [8]int{1: 1024, 512, 342, 256, 205}[width&7] // of width, in 1024ths: a division would take a third of the time
	s := m.AllocString((bits.Len64(uint64(n)|1) + int(width) - 1) * inverse >> 10)
	for text, u := s.Bytes(), uint64(n); len(text) > 0; text, u = text[:len(text)-1], u>>(width&7) {
		text[len(text)-1] = "0123456789abcdefghijklmnopqrstuv"[u&uint64(base-1)&31]
	}
	return s
}

//php:func base_convert(string $num, int $from_base, int $to_base): string
//php:pure
func baseConvert(m *vm.VM, s string, from, to int64) (*value.String, error) {
	for i, base := range [...]int64{from, to} {
		if base < 2 || base > 36 {
			return nil, m.ValueError(i+2, "must be between 2 and 36 (inclusive)")
		}
	}
	n := parseBase(m, s, from)
	if n.IsInt() {
		return formatBase(m, n.Int(), int(to)), nil
	}
	if isInfinite(n.Float()) {
		return nil, m.Throw("ValueError", "An infinite value cannot be converted to base %d", to)
	}
	var digits []byte
	for f := n.Float(); f >= 1; f = math.Floor(f / float64(to)) {
		digits = strconv.AppendInt(digits, int64(libm.Mod(f, float64(to))), int(to))
	}
	slices.Reverse(digits)
	return m.NewString(value.ViewBytes(digits)), nil
}

//php:func bindec(string $binary_string): int|float
//php:pure
func bindec(m *vm.VM, s string) value.Value { return parseBase(m, s, 2) }

//php:func decbin(int $num): string
//php:pure
//php:quiet
func decbin(m *vm.VM, n int64) *value.String { return formatBase(m, n, 2) }

//php:func octdec(string $octal_string): int|float
//php:pure
func octdec(m *vm.VM, s string) value.Value { return parseBase(m, s, 8) }

//php:func decoct(int $num): string
//php:pure
//php:quiet
func decoct(m *vm.VM, n int64) *value.String { return formatBase(m, n, 8) }

//php:func hexdec(string $hex_string): int|float
//php:pure
func hexdec(m *vm.VM, s string) value.Value { return parseBase(m, s, 16) }

//php:func dechex(int $num): string
//php:pure
//php:quiet
func dechex(m *vm.VM, n int64) *value.String {
	if n>>32 != 0 {
		return formatBase(m, n, 16)
	}
	const ones = 0x01010101_01010101
	x := uint64(n) // each of its eight digits moves to a byte of its own
	x = (x | x<<16) & 0x0000ffff_0000ffff
	x = (x | x<<8) & 0x00ff00ff_00ff00ff
	x = (x | x<<4) & (0x0f * ones)
	x += '0'*ones + (x+6*ones)>>4&ones*('a'-'9'-1)
	s, count := m.AllocString(8), (bits.Len32(uint32(n)|1)+3)/4
	binary.BigEndian.PutUint64(s.Bytes(), x<<(64-8*count))
	s.Truncate(count)
	return s
}
