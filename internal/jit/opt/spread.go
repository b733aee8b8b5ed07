package opt

import (
	"github.com/tusker-php/tusker/internal/jit/baseline"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// sendSpread serves f(...$list), where the list itself can hold the arguments.
func (b *builder) sendSpread() bool {
	in, gathered := b.in, b.index(b.in.C)
	if s := b.slots[gathered]; s.lazy || !s.bits.IsConst() || b.wide() {
		return false
	}
	list, ok := b.read(in.A, profile.Array)
	if !ok {
		return false
	}
	b.guard(b.test(lir.Eq, b.field(b.calleeOf(b.index(in.B)), vm.OffFuncByRef), 0))
	b.guard(b.test(lir.Eq, b.pure("not vector", hir.Headers, func(e emitter, a operands) lir.Operand { return e.NotVector(e.Reg(a[0])) }, list.bits), 0))
	b.set(gathered, b.take(in.A, list))
	return true
}

func (b *builder) callArray() bool {
	offset := b.index(b.in.A) * value.Size
	args := b.owned(b.consume(b.in.B))
	b.enterCallee(b.provedResult(nil), 0, args.bits, func(e emitter, args lir.Operand) lir.Results { return e.Call(baseline.Shared().Spread, offset, args) })
	return true
}
