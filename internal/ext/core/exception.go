package core

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class interface Throwable extends Stringable
//php:member public function getMessage(): string
//php:member public function getCode()
//php:member public function getFile(): string
//php:member public function getLine(): int
//php:member public function getTrace(): array
//php:member public function getPrevious(): ?Throwable
//php:member public function getTraceAsString(): string

//php:class class Exception implements Throwable
//php:handlers vm.ThrowableHandlers
//php:member protected $message = ""
//php:member private string $string = ""
//php:member protected $code = 0
//php:member protected string $file = ""
//php:member protected int $line = 0
//php:member private array $trace = []
//php:member private ?Throwable $previous = null

//php:class class Error implements Throwable
//php:handlers vm.ThrowableHandlers
//php:member protected $message = ""
//php:member private string $string = ""
//php:member protected $code = 0
//php:member protected string $file = ""
//php:member protected int $line
//php:member private array $trace = []
//php:member private ?Throwable $previous = null

//php:class class ErrorException extends Exception
//php:member protected int $severity = 1

//php:class class CompileError extends Error
//php:class class ParseError extends CompileError
//php:class class TypeError extends Error
//php:class class ArgumentCountError extends TypeError
//php:class class ValueError extends Error
//php:class class ArithmeticError extends Error
//php:class class DivisionByZeroError extends ArithmeticError
//php:class class UnhandledMatchError extends Error
//php:class class RequestParseBodyException extends Exception

const throwableSeverity = vm.ThrowablePrevious + 1

var throwableFields = [...]string{"message", "string", "code", "file", "line", "trace", "previous", "severity"}

// baseOf gives Exception or Error, whichever o extends.
func baseOf(o *value.Object) *vm.Class {
	c := vm.ClassOf(o)
	for c.Parent != nil {
		c = c.Parent
	}
	return c
}

// field reads a property of an exception. A subclass may have unset or hooked it.
func field(m *vm.VM, o *value.Object, slot int, mode bytecode.Mode) value.Value {
	if v := *o.Slot(slot); v.Exists() {
		return v.Deref().Retain()
	}
	return m.Unwrap(m.ReadProperty(o, value.Intern(throwableFields[slot]), baseOf(o), mode))
}

// setField takes v.
func setField(m *vm.VM, o *value.Object, slot int, v value.Value) {
	if old := o.Slot(slot); old.Is(value.TagAny) && m.Err() == nil {
		m.Store(old, v)
		return
	}
	defer m.Release(v)
	if m.Err() == nil {
		_ = m.WriteProperty(o, value.Intern(throwableFields[slot]), baseOf(o), v) // the VM notices the exception
	}
}

func textField(m *vm.VM, o *value.Object, slot int) *value.String {
	v := field(m, o, slot, bytecode.Plain)
	defer m.Release(v)
	return m.ToString(v)
}

//php:method Exception private function __clone(): void
//php:method Error private function __clone(): void
func throwableClone(m *vm.VM) error {
	return m.Throw("Exception", "Cannot clone object using __clone()")
}

//php:method Exception public function __construct(string $message = "", int $code = 0, ?Throwable $previous = null)
//php:method Error public function __construct(string $message = "", int $code = 0, ?Throwable $previous = null)
func throwableConstruct(m *vm.VM, this *value.Object, message *value.String, code int64, previous *value.Object) {
	if m.NumArgs() > 0 {
		setField(m, this, vm.ThrowableMessage, message.Value().Retain())
	}
	if code != 0 {
		setField(m, this, vm.ThrowableCode, value.Int(code))
	}
	if previous != nil {
		setField(m, this, vm.ThrowablePrevious, previous.Value().Retain())
	}
}

//php:method Exception public function __wakeup()
//php:method Error public function __wakeup()
func throwableWakeup(m *vm.VM, this *value.Object) {
	if message := this.Slot(vm.ThrowableMessage); !message.Deref().Is(value.TagString | value.TagNull) {
		m.Store(message, value.Undef)
	}
	if code := this.Slot(vm.ThrowableCode); !code.Deref().Is(value.TagInt | value.TagNull) {
		m.Store(code, value.Undef)
	}
}

