// Package image reads the size, type and IPTC data of image files.
//
//php:extension standard
package image

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	IMAGETYPE_UNKNOWN = iota
	IMAGETYPE_GIF
	IMAGETYPE_JPEG
	IMAGETYPE_PNG
	IMAGETYPE_SWF
	IMAGETYPE_PSD
	IMAGETYPE_BMP
	IMAGETYPE_TIFF_II
	IMAGETYPE_TIFF_MM
	IMAGETYPE_JPC
	IMAGETYPE_JP2
	IMAGETYPE_JPX
	IMAGETYPE_JB2
	IMAGETYPE_SWC
	IMAGETYPE_IFF
	IMAGETYPE_WBMP
	IMAGETYPE_XBM
	IMAGETYPE_ICO
	IMAGETYPE_WEBP
	IMAGETYPE_AVIF
	IMAGETYPE_HEIF
	IMAGETYPE_SVG
	IMAGETYPE_COUNT
	IMAGETYPE_JPEG2000 = IMAGETYPE_JPC
)

var types = [IMAGETYPE_COUNT]struct{ extension, mime string }{
	{}, {".gif", "image/gif"}, {".jpeg", "image/jpeg"}, {".png", "image/png"},
	{".swf", "application/x-shockwave-flash"}, {".psd", "image/psd"}, {".bmp", "image/bmp"},
	{".tiff", "image/tiff"}, {".tiff", "image/tiff"}, {".jpc", ""}, {".jp2", "image/jp2"}, {".jpx", ""}, {".jb2", ""},
	{".swf", "application/x-shockwave-flash"}, {".iff", "image/iff"}, {".bmp", "image/vnd.wap.wbmp"},
	{".xbm", "image/xbm"}, {".ico", "image/vnd.microsoft.icon"}, {".webp", "image/webp"},
	{".avif", "image/avif"}, {".heif", "image/heif"}, {".svg", "image/svg+xml"},
}

func known(kind int64) int64 {
	if kind < 0 || kind >= IMAGETYPE_COUNT {
		return IMAGETYPE_UNKNOWN
	}
	return kind
}

//php:func image_type_to_mime_type(int $image_type): string
//php:pure
func mimeType(kind int64) string { return cmp.Or(types[known(kind)].mime, "application/octet-stream") }

//php:func image_type_to_extension(int $image_type, bool $include_dot = true): string|false
func extension(m *vm.VM, kind int64, dot bool) *value.String {
	text := types[known(kind)].extension
	if text == "" {
		return nil
	} else if !dot {
		text = text[1:]
	}
	return m.NewString(text)
}

// size is what a header tells. Zero bits or channels are unknown, and an empty unit is pixels.
type size struct {
	kind                          int64
	width, height, bits, channels int
	widthUnit, heightUnit         string
}

// reader goes forward through an image. Past the end it gives zeros and sets short.
type reader struct {
	*bufio.Reader
	m        *vm.VM
	segments *value.Array // where JPEG's application segments go, or nil
	short    bool
}

func (r *reader) take(n int) []byte {
	data := make([]byte, n)
	if _, err := io.ReadFull(r, data); err != nil {
		r.short = true
	}
	return data
}

func (r *reader) skip(n int) {
	if _, err := r.Discard(n); err != nil {
		r.short = true
	}
}

// big and little read an unsigned number of n bytes.
func (r *reader) big(n int) int { return bigEndian(r.take(n)) }

func (r *reader) little(n int) (x int) {
	for i, c := range r.take(n) {
		x |= int(c) << (8 * i)
	}
	return x
}

func bigEndian[T string | []byte](data T) (x int) {
	for i := range len(data) {
		x = x<<8 | int(data[i])
	}
	return x
}

