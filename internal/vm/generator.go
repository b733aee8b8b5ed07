package vm

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/heap"
	"github.com/tusker-php/tusker/internal/value"
)

// A suspended generator keeps its frame in a block of the heap. Resuming copies
// the frame to the stack and a yield copies it back, so a running generator is an
// ordinary frame, and calls from it need nothing special.

// The hidden slots of a Generator.
const (
	GenFrame    = iota // points to the saved frame; null once finished
	GenState           // an int of the Gen bits below
	GenValue           // Undef until the first yield, and once finished
	GenKey             //
	GenNextKey         // an int; points to the Func once finished
	GenResult          // Undef unless it returned
	GenDelegate        // what yield from is reading: an array, a generator, or the hidden object of an Iterator
	GenPosition        // an int: the position in such an array, or whether such an Iterator has started
	GenPath            // a list of the generators between it and its leaf, if there are several
	GenSlots
)

// Bits of a generator's state.
const (
	GenRunning = 1 << iota
	GenStarted
	GenAdvanced // it has gone past its first yield
	GenClosing
	GenDelegated // it is running for another generator, whose id is in GenPosition
)

// GeneratorHandlers are those of the class Generator.
var GeneratorHandlers Handlers

func init() {
	GeneratorHandlers = Handlers{
		HiddenSlots: GenSlots, NoClone: true, NotSerializable: true, NoDynamic: true,
		NoNew:    `The "Generator" class is reserved for internal use and cannot be manually instantiated`,
		Destruct: func(vm *VM, o *Object) { Generator{o}.destruct(vm) },
		Dispose:  func(vm *VM, o *Object) { Generator{o}.abandon(vm) },
		Iterate:  iterateGenerator,
	}
}

// Generator is a Generator object.
type Generator struct{ *Object }

// Frame is the saved frame, or nil once finished. It is stale while running.
func (g Generator) Frame() *Frame { return OrNil[Frame](*g.Slot(GenFrame), value.TagPointer) }

// Has reports whether any of the state bits is set.
func (g Generator) Has(bits int64) bool { return g.Slot(GenState).Int()&bits != 0 }

func (g Generator) mark(set, unset int64) {
	*g.Slot(GenState) = value.Int(g.Slot(GenState).Int()&^unset | set)
}

// GeneratorOf lends the generator that a frame with InGenerator belongs to.
func (vm *VM) GeneratorOf(f *Frame) Generator { return Generator{vm.ObjectByID(int64(f.generator))} }

func (fn *Func) sawGenerator(in *instr, o *Object) {
	if saved := (Generator{o}).Frame(); saved != nil {
		fn.sawCallee(in, saved.Func())
	}
}

// moveFrame copies a frame, whose symbol table must follow its locals.
func (vm *VM) moveFrame(to, from *Frame) {
	n := from.Func().FrameBytes
	copy(heap.Bytes(value.Address(to), n), heap.Bytes(value.Address(from), n))
	if to.Flags&HasSymbols == 0 {
		return
	}
	for _, entry := range value.At[Array](to.symbols).Entries() {
		if entry.Tag() == value.TagPointer {
			*entry = value.Raw(entry.Bits()-uint64(value.Address(from))+uint64(value.Address(to)), value.TagPointer)
		}
	}
}

func opGenerate(vm *VM, f *Frame, _ *instr) Status {
	fn := f.Func()
	saved := value.At[Frame](vm.Alloc(fn.FrameBytes))
	flags := value.ObjectHosted
	for _, h := range fn.Decl.Handlers {
		if h.Kind == bytecode.Finally {
			flags |= value.ObjectDestructs
		}
	}
	o := vm.AllocObject(value.Address(vm.GeneratorClass()), flags, GenSlots)
	clear(o.Slots())
	*o.Slot(GenFrame), *o.Slot(GenState), *o.Slot(GenNextKey) = value.Pointer(saved), value.Int(0), value.Int(0)
	if f.Flags&LendsClosure != 0 {
		f.Closure().Retain()
		f.Flags ^= LendsClosure | HasClosure
	}
	if this := f.This(); this != nil && f.Flags&(OwnsThis|HasClosure) == 0 {
		this.Retain()
		f.Flags |= OwnsThis
	}
	f.Flags, f.generator = f.Flags&^Constructs|InGenerator, uint32(o.ID())
	vm.moveFrame(saved, f)
	return vm.exit(f, o.Value())
}

