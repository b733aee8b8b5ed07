// Package heap is the allocator for PHP values, which live outside Go's heap.
//
// Memory comes in 2 MB chunks of 32 KB spans. A small block comes from the free
// list of its size class, a medium one is a run of spans, and a huge one is its
// own mapping. Blocks carry no header: the caller gives the size back to Free.
// Compiled code pops and pushes the free lists itself.
//
// The build tag checkheap poisons and quarantines freed blocks and tracks the
// live ones, to expose leaks, double frees and stale uses.
package heap

import (
	"math/bits"
	"unsafe"
)

const (
	Granule   = 16  // sizes are rounded up to a multiple of this
	MaxLinear = 512 // up to here, a block's class is its size / Granule
	LinkAt    = 8   // offset of the next-block link in a free block

	spanSize  = 32 << 10
	chunkSize = 64 * spanSize
	maxSmall  = spanSize / 2
	carveStep = 4096 // free lists grow a page at a time, to touch no more than needed

	// CellClass holds blocks of CellSize in spans of their own, so that they can
	// be enumerated. The first four bytes of a free cell must be zero.
	CellClass = 0
	CellSize  = 32
)

// Above MaxLinear, each class fits a whole number of blocks in a span.
var wideSizes = [...]uint16{576, 672, 816, 1024, 1168, 1360, 1632, 2048, 2336, 2720, 3264, 4096, 4672, 5456, 6544, 8192, 10912, 16384}

const numClasses = MaxLinear/Granule + 1 + len(wideSizes)

// Pointer turns an off-heap address into a pointer. Zero gives nil, which rules
// out unsafe.Add: the compiler takes its result to be non-nil.
func Pointer(addr uintptr) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&addr)) }

// Bytes views off-heap memory.
func Bytes(addr uintptr, n int) []byte { return unsafe.Slice((*byte)(Pointer(addr)), n) }

// Owner hears of the allocator's growth.
type Owner interface {
	// Exhausted reports that a request cannot be met, because of the limit or,
	// with system set, of the operating system. It does not return.
	Exhausted(request int, system bool)
	// CheckTime does not return if the run has to end. The heap asks before it
	// takes a chunk, which breaks off any builtin that makes many values.
	CheckTime()
	// Grew is called, in mid-allocation, when the free lists do not suffice.
	Grew()
}

// Allocator is one VM's memory. The zero value is ready and has no limit.
type Allocator struct {
	Lists [numClasses]uintptr // heads of the free lists
	Used  int                 // bytes in live blocks
	Owner Owner
	Limit int // on Mapped; 0 for none
	// Warm holds chunks of an earlier allocator, or one mapped ahead, which are used before any is mapped.
	Warm []uintptr
	// Reused says that the first chunks go on to later allocators, so that their page faults do not matter.
	Reused bool

	mapped, peakMapped, peakUsed int

	fresh  [numClasses]struct{ next, end uintptr } // the uncarved rest of each class's newest span
	chunks []*chunk
	roomy  int // no chunk before this one has a free span
	huge   map[uintptr]int
	spare  []mapping // freed huge blocks, kept against page faults
	check  checker
}

// Round gives the usable size of a block that was asked for with size bytes.
func Round(size int) int {
	switch {
	case size <= MaxLinear:
		return (size + Granule - 1) &^ (Granule - 1)
	case size <= maxSmall:
		return classSize(classOf(size))
	}
	return (size + spanSize - 1) &^ (spanSize - 1)
}

func classOf(size int) int {
	if size <= MaxLinear {
		return (size + Granule - 1) / Granule
	}
	i := (bits.Len(uint(size-1)) - 10) * 4
	i = min(i, len(wideSizes)-2)
	for int(wideSizes[i]) < size {
		i++
	}
	return MaxLinear/Granule + 1 + i
}

func classSize(class int) int {
	switch {
	case class == CellClass:
		return CellSize
	case class <= MaxLinear/Granule:
		return class * Granule
	}
	return int(wideSizes[class-MaxLinear/Granule-1])
}

func link(block uintptr) *uintptr { return (*uintptr)(unsafe.Add(nil, block+LinkAt)) }

// Alloc returns an uninitialized, 16-byte aligned block. Size is positive.
func (a *Allocator) Alloc(size int) uintptr {
	if block := a.Reuse(size); block != 0 {
		return block
	}
	return a.allocSlow(size)
}

// Reuse is the part of Alloc that inlines: it gives a free small block, or 0.
func (a *Allocator) Reuse(size int) uintptr {
	if class := uint(size+Granule-1) / Granule; class <= MaxLinear/Granule && !Checking {
		if block := a.Lists[class]; block != 0 {
			a.Lists[class] = *link(block)
			a.Used += int(class * Granule)
			return block
		}
	}
	return 0
}

func (a *Allocator) allocSlow(size int) uintptr {
	block, _ := a.AllocRounded(size)
	return block
}

// AllocRounded is Alloc, and gives the size as Round does.
func (a *Allocator) AllocRounded(size int) (block uintptr, rounded int) {
	a.injectFailure(size)
	switch {
	case uint(size) <= maxSmall:
		class := classOf(size)
		block, rounded = a.pop(class), classSize(class)
	case size < 0 || size > maxRequest:
		a.exhausted(size, a.Limit == 0)
	case size <= chunkSize/2:
		rounded = Round(size)
		block = a.allocSpans(rounded/spanSize, size)
	default:
		rounded = Round(size)
		block = a.allocHuge(rounded, size)
	}
	a.Used += rounded
	a.peakUsed = max(a.peakUsed, a.Used)
	a.check.allocated(block, rounded)
	return block, rounded
}

