package simplexml

import (
	"github.com/tusker-php/tusker/internal/ext/libxml"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
	"github.com/tusker-php/tusker/internal/xmltree"
	"github.com/tusker-php/tusker/internal/xmltree/xpath"
)

//php:class class SimpleXMLElement implements Stringable, Countable, RecursiveIterator
//php:handlers handlers

//php:class class SimpleXMLIterator extends SimpleXMLElement

// load gives a view of a document's root, with no node if that fails.
func load(m *vm.VM, source string, isFile bool, flags int64, namespace string, isPrefix bool) view {
	v, location, ok := view{namespace: libxml.Keep(namespace), isPrefix: isPrefix}, "", true
	if isFile {
		location = libxml.Keep(source)
		source, ok = libxml.Read(m, location)
	}
	if ok {
		if d := xmltree.Parse(source, libxml.Options(m, flags, location)); d != nil {
			v.node = d.Child(xmltree.Element)
		}
	}
	return v
}

// create makes an object of the class that the running function's second argument names.
func create(m *vm.VM, name vm.Opt[string], read func() view) (value.Value, error) {
	class := m.LoadClass(name.Or("SimpleXMLElement"))
	if class == nil || !class.Extends(m.BuiltinClass("SimpleXMLElement")) {
		return value.Undef, m.ArgError("TypeError", 2, "must be a class name derived from SimpleXMLElement or null, %s given", name.Val)
	}
	if v := read(); v.node != nil {
		return newObject(m, class, v), nil
	}
	return value.False, nil
}

//php:func simplexml_load_string(string $data, ?string $class_name = SimpleXMLElement::class, int $options = 0, string $namespace_or_prefix = "", bool $is_prefix = false): SimpleXMLElement|false
func loadString(m *vm.VM, source string, class vm.Opt[string], flags int64, namespace string, isPrefix bool) (value.Value, error) {
	return create(m, class, func() view { return load(m, source, false, flags, namespace, isPrefix) })
}

//php:func simplexml_load_file(string $filename, ?string $class_name = SimpleXMLElement::class, int $options = 0, string $namespace_or_prefix = "", bool $is_prefix = false): SimpleXMLElement|false
func loadFile(m *vm.VM, name vm.Path, class vm.Opt[string], flags int64, namespace string, isPrefix bool) (value.Value, error) {
	return create(m, class, func() view { return load(m, name, true, flags, namespace, isPrefix) })
}

//php:func simplexml_import_dom(object $node, ?string $class_name = SimpleXMLElement::class): ?SimpleXMLElement
func importDOM(m *vm.VM, o *value.Object, class vm.Opt[string]) (value.Value, error) {
	n := libxml.NodeOf(m, o)
	if n == nil {
		return value.Undef, m.ArgError("TypeError", 1, "must be a valid XML node")
	}
	if n.IsDocument() {
		n = n.Child(xmltree.Element)
	}
	if n == nil || n.Kind != xmltree.Element {
		m.Warn("Invalid Nodetype to import")
		return value.Null, nil
	}
	return create(m, class, func() view { return view{node: n} })
}

//php:method SimpleXMLElement public function __construct(string $data, int $options = 0, bool $dataIsURL = false, string $namespaceOrPrefix = "", bool $isPrefix = false)
func (v *view) construct(m *vm.VM, source string, flags int64, isFile bool, namespace string, isPrefix bool) error {
	loaded := load(m, source, isFile, flags, namespace, isPrefix)
	if loaded.node == nil {
		return m.Throw("Exception", "String could not be parsed as XML")
	}
	v.Free(m)
	*v = loaded
	return nil
}

//php:method SimpleXMLElement public function xpath(string $expression): ~array|false|null
func query(m *vm.VM, this *value.Object, source string) value.Value {
	v := of(m, this)
	at := v.first()
	if at == nil || v.selection == attributes {
		return value.Null
	}
	result, ok := libxml.Evaluate(m, source, at, xpath.Env{Namespace: func(prefix string) string {
		if uri := at.LookupURI(prefix); uri != "" {
			return uri
		}
		return v.prefixes[prefix]
	}})
	if !ok {
		return value.False
	}
	a := m.NewArray(len(result.Nodes))
	for _, n := range result.Nodes {
		found := view{node: n}
		switch {
		case n.Kind == xmltree.Attribute && n.Parent != nil:
			found = view{node: n.Parent, selection: attributes, name: n.Name, namespace: n.URI}
		case n.Kind == xmltree.Text && n.Parent != nil:
			found.node = n.Parent
		case n.Kind == xmltree.NamespaceDecl:
			continue
		}
		m.Append(a, newObject(m, vm.ClassOf(this), found))
	}
	return a.Value()
}