// GeneratorClass is the class Generator.
func (vm *VM) GeneratorClass() *Class { return vm.known(&vm.Engine.builtins.generator, "Generator") }

func opYield(vm *VM, f *Frame, in *instr) Status {
	g := vm.GeneratorOf(f)
	vm.Store(g.Slot(GenValue), value.Undef)
	vm.Store(g.Slot(GenKey), value.Undef)
	var v Value
	if in.Mode == bytecode.ByRef {
		v = *f.at(in.A)
	} else {
		v = orNull(vm.takeOptional(f, in.A))
	}
	key, next := vm.takeOptional(f, in.B), g.Slot(GenNextKey)
	if key.IsUndef() {
		key = *next
	}
	if key.IsInt() && key.Int() >= next.Int() {
		*next = value.Int(key.Int() + 1)
	}
	vm.Store(g.Slot(GenValue), v)
	vm.Store(g.Slot(GenKey), key)
	if g.Has(GenClosing) {
		return vm.fail("Cannot yield from finally in a force-closed generator")
	}
	return vm.suspend(g, f, in)
}

func (vm *VM) suspend(g Generator, f *Frame, in *instr) Status {
	if vm.exception != nil {
		return Threw
	}
	if in.Dst != 0 {
		*f.at(in.Dst) = value.Null
	}
	vm.moveFrame(g.Frame(), f)
	return vm.exit(f, value.Null)
}

func opYieldFrom(vm *VM, f *Frame, in *instr) Status {
	g, source := vm.GeneratorOf(f), vm.take(f, in.A)
	defer vm.Release(source)
	delegate := source
	switch {
	case vm.exception != nil:
		return Threw
	case g.Has(GenClosing):
		return vm.fail(`Cannot use "yield from" in a force closed generator`)
	case !vm.IsIterable(source):
		return vm.fail(`Can use "yield from" only with arrays and Traversables`)
	case source.IsArray():
	case ClassOf(source.Obj()).Handlers == &GeneratorHandlers:
		inner := Generator{source.Obj()}
		if inner.Frame() == nil {
			return vm.give(f, in, vm.delegateResult(inner))
		}
		if vm.Store(inner.Slot(GenPath), value.Undef); inner.Leaf().Has(GenRunning) {
			return vm.fail("Impossible to yield from the Generator being currently run")
		}
	default:
		delegate = source.Retain()
		state := vm.objectIteration(&delegate, false)
		if vm.Lookup(orWrapper(state)) != nil {
			delegate, state = state, delegate
		}
		vm.Release(state)
		defer vm.Release(delegate)
	}
	if vm.exception == nil {
		*g.Slot(GenDelegate), *g.Slot(GenPosition) = delegate.Retain(), value.Int(0)
	}
	return vm.suspend(g, f, in)
}

func orWrapper(state Value) value.Handle {
	if !state.IsObject() {
		return 0
	}
	return state.Obj().State
}

func (vm *VM) delegateResult(inner Generator) Value {
	if inner.Slot(GenResult).IsUndef() {
		vm.fail("Generator passed to yield from was aborted without proper return and is unable to continue")
	}
	return inner.Slot(GenResult).Retain()
}

func (vm *VM) finishGenerator(f *Frame, result Value) Status {
	g := vm.GeneratorOf(f)
	*g.Slot(GenResult) = vm.Unwrap(result)
	if f.Flags&HasClosure != 0 { // as in PHP, it lives as long as the generator
		*g.Slot(GenPosition) = f.Closure().Value().Retain()
	}
	g.freeFrame(vm)
	return vm.leave(f, value.Null)
}

func (g Generator) freeFrame(vm *VM) {
	saved := g.Frame()
	*g.Slot(GenFrame), *g.Slot(GenNextKey) = value.Null, value.Pointer(saved.Func())
	g.Flags &^= value.ObjectDestructs
	if g.Flags&value.ObjectWeak == 0 {
		g.Flags &^= value.ObjectHosted
	}
	vm.Free(value.Address(saved), saved.Func().FrameBytes)
}

