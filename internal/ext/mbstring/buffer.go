package mbstring

import (
	"github.com/tusker-php/tusker/internal/charset"
	"github.com/tusker-php/tusker/internal/value"
)

// keptBuffer is the most elements of a work buffer that outlive a call.
const keptBuffer = 1 << 20

func keep[T any](slot *[]T, buffer []T) []T {
	if cap(buffer) > cap(*slot) && cap(buffer) <= keptBuffer {
		*slot = buffer
	}
	return buffer
}

// decode gives the characters of s, which last until the next call.
func (st *state) decode(e encoding, s string) []rune {
	st.m.Reserve(len(s))
	return keep(&st.runes[0], e.Decode(st.runes[0][:0], s))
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
	w := st.encoder(e)
	return st.result(w.Finish(w.Append(st.bytes[:0], text)))
}

func (st *state) convert(s string, from, to encoding) *value.String {
	w := st.encoder(to)
	st.m.Reserve(len(s) * max(to.Width, 1))
	bytes := w.Convert(st.bytes[:0], s, from, st.chunkBuffer())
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
