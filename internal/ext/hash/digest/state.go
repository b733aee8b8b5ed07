package digest

import "strings"

// A Field is one element of a serialized state.
type Field struct {
	Kind  FieldKind
	Int   int64
	Bytes string
}

// FieldKind is the PHP type of a Field.
type FieldKind uint8

const (
	OtherField FieldKind = iota
	IntField
	BytesField
)

// PHP's codes for a state that cannot be restored. A bad field's byte offset is subtracted.
const (
	BadVersion = -1
	badField   = -1000
	badValue   = -2000
)

// StateVersion is the number that PHP stores beside a serialized state to name its layout.
func (a *Algorithm) StateVersion() int64 {
	if strings.HasPrefix(a.Name, "sha3-") {
		return 100
	}
	return 2
}

// Save serializes the state of an algorithm that is not Keyed.
func Save(h Hash) []Field {
	var c codec
	h.visit(&c)
	return c.fields
}

// Restore sets a state, and returns 0 or PHP's code for what is wrong with it.
func Restore(h Hash, fields []Field) int {
	c := codec{fields: fields, restoring: true}
	h.visit(&c)
	return c.code
}

// A codec saves or restores fields, so that each layout is described once.
type codec struct {
	fields    []Field
	restoring bool
	offset    int // in PHP's structure
	code      int
}

func (c *codec) field(f Field, size int) Field {
	at := c.offset
	c.offset += size
	switch {
	case !c.restoring:
		c.fields = append(c.fields, f)
	case c.code != 0:
	case len(c.fields) == 0 || c.fields[0].Kind != f.Kind || len(c.fields[0].Bytes) != len(f.Bytes):
		c.code = badField - at
	default:
		f, c.fields = c.fields[0], c.fields[1:]
	}
	return f
}

func (c *codec) word(w uint32) uint32 {
	return uint32(c.field(Field{Kind: IntField, Int: int64(int32(w))}, 4).Int)
}

func (c *codec) quad(q uint64) uint64 {
	return uint64(c.word(uint32(q))) | uint64(c.word(uint32(q>>32)))<<32
}

func (c *codec) words(words []uint32) {
	for i, w := range words {
		words[i] = c.word(w)
	}
}

func (c *codec) quads(quads []uint64) {
	for i, q := range quads {
		quads[i] = c.quad(q)
	}
}

func (c *codec) bytes(b []byte) {
	copy(b, c.field(Field{Kind: BytesField, Bytes: string(b)}, len(b)).Bytes)
}

// packedWords passes bytes as little-endian words.
func (c *codec) packedWords(b []byte) {
	for ; len(b) > 0; b = b[4:] {
		le.PutUint32(b, c.word(le.Uint32(b)))
	}
}

// fill passes the number of buffered bytes, stored in width bytes, which must be below size.
func (c *codec) fill(length uint64, size, width int) uint64 {
	n := uint64(c.field(Field{Kind: IntField, Int: int64(length % uint64(size))}, width).Int)
	if n >= uint64(size) {
		c.reject()
		return 0
	}
	return n
}

func (c *codec) reject() {
	if c.code == 0 {
		c.code = badValue
	}
}
