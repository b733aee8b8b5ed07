// Package file has the functions on files, directories and paths.
//
//php:extension standard
package file

import (
	"bytes"
	"cmp"
	"crypto/md5"
	"crypto/sha1"
	"encoding/hex"
	"hash"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	FILE_USE_INCLUDE_PATH   = 1
	FILE_IGNORE_NEW_LINES   = 2
	FILE_SKIP_EMPTY_LINES   = 4
	FILE_APPEND             = 8
	FILE_NO_DEFAULT_CONTEXT = 16
)

//php:const int
//php:deprecated since 8.1, as the constant has no effect
const (
	FILE_TEXT   = 0
	FILE_BINARY = 0
)

// Open opens a file for a builtin. A nil stream with no error has been warned about.
func Open(m *vm.VM, path, mode string, usePath bool, context *value.Resource) (*stream.Stream, error) {
	c, err := stream.ContextArg(m, context)
	if err != nil {
		return nil, err
	}
	var options int64
	if usePath {
		options = stream.UsePath
	}
	if s := stream.Open(m, path, mode, options, c); s != nil {
		return s, nil
	}
	return nil, m.Err()
}

func intOrFalse[T int | int64](n T) value.Value {
	if n < 0 {
		return value.False
	}
	return value.Int(n)
}

//php:func fopen(string $filename, string $mode, bool $use_include_path = false, $context = null)
func fopen(m *vm.VM, path vm.Path, mode string, usePath bool, context *value.Resource) (value.Value, error) {
	s, err := Open(m, path, mode, usePath, context)
	return s.Handle(), err
}

//php:func tmpfile()
func tmpfile(m *vm.VM) value.Value { return stream.TempFile(m).Handle() }

//php:func file_get_contents(string $filename, bool $use_include_path = false, $context = null, int $offset = 0, ?int $length = null): string|false
func getContents(m *vm.VM, path vm.Path, usePath bool, context *value.Resource, offset int64, length vm.Opt[int64]) (*value.String, error) {
	if length.Or(0) < 0 {
		return nil, m.ValueError(5, "must be greater than or equal to 0")
	}
	if m.NumArgs() == 1 {
		if text := stream.ReadWhole(m, path); text != nil {
			return text, nil
		}
	}
	s, err := Open(m, path, "rb", usePath, context)
	if s == nil {
		return nil, err
	}
	defer s.Release()
	if _, ok := s.Driver.(*stream.File); ok {
		s.Flags |= stream.NoBuffer
	}
	if !s.MoveTo(offset) {
		return nil, nil
	}
	return s.ReadAll(int(length.Or(stream.All))), nil
}

//php:func file_put_contents(string $filename, mixed $data, int $flags = 0, $context = null): int|false
func putContents(m *vm.VM, path vm.Path, data value.Value, flags int64, context *value.Resource) (value.Value, error) {
	if data.Is(value.TagResource) {
		if _, err := stream.From(m, data.Res()); err != nil {
			return value.Undef, err
		}
	}
	mode, lock := "wb", flags&stream.LOCK_EX != 0
	if flags&FILE_APPEND != 0 {
		mode = "ab"
	} else if lock {
		if strings.Contains(path, "://") && !vm.EqualFold(stream.Scheme(path), "file") {
			m.Warn("Exclusive locks may only be set for regular files")
			return value.False, nil
		}
		mode = "cb"
	}
	s, err := Open(m, path, mode, flags&FILE_USE_INCLUDE_PATH != 0, context)
	if s == nil {
		return value.False, err
	}
	defer s.Release()
	if lock && (s.Lock(0) != nil || s.Lock(stream.LOCK_EX) != nil) {
		m.Warn("Exclusive locks are not supported for this stream")
		return value.False, nil
	}
	if mode == "cb" {
		s.Truncate(0)
	}
	return intOrFalse(put(m, s, data)), m.Err()
}

