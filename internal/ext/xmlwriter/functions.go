package xmlwriter

import (
	"strings"

	"github.com/tusker-php/tusker/internal/ext/libxml"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
	"github.com/tusker-php/tusker/internal/xmltree"
)

// valid checks the method's argument n, which is a name of some kind. PHP numbers it as in the function.
func valid(m *vm.VM, n int, name, kind string) bool {
	if !xmltree.IsName(untilNUL(name)) {
		_ = m.ValueError(n+1, `must be a valid %s, "%s" given`, kind, name)
	}
	return m.Err() == nil
}

func qualified(prefix vm.Opt[string], name string) string {
	if prefix.Set {
		return prefix.Val + ":" + name
	}
	return name
}

// declare asks for a namespace's declaration in the current start tag.
func (w *writer) declare(prefix, uri vm.Opt[string]) bool {
	for _, ns := range w.namespaces {
		if ns.Prefix == prefix.Or("") && uri.Set {
			return ns.URI == uri.Val
		}
	}
	if top := w.top(); uri.Set && top.construct == element && !top.filled {
		w.namespaces = append(w.namespaces, xmltree.Namespace{Prefix: libxml.Keep(prefix.Or("")), URI: libxml.Keep(uri.Val)})
	}
	return true
}

// externalID writes identifiers, after gap and with between between two.
func (w *writer) externalID(public, system vm.Opt[string], gap, between string) bool {
	switch {
	case public.Set && system.Set:
		w.add(gap, `PUBLIC "`, public.Val, `"`, between, `"`, system.Val, `"`)
	case system.Set:
		w.add(gap, `SYSTEM "`, system.Val, `"`)
	}
	return system.Set || !public.Set
}

func entityName(name string, isParameter bool) string {
	if isParameter {
		return "% " + name
	}
	return name
}

//php:func xmlwriter_set_indent(XMLWriter $writer, bool $enable): bool
//php:method XMLWriter public function setIndent(bool $enable): ~bool
func setIndent(m *vm.VM, this *value.Object, enable bool) bool {
	w := of(m, this)
	w.indents, w.afterText = enable, false
	return true
}

//php:func xmlwriter_set_indent_string(XMLWriter $writer, string $indentation): bool
//php:method XMLWriter public function setIndentString(string $indentation): ~bool
func setIndentString(m *vm.VM, this *value.Object, indentation string) bool {
	w := of(m, this)
	w.unit = libxml.Keep(indentation)
	return true
}

//php:func xmlwriter_start_document(XMLWriter $writer, ?string $version = "1.0", ?string $encoding = null, ?string $standalone = null): bool
//php:method XMLWriter public function startDocument(?string $version = "1.0", ?string $encoding = null, ?string $standalone = null): ~bool
func startDocument(m *vm.VM, this *value.Object, version vm.Opt[string], encoding vm.Opt[string], standalone vm.Opt[string]) bool {
	w := of(m, this)
	if len(w.stack) > 0 || encoding.Or("") != "" && !xmltree.KnowsEncoding(encoding.Val) {
		return false
	}
	w.add(`<?xml version="`, version.Or("1.0"), `"`)
	if w.encoding = libxml.Keep(encoding.Or("")); strings.EqualFold(w.encoding, "UTF-8") {
		w.encoding = "UTF-8"
	}
	if w.encoding != "" {
		w.add(` encoding="`, w.encoding, `"`)
	}
	if standalone.Set {
		w.add(` standalone="`, standalone.Val, `"`)
	}
	w.add("?>\n")
	return true
}

//php:func xmlwriter_end_document(XMLWriter $writer): bool
//php:method XMLWriter public function endDocument(): ~bool
func endDocument(m *vm.VM, this *value.Object) bool {
	w := of(m, this)
	for len(w.stack) > 0 {
		w.end(w.top().construct)
	}
	if !w.indents {
		w.add("\n")
	}
	if !w.target.IsUndef() {
		w.send(m)
	}
	return true
}

//php:func xmlwriter_text(XMLWriter $writer, string $content): bool
//php:method XMLWriter public function text(string $content): ~bool
func text(m *vm.VM, this *value.Object, content string) bool {
	return of(m, this).text(content)
}

