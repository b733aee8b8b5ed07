package xmltree

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/bytescan"
)

// Escaping lists the characters that become references, by the place where text is written.
type Escaping = bytescan.Set

var (
	InText      = Escaping{'<': 1, '>': 1, '&': 1, '\r': 1}
	InAttribute = Escaping{'<': 1, '>': 1, '&': 1, '\r': 1, '"': 1, '\n': 1, '\t': 1}
)

// AppendEscaped appends text with references. With asciiOnly, all that is not ASCII gets one too.
func AppendEscaped(out []byte, text string, set *Escaping, asciiOnly bool) []byte {
	for {
		n := 0
		for n < len(text) && !set.Has(text[n]) && (text[n] < utf8.RuneSelf || !asciiOnly) {
			n++
		}
		if out = append(out, text[:n]...); n == len(text) {
			return out
		}
		r, size := utf8.DecodeRuneInString(text[n:])
		switch text = text[n+size:]; {
		case r == '<':
			out = append(out, "&lt;"...)
		case r == '>':
			out = append(out, "&gt;"...)
		case r == '&':
			out = append(out, "&amp;"...)
		case r == '"':
			out = append(out, "&quot;"...)
		case r < ' ':
			out = fmt.Appendf(out, "&#%d;", r)
		default:
			out = fmt.Appendf(out, "&#x%X;", r)
		}
	}
}

// Format says how XML is written.
type Format struct {
	Indent, NoEmptyTags, NoDeclaration bool
}

type writer struct {
	Format
	out       []byte
	asciiOnly bool
	depth     int
	mixed     *Node // the outermost open element that has text, inside which nothing is indented

	scopes   []scope
	prefixes prefixes
}

func (w *writer) add(parts ...string) {
	for _, s := range parts {
		w.out = append(w.out, s...)
	}
}

// XML writes a node as UTF-8, or a document in its own encoding.
func (n *Node) XML(f Format) []byte {
	w, d := writer{Format: f}, n.Doc
	switch {
	case n.Kind == Fragment:
		for c := range n.Children {
			w.tree(c)
		}
		return w.out
	case !n.IsDocument():
		w.tree(n)
		return w.out
	case !f.NoDeclaration:
		w.add(`<?xml version="`, d.Version, `"`)
		if d.Encoding != "" {
			w.add(` encoding="`, d.Encoding, `"`)
		}
		if d.Standalone != "" {
			w.add(` standalone="`, d.Standalone, `"`)
		}
		w.add("?>\n")
	}
	w.asciiOnly = d.Encoding == ""
	for c := range n.Children {
		if w.tree(c); !d.Living || c.Kind == Doctype {
			w.add("\n")
		}
	}
	return Encode(w.out, d.Encoding)
}

func (w *writer) newline() {
	if w.Indent && w.mixed == nil {
		w.add("\n", strings.Repeat("  ", min(w.depth, 30)))
	}
}

func (w *writer) tree(root *Node) {
	if root.Kind != Element {
		w.leaf(root)
		return
	}
	for n, entering := range root.Walk() {
		if cap(w.out)-len(w.out) < len(w.out)/8 { // append alone would copy a large document five times
			w.out = slices.Grow(w.out, len(w.out))
		}
		if entering && n != root {
			w.newline()
		}
		switch {
		case entering && n.Kind == Element:
			w.startTag(n)
		case entering:
			w.leaf(n)
		case n.Kind == Element:
			w.endTag(n)
		}
	}
}

// isSelfClosing reports whether an element is written as one tag.
func (w *writer) isSelfClosing(e *Node) bool {
	return e.First == nil && !w.NoEmptyTags && (!e.Doc.Living || e.URI != HTMLNamespace || e.IsVoid())
}

func (w *writer) endTag(e *Node) {
	if content := e.Doc.templates[e]; content != nil {
		for c := range content.Children {
			w.tree(c)
		}
	}
	if e.First != nil {
		w.depth--
		if w.newline(); w.mixed == e {
			w.mixed = nil
		}
	}
	if name := w.leave(e); !w.isSelfClosing(e) {
		w.add("</", name, ">")
	}
}

func (w *writer) attribute(name, text string) {
	w.add(" ", name, `="`)
	w.out = append(AppendEscaped(w.out, text, &InAttribute, w.asciiOnly), '"')
}

// plainTag writes a start tag up to its end, and each attribute by leaf.
func (w *writer) plainTag(e *Node, leaf func(*Node)) {
	w.add("<", e.QName())
	for _, ns := range e.Decls {
		w.attribute(ns.DeclName(), ns.URI)
	}
	for _, a := range e.Attrs {
		leaf(a)
	}
}

func (w *writer) startTag(e *Node) {
	if e.Doc.Living {
		w.livingTag(e)
	} else {
		w.plainTag(e, w.leaf)
	}
	if w.isSelfClosing(e) && e.Doc.Living && e.IsVoid() {
		w.add(" /")
	} else if w.isSelfClosing(e) {
		w.add("/")
	}
	if w.add(">"); e.First != nil {
		w.depth++
	}
	for c := e.First; c != nil && w.Indent && w.mixed == nil; c = c.Next {
		if c.IsText() || c.Kind == EntityRef {
			w.mixed = e
		}
	}
}

func (w *writer) leaf(n *Node) {
	switch n.Kind {
	case Attribute:
		if n.First == nil && n.Bare && n.Value == "" && isBooleanAttribute(n.Name) {
			w.attribute(n.Name, n.Name)
		} else {
			w.attribute(n.QName(), n.Content())
		}
	case Text:
		w.out = AppendEscaped(w.out, n.Value, &InText, w.asciiOnly)
	case CDATA:
		w.add("<![CDATA[", strings.ReplaceAll(n.Value, "]]>", "]]]]><![CDATA[>"), "]]>")
	case Comment:
		w.add("<!--", n.Value, "-->")
	case EntityRef:
		w.add("&", n.Name, ";")
	case PI:
		w.instruction(n, "?>")
	case Doctype:
		if w.doctype(n); n.Subset != "" {
			w.add(" [\n", n.Subset, "]")
		}
		w.add(">")
	}
}

func (w *writer) instruction(n *Node, end string) {
	if w.add("<?", n.Name); n.Value != "" || n.Doc.Living {
		w.add(" ", n.Value)
	}
	w.add(end)
}

func (w *writer) doctype(n *Node) {
	w.add("<!DOCTYPE ", n.Name)
	if n.Public != "" {
		w.add(" PUBLIC")
	} else if n.System != "" {
		w.add(" SYSTEM")
	}
	for _, id := range [...]string{n.Public, n.System} {
		if strings.Contains(id, `"`) && !strings.Contains(id, "'") {
			w.add(" '", id, "'")
		} else if id != "" {
			w.add(` "`, strings.ReplaceAll(id, `"`, "&quot;"), `"`)
		}
	}
}
