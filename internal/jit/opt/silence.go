package opt

import (
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/vm"
)

func (b *builder) errorLevel() *hir.Value {
	return b.load(b.g.Context, int(vm.OffErrorReporting), 8, hir.Runtime)
}

func (b *builder) setErrorLevel(level *hir.Value) {
	b.store(b.g.Context, int(vm.OffErrorReporting), 8, hir.Runtime, level)
}

func (b *builder) beginSilence() bool {
	level := b.errorLevel()
	b.setErrorLevel(b.binary(lir.And, level, b.int(vm.EFatal)))
	b.define(fresh(b.typed(level, profile.Silence)))
	return true
}

// endSilence keeps a level that the silenced code set for itself.
func (b *builder) endSilence() bool {
	saved, level := b.consume(b.in.A).bits, b.errorLevel()
	audible := func(level *hir.Value) hir.Test { return b.test(lir.Ne, b.binary(lir.And, level, b.int(^vm.EFatal)), 0) }
	b.setErrorLevel(b.choose(b.both(audible(level).Not(), audible(saved)), saved, level))
	return true
}
