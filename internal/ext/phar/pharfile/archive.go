// Package pharfile reads and writes PHP archives, in the phar, tar and zip formats.
package pharfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/tusker-php/tusker/internal/archive"
)

// Format is one of Phar's constants PHAR, TAR and ZIP.
type Format int64

// The formats.
const (
	Phar Format = 1 + iota
	Tar
	Zip
)

// Compression is one of Phar's constants NONE, GZ and BZ2.
type Compression int64

// The kinds of compression, of a member or of a whole archive.
const (
	None  Compression = 0
	Gzip  Compression = 0x1000
	Bzip2 Compression = 0x2000
)

func (c Compression) method() archive.Method {
	switch c {
	case Gzip:
		return archive.Deflate
	case Bzip2:
		return archive.Bzip2
	}
	return archive.Store
}

// The members in which tar and zip archives keep what a phar has in its manifest.
const (
	MagicDir      = ".phar"
	stubName      = ".phar/stub.php"
	aliasName     = ".phar/alias.txt"
	signatureName = ".phar/signature.bin"
)

const largestManifest = 100 << 20

// Entry is a member. Its content stays on disk.
type Entry struct {
	Name        string
	IsDir       bool
	Mode        uint32
	Mtime, Size int64
	CRC         uint32
	Compression Compression
	Metadata    string // serialized

	body   *io.SectionReader
	hasCRC bool
}

func section(text string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))
}

// StoredSize is the size after compression.
func (e *Entry) StoredSize() int64 { return e.body.Size() }

func (e *Entry) stored() io.Reader { return io.NewSectionReader(e.body, 0, e.body.Size()) }

// Open reads the content, and fails at its end if that is damaged.
func (e *Entry) Open() io.Reader {
	r := e.Compression.method().Expand(e.stored())
	if e.hasCRC {
		return archive.Checked(r, e.Size, e.CRC)
	}
	return r
}

func (e *Entry) text() (string, error) {
	data, err := io.ReadAll(io.LimitReader(e.Open(), largestManifest))
	return string(data), err
}

// Archive is an open archive. End with Close.
type Archive struct {
	Path                  string
	Format                Format
	Compression           Compression
	Stub, Alias, Metadata string // a data archive has no stub
	Signature             Signature
	Info                  fs.FileInfo // of the file as it was read or written, or nil

	entries []*Entry // in order; a removed one is no longer in byName
	byName  map[string]*Entry
	dirs    map[string]map[string]struct{} // the names in each directory; nil when stale
	file    *os.File
	scratch archive.Scratch
}

// New makes an empty archive, which has no file until it is saved.
func New(path string, format Format) *Archive {
	return &Archive{Path: path, Format: format, byName: map[string]*Entry{}}
}

// Open reads an archive's index and verifies its signature, if it has one.
func Open(path string) (_ *Archive, err error) {
	a := New(path, Phar)
	if a.file, err = os.Open(path); err != nil {
		return nil, fmt.Errorf(`unable to open phar for reading "%s"`, path)
	}
	if err = a.read(); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

func startOf(data *io.SectionReader) string {
	head := make([]byte, 512)
	n, _ := data.ReadAt(head, 0)
	return string(head[:n])
}

func compressionOf(head string) Compression {
	if strings.HasPrefix(head, "\x1f\x8b\x08") {
		return Gzip
	} else if strings.HasPrefix(head, "BZh") {
		return Bzip2
	}
	return None
}

func formatOf(head string) Format {
	if strings.HasPrefix(head, "PK\x03\x04") || strings.HasPrefix(head, "PK\x05\x06") {
		return Zip
	} else if isTar(head) {
		return Tar
	}
	return Phar
}

// IsPacked reports whether a file that starts so is an archive that does not start with its stub.
func IsPacked(head string) bool { return compressionOf(head) != None || formatOf(head) != Phar }

func (a *Archive) read() (err error) {
	if a.Info, err = a.file.Stat(); err != nil {
		return err
	}
	data := io.NewSectionReader(a.file, 0, a.Info.Size())
	if a.Compression = compressionOf(startOf(data)); a.Compression != None {
		if data, err = a.expand(data); err != nil {
			return fmt.Errorf(`unable to decompress phar archive "%s" to temporary file`, a.Path)
		}
	}
	switch a.Format = formatOf(startOf(data)); a.Format {
	case Zip:
		return a.readZip(data)
	case Tar:
		return a.readTar(data)
	}
	return a.readPhar(data)
}

func (a *Archive) expand(data io.Reader) (_ *io.SectionReader, err error) {
	if a.Compression == Bzip2 {
		data = archive.Bzip2.Expand(data)
	} else if data, err = gzip.NewReader(data); err != nil {
		return nil, err
	}
	return a.spool(func(w io.Writer) error {
		_, err := io.Copy(w, data)
		return err
	})
}

// spool keeps what write produces until the archive is closed.
func (a *Archive) spool(write func(io.Writer) error) (_ *io.SectionReader, err error) {
	if a.scratch.File == nil {
		if a.scratch, err = archive.NewScratch(); err != nil {
			return nil, err
		}
	}
	return a.scratch.Add(write)
}

// Close frees the archive's files.
func (a *Archive) Close() {
	if a.file != nil {
		_ = a.file.Close()
	}
	if a.scratch.File != nil {
		_ = a.scratch.Close()
	}
}

// Find gives the member that has a clean name, or nil.
func (a *Archive) Find(name string) *Entry { return a.byName[name] }

// Len is the number of members.
func (a *Archive) Len() int { return len(a.byName) }

// All yields the members in order.
func (a *Archive) All() iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for _, e := range a.entries {
			if a.byName[e.Name] == e && !yield(e) {
				return
			}
		}
	}
}

