package heap

import (
	"math/bits"
	"slices"
)

const (
	maxRequest = 1 << 46
	maxSpare   = 64 << 20 // total size of the freed huge blocks that are kept

	// A heap of so many chunks is likely to need another, so the system may clear that meanwhile.
	growingChunks = 8
)

type chunk struct {
	base  uintptr
	free  uint64    // one bit for each free span
	class [64]uint8 // size class + 1 of each span of small blocks
}

type mapping struct {
	base uintptr
	size int
}

func (a *Allocator) exhausted(request int, system bool) {
	if a.Owner != nil {
		a.Owner.Exhausted(request, system)
	}
	panic("heap: out of memory")
}

// Reserve checks that size more bytes fit under the limit. Go-side buffers
// whose size the script controls call it first.
func (a *Allocator) Reserve(size int) {
	if size < 0 || size > maxRequest {
		a.exhausted(size, a.Limit == 0)
	}
	if size > chunkSize && !a.fits(size) {
		a.exhausted(size, false)
	}
}

// Charge counts memory that the VM maps for itself against the limit; a
// negative size gives it back.
func (a *Allocator) Charge(size int) {
	if size > 0 {
		a.injectFailure(size)
	}
	if size > 0 && !a.fits(size) {
		a.exhausted(size, false)
	}
	a.Used += size
	a.took(size)
}

func (a *Allocator) fits(size int) bool {
	if a.Limit == 0 || a.mapped+size <= a.Limit {
		return true
	}
	a.Compact()
	return a.mapped+size <= a.Limit
}

func (a *Allocator) took(size int) {
	a.mapped += size
	a.peakMapped = max(a.peakMapped, a.mapped)
	if size > 0 && a.Owner != nil {
		a.Owner.Grew()
	}
}

func (a *Allocator) findChunk(addr uintptr) (int, bool) {
	return slices.BinarySearchFunc(a.chunks, addr&^(chunkSize-1), func(c *chunk, base uintptr) int {
		return int(base) - int(c.base) // descending, the order in which the system tends to map
	})
}

func (a *Allocator) chunkOf(addr uintptr) (*chunk, int) {
	i, _ := a.findChunk(addr)
	return a.chunks[i], int(addr & (chunkSize - 1) / spanSize)
}

func (a *Allocator) allocSpans(n, request int) uintptr {
	if span := a.findSpans(n); span != 0 {
		if a.Owner != nil {
			a.Owner.Grew()
		}
		return span
	}
	if !a.fits(chunkSize) {
		if span := a.findSpans(n); span != 0 { // fits compacted the heap
			return span
		}
		a.exhausted(request, false)
	}
	if a.Owner != nil {
		a.Owner.CheckTime()
	}
	base := a.newChunk()
	if base == 0 {
		a.exhausted(request, true)
	}
	i, _ := a.findChunk(base)
	a.chunks = slices.Insert(a.chunks, i, &chunk{base: base, free: ^uint64(0) << n})
	a.roomy = min(a.roomy, i)
	a.took(chunkSize)
	return base
}

func (a *Allocator) newChunk() (base uintptr) {
	if last := len(a.Warm) - 1; last >= 0 {
		base, a.Warm = a.Warm[last], a.Warm[:last]
	} else {
		// A short script should not pay for clearing a huge page, nor a server for the unused part of many.
		base = mapAligned(chunkSize, chunkSize, len(a.chunks) > 3 || len(a.chunks) > 0 && !a.Reused)
	}
	if len(a.chunks) >= growingChunks && len(a.Warm) == 0 && !a.Reused {
		if next := mapAligned(chunkSize, chunkSize, true); next != 0 {
			a.Warm = append(a.Warm, next)
			populateAside(next, chunkSize)
		}
	}
	return base
}

func (a *Allocator) findSpans(n int) uintptr {
	for a.roomy < len(a.chunks) && a.chunks[a.roomy].free == 0 {
		a.roomy++
	}
	for _, c := range a.chunks[a.roomy:] {
		starts := c.free
		for have := 1; have < n && starts != 0; {
			step := min(have, n-have)
			starts &= starts >> step
			have += step
		}
		if starts != 0 {
			i := bits.TrailingZeros64(starts)
			c.free &^= (1<<n - 1) << i
			return c.base + uintptr(i)*spanSize
		}
	}
	return 0
}

func (a *Allocator) freeSpans(span uintptr, n int) {
	i, _ := a.findChunk(span)
	a.chunks[i].free |= (1<<n - 1) << (span & (chunkSize - 1) / spanSize)
	a.roomy = min(a.roomy, i)
}

func (a *Allocator) allocHuge(size, request int) uintptr {
	if !a.fits(size) {
		a.exhausted(request, false)
	}
	var m mapping
	if i := slices.IndexFunc(a.spare, func(m mapping) bool { return m.size >= size && m.size <= size+size/4 }); i >= 0 {
		m = a.spare[i]
		a.spare = slices.Delete(a.spare, i, i+1)
	} else {
		a.dropSpare() // sizes have moved on, so keeping them would only add to the footprint
		if m = (mapping{mapAligned(size, chunkSize, true), size}); m.base == 0 {
			a.exhausted(request, true)
		}
	}
	if a.huge == nil {
		a.huge = map[uintptr]int{}
	}
	a.huge[m.base] = m.size
	a.took(m.size)
	return m.base
}

// growHuge enlarges a huge block without copying, or returns 0.
func (a *Allocator) growHuge(block uintptr, size, request int) uintptr {
	old := a.huge[block]
	if size <= old {
		return block
	}
	if !a.fits(size - old) {
		a.exhausted(request, false)
	}
	moved := remap(block, old, size)
	if moved != 0 {
		delete(a.huge, block)
		a.huge[moved] = size
		a.took(size - old)
	}
	return moved
}

func (a *Allocator) freeHuge(block uintptr) {
	size := a.huge[block]
	delete(a.huge, block)
	a.mapped -= size
	total := size
	for _, m := range a.spare {
		total += m.size
	}
	if total > maxSpare {
		Unmap(block, size)
		return
	}
	a.spare = append(a.spare, mapping{block, size})
}

func (a *Allocator) dropSpare() {
	for _, m := range a.spare {
		Unmap(m.base, m.size)
	}
	a.spare = a.spare[:0]
}

// Compact releases the spans whose blocks are all free, and the chunks that
// this empties. It returns the bytes in those spans.
func (a *Allocator) Compact() int {
	released := 0
	for class := range a.Lists {
		released += a.compactClass(class)
	}
	a.chunks = slices.DeleteFunc(a.chunks, func(c *chunk) bool {
		if c.free != ^uint64(0) {
			return false
		}
		Unmap(c.base, chunkSize)
		a.mapped -= chunkSize
		return true
	})
	a.roomy = 0
	a.dropSpare()
	return released
}

func (a *Allocator) compactClass(class int) (released int) {
	free := map[uintptr]int{}
	for block := a.Lists[class]; block != 0; block = *link(block) {
		free[block&^(spanSize-1)]++
	}
	full := spanSize / classSize(class)
	for at := &a.Lists[class]; *at != 0; {
		if free[*at&^(spanSize-1)] == full {
			*at = *link(*at)
		} else {
			at = link(*at)
		}
	}
	for span, count := range free {
		if count == full {
			c, i := a.chunkOf(span)
			c.class[i] = 0
			c.free |= 1 << i
			released += spanSize
		}
	}
	return released
}
