package vm

import "github.com/tusker-php/tusker/internal/value"

// Backtrace lists the suspended generators that g, which has not finished,
// delegates to, innermost first.
func (g Generator) Backtrace(vm *VM, o TraceOptions) *Array {
	depth := 0
	g.Frame().prev = 0
	for inner, ok := g.inner(); ok && inner.Frame() != nil && !inner.Has(GenRunning); inner, ok = g.inner() {
		inner.Frame().prev, g = value.Address(g.Frame()), inner
		depth++
	}
	if o.Limit = depth; depth == 0 {
		return value.EmptyArray()
	}
	return vm.Backtrace(g.Frame(), o)
}
