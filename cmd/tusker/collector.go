package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// PHP values are outside Go's heap, so that stays small, and by default Go would
// collect it after every few megabytes that the compilers allocate.
const (
	collectorHeadroom = 16 << 20
	goMinimumHeap     = 4 << 20

	// A heap of this size is mostly code, which lasts and is cheap to scan.
	codeHeap = 52 << 20

	// What a program allocates as it starts is mostly the compilers' scratch, and sets its peak.
	startCollections = 12
	startHeadroom    = 4 << 20
	startHeap        = 13 << 20

	startPolls   = 30
	pollInterval = 12 * time.Millisecond

	// After so many, a small heap that makes much garbage may grow to the size of codeHeap.
	manyCollections = 100

	// mostlyKept is the share of garbage below which a program is building something large.
	mostlyKept = 0.5

	// peakHalfLife is the seconds in which the size that the heap has reached counts for half.
	peakHalfLife = 10

	// A warm server makes little garbage, and can then afford to collect it sooner.
	leastHeadroom = 4 << 20
	// scanRate is the bytes a second that the collector scans at a few percent of one core.
	scanRate = 110 << 20
)

// paceCollector lets Go's heap grow between collections by the headroom, or by its size
// beyond codeHeap if that is more. Over the first ones, and while garbage comes slowly, it
// grows by less; after many, a small one may grow by more, as may one that keeps what it allocates.
func paceCollector(serving bool) {
	if os.Getenv("GOGC") != "" {
		return
	}
	p := &pacer{pace: pace{serving: serving, headroom: startHeap - goMinimumHeap, reached: startHeap}}
	p.set(goMinimumHeap)
	p.followCleanups()
	p.poll(startPolls)
}

// pacer sets the pace after each collection. Go takes it as a share of what lives, so one
// that is out of date lets a growing heap grow much further.
type pacer struct {
	mu sync.Mutex
	pace
	cycles uint64
	since  time.Time
}

func (p *pacer) set(live float64) {
	debug.SetGCPercent(int(100 * p.headroom / live))
	p.since = time.Now()
}

func (p *pacer) update() {
	p.mu.Lock()
	defer p.mu.Unlock()
	sample := []metrics.Sample{{Name: "/gc/cycles/total:gc-cycles"}, {Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	if metrics.Read(sample); sample[0].Value.Uint64() != p.cycles {
		live := max(float64(sample[1].Value.Uint64()), goMinimumHeap)
		p.cycles, p.pace = sample[0].Value.Uint64(), p.next(live, sample[2].Value.Uint64(), time.Since(p.since))
		p.set(live)
	}
}

func (p *pacer) followCleanups() {
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		p.update()
		p.followCleanups()
	}, struct{}{})
}

// poll covers the start, when all cores are busy and a cleanup may come a collection late.
func (p *pacer) poll(left int) {
	if left > 0 {
		time.AfterFunc(pollInterval, func() {
			p.update()
			p.poll(left - 1)
		})
	}
}

type pace struct {
	serving       bool // what it keeps resident then matters more than its peak
	collections   int
	headroom      float64
	allocated     uint64 // by the last collection
	live, reached float64
}

// next follows a collection that came so long after the one before.
func (p pace) next(live float64, allocated uint64, interval time.Duration) pace {
	most := float64(collectorHeadroom)
	if p.collections++; p.collections < startCollections {
		most = startHeadroom
	} else if p.collections > manyCollections {
		most = max(most, codeHeap-live)
	}
	garbageRate := float64(allocated-p.allocated) / interval.Seconds()
	p.headroom = min(max(garbageRate*live/scanRate, leastHeadroom, live/16), max(most, live-codeHeap))
	if !p.serving {
		p.relax(live, float64(allocated-p.allocated), interval)
	}
	p.allocated, p.live = allocated, live
	return p
}

// relax adds the headroom that would not raise the peak of a script by much.
func (p *pace) relax(live, allocated float64, interval time.Duration) {
	// What survives costs no more for being collected late, so the headroom bounds the garbage alone.
	if wasted := 1 - (live-p.live)/allocated; wasted < mostlyKept && p.collections >= startCollections {
		p.headroom = max(p.headroom, min(p.headroom/max(wasted, 0), live))
	}
	// Collecting below a size that the heap has just had would not lower its peak. One far above
	// what lives was a passing block, like that of preferHugePages.
	recent := min(p.reached*math.Exp2(-interval.Seconds()/peakHalfLife), max(2*live, startHeap))
	p.reached = max(recent, live+p.headroom)
	p.headroom = p.reached - live
}
