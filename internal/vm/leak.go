package vm

import (
	"fmt"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
)

// leakStatus is the exit status of a request that leaked, under the checking heap.
const leakStatus = 70

// checkLeaks releases all that the request holds, and reports what remains.
func (vm *VM) checkLeaks() {
	for _, call := range vm.life.atShutdown {
		vm.ReleaseCallable(call.callee)
		vm.ReleaseArray(call.args)
	}
	for e := &vm.errors; len(e.savedHandler) > 0 || !e.handler.callee.IsUndef(); {
		vm.RestoreErrorHandler()
	}
	for e := &vm.errors; len(e.savedOnException) > 0 || !e.onException.IsUndef(); {
		vm.RestoreExceptionHandler()
	}
	vm.ClearLastError()
	vm.ReleaseArray(vm.globals)
	vm.globals = value.EmptyArray()
	for _, s := range vm.ownedSlots {
		vm.Store(vm.slotValue(s), value.Undef)
	}
	for _, p := range vm.presets.items {
		if p.tag != 0 {
			vm.Store(vm.slotValue(p.slot), value.Undef)
		}
	}
	for _, block := range vm.ownedBlocks {
		vm.ReleaseArray(block)
	}
	for _, c := range vm.constants.records {
		vm.Release(c.Value)
	}
	vm.ReleaseArray(vm.constants.byKey)
	vm.ReleaseArray(vm.aliases)
	vm.constants.byKey, vm.aliases = value.EmptyArray(), value.EmptyArray()
	for count := 1; count > 0; {
		count = vm.CollectCycles()
	}
	var classes []string
	for o := range vm.Objects() {
		if !Hidden(o) {
			classes = append(classes, "an object of class "+ClassOf(o).DisplayName())
		}
	}
	vm.FreeObjectTable()
	if leaks := append(classes, vm.Leaks()...); len(leaks) > 0 {
		vm.life.status = leakStatus
		vm.printToStderr(fmt.Sprintf("checkheap: %d leaks\n%s\n", len(leaks), strings.Join(leaks[:min(len(leaks), 20)], "\n")))
	}
}
