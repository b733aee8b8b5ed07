package main

import (
	"testing"
	"time"
)

func TestHeadroomFollowsGarbage(t *testing.T) {
	const mb = 1 << 20
	for _, c := range []struct {
		name                string
		collections         int
		live, garbage, want float64 // the garbage is that of one second
	}{
		{"starting", 0, 20 * mb, 1000 * mb, startHeadroom},
		{"busy", startCollections, 20 * mb, 1000 * mb, collectorHeadroom},
		{"busy for long", manyCollections, 20 * mb, 1000 * mb, codeHeap - 20*mb},
		{"quiet", manyCollections, 60 * mb, mb, leastHeadroom},
		{"large and busy", manyCollections, 1000 * mb, 1000 * mb, 1000*mb - codeHeap},
	} {
		before := pace{collections: c.collections, allocated: 500 * mb, live: c.live}
		if got := before.next(c.live, before.allocated+uint64(c.garbage), time.Second).headroom; got != c.want {
			t.Errorf("%s: the headroom is %.0f MB, want %.0f", c.name, got/mb, c.want/mb)
		}
	}
}

func TestHeadroomBoundsOnlyGarbage(t *testing.T) {
	const mb = 1 << 20
	before := pace{collections: startCollections, live: 20 * mb}
	if got := before.next(50*mb, 32*mb, time.Millisecond).headroom; got != 50*mb {
		t.Errorf("a heap that keeps nearly all may grow by %.0f MB, want it to double", got/mb)
	}
}

func TestHeapMayRegainItsPeakForAWhile(t *testing.T) {
	const mb = 1 << 20
	before := pace{collections: startCollections, live: 10 * mb, reached: 40 * mb}
	for interval, want := range map[time.Duration]float64{peakHalfLife * time.Second: 10 * mb, time.Hour: leastHeadroom} {
		if got := before.next(10*mb, mb, interval).headroom; got != want {
			t.Errorf("after %v the headroom is %.0f MB, want %.0f", interval, got/mb, want/mb)
		}
	}
}

func TestPassingBlockLeavesNoLargeHeap(t *testing.T) {
	const mb, block = 1 << 20, 48 << 20
	p := pace{}.next(block, block, time.Millisecond).next(goMinimumHeap, block+mb, time.Millisecond)
	if goal := goMinimumHeap + p.headroom; goal != startHeap {
		t.Errorf("the heap may grow to %.0f MB, want %d", goal/mb, startHeap/mb)
	}
}

func TestServerKeepsItsHeadroomSmall(t *testing.T) {
	const mb = 1 << 20
	before := pace{serving: true, collections: startCollections, live: 20 * mb, reached: 100 * mb}
	if got := before.next(50*mb, 32*mb, time.Millisecond).headroom; got != collectorHeadroom {
		t.Errorf("the headroom is %.0f MB, want %d", got/mb, collectorHeadroom/mb)
	}
}
