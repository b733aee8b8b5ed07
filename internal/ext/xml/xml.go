// Package xml is PHP's event-based XML parser.
//
//php:extension xml
package xml

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
	"github.com/tusker-php/tusker/internal/xmltree"
)

//php:const int
const (
	XML_ERROR_NONE = iota
	XML_ERROR_NO_MEMORY
	XML_ERROR_SYNTAX
	XML_ERROR_NO_ELEMENTS
	XML_ERROR_INVALID_TOKEN
	XML_ERROR_UNCLOSED_TOKEN
	XML_ERROR_PARTIAL_CHAR
	XML_ERROR_TAG_MISMATCH
	XML_ERROR_DUPLICATE_ATTRIBUTE
	XML_ERROR_JUNK_AFTER_DOC_ELEMENT
	XML_ERROR_PARAM_ENTITY_REF
	XML_ERROR_UNDEFINED_ENTITY
	XML_ERROR_RECURSIVE_ENTITY_REF
	XML_ERROR_ASYNC_ENTITY
	XML_ERROR_BAD_CHAR_REF
	XML_ERROR_BINARY_ENTITY_REF
	XML_ERROR_ATTRIBUTE_EXTERNAL_ENTITY_REF
	XML_ERROR_MISPLACED_XML_PI
	XML_ERROR_UNKNOWN_ENCODING
	XML_ERROR_INCORRECT_ENCODING
	XML_ERROR_UNCLOSED_CDATA_SECTION
	XML_ERROR_EXTERNAL_ENTITY_HANDLING

	XML_OPTION_CASE_FOLDING    = 1
	XML_OPTION_TARGET_ENCODING = 2
	XML_OPTION_SKIP_TAGSTART   = 3
	XML_OPTION_SKIP_WHITE      = 4
	XML_OPTION_PARSE_HUGE      = 5
)

//php:const string
const XML_SAX_IMPL = "libxml"

//php:class final class XMLParser
//php:handlers handlers

var handlers = vm.Handlers{
	NoNew:   "Cannot directly construct XMLParser, use xml_parser_create() or xml_parser_create_ns() instead",
	NoClone: true, NotSerializable: true, NoDynamic: true,
}

type event int

const (
	onStart event = iota
	onEnd
	onText
	onInstruction
	onOther
	onUnparsedEntity
	onNotation
	onExternalEntity
	onNamespaceStart
	onNamespaceEnd
	events
)

type parser struct {
	*xmltree.Parser
	handlers  [events]*vm.Callable
	object    value.Value // whose methods a handler may name
	separator string      // between namespace and name; empty if namespaces are ignored
	encoding  string

	keepsCase, skipsWhite, running bool
	skip                           int64

	fault  xmltree.Problem // the first
	offset int             // of the fault
}

func of(m *vm.VM, o *value.Object) *parser { return vm.StateOf[parser](m, o) }

func (p *parser) Free(m *vm.VM) {
	m.Release(p.object)
	for _, c := range p.handlers {
		m.ReleaseCallable(c)
	}
}

func (p *parser) Trace(visit func(value.Value)) {
	visit(p.object)
	for _, c := range p.handlers {
		c.Trace(visit)
	}
}

func knownEncoding(name string) string {
	for _, known := range [...]string{"UTF-8", "ISO-8859-1", "US-ASCII"} {
		if vm.EqualFold(name, known) {
			return known
		}
	}
	return ""
}

//php:func xml_parser_create(?string $encoding = null): XMLParser
func create(m *vm.VM, encoding vm.Opt[string]) (*value.Object, error) {
	p := &parser{encoding: "UTF-8"}
	if encoding.Or("") != "" {
		if p.encoding = knownEncoding(encoding.Val); p.encoding == "" {
			return nil, m.ValueError(1, "is not a supported source encoding")
		}
	}
	p.Parser = xmltree.NewParser(xmltree.Options{Flags: xmltree.IgnoreNamespaces | xmltree.DefaultAttrs, Report: func(fault xmltree.Problem) { p.report(m, fault) }})
	o := m.NewObject("XMLParser")
	m.SetState(o, p)
	return o, nil
}

