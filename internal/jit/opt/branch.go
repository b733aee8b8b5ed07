package opt

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/vm"
)

func (b *builder) branch() bool {
	in := b.in
	var t hir.Test
	switch in.Op {
	case bytecode.JumpDefined:
		t = b.is(b.get(b.index(in.A)), profile.Undef).Not()
	case bytecode.JumpNoAssert:
		t = b.test(lir.Ne, b.load(b.g.Context, int(vm.OffAssertions), 8, hir.Runtime), 1)
	case bytecode.JumpNull, bytecode.JumpNotNull:
		allowed := profile.Any
		if in.Mode == bytecode.Quiet {
			allowed |= profile.Undef
		}
		v, ok := b.readAs(in.A, allowed, b.guessLoosely)
		if !ok {
			return false
		}
		t = b.is(v, profile.Null|profile.Undef)
	default:
		v, ok := b.read(in.A, profile.Any)
		if !ok {
			return false
		}
		t = b.truth(v)
	}
	if in.Op == bytecode.JumpUnless || in.Op == bytecode.JumpNotNull {
		t = t.Not()
	}
	b.fork(t, func() {
		b.finishAt(in.Target, b.consume(in.A))
		b.goTo(in.Target)
	}, func() { b.finish(b.consume(in.A)) })
	return true
}

// maxChain is the most keys that a switch compares one by one.
const maxChain = 8

func (b *builder) switchOn() bool {
	in := b.in
	table := &b.frame.Func.Decl.Switches[in.Ext]
	v, ok := b.read(in.A, profile.Any)
	switch {
	case !ok || !v.typ.Single():
		return false
	case in.Mode != bytecode.Strict && v.typ.Tags() != table.Keys[0].Tag():
		return true
	case v.typ == profile.Int && len(table.Keys) > 3:
		if first, targets, dense := table.Dense(); dense {
			b.jumpTable(b.binary(lir.Sub, v.bits, b.int(first)), targets, table.Default)
			return true
		}
	case v.typ == profile.String && len(table.Keys) > maxChain && b.charOf(v) == nil:
		b.jumpTable(b.pure("switch", 0, lookUpCase(table), v.bits, address(b, table)), table.Targets, table.Default)
		return true
	}
	for i, key := range table.Keys {
		if b.block != nil {
			b.fork(b.identical(v, b.constant(key)), func() { b.goTo(table.Targets[i]) }, func() {})
		}
	}
	b.goTo(table.Default)
	return true
}

// jumpTable goes to the target at an index, or to otherwise if there is none.
func (b *builder) jumpTable(index *hir.Value, targets []int32, otherwise int32) {
	distinct := slices.Compact(slices.Sorted(slices.Values(targets)))
	distinct = append(slices.DeleteFunc(distinct, func(pc int32) bool { return pc == otherwise }), otherwise)
	from := b.suspend()
	blocks := make([]*hir.Block, len(distinct))
	for i := range blocks {
		blocks[i] = b.g.NewBlock()
	}
	for _, pc := range targets {
		from.block.Table = append(from.block.Table, int32(slices.Index(distinct, pc)))
	}
	from.block.Args = []*hir.Value{index}
	b.g.Close(from.block, hir.Switch, blocks...)
	for i, pc := range distinct {
		b.resume(edge{blocks[i], b.cloneState(from.slots)})
		b.goTo(pc)
	}
}

// afterGenericSwitch goes where the handler of a Switch has left the frame's pc.
func (b *builder) afterGenericSwitch(status *hir.Value) {
	table := &b.frame.Func.Decl.Switches[b.in.Ext]
	dispatch := func() {
		pc := b.load(b.g.Frame, b.frame.offset()+int(vm.OffFramePC), 4, hir.Frames)
		for _, target := range slices.Compact(slices.Sorted(slices.Values(table.Targets))) {
			b.fork(b.test(lir.Eq, pc, int64(target)), func() { b.goTo(target) }, func() {})
		}
		b.goTo(table.Default)
	}
	if b.in.Mode == bytecode.Strict {
		dispatch()
		return
	}
	b.fork(b.test(lir.Eq, status, int64(vm.Goes)), dispatch, func() {})
}
