package arm64

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"math/bits"
	"os"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/tusker-php/tusker/internal/jit/emit"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/regalloc"
)

func decode(t *testing.T, op opcode) string {
	t.Helper()
	in, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, uint32(op)))
	if err != nil {
		t.Fatalf("%#x: %v", op, err)
	}
	return strings.TrimSpace(arm64asm.GNUSyntax(in))
}

// listing links code at 0x10000 and disassembles it, up to its data.
func listing(t *testing.T, reach Reach, code ...lir.Instr) (lines []string) {
	t.Helper()
	r := &regalloc.Result{NumLabels: 2, Args: []lir.Operand{x(4), lir.Imm(0), d(4), d(5)}}
	r.Code = append([]lir.Instr{{Op: lir.OpLabel, Aux: 1}}, code...)
	var e Emitter
	size, err := e.Emit(r, reach, emit.Links{CallGate: 0x8000})
	if err != nil {
		t.Fatal(err)
	}
	out := make([]byte, size)
	for e.Link(out, 0x10000); len(out) > 0 && binary.LittleEndian.Uint32(out) != uint32(opBrk); out = out[4:] {
		lines = append(lines, decode(t, opcode(binary.LittleEndian.Uint32(out))))
	}
	return lines
}

func x(r uint8) lir.Operand { return Machine.Register(r) }
func d(r uint8) lir.Operand { return Machine.Register(d0 + r) }

func TestEveryForm(t *testing.T) {
	var got []string
	add := func(in lir.Instr) {
		near, far := strings.Join(listing(t, Near, in), "; "), strings.Join(listing(t, Far, in), "; ")
		if far != near {
			near += " | " + far
		}
		got = append(got, fmt.Sprintf("%v %v, %v, %v: %s", in.Op, in.Dst, in.A, in.B, near))
	}
	m := lir.Mem(x(2), 8)
	for op := lir.Add; op <= lir.URem; op++ {
		add(lir.Instr{Op: op, Dst: x(1), A: x(2), B: x(3)})
		if op <= lir.Rol {
			add(lir.Instr{Op: op, Dst: x(1), A: x(2), B: lir.Imm(3)})
		}
		if op <= lir.Mul {
			add(lir.Instr{Op: lir.OpChecked, Aux: int32(op), Dst: x(1), A: x(1), B: lir.Imm(-0x5000), Label: 1, Live: 2})
		}
	}
	for _, op := range []lir.Op{lir.Neg, lir.Not, lir.Clz, lir.Ctz, lir.OpAddress, lir.OpExtend, lir.OpSwitch, lir.OpTailJump, lir.OpCallGo} {
		in := lir.Instr{Op: op, Dst: x(1), A: x(2), Aux: 1}
		if op == lir.OpCallGo {
			in.Live = 0x38 | 7<<d0
		}
		add(in)
	}
	for op := lir.FAdd; op <= lir.FTrunc; op++ {
		in := lir.Instr{Op: op, Dst: d(1), A: d(2)}
		if op <= lir.FDiv {
			in.B = d(3)
		}
		add(in)
	}
	for _, src := range []lir.Operand{
		m, m.U8(), m.I8(), m.U16(), m.I16(), m.U32(), m.I32(), m.Offset(-9), m.Offset(0x12340), m.Offset(0x1234561), lir.Abs(0x60001238),
		lir.MemIndex(x(2), x(3), 8, 0), lir.MemIndex(x(2), x(3), 4, 16), lir.Imm(-2), lir.Imm(0x10002), lir.Imm(0x123456789a), lir.Float(-2.5), d(2),
	} {
		add(lir.Instr{Op: lir.OpMove, Dst: x(1), A: src})
		add(lir.Instr{Op: lir.OpMove, Dst: d(1), A: src})
		if src.IsMem() && !src.Signed() {
			add(lir.Instr{Op: lir.OpMove, Dst: src, A: x(1)})
		}
	}
	for c := lir.Eq; c <= lir.FOrdered; c++ {
		if c.IsFloat() {
			add(lir.Instr{Op: lir.OpBranch, Cond: c, A: d(1), B: d(2), Label: 1})
			continue
		}
		add(lir.Instr{Op: lir.OpBranch, Cond: c, A: x(1), B: lir.Imm(c / lir.TestZero * 4), Label: 1})
		add(lir.Instr{Op: lir.OpSet, Cond: c | lir.W32, Dst: x(3), A: x(1), B: x(2)})
	}
	for _, in := range []lir.Instr{
		{Op: lir.OpExtend, Dst: x(1), A: x(2), Aux: -2},
		{Op: lir.OpIntToFloat, Dst: m, A: x(2)},
		{Op: lir.OpFloatToInt, Dst: x(1), A: d(2), Label: 1},
		{Op: lir.OpSelect, Cond: lir.FLt, Dst: x(1), A: d(2), B: lir.Float(0), Args: lir.Span{Len: 2}},
		{Op: lir.OpSelect, Dst: d(1), A: x(2), B: lir.Imm(-1), Args: lir.Span{Start: 2, Len: 2}},
		{Op: lir.OpUpdateBranch, Aux: int32(lir.Sub), Dst: m.U32(), A: m.U32(), B: lir.Imm(1), Label: 1},
		{Op: lir.OpCopy16, Dst: m, A: m.Offset(24)},
		{Op: lir.OpCall, A: m, Aux: 0x1010},
		{Op: lir.OpPoll, Label: 1},
		{Op: lir.OpCheckStack, Label: 1},
		{Op: lir.OpReturn},
	} {
		add(in)
	}
	compareWithFile(t, "testdata/forms.txt", got)
}

