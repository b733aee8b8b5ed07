package web

import (
	"cmp"
	"errors"
	"io"
	"math"
	"mime/multipart"
	"os"
	"strconv"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/core"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/ext/standard/url"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

func (f *form) addFile(name, filename string, part *multipart.Part) {
	m := f.m
	if !m.INIBool("file_uploads") || !balanced(name) {
		return
	}
	path, size, code := "", int64(0), core.UPLOAD_ERR_NO_FILE
	if filename != "" {
		if f.fileCount++; f.fileCount > f.maxFiles {
			if f.fileCount == f.maxFiles+1 {
				f.complain("Maximum number of allowable file uploads has been exceeded")
			}
			return
		}
		path, size, code = f.save(part)
	}
	kind, _, _ := strings.Cut(part.Header.Get("Content-Type"), ";")
	if code != core.UPLOAD_ERR_OK {
		kind = ""
	}
	// The attribute comes first: a[b][] is found at $_FILES['a']['name']['b'][].
	split := strings.IndexByte(name+"[", '[')
	base := cmp.Or(name[:split], strconv.Itoa(f.files.Len()))
	add := func(attribute string, v value.Value) {
		url.AddVariable(m, f.files, base+"["+attribute+"]"+name[split:], v, f.maxDepth)
	}
	add("name", m.Str(filename[strings.LastIndexAny(filename, `/\`)+1:]))
	add("full_path", m.Str(filename))
	add("type", m.Str(kind))
	add("tmp_name", m.Str(path))
	add("error", value.Int(code))
	add("size", value.Int(size))
}

// balanced refuses names such as a[b, with which one upload could pose as another's tmp_name.
func balanced(name string) bool {
	open := false
	for i, c := range []byte(name) {
		switch {
		case c == 0, c == '[' && open, c == ']' && (!open || i+1 < len(name) && name[i+1] != '['):
			return false
		case c == '[' || c == ']':
			open = c == '['
		}
	}
	return !open
}

func (f *form) save(content io.Reader) (path string, size int64, code int) {
	if f.m.Engine.NoFiles {
		return "", 0, core.UPLOAD_ERR_NO_TMP_DIR
	}
	file, err := os.CreateTemp(stream.Expand(f.m, cmp.Or(f.m.INI("upload_tmp_dir"), stream.TempDir(f.m))), "php")
	if err != nil {
		return "", 0, core.UPLOAD_ERR_NO_TMP_DIR
	}
	limit, tooLarge := int64(math.MaxInt64-1), core.UPLOAD_ERR_INI_SIZE
	if f.maxFile > 0 {
		limit = min(limit, f.maxFile)
	}
	if f.formLimit > 0 && f.formLimit < limit {
		limit, tooLarge = f.formLimit, core.UPLOAD_ERR_FORM_SIZE
	}
	size, err = io.Copy(file, io.LimitReader(content, limit+1))
	switch err = cmp.Or(err, file.Close()); {
	case size > limit:
		code = tooLarge
	case errors.Is(err, io.ErrUnexpectedEOF):
		code = core.UPLOAD_ERR_PARTIAL
	case err != nil:
		code = core.UPLOAD_ERR_CANT_WRITE
	default:
		if f.state.uploads == nil {
			f.state.uploads = map[string]bool{}
		}
		f.state.uploads[file.Name()] = true
		return file.Name(), size, core.UPLOAD_ERR_OK
	}
	_ = os.Remove(file.Name()) // the code reports the upload's failure already
	return "", 0, code
}

//php:func is_uploaded_file(string $filename): bool
func isUploaded(m *vm.VM, path vm.Path) bool { return states.Get(m).uploads[path] }

//php:func move_uploaded_file(string $from, string $to): bool
func moveUploaded(m *vm.VM, from string, to vm.Path) bool {
	if !isUploaded(m, from) || stream.Scheme(to) == "" && !stream.Allowed(m, to) {
		return false
	}
	// A copy gets the rights of a new file, where a rename would keep the upload's 0600.
	if !copyUpload(m, from, to) {
		m.Warn(`Unable to move "%s" to "%s"`, from, to)
		return false
	}
	_ = os.Remove(from) // it is a temporary file
	delete(states.Get(m).uploads, from)
	return true
}

// copyUpload reads outside the stream layer, as open_basedir need not cover uploads.
func copyUpload(m *vm.VM, from, to string) bool {
	source, err := os.Open(from)
	if err != nil {
		return false
	}
	defer source.Close()
	target := stream.Open(m, to, "wb", 0, nil)
	if target == nil {
		return false
	}
	defer target.Release()
	for buf := make([]byte, 64<<10); ; {
		if n, err := source.Read(buf); err != nil || target.Write(value.ViewBytes(buf[:n])) != n {
			return err == io.EOF
		}
	}
}
