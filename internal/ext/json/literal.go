package json

import (
	"slices"
	"sync"

	"github.com/tusker-php/tusker/internal/value"
)

// Keys, and many values, are literals that come up again and again. Their JSON is kept by
// their address.

type literals struct {
	flags   int64
	entries [1024]literalEntry
	text    []byte
}

type literalEntry struct {
	literal     *value.String
	start, size uint16
}

func (t *literals) entry(s *value.String) *literalEntry {
	return &t.entries[uint32(value.Address(s))*0x9E3779B1>>22]
}

const (
	literalsAfter  = 200 // so many are quoted before a table pays
	longestLiteral = 200
	literalBytes   = 32 << 10
)

var spareLiterals = sync.Pool{New: func() any { return new(literals) }}

// literal is quote for a frozen string that the table lacks.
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
	start := len(e.pending)
	if !e.quote(s.View()) {
		return false
	}
	if text := e.pending[start:]; len(text) <= longestLiteral {
		if len(t.text) > literalBytes {
			*t = literals{flags: t.flags, text: t.text[:0]}
		}
		*t.entry(s) = literalEntry{s, uint16(len(t.text)), uint16(len(text))}
		t.text = slices.Grow(append(t.text, text...), shortText)
	}
	return true
}

func (e *encoder) string(s *value.String) bool {
	if t := e.literals; t != nil && t.flags == e.flags {
		if entry := t.entry(s); entry.literal == s {
			e.addWords(t.text[entry.start:], int(entry.size))
			return true
		}
	}
	if s.Frozen() {
		return e.literal(s)
	}
	return e.quote(s.View())
}
