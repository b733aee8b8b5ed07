// Package output holds output buffering and the response's headers.
//
//php:extension standard
package output

import (
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	PHP_OUTPUT_HANDLER_WRITE = 0
	PHP_OUTPUT_HANDLER_CONT  = 0
	PHP_OUTPUT_HANDLER_START = 1
	PHP_OUTPUT_HANDLER_CLEAN = 2
	PHP_OUTPUT_HANDLER_FLUSH = 4
	PHP_OUTPUT_HANDLER_FINAL = 8
	PHP_OUTPUT_HANDLER_END   = 8

	PHP_OUTPUT_HANDLER_CLEANABLE = 16
	PHP_OUTPUT_HANDLER_FLUSHABLE = 32
	PHP_OUTPUT_HANDLER_REMOVABLE = 64
	PHP_OUTPUT_HANDLER_STDFLAGS  = 112
	PHP_OUTPUT_HANDLER_STARTED   = 4096
	PHP_OUTPUT_HANDLER_DISABLED  = 8192
	PHP_OUTPUT_HANDLER_PROCESSED = 16384
)

const userHandler = 1 // a buffer's flag

type buffer struct {
	data      value.Builder
	handler   *vm.Callable                                          // nil to pass the data on as it is
	callable  vm.Callable                                           // what handler points to
	filter    func(m *vm.VM, data string, mode int64) *value.String // in place of a handler
	name      string
	chunkSize int
	flags     int64
}

// stack is the open buffers, outermost first.
type stack struct {
	buffers []*buffer
	spare   []*buffer // closed ones
	running *buffer   // its handler is being called
	echoed  bool      // that handler has printed
}

var stackKey vm.Key[stack]

func (s *stack) top() *buffer {
	if len(s.buffers) == 0 {
		return nil
	}
	return s.buffers[len(s.buffers)-1]
}

// Write implements vm.OutputFilter.
func (s *stack) Write(m *vm.VM, text string) {
	if s.running != nil && text != "" {
		s.echoed = true
	}
	s.write(m, len(s.buffers)-1, text)
}

// write adds to the buffer at a level, which is -1 for the host.
func (s *stack) write(m *vm.VM, level int, text string) {
	for level >= 0 && s.buffers[level].flags&PHP_OUTPUT_HANDLER_DISABLED != 0 {
		level--
	}
	if level < 0 {
		m.EchoUnfiltered(text)
		return
	}
	b := s.buffers[level]
	if b.data.Add(text); b.chunkSize > 0 && b.data.Len() >= b.chunkSize && s.running == nil {
		s.passOn(m, level, s.process(m, b, PHP_OUTPUT_HANDLER_WRITE))
	}
}

// passOn takes what the buffer at a level gave.
func (s *stack) passOn(m *vm.VM, level int, out *value.String) {
	s.write(m, min(level, len(s.buffers))-1, out.View())
	m.ReleaseString(out)
}

func (b *buffer) drain(m *vm.VM) *value.String {
	text := b.data.Finish()
	b.data = m.NewBuilder(0)
	return text
}

// process empties a buffer through its handler. One that fails is disabled, and
// the data passes unchanged.
func (s *stack) process(m *vm.VM, b *buffer, mode int64) *value.String {
	s.checkIdle(m)
	if b.flags&PHP_OUTPUT_HANDLER_STARTED == 0 {
		mode |= PHP_OUTPUT_HANDLER_START
	}
	var out *value.String
	if b.handler == nil && b.filter == nil || b.flags&PHP_OUTPUT_HANDLER_DISABLED != 0 {
		out = b.drain(m)
	} else if out = s.callHandler(m, b, mode); out == nil {
		b.flags |= PHP_OUTPUT_HANDLER_DISABLED
		out = b.drain(m)
	}
	b.data.Truncate(0)
	if b.flags |= PHP_OUTPUT_HANDLER_STARTED; b.flags&PHP_OUTPUT_HANDLER_DISABLED == 0 {
		b.flags |= PHP_OUTPUT_HANDLER_PROCESSED
	}
	return out
}

func (s *stack) callHandler(m *vm.VM, b *buffer, mode int64) *value.String {
	if b.filter != nil {
		return b.filter(m, b.data.View(), mode)
	}
	s.running, s.echoed = b, false
	data := m.Str(b.data.View())
	result, err := m.Call(b.handler, data, value.Int(mode))
	m.Release(data)
	defer m.Release(result)
	if s.echoed && err == nil {
		b.flags |= PHP_OUTPUT_HANDLER_DISABLED // so that the message does not land in it
		m.Deprecate("Producing output from user output handler %s is deprecated", b.name)
		b.flags &^= PHP_OUTPUT_HANDLER_DISABLED
	}
	defer func() { s.running = nil }()
	switch {
	case err != nil || result.IsFalse():
		return nil
	case result.IsTrue():
		return value.EmptyString()
	}
	return m.ToString(result)
}

