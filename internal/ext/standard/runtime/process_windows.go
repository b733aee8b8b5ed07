package runtime

import (
	"fmt"
	"iter"
	"os"

	"golang.org/x/sys/windows"
)

func systemNames() [5]string {
	host, _ := os.Hostname()
	v := windows.RtlGetVersion()
	return [...]string{
		"Windows NT", host, fmt.Sprintf("%d.%d", v.MajorVersion, v.MinorVersion),
		fmt.Sprintf("build %d", v.BuildNumber), os.Getenv("PROCESSOR_ARCHITECTURE"),
	}
}

func fileIdentity(os.FileInfo) (uid, gid int, inode int64) { return 0, 0, 0 }

func userName(int) string { return os.Getenv("USERNAME") }

func usageCounters(children bool) iter.Seq2[string, int64] {
	var created, exited, kernel, own windows.Filetime
	if !children {
		_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &own) // it cannot fail for this process
	}
	micros := func(t windows.Filetime) int64 { return (int64(t.HighDateTime)<<32 | int64(t.LowDateTime)) / 10 }
	return func(yield func(string, int64) bool) {
		_ = yield("ru_utime.tv_usec", micros(own)%1e6) && yield("ru_utime.tv_sec", micros(own)/1e6) &&
			yield("ru_stime.tv_usec", micros(kernel)%1e6) && yield("ru_stime.tv_sec", micros(kernel)/1e6)
	}
}
