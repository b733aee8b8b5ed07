package array

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// entry is an element being sorted.
type entry struct {
	rank uint64 // the payload of what it is sorted by, or its place in the order
	tag  value.Tag
	pos  uint32
}

func (e entry) value() value.Value { return value.Raw(e.rank, e.tag) }

// sorter sorts by comparing.
type sorter struct {
	m          *vm.VM
	compare    order
	descending bool
	stable     bool // ties go by position
}

func (c *sorter) after(a, b entry) bool {
	order := c.compare(c.m, a.value(), b.value())
	if order == 0 {
		return c.stable && a.pos > b.pos
	}
	return order > 0 != c.descending
}

// sort asks the same questions in the same order as PHP's hybrid of quicksort
// and insertion sort. Callbacks can see that, and it decides the outcome when
// the answers are inconsistent.
func (c *sorter) sort(e []entry) {
	for len(e) > 16 {
		split := c.partition(e)
		if low, high := e[:split], e[split+1:]; len(low) < len(high) {
			c.sort(low)
			e = high
		} else {
			c.sort(high)
			e = low
		}
	}
	switch len(e) {
	case 0, 1:
	case 2:
		c.exchange(&e[0], &e[1])
	case 3, 4, 5:
		c.sortFew(e, []int{0, 1, 2, 3, 4}[:len(e)]...)
	default:
		for i := 1; i < len(e); i++ {
			moved, to := e[i], c.insertionPoint(e, i)
			for j := i; j > to; j-- {
				e[j] = e[j-1]
			}
			e[to] = moved
		}
	}
}

// exchange swaps two entries if they are out of order, and reports whether it did.
func (c *sorter) exchange(a, b *entry) bool {
	if !c.after(*a, *b) {
		return false
	}
	*a, *b = *b, *a
	return true
}

// sortFew sorts the three to five entries at the given indices.
func (c *sorter) sortFew(e []entry, at ...int) {
	x, y, z := &e[at[0]], &e[at[1]], &e[at[2]]
	switch {
	case !c.after(*x, *y):
		if c.exchange(y, z) {
			c.exchange(x, y)
		}
	case !c.after(*z, *y):
		*x, *z = *z, *x
	default:
		*x, *y = *y, *x
		c.exchange(y, z)
	}
	for i := 3; i < len(at); i++ {
		for j := i; j > 0 && c.exchange(&e[at[j-1]], &e[at[j]]); j-- {
		}
	}
}

// insertionPoint finds where e[i] goes among the sorted entries before it. From
// the seventh entry on, it steps back by two.
func (c *sorter) insertionPoint(e []entry, i int) int {
	x := e[i]
	if i < 6 {
		for i > 0 && c.after(e[i-1], x) {
			i--
		}
		return i
	}
	if !c.after(e[i-1], x) {
		return i
	}
	for i--; i >= 2; i -= 2 {
		if !c.after(e[i-2], x) {
			if c.after(e[i-1], x) {
				return i - 1
			}
			return i
		}
	}
	if i == 1 && c.after(x, e[0]) {
		return 1
	}
	return 0
}

// partition splits around a median of three or five, and gives the pivot's index.
func (c *sorter) partition(e []entry) int {
	last, middle := len(e)-1, len(e)/2
	if len(e) >= 1024 {
		c.sortFew(e, 0, middle/2, middle, middle+middle/2, last)
	} else {
		c.sortFew(e, 0, middle, last)
	}
	e[1], e[middle] = e[middle], e[1]
	pivot, i, j := e[1], 2, last
	for i < j {
		if !c.after(pivot, e[i]) {
			for j--; j > i && c.after(e[j], pivot); j-- {
			}
			if j == i {
				break
			}
			e[i], e[j] = e[j], e[i]
		}
		i++
	}
	e[1], e[i-1] = e[i-1], e[1]
	return i - 1
}
