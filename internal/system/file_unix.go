//go:build unix

package system

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// FD is an open file.
type FD = int

// NoFD is no file.
const NoFD FD = -1

// OpenNonblocking is the flag that mode "n" adds.
const OpenNonblocking = unix.O_NONBLOCK

// OpenNoFollow refuses a symbolic link.
const OpenNoFollow = unix.O_NOFOLLOW

// Open opens a file that child processes do not inherit.
func Open(path string, flags int, mode uint32) (FD, error) {
	for {
		fd, err := openPath(path, flags|unix.O_CLOEXEC, mode)
		if err != unix.EINTR {
			return fd, err
		}
	}
}

// Dup gives another descriptor for the same open file.
func Dup(fd FD) (FD, error) { return unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 3) }

func (s *Stat) from(u *unix.Stat_t, err error) error {
	*s = Stat{int64(u.Dev), int64(u.Ino), int64(u.Mode), int64(u.Nlink), int64(u.Uid), int64(u.Gid), int64(u.Rdev),
		u.Size, u.Atim.Sec, u.Mtim.Sec, u.Ctim.Sec, int64(u.Blksize), u.Blocks, u.Ctim.Nsec}
	return err
}

// OfPath reads the status of a path, or with link of a symbolic link itself.
func (s *Stat) OfPath(path string, link bool) error {
	var u unix.Stat_t
	if link {
		return s.from(&u, statPath(path, &u, unix.AT_SYMLINK_NOFOLLOW))
	}
	return s.from(&u, statPath(path, &u, 0))
}

// OfFile reads the status of an open file.
func (s *Stat) OfFile(fd FD) error {
	var u unix.Stat_t
	return s.from(&u, unix.Fstat(fd, &u))
}

// Lock takes or drops an advisory lock.
func Lock(fd FD, shared, unlock, wait bool) error {
	how := unix.LOCK_EX
	if unlock {
		how = unix.LOCK_UN
	} else if shared {
		how = unix.LOCK_SH
	}
	if !wait {
		how |= unix.LOCK_NB
	}
	for {
		if err := unix.Flock(fd, how); err != unix.EINTR {
			return err
		}
	}
}

// Blocking reports whether reads and writes wait.
func Blocking(fd FD) bool {
	flags, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	return flags&unix.O_NONBLOCK == 0
}

// Ready waits for a while, and reports whether a read or a write would return at once.
func Ready(fd FD, write bool, patience time.Duration) bool {
	fds := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	if write {
		fds[0].Events = unix.POLLOUT
	}
	n, err := unix.Poll(fds, int(patience.Milliseconds()))
	return fd == NoFD || n > 0 || err != nil && err != unix.EINTR
}

// IsTerminal reports whether the file is a terminal.
func IsTerminal(fd FD) bool {
	_, err := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ)
	return err == nil
}

// Umask sets the process's file mode mask and gives the previous one.
func Umask(mask int) int { return unix.Umask(mask) }

// DiskSpace gives the size of a file system and how much of it the user may still use.
func DiskSpace(path string) (total, free float64, err error) {
	var s unix.Statfs_t
	err = unix.Statfs(path, &s)
	return float64(s.Blocks) * float64(s.Bsize), float64(s.Bavail) * float64(s.Bsize), err
}

// Chroot changes the process's root directory.
func Chroot(path string) error { return unix.Chroot(path) }

// TouchNow sets a file's times to the present, which needs only the right to write.
func TouchNow(path string) error { return unix.Utimes(path, nil) }

// Priority gives the nice value of a process, group or user.
func Priority(which, who int) (int, error) {
	priority, err := unix.Getpriority(which, who)
	if runtime.GOOS == "linux" {
		priority = 20 - priority // the system call avoids negative results
	}
	return priority, err
}