// inner is the generator that g is delegating to, if any.
func (g Generator) inner() (Generator, bool) {
	d := *g.Slot(GenDelegate)
	return Generator{d.Obj()}, d.IsObject() && ClassOf(d.Obj()).Handlers == &GeneratorHandlers
}

// Leaf is the innermost unfinished generator that g is delegating to, or g.
func (g Generator) Leaf() Generator {
	for {
		inner, ok := g.inner()
		if !ok || inner.Frame() == nil {
			return g
		}
		g = inner
	}
}

// leaf is Leaf in amortized constant time. A generator keeps delegating until the
// inner one finishes, so the last path is right up to its finished end.
func (g Generator) leaf(vm *VM) Generator {
	cached := g.Slot(GenPath)
	if cached.IsUndef() {
		inner, ok := g.inner()
		if !ok || inner.Frame() == nil {
			return g
		}
		if _, ok := inner.inner(); !ok {
			return inner
		}
		*cached = vm.NewArray(8).Value()
	}
	for cached.IsArray() {
		path, last := cached.Arr(), g
		if path.Len() > 0 {
			last = Generator{path.SlotAt(path.Len() - 1).Obj()}
		}
		switch inner, ok := last.inner(); {
		case last.Frame() == nil && last != g:
			vm.Release(vm.Pop(path))
		case ok && inner.Frame() != nil:
			vm.Append(path, inner.Value().Retain())
		case last != g:
			return last
		default:
			vm.Store(cached, value.Undef)
		}
	}
	return g
}

// delegators lists the saved frames of the generators that wait, in yield from,
// for the one running in f, outermost first.
func (vm *VM) delegators(f *Frame) (frames []*Frame) {
	running := vm.GeneratorOf(f)
	if !running.Has(GenDelegated) {
		return nil
	}
	for g, ok := (Generator{vm.ObjectByID(running.Slot(GenPosition).Int())}), true; ok && g != running && g.Frame() != nil; g, ok = g.inner() {
		frames = append(frames, g.Frame())
	}
	return frames
}

// trace visits what the saved frame holds.
func (g Generator) trace(visit func(Value)) {
	if saved := g.Frame(); saved != nil && !g.Has(GenRunning) {
		if saved.trace(visit); saved.Instr().Dst != 0 {
			visit(*saved.at(saved.Instr().Dst))
		}
	}
}

// run executes g's own code from its suspension to the next. A pending exception
// is thrown at the suspension. It reports whether g is suspended again.
func (g Generator) run(vm *VM) bool {
	g.Retain()
	g.mark(GenRunning|GenStarted, 0)
	size := g.Frame().Func().FrameBytes
	if f := vm.top(); vm.fits(f, size) {
		g.runAt(vm, f)
	} else {
		vm.onNextStack(size, func(f *Frame) Value { return g.runAt(vm, f) })
	}
	g.mark(0, GenRunning|GenDelegated)
	suspended := g.Frame() != nil && g.Value().RefCount() > 1
	vm.Release(g.Value())
	return suspended
}

func (g Generator) runAt(vm *VM, f *Frame) Value {
	vm.moveFrame(f, g.Frame())
	f.prev = value.Address(vm.cur)
	if !g.Slot(GenDelegate).IsUndef() {
		g.endDelegation(vm, f)
	}
	pc := f.PC + 1
	if closing := g.Has(GenClosing); vm.exception != nil || closing {
		vm.cur = f
		if f.Instr().Dst != 0 {
			vm.DropResults(f, f.Instr())
		}
		if pc = vm.findHandler(f, f.Func().Decl.LiveAcross(f.PC), closing); pc < 0 {
			vm.finishGenerator(f, value.Undef)
			return value.Undef
		}
	}
	return vm.Continue(f, pc)
}

// endDelegation gives the yield from that f is at its result.
func (g Generator) endDelegation(vm *VM, f *Frame) {
	vm.cur = f
	if inner, ok := g.inner(); ok && vm.exception == nil {
		switch result := *inner.Slot(GenResult); {
		case result.IsUndef():
			vm.throw("ClosedGeneratorException", "Generator yielded from aborted, no return value available")
		case f.Instr().Dst != 0:
			*f.at(f.Instr().Dst) = result.Retain()
		}
		vm.Store(g.Slot(GenValue), inner.Slot(GenValue).Retain())
	}
	vm.Store(g.Slot(GenDelegate), value.Undef)
}

