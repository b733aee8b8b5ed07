package stream

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// phpWrapper opens php:// URLs.
type phpWrapper struct{}

func (phpWrapper) Label() string { return "PHP" }

var standardNames = [...]string{"stdin", "stdout", "stderr"}

func (phpWrapper) Open(m *vm.VM, r *Opening) (*Stream, error) {
	path := r.Path[len("php://"):]
	if path == "memory" {
		return openMemory(m, r.Mode), nil
	}
	name := strings.ToLower(path)
	forbidden := r.Options&ForInclude != 0 && !m.INIBool("allow_url_include")
	switch {
	case strings.HasPrefix(name, "temp"):
		limit := int64(defaultTempLimit)
		if text, ok := strings.CutPrefix(name, "temp/maxmemory:"); ok {
			if limit = vm.ParseInt(text); limit < 0 {
				return nil, m.ValueError(2, "must be greater than or equal to 0")
			}
		}
		return NewTemp(m, r.Mode, limit), nil
	case name == "memory":
		return openMemory(m, r.Mode), nil
	case name == "output":
		return New(m, output{}, "wb", 0), nil
	case strings.HasPrefix(name, "filter/"):
		return openFiltered(m, r, path[len("filter"):])
	case forbidden && (name == "input" || name == "stdin" || strings.HasPrefix(name, "fd/")):
		return nil, ErrFailed
	case name == "input":
		return New(m, &input{}, "rb", 0), nil
	case strings.HasPrefix(name, "fd/"):
		return openDescriptor(m, name[len("fd/"):], r.Mode)
	}
	if i := slices.Index(standardNames[:], name); i >= 0 {
		return openStandard(m, i, r.Mode, true)
	}
	m.Warn("Invalid php:// URL specified")
	return nil, ErrFailed
}

const maxDescriptors = 1 << 20

func openDescriptor(m *vm.VM, number, mode string) (*Stream, error) {
	n, err := strconv.ParseInt(number, 10, 64)
	switch {
	case m.Config.SAPI != "cli":
		return nil, ErrFailed
	case errors.Is(err, strconv.ErrSyntax):
		return nil, Reason("php://fd/ stream must be specified in the form php://fd/<orig fd>")
	case n < 0 || n >= maxDescriptors:
		return nil, Reason(fmt.Sprintf("The file descriptors must be non-negative numbers smaller than %d", maxDescriptors))
	}
	fd, err := system.Dup(system.FD(n))
	if err != nil {
		return nil, Reason(fmt.Sprintf("Error duping file descriptor %d; possibly it doesn't exist: [%d]: %s", n, int(system.Errno(err)), system.Message(err)))
	}
	return NewFile(m, fd, mode), nil
}

// HostDescriptor gives the descriptor behind the VM's standard input, output or error
// (0, 1 or 2), if the host gave it a file.
func HostDescriptor(m *vm.VM, i int) (system.FD, bool) {
	f, ok := [...]any{m.Config.Stdin, m.Config.Stdout, m.Config.Stderr}[i].(interface{ Fd() uintptr })
	if !ok {
		return system.NoFD, false
	}
	return system.FD(f.Fd()), true
}

func openStandard(m *vm.VM, i int, mode string, duplicate bool) (*Stream, error) {
	fd, ok := HostDescriptor(m, i)
	switch {
	case !ok && i == 0:
		return New(m, hosted{in: m.Config.Stdin}, mode, 0), nil
	case !ok:
		return New(m, hosted{out: [...]io.Writer{1: m.Config.Stdout, m.Config.Stderr}[i]}, mode, 0), nil
	case duplicate:
		var err error
		if fd, err = system.Dup(fd); err != nil {
			return nil, ErrFailed
		}
	}
	return NewFile(m, fd, mode), nil
}

// OpenStandard makes the streams of STDIN, STDOUT and STDERR. A host calls it before
// the script starts, so that they are the first three resources.
func OpenStandard(m *vm.VM) {
	r := requests.Get(m)
	if r.standard[0] != nil {
		return
	}
	for i, mode := range [...]string{"rb", "wb", "wb"} {
		s, _ := openStandard(m, i, mode, false)
		s.Wrapper, s.URI = phpWrapper{}, "php://"+standardNames[i]
		r.standard[i] = s.Resource
		if f, ok := s.Driver.(*File); ok {
			f.borrowed = true
		}
	}
}

