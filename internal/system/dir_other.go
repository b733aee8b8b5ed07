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

// Entries lists the entries, "." and ".." included.
func (d Dir) Entries() []Entry {
	_, _ = d.file.Seek(0, 0)
	names, _ := d.file.Readdirnames(0)
	entries := []Entry{{".", KindDir}, {"..", KindDir}}
	for _, name := range names {
		entries = append(entries, Entry{Name: name})
	}
	return entries
}

// Close closes the directory.
func (d Dir) Close() { _ = d.file.Close() }
