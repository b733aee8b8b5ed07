package phar

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/archive"
	"github.com/tusker-php/tusker/internal/ext/phar/pharfile"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class Phar extends RecursiveDirectoryIterator implements Countable, ArrayAccess
//php:member public const int BZ2 = 8192
//php:member public const int GZ = 4096
//php:member public const int NONE = 0
//php:member public const int PHAR = 1
//php:member public const int TAR = 2
//php:member public const int ZIP = 3
//php:member public const int COMPRESSED = 61440
//php:member public const int PHP = 0
//php:member public const int PHPS = 1
//php:member public const int MD5 = 1
//php:member public const int OPENSSL = 16
//php:member public const int OPENSSL_SHA256 = 17
//php:member public const int OPENSSL_SHA512 = 18
//php:member public const int SHA1 = 2
//php:member public const int SHA256 = 3
//php:member public const int SHA512 = 4

//php:class class PharData extends RecursiveDirectoryIterator implements Countable, ArrayAccess

// The objects have only the state of their SPL parents, whose path is a phar:// URL.

func callParent(m *vm.VM, this *value.Object, class, method string, args ...value.Value) (value.Value, error) {
	defer m.ReleaseAll(args)
	return m.CallMethod(this, m.BuiltinClass(class).Method(method), args...)
}

func parentText(m *vm.VM, this *value.Object, method string) string {
	v, _ := callParent(m, this, "SplFileInfo", method)
	defer m.Release(v)
	return m.GoString(v)
}

func archiveOf(m *vm.VM, this *value.Object) (*phar, error) {
	p, _, err := split(m, parentText(m, this, "getPath"), false)
	if err != nil {
		return nil, m.Throw("BadMethodCallException", "Cannot call method on an uninitialized Phar object")
	}
	return p, nil
}

// ask runs the body of a method that changes nothing.
func ask[T any](m *vm.VM, this *value.Object, body func(*phar) T) (result T, err error) {
	p, err := archiveOf(m, this)
	if err != nil {
		return result, err
	}
	return body(p), m.Err()
}

// asException turns an error into an exception of a class, unless one is pending.
func asException(m *vm.VM, class string, err error) error {
	if err == nil || m.Err() != nil {
		return m.Err()
	}
	return m.Throw(class, "%v", err)
}

func (p *phar) change(m *vm.VM, body func(*phar) error) error {
	if !p.writable(m) {
		return m.Throw("UnexpectedValueException", "Write operations disabled by the php.ini setting phar.readonly")
	} else if err := asException(m, "BadMethodCallException", body(p)); err != nil {
		return err
	}
	return asException(m, "PharException", p.save(m))
}

// change runs the body of a method and saves the archive.
func change(m *vm.VM, this *value.Object, body func(*phar) error) error {
	p, err := archiveOf(m, this)
	if err != nil {
		return err
	}
	return p.change(m, body)
}

func construct(m *vm.VM, this *value.Object, path string, flags int64, alias string, format int64, executable bool) error {
	p, dir, err := split(m, path, false)
	if err != nil {
		p, err = loadOrCreate(m, strings.TrimPrefix(path, scheme), executable, pharfile.Format(min(max(format, 0), int64(pharfile.Zip))))
	}
	switch {
	case err != nil:
	case executable && p.isData():
		err = stream.Reason("Phar class can only be used for executable tar and zip archives")
	case !executable && p.Format == pharfile.Phar:
		err = stream.Reason("PharData class can only be used for non-executable tar and zip archives")
	case executable:
		if err = registryKey.Get(m).name(p, alias); alias != "" && p.Info == nil {
			p.Alias = p.mappedAs
		}
	}
	if err = asException(m, "UnexpectedValueException", err); err == nil {
		_, err = callParent(m, this, "RecursiveDirectoryIterator", "__construct", m.Str(p.url(dir)), value.Int(flags))
	}
	if err == nil {
		_, err = callParent(m, this, "SplFileInfo", "setInfoClass", value.Literal("PharFileInfo"))
	}
	return err
}

//php:method Phar public function __construct(string $filename, int $flags = FilesystemIterator::SKIP_DOTS | FilesystemIterator::UNIX_PATHS, ?string $alias = null)
func constructPhar(m *vm.VM, this *value.Object, path vm.Path, flags int64, alias vm.Opt[string]) error {
	return construct(m, this, path, flags, alias.Val, 0, true)
}

