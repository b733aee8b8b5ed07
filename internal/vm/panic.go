package vm

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// InternalError starts the message of the fatal error that stands for a Go panic.
const InternalError = "Internal error of tusker in "

// maxPanicFrames is how many Go frames such a message names.
const maxPanicFrames = 6

// diagnose describes the panic that is being recovered. One from the host's own
// function is the host's to recover, and goes on.
func (vm *VM) diagnose(fault any) Diagnostic {
	if f := vm.cur; f != nil && f.Func().Extension != nil && f.Func().Extension.OfHost {
		vm.FlushOutput()
		panic(fault)
	}
	at := vm.Position()
	if at.File == noActiveFile {
		at.File = "Unknown"
	}
	return Diagnostic{EError, fmt.Sprintf("%s%s(): %v [%s]", InternalError, vm.ActiveName(), fault, panicSite()), at}
}

// panicSite names the innermost Go lines below the panic.
func panicSite() string {
	var callers [64]uintptr
	var sites []string
	frames, below := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])]), false
	for more := true; more && len(sites) < maxPanicFrames; {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.HasPrefix(frame.Function, "runtime.") {
			below = below || frame.Function == "runtime.gopanic"
		} else if below {
			sites = append(sites, fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(frame.File)), path.Base(frame.File), frame.Line))
		}
	}
	return strings.Join(sites, " ")
}

// crash reports a panic, once the stack is abandoned. The script's values may be
// half changed, so its shutdown functions and destructors do not run.
func (vm *VM) crash(d Diagnostic) {
	if vm.life.crashed {
		return
	}
	vm.life.crashed, vm.errors.fatal, vm.life.atShutdown, vm.life.status = true, true, nil, 255
	vm.Protect(func() { vm.record(d, nil) })
	vm.Protect(vm.cancelDestructors)
}
