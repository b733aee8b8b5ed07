//go:build linux && (amd64 || arm64)

package backend

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

// This file is the reference meaning of LIR, over real memory.

func toFloat(x uint64) float64 { return math.Float64frombits(x) }

func boolWord(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func extend(x uint64, size int, signed bool) uint64 {
	unused := 64 - 8*size
	if signed {
		return uint64(int64(x<<unused) >> unused)
	}
	return x << unused >> unused
}

func applyInt(op lir.Op, x, y uint64) uint64 {
	switch op {
	case lir.Add:
		return x + y
	case lir.Sub:
		return x - y
	case lir.Mul:
		return x * y
	case lir.And:
		return x & y
	case lir.Or:
		return x | y
	case lir.Xor:
		return x ^ y
	case lir.Shl:
		return x << (y & 63)
	case lir.Shr:
		return x >> (y & 63)
	case lir.Sar:
		return uint64(int64(x) >> (y & 63))
	case lir.Rol:
		return bits.RotateLeft64(x, int(y&63))
	case lir.MulHi:
		return applyInt(lir.UMulHi, x, y) - x>>63*y - y>>63*x
	case lir.UMulHi:
		hi, _ := bits.Mul64(x, y)
		return hi
	case lir.Div:
		return uint64(int64(x) / int64(y))
	case lir.Rem:
		return uint64(int64(x) % int64(y))
	case lir.UDiv:
		return x / y
	case lir.URem:
		return x % y
	case lir.Neg:
		return -x
	case lir.Not:
		return ^x
	case lir.Clz:
		return uint64(bits.LeadingZeros64(x))
	}
	return uint64(bits.TrailingZeros64(x))
}

func applyFloat(op lir.Op, x, y float64) float64 {
	switch op {
	case lir.FAdd:
		return x + y
	case lir.FSub:
		return x - y
	case lir.FMul:
		return x * y
	case lir.FDiv:
		return x / y
	case lir.FSqrt:
		return math.Sqrt(x)
	case lir.FNeg:
		return -x
	case lir.FAbs:
		return math.Abs(x)
	case lir.FFloor:
		return math.Floor(x)
	case lir.FCeil:
		return math.Ceil(x)
	}
	return math.Trunc(x)
}

func overflows(op lir.Op, x, y uint64) bool {
	r := applyInt(op, x, y)
	switch op {
	case lir.Add:
		return int64((x^r)&(y^r)) < 0
	case lir.Sub:
		return int64((x^y)&(x^r)) < 0
	}
	return applyInt(lir.MulHi, x, y) != uint64(int64(r)>>63)
}

func holds(c lir.Cond, x, y uint64) bool {
	if c&1 != 0 {
		return !holds(c.Not(), x, y)
	}
	if c&lir.W32 != 0 {
		return holds(c&^lir.W32, x<<32, y<<32)
	}
	f, g := toFloat(x), toFloat(y)
	return [...]bool{
		x == y, int64(x) < int64(y), int64(x) <= int64(y), x < y, x <= y, x&y == 0,
		f == g, f < g, f <= g, f > g, f >= g, math.IsNaN(f) || math.IsNaN(g),
	}[c/2]
}

// A world is what evaluated code can call.
type world struct {
	funcs   map[uint64]*lir.Func
	callGo  func(fn uint64, ints, floats []uint64) (r0, r1 uint64)
	exit    func(id uint32, values []uint64) (target uint64)
	unclear bool // two NaNs met, and either may come out
}

type evaluator struct {
	*world
	f    *lir.Func
	regs []uint64
}

func (e *evaluator) memory(o lir.Operand) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(nil, e.address(o))), 16)
}

func (e *evaluator) address(o lir.Operand) uint64 {
	return e.regs[o.Base()] + e.regs[o.Index()]<<o.Shift() + uint64(o.Value())
}

func (e *evaluator) get(o lir.Operand) (x uint64) {
	if !o.IsMem() {
		return e.address(o)
	}
	for i, b := range e.memory(o)[:o.Size()] {
		x |= uint64(b) << (8 * i)
	}
	return extend(x, o.Size(), o.Signed())
}

func (e *evaluator) set(o lir.Operand, x uint64) {
	if o.IsReg() {
		e.regs[o.Base()] = x
	} else if o.IsMem() {
		for i := range o.Size() {
			e.memory(o)[i] = byte(x >> (8 * i))
		}
	}
}

