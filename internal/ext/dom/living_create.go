package dom

import (
	"cmp"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/libxml"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
	"github.com/tusker-php/tusker/internal/xmltree"
	"github.com/tusker-php/tusker/internal/xmltree/html5"
)

const (
	htmlFlags = libxml.LIBXML_NOERROR | libxml.LIBXML_COMPACT | libxml.LIBXML_HTML_NOIMPLIED | HTML_NO_DEFAULT_NS
	xmlFlags  = libxml.LIBXML_RECOVER | libxml.LIBXML_NOENT | libxml.LIBXML_NO_XXE | libxml.LIBXML_DTDLOAD | libxml.LIBXML_DTDATTR |
		libxml.LIBXML_DTDVALID | libxml.LIBXML_NOERROR | libxml.LIBXML_NOWARNING | libxml.LIBXML_NOBLANKS | libxml.LIBXML_XINCLUDE |
		libxml.LIBXML_NSCLEAN | libxml.LIBXML_NOCDATA | libxml.LIBXML_NONET | libxml.LIBXML_PEDANTIC | libxml.LIBXML_COMPACT |
		libxml.LIBXML_PARSEHUGE | libxml.LIBXML_BIGLINES
)

//php:method Dom\Node final private function __construct()
//php:method Dom\NamespaceInfo private function __construct()
//php:method Dom\TokenList private function __construct()
func neverConstruct(m *vm.VM, this *value.Object) error {
	return m.Throw("Error", "Cannot directly construct %s, use document methods instead", vm.ClassOf(this).DisplayName())
}

// enliven turns a document that no script has seen as a DOM into a Living one.
func enliven(d *xmltree.Document) *node {
	d.Living, d.Encoding = true, cmp.Or(d.Encoding, "UTF-8")
	d.DeclarationsAsAttrs()
	return &d.Node
}

func cannotOpen(m *vm.VM, name string) error {
	if m.Err() != nil {
		return m.Err()
	}
	return m.Throw("Exception", "Cannot open file '%s'", name)
}

func loadHTML5(m *vm.VM, arg string, flags int64, label vm.Opt[string], isFile bool) (value.Value, error) {
	o := html5.Options{Encoding: html5.EncodingName(label.Or("")), NoImplied: flags&libxml.LIBXML_HTML_NOIMPLIED != 0, NoNamespace: flags&HTML_NO_DEFAULT_NS != 0}
	switch {
	case flags&^htmlFlags != 0:
		return value.Undef, m.ValueError(2, `contains invalid flags (allowed flags: LIBXML_NOERROR, LIBXML_COMPACT, LIBXML_HTML_NOIMPLIED, Dom\HTML_NO_DEFAULT_NS)`)
	case label.Set && o.Encoding == "":
		return value.Undef, m.ValueError(3, "must be a valid document encoding")
	}
	source, location := arg, ""
	if isFile {
		s := stream.Open(m, arg, "rb", stream.ReportErrors, libxml.Context(m))
		if s == nil {
			return value.Undef, cannotOpen(m, arg)
		}
		source, location = libxml.ReadAll(m, s), libxml.Resolve(libxml.Keep(arg), "file://"+libxml.Directory(m))
		if s.Release(); strings.HasPrefix(location, "/") {
			location = "file://" + location
		}
	}
	var err error
	d := vm.ComputeOn(m, source, func(source string) (d *xmltree.Document) {
		d, err = html5.Parse(source, o)
		return d
	})
	if err != nil {
		return tooDeep(m), m.Err()
	}
	d.Location = location
	return Wrap(m, &d.Node), nil
}

func tooDeep(m *vm.VM) value.Value {
	return throw(m, DOM_NOT_SUPPORTED_ERR, "The HTML is nested more than 512 elements deep")
}

//php:method Dom\HTMLDocument public static function createEmpty(string $encoding = "UTF-8"): HTMLDocument
func emptyHTML(m *vm.VM, encoding vm.Path) (value.Value, error) {
	if html5.EncodingName(encoding) == "" {
		return value.Undef, m.ValueError(1, "must be a valid document encoding")
	}
	return Wrap(m, &html5.NewDocument(libxml.Keep(encoding)).Node), nil
}

