package arena

import (
	"slices"
	"testing"
)

func TestItemsAreDistinctAndZeroAfterReset(t *testing.T) {
	var a Arena[int]
	for range 2 {
		var lists [][]int
		for n := range 2 * chunkLen {
			list := a.Make(n)
			if len(list) != n || cap(list) != n || slices.ContainsFunc(list, func(item int) bool { return item != 0 }) {
				t.Fatalf("Make(%d) gave %v", n, list)
			}
			for i := range list {
				list[i] = n
			}
			*a.New() = -1
			lists = append(lists, list)
		}
		for n, list := range lists {
			if slices.ContainsFunc(list, func(item int) bool { return item != n }) {
				t.Fatalf("list %d was overwritten: %v", n, list)
			}
		}
		a.Reset()
	}
}
