package runtime

import (
	"fmt"
	"os"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func getenv(?string $name = null, bool $local_only = false): array|string|false
func getenv(m *vm.VM, name vm.Opt[string], _ bool) value.Value {
	if name.Set {
		if text, ok := m.Getenv(name.Val); ok {
			return m.Str(text)
		}
		return value.False
	}
	all := m.NewMap(len(m.Config.Env))
	for _, entry := range m.Config.Env {
		key, text, _ := strings.Cut(entry, "=")
		m.SetStr(all, key, m.Str(text))
	}
	return all.Value()
}

//php:func putenv(string $assignment): bool
func putenv(m *vm.VM, assignment vm.Path) (bool, error) {
	if assignment == "" || assignment[0] == '=' {
		return false, m.ValueError(1, "must have a valid syntax")
	}
	m.Putenv(assignment)
	return true, nil
}

//php:func memory_get_usage(bool $real_usage = false): int
func memoryUsage(m *vm.VM, mapped bool) int {
	if mapped {
		return m.Mapped()
	}
	return m.Used
}

//php:func memory_get_peak_usage(bool $real_usage = false): int
func memoryPeak(m *vm.VM, mapped bool) int {
	peakUsed, peakMapped := m.Peaks()
	if mapped {
		return peakMapped
	}
	return peakUsed
}

//php:func memory_reset_peak_usage(): void
func resetMemoryPeak(m *vm.VM) { m.ResetPeaks() }

//php:func php_sapi_name(): string|false
func sapiName(m *vm.VM) string { return m.Config.SAPI }

//php:func getmypid(): int|false
func processID() int { return os.Getpid() }

//php:func gethostname(): string|false
func hostName(m *vm.VM) *value.String {
	name, err := os.Hostname()
	if err != nil {
		m.Warn("Unable to fetch host: %v", err)
		return nil
	}
	return m.NewString(name)
}

//php:func php_uname(string $mode = "a"): string
func uname(m *vm.VM, mode string) (string, error) {
	if len(mode) != 1 {
		return "", m.ValueError(1, "must be a single character")
	}
	parts := systemNames()
	if mode == "a" {
		return strings.Join(parts[:], " "), nil
	}
	if i := strings.Index("snrvm", mode); i >= 0 {
		return parts[i], nil
	}
	return "", m.ValueError(1, `must be one of "a", "m", "n", "r", "s", or "v"`)
}

// scriptInfo describes the main script's file, or gives nil.
func scriptInfo(m *vm.VM) os.FileInfo {
	for path := range m.IncludedFiles() {
		info, _ := os.Stat(path)
		return info
	}
	return nil
}

//php:func getlastmod(): int|false
func scriptTime(m *vm.VM) value.Value {
	if info := scriptInfo(m); info != nil {
		return value.Int(info.ModTime().Unix())
	}
	return value.False
}

//php:func getmyuid(): int|false
func scriptOwner(m *vm.VM) int {
	uid, _, _ := fileIdentity(scriptInfo(m))
	return uid
}

//php:func getmygid(): int|false
func scriptGroup(m *vm.VM) int {
	_, gid, _ := fileIdentity(scriptInfo(m))
	return gid
}

//php:func getmyinode(): int|false
func scriptInode(m *vm.VM) value.Value {
	if _, _, inode := fileIdentity(scriptInfo(m)); inode != 0 {
		return value.Int(inode)
	}
	return value.False
}

//php:func get_current_user(): string
func scriptOwnerName(m *vm.VM) string { return userName(scriptOwner(m)) }

//php:func getrusage(int $mode = 0): array|false
func resourceUsage(m *vm.VM, mode int64) *value.Array {
	usage := m.NewMap(17)
	for name, n := range usageCounters(mode == 1) {
		m.SetStr(usage, name, value.Int(n))
	}
	return usage
}

//php:func sys_getloadavg(): array|false
func loadAverages(m *vm.VM) *value.Array {
	text, err := os.ReadFile("/proc/loadavg")
	var load [3]float64
	if n, _ := fmt.Sscan(string(text), &load[0], &load[1], &load[2]); err != nil || n != len(load) {
		return nil
	}
	return m.NewList(value.Float(load[0]), value.Float(load[1]), value.Float(load[2]))
}
