//go:build linux && (amd64 || arm64)

package backend

import (
	"bytes"
	"io"
	"iter"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
)

// These tests pin the facts about Go's runtime that the gate relies on.

// caller compiles code that returns FP plus the sum of fn(0) to fn(n-1).
func caller(t testing.TB, n int, fn func(uint64) uint64) uintptr {
	t.Cleanup(func() { runtime.KeepAlive(fn) })
	return compileBody(t, Full, func(b *lir.Builder) {
		i, sum := b.Load(lir.Imm(0)), b.Load(lir.Imm(0))
		top := b.Here()
		b.Update(lir.Add, sum, b.CallGo(lir.Imm(native.FuncValue(fn)), i).Int())
		b.Update(lir.Add, i, lir.Imm(1))
		b.Branch(lir.Lt, i, lir.Imm(n), top)
		b.Return(b.Add(sum, lir.FP))
	}).Entry
}

func expectEnter(t testing.TB, ctx *native.Context, code, fp uintptr, want uint64) {
	t.Helper()
	before := ctx.State()
	if got, _ := native.Enter(ctx, code, fp); got != want {
		t.Errorf("got %d, want %d", got, want)
	}
	if ctx.State() != before {
		t.Error("the native stack did not return to where it was")
	}
}

//go:noinline
func descend(depth uint64) uint64 {
	var pad [64]uint64
	if pad[depth%64] = 1; depth == 0 {
		return 0
	}
	return descend(depth-1) + pad[depth%64]
}

func TestGoStackMayGrowAndShrinkDuringACall(t *testing.T) {
	ctx := newContext(t)
	code := caller(t, 8, func(i uint64) uint64 {
		n := descend(i % 2 * 5000)
		runtime.GC()
		return n
	})
	local := new(int) // it lives on the stack that moves
	*local = 42
	expectEnter(t, ctx, code, 7, 20007)
	if *local != 42 {
		t.Error("a local changed")
	}
}

func TestEnterNests(t *testing.T) {
	ctx, depth := newContext(t), 0
	var code uintptr
	code = caller(t, 2, func(i uint64) uint64 {
		if depth == 3000 {
			runtime.GC()
		}
		if i == 1 || depth == 3000 {
			return 0
		}
		depth++
		r, _ := native.Enter(ctx, code, 1)
		depth--
		return r
	})
	expectEnter(t, ctx, code, 1, 3001)
}

func TestGoSeesZeroInX15(t *testing.T) {
	fn := func() uint64 {
		var words [8]uint64 // cleared with X15
		return sumWords(&words)
	}
	code := compileBody(t, Quick, func(b *lir.Builder) {
		b.Copy16(lir.Mem(lir.FP, 16), lir.Mem(lir.FP, 0))
		b.Return(b.CallGo(lir.Imm(native.FuncValue(fn))).Int())
	})
	data := newData(t, 4)
	native.Words(data, 1)[0] = 99
	expectEnter(t, newContext(t), code.Entry, data, 0)
}

//go:noinline
func sumWords(words *[8]uint64) (sum uint64) {
	for _, w := range words {
		sum += w
	}
	return sum
}

func TestCalleeMaySpillAllItsArguments(t *testing.T) {
	type machine struct {
		native.Context
		bias float64
	}
	fn := func(m *machine, a, b, c, d, e int64, x, y float64) float64 {
		descend(3000)
		return m.bias + float64(a+b+c+d+e) + x*y
	}
	m := &machine{bias: 0.5}
	m.Restore(newContext(t).State())
	code := compileBody(t, Quick, func(b *lir.Builder) {
		r := b.CallGo(lir.Imm(native.FuncValue(fn)), lir.Ctx, lir.Imm(1), lir.Imm(2), lir.Float(1.5), lir.Imm(3), lir.Imm(4), lir.FP, lir.Float(3))
		b.Return(b.FloatToInt(r.Float(), 0))
	})
	var wg sync.WaitGroup
	wg.Go(func() { expectEnter(t, &m.Context, code.Entry, 5, 20) })
	wg.Wait()
}

