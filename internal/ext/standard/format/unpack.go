package format

import (
	"math"
	"strconv"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

type unpacker struct {
	m      *vm.VM
	data   string
	pos    int
	result *value.Array
}

//php:func unpack(string $format, string $string, int $offset = 0): array|false
//php:pure
func unpack(m *vm.VM, format, data string, offset int64) (*value.Array, error) {
	if offset < 0 || offset > int64(len(data)) {
		return nil, m.ValueError(3, "must be contained in argument #2 ($data)")
	}
	u := unpacker{m: m, data: data[offset:]}
	if _, end := readCount(format, min(1, len(format))); end < len(format) && format[end] != '/' {
		u.result = m.NewMap(4) // the first field has a name
	} else {
		u.result = m.NewArray(4)
	}
	for format != "" {
		code := format[0]
		count, end := readCount(format, 1)
		cut := end
		for cut < len(format) && format[cut] != '/' { // names are too short for a call to pay
			cut++
		}
		name := format[end:cut]
		format = format[min(cut+1, len(format)):]
		if !u.field(code, count, name[:min(len(name), 200)]) {
			m.ReleaseArray(u.result)
			return nil, m.Err()
		}
	}
	return u.result, nil
}

func (u *unpacker) field(code byte, count int, name string) bool {
	if count > math.MaxInt32 {
		u.m.Warn("Type %c: integer overflow", code)
		return false
	}
	size := layouts[code].size
	switch code {
	case 'X', '@':
		u.move(code, count)
		return true
	case 'a', 'A', 'Z', 'h', 'H':
		return u.text(code, count, name)
	case 'x':
		size = 1
	}
	if size == 0 {
		_ = u.m.Throw("ValueError", "Invalid format type %s", string([]byte{code}))
		return false
	}
	numbered := count != 1
	if count == star {
		count = (len(u.data) - u.pos) / size
	}
	i := 0
	if name == "" && code != 'x' && count > 1 && len(u.data)-u.pos >= 2*size && u.result.End() == 0 && u.result.Packed() {
		fitting := min(count, (len(u.data)-u.pos)/size)
		u.m.Grow(u.result, fitting+1)
		u.m.NewSlot(u.result, value.Int(1))
		u.m.ExtendList(u.result, fitting-1)
		layouts[code].decodeAll(u.result, u.data[u.pos:])
		i, u.pos = fitting, u.pos+fitting*size
	}
	for ; i < count; i++ {
		if size > len(u.data)-u.pos && !u.has(code, size) {
			return false
		}
		if code != 'x' {
			u.store(name, numbered, i+1, layouts[code].decode(u.data[u.pos:]))
		}
		u.pos += size
	}
	return true
}

func (u *unpacker) has(code byte, size int) bool {
	left := len(u.data) - u.pos
	if size > left {
		verb := "were"
		if left == 1 {
			verb = "was"
		}
		u.m.Warn("Type %c: not enough input values, need %d values but only %d %s provided", code, size, left, verb)
	}
	return size <= left
}

func (u *unpacker) store(name string, numbered bool, n int, v value.Value) {
	switch {
	case name == "":
		u.m.SetInt(u.result, int64(n), v)
	case numbered:
		var buf [220]byte
		u.m.SetStr(u.result, value.ViewBytes(strconv.AppendInt(append(buf[:0], name...), int64(n), 10)), v)
	default:
		u.m.SetStr(u.result, name, v)
	}
}

func (u *unpacker) move(code byte, count int) {
	switch {
	case code == 'X' && count == star:
		u.m.Warn("Type X: '*' ignored")
		u.pos = max(u.pos-1, 0)
	case code == 'X':
		u.pos = max(u.pos-count, 0)
	case count == star:
		u.m.Warn("Type @: outside of string")
		u.pos = 0
	case count > len(u.data):
		u.m.Warn("Type @: outside of string")
	case count > 0: // PHP ignores @0
		u.pos = count
	}
}

func (u *unpacker) text(code byte, count int, name string) bool {
	size, hex := count, code|0x20 == 'h'
	switch {
	case count == star:
		size = len(u.data) - u.pos
		count = 2 * size
	case hex:
		size = (count + 1) / 2
	}
	if !u.has(code, size) {
		return false
	}
	text := u.data[u.pos : u.pos+size]
	u.pos += size
	switch {
	case hex:
		s := u.m.AllocString(count)
		for i, out := 0, s.Bytes(); i < count; i++ {
			out[i] = lowerHex[text[i/2]>>nibbleShift(code, i)&15]
		}
		u.store(name, false, 1, s.Value())
		return true
	case code == 'A':
		text = strings.TrimRight(text, "\x00 \t\r\n")
	case code == 'Z':
		text = untilNUL(text)
	}
	u.store(name, false, 1, u.m.Str(text))
	return true
}

// decodeAll fills a list from its position 1 on.
func (l layout) decodeAll(list *value.Array, data string) {
	slots := list.Slots()
	for pos := range list.End() - 1 {
		if l.size == 1 && !l.signed {
			*slots.At(pos + 1) = value.Int(data[pos])
		} else {
			*slots.At(pos + 1) = l.decode(data[pos*l.size:])
		}
	}
}
