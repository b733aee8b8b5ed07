package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// PHP values are outside Go's heap, so that stays small, and by default Go would
// collect it after every few megabytes that the compilers allocate.
const (
	collectorHeadroom = 16 << 20
	goMinimumHeap     = 4 << 20
)

// paceCollector lets Go's heap grow by the headroom, or double if that is more,
// between collections.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		setHeadroom(goMinimumHeap)
	}
}

func setHeadroom(live uint64) {
	debug.SetGCPercent(max(100, int(100*collectorHeadroom/max(live, goMinimumHeap))))
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		setHeadroom(sample[0].Value.Uint64())
	}, struct{}{})
}
