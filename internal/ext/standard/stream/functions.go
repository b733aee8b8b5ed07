package stream

import (
	"cmp"
	"io"
	"math"
	"slices"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// DescribeState adds the entries that start the metadata of most streams.
func (s *Stream) DescribeState(meta *value.Array, timedOut, blocked, eof bool) {
	s.VM.SetStr(meta, "timed_out", value.Bool(timedOut))
	s.VM.SetStr(meta, "blocked", value.Bool(blocked))
	s.VM.SetStr(meta, "eof", value.Bool(eof))
}

//php:func stream_get_meta_data($stream): array
//php:alias socket_get_status
func getMetaData(m *vm.VM, r *value.Resource) (*value.Array, error) {
	s, err := Arg(m, r, 1)
	if err != nil {
		return nil, err
	}
	meta := m.NewMap(10)
	if d, ok := s.Driver.(Describer); ok {
		d.Describe(s, meta)
	} else {
		s.DescribeState(meta, false, true, s.EOF())
	}
	if !s.Data.IsUndef() {
		m.SetStr(meta, "wrapper_data", s.Data.Retain())
	}
	if s.Wrapper != nil {
		m.SetStr(meta, "wrapper_type", m.Str(s.Wrapper.Label()))
	}
	_, seekable := s.Driver.(Seeker)
	m.SetStr(meta, "stream_type", m.Str(s.Driver.Kind()))
	m.SetStr(meta, "mode", m.Str(s.Mode))
	m.SetStr(meta, "unread_bytes", value.Int(s.Buffered()))
	m.SetStr(meta, "seekable", value.Bool(seekable && !s.Is(NoSeek)))
	if s.URI != "" {
		m.SetStr(meta, "uri", m.Str(s.URI))
	}
	return meta, nil
}

func (s *Stream) moveFor(offset int64, whence int, target int64) bool {
	ok := s.Move(offset, whence)
	if !ok {
		s.VM.Warn("Failed to seek to position %d in the stream", target)
	}
	return ok
}

// MoveTo seeks for a builtin's offset argument, and warns if it cannot. A negative
// offset counts from the end.
func (s *Stream) MoveTo(offset int64) bool {
	if offset < 0 {
		return s.moveFor(offset, io.SeekEnd, offset)
	}
	return offset == 0 || s.moveFor(offset, io.SeekStart, offset)
}

//php:func stream_get_contents($stream, ?int $length = null, int $offset = -1): string|false
func getContents(m *vm.VM, r *value.Resource, length vm.Opt[int64], offset int64) (*value.String, error) {
	s, err := Arg(m, r, 1)
	limit := int(length.Or(-1))
	switch {
	case err != nil:
		return nil, err
	case limit < -1:
		return nil, m.ValueError(2, "must be greater than or equal to -1")
	case limit == -1:
		limit = All
	}
	switch {
	case offset < 0:
	case s.Position >= 0 && offset > s.Position && !s.moveFor(offset-s.Position, io.SeekCurrent, offset):
		return nil, nil
	case offset < s.Position && !s.moveFor(offset, io.SeekStart, offset):
		return nil, nil
	}
	return s.ReadAll(limit), nil
}

//php:func stream_copy_to_stream($from, $to, ?int $length = null, int $offset = 0): int|false
func copyToStream(m *vm.VM, source, target *value.Resource, length vm.Opt[int64], offset int64) (value.Value, error) {
	from, err := Arg(m, source, 1)
	if err != nil {
		return value.Undef, err
	}
	to, err := Arg(m, target, 2)
	if err != nil || !from.MoveTo(max(offset, 0)) {
		return value.False, err
	}
	limit := All
	if length.Set && length.Val >= 0 {
		limit = int(length.Val)
	}
	if n, ok := from.CopyTo(to, limit); ok {
		return value.Int(n), nil
	}
	return value.False, nil
}

//php:func stream_get_line($stream, int $length, string $ending = ""): string|false
func getLine(m *vm.VM, r *value.Resource, length int64, ending string) (*value.String, error) {
	s, err := Arg(m, r, 1)
	if err != nil {
		return nil, err
	} else if length < 0 {
		return nil, m.ValueError(2, "must be greater than or equal to 0")
	}
	if record, ok := s.Record(cmp.Or(int(length), defaultChunk), ending); ok {
		return m.NewString(record), nil
	}
	return nil, nil
}

//php:func stream_supports_lock($stream): bool
func supportsLock(m *vm.VM, r *value.Resource) (bool, error) {
	s, err := Arg(m, r, 1)
	return err == nil && s.Lock(0) == nil, err
}

func (u *userStream) setBuffer(s *Stream, option, size int64) int {
	mode := STREAM_BUFFER_FULL
	if size == 0 {
		mode, size = STREAM_BUFFER_NONE, defaultChunk
	}
	if u.needOption(s, option, value.Int(mode), value.Int(size)) {
		return 0
	}
	return -1
}

//php:func stream_set_write_buffer($stream, int $size): int
//php:alias set_file_buffer
func setWriteBuffer(m *vm.VM, r *value.Resource, size int64) (int, error) {
	s, err := Arg(m, r, 1)
	if err != nil {
		return 0, err
	}
	if u, ok := s.Driver.(*userStream); ok {
		return u.setBuffer(s, STREAM_OPTION_WRITE_BUFFER, size), nil
	}
	return -1, nil
}

//php:func stream_set_read_buffer($stream, int $size): int
func setReadBuffer(m *vm.VM, r *value.Resource, size int64) (int, error) {
	s, err := Arg(m, r, 1)
	if err != nil {
		return 0, err
	}
	if u, ok := s.Driver.(*userStream); ok {
		return u.setBuffer(s, STREAM_OPTION_READ_BUFFER, size), nil
	}
	if s.Flags &^= NoBuffer; size == 0 {
		s.Flags |= NoBuffer
	}
	return 0, nil
}

//php:func stream_set_blocking($stream, bool $enable): bool
//php:alias socket_set_blocking
func setBlocking(m *vm.VM, r *value.Resource, enable bool) (bool, error) {
	s, err := Arg(m, r, 1)
	if err != nil {
		return false, err
	}
	d, ok := s.Driver.(Blocker)
	return !ok || d.SetBlocking(s, enable), nil
}

//php:func stream_set_timeout($stream, int $seconds, int $microseconds = 0): bool
//php:func #[Deprecated(since: "8.5", message: "use stream_set_timeout() instead")] socket_set_timeout($stream, int $seconds, int $microseconds = 0): bool
func setTimeout(m *vm.VM, r *value.Resource, seconds, microseconds int64) (bool, error) {
	s, err := Arg(m, r, 1)
	if err != nil {
		return false, err
	}
	d, ok := s.Driver.(Timer)
	return ok && d.SetTimeout(s, seconds+microseconds/1e6, microseconds%1e6), nil
}

//php:func stream_set_chunk_size($stream, int $size): int
func setChunkSize(m *vm.VM, r *value.Resource, size int64) (int, error) {
	s, err := Arg(m, r, 1)
	switch {
	case err != nil:
		return 0, err
	case size <= 0:
		return 0, m.ValueError(2, "must be greater than 0")
	case size > math.MaxInt32:
		return 0, m.ValueError(2, "is too large")
	}
	old := s.chunk
	s.chunk = int(size)
	return old, nil
}

//php:func stream_is_local($stream): bool
func isLocal(m *vm.VM, v value.Value) (bool, error) {
	if !v.Is(value.TagResource) {
		p, _ := locate(m, m.GoString(v), 0)
		return p != nil && !p.Remote, m.Err()
	}
	s, err := From(m, v.Res())
	if err != nil || s.Wrapper == nil {
		return false, err
	}
	if u, ok := s.Wrapper.(*userWrapper); ok {
		return !u.remote, nil
	}
	return !slices.ContainsFunc(builtinProtocols(m), func(p Protocol) bool { return p.Remote && p.Wrapper == s.Wrapper }), nil
}

//php:func stream_isatty($stream): bool
func isTerminal(m *vm.VM, r *value.Resource) (bool, error) {
	s, err := Arg(m, r, 1)
	if err != nil {
		return false, err
	}
	f, ok := s.Driver.(*File)
	return ok && system.IsTerminal(f.FD), nil
}
