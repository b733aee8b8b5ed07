package xml

import (
	"strings"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/ext/libxml"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
	"github.com/tusker-php/tusker/internal/xmltree"
)

func (p *parser) report(m *vm.VM, fault xmltree.Problem) {
	libxml.Record(m, fault)
	if p.fault.Code == 0 && fault.Level == xmltree.Fatal {
		p.fault, p.offset = fault, p.Offset()
	}
}

// run is one call of xml_parse or xml_parse_into_struct.
type run struct {
	*parser
	m    *vm.VM
	this *value.Object
	into *outline // or nil
}

//php:func xml_parse(XMLParser $parser, string $data, bool $is_final = false): int
func parse(m *vm.VM, o *value.Object, data string, final bool) (int, error) {
	return run{parser: of(m, o), m: m, this: o}.feed(data, final)
}

func (r run) feed(data string, final bool) (int, error) {
	if r.running {
		return 0, r.m.Throw("Error", "Parser must not be called recursively")
	}
	r.running = true
	r.Feed(data, final)
	for r.m.Err() == nil {
		e := r.Next()
		if r.Failed || e == xmltree.Pending || e == xmltree.Done {
			break
		} else if e == xmltree.Chars {
			r.text(r.Text)
		} else {
			r.node(r.Node, e != xmltree.End)
		}
	}
	if r.running = false; r.Failed {
		return 0, nil
	}
	return 1, nil
}

// call takes the arguments.
func (r run) call(e event, args ...value.Value) (result bool) {
	if r.handlers[e] != nil && r.m.Err() == nil {
		c := r.handlers[e].Keep()
		result, _ = r.m.Truth(r.m.Call(c, append([]value.Value{r.this.Value()}, args...)...))
		r.m.ReleaseCallable(c)
	}
	r.m.ReleaseAll(args)
	return result
}

// encode converts to the target encoding.
func (r run) encode(s string) string {
	if r.encoding == "UTF-8" {
		return s
	}
	out := make([]byte, 0, len(s))
	for _, c := range s {
		if c > 0xff || c > 0x7f && r.encoding == "US-ASCII" {
			c = '?'
		}
		out = append(out, byte(c))
	}
	return value.ViewBytes(out)
}

func (r run) str(s string) value.Value { return r.m.Str(r.encode(s)) }

func (r run) orFalse(s string) value.Value {
	if s == "" {
		return value.False
	}
	return r.str(s)
}

func (r run) name(n *xmltree.Node) string {
	name := n.Name
	if n.URI != "" {
		name = n.URI + r.separator + name
	}
	if name = r.encode(name); !r.keepsCase {
		upper := make([]byte, len(name))
		bytescan.Lower.FlipAll(upper, name)
		name = value.ViewBytes(upper)
	}
	if n.Kind == xmltree.Element {
		return name[min(r.skip, int64(len(name))):]
	}
	return name
}

// wants reports whether an event has a taker. If not, markup goes to the default handler.
func (r run) wants(e event, markup string) bool {
	if r.handlers[e] == nil && (r.into == nil || e > onText) {
		if r.handlers[onOther] != nil && markup != "" {
			r.call(onOther, r.str(markup))
		}
		return false
	}
	return true
}

func (r run) text(s string) {
	if r.wants(onText, s) {
		r.call(onText, r.str(s))
		r.into.text(r.m, r.encode(s), r.skipsWhite)
	}
}

func (r run) node(n *xmltree.Node, entering bool) {
	switch {
	case n.Kind == xmltree.Element && entering:
		r.start(n)
	case n.Kind == xmltree.Element:
		if r.wants(onEnd, "</"+n.QName()+">") {
			r.call(onEnd, r.m.Str(r.name(n)))
			r.into.end(r.m)
		}
	case !entering:
	case n.IsText():
		r.text(n.Value)
	case n.Kind == xmltree.Comment:
		r.call(onOther, r.str("<!--"+n.Value+"-->"))
	case n.Kind == xmltree.PI:
		if r.wants(onInstruction, "<?"+n.Name+" "+n.Value+"?>") {
			r.call(onInstruction, r.str(n.Name), r.orFalse(n.Value))
		}
	case n.Kind == xmltree.Doctype:
		r.doctype(n)
	case n.Kind == xmltree.EntityRef:
		r.reference(n.Name)
	}
}

