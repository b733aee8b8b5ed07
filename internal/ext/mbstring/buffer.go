package mbstring

import (
	"github.com/tusker-php/tusker/internal/charset"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// keptBuffer is the most elements of a work buffer that outlive a call. A pass over a longer
// text runs aside, where it can outlive the script, and so shares no buffer with it.
const keptBuffer = vm.LongText

func keep[T any](slot *[]T, buffer []T) []T {
	if cap(buffer) > cap(*slot) && cap(buffer) <= keptBuffer {
		*slot = buffer
	}
	return buffer
}

// apart copies dst, with room for the encoding of n characters. Growing it instead would clear memory
// in one step, for which Go's collector makes every thread wait.
func apart(dst []byte, n int) []byte { return append(make([]byte, 0, len(dst)+2*n), dst...) }

// decode gives the characters of s, which last until the next call.
func (st *state) decode(e encoding, s string) []rune {
	if st.m.Reserve(len(s)); len(s) > keptBuffer {
		return vm.ComputeOn(st.m, s, func(s string) []rune { return e.Decode(make([]rune, 0, len(s)), s) })
	}
	return keep(&st.runes[0], e.Decode(st.runes[0][:0], s))
}

// room gives buffer, emptied, or a new one if that cannot hold n characters.
func room(buffer []rune, n int) []rune {
	if cap(buffer) < n {
		return make([]rune, 0, n)
	}
	return buffer[:0]
}

// chunkBuffer lends decode's buffer, for decoding piece by piece.
func (st *state) chunkBuffer() []rune {
	if cap(st.runes[0]) < 4096 {
		st.runes[0] = make([]rune, 0, 4096)
	}
	return st.runes[0]
}

func (st *state) encoder(e encoding) charset.Encoder {
	return charset.Encoder{To: e, Substitution: st.substitution}
}

// result makes a string of bytes that were appended to st.bytes[:0].
func (st *state) result(bytes []byte) *value.String {
	return st.m.NewString(value.ViewBytes(keep(&st.bytes, bytes)))
}

func (st *state) encode(e encoding, text []rune) *value.String {
	return st.result(st.appendEncoded(st.bytes[:0], text, st.encoder(e)))
}

func (st *state) appendEncoded(dst []byte, text []rune, w charset.Encoder) []byte {
	if len(text) > keptBuffer {
		long, own := w, apart(dst, len(text))
		return vm.Compute(st.m, func() []byte { return long.Finish(long.Append(own, text)) })
	}
	return w.Finish(w.Append(dst, text))
}

// appendConverted appends s, which is in the encoding from.
func (st *state) appendConverted(dst []byte, s string, from encoding, w *charset.Encoder) []byte {
	if st.m.Reserve(len(s) * max(w.To.Width, 1)); len(s) > keptBuffer {
		long, own := *w, apart(dst, len(s))
		dst = vm.ComputeOn(st.m, s, func(s string) []byte { return long.Convert(own, s, from, nil) })
		*w = long
		return dst
	}
	return w.Convert(dst, s, from, st.chunkBuffer())
}

// measure makes a pass over s that needs no buffer, and is quick for UTF-8.
func measure[T any](m *vm.VM, e encoding, s string, pass func(encoding, string) T) T {
	if len(s) > vm.LongText && e != charset.UTF8 {
		return vm.ComputeOn(m, s, func(s string) T { return pass(e, s) })
	}
	return pass(e, s)
}

func (st *state) convert(s string, from, to encoding) *value.String {
	w := st.encoder(to)
	bytes := st.appendConverted(st.bytes[:0], s, from, &w)
	st.illegalChars += w.Errors
	return st.result(bytes)
}

// slice gives part of s, sharing it if that is all.
func (st *state) slice(s *value.String, start, end int) *value.String {
	if end-start == s.Len() {
		return s.Retain()
	}
	return st.m.NewString(s.View()[start:end])
}
