package value

import (
	"unicode/utf8"
	"unsafe"
)

// Builder assembles a string in the VM's heap, so that the result needs no copy
// and counts against the memory limit. End with Finish or Discard.
//
// It has no more than four words, so that Go passes it in registers.
type Builder struct {
	h       *Heap
	s       *String
	n, room int // room is at most a stride ahead, and the string may have more
}

// stride is how much is built between two looks at the time, which is how a builtin that
// makes a long text is stopped.
const stride = 256 << 10

// NewBuilder starts a string with room for about hint bytes.
func (h *Heap) NewBuilder(hint int) Builder {
	s := h.allocString(0, max(hint, 40))
	return Builder{h, s, 0, min(s.size-stringHeader, stride)}
}

func (b *Builder) at(i int) *byte { return (*byte)(unsafe.Add(unsafe.Pointer(b.s), stringHeader+i)) }

// Grow makes room for n more bytes.
func (b *Builder) Grow(n int) {
	if n > b.room-b.n {
		b.grow(n)
	}
}

//go:noinline
func (b *Builder) grow(n int) {
	if b.n >= stride && b.h.Host != nil {
		b.h.Host.CheckTime()
	}
	b.s.len = b.n
	b.s = b.h.Extend(b.s, n)
	b.room = min(b.s.size-stringHeader, b.n+n+stride)
}

// Extend adds n bytes and returns them for the caller to fill.
func (b *Builder) Extend(n int) []byte {
	b.Grow(n)
	b.n += n
	return b.bytes()[b.n-n : b.n : b.s.size-stringHeader]
}

// bytes views the string's room and beyond, with fewer checks than unsafe.Slice makes.
func (b *Builder) bytes() *[1 << 47]byte {
	return (*[1 << 47]byte)(unsafe.Add(unsafe.Pointer(b.s), stringHeader))
}

// Add appends text, which must not view the builder.
func (b *Builder) Add(text string) {
	n := len(text)
	b.Grow(n)
	to, from := unsafe.Pointer(b.at(b.n)), unsafe.Pointer(unsafe.StringData(text))
	switch b.n += n; {
	case n > 16:
		copy(unsafe.Slice((*byte)(to), n), text)
	case n >= 8:
		copyEnds[uint64](to, from, n)
	case n >= 4:
		copyEnds[uint32](to, from, n)
	case n >= 2:
		copyEnds[uint16](to, from, n)
	case n == 1:
		*(*byte)(to) = text[0]
	}
}

// copyEnds copies n bytes, from one to two Ts, in two overlapping moves, which cost less than a call.
func copyEnds[T uint16 | uint32 | uint64](to, from unsafe.Pointer, n int) {
	last := n - int(unsafe.Sizeof(T(0)))
	*(*T)(to), *(*T)(unsafe.Add(to, last)) = *(*T)(from), *(*T)(unsafe.Add(from, last))
}

func (b *Builder) AddByte(c byte) {
	if b.n >= b.room {
		b.grow(1)
	}
	*(*byte)(unsafe.Add(unsafe.Pointer(b.s), stringHeader+b.n)) = c
	b.n++
}

func (b *Builder) AddRune(r rune) {
	b.Grow(utf8.UTFMax)
	b.n += utf8.EncodeRune(unsafe.Slice(b.at(b.n), utf8.UTFMax), r)
}

func (b *Builder) AddInt(n int64) {
	if uint64(n) < 1e8 && b.room-b.n >= 8 {
		text, size := shortDecimal(uint64(n))
		*(*uint64)(unsafe.Pointer(b.at(b.n))) = text
		b.n += size
		return
	}
	size := decimalLen(n)
	b.Grow(size)
	putDecimal(unsafe.Slice(b.at(b.n), size), n)
	b.n += size
}

// AddFloat appends f as AppendFloat does.
func (b *Builder) AddFloat(f float64, precision int) {
	var buf [32]byte
	b.Add(ViewBytes(AppendFloat(buf[:0], f, precision)))
}

// Write makes a Builder an io.Writer. It never fails.
func (b *Builder) Write(p []byte) (int, error) {
	b.Add(ViewBytes(p))
	return len(p), nil
}

func (b *Builder) Len() int { return b.n }

// Truncate sets the length, within what Grow has made room for.
func (b *Builder) Truncate(n int) { b.n = len(b.Bytes()[:n]) }

// Bytes and View lend the contents until the next addition.
func (b *Builder) Bytes() []byte {
	if b.s == nil {
		return nil
	}
	return unsafe.Slice(b.at(0), b.s.size-stringHeader)[:b.n]
}

func (b *Builder) View() string { return ViewBytes(b.Bytes()) }

// Finish returns the string.
func (b *Builder) Finish() *String {
	s := b.s
	s.len = b.n
	if s.len <= 1 || s.size > 128 && s.size > 3*s.len {
		s = b.h.NewString(s.View())
		b.h.freeString(b.s)
	}
	b.s, b.n, b.room = nil, 0, 0
	return s
}

// Discard drops the contents. After Finish it does nothing, so it can be deferred.
func (b *Builder) Discard() {
	if b.s != nil {
		b.h.freeString(b.s)
		b.s, b.n, b.room = nil, 0, 0
	}
}
