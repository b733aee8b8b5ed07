package system

import (
	"bytes"
	"encoding/binary"

	"golang.org/x/sys/unix"
)

// Dir is an open directory.
type Dir struct{ fd FD }

// OpenDir opens a directory. End with Close.
func OpenDir(path string) (Dir, error) {
	fd, err := Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NONBLOCK, 0)
	return Dir{fd}, err
}

// Entries lists the entries in the file system's order, "." and ".." included.
func (d Dir) Entries() []Entry {
	const offLength, offKind, offName = 16, 18, 19 // in struct linux_dirent64
	var entries []Entry
	var buf [16 << 10]byte
	_, _ = unix.Seek(d.fd, 0, 0)
	for {
		n, err := unix.Getdents(d.fd, buf[:])
		if err != nil || n == 0 {
			return entries
		}
		text := string(buf[:n])
		for at := 0; at < n; at += int(binary.NativeEndian.Uint16(buf[at+offLength:])) {
			start := at + offName
			entries = append(entries, Entry{text[start : start+bytes.IndexByte(buf[start:], 0)], int64(buf[at+offKind]) << 12})
		}
	}
}

// Close closes the directory.
func (d Dir) Close() { _ = unix.Close(d.fd) }
