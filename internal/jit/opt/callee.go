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

// The start of a call: finding its function and its receiver.

func (b *builder) callee(fn *vm.Func) val {
	v := b.typed(address(b, fn), profile.Pointer)
	v.fn = fn
	return v
}

// open starts a call at a slot.
func (b *builder) open(base int, callee val, receiver, closure slot, flags vm.FrameFlags) {
	b.set(base+calleeSlot, slot{val: callee, header: true})
	b.set(base+receiverSlot, receiver)
	b.set(base+closureSlot, closure)
	b.set(base+flagsSlot, fresh(b.constant(value.Int(uint32(flags)))))
}

// among gives a callee that is found at run time, and notes the likely ones.
func (b *builder) among(fn *hir.Value, likely []choice) val {
	if b.choices == nil {
		b.choices = map[*hir.Value][]choice{}
	}
	b.choices[fn] = likely
	return b.typed(fn, profile.Pointer)
}

func (b *builder) initMethod() bool {
	in, cache := b.in, b.site.Cache()
	o, ok := b.read(in.A, profile.Object)
	if !ok {
		return false
	}
	if b.saw(profile.Statics|profile.Magic) && (cache == nil || len(cache.Members()) == 0) {
		return b.initDetour(o)
	}
	if cache == nil {
		return b.initNamedMethod(o)
	}
	seen := cache.Members()
	var callee val
	switch fn := b.frame.Func.KnownMethod(in, o.class); {
	case fn != nil:
		callee = b.callee(fn)
	case len(seen) == 0 || o.class != nil:
		return false
	case len(seen) == 1 && !b.wide():
		o, callee = b.guardClass(o, seen[0].Class), b.callee(seen[0].Method)
	default:
		callee = b.methodOf(b.classOf(o), seen, cache.Full != 0)
	}
	b.open(b.index(in.Dst), callee, b.take(in.A, o), slot{}, 0)
	return true
}

func (b *builder) initNamedMethod(o val) bool {
	in := b.in
	if b.wide() {
		return false
	}
	record, ok := b.namedMember(o)
	if !ok {
		return false
	}
	method := b.field(record, vm.OffMemberMethod)
	b.guard(b.test(lir.Ne, method, 0))
	name := b.consume(in.B)
	b.open(b.index(in.Dst), b.typed(method, profile.Pointer), b.take(in.A, o), slot{}, 0)
	b.finish(name)
	return true
}

// initDetour serves a call through an object that goes to a static method or to __call.
func (b *builder) initDetour(o val) bool {
	in, base := b.in, b.index(b.in.Dst)
	record, ok := b.namedMember(o)
	if !ok || b.wide() {
		return false
	}
	method, static := b.field(record, vm.OffMemberDetour), lir.TestZero
	if b.saw(profile.Statics) {
		static = lir.TestNonZero
	}
	b.guard(b.test(lir.Ne, method, 0))
	b.guard(b.test(static, b.load(method, int(vm.OffFuncFlags), 4, 0), int64(bytecode.Static)))
	name := b.consume(in.B)
	if b.saw(profile.Statics) {
		object := b.consume(in.A)
		b.open(base, b.typed(method, profile.Pointer), fresh(b.typed(b.plus(b.classOf(o), 1), profile.Pointer)), slot{}, 0)
		b.finish(name, object)
		return true
	}
	b.storeHeader(base, vm.OffFrameThis, 8, b.owned(b.take(in.A, o)).bits)
	b.storeHeader(base, vm.OffFrameFunc, 8, method)
	b.storeHeader(base, vm.OffFrameClosure, 8, b.field(record, vm.OffMemberName))
	b.storeHeader(base, vm.OffFrameFlags, 4, b.int(int64(vm.OwnsThis|vm.HasName)))
	b.set(base, inFrameHeader())
	b.finish(name)
	return true
}

// methodOf finds the site's method in a class that varies.
func (b *builder) methodOf(class *hir.Value, seen []*vm.Member, more bool) val {
	var likely []choice
	for _, m := range seen {
		if i := slices.IndexFunc(likely, func(c choice) bool { return c.fn == m.Method }); i >= 0 {
			likely[i].class = nil
		} else {
			likely = append(likely, choice{m.Method, m.Class})
		}
	}
	if more || b.wide() {
		if len(likely) > 1 {
			likely = nil
		} else {
			likely[0].class = nil
		}
		return b.among(b.field(b.anyMember(class), vm.OffMemberMethod), likely)
	}
	fn := b.macroWithExit(hir.Macro{Name: "pick method"}, b.retry(0), func(e emitter, a operands, other lir.Label) (fn, _ lir.Operand) {
		fn = e.NewInt()
		done := e.NewLabel()
		for _, m := range seen {
			e.Move(fn, lir.Imm(value.Address(m.Method)))
			e.Branch(lir.Eq, a[0], lir.Imm(value.Address(m.Class)), done)
		}
		e.Jump(other)
		e.Bind(done)
		return fn, none
	}, class)
	if len(likely) == 1 {
		return b.callee(likely[0].fn)
	}
	return b.among(fn, append(likely, choice{}))
}

