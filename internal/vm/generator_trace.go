package vm

import "github.com/tusker-php/tusker/internal/value"

// Func is the function that made the generator.
func (g Generator) Func() *Func {
	if saved := g.Frame(); saved != nil {
		return saved.Func()
	}
	return value.Pointee[Func](*g.Slot(GenNextKey))
}

// Backtrace lists g, which has not finished, after the suspended generators that it delegates to.
func (g Generator) Backtrace(vm *VM, o TraceOptions) *Array {
	chain := []*Frame{nil, g.Frame()}
	for inner, ok := g.inner(); ok && inner.Frame() != nil && !inner.Has(GenRunning); inner, ok = inner.inner() {
		chain = append(chain, inner.Frame())
	}
	// A running generator's saved frame has stale arguments.
	o.NoArgs = o.NoArgs || g.Has(GenRunning)
	trace := vm.NewArray(len(chain))
	for i := len(chain) - 1; i > 0; i-- {
		vm.Append(trace, vm.traceEntry(chain[i], chain[i-1], o).Value())
	}
	return trace
}
