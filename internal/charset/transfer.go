package charset

import (
	"strconv"
	"strings"
	"sync"
)

func decodeBase64(dst []rune, s string) []rune {
	bits, nbits := 0, 0
	for i := range len(s) {
		if value := Base64Value(s[i]); value >= 0 {
			bits = bits<<6 | value
			if nbits += 6; nbits >= 8 {
				nbits -= 8
				dst = append(dst, rune(bits>>nbits&0xFF))
			}
		} else if strings.IndexByte("\r\n \t=", s[i]) < 0 {
			dst = append(dst, Bad)
		}
	}
	return dst
}

// appendBase64 counts bytes in w.column, to break lines after 76 digits.
func (w *Encoder) appendBase64(dst []byte, b byte) []byte {
	if w.column == 57 {
		dst, w.column = append(dst, "\r\n"...), 0
	}
	w.column++
	return w.appendBits(dst, uint32(b), 8)
}

func (w *Encoder) finishBase64(dst []byte) []byte {
	return append(w.flushBits(dst), "=="[:(3-w.column%3)%3]...)
}

// HexPair returns the byte that the first two digits of s stand for.
func HexPair(s string) (byte, bool) {
	if len(s) < 2 {
		return 0, false
	}
	n, err := strconv.ParseUint(s[:2], 16, 8)
	return byte(n), err == nil
}

// AppendQuoted writes b as =XX.
func AppendQuoted(dst []byte, b byte) []byte {
	const hex = "0123456789ABCDEF"
	return append(dst, '=', hex[b>>4], hex[b&15])
}

func decodeQuotedPrintable(dst []rune, s string) []rune {
	for size := 0; s != ""; s = s[size:] {
		if s[0] != '=' {
			dst, size = append(dst, rune(s[0])), 1
		} else if b, ok := HexPair(s[1:]); ok {
			dst, size = append(dst, rune(b)), 3
		} else if strings.HasPrefix(s, "=\r\n") {
			size = 3
		} else if strings.HasPrefix(s, "=\r") || strings.HasPrefix(s, "=\n") {
			size = 2
		} else {
			dst, size = append(dst, '='), 1
		}
	}
	return dst
}

func (w *Encoder) appendQuotedPrintable(dst []byte, b byte) []byte {
	afterCR := w.shift == '\r'
	switch w.shift = b; {
	case b == 0:
		w.column = 0
		return append(dst, 0)
	case b == '\n' && afterCR:
		return dst
	case b == '\n' || b == '\r':
		w.column = 0
		return append(dst, "\r\n"...)
	case w.column >= 72:
		dst, w.column = append(dst, "=\r\n"...), 0
	}
	if b >= 0x80 || b == '=' {
		w.column += 3
		return AppendQuoted(dst, b)
	}
	w.column++
	return append(dst, b)
}

func uuDigit(six byte) byte {
	if six == 0 {
		return '`'
	}
	return ' ' + six
}

const uuLine = 45

func decodeUuencode(dst []rune, s string) []rune {
	_, s, _ = strings.Cut("\n"+s, "\nbegin ")
	_, s, _ = strings.Cut(s, "\n")
	for line := range strings.Lines(s) {
		left, bits, nbits := int(line[0]-' ')&63, 0, 0
		if left == 0 || strings.TrimSpace(line) == "end" {
			break
		}
		for i := 1; i < len(line) && left > 0; i++ {
			bits = bits<<6 | int(line[i]-' ')&63
			if nbits += 6; nbits >= 8 {
				nbits, left = nbits-8, left-1
				dst = append(dst, rune(bits>>nbits&0xFF))
			}
		}
	}
	return dst
}

func (w *Encoder) appendUuencode(dst []byte, b byte) []byte {
	if !w.started {
		dst, w.started = append(dst, "begin 0644 filename\n"...), true
	}
	if w.column == 0 {
		dst = append(dst, uuDigit(uuLine))
	}
	if dst, w.column = w.appendBits(dst, uint32(b), 8), w.column+1; w.column == uuLine {
		dst, w.column = append(dst, '\n'), 0
	}
	return dst
}

// finishUuencode pads the last line and corrects its length, which dst must still hold.
func (w *Encoder) finishUuencode(dst []byte) []byte {
	if w.column == 0 {
		return dst
	}
	for n := w.column; n%3 != 0; n++ {
		dst = w.appendBits(dst, 0, 8)
	}
	if at := len(dst) - (w.column+2)/3*4 - 1; at >= 0 {
		dst[at] = uuDigit(byte(w.column))
	}
	return append(dst, '\n')
}

var entities struct {
	once  sync.Once
	names map[rune]string
	codes map[string]rune
}

func loadEntities() {
	entities.once.Do(func() {
		entities.names, entities.codes = map[rune]string{}, map[string]rune{}
		data, _ := files.ReadFile("tables/entities.txt")
		for line := range strings.Lines(string(data)) {
			name, number, _ := strings.Cut(strings.TrimSpace(line), " ")
			n, _ := strconv.Atoi(number)
			entities.names[rune(n)], entities.codes[name] = name, rune(n)
		}
	})
}

func appendEntity(dst []byte, r rune) []byte {
	if r < 0x80 {
		return append(dst, byte(r))
	}
	if loadEntities(); entities.names[r] != "" {
		return append(append(append(dst, '&'), entities.names[r]...), ';')
	}
	return append(strconv.AppendInt(append(dst, "&#"...), int64(r), 10), ';')
}

func decodeEntities(dst []rune, s string) []rune {
	loadEntities()
	for size := 0; s != ""; s = s[size:] {
		r := rune(s[0])
		if size = 1; r == '&' {
			name, _, closed := strings.Cut(s[1:min(len(s), 34)], ";")
			if code, ok := entityCode(name); ok && closed {
				r, size = code, len(name)+2
			}
		}
		dst = append(dst, r)
	}
	return dst
}

func entityCode(name string) (rune, bool) {
	digits, numeric := strings.CutPrefix(name, "#")
	if !numeric {
		r, ok := entities.codes[name]
		return r, ok
	}
	base := 10
	if digits != "" && digits[0]|0x20 == 'x' {
		digits, base = digits[1:], 16
	}
	n, err := strconv.ParseUint(digits, base, 32)
	return rune(n), err == nil && n <= 0x10FFFF
}
