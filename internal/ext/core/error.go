package core

import (
	"strconv"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func exit(string|int $status = 0): never
//php:alias die
func exit(m *vm.VM, status value.Value) error {
	if status.IsString() {
		if m.Echo(status.View()); m.Err() != nil {
			return vm.ErrThrown
		}
	} else {
		m.SetExitStatus(int(status.Int()))
	}
	return m.Exit()
}

//php:func error_reporting(?int $error_level = null): int
func errorReporting(m *vm.VM, level vm.Opt[int64]) int64 {
	old := m.ErrorReporting
	if level.Or(old) != old {
		m.SetINI("error_reporting", strconv.FormatInt(level.Val, 10))
	}
	return old
}

//php:func trigger_error(string $message, int $error_level = E_USER_NOTICE): true
//php:alias user_error
func triggerError(m *vm.VM, message *value.String, level int64) error {
	switch level {
	case vm.EUserError:
		m.Raise(vm.EDeprecated, "Passing E_USER_ERROR to trigger_error() is deprecated since 8.4, throw an exception or call exit with a string message instead")
	case vm.EUserWarning, vm.EUserNotice, vm.EUserDeprecated:
	default:
		return m.ValueError(2, "must be one of E_USER_ERROR, E_USER_WARNING, E_USER_NOTICE, or E_USER_DEPRECATED")
	}
	if m.Err() == nil {
		m.Report(vm.Diagnostic{Level: level, Message: message.ForRequest(), Position: m.Position()})
	}
	return m.Err()
}

//php:func set_error_handler(?callable $callback, int $error_levels = E_ALL)
func setErrorHandler(m *vm.VM, _ *vm.Callable, levels int64) value.Value {
	old := getErrorHandler(m)
	m.SetErrorHandler(*m.Frame().Slot(0), levels)
	return old
}

//php:func restore_error_handler(): true
func restoreErrorHandler(m *vm.VM) { m.RestoreErrorHandler() }

//php:func get_error_handler(): ?callable
func getErrorHandler(m *vm.VM) value.Value { return m.ErrorHandler().Retain() }

//php:func set_exception_handler(?callable $callback)
func setExceptionHandler(m *vm.VM, _ *vm.Callable) value.Value {
	old := getExceptionHandler(m)
	m.SetExceptionHandler(*m.Frame().Slot(0))
	return old
}

//php:func restore_exception_handler(): true
func restoreExceptionHandler(m *vm.VM) { m.RestoreExceptionHandler() }

//php:func get_exception_handler(): ?callable
func getExceptionHandler(m *vm.VM) value.Value { return m.ExceptionHandler().Retain() }

//php:func debug_backtrace(int $options = DEBUG_BACKTRACE_PROVIDE_OBJECT, int $limit = 0): array
func debugBacktrace(m *vm.VM, options, limit int64) *value.Array {
	return m.Backtrace(m.Frame().Prev(), vm.TraceOptions{
		NoArgs: options&DEBUG_BACKTRACE_IGNORE_ARGS != 0, Objects: options&DEBUG_BACKTRACE_PROVIDE_OBJECT != 0, Limit: int(limit),
	})
}

//php:func debug_print_backtrace(int $options = 0, int $limit = 0): void
func debugPrintBacktrace(m *vm.VM, options, limit int64) {
	trace := debugBacktrace(m, options, limit)
	defer m.ReleaseArray(trace)
	m.Echo(m.TraceString(trace, false))
}