//php:method Dom\HTMLDocument public static function createFromFile(string $path, int $options = 0, ?string $overrideEncoding = null): HTMLDocument
func htmlFromFile(m *vm.VM, name vm.Path, flags int64, encoding vm.Opt[string]) (value.Value, error) {
	return loadHTML5(m, name, flags, encoding, true)
}

//php:method Dom\HTMLDocument public static function createFromString(string $source, int $options = 0, ?string $overrideEncoding = null): HTMLDocument
func htmlFromString(m *vm.VM, source string, flags int64, encoding vm.Opt[string]) (value.Value, error) {
	return loadHTML5(m, source, flags, encoding, false)
}

func loadLivingXML(m *vm.VM, arg string, flags int64, encoding vm.Opt[string], isFile bool) (value.Value, error) {
	switch {
	case flags&^xmlFlags != 0:
		return value.Undef, m.ValueError(2, "contains invalid flags (allowed flags: LIBXML_RECOVER, LIBXML_NOENT, LIBXML_NO_XXE, "+
			"LIBXML_DTDLOAD, LIBXML_DTDATTR, LIBXML_DTDVALID, LIBXML_NOERROR, LIBXML_NOWARNING, LIBXML_NOBLANKS, LIBXML_XINCLUDE, "+
			"LIBXML_NSCLEAN, LIBXML_NOCDATA, LIBXML_NONET, LIBXML_PEDANTIC, LIBXML_COMPACT, LIBXML_PARSEHUGE, LIBXML_BIGLINES)")
	case encoding.Set && !xmltree.KnowsEncoding(encoding.Val):
		return value.Undef, m.ValueError(3, "must be a valid document encoding")
	}
	source, location, ok := libxml.Source(m, arg, isFile)
	if !ok {
		return value.Undef, cannotOpen(m, arg)
	}
	o := libxml.DOMOptions(m, flags, location)
	o.Encoding = libxml.Keep(encoding.Or(""))
	d := xmltree.Parse(source, o)
	if d == nil {
		return illFormed(m), m.Err()
	}
	if d.Encoding = cmp.Or(o.Encoding, d.Encoding); !isFile {
		d.Location = libxml.Directory(m)
	} else if strings.HasPrefix(location, "/") {
		d.Location = "file://" + location
	}
	return Wrap(m, enliven(d)), nil
}

func illFormed(m *vm.VM) value.Value {
	return throw(m, DOM_SYNTAX_ERR, "XML fragment is not well-formed")
}

//php:method Dom\XMLDocument public static function createEmpty(string $version = "1.0", string $encoding = "UTF-8"): XMLDocument
func emptyXML(m *vm.VM, version string, encoding vm.Path) (value.Value, error) {
	if !xmltree.KnowsEncoding(encoding) {
		return value.Undef, m.ValueError(2, "is not a valid document encoding")
	}
	d := xmltree.NewDocument()
	d.Version, d.Encoding = libxml.Keep(version), libxml.Keep(encoding)
	return Wrap(m, enliven(d)), nil
}

//php:method Dom\XMLDocument public static function createFromFile(string $path, int $options = 0, ?string $overrideEncoding = null): XMLDocument
func xmlFromFile(m *vm.VM, name vm.Path, flags int64, encoding vm.Opt[string]) (value.Value, error) {
	return loadLivingXML(m, name, flags, encoding, true)
}

//php:method Dom\XMLDocument public static function createFromString(string $source, int $options = 0, ?string $overrideEncoding = null): XMLDocument
func xmlFromString(m *vm.VM, source string, flags int64, encoding vm.Opt[string]) (value.Value, error) {
	return loadLivingXML(m, source, flags, encoding, false)
}

//php:method Dom\Implementation public function createDocumentType(string $qualifiedName, string $publicId, string $systemId): DocumentType
func createLivingDoctype(m *vm.VM, name, public, system vm.Path) value.Value {
	if !xmltree.IsQName(name) {
		return refuse(m, nil, DOM_NAMESPACE_ERR)
	}
	return Wrap(m, enliven(NoOwner()).Doc.NewDoctype(libxml.Keep(name), libxml.Keep(public), libxml.Keep(system)))
}

