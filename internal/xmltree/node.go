// Package xmltree parses, holds and writes XML and HTML documents, with the
// results and messages that PHP gets from libxml2.
//
// Text is UTF-8. Nothing outside a document is read unless the options ask for
// it, and the expansion of entities is bounded. Trees are walked without
// recursion, since a script can build them to any depth.
package xmltree

import (
	"iter"
	"slices"
	"strings"
)

// Kind is a node's type, numbered as in the DOM.
type Kind uint8

const (
	Element Kind = iota + 1
	Attribute
	Text
	CDATA
	EntityRef
	_
	PI
	Comment
	XMLDocument
	Doctype
	Fragment
	Notation
	HTMLDocument
	Entity        Kind = 17
	NamespaceDecl Kind = 18
)

// The namespaces that need no declaration.
const (
	XMLNamespace   = "http://www.w3.org/XML/1998/namespace"
	XMLNSNamespace = "http://www.w3.org/2000/xmlns/"
)

// Namespace binds a prefix, which is empty for the default namespace.
type Namespace struct{ Prefix, URI string }

// DeclName is the name of the attribute that declares the prefix.
func (ns Namespace) DeclName() string {
	if ns.Prefix == "" {
		return "xmlns"
	}
	return "xmlns:" + ns.Prefix
}

// Node is any part of a document.
type Node struct {
	Kind  Kind
	IsID  bool // of an attribute
	Bare  bool // an element written as <a/>, or an HTML attribute with no value
	Line  int32
	order int

	Name string // without the prefix, if that is bound
	Namespace
	Value string // for an attribute, only until it has children

	Parent, First, Last, Prev, Next *Node // an attribute has only a Parent among its element's
	Attrs                           []*Node
	Decls                           []Namespace
	Doc                             *Document
	*Declaration                    // of a doctype, entity or notation

	Object uintptr // the script's object for the node, while there is one
}

// Document is the root of a tree, and the owner of nodes made for it.
type Document struct {
	Node
	Version, Encoding, Location string
	Standalone                  string // "yes", "no" or absent
	Changes                     int    // counts changes to the structure, to date caches
	Host                        any    // the DOM's settings

	// A Living document follows the DOM standard of today: its namespace declarations are
	// attributes, which names do not depend on, and those that are needed are made as it is written.
	Living    bool
	Quirks    bool // classes and IDs match in any case
	templates map[*Node]*Node

	ordered   *Node // the root of the tree that is numbered
	orderedAt int
	ids       map[string]*Node
	idsAt     int
}

// NewDocument makes an empty XML document.
func NewDocument() *Document {
	d := &Document{Node: Node{Kind: XMLDocument}, Version: "1.0"}
	d.Doc = d
	return d
}

// New makes a node that is in no tree.
func (d *Document) New(kind Kind, name, value string) *Node {
	return &Node{Kind: kind, Name: name, Value: value, Doc: d}
}

// IsDocument reports whether n is the Node of a Document.
func (n *Node) IsDocument() bool { return n.Kind == XMLDocument || n.Kind == HTMLDocument }

// IsText reports whether n is text or a CDATA section.
func (n *Node) IsText() bool { return n.Kind == Text || n.Kind == CDATA }

// QName is the name with its prefix.
func (n *Node) QName() string {
	if n.Prefix == "" {
		return n.Name
	}
	return n.Prefix + ":" + n.Name
}

// HasQName compares with QName, without building it.
func (n *Node) HasQName(name string) bool {
	if n.Prefix == "" {
		return n.Name == name
	}
	prefix, local := SplitName(name)
	return n.Name == local && n.Prefix == prefix
}

// Child gives the first child of a kind, or nil.
func (n *Node) Child(kind Kind) *Node {
	c := n.First
	for c != nil && c.Kind != kind {
		c = c.Next
	}
	return c
}

// Children yields the children; the current one may be removed.
func (n *Node) Children(yield func(*Node) bool) {
	for c := n.First; c != nil; {
		next := c.Next
		if !yield(c) {
			return
		}
		c = next
	}
}

// Elements yields the children that are elements.
func (n *Node) Elements(yield func(*Node) bool) {
	for c := range n.Children {
		if c.Kind == Element && !yield(c) {
			return
		}
	}
}

// NearestElement gives n, which may be nil, or the nearest element after or before it.
func (n *Node) NearestElement(forward bool) *Node {
	for n != nil && n.Kind != Element {
		if forward {
			n = n.Next
		} else {
			n = n.Prev
		}
	}
	return n
}

