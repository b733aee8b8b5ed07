package native

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
)

var perfMap atomic.Pointer[os.File]

// EnablePerfMap creates /tmp/perf-PID.map, from which Linux perf takes the names of
// the code that is compiled afterwards. It does not follow or replace an existing file.
func EnablePerfMap() error {
	if perfMap.Load() != nil {
		return nil
	}
	f, err := os.OpenFile(fmt.Sprintf("/tmp/perf-%d.map", os.Getpid()), os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
	if err == nil {
		perfMap.Store(f)
	}
	return err
}

// Announce names the block in the perf map, if that is enabled.
func (b Block) Announce(name string) {
	if f := perfMap.Load(); f != nil {
		fmt.Fprintf(f, "%x %x %s\n", b.Addr, b.Size, strings.ReplaceAll(name, "\n", " "))
	}
}
