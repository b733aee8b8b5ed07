package value

import (
	"sync"

	"github.com/tusker-php/tusker/internal/heap"
)

// interned is an open-addressed set of strings. Compiling spends much of its
// time here; unlike a map, it hashes once and holds nothing for Go's collector.
var interned struct {
	sync.Mutex
	slots []internSlot // a power of two, at most half full
	count int
}

type internSlot struct {
	addr uintptr
	hash uint32
}

// Intern gives the one frozen string with these bytes. It is never freed, so it
// is for names and literals, not for a script's data.
func Intern(text string) *String {
	switch len(text) {
	case 0:
		return EmptyString()
	case 1:
		return Char(text[0])
	}
	hash := hashBytes(text)
	interned.Lock()
	defer interned.Unlock()
	if 2*interned.count >= len(interned.slots) {
		growInterned()
	}
	mask := uint32(len(interned.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		slot := &interned.slots[i]
		if slot.hash == hash && At[String](slot.addr).View() == text {
			return At[String](slot.addr)
		}
		if slot.addr == 0 {
			// The spare word lets compiled code copy and hash whole words.
			s := At[String](heap.AllocShared(stringHeader + len(text) + 8))
			*s = String{rc: frozen, hash: hash, len: len(text)}
			copy(s.Bytes(), text)
			*slot = internSlot{Address(s), hash}
			interned.count++
			return s
		}
	}
}

func growInterned() {
	slots := make([]internSlot, max(512, 2*len(interned.slots)))
	mask := uint32(len(slots) - 1)
	for _, slot := range interned.slots {
		if slot.addr != 0 {
			i := slot.hash & mask
			for slots[i].addr != 0 {
				i = (i + 1) & mask
			}
			slots[i] = slot
		}
	}
	interned.slots = slots
}

// Literal is Intern as a Value.
func Literal(text string) Value { return Intern(text).Value() }

// Freeze returns a frozen copy of a scalar, null, or array of such.
func Freeze(v Value) Value {
	switch {
	case !v.Is(TagCounted) || v.RefCount() < 0:
		return v
	case v.IsString():
		return Literal(v.View())
	case v.Arr().Len() == 0:
		return EmptyArray().Value()
	}
	a := v.Arr()
	header := *a
	if !a.isHash() {
		header.size = int32(a.listLen)
	}
	total, index := vectorBytes(header.size)
	f := At[Array](heap.AllocShared(arrayHeader + total))
	header.rc, header.flags, header.room = frozen, 0, 0
	header.data = Address(f) + arrayHeader + uintptr(index)
	*f = header
	for i, element := range a.list() {
		f.list()[i] = Freeze(element)
	}
	if a.isHash() {
		copy(f.index(), a.index())
	}
	for i, b := range a.buckets() {
		b.val, b.key = Freeze(b.val), Freeze(b.keyValue()).bits
		f.buckets()[i] = b
	}
	return f.Value()
}