//php:func xmlwriter_write_raw(XMLWriter $writer, string $content): bool
//php:method XMLWriter public function writeRaw(string $content): ~bool
func writeRaw(m *vm.VM, this *value.Object, content string) bool {
	return of(m, this).raw(content)
}

//php:func xmlwriter_start_element(XMLWriter $writer, string $name): bool
//php:method XMLWriter public function startElement(string $name): ~bool
func startElement(m *vm.VM, this *value.Object, name string) bool {
	return valid(m, 1, name, "element name") && of(m, this).start(element, name)
}

//php:func xmlwriter_start_element_ns(XMLWriter $writer, ?string $prefix, string $name, ?string $namespace): bool
//php:method XMLWriter public function startElementNs(?string $prefix, string $name, ?string $namespace): ~bool
func startElementNS(m *vm.VM, this *value.Object, prefix vm.Opt[string], name string, uri vm.Opt[string]) bool {
	w := of(m, this)
	return valid(m, 2, name, "element name") && w.start(element, qualified(prefix, name)) && w.declare(prefix, uri)
}

//php:func xmlwriter_end_element(XMLWriter $writer): bool
//php:method XMLWriter public function endElement(): ~bool
func endElement(m *vm.VM, this *value.Object) bool {
	return of(m, this).end(element)
}

//php:func xmlwriter_full_end_element(XMLWriter $writer): bool
//php:method XMLWriter public function fullEndElement(): ~bool
func fullEndElement(m *vm.VM, this *value.Object) bool {
	w := of(m, this)
	if w.top().construct == element && w.fill() {
		w.afterText = true
	}
	return w.end(element)
}

//php:func xmlwriter_write_element(XMLWriter $writer, string $name, ?string $content = null): bool
//php:method XMLWriter public function writeElement(string $name, ?string $content = null): ~bool
func writeElement(m *vm.VM, this *value.Object, name string, content vm.Opt[string]) bool {
	w := of(m, this)
	return startElement(m, this, name) && (!content.Set || w.text(content.Val)) && w.end(element)
}

//php:func xmlwriter_write_element_ns(XMLWriter $writer, ?string $prefix, string $name, ?string $namespace, ?string $content = null): bool
//php:method XMLWriter public function writeElementNs(?string $prefix, string $name, ?string $namespace, ?string $content = null): ~bool
func writeElementNS(m *vm.VM, this *value.Object, prefix vm.Opt[string], name string, uri vm.Opt[string], content vm.Opt[string]) bool {
	w := of(m, this)
	return startElementNS(m, this, prefix, name, uri) && (!content.Set || w.text(content.Val)) && w.end(element)
}

//php:func xmlwriter_start_attribute(XMLWriter $writer, string $name): bool
//php:method XMLWriter public function startAttribute(string $name): ~bool
func startAttribute(m *vm.VM, this *value.Object, name string) bool {
	return valid(m, 1, name, "attribute name") && of(m, this).startAttribute(name)
}

//php:func xmlwriter_start_attribute_ns(XMLWriter $writer, ?string $prefix, string $name, ?string $namespace): bool
//php:method XMLWriter public function startAttributeNs(?string $prefix, string $name, ?string $namespace): ~bool
func startAttributeNS(m *vm.VM, this *value.Object, prefix vm.Opt[string], name string, uri vm.Opt[string]) bool {
	w := of(m, this)
	return valid(m, 2, name, "attribute name") && w.declare(prefix, uri) && w.startAttribute(qualified(prefix, name))
}

//php:func xmlwriter_end_attribute(XMLWriter $writer): bool
//php:method XMLWriter public function endAttribute(): ~bool
func endAttribute(m *vm.VM, this *value.Object) bool {
	return of(m, this).endAttribute()
}

//php:func xmlwriter_write_attribute(XMLWriter $writer, string $name, string $value): bool
//php:method XMLWriter public function writeAttribute(string $name, string $value): ~bool
func writeAttribute(m *vm.VM, this *value.Object, name string, content string) bool {
	w := of(m, this)
	return startAttribute(m, this, name) && w.text(content) && w.endAttribute()
}

