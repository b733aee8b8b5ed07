package xmltree

import (
	"slices"
	"strings"
)

func (p *Parser) startTag() Event {
	name := p.name()
	if name == "" {
		if p.fail(68, "StartTag: invalid element name"); len(p.open) == 0 && !p.fragment {
			p.halted = true
		}
		return skipped
	}
	e, limit := p.newNode(Element, name, ""), maxDepth
	if p.Flags&Huge != 0 {
		limit = maxHugeDepth
	}
	if len(p.open) >= limit {
		return p.halt(114, "Excessive depth in document: %d, use XML_PARSE_HUGE option", limit)
	}
	p.attributes(e)
	if p.doctype != nil {
		p.applyAttlist(e)
	}
	if p.Flags&IgnoreNamespaces == 0 {
		p.resolveNames(e)
	}
	p.open, p.Node, p.rooted = append(p.open, openTag{e, name}), e, true
	if e.Bare = p.skip("/>"); !e.Bare && !p.skip(">") {
		p.fail(73, "Couldn't find end of Start Tag %s line %d", name, e.Line)
		e.Bare, p.halted = true, p.Flags&Recover == 0
	}
	p.closing = e.Bare
	return Start
}

// manyAttributes is where looking for duplicates starts to need a map.
const manyAttributes = 16

func (p *Parser) attributes(e *Node) {
	var names map[string]bool
	for spaced := p.blanks(); p.peek() != '>' && p.peek() != '/' && p.pos < len(p.src); spaced = p.blanks() {
		if !spaced {
			p.fail(65, "attributes construct error")
			return
		}
		name := p.name()
		if name == "" {
			p.fail(68, "error parsing attribute name")
			return
		}
		if p.blanks(); !p.skip("=") {
			p.fail(41, "Specification mandates value for attribute %s", name)
			p.pos = len(strings.TrimRight(p.src[:p.pos], Blanks))
			continue
		}
		p.blanks()
		text, ok := p.attributeValue()
		if !ok {
			p.fail(65, "attributes construct error")
			return
		}
		if !addUnique(e, p.newNode(Attribute, name, text), &names) {
			p.fail(42, "Attribute %s redefined", name)
		}
	}
}

// addUnique adds an attribute unless the element has one of that name.
func addUnique(e, a *Node, names *map[string]bool) bool {
	if *names == nil && len(e.Attrs) == manyAttributes {
		*names = map[string]bool{}
		for _, old := range e.Attrs {
			(*names)[old.Name] = true
		}
	}
	if *names == nil && e.Attr("", a.Name) != nil || (*names)[a.Name] {
		return false
	}
	if *names != nil {
		(*names)[a.Name] = true
	}
	a.Parent, e.Attrs = e, append(e.Attrs, a)
	return true
}

func (p *Parser) attributeValue() (string, bool) {
	quote := p.peek()
	if quote != '"' && quote != '\'' {
		p.fail(39, `AttValue: " or ' expected`)
		return "", false
	}
	p.pos++
	rest := p.src[p.pos:]
	if n := validLen(rest, quote, '&'); n < len(rest) && rest[n] == quote && !strings.ContainsAny(rest[:n], "<\t\n") {
		p.pos += n + 1
		return rest[:n], true
	}
	text := p.expandValue(nil, quote)
	if p.peek() != quote {
		p.halt(40, "AttValue: ' expected")
		return "", false
	}
	p.pos++
	return view(text), true
}

// expandValue appends an attribute's text up to quote, or to the end for 0.
func (p *Parser) expandValue(out []byte, quote byte) []byte {
	for p.pos < len(p.src) && !p.halted && (quote == 0 || p.peek() != quote) {
		rest := p.src[p.pos:]
		if rest[0] == '&' {
			out = p.expandReference(out)
			continue
		}
		n := validLen(rest, quote, '&')
		if n == 0 {
			p.pos += p.badChar(rest, "invalid character in attribute value")
		}
		for _, c := range []byte(rest[:n]) {
			if c == '<' {
				p.fail(38, "Unescaped '<' not allowed in attributes values")
			}
			out = append(out, max(c, ' '))
			p.pos++
		}
	}
	return out
}

