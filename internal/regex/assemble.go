package regex

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/tusker-php/tusker/internal/jit/backend"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
)

// assembler translates a program to LIR. Ctx is the Matcher and FP its registers. A choice that it pushes
// has a kind of its own, which selects the code that backtracks into it.
type assembler struct {
	*lir.Builder
	re       *Regexp
	compiled machineCode
	err      error
	tables   map[byteSet]uintptr
	labels   []lir.Label // by instruction
	handlers []lir.Label // by kind of entry
	resumes  []lir.Label // by instruction, where Go code may send control

	subject, end, pos, stack, sp, fuel lir.Operand
	top                                lir.Operand // the entry just popped, as an offset in words
	next                               lir.Operand // what machineStep or machineRetry returned

	fail, pop, full, dispatch lir.Label
}

func field(offset uintptr) lir.Operand { return lir.Mem(lir.Ctx, offset) }

func register[T int | int32](r T) lir.Operand { return lir.Mem(lir.FP, 8*int(r)) }

const (
	offSubject      = unsafe.Offsetof(Matcher{}.subject)
	offStack        = unsafe.Offsetof(Matcher{}.stack)
	offSP           = unsafe.Offsetof(Matcher{}.sp)
	offOptions      = unsafe.Offsetof(Matcher{}.options)
	offSearchStart  = unsafe.Offsetof(Matcher{}.searchStart)
	offAttemptStart = unsafe.Offsetof(Matcher{}.attemptStart)
	offLastStart    = unsafe.Offsetof(Matcher{}.lastStart)
	offResume       = unsafe.Offsetof(Matcher{}.resume)
	offFirstFuel    = unsafe.Offsetof(Matcher{}.firstFuel)
	offFuel         = unsafe.Offsetof(Matcher{}.fuel)
	offStepLimit    = unsafe.Offsetof(Matcher{}.stepLimit)
	offStepsLeft    = unsafe.Offsetof(Matcher{}.stepsLeft)
	offPollIn       = unsafe.Offsetof(Matcher{}.pollIn)
	offLength       = 8 // in a string or slice
)

func assemble(re *Regexp) (machineCode, error) {
	a := &assembler{Builder: lir.NewBuilder("regex", lir.Normal), re: re, tables: map[byteSet]uintptr{}}
	defer a.Release()
	a.fail, a.pop, a.full, a.dispatch = a.NewLabel(), a.NewLabel(), a.NewLabel(), a.NewLabel()
	for range len(re.prog) + 1 {
		a.labels, a.resumes = append(a.labels, a.NewLabel()), append(a.resumes, a.fail)
	}
	a.handlers = slices.Repeat([]lir.Label{a.NewLabel()}, int(entryKinds))
	a.subject, a.end = a.Load(field(offSubject)), a.Load(field(offSubject+offLength))
	a.stack, a.pos = a.Load(field(offStack)), a.Load(field(offResume))
	a.sp, a.fuel, a.top, a.next = a.NewInt(), a.NewInt(), a.NewInt(), a.NewInt()

	for r := 1; r < 2*re.groups+fixedRegisters; r++ {
		if r%2 == 1 || r >= 2*re.groups { // the end alone tells whether a group is set
			a.Move(register(r), lir.Imm(-1))
		}
	}
	search := a.findStart()
	var retries []func()
	for pc := range re.prog {
		a.Bind(a.labels[pc])
		if retry := a.instruction(pc, &re.prog[pc]); retry != nil {
			retries = append(retries, retry)
		}
	}
	a.Bind(a.labels[len(re.prog)])
	a.Jump(a.fail)
	for _, retry := range retries {
		retry()
	}
	a.backtrack(search)
	if a.err == nil {
		a.compiled.code, a.err = backend.Compile(a.Func(), backend.Full)
	}
	return a.compiled, a.err
}

func (a *assembler) finish(result Result) { a.Return(lir.Imm(result)) }

// finishing returns a label at which the code returns result.
func (a *assembler) finishing(result Result) lir.Label {
	l := a.NewLabel()
	a.Cold(func() {
		a.Bind(l)
		a.finish(result)
	})
	return l
}

