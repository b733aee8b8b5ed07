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

// stops marks the first byte of a word that is beyond ASCII, a control character, a quote, a backslash or other.
// A byte that borrows sets its high bit; what that does to later bytes is never looked at.
func stops(w uint64, other byte) uint64 {
	return (w | (w - ' '*ones) | (w ^ '"'*ones - ones) | (w ^ '\\'*ones - ones) | (w ^ uint64(other)*ones - ones)) & highs
}

// markupStops is like stops for <, >, & and the apostrophe.
func markupStops(w uint64) uint64 {
	return ((w | 2*ones) ^ '>'*ones - ones | ((w | ones) ^ '\''*ones - ones)) & highs
}

// plainPrefix counts the bytes at the start of s before one that stops marks, or with markup, that markupStops does.
func plainPrefix(s string, other byte, markup bool) int {
	b := value.BytesOf(s)
	for n := 0; ; n += 8 {
		var w uint64
		switch left := len(b) - n; {
		case left >= 8:
			w = binary.LittleEndian.Uint64(b[n:])
		case n > 0: // zeros follow the end, and are stops
			w = binary.LittleEndian.Uint64(b[len(b)-8:]) >> (64 - 8*left)
		case left >= 4:
			w = uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[left-4:]))<<(8*(left-4))
		case left > 0:
			w = uint64(b[0]) | uint64(b[left/2])<<(8*(left/2)) | uint64(b[left-1])<<(8*(left-1))
		}
		found := stops(w, other)
		if markup {
			found |= markupStops(w)
		}
		if found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
}

// quote writes a string, or reports false and writes nothing if it is not UTF-8.
func (e *encoder) quote(s string) bool {
	slash, markup := byte('/'), e.has(JSON_HEX_TAG|JSON_HEX_AMP|JSON_HEX_APOS)
	if e.has(JSON_UNESCAPED_SLASHES) {
		slash = '"'
	}
	if len(s) > blockSize {
		e.m.Reserve(len(s))
	}
	start := len(e.pending)
	e.AddByte('"')
	for {
		n := plainPrefix(s, slash, markup)
		if e.Add(s[:n]); n == len(s) {
			break
		}
		size := 1
		if s = s[n:]; s[0] < utf8.RuneSelf {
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
	case i >= 0:
		e.pending = append(e.pending, '\\', escapeLetters[i])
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
