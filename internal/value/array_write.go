package value

import (
	"math"
	"unsafe"
)

// NextKey is the key that an append would use.
func (a *Array) NextKey() int64 {
	if a.listLen > 0 || a.next == noNextKey {
		return max(a.next, int64(a.listLen))
	}
	return a.next
}

// SetNextKey changes the key of the next append, which must be above all int keys.
func (a *Array) SetNextKey(key int64) {
	a.next = key
	a.setRoom()
}

// Append takes v and adds it under the next key. If the last int is in use, it
// reports false and leaves v to the caller.
func (h *Heap) Append(a *Array, v Value) bool {
	if a.TryAppend(v) {
		return true
	}
	slot := h.AppendSlot(a)
	if slot != nil {
		*slot = v
	}
	return slot != nil
}

// TryAppend is the part of Append that inlines. It reports whether v fitted in place.
func (a *Array) TryAppend(v Value) bool {
	n := a.listLen
	if n < a.room {
		*(*Value)(unsafe.Add(nil, a.data+uintptr(n)*Size)), a.listLen = v, n+1
	}
	return n < a.room
}

// AppendSlot appends a null and returns its slot, or nil if the last int is in use.
func (h *Heap) AppendSlot(a *Array) *Value {
	key := a.NextKey()
	if key == math.MaxInt64 && a.FindInt(key) != nil {
		return nil
	}
	return h.addInt(a, key)
}

// Slot finds a key as for Find, adding it with null if it is missing.
func (h *Heap) Slot(a *Array, key Value) *Value {
	if slot := a.TrySlot(key); slot != nil {
		return slot
	}
	return h.slotSlowly(a, key)
}

func (h *Heap) slotSlowly(a *Array, key Value) *Value {
	if slot := a.Find(key); slot != nil {
		return slot
	}
	return h.NewSlot(a, key)
}

// TrySlot is the part of Slot that calls nothing, and so needs no frame. It gives nil for a
// list, for a string that has no hash yet, and where there is no room.
func (a *Array) TrySlot(key Value) *Value {
	var hash uint32
	if !a.isHash() {
		return nil
	} else if key.tag == TagInt {
		hash = hashInt(key.Int())
	} else if hash = key.Str().hash; hash&stringHashBit == 0 {
		return nil
	}
	for link := *a.chain(hash); link != 0; {
		b := a.linked(link)
		if b.hash == hash && (b.key == key.bits || key.tag != TagInt && sameBytes(b.key, key.bits)) {
			return &b.val
		}
		link = b.next
	}
	if a.full() {
		return nil
	}
	if key.tag == TagInt {
		a.sawIntKey(key.Int())
	}
	return a.link(key.Retain().bits, hash, Value{tag: TagNull})
}

// full reports whether a bucket cannot be added in place, as it cannot to a list.
func (a *Array) full() bool { return int32(a.hashLen)*-2 <= a.size }

func (a *Array) sawIntKey(key int64) {
	if key >= a.next {
		a.next = min(key, math.MaxInt64-1) + 1
	}
}

// NewSlot adds, with null, a key that the array does not have.
func (h *Heap) NewSlot(a *Array, key Value) *Value {
	if key.tag == TagInt {
		return h.addInt(a, key.Int())
	}
	return h.addBucket(a, key.Retain().bits, key.Str().Hash())
}

// Set takes v and stores it under a key as for Find, replacing any reference there.
func (h *Heap) Set(a *Array, key, v Value) {
	if key.tag == TagInt && key.bits == uint64(a.listLen) && a.TryAppend(v) {
		return
	}
	slot := a.TrySlot(key)
	if slot == nil {
		slot = h.slotSlowly(a, key)
	}
	old := *slot
	*slot = v
	h.Release(old)
}

// SetInt is Set for an int key.
func (h *Heap) SetInt(a *Array, key int64, v Value) { h.Set(a, Int(key), v) }

// SetStr is $a[key] = v, and takes v; "1" stands for 1.
func (h *Heap) SetStr(a *Array, key string, v Value) {
	if key != "" && key[0] <= '9' {
		if n, ok := IntKey(key); ok {
			h.SetInt(a, n, v)
			return
		}
	}
	hash := hashBytes(key)
	if slot := a.findHashed(key, hash); slot != nil {
		h.Store(slot, v)
		return
	}
	if a.full() {
		h.makeRoom(a)
	}
	s := h.NewString(key)
	if !s.hashed() {
		s.hash = hash
	}
	a.link(s.Value().bits, hash, v)
}

func (h *Heap) addInt(a *Array, key int64) *Value {
	if n := int64(a.listLen); !a.isHash() && key >= n && (key < int64(a.size) || key <= 2*int64(a.Len())+8) {
		if key >= int64(a.size) {
			h.growList(a, int(key)+1)
		}
		a.listLen = uint32(key) + 1
		a.holes += uint32(key - n)
		list := a.list()
		clear(list[n:key])
		a.setRoom()
		list[key] = Null
		return &list[key]
	}
	slot := h.addBucket(a, uint64(key), hashInt(key))
	a.sawIntKey(key)
	return slot
}

// AppendSlots adds n elements to a list that has only been appended to. The caller
// must fill them before any PHP code runs.
func (h *Heap) AppendSlots(a *Array, n int) []Value {
	h.Grow(a, n)
	a.listLen += uint32(n)
	return a.list()[int(a.listLen)-n:]
}

