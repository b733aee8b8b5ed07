package amd64

import (
	"math"

	"github.com/tusker-php/tusker/internal/jit/emit"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
)

const (
	digitCall = 2
	digitJump = 4
	opCallRel = 0xe8
	opJumpRel = 0xe9
	opRet     = 0xc3
)

func (e *Emitter) control(in *lir.Instr) {
	switch in.Op {
	case lir.OpPoll:
		e.load(scratch, at(r14, native.GuardOffset))
		e.alu(aluOr, 8, operand(scratch), at(r15, native.InterruptOffset))
		e.jump(ccS, in.Label)
	case lir.OpCheckStack:
		e.alu(aluCmp, 8, operand(rsp), at(r15, native.StackLimitOffset))
		e.jump(ccB, in.Label)
	case lir.OpSwitch:
		t := emit.Table{Label: e.newLabel(), Targets: in.Args}
		e.tables = append(e.tables, t)
		e.digit(opIncDec, digitJump, lir.AtLabel(t.Label).WithRegs(0, id(e.inReg(in.A))).WithShift(3))
	case lir.OpReturn:
		e.passArgs(in)
		e.epilogue(in)
		e.put8(opRet)
	case lir.OpTailJump:
		target := e.holdTarget(in)
		e.passArgs(in)
		e.epilogue(in)
		e.transfer(opJumpRel, digitJump, target)
	case lir.OpTrap:
		e.put(0x0b0f, 2) // ud2
	case lir.OpPrologue:
		e.save(e.r.Saved)
		e.adjustStack(aluSub, e.r.FrameSize)
	case lir.OpShuffle:
		e.moves.AddPairs(in.Args.Of(e.r.Args))
		e.moves.Emit(e)
	case lir.OpEnterCold:
		e.save(e.r.ColdSaved)
	case lir.OpLeaveCold:
		e.restore(e.r.ColdSaved)
	case lir.OpAlign:
		e.align(native.CodeAlign)
	}
}

func (e *Emitter) epilogue(in *lir.Instr) {
	if in.Depth > 0 {
		e.restore(e.r.ColdSaved)
	}
	e.adjustStack(aluAdd, e.r.FrameSize)
	e.restore(e.r.Saved)
}

func (e *Emitter) passArgs(in *lir.Instr) {
	e.moves.AddArgs(&Machine, in.Args.Of(e.r.Args))
	e.moves.Emit(e)
}

// holdTarget returns in's target in a form that survives the passing of arguments, a
// change of FP and the epilogue.
func (e *Emitter) holdTarget(in *lir.Instr) lir.Operand {
	target := in.A
	if target == lir.Self || target.IsImm() && uint64(target.Value()) <= math.MaxInt32 {
		return target
	}
	if !isFull(target) || emit.RegsOf(target)&emit.ChangedBefore(in, &Machine, e.r) != 0 {
		e.load(scratch, target)
		return operand(scratch)
	}
	return target
}

// transfer calls or jumps to a target that holdTarget returned.
func (e *Emitter) transfer(direct byte, digit reg, target lir.Operand) {
	if target == lir.Self || target.IsImm() {
		e.put8(direct)
		e.relative(target.Value())
	} else {
		e.digit(opIncDec, digit, target)
	}
}

func (e *Emitter) call(in *lir.Instr) {
	e.save(in.Live)
	if in.Op == lir.OpCallGo {
		fn := in.A
		if fn.IsMem() && emit.RegsOf(fn)&Machine.Ints != 0 {
			fn = operand(e.inReg(fn))
		}
		e.moves.Add(operand(rdx), fn)
		e.passArgs(in)
		e.transfer(opCallRel, digitCall, lir.Imm(e.links.CallGate))
	} else {
		target := e.holdTarget(in)
		e.passArgs(in)
		e.moveFP(aluAdd, in.Aux)
		e.transfer(opCallRel, digitCall, target)
		e.moveFP(aluSub, in.Aux)
	}
	e.moves.AddResults(&Machine, in)
	e.moves.Emit(e)
	e.restore(in.Live)
}

func (e *Emitter) moveFP(alu reg, n int32) {
	if n != 0 {
		e.aluImm(alu, 8, operand(rbp), int64(n))
	}
}

// emitExits emits, for each site, a push of its index and a jump to shared code. That
// is repeated often enough for the jumps to be short.
func (e *Emitter) emitExits() {
	const group = 16
	var shared, relay lir.Label
	for i, site := range e.r.Exits {
		e.reserve(instrRoom)
		if i%group == 0 {
			relay = e.newLabel()
		}
		e.bind(site.Label)
		if fits8(int64(i)) {
			e.put(0x6a|uint64(i)<<8, 2)
		} else {
			e.put(0x68|uint64(i)<<8, 5)
		}
		if i%group != group-1 && i != len(e.r.Exits)-1 {
			e.jump(ccAlways, relay)
			continue
		}
		e.bind(relay)
		if shared != 0 {
			e.jump(ccAlways, shared)
			continue
		}
		shared = relay
		e.loadImm(scratch, int64(e.links.ExitFunc))
		e.transfer(opCallRel, digitCall, lir.Imm(e.links.ExitGate))
		e.adjustStack(aluAdd, 8+e.r.FrameSize)
		e.transfer(opJumpRel, digitJump, operand(rax))
	}
}
