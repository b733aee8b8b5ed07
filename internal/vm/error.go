package vm

import (
	"fmt"

	"github.com/tusker-php/tusker/internal/value"
)

// PHP's error levels.
const (
	EError int64 = 1 << iota
	EWarning
	EParse
	ENotice
	ECoreError
	ECoreWarning
	ECompileError
	ECompileWarning
	EUserError
	EUserWarning
	EUserNotice
	_
	ERecoverableError
	EDeprecated
	EUserDeprecated

	EAll   int64 = 30719
	EFatal       = EError | EParse | ECoreError | ECompileError | EUserError | ERecoverableError
)

// Diagnostic is a PHP error, warning, notice or deprecation.
type Diagnostic struct {
	Level   int64
	Message string
	Position
}

// fatalError is the one panic that ends a script.
type fatalError struct{}

type errorState struct {
	handler Value // Undef for none, and while it runs
	levels  int64
	last    *Diagnostic
}

// Raise reports a diagnostic at the running code. The user's error handler may
// run, and may leave an exception pending.
func (vm *VM) Raise(level int64, format string, args ...any) {
	vm.Report(Diagnostic{level, fmt.Sprintf(format, args...), vm.Position()})
}

// Warn, Notice and Deprecate are Raise with the running builtin's name in front: "f(): ...".
func (vm *VM) Warn(format string, args ...any)      { vm.raiseIn(EWarning, "", format, args...) }
func (vm *VM) Notice(format string, args ...any)    { vm.raiseIn(ENotice, "", format, args...) }
func (vm *VM) Deprecate(format string, args ...any) { vm.raiseIn(EDeprecated, "", format, args...) }

// WarnAbout is Warn with a subject in the parentheses: "fopen(path): ...".
func (vm *VM) WarnAbout(subject, format string, args ...any) {
	vm.raiseIn(EWarning, subject, format, args...)
}

func (vm *VM) raiseIn(level int64, subject, format string, args ...any) {
	vm.Raise(level, "%s(%s): %s", vm.ActiveName(), subject, fmt.Sprintf(format, args...))
}

// ActiveName is the name of the running function, or of the running kind of include.
func (vm *VM) ActiveName() string {
	switch f := vm.cur; {
	case f == nil:
		return "Unknown"
	case f.Func().Builtin == nil && f.Instr().Op == includeOp:
		return includeNames[f.Instr().Ext]
	default:
		return f.Func().FullName()
	}
}

// Fatal reports a fatal error and ends the script. It does not return.
func (vm *VM) Fatal(format string, args ...any) { vm.Raise(EError, format, args...) }

// FatalAt is Fatal for a declaration.
func (vm *VM) FatalAt(at Position, format string, args ...any) {
	vm.Report(Diagnostic{ECompileError, fmt.Sprintf(format, args...), at})
}

// Report gives a diagnostic to the user's handler, or else displays it. After a
// fatal one that no handler took, it does not return.
func (vm *VM) Report(d Diagnostic) {
	const unhandled = EError | EParse | ECoreError | ECoreWarning | ECompileError | ECompileWarning
	if e := &vm.errors; !e.handler.IsUndef() && d.Level&e.levels&^unhandled != 0 && vm.callErrorHandler(d) {
		return
	}
	vm.errors.last = &d
	vm.display(d)
	if d.Level&EFatal != 0 {
		panic(fatalError{})
	}
}

func (vm *VM) callErrorHandler(d Diagnostic) (handled bool) {
	handler, message := vm.errors.handler, vm.Str(d.Message)
	vm.errors.handler = value.Undef
	result, _ := vm.CallValue(handler, value.Int(d.Level), message, value.Literal(d.File), value.Int(d.Line))
	vm.Release(message)
	vm.Release(result)
	if vm.errors.handler.IsUndef() {
		vm.errors.handler = handler
	} else {
		vm.Release(handler)
	}
	return !result.IsFalse()
}

func (vm *VM) display(d Diagnostic) {
	if d.Level&vm.ErrorReporting == 0 {
		return
	}
	label := "Fatal error"
	switch d.Level {
	case EWarning, ECoreWarning, ECompileWarning, EUserWarning:
		label = "Warning"
	case ENotice, EUserNotice:
		label = "Notice"
	case EDeprecated, EUserDeprecated:
		label = "Deprecated"
	case EParse:
		label = "Parse error"
	}
	vm.Echo(fmt.Sprintf("\n%s: %s in %s on line %d\n", label, d.Message, d.File, d.Line))
}