func standard(m *vm.VM, i int) value.Value {
	if m.Config.SAPI != "cli" && m.Config.SAPI != "embed" { // programs tell the web by their absence
		return value.Undef
	}
	OpenStandard(m)
	return requests.Get(m).standard[i].Value().Retain()
}

//php:const STDIN
func stdin(m *vm.VM) value.Value { return standard(m, 0) }

//php:const STDOUT
func stdout(m *vm.VM) value.Value { return standard(m, 1) }

//php:const STDERR
func stderr(m *vm.VM) value.Value { return standard(m, 2) }

// hosted is the driver of a standard stream that the host gave as a reader or writer.
type hosted struct {
	in  io.Reader
	out io.Writer
}

func (hosted) Kind() string  { return "STDIO" }
func (hosted) Close(*Stream) {}

func (h hosted) Read(s *Stream, p []byte) (n int) {
	if s.VM.FlushOutput(); h.in != nil {
		n = readSome(s.VM, h.in, p)
	}
	s.AtEnd = n == 0
	return n
}

func (h hosted) Write(s *Stream, p []byte) int {
	if s.VM.FlushOutput(); h.out == nil {
		return -1
	}
	n, err := h.out.Write(p)
	if n == 0 && err != nil {
		s.Failed("Write", len(p), err)
		return -1
	}
	return n
}

// output is the driver of php://output.
type output struct{}

func (output) Kind() string  { return "Output" }
func (output) Close(*Stream) {}

func (output) Read(s *Stream, _ []byte) int {
	s.AtEnd = true
	return -1
}

func (output) Write(s *Stream, p []byte) int {
	s.VM.Echo(value.ViewBytes(p))
	return len(p)
}

// SetInput gives php://input the body of the request, which may be nil.
func SetInput(m *vm.VM, body *io.SectionReader) {
	requests.Get(m).input = *cmp.Or(body, new(io.SectionReader))
}

// input is the driver of php://input.
type input struct{ at int }

func (*input) Kind() string              { return "Input" }
func (*input) Close(*Stream)             {}
func (*input) Write(*Stream, []byte) int { return -1 }
func (*input) Flush(*Stream) bool        { return false }

func (d *input) Read(s *Stream, p []byte) int {
	n, _ := s.request.input.ReadAt(p, int64(d.at))
	d.at += n
	s.AtEnd = n == 0
	return n
}

func (d *input) Move(s *Stream, offset int64, whence int) bool {
	size := s.request.input.Size()
	if whence == io.SeekEnd {
		offset += size
	}
	if offset < 0 {
		return false
	}
	d.at, s.Position = int(min(offset, size)), offset
	return true
}

// openFiltered opens php://filter; spec is what follows that.
func openFiltered(m *vm.VM, r *Opening, spec string) (*Stream, error) {
	spec, target, ok := strings.Cut(spec, "/resource=")
	if !ok {
		return nil, m.Throw("Error", "No URL resource specified")
	}
	if err := m.Descend(); err != nil {
		return nil, err
	}
	inner := Opening{Path: target, Mode: r.Mode, Options: r.Options, Context: r.Context}
	s := inner.Open(m)
	m.Ascend()
	if s == nil {
		return nil, ErrFailed
	}
	r.Opened = inner.Opened
	for part := range strings.SplitSeq(spec, "/") {
		part, chains := unescape(m, part), chainsOf(r.Mode)
		if hasPrefixFold(part, "read=") {
			part, chains = part[len("read="):], STREAM_FILTER_READ
		} else if hasPrefixFold(part, "write=") {
			part, chains = part[len("write="):], STREAM_FILTER_WRITE
		}
		for name := range strings.SplitSeq(part, "|") {
			for chain := range 2 {
				if name != "" && chains&(1<<chain) != 0 && s.attach(unescape(m, name), value.Undef, chain, false) == nil {
					m.Warn("Unable to create filter (%s)", name)
				}
			}
		}
	}
	if err := m.Err(); err != nil {
		s.Release()
		return nil, err
	}
	return s, nil
}
