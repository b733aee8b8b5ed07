package zip

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/zip"
	"github.com/tusker-php/tusker/internal/archive"
	"golang.org/x/text/encoding/charmap"
)

// Bits of a header's flags.
const (
	isEncrypted   = 1
	hasDescriptor = 8
	isUTF8        = 0x800
)

const (
	defaultMethod = -1
	unixSystem    = 3
)

// source opens content that is yet to be written.
type source struct {
	size int64
	open func() (io.ReadCloser, error)
}

// entry is a member as it will be once the archive is closed.
type entry struct {
	stored        *zip.File // nil for a new one
	source        *source   // nil while the content is the stored one
	name, comment string
	mtime         int64
	system        uint8
	attributes    uint32
	method        int64
	encryption    int64
	password      string
	rekeyed       bool
	deleted       bool
}

func storedEntry(f *zip.File) entry {
	e := entry{stored: f, name: f.Name, comment: f.Comment, system: uint8(f.CreatorVersion >> 8), attributes: f.ExternalAttrs}
	if !utf8.ValidString(e.name) {
		e.name, _ = charmap.CodePage437.NewDecoder().String(e.name)
	}
	e.mtime = archive.ZipTime(&f.FileHeader)
	e.method, e.encryption = storedForm(f)
	return e
}

func (e *entry) isDir() bool { return strings.HasSuffix(e.name, "/") }

func (e *entry) size() int64 {
	if e.source != nil {
		return e.source.size
	}
	return int64(e.stored.UncompressedSize64)
}

// open reads the content.
func (e *entry) open(password string) (io.ReadCloser, error) {
	if e.source != nil {
		return e.source.open()
	}
	method, encryption := storedForm(e.stored)
	if !archive.Method(method).Supported() {
		return nil, errMethod
	}
	r, err := e.stored.OpenRaw()
	if err == nil && encryption != 0 {
		r, err = decrypt(r, e.stored, encryption, password)
	}
	if err != nil {
		return nil, err
	}
	if r = archive.Method(method).Expand(r); encryption > traditional && e.stored.CRC32 == 0 {
		return io.NopCloser(io.LimitReader(r, e.size())), nil // it is authenticated instead
	}
	return io.NopCloser(archive.Checked(r, e.size(), e.stored.CRC32)), nil
}

// file is an open archive.
type file struct {
	path                   string
	handle                 *os.File // nil if there is none to read
	users                  int      // the object, and streams
	entries                []entry
	byName                 map[string]int
	comment, storedComment string
	password               string
	readOnly, keepEmpty    bool
	truncated              bool
}

func openFile(path string, flags int64) (*file, error) {
	f := &file{path: path, users: 1, byName: map[string]int{}, readOnly: flags&readOnly != 0, truncated: flags&overwrite != 0}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && flags&create != 0:
		return f, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, errNoEntry
	case err != nil:
		return nil, errRead
	case flags&exclusive != 0:
		return nil, errExists
	case !info.Mode().IsRegular():
		return nil, errOperation
	case f.truncated || info.Size() == 0:
		return f, nil
	}
	if f.handle, err = os.Open(path); err != nil {
		return nil, errOpen
	}
	r, _ := zip.NewReader(f.handle, info.Size()) // odd names are no reason to refuse it
	if r == nil {
		f.release()
		return nil, errNotZip
	}
	f.comment, f.storedComment = r.Comment, r.Comment
	for _, stored := range r.File {
		f.entries = append(f.entries, storedEntry(stored))
	}
	f.index()
	return f, nil
}

func (f *file) release() {
	if f.users--; f.users == 0 && f.handle != nil {
		_ = f.handle.Close()
	}
}

func (f *file) index() {
	clear(f.byName)
	for i, e := range slices.Backward(f.entries) {
		if !e.deleted {
			f.byName[e.name] = i
		}
	}
}

func (f *file) changed() bool {
	return f.truncated || f.comment != f.storedComment || slices.ContainsFunc(f.entries, func(e entry) bool {
		return e.stored == nil && !e.deleted || e.stored != nil && e != storedEntry(e.stored)
	})
}

// save writes the archive if it has changed. It asks proceed before each member.
func (f *file) save(proceed func(done float64) bool) error {
	kept := slices.DeleteFunc(slices.Clone(f.entries), func(e entry) bool { return e.deleted })
	if !f.changed() && (len(kept) > 0 || !f.keepEmpty) {
		return nil
	} else if len(kept) == 0 && !f.keepEmpty {
		_ = os.Remove(f.path)
		return nil
	}
	started := false
	err := archive.Replace(f.path, func(out *os.File) error {
		started = true
		scratch, err := archive.NewScratch()
		if err != nil {
			return err
		}
		defer scratch.Close()
		w := zip.NewWriter(out)
		for i := range kept {
			if !proceed(float64(i) / float64(len(kept))) {
				return errCancelled
			} else if err := f.write(w, &kept[i], scratch); err != nil {
				return err
			}
		}
		proceed(1)
		return errors.Join(w.SetComment(f.comment), w.Close())
	})
	if err != nil && !started {
		return errors.Join(errTemporary, err)
	}
	return err
}

func (e *entry) header() *zip.FileHeader {
	const needed = 20 // the version of the format
	h := &zip.FileHeader{Name: e.name, Comment: e.comment, CreatorVersion: uint16(e.system)<<8 | 63, ReaderVersion: needed, ExternalAttrs: e.attributes}
	if text := e.name + e.comment; utf8.ValidString(text) && utf8.RuneCountInString(text) < len(text) {
		h.Flags = isUTF8
	}
	archive.SetZipTime(h, e.mtime)
	return h
}

func (f *file) write(w *zip.Writer, e *entry, scratch archive.Scratch) (err error) {
	h := e.header()
	var body io.Reader = strings.NewReader("")
	switch old := e.stored; {
	case e.isDir():
	case e.source == nil && !e.rekeyed && e.method == storedEntry(old).method:
		h.Method, h.CRC32, h.Extra, h.ReaderVersion = old.Method, old.CRC32, old.Extra, old.ReaderVersion
		h.CompressedSize64, h.UncompressedSize64 = old.CompressedSize64, old.UncompressedSize64
		if old.Flags&isEncrypted != 0 {
			h.Flags |= old.Flags & (isEncrypted | hasDescriptor)
		}
		body, err = old.OpenRaw()
	default:
		body, err = f.pack(h, e, scratch)
	}
	if err != nil {
		return err
	}
	out, err := w.CreateRaw(h)
	if err == nil {
		_, err = io.Copy(out, body)
	}
	return err
}

// pack compresses ahead, so that the sizes are in the header, as some readers need.
func (f *file) pack(h *zip.FileHeader, e *entry, scratch archive.Scratch) (io.Reader, error) {
	method := archive.Deflate
	if e.method != defaultMethod {
		method = archive.Method(e.method)
	}
	content, err := e.open(f.password)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	_ = scratch.Truncate(0)
	var size int64
	body, err := scratch.Add(func(w io.Writer) (err error) {
		size, h.CRC32, err = method.Compress(w, content)
		return err
	})
	if err == nil && e.method == defaultMethod && body.Size() >= size {
		e.method = int64(archive.Store)
		return f.pack(h, e, scratch)
	}
	h.Method, h.UncompressedSize64, h.CompressedSize64 = uint16(method), uint64(size), uint64(body.Size())
	if err != nil || e.encryption == 0 {
		return body, err
	}
	return encrypt(body, h, e.encryption, cmp.Or(e.password, f.password))
}
