//go:build !unix

package vm

import "time"

// cpuTime follows the clock here, as PHP's time limit does on Windows.
func cpuTime() time.Duration { return time.Duration(time.Now().UnixNano()) }
