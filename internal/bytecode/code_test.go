package bytecode

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPackedCodeComesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	field := func() int32 { return int32(random.Uint32()) >> random.IntN(32) * random.Int32N(2) }
	for size := range 50 {
		code := make([]Instr, size)
		for pc := range code {
			code[pc] = Instr{Op(random.IntN(int(NumOps))), Mode(field()), Operand(field()), Operand(field()), Operand(field()), Operand(field()), field(), field(), field(), int32(pc)}
		}
		f := &Function{Line: field()}
		f.Finish(slices.Clone(code), nil)
		if f.Len() != size || !slices.Equal(f.Code(), code) {
			t.Fatalf("got %v, want %v", f.Code(), code)
		}
		if size > 0 && &f.Code()[0] != &f.Code()[0:1][0] {
			t.Fatal("the instructions moved")
		}
	}
}
