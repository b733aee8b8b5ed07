package stream

import (
	"bytes"
	"io/fs"
	"path"
	"strings"
	"syscall"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/vm"
)

// MountRoot is where scripts find the host's fs.FS. The name after the scheme
// keeps __DIR__ a URL for the files at the top.
const MountRoot = "embed://app"

// Mount gives the protocol that shows files, read-only, under MountRoot.
func Mount(files fs.FS) Protocol { return Protocol{Scheme: "embed", Wrapper: &mount{files}} }

type mount struct{ files fs.FS }

func (*mount) Label() string { return "embed" }

// mountedName gives the name in the fs.FS, or an invalid one.
func mountedName(url string) string {
	rest, ok := strings.CutPrefix(url, MountRoot)
	if !ok || rest != "" && rest[0] != '/' {
		return ""
	}
	if rest = path.Clean("/" + rest); rest == "/" {
		return "."
	}
	return rest[1:]
}

func (w *mount) Open(m *vm.VM, r *Opening) (*Stream, error) {
	if !strings.HasPrefix(r.Mode, "r") || strings.Contains(r.Mode, "+") {
		return nil, syscall.EROFS
	}
	name := mountedName(r.Path)
	data, err := fs.ReadFile(w.files, name)
	if err != nil {
		return nil, syscall.ENOENT
	}
	r.Opened = MountRoot + "/" + name
	return New(m, mountedFile{Reader: bytes.NewReader(data)}, r.Mode, Greedy), nil
}

func (w *mount) StatPath(_ *vm.VM, url string, _ int64, _ *Context, st *system.Stat) bool {
	info, err := fs.Stat(w.files, mountedName(url))
	if err != nil {
		return false
	}
	*st = system.Stat{Mode: system.KindRegular | 0o444, Nlink: 1, Size: info.Size(), Mtime: max(info.ModTime().Unix(), 0)}
	if info.IsDir() {
		st.Mode = system.KindDir | 0o555
	}
	return true
}

func (w *mount) OpenDir(m *vm.VM, r *Opening) (*Stream, error) {
	entries, err := fs.ReadDir(w.files, mountedName(r.Path))
	if err != nil {
		return nil, syscall.ENOENT
	}
	return New(m, &mountedDir{entries: entries}, "r", 0), nil
}

type mountedFile struct {
	ReadOnly
	Reader *bytes.Reader
}

func (mountedFile) Kind() string  { return "embed" }
func (mountedFile) Close(*Stream) {}

func (f mountedFile) Read(s *Stream, p []byte) int {
	n, _ := f.Reader.Read(p)
	s.AtEnd = n == 0
	return n
}

func (f mountedFile) Move(s *Stream, offset int64, whence int) bool {
	position, err := f.Reader.Seek(offset, whence)
	if err == nil {
		s.Position = position
	}
	return err == nil
}

func (f mountedFile) Stat(_ *Stream, st *system.Stat) bool {
	*st = system.Stat{Mode: system.KindRegular | 0o444, Nlink: 1, Size: f.Reader.Size()}
	return true
}

type mountedDir struct {
	listing
	entries []fs.DirEntry
	next    int
}

func (*mountedDir) Kind() string  { return "dir" }
func (*mountedDir) Close(*Stream) {}

func (d *mountedDir) Next(s *Stream) (string, bool) {
	if s.AtEnd = d.next == len(d.entries); s.AtEnd {
		return "", false
	}
	d.next++
	return d.entries[d.next-1].Name(), true
}

func (d *mountedDir) Move(*Stream, int64, int) bool {
	d.next = 0
	return true
}