//php:method PharData public function __construct(string $filename, int $flags = FilesystemIterator::SKIP_DOTS | FilesystemIterator::UNIX_PATHS, ?string $alias = null, int $format = 0)
func constructData(m *vm.VM, this *value.Object, path vm.Path, flags int64, _ vm.Opt[string], format int64) error {
	return construct(m, this, path, flags, "", format, false)
}

// destruct is there for subclasses to call. Archives stay open until the request ends.
//
//php:method Phar public function __destruct()
//php:method PharData public function __destruct()
//php:method PharFileInfo public function __destruct()
func destruct() {}

//php:method Phar public function count(int $mode = COUNT_NORMAL): ~int
//php:method PharData public function count(int $mode = COUNT_NORMAL): ~int
func count(m *vm.VM, this *value.Object, _ int64) (int, error) { return ask(m, this, (*phar).Len) }

//php:method Phar public function getPath(): ~string
//php:method PharData public function getPath(): ~string
func getPath(m *vm.VM, this *value.Object) (string, error) {
	return ask(m, this, func(p *phar) string { return p.Path })
}

//php:method Phar public function getAlias(): ~?string
//php:method PharData public function getAlias(): ~?string
func getAlias(m *vm.VM, this *value.Object) (*value.String, error) {
	return ask(m, this, func(p *phar) *value.String {
		if p.mappedAs == "" {
			return nil
		}
		return m.NewString(p.mappedAs)
	})
}

//php:method Phar public function getModified(): ~bool
//php:method PharData public function getModified(): ~bool
func getModified(m *vm.VM, this *value.Object) (bool, error) {
	return ask(m, this, func(p *phar) bool { return p.modified })
}

//php:method Phar public function getSignature(): ~array|false
//php:method PharData public function getSignature(): ~array|false
func getSignature(m *vm.VM, this *value.Object) (*value.Array, error) {
	return ask(m, this, func(p *phar) *value.Array {
		if p.Signature.Sum == "" {
			return nil
		}
		result := m.NewMap(2)
		m.SetStr(result, "hash", m.Str(fmt.Sprintf("%X", p.Signature.Sum)))
		m.SetStr(result, "hash_type", m.Str(p.Signature.Name()))
		return result
	})
}

//php:method Phar public function getStub(): ~string
//php:method PharData public function getStub(): ~string
func getStub(m *vm.VM, this *value.Object) (string, error) {
	return ask(m, this, func(p *phar) string { return p.Stub })
}

//php:method Phar public function getVersion(): ~string
//php:method PharData public function getVersion(): ~string
func getVersion(m *vm.VM, this *value.Object) (string, error) {
	return ask(m, this, func(p *phar) string {
		if p.Info == nil || slices.ContainsFunc(slices.Collect(p.All()), func(e *pharfile.Entry) bool { return e.IsDir }) {
			return apiVersion()
		}
		return "1.1.0"
	})
}

// decodeMetadata is the only place where an archive's metadata is unserialized.
func decodeMetadata(m *vm.VM, text string, options *value.Array) value.Value {
	if text == "" {
		return value.Null
	}
	data := m.Str(text)
	defer m.Release(data)
	v, _ := m.CallValue(value.Literal("unserialize"), data, options.Value())
	return v
}

func encodeMetadata(m *vm.VM, v value.Value, into *string) error {
	text, err := m.CallValue(value.Literal("serialize"), v)
	if err == nil {
		*into = m.GoString(text)
		m.Release(text)
	}
	return err
}

//php:method Phar public function getMetadata(array $unserializeOptions = []): ~mixed
//php:method PharData public function getMetadata(array $unserializeOptions = []): ~mixed
func getMetadata(m *vm.VM, this *value.Object, options *value.Array) (value.Value, error) {
	return ask(m, this, func(p *phar) value.Value { return decodeMetadata(m, p.Metadata, options) })
}

//php:method Phar public function hasMetadata(): ~bool
//php:method PharData public function hasMetadata(): ~bool
func hasMetadata(m *vm.VM, this *value.Object) (bool, error) {
	return ask(m, this, func(p *phar) bool { return p.Metadata != "" })
}

//php:method Phar public function isBuffering(): ~bool
//php:method PharData public function isBuffering(): ~bool
func isBuffering(m *vm.VM, this *value.Object) (bool, error) {
	return ask(m, this, func(p *phar) bool { return p.buffering })
}

//php:method Phar public function isCompressed(): ~int|false
//php:method PharData public function isCompressed(): ~int|false
func isCompressed(m *vm.VM, this *value.Object) (value.Value, error) {
	return ask(m, this, func(p *phar) value.Value {
		if p.Compression == pharfile.None {
			return value.False
		}
		return value.Int(p.Compression)
	})
}

