package zip

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/ext/pcre"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

func newEntry(s *source, mode uint32, mtime time.Time) entry {
	return entry{source: s, mtime: mtime.Unix(), system: unixSystem, attributes: mode << 16, method: defaultMethod}
}

func textEntry(text string, mode uint32) entry {
	return newEntry(&source{int64(len(text)), func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }}, mode, time.Now())
}

// fileEntry stands for part of a file, which is read when the archive is closed.
func fileEntry(m *vm.VM, path string, start, length, flags int64) (e entry, ok bool) {
	if !stream.Allowed(m, path) {
		return e, false
	}
	path = strings.Clone(stream.Expand(m, path))
	info, err := os.Stat(path)
	if !stream.Succeeded(m, err) || start < 0 || start > info.Size() {
		return e, false
	}
	if length <= 0 || length > info.Size()-start {
		length = info.Size() - start
	}
	open := func() (*os.File, error) { return os.Open(path) }
	var early *os.File
	if flags&openNow != 0 {
		early, _ = open()
	}
	s := &source{length, func() (io.ReadCloser, error) {
		if early != nil {
			return io.NopCloser(io.NewSectionReader(early, start, length)), nil
		}
		f, err := open()
		if err != nil {
			return nil, errors.Join(errOpen, err)
		}
		return struct {
			io.Reader
			io.Closer
		}{io.NewSectionReader(f, start, length), f}, nil
	}}
	return newEntry(s, system.KindRegular|uint32(info.Mode().Perm()), info.ModTime()), true
}

func (a opened) add(name string, e entry, flags int64) bool {
	i, exists := a.byName[name]
	switch a.added = 0; {
	case !a.writable():
		return false
	case exists && flags&replaceEntry == 0:
		return a.succeeded(errExists)
	case exists:
		a.entries[i].replace(e)
	default:
		i, e.name = len(a.entries), strings.Clone(name)
		a.entries, a.byName[e.name] = append(a.entries, e), i
	}
	a.added, a.err = i+1, nil
	return true
}

func (e *entry) replace(with entry) {
	e.source, e.mtime, e.method = with.source, with.mtime, with.method
	if !e.rekeyed {
		e.encryption = 0
	}
}

//php:method ZipArchive public function addEmptyDir(string $dirname, int $flags = 0): ~bool
func (z *object) addDir(m *vm.VM, name string, flags int64) (bool, error) {
	return with(m, z, func(a opened) bool {
		return name != "" && a.add(strings.TrimSuffix(name, "/")+"/", textEntry("", system.KindDir|0o777), flags)
	})
}

//php:method ZipArchive public function addFromString(string $name, string $content, int $flags = ZipArchive::FL_OVERWRITE): ~bool
func (z *object) addString(m *vm.VM, name, content string, flags int64) (bool, error) {
	m.Reserve(len(content))
	return with(m, z, func(a opened) bool {
		return a.add(name, textEntry(strings.Clone(content), system.KindRegular|0o666), flags)
	})
}

//php:method ZipArchive public function addFile(string $filepath, string $entryname = "", int $start = 0, int $length = ZipArchive::LENGTH_TO_END, int $flags = ZipArchive::FL_OVERWRITE): ~bool
func (z *object) addFile(m *vm.VM, path vm.Path, name string, start, length, flags int64) (bool, error) {
	if path == "" {
		return false, m.ValueError(1, "must not be empty")
	}
	return with(m, z, func(a opened) bool {
		e, ok := fileEntry(m, path, start, length, flags)
		return ok && a.add(cmp.Or(name, path), e, flags)
	})
}

//php:method ZipArchive public function replaceFile(string $filepath, int $index, int $start = 0, int $length = ZipArchive::LENGTH_TO_END, int $flags = 0): ~bool
func (z *object) replaceFile(m *vm.VM, path vm.Path, index, start, length, flags int64) (value.Value, error) {
	if path == "" {
		return value.Undef, m.ValueError(1, "must not be empty")
	} else if index < 0 {
		return value.Undef, m.ValueError(2, "must be greater than or equal to 0")
	}
	with, ok := fileEntry(m, path, start, length, flags)
	if !ok {
		return value.False, nil
	}
	return z.change(m, value.Int(index), func(_ opened, e *entry, _ int) error {
		e.replace(with)
		return nil
	})
}

// addAll adds files as the options of addGlob say, and lists them.
func (a opened) addAll(paths []string, options *value.Array) *value.Array {
	m := a.m
	option := func(name string, fallback value.Value) value.Value {
		if v := options.GetStr(name); !v.IsUndef() {
			return v
		}
		return fallback
	}
	prefix, unwanted := m.GoString(option("add_path", value.Null)), m.GoString(option("remove_path", value.Null))
	flags, list := m.ToInt(option("flags", value.Int(replaceEntry))), m.NewArray(len(paths))
	for _, path := range paths {
		name := path
		if m.ToBool(option("remove_all_path", value.False)) {
			name = filepath.Base(path)
		} else if rest, ok := strings.CutPrefix(path, unwanted); ok && unwanted != "" && rest != "" {
			name = strings.TrimPrefix(rest, "/")
		}
		e, ok := fileEntry(m, path, 0, 0, flags)
		e.method, e.encryption = m.ToInt(option("comp_method", value.Int(defaultMethod))), m.ToInt(option("enc_method", value.Null))
		e.password, e.rekeyed = m.GoString(option("enc_password", value.Null)), e.encryption != 0
		if !ok || !canCompress(e.method, true) || !knownEncryption(e.encryption) || !a.add(prefix+name, e, flags) {
			m.ReleaseArray(list)
			return nil
		}
		m.Append(list, m.Str(path))
	}
	return list
}

//php:method ZipArchive public function addGlob(string $pattern, int $flags = 0, array $options = []): ~array|false
func (z *object) addGlob(m *vm.VM, pattern vm.Path, flags int64, options *value.Array) (*value.Array, error) {
	if pattern == "" {
		return nil, m.ValueError(1, "must not be empty")
	}
	return with(m, z, func(a opened) *value.Array {
		paths, _ := stream.Glob(m, pattern, int(flags))
		return a.addAll(paths, options)
	})
}

//php:method ZipArchive public function addPattern(string $pattern, string $path = ".", array $options = []): ~array|false
func (z *object) addPattern(m *vm.VM, pattern *value.String, dir vm.Path, options *value.Array) (*value.Array, error) {
	if pattern.Len() == 0 {
		return nil, m.ValueError(1, "must not be empty")
	}
	return with(m, z, func(a opened) *value.Array {
		if dir = stream.Expand(m, dir); !stream.Allowed(m, dir) {
			return nil
		}
		var paths []string
		children, _ := os.ReadDir(dir)
		for _, child := range children {
			name := m.NewString(child.Name())
			found, _ := pcre.Match(m, pattern, name, nil, 0, 0)
			if m.ReleaseString(name); !found.IsInt() {
				return nil
			} else if found.Int() > 0 && !child.IsDir() {
				paths = append(paths, filepath.Join(dir, child.Name()))
			}
		}
		return a.addAll(paths, options)
	})
}
