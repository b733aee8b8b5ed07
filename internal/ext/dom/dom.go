// Package dom holds the DOM* classes and those of the Dom namespace, over the trees of xmltree.
//
// A node has at most one object at a time, made when the script first sees it.
// Objects hold no counts on each other: Go's collector keeps the tree alive.
//
//php:extension dom
package dom

import (
	"github.com/tusker-php/tusker/internal/ext/libxml"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
	"github.com/tusker-php/tusker/internal/xmltree"
)

//php:const int
const (
	XML_ELEMENT_NODE        = 1
	XML_ATTRIBUTE_NODE      = 2
	XML_TEXT_NODE           = 3
	XML_CDATA_SECTION_NODE  = 4
	XML_ENTITY_REF_NODE     = 5
	XML_ENTITY_NODE         = 6
	XML_PI_NODE             = 7
	XML_COMMENT_NODE        = 8
	XML_DOCUMENT_NODE       = 9
	XML_DOCUMENT_TYPE_NODE  = 10
	XML_DOCUMENT_FRAG_NODE  = 11
	XML_NOTATION_NODE       = 12
	XML_HTML_DOCUMENT_NODE  = 13
	XML_DTD_NODE            = 14
	XML_ELEMENT_DECL_NODE   = 15
	XML_ATTRIBUTE_DECL_NODE = 16
	XML_ENTITY_DECL_NODE    = 17
	XML_NAMESPACE_DECL_NODE = 18
	XML_LOCAL_NAMESPACE     = 18

	XML_ATTRIBUTE_CDATA       = 1
	XML_ATTRIBUTE_ID          = 2
	XML_ATTRIBUTE_IDREF       = 3
	XML_ATTRIBUTE_IDREFS      = 4
	XML_ATTRIBUTE_ENTITY      = 6
	XML_ATTRIBUTE_NMTOKEN     = 7
	XML_ATTRIBUTE_NMTOKENS    = 8
	XML_ATTRIBUTE_ENUMERATION = 9
	XML_ATTRIBUTE_NOTATION    = 10

	DOM_PHP_ERR                     = 0
	DOM_INDEX_SIZE_ERR              = 1
	DOMSTRING_SIZE_ERR              = 2
	DOM_HIERARCHY_REQUEST_ERR       = 3
	DOM_WRONG_DOCUMENT_ERR          = 4
	DOM_INVALID_CHARACTER_ERR       = 5
	DOM_NO_DATA_ALLOWED_ERR         = 6
	DOM_NO_MODIFICATION_ALLOWED_ERR = 7
	DOM_NOT_FOUND_ERR               = 8
	DOM_NOT_SUPPORTED_ERR           = 9
	DOM_INUSE_ATTRIBUTE_ERR         = 10
	DOM_INVALID_STATE_ERR           = 11
	DOM_SYNTAX_ERR                  = 12
	DOM_INVALID_MODIFICATION_ERR    = 13
	DOM_NAMESPACE_ERR               = 14
	DOM_INVALID_ACCESS_ERR          = 15
	DOM_VALIDATION_ERR              = 16
)

//php:class final class DOMException extends Exception
//php:member public $code = 0
//php:classalias Dom\DOMException

type node = xmltree.Node

var faultNames = [...]string{
	DOM_INDEX_SIZE_ERR: "Index Size", DOM_HIERARCHY_REQUEST_ERR: "Hierarchy Request", DOM_WRONG_DOCUMENT_ERR: "Wrong Document",
	DOM_INVALID_CHARACTER_ERR: "Invalid Character", DOM_NO_MODIFICATION_ALLOWED_ERR: "No Modification Allowed",
	DOM_NOT_FOUND_ERR: "Not Found", DOM_NOT_SUPPORTED_ERR: "Not Supported", DOM_INVALID_STATE_ERR: "Invalid State",
	DOM_SYNTAX_ERR: "Syntax", DOM_NAMESPACE_ERR: "Namespace",
	DOM_INUSE_ATTRIBUTE_ERR: "Inuse Attribute", DOM_INVALID_MODIFICATION_ERR: "Invalid Modification",
}

// refuse throws a DOMException, or only warns if the document of n, which may be nil, is lenient.
func refuse(m *vm.VM, n *node, code int64) value.Value {
	switch message := faultNames[code] + " Error"; {
	case m.Err() != nil:
	case n != nil && settingsOf(n).lenient:
		m.Warn("%s", message)
	default:
		throw(m, code, message)
	}
	return value.False
}

// throw throws a DOMException, unless another exception is pending.
func throw(m *vm.VM, code int64, message string) value.Value {
	if m.Err() == nil {
		_ = m.ThrowObject(m.NewThrowable("DOMException", message, code))
	}
	return value.False
}

// settings are those of a DOMDocument, which outlive its object.
type settings struct {
	lenient, dropBlanks, indent            bool
	validate, externals, recover, entities bool

	ownerless bool                 // the document only stands in for a node made with new
	classes   map[string]*vm.Class // from registerNodeClass
	views     map[viewKey]uintptr
	seen      bool // the script has had an object for one of the nodes
}

func settingsOf(n *node) *settings {
	if n.Doc.Host == nil {
		n.Doc.Host = new(settings)
	}
	return n.Doc.Host.(*settings)
}

// NoOwner makes the stand-in document of a node that belongs to none yet.
func NoOwner() *xmltree.Document {
	d := xmltree.NewDocument()
	d.Host = &settings{ownerless: true}
	return d
}

