package json

import (
	"sync"

	"github.com/tusker-php/tusker/internal/value"
)

// Keys, and many values, are literals that come up again and again. Their JSON is kept by
// their address.

type literals struct {
	flags   int64
	entries [512]struct {
		literal     *value.String
		start, size uint16
	}
	text []byte
}

const (
	literalsAfter  = 200 // so many are quoted before a table pays
	longestLiteral = 200
	literalBytes   = 32 << 10
)

var spareLiterals = sync.Pool{New: func() any { return new(literals) }}

// literal is quote for a frozen string.
func (e *encoder) literal(s *value.String) bool {
	t := e.literals
	if t == nil || t.flags != e.flags {
		if e.quoted++; e.quoted < literalsAfter {
			return e.quote(s.View())
		}
		if t == nil {
			t = spareLiterals.Get().(*literals)
		}
		*t = literals{flags: e.flags, text: t.text[:0]}
		e.literals, e.quoted = t, 0
	}
	entry := &t.entries[uint32(value.Address(s))*0x9E3779B1>>23]
	if entry.literal == s {
		e.pending = append(e.pending, t.text[entry.start:entry.start+entry.size]...)
		return true
	}
	start := len(e.pending)
	if !e.quote(s.View()) {
		return false
	}
	if text := e.pending[start:]; len(text) <= longestLiteral {
		if len(t.text) > literalBytes {
			*t = literals{flags: t.flags, text: t.text[:0]}
		}
		entry.literal, entry.start, entry.size = s, uint16(len(t.text)), uint16(len(text))
		t.text = append(t.text, text...)
	}
	return true
}

func (e *encoder) string(s *value.String) bool {
	if s.Frozen() {
		return e.literal(s)
	}
	return e.quote(s.View())
}
