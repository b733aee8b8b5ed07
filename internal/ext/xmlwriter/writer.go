// Package xmlwriter is PHP's XMLWriter, in both of its styles.
//
//php:extension xmlwriter
package xmlwriter

import (
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/xmltree"
)

// construct is something that is started, filled and ended.
type construct uint8

const (
	none construct = iota
	element
	comment
	instruction
	cdata
	doctype
	elementDecl
	attlistDecl
	entityDecl
)

// syntax gives what starts a construct, what comes before its content, and what ends it.
var syntax = [...]struct{ start, lead, end string }{
	element: {"<", ">", ""}, comment: {"<!--", "", "-->"}, instruction: {"<?", " ", "?>"}, cdata: {"<![CDATA[", "", "]]>"},
	doctype: {"<!DOCTYPE ", " [", ">"}, elementDecl: {"<!ELEMENT ", " ", ">"}, attlistDecl: {"<!ATTLIST ", " ", ">"},
	entityDecl: {"<!ENTITY ", ` "`, ">"},
}

type frame struct {
	construct
	name   string
	filled bool // its content has begun
}

type writer struct {
	opened      bool
	target      value.Value // a stream, unless it writes to memory
	out         []byte
	encoding    string
	stack       []frame
	inAttribute bool
	namespaces  []xmltree.Namespace // to declare at the end of the start tag
	indents     bool
	unit        string
	afterText   bool // so the next end tag is not indented
}

func (w *writer) add(parts ...string) {
	for _, s := range parts {
		w.out = append(w.out, untilNUL(s)...)
	}
}

func untilNUL(s string) string {
	s, _, _ = strings.Cut(s, "\x00")
	return s
}

func (w *writer) top() *frame {
	if len(w.stack) == 0 {
		return &frame{filled: true}
	}
	return &w.stack[len(w.stack)-1]
}

func (w *writer) newline() {
	if w.indents {
		w.add("\n")
	}
}

func (w *writer) indent() {
	for i := 1; w.indents && i < len(w.stack); i++ {
		w.add(w.unit)
	}
}

func (w *writer) endAttribute() bool {
	was := w.inAttribute
	if w.inAttribute = false; was {
		w.add(`"`)
	}
	return was
}

func (w *writer) endAttributes() {
	w.endAttribute()
	for _, ns := range slices.Backward(w.namespaces) {
		w.startAttribute(ns.DeclName())
		w.text(ns.URI)
		w.endAttribute()
	}
	w.namespaces = nil
}

// fill begins the content of the innermost construct, and reports whether that was still to do.
func (w *writer) fill() bool {
	top := w.top()
	if top.filled {
		return false
	}
	w.endAttributes()
	w.add(syntax[top.construct].lead)
	top.filled = true
	return true
}

func (w *writer) start(c construct, name string) bool {
	switch outer := w.top().construct; {
	case c == doctype && outer != none, c > doctype && outer != none && outer != doctype:
		return false
	case c < doctype && outer > element && (outer != doctype || c == cdata):
		return false
	}
	inline := c == instruction || c == cdata
	if w.fill() && !inline {
		w.newline()
	}
	if w.stack = append(w.stack, frame{construct: c, name: strings.Clone(name)}); !inline {
		w.indent()
	}
	w.add(syntax[c].start, name)
	return true
}

func (w *writer) end(c construct) bool {
	for c == doctype && len(w.stack) > 1 && w.stack[0].construct == doctype {
		w.end(w.top().construct)
	}
	top := w.top()
	switch {
	case top.construct != c:
		return false
	case c == element && !top.filled:
		w.endAttributes()
		w.add("/>")
	case c == element:
		if !w.afterText {
			w.indent()
		}
		w.add("</", top.name, ">")
	case c == doctype && top.filled:
		w.add("]")
	case c == entityDecl && top.filled:
		w.add(`"`)
	}
	if w.add(syntax[c].end); c != cdata {
		w.newline()
	}
	w.stack, w.afterText = w.stack[:len(w.stack)-1], w.afterText && c != element
	return true
}

func (w *writer) startAttribute(name string) bool {
	if top := w.top(); top.construct != element || top.filled {
		return false
	}
	w.endAttribute()
	w.add(" ", name, `="`)
	w.inAttribute = true
	return true
}

func (w *writer) raw(text string) bool {
	if !w.inAttribute {
		w.fill()
	}
	w.add(text)
	w.afterText = w.indents
	return true
}

var inText = xmltree.Escaping{'<': 1, '>': 1, '&': 1, '"': 1, '\r': 1}

func (w *writer) text(text string) bool {
	switch {
	case w.inAttribute:
		w.out = xmltree.AppendEscaped(w.out, untilNUL(text), &xmltree.InAttribute, w.encoding == "")
	case w.top().construct == element:
		w.raw("")
		w.out = xmltree.AppendEscaped(w.out, untilNUL(text), &inText, false)
	default:
		w.raw(text)
	}
	return true
}

// whole writes a construct with its content.
func (w *writer) whole(c construct, name, text string) bool {
	return w.start(c, name) && w.text(text) && w.end(c)
}
