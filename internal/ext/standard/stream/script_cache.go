package stream

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// scriptCache keeps the plain files that have been included. One stat shows that a file
// has not changed. A long-lived engine then goes without for opcache.revalidate_freq
// seconds, unless the system reports a change to any of the files.
type scriptCache struct {
	files     sync.Map // canonical path to *scriptFile
	shortcuts vm.Index[shortcut]
	misses    atomic.Int64
	watch
}

// watch counts the times that files have changed. Each step ends all that was learnt before.
type watch struct {
	epoch   atomic.Uint64
	watcher system.Watcher
}

type scriptFile struct {
	script   *vm.Script
	text     atomic.Pointer[string] // only if the host has asked for it
	version  fileVersion
	modified int64
	settled  bool // no change can leave the version as it is
	watched  bool
}

// shortcut is where an absolute path led at some moment.
type shortcut struct {
	script  *vm.Script
	watched bool
	sight
}

// sight is a moment at which the system was asked for changes.
type sight struct {
	epoch uint64
	at    time.Time
}

// fileVersion differs after any write, rename or change of rights, as those set ctime.
type fileVersion struct{ dev, ino, size, ctime, nanos int64 }

func versionOf(st *system.Stat) fileVersion {
	return fileVersion{st.Dev, st.Ino, st.Size, st.Ctime, st.CtimeNanos}
}

// settled reports whether a change after now must get another ctime. Until a tick of
// the file system's clock has passed, it may get the same.
func (v fileVersion) settled(now time.Time) bool {
	tick := 50 * time.Millisecond
	if v.nanos == 0 {
		tick = 3 * time.Second
	}
	return v.ino != 0 && now.Sub(time.Unix(v.ctime, v.nanos)) > tick
}

// validation holds the settings that say when a cached file is looked at again.
type validation struct {
	never    bool
	interval vm.Opt[time.Duration]
}

const defaultInterval = 2 * time.Second

func validationOf(setting func(name string) (text string, given bool)) (v validation) {
	if text, given := setting("opcache.validate_timestamps"); given {
		v.never = !vm.ParseBool(text)
	}
	if text, given := setting("opcache.revalidate_freq"); given {
		v.interval = vm.Opt[time.Duration]{Val: time.Duration(min(vm.ParseInt(text), 1<<31)) * time.Second, Set: true}
	}
	if text, given := setting("opcache.enable"); given && !vm.ParseBool(text) {
		return validation{interval: vm.Opt[time.Duration]{Set: true}}
	}
	return v
}

// trusts reports whether a file is taken as unchanged so long after a look at it. Unless
// the settings ask for it, that needs the system to report changes.
func (v *validation) trusts(watched bool, age time.Duration) bool {
	return v.never || (watched || v.interval.Set) && max(age, 0) < v.interval.Or(defaultInterval)
}

// outlook is how a request sees the cache. It is zero where every include makes a stat.
type outlook struct {
	validation
	sight
	absences   sight // zero until one is needed
	settingsAt int   // vm.SettingChanges, plus one
	current    bool  // the request has done nothing to a file since the sight
}

func (w *watch) look() sight {
	w.watcher.Poll(&w.epoch)
	return sight{w.epoch.Load(), time.Now()}
}

func (l *Loader) refresh(m *vm.VM, o *outlook) {
	withStats(m)
	if changes := m.SettingChanges() + 1; o.settingsAt != changes {
		o.validation, o.settingsAt = validationOf(m.GivenINI), changes
	}
	if !o.current || o.epoch != l.scripts.epoch.Load() {
		o.sight, o.absences, o.current = l.scripts.look(), sight{}, true
	}
}

// follows reports whether a shortcut, which may be nil, still holds.
func (o *outlook) follows(s *shortcut) bool {
	return s != nil && s.epoch == o.epoch && o.trusts(s.watched, o.at.Sub(s.at))
}

// readsFiles reports whether a path without a scheme means the file system's file.
func (r *request) readsFiles(m *vm.VM) bool {
	if r.protocols == nil {
		return !m.Engine.NoFiles
	}
	p := r.protocol(m, "file")
	return p != nil && p.Wrapper == (Plain{}) && !m.Engine.NoFiles
}

// recall gives the file that a name led to, if that need not be checked.
func (l *Loader) recall(m *vm.VM, name string, once bool) *vm.Script {
	if !l.LongLived {
		return nil
	}
	s, r := l.scripts.shortcuts.Find(name), requests.Get(m)
	if s != nil && !once && m.HasIncluded(s.script) { // the script may be waiting for a change
		r.outlook.current = false
	}
	if l.refresh(m, &r.outlook); !r.outlook.follows(s) || !r.readsFiles(m) {
		return nil
	}
	if r.basedir != "" && !AllowedQuietly(m, s.script.Path()) {
		return nil
	}
	return s.script
}

// revalidate gives the cached file at path, where name has led, if the script may include
// it and it has not changed.
func (l *Loader) revalidate(m *vm.VM, name, path string, once bool) *vm.Script {
	r := requests.Get(m)
	if !filepath.IsAbs(name) {
		if s := l.recall(m, path, once); s != nil {
			return s
		}
		name = path
	}
	if !r.readsFiles(m) || !AllowedQuietly(m, path) {
		return nil
	}
	return l.check(&r.outlook, name, path)
}

func (l *Loader) check(o *outlook, name, path string) *vm.Script {
	c := &l.scripts
	f := c.file(path)
	if f == nil {
		return nil
	}
	var st system.Stat
	if !o.never && (!f.settled || st.OfPath(path, false) != nil || versionOf(&st) != f.version) {
		return nil
	}
	if l.LongLived && o.trusts(f.watched, 0) {
		c.shortcuts.Set(name, shortcut{f.script, f.watched, o.sight}, maxCachedPaths)
	}
	return f.script
}

func (c *scriptCache) file(path string) *scriptFile {
	if f, ok := c.files.Load(path); ok {
		return f.(*scriptFile)
	}
	return nil
}

// keep caches the text of a file, whose status was read before it, at the time given.
func (l *Loader) keep(e *vm.Engine, path, text string, st *system.Stat, at time.Time) *scriptFile {
	c := &l.scripts
	c.misses.Add(1)
	f := &scriptFile{version: versionOf(st), modified: st.Mtime}
	f.settled = f.version.settled(at) && int64(len(text)) == st.Size
	old := c.file(path)
	if f.script = e.NewScript(path, text); old != nil && old.script.SameText(f.script) {
		f.script = old.script
	} else {
		e.CountHits(f.script)
	}
	f.watched = l.LongLived && c.watcher.Add(path) == nil
	if c.files.Store(f.script.Path(), f); old != nil && old.version != f.version {
		c.epoch.Add(1) // other names may still lead to the old version
	}
	return f
}

// Source reads a script for the host, whatever the script itself may open.
func (l *Loader) Source(e *vm.Engine, path string) (string, error) {
	var o outlook
	if l.LongLived {
		o.sight, o.validation = l.scripts.look(), validationOf(e.GivenINI)
	}
	var script *vm.Script
	if s := l.scripts.shortcuts.Find(path); o.follows(s) {
		script = s.script
	} else {
		script = l.check(&o, path, path)
	}
	if f := l.scripts.file(path); f != nil && f.script == script && f.text.Load() != nil {
		script.Hit(nil)
		return *f.text.Load(), nil
	}
	var st system.Stat
	now, found := time.Now(), st.OfPath(path, false) == nil
	data, err := os.ReadFile(path)
	text := value.ViewBytes(data)
	if err == nil && found {
		l.keep(e, path, text, &st, now).text.Store(&text)
	}
	return text, err
}
