package file

import (
	"cmp"
	"slices"
	"syscall"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
	"github.com/tusker-php/tusker/internal/wildcard"
)

//php:const int
const (
	SCANDIR_SORT_ASCENDING  = 0
	SCANDIR_SORT_DESCENDING = 1
	SCANDIR_SORT_NONE       = 2

	GLOB_BRACE           = wildcard.GlobBrace
	GLOB_ERR             = wildcard.GlobErr
	GLOB_MARK            = wildcard.GlobMark
	GLOB_NOCHECK         = wildcard.GlobNoCheck
	GLOB_NOESCAPE        = wildcard.GlobNoEscape
	GLOB_NOSORT          = wildcard.GlobNoSort
	GLOB_ONLYDIR         = wildcard.GlobOnlyDir
	GLOB_AVAILABLE_FLAGS = GLOB_BRACE | GLOB_ERR | GLOB_MARK | GLOB_NOCHECK | GLOB_NOESCAPE | GLOB_NOSORT | GLOB_ONLYDIR
)

// lastDir holds the directory that readdir() and its kin use when given none.
type lastDir struct{ handle value.Value }

var lastDirs vm.Key[lastDir]

func (d *lastDir) Close(m *vm.VM) { m.Store(&d.handle, value.Undef) }

//php:func opendir(string $directory, $context = null)
func opendir(m *vm.VM, path vm.Path, context *value.Resource) (value.Value, error) {
	c, err := stream.ContextArg(m, context)
	if err != nil {
		return value.Undef, err
	}
	s, _ := stream.OpenDir(m, path, c)
	if s != nil {
		s.Flags |= stream.NoClose
		m.Store(&lastDirs.Get(m).handle, s.Handle().Retain())
	}
	return s.Handle(), nil
}

func dirArg(m *vm.VM, r *value.Resource) (*stream.Stream, error) {
	if r == nil {
		m.Deprecate("Passing null is deprecated, instead the last opened directory stream should be provided")
		last := lastDirs.Get(m).handle
		if last.IsUndef() {
			return nil, m.Throw("TypeError", "No resource supplied")
		}
		r = last.Res()
	}
	s, err := stream.Arg(m, r, 1)
	if err == nil && !s.Is(stream.IsDir) {
		return nil, m.ArgError("TypeError", 1, "must be a valid Directory resource")
	}
	return s, err
}

func closeDir(m *vm.VM, s *stream.Stream) {
	r := s.Resource
	m.CloseResource(r)
	if last := lastDirs.Get(m); !last.handle.IsUndef() && last.handle.Res() == r {
		last.Close(m)
	}
}

func readDir(m *vm.VM, s *stream.Stream) *value.String {
	if name, ok := s.NextEntry(); ok {
		return m.NewString(name)
	}
	return nil
}

//php:func closedir($dir_handle = null): void
func closedir(m *vm.VM, r *value.Resource) error {
	s, err := dirArg(m, r)
	if err == nil {
		closeDir(m, s)
	}
	return err
}

//php:func rewinddir($dir_handle = null): void
func rewinddir(m *vm.VM, r *value.Resource) error {
	s, err := dirArg(m, r)
	if err == nil {
		s.Rewind()
	}
	return err
}

//php:func readdir($dir_handle = null): string|false
func readdir(m *vm.VM, r *value.Resource) (*value.String, error) {
	s, err := dirArg(m, r)
	if err != nil {
		return nil, err
	}
	return readDir(m, s), nil
}

//php:class final class Directory
//php:member public readonly string $path
//php:member public readonly mixed $handle
//php:handlers directoryHandlers
var directoryHandlers = vm.Handlers{
	NoNew: "Cannot directly construct Directory, use dir() instead", NoClone: true, NotSerializable: true, NoDynamic: true, Stateless: true,
}

//php:func dir(string $directory, $context = null): Directory|false
func dir(m *vm.VM, path vm.Path, context *value.Resource) (*value.Object, error) {
	handle, err := opendir(m, path, context)
	if !handle.Is(value.TagResource) {
		return nil, err
	}
	o := m.NewObject("Directory")
	*o.Slot(0), *o.Slot(1) = m.Str(path), handle
	return o, nil
}