func TestEveryBitmask(t *testing.T) {
	for size := 2; size <= 64; size *= 2 {
		for i := range (size - 1) * size {
			v := uint64(1)<<(1+i/size) - 1
			for n := size; n < 64; n *= 2 {
				v |= v << n
			}
			v = bits.RotateLeft64(v, i%size)
			form, ok := immediateForm(opEor, int64(v))
			if want := fmt.Sprintf("eor x1, x2, #%#x", v); !ok || decode(t, form.with(1, 2, 0)) != want {
				t.Fatalf("%s is %#x", want, form)
			}
		}
	}
	for _, v := range []uint64{0, 5, 0x1_0000_0003, math.MaxUint64} {
		if _, ok := bitmask(v); ok {
			t.Errorf("%#x is no bitmask", v)
		}
	}
}

func TestReachGrowsWithTheCode(t *testing.T) {
	for n, want := range map[int]string{100: "tbz", 10_000: "b.eq", 270_000: "b"} {
		code := make([]lir.Instr, n+1)
		for i := range n {
			code[i] = lir.Instr{Op: lir.OpMove, Dst: x(1), A: x(2)}
		}
		code[n] = lir.Instr{Op: lir.OpBranch, Cond: lir.TestZero, A: x(1), B: lir.Imm(4), Label: 1}
		var e Emitter
		if _, err := e.Emit(&regalloc.Result{Code: append([]lir.Instr{{Op: lir.OpLabel, Aux: 1}}, code...), NumLabels: 2}, Near, emit.Links{}); err != nil {
			t.Fatal(err)
		}
		last := len(e.code) - 1
		if got := decode(t, e.code[last]); !strings.HasPrefix(got, want+" ") || !strings.HasSuffix(got, fmt.Sprintf("%#x", uint64(-4*last))) {
			t.Errorf("over %d instructions: %s", n, got)
		}
	}
}

var update = flag.Bool("update", false, "rewrite the expected listing")

func compareWithFile(t *testing.T, path string, got []string) {
	text := strings.Join(got, "\n") + "\n"
	if *update {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(want), "\r", "") != text {
		t.Errorf("the listing differs from %s (%v):\n%s", path, err, text)
	}
}
