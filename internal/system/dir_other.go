//go:build !linux

package system

import (
	"os"
	"syscall"
)

// Dir is an open directory.
type Dir struct{ file *os.File }

// OpenDir opens a directory. End with Close.
func OpenDir(path string) (Dir, error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return Dir{}, syscall.ENOTDIR
	}
	file, err := os.Open(path)
	return Dir{file}, err
}

// Names lists the entries, "." and ".." included.
func (d Dir) Names() []string {
	_, _ = d.file.Seek(0, 0)
	names, _ := d.file.Readdirnames(0)
	return append([]string{".", ".."}, names...)
}

// Close closes the directory.
func (d Dir) Close() { _ = d.file.Close() }
