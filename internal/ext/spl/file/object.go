package file

import (
	"cmp"
	"fmt"
	"strings"

	files "github.com/tusker-php/tusker/internal/ext/standard/file"
	"github.com/tusker-php/tusker/internal/ext/standard/format"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/ext/standard/text"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:method SplFileObject public function __construct(string $filename, string $mode = "r", bool $useIncludePath = false, $context = null)
func (e *entry) open(m *vm.VM, name vm.Path, mode string, usePath bool, context *value.Resource) error {
	if e.stream != nil {
		return m.Throw("Error", "Cannot call constructor twice")
	}
	defer m.ThrowWarnings(m.ThrowWarnings("RuntimeException"))
	if files.Is(m, name, system.KindDir) {
		return m.Throw("LogicException", "Cannot use SplFileObject with directories")
	}
	s, err := files.Open(m, name, mode, usePath, context)
	if s == nil {
		return err
	}
	s.Flags |= stream.NoClose
	e.stream, e.lines = s, &lineReader{mode: strings.Clone(mode), csv: text.CSV{Separator: ',', Enclosure: '"', Escape: '\\'}}
	e.name, e.named = strings.Clone(cmp.Or(strings.TrimSuffix(name, "/"), name)), true
	e.path = s.URI[:max(strings.LastIndexByte(strings.TrimSuffix(s.URI, "/"), '/'), 0)]
	return nil
}

//php:class class SplTempFileObject extends SplFileObject

//php:method SplTempFileObject public function __construct(int $maxMemory = 2 * 1024 * 1024)
func (e *entry) openTemp(m *vm.VM, limit int64) error {
	name := "php://temp"
	if limit < 0 {
		name = "php://memory"
	} else if m.NumArgs() > 0 {
		name = fmt.Sprint("php://temp/maxmemory:", limit)
	}
	err := e.open(m, name, "wb", false, nil)
	if err == nil {
		e.path = ""
	}
	return err
}

//php:method SplFileObject public function eof(): ~bool
func (e *entry) eof(m *vm.VM) (bool, error) {
	_, err := e.reader(m)
	return err == nil && e.stream.EOF(), err
}

//php:method SplFileObject public function fread(int $length): ~string|false
func (e *entry) fread(m *vm.VM, length int64) (*value.String, error) {
	if _, err := e.reader(m); err != nil {
		return nil, err
	} else if length <= 0 {
		return nil, m.ValueError(1, "must be greater than 0")
	}
	return e.stream.ReadString(int(length)), nil
}

//php:method SplFileObject public function flock(int $operation, &$wouldBlock = null): ~bool
func (e *entry) flock(m *vm.VM, operation int64, wouldBlock *value.Ref) (bool, error) {
	if _, err := e.reader(m); err != nil {
		return false, err
	}
	return files.Lock(e.stream, operation, 1, wouldBlock)
}

//php:method SplFileObject public function fflush(): ~bool
func (e *entry) fflush(m *vm.VM) (bool, error) {
	_, err := e.reader(m)
	return err == nil && e.stream.Flush(), err
}

//php:method SplFileObject public function ftell(): ~int|false
func (e *entry) ftell(m *vm.VM) (value.Value, error) {
	if _, err := e.reader(m); err != nil || e.stream.Position < 0 {
		return value.False, err
	}
	return value.Int(e.stream.Position), nil
}

//php:method SplFileObject public function fseek(int $offset, int $whence = SEEK_SET): ~int
func (e *entry) fseek(m *vm.VM, offset, whence int64) (int, error) {
	r, err := e.reader(m)
	if r.forget(m); err != nil || !e.stream.Move(offset, int(whence)) {
		return -1, err
	}
	return 0, nil
}

//php:method SplFileObject public function fgetc(): ~string|false
func (e *entry) fgetc(m *vm.VM) (*value.String, error) {
	r, err := e.reader(m)
	if err != nil {
		return nil, err
	}
	r.forget(m)
	c := files.NextByte(e.stream)
	if c != nil && c.View() == "\n" {
		r.number++
	}
	return c, nil
}

//php:method SplFileObject public function fpassthru(): ~int
func (e *entry) fpassthru(m *vm.VM) (int, error) {
	if _, err := e.reader(m); err != nil {
		return 0, err
	}
	return e.stream.Passthru(), nil
}

//php:method SplFileObject public function fscanf(string $format, mixed &...$vars): ~array|int|null
func (e *entry) fscanf(m *vm.VM, template string, vars []value.Value) (value.Value, error) {
	r, err := e.reader(m)
	if err != nil {
		return value.Undef, err
	} else if !e.readRaw(m, false) {
		return value.Undef, e.cannotRead(m)
	}
	return format.Sscanf(m, r.line.String(), template, vars)
}

//php:method SplFileObject public function fwrite(string $data, ?int $length = null): ~int|false
func (e *entry) fwrite(m *vm.VM, data string, length vm.Opt[int64]) (value.Value, error) {
	if _, err := e.reader(m); err != nil {
		return value.Undef, err
	}
	return files.Write(e.stream, data, length), nil
}

//php:method SplFileObject public function fstat(): ~array
func (e *entry) fstat(m *vm.VM) (value.Value, error) {
	if _, err := e.reader(m); err != nil {
		return value.Undef, err
	}
	return vm.OrElse(files.StatOf(e.stream), value.TagArray, value.False), nil
}

//php:method SplFileObject public function ftruncate(int $size): ~bool
func (e *entry) ftruncate(m *vm.VM, size int64) (bool, error) {
	switch _, err := e.reader(m); {
	case err != nil:
		return false, err
	case size < 0:
		return false, m.ValueError(1, "must be greater than or equal to 0")
	case !e.stream.CanTruncate():
		return false, m.Throw("LogicException", "Can't truncate file %s", e.name)
	}
	return e.stream.Truncate(size), nil
}
