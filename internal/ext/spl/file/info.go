// Package file has SPL's classes for files and directories.
//
//php:extension SPL
package file

import (
	"cmp"
	"strings"
	"syscall"

	files "github.com/tusker-php/tusker/internal/ext/standard/file"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class SplFileInfo implements Stringable
//php:handlers infoHandlers
var infoHandlers = vm.Handlers{NotSerializable: true, Clone: cloneEntry}

// entry is the state of all the classes: a name, and an open directory or file.
type entry struct {
	name, path           string
	named                bool
	infoClass, fileClass *vm.Class // nil for the builtin ones
	flags                int64
	stream               *stream.Stream
	dir                  *listing
	lines                *lineReader
}

func (e *entry) Free(m *vm.VM) {
	if e.lines != nil {
		e.lines.forget(m)
	}
	if s := e.stream; s != nil {
		e.stream = nil
		s.Release()
	}
}

func cloneEntry(m *vm.VM, from, to *value.Object) {
	source, e := vm.StateOf[entry](m, from), vm.StateOf[entry](m, to)
	*e = entry{name: source.name, path: source.path, named: source.named, infoClass: source.infoClass, fileClass: source.fileClass, flags: source.flags}
	switch {
	case source.dir == nil:
	case source.stream == nil:
		_ = m.Throw("Error", "The parent constructor has not been called")
	case e.openDir(m, source.path) == nil:
		for e.dir.index < source.dir.index {
			e.advance()
		}
	}
}

func notInitialized(m *vm.VM) error { return m.Throw("Error", "Object not initialized") }

//php:method SplFileInfo public function __construct(string $filename)
func (e *entry) setName(name vm.Path) {
	e.name, e.named = strings.Clone(cmp.Or(strings.TrimRight(name, "/"), name[:min(len(name), 1)])), true
	e.path = e.name[:max(strings.LastIndexByte(e.name, '/'), 0)]
}

//php:method SplFileInfo public function getPath(): ~string
func (e *entry) directory() string {
	if g := e.matches(); g != nil {
		return g.Dir
	}
	return e.path
}

// fullName is the path that the object currently stands for.
func (e *entry) fullName(m *vm.VM) (string, error) {
	switch {
	case e.dir != nil && e.stream != nil:
		return e.entryPath(), nil
	case !e.named:
		return "", notInitialized(m)
	}
	return e.name, nil
}

//php:method SplFileInfo public function getPathname(): ~string
//php:method SplFileInfo public function __toString(): string
func (e *entry) pathname() string {
	if e.dir != nil && e.dir.current != "" {
		return e.entryPath()
	}
	return e.name
}

//php:method SplFileInfo public function getFilename(): ~string
func (e *entry) filename(m *vm.VM) (string, error) {
	name, err := e.fullName(m)
	if n := len(e.directory()); n > 0 && n < len(name) {
		name = name[n+1:]
	}
	return name, err
}

//php:method SplFileInfo public function getBasename(string $suffix = ""): ~string
//php:method DirectoryIterator public function getBasename(string $suffix = ""): ~string
func (e *entry) basename(m *vm.VM, suffix string) (string, error) {
	name, err := e.filename(m)
	return files.Basename(name, suffix), err
}

//php:method SplFileInfo public function getExtension(): ~string
//php:method DirectoryIterator public function getExtension(): ~string
func (e *entry) extension(m *vm.VM) (string, error) {
	name, err := e.basename(m, "")
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		return name[dot+1:], nil
	}
	return "", err
}

// inspect asks something about the file, with warnings as exceptions.
func inspect[T any](m *vm.VM, e *entry, ask func(name string) T) (result T, err error) {
	name, err := e.fullName(m)
	if err != nil {
		return result, err
	}
	defer m.ThrowWarnings(m.ThrowWarnings("RuntimeException"))
	return ask(name), m.Err()
}

func (e *entry) field(m *vm.VM, field stream.StatField) (value.Value, error) {
	return inspect(m, e, func(name string) value.Value { return files.Field(m, name, field) })
}

func (e *entry) can(m *vm.VM, what uint32) (bool, error) {
	return inspect(m, e, func(name string) bool { return files.Can(m, name, what) })
}

func (e *entry) is(m *vm.VM, kind int64) (bool, error) {
	return inspect(m, e, func(name string) bool { return files.Is(m, name, kind) })
}

//php:method SplFileInfo public function getPerms(): ~int|false
func (e *entry) getPerms(m *vm.VM) (value.Value, error) { return e.field(m, stream.StatMode) }

//php:method SplFileInfo public function getInode(): ~int|false
func (e *entry) getInode(m *vm.VM) (value.Value, error) { return e.field(m, stream.StatIno) }

