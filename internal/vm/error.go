package vm

import (
	"fmt"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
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

// Raise reports a diagnostic at the running code. The user's error handler may
// run, and may leave an exception pending.
func (vm *VM) Raise(level int64, format string, args ...any) {
	vm.Report(Diagnostic{level, formatted(format, args), vm.Position()})
}

// formatted is fmt.Sprintf. Old code may raise thousands of deprecations a second.
func formatted(format string, args []any) string {
	if len(args) == 0 && strings.IndexByte(format, '%') < 0 {
		return format
	}
	return fmt.Sprintf(format, args...)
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
	parts := builtinMessage{vm.ActiveName(), subject, formatted(format, args), true, vm.settingChanges}
	if vm.errors.starting {
		parts.origin, parts.called = "PHP Startup", false
	} else if vm.cur == nil {
		parts.origin, parts.called = "PHP Request Shutdown", false
	}
	e := &vm.errors
	if parts != e.lastParts {
		e.lastParts, e.lastText = builtinMessage{}, parts.text(vm)
		if subject == "" && len(args) == 0 { // such a one may come again and again
			e.lastParts = parts
			e.lastParts.problem = strings.Clone(parts.problem)
		}
	}
	vm.Report(Diagnostic{level, e.lastText, vm.Position()})
}

// builtinMessage is what decides a message's text.
type builtinMessage struct {
	origin, subject, problem string
	called                   bool
	settings                 int
}

func (m builtinMessage) text(vm *VM) string {
	if m.called {
		m.origin += "(" + m.subject + ")"
	}
	text := m.origin + ": " + m.problem
	if vm.INIBool("html_errors") {
		return escapeHTML(text)
	}
	return text
}

// ActiveName is the name of the running function, or of the running kind of include.
func (vm *VM) ActiveName() string {
	switch f := vm.cur; {
	case f == nil:
		return "Unknown"
	case f.Func().Builtin == nil && f.Instr().Op == includeOp:
		return includeNames[f.Instr().Ext]
	case f.Func().Is(bytecode.TopLevel):
		return "main"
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
	if vm.errors.count++; d.File == noActiveFile {
		d.File = "Unknown"
	}
	if vm.errors.holding {
		if d.Level&EFatal == 0 {
			vm.errors.held = append(vm.errors.held, d)
			return
		}
		for _, earlier := range vm.errors.takeHeld() { // no handler may run now
			vm.record(earlier, nil)
		}
	}
	if d.Level&EFatal != 0 && vm.exception != nil && !vm.Exiting() {
		vm.ReportException(vm.TakeException(), EWarning)
	}
	if vm.errors.warningClass != "" && d.Level == EWarning {
		if vm.exception == nil {
			_ = vm.Throw(vm.errors.warningClass, "%s", d.Message)
		}
		return
	}
	if h := vm.errors.handler; !h.callee.IsUndef() && d.Level&h.levels&^unhandled != 0 && vm.callErrorHandler(d) {
		return
	}
	if d.Level&EFatal == 0 {
		vm.record(d, nil)
		return
	}
	var trace *Array
	if d.Level != EParse && vm.INIBool("fatal_error_backtraces") {
		trace = vm.Backtrace(vm.cur, TraceOptions{NoArgs: vm.traceWithoutArgs, Limit: maxFatalTrace})
	}
	vm.errors.fatal = true
	vm.cancelDestructors()
	vm.record(d, trace)
	panic(fatalError{})
}

func (e *errorState) takeHeld() (held []Diagnostic) {
	held, e.held, e.holding = e.held, nil, false
	return held
}

// ThrowWarnings makes warnings exceptions of a builtin class, or warnings again for "".
// It gives the previous choice: defer vm.ThrowWarnings(vm.ThrowWarnings(class)).
func (vm *VM) ThrowWarnings(class string) (previous string) {
	previous, vm.errors.warningClass = vm.errors.warningClass, class
	return previous
}

// maxFatalTrace keeps runaway recursion from printing a million frames.
const maxFatalTrace = 1000
