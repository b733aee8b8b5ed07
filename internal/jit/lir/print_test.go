package lir

import "testing"

func TestFuncPrintsInEmissionOrder(t *testing.T) {
	b := NewBuilder("example", Normal)
	defer b.Release()
	x, slow := b.Param(), b.NewLabel()
	b.Comment("check")
	b.Branch(Lt|W32, Imm(3), MemIndex(FP, x, 8, -16).U8(), slow)
	b.Cold(func() {
		b.Bind(slow)
		b.Return(b.CallGo(Abs(0x10000), Ctx, Float(1.5)).Pair())
	})
	b.Return(b.AddOverflow(Imm(1), x, b.Exit(7, []Operand{x, Imm(2)})))
	const want = `func example
  v0 = param.0
  ; check
  branch.gt32 u8[fp+v0*8-16], 3 -> L1
    L1:
      v1, v2 = callgo [0x10000], ctx, 1.5f
      return v1, v2
  v3 = checked.add v0, 1 -> exit 7 [v0 2]
  return v3
`
	if got := b.Func().String(); got != want {
		t.Errorf("got\n%s", got)
	}
	if err := b.Func().Verify(); err != nil {
		t.Error(err)
	}
}
