package xmlwriter

import (
	"github.com/tusker-php/tusker/internal/ext/libxml"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
	"github.com/tusker-php/tusker/internal/xmltree"
)

//php:class class XMLWriter
//php:handlers handlers

var handlers = vm.Handlers{NoClone: true}

const bufferSize = 4000

// of gives the writer of an object. If it was never opened it throws, and what is then written is lost.
func of(m *vm.VM, o *value.Object) *writer {
	w := vm.StateOf[writer](m, o)
	if !w.opened {
		_ = m.Throw("Error", "Invalid or uninitialized XMLWriter object")
		return new(writer)
	}
	if w.target.IsUndef() {
		m.Reserve(len(w.out))
	} else if len(w.out) >= bufferSize {
		w.send(m)
	}
	return w
}

// send empties the buffer into the stream, and gives how much it wrote.
func (w *writer) send(m *vm.VM) int {
	data := xmltree.Encode(w.out, w.encoding)
	w.out = nil
	if s, open := m.Lookup(w.target.Res().State).(*stream.Stream); open && len(data) > 0 {
		return s.Write(value.ViewBytes(data))
	}
	return 0
}

func (w *writer) Trace(visit func(value.Value)) { visit(w.target) }

func (w *writer) Free(m *vm.VM) {
	if !w.target.IsUndef() {
		w.send(m)
		m.Store(&w.target, value.Undef)
	}
}

// open takes target.
func open(m *vm.VM, o *value.Object, target value.Value) {
	w := vm.StateOf[writer](m, o)
	w.Free(m)
	*w = writer{opened: true, target: target, unit: " "}
}

//php:method XMLWriter public function openMemory(): ~bool
func openMemory(m *vm.VM, this *value.Object) bool {
	open(m, this, value.Undef)
	return true
}

//php:method XMLWriter public function openUri(string $uri): ~bool
func openURI(m *vm.VM, this *value.Object, uri vm.Path) bool {
	if uri == "" {
		_ = m.ValueError(1, "must not be empty")
		return false
	}
	s := libxml.Open(m, uri, "wb")
	if s != nil {
		open(m, this, s.Resource.Value())
	}
	return s != nil
}

// create makes a writer of the class that was called, or gives nil if start fails.
func create(m *vm.VM, start func(*value.Object) bool) *value.Object {
	class := m.Frame().CalledClass()
	if class == nil {
		class = m.BuiltinClass("XMLWriter")
	}
	o, err := m.Construct(class, nil)
	if err == nil && !start(o) {
		m.Release(o.Value())
		return nil
	}
	return o
}

//php:func xmlwriter_open_memory(): XMLWriter|false
//php:method XMLWriter public static function toMemory(): static
func toMemory(m *vm.VM) *value.Object {
	return create(m, func(o *value.Object) bool { return openMemory(m, o) })
}

//php:func xmlwriter_open_uri(string $uri): XMLWriter|false
func newForURI(m *vm.VM, uri vm.Path) *value.Object {
	return create(m, func(o *value.Object) bool { return openURI(m, o, uri) })
}

//php:method XMLWriter public static function toUri(string $uri): static
func toURI(m *vm.VM, uri vm.Path) (*value.Object, error) {
	o := newForURI(m, uri)
	if o == nil && m.Err() == nil {
		return nil, m.ValueError(1, "must resolve to a valid file path")
	}
	return o, nil
}

//php:method XMLWriter public static function toStream($stream): static
func toStream(m *vm.VM, r *value.Resource) (*value.Object, error) {
	if _, err := stream.From(m, r); err != nil {
		return nil, err
	}
	return create(m, func(o *value.Object) bool {
		open(m, o, r.Value().Retain())
		return true
	}), nil
}

//php:func xmlwriter_output_memory(XMLWriter $writer, bool $flush = true): string
//php:method XMLWriter public function outputMemory(bool $flush = true): ~string
func outputMemory(m *vm.VM, this *value.Object, empty bool) value.Value {
	if !of(m, this).target.IsUndef() {
		return m.Str("")
	}
	return flush(m, this, empty)
}

//php:func xmlwriter_flush(XMLWriter $writer, bool $empty = true): string|int
//php:method XMLWriter public function flush(bool $empty = true): ~string|int
func flush(m *vm.VM, this *value.Object, empty bool) value.Value {
	w := of(m, this)
	if !w.target.IsUndef() {
		return value.Int(w.send(m))
	}
	text := m.Str(value.ViewBytes(xmltree.Encode(w.out, w.encoding)))
	if empty {
		w.out = w.out[:0]
	}
	return text
}
