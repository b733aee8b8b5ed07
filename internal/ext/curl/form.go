package curl

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class CURLFile
//php:handlers fileHandlers
//php:member public string $name = ""
//php:member public string $mime = ""
//php:member public string $postname = ""
var fileHandlers = vm.Handlers{NotSerializable: true}

//php:class class CURLStringFile
//php:member public string $data
//php:member public string $postname
//php:member public string $mime

func setField(m *vm.VM, o *value.Object, name, text string) error {
	v := m.Str(text)
	defer m.Release(v)
	return m.WriteProperty(o, value.Intern(name), nil, v)
}

func field(m *vm.VM, o *value.Object, name string) string {
	v := m.ReadProperty(o, value.Intern(name), nil, bytecode.Quiet)
	defer m.Release(v)
	return m.GoString(v)
}

//php:method CURLFile public function __construct(string $filename, ?string $mime_type = null, ?string $posted_filename = null)
func constructFile(m *vm.VM, this *value.Object, path vm.Path, mime, name vm.Opt[string]) error {
	return cmp.Or(setField(m, this, "name", path), setMime(m, this, mime.Val), setPostName(m, this, name.Val))
}

//php:func curl_file_create(string $filename, ?string $mime_type = null, ?string $posted_filename = null): CURLFile
func createFile(m *vm.VM, path vm.Path, mime, name vm.Opt[string]) (*value.Object, error) {
	o := m.NewObject("CURLFile")
	return o, constructFile(m, o, path, mime, name)
}

//php:method CURLFile public function getFilename(): ~string
func getFilename(m *vm.VM, this *value.Object) string { return field(m, this, "name") }

//php:method CURLFile public function getMimeType(): ~string
func getMime(m *vm.VM, this *value.Object) string { return field(m, this, "mime") }

//php:method CURLFile public function getPostFilename(): ~string
func getPostName(m *vm.VM, this *value.Object) string { return field(m, this, "postname") }

//php:method CURLFile public function setMimeType(string $mime_type): ~void
func setMime(m *vm.VM, this *value.Object, mime string) error { return setField(m, this, "mime", mime) }

//php:method CURLFile public function setPostFilename(string $posted_filename): ~void
func setPostName(m *vm.VM, this *value.Object, name string) error {
	return setField(m, this, "postname", name)
}

//php:method CURLStringFile public function __construct(string $data, string $postname, string $mime = "application/octet-stream")
func constructStringFile(m *vm.VM, this *value.Object, data, name, mime string) error {
	return cmp.Or(setField(m, this, "data", data), setPostName(m, this, name), setMime(m, this, mime))
}

// form is a multipart body. Local files are read only as it is sent.
type form struct {
	boundary string
	parts    []func() io.Reader
	size     int64
}

func (f *form) addText(text string) {
	f.parts, f.size = append(f.parts, func() io.Reader { return strings.NewReader(text) }), f.size+int64(len(text))
}

func (f *form) addFile(m *vm.VM, path string) error {
	if stream.Scheme(path) == "" && stream.Allowed(m, path) {
		path = strings.Clone(stream.Local(m, path))
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			f.size += info.Size()
			f.parts = append(f.parts, func() io.Reader {
				file, _ := os.Open(path) // a nil file fails to read
				return closingReader{file}
			})
			return nil
		}
	}
	s := (&stream.Opening{Path: path, Mode: "rb"}).Open(m)
	if s == nil {
		return failure{code: CURLE_READ_ERROR}
	}
	defer s.Release()
	data := s.ReadAll(stream.All)
	defer m.ReleaseString(data)
	f.addText(data.String())
	return nil
}

type closingReader struct{ file *os.File }

func (r closingReader) Read(p []byte) (int, error) {
	n, err := r.file.Read(p)
	if err != nil {
		_ = r.file.Close()
	}
	return n, err
}

func (f *form) addField(m *vm.VM, name string, v value.Value) (err error) {
	quote := strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A").Replace
	f.addText(fmt.Sprintf("--%s\r\nContent-Disposition: form-data; name=\"%s\"", f.boundary, quote(name)))
	if onDisk := m.InstanceOf(v, "CURLFile"); onDisk || m.InstanceOf(v, "CURLStringFile") {
		o := v.Obj()
		mime := strings.NewReplacer("\r", "", "\n", "").Replace(cmp.Or(getMime(m, o), "application/octet-stream"))
		f.addText(fmt.Sprintf("; filename=\"%s\"\r\nContent-Type: %s\r\n\r\n", quote(cmp.Or(getPostName(m, o), filepath.Base(getFilename(m, o)))), mime))
		if onDisk {
			err = f.addFile(m, getFilename(m, o))
		} else {
			f.addText(field(m, o, "data"))
		}
	} else {
		f.addText("\r\n\r\n" + m.GoString(v))
	}
	f.addText("\r\n")
	return err
}

func multipartOf(m *vm.VM, fields *value.Array) (*payload, error) {
	defer m.ReleaseArray(fields.Retain()) // a conversion may run code that changes the option
	f := form{boundary: "------------------------" + rand.Text()}
	for key, v := range fields.All() {
		values := []value.Value{v.Deref()}
		if values[0].IsArray() {
			values = slices.Collect(values[0].Arr().Values())
		}
		for _, item := range values {
			if err := f.addField(m, m.GoString(key), item.Deref()); err != nil {
				return nil, err
			}
		}
	}
	f.addText("--" + f.boundary + "--\r\n")
	open := func() io.Reader {
		readers := make([]io.Reader, len(f.parts))
		for i, part := range f.parts {
			readers[i] = part()
		}
		return io.MultiReader(readers...)
	}
	return &payload{open: open, size: f.size, contentType: "multipart/form-data; boundary=" + f.boundary}, nil
}
