package regalloc

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

// A state says which values are in registers. Every other live value is in its slot.
type state struct {
	holder [32]lir.Reg
	used   Set
	dirty  Set // the slot is out of date
}

// full allocates one block at a time, hot ones first, evicting the value whose next use
// is furthest (Braun and Hack, "Register Spilling and Live-Range Splitting for SSA-Form
// Programs"). Each block picks the state it starts in, and moves on the edges join them
// up, so whatever cold code does is paid for on its own edges.
type full struct {
	liveness
	out  Result
	body []lir.Instr // the allocated blocks, in the order they were done

	state
	where   []uint8   // by register: the machine register that holds it now
	home    []uint8   // by register: where it is expected, or inMemory
	flowsTo []lir.Reg // by register: one that would do well to share its place
	slot    []int32   // by register: not zero if it needs a slot, and in the end its offset
	spilled []lir.Reg

	block   *block
	pos     int32
	horizon int32  // uses from here on are in other cold code
	locked  Set    // read by the current instruction
	dying   Set    // free after the current instruction
	touched [2]Set // by hot and by cold code

	ready      []uint64
	candidates []candidate
	layout
}

const (
	inMemory    = 1 // as a home
	never       = math.MaxInt32
	loopPenalty = 1 << 20 // added to the distance of a use for each loop left on the way
)

// Full allocates with liveness analysis and spilling, and drops dead code.
func (a *Allocator) Full(f *lir.Func, m *Machine) (*Result, error) {
	x := &a.full
	if err := x.analyze(f, m); err != nil {
		return nil, err
	}
	n := len(f.IsFloat)
	x.out.reset(f)
	x.where, x.slot, x.spilled = m.places(x.where, n), zeroed(x.slot, n), x.spilled[:0]
	x.state, x.body, x.touched = state{}, x.body[:0], [2]Set{}
	x.findHints()
	x.allocateBlocks()
	x.finish()
	return &x.out, nil
}

func (x *full) findHints() {
	n := len(x.f.IsFloat)
	x.home, x.flowsTo = zeroed(x.home, n), zeroed(x.flowsTo, n)
	for pos := len(x.code) - 1; pos >= 0; pos-- {
		x.pos = int32(pos)
		switch in := &x.code[pos]; {
		case passesArgs(in.Op):
			if x.pos < x.hotEnd || in.Op == lir.OpReturn || x.f.Convention == lir.Stub {
				x.m.hintArgs(x.home, in.Args.Of(x.f.Args))
			}
		case in.Dst.IsVirtual() && in.Dst != in.A:
			for _, o := range [...]lir.Operand{in.B, in.A} {
				if o.IsVirtual() && o.IsFloat() == in.Dst.IsFloat() && (o == in.A || in.Op.Commutes()) &&
					(in.Op == lir.OpMove || x.flowsTo[o.Base()] == 0 && x.dies(o.Base())) {
					x.flowsTo[o.Base()] = in.Dst.Base()
				}
			}
		}
	}
}

// allocateBlocks always does the first block, in layout order, that a finished one leads to.
func (x *full) allocateBlocks() {
	x.ready = zeroed(x.ready, (len(x.blocks)+63)/64)
	for i := range x.blocks {
		if x.blocks[i].isEntry {
			x.ready[i/64] |= 1 << (i % 64)
		}
	}
	for word := 0; word < len(x.ready); {
		if x.ready[word] == 0 {
			word++
			continue
		}
		i := int32(word*64 + bits.TrailingZeros64(x.ready[word]))
		x.ready[word] &= x.ready[word] - 1
		x.allocateBlock(i)
		for _, s := range x.succs.of(i) {
			if !x.blocks[s].done {
				x.ready[s/64] |= 1 << (s % 64)
				word = min(word, int(s/64))
			}
		}
	}
}

