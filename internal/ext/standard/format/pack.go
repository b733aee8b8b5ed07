package format

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// layout says how pack stores a number. Every supported machine is little-endian.
type layout struct {
	size                     int // zero for codes that are not numbers
	bigEndian, signed, float bool
}

var layouts = [256]layout{
	'c': {size: 1, signed: true}, 'C': {size: 1},
	's': {size: 2, signed: true}, 'S': {size: 2}, 'v': {size: 2}, 'n': {size: 2, bigEndian: true},
	'i': {size: 4, signed: true}, 'I': {size: 4},
	'l': {size: 4, signed: true}, 'L': {size: 4}, 'V': {size: 4}, 'N': {size: 4, bigEndian: true},
	'q': {size: 8}, 'Q': {size: 8}, 'P': {size: 8}, 'J': {size: 8, bigEndian: true},
	'f': {size: 4, float: true}, 'g': {size: 4, float: true}, 'G': {size: 4, float: true, bigEndian: true},
	'd': {size: 8, float: true}, 'e': {size: 8, float: true}, 'E': {size: 8, float: true, bigEndian: true},
}

func (l layout) swap(u uint64) uint64 {
	if l.bigEndian {
		return bits.ReverseBytes64(u) >> (64 - 8*l.size)
	}
	return u
}

func (l layout) encode(m *vm.VM, out *value.Builder, v value.Value) {
	var u uint64
	switch {
	case !l.float:
		u = uint64(m.ToInt(v))
	case l.size == 4:
		u = uint64(math.Float32bits(float32(m.ToFloat(v))))
	default:
		u = math.Float64bits(m.ToFloat(v))
	}
	binary.LittleEndian.PutUint64(out.Extend(8), l.swap(u))
	out.Truncate(out.Len() - 8 + l.size)
}

func (l layout) decode(data string) value.Value {
	var u uint64
	switch b := value.BytesOf(data); l.size {
	case 1:
		u = uint64(b[0])
	case 2:
		u = uint64(binary.LittleEndian.Uint16(b))
	case 4:
		u = uint64(binary.LittleEndian.Uint32(b))
	default:
		u = binary.LittleEndian.Uint64(b)
	}
	switch u = l.swap(u); {
	case l.signed:
		shift := 64 - 8*l.size
		return value.Int(int64(u) << shift >> shift)
	case !l.float:
		return value.Int(int64(u))
	case l.size == 4:
		return value.Float(float64(math.Float32frombits(uint32(u))))
	}
	return value.Float(math.Float64frombits(u))
}

const star = -1

// readCount reads the repeat count after a code.
func readCount(format string, pos int) (count, end int) {
	switch {
	case pos == len(format):
	case format[pos] == '*':
		return star, pos + 1
	case isDigit(format[pos]):
		return readNumber(format, pos)
	}
	return 1, pos
}

// checkPack finds the faults of a format before anything is converted.
func checkPack(m *vm.VM, format string, args int) error {
	for pos := 0; pos < len(format); {
		code, name := format[pos], format[pos:pos+1]
		var count int
		count, pos = readCount(format, pos+1)
		switch code {
		case 'x', 'X', '@':
			if count == star {
				m.Warn("Type %s: '*' ignored", name)
			}
		case 'a', 'A', 'Z', 'h', 'H':
			if args--; args < 0 {
				return m.Throw("ValueError", "Type %s: not enough arguments", name)
			}
		default:
			if layouts[code].size == 0 {
				return m.Throw("ValueError", "Type %s: unknown format code", name)
			}
			if count == star {
				count = args
			}
			if args -= count; args < 0 {
				return m.Throw("ValueError", "Type %s: too few arguments", name)
			}
		}
		if count > math.MaxInt32 {
			return m.Throw("ValueError", "Type %s: integer overflow in format string", name)
		}
	}
	if args > 0 {
		m.Warn("%d arguments unused", args)
	}
	return nil
}

//php:func pack(string $format, mixed ...$values): string
//php:pure
func pack(m *vm.VM, format string, args []value.Value) (*value.String, error) {
	if err := checkPack(m, format, len(args)); err != nil {
		return nil, err
	}
	out := m.NewBuilder(0)
	for pos := 0; pos < len(format); {
		code := format[pos]
		var count int
		count, pos = readCount(format, pos+1)
		switch code {
		case 'x', 'X', '@':
			packMove(m, &out, code, max(count, -count))
		case 'a', 'A', 'Z', 'h', 'H':
			text := m.ToString(args[0])
			if args = args[1:]; code|0x20 == 'h' {
				packHex(m, &out, code, count, text.View())
			} else {
				packText(&out, code, count, text.View())
			}
			m.ReleaseString(text)
		default:
			if count == star {
				count = len(args)
			}
			for _, v := range args[:count] {
				layouts[code].encode(m, &out, v)
			}
			args = args[count:]
		}
	}
	return out.Finish(), nil
}

func packMove(m *vm.VM, out *value.Builder, code byte, to int) {
	switch code {
	case 'x':
		to += out.Len()
	case 'X':
		if to = out.Len() - to; to < 0 {
			m.Warn("Type X: outside of string")
			to = 0
		}
	}
	if to > out.Len() {
		clear(out.Extend(to - out.Len()))
	}
	out.Truncate(to)
}

func packText(out *value.Builder, code byte, count int, text string) {
	var pad byte
	terminator := 0
	switch code {
	case 'A':
		pad = ' '
	case 'Z':
		terminator = 1
	}
	if count == star {
		count = len(text) + terminator
	}
	field := out.Extend(count)
	fill(field[copy(field[:max(0, count-terminator)], text):], pad)
}

// nibbleShift locates hex digit i in its byte: H has the high half first.
func nibbleShift(code byte, i int) int {
	if code == 'H' {
		i++
	}
	return i & 1 * 4
}

func packHex(m *vm.VM, out *value.Builder, code byte, count int, text string) {
	if count > len(text) {
		m.Warn("Type %c: not enough characters in string", code)
	}
	if count == star || count > len(text) {
		count = len(text)
	}
	field := out.Extend((count + 1) / 2)
	clear(field)
	for i := range count {
		digit := digitValue(text[i])
		if digit > 15 {
			m.Warn("Type %c: illegal hex digit %s", code, text[i:i+1])
			continue
		}
		field[i/2] |= byte(digit << nibbleShift(code, i))
	}
}
