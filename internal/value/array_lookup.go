package value

import (
	"math/bits"
	"unsafe"
)

// A link names a bucket as (position+1)*linkUnit, so that zero ends a chain and
// one scaled addressing mode reaches the bucket.
const linkUnit = bucketSize / 8

// hashSize gives the size field of a hash with room for n elements.
func hashSize(n int) int32 { return -2 << bits.Len(uint(max(n, 4)-1)) }

func hashInt(key int64) uint32 {
	return uint32(mix(uint64(key)^Seeds[0], Seeds[1])) &^ stringHashBit
}

func (a *Array) index() []uint32 {
	return unsafe.Slice(At[uint32](a.data+uintptr(int(a.size)*4)), -a.size)
}

func (a *Array) chain(hash uint32) *uint32 {
	return (*uint32)(unsafe.Add(nil, a.data+uintptr(int(int32(hash)|a.size)*4)))
}

func (a *Array) linked(link uint32) *bucket {
	return (*bucket)(unsafe.Add(nil, a.data+uintptr(link)*8-bucketSize))
}

// candidates gives a hash's chain, less the first bucket if that has another hash. Whether a
// chain is empty is a coin toss, so this takes no branch; with no bucket it reads the index.
func (a *Array) candidates(hash uint32) uint32 {
	link := *a.chain(hash)
	b := a.linked(link)
	return link ^ (link^b.next)&uint32((-int64(link)&-int64(b.hash^hash))>>63)
}

// sameBytes compares the strings at two addresses. It calls nothing, so that a probe
// needs no frame. A string's block ends on a whole word.
func sameBytes(s, t uint64) bool {
	n := (*String)(unsafe.Add(nil, s)).len
	differ := uint64(n ^ (*String)(unsafe.Add(nil, t)).len)
	for ; differ == 0 && n > 0; s, t, n = s+8, t+8, n-8 {
		differ = (*(*uint64)(unsafe.Add(nil, s+stringHeader)) ^ *(*uint64)(unsafe.Add(nil, t+stringHeader))) << (max(8-n, 0) * 8)
	}
	return differ == 0
}

// probe finds a key, in the form that buckets hold, in a hash.
func (a *Array) probe(key uint64, hash uint32) *Value {
	for link := a.candidates(hash); link != 0; {
		b := a.linked(link)
		if b.hash == hash && (b.key == key || hash&stringHashBit != 0 && sameBytes(b.key, key)) {
			return &b.val
		}
		link = b.next
	}
	return nil
}

// The Find methods give an element's slot, which may hold a reference, or nil.

// FindInt finds an int key.
func (a *Array) FindInt(key int64) *Value { return a.Find(Value{uint64(key), TagInt}) }

// FindString finds a string key exactly; it does not take "1" for 1.
func (a *Array) FindString(key *String) *Value {
	if a.hashLen == 0 {
		return nil
	}
	return a.probe(key.Value().bits, key.Hash())
}

// FindName is FindString for a Go string.
func (a *Array) FindName(key string) *Value {
	if a.hashLen == 0 {
		return nil
	}
	return a.findHashed(key, hashBytes(key))
}

func (a *Array) findHashed(key string, hash uint32) *Value {
	if a.hashLen == 0 {
		return nil
	}
	for link := *a.chain(hash); link != 0; {
		b := a.linked(link)
		if b.hash == hash && At[String](uintptr(b.key)).View() == key {
			return &b.val
		}
		link = b.next
	}
	return nil
}

// Find finds a key as it is stored: an int, or a string that has been through Key.
func (a *Array) Find(key Value) *Value {
	switch {
	case a.hashLen == 0:
		if key.tag == TagInt && key.bits < uint64(a.listLen) && a.SlotAt(int(key.bits)).tag != TagUndef {
			return a.SlotAt(int(key.bits))
		}
		return nil
	case key.tag == TagInt:
		return a.probe(key.bits, hashInt(key.Int()))
	}
	return a.probe(key.bits, key.Str().Hash())
}

// Key lends s as an array key: the int that it spells, or itself.
func (s *String) Key() Value {
	if *(*byte)(unsafe.Add(unsafe.Pointer(s), stringHeader)) > '9' { // even an empty string has room there
		return Value{uint64(uintptr(unsafe.Pointer(s))), TagString}
	}
	return s.numericKey()
}

// IsPlainKey reports whether v is an array key as it stands, as far as that shows at a glance.
func (v Value) IsPlainKey() bool {
	return v.tag == TagInt || v.tag == TagString && *(*byte)(unsafe.Add(nil, v.bits+stringHeader)) > '9'
}

func (s *String) numericKey() Value {
	if n, ok := IntKey(s.View()); ok {
		return Int(n)
	}
	return s.Value()
}

func found(slot *Value) Value {
	if slot == nil {
		return Undef
	}
	return slot.Deref()
}

// Get lends the value of a key as for Find, or gives Undef.
func (a *Array) Get(key Value) Value { return found(a.Find(key)) }

// GetInt is Get for an int key.
func (a *Array) GetInt(key int64) Value { return found(a.FindInt(key)) }

// GetStr lends $a[key], or gives Undef; "1" stands for 1.
func (a *Array) GetStr(key string) Value {
	if n, ok := IntKey(key); ok {
		return a.GetInt(n)
	}
	return found(a.FindName(key))
}

// PositionOf gives the position of one of the array's slots.
func (a *Array) PositionOf(slot *Value) int {
	if a.isHash() {
		return int((Address(slot) - a.data) / bucketSize)
	}
	return int((Address(slot) - a.data) / Size)
}
