package stream

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Loader is the stream layer of an engine: what include reads through, and the
// wrappers and filters that other extensions add.
type Loader struct {
	Protocols []Protocol
	Filters   []FilterFactory
	// Script, if set, gives the code to run for a file that may be an archive.
	Script func(m *vm.VM, path, source string) string
	// Redirect, if set, gives what a path that is read means to code inside an archive.
	Redirect func(m *vm.VM, path string, including bool) string

	// LongLived lets include take a file as unchanged without looking, as OPcache does.
	LongLived bool
	// MovesProcess makes the working directory of its one VM that of the process, which
	// spares the system a long path at each call.
	MovesProcess bool

	paths    pathCache
	scripts  scriptCache
	absences absences
}

func loaderOf(m *vm.VM) *Loader { return m.Engine.Loader.(*Loader) }

// Resolve implements vm.Loader.
func (*Loader) Resolve(m *vm.VM, name string) string { return ResolvePath(m, name) }

// Load implements vm.Loader.
func (l *Loader) Load(m *vm.VM, name string, once bool) (s *vm.Script, text string, included bool) {
	var resolved vm.Opt[string]
	if s = l.recall(m, name, once); s == nil {
		path := ResolvePath(m, name)
		if m.Err() != nil {
			return nil, "", false
		}
		if once && !l.LongLived && m.HasIncludedPath(path) {
			return nil, "", true
		}
		s, resolved = l.revalidate(m, name, path, once), vm.Opt[string]{Val: path, Set: !once}
	}
	switch {
	case once && (s == nil && m.HasIncludedPath(resolved.Val) || s != nil && m.HasIncluded(s)):
		return nil, "", true
	case s == nil || !m.HasCode(s):
		s, text = l.open(m, name, resolved)
		return s, text, false
	}
	// What opening and reading would leave behind.
	DefaultContext(m)
	m.SkipResourceID()
	requests.Get(m).dropStats()
	if s.Hit(m); l.LongLived {
		vm.Anticipate(m, s, &l.scripts.shortcuts, name)
	}
	return s, "", false
}

// Close implements vm.Loader.
func (l *Loader) Close() {
	l.scripts.watcher.Close()
	l.absences.watcher.Close()
}

// open reads a script, and keeps it if it is a plain file.
func (l *Loader) open(m *vm.VM, name string, resolved vm.Opt[string]) (*vm.Script, string) {
	s, path := openSource(m, name, resolved)
	if s == nil {
		return nil, ""
	}
	defer s.Release()
	var st system.Stat
	now := time.Now()
	_, isFile := s.Driver.(*File)
	plain := isFile && s.Wrapper == (Plain{}) && s.Stat(&st)
	text, ok := s.readSource()
	if !ok {
		return nil, ""
	}
	source := text
	if l.Script != nil {
		source = l.Script(m, path, text)
	}
	if plain && source == text {
		return l.keep(m.Engine, path, text, &st, now).script, text
	}
	return m.Engine.NewScript(path, source), source
}

func openSource(m *vm.VM, name string, resolved vm.Opt[string]) (s *Stream, path string) {
	if strings.IndexByte(name, 0) >= 0 {
		m.Warn("Filename cannot contain null bytes")
		return nil, ""
	}
	r := Opening{Path: name, Mode: "rb", Options: UsePath | ReportErrors | ForInclude | forEngine, Context: DefaultContext(m), resolved: resolved}
	s = r.Open(m)
	return s, cmp.Or(r.Opened, name)
}

// ReadSource reads the file that include would, and warns if it cannot.
func ReadSource(m *vm.VM, name string) (string, bool) {
	s, _ := openSource(m, name, vm.Opt[string]{})
	if s == nil {
		return "", false
	}
	defer s.Release()
	return s.readSource()
}

// Redirected applies Loader.Redirect.
func Redirected(m *vm.VM, path string, including bool) string {
	if redirect := loaderOf(m).Redirect; redirect != nil {
		return redirect(m, path, including)
	}
	return path
}

func (s *Stream) readSource() (string, bool) {
	var st system.Stat
	switch d := s.Driver.(type) {
	case *File:
		st.Size = d.size()
		s.Flags |= NoBuffer
	case *userStream:
		d.setOption(s, STREAM_OPTION_READ_BUFFER, value.Int(0), value.Int(defaultChunk))
		s.Stat(&st)
	}
	if s.filtered() {
		st.Size = 0
	}
	size := int(max(st.Size, 0))
	s.VM.Reserve(size)
	data := make([]byte, 0, size)
	for size == 0 || len(data) < size {
		if len(data) == cap(data) {
			s.VM.Reserve(len(data) * 2)
			data = slices.Grow(data, max(len(data), 4096))
		}
		n := s.Read(data[len(data):cap(data)])
		if n < 0 {
			return "", false
		} else if n == 0 {
			break
		}
		data = data[:len(data)+n]
	}
	return value.ViewBytes(data), true
}

// ResolvePath finds a file as include does: through include_path, and then beside the
// running script. It gives "" if there is none.
func ResolvePath(m *vm.VM, name string) string {
	if name == "" || strings.IndexByte(name, 0) >= 0 {
		return ""
	}
	if member := Redirected(m, name, true); member != name {
		return member
	}
	if Scheme(name) != "" {
		if w, local := Locate(m, name, ForInclude); w == (Plain{}) {
			return findSource(m, local)
		}
		return ""
	}
	if filepath.IsAbs(name) || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
		return findSource(m, name)
	}
	for list := m.INI("include_path"); list != ""; {
		skip := len(Scheme(list))
		if skip > 0 {
			skip++
		}
		dir, rest, _ := strings.Cut(list[skip:], string(filepath.ListSeparator))
		var found string
		if skip > 0 || dir == "" || strings.Contains(dir, ":") {
			found = probe(m, list[:skip]+dir+"/"+name)
		} else {
			found = findSource(m, requests.Get(m).joined(m, dir, name))
		}
		if found != "" || m.Err() != nil {
			return found
		}
		list = rest
	}
	script := m.Position().File
	if i := strings.LastIndexAny(script, "/"+string(filepath.Separator)); i > 0 {
		return probe(m, script[:i+1]+name)
	}
	return ""
}

// joined lends the absolute path of a name in a folder, until the next call.
func (r *request) joined(m *vm.VM, dir, name string) string {
	path := slices.Grow(r.pathRoom[:0], 256)
	if !filepath.IsAbs(dir) {
		path = append(append(path, Cwd(m)...), '/')
	}
	r.pathRoom = append(append(append(path, dir...), '/'), name...)
	return value.ViewBytes(r.pathRoom)
}

func probe(m *vm.VM, path string) string {
	if Scheme(path) != "" {
		w, local := Locate(m, path, ForInclude)
		if w != (Plain{}) {
			if d, ok := w.(PathStatter); ok && d.StatPath(m, path, StatQuiet, nil, new(system.Stat)) {
				return path
			}
			return ""
		}
		path = local
	}
	return findSource(m, path)
}

//php:func stream_resolve_include_path(string $filename): string|false
func resolveIncludePath(m *vm.VM, name vm.Path) *value.String {
	if path := ResolvePath(m, cmp.Or(name, ".")); path != "" {
		return m.NewString(path)
	}
	return nil
}

//php:func get_include_path(): string|false
func getIncludePath(m *vm.VM) string { return m.INI("include_path") }

//php:func set_include_path(string $include_path): string|false
func setIncludePath(m *vm.VM, path vm.Path) *value.String {
	if old := m.INI("include_path"); m.SetINI("include_path", path) {
		return m.NewString(old)
	}
	return nil
}
