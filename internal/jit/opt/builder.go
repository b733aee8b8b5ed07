package opt

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/baseline"
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

const headerSlots = bytecode.HeaderSlots

// builder is one attempt at a region.
type builder struct {
	*plan
	*workspace
	g         *hir.Func
	places    []deopt.Place
	wheres    []uint32 // from deopt.Where
	extent    int      // slots that the frames take at most
	callOuts  int      // in blocks that run often
	misjudged bool     // a loop's assumptions had to be widened

	edge      // where control is; its block is nil if nowhere
	frame     *frame
	in        *bytecode.Instr
	site      *vm.Site
	snapshot  *snapshot // of the slots as they are, if one was taken
	forgiving bool      // the instruction's guards fall back to its handler
	fallbacks []edge
	choices   map[*hir.Value][]choice
}

// frame is a call that is being built.
type frame struct {
	*callSite
	*shape
	caller   *frame
	waiting  map[int32][]edge // by the instruction that they lead to
	entered  float64          // how often its entry has run
	loopRuns float64          // how often the header of the current loop has
	runs     float64          // how often the current block has
}

func (f *frame) local(i int) int { return int(f.Base) + headerSlots + i }
func (f *frame) end() int        { return f.local(f.Func.Decl.NumSlots()) }
func (f *frame) offset() int     { return int(f.Base) * value.Size }

func (b *builder) newFrame(site *callSite, entry int32) *frame {
	f := &frame{callSite: site, shape: b.shapeOf(site.Func, site.paths), caller: b.frame, waiting: map[int32][]edge{}}
	f.entered = max(float64(site.Func.Site(entry).Count), 1)
	b.extent = max(b.extent, f.end())
	b.prove(site)
	if !b.ExactFrames {
		site.Func.Loose.Store(true)
	}
	return f
}

// resize makes the state cover the slots of the current frame and of its callers.
func (b *builder) resize() {
	n := 0
	for f := b.frame; f != nil; f = f.caller {
		n = max(n, f.end())
	}
	if n > cap(b.slots) {
		b.slots = b.states.Clone(b.slots, n+spareSlots-len(b.slots))
	}
	b.slots = append(b.slots, make(state, max(n-len(b.slots), 0))...)[:n]
	b.snapshot = nil
}

func (b *builder) at(pc int32) {
	b.in, b.site, b.snapshot = &b.frame.Func.Code[pc], b.frame.site(pc), nil
	if b.Marks {
		b.places = append(b.places, deopt.Place{Call: b.frame.Call, PC: pc})
		b.g.Place = int32(len(b.places))
	}
}

func (b *builder) region() {
	fn, start := b.root.Func, b.Point.PC
	b.frame = b.newFrame(b.root, start)
	b.block = b.g.NewBlock()
	b.resize()
	b.at(start)
	// The frame's own header stays in memory. It keeps the receiver and the closure alive.
	b.slots[receiverSlot].val = b.typed(b.field(b.g.Frame, vm.OffFrameThis), profile.Pointer)
	if fn.Is(bytecode.Closure) {
		b.slots[closureSlot].val = b.typed(b.field(b.g.Frame, vm.OffFrameClosure), profile.Pointer)
	}
	if b.Point == b.Point.Unit.Call {
		b.enterCall(fn)
	} else {
		b.enterMidway(fn, start)
	}
	b.frame.waiting[start] = []edge{b.suspend()}
	b.walk(0, int32(len(fn.Code))-1, nil)
}

func (b *builder) enterCall(fn *vm.Func) {
	for i := range fn.NumLocals {
		s := b.undefined()
		switch {
		case i < fn.NumParams && fn.TakesRef(i):
			s = unknown(profile.Ref | profile.Undef)
		case i < fn.NumParams:
			s = unknown(profile.Any | profile.Undef)
		case i == fn.NumParams && fn.Is(bytecode.Variadic):
			s = unknown(profile.Array)
		}
		b.slots[b.frame.local(i)] = s
	}
	b.g.Prologue = func(e emitter) { baseline.Shared().Prologue(e, fn, b.extent*value.Size) }
}

