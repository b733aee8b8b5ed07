package amd64

import (
	"github.com/tusker-php/tusker/internal/jit/emit"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/regalloc"
)

// An Emitter encodes one function at a time, and keeps its buffers for the next.
type Emitter struct {
	assembler
	features Features
	links    emit.Links
	r        *regalloc.Result

	constants map[constant]lir.Label
	pool      []constant
	tables    []emit.Table
	undos     []undo
	moves     emit.Moves
}

// A constant is a float or mask that is stored after the code.
type constant struct {
	bits   int64
	vector bool // 16 bytes, aligned
}

// instrRoom exceeds the size of any instruction's code, saved registers included.
const instrRoom = 1024

// Emit encodes r and returns the size of the code, which Link then writes.
func (e *Emitter) Emit(r *regalloc.Result, features Features, links emit.Links) (size int, err error) {
	e.r, e.features, e.links = r, features, links
	e.pool, e.tables, e.undos = e.pool[:0], e.tables[:0], e.undos[:0]
	clear(e.constants)
	e.reset(r.NumLabels)
	e.bind(0) // padding refers to it
	coldPushed := stackSize(r.ColdSaved)
	for i, code := 0, r.Code; i < len(code); i++ {
		in := &code[i]
		e.reserve(instrRoom)
		e.pushed = coldPushed * int(min(in.Depth, 1))
		switch in.Op {
		case lir.OpLabel:
			e.bind(lir.Label(in.Aux))
		case lir.OpMove:
			e.Move(in.Dst, in.A)
		case lir.OpJump:
			if !emit.FallsTo(code[i+1:], in.Label) {
				e.jump(ccAlways, in.Label)
			}
		case lir.OpBranch:
			i += e.branch(e.compare(in.Cond, in.A, in.B), in.Label, code[i+1:])
		case lir.OpUpdateBranch:
			e.updateForFlags(in)
			i += e.branch([...]cc{ccE, ccNE, ccS, ccNS}[in.Cond], in.Label, code[i+1:])
		default:
			e.instr(in)
		}
	}
	e.pushed = 0
	e.emitUndos()
	e.emitExits()
	e.emitData()
	return e.layOut()
}

// branch jumps to l on c. It absorbs a jump that it would only skip, and then returns 1.
func (e *Emitter) branch(c cc, l lir.Label, rest []lir.Instr) (absorbed int) {
	if emit.SkipsJump(rest, l) {
		c, l, absorbed = c^1, rest[0].Label, 1
	}
	e.jumpIf(c, l)
	return absorbed
}

func (e *Emitter) instr(in *lir.Instr) {
	switch op := in.Op; op {
	case lir.OpNop, lir.OpComment, lir.OpParam:
	case lir.Add, lir.Sub, lir.Mul, lir.And, lir.Or, lir.Xor:
		e.binary(op, in.Dst, in.A, in.B)
	case lir.Shl, lir.Shr, lir.Sar, lir.Rol:
		e.shift(op, in.Dst, in.A, in.B)
	case lir.MulHi, lir.UMulHi, lir.Div, lir.Rem, lir.UDiv, lir.URem:
		e.doubleWidth(in)
	case lir.OpLea, lir.OpAddress, lir.OpExtend, lir.Neg, lir.Not, lir.Clz, lir.Ctz:
		e.unary(in)
	case lir.OpChecked:
		e.checked(in)
	case lir.FAdd, lir.FSub, lir.FMul, lir.FDiv:
		e.floatBinary(op, in.Dst, in.A, in.B)
	case lir.FSqrt, lir.FNeg, lir.FAbs, lir.FFloor, lir.FCeil, lir.FTrunc, lir.OpIntToFloat:
		e.floatUnary(op, in.Dst, in.A)
	case lir.OpFloatToInt:
		e.floatToInt(in)
	case lir.OpSet:
		e.set(in)
	case lir.OpSelect:
		e.choose(in)
	case lir.OpCopy16:
		e.sse(opMovupsLoad, xscratch, in.A)
		e.sse(opMovupsSave, xscratch, in.Dst)
	case lir.OpCallGo, lir.OpCall, lir.OpCallStub:
		e.call(in)
	default:
		e.control(in)
	}
}

// constant returns memory that holds c.
func (e *Emitter) constant(c constant) lir.Operand {
	l, ok := e.constants[c]
	if !ok {
		if e.constants == nil {
			e.constants = map[constant]lir.Label{}
		}
		l = e.newLabel()
		e.constants[c], e.pool = l, append(e.pool, c)
	}
	return lir.AtLabel(l)
}

// emitData places constants and jump tables after the code.
func (e *Emitter) emitData() {
	if len(e.pool)+len(e.tables) == 0 {
		return
	}
	e.reserve(16*len(e.pool) + 16)
	e.put(0x0b0f, 2) // ud2 stops the CPU from decoding ahead into the data
	e.align(16)
	for _, vectors := range [...]bool{true, false} {
		for _, c := range e.pool {
			if c.vector == vectors {
				e.bind(e.constants[c])
				e.put(uint64(c.bits), 8)
				if c.vector {
					e.put(0, 8)
				}
			}
		}
	}
	for _, t := range e.tables {
		e.reserve(8*int(t.Targets.Len) + 8)
		e.bind(t.Label)
		for _, l := range t.Targets.Of(e.r.Args) {
			e.address(lir.Label(l.Value()))
			e.put(0, 4)
		}
	}
}
