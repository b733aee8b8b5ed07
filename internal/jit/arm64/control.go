package arm64

import (
	"github.com/tusker-php/tusker/internal/jit/emit"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
)

// The return address is in the link register at every entry. A function that has a
// prologue and calls in its hot code keeps it in its frame; elsewhere each call saves it.

func (e *Emitter) control(in *lir.Instr) {
	switch in.Op {
	case lir.OpPoll:
		e.loadField(first, goroutine, native.GuardOffset)
		e.loadField(second, ctx, native.InterruptOffset)
		e.op3(opOrr, first, first, second)
		e.jumpIf(e.bitIs(true, first, 63), in.Label)
	case lir.OpCheckStack:
		e.loadField(first, ctx, native.StackLimitOffset)
		e.op3(opCmpSP, zero, sp, first)
		e.jumpIf(flags(ccLO), in.Label)
	case lir.OpSwitch:
		t := emit.Table{Label: e.newLabel(), Targets: in.Args}
		e.tables = append(e.tables, t)
		index := e.inReg(in.A, first)
		e.addressOf(second, t.Label)
		e.put(opLoad | indexMode(second, index, true, 4) | opcode(first))
		e.op2(opBr, 0, first)
	case lir.OpReturn:
		e.passArgs(in)
		e.epilogue(in.Depth)
		e.put(opRet)
	case lir.OpTailJump:
		target := e.holdTarget(in)
		e.passArgs(in)
		e.epilogue(in.Depth)
		e.goTo(opB, opBr, in.A, target)
	case lir.OpTrap:
		e.put(opBrk)
	case lir.OpPrologue:
		e.save(e.r.Saved, e.keepsLink)
		e.addConstant(sp, sp, -e.frameSize())
	case lir.OpShuffle:
		e.moves.AddPairs(in.Args.Of(e.r.Args))
		e.moves.Emit(e)
	case lir.OpEnterCold:
		e.save(e.r.ColdSaved, false)
	case lir.OpLeaveCold:
		e.restore(e.r.ColdSaved, false)
	case lir.OpAlign:
		e.align(native.CodeAlign)
	}
}

func (e *Emitter) loadField(r, base reg, offset int) {
	address, _ := offsetMode(base, int64(offset), 8)
	e.put(opLoad | address | opcode(r))
}

// frameSize keeps SP a multiple of 16, as the CPU demands.
func (e *Emitter) frameSize() int64 { return int64(e.r.FrameSize+15) &^ 15 }

func keepsLink(code []lir.Instr) bool {
	if len(code) > 0 && code[0].Op == lir.OpPrologue {
		for i := range code {
			if code[i].Op.IsCall() && code[i].Depth == 0 {
				return true
			}
		}
	}
	return false
}

func (e *Emitter) epilogue(depth uint8) {
	if depth > 0 {
		e.restore(e.r.ColdSaved, false)
	}
	e.addConstant(sp, sp, e.frameSize())
	e.restore(e.r.Saved, e.keepsLink)
}

func (e *Emitter) passArgs(in *lir.Instr) {
	e.moves.AddArgs(&Machine, in.Args.Of(e.r.Args))
	e.moves.Emit(e)
}

// isDirect reports whether a target is known to be in code memory.
func isDirect(target lir.Operand) bool {
	return target == lir.Self || target.IsImm() && target.Fits32()
}

// holdTarget returns a register that holds in's target, unless that is direct, until the
// arguments are passed, FP is moved and the epilogue is done.
func (e *Emitter) holdTarget(in *lir.Instr) reg {
	if isDirect(in.A) || in.A.IsReg() && emit.RegsOf(in.A)&emit.ChangedBefore(in, &Machine, e.r) == 0 {
		return intReg(in.A)
	}
	e.load(callee, in.A)
	return callee
}

// goTo calls or jumps to a target, for which holdTarget returned held.
func (e *Emitter) goTo(direct, indirect opcode, target lir.Operand, held reg) {
	switch {
	case target == lir.Self:
		e.refer(direct, toLabel26, start)
	case isDirect(target):
		e.linked(direct, toAddress, int32(target.Value()))
	default:
		e.op2(indirect, 0, held)
	}
}

func (e *Emitter) call(in *lir.Instr) {
	e.save(in.Live, !e.keepsLink)
	if in.Op == lir.OpCallGo {
		e.load(callee, in.A)
		e.passArgs(in)
		e.linked(opBl, toAddress, int32(e.gates.CallGate))
	} else {
		target := e.holdTarget(in)
		e.passArgs(in)
		e.addConstant(fp, fp, int64(in.Aux))
		e.goTo(opBl, opBlr, in.A, target)
		e.addConstant(fp, fp, -int64(in.Aux))
	}
	e.moves.AddResults(&Machine, in)
	e.moves.Emit(e)
	e.restore(in.Live, !e.keepsLink)
}

// emitExits emits, for each site, a load of its index and a jump to shared code.
func (e *Emitter) emitExits() {
	if len(e.r.Exits) == 0 {
		return
	}
	shared := e.newLabel()
	for i, site := range e.r.Exits {
		if i > 0 {
			e.jump(shared)
		}
		e.bind(site.Label)
		e.build(first, int64(i))
	}
	e.bind(shared)
	e.push(0, link, first)
	e.load(callee, lir.Imm(e.gates.ExitFunc))
	e.linked(opBl, toAddress, int32(e.gates.ExitGate))
	e.pop(0, link, link)
	e.epilogue(0)
	e.op2(opBr, 0, 0)
}
