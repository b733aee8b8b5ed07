package value

import (
	"bytes"
	"cmp"
	"math"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/heap"
)

// Literals holds frozen strings and arrays, one for each content, until Free. A nil
// *Literals stands for Lasting.
type Literals struct {
	// Compiling spends much of its time in this set. Unlike a map, it hashes once and
	// holds nothing for Go's collector. Only adding a string takes the lock.
	table atomic.Pointer[internTable]
	size  atomic.Int64

	mu      sync.Mutex
	strings int
	arrays  map[uint64]uintptr // by the hash of their bytes
	arena   heap.Arena
}

// Lasting holds the literals that are never freed.
var Lasting Literals

func (l *Literals) orLasting() *Literals { return cmp.Or(l, &Lasting) }

// internTable has a power of two of slots, and is at most half full.
type internTable []internSlot

// internSlot is an address, above which is the upper half of the string's scattered hash.
type internSlot struct{ atomic.Uint64 }

const addressBits = 48

func slotString(word uint64) *String { return At[String](uintptr(word & (1<<addressBits - 1))) }

// scatter parts the neighbouring hashes of numbered names, which would form long runs.
func scatter(hash uint32) uint32 { return hash * 0x9E3779B1 }

// find gives the string, or else nil and the slot for it.
func (t internTable) find(text string, hash uint32) (*String, *internSlot) {
	mask := uint32(len(t) - 1)
	hash = scatter(hash)
	for i := hash & mask; ; i = (i + 1) & mask {
		slot := &t[i]
		word := slot.Load()
		if word == 0 || uint32(word>>addressBits) == hash>>16 && slotString(word).View() == text {
			return slotString(word), slot
		}
	}
}

// Intern gives a frozen string that is never freed, so it is for the runtime's own words.
func Intern(text string) *String { return Lasting.Intern(text) }

// Literal is Intern as a Value.
func Literal(text string) Value { return Intern(text).Value() }

// Intern gives the frozen string with these bytes. It is for the names and literals of a
// program, not for its data.
func (l *Literals) Intern(text string) *String {
	switch len(text) {
	case 0:
		return EmptyString()
	case 1:
		return Char(text[0])
	}
	l = l.orLasting()
	hash := hashBytes(text)
	// Sharing the runtime's words lets their keys compare by address.
	for _, in := range [...]*Literals{l, &Lasting} {
		if table := in.table.Load(); table != nil {
			if s, _ := table.find(text, hash); s != nil {
				return s
			}
		}
	}
	return l.add(text, hash)
}

// Literal is Intern as a Value.
func (l *Literals) Literal(text string) Value { return l.Intern(text).Value() }

// A frozen string has no use for its size. That holds the address of the string in lower
// case once Lower has made it, and until then zero, or isLasting.
const isLasting = -1

// Lower folds the ASCII letters of a frozen string of l's or a lasting one.
func (l *Literals) Lower(s *String) *String {
	link := (*atomic.Int64)(unsafe.Pointer(&s.size))
	known := link.Load()
	if known > 0 {
		return At[String](uintptr(known))
	} else if known == isLasting {
		l = &Lasting
	}
	text := make([]byte, s.len)
	bytescan.Upper.FlipAll(text, s.View())
	lower := l.Intern(ViewBytes(text))
	link.Store(int64(Address(lower)))
	return lower
}

func (l *Literals) add(text string, hash uint32) *String {
	l.mu.Lock()
	defer l.mu.Unlock()
	table := l.table.Load()
	if table == nil || 2*l.strings >= len(*table) {
		table = table.grown()
		l.table.Store(table)
	}
	s, slot := table.find(text, hash)
	if s == nil {
		// The spare word lets compiled code copy and hash whole words.
		s = At[String](l.alloc(stringHeader + len(text) + 8))
		if *s = (String{rc: frozen, hash: hash, len: len(text)}); l == &Lasting {
			s.size = isLasting
		}
		copy(s.Bytes(), text)
		slot.Store(uint64(scatter(hash)>>16)<<addressBits | uint64(Address(s)))
		l.strings++
	}
	return s
}

func (l *Literals) alloc(size int) uintptr {
	l.size.Add(int64(size))
	return l.arena.Alloc(size)
}

// Size is the number of bytes in all the values.
func (l *Literals) Size() int64 { return l.orLasting().size.Load() }

// Strings is the number of strings.
func (l *Literals) Strings() int {
	l = l.orLasting()
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.strings
}

// Free frees the values, which nothing may use again.
func (l *Literals) Free() {
	if l != nil {
		l.arena.Free()
		*l = Literals{}
	}
}

func (t *internTable) grown() *internTable {
	var old internTable
	if t != nil {
		old = *t
	}
	slots := make(internTable, max(512, 2*len(old)))
	mask := uint32(len(slots) - 1)
	for from := range old {
		if word := old[from].Load(); word != 0 {
			i := scatter(slotString(word).hash) & mask
			for slots[i].Load() != 0 {
				i = (i + 1) & mask
			}
			slots[i].Store(word)
		}
	}
	return &slots
}

// Freeze returns a frozen copy of a scalar, null, or array of such.
func (l *Literals) Freeze(v Value) Value {
	switch {
	case !v.Is(TagCounted) || v.RefCount() < 0:
		return v
	case v.IsString():
		return l.Literal(v.View())
	case v.Arr().Len() == 0:
		return EmptyArray().Value()
	}
	l = l.orLasting()
	draft, unique := l.draft(v.Arr())
	hash := uint64(hashBytes(ViewBytes(draft)))<<32 | uint64(uint32(len(draft)))
	l.mu.Lock()
	defer l.mu.Unlock()
	// The address of the vector is all that a draft lacks.
	header := (*Array)(unsafe.Pointer(&draft[0]))
	offset := header.data
	if at := l.arrays[hash]; at != 0 && !unique {
		if header.data = at + offset; bytes.Equal(heap.Bytes(at, len(draft)), draft) {
			return At[Array](at).Value()
		}
	}
	at := l.alloc(len(draft))
	header.data = at + offset
	copy(heap.Bytes(at, len(draft)), draft)
	if l.arrays == nil {
		l.arrays = map[uint64]uintptr{}
	}
	l.arrays[hash] = at
	return At[Array](at).Value()
}

// draft gives the bytes of a frozen copy of a, with data as an offset. An array with
// NAN is unique, since it is identical only to itself.
func (l *Literals) draft(a *Array) (draft []byte, unique bool) {
	header := *a
	if !a.isHash() {
		header.size = int32(a.listLen)
	}
	total, index := vectorBytes(header.size)
	words := make([]uint64, (arrayHeader+total+7)/8)
	start := unsafe.Pointer(&words[0]) // in Go's heap, so the array's own methods cannot reach its vector
	header.rc, header.flags, header.room, header.block = frozen, 0, 0, 0
	header.data = arrayHeader + uintptr(index)
	*(*Array)(start) = header
	draft = unsafe.Slice((*byte)(start), 8*len(words))
	vector := unsafe.Add(start, header.data)
	freeze := func(v Value) Value {
		unique = unique || v.IsFloat() && math.IsNaN(v.Float())
		return l.Freeze(v)
	}
	for i, element := range a.list() {
		*(*Value)(unsafe.Add(vector, i*Size)) = freeze(element)
	}
	if a.isHash() {
		copy(draft[arrayHeader:], heap.Bytes(a.data-uintptr(index), index))
	}
	for i, b := range a.buckets() {
		b.val, b.key = freeze(b.val), l.Freeze(b.keyValue()).bits
		*(*bucket)(unsafe.Add(vector, i*bucketSize)) = b
	}
	return draft, unique
}
