package image

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// JPEG's markers.
const (
	firstFrame   = 0xc0
	huffmanTable = 0xc4
	reserved     = 0xc8
	arithmetic   = 0xcc
	lastFrame    = 0xcf
	endOfImage   = 0xd9
	startOfScan  = 0xda
	app0         = 0xe0
	app1         = 0xe1
	app13        = 0xed
	app15        = 0xef
)

func (r *reader) nextMarker() byte {
	extraneous := 0
	c, err := r.ReadByte()
	for ; err == nil && c != 0xff; extraneous++ {
		c, err = r.ReadByte()
	}
	if err == nil && extraneous > 0 {
		r.m.Warn("Corrupt JPEG data: %d extraneous bytes before marker", extraneous)
	}
	for err == nil && c == 0xff {
		c, err = r.ReadByte()
	}
	if err != nil {
		return endOfImage
	}
	return c
}

func (r *reader) jpeg() (s *size) {
	r.skip(2)
	for !r.short && (s == nil || r.segments != nil) {
		marker := r.nextMarker()
		if marker == endOfImage || marker == startOfScan {
			break
		}
		switch length := r.big(2) - 2; {
		case length < 0:
			r.short = true
		case s == nil && marker >= firstFrame && marker <= lastFrame && marker != huffmanTable && marker != reserved && marker != arithmetic:
			s = &size{bits: r.big(1), height: r.big(2), width: r.big(2), channels: r.big(1)}
			r.skip(length - 6)
		case marker >= app0 && marker <= app15 && r.segments != nil:
			key, data := "APP"+strconv.Itoa(int(marker-app0)), r.take(length)
			if !r.short && r.segments.GetStr(key).IsUndef() {
				r.m.SetStr(r.segments, key, r.m.Str(value.ViewBytes(data)))
			}
		default:
			r.skip(length)
		}
	}
	r.short = false // what follows the frame's header may be cut off
	return s
}

// codestream reads the SIZ segment of JPEG 2000.
func (r *reader) codestream() *size {
	if r.take(8)[3] != 0x51 {
		r.m.Warn("JPEG2000 codestream corrupt(Expected SIZ marker not found after SOC)")
		return nil
	}
	s := &size{width: r.big(4), height: r.big(4)}
	r.skip(24)
	if s.channels = r.big(2); s.channels > 256 {
		return nil
	}
	for range s.channels {
		s.bits = max(s.bits, r.big(3)>>16+1)
	}
	return s
}

func (r *reader) jpeg2000() *size {
	for !r.short {
		length := r.big(4)
		if string(r.take(4)) == "jp2c" {
			return r.codestream()
		}
		r.skip(length - 8)
	}
	r.m.Warn("JP2 file has no codestreams at root level")
	return nil
}

//php:func iptcparse(string $iptc_block): array|false
func iptcParse(m *vm.VM, block string) *value.Array {
	const tagMarker, header = 0x1c, 5
	for len(block) > 1 && (block[0] != tagMarker || block[1] != 1 && block[1] != 2) {
		block = block[1:]
	}
	var tags *value.Array
	for len(block) >= header && block[0] == tagMarker {
		key, length := fmt.Sprintf("%d#%03d", block[1], block[2]), bigEndian(block[3:header])
		if block = block[header:]; length >= 0x8000 && len(block) > 4 {
			length, block = bigEndian(block[:4]), block[4:]
		} else if length >= 0x8000 {
			break
		}
		if length > len(block) {
			break
		}
		if tags == nil {
			tags = m.NewMap(8)
		}
		if tags.GetStr(key).IsUndef() {
			m.SetStr(tags, key, m.NewArray(1).Value())
		}
		m.Append(tags.GetStr(key).Arr(), m.Str(block[:length]))
		block = block[length:]
	}
	return tags
}

// embed writes a JPEG file with iptc after its first JFIF or Exif segment, and without its old IPTC data.
func embed(out *value.Builder, jpeg, iptc string) {
	out.Add(jpeg[:2])
	jpeg = jpeg[2:]
	for written := false; len(jpeg) >= 4 && jpeg[0] == 0xff && jpeg[1] != startOfScan && jpeg[1] != endOfImage; {
		marker, end := jpeg[1], min(2+bigEndian(jpeg[2:4]), len(jpeg))
		if marker == 0xff { // padding
			end = 1
		}
		if marker != app13 {
			out.Add(jpeg[:end])
		}
		if jpeg = jpeg[end:]; !written && (marker == app0 || marker == app1) {
			const resource = "Photoshop 3.0\x008BIM\x04\x04\x00\x00\x00\x00"
			padded := len(iptc) + len(iptc)&1
			total := padded + len(resource) + 4
			out.Add(string([]byte{0xff, app13, byte(total >> 8), byte(total)}) + resource + string([]byte{byte(padded >> 8), byte(padded)}))
			out.Add(iptc)
			out.Add("\x00"[:padded-len(iptc)])
			written = true
		}
	}
	out.Add(jpeg)
}

//php:func iptcembed(string $iptc_data, string $filename, int $spool = 0): string|bool
func iptcEmbed(m *vm.VM, iptc string, path vm.Path, spool int64) value.Value {
	var s *stream.Stream
	if stream.Scheme(path) == "" {
		s = (&stream.Opening{Path: path, Mode: "rb"}).Open(m)
	}
	if s == nil {
		m.Warn("Unable to open %s", path)
		return value.False
	}
	defer s.Release()
	jpeg := s.ReadAll(stream.All)
	defer m.ReleaseString(jpeg)
	if !strings.HasPrefix(jpeg.View(), "\xff\xd8") {
		return value.False
	}
	out := m.NewBuilder(jpeg.Len() + len(iptc))
	if embed(&out, jpeg.View(), iptc); spool > 0 {
		m.Echo(out.View())
	}
	if spool >= 2 {
		out.Discard()
		return value.True
	}
	return out.Finish().Value()
}