//php:func xmlwriter_write_attribute_ns(XMLWriter $writer, ?string $prefix, string $name, ?string $namespace, string $value): bool
//php:method XMLWriter public function writeAttributeNs(?string $prefix, string $name, ?string $namespace, string $value): ~bool
func writeAttributeNS(m *vm.VM, this *value.Object, prefix vm.Opt[string], name string, uri vm.Opt[string], content string) bool {
	w := of(m, this)
	return startAttributeNS(m, this, prefix, name, uri) && w.text(content) && w.endAttribute()
}

//php:func xmlwriter_start_comment(XMLWriter $writer): bool
//php:method XMLWriter public function startComment(): ~bool
func startComment(m *vm.VM, this *value.Object) bool {
	return of(m, this).start(comment, "")
}

//php:func xmlwriter_end_comment(XMLWriter $writer): bool
//php:method XMLWriter public function endComment(): ~bool
func endComment(m *vm.VM, this *value.Object) bool {
	return of(m, this).end(comment)
}

//php:func xmlwriter_write_comment(XMLWriter $writer, string $content): bool
//php:method XMLWriter public function writeComment(string $content): ~bool
func writeComment(m *vm.VM, this *value.Object, content string) bool {
	return of(m, this).whole(comment, "", content)
}

//php:func xmlwriter_start_cdata(XMLWriter $writer): bool
//php:method XMLWriter public function startCdata(): ~bool
func startCDATA(m *vm.VM, this *value.Object) bool {
	return of(m, this).start(cdata, "")
}

//php:func xmlwriter_end_cdata(XMLWriter $writer): bool
//php:method XMLWriter public function endCdata(): ~bool
func endCDATA(m *vm.VM, this *value.Object) bool {
	return of(m, this).end(cdata)
}

//php:func xmlwriter_write_cdata(XMLWriter $writer, string $content): bool
//php:method XMLWriter public function writeCdata(string $content): ~bool
func writeCDATA(m *vm.VM, this *value.Object, content string) bool {
	return of(m, this).whole(cdata, "", content)
}

//php:func xmlwriter_start_pi(XMLWriter $writer, string $target): bool
//php:method XMLWriter public function startPi(string $target): ~bool
func startPI(m *vm.VM, this *value.Object, target string) bool {
	return valid(m, 1, target, "PI target") && !strings.EqualFold(target, "xml") && of(m, this).start(instruction, target)
}

//php:func xmlwriter_end_pi(XMLWriter $writer): bool
//php:method XMLWriter public function endPi(): ~bool
func endPI(m *vm.VM, this *value.Object) bool {
	return of(m, this).end(instruction)
}

//php:func xmlwriter_write_pi(XMLWriter $writer, string $target, string $content): bool
//php:method XMLWriter public function writePi(string $target, string $content): ~bool
func writePI(m *vm.VM, this *value.Object, target string, content string) bool {
	w := of(m, this)
	return startPI(m, this, target) && w.text(content) && w.end(instruction)
}

//php:func xmlwriter_start_dtd(XMLWriter $writer, string $qualifiedName, ?string $publicId = null, ?string $systemId = null): bool
//php:method XMLWriter public function startDtd(string $qualifiedName, ?string $publicId = null, ?string $systemId = null): ~bool
func startDTD(m *vm.VM, this *value.Object, name string, public vm.Opt[string], system vm.Opt[string]) bool {
	w := of(m, this)
	gap, between := " ", " "
	if w.indents {
		gap, between = "\n", "\n       "
	}
	return name != "" && w.start(doctype, name) && w.externalID(public, system, gap, between)
}

//php:func xmlwriter_end_dtd(XMLWriter $writer): bool
//php:method XMLWriter public function endDtd(): ~bool
func endDTD(m *vm.VM, this *value.Object) bool {
	return of(m, this).end(doctype)
}

