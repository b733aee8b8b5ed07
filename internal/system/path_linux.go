//go:build amd64 || arm64

package system

import (
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Scripts ask about files all the time, and package unix copies each path to Go's heap.

type pathBuffer [256]byte

// hold gives path with a NUL after it, or nil if it has one.
func (b *pathBuffer) hold(path string) *byte {
	if strings.IndexByte(path, 0) >= 0 {
		return nil
	}
	return &append(append(b[:0], path...), 0)[0]
}

func errorOf(failure syscall.Errno) error {
	if failure == 0 {
		return nil
	}
	return failure
}

func statPath(path string, u *unix.Stat_t, flags int) error {
	name, here := new(pathBuffer).hold(path), unix.AT_FDCWD
	if name == nil {
		return unix.EINVAL
	}
	_, _, failure := syscall.Syscall6(unix.SYS_NEWFSTATAT, uintptr(here), uintptr(unsafe.Pointer(name)), uintptr(unsafe.Pointer(u)), uintptr(flags), 0, 0)
	return errorOf(failure)
}

// Access checks what the user may do with a path.
func Access(path string, what uint32) error {
	name, here := new(pathBuffer).hold(path), unix.AT_FDCWD
	if name == nil {
		return unix.EINVAL
	}
	_, _, failure := syscall.Syscall(unix.SYS_FACCESSAT, uintptr(here), uintptr(unsafe.Pointer(name)), uintptr(what))
	return errorOf(failure)
}

func openPath(path string, flags int, mode uint32) (int, error) {
	name, here := new(pathBuffer).hold(path), unix.AT_FDCWD
	if name == nil {
		return -1, unix.EINVAL
	}
	fd, _, failure := syscall.Syscall6(unix.SYS_OPENAT, uintptr(here), uintptr(unsafe.Pointer(name)), uintptr(flags), uintptr(mode), 0, 0)
	return int(fd), errorOf(failure)
}
