package stream

import (
	"io"
	"strings"
	"syscall"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// memory is the driver of php://memory. Its bytes are in the VM's heap.
type memory struct {
	data             value.Builder
	at               int
	readOnly, append bool
}

func newMemory(m *vm.VM, mode string) (memory, string) {
	d := memory{data: m.NewBuilder(0)}
	switch {
	case strings.Contains(mode, "a"):
		d.append = true
		return d, "a+b"
	case !strings.ContainsAny(mode, "w+"):
		d.readOnly = true
		return d, "rb"
	}
	return d, "w+b"
}

func (*memory) Kind() string    { return "MEMORY" }
func (d *memory) size() int64   { return int64(d.data.Len()) }
func (d *memory) Close(*Stream) { d.data.Discard() }

func (d *memory) Read(s *Stream, p []byte) int {
	if d.at >= d.data.Len() {
		s.AtEnd = true
		return 0
	}
	n := copy(p, d.data.Bytes()[d.at:])
	d.at += n
	return n
}

func (d *memory) resize(s *Stream, size int) {
	if more := size - d.data.Len(); more > 0 {
		s.VM.Reserve(more)
		clear(d.data.Extend(more))
	} else if more < 0 {
		d.data.Truncate(size)
	}
}

func (d *memory) Write(s *Stream, p []byte) int {
	if d.readOnly {
		return -1
	}
	if d.append {
		d.at = d.data.Len()
	}
	kept := 0
	if d.at > d.data.Len() {
		d.resize(s, d.at)
	} else if d.at < d.data.Len() {
		kept = copy(d.data.Bytes()[d.at:], p)
	}
	d.data.Add(value.ViewBytes(p[kept:]))
	d.at += len(p)
	return len(p)
}

func (d *memory) Move(s *Stream, offset int64, whence int) bool {
	switch whence {
	case io.SeekStart:
	case io.SeekEnd:
		offset += d.size()
	default:
		return false
	}
	if offset < 0 {
		d.at, s.Position = 0, -1
		return false
	}
	d.at, s.Position = int(offset), offset
	return true
}

func (d *memory) Stat(_ *Stream, st *system.Stat) bool {
	*st = system.Stat{Dev: 0xC, Mode: system.KindRegular | 0o666, Nlink: 1, Rdev: -1, Size: d.size(), Blksize: -1, Blocks: -1}
	if d.readOnly {
		st.Mode &^= 0o222
	}
	return true
}

func (*memory) CanTruncate(*Stream) bool { return true }

func (d *memory) Truncate(s *Stream, size int64) bool {
	if !d.readOnly {
		if size <= d.size() {
			d.at = min(d.at, int(size))
		}
		d.resize(s, int(size))
	}
	return !d.readOnly
}

// temp is the driver of php://temp: memory that moves to a file once it outgrows a limit.
type temp struct {
	memory
	limit int64
	file  *File
}

const defaultTempLimit = 2 << 20

// NewTemp makes a php://temp stream.
func NewTemp(m *vm.VM, mode string, limit int64) *Stream {
	d := &temp{limit: limit}
	d.memory, mode = newMemory(m, mode)
	s := New(m, d, mode, NoBuffer|Greedy)
	m.SkipResourceID()
	return s
}

func (*temp) Kind() string                   { return "TEMP" }
func (*temp) Describe(*Stream, *value.Array) {}

func (d *temp) spill(s *Stream) bool {
	fd, path, err := CreateTemp(s.VM, TempDir(s.VM), "php")
	if err != nil {
		s.VM.Warn("Unable to create temporary file, Check permissions in temporary files directory.")
		return false
	}
	s.VM.SkipResourceID()
	file := &File{FD: fd, regular: true, OnClose: func() { _ = syscall.Unlink(path) }}
	for rest := d.data.Bytes(); len(rest) > 0; {
		n := file.Write(s, rest)
		if n <= 0 {
			file.Close(s)
			return false
		}
		rest = rest[n:]
	}
	_, _ = syscall.Seek(fd, int64(d.at), io.SeekStart)
	d.data.Discard()
	d.file = file
	return true
}

func (d *temp) Read(s *Stream, p []byte) int {
	var n int
	if d.file != nil {
		n = d.file.Read(s, p)
	} else {
		n = d.memory.Read(s, p)
	}
	s.AtEnd = s.AtEnd || n < len(p)
	return n
}

func (d *temp) Write(s *Stream, p []byte) int {
	if d.file == nil && (d.readOnly || s.VM.Engine.NoFiles || int64(d.at) < d.limit-int64(len(p))) {
		return d.memory.Write(s, p)
	}
	if d.file == nil && !d.spill(s) {
		return 0
	}
	return d.file.Write(s, p)
}

func (d *temp) Close(s *Stream) {
	if d.memory.Close(s); d.file != nil {
		d.file.Close(s)
	}
}

func (d *temp) Move(s *Stream, offset int64, whence int) bool {
	if d.file != nil {
		return d.file.Move(s, offset, whence)
	}
	return d.memory.Move(s, offset, whence)
}

func (d *temp) Stat(s *Stream, st *system.Stat) bool {
	if d.file != nil {
		return d.file.Stat(s, st)
	}
	return d.memory.Stat(s, st)
}

func (d *temp) Truncate(s *Stream, size int64) bool {
	if d.file != nil {
		return d.file.Truncate(s, size)
	}
	return d.memory.Truncate(s, size)
}

func (d *temp) Descriptor(s *Stream, _ bool) (system.FD, bool) {
	if d.file == nil && !d.spill(s) {
		return system.NoFD, false
	}
	return d.file.FD, true
}
