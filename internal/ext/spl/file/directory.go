package file

import (
	"cmp"
	"strings"

	files "github.com/tusker-php/tusker/internal/ext/standard/file"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class DirectoryIterator extends SplFileInfo implements SeekableIterator

//php:class class FilesystemIterator extends DirectoryIterator
//php:member public const int CURRENT_MODE_MASK = 240
//php:member public const int CURRENT_AS_PATHNAME = 32
//php:member public const int CURRENT_AS_FILEINFO = 0
//php:member public const int CURRENT_AS_SELF = 16
//php:member public const int KEY_MODE_MASK = 3840
//php:member public const int KEY_AS_PATHNAME = 0
//php:member public const int FOLLOW_SYMLINKS = 16384
//php:member public const int KEY_AS_FILENAME = 256
//php:member public const int NEW_CURRENT_AND_KEY = 256
//php:member public const int OTHER_MODE_MASK = 28672
//php:member public const int SKIP_DOTS = 4096
//php:member public const int UNIX_PATHS = 8192
const (
	currentAsSelf     = 16
	currentAsPathname = 32
	currentMask       = 240
	keyAsFilename     = 256
	keyMask           = 3840
	skipDots          = 4096
	followSymlinks    = 16384
	flagsMask         = currentMask | keyMask | 28672
)

//php:class class RecursiveDirectoryIterator extends FilesystemIterator implements RecursiveIterator

//php:class class GlobIterator extends FilesystemIterator implements Countable
//php:handlers unclonable
var unclonable = vm.Handlers{NotSerializable: true, NoClone: true}

// listing is the position in a directory.
type listing struct {
	current string // "" at the end
	full    string // the path of current, once asked for
	index   int64
	subPath string
}

func (l *listing) atDot() bool { return l.current == "." || l.current == ".." }

func (e *entry) matches() *stream.Matches {
	if e.stream == nil {
		return nil
	}
	g, _ := e.stream.Driver.(*stream.Matches)
	return g
}

func (e *entry) joined(dir string) string {
	if dir == "" {
		return e.dir.current
	}
	return dir + "/" + e.dir.current
}

func (e *entry) entryPath() string {
	if e.dir.full == "" {
		e.dir.full = e.joined(e.directory())
	}
	return e.dir.full
}

func (e *entry) read() {
	e.dir.full = ""
	for e.dir.current, _ = e.stream.NextEntry(); e.flags&skipDots != 0 && e.dir.atDot(); {
		e.dir.current, _ = e.stream.NextEntry()
	}
}

func (e *entry) advance() {
	e.dir.index++
	e.read()
}

func (e *entry) openDir(m *vm.VM, path string) error {
	defer m.ThrowWarnings(m.ThrowWarnings("UnexpectedValueException"))
	e.dir, e.path = &listing{}, strings.Clone(cmp.Or(strings.TrimSuffix(path, "/"), path))
	if e.stream, _ = stream.OpenDir(m, path, stream.DefaultContext(m)); e.stream != nil {
		e.stream.Flags |= stream.NoClose
		e.read()
	}
	return m.Err()
}

//php:method FilesystemIterator public function __construct(string $directory, int $flags = FilesystemIterator::KEY_AS_PATHNAME | FilesystemIterator::CURRENT_AS_FILEINFO | FilesystemIterator::SKIP_DOTS)
//php:method RecursiveDirectoryIterator public function __construct(string $directory, int $flags = FilesystemIterator::KEY_AS_PATHNAME | FilesystemIterator::CURRENT_AS_FILEINFO)
func (e *entry) constructWithFlags(m *vm.VM, path vm.Path, flags int64) error {
	if path == "" {
		return m.ValueError(1, "must not be empty")
	} else if e.dir != nil || e.named {
		return m.Throw("Error", "Directory object is already initialized")
	}
	e.flags = flags
	return e.openDir(m, path)
}

//php:method DirectoryIterator public function __construct(string $directory)
func (e *entry) constructDirectory(m *vm.VM, path vm.Path) error {
	return e.constructWithFlags(m, path, currentAsSelf)
}

//php:method GlobIterator public function __construct(string $pattern, int $flags = FilesystemIterator::KEY_AS_PATHNAME | FilesystemIterator::CURRENT_AS_FILEINFO)
func (e *entry) constructGlob(m *vm.VM, pattern vm.Path, flags int64) error {
	if pattern != "" && !strings.HasPrefix(pattern, "glob://") {
		pattern = "glob://" + pattern
	}
	return e.constructWithFlags(m, pattern, flags)
}

// position gives the listing, or an empty one and an error.
func (e *entry) position(m *vm.VM) (*listing, error) {
	if e.dir == nil || e.stream == nil {
		return &listing{}, notInitialized(m)
	}
	return e.dir, nil
}

//php:method DirectoryIterator public function getFilename(): ~string
//php:method DirectoryIterator public function __toString(): string
func (e *entry) entryName(m *vm.VM) (string, error) {
	l, err := e.position(m)
	return l.current, err
}

//php:method DirectoryIterator public function isDot(): ~bool
func (e *entry) isDot(m *vm.VM) (bool, error) {
	l, err := e.position(m)
	return l.atDot(), err
}

//php:method DirectoryIterator public function rewind(): ~void
//php:method FilesystemIterator public function rewind(): ~void
func (e *entry) rewindDirectory(m *vm.VM) error {
	l, err := e.position(m)
	if err == nil {
		l.index = 0
		e.stream.Rewind()
		e.read()
	}
	return err
}

//php:method DirectoryIterator public function valid(): ~bool
func (e *entry) hasEntry(m *vm.VM) (bool, error) {
	l, err := e.position(m)
	return l.current != "", err
}

//php:method DirectoryIterator public function key(): ~mixed
func (e *entry) entryIndex(m *vm.VM) (value.Value, error) {
	l, err := e.position(m)
	return value.Int(l.index), err
}

//php:method DirectoryIterator public function current(): ~mixed
func (e *entry) self(m *vm.VM, this *value.Object) (value.Value, error) {
	if _, err := e.position(m); err != nil {
		return value.Undef, err
	}
	return this.Retain().Value(), nil
}

//php:method DirectoryIterator public function next(): ~void
func (e *entry) nextEntry(m *vm.VM) error {
	_, err := e.position(m)
	if err == nil {
		e.advance()
	}
	return err
}

//php:method DirectoryIterator public function seek(int $offset): ~void
func (e *entry) seekEntry(m *vm.VM, this *value.Object, offset int64) error {
	l, err := e.position(m)
	if err == nil && l.index > offset {
		err = m.Discard(m.Invoke(this, "rewind"))
	}
	for err == nil && l.index < offset {
		if valid, err := m.Truth(m.Invoke(this, "valid")); err != nil {
			return err
		} else if !valid {
			return m.Throw("OutOfBoundsException", "Seek position %d is out of range", offset)
		}
		err = m.Discard(m.Invoke(this, "next"))
	}
	return err
}

//php:method FilesystemIterator public function key(): ~string
func (e *entry) entryKey(m *vm.VM) (string, error) {
	if e.flags&keyMask == keyAsFilename {
		return e.entryName(m)
	}
	return e.fullName(m)
}

//php:method FilesystemIterator public function current(): ~SplFileInfo|FilesystemIterator|string
func (e *entry) currentEntry(m *vm.VM, this *value.Object) (value.Value, error) {
	switch {
	case e.flags&currentAsPathname != 0:
		name, err := e.fullName(m)
		return m.Str(name), err
	case e.flags&currentMask != 0:
		return this.Retain().Value(), nil
	}
	info, err := e.fileInfo(m, vm.Opt[string]{})
	return vm.OrElse(info, value.TagObject, value.Undef), err
}

//php:method FilesystemIterator public function getFlags(): ~int
func (e *entry) directoryFlags() int64 { return e.flags & flagsMask }

//php:method FilesystemIterator public function setFlags(int $flags): ~void
func (e *entry) setDirectoryFlags(flags int64) { e.flags = e.flags&^flagsMask | flags&flagsMask }

//php:method RecursiveDirectoryIterator public function hasChildren(bool $allowLinks = false): ~bool
func (e *entry) hasChildren(m *vm.VM, allowLinks bool) bool {
	if e.dir == nil || e.dir.current == "" || e.dir.atDot() {
		return false
	}
	if kind := e.stream.EntryKind(); kind != 0 && kind != system.KindLink {
		return kind == system.KindDir
	}
	name := e.pathname()
	st := files.Status(m, name, true)
	if st != nil && st.Is(system.KindLink) {
		return (allowLinks || e.flags&followSymlinks != 0) && files.Is(m, name, system.KindDir)
	}
	return st != nil && st.Is(system.KindDir)
}

//php:method RecursiveDirectoryIterator public function getChildren(): ~RecursiveDirectoryIterator
func (e *entry) children(m *vm.VM, this *value.Object) (*value.Object, error) {
	name, err := e.fullName(m)
	if err != nil {
		return nil, err
	}
	path := m.Str(name)
	defer m.Release(path)
	o, err := m.Construct(vm.ClassOf(this), nil, path, value.Int(e.flags))
	if err != nil {
		return nil, err
	}
	child := vm.StateOf[entry](m, o)
	if child.infoClass, child.fileClass = e.infoClass, e.fileClass; child.dir != nil {
		child.dir.subPath = e.subPathname()
	}
	return o, nil
}

//php:method RecursiveDirectoryIterator public function getSubPath(): ~string
func (e *entry) subPath() string {
	if e.dir == nil {
		return ""
	}
	return e.dir.subPath
}

//php:method RecursiveDirectoryIterator public function getSubPathname(): ~string
func (e *entry) subPathname() string {
	if e.dir == nil {
		return ""
	}
	return e.joined(e.dir.subPath)
}

//php:method GlobIterator public function count(): ~int
func (e *entry) count(m *vm.VM) (int, error) {
	if g := e.matches(); g != nil {
		return len(g.Paths), nil
	}
	return 0, m.Throw("Error", "GlobIterator is not initialized")
}
