package vm

import (
	"slices"
	"strings"
	"testing"
)

func TestTableFoldsOnlyLetters(t *testing.T) {
	var names []string
	var folded table[int]
	for size := range 20 {
		for _, c := range []string{"a", "z", "@", "[", "`", "{", "\xc1", "\xe1"} {
			names = append(names, strings.Repeat("m", size)+c)
			folded.set(names[len(names)-1], len(names))
		}
	}
	for i, name := range names {
		other := strings.NewReplacer("m", "M", "a", "A", "z", "Z").Replace(name)
		if folded.get(name) != i+1 || folded.getFolded(other) != i+1 || folded.has(other) != (other == name) {
			t.Errorf("%q or %q is looked up wrongly", name, other)
		}
		for j, name := range names {
			if EqualFold(name, other) != (i == j) {
				t.Errorf("%q and %q are compared wrongly", name, other)
			}
		}
	}
	if order := slices.Collect(folded.values()); len(order) != len(names) || !slices.IsSorted(order) {
		t.Errorf("the order is %v", order)
	}
}
