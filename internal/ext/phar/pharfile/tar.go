package pharfile

import (
	"archive/tar"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/archive"
)

const (
	tarBlock     = 512
	metadataDir  = ".phar/.metadata"
	metadataName = ".phar/.metadata.bin"
	metadataFile = "/.metadata.bin"
)

// isTar reports whether the first block is empty or has the right checksum.
func isTar(head string) bool {
	const sumStart, sumEnd = 148, 156
	if len(head) < tarBlock || strings.HasPrefix(head, "<?php") {
		return false
	}
	sum := int64(0)
	for _, c := range []byte(head[:sumStart] + head[sumEnd:tarBlock]) {
		sum += int64(c)
	}
	recorded, _ := strconv.ParseInt(strings.Trim(head[sumStart:sumEnd], " \x00"), 8, 64)
	return sum == 0 || recorded == sum+' '*(sumEnd-sumStart)
}

func (a *Archive) readTar(data *io.SectionReader) error {
	var links [][2]string
	for r := tar.NewReader(data); ; {
		h, err := r.Next()
		if err == io.EOF {
			break
		}
		at, _ := data.Seek(0, io.SeekCurrent)
		if h == nil || at+h.Size > data.Size() {
			return fmt.Errorf(`phar error: "%s" is a corrupted tar file (truncated)`, a.Path)
		} else if a.Signature.Kind != 0 {
			return fmt.Errorf(`phar error: "%s" has entries after signature, invalid phar`, a.Path)
		}
		e := Entry{Name: archive.Clean(h.Name), IsDir: h.Typeflag == tar.TypeDir, Mode: uint32(h.Mode & 0o777), Mtime: h.ModTime.Unix(), Size: h.Size}
		switch e.body = io.NewSectionReader(data, at, h.Size); {
		case h.Typeflag == tar.TypeXGlobalHeader:
			continue
		case h.Typeflag == tar.TypeLink:
			links = append(links, [2]string{e.Name, h.Linkname})
		case h.Typeflag == tar.TypeSymlink:
			links = append(links, [2]string{e.Name, path.Join(path.Dir(e.Name), h.Linkname)})
		}
		if err := a.addTarMember(&e, io.NewSectionReader(data, 0, at-tarBlock)); err != nil {
			return err
		}
	}
	// A link reads as the member that it names, so extraction never makes one.
	for _, link := range links {
		if e, target := a.Find(link[0]), a.Find(archive.Clean(link[1])); e != nil && target != nil {
			e.body, e.Size = target.body, target.Size
		}
	}
	return nil
}

func (a *Archive) addTarMember(e *Entry, before io.Reader) error {
	special, err := a.takeSpecial(e)
	owner := a.Find(strings.TrimSuffix(strings.TrimPrefix(e.Name, metadataDir+"/"), metadataFile))
	switch {
	case !special:
		a.Put(*e)
	case e.Name == signatureName:
		return a.verifyMember(e, before)
	case e.Name == metadataName:
		a.Metadata, err = e.text()
	case owner != nil:
		owner.Metadata, err = e.text()
	}
	return err
}

func writeTarMember(w *tar.Writer, e *Entry) error {
	err := w.WriteHeader(&tar.Header{Name: e.storedName(), Mode: int64(e.Mode), Size: e.Size, ModTime: time.Unix(e.Mtime, 0)})
	if err == nil {
		_, err = io.Copy(w, e.Open())
	}
	if err == nil {
		err = w.Flush()
	}
	return err
}

func (a *Archive) writeTar(out io.Writer) error {
	members := a.members()
	if a.Metadata != "" {
		members = append(members, special(metadataName, a.Metadata))
	}
	for e := range a.All() {
		if e.Metadata != "" {
			members = append(members, special(metadataDir+"/"+e.Name+metadataFile, e.Metadata))
		}
	}
	write := func(out io.Writer, members ...*Entry) error {
		w := tar.NewWriter(out)
		for _, e := range members {
			if err := writeTarMember(w, e); err != nil {
				return err
			}
		}
		return nil
	}
	if a.Signature.Kind != 0 {
		sum := a.Signature.hash().New()
		if err := write(io.MultiWriter(out, sum), members...); err != nil {
			return err
		}
		signature, err := a.Signature.member(sum)
		if members = []*Entry{signature}; err != nil {
			return err
		}
	}
	if err := write(out, members...); err != nil {
		return err
	}
	return tar.NewWriter(out).Close()
}
