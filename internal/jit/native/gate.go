package native

// gates holds the addresses of the generated stubs. Init sets it.
var gates struct{ entry, resume, call, exit uintptr }

// CallGate is the code through which machine code calls a Go func value. Arguments and
// results are in the registers of Go's internal ABI, and so is the func value.
func CallGate() uintptr { return gates.call }

// ExitGate is the code that saves every register and calls an ExitFunc, whose func value
// is in R11 or X26. It returns that function's result.
func ExitGate() uintptr { return gates.exit }

// An ExitFunc is called through ExitGate. At saved are SavedRegs words, one for each
// machine register; then a return address; then the caller's stack.
type ExitFunc func(ctx *Context, fp, saved uintptr) uintptr

// SavedRegs is the number of registers that ExitGate saves.
const SavedRegs = 32
