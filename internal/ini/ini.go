// Package ini parses PHP's configuration files.
package ini

import (
	"fmt"
	"strings"
)

// Kind is the type that a value has in INI_SCANNER_TYPED mode.
type Kind uint8

const (
	String Kind = iota
	Number      // an unquoted number, or the result of operators
	True
	False
	Null
)

// Value is the right side of an assignment.
type Value struct {
	Kind Kind
	Text string // "1" for True, and empty for False and Null
}

// Entry is a [section] header or an assignment.
type Entry struct {
	Name      string
	IsSection bool
	HasOffset bool // name[offset] = value; an empty offset appends
	Offset    string
	Value     Value
}

// Options say how values are read.
type Options struct {
	Raw      bool // values are taken as they stand
	Constant func(name string) (string, bool)
	Variable func(name string) (string, bool) // for ${name}
}

// SyntaxError is where parsing stopped.
type SyntaxError struct {
	Message string
	Line    int
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%s on line %d", e.Message, e.Line) }

type parser struct {
	Options
	source string
	pos    int
	depth  int
	err    *SyntaxError
}

// Parse hands each entry to visit, up to the first error.
func Parse(source string, o Options, visit func(Entry)) *SyntaxError {
	p := &parser{Options: o, source: strings.TrimPrefix(source, "\xef\xbb\xbf")}
	for p.err == nil && p.pos < len(p.source) {
		if e, ok := p.statement(); ok && p.err == nil {
			visit(e)
		}
	}
	return p.err
}

func (p *parser) peek() byte {
	if p.pos >= len(p.source) {
		return 0
	}
	return p.source[p.pos]
}

func (p *parser) accept(text string) bool {
	found := strings.HasPrefix(p.source[p.pos:], text)
	if found {
		p.pos += len(text)
	}
	return found
}

// until takes the text before the next of the given bytes.
func (p *parser) until(stops string) string {
	rest := p.source[p.pos:]
	n := 0
	for n < len(rest) && strings.IndexByte(stops, rest[n]) < 0 {
		n++
	}
	p.pos += n
	return rest[:n]
}

func (p *parser) blanks() string {
	start := p.pos
	for p.peek() == ' ' || p.peek() == '\t' {
		p.pos++
	}
	return p.source[start:p.pos]
}

func trim(text string) string { return strings.Trim(text, " \t") }

func (p *parser) atLineEnd() bool { return strings.IndexByte("\x00\n\r;", p.peek()) >= 0 }

func (p *parser) fail(token, expecting string) {
	if p.err != nil {
		return
	}
	if expecting != "" {
		token += ", expecting " + expecting
	}
	before := p.source[:p.pos]
	line := 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	p.err = &SyntaxError{"syntax error, unexpected " + token, line}
}

// unexpected fails at the next byte.
func (p *parser) unexpected(expecting string) {
	switch c := p.peek(); {
	case c == '\'':
		p.fail("end of file", expecting)
	case p.atLineEnd():
		p.until("\n\r")
		p.pos = min(p.pos+1, len(p.source))
		p.fail("END_OF_LINE", expecting)
	default:
		p.fail("'"+string(c)+"'", expecting)
	}
}

func (p *parser) statement() (e Entry, ok bool) {
	p.blanks()
	switch {
	case p.peek() == 0:
		p.pos = len(p.source)
		return e, false
	case p.atLineEnd():
		p.until("\n\r")
		p.pos++
		return e, false
	case p.accept("["):
		return Entry{Name: p.section(), IsSection: true}, true
	}
	if e.Name = trim(p.until("=\n\r\t;&|^$~(){}!\"[")); e.Name == "" {
		p.unexpected("")
		return e, false
	}
	if e.HasOffset = p.accept("["); e.HasOffset {
		p.blanks()
		e.Offset = p.bracketed(true)
	} else if _, token := keyword(e.Name); token != "" {
		p.fail(token, "")
	}
	if p.blanks(); !p.accept("=") {
		if e.HasOffset {
			p.unexpected("'='")
		}
		return e, false
	}
	if p.blanks(); p.Raw {
		e.Value.Text = p.rawValue()
	} else {
		e.Value = p.value()
	}
	return e, true
}

func (p *parser) section() string {
	if !p.Raw {
		return p.bracketed(false)
	}
	name := p.until("]\n\r")
	if !p.accept("]") {
		p.fail("end of file", "']'")
	}
	if n := len(name); n > 1 && name[0] == '"' && name[n-1] == '"' {
		return name[1 : n-1]
	}
	return name
}

// rawValue drops a comment and the quotes around the whole.
func (p *parser) rawValue() string {
	text := p.until("\n\r\x00")
	from := 0
	if strings.HasPrefix(text, `"`) {
		from = strings.LastIndexByte(text, '"')
	}
	if i := strings.IndexByte(text[from:], ';'); i >= 0 {
		text = text[:from+i]
	}
	text = trim(text)
	if n := len(text); n > 1 && text[0] == '"' && text[n-1] == '"' {
		return text[1 : n-1]
	}
	return text
}
