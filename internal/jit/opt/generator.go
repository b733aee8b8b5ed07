package opt

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/baseline"
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// nextOfGenerator is IterNext for anything but an array.
func (b *builder) nextOfGenerator() bool {
	in, subject := b.in, b.index(b.in.A)
	g, state := b.get(subject), b.get(subject+1)
	if len(b.site.Cache().Funcs()) == 0 || b.wide() || !g.typ.May(profile.Object) || !state.typ.May(profile.Object) {
		return false
	}
	g, state = b.narrow(g, profile.Object), b.narrow(state, profile.Object)
	started := b.load(state.bits, value.OffObjectSlots+int(value.OffTag), 4, hir.Runtime)
	b.fork(b.test(lir.Eq|lir.W32, started, int64(value.TagTrue)), func() {
		b.callOut()
		frame, top := b.frame.offset(), b.frame.end()*value.Size
		leaf := b.macro(hir.Macro{Name: "advance", Reads: hir.All, Writes: hir.All}, func(e emitter, a operands) lir.Operand {
			return baseline.Advanced(e, a[0], frame, top, in.PC)
		}, g.bits)
		b.fork(b.test(lir.Eq, leaf, 0), func() {
			b.guardWith(b.test(lir.Eq, b.load(b.g.Context, int(vm.OffException), 8, hir.Runtime), 0), b.exitHere(deopt.Threw, b.capture(0)))
			b.goTo(in.Target)
		}, func() {
			generator := val{bits: leaf}
			b.define(b.copyOf(b.dereferenced(b.fetch(objectCell(generator, vm.GenValue), profile.Any|profile.Ref))))
			if in.Ext == 1 {
				b.set(b.index(in.Dst)+1, b.copyOf(b.fetch(objectCell(generator, vm.GenKey), profile.Any)))
			}
		})
	}, b.generic)
	return true
}

// yield writes back only the slots that have changed since the generator was resumed.
func (b *builder) yield() bool {
	in, fn := b.in, b.frame.Func
	if !baseline.Resumable(fn) || b.saw(profile.Destructs) {
		return false
	}
	for t := fn.Decl.LiveAcross(in.PC); t != nil; t = t.Next {
		if t.Header {
			return false
		}
	}
	g := val{bits: b.pure("generator", 0, func(e emitter, _ operands) lir.Operand { return baseline.RunningGenerator(e) })}
	b.guard(b.test(lir.TestZero, b.fetch(objectCell(g, vm.GenState), profile.Int).bits, vm.GenClosing))
	yielded := [2]val{b.constant(value.Null), b.fetch(objectCell(g, vm.GenNextKey), profile.Int)}
	from := [2]bytecode.Operand{in.A, in.B}
	cells := [2]cell{objectCell(g, vm.GenValue), objectCell(g, vm.GenKey)}
	for i, o := range from {
		ok := true
		if o != 0 {
			yielded[i], ok = b.readAny(o)
		}
		if !ok || o.Kind() == bytecode.Local && b.slots[b.index(o)].bits != yielded[i].bits && yielded[i].counted() {
			return false // what a reference holds is in no slot, so the releases below could free it
		}
	}
	for i, c := range cells {
		old := b.fetch(c, profile.Any|profile.Undef)
		if !yielded[i].typ.May(profile.Counted) && !b.wide() {
			b.narrow(old, profile.Variable&^profile.Counted)
			continue
		}
		b.write(c, b.undefined().val, 0)
		b.finishAt(in.PC, fresh(old))
	}
	for i, o := range from {
		b.write(cells[i], b.owned(b.take(o, yielded[i])), 0)
	}
	b.macro(hir.Macro{Name: "note key", Reads: hir.All, Writes: hir.Props}, func(e emitter, a operands) lir.Operand {
		baseline.NoteKey(e, a[2], lowered(a, yielded[1].typ))
		return none
	}, append(b.words(yielded[1]), g.bits)...)
	saved := b.fetch(objectCell(g, vm.GenFrame), profile.Pointer).bits
	for _, i := range baseline.SavedSlots(fn, in.PC) {
		if i := b.frame.local(i); !b.slots[i].saved {
			v := b.get(i)
			b.own(i)
			b.write(cell{saved, i * value.Size, hir.Runtime}, v, 0)
		}
	}
	if in.Dst != 0 {
		b.write(cell{saved, b.index(in.Dst) * value.Size, hir.Runtime}, b.constant(value.Null), 0)
	}
	b.store(saved, int(vm.OffFramePC), 4, hir.Runtime, b.int(int64(in.PC)))
	b.block.Args = b.words(b.constant(value.Null))
	b.g.Close(b.suspend().block, hir.Return)
	return true
}

// markSaved notes which slots the generator's saved frame has too, in a region
// that starts after a yield.
func (b *builder) markSaved(pc int32) {
	fn := b.frame.Func
	if pc == 0 || fn.Code[pc-1].Op != bytecode.Yield || !baseline.Resumable(fn) || b.frame.jumpedTo(fn, pc) {
		return
	}
	for _, i := range baseline.SavedSlots(fn, pc-1) {
		b.slots[b.frame.local(i)].saved = true
	}
}

func (s *shape) jumpedTo(fn *vm.Func, pc int32) bool {
	for _, h := range fn.Decl.Handlers {
		if h.Target == pc {
			return true
		}
	}
	for i := range fn.Code {
		for target := range fn.Decl.Jumps(&fn.Code[i]) {
			if target == pc {
				return true
			}
		}
	}
	return false
}