//php:method SimpleXMLElement public function registerXPathNamespace(string $prefix, string $namespace): ~bool
func (v *view) registerNamespace(prefix, uri string) bool {
	if v.prefixes == nil {
		v.prefixes = map[string]string{}
	}
	v.prefixes[libxml.Keep(prefix)] = libxml.Keep(uri)
	return prefix != ""
}

//php:method SimpleXMLElement public function asXML(?string $filename = null): ~string|bool
//php:method SimpleXMLElement public function saveXML(?string $filename = null): ~string|bool
func asXML(m *vm.VM, this *value.Object, name vm.Opt[vm.Path]) value.Value {
	n := of(m, this).first()
	if n == nil {
		return value.False
	}
	if n.Parent != nil && n.Parent.Kind == xmltree.XMLDocument {
		n = n.Parent
	}
	if name.Set {
		return value.Bool(libxml.Write(m, name.Val, n.XML(xmltree.Format{})).IsInt())
	}
	return m.Str(value.ViewBytes(n.XML(xmltree.Format{})))
}

// namespaces collects, by prefix, what each gives for root and with deep for the elements below it.
func namespaces(m *vm.VM, root *node, deep bool, each func(*node) []xmltree.Namespace) *value.Array {
	a := m.NewArray(0)
	for n := root; n != nil && (deep || n == root); n = n.After(root) {
		for _, ns := range each(n) {
			if ns.URI != "" && a.GetStr(ns.Prefix).IsUndef() {
				m.SetStr(a, ns.Prefix, m.Str(ns.URI))
			}
		}
	}
	return a
}

//php:method SimpleXMLElement public function getNamespaces(bool $recursive = false): ~array
func getNamespaces(m *vm.VM, this *value.Object, deep bool) *value.Array {
	return namespaces(m, of(m, this).first(), deep, func(n *node) []xmltree.Namespace {
		used := []xmltree.Namespace{n.Namespace}
		for _, a := range n.Attrs {
			used = append(used, a.Namespace)
		}
		return used
	})
}

//php:method SimpleXMLElement public function getDocNamespaces(bool $recursive = false, bool $fromRoot = true): ~array|false
func getDocNamespaces(m *vm.VM, this *value.Object, deep, fromRoot bool) *value.Array {
	root := of(m, this).node
	if fromRoot {
		root = root.Doc.Child(xmltree.Element)
	}
	return namespaces(m, root, deep, func(n *node) []xmltree.Namespace { return n.Decls })
}

func selectAll(m *vm.VM, this *value.Object, s selection, namespace vm.Opt[string], isPrefix bool) value.Value {
	v := of(m, this)
	if v.selection == attributes {
		return value.Null
	}
	return newObject(m, vm.ClassOf(this), view{node: v.first(), selection: s, namespace: libxml.Keep(namespace.Or("")), isPrefix: isPrefix})
}

//php:method SimpleXMLElement public function children(?string $namespaceOrPrefix = null, bool $isPrefix = false): ~?SimpleXMLElement
func getChildElements(m *vm.VM, this *value.Object, namespace vm.Opt[string], isPrefix bool) value.Value {
	return selectAll(m, this, children, namespace, isPrefix)
}

//php:method SimpleXMLElement public function attributes(?string $namespaceOrPrefix = null, bool $isPrefix = false): ~?SimpleXMLElement
func getAttributes(m *vm.VM, this *value.Object, namespace vm.Opt[string], isPrefix bool) value.Value {
	return selectAll(m, this, attributes, namespace, isPrefix)
}

// bind gives n, the element e or an attribute for it, a namespace.
func bind(e, n *node, prefix, uri string) {
	ns, found := e.LookupPrefix(uri, n != e)
	if !found || uri == "" {
		if ns = (xmltree.Namespace{Prefix: prefix, URI: uri}); e.Declared(prefix) >= 0 {
			ns = e.Declare(ns)
		} else {
			e.Decls = append(e.Decls, ns)
		}
	}
	if n.Namespace = ns; uri == "" {
		n.Prefix = ""
	}
}