//php:method SplFileInfo public function getSize(): ~int|false
func (e *entry) getSize(m *vm.VM) (value.Value, error) { return e.field(m, stream.StatSize) }

//php:method SplFileInfo public function getOwner(): ~int|false
func (e *entry) getOwner(m *vm.VM) (value.Value, error) { return e.field(m, stream.StatUID) }

//php:method SplFileInfo public function getGroup(): ~int|false
func (e *entry) getGroup(m *vm.VM) (value.Value, error) { return e.field(m, stream.StatGID) }

//php:method SplFileInfo public function getATime(): ~int|false
func (e *entry) getATime(m *vm.VM) (value.Value, error) { return e.field(m, stream.StatAtime) }

//php:method SplFileInfo public function getMTime(): ~int|false
func (e *entry) getMTime(m *vm.VM) (value.Value, error) { return e.field(m, stream.StatMtime) }

//php:method SplFileInfo public function getCTime(): ~int|false
func (e *entry) getCTime(m *vm.VM) (value.Value, error) { return e.field(m, stream.StatCtime) }

//php:method SplFileInfo public function getType(): ~string|false
func (e *entry) getType(m *vm.VM) (*value.String, error) {
	return inspect(m, e, func(name string) *value.String { return files.Type(m, name) })
}

//php:method SplFileInfo public function isWritable(): ~bool
func (e *entry) isWritable(m *vm.VM) (bool, error) { return e.can(m, system.Writable) }

//php:method SplFileInfo public function isReadable(): ~bool
func (e *entry) isReadable(m *vm.VM) (bool, error) { return e.can(m, system.Readable) }

//php:method SplFileInfo public function isExecutable(): ~bool
func (e *entry) isExecutable(m *vm.VM) (bool, error) { return e.can(m, system.Executable) }

//php:method SplFileInfo public function isFile(): ~bool
func (e *entry) isFile(m *vm.VM) (bool, error) { return e.is(m, system.KindRegular) }

//php:method SplFileInfo public function isDir(): ~bool
func (e *entry) isDir(m *vm.VM) (bool, error) { return e.is(m, system.KindDir) }

//php:method SplFileInfo public function isLink(): ~bool
func (e *entry) isLink(m *vm.VM) (bool, error) { return e.is(m, system.KindLink) }

//php:method SplFileInfo public function getLinkTarget(): ~string|false
func (e *entry) linkTarget(m *vm.VM) (string, error) {
	name, err := e.fullName(m)
	if err != nil {
		return "", err
	}
	target, err := "", error(syscall.EPERM)
	if stream.Allowed(m, name) {
		target, err = system.Readlink(stream.Local(m, name))
	}
	if err != nil {
		return "", m.Throw("RuntimeException", "Unable to read link %s, error: %s", name, system.Message(err))
	}
	return target, nil
}

//php:method SplFileInfo public function getRealPath(): ~string|false
func (e *entry) realPath(m *vm.VM) (*value.String, error) {
	if !e.named && e.dir == nil {
		return nil, nil
	}
	return inspect(m, e, func(name string) *value.String { return files.Realpath(m, name) })
}

// classArg resolves the running method's first argument to a subclass of base.
func classArg(m *vm.VM, name string, base *vm.Class, orNull string) (*vm.Class, error) {
	class := m.LoadClass(name)
	if class != nil && class.Extends(base) || m.Err() != nil {
		return class, m.Err()
	}
	return nil, m.ArgError("TypeError", 1, "must be a class name derived from %s%s, %s given", base.DisplayName(), orNull, name)
}

// spawn makes an object for a file of this one, and reports whether its class has a
// constructor other than base's, which is then still to run.
func (e *entry) spawn(m *vm.VM, class *vm.Class, base string) (o *value.Object, child *entry, custom bool, err error) {
	builtin := m.BuiltinClass(base)
	class = cmp.Or(class, builtin)
	if o, err = m.Instantiate(class); err != nil {
		return nil, nil, false, err
	}
	child = vm.StateOf[entry](m, o)
	child.infoClass, child.fileClass = e.infoClass, e.fileClass
	return o, child, class.Constructor.Scope != builtin, nil
}

// construct takes args and runs o's constructor.
func construct(m *vm.VM, o *value.Object, args ...value.Value) (*value.Object, error) {
	defer m.ReleaseAll(args)
	return finished(m, o, m.Discard(m.CallMethod(o, vm.ClassOf(o).Constructor, args...)))
}

func finished(m *vm.VM, o *value.Object, err error) (*value.Object, error) {
	if err != nil {
		m.Release(o.Value())
		return nil, err
	}
	return o, nil
}

func (e *entry) currentName(m *vm.VM) (string, error) {
	if e.dir != nil && e.dir.current == "" {
		return "", m.Throw("RuntimeException", "Could not open file")
	}
	return e.fullName(m)
}

