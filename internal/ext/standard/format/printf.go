// Package format holds the functions that follow a format string: the printf
// family, sscanf, pack and unpack.
//
//php:extension standard
package format

import (
	"math"
	"strconv"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func sprintf(string $format, mixed ...$values): string
func sprintf(m *vm.VM, format string, args []value.Value) (*value.String, error) {
	return Sprintf(m, format, args, 1)
}

//php:func printf(string $format, mixed ...$values): int
func printf(m *vm.VM, format string, args []value.Value) (int, error) {
	s, err := Sprintf(m, format, args, 1)
	return echo(m, s), err
}

//php:func vprintf(string $format, array $values): int
func vprintf(m *vm.VM, format string, args *value.Array) (int, error) {
	s, err := Vsprintf(m, format, args)
	return echo(m, s), err
}

// echo takes s, which may be nil, and gives its length.
func echo(m *vm.VM, s *value.String) int {
	if s == nil {
		return 0
	}
	n := s.Len()
	m.Echo(s.View())
	m.ReleaseString(s)
	return n
}

// Sprintf formats args. Leading is how many arguments of the running builtin
// come before them, for the error about too few.
func Sprintf(m *vm.VM, format string, args []value.Value, leading int) (*value.String, error) {
	var p printer
	p.m, p.format, p.args = m, format, args
	s, err := p.run()
	if err == nil && s == nil {
		err = m.Throw("ArgumentCountError", "%d arguments are required, %d given", p.needed+leading, len(args)+leading)
	}
	return s, err
}

// Vsprintf is Sprintf with the values of an array.
//
//php:func vsprintf(string $format, array $values): string
func Vsprintf(m *vm.VM, format string, values *value.Array) (*value.String, error) {
	args, ok := values.Vector()
	if !ok {
		args = make([]value.Value, 0, values.Len())
		for _, slot := range values.Entries() {
			args = append(args, *slot)
		}
	}
	var p printer
	p.m, p.format, p.args = m, format, args
	s, err := p.run()
	if err == nil && s == nil {
		err = m.Throw("ValueError", "The arguments array must contain %d items, %d given", p.needed, len(args))
	}
	return s, err
}

type printer struct {
	m      *vm.VM
	format string
	pos    int
	args   []value.Value
	next   int // the argument for a specifier that names none
	needed int // how many arguments the format wants, if some are missing
	out    value.Builder
}

type spec struct {
	width, precision int
	pad              byte
	left, plus       bool
	hasPoint         bool // there is a precision, if only a point
	hasDigits        bool // and it has a value
}

const nextArg = -1

// run gives nil and no error if arguments are missing.
func (p *printer) run() (*value.String, error) {
	size := len(p.format) + 8*len(p.args)
	for _, v := range p.args {
		if v.IsString() {
			size += min(v.Str().Len(), 1<<12) // the format may not use it
		}
	}
	p.out = p.m.NewBuilder(size)
	for {
		rest, i := p.format[p.pos:], 0
		if rest == "" {
			break
		} else if rest[0] != '%' {
			i = strings.IndexByte(rest, '%')
		}
		if i < 0 {
			p.out.Add(rest)
			break
		}
		p.out.Add(rest[:i])
		p.pos += i + 1
		if p.skip('%') {
			p.out.AddByte('%')
		} else if p.plain() {
			continue
		} else if err := p.specifier(); err != nil {
			p.out.Discard()
			return nil, err
		}
	}
	if p.needed > 0 {
		p.out.Discard()
		return nil, nil
	}
	return p.out.Finish(), nil
}

// plain handles the commonest specifiers: a bare %s or %d whose argument needs no conversion.
func (p *printer) plain() bool {
	if p.next >= len(p.args) {
		return false
	}
	switch v, verb := p.args[p.next], p.peek(); {
	case v.IsString() && verb == 's':
		p.out.Add(v.View())
	case v.IsInt() && (verb == 'd' || verb == 's'):
		p.out.AddInt(v.Int())
	default:
		return false
	}
	p.pos++
	p.next++
	return true
}

func (p *printer) peek() byte {
	if p.pos < len(p.format) {
		return p.format[p.pos]
	}
	return 0
}

func (p *printer) skip(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.pos++
	return true
}

func (p *printer) fail(format string, args ...any) error {
	return p.m.Throw("ValueError", format, args...)
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// readNumber reads the digits at pos, saturating at 2^31.
func readNumber(s string, pos int) (n, end int) {
	for ; pos < len(s) && isDigit(s[pos]); pos++ {
		n = min(n*10+int(s[pos]-'0'), math.MaxInt32+1)
	}
	return n, pos
}

// position reads an optional "n$".
func (p *printer) position() (int, error) {
	n, end := readNumber(p.format, p.pos)
	if end == len(p.format) || p.format[end] != '$' {
		return nextArg, nil
	}
	if n == 0 || n >= math.MaxInt32 {
		return 0, p.fail("Argument number specifier must be greater than zero and less than %d", math.MaxInt32)
	}
	p.pos = end + 1
	return n - 1, nil
}

// arg lends an argument, or notes that it is missing and gives Undef.
func (p *printer) arg(i int) value.Value {
	if i == nextArg {
		i = p.next
		p.next++
	}
	if i >= len(p.args) {
		p.needed = max(p.needed, i+1)
		return value.Undef
	}
	return p.args[i].Deref()
}

// size reads a width or a precision, which is digits or a star.
func (p *printer) size(what string, least int64) (n int, found bool, err error) {
	if !p.skip('*') {
		if n, p.pos = readNumber(p.format, p.pos); n >= math.MaxInt32 {
			return 0, false, p.fail("%s must be between 0 and %d", what, math.MaxInt32)
		}
		return n, true, nil
	}
	i, err := p.position()
	if err != nil {
		return 0, false, err
	}
	switch v := p.arg(i); {
	case v.IsUndef():
		return 0, false, nil
	case !v.IsInt():
		return 0, false, p.fail("%s must be an integer", what)
	case v.Int() < least || v.Int() > math.MaxInt32:
		return 0, false, p.fail("%s must be between %d and %d", what, least, math.MaxInt32)
	default:
		return int(v.Int()), true, nil
	}
}

// modifiers reads all between the position and the verb. It reports false on
// an error or a missing argument.
func (p *printer) modifiers(s *spec) (ok bool, err error) {
	for more := true; more; {
		switch c := p.peek(); c {
		case ' ', '0':
			s.pad = c
		case '-':
			s.left = true
		case '+':
			s.plus = true
		case '\'':
			if p.pos++; p.pos == len(p.format) {
				return false, p.fail("Missing padding character")
			}
			s.pad = p.peek()
		default:
			more = false
			continue
		}
		p.pos++
	}
	if s.width, ok, err = p.size("Width", 0); !ok || !p.skip('.') {
		return ok, err
	}
	s.hasPoint, s.hasDigits = true, isDigit(p.peek()) || p.peek() == '*'
	s.precision, ok, err = p.size("Precision", -1)
	return ok, err
}

func (p *printer) specifier() (err error) {
	s, index := spec{pad: ' '}, nextArg
	if p.peek() < 'A' {
		if index, err = p.position(); err != nil {
			return err
		}
		if ok, err := p.modifiers(&s); !ok {
			return err
		}
	}
	p.skip('l')
	v := p.arg(index)
	if v.IsUndef() {
		return nil
	}
	if p.pos == len(p.format) {
		return p.fail("Missing format specifier at end of string")
	}
	verb := p.format[p.pos]
	p.pos++
	if s.precision == -1 && verb|0x20 != 'g' && verb|0x20 != 'h' {
		return p.fail(`Precision -1 is only supported for "g", "G", "h" and "H" specifiers`)
	}
	switch verb {
	case 's':
		text := p.m.ToString(v)
		p.padded(&s, s.cut(text.View()), false)
		p.m.ReleaseString(text)
	case 'd', 'u':
		p.decimal(&s, p.m.ToInt(v), verb == 'd')
	case 'e', 'E', 'f', 'F', 'g', 'G', 'h', 'H':
		p.float(&s, p.m.ToFloat(v), verb)
	case 'c':
		p.out.AddByte(byte(p.m.ToInt(v)))
	case 'b':
		p.radix(&s, p.m.ToInt(v), 1, "01")
	case 'o':
		p.radix(&s, p.m.ToInt(v), 3, lowerHex)
	case 'x':
		p.radix(&s, p.m.ToInt(v), 4, lowerHex)
	case 'X':
		p.radix(&s, p.m.ToInt(v), 4, "0123456789ABCDEF")
	case '%':
		p.out.AddByte('%')
	default:
		return p.fail(`Unknown format specifier "%s"`, p.format[p.pos-1:p.pos])
	}
	return nil
}

const lowerHex = "0123456789abcdef"

func (s *spec) cut(text string) string {
	if s.hasDigits && s.precision < len(text) {
		return text[:s.precision]
	}
	return text
}

// padded writes text in its field. Zeros go after the sign of a signed text.
func (p *printer) padded(s *spec, text string, signed bool) {
	n := s.width - len(text)
	if n <= 0 {
		p.out.Add(text)
		return
	}
	field := p.out.Extend(s.width)
	switch {
	case s.left:
		fill(field[copy(field, text):], s.pad)
		return
	case signed && s.pad == '0':
		field[0], field, text = text[0], field[1:], text[1:]
	}
	fill(field[:n], s.pad)
	copy(field[n:], text)
}

func fill(b []byte, c byte) {
	for i := range b {
		b[i] = c
	}
}

func (p *printer) decimal(s *spec, n int64, signed bool) {
	var buf [21]byte
	text := buf[:0]
	if !signed {
		text = strconv.AppendUint(text, uint64(n), 10)
	} else {
		if s.plus && n >= 0 {
			text = append(text, '+')
		}
		text = strconv.AppendInt(text, n, 10)
	}
	if s.left && s.pad == '0' {
		s.pad = ' '
	}
	p.padded(s, value.ViewBytes(text), text[0] < '0')
}

func (p *printer) radix(s *spec, n int64, shift uint, digits string) {
	var buf [64]byte
	i := len(buf)
	for u := uint64(n); !s.hasDigits; { // with a precision, PHP prints no digits
		i--
		buf[i] = digits[u&(1<<shift-1)]
		if u >>= shift; u == 0 {
			break
		}
	}
	p.padded(s, value.ViewBytes(buf[i:]), false)
}

const maxPrecision = 53

func (p *printer) float(s *spec, f float64, verb byte) {
	precision := s.precision
	if !s.hasPoint {
		precision = 6
	} else if precision > maxPrecision {
		p.m.Notice("Requested precision of %d digits was truncated to PHP maximum of %d digits", precision, maxPrecision)
		precision = maxPrecision
	}
	if f-f != 0 {
		p.nonFinite(s, f)
		return
	}
	var buf [64]byte
	text, general := buf[:0], verb|0x20 >= 'g'
	if f < 0 || general && math.Signbit(f) {
		text = append(text, '-')
	} else if s.plus {
		text = append(text, '+')
	}
	switch f = math.Abs(f); {
	case general:
		text = value.AppendFloat(text, f, precision)
		if e := strings.IndexByte(value.ViewBytes(text), 'E'); e >= 0 && verb >= 'a' {
			text[e] = 'e'
		}
	case verb|0x20 == 'f':
		text = strconv.AppendFloat(text, f, 'f', precision, 64)
	default:
		text = strconv.AppendFloat(text, f, verb, precision, 64)
		if n := len(text); text[n-2] == '0' && text[n-3] < '0' { // PHP does not pad the exponent
			text = append(text[:n-2], text[n-1])
		}
	}
	p.padded(s, value.ViewBytes(text), text[0] < '0')
}

// nonFinite ignores the width. With zero padding, a plus sign replaces the first letter.
func (p *printer) nonFinite(s *spec, f float64) {
	text := "INF"
	if f != f {
		text = "NaN"
	}
	switch {
	case f < 0:
		text = "-INF"
	case s.plus && s.pad == '0' && !s.left:
		text = "+" + text[1:]
	}
	p.out.Add(text)
}