var signatures = [...]struct {
	prefix string
	kind   int64
	read   func(*reader) *size
}{
	{"GIF", IMAGETYPE_GIF, (*reader).gif},
	{"\xff\xd8\xff", IMAGETYPE_JPEG, (*reader).jpeg},
	{"\x89PN", IMAGETYPE_PNG, (*reader).png},
	{"FWS", IMAGETYPE_SWF, (*reader).flash},
	{"CWS", IMAGETYPE_SWC, (*reader).flash},
	{"8BP", IMAGETYPE_PSD, (*reader).photoshop},
	{"BM", IMAGETYPE_BMP, (*reader).bitmap},
	{"\xff\x4f\xff", IMAGETYPE_JPC, (*reader).codestream},
	{"RIF", IMAGETYPE_WEBP, (*reader).webp},
	{"II*\x00", IMAGETYPE_TIFF_II, (*reader).tiff},
	{"MM\x00*", IMAGETYPE_TIFF_MM, (*reader).tiff},
	{"FORM", IMAGETYPE_IFF, (*reader).iff},
	{"\x00\x00\x01\x00", IMAGETYPE_ICO, (*reader).icon},
	{"\x00\x00\x00\x0cjP  \r\n\x87\n", IMAGETYPE_JP2, (*reader).jpeg2000},
}

func (r *reader) measure(name string) *size {
	const shortest, longestSignature = 3, 12
	peeked, _ := r.Peek(256)
	head := string(peeked)
	for _, s := range signatures {
		if len(head) >= shortest && strings.HasPrefix(head, s.prefix) {
			found := s.read(r)
			if found == nil || r.short {
				return nil
			}
			found.kind = s.kind
			return found
		}
	}
	if kind := boxedKind(head); kind != IMAGETYPE_UNKNOWN {
		return r.boxed(kind)
	} else if found := wirelessBitmap(head); found != nil {
		return found
	} else if len(head) < longestSignature {
		r.m.Notice("Error reading from %s!", name)
		return nil
	} else if strings.HasPrefix(strings.TrimLeft(head, "\ufeff \t\r\n"), "<") {
		return r.svg()
	}
	return r.xBitmap()
}

func describe(m *vm.VM, in io.Reader, name string, info *value.Ref) (*value.Array, error) {
	r := reader{Reader: bufio.NewReader(in), m: m}
	if info != nil {
		r.segments = m.NewMap(0)
	}
	s := r.measure(name)
	if info != nil {
		_ = m.SetRef(info, r.segments.Value())
	}
	if s == nil || m.Err() != nil {
		return nil, m.Err()
	}
	result := m.NewMap(9)
	for _, n := range [...]int{s.width, s.height, int(s.kind)} {
		m.Append(result, value.Int(n))
	}
	widthUnit, heightUnit := cmp.Or(s.widthUnit, "px"), cmp.Or(s.heightUnit, "px")
	if widthUnit == "px" && heightUnit == "px" {
		m.Append(result, m.Str(fmt.Sprintf(`width="%d" height="%d"`, s.width, s.height)))
	}
	if s.bits != 0 {
		m.SetStr(result, "bits", value.Int(s.bits))
	}
	if s.channels != 0 {
		m.SetStr(result, "channels", value.Int(s.channels))
	}
	m.SetStr(result, "mime", m.Str(mimeType(s.kind)))
	m.SetStr(result, "width_unit", m.Str(widthUnit))
	m.SetStr(result, "height_unit", m.Str(heightUnit))
	return result, nil
}

//php:func getimagesize(string $filename, &$image_info = null): array|false
func getImageSize(m *vm.VM, path vm.Path, info *value.Ref) (*value.Array, error) {
	s := stream.Open(m, path, "rb", stream.ReportErrors, nil)
	if s == nil {
		return nil, m.SetRef(info, m.NewArray(0).Value())
	}
	defer s.Release()
	return describe(m, stream.IO{Stream: s}, path, info)
}

//php:func getimagesizefromstring(string $string, &$image_info = null): array|false
func getImageSizeFromString(m *vm.VM, data string, info *value.Ref) (*value.Array, error) {
	name, _, _ := strings.Cut(data, "\x00")
	return describe(m, strings.NewReader(data), name, info)
}
