package stream

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

const (
	errBadSequence = Reason("invalid byte sequence")
)

// lineOptions are the parameters of the convert.* filters.
type lineOptions struct {
	length      int
	breaks      string
	binary      bool
	encodeFirst bool
	column      int
	held        string // input that cannot be converted until more has come
}

func newConvertFilter(m *vm.VM, name string, params value.Value) Filter {
	o := &lineOptions{}
	if params.IsArray() {
		get := params.Arr().GetStr
		if v := get("line-break-chars"); !v.IsUndef() {
			o.breaks = m.GoString(v)
		}
		if v := get("line-length"); !v.IsUndef() {
			o.length = int(m.ToInt(v))
		}
		o.binary, o.encodeFirst = m.ToBool(get("binary")), m.ToBool(get("force-encode-first"))
	} else if !params.IsUndef() {
		m.Warn("Stream filter (%s): invalid filter parameter", name)
		return nil
	}
	kind := vm.Lower(name[len("convert."):])
	if strings.HasSuffix(kind, "-encode") {
		if o.length < 4 {
			o.length, o.breaks = 0, ""
		} else if o.breaks == "" {
			o.breaks = "\r\n"
		}
	}
	switch kind {
	case "base64-encode":
		return Converter(name, o.encodeBase64)
	case "base64-decode":
		return Converter(name, new(base64Decoder).convert)
	case "quoted-printable-encode":
		return Converter(name, o.encodeQuoted)
	case "quoted-printable-decode":
		return Converter(name, o.decodeQuoted)
	}
	return nil
}

func (o *lineOptions) encodeBase64(out []byte, in string, last bool) ([]byte, error) {
	in = o.held + in
	if o.held = ""; !last {
		whole := len(in) - len(in)%3
		in, o.held = in[:whole], strings.Clone(in[whole:])
	}
	for in != "" {
		n := len(in)
		if o.length > 0 {
			if o.length-o.column < 4 {
				out, o.column = append(out, o.breaks...), 0
			}
			n = min(n, (o.length-o.column)/4*3)
			o.column += base64.StdEncoding.EncodedLen(n)
		}
		out, in = base64.StdEncoding.AppendEncode(out, value.BytesOf(in[:n])), in[n:]
	}
	return out, nil
}

type base64Decoder struct {
	bits, count uint
	padded      bool
}

// convert skips what is not in the alphabet, but refuses data after padding.
func (d *base64Decoder) convert(out []byte, in string, _ bool) ([]byte, error) {
	for i := range len(in) {
		digit := strings.IndexByte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", in[i])
		switch {
		case in[i] == '=':
			if d.padded = true; d.count == 0 || d.count == 6 {
				return nil, errBadSequence
			}
		case digit < 0:
		case d.padded:
			return nil, errBadSequence
		default:
			d.bits = d.bits<<6 | uint(digit)
			if d.count += 6; d.count >= 8 {
				d.count -= 8
				out = append(out, byte(d.bits>>d.count))
			}
		}
	}
	return out, nil
}

func (o *lineOptions) encodeQuoted(out []byte, in string, last bool) ([]byte, error) {
	in, o.held = o.held+in, ""
	lines := !o.binary && o.breaks != ""
	blanks, trailing := 0, false // of the run of blanks that is being written
	for in != "" {
		if lines && strings.HasPrefix(in, o.breaks) {
			out, in, o.column = append(out, o.breaks...), in[len(o.breaks):], 0
			continue
		}
		if lines && !last && strings.HasPrefix(o.breaks, in) {
			o.held = strings.Clone(in)
			break
		}
		c := in[0]
		plain := c > ' ' && c <= '~' && c != '=' && !(o.encodeFirst && o.column == 0)
		if !o.binary && (c == ' ' || c == '\t') {
			if blanks == 0 {
				rest := strings.TrimLeft(in, " \t")
				blanks, trailing = len(in)-len(rest), lines && strings.HasPrefix(rest, o.breaks)
			}
			blanks, plain = blanks-1, !trailing
		}
		width := 3
		if plain {
			width = 1
		}
		if o.length > 0 && o.length-o.column <= width {
			out, o.column = append(append(out, '='), o.breaks...), 0
		}
		if plain {
			out = append(out, c)
		} else {
			out = append(out, '=', "0123456789ABCDEF"[c>>4], "0123456789ABCDEF"[c&15])
		}
		in, o.column = in[1:], o.column+width
	}
	return out, nil
}

func (o *lineOptions) decodeQuoted(out []byte, in string, last bool) ([]byte, error) {
	in, o.held = o.held+in, ""
	for {
		plain, rest, found := strings.Cut(in, "=")
		if out = append(out, plain...); !found {
			return out, nil
		}
		if len(rest) >= 2 && hexDigit(rest[0]) >= 0 && hexDigit(rest[1]) >= 0 {
			out, in = append(out, byte(hexDigit(rest[0])<<4|hexDigit(rest[1]))), rest[2:]
			continue
		}
		soft, breaks := strings.TrimLeft(rest, " \t"), cmp.Or(o.breaks, "\r\n")
		switch {
		case strings.HasPrefix(soft, breaks):
			in = soft[len(breaks):]
		case !last && (strings.HasPrefix(breaks, soft) || len(rest) == 1 && hexDigit(rest[0]) >= 0):
			o.held = "=" + rest
			return out, nil
		case o.breaks == "" && soft != "" && (soft[0] == '\n' || soft[0] == '\r'):
			in = soft[1:]
		default:
			return nil, errBadSequence
		}
	}
}
