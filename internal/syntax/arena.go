package syntax

// chunkLen is the number of items that an arena allocates at a time.
const chunkLen = 256

// keptChunks bounds the memory that an idle arena holds on to.
const keptChunks = 64

// arena hands out zeroed items from chunks, which it reuses after reset.
type arena[T any] struct {
	chunks [][]T
	used   int // chunks handed out, the current one included
	free   []T
}

func (a *arena[T]) grow() {
	if a.used == len(a.chunks) {
		a.chunks = append(a.chunks, make([]T, chunkLen))
	}
	a.free = a.chunks[a.used]
	a.used++
}

func (a *arena[T]) new() *T {
	if len(a.free) == 0 {
		a.grow()
	}
	item := &a.free[0]
	a.free = a.free[1:]
	return item
}

func (a *arena[T]) reset() {
	if len(a.chunks) > keptChunks {
		clear(a.chunks[keptChunks:])
		a.chunks = a.chunks[:keptChunks]
	}
	for _, chunk := range a.chunks[:min(a.used, keptChunks)] {
		clear(chunk)
	}
	a.used, a.free = 0, nil
}

// lists builds nested lists on one stack, and moves each into an arena when it is complete.
type lists[T any] struct {
	arena[T]
	stack []T
}

func (l *lists[T]) mark() int { return len(l.stack) }

func (l *lists[T]) add(item T) { l.stack = append(l.stack, item) }

// since removes and returns the items added since the mark.
func (l *lists[T]) since(mark int) []T {
	items := l.stack[mark:]
	n := len(items)
	if n == 0 {
		return nil
	}
	var out []T
	if n > chunkLen/4 {
		out = make([]T, n)
	} else {
		if n > len(l.free) {
			l.grow()
		}
		out, l.free = l.free[:n:n], l.free[n:]
	}
	copy(out, items)
	clear(items)
	l.stack = l.stack[:mark]
	return out
}

func (l *lists[T]) one(item T) []T {
	l.add(item)
	return l.since(len(l.stack) - 1)
}
