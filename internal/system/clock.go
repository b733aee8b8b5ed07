package system

import "syscall"

// Now gives the time of day. It costs half as much as time.Now, which reads a second clock.
func Now() (seconds, microseconds int64) {
	var t syscall.Timeval
	_ = syscall.Gettimeofday(&t) // fails only for a bad address
	seconds, nanoseconds := t.Unix()
	return seconds, nanoseconds / 1000
}
