package value

import "slices"

// Cursor is a position that stays valid while its array changes, as foreach by
// reference and ArrayIterator need. It holds no count on the array.
type Cursor struct {
	// The first place is in the array last seen. The others are in copies made
	// since, one of which the variable may hold by now.
	places []cursorPlace
}

type cursorPlace struct {
	array *Array
	pos   int
}

// NewCursor starts at a position of a. End with CloseCursor.
func (h *Heap) NewCursor(a *Array, pos int) *Cursor {
	c := h.spareCursor
	if h.spareCursor = nil; c == nil {
		c = &Cursor{}
	}
	c.Set(a, pos)
	h.cursors = append(h.cursors, c)
	return c
}

// CloseCursor ends the use of c.
func (h *Heap) CloseCursor(c *Cursor) {
	for i := len(h.cursors) - 1; i >= 0; i-- {
		if h.cursors[i] == c {
			h.cursors, h.spareCursor = slices.Delete(h.cursors, i, i+1), c
			return
		}
	}
}

// Set moves the cursor to a position of a.
func (c *Cursor) Set(a *Array, pos int) {
	if a.rc > 0 {
		a.flags |= arrayCursors
	}
	if len(c.places) == 1 && c.places[0].array == a {
		c.places[0].pos = pos
		return
	}
	c.places = append(c.places[:0], cursorPlace{a, pos})
}

// In gives the cursor's position in a, which may be a hole's. In an array that
// is unrelated to the last one, that is the internal pointer's.
func (c *Cursor) In(a *Array) int {
	for _, p := range c.places {
		if p.array == a {
			return p.pos
		}
	}
	return a.Pointer()
}

// MoveCursors maps the position of each cursor in a, for code that moves elements.
func (h *Heap) MoveCursors(a *Array, move func(pos int) int) {
	if a.flags&arrayCursors == 0 {
		return
	}
	for _, c := range h.cursors {
		for i := range c.places {
			if p := &c.places[i]; p.array == a {
				p.pos = move(p.pos)
			}
		}
	}
}

func (h *Heap) copyCursors(from, to *Array) {
	for _, c := range h.cursors {
		if i := slices.IndexFunc(c.places, func(p cursorPlace) bool { return p.array == from }); i >= 0 {
			c.places = append(c.places, cursorPlace{to, c.places[i].pos})
			to.flags |= arrayCursors
		}
	}
}

func (h *Heap) orphanCursors(a *Array) {
	for _, c := range h.cursors {
		c.places = slices.DeleteFunc(c.places, func(p cursorPlace) bool { return p.array == a })
	}
}
