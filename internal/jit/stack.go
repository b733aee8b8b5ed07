package jit

import (
	"github.com/tusker-php/tusker/internal/jit/native"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// nativeStack goes with a segment of the PHP stack, from when machine code first
// runs on that segment.
type nativeStack struct {
	*native.Stack
	state native.State // while another segment is in use
}

func enter(m *vm.VM, code uintptr, f *vm.Frame) value.Value {
	if !m.Machine.HasStack() {
		provideStack(m)
	}
	bits, tag := native.Enter(&m.Machine, code, value.Address(f))
	return value.Raw(bits, value.Tag(tag))
}

func provideStack(m *vm.VM) {
	segment := m.Stack()
	stack, err := native.NewStack(segment.Size)
	if err != nil {
		m.Owner.Exhausted(segment.Size, true)
	}
	segment.Machine = &nativeStack{Stack: stack}
	m.Machine.Restore(stack.Top())
}

func (c *Compiler) UseStack(m *vm.VM, s *vm.Stack) {
	if current := m.Stack(); current != nil && current.Machine != nil {
		current.Machine.(*nativeStack).state = m.Machine.State()
	}
	var state native.State
	if s.Machine != nil {
		state = s.Machine.(*nativeStack).state
	}
	m.Machine.Restore(state)
}

func (c *Compiler) FreeStack(s *vm.Stack) {
	s.Machine.(*nativeStack).Free()
	s.Machine = nil
}