// After gives the next node in document order within root, or nil.
func (n *Node) After(root *Node) *Node {
	if n.First != nil {
		return n.First
	}
	return n.Skip(root)
}

// Skip is After, passing over n's descendants.
func (n *Node) Skip(root *Node) *Node {
	for ; n != root && n != nil; n = n.Parent {
		if n.Next != nil {
			return n.Next
		}
	}
	return nil
}

// All yields n and its descendants in document order, without attributes.
func (n *Node) All(yield func(*Node) bool) {
	for c := n; c != nil && yield(c); {
		c = c.After(n)
	}
}

// Walk yields n and each descendant with true on entering it, and with false on leaving it.
func (n *Node) Walk() iter.Seq2[*Node, bool] {
	return func(yield func(*Node, bool) bool) {
		for c, entering := n, true; yield(c, entering); {
			switch {
			case entering && c.First != nil:
				c = c.First
			case entering:
				entering = false
			case c == n:
				return
			case c.Next != nil:
				c, entering = c.Next, true
			default:
				c = c.Parent
			}
		}
	}
}

// Root is the topmost ancestor.
func (n *Node) Root() *Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}

// Contains reports whether other is n or is below it.
func (n *Node) Contains(other *Node) bool {
	if n.First == nil && n.Attrs == nil {
		return other == n
	}
	for other != nil && other != n {
		other = other.Parent
	}
	return other != nil
}

// Content is the node's own text, or that of all below it.
func (n *Node) Content() string {
	switch {
	case n.Kind == EntityRef:
		if e := n.Doc.Entity(n.Name); e != nil {
			return e.Content()
		}
		return predefined(n.Name)
	case n.First == nil:
		return n.Value
	}
	only := n
	for only.First != nil && only.First == only.Last && only.First.Kind == Element {
		only = only.First
	}
	if only.First != nil && only.First == only.Last && only.First.IsText() {
		return only.First.Value
	}
	var b strings.Builder
	for c := range n.All {
		if c.IsText() || c.Kind == EntityRef {
			b.WriteString(c.Content())
		}
	}
	return b.String()
}

// SetContent replaces the node's text, or all its children.
func (n *Node) SetContent(text string) {
	for c := range n.Children {
		c.Unlink()
	}
	if n.Doc.Changes++; n.Kind != Element && n.Kind != Fragment {
		n.Value = text
	} else if text != "" {
		n.Append(n.Doc.New(Text, "", text))
	}
}

// Unfold turns an attribute's value into a child, for code that wants to see one.
func (n *Node) Unfold() *Node {
	if text := n.Value; n.Kind == Attribute && text != "" {
		n.Value = ""
		n.Append(n.Doc.New(Text, "", text))
	}
	return n
}

// Unlink takes the node out of its tree.
func (n *Node) Unlink() {
	p := n.Parent
	switch {
	case p == nil:
		return
	case n.Kind == Attribute:
		i := slices.Index(p.Attrs, n)
		p.Attrs = slices.Delete(p.Attrs, i, i+1)
	default:
		*p.after(n.Prev), *p.before(n.Next) = n.Next, n.Prev
	}
	n.Parent, n.Prev, n.Next = nil, nil, nil
	n.Doc.Changes++
}

// after and before give the links next to a child, or at the ends for nil.
func (n *Node) after(child *Node) **Node {
	if child == nil {
		return &n.First
	}
	return &child.Next
}

func (n *Node) before(child *Node) **Node {
	if child == nil {
		return &n.Last
	}
	return &child.Prev
}

// Insert moves child, of the same document, before next, or to the end for nil.
func (n *Node) Insert(child, next *Node) {
	if child == next {
		return
	}
	child.Unlink()
	child.Parent, child.Prev, child.Next = n, *n.before(next), next
	*n.after(child.Prev), *n.before(next) = child, child
	n.Doc.Changes++
}

// Append is Insert at the end.
func (n *Node) Append(child *Node) { n.Insert(child, nil) }

// Attr finds an attribute by its namespace and local name, or gives nil.
func (n *Node) Attr(uri, name string) *Node {
	for _, a := range n.Attrs {
		if a.Name == name && a.URI == uri {
			return a
		}
	}
	return nil
}

// AttrText is the value of an attribute in no namespace, or "".
func (n *Node) AttrText(name string) string {
	if a := n.Attr("", name); a != nil {
		return a.Content()
	}
	return ""
}

// AttrNamed finds an attribute by its qualified name, or gives nil.
func (n *Node) AttrNamed(name string) *Node {
	for _, a := range n.Attrs {
		if a.HasQName(name) {
			return a
		}
	}
	return nil
}

