//go:build linux && (amd64 || arm64)

package backend

import (
	"fmt"
	"testing"

	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
)

func increment(x uint64) uint64 { return x + 1 }

// templates emits code in the style of a baseline compiler.
func templates(b *lir.Builder, instrs int) {
	helper, unwind := lir.Imm(native.FuncValue(increment)), b.NewLabel()
	for i := 0; b.Len() < instrs; i++ {
		x, y, z := lir.Mem(lir.FP, 16*(i%5)), lir.Mem(lir.FP, 16*(i%7)), lir.Mem(lir.FP, 16*(i%11))
		slow, done := b.NewLabel(), b.NewLabel()
		b.Branch(lir.Ne, x.Offset(8).U8(), lir.Imm(4), slow)
		object := b.Load(y)
		b.Branch(lir.Ne, lir.Mem(object, 8), lir.Abs(0x40000000), slow)
		b.Move(z, b.AddOverflow(x, lir.Mem(object, 32), slow))
		b.Move(z.Offset(8), lir.Imm(4))
		b.Update(lir.Add, lir.Mem(object, 0).U32(), lir.Imm(1))
		b.Bind(done)
		b.Cold(func() {
			b.Bind(slow)
			b.Branch(lir.Ne, b.CallGo(helper, lir.Ctx, lir.FP, lir.Imm(i)).Int(), lir.Imm(0), unwind)
			b.Jump(done)
		})
	}
	b.Bind(unwind)
	b.Return()
}

// guardedLoops emits code in the style of an optimizing compiler.
func guardedLoops(b *lir.Builder, instrs int) {
	helper := lir.Imm(native.FuncValue(increment))
	var vars [14]lir.Operand
	for i := range vars {
		vars[i] = b.Load(lir.Mem(lir.FP, 16*i))
	}
	for i := 0; b.Len() < instrs; i++ {
		counter, slow := b.Load(lir.Imm(0)), b.NewLabel()
		top := b.Here()
		for k := range 6 {
			x, skip := &vars[(i+k)%len(vars)], b.NewLabel()
			exit := b.Exit(uint32(k), vars[k:])
			b.Branch(lir.AboveEq, counter, lir.Mem(*x, 8), exit)
			element := b.Load(lir.MemIndex(*x, counter, 8, 16))
			b.Branch(lir.TestZero, element, lir.Imm(1), skip)
			b.Move(*x, b.AddOverflow(*x, b.Mul(element, vars[k]), exit))
			b.Bind(skip)
		}
		b.Poll(slow)
		polled := b.Here()
		b.Cold(func() {
			b.Bind(slow)
			b.CallGo(helper, lir.Ctx)
			b.Jump(polled)
		})
		b.Move(counter, b.Add(counter, lir.Imm(1)))
		b.Branch(lir.Lt, counter, vars[0], top)
		vars[i%len(vars)] = b.CallGo(helper, counter).Int()
	}
	b.Return(vars[0], vars[1])
}

func benchmarkCompile(t *testing.B, mode Mode, body func(*lir.Builder, int)) {
	for _, size := range []int{30, 500, 50_000} {
		t.Run(fmt.Sprint(size), func(t *testing.B) {
			instrs := 0
			for t.Loop() {
				b := lir.NewBuilder("bench", lir.Normal)
				body(b, size)
				code, err := CompileWithExits(b.Func(), mode, func(*native.Context, uintptr, uint32, []uint64) uintptr { return 0 })
				if err != nil {
					t.Fatal(err)
				}
				instrs += b.Len()
				b.Release()
				code.Free()
			}
			t.ReportMetric(float64(t.Elapsed().Nanoseconds())/float64(instrs), "ns/instr")
		})
	}
}

func BenchmarkQuick(t *testing.B) { benchmarkCompile(t, Quick, templates) }
func BenchmarkFull(t *testing.B)  { benchmarkCompile(t, Full, guardedLoops) }

func BenchmarkEnter(t *testing.B) {
	ctx, code := newContext(t), compileBody(t, Quick, func(b *lir.Builder) { b.Return(lir.FP) })
	for t.Loop() {
		native.Enter(ctx, code.Entry, 0)
	}
}

func BenchmarkCallGo(t *testing.B) { native.Enter(newContext(t), caller(t, t.N, increment), 0) }
