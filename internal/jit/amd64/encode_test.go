package amd64

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"github.com/tusker-php/tusker/internal/jit/emit"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/regalloc"
)

func decode(t *testing.T, code []byte) (list []x86asm.Inst) {
	t.Helper()
	for len(code) > 0 {
		in, err := x86asm.Decode(code, 64)
		if err != nil {
			t.Fatalf("% x: %v", code, err)
		}
		list, code = append(list, in), code[in.Len:]
	}
	return list
}

func decodeOne(t *testing.T, emit func(*Emitter)) x86asm.Inst {
	t.Helper()
	e := &Emitter{assembler: assembler{buf: make([]byte, 32)}}
	emit(e)
	list := decode(t, e.buf[:e.n])
	if len(list) != 1 {
		t.Fatalf("% x is %v", e.buf[:e.n], list)
	}
	return list[0]
}

func TestEveryAddressAndRegister(t *testing.T) {
	const absent = 16
	name := func(r reg) (lir.Reg, x86asm.Reg) {
		if r == absent {
			return 0, 0
		}
		return id(r), x86asm.RAX + x86asm.Reg(r)
	}
	n := 0
	for base := range reg(17) {
		for index := range reg(17) {
			for _, disp := range []int32{0, 1, -128, 127, 128, -129, 0x12345678} {
				if n++; index == rsp {
					continue
				}
				r, v, shift := reg(n%16), reg(n%13), uint(n%4)
				b, wantBase := name(base)
				i, wantIndex := name(index)
				m := lir.Abs(uintptr(disp)).WithRegs(b, i).WithShift(shift)
				check := func(in x86asm.Inst, op x86asm.Op, regs ...x86asm.Arg) {
					got, _ := in.Args[len(regs)].(x86asm.Mem)
					if in.Op != op || !slices.Equal(in.Args[:len(regs)], regs) || got.Base != wantBase || got.Index != wantIndex ||
						int32(got.Disp) != disp || i != 0 && got.Scale != 1<<shift {
						t.Fatalf("%v %v, %v is encoded as %v", op, regs, m, in)
					}
				}
				gpr, xmm := x86asm.RAX+x86asm.Reg(r), x86asm.X0+x86asm.Reg(r)
				check(decodeOne(t, func(e *Emitter) { e.load(r, m) }), x86asm.MOV, gpr)
				check(decodeOne(t, func(e *Emitter) { e.load(r, m.I8()) }), x86asm.MOVSX, gpr)
				check(decodeOne(t, func(e *Emitter) { e.op(opSqrtsd, xmm0+r, m) }), x86asm.SQRTSD, xmm)
				check(decodeOne(t, func(e *Emitter) { e.vex(opSqrtsd, xmm0+r, xmm0+v, m) }), x86asm.VSQRTSD, xmm, x86asm.X0+x86asm.Reg(v))
			}
		}
	}
}

func listing(t *testing.T, features Features, code ...lir.Instr) string {
	t.Helper()
	var e Emitter
	size, err := e.Emit(&regalloc.Result{Code: code, NumLabels: 2}, features, emit.Links{})
	if err != nil {
		t.Fatal(err)
	}
	out := make([]byte, size)
	e.Link(out, 0)
	var lines []string
	for _, in := range decode(t, out) {
		lines = append(lines, strings.NewReplacer("qword ", "", "ptr ", "").Replace(x86asm.IntelSyntax(in, 0, nil)))
	}
	return strings.Join(lines, "; ")
}

