package charset

import (
	"strings"
	"unicode/utf16"
)

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// Base64Value returns the six bits that a Base64 digit stands for, or -1.
func Base64Value(c byte) int { return strings.IndexByte(base64Digits, c) }

// utf7Value is Base64Value; IMAP has a comma in place of the slash.
func utf7Value(c byte, imap bool) int {
	switch {
	case imap && c == ',':
		return 63
	case imap && c == '/':
		return -1
	}
	return Base64Value(c)
}

func utf7Opener(imap bool) byte {
	if imap {
		return '&'
	}
	return '+'
}

func endsBase64(r rune) bool { return strings.ContainsRune(" \t\r\n'(),.:?", r) }

func isDirect(r rune) bool {
	return r < 0x80 && (r != '+' && Base64Value(byte(r)) >= 0 || r == 0 || r == '-' || endsBase64(r))
}

func isPrintable(r rune) bool { return r >= ' ' && r <= '~' }

func decodeUTF7(dst []rune, s string, imap bool) []rune {
	for s != "" {
		c := rune(s[0])
		switch s = s[1:]; {
		case c >= 0x80 || imap && !isPrintable(c):
			dst = append(dst, Bad)
		case byte(c) != utf7Opener(imap):
			dst = append(dst, c)
		case strings.HasPrefix(s, "-"):
			dst, s = append(dst, c), s[1:]
		default:
			dst, s = decodeUTF7Run(dst, s, imap)
		}
	}
	return dst
}

// decodeUTF7Run reads a stretch of Base64 and the hyphen that may end it.
func decodeUTF7Run(dst []rune, s string, imap bool) (_ []rune, rest string) {
	var bits, high rune
	nbits := 0
	for ; s != "" && utf7Value(s[0], imap) >= 0; s = s[1:] {
		bits = bits<<6 | rune(utf7Value(s[0], imap))
		if nbits += 6; nbits < 16 {
			continue
		}
		nbits -= 16
		unit := bits >> nbits
		bits &= 1<<nbits - 1
		isLow := unit&0xFC00 == 0xDC00
		if high != 0 && !isLow {
			dst, high = append(dst, Bad), 0
		}
		switch {
		case high != 0:
			dst, high = append(dst, utf16.DecodeRune(high, unit)), 0
		case isLow, imap && isPrintable(unit) && unit != '&':
			dst = append(dst, Bad)
		case utf16.IsSurrogate(unit):
			high = unit
		default:
			dst = append(dst, unit)
		}
	}
	rest, closed := strings.CutPrefix(s, "-")
	if imap && s == "" && high != 0 && nbits != 0 { // both the pair and the stretch are unfinished
		dst = append(dst, Bad)
	}
	if nbits >= 6 || bits != 0 || high != 0 || imap && !closed {
		dst = append(dst, Bad)
	}
	if imap && !closed && rest != "" {
		rest = rest[1:]
	}
	return dst, rest
}

// strictUTF7 applies the rules that decoding overlooks.
func strictUTF7(s string) bool {
	for i := 0; i < len(s); i++ {
		if c := s[i]; c == '+' {
			if i+1 < len(s) && s[i+1] != '-' && Base64Value(s[i+1]) < 0 {
				return false
			}
			for i+1 < len(s) && Base64Value(s[i+1]) >= 0 {
				i++
			}
		} else if !isDirect(rune(c)) && (!isPrintable(rune(c)) || c == '\\' || c == '~') {
			return false
		}
	}
	return true
}

func (w *Encoder) appendUTF7(dst []byte, r rune) []byte {
	imap := w.To.form == imapForm
	switch {
	case imap && r == '&':
		return append(w.leaveBase64(dst, true), "&-"...)
	case imap && isPrintable(r), !imap && isDirect(r):
		return append(w.leaveBase64(dst, imap || !endsBase64(r)), byte(r))
	case w.shift == 0:
		dst, w.shift = append(dst, utf7Opener(imap)), 1
	}
	if r > 0xFFFF {
		high, low := utf16.EncodeRune(r)
		dst, r = w.appendBits(dst, uint32(high), 16), low
	}
	return w.appendBits(dst, uint32(r), 16)
}

// appendBits writes the low n bits of value, six to a digit.
func (w *Encoder) appendBits(dst []byte, value uint32, n uint8) []byte {
	w.bits = w.bits<<n | value
	for w.nbits += n; w.nbits >= 6; {
		w.nbits -= 6
		six := w.bits >> w.nbits & 63
		switch {
		case w.To.form == uuencodeForm:
			dst = append(dst, uuDigit(byte(six)))
		case w.To.form == imapForm && six == 63:
			dst = append(dst, ',')
		default:
			dst = append(dst, base64Digits[six])
		}
	}
	return dst
}

func (w *Encoder) flushBits(dst []byte) []byte { return w.appendBits(dst, 0, (6-w.nbits)%6) }

func (w *Encoder) leaveBase64(dst []byte, hyphen bool) []byte {
	if dst = w.flushBits(dst); w.shift != 0 && hyphen {
		dst = append(dst, '-')
	}
	w.shift = 0
	return dst
}