func (s *stack) checkIdle(m *vm.VM) {
	if s.running != nil {
		s.abandon(m)
		m.Fatal("%s(): Cannot use output buffering in output buffering display handlers", m.ActiveName())
	}
}

func (s *stack) abandon(m *vm.VM) { s.buffers, s.running, m.Output().Filter = nil, nil, nil }

func (s *stack) push(m *vm.VM, b *buffer) {
	s.checkIdle(m)
	b.data = m.NewBuilder(1000)
	s.buffers, m.Output().Filter = append(s.buffers, b), s
}

// pop closes the innermost buffer and gives what comes out of it.
func (s *stack) pop(m *vm.VM, mode int64) *value.String {
	b := s.top()
	var out *value.String
	if b.handler == nil && b.filter == nil {
		s.checkIdle(m)
		out = b.data.Finish()
	} else {
		out = s.process(m, b, mode|PHP_OUTPUT_HANDLER_FINAL)
	}
	if s.buffers = s.buffers[:len(s.buffers)-1]; len(s.buffers) == 0 {
		m.Output().Filter = nil
	}
	b.data.Discard()
	m.ReleaseCallable(b.handler)
	s.spare = append(s.spare, b)
	return out
}

// newBuffer gives an empty record. Templates open and close buffers all the time.
func (s *stack) newBuffer() *buffer {
	if len(s.spare) == 0 {
		return new(buffer)
	}
	b := s.spare[len(s.spare)-1]
	s.spare, *b = s.spare[:len(s.spare)-1], buffer{}
	return b
}

// End implements vm.OutputFilter.
func (s *stack) End(m *vm.VM) {
	if s.running != nil { // a fatal error cut it short
		s.running.flags |= PHP_OUTPUT_HANDLER_DISABLED
		s.running = nil
	}
	for len(s.buffers) > 0 {
		s.passOn(m, len(s.buffers), s.pop(m, 0))
	}
}

// Discard implements vm.OutputFilter.
func (s *stack) Discard(m *vm.VM) {
	for len(s.buffers) > 0 && s.running == nil {
		m.ReleaseString(s.pop(m, PHP_OUTPUT_HANDLER_CLEAN))
	}
	s.abandon(m)
}

// StartConfigured opens the buffer that output_handler or output_buffering asks for.
func StartConfigured(m *vm.VM) {
	if name := m.INI("output_handler"); name != "" {
		obStart(m, value.Literal(name), 0, PHP_OUTPUT_HANDLER_STDFLAGS)
	} else if size := m.INIInt("output_buffering"); size == 1 {
		obStart(m, value.Null, 0, PHP_OUTPUT_HANDLER_STDFLAGS)
	} else if size > 1 {
		obStart(m, value.Null, size, PHP_OUTPUT_HANDLER_STDFLAGS)
	}
}

// StartCompression opens the buffer that a value of zlib.output_compression asks for, if the client can take that.
func StartCompression(m *vm.VM, setting string, compress func(*vm.VM, string, int64) *value.String) {
	const name, usualChunk = "zlib output compression", 16 << 10
	s := stackKey.Get(m)
	if !vm.ParseBool(setting) || AcceptedCoding(m) == "" || slices.ContainsFunc(s.buffers, func(b *buffer) bool { return b.name == name }) {
		return
	}
	b := &buffer{name: name, chunkSize: usualChunk, flags: PHP_OUTPUT_HANDLER_STDFLAGS}
	b.filter = func(m *vm.VM, data string, mode int64) (out *value.String) {
		if b.flags&PHP_OUTPUT_HANDLER_STARTED != 0 || m.INIBool("zlib.output_compression") { // a script may turn it off
			out = compress(m, data, mode)
		}
		return out
	}
	if size := vm.ParseInt(setting); size > 1 {
		b.chunkSize = int(size)
	}
	s.push(m, b)
}

// AcceptedCoding gives the best compression that the client takes, or "".
func AcceptedCoding(m *vm.VM) string {
	if server := m.Superglobal("_SERVER"); server.IsArray() {
		for _, coding := range [...]string{"gzip", "deflate"} {
			if v := server.Arr().GetStr("HTTP_ACCEPT_ENCODING"); v.IsString() && strings.Contains(v.View(), coding) {
				return coding
			}
		}
	}
	return ""
}