// closed reports whether a list of choices is complete; it then ends with an empty one.
func closed(choices []choice) bool { return len(choices) > 0 && choices[len(choices)-1].fn == nil }

func (b *builder) initStatic() bool {
	in, caller := b.in, b.frame.Func
	forwards := in.A.Kind() == bytecode.Scope
	if forwards && !caller.IsMethod() {
		return false
	}
	m, ok := b.staticClass()
	if !ok {
		return b.initLateStatic()
	}
	var receiver slot
	switch {
	case !m.Method.Is(bytecode.Static):
		if !caller.IsMethod() || caller.Is(bytecode.Static) || !caller.Scope.Extends(m.Class) {
			return false
		}
		receiver = b.copyOf(b.this())
	case forwards:
		receiver = fresh(b.typed(b.plus(b.calledClass(), 1), profile.Pointer))
	default:
		receiver = fresh(b.typed(b.plus(address(b, m.Class), 1), profile.Pointer))
	}
	b.consume(in.A)
	b.open(b.index(in.Dst), b.callee(m.Method), receiver, slot{}, 0)
	return true
}

// initLateStatic serves static::f() where the class varies. A static method is
// static in every subclass.
func (b *builder) initLateStatic() bool {
	in, cache, caller := b.in, b.site.Cache(), b.frame.Func
	if cache == nil || in.A != bytecode.MakeOperand(bytecode.Scope, bytecode.ScopeStatic) || len(cache.Members()) == 0 || in.B == 0 {
		return false
	}
	if own := caller.Scope.Method(caller.Decl.Consts[in.B.Index()].View()); own == nil || !own.Is(bytecode.Static) || own.Is(bytecode.Private) {
		return false
	}
	class := b.calledClass()
	callee := b.methodOf(class, cache.Members(), cache.Full != 0)
	b.open(b.index(in.Dst), callee, fresh(b.typed(b.plus(class, 1), profile.Pointer)), slot{}, 0)
	return true
}

// amongSeen is among for the callees that the site has met.
func (b *builder) amongSeen(fn *hir.Value) val {
	var likely []choice
	for _, fn := range b.site.Cache().Funcs() {
		if b.site.Cache().Full == 0 && !fn.Special {
			likely = append(likely, choice{fn: fn})
		}
	}
	return b.among(fn, likely)
}

// initNamedFunction serves a site whose callables have all been names of functions.
func (b *builder) initNamedFunction() bool {
	seen := b.site.Cache().Funcs()
	if b.wide() || len(seen) == 0 || slices.ContainsFunc(seen, func(fn *vm.Func) bool { return fn.Scope != nil || fn.Special }) {
		return false
	}
	name, ok := b.read(b.in.A, profile.String)
	if !ok {
		return false
	}
	fn := b.macro(hir.Macro{Name: "function by name", Reads: hir.Runtime}, func(e emitter, a operands) lir.Operand {
		return e.CallGo(fast.Go((*vm.VM).FuncCalled), lir.Ctx, a[0]).Int()
	}, name.bits)
	b.guard(b.test(lir.Ne, fn, 0))
	taken := b.consume(b.in.A)
	b.open(b.index(b.in.Dst), b.amongSeen(fn), slot{}, slot{}, vm.Dynamic)
	b.finish(taken)
	return true
}

func (b *builder) initClosure() bool {
	in, class := b.in, b.Engine.ClosureClassCell().Load()
	closure, ok := b.read(in.A, profile.Object)
	if seen := b.site.Cache().Funcs(); ok && !b.wide() && len(seen) == 1 && seen[0].IsInvoke() && closure.class != class {
		b.guard(hir.Test{Cond: lir.Eq, X: b.field(b.classOf(closure), vm.OffClassInvoke), Y: address(b, seen[0])})
		b.open(b.index(in.Dst), b.callee(seen[0]), b.take(in.A, closure), slot{}, vm.Dynamic)
		return true
	}
	if !ok || class == nil || b.wide() || closure.class != nil && closure.class != class {
		return false
	}
	closure = b.guardClass(closure, class)
	fn := b.field(closure.bits, int32(objectCell(closure, vm.ClosureFunc).offset))
	var callee val
	switch seen := b.site.Cache().Funcs(); {
	case closure.fn != nil:
		callee = b.callee(closure.fn)
	case len(seen) == 1:
		b.guard(hir.Test{Cond: lir.Eq, X: fn, Y: address(b, seen[0])})
		callee = b.callee(seen[0])
	default:
		b.guard(b.test(lir.Eq, b.load(fn, int(vm.OffFuncSpecial), 1, 0), 0))
		callee = b.amongSeen(fn)
	}
	if callee.fn != nil && callee.fn.Special {
		return false
	}
	receiver := b.typed(b.field(closure.bits, int32(objectCell(closure, vm.ClosureThis).offset)), profile.Pointer)
	b.open(b.index(in.Dst), callee, fresh(receiver), b.take(in.A, closure), vm.Dynamic)
	return true
}
