//go:build unix && !(linux && (amd64 || arm64))

package system

import (
	"syscall"

	"golang.org/x/sys/unix"
)

func statPath(path string, u *unix.Stat_t, flags int) error {
	return unix.Fstatat(unix.AT_FDCWD, path, u, flags)
}

// Access checks what the user may do with a path.
func Access(path string, what uint32) error { return syscall.Access(path, what) }

func openPath(path string, flags int, mode uint32) (int, error) { return unix.Open(path, flags, mode) }