func (e *evaluator) getAll(operands []lir.Operand, keep func(lir.Operand) bool) (values []uint64) {
	for _, o := range operands {
		if keep == nil || keep(o) {
			values = append(values, e.get(o))
		}
	}
	return values
}

func (w *world) run(f *lir.Func, fp uint64, params []uint64) (r0, r1 uint64) {
	e := &evaluator{w, f, make([]uint64, len(f.IsFloat))}
	e.regs[lir.RegFP] = fp
	// Code flows past the regions that are deeper than it.
	for pc, depth := 0, uint8(0); ; pc++ {
		in := &f.Code[pc]
		if in.Depth != depth {
			continue
		}
		args, to := in.Args.Of(f.Args), lir.Label(0)
		switch in.Op {
		case lir.OpParam:
			e.set(in.Dst, params[in.Aux])
		case lir.OpReturn:
			results := append(e.getAll(args, nil), 0, 0)
			return results[0], results[1]
		case lir.OpTailJump:
			return w.run(w.funcs[e.get(in.A)], fp, e.getAll(args, nil))
		case lir.OpSwitch:
			to = lir.Label(args[e.get(in.A)].Value())
		default:
			if e.step(in, args) {
				to = in.Label
			}
		}
		if exit := f.Labels[to].Exit; exit != 0 {
			return w.run(w.funcs[w.exit(f.Exits[exit-1].ID, e.getAll(f.ExitValues(to), nil))], fp, nil)
		} else if to != 0 {
			pc = int(f.Labels[to].Pos)
			depth = f.Code[pc].Depth
		}
	}
}

func (e *evaluator) call(in *lir.Instr, args []lir.Operand) {
	var r0, r1 uint64
	ints := e.getAll(args, func(o lir.Operand) bool { return !o.IsFloat() })
	if in.Op == lir.OpCallGo {
		r0, r1 = e.callGo(e.get(in.A), ints, e.getAll(args, lir.Operand.IsFloat))
	} else {
		r0, r1 = e.run(e.funcs[e.get(in.A)], e.regs[lir.RegFP]+uint64(in.Aux), ints)
	}
	e.set(in.Dst, r0)
	e.set(in.B, r1)
}

// step runs one instruction, and reports whether it branches.
func (e *evaluator) step(in *lir.Instr, args []lir.Operand) bool {
	if in.Op == lir.OpLea {
		e.set(in.Dst, e.address(in.A))
		return false
	}
	x, y := e.get(in.A), e.get(in.B)
	switch op := in.Op; {
	case op == lir.OpMove:
		e.set(in.Dst, x)
	case op == lir.OpExtend:
		e.set(in.Dst, extend(x, int(max(in.Aux, -in.Aux)), in.Aux < 0))
	case op >= lir.Add && op <= lir.Ctz:
		e.set(in.Dst, applyInt(op, x, y))
	case op.IsFloat():
		e.unclear = e.unclear || x != y && math.IsNaN(toFloat(x)) && math.IsNaN(toFloat(y))
		e.set(in.Dst, math.Float64bits(applyFloat(op, toFloat(x), toFloat(y))))
	case op == lir.OpIntToFloat:
		e.set(in.Dst, math.Float64bits(float64(int64(x))))
	case op == lir.OpFloatToInt:
		if !(math.Abs(toFloat(x)) < 1<<63) {
			return true
		}
		e.set(in.Dst, uint64(int64(toFloat(x))))
	case op == lir.OpSet:
		e.set(in.Dst, boolWord(holds(in.Cond, x, y)))
	case op == lir.OpSelect:
		e.set(in.Dst, e.get(args[1-boolWord(holds(in.Cond, x, y))]))
	case op == lir.OpChecked:
		if overflows(lir.Op(in.Aux), x, y) {
			return true
		}
		e.set(in.Dst, applyInt(lir.Op(in.Aux), x, y))
	case op == lir.OpCopy16:
		copy(e.memory(in.Dst), e.memory(in.A))
	case op == lir.OpBranch:
		return holds(in.Cond, x, y)
	case op == lir.OpUpdateBranch:
		r := applyInt(lir.Op(in.Aux), x, y)
		e.set(in.Dst, r)
		return holds(in.Cond, extend(r, in.Dst.Size(), true), 0)
	case op.IsCall():
		e.call(in, args)
	}
	return in.Op == lir.OpJump
}
