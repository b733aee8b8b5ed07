package regalloc_test

import (
	"slices"
	"testing"

	"github.com/tusker-php/tusker/internal/jit/amd64"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/regalloc"
)

// The backend package tests that allocated code is right; these test that it is good.

var helper = lir.Imm(0x1000)

func allocate(t *testing.T, c lir.Convention, body func(*lir.Builder)) *regalloc.Result {
	t.Helper()
	b := lir.NewBuilder("test", c)
	body(b)
	r, err := new(regalloc.Allocator).Full(b.Func(), &amd64.Machine)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(&lir.Func{Code: r.Code, Args: r.Args})
		}
	})
	return r
}

func isSlot(o lir.Operand) bool { return o.Base() == lir.FirstMachine+lir.Reg(amd64.Machine.SP) }

// innerLoop lists the operations from the aligned label to the branch back to it.
func innerLoop(t *testing.T, r *regalloc.Result) (ops []lir.Op) {
	t.Helper()
	code := r.Code[1+slices.IndexFunc(r.Code, func(in lir.Instr) bool { return in.Op == lir.OpAlign }):]
	for _, in := range code {
		if isSlot(in.Dst) || isSlot(in.A) || isSlot(in.B) {
			t.Errorf("%v in the inner loop uses a slot", in.Op)
		}
		if in.Op != lir.OpLabel && in.Op != lir.OpJump {
			ops = append(ops, in.Op)
		}
		if in.Label == lir.Label(code[0].Aux) {
			break
		}
	}
	return ops
}

func loadMany(b *lir.Builder, n int) (regs []lir.Operand) {
	for i := range n {
		regs = append(regs, b.Load(lir.Mem(lir.FP, 8*i)))
	}
	return regs
}

func TestInnerLoopHasOnlyItsOwnWork(t *testing.T) {
	r := allocate(t, lir.Normal, func(b *lir.Builder) {
		outside := loadMany(b, 30)
		b.CallGo(helper)
		i, sum, done, slow := b.Load(lir.Imm(0)), b.Load(lir.Imm(0)), b.NewLabel(), b.NewLabel()
		top := b.Here()
		b.Branch(lir.Ge, i, outside[20], done)
		exit := b.Exit(0, append([]lir.Operand{i, sum}, outside...))
		nextSum := b.AddOverflow(sum, lir.MemIndex(outside[25], i, 8, 0), exit)
		b.Poll(slow)
		polled := b.Here()
		b.Cold(func() {
			b.Bind(slow)
			b.CallGo(helper, outside[3])
			b.Jump(polled)
		})
		b.ParallelMove([]lir.Operand{i, sum}, []lir.Operand{b.Add(i, lir.Imm(1)), nextSum})
		b.Jump(top)
		b.Bind(done)
		b.Return(sum)
	})
	if got, want := innerLoop(t, r), []lir.Op{lir.OpChecked, lir.OpPoll, lir.Add, lir.OpBranch}; !slices.Equal(got, want) {
		t.Errorf("the loop is %v, want %v", got, want)
	}
}

func TestInvariantIsStoredOnceBeforeItsLoops(t *testing.T) {
	r := allocate(t, lir.Normal, func(b *lir.Builder) {
		n := b.Load(lir.Mem(lir.FP, 0))
		outer := b.Here()
		i := b.Load(n)
		b.UpdateBranch(lir.Sub, i, n, lir.Ge, b.Here())
		b.Branch(lir.Ne, b.CallGo(helper).Int(), n, outer)
		b.Return()
	})
	inLoop := false
	for _, in := range r.Code {
		if inLoop = inLoop || in.Op == lir.OpLabel; inLoop && isSlot(in.Dst) {
			t.Error("the loop stores to a slot")
		}
	}
}

func TestDeadCodeIsDropped(t *testing.T) {
	r := allocate(t, lir.Normal, func(b *lir.Builder) {
		unused := b.Load(lir.Imm(0))
		top := b.Here()
		b.Move(unused, b.Mul(unused, lir.Mem(lir.FP, 0)))
		b.Poll(top)
		b.Return()
	})
	if got := innerLoop(t, r); !slices.Equal(got, []lir.Op{lir.OpPoll}) {
		t.Errorf("the loop is %v", got)
	}
}

func TestStubSavesNothingOnItsFastPath(t *testing.T) {
	r := allocate(t, lir.Stub, func(b *lir.Builder) {
		p, slow := b.Param(), b.NewLabel()
		b.UpdateBranch(lir.Sub, lir.Mem(p, 0).U32(), lir.Imm(1), lir.Eq, slow)
		b.Return(b.Add(lir.Mem(p, 8), lir.Mem(p, 16)))
		b.Cold(func() {
			b.Bind(slow)
			b.CallGo(helper, loadMany(b, 6)...)
			b.Return(p)
		})
	})
	if r.Saved != 0 || r.FrameSize != 0 || r.ColdSaved == 0 {
		t.Errorf("saves %b, and %b when cold, with a frame of %d", r.Saved, r.ColdSaved, r.FrameSize)
	}
}

func TestSlotsAreShared(t *testing.T) {
	r := allocate(t, lir.Normal, func(b *lir.Builder) {
		for range 1000 {
			x := b.Load(lir.Mem(lir.FP, 0))
			b.CallGo(helper)
			b.Move(lir.Mem(lir.FP, 8), x)
		}
		b.Return()
	})
	if r.FrameSize != 8 {
		t.Errorf("the frame has %d bytes", r.FrameSize)
	}
}
