package jit

import (
	"github.com/tusker-php/tusker/internal/jit/backend"
	"github.com/tusker-php/tusker/internal/jit/baseline"
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/opt"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/vm"
)

// Observer hears what a Compiler does, on any goroutine. It has no effect on the machine code.
type Observer interface {
	// Compiled is called before the code first runs.
	Compiled(*Code)
	// Deoptimized is called before the exit is taken, with the region's own frame.
	Deoptimized(c *Code, x *deopt.Exit, f *vm.Frame)
	// Freed is called before other code may take the addresses of the code with that Entry.
	Freed(entry uintptr)
}

// Code is a function's baseline code, or an optimized region.
type Code struct {
	Func  *vm.Func
	Entry uintptr
	Size  int // zero for a region that could not be compiled

	Optimized bool
	Midway    bool           // it is entered at Start, a loop or the place after a yield
	Start     int32          // a pc
	Locals    []profile.Type // that the frame is expected to hold there
	Exits     []*deopt.Exit
	Places    []deopt.Place // all that it was built from

	marks backend.Marks
}

// At gives the instruction that is running when the code is interrupted at an address
// or returns to it. Its Call is nil within the code of exits.
func (c *Code) At(address uintptr) deopt.Place {
	switch place := c.marks.Place(int(address - c.Entry)); {
	case place == 0:
		return deopt.Place{}
	case c.Optimized:
		return c.Places[place-1]
	default:
		return deopt.Place{Call: &deopt.Call{Func: c.Func}, PC: place - 1}
	}
}

func (c *Compiler) announceBaseline(u *baseline.Unit) {
	if c.Observer != nil {
		c.Observer.Compiled(&Code{Func: u.Func, Entry: u.Entry, Size: u.Size, marks: u.Marks})
	}
}

func (c *Compiler) announceRegion(j job, compiled *opt.Code) *Code {
	if c.Observer == nil {
		return nil
	}
	p := j.point
	code := &Code{Func: p.Unit.Func, Optimized: true, Midway: p != p.Unit.Call, Start: p.PC, Locals: j.locals}
	if compiled != nil {
		code.Entry, code.Size, code.Exits, code.Places, code.marks = compiled.Entry, compiled.Size, compiled.Exits.All(), compiled.Places, compiled.Marks
	}
	c.Observer.Compiled(code)
	return code
}
