package vm

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// ErrThrown says that an exception is pending in the VM.
var ErrThrown = errors.New("a PHP exception is pending")

// The slots of Exception and Error, which declare their properties in this order.
const (
	ThrowableMessage = iota
	ThrowableString
	ThrowableCode
	ThrowableFile
	ThrowableLine
	ThrowableTrace
	ThrowablePrevious
)

// ThrowableHandlers are those of Exception and Error.
var ThrowableHandlers Handlers

func init() {
	ThrowableHandlers = Handlers{NoClone: true, Create: func(vm *VM, o *Object) {
		file, line := Value{}, int32(0)
		if f := vm.UserFrame(); f != nil {
			file, line = f.Func().path.Value(), f.Instr().Line
		} else {
			file = value.Literal(noActiveFile)
		}
		vm.Store(o.Slot(ThrowableFile), file)
		vm.Store(o.Slot(ThrowableLine), value.Int(line))
		vm.Store(o.Slot(ThrowableTrace), vm.draftTrace().Value())
	}, Properties: func(vm *VM, o *Object, _ Purpose) *Array {
		vm.CompleteTrace(o)
		return nil
	}}
}

// Err is ErrThrown if an exception is pending, else nil.
func (vm *VM) Err() error {
	if vm.exception != nil {
		return ErrThrown
	}
	return nil
}

// Exception lends the pending exception, or gives nil.
func (vm *VM) Exception() *Object { return vm.exception }

// TakeException hands over the pending exception, which is then no longer pending.
func (vm *VM) TakeException() *Object {
	o := vm.exception
	vm.exception = nil
	return o
}

// NewThrowable makes an exception of a builtin class without throwing it.
func (vm *VM) NewThrowable(class, message string, code int64) *Object {
	o := vm.NewObject(class)
	vm.Store(o.Slot(ThrowableMessage), vm.Str(message))
	vm.Store(o.Slot(ThrowableCode), value.Int(code))
	return o
}

// Throw throws an exception of a builtin class, and returns ErrThrown.
func (vm *VM) Throw(class, format string, args ...any) error {
	return vm.ThrowObject(vm.NewThrowable(class, fmt.Sprintf(format, args...), 0))
}

// ThrowObject takes o and throws it. A pending exception becomes its previous one.
func (vm *VM) ThrowObject(o *Object) error {
	if vm.Exiting() {
		vm.Release(o.Value())
		return ErrThrown
	}
	pending := vm.exception
	vm.exception = o
	if pending != nil {
		vm.chain(o, pending)
	}
	return ErrThrown
}

func (vm *VM) throw(class, format string, args ...any) Status {
	return statusOf(vm.Throw(class, format, args...))
}

func (vm *VM) fail(format string, args ...any) Status { return vm.throw("Error", format, args...) }

func (vm *VM) failType(format string, args ...any) Status {
	return vm.throw("TypeError", format, args...)
}

func previousOf(o *Object) *Object {
	return OrNil[Object](o.Slot(ThrowablePrevious).Deref(), value.TagObject)
}

// chain takes previous and puts it at the end of o's chain, unless that makes a cycle.
func (vm *VM) chain(o, previous *Object) {
	inChain := func(o *Object) bool {
		for p := previous; p != nil; p = previousOf(p) {
			if p == o {
				return true
			}
		}
		return false
	}
	for ; !Hidden(o) && !Hidden(previous) && !inChain(o); o = previousOf(o) {
		if previousOf(o) == nil {
			vm.Store(o.Slot(ThrowablePrevious).Target(), previous.Value())
			return
		}
	}
	vm.Release(previous.Value())
}

// WithoutException sets any pending exception aside while run executes PHP code.
func (vm *VM) WithoutException(run func()) {
	pending := vm.TakeException()
	run()
	if pending == nil {
		return
	}
	fresh := vm.exception
	vm.exception = pending
	if fresh != nil {
		_ = vm.ThrowObject(fresh)
	}
}

// exitClass is that of the pending value that exit leaves: nothing catches it.
var exitClass = Class{Handlers: &Handlers{}}

// Exit starts to unwind the whole script, and returns ErrThrown.
func (vm *VM) Exit() error {
	if pending := vm.TakeException(); pending != nil {
		vm.Release(pending.Value())
	}
	vm.exception = vm.AllocObject(value.Address(&exitClass), 0, 0)
	return ErrThrown
}

// Exiting reports whether the pending exception is an exit.
func (vm *VM) Exiting() bool { return vm.exception != nil && ClassOf(vm.exception) == &exitClass }

// Abbreviate shows a value as a trace does, with strings cut after limit bytes.
func (vm *VM) Abbreviate(v Value, limit int) string {
	switch v = v.Deref(); v.Tag() {
	case value.TagTrue, value.TagFalse:
		return ValueName(v)
	case value.TagInt:
		return strconv.FormatInt(v.Int(), 10)
	case value.TagFloat:
		text := value.FormatFloat(v.Float(), 17)
		if _, err := strconv.Atoi(value.FormatFloat(v.Float(), vm.Precision)); err == nil {
			return value.FormatFloat(v.Float(), vm.Precision) + ".0"
		}
		if vm.Precision != 17 {
			text = value.FormatFloat(v.Float(), vm.Precision)
		}
		return text
	case value.TagString:
		if text := v.View(); len(text) > limit {
			return "'" + Escape(text[:limit]) + "...'"
		}
		return "'" + Escape(v.View()) + "'"
	case value.TagArray:
		return "Array"
	case value.TagResource:
		return vm.GoString(v)
	case value.TagObject:
		if class := ClassOf(v.Obj()); class.Kind == bytecode.KindEnum {
			return class.DisplayName() + "::" + v.Obj().Slot(0).View()
		}
		return "Object(" + TypeName(v) + ")"
	}
	return "NULL"
}

// Escape writes backslashes and unprintable bytes as PHP's messages do.
func Escape(text string) string {
	var out []byte
	for _, c := range []byte(text) {
		switch named := [...]byte{'\n': 'n', '\r': 'r', '\t': 't', '\f': 'f', '\v': 'v', 0x1b: 'e', '\\': '\\'}; {
		case int(c) < len(named) && named[c] != 0:
			out = append(out, '\\', named[c])
		case c < ' ' || c > '~':
			out = fmt.Appendf(out, `\x%02X`, c)
		default:
			out = append(out, c)
		}
	}
	return string(out)
}
