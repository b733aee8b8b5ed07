// Package baseline compiles bytecode to machine code one instruction at a time.
//
// The code keeps every value in the interpreter's frame and has no native frame
// of its own, so any instruction can be entered from anywhere: that is how the
// interpreter, exception handling and deoptimization hand over to it. Each
// instruction tries its common case before changing anything, and otherwise has
// Go run it. Along the way it records the profile, and counts calls and loop
// iterations for the optimizing compiler.
package baseline

import (
	"sync/atomic"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/backend"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Unit is a function's baseline code.
type Unit struct {
	Func   *vm.Func
	Entry  uintptr
	Resume uintptr // of a generator
	Size   int
	Marks  backend.Marks    // if asked for: each place is a pc plus one
	Call   *Point           // the function's entry
	Points map[int32]*Point // its loop headers and the instructions after its yields

	addresses []uint32
	// A file's code is optimized only from a loop. Without one it needs no profile, and
	// would have cores fight over that for ever.
	profiled bool
	hot      func(m *vm.VM, f *vm.Frame, p *Point) uintptr
	code     *backend.Code
}

// Free recycles the code, which nothing may run or reach any more.
func (u *Unit) Free() {
	u.code.Free()
	u.Call.free()
	for _, p := range u.Points {
		p.free()
	}
}

const linkWords = 2

func (p *Point) free() { native.FreeData(value.Address(p.Link), linkWords) }

// UnitOf gives the code of a function that has been compiled.
func UnitOf(fn *vm.Func) *Unit {
	native.Acquired()
	return fn.Machine.(*Unit)
}

// Point is a place where optimized code may take over.
type Point struct {
	Unit *Unit
	PC   int32
	*Link
	Policy any // for the owner of the compiler

	body uintptr // the instruction's code, past the count
}

// Link is the part of a Point that machine code reads.
type Link struct {
	Target    atomic.Uintptr // optimized code to go to, once Countdown is negative
	Countdown atomic.Int64
}

// Address is where the instruction's code starts.
func (u *Unit) Address(pc int32) uintptr { return uintptr(u.addresses[pc]) }

// Reentry is Address, for optimized code that gives up: it does not lead straight back.
func (u *Unit) Reentry(pc int32) uintptr {
	if p := u.Points[pc]; p != nil {
		return p.body
	}
	return u.Address(pc)
}

// Options steer a compilation.
type Options struct {
	Engine *vm.Engine
	// Hot is called when a Point has been passed more often than its threshold. It
	// gives zero or, if it has run some of the frame, the address at which that goes on.
	Hot                          func(m *vm.VM, f *vm.Frame, p *Point) uintptr
	CallThreshold, LoopThreshold int64
	Verify, Marks                bool
	// Before, if not nil, emits code ahead of each instruction.
	Before func(e *fast.Emitter, in *bytecode.Instr)
}

type compiler struct {
	fast.Emitter
	Options
	fn      *vm.Func
	unit    *Unit
	runtime *Runtime

	labels   []lir.Label // of each instruction, and of the end
	starts   []bool      // whether it starts a block
	refs     []bool      // see likelyRefs
	bodies   map[int32]lir.Label
	epilogue lir.Label
	unwind   lir.Label
	refTest  *bytecode.Instr // the last JumpByRef, up to whose target its argument goes by value
	untaken  int32           // see unneeded

	// Of the instruction being compiled:
	in   *bytecode.Instr
	site *vm.Site
	slow lir.Label
}

// Compile compiles a prepared function.
func Compile(fn *vm.Func, o Options) (*Unit, error) {
	c := &compiler{
		Emitter: fast.Emitter{Builder: lir.NewBuilder("baseline: "+fn.FullName(), lir.Normal), Stubs: fast.Shared()},
		Options: o, fn: fn, runtime: Shared(), unit: &Unit{Func: fn, hot: o.Hot},
	}
	defer c.Builder.Release()
	c.refs = likelyRefs(fn)
	c.findBlocks()
	c.unit.profiled = !fn.Is(bytecode.TopLevel) || c.unit.Points != nil
	c.mark(0)
	c.prologue()
	for pc := 0; pc < len(fn.Code); pc++ {
		c.mark(pc)
		c.instruction(&fn.Code[pc])
	}
	c.Bind(c.labels[len(fn.Code)])
	c.Trap()
	c.emitEpilogue()
	resume := c.emitResume()
	if o.Verify {
		if err := backend.Verify(c.Func(), backend.Quick); err != nil {
			return nil, err
		}
	}
	code, err := backend.Compile(c.Func(), backend.Quick)
	if err != nil {
		return nil, err
	}
	u := c.unit
	u.Entry, u.Size, u.addresses = code.Entry, code.Size, make([]uint32, len(fn.Code))
	u.code, u.Resume, u.Marks = code, code.Address(resume), code.Marks
	for pc := range u.addresses {
		u.addresses[pc] = uint32(code.Address(c.labels[pc]))
	}
	for pc, p := range u.Points {
		p.body = code.Address(c.bodies[pc])
	}
	code.ForgetLabels()
	return u, nil
}

func (c *compiler) mark(pc int) {
	if c.Marks {
		c.At(int32(pc) + 1)
	}
}

func (c *compiler) newPoint(pc int32, threshold int64) *Point {
	p := &Point{Unit: c.unit, PC: pc, Link: value.At[Link](fast.Data(8 * linkWords))}
	p.Countdown.Store(threshold)
	return p
}

func (c *compiler) findBlocks() {
	code := c.fn.Code
	c.labels, c.starts = make([]lir.Label, len(code)+1), c.fn.Decl.BlockStarts()
	for pc := range c.labels {
		c.labels[pc] = c.NewLabel()
		c.Export(c.labels[pc])
	}
	addPoint := func(pc int32, threshold int64) {
		if c.unit.Points == nil {
			c.unit.Points, c.bodies = map[int32]*Point{}, map[int32]lir.Label{}
		}
		if c.unit.Points[pc] == nil {
			c.unit.Points[pc], c.bodies[pc] = c.newPoint(pc, threshold), c.NewLabel()
			c.Export(c.bodies[pc])
		}
	}
	for pc := range code {
		in := &code[pc]
		if in.Op.Has(bytecode.Branches) && in.Target <= in.PC {
			addPoint(in.Target, c.LoopThreshold)
		} else if in.Op.Has(bytecode.Suspends) {
			addPoint(in.PC+1, c.CallThreshold)
		}
	}
}

func (c *compiler) prologue() {
	c.unit.Call = c.newPoint(0, c.CallThreshold)
	c.runtime.Prologue(&c.Emitter, c.fn, c.fn.FrameBytes)
	first := c.fn.NumParams
	if c.fn.Is(bytecode.Variadic) {
		first++
	}
	for i := first; i < c.fn.NumLocals; i++ {
		c.Move(fast.TagAt(slot(i)), zero)
	}
	c.countDown(c.unit.Call, func() { c.callHot(c.unit.Call) })
}

func (c *compiler) callHot(p *Point) {
	next := c.CallGo(fast.Go(goHot), lir.Ctx, lir.FP, fast.Address(p)).Int()
	c.If(lir.Ne, next, zero, func() { c.TailJump(next) })
}

func (c *compiler) countDown(p *Point, expired func()) {
	hot, back := c.NewLabel(), c.NewLabel()
	c.UpdateBranch(lir.Sub, lir.Mem(fast.Address(&p.Countdown), 0), one, lir.Lt, hot)
	c.Detour(hot, back, expired)
	c.Bind(back)
}

// point polls, counts, and enters optimized code if there is some.
func (c *compiler) point(p *Point) {
	interrupted := c.NewLabel()
	c.Poll(interrupted)
	c.Cold(func() {
		c.Bind(interrupted)
		c.TailJump(c.CallGo(fast.Go(goPoll), lir.Ctx, lir.FP, lir.Imm(p.PC)).Int())
	})
	c.countDown(p, func() {
		target := lir.Mem(fast.Address(&p.Target), 0)
		c.If(lir.Eq, target, zero, func() { c.callHot(p) })
		code := c.Load(target)
		c.If(lir.Ne, code, zero, func() { c.TailJump(code) })
	})
	c.Bind(c.bodies[p.PC])
}

func (c *compiler) instruction(in *bytecode.Instr) {
	c.in, c.site, c.slow = in, c.fn.Site(in.PC), 0
	// The branch that a comparison has already taken is reached only from its rare cases.
	fused := !c.Open() && !c.starts[in.PC] && (in.Op == bytecode.JumpIf || in.Op == bytecode.JumpUnless)
	if fused {
		defer c.EndCold(c.BeginCold())
	}
	c.Bind(c.labels[in.PC])
	if c.starts[in.PC] {
		if p := c.unit.Points[in.PC]; p != nil {
			c.point(p)
		}
		c.note(lir.Add, c.siteField(vm.OffSiteCount).U32(), one)
	}
	if c.Before != nil {
		c.Before(&c.Emitter, in)
	}
	if c.unneeded(in) || !c.emit() {
		c.inGo()
	}
	if fused && c.Open() {
		c.Jump(c.next())
	}
	if c.slow != 0 {
		c.Cold(func() {
			c.Bind(c.slow)
			c.inGo()
		})
	}
}

// unneeded reports whether an instruction is on the way to pass an argument by reference, and the
// interpreter has only passed it by value. Most such ways are never taken.
func (c *compiler) unneeded(in *bytecode.Instr) bool {
	if in.Op == bytecode.JumpByRef && c.site.R == 0 {
		c.untaken = in.Target
	}
	if in.PC != c.untaken || in.PC == 0 {
		return false
	}
	if in.Op == bytecode.DimPlace || in.Op == bytecode.PropPlace {
		c.untaken++
		return true
	}
	return false
}

// inGo has Go run the instruction and say where to go on.
func (c *compiler) inGo() {
	c.TailJump(c.Call(c.runtime.step, 0, lir.Imm(c.in.PC)).Int())
}

// emit emits the instruction's common case, and reports false if it has none.
func (c *compiler) emit() bool {
	switch op := c.in.Op; op {
	case bytecode.Nop:
		return true
	case bytecode.Move, bytecode.Text, bytecode.Cast:
		return c.move()
	case bytecode.Free:
		c.finish(c.hold(c.in.A))
		return true
	case bytecode.Add, bytecode.Sub, bytecode.Mul, bytecode.Div, bytecode.Mod, bytecode.BitAnd, bytecode.BitOr, bytecode.BitXor,
		bytecode.ShiftLeft, bytecode.ShiftRight:
		return c.arithmetic()
	case bytecode.Equal, bytecode.NotEqual, bytecode.Less, bytecode.LessEqual:
		return c.compare()
	case bytecode.Compare:
		return c.order()
	case bytecode.Echo:
		return c.echo()
	case bytecode.Clone:
		return c.clone()
	case bytecode.UnsetDim:
		return c.unsetDim()
	case bytecode.Identical, bytecode.NotIdentical:
		return c.identical()
	case bytecode.TypeCheck, bytecode.Isset, bytecode.Not:
		return c.test()
	case bytecode.Concat, bytecode.Join:
		return c.join()
	case bytecode.Jump:
		c.Jump(c.labels[c.in.Target])
		return true
	case bytecode.JumpIf, bytecode.JumpUnless, bytecode.JumpNull, bytecode.JumpNotNull, bytecode.JumpDefined:
		return c.branch()
	case bytecode.Switch:
		return c.intSwitch()
	case bytecode.Assign:
		return c.assign()
	case bytecode.Update:
		return c.update()
	case bytecode.FetchConst, bytecode.ClassConst:
		return c.constant()
	case bytecode.FetchDim, bytecode.IssetDim:
		return c.readDim()
	case bytecode.AssignDim, bytecode.DimPlace:
		return c.writeDim()
	case bytecode.MakeArray:
		return c.makeArray()
	case bytecode.IterInit:
		return c.iterInit()
	case bytecode.IterNext:
		return c.iterNext()
	case bytecode.FetchProp, bytecode.IssetProp, bytecode.FetchStatic:
		return c.readProp()
	case bytecode.AssignProp, bytecode.UpdateProp, bytecode.PropPlace:
		return c.writeProp()
	case bytecode.InstanceOf:
		return c.instanceOf()
	case bytecode.Put, bytecode.Take, bytecode.Rethrow:
		return c.hidden()
	case bytecode.Yield:
		return c.yield()
	}
	return c.emitCall()
}