//php:func xml_parser_create_ns(?string $encoding = null, string $separator = ":"): XMLParser
func createNS(m *vm.VM, encoding vm.Opt[string], separator string) (*value.Object, error) {
	o, err := create(m, encoding)
	if err == nil {
		p := of(m, o)
		p.separator, p.Flags = value.Char((separator + ":")[0]).View(), p.Flags&^xmltree.IgnoreNamespaces
	}
	return o, err
}

//php:func #[\Deprecated(since: '8.5', message: 'as it has no effect since PHP 8.0')] xml_parser_free(XMLParser $parser): bool
func free(m *vm.VM, o *value.Object) bool {
	running := of(m, o).running
	if running {
		m.Warn("Parser cannot be freed while it is parsing")
	}
	return !running
}

//php:func #[\Deprecated(since: '8.4', message: 'provide a proper method callable to xml_set_*_handler() functions')] xml_set_object(XMLParser $parser, object $object): true
func setObject(m *vm.VM, o, target *value.Object) error {
	p := of(m, o)
	for e, c := range p.handlers {
		if c == nil || !p.object.IsObject() || c.This != p.object.Obj() {
			continue
		}
		method := vm.ClassOf(target).Method(c.Name())
		if method == nil {
			return m.ValueError(2, `cannot safely swap to object of class %s as method "%s" does not exist`, vm.TypeName(target.Value()), c.Name())
		}
		p.replace(m, event(e), &vm.Callable{Func: method, This: target})
	}
	m.Store(&p.object, target.Retain().Value())
	return nil
}

func (p *parser) replace(m *vm.VM, e event, c *vm.Callable) {
	old := p.handlers[e]
	if p.handlers[e] = nil; c != nil {
		p.handlers[e] = c.Keep()
	}
	m.ReleaseCallable(old)
}

// set installs the running function's argument n as a handler.
func (p *parser) set(m *vm.VM, e event, n int, v value.Value) error {
	if v.IsNull() {
		p.replace(m, e, nil)
		return nil
	}
	if c, problem := m.Resolve(v); problem == "" {
		p.replace(m, e, &c)
		return nil
	}
	if !v.Is(value.TagScalar) {
		return m.ArgError("TypeError", n, "must be of type callable|string|null")
	}
	v = m.ToString(v).Value()
	defer m.Release(v)
	m.Deprecate("Passing non-callable strings is deprecated since 8.4")
	switch {
	case v.View() == "":
		p.replace(m, e, nil)
	case !p.object.IsObject():
		return m.ValueError(n, "an object must be set via xml_set_object() to be able to lookup method")
	case vm.ClassOf(p.object.Obj()).Method(v.View()) == nil:
		return m.ValueError(n, "method %s::%s() does not exist", vm.TypeName(p.object), v.View())
	default:
		p.replace(m, e, &vm.Callable{Func: vm.ClassOf(p.object.Obj()).Method(v.View()), This: p.object.Obj()})
	}
	return nil
}

//php:func xml_set_element_handler(XMLParser $parser, callable|string|null $start_handler, callable|string|null $end_handler): true
func setElementHandler(m *vm.VM, o *value.Object, start, end value.Value) error {
	if err := of(m, o).set(m, onStart, 2, start); err != nil {
		return err
	}
	return of(m, o).set(m, onEnd, 3, end)
}

//php:func xml_parser_set_option(XMLParser $parser, int $option, $value): bool
func setOption(m *vm.VM, o *value.Object, option int64, v value.Value) (bool, error) {
	if !v.Is(value.TagBool | value.TagInt | value.TagString) {
		m.Warn("Argument #3 ($value) must be of type string|int|bool, %s given", vm.TypeName(v))
	}
	switch p := of(m, o); option {
	case XML_OPTION_CASE_FOLDING:
		p.keepsCase = !m.ToBool(v)
	case XML_OPTION_SKIP_WHITE:
		p.skipsWhite = m.ToBool(v)
	case XML_OPTION_PARSE_HUGE:
		if p.Flags &^= xmltree.Huge; m.ToBool(v) {
			p.Flags |= xmltree.Huge
		}
	case XML_OPTION_SKIP_TAGSTART:
		n := m.ToInt(v)
		if n < 0 || n >= 1<<31 {
			m.Warn("Argument #3 ($value) must be between 0 and 2147483647 for option XML_OPTION_SKIP_TAGSTART")
			return false, nil
		}
		p.skip = n
	case XML_OPTION_TARGET_ENCODING:
		name := knownEncoding(m.GoString(v))
		if name == "" {
			return false, m.ValueError(3, "is not a supported target encoding")
		}
		p.encoding = name
	default:
		return false, m.ValueError(2, "must be a XML_OPTION_* constant")
	}
	return true, nil
}