func (x *full) allocateBlock(i int32) {
	b := &x.blocks[i]
	x.block, x.pos, x.horizon = b, b.start-1, x.hotEnd
	if b.cold {
		x.horizon = b.end
	}
	x.chooseFirstState(i)
	b.first, b.body.Start = x.state, int32(len(x.body))
	for x.pos = b.start; x.pos < b.end; x.pos++ {
		if in := &x.code[x.pos]; in.Op > lir.OpComment && (in.Op != lir.OpJump || b.next == none) {
			x.instr(in)
		}
	}
	b.last, b.body.Len, b.done = x.state, int32(len(x.body))-b.body.Start, true
}

func (x *full) killed() []lir.Reg {
	s := x.facts[x.pos].kills
	return x.kills[s.Start : s.Start+s.Len]
}

func (x *full) dies(v lir.Reg) bool { return slices.Contains(x.killed(), v) }

// regsOf returns the machine registers that hold any of vs.
func (x *full) regsOf(vs []lir.Reg) (s Set) {
	for _, v := range vs {
		if r := x.where[v]; r != 0 {
			s |= bit(numbered(r))
		}
	}
	return s
}

func (x *full) instr(in *lir.Instr) {
	x.regs = x.f.AppendUses(x.regs[:0], in)
	x.locked, x.dying = x.regsOf(x.regs), 0
	x.fetch(in)
	out := *in
	out.A = x.place(in.A)
	if !in.Op.IsCall() {
		out.B = x.place(in.B)
	}
	if !in.Dst.IsVirtual() {
		out.Dst = x.place(in.Dst)
	}
	out.Args = x.out.spanFrom(x.placeAll(in.Args.Of(x.f.Args)))
	x.dying = x.regsOf(x.killed())
	clobbered := x.m.clobbers(in)
	if clobbered != 0 && !x.block.cold {
		x.vacate(clobbered)
	}

	first, second := in.Defs()
	if first != 0 {
		out.Dst = x.target(first, x.natural(in, &out), 0)
	}
	if second != 0 {
		out.B = x.target(second, bit(x.m.Args[1]), operandSet(out.Dst))
	}
	if in.Label != 0 && !x.branches(in) {
		out.Label = x.out.exitSite(x.f, in.Label, x.placeAll(x.f.ExitValues(in.Label)))
	}
	out.Live = x.used
	x.release(x.dying)
	x.forget(first)
	x.forget(second)
	if clobbered != 0 {
		out.Live = x.used & clobbered
	}
	if first != 0 {
		x.define(first, out.Dst)
	}
	if second != 0 {
		x.define(second, out.B)
	}
	if x.facts[x.pos].unused {
		x.forget(first)
	}
	if in.Op != lir.OpParam && (in.Op != lir.OpMove || out.Dst != out.A) {
		x.body = append(x.body, out)
	}
}

// natural is the set of registers in which the instruction makes its result most cheaply.
func (x *full) natural(in, out *lir.Instr) Set {
	switch {
	case in.Op == lir.OpParam:
		return bit(x.m.Args[in.Aux])
	case clobbersAny(in.Op):
		return bit(x.m.resultReg(in))
	case in.Op == lir.OpSelect:
		return operandSet(x.out.Args[out.Args.Start]) | operandSet(x.out.Args[out.Args.Start+1])
	case in.Op.Commutes() || in.Op == lir.OpChecked && lir.Op(in.Aux).Commutes():
		return operandSet(out.A) | operandSet(out.B)
	}
	return operandSet(out.A)
}

// fetch loads the registers of addresses, and the inputs that are soon needed again.
// Other inputs are read straight from their slots.
func (x *full) fetch(in *lir.Instr) {
	if count(x.locked) == int32(len(x.regs)) {
		return
	}
	for _, o := range [...]lir.Operand{in.Dst, in.A, in.B} {
		for _, v := range [...]lir.Reg{o.Base(), o.Index()} {
			if o.IsMem() && v != 0 && x.where[v] == 0 {
				x.load(v, never)
			}
		}
	}
	if passesArgs(in.Op) {
		return
	}
	for _, v := range x.regs {
		if x.where[v] == 0 && !x.dies(v) && x.usedSoon(v) {
			x.load(v, x.distance(v))
		}
	}
}