func TestTheBestFormIsChosen(t *testing.T) {
	a, c, si, m := operand(rax), operand(rcx), operand(rsi), at(rbp, 8)
	x0, x1, x9, no := operand(xmm0), operand(xmm0+1), operand(xmm0+9), lir.Operand{}
	op := func(op lir.Op, dst, x, y lir.Operand) lir.Instr { return lir.Instr{Op: op, Dst: dst, A: x, B: y} }
	branch := func(c lir.Cond, x, y lir.Operand) lir.Instr {
		return lir.Instr{Op: lir.OpBranch, Cond: c, A: x, B: y, Label: 1}
	}
	for _, test := range []struct {
		in          lir.Instr
		want, plain string
	}{
		{op(lir.OpMove, a, lir.Imm(0), no), "xor eax, eax", ""},
		{op(lir.OpMove, a, lir.Imm(1<<30), no), "mov eax, 0x40000000", ""},
		{op(lir.OpMove, m.U8(), si, no), "mov byte [rbp+0x8], sil", ""},
		{op(lir.OpMove, m.U16(), lir.Imm(7), no), "mov word [rbp+0x8], 0x7", ""},
		{op(lir.OpMove, a, m.I32(), no), "movsxd rax, dword [rbp+0x8]", ""},
		{op(lir.OpMove, x9, a, no), "vmovq xmm9, rax", "movq xmm9, rax"},
		{op(lir.Add, m.U32(), m.U32(), lir.Imm(1)), "inc dword [rbp+0x8]", ""},
		{op(lir.Or, m.U8(), m.U8(), lir.Imm(4)), "or byte [rbp+0x8], 0x4", ""},
		{op(lir.Add, a, c, si), "lea rax, [rcx+rsi]", ""},
		{op(lir.Add, a, m, a), "add rax, [rbp+0x8]", ""},
		{op(lir.Sub, a, c, lir.Imm(3)), "lea rax, [rcx-0x3]", ""},
		{op(lir.Mul, a, c, lir.Imm(9)), "lea rax, [rcx+8*rcx]", ""},
		{op(lir.Mul, a, m, lir.Imm(1000)), "imul rax, [rbp+0x8], 0x3e8", ""},
		{op(lir.And, a, si, lir.Imm(255)), "movzx eax, sil", ""},
		{op(lir.Sar, a, si, c), "sarx rax, rsi, rcx", "mov r11, rsi; sar r11, cl; mov rax, r11"},
		{op(lir.Rol, a, si, lir.Imm(5)), "rorx rax, rsi, 0x3b", "mov rax, rsi; rol rax, 0x5"},
		{op(lir.Ctz, a, si, no), "tzcnt rax, rsi", "bsf rax, rsi; jnz .+0x5; mov eax, 0x40"},
		{op(lir.Rem, operand(rdx), a, si), "cqo; idiv rsi", ""},
		{op(lir.FSub, x0, x1, x9), "vsubsd xmm0, xmm1, xmm9", "movaps xmm0, xmm1; subsd xmm0, xmm9"},
		{op(lir.FFloor, x0, x0, no), "vroundsd xmm0, xmm0, xmm0, 0x9", "roundsd xmm0, xmm0, 0x9"},
		{branch(lir.Lt, m.U8(), lir.Imm(6)), "cmp byte [rbp+0x8], 0x6; jb .+0x0", ""},
		{branch(lir.Eq, a, lir.Imm(0)), "test rax, rax; jz .+0x0", ""},
		{branch(lir.Ge|lir.W32, a, m), "cmp eax, dword [rbp+0x8]; jnl .+0x0", ""},
		{branch(lir.TestZero, m, lir.Imm(0x300)), "test byte [rbp+0x9], 0x3; jz .+0x0", ""},
		{branch(lir.FNotLt, x0, x1), "vucomisd xmm1, xmm0; jbe .+0x0", "ucomisd xmm1, xmm0; jbe .+0x0"},
	} {
		end := lir.Instr{Op: lir.OpLabel, Aux: 1}
		if got := listing(t, Features{AVX: true, BMI: true}, test.in, end); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
		if got := listing(t, Features{}, test.in, end); got != test.plain && (test.plain != "" || got != test.want) {
			t.Errorf("without extensions, got %q for %q", got, test.want)
		}
	}
}

func TestJumpsAreShortExactlyWhenInReach(t *testing.T) {
	label, jump := lir.Instr{Op: lir.OpLabel, Aux: 1}, lir.Instr{Op: lir.OpJump, Label: 1}
	for n := 120; n < 135; n++ {
		filler := slices.Repeat([]lir.Instr{{Op: lir.OpReturn}}, n)
		back := n + 2
		if back > 128 {
			back += 3
		}
		if got := listing(t, Features{}, slices.Concat([]lir.Instr{jump}, filler, []lir.Instr{label})...); !strings.HasPrefix(got, fmt.Sprintf("jmp .+%#x;", n)) {
			t.Errorf("forward over %d bytes: %s", n, got[:20])
		}
		if got := listing(t, Features{}, slices.Concat([]lir.Instr{label}, filler, []lir.Instr{jump})...); !strings.HasSuffix(got, fmt.Sprintf("jmp .-%#x", back)) {
			t.Errorf("back over %d bytes: %s", n, got[len(got)-20:])
		}
	}
}
