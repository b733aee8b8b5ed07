package vm

import "github.com/tusker-php/tusker/internal/value"

type outputState struct{}

// Echo writes to the script's output.
func (vm *VM) Echo(text string) { _, _ = vm.Config.Stdout.Write(value.BytesOf(text)) }

// FlushOutput sends on what Echo has held back, for code that is about to write to
// the same destination by another way, or to block.
func (vm *VM) FlushOutput() {}
