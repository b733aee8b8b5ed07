package stream

import (
	"io"
	"math"
	"syscall"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// memory is the driver of php://memory. Its bytes are in the VM's heap.
type memory struct {
	data             *value.String // a read of all of it shares it
	at               int
	readOnly, append bool
}

// open starts an empty driver, and gives the mode as PHP reports it.
func (d *memory) open(mode string) string {
	d.data, d.readOnly = value.EmptyString(), true
	for _, c := range []byte(mode) {
		if c == 'a' {
			d.append, d.readOnly = true, false
			return "a+b"
		}
		d.readOnly = d.readOnly && c != 'w' && c != '+'
	}
	if d.readOnly {
		return "rb"
	}
	return "w+b"
}

func openMemory(m *vm.VM, mode string) *Stream {
	r := requests.Get(m)
	s, d := r.unused.stream, r.unused.driver
	if r.unused.stream = nil; s == nil {
		both := new(struct {
			s Stream
			d memory
		})
		s, d = &both.s, &both.d
	} else {
		*s, *d = Stream{}, memory{}
	}
	return s.open(m, d, d.open(mode), NoBuffer|Greedy)
}

func (*memory) Kind() string  { return "MEMORY" }
func (d *memory) size() int64 { return int64(d.data.Len()) }

func (d *memory) Close(s *Stream) {
	s.VM.ReleaseString(d.data)
	d.data = value.EmptyString()
}

func (d *memory) Read(s *Stream, p []byte) int {
	if d.at >= d.data.Len() {
		s.AtEnd = true
		return 0
	}
	n := copy(p, d.data.Bytes()[d.at:])
	d.at += n
	return n
}

// inMemory gives the driver of a stream whose bytes can be taken from memory as they are, or nil.
func (s *Stream) inMemory() *memory {
	if s.Flags&(NoBuffer|Greedy) != NoBuffer|Greedy || s.Buffered() > 0 || s.filtered() {
		return nil
	} else if t, ok := s.Driver.(*temp); ok && t.file == nil {
		return &t.memory
	}
	d, _ := s.Driver.(*memory)
	return d
}

func (d *memory) readString(s *Stream, size int) *value.String {
	left, text := d.data.View()[min(d.at, d.data.Len()):], d.data
	if d.at == 0 && size >= len(left) {
		text.Retain()
	} else {
		text = s.VM.NewString(left[:min(size, len(left))])
	}
	d.at += text.Len()
	s.Position += int64(text.Len())
	s.AtEnd = s.AtEnd || size > len(left)
	return text
}

// resize makes the bytes the driver's alone, and gives them. Those that it adds before zeroUpTo are zero.
func (d *memory) resize(s *Stream, size, zeroUpTo int) []byte {
	had := d.data.Len()
	d.data = s.VM.Extend(d.data, max(size-had, 0))
	d.data.Truncate(size)
	if zeroUpTo > had {
		clear(d.data.Bytes()[had:zeroUpTo])
	}
	return d.data.Bytes()
}

func (d *memory) Write(s *Stream, p []byte) int {
	if d.readOnly {
		return -1
	}
	if d.append {
		d.at = d.data.Len()
	}
	end := d.at + min(len(p), math.MaxInt-d.at)
	d.at += copy(d.resize(s, max(end, d.data.Len()), d.at)[d.at:], p)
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
		d.resize(s, int(size), int(size))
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
	mode = d.open(mode)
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
	d.memory.Close(s)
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
