package file

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Status lends the status of a path, or of a link itself. If there is none it warns
// and gives nil.
func Status(m *vm.VM, path string, link bool) *system.Stat {
	if strings.IndexByte(path, 0) >= 0 {
		m.Warn("Filename contains null byte")
		return nil
	} else if path == "" {
		return nil
	}
	flags, call := int64(0), "stat"
	if link {
		flags, call = stream.StatLink, "Lstat"
	}
	st := stream.CachedStat(m, path, flags)
	if st == nil && m.Err() == nil {
		m.Warn("%s failed for %s", call, path)
	}
	return st
}

func quietStatus(m *vm.VM, path string, flags int64) *system.Stat {
	if path == "" || strings.IndexByte(path, 0) >= 0 {
		return nil
	}
	return stream.CachedStat(m, path, flags|stream.StatQuiet)
}

func statArray(m *vm.VM, st *system.Stat) *value.Array {
	if st == nil {
		return nil
	}
	fields := st.Fields()
	a := m.NewMap(2 * len(fields))
	for _, field := range fields {
		m.Append(a, value.Int(*field))
	}
	for i, field := range fields {
		m.SetStr(a, stream.StatNames[i], value.Int(*field))
	}
	return a
}

//php:func stat(string $filename): array|false
func stat(m *vm.VM, path string) *value.Array { return statArray(m, Status(m, path, false)) }

//php:func lstat(string $filename): array|false
func lstat(m *vm.VM, path string) *value.Array { return statArray(m, Status(m, path, true)) }

// Field gives an entry of stat()'s result, or false.
func Field(m *vm.VM, path string, field stream.StatField) value.Value {
	st := Status(m, path, false)
	if st == nil {
		return value.False
	}
	return value.Int(*st.Fields()[field])
}

//php:func fileatime(string $filename): int|false
func fileatime(m *vm.VM, path string) value.Value { return Field(m, path, stream.StatAtime) }

//php:func filectime(string $filename): int|false
func filectime(m *vm.VM, path string) value.Value { return Field(m, path, stream.StatCtime) }

//php:func filemtime(string $filename): int|false
func filemtime(m *vm.VM, path string) value.Value { return Field(m, path, stream.StatMtime) }

//php:func filegroup(string $filename): int|false
func filegroup(m *vm.VM, path string) value.Value { return Field(m, path, stream.StatGID) }

//php:func fileowner(string $filename): int|false
func fileowner(m *vm.VM, path string) value.Value { return Field(m, path, stream.StatUID) }

//php:func fileinode(string $filename): int|false
func fileinode(m *vm.VM, path string) value.Value { return Field(m, path, stream.StatIno) }

//php:func fileperms(string $filename): int|false
func fileperms(m *vm.VM, path string) value.Value { return Field(m, path, stream.StatMode) }

//php:func filesize(string $filename): int|false
func filesize(m *vm.VM, path string) value.Value { return Field(m, path, stream.StatSize) }

var kindNames = [16]string{1: "fifo", 2: "char", 4: "dir", 6: "block", 8: "file", 10: "link", 12: "socket"}

// Type is filetype.
//
//php:func filetype(string $filename): string|false
func Type(m *vm.VM, path string) *value.String {
	st := Status(m, path, true)
	if st == nil {
		return nil
	}
	name := kindNames[st.Mode&system.KindMask>>12]
	if name == "" {
		m.Notice("Unknown file type (%d)", st.Mode&system.KindMask)
	}
	return m.NewString(cmp.Or(name, "unknown"))
}

// Is reports whether a path is a file of one of system's kinds.
func Is(m *vm.VM, path string, kind int64) bool {
	var flags int64
	if kind == system.KindLink {
		flags = stream.StatLink
	}
	st := quietStatus(m, path, flags)
	return st != nil && st.Is(kind)
}

//php:func is_file(string $filename): bool
func isFile(m *vm.VM, path string) bool { return Is(m, path, system.KindRegular) }

//php:func is_dir(string $filename): bool
func isDir(m *vm.VM, path string) bool { return Is(m, path, system.KindDir) }

//php:func is_link(string $filename): bool
func isLink(m *vm.VM, path string) bool { return Is(m, path, system.KindLink) }

// Can answers system.Access for a path or URL.
func Can(m *vm.VM, path string, what uint32) bool {
	if path == "" || strings.IndexByte(path, 0) >= 0 {
		return false
	}
	if w, local := stream.Locate(m, stream.Redirected(m, path, false), 0); w == (stream.Plain{}) {
		return stream.Allowed(m, local) && system.Access(stream.Inspected(m, local), what) == nil
	}
	st := quietStatus(m, path, 0)
	if st == nil {
		return false
	}
	if groups, _ := os.Getgroups(); st.UID == int64(os.Getuid()) {
		what <<= 6
	} else if st.GID == int64(os.Getgid()) || slices.Contains(groups, int(st.GID)) {
		what <<= 3
	}
	return uint32(st.Mode)&what == what
}

//php:func file_exists(string $filename): bool
func exists(m *vm.VM, path string) bool { return Can(m, path, system.Exists) }

//php:func is_readable(string $filename): bool
func isReadable(m *vm.VM, path string) bool { return Can(m, path, system.Readable) }

//php:func is_writable(string $filename): bool
//php:alias is_writeable
func isWritable(m *vm.VM, path string) bool { return Can(m, path, system.Writable) }

//php:func is_executable(string $filename): bool
func isExecutable(m *vm.VM, path string) bool { return Can(m, path, system.Executable) }

//php:func clearstatcache(bool $clear_realpath_cache = false, string $filename = ""): void
func clearstatcache(m *vm.VM, paths bool, path vm.Path) {
	if stream.ClearStatCache(m); paths {
		stream.ForgetPath(m, path)
	}
}

func diskSpace(m *vm.VM, path string, onlyFree bool) value.Value {
	if path == "" || !stream.Allowed(m, path) {
		return value.False
	}
	total, free, err := system.DiskSpace(stream.Local(m, path))
	switch {
	case !stream.Succeeded(m, err):
		return value.False
	case onlyFree:
		return value.Float(free)
	}
	return value.Float(total)
}

//php:func disk_total_space(string $directory): float|false
func diskTotalSpace(m *vm.VM, path vm.Path) value.Value { return diskSpace(m, path, false) }

//php:func disk_free_space(string $directory): float|false
//php:alias diskfreespace
func diskFreeSpace(m *vm.VM, path vm.Path) value.Value { return diskSpace(m, path, true) }

//php:func ftok(string $filename, string $project_id): int
func ftok(m *vm.VM, path vm.Path, project string) (int64, error) {
	var st system.Stat
	switch {
	case path == "":
		return 0, m.ValueError(1, "must not be empty")
	case len(project) != 1:
		m.Warn("Project identifier is invalid")
	case stream.Allowed(m, path):
		err := st.OfPath(stream.Local(m, path), false)
		if err == nil {
			return int64(int32(st.Ino&0xffff | st.Dev&0xff<<16 | int64(project[0])<<24)), nil
		}
		m.Warn("ftok() failed - %s", system.Message(err))
	}
	return -1, nil
}
