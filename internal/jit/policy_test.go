package jit

import (
	"testing"

	"github.com/tusker-php/tusker/internal/jit/baseline"
	"github.com/tusker-php/tusker/internal/vm"
)

// Machine code may overwrite the countdown that the compiler's goroutine stores, so a
// loop must reach its region by the countdown that it had before.
func TestWaitingLoopLooksAgainSoon(t *testing.T) {
	c := &Compiler{config: config{optimize: true}, queue: queue{running: true}}
	p := &baseline.Point{Unit: &baseline.Unit{}, Link: &baseline.Link{}}
	p.Unit.Call = p
	for range 2 {
		c.hot(&vm.VM{}, nil, p)
		if left := p.Countdown.Load(); left <= 0 || left > 10_000 || len(c.queue.jobs) != 1 {
			t.Fatalf("the countdown is %d, with %d jobs queued", left, len(c.queue.jobs))
		}
	}
}
