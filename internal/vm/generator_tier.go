package vm

// The parts of resuming a generator that machine code leaves to Go. Both give the
// generator that has the next value, or nil if there is none or one threw.

// AdvanceFrom is Generator.Advance for code in the frame f.
func (vm *VM) AdvanceFrom(f *Frame, o *Object, sent Value) *Object {
	vm.cur = f
	g := Generator{o}
	_ = g.Advance(vm, sent) // producer looks for the exception
	return g.producer(vm)
}

// FinishAdvance goes on after leaf, running for o, has thrown, returned or begun a yield from.
func (vm *VM) FinishAdvance(f *Frame, o, leaf *Object) *Object {
	vm.cur = f
	g := Generator{o}
	if ran := (Generator{leaf}); ran.Frame() == nil || !g.delivered(vm, ran) {
		g.resume(vm)
	}
	return g.producer(vm)
}

func (g Generator) producer(vm *VM) *Object {
	if g.Frame() == nil || vm.exception != nil {
		return nil
	}
	return g.leaf(vm).Object
}
