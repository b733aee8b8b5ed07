//go:build linux && (amd64 || arm64)

package backend

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
)

func fibonacci(b *lir.Builder) {
	n, recurse := b.Param(), b.NewLabel()
	b.Branch(lir.Ge, n, lir.Imm(2), recurse)
	b.Return(n)
	b.Bind(recurse)
	first := b.Call(lir.Self, 0, b.Sub(n, lir.Imm(1))).Int()
	b.Return(b.Add(first, b.Call(lir.Self, 0, b.Sub(n, lir.Imm(2))).Int()))
}

func TestFunctionCallsItself(t *testing.T) {
	fib := compileBody(t, Full, fibonacci)
	main := compileBody(t, Quick, func(b *lir.Builder) { b.TailJump(lir.Imm(fib.Entry), lir.FP) })
	expectEnter(t, newContext(t), main.Entry, 20, 6765)
}

func TestRecursiveStubPreservesItsCaller(t *testing.T) {
	triangle := mustCompile(t, build(lir.Stub, func(b *lir.Builder) {
		n, more := b.Param(), b.NewLabel()
		b.Branch(lir.Ne, n, lir.Imm(0), more)
		b.Return(n)
		b.Cold(func() {
			b.Bind(more)
			b.Return(b.Add(n, b.CallStub(lir.Self, b.Sub(n, lir.Imm(1))).Int()))
		})
	}), Full, nil)
	for _, mode := range modes {
		main := compileBody(t, mode, func(b *lir.Builder) {
			var held []lir.Operand
			for i := range 10 {
				held = append(held, b.Add(lir.FP, lir.Imm(i)))
			}
			sum := b.CallStub(lir.Imm(triangle.Entry), lir.Imm(100)).Int()
			for _, r := range held {
				b.Update(lir.Add, sum, r)
			}
			b.Return(sum)
		})
		expectEnter(t, newContext(t), main.Entry, 1000, 5050+10045)
	}
}

func TestExportedLabelsAreEntries(t *testing.T) {
	identity := native.FuncValue(func(x uint64) uint64 { return x })
	for _, mode := range modes {
		var resume, direct, private lir.Label
		code := compileBody(t, mode, func(b *lir.Builder) {
			resume, direct, private = b.NewLabel(), b.NewLabel(), b.NewLabel()
			b.Update(lir.Add, lir.FP, lir.Imm(100))
			b.Bind(resume)
			b.Bind(private)
			b.Export(resume)
			b.CallGo(lir.Imm(identity), lir.FP)
			b.TailJump(b.Address(direct), lir.Imm(3), lir.FP)
			b.Bind(direct)
			b.Return(b.Mul(b.Param(), b.Param()))
		})
		ctx := newContext(t)
		expectEnter(t, ctx, code.Entry, 1, 303)
		expectEnter(t, ctx, code.Address(resume), 1, 3)
		if code.Address(private) != 0 {
			t.Error("a label that is not exported has an address")
		}
	}
}

func TestExitHandlerMayEnterMachineCode(t *testing.T) {
	ctx := newContext(t)
	landing := compileBody(t, Quick, func(b *lir.Builder) { b.Return(lir.FP) })
	var got []uint64
	f := build(lir.Normal, func(b *lir.Builder) {
		values := []lir.Operand{lir.Imm(9), b.IntToFloat(lir.FP)}
		for i := range 30 {
			values = append(values, b.Add(lir.FP, lir.Imm(i)))
		}
		for id := range uint32(300) {
			b.Branch(lir.Eq, lir.FP, lir.Imm(id), b.Exit(id, values))
		}
		b.Return(lir.Imm(0))
	})
	code := mustCompile(t, f, Full, func(c *native.Context, fp uintptr, id uint32, values []uint64) uintptr {
		runtime.GC()
		expectEnter(t, c, landing.Entry, 77, 77)
		got = append(values, uint64(fp), uint64(id))
		return landing.Entry
	})
	for _, fp := range []uint64{1, 15, 16, 127, 128, 299} {
		expectEnter(t, ctx, code.Entry, uintptr(fp), fp)
		want := []uint64{9, math.Float64bits(float64(fp))}
		for i := range uint64(30) {
			want = append(want, fp+i)
		}
		if want = append(want, fp, fp); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestDeepRecursionMovesToFurtherStacks(t *testing.T) {
	ctx, segments := newContext(t), 0
	var code *Code
	grow := func(fp uintptr) uint64 {
		if ctx.StackRoom() >= 0 {
			t.Error("the check failed with room to spare")
		}
		segments++
		defer ctx.Restore(ctx.State())
		ctx.Restore(newContext(t).State())
		r, _ := native.Enter(ctx, code.Entry, fp)
		return r
	}
	code = compileBody(t, Quick, func(b *lir.Builder) {
		full, bottom := b.NewLabel(), b.NewLabel()
		b.CheckStack(full)
		b.Branch(lir.Eq, lir.FP, lir.Imm(0), bottom)
		b.Return(b.Add(b.Call(lir.Self, -1).Int(), lir.Imm(1)))
		b.Bind(bottom)
		b.Return(lir.FP)
		b.Cold(func() {
			b.Bind(full)
			b.Return(b.CallGo(lir.Imm(native.FuncValue(grow)), lir.FP).Int())
		})
	})
	expectEnter(t, ctx, code.Entry, 4_000_000/callBytes, 4_000_000/callBytes)
	runtime.KeepAlive(grow)
	if segments != 3 {
		t.Errorf("4 MB of return addresses took %d further stacks of 1 MiB", segments)
	}
}

func TestMisuseIsAnError(t *testing.T) {
	cases := map[string]func(b *lir.Builder){
		"falls off the end":        func(b *lir.Builder) { b.Load(lir.FP) },
		"end of a cold region":     func(b *lir.Builder) { b.Return(); b.Cold(func() { b.Here() }) },
		"not bound":                func(b *lir.Builder) { b.Jump(b.NewLabel()) },
		"bound twice":              func(b *lir.Builder) { b.Bind(b.Here()); b.Return() },
		"has no handler":           func(b *lir.Builder) { b.Jump(b.Exit(1, nil)) },
		"too many arguments":       func(b *lir.Builder) { b.Return(lir.FP, lir.FP, lir.FP) },
		"parameter must come":      func(b *lir.Builder) { b.Return(b.Load(lir.FP), b.Param()) },
		"spans a call in hot code": func(b *lir.Builder) { x := b.Load(lir.FP); b.Call(lir.Self, 0); b.Return(x) },
		"too many registers are live": func(b *lir.Builder) {
			var regs []lir.Operand
			for range 16 {
				regs = append(regs, b.Load(lir.FP))
			}
			for _, r := range regs {
				b.Move(lir.FP, r)
			}
			b.Return()
		},
	}
	for want, body := range cases {
		if _, err := Compile(build(lir.Normal, body), Quick); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestVerifyFindsWhatCompileDoesNot(t *testing.T) {
	cases := map[string]func(b *lir.Builder){
		"wrong kind or class":  func(b *lir.Builder) { b.Return(b.Add(lir.FP, b.IntToFloat(lir.FP))) },
		"is live at the entry": func(b *lir.Builder) { x := b.Load(lir.FP); b.Export(b.Here()); b.Return(x) },
		"outside its range": func(b *lir.Builder) {
			slow, done := b.NewLabel(), b.NewLabel()
			b.Cold(func() { b.Bind(slow); b.Jump(done) })
			x := b.Load(lir.FP)
			b.Poll(slow)
			b.Bind(done)
			b.Return(x)
		},
	}
	for want, body := range cases {
		if err := Verify(build(lir.Normal, body), Quick); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
