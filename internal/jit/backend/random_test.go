//go:build linux && (amd64 || arm64)

package backend

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
)

var (
	firstSeed = flag.Int("seed", 0, "the first seed of the random programs")
	seeds     = flag.Int("seeds", 600, "how many random programs to run")
)

const memoryWords = 48

// farMemory is on the Go heap, which a 32-bit address cannot reach.
var farMemory = make([]uint64, memoryWords)

// scramble changes every register that the compiler gives a Go function.
//
//go:noinline
func scramble(a, b, c, d, e, f, g, h, i uint64, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x float64) uint64 {
	return a + b + c + d + e + f + g + h + i + uint64(j+k+l+m+n+o+p+q+r+s+t+u+v+w+x)
}

func mixInts(a, b, c, d, e, f uint64) (uint64, uint64) {
	z := scramble(1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
	return a + 3*b + 5*c + z, d ^ 7*e + 11*f
}

func mixFloats(x float64, a uint64, y float64) float64 {
	return float64(int16(math.Float64bits(x)>>48 + 3*math.Float64bits(y)>>44 + a))
}

// A trial is a few random functions and stubs that call each other.
type trial struct {
	t        *testing.T
	g        *generator
	world    world
	features features
	links    uintptr
	codes    []*Code
	dumps    []func() string
	exits    []string
	landing  uintptr
}

func (tr *trial) callee(addr uintptr, ints, floats int) callee {
	native.Words(tr.links, 1)[0] = uint64(addr)
	tr.links += 8
	return callee{addr, tr.links - 8, ints, floats}
}

func (tr *trial) exit(id uint32, values []uint64) uint64 {
	tr.exits = append(tr.exits, fmt.Sprintf("%d %x", id, values))
	return uint64(tr.landing)
}

func (tr *trial) add(f *lir.Func, mode Mode) uintptr {
	if err := Verify(f, mode); err != nil {
		tr.t.Fatalf("%v\n%v", err, f)
	}
	code, err := compile(f, mode, func(_ *native.Context, _ uintptr, id uint32, values []uint64) uintptr {
		return uintptr(tr.exit(id, values))
	}, tr.features)
	if err != nil {
		tr.t.Fatal(err)
	}
	if _, err := disassemble(code); err != nil {
		tr.t.Fatal(describe(f, mode, code))
	}
	tr.codes, tr.dumps = append(tr.codes, code), append(tr.dumps, func() string { return describe(f, mode, code) })
	tr.world.funcs[uint64(code.Entry)] = f
	return code.Entry
}

func (tr *trial) generate(c lir.Convention, params, size int) callee {
	g, mode := tr.g, Full
	g.stub = c == lir.Stub
	if g.quick = !g.stub && g.IntN(3) == 0; g.quick && g.IntN(4) != 0 {
		mode = Quick
	}
	return tr.callee(tr.add(build(c, func(b *lir.Builder) { g.b = b; g.program(params, size) }), mode), params, 0)
}

func (tr *trial) setUp() (main uintptr) {
	g := tr.g
	g.goFuncs = []callee{tr.callee(native.FuncValue(mixInts), 6, 0), tr.callee(native.FuncValue(mixFloats), 1, 2)}
	tr.world = world{funcs: map[uint64]*lir.Func{}, exit: tr.exit, callGo: func(_ uint64, a, f []uint64) (uint64, uint64) {
		if len(f) > 0 {
			return math.Float64bits(mixFloats(toFloat(f[0]), a[0], toFloat(f[1]))), 0
		}
		return mixInts(a[0], a[1], a[2], a[3], a[4], a[5])
	}}
	tr.landing = tr.add(build(lir.Normal, func(b *lir.Builder) { b.Return(lir.FP, lir.Imm(-7)) }), Quick)
	for range g.IntN(3) {
		g.stubs = append(g.stubs, tr.generate(lir.Stub, g.IntN(lir.MaxStubArgs+1), g.IntN(10)))
	}
	for range g.IntN(2) {
		g.funcs = append(g.funcs, tr.generate(lir.Normal, g.IntN(lir.MaxCallArgs+1), g.IntN(10)))
	}
	return tr.generate(lir.Normal, 0, 1+g.IntN(80)).addr
}

// observe runs a program on fresh memory, and returns all that it did.
func (tr *trial) observe(seed uint64, run func() (uint64, uint64)) string {
	r := rand.New(rand.NewPCG(seed, 1))
	near := native.Words(tr.g.near, memoryWords)
	for i := range near {
		near[i], farMemory[i] = r.Uint64()>>r.IntN(64), uint64(edgeInts[r.IntN(len(edgeInts))])
	}
	tr.exits = nil
	r0, r1 := run()
	return fmt.Sprintf("results %x %x\nexits %v\nmemory %x", r0, r1, tr.exits, slices.Concat(near, farMemory))
}

func TestRandomProgramsMatchTheEvaluator(t *testing.T) {
	ctx, near, links := newContext(t), newData(t, memoryWords), newData(t, 16)
	far, compared := uintptr(unsafe.Pointer(&farMemory[0])), 0
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), near: near, far: far}
		tr := &trial{t: t, g: g, features: featureSets()[seed%3/2], links: links}
		main := tr.setUp()
		for input := range uint64(4) {
			fp := []uintptr{near, far}[input%2]
			tr.world.unclear = false
			want := tr.observe(input, func() (uint64, uint64) { return tr.world.run(tr.world.funcs[uint64(main)], uint64(fp), nil) })
			if tr.world.unclear {
				continue
			}
			compared++
			if got := tr.observe(input, func() (uint64, uint64) { return native.Enter(ctx, main, fp) }); got != want {
				for _, dump := range tr.dumps[1:] {
					t.Log(dump())
				}
				t.Fatalf("seed %d\ngot  %s\nwant %s", seed, got, want)
			}
		}
		for _, code := range tr.codes {
			code.Free()
		}
	}
	if compared < 2**seeds {
		t.Errorf("only %d runs were compared", compared)
	}
}
