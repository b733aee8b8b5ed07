package value

import (
	"strings"
	"testing"
)

type clockHost struct {
	Host
	looks int
}

func (h *clockHost) CheckTime() { h.looks++ }

func TestLongBuildsLookAtTheTime(t *testing.T) {
	const size = 16 * stride
	for _, hint := range []int{0, size} {
		host := new(clockHost)
		h := Heap{Host: host}
		b := h.NewBuilder(hint)
		for b.Len() < size {
			b.Add("abcdef")
			b.AddByte('-')
			b.AddInt(7)
		}
		if got := b.Finish().View(); got != strings.Repeat("abcdef-7", size/8) || host.looks < size/stride-2 {
			t.Errorf("with a hint of %d: %d bytes, and %d looks", hint, len(got), host.looks)
		}
		h.Reset()
	}
}

func TestHintedRoomCanBeFilledAtOnce(t *testing.T) {
	var h Heap
	defer h.Reset()
	text := strings.Repeat("x", 3*stride)
	b := h.NewBuilder(len(text))
	b.Truncate(copy(b.Bytes()[:len(text)], text))
	for range 3 * stride {
		b.AddByte('x')
	}
	if b.Finish().View() != text+text {
		t.Error("the text changed")
	}
}
