package stream

import (
	"io"
	"math"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

var coreFilters = []FilterFactory{
	{"string.rot13", newByteFilter},
	{"string.toupper", newByteFilter},
	{"string.tolower", newByteFilter},
	{"convert.*", newConvertFilter},
	{"consumed", func(*vm.VM, string, value.Value) Filter { return &consumedFilter{offset: -1} }},
	{"dechunk", func(*vm.VM, string, value.Value) Filter { return Converter("dechunk", new(dechunker).convert) }},
}

// Convert appends the conversion of in to out. Last is set once, at the end.
type Convert func(out []byte, in string, last bool) ([]byte, error)

type converter struct {
	name    string
	convert Convert
}

// Converter makes a filter of a function, whose errors become warnings.
func Converter(name string, convert Convert) Filter { return converter{name, convert} }

func (converter) Close(*vm.VM) {}

func (c converter) Process(s *Stream, b *Batch) FilterStatus {
	out, err := c.convert(nil, strings.Join(b.In, ""), b.Closing)
	if err != nil {
		s.VM.Warn("Stream filter (%s): %s", c.name, err)
		return PSFS_ERR_FATAL
	}
	if len(out) == 0 {
		return PSFS_FEED_ME
	}
	b.Out = append(b.Out, value.ViewBytes(out))
	return PSFS_PASS_ON
}

func newByteFilter(_ *vm.VM, name string, _ value.Value) Filter {
	var table [256]byte
	for i := range table {
		c := byte(i)
		switch letter := c | 0x20; {
		case letter < 'a' || letter > 'z':
		case name == "string.toupper":
			c &^= 0x20
		case name == "string.tolower":
			c = letter
		case letter < 'n':
			c += 13
		default:
			c -= 13
		}
		table[i] = c
	}
	return Converter(name, func(out []byte, in string, _ bool) ([]byte, error) {
		out = append(out, in...)
		for i, c := range out {
			out[i] = table[c]
		}
		return out, nil
	})
}

// consumedFilter leaves its stream, on closing, just after what has passed through.
type consumedFilter struct{ offset int64 }

func (*consumedFilter) Close(*vm.VM) {}

func (f *consumedFilter) Process(s *Stream, b *Batch) FilterStatus {
	if f.offset < 0 {
		f.offset = s.Position
	}
	if seeker, ok := s.Driver.(Seeker); ok && b.Closing {
		seeker.Move(s, f.offset, io.SeekStart)
	}
	f.offset += int64(b.Consumed)
	b.Out = b.In
	return PSFS_PASS_ON
}

// dechunker undoes HTTP's chunked encoding. After a fault it passes everything on.
type dechunker struct {
	state int
	size  int
}

const (
	chunkSizeStart = iota
	chunkSize
	chunkExtension
	chunkSizeLF
	chunkBody
	chunkBodyCR
	chunkBodyLF
	chunkTrailer
	chunkFault
)

func (d *dechunker) convert(out []byte, in string, _ bool) ([]byte, error) {
	for in != "" && d.state != chunkTrailer {
		switch d.state {
		case chunkFault:
			return append(out, in...), nil
		case chunkBody:
			n := min(d.size, len(in))
			out, in = append(out, in[:n]...), in[n:]
			if d.size -= n; d.size == 0 {
				d.state = chunkBodyCR
			}
		default:
			if d.frame(in[0]) {
				in = in[1:]
			}
		}
	}
	return out, nil
}

// frame reads a byte outside a chunk's body, and reports whether it used it.
func (d *dechunker) frame(c byte) bool {
	switch digit := hexDigit(c); d.state {
	case chunkSizeStart, chunkSize:
		switch {
		case digit >= 0 && d.size < math.MaxInt>>4:
			d.size, d.state = d.size<<4|digit, chunkSize
			return true
		case digit >= 0 || d.state == chunkSizeStart:
			d.state = chunkFault
		default:
			d.state = chunkExtension
		}
		return false
	case chunkExtension:
		if c == '\r' || c == '\n' {
			d.state++
		}
		return c != '\n'
	case chunkBodyCR:
		d.state++
		return c == '\r'
	}
	switch {
	case c != '\n':
		d.state = chunkFault
	case d.state == chunkBodyLF:
		d.state = chunkSizeStart
	case d.size == 0:
		d.state = chunkTrailer
	default:
		d.state = chunkBody
	}
	return c == '\n'
}

func hexDigit(c byte) int {
	if c >= 'A' {
		c |= 0x20
	}
	return strings.IndexByte("0123456789abcdef", c)
}
