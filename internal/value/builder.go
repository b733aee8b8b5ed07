package value

import (
	"strconv"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/heap"
)

// Builder assembles a string in the VM's heap, so that the result needs no copy
// and counts against the memory limit. End with Finish or Discard.
type Builder struct {
	h   *Heap
	s   *String
	buf []byte // the string's bytes, with its room as capacity
}

// NewBuilder starts a string with room for about hint bytes.
func (h *Heap) NewBuilder(hint int) Builder {
	b := Builder{h: h}
	b.use(h.allocString(0, max(hint, 40)), 0)
	return b
}

func (b *Builder) use(s *String, n int) {
	b.s, b.buf = s, heap.Bytes(Address(s)+stringHeader, s.size-stringHeader)[:n]
}

// Grow makes room for n more bytes.
func (b *Builder) Grow(n int) {
	if n > cap(b.buf)-len(b.buf) {
		b.grow(n)
	}
}

func (b *Builder) grow(n int) {
	b.s.len = len(b.buf)
	b.use(b.h.Extend(b.s, n), len(b.buf))
}

// Extend adds n bytes and returns them for the caller to fill.
func (b *Builder) Extend(n int) []byte {
	b.Grow(n)
	b.buf = b.buf[:len(b.buf)+n]
	return b.buf[len(b.buf)-n:]
}

// Add appends text, which must not view the builder.
func (b *Builder) Add(text string) { copy(b.Extend(len(text)), text) }

func (b *Builder) AddByte(c byte) {
	if len(b.buf) == cap(b.buf) {
		b.grow(1)
	}
	b.buf = b.buf[:len(b.buf)+1]
	b.buf[len(b.buf)-1] = c
}

func (b *Builder) AddRune(r rune) {
	b.Grow(utf8.UTFMax)
	b.buf = b.buf[:len(utf8.AppendRune(b.buf, r))]
}

func (b *Builder) AddInt(n int64) {
	b.Grow(20)
	b.buf = b.buf[:len(strconv.AppendInt(b.buf, n, 10))]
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

func (b *Builder) Len() int { return len(b.buf) }

// Truncate sets the length, within what Grow has made room for.
func (b *Builder) Truncate(n int) { b.buf = b.buf[:n] }

// Bytes and View lend the contents until the next addition.
func (b *Builder) Bytes() []byte { return b.buf }
func (b *Builder) View() string  { return ViewBytes(b.buf) }

// Finish returns the string.
func (b *Builder) Finish() *String {
	s := b.s
	s.len = len(b.buf)
	if s.len <= 1 || s.size > 128 && s.size > 3*s.len {
		s = b.h.NewString(s.View())
		b.h.freeString(b.s)
	}
	b.s, b.buf = nil, nil
	return s
}

// Discard drops the contents. After Finish it does nothing, so it can be deferred.
func (b *Builder) Discard() {
	if b.s != nil {
		b.h.freeString(b.s)
		b.s, b.buf = nil, nil
	}
}
