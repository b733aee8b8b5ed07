package packed

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func readAll(r *Record) *[]int64 {
	numbers := []int64{}
	for len(*r) > 0 {
		numbers = append(numbers, r.Next())
	}
	return &numbers
}

func TestRecordsComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var w Writer
	for _, count := range []int{0, 1, 500, 3} {
		want := make([][]int64, count)
		for i := range want {
			for range random.IntN(200) {
				want[i] = append(want[i], []int64{0, -1, math.MinInt64, math.MaxInt64, random.Int64() >> random.IntN(64)}[random.IntN(5)])
			}
			w.Put(want[i]...)
			w.End()
		}
		table := NewTable(&w, readAll)
		var last *[]int64
		if count > 0 {
			if last = table.At(uint32(count - 1)); len(table.Decoded()) != 1 {
				t.Errorf("one record was asked for, and %d were decoded", len(table.Decoded()))
			}
		}
		all := table.All()
		if !slices.EqualFunc(all, want, func(got *[]int64, want []int64) bool { return slices.Equal(*got, want) }) {
			t.Errorf("%d records came back changed", count)
		}
		if count > 0 && all[count-1] != last {
			t.Error("a record was decoded twice")
		}
	}
}
