package opt

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/infer"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// choice is a callee that a site has seen, when it has seen several.
type choice struct {
	fn    *vm.Func
	class *vm.Class // of the receiver, if only one led here
}

// specializeCall is specialize for the instructions of calls.
func (b *builder) specializeCall() bool {
	switch in := b.in; in.Op {
	case bytecode.InitFunc:
		seen := b.site.Cache().Funcs()
		if len(seen) == 0 || seen[0].Special || b.wide() {
			return false
		}
		b.guardResolved(b.site.Slot, address(b, seen[0]))
		b.open(b.index(in.Dst), b.callee(seen[0]), slot{}, slot{}, 0)
		return true
	case bytecode.InitMethod:
		return b.initMethod()
	case bytecode.InitStatic:
		return b.initStatic()
	case bytecode.InitDynamic:
		return b.initClosure() || b.initNamedFunction()
	case bytecode.New:
		return b.newObject()
	case bytecode.JumpByRef:
		i, ok := b.parameter(in.A, in.B, 0)
		if ok {
			b.fork(b.takesRef(in.A, i), func() { b.goTo(in.Target) }, func() {})
		}
		return ok
	case bytecode.Send:
		return b.send()
	case bytecode.Call:
		return b.call()
	case bytecode.SendSpread:
		return b.sendSpread()
	case bytecode.CallArray:
		return b.callArray()
	case bytecode.Param:
		if int(in.Ext) == b.frame.Func.NumParams {
			return b.slots[b.frame.local(int(in.Ext))].frozen // and so empty
		}
		return b.check(bytecode.MakeOperand(bytecode.Local, int(in.Ext)), b.frame.Func.Checks[in.Ext])
	case bytecode.CheckReturn:
		return in.A != 0 && b.check(in.A, b.frame.Func.Returns)
	case bytecode.Return:
		return b.leave()
	}
	return false
}

// calleeOf gives the function of the pending call at a slot.
func (b *builder) calleeOf(base int) *hir.Value {
	if s := b.slots[base]; !s.lazy {
		return s.bits
	}
	return b.load(b.g.Frame, base*value.Size+int(vm.OffFrameFunc), 8, hir.Frames)
}

// parameter gives the position of the instruction's argument, which may have a name.
func (b *builder) parameter(pending, name bytecode.Operand, positional int32) (int, bool) {
	if name == 0 {
		return int(b.in.Ext), b.in.Ext < 63
	}
	fn := b.slots[b.index(pending)].fn
	if fn == nil {
		return 0, false
	}
	return fn.NamedPosition(b.frame.Func.Decl.Consts[name.Index()].View(), int(positional))
}

// takesRef tests whether a pending call takes argument i by reference.
func (b *builder) takesRef(pending bytecode.Operand, i int) hir.Test {
	header := b.slots[b.index(pending)]
	if header.fn != nil {
		return b.always(header.fn.TakesRef(i))
	}
	choices := b.choices[header.bits]
	if closed(choices) && !slices.ContainsFunc(choices, func(c choice) bool { return c.fn != nil && c.fn.TakesRef(i) }) {
		return b.always(false)
	}
	return b.test(lir.TestNonZero, b.load(b.calleeOf(b.index(pending)), int(vm.OffFuncByRef)+i/8, 1, 0), 1<<(i%8))
}

func (b *builder) send() bool {
	in := b.in
	i, ok := b.parameter(in.B, in.C, in.Ext)
	if !ok {
		return false
	}
	byRef := b.takesRef(in.B, i)
	if holds, known := byRef.Decide(); known && holds {
		return b.sendRef()
	} else if !known && (in.Mode == bytecode.ByRef || typ(b.site.R).May(profile.Ref)) {
		b.guard(byRef)
		return b.sendRef()
	}
	b.guard(byRef.Not())
	v, ok := b.readAny(in.A)
	if ok {
		b.define(b.take(in.A, v))
	}
	return ok
}

func (b *builder) sendRef() bool {
	switch in := b.in; {
	case in.A.Kind() == bytecode.Local:
		b.define(b.copyOf(b.refTo(place{slot: b.index(in.A)})))
	case in.A.Kind() == bytecode.Temp && in.Mode != bytecode.Plain && b.get(b.index(in.A)).typ == profile.Ref:
		b.define(b.consume(in.A))
	default:
		return false
	}
	return true
}

// check serves a parameter or a result, which it coerces in place.
func (b *builder) check(o bytecode.Operand, c *vm.Check) bool {
	i := b.index(o)
	if c == nil && b.slots[i].typ.May(profile.Ref) {
		b.narrow(b.get(i), profile.Any|profile.Ref)
		return true
	}
	v, ok := b.readAny(o)
	if !ok {
		return false
	}
	checked, ok := b.conforming(v, c)
	if ok && checked.bits != v.bits {
		if ok = b.slots[i].bits == v.bits; ok {
			b.set(i, fresh(checked))
		}
	}
	return ok
}

func (b *builder) call() bool {
	base := b.index(b.in.A)
	header := b.slots[base]
	switch {
	case header.lazy && b.saw(profile.Slow):
		return false
	case b.in.B != 0:
		return !header.lazy && b.callNamed(header.fn)
	case header.lazy:
		flags := b.load(b.g.Frame, base*value.Size+int(vm.OffFrameFlags), 4, hir.Frames)
		b.guard(b.test(lir.TestZero, flags, int64(vm.Announces)))
		b.callFrame(nil)
	case header.fn != nil:
		b.callKnown(header.fn)
	default:
		b.dispatch(b.choices[header.bits])
	}
	return true
}

