package civil

import (
	"strconv"
	"strings"
)

// MaxStrftimeSize is where AppendStrftime gives up, as PHP does.
const MaxStrftimeSize = 4096

// AppendStrftime writes the time as glibc's strftime does in the C locale.
func (t *Time) AppendStrftime(b []byte, layout string) []byte {
	for c := (cursor{text: layout}); c.peek() != 0 && len(b) < MaxStrftimeSize; {
		b = append(b, c.takeWhile(func(b byte) bool { return b != '%' })...)
		start := c.pos
		if !c.accept('%') {
			break
		}
		flags := c.takeWhile(func(b byte) bool { return strings.IndexByte("_-0^#", b) >= 0 })
		width, _ := strconv.Atoi(c.takeWhile(isDigit))
		_ = c.accept('E') || c.accept('O')
		verb := c.peek()
		if verb != 0 {
			c.pos++
		}
		text, natural, pad := t.strftimeField(verb)
		if text == "" {
			text = layout[start:c.pos]
		}
		for _, flag := range flags {
			switch flag {
			case '_':
				pad = ' '
			case '0':
				pad = '0'
			case '-':
				natural, pad = 0, ' '
			case '^':
				text = strings.ToUpper(text)
			case '#':
				if verb == 'p' || verb == 'Z' {
					text = strings.ToLower(text)
				} else {
					text = strings.ToUpper(text)
				}
			}
		}
		for range min(max(width, natural), MaxStrftimeSize) - len(text) {
			b = append(b, pad)
		}
		b = append(b, text...)
	}
	return b
}

// strftimeField gives a conversion's text with its usual width and padding, or "" for an unknown one.
func (t *Time) strftimeField(verb byte) (text string, width int, pad byte) {
	for _, f := range &strftimeFields {
		if f.verb != verb {
			continue
		}
		if f.width == 0 {
			return string(t.AppendFormat(nil, f.layout)), 0, ' '
		}
		n, _ := t.Field(f.layout[0])
		return strconv.FormatInt(n, 10), f.width, f.pad
	}
	var n int64
	width = 2
	switch verb {
	case 'c':
		return string(t.AppendStrftime(nil, "%a %b %e %T %Y")), 0, ' '
	case 'F':
		return string(t.AppendStrftime(nil, "%Y-%m-%d")), 0, ' '
	case 'C':
		n, _ = floorDiv(t.Year, 100)
	case 'g':
		n, _ = t.ISOWeek()
		_, n = floorDiv(n, 100)
	case 'j':
		n, width = t.YearDay()+1, 3
	case 'U':
		n = (t.YearDay() + 7 - t.Weekday()) / 7
	case 'W':
		n = (t.YearDay() + 8 - t.ISOWeekday()) / 7
	default:
		return "", 0, ' '
	}
	return strconv.FormatInt(n, 10), width, '0'
}

// strftimeFields maps conversions to date() layouts. Those with a width are numbers.
var strftimeFields = [...]struct {
	verb   byte
	layout string
	width  int
	pad    byte
}{
	{'a', "D", 0, 0}, {'A', "l", 0, 0}, {'b', "M", 0, 0}, {'h', "M", 0, 0}, {'B', "F", 0, 0},
	{'D', "m/d/y", 0, 0}, {'x', "m/d/y", 0, 0}, {'T', "H:i:s", 0, 0}, {'X', "H:i:s", 0, 0},
	{'R', "H:i", 0, 0}, {'r', "h:i:s A", 0, 0}, {'p', "A", 0, 0}, {'P', "a", 0, 0},
	{'z', "O", 0, 0}, {'Z', "T", 0, 0}, {'n', "\n", 0, 0}, {'t', "\t", 0, 0}, {'%', "%", 0, 0},
	{'d', "d", 2, '0'}, {'e', "d", 2, ' '}, {'H', "H", 2, '0'}, {'k', "H", 2, ' '}, {'I', "h", 2, '0'},
	{'l', "h", 2, ' '}, {'m', "m", 2, '0'}, {'M', "i", 2, '0'}, {'S', "s", 2, '0'}, {'s', "U", 1, ' '},
	{'u', "N", 1, '0'}, {'w', "w", 1, '0'}, {'V', "W", 2, '0'}, {'y', "y", 2, '0'}, {'Y', "Y", 1, '0'},
	{'G', "o", 1, '0'},
}
