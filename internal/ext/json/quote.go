package json

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/value"
)

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// plainPrefix counts the ASCII bytes at the start of s before a control character, a quote, a backslash or other.
func plainPrefix(s string, other byte) (n int) {
	b := value.BytesOf(s)
	for ; n+8 <= len(b); n += 8 {
		w := binary.LittleEndian.Uint64(b[n:])
		// A byte that borrows sets its high bit; what that does to later bytes is never looked at.
		if stops := (w | (w - ' '*ones) | (w ^ '"'*ones - ones) | (w ^ '\\'*ones - ones) | (w ^ uint64(other)*ones - ones)) & highs; stops != 0 {
			return n + bits.TrailingZeros64(stops)/8
		}
	}
	for ; n < len(b); n++ {
		if c := b[n]; c-' ' >= 0x60 || c == '"' || c == '\\' || c == other {
			break
		}
	}
	return n
}

// quote writes a string, or reports false and writes nothing if it is not UTF-8.
func (e *encoder) quote(s string) bool {
	const hexFlags = JSON_HEX_TAG | JSON_HEX_AMP | JSON_HEX_APOS
	if len(s) <= shortString && !e.has(hexFlags) && e.quoteShort(s) {
		return true
	}
	e.m.Reserve(len(s))
	start := len(e.pending)
	e.AddByte('"')
	for s != "" {
		if !e.has(hexFlags) {
			n := plainPrefix(s, '/')
			if e.Add(s[:n]); n == len(s) {
				break
			}
			s = s[n:]
		}
		size := 1
		if s[0] < utf8.RuneSelf {
			e.escapeASCII(s[0])
		} else if size = e.escapeWide(s); size == 0 {
			e.pending = e.pending[:start]
			return false
		}
		s = s[size:]
	}
	e.AddByte('"')
	return true
}

const shortString = 12

// quoteShort copies a string as it checks it, which for most keys is quicker than two calls.
func (e *encoder) quoteShort(s string) bool {
	out := append(e.pending, '"')
	for i := range len(s) {
		c := s[i]
		if c-' ' >= 0x60 || c == '"' || c == '\\' || c == '/' {
			return false
		}
		out = append(out, c)
	}
	e.pending = append(out, '"')
	return true
}

func (e *encoder) addUnit(unit rune, digits string) {
	e.pending = append(e.pending, '\\', 'u', digits[unit>>12], digits[unit>>8&15], digits[unit>>4&15], digits[unit&15])
}

const (
	lowerHex = "0123456789abcdef"
	upperHex = "0123456789ABCDEF"

	escapable     = "\"\\/\b\f\n\r\t"
	escapeLetters = `"\/bfnrt`
)

func (e *encoder) escapeASCII(c byte) {
	switch i := strings.IndexByte(escapable, c); {
	case c == '"' && e.has(JSON_HEX_QUOT), (c == '<' || c == '>') && e.has(JSON_HEX_TAG),
		c == '&' && e.has(JSON_HEX_AMP), c == '\'' && e.has(JSON_HEX_APOS):
		e.addUnit(rune(c), upperHex)
	case i >= 0 && (c != '/' || !e.has(JSON_UNESCAPED_SLASHES)):
		e.AddByte('\\')
		e.AddByte(escapeLetters[i])
	case c < ' ':
		e.addUnit(rune(c), lowerHex)
	default:
		e.AddByte(c)
	}
}

// escapeWide writes the character that s starts with, and returns its length, or 0 for an error.
func (e *encoder) escapeWide(s string) int {
	r, size := utf8.DecodeRuneInString(s)
	if size == 1 {
		if size = bytescan.InvalidUTF8Len(s); e.has(JSON_INVALID_UTF8_IGNORE) {
			return size
		} else if !e.has(JSON_INVALID_UTF8_SUBSTITUTE) {
			return 0
		}
	}
	switch {
	case e.has(JSON_UNESCAPED_UNICODE) && (r|1 != 0x2029 || e.has(JSON_UNESCAPED_LINE_TERMINATORS)):
		e.pending = utf8.AppendRune(e.pending, r)
	case r > 0xFFFF:
		high, low := utf16.EncodeRune(r)
		e.addUnit(high, lowerHex)
		e.addUnit(low, lowerHex)
	default:
		e.addUnit(r, lowerHex)
	}
	return size
}