// Put adds a member, in place of any that has its name.
func (a *Archive) Put(e Entry) {
	if e.Name = strings.Clone(archive.Clean(e.Name)); e.body == nil {
		e.body = section("")
	}
	if old := a.byName[e.Name]; old != nil {
		*old = e
	} else if e.Name != "" {
		a.entries, a.byName[e.Name] = append(a.entries, &e), &e
		if a.dirs != nil {
			a.list(&e)
		}
	}
}

// Store is Put with new content, which it compresses as the member says.
func (a *Archive) Store(e Entry, content io.Reader) (err error) {
	e.hasCRC = true
	e.body, err = a.spool(func(w io.Writer) (err error) {
		e.Size, e.CRC, err = e.Compression.method().Compress(w, content)
		return err
	})
	if err == nil {
		a.Put(e)
	}
	return err
}

// Remove drops a member.
func (a *Archive) Remove(name string) {
	delete(a.byName, name)
	a.dirs = nil
}

func (a *Archive) list(e *Entry) {
	if e.IsDir && a.dirs[e.Name] == nil {
		a.dirs[e.Name] = map[string]struct{}{}
	}
	for name := e.Name; name != ""; {
		slash := strings.LastIndexByte(name, '/')
		parent := name[:max(slash, 0)]
		if a.dirs[parent] == nil {
			a.dirs[parent] = map[string]struct{}{}
		}
		a.dirs[parent][name[slash+1:]] = struct{}{}
		name = parent
	}
}

// IsDir reports whether a name is a directory's, if only by what lies under it.
func (a *Archive) IsDir(name string) bool {
	if a.dirs == nil {
		a.dirs = map[string]map[string]struct{}{"": {}}
		for e := range a.All() {
			a.list(e)
		}
	}
	return a.dirs[name] != nil
}

// List gives the sorted names in a directory.
func (a *Archive) List(dir string) []string {
	a.IsDir(dir)
	return slices.Sorted(maps.Keys(a.dirs[dir]))
}

// takeSpecial reads the members that hold the stub and the alias, and reports whether e is one.
func (a *Archive) takeSpecial(e *Entry) (special bool, err error) {
	switch e.Name {
	case stubName:
		a.Stub, err = e.text()
	case aliasName:
		a.Alias, err = e.text()
	default:
		return e.Name == MagicDir || strings.HasPrefix(e.Name, MagicDir+"/"), nil
	}
	return true, err
}

func special(name, text string) *Entry {
	e := &Entry{Name: name, Mode: 0o644, Mtime: time.Now().Unix(), body: section(text)}
	e.Size, e.CRC, _ = archive.Store.Compress(io.Discard, e.body)
	return e
}

// members lists what a tar or zip file holds.
func (a *Archive) members() []*Entry {
	list := slices.Collect(a.All())
	if a.Alias != "" {
		list = append(list, special(aliasName, a.Alias))
	}
	if a.Stub != "" {
		list = append(list, special(stubName, a.Stub))
	}
	return list
}

// Save writes the archive to its path.
func (a *Archive) Save() error {
	write := [...]func(io.Writer) error{Phar: a.writePhar, Tar: a.writeTar, Zip: a.writeZip}[a.Format]
	err := archive.Replace(a.Path, func(file *os.File) error {
		w := bufio.NewWriter(file)
		return errors.Join(a.compress(w, write), w.Flush())
	})
	if err == nil {
		a.Info, err = os.Stat(a.Path)
	}
	return err
}

func (a *Archive) compress(w io.Writer, write func(io.Writer) error) error {
	switch a.Compression {
	case Gzip:
		packer := gzip.NewWriter(w)
		return errors.Join(write(packer), packer.Close())
	case Bzip2:
		packer := archive.Bzip2.Packer(w)
		return errors.Join(write(packer), packer.Close())
	}
	return write(w)
}

// HaltToken ends a stub.
const HaltToken = "__HALT_COMPILER();"

// stubEnd gives the offset after the first HaltToken, or -1.
func stubEnd(data *io.SectionReader) int64 {
	window := make([]byte, 8192)
	for at := int64(0); at < data.Size(); at += int64(len(window) - len(HaltToken)) {
		n, _ := data.ReadAt(window, at)
		if i := bytes.Index(window[:n], []byte(HaltToken)); i >= 0 {
			return at + int64(i+len(HaltToken))
		}
	}
	return -1
}
