package vm

import (
	"sync"
	"sync/atomic"
)

// memberSet keeps the Members of a class by their IDs. Reading takes no lock.
type memberSet struct {
	mu    sync.Mutex
	slots atomic.Pointer[[]atomic.Pointer[Member]] // a power of two of them, never all in use
	count int
}

// memberSlot gives the slot that has the ID, or else the empty one for it.
func memberSlot(slots []atomic.Pointer[Member], id uint32) (*atomic.Pointer[Member], *Member) {
	mask := uint32(len(slots) - 1)
	for i := id * 0x9E3779B1 >> 8 & mask; ; i = (i + 1) & mask {
		if m := slots[i].Load(); m == nil || m.ID == id {
			return &slots[i], m
		}
	}
}

func (s *memberSet) find(id uint32) (m *Member) {
	if slots := s.slots.Load(); slots != nil {
		_, m = memberSlot(*slots, id)
	}
	return m
}

// keep gives the Member with m's ID, which is m if there was none.
func (s *memberSet) keep(m *Member) *Member {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.find(m.ID); known != nil {
		return known
	}
	var slots []atomic.Pointer[Member]
	if current := s.slots.Load(); current != nil {
		slots = *current
	}
	if s.count++; 4*s.count > 3*len(slots) {
		grown := make([]atomic.Pointer[Member], max(8, 2*len(slots)))
		for i := range slots {
			if old := slots[i].Load(); old != nil {
				slot, _ := memberSlot(grown, old.ID)
				slot.Store(old)
			}
		}
		slots = grown
		s.slots.Store(&grown)
	}
	slot, _ := memberSlot(slots, m.ID)
	slot.Store(m)
	return m
}
