// Package tokenizer gives PHP code the lexer's tokens.
//
//php:extension tokenizer
package tokenizer

import (
	"github.com/tusker-php/tusker/internal/syntax"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

type token struct {
	kind         syntax.Token
	text         string
	line, offset int
}

// tokenize appends convert's result for each token of code to a new list.
func tokenize(m *vm.VM, code string, flags int64, convert func(token) (value.Value, error)) (*value.Array, error) {
	options := syntax.Options{ShortOpenTag: m.INIBool("short_open_tag")}
	var names []int // offsets of the keywords that serve as names, in order
	if flags&TOKEN_PARSE != 0 {
		parsing := options
		parsing.Progress = m.ReserveTokens
		parsing.KeywordAsName = func(offset int) { names = append(names, offset) }
		file, err := syntax.Parse(code, parsing)
		if err != nil {
			return nil, throw(m, err)
		}
		file.Release()
	}
	list := m.NewArray(0)
	lexer := syntax.NewLexer(code, options)
	untilHalt := -1 // counts down the "(", ")" and ";" after __halt_compiler
	for t := (token{}); ; {
		if end := t.offset + len(t.text); untilHalt != 0 {
			t = token{lexer.Next(), lexer.Text(), lexer.Line(), lexer.Offset()}
		} else if end < len(code) {
			t = token{syntax.TInlineHTML, code[end:], t.line, end}
		} else {
			return list, nil
		}
		switch {
		case t.kind == syntax.EOF:
			return list, nil
		case len(names) > 0 && names[0] == t.offset:
			t.kind, names = syntax.TString, names[1:]
		case untilHalt > 0 && !isIgnorable(int64(t.kind)):
			untilHalt--
		case untilHalt < 0 && t.kind == syntax.THaltCompiler:
			untilHalt = 3
		}
		v, err := convert(t)
		if err != nil {
			m.ReleaseArray(list)
			return nil, err
		}
		m.Append(list, v)
	}
}

func isIgnorable(id int64) bool {
	return id == T_WHITESPACE || id == T_COMMENT || id == T_DOC_COMMENT || id == T_OPEN_TAG
}

func throw(m *vm.VM, err *syntax.Error) error {
	class := "ParseError"
	if err.Kind == syntax.CompileError {
		class = "CompileError"
	}
	o := m.NewThrowable(class, err.Message, 0)
	m.Store(o.Slot(vm.ThrowableFile), value.EmptyString().Value())
	m.Store(o.Slot(vm.ThrowableLine), value.Int(err.Line))
	return m.ThrowObject(o)
}

//php:func token_get_all(string $code, int $flags = 0): array
func tokenGetAll(m *vm.VM, code string, flags int64) (*value.Array, error) {
	return tokenize(m, code, flags, func(t token) (value.Value, error) {
		if t.kind.Name() == "" {
			return m.Str(t.text), nil
		}
		return m.NewList(value.Int(t.kind), m.Str(t.text), value.Int(t.line)).Value(), nil
	})
}

func nameOf(id int64) string {
	if id < T_LNUMBER || id > T_BAD_CHARACTER {
		return ""
	}
	return syntax.Token(id).Name()
}

//php:func token_name(int $id): string
//php:pure
func tokenName(id int64) string {
	if name := nameOf(id); name != "" {
		return name
	}
	return "UNKNOWN"
}