//php:func xml_parser_get_option(XMLParser $parser, int $option): string|int|bool
func getOption(m *vm.VM, o *value.Object, option int64) (value.Value, error) {
	switch p := of(m, o); option {
	case XML_OPTION_CASE_FOLDING:
		return value.Bool(!p.keepsCase), nil
	case XML_OPTION_SKIP_WHITE:
		return value.Bool(p.skipsWhite), nil
	case XML_OPTION_PARSE_HUGE:
		return value.Bool(p.Flags&xmltree.Huge != 0), nil
	case XML_OPTION_SKIP_TAGSTART:
		return value.Int(p.skip), nil
	case XML_OPTION_TARGET_ENCODING:
		return m.Str(p.encoding), nil
	}
	return value.Undef, m.ValueError(2, "must be a XML_OPTION_* constant")
}

//php:func xml_get_error_code(XMLParser $parser): int
func getErrorCode(m *vm.VM, o *value.Object) int { return of(m, o).fault.Code }

func (p *parser) position() (line, column, offset int) {
	if p.fault.Level == xmltree.Fatal {
		return p.fault.Line, p.fault.Column, p.offset
	}
	line, column = p.Position()
	return line, column, p.Offset()
}

//php:func xml_get_current_line_number(XMLParser $parser): int
func getLine(m *vm.VM, o *value.Object) int {
	line, _, _ := of(m, o).position()
	return line
}

//php:func xml_get_current_column_number(XMLParser $parser): int
func getColumn(m *vm.VM, o *value.Object) int {
	_, column, _ := of(m, o).position()
	return column
}

//php:func xml_get_current_byte_index(XMLParser $parser): int
func getOffset(m *vm.VM, o *value.Object) int {
	_, _, offset := of(m, o).position()
	return offset
}

//php:func xml_error_string(int $error_code): ?string
//php:pure
func errorString(code int64) string {
	if uint64(code) < uint64(len(errorTexts)) {
		return errorTexts[code]
	}
	return "Unknown"
}

//php:func xml_set_character_data_handler(XMLParser $parser, callable|string|null $handler): true
func setTextHandler(m *vm.VM, o *value.Object, v value.Value) error {
	return of(m, o).set(m, onText, 2, v)
}

//php:func xml_set_processing_instruction_handler(XMLParser $parser, callable|string|null $handler): true
func setInstructionHandler(m *vm.VM, o *value.Object, v value.Value) error {
	return of(m, o).set(m, onInstruction, 2, v)
}

//php:func xml_set_default_handler(XMLParser $parser, callable|string|null $handler): true
func setOtherHandler(m *vm.VM, o *value.Object, v value.Value) error {
	return of(m, o).set(m, onOther, 2, v)
}

//php:func xml_set_unparsed_entity_decl_handler(XMLParser $parser, callable|string|null $handler): true
func setUnparsedEntityHandler(m *vm.VM, o *value.Object, v value.Value) error {
	return of(m, o).set(m, onUnparsedEntity, 2, v)
}

//php:func xml_set_notation_decl_handler(XMLParser $parser, callable|string|null $handler): true
func setNotationHandler(m *vm.VM, o *value.Object, v value.Value) error {
	return of(m, o).set(m, onNotation, 2, v)
}

//php:func xml_set_external_entity_ref_handler(XMLParser $parser, callable|string|null $handler): true
func setExternalEntityHandler(m *vm.VM, o *value.Object, v value.Value) error {
	return of(m, o).set(m, onExternalEntity, 2, v)
}

//php:func xml_set_start_namespace_decl_handler(XMLParser $parser, callable|string|null $handler): true
func setNamespaceStartHandler(m *vm.VM, o *value.Object, v value.Value) error {
	return of(m, o).set(m, onNamespaceStart, 2, v)
}

//php:func xml_set_end_namespace_decl_handler(XMLParser $parser, callable|string|null $handler): true
func setNamespaceEndHandler(m *vm.VM, o *value.Object, v value.Value) error {
	return of(m, o).set(m, onNamespaceEnd, 2, v)
}
