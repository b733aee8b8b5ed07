package value

import (
	"math/bits"
	"unsafe"
)

// Packed reports whether the array has the list layout and a vector.
func (a *Array) Packed() bool { return a.size > 0 || a.listLen > 0 }

// CopyValues copies elements to another container, as Copy does for one.
func CopyValues(to, from []Value) {
	to = to[:len(from)]
	for i := copyUncounted(to, from); i < len(from); i++ {
		to[i] = from[i].Copy()
	}
}

// uncounted gives a length, in fours, of the start of a list in which no value is counted.
func uncounted(list []Value) (n int) {
	for ; n+4 <= len(list); n += 4 {
		if w := (*[4]Value)(list[n:]); (w[0].tag|w[1].tag|w[2].tag|w[3].tag)&TagCounted != 0 {
			break
		}
	}
	return n
}

// TagsOf gives the union of the values' tags.
func TagsOf(values []Value) (all Tag) {
	for ; len(values) >= 4; values = values[4:] {
		all |= values[0].tag | values[1].tag | values[2].tag | values[3].tag
	}
	for _, v := range values {
		all |= v.tag
	}
	return all
}

// copyUncounted copies the values that uncounted finds, and gives their number.
func copyUncounted(to, from []Value) (n int) {
	for ; n+4 <= len(from); n += 4 {
		w := (*[4]Value)(from[n:])
		if (w[0].tag|w[1].tag|w[2].tag|w[3].tag)&TagCounted != 0 {
			break
		}
		copied := (*[4]Value)(to[n:])
		copied[0], copied[1], copied[2], copied[3] = w[0], w[1], w[2], w[3]
	}
	return n
}

// CopyValuesTo fills the start of slots with the array's values, as Copy gives them.
func (a *Array) CopyValuesTo(slots []Value) {
	if list, ok := a.Vector(); ok {
		CopyValues(slots, list)
		return
	}
	slots = slots[:a.Len()]
	for n, p, step := 0, a.data, a.stride(); n < len(slots); p += step {
		if v := *At[Value](p); v.tag != TagUndef {
			slots[n] = v.Copy()
			n++
		}
	}
}

// CopyKeysTo fills the start of slots with the array's keys.
func (a *Array) CopyKeysTo(slots []Value) {
	n, buckets := 0, a.buckets()
	for i := range buckets {
		if b := &buckets[i]; b.hash&stringHashBit != 0 {
			slots[n] = Value{b.key, TagString}.Retain()
			n++
		} else if b.val.tag != TagUndef {
			slots[n] = Value{b.key, TagInt}
			n++
		}
	}
	for i, v := range a.list() {
		if v.tag != TagUndef {
			slots[n] = Int(i)
			n++
		}
	}
}

// First is Seek(0), made quick for a queue, whose front is all holes.
func (a *Array) First() int {
	pos, end := 0, a.End()
	for p, step := a.data, a.stride(); pos < end && At[Value](p).tag == TagUndef; p += step {
		pos++
	}
	return pos
}

// copyBucket adds a copy of b to a hash that has room for it and lacks its key.
func (a *Array) copyBucket(b *bucket) {
	if b.hash&stringHashBit != 0 {
		Value{b.key, TagString}.Retain()
	} else {
		a.sawIntKey(int64(b.key))
	}
	a.link(b.key, b.hash, b.val.Copy())
}

// CopyNamed adds to a hash, which has room and lacks their keys, up to n elements of
// from. It starts at a position and stops at the first int key, where it gives the position.
func (a *Array) CopyNamed(from *Array, pos, n int) int {
	if !a.isHash() {
		return pos
	}
	for buckets := from.buckets(); pos < len(buckets) && n > 0; pos++ {
		if b := &buckets[pos]; b.hash&stringHashBit != 0 {
			a.link(Value{b.key, TagString}.Retain().bits, b.hash, b.val.Copy())
			n--
		} else if b.val.tag != TagUndef {
			break
		}
	}
	return pos
}

// ExtendList adds n elements to the end of a list. The caller must fill them
// before any PHP code runs.
func (h *Heap) ExtendList(a *Array, n int) []Value {
	h.Grow(a, n)
	a.listLen += uint32(n)
	a.setRoom()
	return a.list()[int(a.listLen)-n:]
}

// AddFrom takes v and adds it to a, under the key that from has at a position,
// which a does not have.
func (h *Heap) AddFrom(a, from *Array, pos int, v Value) {
	if from.isHash() {
		if b := from.bucketAt(pos); b.hash&stringHashBit != 0 {
			if a.full() {
				h.makeRoom(a)
			}
			a.link(Value{b.key, TagString}.Retain().bits, b.hash, v)
			return
		}
	}
	*h.addInt(a, from.KeyAt(pos).Int()) = v
}

