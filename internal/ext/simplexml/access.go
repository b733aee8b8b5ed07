package simplexml

import (
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/ext/libxml"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
	"github.com/tusker-php/tusker/internal/xmltree"
)

var handlers = vm.Handlers{
	NotSerializable: true, Cast: cast, Compare: compare, Properties: properties,
	ReadProp: readProp, WriteProp: writeProp, HasProp: hasProp, UnsetProp: unsetProp,
	ReadDim: readDim, WriteDim: writeDim, HasDim: hasDim, UnsetDim: unsetDim,
}

func writes(mode bytecode.Mode) bool { return mode == bytecode.Write || mode == bytecode.ReadWrite }

// addElement appends an element in its parent's namespace.
func addElement(parent *node, name string) *node {
	e := parent.Doc.New(xmltree.Element, libxml.Keep(name), "")
	e.Namespace = parent.Namespace
	parent.Append(e)
	return e
}

// ensure gives the first selected node, which it adds if it is a missing element.
func (v *view) ensure() *node {
	if v.selection == named && v.node != nil && v.first() == nil {
		return addElement(v.node, v.name)
	}
	return v.first()
}

func readProp(m *vm.VM, o *value.Object, name *value.String, mode bytecode.Mode) (value.Value, bool) {
	v := of(m, o)
	if writes(mode) {
		v.ensure()
	}
	found := v.below(named, name.String())
	if found.selection == attributes || mode == bytecode.Quiet && found.first() == nil {
		return wrap(m, o, found.first()), true
	}
	return newObject(m, vm.ClassOf(o), found), true
}

// lookup finds $o[offset]: by position, or an attribute by name.
func lookup(m *vm.VM, o *value.Object, offset value.Value) *node {
	if offset.IsInt() {
		n, _ := of(m, o).at(offset.Int())
		return n
	}
	found := of(m, o).below(attributes, m.GoString(offset))
	if found.name == "" {
		return nil
	}
	return found.first()
}

// extend gives the element at a position, or for Undef a new last one; it adds one that is missing.
func extend(m *vm.VM, v *view, offset value.Value) *node {
	position := int64(-1)
	if offset.IsInt() {
		position = offset.Int()
	}
	n, count := v.at(position)
	switch {
	case n != nil:
		return n
	case v.selection == attributes && offset.IsInt():
		m.Warn("Cannot change attribute number %d when only %d attributes exist", position, count)
	case v.selection == named:
		if position > count {
			m.Warn("Cannot add element %s number %d when only %d such elements exist", v.name, position, count)
		}
		return addElement(v.node, v.name)
	case v.selection == itself && offset.IsInt():
		m.Warn("Cannot add element %s number %d when only 0 such elements exist", v.node.Name, position)
	case v.selection == itself && v.node.Kind == xmltree.Element && v.node.Parent != nil && !v.node.Parent.IsDocument():
		return addElement(v.node.Parent, v.node.Name)
	default:
		_ = m.Throw("ValueError", "Cannot create unnamed attribute")
	}
	return nil
}

func readDim(m *vm.VM, o *value.Object, offset value.Value, mode bytecode.Mode) (value.Value, bool) {
	if offset.IsUndef() || offset.IsInt() && writes(mode) {
		return wrap(m, o, extend(m, of(m, o), offset)), true
	}
	return wrap(m, o, lookup(m, o, offset)), true
}

// assignable converts a value that is to be a node's text.
func assignable(m *vm.VM, v value.Value, what string) (string, bool) {
	if !v.Is(value.TagScalar|value.TagNull) && !m.InstanceOf(v, "SimpleXMLElement") {
		_ = m.Throw("TypeError", "It's not possible to assign a complex type to %s, %s given", what, vm.ValueName(v))
		return "", false
	}
	text := libxml.Keep(m.GoString(v))
	return text, m.Err() == nil
}

func assign(m *vm.VM, v *view, s selection, name string, to value.Value) {
	what, one := "properties", "element"
	if s == attributes || v.selection == attributes {
		what, one = "attributes", "attribute"
	}
	if name = libxml.Keep(strings.Trim(name, xmltree.Blanks)); name == "" {
		_ = m.Throw("ValueError", "Cannot create %s with an empty name", one)
		return
	}
	text, ok := assignable(m, to, what)
	if !ok {
		return
	}
	v.ensure()
	switch target := v.below(s, name); {
	case target.node == nil || target.node.Kind != xmltree.Element:
	case target.selection == attributes && target.first() == nil:
		target.node.AddAttr(target.node.Doc.New(xmltree.Attribute, name, text))
	case target.selection == named && target.first() != nil && target.next(target.first()) != nil:
		m.Warn("Cannot assign to an array of nodes (duplicate subnodes or attr detected)")
	default:
		target.ensure().SetContent(text)
	}
}

func writeProp(m *vm.VM, o *value.Object, name *value.String, to value.Value) bool {
	assign(m, of(m, o), named, name.View(), to)
	return true
}

