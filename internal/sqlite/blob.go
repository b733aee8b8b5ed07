package sqlite

import (
	"io"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// blob is the driver of a stream on one value of a table.
type blob struct {
	c        *Conn
	handle   uintptr
	kind     string
	at, size int
	writable bool
}

// OpenBlob gives a stream whose stream_type is kind, or nil.
func (c *Conn) OpenBlob(kind, database, table, column string, row, flags int64) *stream.Stream {
	names := [...]uintptr{c.cText(database), c.cText(table), c.cText(column)}
	for _, name := range names {
		defer c.free(name)
	}
	b, mode := &blob{c: c, kind: kind, writable: flags&OpenReadWrite != 0}, "rb"
	var code int32
	b.handle, code = c.create(func(out uintptr) int32 {
		return lib.Xsqlite3_blob_open(c.tls, c.db, names[0], names[1], names[2], row, libc.Bool32(b.writable), out)
	})
	if code != OK {
		return nil
	}
	if b.size = int(lib.Xsqlite3_blob_bytes(c.tls, b.handle)); b.writable {
		mode = "r+b"
	}
	c.blobs[b] = stream.New(c.m, b, mode, 0)
	return c.blobs[b]
}

func (b *blob) Kind() string { return b.kind }

func (b *blob) Close(*stream.Stream) {
	delete(b.c.blobs, b)
	lib.Xsqlite3_blob_close(b.c.tls, b.handle)
}

func (b *blob) Read(s *stream.Stream, p []byte) int {
	n := min(len(p), b.size-b.at)
	data := s.VM.AllocString(n)
	defer s.VM.ReleaseString(data)
	if s.AtEnd = b.at+n == b.size; lib.Xsqlite3_blob_read(b.c.tls, b.handle, address(data), int32(n), int32(b.at)) != OK {
		return -1
	}
	b.at += n
	return copy(p, data.Bytes())
}

func (b *blob) Write(s *stream.Stream, p []byte) int {
	if !b.writable {
		s.VM.Warn("Can't write to blob stream: is open as read only")
		return -1
	} else if len(p) > b.size-b.at {
		s.VM.Warn("It is not possible to increase the size of a BLOB")
		return -1
	}
	data := s.VM.NewString(value.ViewBytes(p))
	defer s.VM.ReleaseString(data)
	if lib.Xsqlite3_blob_write(b.c.tls, b.handle, address(data), int32(len(p)), int32(b.at)) != OK {
		return -1
	}
	b.at += len(p)
	s.AtEnd = b.at == b.size
	return len(p)
}

func (b *blob) Move(s *stream.Stream, offset int64, whence int) bool {
	if whence == io.SeekEnd {
		offset += int64(b.size)
	}
	b.at = int(min(max(offset, 0), int64(b.size)))
	s.Position = int64(b.at)
	return s.Position == offset
}

func (b *blob) Stat(_ *stream.Stream, st *system.Stat) bool {
	*st = system.Stat{Size: int64(b.size)}
	return true
}
