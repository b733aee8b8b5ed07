package zip

import (
	"io"
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/archive"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

func (f *file) reader(e *entry, flags int64) (io.ReadCloser, error) {
	if flags&compressed != 0 && e.source == nil {
		r, err := e.stored.OpenRaw()
		return io.NopCloser(r), err
	}
	return e.open(f.password)
}

//php:method ZipArchive public function getFromName(string $name, int $len = 0, int $flags = 0): ~string|false
//php:method ZipArchive public function getFromIndex(int $index, int $len = 0, int $flags = 0): ~string|false
func (z *object) content(m *vm.VM, key value.Value, limit, flags int64) (value.Value, error) {
	return z.inspect(m, key, flags, func(a opened, e entry, _ int) value.Value {
		r, err := a.reader(&e, flags)
		if !a.succeeded(err) {
			return value.False
		}
		defer r.Close()
		if limit <= 0 {
			limit = stream.All
		}
		out := m.NewBuilder(0)
		if _, err := io.Copy(&out, io.LimitReader(r, limit)); !a.succeeded(err) {
			out.Discard()
			return value.False
		}
		return out.Finish().Value()
	})
}

func (a opened) extract(folder archive.Folder, dir string, e *entry) bool {
	name := archive.Clean(e.name)
	if name == "" || e.isDir() {
		return folder.AddDir(name) == nil
	}
	r, err := e.open(a.password)
	if !a.succeeded(err) {
		return false
	}
	defer r.Close()
	if err := folder.AddFile(name, r); err != nil {
		if a.err = err; statusOf(err) != errCRC {
			a.m.WarnAbout(dir+"/"+name, "Failed to open stream: %s", system.Message(err))
		}
		return false
	}
	_ = folder.Chtimes(name, time.Unix(e.mtime, 0), time.Unix(e.mtime, 0))
	return a.m.Poll() == nil
}

// chosen gives the members that extractTo's argument names.
func (a opened) chosen(names value.Value) (list []entry, ok bool) {
	switch {
	case names.IsNull():
		return a.entries, true
	case names.IsString():
		i := a.locate(names, 0)
		if i < 0 {
			return nil, false
		}
		return a.entries[i : i+1], true
	}
	for name := range names.Arr().Values() {
		if name = name.Deref(); name.IsString() {
			one, ok := a.chosen(name)
			if list = append(list, one...); !ok {
				return nil, false
			}
		}
	}
	return list, names.Arr().Len() > 0
}

//php:method ZipArchive public function extractTo(string $pathto, array|string|null $files = null): ~bool
func (z *object) extractTo(m *vm.VM, dir vm.Path, names value.Value) (bool, error) {
	return with(m, z, func(a opened) bool {
		list, ok := a.chosen(names)
		if !ok || dir == "" || !stream.Allowed(m, dir) {
			return false
		}
		folder, err := archive.OpenFolder(stream.Local(m, dir))
		if !stream.Succeeded(m, err) {
			return false
		}
		defer folder.Close()
		stream.ClearStatCache(m)
		for _, e := range list {
			if !e.deleted && !a.extract(folder, dir, &e) {
				return false
			}
		}
		return true
	})
}

// member is the driver of a member's stream.
type member struct {
	stream.ReadOnly
	file   *file
	entry  entry
	reader io.ReadCloser
}

func (f *file) stream(m *vm.VM, e entry, flags int64) (*stream.Stream, error) {
	r, err := f.reader(&e, flags)
	if err != nil {
		return nil, err
	}
	f.users++
	s := stream.New(m, &member{file: f, entry: e, reader: r}, "rb", stream.NoSeek)
	s.URI = e.name
	return s, nil
}

func (*member) Kind() string { return "zip" }

func (d *member) Read(s *stream.Stream, p []byte) int {
	n, err := io.ReadFull(d.reader, p)
	if s.AtEnd = err != nil; s.AtEnd && err != io.EOF && err != io.ErrUnexpectedEOF {
		s.VM.Warn("Zip stream error: %v", statusOf(err))
		return -1
	}
	return n
}

func (d *member) Close(*stream.Stream) {
	_ = d.reader.Close()
	d.file.release()
}

func (d *member) Stat(_ *stream.Stream, st *system.Stat) bool {
	t := d.entry.mtime
	*st = system.Stat{Mode: system.KindRegular, Nlink: 1, Size: d.entry.size(), Atime: t, Mtime: t, Ctime: t, Blksize: -1, Blocks: -1}
	return true
}

//php:method ZipArchive public function getStreamName(string $name, int $flags = 0)
//php:method ZipArchive public function getStreamIndex(int $index, int $flags = 0)
func (z *object) memberStream(m *vm.VM, key value.Value, flags int64) (value.Value, error) {
	return z.inspect(m, key, flags, func(a opened, e entry, _ int) value.Value {
		s, err := a.stream(m, e, flags)
		a.succeeded(err)
		return s.Handle()
	})
}

//php:method ZipArchive public function getStream(string $name)
func (z *object) namedStream(m *vm.VM, name value.Value) (value.Value, error) {
	return z.memberStream(m, name, 0)
}

// Protocols has zip://archive#member.
var Protocols = []stream.Protocol{{Scheme: "zip", Wrapper: wrapper{}}}

type wrapper struct{}

func (wrapper) Label() string { return "zip wrapper" }

func (wrapper) Open(m *vm.VM, r *stream.Opening) (*stream.Stream, error) {
	path, name, _ := strings.Cut(r.Path[len("zip://"):], "#")
	if name == "" || !strings.HasPrefix(r.Mode, "r") || !stream.Allowed(m, path) {
		return nil, stream.ErrFailed
	}
	f, err := openFile(stream.Local(m, path), readOnly)
	if err != nil {
		return nil, stream.ErrFailed
	}
	defer f.release()
	if password := r.Context.Option("zip", "password"); password.IsString() {
		f.password = password.Str().String()
	}
	if i, ok := f.byName[name]; ok {
		if s, err := f.stream(m, f.entries[i], 0); err == nil {
			return s, nil
		}
	}
	return nil, stream.ErrFailed
}