// enterMidway starts from a frame of baseline code.
func (b *builder) enterMidway(fn *vm.Func, pc int32) {
	for i := range fn.NumLocals {
		b.slots[b.frame.local(i)] = unknown(profile.Variable)
	}
	for t := fn.Decl.LiveTemps(pc); t != nil; t = t.Next {
		s := unknown(profile.Everything)
		s.header = t.Header
		b.slots[b.frame.local(t.Slot)] = s
	}
	b.markSaved(pc)
	reentry := lir.Imm(b.Point.Unit.Reentry(pc))
	b.g.Prologue = func(e emitter) {
		e.Rarely(lir.Above, e.Lea(lir.Mem(lir.FP, b.extent*value.Size)), fast.Field(vm.OffStackLimit), func() { e.TailJump(reentry) })
	}
	// A loop's phis would otherwise inherit the unknown types of the variables that it writes.
	exit := b.exitHere(deopt.Unexpected, b.capture(0))
	for _, l := range b.frame.loops {
		if l.head > pc || l.end < pc {
			continue
		}
		for local, written := range writtenLocals(fn, l) {
			if i := b.frame.local(local); written && b.slots[i].lazy {
				v, want := b.get(i), b.Locals[local]
				if !b.frame.isRead(pc, local) || want.May(profile.Undef) {
					want |= profile.Variable &^ profile.Counted
				}
				want = b.guess(uint16(want), v, profile.Variable)
				b.guardWith(b.is(v, want), exit)
				b.slots[i].typ = want
			}
		}
	}
}

// walk builds the instructions from first to last. They are the body of inside, if
// that is not nil.
func (b *builder) walk(first, last int32, inside *loop) {
	f := b.frame
	for pc := first; pc <= last && b.g.Size() <= maxValues; pc++ {
		if l := f.loops[pc]; l != nil && l != inside {
			b.goTo(pc)
			b.loop(l)
			pc = l.end
			continue
		}
		if f.starts[pc] {
			f.runs = float64(f.Func.Site(pc).Count)
		}
		if len(f.waiting[pc]) > 0 || f.starts[pc] && pc != first {
			b.goTo(pc)
			if edges := f.waiting[pc]; len(edges) > 0 {
				delete(f.waiting, pc)
				b.merge(edges)
			}
		}
		if b.block != nil {
			b.at(pc)
			b.instruction()
		}
	}
	if b.g.Size() <= maxValues {
		b.goTo(last + 1)
	}
}

// goTo sends control, if it is anywhere, to an instruction.
func (b *builder) goTo(pc int32) {
	if b.block == nil {
		return
	}
	f := b.frame
	pc = b.thread(pc)
	for i := range f.Func.NumLocals {
		if s := &b.slots[f.local(i)]; !f.isLive(pc, i) && !s.counted() {
			*s = b.undefined()
		}
	}
	switch {
	case f.paths != nil && f.paths.Links[pc]:
		b.jumpToBaseline(baseline.UnitOf(f.Func).Address(pc))
	case !f.ran[pc]:
		b.block.Exit, _ = b.newExit(deopt.Uncovered, pc, b.capture(0), 0)
		b.g.Close(b.suspend().block, hir.Leave)
	case b.returnsBool(pc):
		defer b.at(b.in.PC)
		for ; b.block != nil; pc++ {
			b.at(pc)
			b.instruction()
		}
	default:
		f.waiting[pc] = append(f.waiting[pc], b.suspend())
	}
}

// thread follows the jumps from pc whose outcome this path already knows.
func (b *builder) thread(pc int32) int32 {
	for f := b.frame; f.ran[pc] && f.loops[pc] == nil; {
		in := &f.Func.Code[pc]
		if in.Op == bytecode.Jump && in.Target > pc {
			pc = in.Target
			continue
		}
		if in.Op != bytecode.JumpIf && in.Op != bytecode.JumpUnless || in.A.Kind() != bytecode.Temp {
			break
		}
		t := b.slots[b.index(in.A)].typ
		if !t.In(profile.True) && !t.In(profile.False|profile.Null) || in.Target <= pc {
			break
		}
		b.set(b.index(in.A), slot{})
		if pc++; t.In(profile.True) == (in.Op == bytecode.JumpIf) {
			pc = in.Target
		}
	}
	return pc
}

// returnsBool reports whether an inlined call is about to return a bool for which
// this path is best kept apart, so that the caller can branch on it directly.
func (b *builder) returnsBool(pc int32) bool {
	in := &b.frame.Func.Code[pc]
	if in.Op == bytecode.CheckReturn && in.A.Kind() == bytecode.Peek {
		in = &b.frame.Func.Code[pc+1]
	}
	return b.frame.caller != nil && in.Op == bytecode.Return && in.A.Kind() == bytecode.Temp && b.slots[b.index(in.A)].typ.In(profile.Bool)
}

