package vm

import "github.com/tusker-php/tusker/internal/value"

// A handler is a callable value, or Undef for none.
type errorHandler struct {
	callee Value
	levels int64
}

type errorState struct {
	warningClass string // see ThrowWarnings
	count        int
	holding      bool // a file is loading, so reports wait in held
	held         []Diagnostic

	handler      errorHandler // none while it runs
	savedHandler []errorHandler

	onException      Value
	savedOnException []Value

	scratch   []byte
	lastParts builtinMessage
	lastText  string

	latest    Diagnostic
	last      *Diagnostic // latest, or nil
	lastTrace *Array      // of a fatal error
	fatal     bool        // one has cut frames short
	starting  bool        // the settings are being applied
}

func handlerFrom(v Value) Value {
	if v.IsNull() {
		return value.Undef
	}
	return v.Retain()
}

// ErrorHandler and ExceptionHandler lend the script's handler, or give null.
func (vm *VM) ErrorHandler() Value     { return orNull(vm.errors.handler.callee) }
func (vm *VM) ExceptionHandler() Value { return orNull(vm.errors.onException) }

// SetErrorHandler installs a callable, or null, over the current handler.
func (vm *VM) SetErrorHandler(callee Value, levels int64) {
	e := &vm.errors
	vm.Reserve(len(e.savedHandler) * 2 * value.Size)
	e.savedHandler, e.handler = append(e.savedHandler, e.handler), errorHandler{handlerFrom(callee), levels}
}

// SetExceptionHandler is SetErrorHandler for uncaught exceptions.
func (vm *VM) SetExceptionHandler(callee Value) {
	e := &vm.errors
	vm.Reserve(len(e.savedOnException) * value.Size)
	e.savedOnException, e.onException = append(e.savedOnException, e.onException), handlerFrom(callee)
}

func pop[T any](stack *[]T) (top T) {
	if last := len(*stack) - 1; last >= 0 {
		top, *stack = (*stack)[last], (*stack)[:last]
	}
	return top
}

// RestoreErrorHandler undoes SetErrorHandler.
func (vm *VM) RestoreErrorHandler() {
	e := &vm.errors
	old := e.handler.callee
	e.handler = pop(&e.savedHandler)
	vm.Release(old)
}

// RestoreExceptionHandler undoes SetExceptionHandler.
func (vm *VM) RestoreExceptionHandler() {
	vm.Store(&vm.errors.onException, pop(&vm.errors.savedOnException))
}

// LastError lends the last diagnostic that no handler took, or gives nil, and its
// trace, which only a fatal error may have.
func (vm *VM) LastError() (*Diagnostic, *Array) { return vm.errors.last, vm.errors.lastTrace }

// ClearLastError forgets what LastError gives.
func (vm *VM) ClearLastError() {
	trace := vm.errors.lastTrace
	if vm.errors.last, vm.errors.lastTrace = nil, nil; trace != nil {
		vm.ReleaseArray(trace)
	}
}

func (vm *VM) callErrorHandler(d Diagnostic) (handled bool) {
	current := &vm.errors.handler.callee
	handler, message := *current, vm.Str(d.Message)
	*current = value.Undef
	result, _ := vm.CallValue(handler, value.Int(d.Level), message, vm.Intern(d.File).Value(), value.Int(d.Line))
	vm.Release(message)
	vm.Release(result)
	if current.IsUndef() {
		*current = handler
	} else {
		vm.Release(handler)
	}
	return !result.IsFalse()
}
