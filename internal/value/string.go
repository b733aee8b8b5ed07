package value

import (
	"math/bits"
	"math/rand/v2"
	"unsafe"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/heap"
)

// String is the header of a PHP string; its bytes follow.
type String struct {
	rc   int32
	hash uint32 // zero or validUTF8 until computed
	len  int
	size int // of the whole block; see Literals.Lower for a frozen one
}

const (
	stringHeader = 24
	frozen       = -1 << 30
)

func (s *String) Value() Value { return Value{uint64(uintptr(unsafe.Pointer(s))), TagString} }
func (s *String) Len() int     { return s.len }

// Retain adds a count and returns the string.
func (s *String) Retain() *String { s.Value().Retain(); return s }

// View gives the bytes without copying. The result dies with the string, so
// keep only a clone of it, such as String returns.
func (s *String) View() string {
	if heap.Checking && s.rc == 0 {
		panic("checkheap: use of a freed string")
	}
	return unsafe.String((*byte)(unsafe.Add(unsafe.Pointer(s), stringHeader)), s.len)
}

// String copies the bytes to Go's heap.
func (s *String) String() string { return string(s.Bytes()) }

// Bytes gives the bytes without copying; write only to a string that is Unique
// and not yet hashed.
func (s *String) Bytes() []byte {
	return (*[1 << 47]byte)(unsafe.Add(unsafe.Pointer(s), stringHeader))[:s.len:s.len] // fewer checks than unsafe.Slice
}

// Unique reports whether nothing else holds the string.
func (s *String) Unique() bool { return s.rc == 1 }

// Frozen reports whether the string outlives every VM.
func (s *String) Frozen() bool { return s.rc < 0 }

// Truncate shortens a Unique string.
func (s *String) Truncate(n int) { s.len, s.hash = n, 0 }

// Hash is the string's seeded hash. Its top bit is set.
func (s *String) Hash() uint32 {
	if !s.hashed() {
		s.setHash()
	}
	return s.hash
}

func (s *String) hashed() bool { return int32(s.hash) < 0 }

const validUTF8 = 1

// IsUTF8 gives what check says of the bytes. A string that has no hash remembers a yes.
func (s *String) IsUTF8(check func(string) bool) bool {
	if s.hash == validUTF8 {
		return true
	}
	valid := check(s.View())
	if valid && s.hash == 0 {
		s.hash = validUTF8
	}
	return valid
}

// setHash stays out of line so that Hash is inlined.
//
//go:noinline
func (s *String) setHash() { s.hash = hashBytes(s.View()) }

// Equal compares the bytes.
func (s *String) Equal(t *String) bool { return s == t || s.View() == t.View() }

// ViewBytes lends b as a string, and BytesOf the reverse, for read-only use.
func ViewBytes(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
func BytesOf(s string) []byte   { return unsafe.Slice(unsafe.StringData(s), len(s)) }

const stringHashBit = 1 << 31

// Seeds are the process's secrets for hashing keys.
var Seeds = [2]uint64{rand.Uint64() | 1, rand.Uint64() | 1}

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi ^ lo
}

// hashBytes folds in one zero-padded word at a time, which compiled code repeats. The last byte is
// only added, so that numbered keys share cache lines of an index, and cannot collide with each other.
func hashBytes(s string) uint32 {
	if s == "" {
		return stringHashBit
	}
	p, n := unsafe.Pointer(unsafe.StringData(s)), len(s)-1
	h := Seeds[0] + uint64(n)
	for i := 0; i+8 <= n; i += 8 {
		h = mix(h^*(*uint64)(unsafe.Add(p, i)), Seeds[1])
	}
	var tail uint64
	switch rest := n & 7; {
	case rest == 0:
	case n > 8:
		tail = *(*uint64)(unsafe.Add(p, n-8)) >> (64 - 8*rest)
	case n >= 4:
		tail = uint64(*(*uint32)(p)) | uint64(*(*uint32)(unsafe.Add(p, n-4)))<<(8*(n-4))
	default:
		tail = uint64(s[0]) | uint64(s[n/2])<<(8*(n/2)) | uint64(s[n-1])<<(8*(n-1))
	}
	return (uint32(mix(h^tail, Seeds[1])) + uint32(s[n])) | stringHashBit
}

type tinyString struct {
	String
	bytes [8]byte
}

// tiny holds the one-byte strings and, last, the empty one.
var tiny [257]tinyString

func init() {
	for i := range tiny {
		tiny[i] = tinyString{String{rc: frozen, len: 1 - i/256}, [8]byte{byte(i)}}
		tiny[i].Hash()
	}
}

// Char is the frozen string of one byte.
func Char(c byte) *String { return &tiny[c].String }

// EmptyString is the frozen empty string.
func EmptyString() *String { return &tiny[256].String }

// AllocString makes a string of n bytes for the caller to fill.
func (h *Heap) AllocString(n int) *String { return h.allocString(n, n) }