// pull takes the next element of an array or an Iterator that g delegates to.
func (g Generator) pull(vm *VM) bool {
	delegate, position := *g.Slot(GenDelegate), g.Slot(GenPosition)
	var key, v Value
	if delegate.IsArray() {
		if pos := delegate.Arr().Seek(int(position.Int())); pos < delegate.Arr().End() {
			key, v = delegate.Arr().KeyAt(pos).Retain(), delegate.Arr().SlotAt(pos).Retain()
			*position = value.Int(pos + 1)
		}
	} else {
		first := position.Int() == 0
		*position = value.Int(1)
		key, v = g.pullIterator(vm, vm.Lookup(delegate.Obj().State).(Iterator), first)
	}
	if v.IsUndef() {
		return false
	}
	vm.Store(g.Slot(GenValue), vm.Unwrap(v))
	vm.Store(g.Slot(GenKey), key)
	return true
}

// pullIterator advances it with g's frame on the stack, where traces show it.
func (g Generator) pullIterator(vm *VM, it Iterator, first bool) (key, v Value) {
	g.mark(GenRunning, 0)
	if f, caller := vm.top(), vm.cur; vm.fits(f, g.Frame().Func().FrameBytes) {
		vm.moveFrame(f, g.Frame())
		f.prev, vm.cur = value.Address(caller), f
		key, v = vm.advance(it, first, true)
		vm.moveFrame(g.Frame(), f)
		vm.cur = caller
	} else {
		key, v = vm.advance(it, first, true)
	}
	g.mark(0, GenRunning)
	return key, v
}

// send takes v as the result of the yield that g is suspended at.
func (g Generator) send(vm *VM, v Value) {
	if saved := g.Frame(); saved.Instr().Dst != 0 {
		vm.Store(saved.at(saved.Instr().Dst), v)
	} else {
		vm.Release(v)
	}
}

// resume runs until the next value is ready or g has finished. A pending
// exception goes to the innermost generator first.
func (g Generator) resume(vm *VM) {
	for g.Frame() != nil {
		leaf := g.leaf(vm)
		if leaf.Has(GenRunning) {
			vm.fail("Cannot resume an already running generator")
			return
		}
		if _, ok := leaf.inner(); !ok && !leaf.Slot(GenDelegate).IsUndef() && vm.exception == nil && leaf.pull(vm) {
			return
		}
		if leaf != g {
			*leaf.Slot(GenPosition) = value.Int(g.ID())
			leaf.mark(GenDelegated, 0)
		}
		if vm.Descend() != nil {
			return
		}
		waits := leaf.run(vm)
		if vm.Ascend(); waits && g.delivered(vm, leaf) {
			return
		}
	}
}

// delivered reports whether g has a value, now that leaf has suspended. If that
// began a yield from, a generator that has started has its value ready.
func (g Generator) delivered(vm *VM, leaf Generator) bool {
	_, toGenerator := leaf.inner()
	return leaf.Slot(GenDelegate).IsUndef() || toGenerator && g.leaf(vm).ready()
}

// ready reports whether a leaf has a value to give. That of an inner generator which
// another consumer has finished stays current.
func (g Generator) ready() bool {
	inner, finished := g.inner()
	return g.Has(GenStarted) && !(finished && inner.Slot(GenResult).IsUndef())
}

// Start runs g to its first yield, if it has not begun.
func (g Generator) Start(vm *VM) {
	if g.Frame() != nil && !g.leaf(vm).ready() && !g.Has(GenRunning) {
		g.resume(vm)
	}
}

// Advance is next(), with sent, which it borrows, as the yield's result unless it is Undef.
func (g Generator) Advance(vm *VM, sent Value) error {
	if g.Start(vm); g.Frame() == nil || vm.exception != nil {
		return vm.Err()
	}
	if leaf := g.leaf(vm); !sent.IsUndef() && !leaf.Has(GenRunning) && leaf.Slot(GenDelegate).IsUndef() {
		leaf.send(vm, sent.Retain())
	}
	g.mark(GenAdvanced, 0)
	g.resume(vm)
	return vm.Err()
}

