package containers

import (
	"cmp"

	"github.com/tusker-php/tusker/internal/ext/standard/serialize"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class abstract class SplHeap implements Countable, Iterator
//php:handlers maxHeapHandlers
//php:member abstract protected function compare(mixed $value1, mixed $value2): ~int
var maxHeapHandlers = vm.Handlers{Count: countWith((*heap).count), Iterate: iterateHeap, Clone: cloneHeap, Create: func(m *vm.VM, o *value.Object) {
	*vm.StateOf[heap](m, o) = heap{object: o, width: 1, custom: override(o, "compare")}
}}

//php:class class SplMaxHeap extends SplHeap

//php:class class SplMinHeap extends SplHeap
//php:handlers minHeapHandlers
var minHeapHandlers = vm.Handlers{Count: countWith((*heap).count), Iterate: iterateHeap, Clone: cloneHeap, Create: func(m *vm.VM, o *value.Object) {
	*vm.StateOf[heap](m, o) = heap{object: o, width: 1, custom: override(o, "compare"), least: true}
}}

//php:class class SplPriorityQueue implements Countable, Iterator
//php:handlers priorityHandlers
//php:member public const int EXTR_BOTH = 3
//php:member public const int EXTR_PRIORITY = 2
//php:member public const int EXTR_DATA = 1
var priorityHandlers = vm.Handlers{Count: countWith((*heap).count), Iterate: iterateHeap, Clone: cloneHeap, Create: func(m *vm.VM, o *value.Object) {
	*vm.StateOf[heap](m, o) = heap{object: o, width: 2, custom: override(o, "compare"), flags: extractData}
}}

const (
	extractData = 1 + iota
	extractPriority
	extractBoth
)

// firstHeapSlots is about as many as fit in an array's own block.
const firstHeapSlots = 28

// heap is a binary heap that sifts as PHP's does, since that decides the order of equal elements.
type heap struct {
	buffer
	object          *value.Object // not counted
	width, n        int           // an element has width slots: what is compared, then a priority queue's data
	flags           int64
	custom          *vm.Func
	tags            value.Tag // of all that was ever compared
	least           bool
	busy, corrupted bool
}

func cloneHeap(m *vm.VM, from, to *value.Object) {
	h := *vm.StateOf[heap](m, from)
	h.buffer, h.object, h.busy = h.clone(m), to, false
	m.SetState(to, &h)
}

func (*heap) Reusable() {}

func (h *heap) Free(m *vm.VM) {
	h.n = 0
	h.buffer.Free(m)
}

// order is positive if a belongs above b.
func (h *heap) order(m *vm.VM, a, b value.Value) int {
	switch {
	case h.custom != nil:
		result, _ := m.CallMethod(h.object, h.custom, a, b)
		order := m.ToInt(result)
		m.Release(result)
		return cmp.Compare(order, 0)
	case h.least:
		a, b = b, a
	}
	return m.Compare(a, b)
}

// flip gives the bits that, flipped in ints, put the greatest of them on top.
func (h *heap) flip() int64 {
	if h.least {
		return -1
	}
	return 0
}

// raiseInt makes room for an int in a heap of ints, from element i up.
func (h *heap) raiseInt(i int, rank int64) int {
	if h.width == 1 {
		return raiseInt(elementsOf[[1]value.Value](h), i, rank, h.flip())
	}
	return raiseInt(elementsOf[[2]value.Value](h), i, rank, h.flip())
}

type element interface {
	[1]value.Value | [2]value.Value
}

func elementsOf[E element](h *heap) *[value.MaxArrayLen]E {
	return value.At[[value.MaxArrayLen]E](value.Address(&h.slots[0]))
}

func raiseInt[E element](elements *[value.MaxArrayLen]E, i int, rank, flip int64) int {
	for rank ^= flip; i > 0 && elements[(i-1)>>1][0].Int()^flip < rank; i = (i - 1) >> 1 {
		elements[i] = elements[(i-1)>>1]
	}
	return i
}

// sinkInt makes room for an int in a heap of ints, from the top down.
func (h *heap) sinkInt(parents int, rank int64) int {
	if h.width == 1 {
		return sinkInt(elementsOf[[1]value.Value](h), parents, rank, h.flip())
	}
	return sinkInt(elementsOf[[2]value.Value](h), parents, rank, h.flip())
}

func sinkInt[E element](elements *[value.MaxArrayLen]E, parents int, rank, flip int64) (i int) {
	if parents == 0 {
		return 0
	}
	at := func(i int) int64 { return elements[i][0].Int() ^ flip }
	left, right := at(1), at(2)
	for rank ^= flip; rank < max(left, right); {
		// Reading all four grandchildren before choosing a child hides the wait for memory,
		// and the choices need no branch, which would be a coin toss.
		child, second := 2*i+1, 0
		near, far := min(child, parents-1), min(child+1, parents-1)
		a, b, c, d := at(2*near+1), at(2*near+2), at(2*far+1), at(2*far+2)
		if left < right {
			second, a, b = 1, c, d
		}
		child += second
		if elements[i], i, left, right = elements[child], child, a, b; i >= parents {
			break
		}
	}
	return i
}

// plain reports whether the elements are ints in their natural order.
func (h *heap) plain() bool { return h.tags == value.TagInt && h.custom == nil }

func (h *heap) move(to, from int) {
	h.slots[to*h.width] = take(&h.slots[from*h.width])
	if h.width == 2 {
		h.slots[2*to+1] = take(&h.slots[2*from+1])
	}
}

func (h *heap) check(m *vm.VM, changing bool) error {
	switch {
	case h.corrupted:
		return m.Throw("RuntimeException", "Heap is corrupted, heap properties are no longer ensured.")
	case changing && h.busy:
		return m.Throw("RuntimeException", "Heap cannot be changed when it is already being modified.")
	}
	return nil
}

func (h *heap) add(m *vm.VM, rank, data value.Value) error {
	if h.busy || h.corrupted {
		return h.check(m, true)
	}
	if h.n*h.width == len(h.slots) {
		h.extend(m, max(len(h.slots), firstHeapSlots))
	}
	i := h.n
	if h.tags |= rank.Tag(); h.plain() {
		i = h.raiseInt(i, rank.Int())
	} else {
		for h.busy = true; i > 0 && h.order(m, h.slots[(i-1)/2*h.width], rank) < 0; i = (i - 1) / 2 {
			h.move(i, (i-1)/2)
		}
	}
	if h.slots[i*h.width] = rank.Retain(); h.width == 2 {
		h.slots[2*i+1] = data.Retain()
	}
	h.n++
	h.busy, h.corrupted = false, m.Exception() != nil
	return m.Err()
}

// removeTop hands over the slots of the first element.
func (h *heap) removeTop(m *vm.VM) (rank, data value.Value) {
	width, parents := h.width, (h.n-1)/2
	if rank = take(&h.slots[0]); width == 2 {
		data = take(&h.slots[1])
	}
	h.n--
	h.busy = true
	i, last := 0, h.slots[h.n*width]
	if h.plain() {
		i, parents = h.sinkInt(parents, last.Int()), 0
	}
	for i < parents {
		child := 2*i + 1
		if h.order(m, h.slots[(child+1)*width], h.slots[child*width]) > 0 {
			child++
		}
		if h.order(m, last, h.slots[child*width]) >= 0 || child == h.n {
			break
		}
		h.move(i, child)
		i = child
	}
	if i != h.n {
		h.move(i, h.n)
	}
	h.busy, h.corrupted = false, h.corrupted || m.Exception() != nil
	return rank, data
}

// present takes an element's slots and gives what flags ask for.
func (h *heap) present(m *vm.VM, rank, data value.Value, flags int64) value.Value {
	switch {
	case h.width == 1 || flags == extractPriority:
		m.Release(data)
		return rank
	case flags == extractData:
		m.Release(rank)
		return data
	}
	both := m.NewMap(2)
	m.Set(both, value.Literal("data"), data)
	m.Set(both, value.Literal("priority"), rank)
	return both.Value()
}

func (h *heap) element(m *vm.VM, i int, flags int64) value.Value {
	return h.present(m, h.slots[i*h.width].Retain(), h.slots[(i+1)*h.width-1].Retain(), flags)
}

func (h *heap) elements(m *vm.VM) value.Value {
	a := m.NewArray(h.n)
	for i := range h.n {
		m.Append(a, h.element(m, i, extractBoth))
	}
	return a.Value()
}

//php:method SplMinHeap protected function compare(mixed $value1, mixed $value2): ~int
func compareReversed(m *vm.VM, a, b value.Value) int { return m.Compare(b, a) }

//php:method SplMaxHeap protected function compare(mixed $value1, mixed $value2): ~int
//php:method SplPriorityQueue public function compare(mixed $priority1, mixed $priority2): ~int
func compare(m *vm.VM, a, b value.Value) int { return m.Compare(a, b) }

//php:method SplPriorityQueue public function insert(mixed $value, mixed $priority): ~true
func (h *heap) insertWithPriority(m *vm.VM, data, priority value.Value) error {
	return h.add(m, priority, data)
}

//php:method SplPriorityQueue public function setExtractFlags(int $flags): ~int
func (h *heap) setExtractFlags(m *vm.VM, flags int64) (int64, error) {
	if flags&extractBoth == 0 {
		return 0, m.Throw("RuntimeException", "Must specify at least one extract flag")
	}
	h.flags = flags & extractBoth
	return h.flags, nil
}

//php:method SplPriorityQueue public function getExtractFlags(): ~int
func (h *heap) getExtractFlags() int64 { return h.flags }

//php:method SplHeap public function extract(): ~mixed
//php:method SplPriorityQueue public function extract(): ~mixed
func (h *heap) extract(m *vm.VM) (value.Value, error) {
	if h.busy || h.corrupted {
		return value.Undef, h.check(m, true)
	}
	if h.n == 0 {
		return value.Undef, m.Throw("RuntimeException", "Can't extract from an empty heap")
	}
	rank, data := h.removeTop(m)
	return h.present(m, rank, data, h.flags), nil
}

//php:method SplHeap public function insert(mixed $value): ~true
func (h *heap) insert(m *vm.VM, v value.Value) error { return h.add(m, v, value.Undef) }

//php:method SplHeap public function top(): ~mixed
//php:method SplPriorityQueue public function top(): ~mixed
func (h *heap) top(m *vm.VM) (value.Value, error) {
	if err := h.check(m, false); err != nil {
		return value.Undef, err
	}
	if h.n == 0 {
		return value.Undef, m.Throw("RuntimeException", "Can't peek at an empty heap")
	}
	return h.current(m)
}

//php:method SplHeap public function count(): ~int
//php:method SplPriorityQueue public function count(): ~int
func (h *heap) count() int { return h.n }

//php:method SplHeap public function isEmpty(): ~bool
//php:method SplPriorityQueue public function isEmpty(): ~bool
func (h *heap) isEmpty() bool { return h.n == 0 }

//php:method SplHeap public function rewind(): ~void
//php:method SplPriorityQueue public function rewind(): ~void
func (h *heap) rewind(*vm.VM) error { return nil }

//php:method SplHeap public function current(): ~mixed
//php:method SplPriorityQueue public function current(): ~mixed
func (h *heap) current(m *vm.VM) (value.Value, error) {
	if h.n == 0 {
		return value.Null, nil
	}
	return h.element(m, 0, h.flags), nil
}

//php:method SplHeap public function key(): ~int
//php:method SplPriorityQueue public function key(): ~int
func (h *heap) key(*vm.VM) (value.Value, error) { return value.Int(h.n - 1), nil }

//php:method SplHeap public function next(): ~void
//php:method SplPriorityQueue public function next(): ~void
func (h *heap) next(m *vm.VM) error {
	if h.n == 0 {
		return h.check(m, true)
	}
	return m.Discard(h.extract(m))
}

//php:method SplHeap public function valid(): ~bool
//php:method SplPriorityQueue public function valid(): ~bool
func (h *heap) valid(*vm.VM) (bool, error) { return h.n > 0, nil }

//php:method SplHeap public function recoverFromCorruption(): ~true
//php:method SplPriorityQueue public function recoverFromCorruption(): ~true
func (h *heap) recoverFromCorruption() { h.corrupted = false }

//php:method SplHeap public function isCorrupted(): ~bool
//php:method SplPriorityQueue public function isCorrupted(): ~bool
func (h *heap) isCorrupted() bool { return h.corrupted }

//php:method SplHeap public function __debugInfo(): ~array
//php:method SplPriorityQueue public function __debugInfo(): ~array
func (h *heap) debugInfo(m *vm.VM, this *value.Object) *value.Array {
	return debugInfo(m, this, m.Frame().Func().Scope.Name.View(), []string{"flags", "isCorrupted", "heap"},
		value.Int(h.flags), value.Bool(h.corrupted), h.elements(m))
}

//php:method SplHeap public function __serialize(): ~array
//php:method SplPriorityQueue public function __serialize(): ~array
func (h *heap) save(m *vm.VM, this *value.Object) (*value.Array, error) {
	if err := h.check(m, false); err != nil {
		return nil, err
	}
	if h.busy {
		return nil, m.Throw("RuntimeException", "Cannot serialize heap while it is being modified.")
	}
	state := m.NewMap(2)
	m.SetStr(state, "flags", value.Int(h.flags))
	m.SetStr(state, "heap_elements", h.elements(m))
	return m.NewList(m.StoredProperties(this).Value(), state.Value()), nil
}

//php:method SplHeap public function __unserialize(array $data): ~void
//php:method SplPriorityQueue public function __unserialize(array $data): ~void
func (h *heap) restore(m *vm.VM, this *value.Object, data *value.Array) error {
	if err := h.check(m, true); err != nil {
		return err
	}
	if data.Len() != 2 || !hasTags(data, value.TagArray, value.TagArray) ||
		serialize.RestoreProperties(m, this, data.GetInt(0).Arr()) != nil || !h.restoreElements(m, data.GetInt(1)) {
		return m.Throw("Exception", "Invalid serialization data for %s object", vm.ClassOf(this).DisplayName())
	}
	return m.Err()
}

func (h *heap) restoreElements(m *vm.VM, state value.Value) bool {
	if !state.IsArray() {
		return false
	}
	flags, elements := state.Arr().GetStr("flags"), state.Arr().GetStr("heap_elements")
	if !flags.IsInt() || !elements.IsArray() || h.width == 1 && flags.Int() != 0 || h.width == 2 && flags.Int()&extractBoth == 0 {
		return false
	}
	defer m.Release(elements.Retain())
	h.flags = flags.Int() & extractBoth
	for rank := range elements.Arr().Values() {
		data := rank
		if h.width == 2 {
			if !rank.IsArray() || rank.Arr().Len() != 2 {
				return false
			}
			data, rank = rank.Arr().GetStr("data"), rank.Arr().GetStr("priority")
		}
		if data.IsUndef() || rank.IsUndef() || h.add(m, rank, data) != nil {
			return false
		}
	}
	return true
}

// heapLoop is a foreach, which refuses a corrupted heap.
type heapLoop struct {
	holder
	heap *heap
}

func (it heapLoop) Rewind(*vm.VM) error               { return nil }
func (it heapLoop) Valid(m *vm.VM) (bool, error)      { return it.heap.valid(m) }
func (it heapLoop) Key(m *vm.VM) (value.Value, error) { return it.heap.key(m) }
func (it heapLoop) Next(m *vm.VM) error               { return it.heap.next(m) }

func (it heapLoop) Current(m *vm.VM) (value.Value, error) {
	if err := it.heap.check(m, false); err != nil {
		return value.Undef, err
	}
	return it.heap.current(m)
}

func iterateHeap(m *vm.VM, o *value.Object, byRef bool) vm.Iterator {
	switch {
	case !iteratesItself(o):
		return nil
	case byRef:
		return refuseByRef(m)
	}
	return heapLoop{holder{o.Retain()}, vm.StateOf[heap](m, o)}
}