//php:method Exception final public function getMessage(): string
//php:method Error final public function getMessage(): string
func throwableMessage(m *vm.VM, this *value.Object) *value.String {
	return textField(m, this, vm.ThrowableMessage)
}

//php:method Exception final public function getCode()
//php:method Error final public function getCode()
func throwableCode(m *vm.VM, this *value.Object) value.Value {
	return field(m, this, vm.ThrowableCode, bytecode.Plain)
}

//php:method Exception final public function getFile(): string
//php:method Error final public function getFile(): string
func throwableFile(m *vm.VM, this *value.Object) *value.String {
	return textField(m, this, vm.ThrowableFile)
}

//php:method Exception final public function getLine(): int
//php:method Error final public function getLine(): int
func throwableLine(m *vm.VM, this *value.Object) int64 {
	line := field(m, this, vm.ThrowableLine, bytecode.Plain)
	defer m.Release(line)
	return m.ToInt(line)
}

//php:method Exception final public function getTrace(): array
//php:method Error final public function getTrace(): array
func throwableTrace(m *vm.VM, this *value.Object) value.Value {
	m.CompleteTrace(this)
	return field(m, this, vm.ThrowableTrace, bytecode.Plain)
}

//php:method Exception final public function getPrevious(): ?Throwable
//php:method Error final public function getPrevious(): ?Throwable
func throwablePrevious(m *vm.VM, this *value.Object) value.Value {
	return field(m, this, vm.ThrowablePrevious, bytecode.Quiet)
}

//php:method Exception final public function getTraceAsString(): string
//php:method Error final public function getTraceAsString(): string
func throwableTraceString(m *vm.VM, this *value.Object) *value.String {
	trace := throwableTrace(m, this)
	defer m.Release(trace)
	if !trace.IsArray() {
		return value.EmptyString()
	}
	return m.TraceText(trace.Arr(), true)
}

//php:method Exception public function __toString(): string
//php:method Error public function __toString(): string
func throwableString(m *vm.VM, this *value.Object) value.Value {
	var parts []string
	var seen []value.Value
	for v := this.Value().Retain(); v.IsObject(); v = throwablePrevious(m, v.Obj()) {
		if m.Err() != nil || !vm.EnterObject(v.Obj(), vm.GuardWalk) {
			m.Release(v)
			break
		}
		seen, parts = append(seen, v), append(parts, describeThrowable(m, v.Obj()))
	}
	for _, v := range seen {
		vm.LeaveObject(v.Obj(), vm.GuardWalk)
	}
	m.ReleaseAll(seen)
	slices.Reverse(parts)
	text := m.Str(strings.Join(parts, "\n\nNext "))
	setField(m, this, vm.ThrowableString, text.Retain())
	return text
}

func describeThrowable(m *vm.VM, o *value.Object) string {
	message, file := throwableMessage(m, o), throwableFile(m, o)
	defer m.ReleaseString(message)
	defer m.ReleaseString(file)
	head := vm.ClassOf(o).DisplayName()
	mismatch := (head == "TypeError" || head == "ArgumentCountError") && strings.Contains(message.View(), ", called in ")
	if message.Len() > 0 {
		head += ": " + message.View()
	}
	if mismatch {
		head += " and defined"
	}
	line, trace := throwableLine(m, o), throwableTraceString(m, o)
	defer m.ReleaseString(trace)
	return fmt.Sprintf("%s in %s:%d\nStack trace:\n%s", head, file.View(), line, trace.View())
}

//php:method ErrorException public function __construct(string $message = "", int $code = 0, int $severity = E_ERROR, ?string $filename = null, ?int $line = null, ?Throwable $previous = null)
func errorExceptionConstruct(m *vm.VM, this *value.Object, message *value.String, code, severity int64, file *value.String, line vm.Opt[int64], previous *value.Object) {
	throwableConstruct(m, this, message, code, previous)
	setField(m, this, throwableSeverity, value.Int(severity))
	if file != nil {
		setField(m, this, vm.ThrowableFile, file.Value().Retain())
	}
	if file != nil || line.Set {
		setField(m, this, vm.ThrowableLine, value.Int(line.Val))
	}
}

//php:method ErrorException final public function getSeverity(): int
func errorExceptionSeverity(m *vm.VM, this *value.Object) value.Value {
	return field(m, this, throwableSeverity, bytecode.Plain)
}