// Throw is throw(); it borrows the exception.
func (g Generator) Throw(vm *VM, exception *Object) error {
	g.Start(vm)
	_ = vm.ThrowObject(exception.Retain())
	g.mark(GenAdvanced, 0)
	g.resume(vm)
	return vm.Err()
}

// Peek starts g and lends its GenValue or GenKey, or gives null once finished.
func (g Generator) Peek(vm *VM, slot int) Value {
	if g.Start(vm); g.Frame() == nil {
		return value.Null
	}
	leaf := g.leaf(vm)
	if inner, finished := leaf.inner(); finished && slot == GenValue {
		leaf = inner
	}
	return orNull(*leaf.Slot(slot))
}

// Rewind is rewind().
func (g Generator) Rewind(vm *VM) error {
	if g.Start(vm); g.Has(GenAdvanced) && vm.exception == nil {
		return vm.Throw("Exception", "Cannot rewind a generator that was already run")
	}
	return vm.Err()
}

// destruct runs the finally blocks around the suspension.
func (g Generator) destruct(vm *VM) {
	// One that is still held may be in use by a suspended fiber.
	inUse := g.Value().RefCount() > 1 && g.Leaf().Has(GenRunning)
	if g.Frame() == nil || !g.Has(GenStarted) || inUse {
		return
	}
	vm.Store(g.Slot(GenPath), value.Undef)
	vm.Store(g.Slot(GenDelegate), value.Undef)
	if g.Frame() != nil && vm.Descend() == nil {
		g.mark(GenClosing, 0)
		g.run(vm)
		vm.Ascend()
	}
}

// abandon releases the saved frame without running any of its code.
func (g Generator) abandon(vm *VM) {
	saved := g.Frame()
	if saved == nil || g.Has(GenRunning) {
		return
	}
	*g.Slot(GenFrame), *g.Slot(GenNextKey) = value.Null, value.Pointer(saved.Func())
	if saved.Instr().Dst != 0 {
		vm.DropResults(saved, saved.Instr())
	}
	for t := saved.Func().Decl.LiveAcross(saved.PC); t != nil; t = t.Next {
		vm.dropTemp(saved, t)
	}
	vm.ReleaseAll(saved.Slots(saved.Func().NumLocals))
	vm.releaseHeader(saved, false)
	vm.Free(value.Address(saved), saved.Func().FrameBytes)
}

type generatorIterator struct{ o *Object }

func iterateGenerator(vm *VM, o *Object, byRef bool) Iterator {
	switch saved := (Generator{o}).Frame(); {
	case saved == nil:
		vm.throw("Exception", "Cannot traverse an already closed generator")
	case byRef && !saved.Func().Is(bytecode.ReturnsRef):
		vm.throw("Exception", "You can only iterate a generator by-reference if it declared that it yields by-reference")
	default:
		return generatorIterator{o.Retain()}
	}
	return nil
}

func (it generatorIterator) Rewind(vm *VM) error { return Generator{it.o}.Rewind(vm) }
func (it generatorIterator) Next(vm *VM) error   { return Generator{it.o}.Advance(vm, value.Undef) }

func (it generatorIterator) Valid(vm *VM) (bool, error) {
	Generator{it.o}.Start(vm)
	return Generator{it.o}.Frame() != nil && vm.exception == nil, vm.Err()
}

func (it generatorIterator) Current(vm *VM) (Value, error) {
	return Generator{it.o}.Peek(vm, GenValue).Retain(), nil
}

func (it generatorIterator) Key(vm *VM) (Value, error) {
	return Generator{it.o}.Peek(vm, GenKey).Retain(), nil
}

// step is advance, with a short cut for a generator that is not delegating.
func (it generatorIterator) step(vm *VM, first, wantKey bool) (key, v Value) {
	g := Generator{it.o}
	switch {
	case !first && it.Next(vm) != nil, g.Frame() == nil:
		return key, v
	case g.Has(GenStarted) && g.Slot(GenDelegate).IsUndef():
		return orNull(*g.Slot(GenKey)).Retain(), orNull(*g.Slot(GenValue)).Retain()
	}
	return vm.advance(it, true, wantKey)
}

func (it generatorIterator) Free(vm *VM)             { vm.Release(it.o.Value()) }
func (it generatorIterator) Trace(visit func(Value)) { visit(it.o.Value()) }
