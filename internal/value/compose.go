package value

// Fill makes an array with the keys of a frozen template that has no holes, and
// the values, which it takes.
func (h *Heap) Fill(template *Array, values []Value) *Array {
	if !template.isHash() && template.holes == 0 {
		return h.NewList(values...)
	}
	a, pos := h.Dup(template), 0
	if a.holes == 0 {
		buckets := a.buckets()[:len(values)]
		for i, v := range values {
			buckets[i].val = v
		}
		return a
	}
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
	out := Builder{h, s, 0, n}
	for _, v := range parts {
		if v.tag == TagInt {
			out.AddInt(v.Int())
		} else {
			out.Add(v.View())
		}
	}
	return s
}
