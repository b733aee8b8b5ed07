// Package simplexml is PHP's SimpleXML, over the trees of xmltree.
//
//php:extension SimpleXML
package simplexml

import (
	"slices"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
	"github.com/tusker-php/tusker/internal/xmltree"
)

type node = xmltree.Node

// selection says which nodes an object stands for.
type selection uint8

const (
	itself     selection = iota // it iterates over the node's children
	named                       // the node's children of one name
	children                    // all child elements
	attributes                  // all, or those of one name
)

// view is the state of a SimpleXMLElement.
type view struct {
	node *node
	selection
	name      string
	namespace string // empty for none or the default one
	isPrefix  bool

	current  value.Value // of its own iteration
	prefixes map[string]string
}

func (v *view) Free(m *vm.VM)                 { m.Store(&v.current, value.Undef) }
func (v *view) Trace(visit func(value.Value)) { visit(v.current) }
func (v *view) XMLNode() *node                { return v.first() }

func (v *view) Clone(*vm.VM) any {
	c := &view{selection: v.selection, name: v.name, namespace: v.namespace, isPrefix: v.isPrefix}
	switch n := v.node; {
	case n == nil:
	case n.Parent != nil && n.Parent.IsDocument():
		c.node = n.Parent.Copy(nil, true).Child(xmltree.Element)
	default:
		c.node = n.Copy(n.Doc, true)
	}
	return c
}

func (*view) Reusable() {}

// of throws for an object that was never constructed, and gives a stand-in to go on with.
func of(m *vm.VM, o *value.Object) *view {
	v := vm.StateOf[view](m, o)
	if v.node == nil {
		if m.Err() == nil {
			_ = m.Throw("Error", "SimpleXMLElement is not properly initialized")
		}
		return &view{node: xmltree.NewDocument().New(xmltree.Element, "none", ""), selection: children}
	}
	return v
}

func newObject(m *vm.VM, class *vm.Class, v view) value.Value {
	if v.node == nil {
		return value.Null
	}
	o, err := m.Instantiate(class)
	if err != nil {
		return value.Null
	}
	*vm.StateOf[view](m, o) = v
	return o.Value()
}

// wrap makes an object like o for one node, or gives null for nil.
func wrap(m *vm.VM, o *value.Object, n *node) value.Value {
	v := of(m, o)
	return newObject(m, vm.ClassOf(o), view{node: n, namespace: v.namespace, isPrefix: v.isPrefix})
}

func (v *view) inNamespace(n *node) bool {
	if v.isPrefix || v.namespace == "" {
		return n.Prefix == v.namespace
	}
	return n.URI == v.namespace
}

// next gives the selected node after n, or the first for nil.
func (v *view) next(n *node) *node {
	if v.selection == attributes {
		for _, a := range v.node.Attrs[slices.Index(v.node.Attrs, n)+1:] {
			if v.inNamespace(a) && (v.name == "" || a.Name == v.name) {
				return a
			}
		}
		return nil
	}
	if n == nil {
		n = v.node.First
	} else {
		n = n.Next
	}
	for n != nil && (n.Kind != xmltree.Element || v.selection == named && n.Name != v.name || !v.inNamespace(n)) {
		n = n.Next
	}
	return n
}

func (v *view) all(yield func(*node) bool) {
	for n := v.next(nil); n != nil && yield(n); {
		n = v.next(n)
	}
}

// first is the node that the object means where one is needed; it may be nil.
func (v *view) first() *node {
	if v.selection == itself || v.node == nil {
		return v.node
	}
	return v.next(nil)
}

// at gives a node by position, or nil and how many there are.
func (v *view) at(i int64) (found *node, count int64) {
	if v.selection == itself {
		if i == 0 {
			return v.node, 0
		}
		return nil, 1
	}
	for n := range v.all {
		if count == i {
			return n, count
		}
		count++
	}
	return nil, count
}

// below gives a view of the children or attributes, of one name, that the object has.
func (v *view) below(s selection, name string) view {
	holder := v.node
	if v.selection == attributes {
		s = attributes
	} else if v.selection == named || s == attributes {
		holder = v.first()
	}
	return view{node: holder, selection: s, name: name, namespace: v.namespace, isPrefix: v.isPrefix}
}

// ownText is the text directly inside a node.
func ownText(n *node) string {
	if n == nil {
		return ""
	} else if n.Kind != xmltree.Element {
		return n.Content()
	}
	var text []byte
	for c := range n.Children {
		if c.IsText() || c.Kind == xmltree.EntityRef {
			text = append(text, c.Content()...)
		}
	}
	return value.ViewBytes(text)
}