func (h *Heap) allocString(n, room int) *String {
	if room < 0 {
		h.Reserve(room)
	} else if block := h.Reuse(stringHeader + room); block != 0 {
		return initSmallString(block, n, room)
	}
	block, size := h.AllocRounded(stringHeader + room)
	s := At[String](block)
	s.rc, s.hash, s.len, s.size = 1, 0, n, size
	return s
}

func initSmallString(block uintptr, n, room int) *String {
	s := (*String)(unsafe.Add(nil, block))
	s.rc, s.hash, s.len, s.size = 1, 0, n, (stringHeader+room+heap.Granule-1)&^(heap.Granule-1)
	return s
}

func (h *Heap) freeString(s *String) { h.Free(Address(s), s.size) }

// NewString copies text into the heap.
func (h *Heap) NewString(text string) *String {
	switch len(text) {
	case 0:
		return EmptyString()
	case 1:
		return Char(text[0])
	}
	n := len(text)
	if n <= 16 { // most strings: two overlapping moves cost less than a call
		if block := h.Reuse(stringHeader + n); block != 0 {
			to, from := unsafe.Add(nil, block+stringHeader), unsafe.Pointer(unsafe.StringData(text))
			switch {
			case n >= 8:
				copyEnds[uint64](to, from, n)
			case n >= 4:
				copyEnds[uint32](to, from, n)
			default:
				copyEnds[uint16](to, from, n)
			}
			return initSmallString(block, n, n)
		}
	}
	s := h.AllocString(n)
	copy(s.Bytes(), text)
	return s
}

// Str is NewString as a Value.
func (h *Heap) Str(text string) Value { return h.NewString(text).Value() }

// IntString gives n in decimal.
func (h *Heap) IntString(n int64) *String {
	if uint64(n) < 10 {
		return Char('0' + byte(n))
	}
	if uint64(n) < 1e8 {
		text, size := shortDecimal(uint64(n))
		s := h.AllocString(size)
		*(*uint64)(unsafe.Add(unsafe.Pointer(s), stringHeader)) = text // the smallest block has room
		return s
	}
	s := h.AllocString(decimalLen(n))
	putDecimal(s.Bytes(), n)
	return s
}

// FlipCase gives s with the letters of one case in the other.
func (h *Heap) FlipCase(s *String, from bytescan.Case) *String {
	if n := s.Len(); uint(n-1) < 8 { // a string's block ends on a whole word
		x := *At[uint64](Address(s) + stringHeader)
		marks := from.Marks(x) << (64 - 8*n) >> (64 - 8*n)
		if marks == 0 {
			return s.Retain()
		} else if n == 1 {
			return Char(byte(x ^ marks))
		}
		out := h.AllocString(n)
		*At[uint64](Address(out) + stringHeader) = x ^ marks
		return out
	}
	if !from.In(s.View()) {
		return s.Retain()
	}
	out := h.AllocString(s.Len())
	from.FlipAll(out.Bytes(), s.View())
	return out
}

// ReleaseString drops a count; it never runs PHP code.
func (h *Heap) ReleaseString(s *String) { h.drop(s.Value()) }

// Extend takes s and returns a Unique string that starts with its bytes and has
// n more for the caller to fill. Repeated use takes amortized constant time.
func (h *Heap) Extend(s *String, n int) *String {
	length := s.len + n
	switch {
	case s.rc != 1:
		if length < 0 {
			h.Reserve(length)
		}
		t := h.allocString(length, max(length, min(2*length, 40)))
		copy(t.Bytes(), s.View())
		h.ReleaseString(s)
		return t
	case uint(length) > uint(s.size-stringHeader):
		h.Reserve(n)
		size := h.roomFor(stringHeader+length, s.size)
		s = At[String](h.Realloc(Address(s), s.size, size, stringHeader+s.len))
		s.size = size
	}
	s.len, s.hash = length, 0
	return s
}

// Spare room doubles while small, and then shrinks so as not to cost the
// script its memory limit.
func (h *Heap) roomFor(need, had int) int {
	if had > 1<<20 {
		return heap.Round(max(need, had+had/16))
	}
	return heap.Round(max(need, 2*had))
}

// AppendString takes s and returns it with text added; text may view s.
func (h *Heap) AppendString(s *String, text string) *String {
	n := s.len
	if offset := Address(unsafe.StringData(text)) - Address(s); s.rc == 1 && offset < uintptr(s.size) {
		s = h.Extend(s, len(text))
		copy(s.Bytes()[n:], heap.Bytes(Address(s)+offset, len(text)))
		return s
	}
	s = h.Extend(s, len(text))
	copy(s.Bytes()[n:], text)
	return s
}

// ForRequest is String for a holder that ends with the request, which a literal outlives.
func (s *String) ForRequest() string {
	if s.Frozen() {
		return s.View()
	}
	return s.String()
}