//php:method SimpleXMLElement public function addChild(string $qualifiedName, ?string $value = null, ?string $namespace = null): ~?SimpleXMLElement
func addChild(m *vm.VM, this *value.Object, name string, text, uri vm.Opt[string]) (value.Value, error) {
	v := of(m, this)
	switch {
	case name == "":
		return value.Undef, m.ValueError(1, "must not be empty")
	case v.selection == attributes || v.node.Kind != xmltree.Element:
		m.Warn("Cannot add element to attributes")
		return value.Null, nil
	case v.first() == nil:
		m.Warn("Cannot add child. Parent is not a permanent member of the XML tree")
		return value.Null, nil
	}
	prefix, local := xmltree.SplitName(libxml.Keep(name))
	e := addElement(v.first(), local)
	if e.SetMarkup(libxml.Keep(text.Or(""))); uri.Set {
		bind(e, e, prefix, libxml.Keep(uri.Val))
	}
	return newObject(m, vm.ClassOf(this), view{node: e, namespace: prefix, isPrefix: true}), nil
}

//php:method SimpleXMLElement public function addAttribute(string $qualifiedName, string $value, ?string $namespace = null): ~void
func addAttribute(m *vm.VM, this *value.Object, name, text string, namespace vm.Opt[string]) error {
	e, uri := of(m, this).first(), libxml.Keep(namespace.Or(""))
	if e != nil && e.Kind != xmltree.Element {
		e = e.Parent
	}
	switch prefix, local := xmltree.SplitName(libxml.Keep(name)); {
	case name == "":
		return m.ValueError(1, "must not be empty")
	case e == nil:
		m.Warn("Unable to locate parent Element")
	case prefix == "" && uri != "":
		m.Warn("Attribute requires prefix for namespace")
	case e.Attr(uri, local) != nil:
		m.Warn("Attribute already exists")
	default:
		a := e.Doc.New(xmltree.Attribute, local, libxml.Keep(text))
		if uri != "" {
			bind(e, a, prefix, uri)
		}
		e.AddAttr(a)
	}
	return nil
}

//php:method SimpleXMLElement public function getName(): ~string
func getName(m *vm.VM, this *value.Object) string {
	if n := of(m, this).first(); n != nil {
		return n.Name
	}
	return ""
}

//php:method SimpleXMLElement public function __toString(): string
func toString(m *vm.VM, this *value.Object) string { return ownText(of(m, this).first()) }

//php:method SimpleXMLElement public function __debugInfo(): ?array
func debugInfo(m *vm.VM, this *value.Object) *value.Array { return properties(m, this, vm.ForDebug) }

//php:method SimpleXMLElement public function count(): ~int
func count(m *vm.VM, this *value.Object) (n int) {
	for range of(m, this).all {
		n++
	}
	return n
}

//php:method SimpleXMLElement public function rewind(): ~void
func rewind(m *vm.VM, this *value.Object) {
	v := of(m, this)
	v.Free(m)
	m.Store(&v.current, wrap(m, this, v.next(nil)))
}

//php:method SimpleXMLElement public function next(): ~void
func advance(m *vm.VM, this *value.Object) {
	if v := of(m, this); v.current.IsObject() {
		n := v.next(of(m, v.current.Obj()).node)
		v.Free(m)
		m.Store(&v.current, wrap(m, this, n))
	}
}

//php:method SimpleXMLElement public function valid(): ~bool
func (v *view) valid() bool { return v.current.IsObject() }

//php:method SimpleXMLElement public function current(): ~SimpleXMLElement
func (v *view) getCurrent(m *vm.VM) (value.Value, error) {
	if !v.valid() {
		return value.Undef, m.Throw("Error", "Iterator not initialized or already consumed")
	}
	return v.current.Retain(), nil
}

//php:method SimpleXMLElement public function key(): ~string
func (v *view) key(m *vm.VM) (string, error) {
	current, err := v.getCurrent(m)
	if err != nil {
		return "", err
	}
	defer m.Release(current)
	return getName(m, current.Obj()), nil
}

//php:method SimpleXMLElement public function hasChildren(): ~bool
func (v *view) hasChildren(m *vm.VM) bool {
	return v.valid() && of(m, v.current.Obj()).node.Child(xmltree.Element) != nil
}

//php:method SimpleXMLElement public function getChildren(): ~?SimpleXMLElement
func (v *view) getChildren() value.Value {
	if !v.valid() || v.selection == attributes {
		return value.Null
	}
	return v.current.Retain()
}