func TestPanicUnwindsThroughMachineCode(t *testing.T) {
	ctx, stack := newContext(t), ""
	inner := caller(t, 1, func(uint64) uint64 { panic("fatal") })
	outer := caller(t, 3, func(uint64) (caught uint64) {
		saved := ctx.State()
		defer func() {
			ctx.Restore(saved)
			if stack = string(debug.Stack()); recover() == "fatal" {
				caught = 1
			}
		}()
		native.Enter(ctx, inner, 0)
		return 0
	})
	expectEnter(t, ctx, outer, 10, 13)
	if strings.Count(stack, "native.enter(") != 2 || !strings.Contains(stack, "testing.tRunner") {
		t.Errorf("the traceback is incomplete:\n%s", stack)
	}
}

func TestCoroutinesSwitchNativeStacks(t *testing.T) {
	ctx := newContext(t)
	var yield func(uint64) bool
	producer := caller(t, 100, func(i uint64) uint64 {
		mine := ctx.State()
		yield(i)
		ctx.Restore(mine)
		return descend(10 * i)
	})
	fiberStack := newContext(t).State()
	next, stop := iter.Pull(func(y func(uint64) bool) {
		yield = y
		ctx.Restore(fiberStack)
		expectEnter(t, ctx, producer, 1, 49501)
	})
	defer stop()
	consumer := caller(t, 101, func(i uint64) uint64 {
		defer ctx.Restore(ctx.State())
		if i%25 == 0 {
			runtime.GC()
		}
		v, _ := next()
		return v
	})
	expectEnter(t, ctx, consumer, 2, 4952)
}

func TestProfilerAndTracerMayInterruptAnywhere(t *testing.T) {
	var profile bytes.Buffer
	if pprof.StartCPUProfile(&profile) == nil {
		defer pprof.StopCPUProfile()
	}
	if trace.Start(io.Discard) == nil {
		defer trace.Stop()
	}
	ctx := newContext(t)
	leaf := caller(t, 2, func(i uint64) uint64 { return i })
	code := caller(t, 100_000, func(i uint64) uint64 {
		if i%20_000 == 0 {
			runtime.Gosched()
		}
		r, _ := native.Enter(ctx, leaf, 0)
		return r
	})
	for start := time.Now(); time.Since(start) < 500*time.Millisecond; {
		expectEnter(t, ctx, code, 0, 100_000)
	}
}

// spinner compiles an endless loop that calls poll when a poll branches, until that returns true.
func spinner(t *testing.T, poll func() bool) uintptr {
	t.Cleanup(func() { runtime.KeepAlive(poll) })
	return compileBody(t, Full, func(b *lir.Builder) {
		top, slow := b.Here(), b.NewLabel()
		b.Move(lir.Mem(lir.FP, 0), lir.Imm(1))
		b.Poll(slow)
		b.Jump(top)
		b.Cold(func() {
			b.Bind(slow)
			b.Branch(lir.Eq, b.CallGo(lir.Imm(native.FuncValue(poll))).Byte(), lir.Imm(0), top)
			b.Return(lir.Imm(5))
		})
	}).Entry
}

func TestPollYieldsToTheCollectorAndSeesInterrupts(t *testing.T) {
	ctx, started := newContext(t), newData(t, 1)
	var polls atomic.Int64
	code := spinner(t, func() bool {
		polls.Add(int64(descend(1)))
		return ctx.Interrupt.Load() < 0
	})
	var wg sync.WaitGroup
	wg.Go(func() { expectEnter(t, ctx, code, started, 5) })
	for atomic.LoadUint64(&native.Words(started, 1)[0]) == 0 {
		runtime.Gosched()
	}
	for range 5 {
		runtime.GC() // never returns unless the loop yields
	}
	if polls.Load() == 0 {
		t.Error("the loop never saw the stack guard")
	}
	ctx.Interrupt.Store(-1)
	wg.Wait()
}

func TestCodeIsAddedAndFreedWhileOtherCodeRuns(t *testing.T) {
	var wg sync.WaitGroup
	for worker := range uint64(4) {
		ctx := newContext(t)
		wg.Go(func() {
			for i := range uint64(2000) {
				b := lir.NewBuilder("constant", lir.Normal)
				b.Return(lir.Imm(i*4 + worker))
				code, err := Compile(b.Func(), Mode(i%2))
				b.Release()
				if err != nil {
					t.Error(err)
					return
				}
				expectEnter(t, ctx, code.Entry, 0, i*4+worker)
				code.Free()
			}
		})
	}
	wg.Wait()
}