func (p *Parser) lookup(prefix string) string {
	if uris := p.bindings[prefix]; len(uris) > 0 {
		return uris[len(uris)-1]
	}
	if prefix == "xml" {
		return XMLNamespace
	}
	return ""
}

func (p *Parser) bind(ns Namespace) { p.bindings[ns.Prefix] = append(p.bindings[ns.Prefix], ns.URI) }

// declares takes an xmlns attribute as a declaration on e.
func (p *Parser) declares(e, a *Node) bool {
	prefix, isPrefixed := strings.CutPrefix(a.Name, "xmlns:")
	if !isPrefixed && a.Name != "xmlns" {
		return false
	}
	if !isPrefixed {
		prefix = ""
	}
	switch ns := (Namespace{prefix, a.Value}); {
	case prefix == "xml" && ns.URI != XMLNamespace:
		p.report(Error, 200, "xml namespace prefix mapped to wrong URI")
	case prefix == "xmlns":
		p.report(Error, 200, "redefinition of the xmlns prefix is forbidden")
	case isPrefixed && ns.URI == "":
		p.report(Error, 200, "xmlns:%s: Empty XML namespace is not allowed", prefix)
	case prefix == "xml", p.Flags&CleanNamespaces != 0 && p.lookup(prefix) == ns.URI:
	default:
		if !isPrefixed && ns.URI != "" && !strings.Contains(ns.URI, ":") {
			p.report(Warning, 100, "xmlns: URI %s is not absolute", ns.URI)
		}
		e.Decls = append(e.Decls, ns)
		p.bind(ns)
	}
	return true
}

// qualify splits a node's name, unless its prefix is not bound.
func (p *Parser) qualify(n *Node) (prefix, local string, ok bool) {
	prefix, local = SplitName(n.Name)
	if prefix == "" && n.Kind == Attribute {
		return prefix, local, true
	}
	uri := p.lookup(prefix)
	if uri != "" {
		n.Name, n.Namespace = local, Namespace{prefix, uri}
	}
	return prefix, local, uri != "" || prefix == ""
}

func (p *Parser) resolveNames(e *Node) {
	e.Attrs = slices.DeleteFunc(e.Attrs, func(a *Node) bool { return p.declares(e, a) })
	for _, a := range e.Attrs {
		if prefix, local, ok := p.qualify(a); !ok {
			_, owner := SplitName(e.Name)
			p.report(Error, 201, "Namespace prefix %s for %s on %s is not defined", prefix, local, owner)
		}
		a.IsID = a.IsID || a.Prefix == "xml" && a.Name == "id"
	}
	if prefix, local, ok := p.qualify(e); !ok {
		p.report(Error, 201, "Namespace prefix %s on %s is not defined", prefix, local)
	}
}

func (p *Parser) endTag() Event {
	if len(p.open) == 0 {
		return p.halt(85, "chunk is not well balanced")
	}
	name, top := p.name(), p.open[len(p.open)-1]
	if p.blanks(); !p.skip(">") {
		p.fail(73, "expected '>'")
	}
	if name != top.name {
		if name == "" {
			name = "unparsable"
		}
		p.fail(76, "Opening and ending tag mismatch: %s line %d and %s", top.name, top.Line, name)
	}
	return p.pop()
}

func (p *Parser) pop() Event {
	p.Node, p.open = p.open[len(p.open)-1].Node, p.open[:len(p.open)-1]
	for _, ns := range p.Node.Decls {
		uris := p.bindings[ns.Prefix]
		p.bindings[ns.Prefix] = uris[:max(len(uris)-1, 0)]
	}
	return End
}
