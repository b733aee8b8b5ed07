package opt

import (
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/lir"
)

// burnFuse is a hir.Func.AtExit that takes each exit whose state is right without
// its cause, once the fuse is negative.
func (b *builder) burnFuse(e emitter, id uint32, exit lir.Label, after bool) {
	kind := b.kept[id].kind
	if kind != deopt.Threw && after == (kind == deopt.Settle || kind == deopt.Leaving) {
		e.UpdateBranch(lir.Sub, lir.Mem(fast.Address(b.Fuse), 0), lir.Imm(1), lir.Lt, exit)
	}
}