//php:func xmlwriter_write_dtd(XMLWriter $writer, string $name, ?string $publicId = null, ?string $systemId = null, ?string $content = null): bool
//php:method XMLWriter public function writeDtd(string $name, ?string $publicId = null, ?string $systemId = null, ?string $content = null): ~bool
func writeDTD(m *vm.VM, this *value.Object, name string, public vm.Opt[string], system vm.Opt[string], content vm.Opt[string]) bool {
	w := of(m, this)
	return startDTD(m, this, name, public, system) && (!content.Set || w.text(content.Val)) && w.end(doctype)
}

//php:func xmlwriter_start_dtd_element(XMLWriter $writer, string $qualifiedName): bool
//php:method XMLWriter public function startDtdElement(string $qualifiedName): ~bool
func startDTDElement(m *vm.VM, this *value.Object, name string) bool {
	return valid(m, 1, name, "element name") && of(m, this).start(elementDecl, name)
}

//php:func xmlwriter_end_dtd_element(XMLWriter $writer): bool
//php:method XMLWriter public function endDtdElement(): ~bool
func endDTDElement(m *vm.VM, this *value.Object) bool {
	return of(m, this).end(elementDecl)
}

//php:func xmlwriter_write_dtd_element(XMLWriter $writer, string $name, string $content): bool
//php:method XMLWriter public function writeDtdElement(string $name, string $content): ~bool
func writeDTDElement(m *vm.VM, this *value.Object, name string, content string) bool {
	return valid(m, 1, name, "element name") && of(m, this).whole(elementDecl, name, content)
}

//php:func xmlwriter_start_dtd_attlist(XMLWriter $writer, string $name): bool
//php:method XMLWriter public function startDtdAttlist(string $name): ~bool
func startDTDAttlist(m *vm.VM, this *value.Object, name string) bool {
	return valid(m, 1, name, "element name") && of(m, this).start(attlistDecl, name)
}

//php:func xmlwriter_end_dtd_attlist(XMLWriter $writer): bool
//php:method XMLWriter public function endDtdAttlist(): ~bool
func endDTDAttlist(m *vm.VM, this *value.Object) bool {
	return of(m, this).end(attlistDecl)
}

//php:func xmlwriter_write_dtd_attlist(XMLWriter $writer, string $name, string $content): bool
//php:method XMLWriter public function writeDtdAttlist(string $name, string $content): ~bool
func writeDTDAttlist(m *vm.VM, this *value.Object, name string, content string) bool {
	return valid(m, 1, name, "element name") && of(m, this).whole(attlistDecl, name, content)
}

//php:func xmlwriter_start_dtd_entity(XMLWriter $writer, string $name, bool $isParam): bool
//php:method XMLWriter public function startDtdEntity(string $name, bool $isParam): ~bool
func startDTDEntity(m *vm.VM, this *value.Object, name string, isParam bool) bool {
	return valid(m, 1, name, "attribute name") && of(m, this).start(entityDecl, entityName(name, isParam))
}

//php:func xmlwriter_end_dtd_entity(XMLWriter $writer): bool
//php:method XMLWriter public function endDtdEntity(): ~bool
func endDTDEntity(m *vm.VM, this *value.Object) bool {
	return of(m, this).end(entityDecl)
}

//php:func xmlwriter_write_dtd_entity(XMLWriter $writer, string $name, string $content, bool $isParam = false, ?string $publicId = null, ?string $systemId = null, ?string $notationData = null): bool
//php:method XMLWriter public function writeDtdEntity(string $name, string $content, bool $isParam = false, ?string $publicId = null, ?string $systemId = null, ?string $notationData = null): ~bool
func writeDTDEntity(m *vm.VM, this *value.Object, name string, content string, isParam bool, public vm.Opt[string], system vm.Opt[string], notationData vm.Opt[string]) bool {
	w := of(m, this)
	if !valid(m, 1, name, "element name") || isParam && notationData.Set {
		return false
	}
	if !public.Set && !system.Set {
		return w.whole(entityDecl, entityName(name, isParam), content)
	}
	if !w.start(entityDecl, entityName(name, isParam)) || !w.externalID(public, system, " ", " ") {
		return false
	}
	if notationData.Set {
		w.add(" NDATA ", notationData.Val)
	}
	return w.end(entityDecl)
}
