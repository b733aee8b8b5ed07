package file

import (
	"syscall"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:func fclose($stream): bool
//php:alias gzclose
func fclose(m *vm.VM, r *value.Resource) (bool, error) {
	s, err := stream.Arg(m, r, 1)
	if err != nil {
		return false, err
	}
	if s.Is(stream.NoClose) {
		m.Warn("cannot close the provided stream, as it must not be manually closed")
		return false, nil
	}
	s.CloseByScript()
	return true, nil
}

//php:func feof($stream): bool
//php:alias gzeof
func feof(m *vm.VM, r *value.Resource) (bool, error) {
	s, err := stream.Arg(m, r, 1)
	return err == nil && s.EOF(), err
}

//php:func fgetc($stream): string|false
//php:alias gzgetc
func fgetc(m *vm.VM, r *value.Resource) (*value.String, error) {
	s, err := stream.Arg(m, r, 1)
	if err != nil {
		return nil, err
	}
	return NextByte(s), nil
}

// NextByte is fgetc.
func NextByte(s *stream.Stream) *value.String {
	c := s.ReadString(1)
	if c != nil && c.Len() == 0 {
		s.VM.ReleaseString(c)
		return nil
	}
	return c
}

//php:func fgets($stream, ?int $length = null): string|false
//php:alias gzgets
func fgets(m *vm.VM, r *value.Resource, length vm.Opt[int64]) (*value.String, error) {
	s, err := stream.Arg(m, r, 1)
	if err != nil {
		return nil, err
	} else if length.Or(1) <= 0 {
		return nil, m.ValueError(2, "must be greater than 0")
	}
	if line := s.Line(int(length.Or(stream.All)) - 1); line != "" {
		return m.NewString(line), nil
	}
	return nil, nil
}

//php:func fread($stream, int $length): string|false
//php:alias gzread
func fread(m *vm.VM, r *value.Resource, length int64) (*value.String, error) {
	s, err := stream.Arg(m, r, 1)
	if err != nil {
		return nil, err
	} else if length <= 0 {
		return nil, m.ValueError(2, "must be greater than 0")
	}
	return s.ReadString(int(length)), nil
}

//php:func fwrite($stream, string $data, ?int $length = null): int|false
//php:alias gzwrite
//php:alias gzputs
//php:alias fputs
func fwrite(m *vm.VM, r *value.Resource, data string, length vm.Opt[int64]) (value.Value, error) {
	s, err := stream.Arg(m, r, 1)
	if err != nil {
		return value.Undef, err
	}
	return Write(s, data, length), nil
}

// Write is fwrite.
func Write(s *stream.Stream, data string, length vm.Opt[int64]) value.Value {
	if length.Set {
		data = data[:min(max(length.Val, 0), int64(len(data)))]
	}
	return intOrFalse(s.Write(data))
}

//php:func fpassthru($stream): int
//php:alias gzpassthru
func fpassthru(m *vm.VM, r *value.Resource) (int, error) {
	s, err := stream.Arg(m, r, 1)
	if err != nil {
		return 0, err
	}
	return s.Passthru(), nil
}

//php:func fseek($stream, int $offset, int $whence = SEEK_SET): int
//php:alias gzseek
func fseek(m *vm.VM, r *value.Resource, offset, whence int64) (int, error) {
	s, err := stream.Arg(m, r, 1)
	if err != nil || !s.Move(offset, int(whence)) {
		return -1, err
	}
	return 0, nil
}

//php:func rewind($stream): bool
//php:alias gzrewind
func rewind(m *vm.VM, r *value.Resource) (bool, error) {
	s, err := stream.Arg(m, r, 1)
	return err == nil && s.Rewind(), err
}

//php:func ftell($stream): int|false
//php:alias gztell
func ftell(m *vm.VM, r *value.Resource) (value.Value, error) {
	s, err := stream.Arg(m, r, 1)
	if err != nil {
		return value.Undef, err
	}
	return intOrFalse(s.Position), nil
}

//php:func fflush($stream): bool
func fflush(m *vm.VM, r *value.Resource) (bool, error) {
	s, err := stream.Arg(m, r, 1)
	return err == nil && s.Flush(), err
}

//php:func fsync($stream): bool
//php:func fdatasync($stream): bool
func fsync(m *vm.VM, r *value.Resource) (bool, error) {
	s, err := stream.Arg(m, r, 1)
	if err != nil {
		return false, err
	}
	f, ok := s.Driver.(*stream.File)
	if !ok {
		m.Warn("Can't fsync this stream!")
	}
	return ok && s.Flush() && syscall.Fsync(f.FD) == nil, nil
}

//php:func ftruncate($stream, int $size): bool
func ftruncate(m *vm.VM, r *value.Resource, size int64) (bool, error) {
	s, err := stream.Arg(m, r, 1)
	switch {
	case err != nil:
		return false, err
	case size < 0:
		return false, m.ValueError(2, "must be greater than or equal to 0")
	case !s.CanTruncate():
		m.Warn("Can't truncate this stream!")
		return false, nil
	}
	return s.Truncate(size), nil
}

//php:func fstat($stream): array|false
func fstat(m *vm.VM, r *value.Resource) (*value.Array, error) {
	s, err := stream.Arg(m, r, 1)
	if err != nil {
		return nil, err
	}
	return StatOf(s), nil
}

// StatOf is fstat.
func StatOf(s *stream.Stream) *value.Array {
	var st system.Stat
	if !s.Stat(&st) {
		return nil
	}
	return statArray(s.VM, &st)
}

//php:func flock($stream, int $operation, &$would_block = null): bool
func flock(m *vm.VM, r *value.Resource, operation int64, wouldBlock *value.Ref) (bool, error) {
	s, err := stream.Arg(m, r, 1)
	if err != nil {
		return false, err
	}
	return Lock(s, operation, 2, wouldBlock)
}

// Lock is flock, whose operation is argument n.
func Lock(s *stream.Stream, operation int64, n int, wouldBlock *value.Ref) (bool, error) {
	m := s.VM
	if operation&stream.LOCK_UN == 0 {
		return false, m.ValueError(n, "must be one of LOCK_SH, LOCK_EX, or LOCK_UN")
	}
	err := s.Lock(operation & (stream.LOCK_UN | stream.LOCK_NB))
	return err == nil, m.SetRef(wouldBlock, value.Int(m.ToInt(value.Bool(err == syscall.EWOULDBLOCK))))
}
