package vm

import (
	"sync"
	"sync/atomic"
)

// All requests count uses of the same scripts. So that cores need not fight over the
// counters, those lie side by side, and a request adds to them in one go.

type hitCounters struct {
	sync.Mutex
	free []atomic.Int64
}

const maxUncounted = 1024

// CountHits gives a script, which is not yet shared, a counter for Hit.
func (e *Engine) CountHits(s *Script) {
	c := &e.hitCounters
	c.Lock()
	defer c.Unlock()
	if len(c.free) == 0 {
		c.free = make([]atomic.Int64, 256)
	}
	s.hits, c.free = &c.free[0], c.free[1:]
}

// Hit counts a use of a script. The VM may be nil.
func (s *Script) Hit(vm *VM) {
	if vm == nil {
		s.hits.Add(1)
	} else if vm.uncounted = append(vm.uncounted, s.hits); len(vm.uncounted) == maxUncounted {
		vm.countHits()
	}
}

// Hits gives the uses of a script by this VM, and by those that have ended.
func (s *Script) Hits(vm *VM) int64 {
	vm.countHits()
	return s.hits.Load()
}

func (vm *VM) countHits() {
	for _, counter := range vm.uncounted {
		counter.Add(1)
	}
	vm.uncounted = vm.uncounted[:0]
}
