package runtime

import (
	"github.com/tusker-php/tusker/internal/ext/standard/host"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func error_get_last(): ?array
func errorGetLast(m *vm.VM) *value.Array {
	d, trace := m.LastError()
	if d == nil {
		return nil
	}
	last := m.NewMap(5)
	m.SetStr(last, "type", value.Int(d.Level))
	m.SetStr(last, "message", m.Str(d.Message))
	m.SetStr(last, "file", m.Str(d.File))
	m.SetStr(last, "line", value.Int(d.Line))
	if trace != nil {
		m.SetStr(last, "trace", trace.Value().Retain())
	}
	return last
}

//php:func error_clear_last(): void
func errorClearLast(m *vm.VM) { m.ClearLastError() }

//php:func error_log(string $message, int $message_type = 0, ?string $destination = null, ?string $additional_headers = null): bool
func errorLog(m *vm.VM, message string, kind int64, destination vm.Opt[vm.Path], headers vm.Opt[string]) (bool, error) {
	switch kind {
	case 1:
		if m.FindFunc("mail") == nil { // the host has left it out
			m.Warn("Sending mail is disabled")
			return false, nil
		}
		return host.Send(m, destination.Val, "PHP error_log message", message, headers.Val, "")
	case 2:
		return false, m.Throw("ValueError", "TCP/IP option is not available for error logging")
	case 3:
		return appendToFile(m, destination.Val, message)
	case 4:
		m.LogToHost(message)
	default:
		m.Log(message)
	}
	return true, nil
}

func appendToFile(m *vm.VM, path, text string) (bool, error) {
	const fileAppend = 8
	args := []value.Value{m.Str(path), m.Str(text), value.Int(fileAppend)}
	defer m.ReleaseAll(args)
	written, err := m.CallValue(value.Literal("file_put_contents"), args...)
	return written.IsInt(), err
}