func (a *Allocator) pop(class int) uintptr {
	if a.Lists[class] == 0 {
		a.refill(class)
	}
	block := a.Lists[class]
	a.Lists[class] = *link(block)
	return block
}

// Free returns a block; size must round as the allocated one did.
func (a *Allocator) Free(block uintptr, size int) {
	switch {
	case a.Recycle(block, size):
	case size <= maxSmall && !Checking:
		class := classOf(size)
		a.peakUsed = max(a.peakUsed, a.Used)
		a.Used -= classSize(class)
		a.push(class, block)
	default:
		a.freeSlow(block, Round(size))
	}
}

// Recycle is the part of Free that inlines. It reports whether the block was small enough.
func (a *Allocator) Recycle(block uintptr, size int) bool {
	if class := uint(size+Granule-1) / Granule; class <= MaxLinear/Granule && !Checking {
		*link(block), a.Lists[class] = a.Lists[class], block
		a.Used -= int(class * Granule)
		return true
	}
	return false
}

func (a *Allocator) freeSlow(block uintptr, size int) {
	a.peakUsed = max(a.peakUsed, a.Used)
	a.Used -= size
	if block, size = a.check.freed(block, size); block == 0 {
		return
	}
	switch {
	case size <= maxSmall:
		a.push(classOf(size), block)
	case size <= chunkSize/2:
		a.freeSpans(block, size/spanSize)
	default:
		a.freeHuge(block)
	}
}

func (a *Allocator) push(class int, block uintptr) {
	*link(block) = a.Lists[class]
	a.Lists[class] = block
}

// Realloc resizes a block, keeping its first keep bytes.
func (a *Allocator) Realloc(block uintptr, oldSize, newSize, keep int) uintptr {
	if oldSize > chunkSize/2 && newSize > oldSize && newSize <= maxRequest && !Checking {
		if moved := a.growHuge(block, Round(newSize), newSize); moved != 0 {
			a.Used += Round(newSize) - Round(oldSize)
			return moved
		}
	}
	moved := a.Alloc(newSize)
	copy(Bytes(moved, keep), Bytes(block, keep))
	a.Free(block, oldSize)
	return moved
}

// AllocCell returns a block of CellClass.
func (a *Allocator) AllocCell() uintptr {
	a.injectFailure(CellSize)
	block := a.pop(CellClass)
	a.Used += CellSize
	a.check.allocated(block, CellSize)
	return block
}

// FreeCell returns a block of CellClass.
func (a *Allocator) FreeCell(block uintptr) {
	a.Used -= CellSize
	*(*uint32)(Pointer(block)) = 0
	if Checking {
		a.check.retire(block, CellSize)
		return
	}
	a.push(CellClass, block)
}

// refill carves more blocks for an empty free list.
func (a *Allocator) refill(class int) {
	size := uintptr(classSize(class))
	fresh := &a.fresh[class]
	if fresh.next+size > fresh.end {
		span := a.allocSpans(1, carveStep)
		c, i := a.chunkOf(span)
		c.class[i] = uint8(class) + 1
		if class == CellClass {
			clear(Bytes(span, spanSize))
		}
		fresh.next, fresh.end = span, span+spanSize
	}
	count := min(max(carveStep/size, 1), (fresh.end-fresh.next)/size)
	for i := count; i > 0; i-- {
		a.push(class, fresh.next+(i-1)*size)
	}
	fresh.next += count * size
}

// Cells calls visit for each live block of CellClass.
func (a *Allocator) Cells(visit func(block uintptr)) {
	for _, c := range a.chunks {
		for i, class := range c.class {
			if class != CellClass+1 {
				continue
			}
			span := c.base + uintptr(i)*spanSize
			for block := span; block < span+spanSize; block += CellSize {
				if *(*uint32)(Pointer(block)) != 0 {
					visit(block)
				}
			}
		}
	}
}

// Mapped is the memory taken from the system, which the limit bounds.
func (a *Allocator) Mapped() int { return a.mapped }

// Peaks gives the highest Used and Mapped so far.
func (a *Allocator) Peaks() (used, mapped int) {
	a.peakUsed = max(a.peakUsed, a.Used)
	return a.peakUsed, a.peakMapped
}

// ResetPeaks restarts Peaks from the present.
func (a *Allocator) ResetPeaks() { a.peakUsed, a.peakMapped = a.Used, a.mapped }

// TakeChunks hands over up to n chunks, for another allocator's Warm. Reset must follow.
func (a *Allocator) TakeChunks(n int) []uintptr {
	taken := a.Warm
	for a.Warm = nil; len(taken) < n && len(a.chunks) > 0; a.chunks = a.chunks[1:] {
		taken = append(taken, a.chunks[0].base)
	}
	return taken
}

// Reset frees every block and returns the memory to the system.
func (a *Allocator) Reset() {
	for _, c := range a.chunks {
		Unmap(c.base, chunkSize)
	}
	for _, base := range a.Warm {
		Unmap(base, chunkSize)
	}
	for block, size := range a.huge {
		Unmap(block, size)
	}
	a.dropSpare()
	*a = Allocator{Owner: a.Owner, Limit: a.Limit}
}
