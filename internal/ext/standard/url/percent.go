package url

import (
	"strings"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// unreserved has bit 0 for the bytes that urlencode keeps, and bit 1 for rawurlencode.
var unreserved = [256]byte{
	'-': 3, '.': 3, '_': 3, '~': 2,
	'0': 3, 3, 3, 3, 3, 3, 3, 3, 3, 3,
	'A': 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3,
	'a': 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3,
}

// style is PHP_QUERY_RFC1738, in which a space is "+", or PHP_QUERY_RFC3986.
type style byte

// add works in pieces, so as not to hold room for the worst case of a long text.
func (t style) add(out *value.Builder, s string) {
	const digits, piece = "0123456789ABCDEF", 4096
	for ; len(s) > piece; s = s[piece:] {
		t.add(out, s[:piece])
	}
	b, n := out.Extend(3*len(s)), 0
	for _, c := range value.BytesOf(s) {
		switch {
		case unreserved[c]&byte(t) != 0:
			b[n] = c
		case c == ' ' && t == PHP_QUERY_RFC1738:
			b[n] = '+'
		default:
			b[n], b[n+1], b[n+2] = '%', digits[c>>4], digits[c&15]
			n += 2
		}
		n++
	}
	out.Truncate(out.Len() - len(b) + n)
}

func (t style) encode(m *vm.VM, s *value.String) *value.String {
	text, n := s.View(), 0
	for n < len(text) && unreserved[text[n]]&byte(t) != 0 {
		n++
	}
	if n == len(text) {
		return s.Retain()
	}
	out := m.NewBuilder(len(text) + 2*min(len(text)-n, 1<<16))
	out.Add(text[:n])
	t.add(&out, text[n:])
	return out.Finish()
}

// Encode is urlencode.
//
//php:func urlencode(string $string): string
//php:pure
//php:quiet
func Encode(m *vm.VM, s *value.String) *value.String { return style(PHP_QUERY_RFC1738).encode(m, s) }

// EncodeRaw is rawurlencode.
//
//php:func rawurlencode(string $string): string
//php:pure
//php:quiet
func EncodeRaw(m *vm.VM, s *value.String) *value.String { return style(PHP_QUERY_RFC3986).encode(m, s) }

// Decode is rawurldecode, or with plus urldecode.
func Decode(m *vm.VM, s string, plus bool) *value.String {
	out := m.AllocString(len(s))
	space := byte('+')
	if plus {
		space = ' '
	}
	out.Truncate(decodeInto(out.Bytes(), s, space))
	return out
}

// decodeInto is apart so that its loop has the registers to itself.
//
//go:noinline
func decodeInto(b []byte, s string, forPlus byte) (n int) {
	for i := 0; i < len(s); i, n = i+1, n+1 {
		c := s[i]
		if c <= '+' {
			if c == '+' {
				c = forPlus
			} else if c == '%' && i+2 < len(s) {
				if high, low := bytescan.HexValue(s[i+1]), bytescan.HexValue(s[i+2]); high|low < 16 {
					c, i = high<<4|low, i+2
				}
			}
		}
		b[n] = c
	}
	return n
}

//php:func urldecode(string $string): string
//php:pure
//php:quiet
func urldecode(m *vm.VM, s *value.String) *value.String {
	if strings.IndexByte(s.View(), '+') < 0 {
		return rawurldecode(m, s)
	}
	return Decode(m, s.View(), true)
}

//php:func rawurldecode(string $string): string
//php:pure
//php:quiet
func rawurldecode(m *vm.VM, s *value.String) *value.String {
	if strings.IndexByte(s.View(), '%') < 0 {
		return s.Retain()
	}
	return Decode(m, s.View(), false)
}
