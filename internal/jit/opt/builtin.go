package opt

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// arguments lends the arguments of the current call.
func (b *builder) arguments() []val {
	args := make([]val, b.in.Ext)
	for i := range args {
		args[i] = b.get(b.index(b.in.A) + headerSlots + i)
	}
	return args
}

// callIs reports whether the current call's header has a flag.
func (b *builder) callIs(flag vm.FrameFlags) bool {
	return b.slots[b.index(b.in.A)+flagsSlot].bits.Aux&int64(flag) != 0
}

// dropCall empties the slots of the current call, and gives what they held, in the
// order of release.
func (b *builder) dropCall() []slot {
	base := b.index(b.in.A)
	slots := b.slots[base : base+headerSlots+int(b.in.Ext)]
	held := slices.Concat(slots[headerSlots:], slots[receiverSlot:closureSlot+1])
	clear(slots)
	b.snapshot = nil
	return slices.DeleteFunc(held, func(s slot) bool { return s.typ == 0 || s.borrowed || !s.counted() })
}

// callBuiltin calls a builtin's body directly, where the arguments are known to
// need no coercion. They are only lent to it.
func (b *builder) callBuiltin(fn *vm.Func) bool {
	in, base, args := b.in, b.index(b.in.A), b.arguments()
	if fn == b.Engine.Pass() {
		b.deliver(fresh(b.constant(value.Null)), b.dropCall()...)
		return true
	}
	if fn.Builtin.Traits&vm.PrefersRef != 0 || fn.OwnEntry.Load() || fn.Builtin.Traits&vm.SeesCounts != 0 || profile.Failures(b.site) > 1 || b.constructsDestructible() ||
		len(args) < fn.Decl.Required || len(args) > fn.NumParams && !fn.Is(bytecode.Variadic) {
		return false
	}
	var defaults []val
	for i := len(args); i < fn.NumParams; i++ {
		v, constant := fn.BuiltinDefault(i)
		if !constant {
			return false
		}
		defaults = append(defaults, b.constant(v))
	}
	first := base + headerSlots
	for i, arg := range args {
		c := fn.Checks[min(i, fn.NumParams)]
		if fn.TakesRef(i) {
			if ref := b.narrow(arg, profile.Ref); c != nil && c.Tags&value.TagArray != 0 {
				b.narrow(b.fetch(b.refCell(ref), profile.Any), typ(c.Tags))
			}
			continue
		}
		if c != nil && c.Decl.Special&bytecode.TypeCallable != 0 {
			continue
		}
		checked, ok := b.conforming(arg, c)
		if !ok {
			return false
		}
		if checked.bits != arg.bits {
			b.set(first+i, fresh(checked))
		}
	}
	b.callOut()
	for i := range args {
		b.flush(first + i)
	}
	for i, v := range defaults {
		b.write(b.frameCell(first+len(args)+i), v, 0)
	}
	b.writeHeader(base, 0)
	b.linkHeader(base, b.frame, in.PC, in.Ext)
	call := b.macroWithExit(hir.Macro{Name: fn.FullName(), Reads: hir.All, Writes: hir.All}, nil, func(e emitter, _ operands, _ lir.Label) (_, _ lir.Operand) {
		return callBody(e, fn.Builtin, lir.Mem(lir.FP, base*value.Size))
	})
	result := b.provedResult(fn)
	b.returned(result, call, b.dropCall()...)
	return true
}

// constructsDestructible reports whether the call is a constructor's whose failure may have to cancel a destructor.
func (b *builder) constructsDestructible() bool {
	class := b.slots[b.index(b.in.A)+receiverSlot].class
	return b.callIs(vm.Constructs) && (class == nil || class.ObjectFlags&value.ObjectDestructs != 0)
}

// callBody runs a builtin on the frame at header. Its result is undefined if it threw.
func callBody(e emitter, body *vm.Builtin, header lir.Operand) (bits, tag lir.Operand) {
	frame := e.Lea(header)
	e.Move(fast.Field(vm.OffRunningFrame), frame)
	e.Move(header.Offset(int(vm.OffFramePC)).U32(), lir.Imm(0))
	bits, tag = e.CallGo(fast.Go(body.Impl), lir.Ctx, frame).Pair()
	tag = e.ZeroExtend(tag, 4)
	e.Rarely(lir.Ne, fast.Field(vm.OffException), lir.Imm(0), func() {
		e.CallGo(fast.Go(goRelease), lir.Ctx, bits, tag)
		e.Move(tag, lir.Imm(value.TagUndef))
	})
	return bits, tag
}

func goRelease(m *vm.VM, v value.Value) { m.Release(v) }
