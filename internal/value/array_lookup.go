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
	return At[uint32](a.data + uintptr(int(int32(hash)|a.size)*4))
}

func (a *Array) linked(link uint32) *bucket {
	return At[bucket](a.data + uintptr(link)*8 - bucketSize)
}

// The Find methods give an element's slot, which may hold a reference, or nil.

// FindInt finds an int key.
func (a *Array) FindInt(key int64) *Value {
	if uint64(key) < uint64(a.listLen) {
		if slot := At[Value](a.data + uintptr(key)*Size); slot.tag != TagUndef {
			return slot
		}
	} else if a.hashLen != 0 {
		return a.probeInt(key)
	}
	return nil
}

func (a *Array) probeInt(key int64) *Value {
	hash := hashInt(key)
	for link := *a.chain(hash); link != 0; {
		b := a.linked(link)
		if b.key == uint64(key) && b.hash == hash {
			return &b.val
		}
		link = b.next
	}
	return nil
}

// FindString finds a string key exactly; it does not take "1" for 1.
func (a *Array) FindString(key *String) *Value {
	if a.hashLen == 0 {
		return nil
	}
	hash := key.Hash()
	for link := *a.chain(hash); link != 0; {
		b := a.linked(link)
		if b.hash == hash && At[String](uintptr(b.key)).Equal(key) {
			return &b.val
		}
		link = b.next
	}
	return nil
}

// FindName is FindString for a Go string.
func (a *Array) FindName(key string) *Value {
	if a.hashLen == 0 {
		return nil
	}
	hash := hashBytes(key)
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
	if key.tag == TagInt {
		return a.FindInt(key.Int())
	}
	return a.FindString(key.Str())
}

// Key lends s as an array key: the int that it spells, or itself.
func (s *String) Key() Value {
	if *(*byte)(unsafe.Add(unsafe.Pointer(s), stringHeader)) > '9' { // even an empty string has room there
		return Value{uint64(uintptr(unsafe.Pointer(s))), TagString}
	}
	return s.numericKey()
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