func ownerless(kind xmltree.Kind, name, text string) *node {
	return NoOwner().New(kind, libxml.Keep(name), libxml.Keep(text))
}

// wrapper is the state of a DOMNode or a DOMNameSpaceNode.
type wrapper struct{ *node }

func (w *wrapper) XMLNode() *node { return w.node }
func (*wrapper) Reusable()        {}
func (w *wrapper) Free(*vm.VM)    { w.Object = 0 }

// bind makes o the object of n.
func bind(m *vm.VM, o *value.Object, n *node) {
	w := vm.StateOf[wrapper](m, o)
	if w.node != nil {
		w.Free(m)
	}
	w.node, n.Object, settingsOf(n).seen = n, value.Address(o), true
}

// nodeOf throws for an object that was never constructed, and gives a stand-in to go on with.
func nodeOf(m *vm.VM, o *value.Object) *node {
	if w, ok := m.Lookup(o.State).(*wrapper); ok {
		return w.node
	}
	if m.Err() == nil {
		_ = m.Throw("Error", "Couldn't fetch %s", vm.ClassOf(o).DisplayName())
	}
	return &xmltree.NewDocument().Node
}

func optionalNode(m *vm.VM, o *value.Object) *node {
	if o == nil {
		return nil
	}
	return nodeOf(m, o)
}

var classNames = [...]string{
	xmltree.Element: "DOMElement", xmltree.Attribute: "DOMAttr", xmltree.Text: "DOMText", xmltree.CDATA: "DOMCdataSection",
	xmltree.EntityRef: "DOMEntityReference", xmltree.PI: "DOMProcessingInstruction", xmltree.Comment: "DOMComment",
	xmltree.XMLDocument: "DOMDocument", xmltree.HTMLDocument: "DOMDocument", xmltree.Doctype: "DOMDocumentType",
	xmltree.Fragment: "DOMDocumentFragment", xmltree.Notation: "DOMNotation", xmltree.Entity: "DOMEntity",
	xmltree.NamespaceDecl: "DOMNameSpaceNode",
}

// htmlElement is an index of livingNames that no kind of node has.
const htmlElement = 6

var livingNames = [len(classNames)]string{
	xmltree.Element: `Dom\Element`, htmlElement: `Dom\HTMLElement`, xmltree.Attribute: `Dom\Attr`, xmltree.Text: `Dom\Text`,
	xmltree.CDATA: `Dom\CDATASection`, xmltree.EntityRef: `Dom\EntityReference`, xmltree.PI: `Dom\ProcessingInstruction`,
	xmltree.Comment: `Dom\Comment`, xmltree.XMLDocument: `Dom\XMLDocument`, xmltree.HTMLDocument: `Dom\HTMLDocument`,
	xmltree.Doctype: `Dom\DocumentType`, xmltree.Fragment: `Dom\DocumentFragment`, xmltree.Notation: `Dom\Notation`,
	xmltree.Entity: `Dom\Entity`, xmltree.NamespaceDecl: "DOMNameSpaceNode",
}

// classCache spares a look-up by name for each node.
var classCache vm.Key[[2][len(classNames)]*vm.Class]

func classOf(m *vm.VM, n *node) *vm.Class {
	s, family, i, name := settingsOf(n), 0, n.Kind, classNames[n.Kind]
	if n.Doc.Living {
		if i == xmltree.Element && n.URI == xmltree.HTMLNamespace {
			i = htmlElement
		}
		family, name = 1, livingNames[i]
	}
	if class := s.classes[name]; class != nil {
		return class
	}
	cached := &classCache.Get(m)[family][i]
	if *cached == nil {
		*cached = m.BuiltinClass(name)
	}
	return *cached
}

// familyName gives the name that a DOM* class has in n's family.
func familyName(n *node, class string) string {
	if n.Doc.Living {
		return `Dom\` + class[len("DOM"):]
	}
	return class
}

// Wrap gives the object of a node, or null for nil.
func Wrap(m *vm.VM, n *xmltree.Node) value.Value {
	switch {
	case n == nil:
		return value.Null
	case n.Object != 0:
		return value.At[value.Object](n.Object).Retain().Value()
	}
	o, err := m.Instantiate(classOf(m, n))
	if err != nil {
		return value.Null
	}
	bind(m, o, n)
	return o.Value()
}

func wrapOrFalse(m *vm.VM, n *node) value.Value {
	if n == nil {
		return value.False
	}
	return Wrap(m, n)
}

//php:func dom_import_simplexml(object $node): DOMAttr|DOMElement
func importSimpleXML(m *vm.VM, o *value.Object) (value.Value, error) { return importAs(m, o, false) }

func importAs(m *vm.VM, o *value.Object, living bool) (value.Value, error) {
	n := libxml.NodeOf(m, o)
	if n == nil || n.Kind != xmltree.Element && n.Kind != xmltree.Attribute {
		return value.Undef, m.ArgError("TypeError", 1, "is not a valid node type")
	}
	switch {
	case n.Doc.Living && !living:
		return value.Undef, m.ArgError("TypeError", 1, `must not be already imported as a Dom\Node`)
	case n.Doc.Living == living:
	case settingsOf(n).seen:
		return value.Undef, m.ArgError("TypeError", 1, "must not be already imported as a DOMNode")
	default:
		enliven(n.Doc)
	}
	return Wrap(m, n), nil
}