// AddAttr adds an attribute that the element does not have.
func (n *Node) AddAttr(a *Node) {
	a.Unlink()
	a.Parent, n.Attrs = n, append(n.Attrs, a)
	a.IsID = a.Name == "id" && (a.URI == XMLNamespace || n.Doc.Kind == HTMLDocument || n.Doc.Living && a.URI == "") || n.Doc.declaresID(n, a)
	n.Doc.Changes++
}

// Lang is the nearest xml:lang.
func (n *Node) Lang() string {
	for ; n != nil; n = n.Parent {
		if a := n.Attr(XMLNamespace, "lang"); a != nil {
			return a.Content()
		}
	}
	return ""
}

// ByID finds the element with an ID, or gives nil.
func (d *Document) ByID(id string) *Node {
	if a := d.ids[id]; a != nil && a.IsID && a.Content() == id && a.Root() == &d.Node {
		return a.Parent
	}
	if d.ids != nil && d.idsAt == d.Changes {
		return nil
	}
	d.ids, d.idsAt = map[string]*Node{}, d.Changes
	for n := range d.All {
		for _, a := range n.Attrs {
			if a.IsID && d.ids[a.Content()] == nil {
				d.ids[a.Content()] = a
			}
		}
	}
	return d.ByID(id)
}

// Number makes Order valid for the tree that n is in.
func (n *Node) Number() {
	d, root := n.Doc, n.Root()
	if d.ordered == root && d.orderedAt == d.Changes {
		return
	}
	d.ordered, d.orderedAt = root, d.Changes
	next := 0
	for c := range root.All {
		c.order, next = next, next+2
		for _, a := range c.Attrs {
			a.order, next = next, next+1
		}
	}
}

// Order rises in document order. An element's namespace nodes share one number.
func (n *Node) Order() int {
	if n.Kind == NamespaceDecl {
		return n.Parent.order + 1
	}
	return n.order
}

// MoveTo gives a node that is in no tree, and all below it, to another document.
func (n *Node) MoveTo(d *Document) {
	for c := range n.All {
		content := c.Doc.templates[c]
		delete(c.Doc.templates, c)
		if c.Doc = d; content != nil {
			content.MoveTo(d)
			for part := range content.Children {
				c.Inside().Append(part)
			}
		}
		for _, a := range c.Attrs {
			a.MoveTo(d)
		}
	}
}

func (n *Node) copyAlone(d *Document) *Node {
	c := &Node{Kind: n.Kind, IsID: n.IsID, Bare: n.Bare, Line: n.Line, Name: n.Name, Namespace: n.Namespace,
		Value: n.Value, Decls: slices.Clone(n.Decls), Doc: d, Declaration: n.Declaration}
	if n.Kind == Doctype {
		c.Declaration = n.Declaration.copyTo(d)
	}
	for _, a := range n.Attrs {
		a = a.Copy(d, true)
		a.Parent, c.Attrs = c, append(c.Attrs, a)
	}
	return c
}

// Copy copies a node for a document. A document's copy is a new one, whatever d is.
func (n *Node) Copy(d *Document, deep bool) *Node {
	var top *Node
	if old := n.Doc; n.IsDocument() {
		d = NewDocument()
		d.Kind, d.Version, d.Encoding, d.Location, d.Standalone = n.Kind, old.Version, old.Encoding, old.Location, old.Standalone
		d.Living, d.Quirks, top = old.Living, old.Quirks, &d.Node
	} else {
		top = n.copyAlone(d)
	}
	if deep || n.Kind == Attribute {
		parent := top
		for c, entering := range n.Walk() {
			switch {
			case c == n:
			case entering:
				parent.Append(c.copyAlone(d))
				parent = parent.Last
			default:
				parent = parent.Parent
			}
		}
	}
	if top.Reconcile(); d.Living && !n.Doc.Living {
		top.DeclarationsAsAttrs()
	}
	return top
}

// Normalize joins adjacent text nodes below n, and drops empty ones.
func (n *Node) Normalize() {
	for parent := range n.All {
		for c := parent.First; c != nil; {
			next := c.Next
			if c.Kind == Text && next != nil && next.Kind == Text {
				joined := []byte(c.Value)
				for ; next != nil && next.Kind == Text; next = c.Next {
					joined = append(joined, next.Value...)
					next.Unlink()
				}
				c.Value = string(joined)
			}
			if c.Kind == Text && c.Value == "" {
				c.Unlink()
			}
			c = next
		}
	}
}
