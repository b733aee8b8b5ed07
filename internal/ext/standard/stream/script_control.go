package stream

import (
	"cmp"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/vm"
)

// This file is the script cache as OPcache's functions see it.

// CachedScript describes a file in the cache.
type CachedScript struct {
	Path                 string
	Hits, Size, Modified int64
}

// CachedScripts lists the cache in no order, and counts the times that a file had to be read.
func CachedScripts(m *vm.VM) (scripts []CachedScript, misses int64) {
	c := &loaderOf(m).scripts
	for _, entry := range c.files.Range {
		f := entry.(*scriptFile)
		scripts = append(scripts, CachedScript{f.script.Path(), f.script.Hits(m), f.version.size, f.modified})
	}
	return scripts, c.misses.Load()
}

// IsScriptCached reports whether include would not have to read the file.
func IsScriptCached(m *vm.VM, name string) bool {
	f := loaderOf(m).scripts.file(ResolvePath(m, name))
	return f != nil && (loaderOf(m).LongLived && validationOf(m.GivenINI).never || f.unchanged())
}

func (f *scriptFile) unchanged() bool {
	var st system.Stat
	return st.OfPath(f.script.Path(), false) == nil && versionOf(&st) == f.version
}

// InvalidateScript makes the next include read a file again, if it has changed or with
// force. It reports whether the file exists or was cached.
func InvalidateScript(m *vm.VM, name string, force bool) bool {
	c, path := &loaderOf(m).scripts, ResolvePath(m, name)
	f := c.file(cmp.Or(path, Expand(m, name)))
	if f != nil && (force || !f.settled || !f.unchanged()) {
		c.files.Delete(f.script.Path())
		c.epoch.Add(1)
	}
	return f != nil || path != ""
}

// ResetScripts makes include resolve and read every file again. Text that has not changed keeps its code.
func ResetScripts(m *vm.VM) {
	c := &loaderOf(m).scripts
	c.files.Clear()
	c.misses.Store(0)
	ForgetPath(m, "")
}

// CompileScript caches and compiles a file without running it. It warns or throws if it cannot.
func CompileScript(m *vm.VM, name string) bool {
	s, text, _ := loaderOf(m).Load(m, name, false)
	return s != nil && m.Compile(s, text)
}
