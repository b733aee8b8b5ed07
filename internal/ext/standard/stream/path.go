package stream

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/vm"
)

// Cwd is the script's working directory. Each VM has its own; see Loader.MovesProcess.
func Cwd(m *vm.VM) string {
	if cwd := requests.Get(m).cwd; cwd != "" {
		return cwd
	}
	return ExistingCwd(m)
}

// ExistingCwd is Cwd, or "" if that has been removed.
func ExistingCwd(m *vm.VM) (cwd string) {
	if r := requests.Get(m); r.cwd == "" || r.cwdIsReal {
		cwd, _ = syscall.Getwd()
	} else if system.Access(r.cwd, system.Exists) == nil {
		cwd = r.cwd
	}
	return cwd
}

// SetCwd makes a canonical path the script's working directory.
func SetCwd(m *vm.VM, dir string) {
	r := requests.Get(m)
	r.cwd, r.cwdIsReal = strings.Clone(dir), loaderOf(m).MovesProcess && syscall.Chdir(dir) == nil
	r.clearStats()
}

// Local gives the path under which the system finds what the script names.
func Local(m *vm.VM, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	if r := requests.Get(m); r.cwd != "" && !r.cwdIsReal {
		return r.cwd + "/" + path
	}
	return path
}

// Inspected is Local for a call that only looks. A URL with an unknown scheme names the
// file that opening it would.
func Inspected(m *vm.VM, path string) string {
	if strings.Contains(path, "://") {
		return Expand(m, path)
	}
	return Local(m, path)
}

func absolute(m *vm.VM, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return Cwd(m) + "/" + path
}

// Expand makes a path absolute and canonical as far as it exists.
func Expand(m *vm.VM, path string) string {
	path = absolute(m, path)
	if len(path) < system.MaxPath {
		if real, _, err := (resolver{lenient: true}).resolve(path, 0); err == nil {
			return real
		}
	}
	return filepath.Clean(path)
}

// Realpath gives the canonical path of something that exists.
func Realpath(m *vm.VM, path string) (string, error) { return realpath(m, path, nil) }

func realpath(m *vm.VM, path string, missing *string) (string, error) {
	if m.Engine.NoFiles {
		return "", syscall.EPERM
	}
	if path = absolute(m, path); len(path) >= system.MaxPath {
		return "", syscall.ENAMETOOLONG
	}
	r, cache := resolver{missing: missing}, &loaderOf(m).paths
	cache.once.Do(func() {
		cache.on, cache.ttl = m.INIInt("realpath_cache_size") != 0, m.INIInt("realpath_cache_ttl")
	})
	if cache.on && requests.Get(m).basedir == "" {
		r.cache, r.now = cache, time.Now().Unix()
	}
	real, _, err := r.resolve(path, 0)
	return real, err
}

// CachedPath is an entry of the realpath cache.
type CachedPath struct {
	Real    string
	IsDir   bool
	Expires int64
}

// pathCache is shared by the VMs of an engine.
type pathCache struct {
	once sync.Once // reads the settings, which no script can change
	on   bool
	ttl  int64

	entries sync.Map     // of CachedPath
	mu      sync.RWMutex // for changes, and for what follows
	puts    int
	passed  map[string]bool // the files, folders and links on the way to the entries
}

const maxCachedPaths = 1 << 15

func (c *pathCache) put(path, last string, e CachedPath) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.puts++; c.passed == nil || c.puts > maxCachedPaths {
		c.entries.Clear()
		c.passed, c.puts = map[string]bool{}, 0
	}
	c.entries.Store(strings.Clone(path), e)
	c.passed[last] = true
}

// CachedPaths copies the realpath cache.
func CachedPaths(m *vm.VM) map[string]CachedPath {
	paths := map[string]CachedPath{}
	for path, e := range loaderOf(m).paths.entries.Range {
		paths[path.(string)] = e.(CachedPath)
	}
	return paths
}

// ForgetPath drops a path from the realpath cache, or every path for "".
func ForgetPath(m *vm.VM, path string) {
	c := &loaderOf(m).paths
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries.Delete(path); path == "" {
		c.entries.Clear()
		c.passed = nil
	}
	loaderOf(m).scripts.epoch.Add(1)
}

// forgetRemoved empties the realpath cache after a path has been removed or replaced. All
// of a server's requests share the cache, so there only a path that it relies on does that.
func forgetRemoved(m *vm.VM, path string) {
	if l := loaderOf(m); l.LongLived {
		dir, name := filepath.Split(strings.TrimRight(absolute(m, path), "/"))
		dir, err := Realpath(m, dir)
		path = filepath.Join(dir, name)
		if f, ok := l.scripts.files.LoadAndDelete(path); ok {
			m.Engine.Removed(f.(*scriptFile).script)
			l.scripts.epoch.Add(1)
		}
		l.paths.mu.RLock()
		passed := l.paths.passed[path]
		l.paths.mu.RUnlock()
		if err == nil && !passed {
			return
		}
	}
	ForgetPath(m, "")
}

type resolver struct {
	cache   *pathCache
	now     int64
	missing *string // if not nil, it is told the place at which a path breaks off
	lenient bool    // what is missing is taken as written
}

