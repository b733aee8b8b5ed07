package vm

type lifeState struct {
	superglobals   uint
	restoreLimit   int // the memory limit, while it is lifted to report that it was hit
	destructOnExit bool
}

// RunScript runs source as the main script, and gives the exit status.
func (vm *VM) RunScript(path, source string) (status int) {
	vm.life.destructOnExit = true
	defer func() {
		if r := recover(); r == (fatalError{}) {
			status = 255
		} else if r != nil {
			panic(r)
		}
	}()
	vm.included.set(path, struct{}{})
	vm.Release(vm.loadAndRun(source, unitKey{path: path, shebang: true}, nil))
	if vm.exception != nil && !vm.Exiting() {
		o := vm.TakeException()
		vm.Report(Diagnostic{EError, "Uncaught " + vm.GoString(o.Value()) + "\n  thrown",
			Position{o.Slot(ThrowableFile).View(), o.Slot(ThrowableLine).Int()}})
	}
	return 0
}

func (vm *VM) serve(Request) {}

func (vm *VM) considerCollecting() {}

func opTick(*VM, *Frame, *instr) Status { return Next }
