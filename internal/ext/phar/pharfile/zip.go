package pharfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/klauspost/compress/zip"
	"github.com/tusker-php/tusker/internal/archive"
)

// The fixed sizes of a zip file's last record, and of a member's record in its directory.
const (
	zipEndSize    = 22
	zipRecordSize = 46
)

func (a *Archive) readZip(data *io.SectionReader) error {
	r, _ := zip.NewReader(data, data.Size()) // odd names are no reason to refuse it
	if r == nil {
		return fmt.Errorf(`phar error: end of central directory not found in zip-based phar "%s"`, a.Path)
	}
	a.Metadata = r.Comment
	for i, f := range r.File {
		e, err := zipMember(data, f)
		if err != nil {
			return fmt.Errorf(`phar error: %w in zip-based phar "%s"`, err, a.Path)
		}
		special, err := a.takeSpecial(e)
		switch {
		case !special:
			a.Put(*e)
		case e.Name == signatureName && i < len(r.File)-1:
			err = fmt.Errorf(`phar error: entries exist after signature, invalid phar in zip-based phar "%s"`, a.Path)
		case e.Name == signatureName:
			err = a.verifyMember(e, signedPart(data, r.Comment, f))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func zipMember(data *io.SectionReader, f *zip.File) (*Entry, error) {
	e := &Entry{Name: archive.Clean(f.Name), IsDir: strings.HasSuffix(f.Name, "/"), Mode: uint32(f.Mode().Perm()),
		Mtime: archive.ZipTime(&f.FileHeader), Size: int64(f.UncompressedSize64), CRC: f.CRC32, Metadata: f.Comment, hasCRC: true}
	// PHP keeps permissions in the extra field "nu", after its size and a checksum.
	if len(f.Extra) >= 10 && bytes.HasPrefix(f.Extra, []byte("nu")) {
		e.Mode = (uint32(f.Extra[8]) | uint32(f.Extra[9])<<8) & 0o777
	}
	switch method := archive.Method(f.Method); {
	case f.Flags&1 != 0:
		//lint:ignore ST1005 PHP's words
		return nil, errors.New("Cannot process encrypted zip files")
	case e.Size < 0 || f.CompressedSize64 > uint64(data.Size()):
		return nil, errors.New("corrupted central directory entry")
	case !method.Supported():
		return nil, errors.New("unsupported compression method used in this zip")
	case method == archive.Deflate:
		e.Compression = Gzip
	case method == archive.Bzip2:
		e.Compression = Bzip2
	}
	at, err := f.DataOffset()
	e.body = io.NewSectionReader(data, at, int64(f.CompressedSize64))
	return e, err
}

// signedPart is the members, the directory and the comment, without what belongs to the signature.
func signedPart(data *io.SectionReader, comment string, signature *zip.File) io.Reader {
	end := fieldsAt(data, data.Size()-int64(len(comment))-zipEndSize+12, 8)
	size, directory := end.number(), end.number()
	size -= int64(zipRecordSize + len(signature.Name) + len(signature.Extra) + len(signature.Comment))
	members := fieldsAt(data, directory+size+zipRecordSize-4, 4).number()
	return io.MultiReader(io.NewSectionReader(data, 0, members), io.NewSectionReader(data, directory, size), strings.NewReader(comment))
}

func (a *Archive) writeZipMembers(out io.Writer, members []*Entry) error {
	w := zip.NewWriter(out)
	for _, e := range members {
		h := &zip.FileHeader{Name: e.storedName(), Comment: e.Metadata, ReaderVersion: 20, Method: uint16(e.Compression.method()),
			CRC32: e.CRC, CompressedSize64: uint64(e.StoredSize()), UncompressedSize64: uint64(e.Size)}
		archive.SetZipTime(h, e.Mtime)
		if h.SetMode(fs.FileMode(e.Mode)); e.IsDir {
			h.SetMode(fs.ModeDir | fs.FileMode(e.Mode))
		}
		body, err := w.CreateRaw(h)
		if err == nil {
			_, err = io.Copy(body, e.stored())
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(w.SetComment(a.Metadata), w.Close())
}

func (a *Archive) writeZip(out io.Writer) error {
	members := a.members()
	if a.Signature.Kind == 0 {
		return a.writeZipMembers(out, members)
	}
	scratch, err := archive.NewScratch()
	if err != nil {
		return err
	}
	defer scratch.Close()
	unsigned, err := scratch.Add(func(w io.Writer) error { return a.writeZipMembers(w, members) })
	if err != nil {
		return err
	}
	sum := a.Signature.hash().New()
	signed := io.MultiReader(io.LimitReader(unsigned, unsigned.Size()-zipEndSize-int64(len(a.Metadata))), strings.NewReader(a.Metadata))
	_, readErr := io.Copy(sum, signed)
	signature, err := a.Signature.member(sum)
	if err = errors.Join(readErr, err); err != nil {
		return err
	}
	return a.writeZipMembers(out, append(members, signature))
}
