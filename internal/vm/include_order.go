package vm

import (
	"sync/atomic"
	"unsafe"

	"github.com/tusker-php/tusker/internal/heap"
	"github.com/tusker-php/tusker/internal/value"
)

// A request includes hundreds of files, mostly in the last one's order. Each takes a chain of
// records that have left the cache since, so a script knows where those of its successor lie.

// sequel is a script's successor, and addresses that are only hints.
type sequel struct {
	script    atomic.Pointer[Script]
	changes   atomic.Int32
	addresses [16]uintptr
}

// maxSequels ends the learning where the order varies, since it costs writes that cores share.
const maxSequels = 8

// Anticipate is told that the request is about to run a script, which the loader has found
// under a name in an index.
func Anticipate[T any](vm *VM, s *Script, index *Index[T], name string) {
	heap.Prefetch((*[8]uintptr)(s.sequel.addresses[:8]))
	heap.Prefetch((*[8]uintptr)(s.sequel.addresses[8:]))
	last := vm.lastScript
	if vm.lastScript = s; last != nil && last.sequel.script.Load() != s && last.sequel.changes.Load() < maxSequels {
		last.sequel.learn(s, index.addresses(name))
	}
}

func (q *sequel) learn(s *Script, inIndex [2]uintptr) {
	const line = 64
	u, script := s.unit.Load(), value.Address(s)
	all := append(make([]uintptr, 0, 20), inIndex[0], inIndex[1], inIndex[1]+line, inIndex[1]+2*line,
		script, script+line, script+2*line, script+3*line, value.Address(u), value.Address(u)+line, value.Address(u)+2*line)
	if u.main != nil && len(u.main.Decl.Classes) > 0 {
		d := u.main.declaration(0)
		all = append(all, value.Address(d), value.Address(d)+line, value.Address(d.last.Load()), value.Address(unsafe.SliceData(d.uses)))
	}
	for i, address := range append(all, value.Address(unsafe.SliceData(u.classes))) {
		atomic.StoreUintptr(&q.addresses[i], address)
	}
	q.changes.Add(1)
	q.script.Store(s)
}

// addresses gives those of a key's slot and entry.
func (x *Index[T]) addresses(key string) (all [2]uintptr) {
	if slots := x.slots.Load(); slots != nil {
		slot, entry := probe(*slots, key, hashName(key), false)
		all = [2]uintptr{value.Address(slot), value.Address(entry)}
	}
	return all
}
