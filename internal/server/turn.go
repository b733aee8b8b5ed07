package server

import (
	"runtime"
	runtimemetrics "runtime/metrics"
	"slices"
	"sync"
	"time"
)

// turns keeps a script from starting while every core has one to run. Starting it would
// finish nothing sooner, and it would take memory and the others' caches. Scripts that
// wait, as for a database, leave their cores to others, and so do those that run long.
type turns struct {
	cores   int
	backlog func() int // goroutines that wait for a core

	line  sync.Mutex    // held by the first of the scripts that wait
	freed chan struct{} // wakes that one

	mu      sync.Mutex
	started []time.Time // in order
}

const (
	longScript = 250 * time.Millisecond
	turnPoll   = time.Millisecond
)

func newTurns() *turns {
	sample := []runtimemetrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
	return &turns{cores: runtime.GOMAXPROCS(0), freed: make(chan struct{}, 1), backlog: func() int {
		runtimemetrics.Read(sample)
		return int(sample[0].Value.Uint64())
	}}
}

// take waits for a turn, and gives what end needs.
func (t *turns) take() time.Time {
	t.line.Lock()
	defer t.line.Unlock()
	for {
		if now, ok := t.tryTake(); ok {
			return now
		}
		select {
		case <-t.freed:
		case <-time.After(turnPoll):
		}
	}
}

func (t *turns) tryTake() (time.Time, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	long, _ := slices.BinarySearchFunc(t.started, now.Add(-longScript), time.Time.Compare)
	if len(t.started)-long >= t.cores && t.backlog() > long {
		return now, false
	}
	t.started = append(t.started, now)
	return now, true
}

func (t *turns) end(start time.Time) {
	t.mu.Lock()
	at := slices.Index(t.started, start)
	t.started = slices.Delete(t.started, at, at+1)
	t.mu.Unlock()
	select {
	case t.freed <- struct{}{}:
	default:
	}
}
