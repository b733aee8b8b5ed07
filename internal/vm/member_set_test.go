package vm

import "testing"

func TestMemberSetKeepsTheFirstOfEachID(t *testing.T) {
	var s memberSet
	first := map[uint32]*Member{}
	for i := range uint32(3000) {
		id := i * i % 1021
		if s.find(id) != first[id] {
			t.Fatalf("the wrong member is found for %d", id)
		}
		m := &Member{ID: id}
		if first[id] == nil {
			first[id] = m
		}
		if s.keep(m) != first[id] {
			t.Fatalf("the wrong member is kept for %d", id)
		}
	}
}
