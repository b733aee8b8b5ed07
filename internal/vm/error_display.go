package vm

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/value"
)

func levelLabel(level int64) string {
	switch level {
	case EWarning, ECoreWarning, ECompileWarning, EUserWarning:
		return "Warning"
	case ENotice, EUserNotice:
		return "Notice"
	case EDeprecated, EUserDeprecated:
		return "Deprecated"
	case EParse:
		return "Parse error"
	case ERecoverableError:
		return "Recoverable fatal error"
	}
	return "Fatal error"
}

// record remembers, logs and shows a diagnostic that no handler took. It takes
// trace, which may be nil.
func (vm *VM) record(d Diagnostic, trace *Array) {
	e := &vm.errors
	repeated := e.last != nil && e.last.Message == d.Message && vm.INIBool("ignore_repeated_errors") &&
		(e.last.Position == d.Position || vm.INIBool("ignore_repeated_source"))
	vm.ClearLastError()
	e.latest, e.last, e.lastTrace = d, &e.latest, trace
	if d.Level&EFatal != 0 {
		vm.life.status = 255
		if vm.Config.OnFatal != nil {
			vm.Config.OnFatal(vm, d, trace)
		}
	}
	if filter := vm.output.Filter; filter != nil && vm.life.restoreLimit != 0 {
		filter.Discard(vm)
	}
	if repeated || d.Level&(vm.ErrorReporting|ECoreError|ECoreWarning) == 0 {
		return
	}
	var after string
	if trace != nil {
		after = "\nStack trace:\n" + vm.TraceString(trace, true)
	}
	if vm.INIBool("log_errors") {
		vm.Log(fmt.Sprintf("PHP %s:  %s in %s on line %d%s", levelLabel(d.Level), d.Message, d.File, d.Line, after))
	}
	if !e.starting || vm.INIBool("display_startup_errors") {
		vm.display(d, after)
	}
}

func cString(text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	return text
}

func (vm *VM) display(d Diagnostic, after string) {
	mode, label, message := vm.INI("display_errors"), levelLabel(d.Level), d.Message
	toStderr := EqualFold(mode, "stderr") || mode == "2"
	prefix, suffix := vm.INI("error_prepend_string"), vm.INI("error_append_string")
	switch {
	case !toStderr && !ParseBool(mode) && !EqualFold(mode, "stdout"):
	case vm.INIBool("html_errors"):
		if d.Level == EError || d.Level == EParse {
			message = escapeHTML(message)
		}
		vm.Echo(fmt.Sprintf("%s<br />\n<b>%s</b>:  %s in <b>%s</b> on line <b>%d</b><br />%s\n%s", prefix, label, message, d.File, d.Line, after, suffix))
	case toStderr && vm.Config.SAPI == "cli":
		vm.printToStderr(fmt.Sprintf("%s: %s in %s on line %d%s\n", label, message, d.File, d.Line, after))
	default:
		vm.Echo(fmt.Sprintf("%s\n%s: %s in %s on line %d%s\n%s", prefix, label, message, d.File, d.Line, after, suffix))
	}
}

func escapeHTML(text string) string {
	for _, escape := range [...][2]string{{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {`"`, "&quot;"}} {
		text = strings.ReplaceAll(text, escape[0], escape[1])
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

func (vm *VM) printToStderr(text string) {
	vm.FlushOutput()
	_, _ = io.WriteString(vm.Config.Stderr, text) // there is nowhere left to report a failure
}

// Log writes a line to the file that error_log names, or else to the host's log.
func (vm *VM) Log(line string) {
	if path := vm.INI("error_log"); path != "" && path != "syslog" && (!vm.Engine.NoFiles || path == vm.Engine.Settings["error_log"]) {
		mode, err := strconv.ParseUint(vm.INI("error_log_mode"), 8, 9)
		if err != nil || mode == 0 {
			mode = 0o644
		}
		if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, os.FileMode(mode)); err == nil {
			defer file.Close()
			vm.FlushOutput() // the file may be the standard output
			_, _ = file.WriteString("[" + vm.LogTime() + "] " + line + "\n")
			return
		}
	}
	vm.LogToHost(line)
}

// LogToHost writes a line to the host's log.
func (vm *VM) LogToHost(line string) { vm.printToStderr(line + "\n") }

// LogTime is the date that starts a line in a log file.
func (vm *VM) LogTime() string {
	if stamp := vm.Engine.LogTime; stamp != nil {
		return stamp(vm)
	}
	return time.Now().UTC().Format("02-Jan-2006 15:04:05 UTC")
}

// SettleException is what happens to an exception that nothing catches.
func (vm *VM) SettleException() { vm.settleException() }

// settleException gives a pending exception to the script's handler, or reports
// it. It gives true if the script may go on.
func (vm *VM) settleException() bool {
	e := &vm.errors
	for vm.exception != nil {
		exiting, o := vm.Exiting(), vm.TakeException()
		switch handler := e.onException; {
		case exiting:
			vm.life.exited = true
			vm.Release(o.Value())
			return false
		case handler.IsUndef():
			vm.reportUncaught(o)
			return false
		default:
			// While it runs, it counts as replaced by none.
			e.savedOnException, e.onException = append(e.savedOnException, handler.Retain()), value.Undef
			_ = vm.Discard(vm.CallValue(handler, o.Value()))
			vm.Release(handler)
			if vm.exception != nil && e.onException.IsUndef() && !vm.Exiting() {
				vm.reportUncaught(vm.TakeException())
				vm.Release(o.Value())
				return false
			}
			if e.onException.IsUndef() {
				vm.RestoreExceptionHandler()
			}
			vm.Release(o.Value())
		}
	}
	return true
}

// reportUncaught takes o and shows it as a fatal error.
func (vm *VM) reportUncaught(o *Object) {
	if vm.Config.OnUncaught != nil {
		vm.Config.OnUncaught(vm, o)
	}
	vm.ReportException(o, EError)
	vm.Release(o.Value())
}

// ReportException shows an exception as uncaught, at that level. It returns.
func (vm *VM) ReportException(o *Object, level int64) {
	class := ClassOf(o)
	switch name := class.Name.View(); {
	case class.Extension != nil && name == "ParseError":
		vm.record(Diagnostic{EParse, vm.GoString(*o.Slot(ThrowableMessage)), vm.thrownAt(o)}, nil)
		return
	case class.Extension != nil && name == "CompileError":
		vm.record(Diagnostic{ECompileError, vm.GoString(*o.Slot(ThrowableMessage)), vm.thrownAt(o)}, nil)
		return
	}
	text := vm.GoString(o.Value())
	if vm.exception != nil {
		if vm.Descend() == nil && !vm.Exiting() {
			vm.reportUncaught(vm.TakeException())
		}
		panic(fatalError{})
	}
	vm.record(Diagnostic{level, "Uncaught " + text + "\n  thrown", vm.thrownAt(o)}, nil)
}

func (vm *VM) thrownAt(o *Object) Position {
	at := Position{vm.GoString(*o.Slot(ThrowableFile)), vm.ToInt(*o.Slot(ThrowableLine))}
	if at.File == "" {
		at.File = "Unknown"
	}
	return at
}
