// Package archive has what the archive formats share: extraction that stays
// inside its folder, compression, and replacing a file in one step.
package archive

import (
	"bufio"
	"compress/bzip2"
	"crypto/rand"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path"

	bzip2writer "github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/flate"
)

// Clean makes a member's name relative, with no way up. The top is "".
func Clean(name string) string { return path.Clean("/" + name)[1:] }

// Folder is where members are extracted. Neither a name nor a symbolic link leads out of it.
type Folder struct{ *os.Root }

// OpenFolder makes the directory if need be.
func OpenFolder(dir string) (Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Folder{}, err
	}
	root, err := os.OpenRoot(dir)
	return Folder{root}, err
}

// AddDir makes a directory and its parents.
func (f Folder) AddDir(name string) error { return f.MkdirAll("./"+Clean(name), 0o777) }

// AddFile makes a file and its parents.
func (f Folder) AddFile(name string, content io.Reader) error {
	name = Clean(name)
	if err := f.AddDir(path.Dir(name)); err != nil {
		return err
	}
	file, err := f.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// Replace has write fill a new file, which takes the place of the one at name only if that succeeds.
func Replace(name string, write func(*os.File) error) error {
	file, err := os.OpenFile(name+"."+rand.Text()[:8], os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old, err := os.Stat(name); err == nil {
		_ = file.Chmod(old.Mode() & fs.ModePerm)
	}
	if err = errors.Join(write(file), file.Close()); err == nil {
		err = os.Rename(file.Name(), name)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// Scratch is a temporary file.
type Scratch struct{ *os.File }

// NewScratch makes one that leaves no trace, where the system allows, even if the process is killed.
func NewScratch() (Scratch, error) {
	file, err := os.CreateTemp("", "php")
	if err == nil {
		_ = os.Remove(file.Name())
	}
	return Scratch{file}, err
}

// Close closes and removes the file.
func (s Scratch) Close() error {
	defer os.Remove(s.Name())
	return s.File.Close()
}

// Add appends what write produces, and gives it back as a section.
func (s Scratch) Add(write func(io.Writer) error) (*io.SectionReader, error) {
	start, _ := s.Seek(0, io.SeekEnd)
	w := bufio.NewWriter(s.File)
	err := errors.Join(write(w), w.Flush())
	end, _ := s.Seek(0, io.SeekEnd)
	return io.NewSectionReader(s.File, start, end-start), err
}

// Method is a way to compress, by its number in the zip format.
type Method uint16

// The methods that are supported.
const (
	Store   Method = 0
	Deflate Method = 8
	Bzip2   Method = 12
)

// Supported reports whether Expand and Compress know the method.
func (m Method) Supported() bool { return m == Store || m == Deflate || m == Bzip2 }

// Expand decompresses.
func (m Method) Expand(r io.Reader) io.Reader {
	switch m {
	case Deflate:
		return flate.NewReader(r)
	case Bzip2:
		return bzip2.NewReader(r)
	}
	return r
}

// Packer compresses what is written to it, until it is closed. It is nil for Store.
func (m Method) Packer(w io.Writer) (packer io.WriteCloser) {
	switch m {
	case Deflate:
		packer, _ = flate.NewWriter(w, flate.DefaultCompression)
	case Bzip2:
		packer, _ = bzip2writer.NewWriter(w, nil)
	}
	return packer
}

// Compress copies r to w, and gives the size and the checksum of what it read.
func (m Method) Compress(w io.Writer, r io.Reader) (size int64, crc uint32, err error) {
	packer, sum := m.Packer(w), crc32.NewIEEE()
	if packer != nil {
		w = packer
	}
	if size, err = io.Copy(io.MultiWriter(w, sum), r); err == nil && packer != nil {
		err = packer.Close()
	}
	return size, sum.Sum32(), err
}

// ErrDamaged says that a member has another size or checksum than its header gives.
var ErrDamaged = errors.New("crc32 mismatch")

type checker struct {
	source    io.Reader
	left      int64
	sum, want uint32
}

// Checked reads a member, and fails rather than go beyond its size.
func Checked(r io.Reader, size int64, crc uint32) io.Reader {
	return &checker{source: r, left: size, want: crc}
}

func (c *checker) Read(p []byte) (int, error) {
	n, err := c.source.Read(p)
	c.sum, c.left = crc32.Update(c.sum, crc32.IEEETable, p[:n]), c.left-int64(n)
	if c.left < 0 || c.left == 0 && c.sum != c.want || c.left > 0 && err == io.EOF {
		return 0, ErrDamaged
	}
	return n, err
}
