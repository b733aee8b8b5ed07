package stream

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// sourceCache lets include see by one stat that a file has not changed.
type sourceCache struct{ byPath sync.Map }

type cachedSource struct {
	version fileVersion
	text    string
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

// find gives the text of an unchanged file that the script may include.
func (c *sourceCache) find(m *vm.VM, name string) (path, text string, ok bool) {
	if !filepath.IsAbs(name) {
		return "", "", false
	}
	path = ResolvePath(m, name)
	entry, ok := c.byPath.Load(path)
	if !ok || !AllowedQuietly(m, path) {
		return "", "", false
	}
	var st system.Stat
	w, _ := Locate(m, path, ForInclude)
	source := entry.(*cachedSource)
	return path, source.text, w == (Plain{}) && (Plain{}).StatPath(m, path, 0, nil, &st) && versionOf(&st) == source.version
}

// read reads a script, and keeps its text if it is a plain file.
func (c *sourceCache) read(s *Stream, path string) (text string, ok bool) {
	var st system.Stat
	now := time.Now()
	_, isFile := s.Driver.(*File)
	keep := isFile && s.Wrapper == (Plain{}) && s.Stat(&st) && versionOf(&st).settled(now)
	if text, ok = s.readSource(); ok && keep && int64(len(text)) == st.Size {
		c.byPath.Store(strings.Clone(path), &cachedSource{versionOf(&st), text})
	}
	return text, ok
}

// Source reads a script for the host, whatever the script itself may open.
func (l *Loader) Source(path string) (string, error) {
	var st system.Stat
	now, found := time.Now(), st.OfPath(path, false) == nil
	if entry, ok := l.sources.byPath.Load(path); ok && found && entry.(*cachedSource).version == versionOf(&st) {
		return entry.(*cachedSource).text, nil
	}
	data, err := os.ReadFile(path)
	text := value.ViewBytes(data)
	if err == nil && versionOf(&st).settled(now) && int64(len(text)) == st.Size {
		l.sources.byPath.Store(strings.Clone(path), &cachedSource{versionOf(&st), text})
	}
	return text, err
}
