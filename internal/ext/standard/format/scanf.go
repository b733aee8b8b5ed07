package format

import (
	"math"
	"strconv"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// directive is one step of a scan: a conversion, a literal byte or blanks.
type directive struct {
	verb   byte // ' ' for blanks and '=' for a literal
	width  int
	target int    // the result that it fills, or -1
	text   string // the literal, or the inside of a set
}

const maxScanResults = 255

func isSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

func untilNUL(s string) string {
	s, _, _ = strings.Cut(s, "\x00")
	return s
}

// Sscanf scans input. Vars are references; without any, it returns an array.
//
//php:func sscanf(string $string, string $format, mixed &...$vars): array|int|null
func Sscanf(m *vm.VM, input, format string, vars []value.Value) (value.Value, error) {
	parser := scanParser{format: untilNUL(format), vars: len(vars)}
	m.Reserve(40 * len(format))
	if problem := parser.parse(); problem != "" {
		return value.Undef, m.Throw("ValueError", "%s", problem)
	}
	var results *value.Array
	if len(vars) == 0 {
		var slots []value.Value
		results, slots = m.AllocList(len(parser.uses))
		for i := range slots {
			slots[i] = value.Null
		}
	}
	s, conversions := scanner{m: m, input: untilNUL(input)}, 0
	for _, d := range parser.steps {
		v, ok := s.step(d)
		if !ok {
			break
		}
		if v.IsUndef() {
			continue
		}
		switch conversions++; {
		case d.target < 0:
			m.Release(v)
		case results != nil:
			m.SetInt(results, int64(d.target), v)
		default:
			if err := m.SetRef(vars[d.target].Ref(), v); err != nil {
				return value.Undef, err
			}
		}
	}
	switch failed := s.starved && conversions == 0; {
	case results == nil && failed:
		return value.Int(-1), nil
	case results == nil:
		return value.Int(conversions), nil
	case failed:
		m.ReleaseArray(results)
		return value.Null, nil
	}
	return results.Value(), nil
}

type scanParser struct {
	format               string
	pos, vars, next      int
	numbered, sequential bool
	steps                []directive
	uses                 []int // how many conversions fill each result
}

func (p *scanParser) peek() byte {
	if p.pos < len(p.format) {
		return p.format[p.pos]
	}
	return 0
}

// parse gives PHP's message for a bad format.
func (p *scanParser) parse() (problem string) {
	p.uses = make([]int, p.vars)
	for p.pos < len(p.format) && problem == "" {
		c := p.peek()
		switch p.pos++; {
		case isSpace(c):
			p.steps = append(p.steps, directive{verb: ' '})
		case c == '%' && p.peek() != '%':
			problem = p.conversion()
		default:
			p.steps = append(p.steps, directive{verb: '=', text: p.format[p.pos-1 : p.pos]})
			if c == '%' {
				p.pos++
			}
		}
	}
	for _, n := range p.uses {
		switch {
		case problem != "":
		case n > 1:
			problem = `Variable is assigned by multiple "%n$" conversion specifiers`
		case n == 0 && p.vars > 0:
			problem = "Variable is not assigned by any conversion specifiers"
		}
	}
	return problem
}

// target reads a "*" or "n$", and gives the result that the conversion fills.
func (p *scanParser) target() (index int, problem string) {
	if p.peek() == '*' {
		p.pos++
		return -1, ""
	}
	n, end := readNumber(p.format, p.pos)
	if end > p.pos && end < len(p.format) && p.format[end] == '$' {
		p.numbered, p.pos, p.next = true, end+1, n-1
	} else {
		p.sequential = true
	}
	switch index = p.next; {
	case p.numbered && p.sequential:
		return 0, `cannot mix "%" and "%n$" conversion specifiers`
	case p.numbered && (n == 0 || p.vars > 0 && n > p.vars || p.vars == 0 && n > maxScanResults):
		return 0, `"%n$" argument index out of range`
	case p.vars > 0 && index >= p.vars:
		return 0, "Different numbers of variable names and field specifiers"
	}
	p.next++
	p.uses = append(p.uses, make([]int, max(0, p.next-len(p.uses)))...)
	p.uses[index]++
	return index, ""
}

func (p *scanParser) conversion() (problem string) {
	var d directive
	if d.target, problem = p.target(); problem != "" {
		return problem
	}
	d.width, p.pos = readNumber(p.format, p.pos)
	if c := p.peek(); c == 'l' || c == 'L' || c == 'h' {
		p.pos++
	}
	d.verb = p.peek()
	switch p.pos++; {
	case d.verb == '[':
		start := p.pos
		for _, c := range [...]byte{'^', ']'} {
			if p.peek() == c {
				p.pos++
			}
		}
		end := strings.IndexByte(p.format[p.pos:], ']')
		if end < 0 {
			return "Unmatched [ in format string"
		}
		d.text = p.format[start : p.pos+end]
		p.pos += end + 1
	case d.verb == 0:
		return `Bad scan conversion character "` // PHP's message ends at the NUL
	case strings.IndexByte("ndDioxXufeEgsc", d.verb) < 0:
		return `Bad scan conversion character "` + string([]byte{d.verb}) + `"`
	}
	p.steps = append(p.steps, d)
	return ""
}

type scanner struct {
	m       *vm.VM
	input   string
	pos     int
	starved bool // the input ended too soon
}

func (s *scanner) skipSpace() {
	for s.pos < len(s.input) && isSpace(s.input[s.pos]) {
		s.pos++
	}
}

// step gives a conversion's value, or Undef for other directives.
func (s *scanner) step(d directive) (value.Value, bool) {
	switch d.verb {
	case ' ':
		s.skipSpace()
		return value.Undef, true
	case 'n':
		return value.Int(s.pos), true
	case '=', 'c', '[':
	default:
		s.skipSpace()
	}
	field := s.input[s.pos:]
	if s.starved = field == ""; s.starved {
		return value.Undef, false
	}
	if d.verb == 'c' && d.width == 0 {
		d.width = 1
	}
	if d.width > 0 && d.width < len(field) {
		field = field[:d.width]
	}
	n := 0
	switch d.verb {
	case '=':
		s.pos++
		return value.Undef, field[0] == d.text[0]
	case 's', 'c':
		for n < len(field) && !isSpace(field[n]) {
			n++
		}
	case '[':
		if n = spanSet(field, d.text); n == 0 {
			return value.Undef, false
		}
	default:
		return s.number(field[:min(len(field), 63)], d.verb)
	}
	s.pos += n
	return s.m.Str(field[:n]), true
}

// spanSet counts the leading bytes of field that are in a set such as "^a-z_".
func spanSet(field, set string) (n int) {
	var in [256]bool
	set, exclude := strings.CutPrefix(set, "^")
	for i := 0; i < len(set); i++ {
		low, high := set[i], set[i]
		if i+2 < len(set) && set[i+1] == '-' {
			low, high = min(low, set[i+2]), max(low, set[i+2])
			i += 2
		}
		for c := int(low); c <= int(high); c++ {
			in[c] = true
		}
	}
	for n < len(field) && in[field[n]] != exclude {
		n++
	}
	return n
}

func digitValue(c byte) int {
	switch {
	case isDigit(c):
		return int(c - '0')
	case c|0x20-'a' < 6:
		return int(c|0x20-'a') + 10
	}
	return 16
}

func (s *scanner) number(field string, verb byte) (v value.Value, ok bool) {
	sign := 0
	if field[0] == '-' || field[0] == '+' {
		sign = 1
	}
	var n int
	if verb|0x20-'e' < 3 {
		v, n = scanFloat(field, sign)
	} else {
		v, n = s.scanInt(field, sign, verb)
	}
	s.pos += n
	s.starved = v.IsUndef() && s.pos == len(s.input)
	return v, !v.IsUndef()
}

func scanFloat(field string, i int) (value.Value, int) {
	sign, marks := i, 0
	_, i = readNumber(field, i)
	if i < len(field) && field[i] == '.' {
		_, i = readNumber(field, i+1)
		marks = 1
	}
	if i == sign+marks {
		return value.Undef, i
	}
	if j := i + 1; j < len(field) && field[i]|0x20 == 'e' {
		if field[j] == '-' || field[j] == '+' {
			j++
		}
		if _, end := readNumber(field, j); end > j {
			i = end
		}
	}
	f, _ := strconv.ParseFloat(field[:i], 64)
	return value.Float(f), i
}

func (s *scanner) scanInt(field string, start int, verb byte) (value.Value, int) {
	base, rest := 10, field[start:]
	switch prefixed := len(rest) > 2 && rest[0] == '0' && rest[1]|0x20 == 'x' && digitValue(rest[2]) < 16; {
	case prefixed && (verb == 'i' || verb|0x20 == 'x'):
		base, start = 16, start+2
	case verb|0x20 == 'x':
		base = 16
	case verb == 'o', verb == 'i' && strings.HasPrefix(rest, "0"):
		base = 8
	}
	end := start
	for end < len(field) && digitValue(field[end]) < base {
		end++
	}
	if end == start {
		return value.Undef, end
	}
	u, overflow := strconv.ParseUint(field[start:end], base, 64)
	switch negative := field[0] == '-'; {
	case verb == 'u':
		if negative && overflow == nil {
			u = -u
		}
		if u > math.MaxInt64 {
			return s.m.Str(strconv.FormatUint(u, 10)), end
		}
	case negative:
		u = -min(u, 1<<63)
	default:
		u = min(u, math.MaxInt64)
	}
	return value.Int(int64(u)), end
}
