package value

import "strconv"

// Fill makes an array with the keys of a frozen template that has no holes, and
// the values, which it takes.
func (h *Heap) Fill(template *Array, values []Value) *Array {
	if !template.isHash() && template.holes == 0 {
		return h.NewList(values...)
	}
	a, pos := h.Dup(template), 0
	for _, v := range values {
		pos = a.Seek(pos)
		*a.SlotAt(pos) = v
		pos++
	}
	return a
}

// Join concatenates strings and ints in one allocation.
func (h *Heap) Join(parts []Value) *String {
	n, only := 0, EmptyString()
	for _, v := range parts {
		if v.tag == TagInt {
			n += decimalLen(v.Int())
		} else if s := v.Str(); s.len > 0 {
			n, only = n+s.len, s
		}
	}
	if n == only.len {
		return only.Retain()
	}
	s := h.AllocString(n)
	out := s.Bytes()[:0]
	for _, v := range parts {
		if v.tag == TagInt {
			out = strconv.AppendInt(out, v.Int(), 10)
		} else {
			out = append(out, v.View()...)
		}
	}
	return s
}

func decimalLen(n int64) int {
	length, u := 1, uint64(n)
	if n < 0 {
		length, u = 2, -u
	}
	for ; u >= 10000; u /= 10000 {
		length += 4
	}
	for ; u >= 10; u /= 10 {
		length++
	}
	return length
}
