package baseline

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
)

// hidden serves the instructions with which catch and finally use their hidden locals.
func (c *compiler) hidden() bool {
	in, place := c.in, slot(c.in.A.Index())
	switch in.Op {
	case bytecode.Rethrow:
		c.Branch(lir.TestNonZero|lir.W32, fast.TagAt(place), lir.Imm(value.TagObject|value.TagTrue), c.otherwise())
	case bytecode.Take:
		c.define(c.Loaded(c.expect(in.A, profile.Any)))
		c.Move(fast.TagAt(place), zero)
	default:
		c.Unless(c.operand(in.A), ^profile.Counted, c.otherwise())
		c.Store(place, c.own(in.B, c.expect(in.B, profile.Any)))
	}
	return true
}