func dirOf(m *vm.VM, this *value.Object) (*stream.Stream, error) {
	handle := *this.Slot(1)
	if !handle.Is(value.TagResource) {
		return nil, m.Throw("Error", "Internal directory stream has been altered")
	}
	s, ok := m.Lookup(handle.Res().State).(*stream.Stream)
	if !ok {
		return nil, m.Throw("TypeError", "%s(): cannot use Directory resource after it has been closed", m.ActiveName())
	} else if !s.Is(stream.IsDir) {
		return nil, m.Throw("Error", "Internal directory stream has been altered")
	}
	return s, nil
}

//php:method Directory public function close(): void
func directoryClose(m *vm.VM, this *value.Object) error {
	s, err := dirOf(m, this)
	if err == nil {
		closeDir(m, s)
	}
	return err
}

//php:method Directory public function rewind(): void
func directoryRewind(m *vm.VM, this *value.Object) error {
	s, err := dirOf(m, this)
	if err == nil {
		s.Rewind()
	}
	return err
}

//php:method Directory public function read(): string|false
func directoryRead(m *vm.VM, this *value.Object) (*value.String, error) {
	s, err := dirOf(m, this)
	if err != nil {
		return nil, err
	}
	return readDir(m, s), nil
}

func stringList(m *vm.VM, items []string) *value.Array {
	list := m.NewArray(len(items))
	for _, item := range items {
		m.Append(list, m.Str(item))
	}
	return list
}

//php:func scandir(string $directory, int $sorting_order = SCANDIR_SORT_ASCENDING, $context = null): array|false
//php:returns array<int|string, string>|false
func scandir(m *vm.VM, path vm.Path, order int64, context *value.Resource) (*value.Array, error) {
	if path == "" {
		return nil, m.ValueError(1, "must not be empty")
	}
	var c *stream.Context
	var err error
	if context != nil {
		if c, err = stream.ContextArg(m, context); err != nil {
			return nil, err
		}
	}
	s, err := stream.OpenDir(m, path, c)
	if s == nil {
		errno := cmp.Or(system.Errno(err), syscall.ENOENT)
		m.Warn("(errno %d): %s", int(errno), system.Message(errno))
		return nil, nil
	}
	defer s.Release()
	var names []string
	size := 0
	for name, ok := s.NextEntry(); ok; name, ok = s.NextEntry() {
		size += len(name) + value.Size
		m.Reserve(size)
		names = append(names, name)
	}
	if order != SCANDIR_SORT_NONE {
		if slices.Sort(names); order != SCANDIR_SORT_ASCENDING {
			slices.Reverse(names)
		}
	}
	return stringList(m, names), nil
}

//php:func glob(string $pattern, int $flags = 0): array|false
//php:returns array<int|string, string>|false
func glob(m *vm.VM, pattern vm.Path, flags int64) *value.Array {
	if !fits(m, "Pattern", pattern) {
		return nil
	}
	if flags&^GLOB_AVAILABLE_FLAGS != 0 {
		m.Warn("At least one of the passed flags is invalid or not supported on this platform")
		return nil
	}
	if paths, ok := stream.Glob(m, pattern, int(flags)); ok {
		return stringList(m, paths)
	}
	return nil
}

func succeededWithErrno(m *vm.VM, err error) bool {
	if err != nil {
		m.Warn("%s (errno %d)", system.Message(err), int(system.Errno(err)))
	}
	return err == nil
}

//php:func chdir(string $directory): bool
func chdir(m *vm.VM, path vm.Path) bool {
	if path == "" {
		return succeededWithErrno(m, syscall.ENOENT)
	}
	if !stream.Allowed(m, path) || !succeededWithErrno(m, system.Access(stream.Local(m, path)+"/.", system.Executable)) {
		return false
	}
	stream.SetCwd(m, stream.Expand(m, path))
	return true
}

//php:func chroot(string $directory): bool
func chroot(m *vm.VM, path vm.Path) bool {
	// The root belongs to the whole process, which other hosts share between scripts.
	if m.Config.SAPI != "cli" {
		return succeededWithErrno(m, syscall.EPERM)
	}
	if !succeededWithErrno(m, system.Chroot(stream.Local(m, path))) {
		return false
	}
	stream.SetCwd(m, "/")
	stream.ForgetPath(m, "")
	return succeededWithErrno(m, syscall.Chdir("/"))
}

//php:func getcwd(): string|false
func getcwd(m *vm.VM) *value.String {
	if cwd := stream.ExistingCwd(m); cwd != "" {
		return m.NewString(cwd)
	}
	return nil
}
