package regalloc

import (
	"fmt"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

// quick gives each virtual register one machine register for the whole range of its
// mentions, and never spills.
type quick struct {
	m   *Machine
	f   *lir.Func
	out Result

	end      []int32 // by register: its last mention
	where    []uint8 // by register
	hint     []uint8 // by register
	loopEnd  []int32 // by label: the last branch to it
	clobbers []int32 // the hot instructions ahead that clobber registers
	buffer   []int32 // backs clobbers
	layout   sections

	pos    int32
	busy   Set // may include registers whose range has ended
	holder [32]lir.Reg
	err    error
}

// Quick allocates in one cheap pass. lir.Builder states the rules that f must follow.
func (a *Allocator) Quick(f *lir.Func, m *Machine) (*Result, error) {
	q := &a.quick
	q.m, q.f, q.busy, q.err = m, f, 0, nil
	q.out.reset(f)
	q.measure()
	q.out.Code = sized(q.out.Code, int(q.layout.start()))
	for i := range f.Code {
		q.pos = int32(i)
		in := &f.Code[i]
		out := &q.out.Code[q.layout.next(in.Depth)]
		if *out = *in; in.Op > lir.OpComment {
			q.instr(in, out)
		} else if in.Op == lir.OpLabel && q.loopEnd[in.Aux] > q.pos {
			q.extend(q.loopEnd[in.Aux])
		}
	}
	return &q.out, q.err
}

func (q *quick) measure() {
	f, n := q.f, len(q.f.IsFloat)
	q.end, q.hint, q.where = sized(q.end, n), zeroed(q.hint, n), q.m.places(q.where, n)
	q.loopEnd, q.buffer, q.layout = zeroed(q.loopEnd, len(f.Labels)), q.buffer[:0], sections{}
	end := q.end
	for i := range f.Code {
		in, pos := &f.Code[i], int32(i)
		q.layout[in.Depth]++
		if in.Op <= lir.OpComment {
			continue
		}
		end[in.Dst.Base()], end[in.Dst.Index()] = pos, pos
		end[in.A.Base()], end[in.A.Index()] = pos, pos
		end[in.B.Base()], end[in.B.Index()] = pos, pos
		if in.Label != 0 {
			q.loopEnd[in.Label] = pos
			for _, o := range f.ExitValues(in.Label) {
				end[o.Base()] = pos
			}
		}
		if in.Args.Len != 0 {
			q.measureArgs(in, pos)
		}
		if in.Depth == 0 && clobbersAny(in.Op) {
			q.buffer = append(q.buffer, pos)
		}
	}
	q.buffer = append(q.buffer, int32(len(f.Code)))
	q.clobbers = q.buffer
}

func (q *quick) measureArgs(in *lir.Instr, pos int32) {
	args := in.Args.Of(q.f.Args)
	for _, o := range args {
		q.end[o.Base()] = pos
		if in.Op == lir.OpSwitch {
			q.loopEnd[o.Value()] = pos
		}
	}
	if passesArgs(in.Op) {
		q.m.hintArgs(q.hint, args)
	}
}

func (q *quick) instr(in, out *lir.Instr) {
	out.A = q.use(in.A)
	if in.Args.Len != 0 {
		out.Args = q.out.spanFrom(q.useAll(in.Args.Of(q.f.Args)))
	}
	if clobbersAny(in.Op) {
		q.clobbering(in, out)
		return
	}
	out.B = q.use(in.B)
	if in.Label != 0 {
		if q.f.Labels[in.Label].Exit != 0 {
			out.Label = q.out.exitSite(q.f, in.Label, q.useAll(q.f.ExitValues(in.Label)))
		}
		if !in.Dst.IsNone() {
			out.Live = q.liveFrom(q.pos)
		}
	}
	if !in.Dst.IsReg() {
		out.Dst = q.use(in.Dst)
		return
	}
	switch {
	case in.Op == lir.OpParam:
		q.hint[in.Dst.Base()] = 0
		q.take(in.Dst.Base(), q.m.Args[in.Aux])
		out.Dst = q.use(in.Dst)
	case out.A.IsReg():
		out.Dst = q.def(in.Dst, bit(numbered(uint8(out.A.Base()))), 0)
	default:
		out.Dst = q.def(in.Dst, 0, 0)
	}
}

func (q *quick) clobbering(in, out *lir.Instr) {
	if !in.Op.IsCall() {
		out.B = q.use(in.B)
	}
	if in.Depth == 0 {
		q.clobbers = q.clobbers[1:]
	}
	live := q.liveFrom(q.pos + 1)
	out.Dst = q.def(in.Dst, bit(q.m.resultReg(in)), 0)
	results := operandSet(out.Dst)
	if in.Op.IsCall() {
		out.B = q.def(in.B, bit(q.m.Args[1]), results)
		results |= operandSet(out.B)
	}
	out.Live = live &^ results & q.m.clobbers(in)
	if out.Live != 0 && in.Depth == 0 && clobbersAll(in.Op) {
		q.fail(fmt.Sprint(q.holder[lowest(out.Live)], " spans a call in hot code"))
	}
}

// operandSet is the machine register that o names, if any.
func operandSet(o lir.Operand) Set {
	if !o.IsReg() {
		return 0
	}
	return bit(numbered(uint8(o.Base())))
}

// extend keeps the registers that reach a label alive until the last branch back to it.
func (q *quick) extend(until int32) {
	for s := q.liveFrom(q.pos); s != 0; s &= s - 1 {
		v := q.holder[lowest(s)]
		q.end[v] = max(q.end[v], until)
	}
}

// liveFrom returns the registers that are mentioned at pos or later.
func (q *quick) liveFrom(pos int32) Set {
	live := q.busy
	for s := live; s != 0; s &= s - 1 {
		r := lowest(s)
		if end := q.end[q.holder[r]]; end < pos {
			live &^= bit(r)
			if end < q.pos {
				q.busy &^= bit(r)
			}
		}
	}
	return live
}

func (q *quick) use(o lir.Operand) lir.Operand {
	if o.HasRegs() {
		return q.place(o)
	}
	return o
}

func (q *quick) place(o lir.Operand) lir.Operand {
	base, index := q.where[o.Base()], q.where[o.Index()]
	if base == 0 && o.Base() != 0 || index == 0 && o.Index() != 0 {
		// It is read before it is written, which only a backward branch can make right.
		for _, v := range [...]lir.Reg{o.Base(), o.Index()} {
			if v != 0 && q.where[v] == 0 {
				q.assign(v, q.liveFrom(q.pos), 0)
			}
		}
		return q.place(o)
	}
	return o.WithRegs(lir.Reg(base), lir.Reg(index))
}

func (q *quick) useAll(operands []lir.Operand) (start int) {
	start = len(q.out.Args)
	for _, o := range operands {
		q.out.Args = append(q.out.Args, q.use(o))
	}
	return start
}

func (q *quick) def(o lir.Operand, natural, taken Set) lir.Operand {
	v := o.Base()
	if v != 0 && q.where[v] == 0 {
		q.assign(v, q.liveFrom(q.pos+1)|taken, natural)
	}
	return o.WithRegs(lir.Reg(q.where[v]), 0)
}

func (q *quick) assign(v lir.Reg, taken, natural Set) {
	free := q.m.class(q.f.IsFloat[v]) &^ taken
	if free == 0 {
		q.fail("too many registers are live")
	}
	if next := q.clobbers[0]; next < q.end[v] {
		free = narrow(free, ^(q.m.StubClobbers(lir.MaxStubArgs) | q.m.Wide))
	} else if h := q.hint[v]; h != 0 {
		free = narrow(free, bit(numbered(h)))
	}
	q.take(v, lowest(narrow(free, natural)))
}

func (q *quick) take(v lir.Reg, r uint8) {
	q.where[v], q.holder[r] = uint8(id(r)), v
	q.busy |= bit(r)
}

func (q *quick) fail(problem string) {
	if q.err == nil {
		q.err = fmt.Errorf("regalloc: %s, instruction %d: %s", q.f.Name, q.pos, problem)
	}
}