//php:method Dom\Implementation public function createDocument(?string $namespace, string $qualifiedName, ?DocumentType $doctype = null): XMLDocument
func createLivingDocument(m *vm.VM, uri vm.Opt[string], name string, doctype *value.Object) value.Value {
	return furnish(m, enliven(xmltree.NewDocument()).Doc, uri, name, doctype)
}

// appendHTML adds an element of HTML, with any text.
func appendHTML(parent *node, name, text string) *node {
	e := parent.Doc.New(xmltree.Element, name, "")
	e.URI = xmltree.HTMLNamespace
	e.SetContent(text)
	parent.Append(e)
	return e
}

//php:method Dom\Implementation public function createHTMLDocument(?string $title = null): HTMLDocument
func createHTMLDocument(m *vm.VM, title vm.Opt[string]) value.Value {
	d := html5.NewDocument("UTF-8")
	d.Append(d.NewDoctype("html", "", ""))
	root := appendHTML(&d.Node, "html", "")
	if head := appendHTML(root, "head", ""); title.Set {
		appendHTML(head, "title", libxml.Keep(title.Val))
	}
	appendHTML(root, "body", "")
	return Wrap(m, &d.Node)
}

//php:method Dom\Document public function createElement(string $localName): Element
func createLivingElement(m *vm.VM, this *value.Object, name string) value.Value {
	e := create(m, this, xmltree.Element, name, "")
	if e != nil && e.Doc.Kind == xmltree.HTMLDocument {
		e.URI = xmltree.HTMLNamespace
	}
	return Wrap(m, e)
}

func createQualified(m *vm.VM, this *value.Object, kind xmltree.Kind, uri vm.Opt[string], name string) value.Value {
	n := nodeOf(m, this).Doc.New(kind, libxml.Keep(name), "")
	if code := qualify(n, uri.Or("")); code != 0 {
		return refuse(m, n, code)
	}
	return Wrap(m, n)
}

//php:method Dom\Document public function createElementNS(?string $namespace, string $qualifiedName): Element
func createLivingElementNS(m *vm.VM, this *value.Object, uri vm.Opt[string], name string) value.Value {
	return createQualified(m, this, xmltree.Element, uri, name)
}

//php:method Dom\Document public function createAttributeNS(?string $namespace, string $qualifiedName): Attr
func createLivingAttributeNS(m *vm.VM, this *value.Object, uri vm.Opt[string], name string) value.Value {
	return createQualified(m, this, xmltree.Attribute, uri, name)
}

// livingRefusal throws if a Living document cannot have such a node.
func livingRefusal(m *vm.VM, d *node, kind xmltree.Kind, text string) {
	switch {
	case kind == xmltree.CDATA && d.Kind == xmltree.HTMLDocument:
		throw(m, DOM_NOT_SUPPORTED_ERR, "This operation is not supported for HTML documents")
	case kind == xmltree.CDATA && strings.Contains(text, "]]>"):
		throw(m, DOM_INVALID_CHARACTER_ERR, `Invalid character sequence "]]>" in CDATA section`)
	case kind == xmltree.PI && strings.Contains(text, "?>"):
		throw(m, DOM_INVALID_CHARACTER_ERR, `Invalid character sequence "?>" in processing instruction`)
	}
}

//php:method Dom\Document public function importNode(?Node $node, bool $deep = false): Node
//php:method Dom\Document public function importLegacyNode(\DOMNode $node, bool $deep = false): Node
func importLivingNode(m *vm.VM, this, o *value.Object, deep bool) (value.Value, error) {
	d, n := nodeOf(m, this).Doc, optionalNode(m, o)
	switch {
	case n == nil:
		return value.Undef, m.TypeError(1, `Dom\Node`, value.Null)
	case n.IsDocument():
		return refuse(m, nil, DOM_NOT_SUPPORTED_ERR), nil
	case n.Doc != d:
		n = n.Copy(d, deep)
	}
	return Wrap(m, n), nil
}

//php:func Dom\import_simplexml(object $node): Attr|Element
func importLivingSimpleXML(m *vm.VM, o *value.Object) (value.Value, error) {
	return importAs(m, o, true)
}
