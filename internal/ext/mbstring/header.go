package mbstring

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/charset"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// headerWriter folds a mail header: plain words as long as they last, then encoded words to the end.
type headerWriter struct {
	m         *vm.VM
	out       []byte
	charset   encoding
	quoted    bool // the Q encoding rather than B
	newline   string
	lineStart int // negative while the field's name takes up room
}

var questionMark = charset.Substitution{Char: '?'}

func (w *headerWriter) column() int { return len(w.out) - w.lineStart }

func (w *headerWriter) fold() {
	w.m.CheckTime()
	w.m.Reserve(len(w.out))
	w.out = append(append(w.out, w.newline...), ' ')
	w.lineStart = len(w.out)
}

// separate folds if what comes next would pass the limit, and else writes a space unless nothing precedes it.
func (w *headerWriter) separate(next, limit int) {
	if w.column()+next > limit {
		w.fold()
	} else if len(w.out) > 0 {
		w.out = append(w.out, ' ')
	}
}

func needsEncoding(r rune) bool { return r < ' ' || r > '~' || r == '=' || r == '?' || r == '_' }

func (w *headerWriter) write(text []rune) {
	const longestWord, longestLastWord = 74, 85
	for len(text) > 0 {
		n := 0
		for n < len(text) && text[n] == ' ' {
			n++
		}
		for n < len(text) && text[n] != ' ' {
			n++
		}
		word, last := text[:n], n == len(text)
		switch {
		case slices.ContainsFunc(word, needsEncoding), !last && n >= longestWord, n > longestLastWord:
			w.separate(len(w.charset.MIME), 55)
			w.writeEncoded(text)
			return
		case !last || len(w.out) > 0:
			w.separate(n, longestWord)
		}
		w.out, text = append(w.out, string(word)...), text[min(n+1, len(text)):]
	}
}

func (w *headerWriter) appendPayload(dst, raw []byte) []byte {
	if !w.quoted {
		return base64.StdEncoding.AppendEncode(dst, raw)
	}
	for _, c := range raw {
		if charset.Base64Value(c) >= 0 && c-'0' > 9 || c == '!' || c == '*' || c == '-' {
			dst = append(dst, c)
		} else {
			dst = charset.AppendQuoted(dst, c)
		}
	}
	return dst
}

func (w *headerWriter) writeEncoded(text []rune) {
	const longestLine = 73
	scheme := "?B?"
	if w.quoted {
		scheme = "?Q?"
	}
	var raw, payload []byte
	for {
		w.out = append(w.out, "=?"+w.charset.MIME+scheme...)
		encoder := charset.Encoder{To: w.charset, Substitution: questionMark}
		for raw = raw[:0]; len(text) > 0; text = text[1:] {
			longer := encoder
			extended := longer.Append(raw, text[:1])
			ended := longer
			if payload = w.appendPayload(payload[:0], ended.Finish(extended)); len(raw) > 0 && w.column()+len(payload) > longestLine {
				break
			}
			encoder, raw = longer, extended
		}
		if w.out = append(w.appendPayload(w.out, encoder.Finish(raw)), "?="...); len(text) == 0 {
			return
		}
		w.fold()
	}
}

func (st *state) encodeHeader(s string, to encoding, quoted bool, newline string, indent int64) string {
	text := st.decode(st.internal, s)
	word := text
	for len(word) > 0 && word[0] == ' ' {
		word = word[1:]
	}
	if !slices.ContainsFunc(word, func(r rune) bool { return r == ' ' || needsEncoding(r) }) {
		return s
	}
	w := headerWriter{m: st.m, out: make([]byte, 0, 2*len(s)), charset: to, quoted: quoted}
	if indent > 0 && indent < 74 {
		w.lineStart = -int(indent)
	}
	w.newline, _, _ = strings.Cut(newline[:min(len(newline), 8)], "\x00")
	w.write(text)
	return value.ViewBytes(w.out)
}

//php:func mb_encode_mimeheader(string $string, ?string $charset = null, ?string $transfer_encoding = null, string $newline = "\r\n", int $indent = 0): string
func encodeMIMEHeader(m *vm.VM, s string, name, scheme vm.Opt[string], newline string, indent int64) (string, error) {
	st, to, err := begin(m, 2, name)
	quoted := false
	switch {
	case err != nil:
		return "", err
	case !name.Set:
		to, quoted = charset.Lookup(st.language.mailCharset), st.language.header != "BASE64"
	case to.MIME == "" || to.Name == "Quoted-Printable":
		return "", m.ValueError(2, `"%s" cannot be used for MIME header encoding`, name.Val)
	}
	if c := (scheme.Val + " ")[0] | 0x20; c == 'b' || c == 'q' {
		quoted = c == 'q'
	}
	return st.encodeHeader(s, to, quoted, newline, indent), nil
}

const headerSpace = " \t\r\n"

//php:func mb_decode_mimeheader(string $string): string
func decodeMIMEHeader(m *vm.VM, s string) *value.String {
	st := stateOf(m)
	m.Reserve(len(s))
	text := make([]rune, 0, len(s))
	spaceDue := false // white space after an encoded word counts only before plain text
	for s != "" {
		m.CheckTime()
		if from, raw, rest := readEncodedWord(s); from != nil {
			text, s = from.Decode(text, string(raw)), strings.TrimLeft(rest, headerSpace)
			spaceDue = len(s) < len(rest)
			continue
		}
		if spaceDue {
			text, spaceDue = append(text, ' '), false
		}
		if s[0] == '\r' || s[0] == '\n' {
			if s = strings.TrimLeft(s, headerSpace); s != "" {
				text = append(text, ' ')
			}
			continue
		}
		end := strings.IndexAny(s[1:], "=\r\n") + 1
		if end == 0 {
			end = len(s)
		}
		text, s = charset.ASCII.Decode(text, s[:end]), s[end:]
	}
	return st.result(st.appendEncoded(st.bytes[:0], text, charset.Encoder{To: st.internal, Substitution: questionMark}))
}

// readEncodedWord reads =?charset?scheme?payload?= at the start of s. The encoding is nil if that is not there.
func readEncodedWord(s string) (from encoding, raw []byte, rest string) {
	s, opened := strings.CutPrefix(s, "=?")
	if !opened {
		return nil, nil, ""
	}
	name, s, _ := strings.Cut(s, "?")
	if from = charset.Lookup(name); from == nil || len(s) < 2 || s[1] != '?' || s[0]|0x20 != 'b' && s[0]|0x20 != 'q' {
		return nil, nil, ""
	}
	payload, rest, closed := strings.Cut(s[2:], "?=")
	if !closed {
		payload = strings.TrimSuffix(payload, "?")
	}
	transfer := charset.Base64
	if s[0]|0x20 == 'q' {
		transfer, payload = charset.Lookup("qprint"), strings.ReplaceAll(payload, "_", " ")
	}
	w := charset.Encoder{To: charset.Bytes, Substitution: questionMark}
	return from, w.Convert(nil, payload, transfer, nil), rest
}
