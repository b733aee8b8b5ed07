//go:build linux && (amd64 || arm64)

package backend

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
)

// These tests check what the builder rewrites, which the evaluator never sees.

// A form presents the word at a place, which holds v, as an operand with some value.
type form func(b *lir.Builder, place lir.Operand, v int64) (lir.Operand, uint64)

func intForms() []form {
	forms := []form{
		func(_ *lir.Builder, _ lir.Operand, v int64) (lir.Operand, uint64) { return lir.Imm(v), uint64(v) },
		func(b *lir.Builder, place lir.Operand, v int64) (lir.Operand, uint64) {
			return b.Load(place), uint64(v)
		},
	}
	for _, width := range widths[1:] {
		forms = append(forms, func(_ *lir.Builder, place lir.Operand, v int64) (lir.Operand, uint64) {
			o := width(place)
			return o, extend(uint64(v), o.Size(), o.Signed())
		})
	}
	return forms
}

// A batch is a function that computes many results, each with an expected value.
type batch struct {
	b    *lir.Builder
	want []uint64
	what []func() string
}

const batchWords = 1 << 13

func (bt *batch) expect(result lir.Operand, want uint64, what func() string) {
	bt.b.Move(lir.Mem(lir.FP, 8*len(bt.want)), result)
	bt.want, bt.what = append(bt.want, want), append(bt.what, what)
}

func runBatch(t *testing.T, ctx *native.Context, results uintptr, fill func(*batch)) {
	t.Helper()
	bt := &batch{b: lir.NewBuilder("batch", lir.Normal)}
	defer bt.b.Release()
	fill(bt)
	bt.b.Return()
	for i, features := range featureSets() {
		code, err := compile(bt.b.Func(), Mode(i), nil, features)
		if err != nil {
			t.Fatal(err)
		}
		native.Enter(ctx, code.Entry, results)
		code.Free()
		for k, got := range native.Words(results, len(bt.want)) {
			if got != bt.want[k] {
				t.Fatalf("%s = %#x, want %#x, with %+v", bt.what[k](), got, bt.want[k], features)
			}
		}
	}
}

func TestIntOperationsInEveryForm(t *testing.T) {
	ctx, results, inputs := newContext(t), newData(t, batchWords), newData(t, 2)
	r, forms := rand.New(rand.NewPCG(1, 2)), intForms()
	for round := range 3 * len(edgeInts) {
		v, w := edgeInts[r.IntN(len(edgeInts))], edgeInts[round/3]
		if round%3 == 0 {
			v = w
		}
		copy(native.Words(inputs, 2), []uint64{uint64(v), uint64(w)})
		runBatch(t, ctx, results, func(bt *batch) {
			for i := range len(forms) * len(forms) {
				x, a := forms[i/len(forms)](bt.b, lir.Abs(inputs), v)
				y, c := forms[i%len(forms)](bt.b, lir.Abs(inputs+8), w)
				expectIntOperations(bt, x, y, a, c)
			}
		})
	}
}

func expectIntOperations(bt *batch, x, y lir.Operand, a, c uint64) {
	what := func(op any) func() string {
		return func() string { return fmt.Sprintf("%v %v (%#x), %v (%#x)", op, x, a, y, c) }
	}
	for op := lir.Add; op <= lir.URem; op++ {
		if op < lir.Div || c != 0 && (a != 1<<63 || c != math.MaxUint64) {
			bt.expect(bt.b.Binary(op, x, y), applyInt(op, a, c), what(op))
		}
	}
	for cond := lir.Eq; cond <= lir.TestNonZero; cond++ {
		bt.expect(bt.b.Set(cond, x, y), boolWord(holds(cond, a, c)), what(cond))
		bt.expect(bt.b.Set(cond|lir.W32, x, y), boolWord(holds(cond|lir.W32, a, c)), what(cond|lir.W32))
	}
	bt.expect(bt.b.Select(lir.Lt, x, y, x, y), uint64(min(int64(a), int64(c))), what("min"))
}

func TestDivisionByConstants(t *testing.T) {
	ctx, results := newContext(t), newData(t, batchWords)
	r := rand.New(rand.NewPCG(3, 4))
	for round := range 40 {
		runBatch(t, ctx, results, func(bt *batch) {
			for i := range 100 {
				c := []uint64{uint64(round*25 + i/4 + 1), r.Uint64()>>r.IntN(64) | 1, -(r.Uint64()>>r.IntN(64) | 2), 1<<r.IntN(64) + 1}[i%4]
				top, signedTop := math.MaxUint64/c*c, math.MaxInt64/c*c
				for _, a := range []uint64{0, c - 1, c, -c, top, top - 1, signedTop, signedTop - 1, 1 - signedTop, 1<<63 - 1, 1 << 63, math.MaxUint64, r.Uint64()} {
					for op := lir.Div; op <= lir.URem; op++ {
						bt.expect(bt.b.Binary(op, lir.Imm(a), lir.Imm(c)), applyInt(op, a, c), func() string { return fmt.Sprintf("%v %#x, %#x", op, a, c) })
					}
				}
			}
		})
	}
}

func TestFloatConditionsAreExactForNaN(t *testing.T) {
	ctx, results := newContext(t), newData(t, batchWords)
	for _, f := range edgeFloats {
		runBatch(t, ctx, results, func(bt *batch) {
			for i := range 4 * len(edgeFloats) {
				b, g := bt.b, edgeFloats[i/4]
				x, y := lir.Float(f), lir.Float(g)
				if i&1 != 0 {
					x = b.Load(x)
				}
				if i&2 != 0 {
					y = b.Load(y)
				}
				for c := lir.FEq; c <= lir.FOrdered; c++ {
					want := boolWord(holds(c, math.Float64bits(f), math.Float64bits(g)))
					what := func() string { return fmt.Sprint(c, " ", f, g) }
					bt.expect(b.Set(c, x, y), want, what)
					taken, done := b.Load(lir.Imm(1)), b.NewLabel()
					b.Branch(c, x, y, done)
					b.Move(taken, lir.Imm(0))
					b.Bind(done)
					bt.expect(taken, want, what)
				}
			}
		})
	}
}