// load brings v into a register, unless that would evict a value which is needed not
// much later than the given distance.
func (x *full) load(v lir.Reg, distance int32) {
	free := x.m.class(x.f.IsFloat[v]) &^ x.used
	if free == 0 {
		r, furthest := x.victim(v, x.locked)
		if distance != never && furthest/2 <= distance {
			return
		}
		x.evict(r)
		free = bit(r)
	}
	r := x.pick(v, free, 0)
	x.move(x.register(r), x.slotOf(v))
	x.assign(v, r)
	x.locked |= bit(r)
}

// usedSoon reports whether v is read again before a call or the end of this iteration.
func (x *full) usedSoon(v lir.Reg) bool {
	limit := min(x.horizon-1, x.facts[x.pos].nextCall)
	if x.block.loop != none {
		limit = min(limit, x.loops[x.block.loop].end-1)
	}
	return anyIn(x.uses.of(int32(v)), x.pos+1, limit+1)
}

// distance estimates how many instructions run before v is next read.
func (x *full) distance(v lir.Reg) int32 {
	uses := x.uses.of(int32(v))
	ahead := from(uses, x.pos+1)
	next, penalty := int32(never), int32(0)
	if len(ahead) > 0 && ahead[0] < x.horizon {
		next = ahead[0]
	}
	for i := x.block.loop; i != none && next >= x.loops[i].end; i = x.loops[i].parent {
		l := &x.loops[i]
		if behind := from(uses[:len(uses)-len(ahead)], l.start); len(behind) > 0 {
			return penalty + l.end - x.pos + behind[0] - l.start
		}
		penalty = min(penalty+loopPenalty, 256*loopPenalty)
	}
	if next == never {
		return never
	}
	return penalty + next - x.pos
}

// victim chooses the register of v's class that is best to evict.
func (x *full) victim(v lir.Reg, except Set) (r uint8, distance int32) {
	best := int64(-1)
	for s := x.m.class(x.f.IsFloat[v]) & x.used &^ except; s != 0; s &= s - 1 {
		d := x.distance(x.holder[lowest(s)])
		score := int64(d)
		if x.dirty&bit(lowest(s)) == 0 {
			score += score / 2 // it needs no store
		}
		if score > best {
			best, r, distance = score, lowest(s), d
		}
	}
	return r, distance
}

// target chooses where the current instruction puts v.
func (x *full) target(v lir.Reg, natural, taken Set) lir.Operand {
	in := &x.code[x.pos]
	if in.Op == lir.OpParam {
		return x.register(lowest(natural))
	}
	if r := x.where[v]; r != 0 {
		return x.register(numbered(r))
	}
	if (x.home[v] == inMemory || in.A == in.Dst) && !x.usedSoon(v) && !x.facts[x.pos].unused {
		return x.slotOf(v)
	}
	x.clearHome(v, taken)
	free := x.m.class(x.f.IsFloat[v]) & (^x.used | x.dying) &^ taken
	if free == 0 {
		r, furthest := x.victim(v, x.locked|x.dying|taken)
		if furthest <= x.distance(v) {
			return x.slotOf(v)
		}
		x.evict(r)
		free = bit(r)
	}
	return x.register(x.pick(v, free, natural))
}

// clearHome evicts the value in v's home now, if a call is about to do so anyway.
func (x *full) clearHome(v lir.Reg, taken Set) {
	if x.home[v] <= inMemory || x.facts[x.pos].nextCall >= x.block.end {
		return
	}
	if r := numbered(x.home[v]); x.used&^x.dying&^taken&bit(r) != 0 && !x.usedSoon(x.holder[r]) {
		x.evict(r)
	}
}