func put(m *vm.VM, s *stream.Stream, data value.Value) (total int) {
	switch {
	case data.Is(value.TagResource):
		if from, err := stream.From(m, data.Res()); err == nil {
			if total, ok := from.CopyTo(s, stream.All); ok {
				return total
			}
		}
		return -1
	case data.IsObject() && vm.ClassOf(data.Obj()).ToString == nil:
		return -1
	case !data.IsArray():
		text := m.ToString(data)
		defer m.ReleaseString(text)
		if total = s.Write(text.View()); total >= 0 && total != text.Len() {
			m.Warn("Only %d of %d bytes written, possibly out of free disk space", total, text.Len())
			return -1
		}
		return total
	}
	for v := range data.Arr().Values() {
		text := m.ToString(v)
		n, size := s.Write(text.View()), text.Len()
		m.ReleaseString(text)
		if n < 0 {
			m.Warn("Failed to write %d bytes to %s", size, s.URI)
			return -1
		} else if n != size {
			m.Warn("Only %d of %d bytes written to %s", n, size, s.URI)
			return -1
		}
		total += n
	}
	return total
}

//php:func file(string $filename, int $flags = 0, $context = null): array|false
//php:returns array<int|string, string>|false
func lines(m *vm.VM, path vm.Path, flags int64, context *value.Resource) (*value.Array, error) {
	if flags&^(FILE_USE_INCLUDE_PATH|FILE_IGNORE_NEW_LINES|FILE_SKIP_EMPTY_LINES|FILE_NO_DEFAULT_CONTEXT) != 0 {
		return nil, m.ValueError(2, "must be a valid flag value")
	}
	s, err := Open(m, path, "rb", flags&FILE_USE_INCLUDE_PATH != 0, context)
	if s == nil {
		return nil, err
	}
	defer s.Release()
	contents := s.ReadAll(stream.All)
	defer m.ReleaseString(contents)
	list := m.NewArray(0)
	for rest := contents.Bytes(); len(rest) > 0; {
		end := s.LineEnd(rest) + 1
		line := rest[:cmp.Or(end, len(rest))]
		if rest = rest[len(line):]; end > 0 && flags&FILE_IGNORE_NEW_LINES != 0 {
			if line = line[:end-1]; bytes.HasSuffix(line[:end], []byte("\r\n")) {
				line = line[:end-2]
			}
		}
		if len(line) > 0 || flags&FILE_SKIP_EMPTY_LINES == 0 {
			m.Append(list, m.Str(value.ViewBytes(line)))
		}
	}
	return list, nil
}

//php:func readfile(string $filename, bool $use_include_path = false, $context = null): int|false
func readfile(m *vm.VM, path vm.Path, usePath bool, context *value.Resource) (value.Value, error) {
	s, err := Open(m, path, "rb", usePath, context)
	if s == nil {
		return value.False, err
	}
	defer s.Release()
	return value.Int(s.Passthru()), nil
}

// Digest feeds a file to write, and reports false, after a warning, if it cannot.
func Digest(m *vm.VM, path string, c *stream.Context, write func([]byte)) bool {
	s := stream.Open(m, path, "rb", 0, c)
	if s == nil {
		return false
	}
	defer s.Release()
	return s.Pump(stream.All, func(piece string) bool {
		write(value.BytesOf(piece))
		return true
	})
}

func checksum(m *vm.VM, path string, binary bool, h hash.Hash) *value.String {
	switch {
	case !Digest(m, path, nil, func(p []byte) { h.Write(p) }):
		return nil
	case binary:
		return m.NewString(value.ViewBytes(h.Sum(nil)))
	}
	return m.NewString(hex.EncodeToString(h.Sum(nil)))
}

//php:func md5_file(string $filename, bool $binary = false): string|false
func md5File(m *vm.VM, path vm.Path, binary bool) *value.String {
	return checksum(m, path, binary, md5.New())
}

//php:func sha1_file(string $filename, bool $binary = false): string|false
func sha1File(m *vm.VM, path vm.Path, binary bool) *value.String {
	return checksum(m, path, binary, sha1.New())
}