func writeDim(m *vm.VM, o *value.Object, offset, to value.Value) bool {
	if !offset.IsUndef() && !offset.IsInt() {
		assign(m, of(m, o), attributes, m.GoString(offset), to)
	} else if text, ok := assignable(m, to, "properties"); ok {
		if n := extend(m, of(m, o), offset); n != nil {
			n.SetContent(text)
		}
	}
	return true
}

func exists(n *node, nonEmpty bool) bool {
	if n == nil || !nonEmpty || n.Kind == xmltree.Element && n.First != nil && (n.First != n.Last || n.First.Kind != xmltree.Text) {
		return n != nil
	}
	return n.Content() != "" && n.Content() != "0"
}

func hasProp(m *vm.VM, o *value.Object, name *value.String, test vm.PropTest) (has, done bool) {
	found := of(m, o).below(named, name.View())
	return exists(found.first(), test == vm.PropNonEmpty), true
}

func hasDim(m *vm.VM, o *value.Object, offset value.Value, nonEmpty bool) (has, done bool) {
	return exists(lookup(m, o, offset), nonEmpty), true
}

func unsetProp(m *vm.VM, o *value.Object, name *value.String) bool {
	if found := of(m, o).below(named, name.View()); found.node != nil && found.name != "" {
		for _, n := range slices.Collect(found.all) {
			n.Unlink()
		}
	}
	return true
}

func unsetDim(m *vm.VM, o *value.Object, offset value.Value) bool {
	if n := lookup(m, o, offset); n != nil {
		n.Unlink()
	}
	return true
}

func compare(m *vm.VM, a, b value.Value) (int, bool) {
	if !m.InstanceOf(a, "SimpleXMLElement") || !m.InstanceOf(b, "SimpleXMLElement") {
		return 0, false
	}
	if of(m, a.Obj()).node == of(m, b.Obj()).node {
		return 0, true
	}
	return vm.Uncomparable, true
}

func cast(m *vm.VM, o *value.Object, to value.Tag) value.Value {
	v := of(m, o)
	switch to {
	case value.TagString:
		return value.Undef // __toString does it
	case value.TagBool:
		if v.selection != itself {
			return value.Bool(v.first() != nil)
		}
		a := properties(m, o, vm.ForDebug)
		defer m.ReleaseArray(a)
		return value.Bool(a.Len() > 0)
	}
	n, _ := value.ParseNumber(ownText(v.first()))
	switch to {
	case value.TagInt:
		return value.Int(m.ToInt(n))
	case value.TagFloat:
		return value.Float(n.Number())
	}
	return n
}

// member is a node as an element of an array: its text if it starts with some, else an object.
func member(m *vm.VM, o *value.Object, n *node) value.Value {
	if n.First != nil && n.First.Kind == xmltree.Text && !xmltree.IsBlank(n.First.Value) {
		return m.Str(ownText(n))
	}
	return wrap(m, o, n)
}

func properties(m *vm.VM, o *value.Object, purpose vm.Purpose) *value.Array {
	v, a := of(m, o), m.NewArray(0)
	list := v.below(attributes, "")
	if v.selection == children {
		list.node = v.node
	}
	if list.first() != nil && (purpose == vm.ForDebug || v.selection != children) {
		values := m.NewArray(0)
		for attr := range list.all {
			m.SetStr(values, attr.Name, m.Str(attr.Content()))
		}
		m.SetStr(a, "@attributes", values.Value())
	}
	switch n := v.first(); {
	case n == nil || v.selection == attributes:
	case n.Kind == xmltree.Attribute:
		m.Append(a, m.Str(n.Content()))
	case v.selection == children:
		addMembers(m, o, a, n)
	case v.selection == named && n.First != nil && n.First == n.Last && n.First.First == nil && v.node.First != v.node.Last && n.Next != nil:
		for e := range v.all { // elements that hold only text show as a list
			m.Append(a, member(m, o, e))
		}
	default:
		addMembers(m, o, a, n.First)
	}
	return a
}

// addMembers adds a node and its later siblings by name; a name that repeats gets a list.
func addMembers(m *vm.VM, o *value.Object, a *value.Array, n *node) {
	for v := of(m, o); n != nil; n = n.Next {
		name := n.Name
		switch {
		case n.Kind == xmltree.Text && n.Prev == nil && n.Next == nil && !xmltree.IsBlank(n.Value):
			m.Append(a, m.Str(n.Value))
			continue
		case n.IsText(), n.Kind == xmltree.Element && !v.inNamespace(n):
			continue
		case n.Kind == xmltree.Comment:
			name = "comment"
		}
		switch slot := a.FindName(name); {
		case slot == nil:
			m.SetStr(a, name, member(m, o, n))
		case slot.IsArray():
			m.Append(slot.Arr(), member(m, o, n))
		default:
			*slot = m.NewList(*slot, member(m, o, n)).Value()
		}
	}
}
