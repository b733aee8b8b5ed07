package regex

import (
	"unsafe"

	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
)

// oneChar passes a character of the class of the instruction at pc, or goes to miss.
func (a *assembler) oneChar(pc int, miss lir.Label) {
	class := a.re.prog[pc].class
	a.Branch(lir.Eq, a.pos, a.end, miss)
	b := a.byteAt(0)
	a.branchOnByte(&class.first, b, false, miss)
	if class.wide == nil {
		a.Update(lir.Add, a.pos, lir.Imm(1))
		return
	}
	wide, done := a.NewLabel(), a.NewLabel()
	a.Branch(lir.AboveEq, b, lir.Imm(0x80), wide)
	a.Update(lir.Add, a.pos, lir.Imm(1))
	a.Jump(done)
	a.Bind(wide)
	a.wideChar(pc, b, miss, done)
	a.Bind(done)
}

// wideChar decodes two or three bytes and looks the character up in the class's bitmap. Go does the rest.
func (a *assembler) wideChar(pc int, lead lir.Operand, miss, done lir.Label) {
	slow, lookup := a.NewLabel(), a.NewLabel()
	a.Branch(lir.AboveEq, lead, lir.Imm(0xF0), slow)
	after := a.Add(a.pos, lir.Imm(2))
	a.Branch(lir.Gt, after, a.end, slow)
	payload := func(offset int) lir.Operand { return a.And(a.byteAt(offset), lir.Imm(0x3F)) }
	word, bit := a.And(lead, lir.Imm(0x1F)), payload(1)
	a.Branch(lir.Below, lead, lir.Imm(0xE0), lookup)
	a.Branch(lir.Eq, after, a.end, slow)
	a.Update(lir.Add, after, lir.Imm(1))
	a.Move(word, a.Or(a.Shl(word, lir.Imm(6)), bit))
	a.Move(bit, payload(2))
	a.Bind(lookup)
	plane := lir.Imm(uintptr(unsafe.Pointer(a.re.prog[pc].class.basicPlane())))
	a.Branch(lir.TestZero, a.Shr(a.Load(lir.MemIndex(a.Load(plane), word, 8, 0)), bit), lir.Imm(1), miss)
	a.Move(a.pos, after)
	a.Cold(func() {
		a.Bind(slow)
		size := a.CallGo(lir.Imm(native.FuncValue(machineWideLength)), lir.Ctx, lir.Imm(pc), a.pos).Int()
		a.Branch(lir.Eq, size, lir.Imm(0), miss)
		a.Update(lir.Add, a.pos, size)
		a.Jump(done)
	})
}

// repeatChar passes up to n characters, and goes to miss if there are fewer.
func (a *assembler) repeatChar(pc int, n int32, miss lir.Label) {
	const unrolled = 4
	if n <= 1 || n <= unrolled && a.re.prog[pc].class.wide == nil {
		for range n {
			a.oneChar(pc, miss)
		}
		return
	}
	left := a.Load(lir.Imm(n))
	loop := a.Here()
	a.oneChar(pc, miss)
	a.UpdateBranch(lir.Sub, left, lir.Imm(1), lir.Ne, loop)
}

// allChars passes every character of the class.
func (a *assembler) allChars(pc int, done lir.Label) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	class := a.re.prog[pc].class
	if class.wide == nil && class.stop == neverStops {
		a.Move(a.pos, a.end)
		return
	}
	if class.wide == nil && class.stop != noStop { // eight bytes at a time
		tail := a.NewLabel()
		loop := a.Here()
		after := a.Add(a.pos, lir.Imm(8))
		a.Branch(lir.Gt, after, a.end, tail)
		word := a.Xor(a.Load(lir.MemIndex(a.subject, a.pos, 1, 0)), lir.Imm(uint64(class.stop)*ones))
		zeros := a.And(a.And(a.Sub(word, lir.Imm(ones)), a.Not(word)), lir.Imm(uint64(highs)))
		a.Move(a.pos, after)
		a.Branch(lir.Eq, zeros, lir.Imm(0), loop)
		a.Update(lir.Add, a.pos, a.Sub(a.Shr(a.Ctz(zeros), lir.Imm(3)), lir.Imm(8)))
		a.Jump(done)
		a.Bind(tail)
	}
	loop := a.Here()
	a.oneChar(pc, done)
	a.oneChar(pc, done)
	a.Jump(loop)
}

func (a *assembler) noteLeadingRun(in *inst) {
	if in.leading {
		a.Move(field(offResume), a.Select(lir.Gt, a.pos, field(offResume), a.pos, field(offResume)))
	}
}

func (a *assembler) run(pc int, in *inst) (retry func()) {
	a.repeatChar(pc, in.min, a.fail)
	floor, done := a.Load(a.pos), a.NewLabel()
	if in.max == unbounded {
		a.allChars(pc, done)
	} else {
		a.repeatChar(pc, in.max-in.min, done)
	}
	a.Bind(done)
	if a.noteLeadingRun(in); in.possessive {
		return nil
	}
	viable, next := a.NewLabel(), a.labels[pc+1]
	a.Update(lir.Sub, a.fuel, lir.Imm(1))
	a.branchOnNext(in.guard, true, viable)
	a.giveBack(in, floor, a.fail)
	a.Bind(viable)
	a.Branch(lir.Eq, a.pos, floor, next)
	handler := a.pushChoice(a.pos, floor)
	return func() {
		a.Bind(handler)
		a.Move(a.pos, a.entryWord(a.top, 1))
		a.giveBack(in, a.Load(a.entryWord(a.top, 2)), a.pop)
		a.repush(next)
	}
}

// giveBack steps back to the previous position that the guard allows, or goes to exhausted.
func (a *assembler) giveBack(in *inst, floor lir.Operand, exhausted lir.Label) {
	loop := a.Here()
	a.Branch(lir.Le, a.pos, floor, exhausted)
	a.Update(lir.Sub, a.pos, lir.Imm(1))
	a.branchOnByte(in.guard, a.byteAt(0), false, loop)
}

// repush puts the popped entry back with the current position, and goes on.
func (a *assembler) repush(next lir.Label) {
	a.Move(a.entryWord(a.top, 1), a.pos)
	a.Update(lir.Add, a.sp, lir.Imm(1))
	a.Jump(next)
}

func (a *assembler) lazyRun(pc int, in *inst) (retry func()) {
	limit := a.Add(a.pos, lir.Imm(in.max))
	a.repeatChar(pc, in.min, a.fail)
	a.takeMore(pc, limit, true, a.fail)
	handler := a.pushChoice(a.pos, limit)
	return func() {
		a.Bind(handler)
		a.Move(a.pos, a.entryWord(a.top, 1))
		a.takeMore(pc, a.Load(a.entryWord(a.top, 2)), false, a.pop)
		a.repush(a.labels[pc+1])
	}
}

// takeMore extends a lazy run to a position that its guard allows, which may be the current one.
func (a *assembler) takeMore(pc int, limit lir.Operand, current bool, exhausted lir.Label) {
	in := &a.re.prog[pc]
	viable, ended := a.NewLabel(), a.NewLabel()
	if current {
		a.branchOnNext(in.guard, true, viable)
	}
	loop := a.Here()
	if in.max != unbounded {
		a.Branch(lir.Ge, a.pos, limit, ended)
	}
	a.oneChar(pc, ended)
	a.branchOnNext(in.guard, false, loop)
	a.Jump(viable)
	a.Bind(ended)
	a.noteLeadingRun(in)
	a.Jump(exhausted)
	a.Bind(viable)
}