const maxLinks = 40

// resolve follows the links in an absolute path, from its end, so that a cached
// directory saves the calls for all that is above it.
func (r resolver) resolve(path string, links int) (real string, isDir bool, err error) {
	dir, name := filepath.Split(path)
	if name == "" && len(dir) <= len(filepath.VolumeName(dir))+1 {
		return strings.Clone(path), true, nil
	}
	if r.cache != nil {
		found, _ := r.cache.entries.Load(path)
		if e, ok := found.(CachedPath); ok && e.Expires > r.now {
			return e.Real, e.IsDir, nil
		}
	}
	if len(dir) > len(filepath.VolumeName(dir))+1 {
		dir = dir[:len(dir)-1]
	}
	if dir, isDir, err = r.resolve(dir, links); err != nil {
		return "", false, err
	} else if !isDir && !r.lenient {
		return "", false, syscall.ENOTDIR
	}
	dots, last := name == "" || name == "." || name == "..", path
	if dots || len(path) != len(dir)+1+len(name) || !strings.HasPrefix(path, dir) {
		last = filepath.Join(dir, name)
	}
	if real, isDir = last, true; !dots {
		var st system.Stat
		if err = st.OfPath(last, true); err != nil && !r.lenient {
			if r.missing != nil {
				*r.missing = last
			}
			return "", false, err
		}
		last = strings.Clone(last)
		if real, isDir = last, st.Is(system.KindDir); st.Is(system.KindLink) {
			if real, isDir, err = r.follow(dir, last, links); err != nil {
				return "", false, err
			}
		}
	}
	if r.cache != nil {
		r.cache.put(path, last, CachedPath{real, isDir, r.now + r.cache.ttl})
	}
	return real, isDir, nil
}

func (r resolver) follow(dir, link string, links int) (string, bool, error) {
	target, err := system.Readlink(link)
	switch {
	case err != nil:
		return "", false, err
	case links >= maxLinks:
		return "", false, syscall.ELOOP
	case !filepath.IsAbs(target):
		target = dir + "/" + target
	}
	return r.resolve(target, links+1)
}

// Restricted reports whether Allowed refuses any path.
func Restricted(m *vm.VM) bool { return m.Engine.NoFiles || requests.Get(m).basedir != "" }

// Allowed applies the host's ban on files and open_basedir to a path, and warns if they forbid it.
func Allowed(m *vm.VM, path string) bool {
	basedir := requests.Get(m).basedir
	switch {
	case m.Engine.NoFiles:
		m.Warn("The host allows no access to files (%s)", path)
	case basedir == "":
		return true
	case len(path) >= system.MaxPath:
		m.Warn("File name is longer than the maximum allowed path length on this platform (%d): %s", system.MaxPath, path)
	case AllowedQuietly(m, path):
		return true
	default:
		m.Warn("open_basedir restriction in effect. File(%s) is not within the allowed path(s): (%s)", path, basedir)
	}
	return false
}

// AllowedQuietly is Allowed without the warning.
func AllowedQuietly(m *vm.VM, path string) bool {
	basedir := requests.Get(m).basedir
	if basedir == "" || m.Engine.NoFiles {
		return !m.Engine.NoFiles
	}
	const separator = string(filepath.Separator)
	path = Expand(m, path) + separator
	return slices.ContainsFunc(filepath.SplitList(basedir), func(dir string) bool {
		return dir != "" && strings.HasPrefix(path, strings.TrimSuffix(Expand(m, dir), separator)+separator)
	})
}

// applyBasedir lets a running script only tighten the restriction.
func applyBasedir(m *vm.VM, text string) bool {
	r := requests.Get(m)
	if m.Frame() != nil {
		dirs := filepath.SplitList(text)
		for i, dir := range dirs {
			if r.basedir != "" && (slices.Contains(strings.Split(dir, "/"), "..") || !AllowedQuietly(m, dir)) {
				return false
			}
			dirs[i] = Expand(m, dir)
		}
		if r.basedir != "" && text == "" {
			return false
		}
		text = strings.Join(dirs, string(filepath.ListSeparator))
	}
	r.basedir = text
	return true
}

// TempDir is sys_get_temp_dir.
func TempDir(m *vm.VM) string {
	r := requests.Get(m)
	if r.tempDir == "" { // as in PHP, the first answer lasts
		if r.tempDir = m.INI("sys_temp_dir"); r.tempDir == "" || r.tempDir == "/" {
			r.tempDir = os.TempDir()
		}
	}
	return strings.TrimSuffix(r.tempDir, "/")
}

// CreateTemp creates a file with a fresh name in a directory.
func CreateTemp(m *vm.VM, dir, prefix string) (system.FD, string, error) {
	if m.Engine.NoFiles {
		return system.NoFD, "", syscall.EPERM
	}
	dir, _, err := resolver{}.resolve(absolute(m, dir), 0)
	if err != nil {
		return system.NoFD, "", err
	}
	path := strings.TrimSuffix(dir, "/") + "/" + prefix + strings.ToLower(rand.Text()[:19])
	fd, err := system.Open(path, syscall.O_RDWR|syscall.O_CREAT|syscall.O_EXCL, 0o600)
	return fd, path, err
}
