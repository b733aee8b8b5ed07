package opt

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/infer"
	"github.com/tusker-php/tusker/internal/jit/interval"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// What package infer has proved narrows each operand before the profile is asked, so a
// guard is built only where the proof is wider than the guess.

// proven is what is proved of a frame.
type proven struct {
	proofs   *infer.Proofs
	expected map[int32]*vm.Func // the callees that the proofs may assume, by InitFunc
}

// prove analyses a frame's function. If the region has the frame from its start, the
// proofs may assume the callees that its sites have seen, since each is guarded.
func (b *builder) prove(site *callSite) {
	if site.expected != nil {
		return
	}
	site.expected = map[int32]*vm.Func{}
	assume := func(pc int32) infer.Function {
		fn := b.expectedCallee(site, pc)
		if site.expected[pc] = fn; fn == nil {
			return infer.Function{}
		}
		return infer.FunctionOf(fn)
	}
	if site == b.root && b.Point != b.Point.Unit.Call {
		assume = nil
	}
	site.proofs = b.Prover.Prove(infer.FunctionOf(site.Func), assume)
}

func (b *builder) expectedCallee(site *callSite, pc int32) (fn *vm.Func) {
	switch seen, in := site.Func.Site(pc).Cache().Funcs(), &site.Func.Code[pc]; {
	case profile.Failures(site.site(pc)) > 0:
	case len(seen) == 1:
		fn = seen[0]
	case len(seen) == 0 && in.B != 0:
		fn = b.Engine.BuiltinFunc(site.Func.Decl.Consts[in.B.Index()].View())
	}
	if fn != nil && fn.Special {
		return nil
	}
	return fn
}

// proof gives what is proved of the current instruction, or nil.
func (b *builder) proof() *infer.Instr {
	if f := b.frame; f.proofs != nil && b.in == &f.Func.Code[b.in.PC] {
		return &f.proofs.Instrs[b.in.PC]
	}
	return nil
}

// applyProofs starts an instruction, and reports whether the proofs alone have built it.
func (b *builder) applyProofs() bool {
	in, proof := b.in, b.proof()
	if proof == nil {
		return false
	}
	if b.Checker != nil {
		b.checkClaims(proof)
	}
	if in.Op == bytecode.InitFunc && b.frame.proofs.Assumes(in.PC) {
		b.guardResolved(b.site.Slot, address(b, b.frame.expected[in.PC]))
	}
	for _, claim := range proof.Operands {
		if s := &b.slots[b.frame.local(claim.Slot)]; s.typ.May(claim.Type) && !s.header {
			s.typ &= claim.Type
			s.val = b.withClass(s.val, claim.Fact)
			s.sole = s.sole || claim.Sole && s.typ == profile.Array && !s.borrowed && in.A.Kind() == bytecode.Local && claim.Slot == in.A.Index() && writesInto(in.Op)
			b.snapshot = nil
		}
	}
	switch {
	case proof.Unused:
		b.leaveOut(proof)
		return true
	case proof.AsFloat:
		p, n := place{slot: b.index(in.A)}, b.frame.Func.Decl.Consts[in.C.Index()].Number()
		b.finish(b.replace(p, b.held(p), fresh(b.constant(value.Float(n)))))
		return true
	case proof.Jumps != proof.Falls && proof.Effects == 0 && (in.Op == bytecode.JumpIf || in.Op == bytecode.JumpUnless):
		next := in.PC + 1
		if proof.Jumps {
			next = in.Target
		}
		b.finishAt(next, b.consume(in.A))
		b.goTo(next)
		return true
	}
	return false
}

func writesInto(op bytecode.Op) bool {
	return op == bytecode.AssignDim || op == bytecode.UpdateDim || op == bytecode.DimPlace
}

// leaveOut builds an instruction whose outcome is not used.
func (b *builder) leaveOut(proof *infer.Instr) {
	in := b.in
	var consumed []slot
	for o := range b.frame.Func.Decl.Reads(in) {
		consumed = append(consumed, b.consume(o))
	}
	if in.Op == bytecode.Update {
		b.setVariable(b.index(in.A), fresh(b.constant(proof.Written[0].StandIn())))
	} else if in.Dst != 0 {
		b.define(fresh(b.constant(proof.Result.StandIn())))
	}
	b.finish(consumed...)
}

func (b *builder) withClass(v val, f *infer.Fact) val {
	if f.Class == nil || !v.typ.May(profile.Object) {
		return v
	}
	if f.Exact && v.class == nil {
		v.class = f.Class.Linked
	}
	if v.isa == nil {
		if name := b.Engine.ClassName(f.Class.Name); name.Aliased.Load() == 0 {
			v.isa = name
		}
	}
	return v
}

// withRange tells the passes what is proved of a number.
func (b *builder) withRange(v val, f *infer.Fact) val {
	constant, known := f.Constant()
	switch {
	case known && v.typ == f.Type && v.typ.In(profile.Number):
		return b.constant(constant)
	case v.typ == profile.Int && f.Type.May(profile.Int):
		b.bound(v.bits, f.Range)
	}
	return v
}

func (b *builder) bound(n *hir.Value, r interval.Range) {
	if r != interval.Full && !n.IsConst() {
		b.add(hir.Value{Op: hir.OpBound}, n, b.int(r.Low), b.int(r.High))
	}
}

