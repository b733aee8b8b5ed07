package html

import (
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

type family uint8

const (
	unicode family = iota
	singleByte
	big5
	big5HK
	gb2312
	shiftJIS
	eucJP
)

// charset is an encoding of text. Its zero value is UTF-8. The multi-byte East
// Asian ones are only split into characters, and never mapped to Unicode.
type charset struct {
	family
	table *charmap.Charmap
}

// charsetFor reads an $encoding argument, or else the settings.
func charsetFor(m *vm.VM, name string) charset {
	if name == "" {
		name = m.INI("internal_encoding")
	}
	if name == "" {
		name = m.INI("default_charset")
	}
	if name == "UTF-8" || name == "utf-8" || name == "" {
		return charset{}
	}
	switch vm.Lower(name) {
	case "utf-8":
	case "iso-8859-1", "iso8859-1":
		return charset{singleByte, charmap.ISO8859_1}
	case "iso-8859-5", "iso8859-5":
		return charset{singleByte, charmap.ISO8859_5}
	case "iso-8859-15", "iso8859-15":
		return charset{singleByte, charmap.ISO8859_15}
	case "cp1252", "windows-1252", "1252":
		return charset{singleByte, charmap.Windows1252}
	case "cp1251", "windows-1251", "win-1251":
		return charset{singleByte, charmap.Windows1251}
	case "cp866", "866", "ibm866":
		return charset{singleByte, charmap.CodePage866}
	case "koi8-r", "koi8-ru", "koi8r":
		return charset{singleByte, charmap.KOI8R}
	case "macroman":
		return charset{singleByte, charmap.Macintosh}
	case "big5", "950":
		return charset{family: big5}
	case "big5-hkscs":
		return charset{family: big5HK}
	case "gb2312", "936":
		return charset{family: gb2312}
	case "shift_jis", "sjis", "932", "sjis-win", "cp932":
		return charset{family: shiftJIS}
	case "eucjp", "euc-jp", "eucjp-win":
		return charset{family: eucJP}
	default:
		m.Warn(`Charset "%s" is not supported, assuming UTF-8`, name)
	}
	return charset{}
}

const (
	invalid  = -1
	unmapped = 0xffff // a noncharacter, which no entity names
)

// next reads the character at the start of s, whose first byte is not ASCII.
func (c charset) next(s string) (r rune, n int) {
	switch c.family {
	case unicode:
		if r, n = utf8.DecodeRuneInString(s); n == 1 {
			return invalid, bytescan.InvalidUTF8Len(s)
		}
		return r, n
	case singleByte:
		if r = c.table.DecodeByte(s[0]); r != utf8.RuneError {
			return r, 1
		} else if c.hasControls() {
			return rune(s[0]), 1
		}
		return unmapped, 1
	}
	var b [3]byte
	copy(b[:], s)
	n, ok := c.measure(b[0], b[1], b[2])
	if !ok {
		return invalid, n
	}
	return unmapped, n
}

func within(c, low, high byte) bool { return c >= low && c <= high }

// measure gives the length of an East Asian character, or of an error.
func (f family) measure(a, b, c byte) (n int, ok bool) {
	stray := func(c byte) bool { return c == 0xa0 || c == 0xff || f == gb2312 && (c == 0x8e || c == 0x8f) }
	switch {
	case f == big5 || f == big5HK:
		if !within(a, 0x81, 0xfe) {
			return 1, f == big5
		}
		ok = within(b, 0x40, 0x7e) || within(b, 0xa1, 0xfe)
	case f == shiftJIS:
		if !within(a, 0x81, 0x9f) && !within(a, 0xe0, 0xfc) {
			return 1, within(a, 0xa1, 0xdf)
		}
		ok = within(b, 0x40, 0x7e) || within(b, 0x80, 0xfc)
	case f == eucJP && a == 0x8f:
		switch {
		case within(b, 0xa1, 0xfe) && within(c, 0xa1, 0xfe):
			return 3, true
		case stray(b) && stray(c):
			return 3, false
		case stray(b):
			return 2, false
		}
	case within(a, 0xa1, 0xfe) || f == eucJP && a == 0x8e:
		if ok = within(b, 0xa1, 0xfe); stray(b) || a == 0x8e && b > 0xdf {
			return 2, false
		}
	default:
		return 1, !stray(a)
	}
	if ok {
		return 2, true
	}
	return 1, false
}

// hasControls is true where the library's table lacks the controls from 0x80.
func (c charset) hasControls() bool {
	return c.table == charmap.ISO8859_5 || c.table == charmap.ISO8859_15
}

func (c charset) isLatin1() bool { return c.table == charmap.ISO8859_1 }

// fromUTF8 converts the text of an entity, or gives "" if the charset lacks it.
func (c charset) fromUTF8(text string) string {
	if c.family == unicode || text == "" {
		return text
	}
	r, n := utf8.DecodeRuneInString(text)
	b, ok := byte(r), r >= ' ' && r < '~' && (r != '\\' || c.family < shiftJIS) // Japanese fonts show a yen sign
	if r >= 0x80 && r < 0xa0 && c.hasControls() {
		ok = true
	} else if c.family == singleByte {
		b, ok = c.table.EncodeRune(r)
	}
	if !ok || n < len(text) {
		return ""
	}
	return value.Char(b).View()
}
