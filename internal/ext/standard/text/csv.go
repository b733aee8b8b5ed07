package text

import (
	"strings"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// NoEscape is the Escape of a CSV dialect that has none.
const NoEscape = -1

// CSV is a dialect of comma-separated values.
type CSV struct {
	Separator, Enclosure byte
	Escape               int
}

// CSVArgs checks the three arguments of the running builtin that give a dialect,
// of which the first has the number n. It warns if the last was left out.
func CSVArgs(m *vm.VM, n int, separator, enclosure, escape string) (CSV, error) {
	switch {
	case len(separator) != 1:
		return CSV{}, m.ValueError(n, "must be a single character")
	case len(enclosure) != 1:
		return CSV{}, m.ValueError(n+1, "must be a single character")
	case len(escape) > 1:
		return CSV{}, m.ValueError(n+2, "must be empty or a single character")
	case escape == "":
		return CSV{separator[0], enclosure[0], NoEscape}, nil
	case m.NumArgs() < n+2:
		m.Deprecate("the $escape parameter must be provided as its default value will change")
	}
	return CSV{separator[0], enclosure[0], int(escape[0])}, m.Err()
}

//php:func str_getcsv(string $string, string $separator = ",", string $enclosure = "\"", string $escape = "\\"): array
func strGetcsv(m *vm.VM, s, separator, enclosure, escape string) (*value.Array, error) {
	d, err := CSVArgs(m, 2, separator, enclosure, escape)
	if err != nil {
		return nil, err
	}
	return d.Parse(m, s, nil), nil
}

// cutLineEnd splits off one final line ending.
func cutLineEnd(line string) (body, ending string) {
	body = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	return body, line[len(body):]
}

// Parse reads one record, which starts with line. While an enclosure is open it
// asks more, which may be nil, for another line with its ending. It is done with
// each line before it asks for the next.
func (d CSV) Parse(m *vm.VM, line string, more func() (string, bool)) *value.Array {
	rest, ending := cutLineEnd(line)
	if rest == "" {
		return m.NewList(value.Null)
	}
	separator := value.Char(d.Separator).View()
	record := m.NewArray(min(strings.Count(rest, separator)+1, 64))
	for found := true; found; {
		var field string
		i := 0
		for i < len(rest) && rest[i] != d.Separator && bytescan.IsSpace(rest[i]) {
			i++
		}
		if i == len(rest) || rest[i] != d.Enclosure {
			field, rest, found = strings.Cut(rest, separator)
			field, _ = cutLineEnd(field)
			m.Append(record, m.Str(field))
			continue
		}
		out := m.NewBuilder(0)
		rest, ending = d.enclosed(&out, rest[i+1:], ending, more)
		field, rest, found = strings.Cut(rest, separator)
		out.Add(field)
		m.Append(record, out.Finish().Value())
	}
	return record
}

// enclosed copies up to the closing enclosure, and gives the rest of that line.
func (d CSV) enclosed(out *value.Builder, s, ending string, more func() (string, bool)) (string, string) {
	for {
		for i := 0; i < len(s); i++ {
			switch {
			case s[i] == d.Enclosure:
				out.Add(s[:i])
				if s = s[i+1:]; s == "" || s[0] != d.Enclosure {
					return s, ending
				}
				i = 0
			case int(s[i]) == d.Escape:
				i++
			}
		}
		out.Add(s)
		out.Add(ending)
		if more == nil {
			return "", ""
		}
		line, ok := more()
		if !ok {
			return "", ""
		}
		s, ending = cutLineEnd(line)
	}
}