//php:method Phar public function isFileFormat(int $format): ~bool
//php:method PharData public function isFileFormat(int $format): ~bool
func isFileFormat(m *vm.VM, this *value.Object, format int64) (bool, error) {
	if format < int64(pharfile.Phar) || format > int64(pharfile.Zip) {
		return false, m.Throw("PharException", "Unknown file format specified")
	}
	return ask(m, this, func(p *phar) bool { return int64(p.Format) == format })
}

//php:method Phar public function isWritable(): ~bool
//php:method PharData public function isWritable(): ~bool
func isWritable(m *vm.VM, this *value.Object) (bool, error) {
	return ask(m, this, func(p *phar) bool { return p.writable(m) && (p.Info == nil || p.Info.Mode()&0o222 != 0) })
}

//php:method Phar public function offsetExists($localName): ~bool
//php:method PharData public function offsetExists($localName): ~bool
func offsetExists(m *vm.VM, this *value.Object, key value.Value) (bool, error) {
	name := archive.Clean(m.GoString(key))
	return ask(m, this, func(p *phar) bool { return p.Find(name) != nil || name != "" && p.IsDir(name) })
}

//php:method Phar public function offsetGet($localName): ~SplFileInfo
//php:method PharData public function offsetGet($localName): ~SplFileInfo
func offsetGet(m *vm.VM, this *value.Object, key value.Value) (*value.Object, error) {
	if exists, err := offsetExists(m, this, key); err != nil {
		return nil, err
	} else if !exists {
		return nil, m.Throw("BadMethodCallException", "Entry %s does not exist", m.GoString(key))
	}
	return ask(m, this, func(p *phar) *value.Object {
		url := m.Str(p.url(archive.Clean(m.GoString(key))))
		defer m.Release(url)
		info, _ := m.Construct(m.BuiltinClass("PharFileInfo"), nil, url)
		return info
	})
}

// chosen gives the members that extractTo's argument names.
func (p *phar) chosen(names value.Value) ([]*pharfile.Entry, error) {
	if names.IsNull() {
		return slices.Collect(p.All()), nil
	}
	wanted := []value.Value{names}
	if names.IsArray() {
		wanted = slices.Collect(names.Arr().Values())
	}
	var list []*pharfile.Entry
	for _, name := range wanted {
		if name = name.Deref(); !name.IsString() {
			return nil, stream.Reason("Invalid argument, array of filenames to extract contains non-string value")
		}
		found := p.under(archive.Clean(name.View()))
		if list = append(list, found...); len(found) == 0 {
			return nil, fmt.Errorf(`phar error: attempted to extract non-existent file or directory "%s" from phar "%s"`, name.View(), p.Path)
		}
	}
	return list, nil
}

func extract(folder archive.Folder, e *pharfile.Entry, overwrite bool) error {
	if e.IsDir {
		return folder.AddDir(e.Name)
	} else if _, err := folder.Lstat(e.Name); err == nil && !overwrite {
		return stream.Reason("path already exists")
	} else if err := folder.AddFile(e.Name, e.Open()); err != nil {
		return err
	}
	return folder.Chmod(e.Name, fs.FileMode(e.Mode))
}

//php:method Phar public function extractTo(string $directory, array|string|null $files = null, bool $overwrite = false): ~bool
//php:method PharData public function extractTo(string $directory, array|string|null $files = null, bool $overwrite = false): ~bool
func extractTo(m *vm.VM, this *value.Object, dir vm.Path, names value.Value, overwrite bool) (bool, error) {
	p, err := archiveOf(m, this)
	if err != nil {
		return false, err
	} else if dir == "" {
		return false, m.Throw("InvalidArgumentException", "Invalid argument, extraction path must be non-zero length")
	}
	list, err := p.chosen(names)
	if err != nil || !stream.Allowed(m, dir) {
		return false, asException(m, "PharException", err)
	}
	folder, err := archive.OpenFolder(stream.Local(m, dir))
	if err != nil {
		return false, m.Throw("RuntimeException", `Unable to create path "%s" for extraction`, dir)
	}
	defer folder.Close()
	stream.ClearStatCache(m)
	for _, e := range list {
		if err := extract(folder, e, overwrite); err != nil {
			return false, m.Throw("PharException", `Extraction from phar "%s" failed: Cannot extract "%s" to "%s/%[2]s", %[4]s`, p.Path, e.Name, dir, system.Message(err))
		}
	}
	return true, nil
}