// Grow makes room to append n elements to a list.
func (h *Heap) Grow(a *Array, n int) {
	if need := int(a.listLen) + n; !a.isHash() && need > int(a.size) {
		h.growList(a, need)
	}
}

func (h *Heap) growList(a *Array, need int) {
	size := max(need, 2*int(a.size), 8)
	h.checkCapacity(size)
	if a.flags&arrayOutside != 0 {
		a.data = h.Realloc(a.data, int(a.size)*Size, size*Size, int(a.listLen)*Size)
	} else {
		old := a.list()
		a.data = h.Alloc(size * Size)
		a.flags |= arrayOutside
		copy(a.list(), old)
	}
	a.size = int32(size)
	a.setRoom()
}

func (h *Heap) addBucket(a *Array, key uint64, hash uint32) *Value {
	if a.full() {
		h.makeRoom(a)
	}
	return a.link(key, hash, Null)
}

// link adds a bucket, for which there is room, to a chain.
func (a *Array) link(key uint64, hash uint32, v Value) *Value {
	a.hashLen++
	link := a.hashLen * linkUnit
	b, chain := a.linked(link), a.chain(hash)
	*b, *chain = bucket{v, key, hash, *chain}, link
	return &b.val
}

// makeRoom turns a list into a hash, or compacts or enlarges a full hash.
func (h *Heap) makeRoom(a *Array) {
	n := a.Len()
	size := hashSize(max(n+n/4+1, min(int(a.size), 2*n+4)))
	if a.isHash() {
		size = min(size, a.size)
	}
	h.checkCapacity(n + 1)
	old := *a
	total, index := vectorBytes(size)
	switch {
	case size == a.size:
	case a.End() == 0 && a.flags&arrayOutside == 0 && arrayHeader+total <= int(a.block):
		a.data = Address(a) + arrayHeader + uintptr(index)
	default:
		a.data = h.Alloc(total) + uintptr(index)
		a.flags |= arrayOutside
	}
	if a.holes != 0 {
		h.closeHoles(a, &old)
	}
	if a.listLen > 0 {
		a.next = a.NextKey()
	}
	a.size, a.listLen, a.room, a.holes, a.hashLen = size, 0, 0, 0, uint32(n)
	to := unsafe.Slice(At[bucket](a.data), n)[:0]
	for i, v := range old.list() {
		if v.tag != TagUndef {
			to = append(to, bucket{val: v, key: uint64(i), hash: hashInt(int64(i))})
		}
	}
	from := old.buckets()
	for i := range from {
		if from[i].val.tag != TagUndef {
			to = append(to, from[i])
		}
	}
	a.reindex()
	if a.data != old.data {
		h.freeVector(&old)
	}
}

// closeHoles moves the internal pointer and the cursors of a to where their
// elements will be once old's holes are gone.
func (h *Heap) closeHoles(a, old *Array) {
	packed := func(pos int) int {
		n := 0
		for p := old.Seek(0); p < min(pos, old.End()); p = old.Seek(p + 1) {
			n++
		}
		return n
	}
	if a.pointer != 0 {
		a.pointer = uint32(packed(int(a.pointer)))
	}
	h.MoveCursors(a, packed)
}

func (a *Array) reindex() {
	clear(a.index())
	buckets := a.buckets()
	for i := range buckets {
		chain := a.chain(buckets[i].hash)
		buckets[i].next = *chain
		*chain = uint32(i+1) * linkUnit
	}
}

// Delete removes a key as for Find, and reports whether it was there.
func (h *Heap) Delete(a *Array, key Value) bool {
	slot := a.Find(key)
	if slot != nil {
		h.Release(h.TakeAt(a, a.PositionOf(slot)))
	}
	return slot != nil
}

// TakeAt removes the element at a position and hands over its value, which may
// be a reference.
func (h *Heap) TakeAt(a *Array, pos int) Value {
	slot := a.SlotAt(pos)
	v := *slot
	*slot = Undef
	a.holes++
	if a.isHash() {
		b, link := &a.buckets()[pos], uint32(pos+1)*linkUnit
		at := a.chain(b.hash)
		for *at != link {
			at = &a.linked(*at).next
		}
		*at = b.next
		h.Release(b.keyValue())
		b.hash = 0
	}
	if pos == int(a.pointer) {
		a.pointer = uint32(a.Seek(pos))
	}
	if pos == a.End()-1 {
		h.trim(a)
	}
	return v
}

// trim drops the holes at the end.
func (h *Heap) trim(a *Array) {
	end := uint32(a.SeekBack(a.End()) + 1)
	a.holes -= uint32(a.End()) - end
	if a.isHash() {
		a.hashLen = end
	} else {
		a.next, a.listLen, a.room = a.NextKey(), end, 0
	}
	a.pointer = min(a.pointer, end)
	if a.flags&arrayCursors != 0 {
		h.MoveCursors(a, func(pos int) int { return min(pos, int(end)) })
	}
}

// Pop removes the last element of an array that has one, as array_pop does, and
// hands over its value, which may be a reference.
func (h *Heap) Pop(a *Array) Value {
	pos := a.SeekBack(a.End())
	key, next := a.KeyAt(pos), a.NextKey()
	v := h.TakeAt(a, pos)
	if key.IsInt() && key.Int() == next-1 {
		a.SetNextKey(next - 1)
	}
	a.pointer = 0
	return v
}
