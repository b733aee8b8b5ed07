package native

import (
	"errors"
	"math/bits"
	"sync"
)

// Code and data lie in the lowest 2 GiB of the address space, so every address in them
// is a 32-bit constant. Every call within codeSpace is direct.
const (
	dataSpace = 256 << 20

	// CodeAlign is the alignment of every Block.
	CodeAlign = 32
	dataAlign = 8

	populateStep = 64 << 10
	forgetStep   = 256 << 10
)

// ErrFull reports that the space for code or data is used up.
var ErrFull = errors.New("native: out of code memory")

// An arena hands out parts of a fixed range. Sizes are rounded up by at most an
// eighth, to classes that each have a free list.
type arena struct {
	mu   sync.Mutex
	mem  []byte
	next int
	free map[int][]int32
}

func sizeClass(size, align int) int {
	step := max(align, 1<<bits.Len(uint(size))>>4)
	return (max(size, 1) + step - 1) &^ (step - 1)
}

func (a *arena) take(size int) (offset int, fresh bool, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if list := a.free[size]; len(list) > 0 {
		a.free[size] = list[:len(list)-1]
		return int(list[len(list)-1]), false, nil
	}
	if size > len(a.mem)-a.next {
		return 0, false, ErrFull
	}
	a.next += size
	return a.next - size, true, nil
}

func (a *arena) give(offset, size int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.free == nil {
		a.free = map[int][]int32{}
	}
	a.free[size] = append(a.free[size], int32(offset))
}

var memory struct {
	once       sync.Once
	err        error
	code, data arena   // code.mem is the writable view
	executable uintptr // the executable view of the same pages
	gateEnd    uintptr
}

// Init maps code memory and writes the gate, the first time that it is called. It
// fails on unsupported platforms and where executable memory is refused.
func Init() error {
	memory.once.Do(func() {
		m := &memory
		if m.code.mem, m.executable, m.data.mem, m.err = mapCode(); m.err == nil {
			m.code.next = sizeClass(writeGate(m.code.mem, m.executable), 64)
			m.gateEnd = m.executable + uintptr(m.code.next)
			m.err = Block{Addr: m.executable, Size: m.code.next}.Publish()
		}
	})
	return memory.err
}

// A Block is a piece of code memory.
type Block struct {
	Addr uintptr // where it executes
	Size int

	recycled bool // other code has run here
}

// AllocCode reserves size bytes of code memory. Any goroutine may call it, fill the
// block and Publish it while other code runs.
func AllocCode(size int) (Block, error) {
	if err := Init(); err != nil {
		return Block{}, err
	}
	offset, fresh, err := memory.code.take(sizeClass(size, CodeAlign))
	if err != nil {
		return Block{}, err
	}
	// One system call for many pages is cheaper than a fault on each.
	if next := (offset + populateStep - 1) &^ (populateStep - 1); next < offset+size && fresh {
		end := (offset + size + populateStep - 1) &^ (populateStep - 1)
		populate(memory.code.mem[next:end])
		if old := next &^ (forgetStep - 1); end/forgetStep != next/forgetStep && old > 0 {
			forget(memory.code.mem[:old]) // all of it, as a patch brings old pages back
		}
	}
	return Block{memory.executable + uintptr(offset), size, !fresh}, nil
}

// Bytes is a writable view of the block, at another address.
func (b Block) Bytes() []byte { return memory.code.mem[b.Addr-memory.executable:][:b.Size:b.Size] }

// Publish lets every CPU run what was written to the block. Call it before giving out
// the address.
func (b Block) Publish() error { return publish(b) }

// Free recycles the block. No stack may hold an address in it.
func (b Block) Free() {
	memory.code.give(int(b.Addr-memory.executable), sizeClass(b.Size, CodeAlign))
}

// AllocData returns the address of n zeroed words that never move, for profiles, caches
// and links. An instruction reaches them with no register (lir.Abs); Go uses Words.
func AllocData(n int) (uintptr, error) {
	if err := Init(); err != nil {
		return 0, err
	}
	offset, _, err := memory.data.take(sizeClass(8*n, dataAlign))
	if err != nil {
		return 0, err
	}
	return address(memory.data.mem) + uintptr(offset), nil
}

// FreeData recycles the n words that AllocData returned at addr.
func FreeData(addr uintptr, n int) {
	clear(Words(addr, n))
	memory.data.give(int(addr-address(memory.data.mem)), sizeClass(8*n, dataAlign))
}

// Fence makes every thread see what this one has stored. It comes before the store that
// links published code, since a jump to that does not order the loads that follow it.
func Fence() {
	Releasing()
	fence()
}