func (r run) start(e *xmltree.Node) {
	for _, ns := range e.Decls {
		r.call(onNamespaceStart, r.orFalse(ns.Prefix), r.str(ns.URI))
	}
	markup := r.Raw()
	if tag, empty := strings.CutSuffix(markup, "/>"); empty && r.handlers[onStart] == nil {
		markup = tag + ">"
	}
	if !r.wants(onStart, markup) {
		return
	}
	name, attributes := r.name(e), r.m.NewMap(len(e.Attrs))
	for _, a := range e.Attrs {
		r.m.SetStr(attributes, r.name(a), r.str(a.Value))
	}
	r.into.start(r.m, name, attributes)
	r.call(onStart, r.m.Str(name), attributes.Value())
}

func (r run) doctype(d *xmltree.Node) {
	r.Doc.Append(d)
	for _, n := range d.Notations {
		r.call(onNotation, r.str(n.Name), value.False, r.orFalse(n.System), r.orFalse(n.Public))
	}
	for _, e := range d.Entities {
		if e.NotationName != "" {
			r.call(onUnparsedEntity, r.str(e.Name), value.False, r.orFalse(e.System), r.orFalse(e.Public), r.str(e.NotationName))
		}
	}
}

func (r run) reference(name string) {
	switch e := r.Doc.Entity(name); {
	case e != nil && e.System != "":
		if r.handlers[onExternalEntity] != nil && !r.call(onExternalEntity, r.str(name), r.str(""), r.str(e.System), r.orFalse(e.Public)) {
			r.report(r.m, xmltree.Problem{Level: xmltree.Fatal, Code: XML_ERROR_EXTERNAL_ENTITY_HANDLING})
			r.Failed = true
		}
	case e == nil || r.handlers[onOther] != nil:
		r.call(onOther, r.str("&"+name+";"))
	default:
		for n, entering := range e.Walk() {
			r.node(n, entering)
		}
	}
}

// outline builds the arrays of xml_parse_into_struct. A nil one does nothing.
type outline struct {
	values, index *value.Array
	open          []string
	last          *value.Array // the last entry, if more text belongs to it
	childless     bool         // and it is that of the innermost open element
}

func (o *outline) add(m *vm.VM, kind string, text *value.Value) {
	tag := m.NewString(o.open[len(o.open)-1])
	positions := m.Slot(o.index, tag.Key())
	if !positions.IsArray() {
		*positions = m.NewArray(1).Value()
	}
	m.Append(positions.Arr(), value.Int(o.values.Len()))
	o.last, o.childless = m.NewMap(5), kind == "open"
	if m.SetStr(o.last, "tag", tag.Value()); text != nil {
		m.SetStr(o.last, "value", *text)
	}
	m.SetStr(o.last, "type", value.Literal(kind))
	m.SetStr(o.last, "level", value.Int(len(o.open)))
	m.Append(o.values, o.last.Value())
}

func (o *outline) start(m *vm.VM, name string, attributes *value.Array) {
	if o == nil {
		return
	}
	o.open = append(o.open, name)
	if o.add(m, "open", nil); attributes.Len() > 0 {
		m.SetStr(o.last, "attributes", attributes.Retain().Value())
	}
}

func (o *outline) end(m *vm.VM) {
	if o == nil || len(o.open) == 0 {
		return
	}
	if o.childless {
		m.SetStr(o.last, "type", value.Literal("complete"))
	} else {
		o.add(m, "close", nil)
	}
	o.open, o.last, o.childless = o.open[:len(o.open)-1], nil, false
}

func (o *outline) text(m *vm.VM, s string, skipsWhite bool) {
	switch {
	case o == nil || len(o.open) == 0:
	case o.last != nil && o.last.FindName("value") != nil:
		slot := o.last.FindName("value")
		*slot = m.AppendString(slot.Str(), s).Value()
	case skipsWhite && xmltree.IsBlank(s):
	case o.childless:
		m.SetStr(o.last, "value", m.Str(s))
	default:
		text := m.Str(s)
		o.add(m, "cdata", &text)
	}
}

//php:func xml_parse_into_struct(XMLParser $parser, string $data, &$values, &$index = null): int|false
func parseIntoStruct(m *vm.VM, o *value.Object, data string, values, index *value.Ref) (int, error) {
	into := &outline{values: m.NewArray(0), index: m.NewArray(0)}
	status, _ := run{parser: of(m, o), m: m, this: o, into: into}.feed(data, true)
	_ = m.SetRef(values, into.values.Value()) // any failure stays pending
	return status, m.SetRef(index, into.index.Value())
}