// Shift removes the first element of a Unique array that has one and renumbers
// the int keys, as array_shift does. It hands over the value, which may be a reference.
func (h *Heap) Shift(a *Array) Value {
	list, dense := a.Vector()
	if !dense || a.isHash() {
		v := h.TakeAt(a, a.Seek(0))
		h.Renumber(a)
		return v
	}
	v := list[0]
	copy(list, list[1:])
	a.listLen--
	a.pointer = 0
	a.SetNextKey(int64(a.listLen))
	if a.flags&arrayCursors != 0 {
		h.MoveCursors(a, func(pos int) int { return max(pos-1, 0) })
	}
	return v
}

// Renumber closes the holes of a Unique array, numbers its int keys from 0, and
// resets its internal pointer.
func (h *Heap) Renumber(a *Array) {
	a.pointer = 0
	if a.holes != 0 {
		h.closeHoles(a, a)
	}
	var next int64
	if a.isHash() {
		to := a.buckets()[:0]
		for _, b := range a.buckets() {
			if b.val.tag == TagUndef {
				continue
			}
			if b.hash&stringHashBit == 0 {
				b.key, b.hash = uint64(next), hashInt(next)
				next++
			}
			to = append(to, b)
		}
		a.hashLen = uint32(len(to))
		a.reindex()
	} else {
		list := a.list()
		for _, v := range list {
			if v.tag != TagUndef {
				list[next] = v
				next++
			}
		}
		a.listLen = uint32(next)
	}
	a.holes = 0
	a.SetNextKey(next)
}

// Splice replaces count elements of a Unique array, from the one at an offset,
// with n nulls, and renumbers the int keys, as array_splice does. It hands over
// the removed elements as an array. Afterwards offsets are positions.
func (h *Heap) Splice(a *Array, offset, count, n int) (removed *Array) {
	h.checkCapacity(a.Len() + n)
	if a.isHash() || a.holes != 0 {
		h.Renumber(a)
	}
	if a.isHash() {
		removed = h.spliceHash(a, offset, count, n)
	} else {
		end := int(a.listLen)
		removed = h.NewList(a.list()[offset : offset+count]...)
		h.Grow(a, n-count)
		all := Slice(a.data, max(end, end+n-count))
		copy(all[offset+n:], all[offset+count:end])
		for i := range n {
			all[offset+i] = Null
		}
		a.listLen, a.pointer = uint32(end+n-count), 0
		a.SetNextKey(int64(a.listLen))
	}
	if a.flags&arrayCursors != 0 {
		h.MoveCursors(a, func(pos int) int {
			if pos < offset {
				return pos
			}
			return max(pos-count, offset) + n
		})
	}
	return removed
}

func (h *Heap) spliceHash(a *Array, offset, count, n int) *Array {
	old, removed := *a, h.NewArray(count)
	from := old.buckets()
	for _, b := range from[offset : offset+count] {
		if b.hash&stringHashBit != 0 {
			*h.addBucket(removed, b.key, b.hash) = b.val
		} else {
			h.Append(removed, b.val)
		}
	}
	length := len(from) - count + n
	if size := hashSize(length); size < a.size {
		total, index := vectorBytes(size)
		a.data, a.size = h.Alloc(total)+uintptr(index), size
		a.flags |= arrayOutside
	}
	to := unsafe.Slice(At[bucket](a.data), length)
	copy(to, from[:offset])
	copy(to[offset+n:], from[offset+count:])
	for i := range n {
		to[offset+i] = bucket{val: Null}
	}
	if a.data != old.data {
		h.freeVector(&old)
	}
	a.hashLen = uint32(length)
	h.Renumber(a)
	return removed
}

// Selection is a set of an array's positions.
type Selection []uint64

// NewSelection makes an empty one. It uses small, which is on the caller's stack, if that is enough.
func NewSelection(a *Array, small *[8]uint64) Selection {
	words := (a.End() + 63) / 64
	if words > len(small) {
		return make(Selection, words)
	}
	return small[:words]
}

func (s Selection) Add(pos int) { s[pos>>6] |= 1 << (pos & 63) }

