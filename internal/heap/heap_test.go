package heap

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

type block struct {
	at   uintptr
	size int
	fill byte
}

func (b block) paint() {
	data := Bytes(b.at, b.size)
	for i := range data {
		data[i] = b.fill
	}
}

func (b block) check(t *testing.T, n int) {
	t.Helper()
	if bytes.Count(Bytes(b.at, n), []byte{b.fill}) != n {
		t.Fatalf("a block of %d bytes was overwritten", b.size)
	}
}

func TestBlocksKeepTheirBytes(t *testing.T) {
	var a Allocator
	defer a.Reset()
	r := rand.New(rand.NewPCG(1, 2))
	size := func() int { return 1 + r.IntN(1<<[...]int{5, 5, 7, 9, 9, 12, 16, 22}[r.IntN(7)+r.IntN(40)/39]) }
	var live []block
	for step := range 20000 {
		i := r.IntN(len(live) + 1)
		switch action := r.IntN(5); {
		case i == len(live) || action < 2:
			b := block{size: size(), fill: byte(step)}
			if b.at = a.Alloc(b.size); b.at%Granule != 0 {
				t.Fatalf("a block of %d bytes is at %#x", b.size, b.at)
			}
			b.paint()
			live = append(live, b)
		case action == 2:
			b, old := &live[i], live[i].size
			b.size = size()
			b.at = a.Realloc(b.at, old, b.size, min(old, b.size))
			b.check(t, min(old, b.size))
			b.paint()
		default:
			live[i].check(t, live[i].size)
			a.Free(live[i].at, live[i].size)
			live[i], live = live[len(live)-1], live[:len(live)-1]
		}
		if step%2500 == 0 {
			a.Compact()
		}
	}
	for _, b := range live {
		b.check(t, b.size)
		a.Free(b.at, b.size)
	}
	if a.Used != 0 || len(a.Leaks()) > 0 {
		t.Errorf("%d bytes are still in use: %v", a.Used, a.Leaks())
	}
}

type refusal struct{ system bool }

type strictOwner struct{}

func (strictOwner) Exhausted(_ int, system bool) { panic(refusal{system}) }
func (strictOwner) CheckTime()                   {}
func (strictOwner) Grew()                        {}

func TestLimitHoldsForEverySize(t *testing.T) {
	const limit = 8 << 20
	for _, size := range []int{24, 3000, 100_000, 3 << 20, 1 << 40} {
		a := Allocator{Owner: strictOwner{}, Limit: limit}
		func() {
			defer func() {
				if r := recover(); r != (refusal{}) || a.Mapped() > limit {
					t.Errorf("blocks of %d bytes ended with %v, and %d bytes mapped", size, r, a.Mapped())
				}
			}()
			for range limit/size + 1 {
				a.Alloc(size)
			}
		}()
		a.Reset()
	}
}
