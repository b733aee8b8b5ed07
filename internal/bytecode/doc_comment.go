package bytecode

import (
	"bytes"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
)

// Doc is a doc comment, or none.
type Doc struct {
	of         *Comments
	start, end uint32
}

// Comments holds the doc comments of a unit. They can be a tenth of its memory, and few programs read them.
type Comments struct {
	text    string
	packed  []byte
	inflate sync.Once
}

// Append adds a comment to text, with which Finish must be called in the end.
func (c *Comments) Append(text []byte, comment string) ([]byte, Doc) {
	if comment == "" {
		return text, Doc{}
	}
	return append(text, comment...), Doc{c, uint32(len(text)), uint32(len(text) + len(comment))}
}

// Finish keeps a copy of text, compressed if pack is set and that pays.
func (c *Comments) Finish(text []byte, pack bool) {
	const worthPacking = 256
	if !pack || len(text) < worthPacking {
		c.text = string(text)
		return
	}
	var packed bytes.Buffer
	_ = flate.StatelessDeflate(&packed, text, true, nil) // a buffer takes every write
	c.packed = bytes.Clone(packed.Bytes())
}

func (d Doc) String() string {
	c := d.of
	if c == nil {
		return ""
	}
	c.inflate.Do(func() {
		if c.packed != nil {
			text, _ := io.ReadAll(flate.NewReader(bytes.NewReader(c.packed))) // Finish wrote it
			c.text, c.packed = string(text), nil
		}
	})
	return c.text[d.start:d.end]
}
