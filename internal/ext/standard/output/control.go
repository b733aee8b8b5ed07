package output

import (
	"strconv"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func ob_start($callback = null, int $chunk_size = 0, int $flags = PHP_OUTPUT_HANDLER_STDFLAGS): bool
func obStart(m *vm.VM, callback value.Value, chunkSize, flags int64) bool {
	s := stackKey.Get(m)
	b := s.newBuffer()
	b.name, b.chunkSize, b.flags = "default output handler", int(max(chunkSize, 0)), flags&^0xf00f
	if !callback.IsNull() {
		c, problem := m.Resolve(callback)
		if problem != "" {
			m.Warn("%s", problem)
			m.Notice("Failed to create buffer")
			return false
		}
		b.handler, b.name, b.flags = c.KeepIn(&b.callable), m.CallableName(callback), b.flags|userHandler
		if !c.Func.Is(bytecode.Closure) { // whose name lasts as its code does
			b.name = strings.Clone(b.name)
		}
	}
	s.push(m, b)
	return true
}

// allowing gives the stack if its innermost buffer has the ability. If not, it
// gives nil and a notice.
func allowing(m *vm.VM, ability int64, verb, ifNone string) *stack {
	s := stackKey.Get(m)
	switch b := s.top(); {
	case b == nil:
		m.Notice("%s", ifNone)
	case b.flags&ability == 0:
		m.Notice("Failed to %s buffer of %s (%d)", verb, b.name, len(s.buffers)-1)
	default:
		return s
	}
	return nil
}

const (
	noneToDelete = "Failed to delete buffer. No buffer to delete"
	noneToSend   = "Failed to delete and flush buffer. No buffer to delete or flush"
)

//php:func ob_flush(): bool
func obFlush(m *vm.VM) bool {
	s := allowing(m, PHP_OUTPUT_HANDLER_FLUSHABLE, "flush", "Failed to flush buffer. No buffer to flush")
	if s != nil {
		s.passOn(m, len(s.buffers)-1, s.process(m, s.top(), PHP_OUTPUT_HANDLER_FLUSH))
	}
	return s != nil
}

//php:func ob_clean(): bool
func obClean(m *vm.VM) bool {
	s := allowing(m, PHP_OUTPUT_HANDLER_CLEANABLE, "delete", noneToDelete)
	if s != nil {
		m.ReleaseString(s.process(m, s.top(), PHP_OUTPUT_HANDLER_CLEAN))
	}
	return s != nil
}

//php:func ob_end_flush(): bool
func obEndFlush(m *vm.VM) bool {
	s := allowing(m, PHP_OUTPUT_HANDLER_REMOVABLE, "send", noneToSend)
	if s != nil {
		s.passOn(m, len(s.buffers), s.pop(m, 0))
	}
	return s != nil
}

//php:func ob_end_clean(): bool
func obEndClean(m *vm.VM) bool {
	s := allowing(m, PHP_OUTPUT_HANDLER_REMOVABLE, "discard", noneToDelete)
	if s != nil {
		m.ReleaseString(s.pop(m, PHP_OUTPUT_HANDLER_CLEAN))
	}
	return s != nil
}

func getAndEnd(m *vm.VM, end func(*vm.VM) bool) *value.String {
	contents := obGetContents(m)
	if !end(m) && contents != nil {
		allowing(m, PHP_OUTPUT_HANDLER_REMOVABLE, "delete", noneToDelete)
	}
	return contents
}

//php:func ob_get_flush(): string|false
func obGetFlush(m *vm.VM) *value.String { return getAndEnd(m, obEndFlush) }

//php:func ob_get_clean(): string|false
func obGetClean(m *vm.VM) *value.String {
	s := stackKey.Get(m)
	switch b := s.top(); {
	case b == nil:
		return nil
	case b.handler == nil && b.flags&PHP_OUTPUT_HANDLER_REMOVABLE != 0: // spares a copy
		return s.pop(m, PHP_OUTPUT_HANDLER_CLEAN)
	}
	return getAndEnd(m, obEndClean)
}

//php:func ob_get_contents(): string|false
func obGetContents(m *vm.VM) *value.String {
	if b := stackKey.Get(m).top(); b != nil {
		return m.NewString(b.data.View())
	}
	return nil
}

//php:func ob_get_level(): int
func obGetLevel(m *vm.VM) int { return len(stackKey.Get(m).buffers) }

//php:func ob_get_length(): int|false
func obGetLength(m *vm.VM) value.Value {
	if b := stackKey.Get(m).top(); b != nil {
		return value.Int(b.data.Len())
	}
	return value.False
}

//php:func ob_list_handlers(): array
func obListHandlers(m *vm.VM) *value.Array {
	names := m.NewArray(0)
	for _, b := range stackKey.Get(m).buffers {
		m.Append(names, m.Str(b.name))
	}
	return names
}

//php:func ob_get_status(bool $full_status = false): array
func obGetStatus(m *vm.VM, full bool) *value.Array {
	s := stackKey.Get(m)
	if b := s.top(); b != nil && !full {
		return b.status(m, len(s.buffers)-1)
	}
	list := m.NewArray(0)
	for level, b := range s.buffers {
		m.Append(list, b.status(m, level).Value())
	}
	return list
}

func (b *buffer) status(m *vm.VM, level int) *value.Array {
	step := 16384 // the sizes are those that PHP's buffers would have
	if b.chunkSize > 1 {
		step = (b.chunkSize + 4095) &^ 4095
	}
	status := m.NewMap(7)
	m.SetStr(status, "name", m.Str(b.name))
	m.SetStr(status, "type", value.Int(b.flags&userHandler))
	m.SetStr(status, "flags", value.Int(b.flags))
	m.SetStr(status, "level", value.Int(level))
	m.SetStr(status, "chunk_size", value.Int(b.chunkSize))
	m.SetStr(status, "buffer_size", value.Int((b.data.Len()/step+1)*step))
	m.SetStr(status, "buffer_used", value.Int(b.data.Len()))
	return status
}

// Output reaches the host within milliseconds either way.
//
//php:func ob_implicit_flush(bool $enable = true): void
func obImplicitFlush(bool) {}

//php:func flush(): void
func flush(m *vm.VM) {
	m.FlushOutput()
	if page, ok := m.Config.Page.(interface{ Flush() }); ok {
		m.StartOutput()
		page.Flush()
	}
}

//php:const int
const (
	CONNECTION_NORMAL  = 0
	CONNECTION_ABORTED = 1
	CONNECTION_TIMEOUT = 2
)

//php:func connection_aborted(): int
func connectionAborted(m *vm.VM) int { return connectionStatus(m) & CONNECTION_ABORTED }

//php:func connection_status(): int
func connectionStatus(m *vm.VM) (status int) {
	if m.Output().Aborted {
		status |= CONNECTION_ABORTED
	}
	if m.TimedOut() {
		status |= CONNECTION_TIMEOUT
	}
	return status
}

//php:func ignore_user_abort(?bool $enable = null): int
func ignoreUserAbort(m *vm.VM, enable vm.Opt[bool]) int64 {
	old := m.ToInt(value.Bool(m.INIBool("ignore_user_abort")))
	if enable.Set {
		m.SetINI("ignore_user_abort", strconv.FormatInt(m.ToInt(value.Bool(enable.Val)), 10))
	}
	return old
}