// pick chooses one of the free registers for v.
func (x *full) pick(v lir.Reg, free, natural Set) uint8 {
	free = narrow(free, ^x.avoid[v])
	if x.f.Convention == lir.Stub {
		cheap := x.m.StubClobbers(x.f.NumParams) | x.touched[0]
		if x.block.cold {
			cheap |= x.touched[1]
		}
		free = narrow(free, cheap)
	}
	for w, hops := v, 0; w != 0 && hops < 6; w, hops = x.flowsTo[w], hops+1 {
		if h := x.home[w]; h > inMemory && free&bit(numbered(h)) != 0 {
			return numbered(h)
		}
	}
	if free&natural == 0 {
		if x.block.loop != none {
			free = narrow(free, ^x.loops[x.block.loop].reserved)
		}
		free = narrow(free, ^x.dying) // overlapping an input may cost a move
	}
	return lowest(narrow(free, natural))
}

// vacate gets live values out of the registers that a hot instruction clobbers. Those
// that remain are saved around it.
func (x *full) vacate(clobbered Set) {
	for s := x.used &^ x.dying & clobbered; s != 0; s &= s - 1 {
		r := lowest(s)
		v := x.holder[r]
		if free := x.m.Ints &^ x.used &^ clobbered; free != 0 {
			to, dirty := x.pick(v, free, 0), x.dirty&bit(r) != 0
			x.move(x.register(to), x.register(r))
			x.release(bit(r))
			x.assign(v, to)
			if dirty {
				x.dirty |= bit(to)
			}
		} else if clobbersAll(x.code[x.pos].Op) || x.distance(v) >= loopPenalty {
			x.evict(r)
		}
	}
}

func (x *full) evict(r uint8) {
	if x.dirty&bit(r) != 0 {
		x.move(x.slotOf(x.holder[r]), x.register(r))
	}
	x.release(bit(r))
}

func (x *full) release(regs Set) {
	for s := regs & x.used; s != 0; s &= s - 1 {
		x.where[x.holder[lowest(s)]] = 0
	}
	x.used &^= regs
	x.dirty &^= regs
}

func (x *full) forget(v lir.Reg) {
	if r := x.where[v]; r != 0 {
		x.release(bit(numbered(r)))
	}
}

func (x *full) assign(v lir.Reg, r uint8) {
	x.holder[r], x.where[v] = v, uint8(id(r))
	x.used |= bit(r)
	x.touch(bit(r))
}

func (x *full) touch(regs Set) {
	if x.block.cold {
		x.touched[1] |= regs
	} else {
		x.touched[0] |= regs
	}
}

func (x *full) define(v lir.Reg, place lir.Operand) {
	if place.IsReg() {
		r := numbered(uint8(place.Base()))
		x.assign(v, r)
		x.dirty |= bit(r)
		if x.home[v] == 0 {
			x.home[v] = uint8(id(r))
		}
	}
}

func (x *full) register(r uint8) lir.Operand { return x.m.Register(r) }

// slotOf is v's slot. Its displacement is v's number until slots are assigned.
func (x *full) slotOf(v lir.Reg) lir.Operand {
	if x.slot[v] == 0 {
		x.slot[v] = 1
		x.spilled = append(x.spilled, v)
	}
	slot := lir.Mem(x.register(x.m.SP), int(v))
	if x.f.IsFloat[v] {
		return slot.F64()
	}
	return slot
}

func (x *full) move(dst, src lir.Operand) {
	x.body = append(x.body, lir.Instr{Op: lir.OpMove, Depth: x.block.depth(), Dst: dst, A: src})
}

func (b *block) depth() uint8 {
	if b.cold {
		return 1
	}
	return 0
}

// place is where o is now.
func (x *full) place(o lir.Operand) lir.Operand {
	if o.IsReg() && x.where[o.Base()] == 0 {
		return x.slotOf(o.Base())
	}
	return o.WithRegs(lir.Reg(x.where[o.Base()]), lir.Reg(x.where[o.Index()]))
}

func (x *full) placeAll(operands []lir.Operand) (start int) {
	start = len(x.out.Args)
	for _, o := range operands {
		x.out.Args = append(x.out.Args, x.place(o))
	}
	return start
}