// fork ends the block with a test, and builds what follows each outcome.
func (b *builder) fork(t hir.Test, ifTrue, ifFalse func()) {
	t = t.Simplified()
	if holds, known := t.Decide(); known {
		if !holds {
			ifTrue = ifFalse
		}
		ifTrue()
		return
	}
	from, yes, no := b.suspend(), b.g.NewBlock(), b.g.NewBlock()
	from.block.Cond, from.block.Args = t.Cond, []*hir.Value{t.X, t.Y}
	b.g.Close(from.block, hir.Branch, yes, no)
	yes.Cold, no.Cold = from.block.Cold, from.block.Cold
	b.resume(edge{yes, b.cloneState(from.slots)})
	b.learn(t)
	ifTrue()
	b.goTo(b.in.PC + 1)
	b.resume(edge{no, from.slots})
	b.learn(t.Not())
	ifFalse()
}

// specialize builds the instruction's expected cases, or reports false having
// added nothing but guards and loads.
func (b *builder) specialize() bool {
	switch in := b.in; in.Op {
	case bytecode.Nop:
		return true
	case bytecode.BeginSilence:
		return b.beginSilence()
	case bytecode.EndSilence:
		return b.endSilence()
	case bytecode.Move, bytecode.Text:
		return b.move()
	case bytecode.Free:
		b.finish(b.consume(in.A))
		return true
	case bytecode.Add, bytecode.Sub, bytecode.Mul, bytecode.Div, bytecode.Mod, bytecode.Pow, bytecode.Compare,
		bytecode.BitAnd, bytecode.BitOr, bytecode.BitXor, bytecode.ShiftLeft, bytecode.ShiftRight,
		bytecode.Equal, bytecode.NotEqual, bytecode.Less, bytecode.LessEqual, bytecode.Identical, bytecode.NotIdentical:
		return b.binaryOp()
	case bytecode.Not, bytecode.BitNot, bytecode.Cast, bytecode.TypeCheck:
		return b.unaryOp()
	case bytecode.Concat, bytecode.Join:
		return b.join()
	case bytecode.Jump:
		b.goTo(in.Target)
		return true
	case bytecode.JumpIf, bytecode.JumpUnless, bytecode.JumpNull, bytecode.JumpNotNull, bytecode.JumpDefined, bytecode.JumpNoAssert:
		return b.branch()
	case bytecode.Switch:
		return b.switchOn()
	case bytecode.Assign, bytecode.Update, bytecode.AssignStatic, bytecode.UpdateStatic, bytecode.UpdateProp:
		return b.assign()
	case bytecode.AssignProp:
		return b.accessProperty(b.assign)
	case bytecode.Isset, bytecode.Unset, bytecode.Take, bytecode.Put, bytecode.Rethrow:
		return b.variable()
	case bytecode.BindGlobal, bytecode.BindStatic, bytecode.BindCaptures:
		return b.bind()
	case bytecode.FetchVar, bytecode.IssetVar:
		return b.readGlobal()
	case bytecode.FetchConst, bytecode.ClassConst:
		return b.fetchConstant()
	case bytecode.FetchDim, bytecode.IssetDim:
		return b.readDim()
	case bytecode.AssignDim, bytecode.UpdateDim, bytecode.DimPlace:
		return b.writeDim()
	case bytecode.UnsetDim:
		return b.unsetDim()
	case bytecode.MakeRef:
		return b.makeRef()
	case bytecode.AssignRef:
		return b.assignRef()
	case bytecode.Echo:
		return b.echo()
	case bytecode.ClassName:
		return b.className()
	case bytecode.MakeArray:
		return b.makeArray()
	case bytecode.NewArray:
		return b.newArray()
	case bytecode.ArrayAdd:
		return b.arrayAdd()
	case bytecode.IterInit:
		return b.iterInit()
	case bytecode.IterNext:
		return b.iterNext()
	case bytecode.FetchProp, bytecode.IssetProp:
		return b.accessProperty(b.readProp)
	case bytecode.FetchStatic, bytecode.IssetStatic:
		return b.readProp()
	case bytecode.PropPlace, bytecode.StaticPlace:
		return b.propPlace()
	case bytecode.InstanceOf:
		return b.instanceOf()
	case bytecode.Clone:
		return b.clone()
	case bytecode.Yield:
		return b.yield()
	case bytecode.MakeClosure:
		return b.makeClosure()
	}
	return b.specializeCall()
}