// callNamed arranges the arguments for a callee that is known. No guard may follow
// that, which rules out builtins.
func (b *builder) callNamed(fn *vm.Func) bool {
	var l vm.NamedLayout
	if fn == nil || fn.Builtin != nil || !l.Set(b.frame.Func, b.in, fn) {
		return false
	}
	first := b.index(b.in.A) + headerSlots
	for i := first; i < first+int(b.in.Ext); i++ {
		b.get(i)
		b.slots[i].inFrame, b.slots[i].saved = false, false
	}
	b.slots = append(b.slots, make(state, max(first+l.Count-len(b.slots), 0))...)
	vm.Arrange(&l, b.slots[first:first+l.Count], b.undefined())
	plain := *b.in
	plain.B, plain.Ext = 0, int32(l.Count)
	b.in, b.snapshot = &plain, nil
	if b.callKnown(fn); b.block != nil {
		b.resize()
	}
	return true
}

// dispatch calls the first of the choices that is the callee.
func (b *builder) dispatch(choices []choice) {
	base := b.index(b.in.A)
	rivals := len(choices)
	if closed(choices) {
		rivals--
	}
	for _, c := range choices {
		if c.fn != nil {
			b.inlineSite(c.fn, rivals)
		}
	}
	if !slices.ContainsFunc(choices, func(c choice) bool { return c.fn != nil && b.inlineSite(c.fn, rivals) != nil }) {
		b.callFrame(nil)
		return
	}
	c := choices[0]
	call := func() {
		b.set(base, slot{val: b.callee(c.fn), header: true})
		if receiver := b.slots[base+receiverSlot].val; c.class != nil && receiver.typ == profile.Object {
			receiver.class = c.class
			b.refine(receiver)
		}
		b.callKnown(c.fn)
	}
	if closed(choices) && len(choices) == 2 {
		call()
		return
	}
	b.fork(hir.Test{Cond: lir.Eq, X: b.slots[base].bits, Y: address(b, c.fn)}, call, func() { b.dispatch(choices[1:]) })
}

func (b *builder) callKnown(fn *vm.Func) {
	switch {
	case fn.Builtin != nil:
		if !b.folded(fn) && !b.intrinsic(fn) && !b.callQuietly(fn) && !b.answered(fn, b.arguments()) {
			b.callInGo(fn)
		}
	case b.inlineSite(fn, 1) != nil:
		b.inline(b.inlineSite(fn, 1))
	default:
		b.callFrame(fn)
	}
}

// callFrame makes a real call; fn is nil if the callee is not known.
func (b *builder) callFrame(fn *vm.Func) {
	in, base := b.in, b.index(b.in.A)
	callee, end, result := b.calleeOf(base), base+headerSlots+int(in.Ext), b.provedResult(fn)
	for i := base + headerSlots; i < end; i++ {
		b.surrender(i)
	}
	clear(b.slots[base+headerSlots : end])
	b.enterCallee(result, in.Ext, callee, func(e emitter, callee lir.Operand) lir.Results {
		return e.Call(lir.Mem(callee, vm.OffFuncEntry), base*value.Size)
	})
}

// enterCallee completes the pending call's header, and has enter make the call with a word.
func (b *builder) enterCallee(result infer.Fact, args int32, word *hir.Value, enter func(emitter, lir.Operand) lir.Results) {
	base := b.index(b.in.A)
	b.callOut()
	b.surrenderHeader(base, base)
	b.linkHeader(base, b.frame, b.in.PC, args)
	b.set(base, slot{})
	b.secure(profile.Counted, -1) // the header anchors nothing any more
	b.returned(result, b.macroWithExit(hir.Macro{Name: "call", Reads: hir.All, Writes: hir.All}, nil, func(e emitter, a operands, _ lir.Label) (_, _ lir.Operand) {
		return enter(e, a[0]).Pair()
	}, word))
}

// returned ends a call whose results are those of a macro, and which leaves values to release.
func (b *builder) returned(result infer.Fact, call *hir.Value, orphans ...slot) {
	v := b.withClass(b.pair(call, result.Type|profile.Undef), &result)
	want := b.guessLoosely(b.site.R, v, profile.Any)
	if typ(b.site.R).May(profile.Ref) {
		want = profile.Any | profile.Ref
	}
	s := b.startCapture(deopt.Orphan, orphans...)
	s.add(b, 0, deopt.Result, fresh(v))
	exit := b.exitHere(deopt.Returned, s.finish(b))
	b.guardWith(b.is(v, want), exit)
	if v.typ &= want; v.typ == 0 {
		v.typ = profile.Null
	}
	if v.typ.May(profile.Ref) && b.in.Mode != bytecode.ByRef {
		b.deliver(fresh(b.owned(b.copyOf(b.dereferenced(v)))), append(orphans, fresh(v))...)
		return
	}
	b.deliver(fresh(b.withRange(v, &result)), orphans...)
}

// deliver makes s the result of the call.
func (b *builder) deliver(s slot, orphans ...slot) {
	if b.define(s); b.in.Dst == 0 {
		orphans = append(orphans, s)
	}
	b.finish(orphans...)
}
