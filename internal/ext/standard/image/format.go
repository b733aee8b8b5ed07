package image

import (
	"bufio"
	"encoding/xml"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zlib"
	"github.com/tusker-php/tusker/internal/vm"
)

func (r *reader) gif() *size {
	r.skip(6)
	s := &size{width: r.little(2), height: r.little(2), channels: 3}
	if flags := r.big(1); flags&0x80 != 0 {
		s.bits = flags&7 + 1
	}
	return s
}

func (r *reader) png() *size {
	if string(r.take(8)) != "\x89PNG\r\n\x1a\n" {
		r.m.Warn("PNG file corrupted by ASCII conversion")
		return nil
	}
	r.skip(8)
	return &size{width: r.big(4), height: r.big(4), bits: r.big(1)}
}

func (r *reader) photoshop() *size {
	r.skip(14)
	return &size{height: r.big(4), width: r.big(4)}
}

func (r *reader) bitmap() *size {
	r.skip(14)
	switch header := r.little(4); {
	case header == 12:
		return &size{width: r.little(2), height: r.little(2), bits: r.little(4) >> 16}
	case header > 12 && header <= 64 || header == 108 || header == 124:
		width, height := r.little(4), int(int32(r.little(4))) // negative if the rows run downwards
		return &size{width: width, height: max(height, -height), bits: r.little(4) >> 16}
	}
	return nil
}

// flash reads the frame's rectangle: a width in bits, and four numbers of that width, in twips.
func (r *reader) flash() *size {
	if r.take(8)[0] == 'C' {
		body, err := zlib.NewReader(r.Reader)
		if err != nil {
			return nil
		}
		r.Reader = bufio.NewReader(body)
	}
	data, at := r.take(17), 0
	field := func(width int) (n int) {
		for end := at + width; at < end; at++ {
			n = n<<1 | int(data[at/8]>>(7-at%8)&1)
		}
		return n
	}
	width := field(5)
	left, right, top, bottom := field(width), field(width), field(width), field(width)
	return &size{width: (right - left) / 20, height: (bottom - top) / 20}
}

func (r *reader) webp() *size {
	head := string(r.take(20))
	s := &size{bits: 8}
	switch head[8:16] {
	case "WEBPVP8 ":
		r.skip(6)
		s.width, s.height = r.little(2)&0x3fff, r.little(2)&0x3fff
	case "WEBPVP8L":
		packed := r.little(5) >> 8
		s.width, s.height = packed&0x3fff+1, packed>>14&0x3fff+1
	case "WEBPVP8X":
		r.skip(4)
		s.width, s.height = r.little(3)+1, r.little(3)+1
	default:
		return nil
	}
	return s
}

func (r *reader) tiff() *size {
	number := r.little
	if r.take(4)[0] == 'M' {
		number = r.big
	}
	r.skip(number(4) - 8)
	var s size
	for fields := number(2); fields > 0 && !r.short; fields-- {
		tag, kind, width := number(2), number(2), 0
		switch kind {
		case 1, 6:
			width = 1
		case 3, 8:
			width = 2
		case 4, 9:
			width = 4
		}
		r.skip(4)
		n := number(width)
		switch r.skip(4 - width); {
		case width == 0:
		case tag == 0x100 || tag == 0xa002:
			s.width = n
		case tag == 0x101 || tag == 0xa003:
			s.height = n
		}
	}
	if s.width == 0 || s.height == 0 {
		return nil
	}
	return &s
}

func (r *reader) iff() *size {
	if form := string(r.take(12)[8:]); form != "ILBM" && form != "PBM " {
		return nil
	}
	for !r.short {
		if chunk, length := string(r.take(4)), r.big(4); chunk != "BMHD" {
			r.skip(length + length&1)
			continue
		}
		s := &size{width: r.big(2), height: r.big(2), bits: r.big(5) & 0xff}
		if min(s.width, s.height, s.bits) > 0 && max(s.width, s.height) < 32767 && s.bits <= 32 {
			return s
		}
		break
	}
	return nil
}

// icon gives the last of the deepest images.
func (r *reader) icon() *size {
	r.skip(4)
	count := r.little(2)
	if count < 1 || count > 1024 {
		return nil
	}
	var s size
	for ; count > 0; count-- {
		entry := r.take(16)
		if bits := int(entry[6]) | int(entry[7])<<8; !r.short && bits >= s.bits {
			s = size{width: int(entry[0]-1) + 1, height: int(entry[1]-1) + 1, bits: bits} // 0 means 256
		}
	}
	r.short = s.width == 0
	return &s
}

func wirelessBitmap(head string) *size {
	if len(head) < 4 || head[0] != 0 {
		return nil
	}
	const largest = 2048
	var fields [3]int // the header's extension, the width and the height
	at := 1
	for i := range fields {
		for more := true; more; at++ {
			if at == len(head) {
				return nil
			}
			if more = head[at] >= 0x80; i > 0 {
				fields[i] = min(fields[i]<<7|int(head[at]&0x7f), largest+1)
			}
		}
		if i > 0 && (fields[i] == 0 || fields[i] > largest) {
			return nil
		}
	}
	return &size{kind: IMAGETYPE_WBMP, width: fields[1], height: fields[2]}
}

func (r *reader) xBitmap() *size {
	s := size{kind: IMAGETYPE_XBM}
	for s.width == 0 || s.height == 0 {
		line, _, err := r.ReadLine()
		if err != nil || r.m.Poll() != nil {
			return nil
		}
		if len(line) == 0 || line[0] != '#' {
			continue
		}
		if words := strings.Fields(string(line)); len(words) > 2 && words[0] == "#define" {
			switch n := int(vm.ParseInt(words[2])); words[1][strings.LastIndexByte(words[1], '_')+1:] {
			case "width":
				s.width = n
			case "height":
				s.height = n
			}
		}
	}
	return &s
}

func (r *reader) svg() *size {
	const longestProlog = 16 << 20
	d := xml.NewDecoder(io.LimitReader(r, longestProlog))
	d.Strict, d.CharsetReader = false, func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	for {
		token, err := d.RawToken()
		if err != nil {
			return nil
		}
		root, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		s := size{kind: IMAGETYPE_SVG, width: -1, height: -1}
		for _, a := range root.Attr {
			switch a.Name {
			case xml.Name{Local: "width"}:
				s.width, s.widthUnit = dimension(a.Value)
			case xml.Name{Local: "height"}:
				s.height, s.heightUnit = dimension(a.Value)
			}
		}
		if !vm.EqualFold(root.Name.Local, "svg") || s.width < 0 || s.height < 0 {
			return nil
		}
		return &s
	}
}

// dimension reads digits and then letters, or gives -1.
func dimension(text string) (int, string) {
	digits := strings.TrimRightFunc(text, func(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' })
	n, err := strconv.ParseUint(digits, 10, 32)
	if err != nil {
		return -1, ""
	}
	return int(n), text[len(digits):]
}
