package stream

import (
	"io"
	"slices"
	"strings"
	"syscall"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Wrapper opens the streams of a URL scheme. It does more by having the methods of
// DirOpener, PathStatter and Editor.
type Wrapper interface {
	Label() string // the wrapper_type of stream_get_meta_data
	// Open gives a stream or the reason why not, for "Failed to open stream: ...".
	Open(m *vm.VM, r *Opening) (*Stream, error)
}

// The optional abilities of a Wrapper.
type (
	DirOpener interface {
		OpenDir(m *vm.VM, r *Opening) (*Stream, error)
	}
	PathStatter interface {
		StatPath(m *vm.VM, path string, flags int64, c *Context, st *system.Stat) bool
	}
	// Editor changes a file system. Its methods warn when they fail.
	Editor interface {
		Unlink(m *vm.VM, path string, c *Context) bool
		Rename(m *vm.VM, from, to string, c *Context) bool
		Mkdir(m *vm.VM, path string, mode int64, recursive bool, c *Context) bool
		Rmdir(m *vm.VM, path string, c *Context) bool
		// SetMetadata takes a STREAM_META_ option and the value that stream_metadata() gets.
		SetMetadata(m *vm.VM, path string, option int64, v value.Value) bool
	}
)

// Opening is a request to open a stream or a directory.
type Opening struct {
	Path, Mode string
	Options    int64
	Context    *Context // may be nil
	Opened     string   // a wrapper may set the path under which an included file is known

	resolved vm.Opt[string] // what ResolvePath has given for Path
}

// The options of an Opening.
const (
	UsePath      = 1
	ReportErrors = 8
	MustSeek     = 16
	ForInclude   = 128
	assumeReal   = 0x4000
	forEngine    = 0x10000
)

// The flags of StatPath.
const (
	StatLink   = 1
	StatQuiet  = 2
	statCached = 4 // user wrappers see it from stat() and its kin
)

// Protocol binds a scheme to its wrapper.
type Protocol struct {
	Scheme  string
	Wrapper Wrapper
	Remote  bool // allow_url_fopen and allow_url_include apply
}

// Reason is why a stream could not be opened, in PHP's words.
type Reason string

func (r Reason) Error() string { return string(r) }

// ErrFailed is the reason when there is no better one.
const ErrFailed = Reason("operation failed")

var coreProtocols = []Protocol{{"php", phpWrapper{}, false}, {"file", Plain{}, false}, {"glob", globWrapper{}, false}, {"data", dataWrapper{}, true}}

func builtinProtocols(m *vm.VM) []Protocol {
	return slices.Concat(coreProtocols, loaderOf(m).Protocols)
}

func findProtocol(list []Protocol, scheme string) *Protocol {
	for i := range list {
		if list[i].Scheme == scheme {
			return &list[i]
		}
	}
	return nil
}

func (r *request) protocol(m *vm.VM, scheme string) *Protocol {
	if r.protocols != nil {
		return findProtocol(r.protocols, scheme)
	}
	if p := findProtocol(coreProtocols, scheme); p != nil {
		return p
	}
	return findProtocol(loaderOf(m).Protocols, scheme)
}

func schemeLength(path string) int {
	for i := range len(path) {
		if c := path[i]; !(c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '+' || c == '-' || c == '.') {
			return i
		}
	}
	return len(path)
}

// Scheme gives the scheme of a URL, or "" for a path.
func Scheme(path string) string {
	if n := schemeLength(path); n > 1 && (strings.HasPrefix(path[n:], "://") || strings.HasPrefix(path, "data:")) {
		return path[:n]
	}
	return ""
}

// Locate gives the wrapper of a path, or nil, and the path as that wrapper takes it.
func Locate(m *vm.VM, path string, options int64) (Wrapper, string) {
	p, path := locate(m, path, options)
	if p == nil {
		return nil, path
	}
	return p.Wrapper, path
}

func locate(m *vm.VM, path string, options int64) (*Protocol, string) {
	r, scheme := requests.Get(m), Scheme(path)
	refuse := func(format string, args ...any) (*Protocol, string) {
		if options&ReportErrors != 0 {
			m.Warn(format, args...)
		}
		return nil, path
	}
	var p *Protocol
	if scheme != "" {
		if p = r.protocol(m, scheme); p == nil {
			p = r.protocol(m, vm.Lower(scheme))
		}
		if p == nil {
			m.Warn(`Unable to find the wrapper "%s" - did you forget to enable it when you configured PHP?`, scheme[:min(len(scheme), 31)])
		}
	}
	switch {
	case p == nil:
		if p = r.protocol(m, "file"); p == nil {
			return refuse("file:// wrapper is disabled in the server configuration")
		}
	case vm.EqualFold(scheme, "file"):
		rest := path[len("file://"):]
		if hasPrefixFold(rest, "localhost/") {
			rest = rest[len("localhost"):]
		} else if rest != "" && rest[0] != '/' {
			return refuse("Remote host file access not supported, %s", path)
		}
		path = "/" + strings.TrimLeft(rest, "/")
	case !p.Remote:
	case !m.INIBool("allow_url_fopen"):
		return refuse("%s:// wrapper is disabled in the server configuration by allow_url_fopen=0", scheme)
	case (options&ForInclude != 0 || r.inUserInclude) && !m.INIBool("allow_url_include"):
		return refuse("%s:// wrapper is disabled in the server configuration by allow_url_include=0", scheme)
	}
	return p, path
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && vm.EqualFold(s[:len(prefix)], prefix)
}

const errNoWrapper = Reason("no suitable wrapper could be found")

// Open opens a path or URL, and warns if it cannot. End with Release.
func Open(m *vm.VM, path, mode string, options int64, c *Context) *Stream {
	state := requests.Get(m)
	r := state.spareOpening
	if state.spareOpening = nil; r == nil {
		r = new(Opening)
	}
	*r = Opening{Path: path, Mode: mode, Options: options | ReportErrors, Context: c}
	s := r.Open(m)
	state.spareOpening = r
	return s
}

// Open carries out the request. It gives nil on failure, and may have thrown.
func (r *Opening) Open(m *vm.VM) *Stream {
	if r.Path == "" {
		_ = m.Throw("ValueError", "Path must not be empty")
		return nil
	}
	if r.Options&UsePath != 0 {
		found := r.resolved.Val
		if !r.resolved.Set {
			found = ResolvePath(m, r.Path)
		}
		if found != "" {
			r.Path, r.Opened, r.Options = found, found, r.Options&^UsePath|assumeReal
		} else if m.Err() != nil {
			return nil
		}
	}
	if strings.HasPrefix(r.Mode, "r") {
		r.Path = Redirected(m, r.Path, false)
	}
	path, report := r.Path, r.Options&ReportErrors != 0
	w, local := Locate(m, path, r.Options)
	var s *Stream
	var err error = errNoWrapper
	if w != nil {
		r.Path, r.Options = local, r.Options&^ReportErrors
		s, err = w.Open(m, r)
	}
	if s == nil {
		if report {
			reportOpening(m, path, "stream", err)
		}
		return nil
	}
	if path != s.request.lastURI {
		s.request.lastURI = strings.Clone(path)
	}
	s.Wrapper, s.URI = w, s.request.lastURI
	if u, ok := s.Driver.(*userStream); ok && strings.Contains(r.Mode, "a") {
		u.Move(s, 0, io.SeekCurrent)
	}
	return s
}

// OpenDir opens a directory, and warns if it cannot. End with Release.
func OpenDir(m *vm.VM, path string, c *Context) (*Stream, error) {
	if path == "" {
		return nil, syscall.ENOENT
	}
	w, local := Locate(m, Redirected(m, path, false), ReportErrors)
	var s *Stream
	var err error = errNoWrapper
	if d, ok := w.(DirOpener); ok {
		s, err = d.OpenDir(m, &Opening{Path: local, Mode: "r", Context: c})
	} else if w != nil {
		err = Reason("not implemented")
	}
	if s == nil {
		reportOpening(m, path, "directory", err)
		return nil, err
	}
	s.Wrapper = w
	s.Flags |= NoBuffer | IsDir
	return s, nil
}

func reportOpening(m *vm.VM, path, what string, err error) {
	if m.Err() != nil {
		return
	}
	// Credentials stay out of messages.
	if scheme, rest, ok := strings.Cut(path, "://"); ok {
		if at := strings.IndexByte(rest, '@'); at >= 0 {
			path = scheme + "://" + "..."[:min(at, 3)] + rest[at:]
		}
	}
	m.WarnAbout(path, "Failed to open %s: %s", what, system.Message(err))
}

type cachedStat struct {
	path  []byte
	valid bool
	stat  system.Stat
}

// clearStats follows whatever may have changed a file.
func (r *request) clearStats() {
	r.dropStats()
	r.outlook.current = false
}

func (r *request) dropStats() { r.stats[0].valid, r.stats[StatLink].valid = false, false }

// ClearStatCache forgets the last results of CachedStat.
func ClearStatCache(m *vm.VM) { m.StatsCleared = true }

// withStats gives the request's state once ClearStatCache has had its effect.
func withStats(m *vm.VM) *request {
	r := requests.Get(m)
	if m.StatsCleared {
		m.StatsCleared = false
		r.clearStats()
	}
	return r
}

// CachedStat lends the status of a path as stat() sees it, or gives nil. The last
// result is remembered.
func CachedStat(m *vm.VM, path string, flags int64) *system.Stat {
	r := withStats(m)
	entry := &r.stats[flags&StatLink]
	if entry.valid && string(entry.path) == path {
		return &entry.stat
	}
	if !StatPath(m, path, flags|statCached, nil, &r.nextStat) {
		return nil
	}
	withStats(m) // a user's wrapper may have cleared the cache
	if entry.set(path, &r.nextStat); flags&StatLink != 0 && !entry.stat.Is(system.KindLink) {
		r.stats[0].set(path, &r.nextStat)
	}
	return &entry.stat
}

func (c *cachedStat) set(path string, st *system.Stat) {
	c.path, c.valid = append(c.path[:0], path...), true
	c.stat = *st
}

// StatPath reads the status of a path or URL.
func StatPath(m *vm.VM, path string, flags int64, c *Context, st *system.Stat) bool {
	w, local := Locate(m, Redirected(m, path, false), 0)
	if plain, ok := w.(Plain); ok { // each return after a system call is mispredicted, so frames count
		return plain.StatPath(m, local, flags, c, st)
	}
	d, ok := w.(PathStatter)
	return ok && d.StatPath(m, local, flags, c, st)
}

// StatField is a position in stat()'s result.
type StatField int

const (
	StatIno, StatMode, StatUID, StatGID       StatField = 1, 2, 4, 5
	StatSize, StatAtime, StatMtime, StatCtime StatField = 7, 8, 9, 10
)

// StatNames are the keys of stat()'s result.
var StatNames = [...]string{"dev", "ino", "mode", "nlink", "uid", "gid", "rdev", "size", "atime", "mtime", "ctime", "blksize", "blocks"}