// findStart moves to the next start up to Matcher.lastStart and begins an attempt there.
func (a *assembler) findStart() (search lir.Label) {
	found, exhausted, test := a.NewLabel(), a.NewLabel(), a.NewLabel()
	search = a.Here()
	last := a.Load(field(offLastStart))
	a.Jump(test)
	skip := a.Here()
	a.Update(lir.Add, a.pos, lir.Imm(1))
	a.Bind(test)
	a.Branch(lir.Gt, a.pos, last, exhausted)
	if first := &a.re.start.first; a.re.start.minLength > 0 {
		a.branchOnByte(first, a.byteAt(0), false, skip)
	} else {
		a.branchOnNext(first, false, skip)
	}
	a.Bind(found)
	a.Cold(func() {
		a.Bind(exhausted)
		a.Move(field(offResume), a.pos)
		a.finish(NoMatch)
	})
	a.Move(register(0), a.pos)
	a.Move(field(offAttemptStart), a.pos)
	a.Move(field(offResume), a.Add(a.pos, lir.Imm(1)))
	a.Move(a.sp, lir.Imm(0))
	a.Move(a.fuel, field(offFirstFuel))
	a.Move(field(offStepsLeft), a.Sub(field(offStepLimit), a.fuel))
	return search
}

// entryWord is a word of the entry at the given offset in words.
func (a *assembler) entryWord(offset lir.Operand, word int) lir.Operand {
	return lir.MemIndex(a.stack, offset, 8, 8*word)
}

func (a *assembler) entryOffset() lir.Operand { return a.Lea(lir.MemIndex(a.sp, a.sp, 2, 0)) }

func (a *assembler) push(kind entryKind, at int32, words ...lir.Operand) {
	a.Branch(lir.Ge, a.sp, field(offStack+offLength), a.full)
	offset := a.entryOffset()
	a.Move(a.entryWord(offset, 0), lir.Imm(int64(at)<<32|int64(kind)))
	for i, word := range words {
		a.Move(a.entryWord(offset, 1+i), word)
	}
	a.Update(lir.Add, a.sp, lir.Imm(1))
}

// pushChoice pushes an entry that backtracking hands to the returned label.
func (a *assembler) pushChoice(words ...lir.Operand) lir.Label {
	handler := a.NewLabel()
	a.handlers = append(a.handlers, handler)
	a.push(entryKind(len(a.handlers)-1), 0, words...)
	return handler
}

func (a *assembler) setLogged(r int32, v lir.Operand) {
	a.push(undo, r, register(r))
	a.Move(register(r), v)
}

// callGo calls fn with the Matcher up to date, and takes its two results as next and pos.
func (a *assembler) callGo(fn uintptr, args ...lir.Operand) {
	a.Move(field(offSP), a.sp)
	a.Move(field(offFuel), a.fuel)
	next, pos := a.CallGo(lir.Imm(fn), append([]lir.Operand{lir.Ctx}, args...)...).Pair()
	a.Move(a.next, next)
	a.Move(a.pos, pos)
	a.Move(a.sp, field(offSP))
	a.Move(a.fuel, field(offFuel))
	a.Move(a.stack, field(offStack))
}

// stopIfSet returns the result of a call unless it is NoMatch.
func (a *assembler) stopIfSet(fn uintptr, otherwise lir.Label) {
	result := a.CallGo(lir.Imm(fn), lir.Ctx).Int()
	a.Move(a.fuel, field(offFuel))
	a.Branch(lir.Eq, result, lir.Imm(NoMatch), otherwise)
	a.Return(result)
}

