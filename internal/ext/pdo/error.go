package pdo

import (
	"fmt"

	"github.com/tusker-php/tusker/internal/ext/pdo/driver"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class PDOException extends RuntimeException
//php:member protected $code = 0
//php:member public ?array $errorInfo = null

const (
	errorWarns  = 1
	errorThrows = 2
)

// status is the outcome of the last operation; it is zero before the first.
type status struct {
	state  string
	detail *driver.Error
}

var noError = status{state: "00000"}

func (s status) code(m *vm.VM) *value.String {
	if s.state == "" {
		return nil
	}
	return m.NewString(s.state)
}

func (s status) info(m *vm.VM) *value.Array {
	if s.detail == nil {
		return m.NewList(m.Str(s.state), value.Null, value.Null)
	}
	return m.NewList(m.Str(s.state), value.Int(s.detail.Code), m.Str(s.detail.Message))
}

func describeState(state string) string {
	switch state {
	case "01002":
		return "Disconnect error"
	case "22001":
		return "String data, right truncated"
	case "23000":
		return "Integrity constraint violation"
	case "42S02":
		return "Base table or view not found"
	case "HY000":
		return "General error"
	case "HYC00":
		return "Optional feature not implemented"
	case "IM001":
		return "Driver does not support this function"
	}
	return "<<Unknown error>>"
}

// throw takes code and info.
func throw(m *vm.VM, message string, code value.Value, info *value.Array) error {
	o := m.NewThrowable("PDOException", message, 0)
	m.Store(m.PropSlot(o, "PDOException", "code"), code)
	m.Store(m.PropSlot(o, "PDOException", "errorInfo"), info.Value())
	return m.ThrowObject(o)
}

// report records a driver's result, warns or throws as the error mode says, and
// reports whether all went well.
func (h *handle) report(m *vm.VM, last *status, e *driver.Error) bool {
	if e == nil {
		*last = noError
		return m.Err() == nil
	}
	*last = status{e.State, e}
	message := fmt.Sprintf("SQLSTATE[%s]: %s: %d %s", e.State, describeState(e.State), e.Code, e.Message)
	switch {
	case m.Err() != nil:
	case h.errorMode == errorThrows:
		_ = throw(m, message, m.Str(e.State), last.info(m))
	case h.errorMode == errorWarns:
		m.Warn("%s", message)
	}
	return false
}

// misuse reports an error that PDO finds itself, which is never silent.
func (h *handle) misuse(m *vm.VM, last *status, state, reason string) {
	*last = status{state: state}
	message := fmt.Sprintf("SQLSTATE[%s]: %s: %s", state, describeState(state), reason)
	if h.errorMode == errorThrows {
		_ = throw(m, message, m.Str(state), m.NewList(m.Str(state), value.Int(0)))
	} else {
		m.Warn("%s", message)
	}
}
