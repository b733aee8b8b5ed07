// Package stream is PHP's stream layer: buffered streams over drivers, the wrappers
// that open them, contexts, filters, and the loader behind include.
//
//php:extension standard
package stream

import (
	"cmp"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Driver moves the bytes of a stream. Read and Write give a count, or -1 after they
// have reported a failure; Read sets Stream.AtEnd. A driver does more by having the
// methods of Seeker, Statter and the other small interfaces.
type Driver interface {
	Kind() string // the stream_type of stream_get_meta_data
	Read(s *Stream, p []byte) int
	Write(s *Stream, p []byte) int
	Close(s *Stream)
}

// The optional abilities of a Driver.
type (
	// Seeker sets Stream.Position itself.
	Seeker interface {
		Move(s *Stream, offset int64, whence int) bool
	}
	Flusher interface{ Flush(s *Stream) bool }
	Statter interface {
		Stat(s *Stream, st *system.Stat) bool
	}
	Truncater interface {
		CanTruncate(s *Stream) bool
		Truncate(s *Stream, size int64) bool
	}
	// Locker takes flock's operation; 0 asks whether locking is possible.
	Locker interface {
		Lock(s *Stream, operation int64) error
	}
	Blocker interface {
		SetBlocking(s *Stream, blocking bool) bool
	}
	Timer interface {
		SetTimeout(s *Stream, seconds, microseconds int64) bool
	}
	// Prober tells feof whether the other side has gone.
	Prober interface{ Alive(s *Stream) bool }
	// Describer adds its entries to stream_get_meta_data, in place of the usual first three.
	Describer interface {
		Describe(s *Stream, meta *value.Array)
	}
	// Caster lends the stream's descriptor.
	Caster interface {
		Descriptor(s *Stream, forSelect bool) (system.FD, bool)
	}
	// Lister is the driver of a directory.
	Lister interface {
		Next(s *Stream) (name string, ok bool)
	}
)

// Flags describe a stream.
type Flags uint16

const (
	NoSeek   Flags = 1 << iota
	NoBuffer       // reads go straight to the driver, unless they look for a line
	NoClose        // fclose is refused
	IsDir
	Greedy     // a read goes on until it has all that was asked
	Quiet      // failed reads and writes raise no notice
	Persistent // only its resource type differs
	detectEOL
	macEOL
	written
	closed
	closedByCall // rather than by losing its last reference
)

const defaultChunk = 8192

// Stream is an open stream, the state of a resource.
type Stream struct {
	VM       *vm.VM
	Driver   Driver
	Resource *value.Resource
	Mode     string
	URI      string
	Wrapper  Wrapper
	Data     value.Value // wrapper_data, owned
	Flags    Flags
	Position int64
	AtEnd    bool
	// HasData is set while a read already has something to return, so that a driver need not wait.
	HasData bool

	request *request
	context *Context
	spare   *memory // the driver, once closed, if it may serve again
	buf     []byte  // what was read ahead is buf[start:]
	start   int
	chunk   int
	filters [2][]*attachedFilter // for reading and for writing
}

// New makes a stream and its resource, of which the caller has the only count.
func New(m *vm.VM, d Driver, mode string, flags Flags) *Stream {
	return new(Stream).open(m, d, mode, flags)
}

func (s *Stream) open(m *vm.VM, d Driver, mode string, flags Flags) *Stream {
	s.VM, s.Driver, s.Mode, s.Flags, s.chunk, s.request = m, d, ownMode(mode), flags, defaultChunk, requests.Get(m)
	if s.request.detectEOL {
		s.Flags |= detectEOL
	}
	s.Resource = m.NewResource(s)
	return s
}

// ownMode copies a mode, without allocating for the usual ones.
func ownMode(mode string) string {
	for _, usual := range [...]string{"rb", "r", "w+b", "wb", "w"} {
		if mode == usual {
			return usual
		}
	}
	return strings.Clone(mode[:min(len(mode), 15)])
}

// From gives the stream of a resource, or throws.
func From(m *vm.VM, r *value.Resource) (*Stream, error) {
	if s, ok := m.Lookup(r.State).(*Stream); ok {
		return s, nil
	}
	return nil, m.Throw("TypeError", "%s(): supplied resource is not a valid stream resource", m.ActiveName())
}

// Arg is From for the running builtin's argument n.
func Arg(m *vm.VM, r *value.Resource, n int) (*Stream, error) {
	if s, ok := m.Lookup(r.State).(*Stream); ok {
		return s, nil
	}
	return nil, m.ArgError("TypeError", n, "must be an open stream resource")
}

// Type implements vm.ResourceState.
func (s *Stream) Type() string {
	if s.Is(Persistent) {
		return "persistent stream"
	}
	return "stream"
}

// Is reports whether the stream has any of the flags.
func (s *Stream) Is(flags Flags) bool { return s.Flags&flags != 0 }

// Closed reports whether the stream has been closed.
func (s *Stream) Closed() bool { return s.Is(closed) }

// Handle gives the resource of a stream that may be nil, or false, and passes the count on.
func (s *Stream) Handle() value.Value {
	if s == nil {
		return value.False
	}
	return s.Resource.Value()
}

// Release closes a stream that Go code opened and drops its count.
func (s *Stream) Release() {
	s.Flags |= closedByCall
	s.VM.CloseResource(s.Resource)
	s.VM.Release(s.Resource.Value())
}

// CloseByScript is fclose.
func (s *Stream) CloseByScript() {
	if f, ok := s.Driver.(*File); ok {
		f.borrowed = false
	}
	s.Flags |= closedByCall
	s.VM.CloseResource(s.Resource)
}

// Close implements vm.ResourceState; others call Release or VM.CloseResource.
func (s *Stream) Close(m *vm.VM) {
	d, _ := s.Driver.(*memory)
	plain := d != nil && !s.filtered()
	if s.Is(written) && !plain || len(s.filters[writing]) > 0 {
		s.flush(filterClose)
	}
	driver := s.Driver
	s.Driver = closedDriver{}
	s.Flags |= closed
	driver.Close(s)
	s.dropFilters()
	s.request.recycle(s.buf)
	s.buf, s.start, s.AtEnd = nil, 0, true
	m.Store(&s.Data, value.Undef)
	if s.SetContext(nil); plain {
		s.spare = d
	}
}

// Recycle implements vm.Recycler.
func (s *Stream) Recycle() {
	if s.spare != nil {
		s.request.unused.stream, s.request.unused.driver = s, s.spare
	}
}

// closedDriver serves a builtin whose stream was closed by a callback.
type closedDriver struct{}

func (closedDriver) Kind() string              { return "" }
func (closedDriver) Read(*Stream, []byte) int  { return -1 }
func (closedDriver) Write(*Stream, []byte) int { return -1 }
func (closedDriver) Close(*Stream)             {}

// Write gives how much of data it wrote, or -1.
func (s *Stream) Write(data string) int {
	var n int
	switch {
	case data == "":
	case len(s.filters[writing]) > 0:
		n = s.writeFiltered([]string{data}, filterNormal)
	default:
		n = s.writeRaw(data)
	}
	if n != 0 {
		s.Flags |= written
	}
	return n
}

func (s *Stream) writeRaw(data string) int {
	if s.Buffered() > 0 {
		if seeker, ok := s.Driver.(Seeker); ok && !s.Is(NoSeek) {
			s.discard()
			seeker.Move(s, s.Position, io.SeekStart)
		}
	}
	done := 0
	for done < len(data) {
		n := s.Driver.Write(s, value.BytesOf(data[done:]))
		if n <= 0 {
			return cmp.Or(done, n)
		}
		done += n
		s.Position += int64(n)
	}
	return done
}

// Flush is fflush.
func (s *Stream) Flush() bool { return s.flush(filterFlush) }

func (s *Stream) flush(how filterCall) bool {
	if len(s.filters[writing]) > 0 {
		s.writeFiltered(nil, how)
	}
	s.Flags &^= written
	f, ok := s.Driver.(Flusher)
	return !ok || f.Flush(s)
}

// Move is fseek.
func (s *Stream) Move(offset int64, whence int) bool {
	ahead := offset
	if whence == io.SeekStart {
		ahead -= s.Position
	}
	if !s.Is(NoBuffer) && (whence == io.SeekStart || whence == io.SeekCurrent) && offset > 0 && ahead > 0 && ahead <= int64(s.Buffered()) {
		s.take(int(ahead))
		s.AtEnd = false
		return true
	}
	if seeker, ok := s.Driver.(Seeker); ok && !s.Is(NoSeek) {
		if len(s.filters[writing]) > 0 {
			s.Flush()
			seeker, ok = s.Driver.(Seeker) // a filter may have closed the stream
		}
		if whence == io.SeekCurrent {
			offset, whence = s.Position+min(offset, math.MaxInt64-max(s.Position, 0)), io.SeekStart
		}
		ok = ok && seeker.Move(s, offset, whence)
		if ok || !s.Is(NoSeek) {
			s.AtEnd = s.AtEnd && !ok
			s.discard()
			return ok
		}
	}
	if whence != io.SeekCurrent || offset < 0 {
		s.VM.Warn("Stream does not support seeking")
		return false
	}
	for skipped := make([]byte, 1024); offset > 0; {
		n := s.Read(skipped[:min(offset, 1024)])
		if n <= 0 {
			return false
		}
		offset -= int64(n)
	}
	s.AtEnd = false
	return true
}

// Rewind moves to the start.
func (s *Stream) Rewind() bool {
	if d := s.inMemory(); d != nil {
		d.at, s.Position, s.AtEnd = 0, 0, false
		return true
	}
	return s.Move(0, io.SeekStart)
}

// EOF is feof.
func (s *Stream) EOF() bool {
	if s.Buffered() > 0 {
		return false
	}
	if !s.AtEnd {
		if p, ok := s.Driver.(Prober); ok && !p.Alive(s) {
			s.AtEnd = true
		}
	}
	return s.AtEnd
}

// Stat is fstat.
func (s *Stream) Stat(st *system.Stat) bool {
	d, ok := s.Driver.(Statter)
	return ok && d.Stat(s, st)
}

// CanTruncate reports whether Truncate may work.
func (s *Stream) CanTruncate() bool {
	d, ok := s.Driver.(Truncater)
	return ok && d.CanTruncate(s)
}

// Truncate is ftruncate.
func (s *Stream) Truncate(size int64) bool {
	d, ok := s.Driver.(Truncater)
	return ok && d.Truncate(s, size)
}

// Lock is flock; operation 0 only asks whether locking is possible.
func (s *Stream) Lock(operation int64) error {
	if d, ok := s.Driver.(Locker); ok {
		return d.Lock(s, operation)
	}
	return errors.ErrUnsupported
}

// Descriptor lends the stream's descriptor, for select or else for another process.
// If it has none it warns, unless quiet.
func (s *Stream) Descriptor(forSelect, quiet bool) (system.FD, bool) {
	if !forSelect && !quiet {
		s.Flush()
		if seeker, ok := s.Driver.(Seeker); ok && !s.Is(NoSeek) && s.Buffered() > 0 {
			seeker.Move(s, s.Position, io.SeekStart)
			s.discard()
		}
	}
	if s.filtered() && !forSelect {
		if !quiet {
			s.VM.Warn("Cannot cast a filtered stream on this system")
		}
		return system.NoFD, false
	}
	if d, ok := s.Driver.(Caster); ok {
		if fd, ok := d.Descriptor(s, forSelect); ok {
			if s.Buffered() > 0 && !forSelect && !quiet {
				s.VM.Warn("%d bytes of buffered data lost during stream conversion!", s.Buffered())
			}
			return fd, true
		}
	}
	if !quiet && forSelect {
		s.VM.Warn("Cannot represent a stream of type %s as a select()able descriptor", s.Driver.Kind())
	} else if !quiet {
		s.VM.Warn("Cannot represent a stream of type %s as a File Descriptor", s.Driver.Kind())
	}
	return system.NoFD, false
}

// NextEntry is readdir.
func (s *Stream) NextEntry() (string, bool) {
	if d, ok := s.Driver.(Lister); ok {
		return d.Next(s)
	}
	return "", false
}

// Failed raises the notice for a read or write that the system refused.
func (s *Stream) Failed(verb string, size int, err error) {
	if !s.Is(Quiet) {
		s.VM.Notice("%s of %d bytes failed with errno=%d %s", verb, size, int(system.Errno(err)), system.Message(err))
	}
}

// ReadOnly is the Write of a driver that has none.
type ReadOnly struct{}

// Write refuses.
func (ReadOnly) Write(s *Stream, _ []byte) int {
	s.VM.Notice("Stream is not writable")
	return -1
}