func (a *assembler) backtrack(search lir.Label) {
	refuel, poll, failed, rare := a.NewLabel(), a.NewLabel(), a.NewLabel(), a.handlers[choice]
	a.handlers[undo], a.handlers[undoPair] = a.NewLabel(), a.NewLabel()
	for kind := undo; kind <= undoPair; kind++ {
		a.Bind(a.handlers[kind])
		r := a.Load(a.entryWord(a.top, 0).Offset(4).U32())
		for i := range int(kind-undo) + 1 {
			a.Move(lir.MemIndex(lir.FP, r, 8, 8*i), a.entryWord(a.top, 1+i))
		}
		a.Jump(a.pop)
	}
	a.Bind(a.fail)
	a.Branch(lir.Eq, a.sp, lir.Imm(0), failed)
	a.UpdateBranch(lir.Sub, a.fuel, lir.Imm(1), lir.Lt, refuel)
	a.Bind(a.pop)
	a.UpdateBranch(lir.Sub, a.sp, lir.Imm(1), lir.Lt, failed)
	a.Move(a.top, a.entryOffset())
	a.Switch(a.Load(a.entryWord(a.top, 0).U32()), a.handlers, 0)

	a.Bind(failed)
	a.Move(a.pos, field(offResume))
	a.UpdateBranch(lir.Sub, field(offPollIn), lir.Imm(1), lir.Lt, poll)
	a.Jump(search)
	a.Cold(func() {
		a.Bind(poll)
		a.stopIfSet(native.FuncValue(machinePoll), search)
		a.Bind(refuel)
		a.Move(field(offFuel), a.fuel)
		a.stopIfSet(native.FuncValue(machineRefuel), a.pop)
		a.Bind(a.full)
		a.finish(stackFull)
		a.Bind(rare)
		a.callGo(native.FuncValue(machineRetry))
		a.Branch(lir.Lt, a.next, lir.Imm(0), a.pop)
		a.Bind(a.dispatch)
		stop := a.NewLabel()
		a.Branch(lir.Eq, a.next, lir.Imm(-1), a.fail)
		a.Switch(a.next, a.resumes, stop)
		a.Bind(stop)
		a.Return(a.Not(a.next))
	})
}

// byteAt loads the byte so far from the current position.
func (a *assembler) byteAt(offset int) lir.Operand {
	return a.Load(lir.MemIndex(a.subject, a.pos, 1, offset).U8())
}

func (a *assembler) table(set byteSet) lir.Operand {
	set[4] = 0
	if a.tables[set] == 0 {
		table, err := native.AllocData(tableWords)
		if a.err = cmp.Or(a.err, err); err != nil {
			return lir.Imm(0)
		}
		words := native.Words(table, tableWords)
		for b := range set.each {
			words[b/8] |= 1 << (b % 8 * 8)
		}
		a.tables[set], a.compiled.tables = table, append(a.compiled.tables, table)
	}
	return lir.Imm(a.tables[set])
}

// asRange returns the bounds of a set that is one range.
func asRange(set *byteSet) (lo, hi int, ok bool) {
	for lo = range set.each {
		break
	}
	var same byteSet
	hi, same[4] = lo+set.count()-1, set[4]
	same.addRange(lo, min(hi, 0xFF))
	return lo, hi, same == *set
}

// branchOnByte goes to l if the byte b's being in set equals member.
func (a *assembler) branchOnByte(set *byteSet, b lir.Operand, member bool, l lir.Label) {
	if others := set.not(); set.has(0) {
		set, member = &others, !member
	}
	when := func(c lir.Cond) lir.Cond {
		if member {
			return c
		}
		return c.Not()
	}
	switch lo, hi, isRange := asRange(set); {
	case set.count() == 0:
		if !member {
			a.jumpOn(l)
		}
	case isRange && lo == hi:
		a.Branch(when(lir.Eq), b, lir.Imm(lo), l)
	case isRange:
		a.Branch(when(lir.BelowEq), a.Sub(b, lir.Imm(lo)), lir.Imm(hi-lo), l)
	default:
		a.Branch(when(lir.Ne), lir.MemIndex(a.table(*set), b, 1, 0).U8(), lir.Imm(0), l)
	}
}

// jumpOn jumps, and lets the caller go on emitting code that nothing reaches.
func (a *assembler) jumpOn(l lir.Label) {
	a.Jump(l)
	a.Here()
}

// branchOnNext is branchOnByte for the next byte or the end of the subject.
func (a *assembler) branchOnNext(set *byteSet, member bool, l lir.Label) {
	a.branchOnSide(set, 0, member, l)
}

// branchOnSide tests the byte at offset 0 or -1.
func (a *assembler) branchOnSide(set *byteSet, offset int, member bool, l lir.Label) {
	if *set == everyByte() && !member {
		return
	}
	done, bound := a.NewLabel(), a.end
	if offset < 0 {
		bound = lir.Imm(0)
	}
	if set.has(edge) == member {
		a.Branch(lir.Eq, a.pos, bound, l)
	} else {
		a.Branch(lir.Eq, a.pos, bound, done)
	}
	a.branchOnByte(set, a.byteAt(offset), member, l)
	a.Bind(done)
}
