//go:build unix

package runtime

import (
	"iter"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// systemNames gives the system, node, release, version and machine.
func systemNames() [5]string {
	var u unix.Utsname
	_ = unix.Uname(&u) // it fails only for a bad address
	text := unix.ByteSliceToString
	return [...]string{text(u.Sysname[:]), text(u.Nodename[:]), text(u.Release[:]), text(u.Version[:]), text(u.Machine[:])}
}

// fileIdentity falls back on the process's own for a nil file.
func fileIdentity(info os.FileInfo) (uid, gid int, inode int64) {
	if info == nil {
		return os.Getuid(), os.Getgid(), 0
	}
	stat := info.Sys().(*syscall.Stat_t)
	return int(stat.Uid), int(stat.Gid), int64(stat.Ino)
}

// userName reads the file itself, since os/user would link the C library.
func userName(uid int) string {
	accounts, _ := os.ReadFile("/etc/passwd")
	for line := range strings.Lines(string(accounts)) {
		if fields := strings.Split(line, ":"); len(fields) > 2 && fields[2] == strconv.Itoa(uid) {
			return fields[0]
		}
	}
	return ""
}

func usageCounters(children bool) iter.Seq2[string, int64] {
	who := syscall.RUSAGE_SELF
	if children {
		who = syscall.RUSAGE_CHILDREN
	}
	var u syscall.Rusage
	_ = syscall.Getrusage(who, &u) // it fails only for a bad argument
	return func(yield func(string, int64) bool) {
		_ = yield("ru_oublock", u.Oublock) && yield("ru_inblock", u.Inblock) && yield("ru_msgsnd", u.Msgsnd) &&
			yield("ru_msgrcv", u.Msgrcv) && yield("ru_maxrss", u.Maxrss) && yield("ru_ixrss", u.Ixrss) &&
			yield("ru_idrss", u.Idrss) && yield("ru_minflt", u.Minflt) && yield("ru_majflt", u.Majflt) &&
			yield("ru_nsignals", u.Nsignals) && yield("ru_nvcsw", u.Nvcsw) && yield("ru_nivcsw", u.Nivcsw) &&
			yield("ru_nswap", u.Nswap) && yield("ru_utime.tv_usec", int64(u.Utime.Usec)) && yield("ru_utime.tv_sec", u.Utime.Sec) &&
			yield("ru_stime.tv_usec", int64(u.Stime.Usec)) && yield("ru_stime.tv_sec", u.Stime.Sec)
	}
}
