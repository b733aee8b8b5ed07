package vm

import (
	"context"
	"time"

	"github.com/tusker-php/tusker/internal/value"
)

// Builtins that wait for the outside world must stop when the script is cancelled.

// AllowCancel gives the function that cancels the script, from any goroutine.
func (vm *VM) AllowCancel() func() {
	ctx, cancel := context.WithCancel(context.Background())
	vm.life.cancelled = ctx
	return func() {
		vm.Interrupt(RequestCancel)
		cancel()
	}
}

// Cancellable reports whether the host may cancel the script. If not, a builtin is free
// to block in a system call.
func (vm *VM) Cancellable() bool { return vm.life.cancelled != nil }

// WaitContext is for library calls that wait.
func (vm *VM) WaitContext() context.Context {
	if !vm.Cancellable() {
		return context.Background()
	}
	return vm.life.cancelled
}

// Await runs a call that may block and that nothing can break off. If the script is
// cancelled it ends at once, and the call is left to finish by itself, so it must use
// only what it owns. Then orphaned, if not nil, gets its result.
func Await[T any](vm *VM, call func() T, orphaned func(T)) T {
	if !vm.Cancellable() {
		return call()
	}
	return aside(vm, call, orphaned)
}

// Compute is Await for a long computation, which the time limit ends too.
func Compute[T any](vm *VM, call func() T) T {
	if !vm.stoppable() {
		return call()
	}
	vm.CheckTime()
	return aside(vm, call, nil)
}

// LongText is the length above which a slow pass over a text belongs in ComputeOn.
const LongText = 1 << 19

// ComputeOn is Compute for a pass over a script's string, which the pass may outlive.
func ComputeOn[T any](vm *VM, text string, pass func(string) T) T {
	if !vm.stoppable() || len(text) <= LongText {
		return pass(text)
	}
	own := vm.CopyText(text)
	return Compute(vm, func() T { return pass(own) })
}

// CopyText is strings.Clone for a text that may be so long that limits should break the copying off.
func (vm *VM) CopyText(text string) string {
	own := make([]byte, len(text))
	for at := 0; at < len(text); at += LongText {
		vm.CheckTime()
		copy(own[at:], text[at:min(at+LongText, len(text))])
	}
	return value.ViewBytes(own)
}

func (vm *VM) stoppable() bool { return vm.Cancellable() || vm.life.timeLimit.timer != nil }

func aside[T any](vm *VM, call func() T, orphaned func(T)) T {
	type outcome struct {
		result T
		fault  any
	}
	done, gone := make(chan outcome), make(chan struct{})
	defer close(gone)
	go func() {
		var o outcome
		defer func() {
			o.fault = recover()
			select {
			case done <- o:
			case <-gone:
				if orphaned != nil && o.fault == nil {
					orphaned(o.result)
				}
			}
		}()
		o.result = call()
	}()
	for tick := time.Tick(10 * time.Millisecond); ; vm.CheckTime() {
		select {
		case <-tick:
		case o := <-done:
			if o.fault != nil {
				panic(o.fault)
			}
			return o.result
		}
	}
}
