package phar

import (
	"fmt"
	"hash/crc32"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/archive"
	"github.com/tusker-php/tusker/internal/ext/phar/pharfile"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Protocols has phar://.
var Protocols = []stream.Protocol{{Scheme: "phar", Wrapper: wrapper{}}}

type wrapper struct{}

func (wrapper) Label() string { return "phar" }

const errReadOnly = stream.Reason("phar error: write operations disabled by the php.ini setting phar.readonly")

func (p *phar) content(m *vm.VM, e *pharfile.Entry) ([]byte, error) {
	m.Reserve(int(e.Size))
	data := make([]byte, e.Size)
	if _, err := io.ReadFull(e.Open(), data); err != nil {
		return nil, fmt.Errorf("phar error: %w", p.Corrupt(`crc32 mismatch on file "`+e.Name+`"`))
	}
	return data, nil
}

func newFile(name string) pharfile.Entry {
	return pharfile.Entry{Name: name, Mode: 0o644, Mtime: time.Now().Unix()}
}

func newDir(name string) pharfile.Entry {
	return pharfile.Entry{Name: name, IsDir: true, Mode: 0o777, Mtime: time.Now().Unix()}
}

func isMagic(name string) bool { return strings.HasPrefix(name+"/", pharfile.MagicDir+"/") }

// write gives a member new content, and keeps what else it has.
func (p *phar) write(name string, content io.Reader) error {
	e := newFile(name)
	if old := p.Find(name); old != nil {
		e.Mode, e.Metadata = old.Mode, old.Metadata
	}
	return p.Store(e, content)
}

func (wrapper) Open(m *vm.VM, r *stream.Opening) (*stream.Stream, error) {
	creating := !strings.HasPrefix(r.Mode, "r")
	if strings.HasPrefix(r.Mode, "a") {
		return nil, stream.Reason("phar error: open mode append not supported")
	}
	p, name, err := split(m, r.Path, creating)
	if err == errNoArchive {
		return nil, fmt.Errorf(`phar error: %w "%s"`, err, r.Path)
	} else if err != nil {
		return nil, err
	}
	d := &member{phar: p, name: strings.Clone(name), writable: creating || strings.Contains(r.Mode, "+"), dirty: creating}
	switch e := p.Find(name); {
	case d.writable && !p.writable(m):
		return nil, errReadOnly
	case name == "" && r.Options&stream.ForInclude != 0:
		d.data = []byte(p.Stub)
	case e != nil && e.IsDir:
		return nil, fmt.Errorf(`phar error: path "%s" is a directory`, name)
	case e == nil && !creating || name == "" || isMagic(name):
		return nil, fmt.Errorf(`phar error: "%s" is not a file in phar "%s"`, name, p.Path)
	case !creating:
		if d.data, err = p.content(m, e); err != nil {
			return nil, err
		}
	}
	r.Opened = p.url(name)
	return stream.New(m, d, r.Mode, stream.Greedy), nil
}

// member is the driver of an open member, which is in memory.
type member struct {
	phar            *phar
	name            string
	data            []byte
	at              int
	writable, dirty bool
}

func (*member) Kind() string             { return "phar-stream" }
func (d *member) Close(s *stream.Stream) { d.Flush(s) }

func (d *member) Read(s *stream.Stream, p []byte) int {
	n := copy(p, d.data[d.at:])
	d.at += n
	s.AtEnd = d.at == len(d.data)
	return n
}

func (d *member) Write(s *stream.Stream, p []byte) int {
	if !d.writable {
		return stream.ReadOnly{}.Write(s, p)
	}
	s.VM.Reserve(d.at + len(p))
	d.data = append(d.data, p[copy(d.data[d.at:], p):]...)
	d.at, d.dirty = d.at+len(p), true
	return len(p)
}

func (d *member) Flush(s *stream.Stream) bool {
	if !d.dirty {
		return true
	}
	d.dirty = false
	return stream.Succeeded(s.VM, d.phar.write(d.name, strings.NewReader(value.ViewBytes(d.data)))) && stream.Succeeded(s.VM, d.phar.save(s.VM))
}

func (d *member) Move(s *stream.Stream, offset int64, whence int) bool {
	if whence == io.SeekEnd {
		offset += int64(len(d.data))
	}
	if offset < 0 || offset > int64(len(d.data)) {
		return false
	}
	d.at, s.Position = int(offset), offset
	return true
}

func (d *member) Stat(s *stream.Stream, st *system.Stat) bool {
	d.phar.stat(s.VM, d.name, st)
	st.Size = int64(len(d.data))
	return true
}

func (p *phar) stat(m *vm.VM, name string, st *system.Stat) bool {
	*st = system.Stat{Dev: 0xc, Ino: int64(crc32.ChecksumIEEE([]byte(p.url(name)))), Nlink: 1, Rdev: -1, Blksize: -1, Blocks: -1}
	switch e := p.Find(name); {
	case e != nil && e.IsDir:
		st.Mode, st.Mtime = system.KindDir|int64(e.Mode), e.Mtime
	case e != nil:
		st.Mode, st.Mtime, st.Size = system.KindRegular|int64(e.Mode), e.Mtime, e.Size
	case !p.IsDir(name):
		return false
	default:
		if st.Mode = system.KindDir | 0o777; p.Info != nil {
			st.Mtime = p.Info.ModTime().Unix()
		}
	}
	if st.Atime, st.Ctime = st.Mtime, st.Mtime; !p.writable(m) {
		st.Mode &^= 0o222
	}
	return true
}

func (wrapper) StatPath(m *vm.VM, url string, _ int64, _ *stream.Context, st *system.Stat) bool {
	p, name, err := split(m, url, false)
	return err == nil && p.stat(m, name, st)
}

// listing is the driver of a directory.
type listing struct {
	stream.ReadOnly
	names []string
	next  int
}

func (*listing) Kind() string                    { return "phar dir" }
func (*listing) Read(*stream.Stream, []byte) int { return -1 }
func (*listing) Close(*stream.Stream)            {}

func (l *listing) Move(*stream.Stream, int64, int) bool {
	l.next = 0
	return true
}

func (l *listing) Next(s *stream.Stream) (string, bool) {
	if s.AtEnd = l.next == len(l.names); s.AtEnd {
		return "", false
	}
	l.next++
	return l.names[l.next-1], true
}

func (wrapper) OpenDir(m *vm.VM, r *stream.Opening) (*stream.Stream, error) {
	p, name, err := split(m, r.Path, false)
	if err != nil {
		return nil, err
	} else if !p.IsDir(name) {
		return nil, stream.ErrFailed
	}
	return stream.New(m, &listing{names: p.List(name)}, "r", 0), nil
}

// edit applies a change to what a URL names and saves the archive, or warns.
func edit(m *vm.VM, url string, change func(p *phar, name string) error) bool {
	p, name, err := split(m, url, false)
	if err == nil && !p.writable(m) {
		err = errReadOnly
	}
	return stream.Succeeded(m, err) && stream.Succeeded(m, change(p, name)) && stream.Succeeded(m, p.save(m))
}

func (wrapper) Unlink(m *vm.VM, url string, _ *stream.Context) bool {
	return edit(m, url, func(p *phar, name string) error {
		if e := p.Find(name); e == nil || e.IsDir {
			return fmt.Errorf(`unlink of "%s" failed, file does not exist`, url)
		}
		p.Remove(name)
		return nil
	})
}

func (wrapper) Rename(m *vm.VM, from, to string, _ *stream.Context) bool {
	return edit(m, from, func(p *phar, name string) error {
		target, newName, _ := split(m, to, false)
		if target != p || name == "" || newName == "" || isMagic(newName) {
			return fmt.Errorf(`phar error: cannot rename "%s" to "%s", not within the same phar archive`, from, to)
		} else if p.Find(name) == nil && !p.IsDir(name) {
			return fmt.Errorf(`phar error: cannot rename "%s" to "%s" from extracted phar archive, source does not exist`, from, to)
		}
		for _, e := range p.under(name) {
			moved := *e
			moved.Name = newName + e.Name[len(name):]
			p.Remove(e.Name)
			p.Put(moved)
		}
		return nil
	})
}

// under lists the member that has a name, and those below it.
func (p *phar) under(name string) []*pharfile.Entry {
	if e := p.Find(name); e != nil && !e.IsDir {
		return []*pharfile.Entry{e}
	}
	return slices.DeleteFunc(slices.Collect(p.All()), func(e *pharfile.Entry) bool { return !strings.HasPrefix(e.Name+"/", name+"/") })
}

func (wrapper) Mkdir(m *vm.VM, url string, _ int64, _ bool, _ *stream.Context) bool {
	return edit(m, url, func(p *phar, name string) error {
		if p.Find(name) != nil || p.IsDir(name) || isMagic(name) {
			return fmt.Errorf(`phar error: cannot create directory "%s" in phar "%s", directory already exists`, name, p.Path)
		}
		p.Put(newDir(name))
		return nil
	})
}

func (wrapper) Rmdir(m *vm.VM, url string, _ *stream.Context) bool {
	return edit(m, url, func(p *phar, name string) error {
		if !p.IsDir(name) {
			return fmt.Errorf(`phar error: cannot remove directory "%s" in phar "%s", directory does not exist`, name, p.Path)
		} else if len(p.List(name)) > 0 {
			return stream.Reason("phar error: Directory not empty")
		}
		p.Remove(name)
		return nil
	})
}

func (wrapper) SetMetadata(m *vm.VM, _ string, _ int64, _ value.Value) bool {
	m.Warn("Cannot call %s() for a non-standard stream", m.ActiveName())
	return false
}

// Redirect gives the URL that a relative path means to code that runs from an
// archive, or else the path. That applies to include, and to the file functions
// once they are intercepted.
func Redirect(m *vm.VM, name string, including bool) string {
	r := registryKey.Get(m)
	if r.all == nil || !including && !r.intercepting || filepath.IsAbs(name) || stream.Scheme(name) != "" {
		return name
	}
	if p, script, err := split(m, m.Position().File, false); err == nil {
		for _, member := range [...]string{archive.Clean(path.Join(path.Dir(script), name)), archive.Clean(name)} {
			if p.Find(member) != nil || !including && member != "" && p.IsDir(member) {
				return p.url(member)
			}
		}
	}
	return name
}