// claimOn gives what is proved of an operand whose slot holds no reference, or nil.
func (b *builder) claimOn(o bytecode.Operand) *infer.Fact {
	if proof := b.proof(); proof != nil && o.InFrame() && !b.slots[b.index(o)].typ.May(profile.Ref) {
		return proof.Operand(o)
	}
	return nil
}

// bounded applies the range of an operand, if v is its own value.
func (b *builder) bounded(o bytecode.Operand, v val) val {
	f := b.claimOn(o)
	if f == nil || b.slots[b.index(o)].bits != v.bits {
		return v
	}
	if v.typ == profile.Array && f.Shape != nil && f.Shape.List && f.Shape.Len.Low > 0 && b.in.Op == bytecode.FetchDim {
		b.bound(b.listLen(v.bits), f.Shape.Len)
	}
	return b.withRange(v, f)
}

// provedShape gives that of the array A, or nil.
func (b *builder) provedShape() *infer.Shape {
	if f := b.claimOn(b.in.A); f != nil {
		return f.Shape
	}
	return nil
}

// provedElement loads an element of the array A. The cell is a macro's if the key may be missing.
func (b *builder) provedElement(c cell) val {
	shape, types := b.provedShape(), profile.Variable
	if shape != nil && shape.Elements.Type != 0 {
		if types = shape.Elements.Type; !shape.List || c.base.Op == hir.OpMacro {
			types |= profile.Undef
		}
	}
	return b.fetch(c, types)
}

// argumentFacts describes the arguments of the current call.
func (b *builder) argumentFacts() []infer.Fact {
	facts, first := make([]infer.Fact, b.in.Ext), b.index(b.in.A)+headerSlots
	for i := range facts {
		s := &b.slots[first+i]
		if facts[i] = infer.Of(s.typ); !s.lazy && s.typ.Single() && s.bits.IsConst() && s.typ.In(profile.Number|profile.String) {
			facts[i] = infer.Literal(value.Raw(uint64(s.bits.Aux), s.typ.Tags()))
		}
	}
	return facts
}

// provedResult gives what the current call may return. The callee, unless it is nil, has been guarded.
func (b *builder) provedResult(fn *vm.Func) infer.Fact {
	if fn == nil || fn.Is(bytecode.ReturnsRef) || fn.Builtin != nil && (fn.Returns == nil || fn.Tentative) {
		return infer.Of(profile.Any | profile.Ref)
	}
	var args []infer.Fact
	if b.in.Op == bytecode.Call {
		args = b.argumentFacts()
	}
	result := b.Prover.Result(infer.FunctionOf(fn), args)
	if result.Type == 0 { // what follows never runs, but must be well formed
		return infer.Of(profile.Null)
	}
	return result
}

// folded builds a call of a pure builtin on constants.
func (b *builder) folded(fn *vm.Func) bool {
	if fn.Builtin.Traits&vm.Pure == 0 {
		return false
	}
	v, ok := b.Prover.Fold(infer.FunctionOf(fn), b.argumentFacts())
	if ok {
		b.deliver(fresh(b.constant(v)), b.dropCall()...)
	}
	return ok
}

// callQuietly builds a call that only computes a number or a bool from scalars. It is then
// no barrier, needs no guard, and may be merged, hoisted or dropped.
func (b *builder) callQuietly(fn *vm.Func) bool {
	const computed = profile.Number | profile.Bool
	count := int(b.in.Ext)
	if fn.Builtin.Traits&vm.Pure == 0 || count > fn.NumParams || count < fn.Decl.Required || fn.NumParams > len(vm.VM{}.QuietCall.Args) || b.Checker != nil {
		return false
	}
	if !infer.Quiet(infer.FunctionOf(fn), b.argumentFacts()) || !typ(fn.Returns.ResultTags()).In(computed) {
		return false
	}
	words, result := []*hir.Value{b.int(0), b.int(0), b.int(0), b.int(0)}, b.provedResult(fn)
	for i, arg := range b.arguments() {
		if c := fn.Checks[i]; !arg.typ.In(computed|profile.String) || !arg.typ.In(typ(c.Tags)) && !arg.typ.In(profile.Number) {
			return false
		}
		arg, _ = b.conforming(arg, fn.Checks[i])
		copy(words[2*i:], b.words(arg))
	}
	for i := count; i < fn.NumParams; i++ {
		v, constant := fn.BuiltinDefault(i)
		if !constant {
			return false
		}
		copy(words[2*i:], b.words(b.constant(v)))
	}
	call := b.macroWithExit(hir.Macro{Name: fn.FullName(), Pure: true}, nil, func(e emitter, a operands, _ lir.Label) (_, _ lir.Operand) {
		return e.CallGo(fast.Go(goCallQuietly), lir.Ctx, fast.Address(fn.Builtin), a[0], a[1], a[2], a[3]).Pair()
	}, words...)
	b.deliver(fresh(b.withRange(b.pair(call, result.Type), &result)), b.dropCall()...)
	return true
}

func goCallQuietly(m *vm.VM, body *vm.Builtin, bits0, tag0, bits1, tag1 uint64) (bits, tag uint64) {
	call := &m.QuietCall
	call.Args[0], call.Args[1] = value.Raw(bits0, value.Tag(tag0)), value.Raw(bits1, value.Tag(tag1))
	result := body.Impl(m, &call.Header)
	return result.Bits(), uint64(result.Tag())
}
