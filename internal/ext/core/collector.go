package core

import (
	"time"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func gc_mem_caches(): int
func gcMemCaches(m *vm.VM) int { return m.Compact() }

//php:func gc_collect_cycles(): int
func gcCollectCycles(m *vm.VM) int { return m.CollectCycles() }

//php:func gc_enabled(): bool
func gcEnabled(m *vm.VM) bool { return m.INIBool("zend.enable_gc") }

//php:func gc_enable(): void
func gcEnable(m *vm.VM) { m.SetINI("zend.enable_gc", "1") }

//php:func gc_disable(): void
func gcDisable(m *vm.VM) { m.SetINI("zend.enable_gc", "0") }

// The collector has no root buffer, so that is always empty.
//
//php:func gc_status(): array
func gcStatus(m *vm.VM) *value.Array {
	s, status := m.CollectorStatus(), m.NewMap(12)
	for _, entry := range [...]struct {
		key string
		v   value.Value
	}{
		{"running", value.Bool(s.Running)}, {"protected", value.False}, {"full", value.False},
		{"runs", value.Int(s.Runs)}, {"collected", value.Int(s.Collected)}, {"threshold", value.Int(s.Threshold)},
		{"buffer_size", value.Int(0)}, {"roots", value.Int(0)},
		{"application_time", value.Float(time.Since(m.StartTime()).Seconds())}, {"collector_time", value.Float(s.Time.Seconds())},
		{"destructor_time", value.Float(s.DestructorTime.Seconds())}, {"free_time", value.Float(s.FreeTime.Seconds())},
	} {
		m.SetStr(status, entry.key, entry.v)
	}
	return status
}
