package json

import (
	"github.com/tusker-php/tusker/internal/value"
)

// output gathers small pieces in a Go slice, where adding them is inlined, and moves them to the VM's heap in blocks.
type output struct {
	heap    *value.Heap
	pending []byte
	blocks  value.Builder
	spilled bool
}

const blockSize = 16 << 10

func (o *output) Add(s string)   { o.pending = append(o.pending, s...) }
func (o *output) AddByte(c byte) { o.pending = append(o.pending, c) }

func (o *output) AddInt(n int64) {
	o.pending = value.AppendInt(o.pending, n)
}

// shortText is how much addWords moves at once.
const shortText = 32

// addWords adds n bytes of a text that has room for shortText more, which spares most a call.
func (o *output) addWords(text []byte, n int) {
	at := len(o.pending)
	if n > shortText || cap(o.pending)-at < shortText {
		o.pending = append(o.pending, text[:n]...)
		return
	}
	to, from := o.pending[at:at+shortText], text[:shortText]
	*(*[16]byte)(to), *(*[16]byte)(to[16:]) = [16]byte(from), [16]byte(from[16:])
	o.pending = o.pending[:at+n]
}

func (o *output) spill() {
	if len(o.pending) >= blockSize {
		o.move()
	}
}

func (o *output) move() {
	if !o.spilled {
		o.blocks, o.spilled = o.heap.NewBuilder(2*len(o.pending)), true
	}
	o.blocks.Add(value.ViewBytes(o.pending))
	o.pending = o.pending[:0]
}

func (o *output) finish() *value.String {
	if !o.spilled {
		return o.heap.NewString(value.ViewBytes(o.pending))
	}
	o.move()
	return o.blocks.Finish()
}
