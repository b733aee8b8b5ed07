package file

import (
	"cmp"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
	"github.com/tusker-php/tusker/internal/wildcard"
)

//php:const int
const (
	PATHINFO_DIRNAME   = 1
	PATHINFO_BASENAME  = 2
	PATHINFO_EXTENSION = 4
	PATHINFO_FILENAME  = 8
	PATHINFO_ALL       = 15

	FNM_NOESCAPE = wildcard.NoEscape
	FNM_PATHNAME = wildcard.Pathname
	FNM_PERIOD   = wildcard.Period
	FNM_CASEFOLD = wildcard.CaseFold
)

//php:const string
const (
	DIRECTORY_SEPARATOR = string(filepath.Separator)
	PATH_SEPARATOR      = string(filepath.ListSeparator)
)

// trimEnd drops the bytes at the end of a path that are separators, or that are not.
func trimEnd(path string, separators bool) string {
	for path != "" && os.IsPathSeparator(path[len(path)-1]) == separators {
		path = path[:len(path)-1]
	}
	return path
}

// Basename is basename.
//
//php:func basename(string $path, string $suffix = ""): string
//php:pure
func Basename(path, suffix string) string {
	path = trimEnd(path, true)
	name := path[len(trimEnd(path, false)):]
	if name == suffix {
		return name
	}
	return strings.TrimSuffix(name, suffix)
}

// Dirname is dirname.
func Dirname(path string) string {
	rest := trimEnd(path, true)
	if rest != "" {
		if rest = trimEnd(rest, false); rest == "" {
			return "."
		}
	}
	return cmp.Or(trimEnd(rest, true), path[:min(len(path), 1)])
}

//php:func dirname(string $path, int $levels = 1): string
//php:pure
func dirname(m *vm.VM, path string, levels int64) (string, error) {
	if levels < 1 {
		return "", m.ValueError(2, "must be greater than or equal to 1")
	}
	for previous := ""; levels > 0 && path != previous; levels-- {
		previous, path = path, Dirname(path)
	}
	return path, nil
}

//php:func pathinfo(string $path, int $flags = PATHINFO_ALL): array|string
//php:pure
func pathinfo(m *vm.VM, path string, flags int64) value.Value {
	base := Basename(path, "")
	name, dot := base, strings.LastIndexByte(base, '.')
	if dot >= 0 {
		name = base[:dot]
	}
	parts := [...]struct {
		key, text string
		present   bool
	}{{"dirname", Dirname(path), path != "" && path[0] != 0}, {"basename", base, true}, {"extension", base[dot+1:], dot >= 0}, {"filename", name, true}}
	if flags != PATHINFO_ALL {
		for i, part := range parts {
			if part.present && flags&(1<<i) != 0 {
				return m.Str(part.text)
			}
		}
		return value.EmptyString().Value()
	}
	info := m.NewMap(len(parts))
	for _, part := range parts {
		if part.present {
			m.SetStr(info, part.key, m.Str(part.text))
		}
	}
	return info.Value()
}

// Realpath is realpath.
//
//php:func realpath(string $path): string|false
func Realpath(m *vm.VM, path vm.Path) *value.String {
	real, err := stream.Realpath(m, path)
	if err != nil || !stream.Allowed(m, real) {
		return nil
	}
	return m.NewString(real)
}

//php:func realpath_cache_get(): array
func realpathCacheGet(m *vm.VM) *value.Array {
	paths := stream.CachedPaths(m)
	list := m.NewMap(len(paths))
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		entry := m.NewMap(4)
		m.SetStr(entry, "key", value.Int(crc32.ChecksumIEEE([]byte(path))))
		m.SetStr(entry, "is_dir", value.Bool(paths[path].IsDir))
		m.SetStr(entry, "realpath", m.Str(paths[path].Real))
		m.SetStr(entry, "expires", value.Int(paths[path].Expires))
		m.SetStr(list, path, entry.Value())
	}
	return list
}

//php:func realpath_cache_size(): int
func realpathCacheSize(m *vm.VM) (size int) {
	const overhead = 48
	for path, entry := range stream.CachedPaths(m) {
		size += overhead + len(path) + len(entry.Real)
	}
	return size
}

//php:func fnmatch(string $pattern, string $filename, int $flags = 0): bool
//php:pure
func fnmatch(m *vm.VM, pattern, name vm.Path, flags int64) bool {
	return fits(m, "Filename", name) && fits(m, "Pattern", pattern) && wildcard.Match(pattern, name, int(flags))
}

func fits(m *vm.VM, what, path string) bool {
	if len(path) >= system.MaxPath {
		m.Warn("%s exceeds the maximum allowed length of %d characters", what, system.MaxPath)
	}
	return len(path) < system.MaxPath
}
