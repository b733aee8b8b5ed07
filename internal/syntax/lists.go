package syntax

import "github.com/tusker-php/tusker/internal/arena"

// lists builds nested lists on one stack, and moves each into an arena when it is complete.
type lists[T any] struct {
	arena.Arena[T]
	stack []T
}

func (l *lists[T]) mark() int { return len(l.stack) }

func (l *lists[T]) add(item T) { l.stack = append(l.stack, item) }

// since removes and returns the items added since the mark.
func (l *lists[T]) since(mark int) []T {
	items := l.stack[mark:]
	if len(items) == 0 {
		return nil
	}
	out := l.Clone(items, 0)
	clear(items)
	l.stack = l.stack[:mark]
	return out
}

func (l *lists[T]) one(item T) []T {
	l.add(item)
	return l.since(len(l.stack) - 1)
}
