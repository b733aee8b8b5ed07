package arm64

import (
	"github.com/tusker-php/tusker/internal/jit/emit"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/regalloc"
)

// An Emitter encodes one function at a time, and keeps its buffers for the next.
type Emitter struct {
	assembler
	gates     emit.Links
	r         *regalloc.Result
	keepsLink bool // the prologue saves the link register

	constants map[int64]lir.Label
	pool      []int64
	tables    []emit.Table
	undos     []undo
	moves     emit.Moves
}

// start is the label of the function's first instruction.
const start lir.Label = 0

// Emit encodes r and returns the size of the code, which Link then writes. It uses the
// given reach, or more if the code turns out to need it.
func (e *Emitter) Emit(r *regalloc.Result, reach Reach, links emit.Links) (size int, err error) {
	e.r, e.gates, e.keepsLink = r, links, keepsLink(r.Code)
	for {
		e.pool, e.tables, e.undos = e.pool[:0], e.tables[:0], e.undos[:0]
		clear(e.constants)
		e.reset(r.NumLabels, reach)
		e.bind(start)
		e.emitCode()
		e.emitUndos()
		e.emitExits()
		e.emitData()
		if reach, err = e.resolve(); reach <= e.reach {
			return 4 * len(e.code), err
		}
	}
}

func (e *Emitter) emitCode() {
	coldPushed := stackSize(e.r.ColdSaved)
	for i, code := 0, e.r.Code; i < len(code); i++ {
		in := &code[i]
		e.pushed = coldPushed * int(min(in.Depth, 1))
		switch in.Op {
		case lir.OpLabel:
			e.bind(lir.Label(in.Aux))
		case lir.OpJump:
			if !emit.FallsTo(code[i+1:], in.Label) {
				e.jump(in.Label)
			}
		case lir.OpBranch:
			i += e.branch(e.condition(in.Cond, in.A, in.B), in.Label, code[i+1:])
		case lir.OpUpdateBranch:
			result := e.binary(lir.Op(in.Aux), in.Dst, in.A, in.B)
			i += e.branch(e.againstZero(in.Cond, result, in.Dst.Size()), in.Label, code[i+1:])
		default:
			e.instr(in)
		}
	}
}

// branch jumps to l on t. It absorbs a jump that it would only skip, and then returns 1.
func (e *Emitter) branch(t test, l lir.Label, rest []lir.Instr) (absorbed int) {
	if emit.SkipsJump(rest, l) {
		t, l, absorbed = t.not(), rest[0].Label, 1
	}
	e.jumpIf(t, l)
	return absorbed
}

func (e *Emitter) instr(in *lir.Instr) {
	switch op := in.Op; {
	case op <= lir.OpParam:
	case op == lir.OpMove:
		e.Move(in.Dst, in.A)
	case op >= lir.Add && op <= lir.URem:
		e.binary(op, in.Dst, in.A, in.B)
	case op <= lir.Ctz:
		e.unary(in)
	case op.IsFloat():
		e.float(in)
	case op == lir.OpIntToFloat:
		e.intToFloat(in)
	case op == lir.OpFloatToInt:
		e.floatToInt(in)
	case op == lir.OpSet:
		e.set(in)
	case op == lir.OpSelect:
		e.choose(in)
	case op == lir.OpChecked:
		e.checked(in)
	case op == lir.OpCopy16:
		e.put(opLoadQ | e.address(in.A, 16) | opcode(firstFP))
		e.put(opStoreQ | e.address(in.Dst, 16) | opcode(firstFP))
	case op.IsCall():
		e.call(in)
	default:
		e.control(in)
	}
}

// constant returns the label of a word that holds v.
func (e *Emitter) constant(v int64) lir.Label {
	l, ok := e.constants[v]
	if !ok {
		if e.constants == nil {
			e.constants = map[int64]lir.Label{}
		}
		l = e.newLabel()
		e.constants[v], e.pool = l, append(e.pool, v)
	}
	return l
}

// emitData places constants and jump tables after the code.
func (e *Emitter) emitData() {
	if len(e.pool)+len(e.tables) == 0 {
		return
	}
	e.put(opBrk)
	e.align(8)
	for _, v := range e.pool {
		e.bind(e.constants[v])
		e.put(opcode(v))
		e.put(opcode(v >> 32))
	}
	for _, t := range e.tables {
		e.bind(t.Label)
		for _, l := range t.Targets.Of(e.r.Args) {
			e.linked(0, wordOfLabel, int32(l.Value()))
		}
	}
}
