package emit

import (
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/regalloc"
)

// A Mover emits single moves.
type Mover interface {
	Move(dst, src lir.Operand)
	// SetAside keeps the value of the register dst, which src is about to replace, and
	// returns where: a scratch register, or src itself after exchanging the two.
	SetAside(dst, src lir.Operand) lir.Operand
}

// Moves collects the parts of a parallel move. Only a source that is a register may
// use a register that some part writes.
type Moves struct {
	list    []move
	sources regalloc.Set
}

type move struct{ dst, src lir.Operand }

func regSet(o lir.Operand) regalloc.Set {
	if !o.IsReg() {
		return 0
	}
	return 1 << (o.Base() & 31)
}

// Add adds a part, unless dst is none.
func (p *Moves) Add(dst, src lir.Operand) {
	if !dst.IsNone() && dst != src {
		p.list = append(p.list, move{dst, src})
		p.sources |= regSet(src)
	}
}

// AddPairs adds the operands of an OpShuffle.
func (p *Moves) AddPairs(pairs []lir.Operand) {
	for ; len(pairs) > 0; pairs = pairs[2:] {
		p.Add(pairs[0], pairs[1])
	}
}

// AddArgs adds the moves that pass arguments or results.
func (p *Moves) AddArgs(m *regalloc.Machine, args []lir.Operand) {
	ints, floats := 0, 0
	for _, o := range args {
		if o.IsFloat() {
			p.Add(m.Register(m.FloatArgs[floats]), o)
			floats++
		} else {
			p.Add(m.Register(m.Args[ints]), o)
			ints++
		}
	}
}

// AddResults adds the moves that take the results of a call.
func (p *Moves) AddResults(m *regalloc.Machine, call *lir.Instr) {
	if call.Dst.IsFloat() {
		p.Add(call.Dst, m.Register(m.FloatArgs[0]))
		return
	}
	p.Add(call.Dst, m.Register(m.Args[0]))
	p.Add(call.B, m.Register(m.Args[1]))
}

// Emit makes the moves that were added, as if all at once.
func (p *Moves) Emit(e Mover) {
	pending, read := p.list, p.sources
	for len(pending) > 0 {
		blocked := pending[:0]
		for _, m := range pending {
			if read&regSet(m.dst) != 0 && m.src != m.dst {
				blocked = append(blocked, m)
			} else {
				e.Move(m.dst, m.src)
			}
		}
		if len(blocked) == len(pending) {
			breakCycle(e, blocked)
		}
		pending, read = blocked, 0
		for _, m := range pending {
			if m.src != m.dst {
				read |= regSet(m.src)
			}
		}
	}
	p.list, p.sources = p.list[:0], 0
}

// breakCycle makes the first of some moves that form cycles of registers possible.
func breakCycle(e Mover, moves []move) {
	dst := moves[0].dst
	aside := e.SetAside(dst, moves[0].src)
	for i := range moves {
		if moves[i].src == dst {
			moves[i].src = aside
		} else if moves[i].src == aside {
			moves[i].src = dst
		}
	}
}
