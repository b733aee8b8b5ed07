package opt

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Some instructions come down to the call of a method when their operand is an object. The
// call counts towards the VM's limit on nesting, as it does when the handler makes it.

// implicitCall is such a call. It takes its slots, and like the handler holds them to the end.
type implicitCall struct {
	method   *hir.Value
	receiver slot
	args     []slot
	guards   bool   // it is the magic method for the property that the first argument names
	spare    []slot // operands that are consumed and not passed
}

// mayNest guards that there is room for an implicit call.
func (b *builder) mayNest() {
	b.forgiving = true // a class with handlers of its own is no reason to leave
	b.guard(b.test(lir.Lt, b.load(b.g.Context, int(vm.OffNested), 8, hir.Runtime), vm.MaxNested))
}

// ifMethod builds call where an object's class has a method in a field, and otherwise the other.
func (b *builder) ifMethod(o val, field int32, call func(method *hir.Value), otherwise func()) bool {
	b.mayNest()
	method := b.field(b.classOf(o), field)
	if otherwise == nil {
		b.guard(b.test(lir.Ne, method, 0))
		call(method)
	} else {
		b.fork(b.test(lir.Ne, method, 0), func() { call(method) }, otherwise)
	}
	return true
}

// callImplicit ends the instruction with a call.
func (b *builder) callImplicit(c implicitCall) {
	call, held := b.makeImplicit(c)
	b.returned(b.provedResult(nil), call, held...)
}

// makeImplicit gives a call's macro, and what is to be released after it. An isset takes the truth of the result.
func (b *builder) makeImplicit(c implicitCall) (call *hir.Value, held []slot) {
	base, frame, in := b.frame.end(), b.frame.offset(), b.in
	b.extent = max(b.extent, base+headerSlots+len(c.args))
	hold := func(s slot) {
		if s.typ != 0 && s.counted() {
			held = append(held, fresh(b.owned(s)))
		}
	}
	for _, s := range c.spare {
		hold(s)
	}
	for i, arg := range c.args {
		b.write(b.frameCell(base+headerSlots+i), b.owned(b.copyOf(arg.val)), 0)
		hold(arg)
	}
	hold(c.receiver)
	b.callOut()
	b.storeHeader(base, vm.OffFrameFunc, 8, c.method)
	b.storeHeader(base, vm.OffFrameThis, 8, c.receiver.bits)
	b.storeHeader(base, vm.OffFrameFlags, 4, b.int(int64(vm.Dynamic)))
	b.linkHeader(base, b.frame, in.PC, int32(len(c.args)))
	words := []*hir.Value{c.method}
	if c.guards {
		words = append(words, c.receiver.bits, c.args[0].bits)
	}
	return b.macroWithExit(hir.Macro{Name: "call implicitly", Reads: hir.All, Writes: hir.All}, nil,
		func(e emitter, a operands, _ lir.Label) (bits, tag lir.Operand) {
			magic := func(step lir.Operand) {
				if c.guards {
					e.CallGo(step, lir.Ctx, a[1], a[2], lir.Imm(vm.MagicFor(in.Op)))
				}
			}
			magic(fast.Go((*vm.VM).EnterMagic))
			e.Update(lir.Add, fast.Field(vm.OffNested), lir.Imm(1))
			bits, tag = e.Call(lir.Mem(a[0], vm.OffFuncEntry), base*value.Size).Pair()
			e.Update(lir.Sub, fast.Field(vm.OffNested), lir.Imm(1))
			magic(fast.Go((*vm.VM).LeaveMagic))
			if in.Op == bytecode.IssetDim || in.Op == bytecode.IssetProp {
				e.Rarely(lir.TestNonZero|lir.W32, tag, lir.Imm(value.TagAny&^value.TagBool), func() {
					e.Move(tag, e.CallGo(fast.Go(goTruth), lir.Ctx, e.Lea(lir.Mem(lir.FP, frame)), bits, tag).Int())
				})
			}
			return bits, tag
		}, words...), held
}

// goTruth takes v and gives the tag of its truth, or of Undef after a throw.
func goTruth(m *vm.VM, f *vm.Frame, v value.Value) uint64 {
	m.SetFrame(f, f.PC)
	truth, _ := m.Truth(v, nil)
	return uint64(m.Finish(value.Bool(truth), m.Err()).Tag())
}

// accessProperty builds a call of the hook or magic method that stands in for the property,
// where the site has met one. Plain builds any other access.
func (b *builder) accessProperty(plain func() bool) bool {
	in, fn := b.in, b.frame.Func
	writes := in.Op == bytecode.AssignProp
	if !b.saw(profile.Magic|profile.Hooks) || writes && (in.Dst != 0 || in.A.Kind() == bytecode.Temp && b.get(b.index(in.A)).typ.May(profile.Pointer)) {
		return plain()
	}
	b.forgiving = true
	var name, v val
	o, ok := b.read(in.A, profile.Object)
	if ok {
		name, ok = b.read(in.B, profile.String)
	}
	if ok && writes {
		v, ok = b.readAny(in.C)
	}
	if !ok {
		return false
	}
	b.mayNest()
	method := b.macro(hir.Macro{Name: "stand-in", Reads: hir.All}, func(e emitter, a operands) lir.Operand {
		return e.CallGo(fast.Go((*vm.VM).StandIn), lir.Ctx, fast.Address(fn), a[0], a[1], lir.Imm(vm.MagicFor(in.Op))).Int()
	}, o.bits, name.bits)
	b.fork(b.test(lir.Ne, method, 0), func() {
		c, hooked := implicitCall{method: method, guards: !b.saw(profile.Hooks)}, lir.Ne
		if c.guards {
			hooked = lir.Eq
		}
		b.guard(b.test(hooked, b.field(method, vm.OffFuncHooked), 0))
		if c.receiver, c.spare = b.take(in.A, o), []slot{b.take(in.B, name)}; c.guards {
			c.args, c.spare = c.spare, nil
		}
		if writes {
			c.args = append(c.args, b.take(in.C, v))
		}
		b.callImplicit(c)
	}, func() {
		if !plain() {
			b.generic()
		}
	})
	return true
}