// Select copies the chosen elements, with their keys.
func (h *Heap) Select(a *Array, chosen Selection) *Array {
	n, end := 0, 0
	for i, word := range chosen {
		if word != 0 {
			n, end = n+bits.OnesCount64(word), i*64+bits.Len64(word)
		}
	}
	var to *Array
	switch {
	case n == 0:
		return EmptyArray()
	case a.isHash() || end > 3*n+8:
		to = h.NewMap(n)
	default:
		to = h.NewArray(end)
		to.listLen, to.holes = uint32(end), uint32(end-n)
		clear(to.list())
	}
	for i, word := range chosen {
		for ; word != 0; word &= word - 1 {
			pos := i*64 + bits.TrailingZeros64(word)
			if a.isHash() {
				to.copyBucket(a.bucketAt(pos))
			} else if v := a.SlotAt(pos).Copy(); to.isHash() {
				h.AddFrom(to, a, pos, v)
			} else {
				*to.SlotAt(pos) = v
			}
		}
	}
	return to
}

// FindFrom finds the key that another array has at a position, without hashing it again.
func (a *Array) FindFrom(from *Array, pos int) *Value {
	if a.hashLen == 0 || !from.isHash() {
		return a.Find(from.KeyAt(pos))
	}
	want := from.bucketAt(pos)
	return a.probe(want.key, want.hash)
}

// MarkCommon selects each position of a whose key is in other, or else
// each whose key is not, and gives their number.
func (a *Array) MarkCommon(marks Selection, other *Array, common bool) (n int) {
	hashes := a.isHash() && other.hashLen != 0
	for pos := range a.End() {
		var slot *Value
		switch {
		case a.SlotAt(pos).tag == TagUndef:
			continue
		case hashes:
			slot = other.probe(a.bucketAt(pos).key, a.bucketAt(pos).hash)
		default:
			slot = other.Find(a.KeyAt(pos))
		}
		if slot != nil == common {
			marks.Add(pos)
			n++
		}
	}
	return n
}

// HasStringKey reports whether any key is a string.
func (a *Array) HasStringKey() bool {
	buckets := a.buckets()
	for i := range buckets {
		if buckets[i].hash&stringHashBit != 0 {
			return true
		}
	}
	return false
}

// InheritCursors gives an array that is about to replace another the same cursors.
func (h *Heap) InheritCursors(from, to *Array) {
	if from.flags&arrayCursors != 0 {
		h.copyCursors(from, to)
	}
}

// MakeHash gives a Unique array the hash layout, so that adding to it leaves no holes.
func (h *Heap) MakeHash(a *Array) {
	if !a.isHash() {
		h.makeRoom(a)
	}
}

// Near gives the slot at a position if the key there is that very string, as it is
// in rows that one piece of code made. Otherwise it gives nil.
func (a *Array) Near(key Value, pos int) *Value {
	if b := a.bucketAt(pos); uint(pos) < uint(a.hashLen) && b.key == key.bits && b.hash >= stringHashBit && key.tag == TagString {
		return &b.val
	}
	return nil
}

// SetNames stores in a hash with room for them all, under each of keys, the value at its position, or
// with no values that position. One value serves every key. It stops at a key that is not plainly a
// string, or at a reference, and gives how many it has stored.
func (h *Heap) SetNames(a *Array, keys, values []Value) int {
	if !a.isHash() || int(a.hashLen)+len(keys) > int(-a.size/2) {
		return 0
	}
	last := len(values) - 1
keys:
	for i, key := range keys {
		v := Int(i)
		if last >= 0 {
			v = values[min(i, last)]
		}
		if key.tag != TagString || !key.IsPlainKey() || v.tag == TagRef {
			return i
		}
		v.Retain()
		hash := key.Str().Hash()
		for link := *a.chain(hash); link != 0; {
			b := a.linked(link)
			if link = b.next; b.hash == hash && (b.key == key.bits || sameBytes(b.key, key.bits)) {
				h.Release(b.val) // values has it too, so this frees nothing
				b.val = v
				continue keys
			}
		}
		a.link(key.Retain().bits, hash, v)
	}
	return len(keys)
}

// SkipUnequal passes the elements of the needle's type that are other ints, or strings
// of another length or first byte.
func (a *Array) SkipUnequal(pos int, needle Value) int {
	slots, end := a.Slots(), a.End()
	if needle.IsInt() {
		for pos < end && slots.At(pos).IsInt() && slots.At(pos).Int() != needle.Int() {
			pos++
		}
		return pos
	}
	for text := needle.View(); pos < end && slots.At(pos).IsString(); pos++ {
		if s := slots.At(pos).View(); len(s) == len(text) && (s == "" || s[0] == text[0]) {
			break
		}
	}
	return pos
}
