package value

import (
	"sync"

	"github.com/tusker-php/tusker/internal/heap"
)

var interned struct {
	sync.Mutex
	table map[string]*String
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
	interned.Lock()
	defer interned.Unlock()
	s := interned.table[text]
	if s == nil {
		// The spare word lets compiled code copy and hash whole words.
		s = At[String](heap.AllocShared(stringHeader + len(text) + 8))
		*s = String{rc: frozen, len: len(text)}
		copy(s.Bytes(), text)
		s.Hash()
		if interned.table == nil {
			interned.table = map[string]*String{}
		}
		interned.table[s.View()] = s
	}
	return s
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