func (e *entry) infoClassArg(m *vm.VM, class vm.Opt[string]) (*vm.Class, error) {
	if !class.Set {
		return e.infoClass, nil
	}
	return classArg(m, class.Val, m.BuiltinClass("SplFileInfo"), " or null")
}

//php:method SplFileInfo public function getFileInfo(?string $class = null): ~SplFileInfo
func (e *entry) fileInfo(m *vm.VM, className vm.Opt[string]) (*value.Object, error) {
	class, err := e.infoClassArg(m, className)
	if err != nil {
		return nil, err
	}
	name, err := e.currentName(m)
	if err != nil {
		return nil, err
	}
	o, child, custom, err := e.spawn(m, class, "SplFileInfo")
	if custom {
		return construct(m, o, m.Str(name))
	} else if err == nil {
		child.name, child.path, child.named = name, e.directory(), true
	}
	return o, err
}

//php:method SplFileInfo public function getPathInfo(?string $class = null): ~?SplFileInfo
func (e *entry) pathInfo(m *vm.VM, className vm.Opt[string]) (*value.Object, error) {
	if className.Set {
		if class := m.LoadClass(className.Val); class == nil && m.Err() == nil {
			return nil, m.ArgError("TypeError", 1, "must be a valid class name or null, %s given", className.Val)
		} else if class != nil && !class.Extends(m.BuiltinClass("SplFileInfo")) {
			return nil, m.ArgError("TypeError", 1, "must be a class name derived from SplFileInfo, %s given", class.DisplayName())
		}
	}
	class, err := e.infoClassArg(m, className)
	name := files.Dirname(e.pathname())
	if err != nil || name == "" {
		return nil, err
	}
	o, child, custom, err := e.spawn(m, class, "SplFileInfo")
	if custom {
		return construct(m, o, m.Str(name))
	} else if err == nil {
		child.setName(name)
	}
	return o, err
}

//php:method SplFileInfo public function openFile(string $mode = "r", bool $useIncludePath = false, $context = null): ~SplFileObject
func (e *entry) openFile(m *vm.VM, mode string, usePath bool, context *value.Resource) (*value.Object, error) {
	name, err := e.currentName(m)
	if err != nil {
		return nil, err
	}
	o, child, custom, err := e.spawn(m, e.fileClass, "SplFileObject")
	if custom {
		return construct(m, o, m.Str(name), m.Str(mode))
	} else if err != nil {
		return nil, err
	}
	err = child.open(m, name, mode, usePath, context)
	child.path = e.directory()
	return finished(m, o, err)
}

//php:method SplFileInfo public function setFileClass(string $class = SplFileObject::class): ~void
func (e *entry) setFileClass(m *vm.VM, name string) error {
	class, err := classArg(m, name, m.BuiltinClass("SplFileObject"), "")
	if err == nil {
		e.fileClass = class
	}
	return err
}

//php:method SplFileInfo public function setInfoClass(string $class = SplFileInfo::class): ~void
func (e *entry) setInfoClass(m *vm.VM, name string) error {
	class, err := classArg(m, name, m.BuiltinClass("SplFileInfo"), "")
	if err == nil {
		e.infoClass = class
	}
	return err
}

//php:method SplFileInfo public function __debugInfo(): ~array
func (e *entry) debugInfo(m *vm.VM, this *value.Object) *value.Array {
	stored := m.StoredProperties(this).Value()
	info := m.Writable(&stored)
	private := func(class, name string, v value.Value) { m.SetStr(info, "\x00"+class+"\x00"+name, v) }
	if e.named || e.pathname() != "" {
		name, _ := e.filename(m)
		private("SplFileInfo", "pathName", m.Str(e.pathname()))
		private("SplFileInfo", "fileName", m.Str(name))
	} else {
		private("SplFileInfo", "pathName", value.False)
	}
	if e.dir != nil {
		pattern := value.False
		if e.matches() != nil {
			pattern = m.Str(e.path)
		}
		private("DirectoryIterator", "glob", pattern)
		private("RecursiveDirectoryIterator", "subPathName", m.Str(e.dir.subPath))
	}
	if r := e.lines; r != nil {
		private("SplFileObject", "openMode", m.Str(r.mode))
		private("SplFileObject", "delimiter", value.Char(r.csv.Separator).Value())
		private("SplFileObject", "enclosure", value.Char(r.csv.Enclosure).Value())
	}
	return info
}

//php:method SplFileInfo #[Deprecated(since: "8.2")] final public function _bad_state_ex(): void
func badState(m *vm.VM) error {
	return m.Throw("Error", "The parent constructor was not called: the object is in an invalid state")
}
