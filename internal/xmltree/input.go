package xmltree

import (
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/tusker-php/tusker/internal/charset"
)

// input is the text that a parser has been given, as UTF-8 with plain line feeds.
type input struct {
	src       string
	buf       []byte // the bytes of src; only ever appended to, so that nodes may share them
	pos, mark int
	dropped   int // bytes before src
	final     bool

	raw     []byte // not yet converted
	decoder *charset.Encoding
	afterCR bool

	lines, lineStart, counted int // line feeds before counted, and where the last line starts
}

func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Feed adds input, which it copies.
func (p *Parser) Feed(data string, final bool) {
	p.final = p.final || final
	if p.started && p.decoder == nil {
		p.add(data)
		return
	}
	if p.raw = append(p.raw, data...); p.started {
		p.convert()
	}
}

func (in *input) convert() {
	if in.decoder != nil && in.decoder.HasState() && !in.final { // its decoder needs the whole text
		return
	}
	text := view(in.raw)
	in.raw = nil
	if in.decoder != nil {
		if !in.final {
			whole := len(text) - in.decoder.Unfinished(text)
			text, in.raw = text[:whole], []byte(text[whole:])
		}
		text = Decode(text, in.decoder, "\xff")
	}
	in.add(text)
}

func (in *input) add(text string) {
	in.line()
	in.buf, in.dropped, in.lineStart = in.buf[in.pos:], in.dropped+in.pos, in.lineStart-in.pos
	in.pos, in.mark, in.counted = 0, 0, 0
	for text != "" {
		if in.afterCR {
			text = strings.TrimPrefix(text, "\n")
		}
		var line string
		line, text, in.afterCR = strings.Cut(text, "\r")
		if in.buf = append(in.buf, line...); in.afterCR {
			in.buf = append(in.buf, '\n')
		}
	}
	in.src = view(in.buf)
}

// Offset is how many bytes have been read.
func (in *input) Offset() int { return in.dropped + in.pos }

// Raw is the text of the last event, as it was written.
func (in *input) Raw() string { return in.src[in.mark:in.pos] }

func (in *input) line() int {
	if in.pos > in.counted {
		text := in.src[in.counted:in.pos]
		if n := strings.Count(text, "\n"); n > 0 {
			in.lines, in.lineStart = in.lines+n, in.counted+strings.LastIndexByte(text, '\n')+1
		}
		in.counted = in.pos
	}
	return in.lines + 1
}

// Position is the line and column that have been reached.
func (in *input) Position() (line, column int) {
	line = in.line()
	start := min(max(in.lineStart, 0), in.pos)
	return line, 1 + max(-in.lineStart, 0) + utf8.RuneCountInString(in.src[start:in.pos])
}

func (in *input) peek() byte {
	if in.pos < len(in.src) {
		return in.src[in.pos]
	}
	return 0
}

func (in *input) skip(text string) bool {
	found := strings.HasPrefix(in.src[in.pos:], text)
	if found {
		in.pos += len(text)
	}
	return found
}

func (in *input) blanks() bool {
	start := in.pos
	for isBlank(in.peek()) {
		in.pos++
	}
	return in.pos > start
}

func (in *input) take(n int) string {
	in.pos += n
	return in.src[in.pos-n : in.pos]
}

func (in *input) name() string { return in.take(NameLen(in.src[in.pos:], true)) }

// through reads past end, or else all that is left, and gives what came before.
func (in *input) through(end string) (string, bool) {
	text, after, found := strings.Cut(in.src[in.pos:], end)
	in.pos = len(in.src) - len(after)
	return text, found
}

func (in *input) literal() (string, bool) {
	if c := in.peek(); c != '"' && c != '\'' {
		return "", false
	}
	return in.through(in.take(1))
}

// hasToken reports whether all of the next piece of markup or text has arrived.
func (in *input) hasToken(inside bool) bool {
	s := in.src[in.pos:]
	switch {
	case s == "":
		return false
	case s[0] == '&':
		return strings.ContainsAny(s, ";<")
	case s[0] != '<':
		return !inside || strings.IndexByte(s, '<') >= 0
	case strings.HasPrefix(s, "<![CDATA["):
		return strings.Contains(s, "]]>")
	}
	for depth := 0; s != ""; { // a doctype has markup inside
		n, closer := 1, ""
		switch {
		case strings.HasPrefix(s, "<!--"):
			n, closer = 4, "-->"
		case strings.HasPrefix(s, "<?"):
			closer = "?>"
		case s[0] == '"' || s[0] == '\'':
			closer = s[:1]
		case s[0] == '<' && (depth == 0 || !inside):
			depth++
		case s[0] == '>':
			depth--
		}
		var found bool
		if _, s, found = strings.Cut(s[n:], closer); !found || depth == 0 {
			return found
		}
	}
	return false
}

// findEncoding gives nil for UTF-8.
func findEncoding(name string) (*charset.Encoding, bool) {
	if name == "" || strings.EqualFold(name, "UTF-8") {
		return nil, true
	}
	if strings.EqualFold(name, "latin-1") {
		name = "ISO-8859-1"
	}
	e := charset.LookupIconv(name)
	if e != nil && e.IsUTF8() {
		return nil, true
	}
	return e, e != nil && !e.IsTransfer()
}

// KnowsEncoding reports whether documents can be read and written in an encoding.
func KnowsEncoding(name string) bool {
	_, ok := findEncoding(name)
	return ok && name != ""
}

// Decode converts to UTF-8, with bad for each invalid sequence.
func Decode(text string, from *charset.Encoding, bad string) string {
	out := make([]byte, 0, len(text))
	from.Chunks(make([]rune, 0, 1024), text, func(runes []rune) bool {
		for _, r := range runes {
			if r == charset.Bad {
				out = append(out, bad...)
			} else {
				out = utf8.AppendRune(out, r)
			}
		}
		return true
	})
	return view(out)
}

// Encode converts markup from UTF-8, with a reference for each character that the encoding lacks.
func Encode(markup []byte, encoding string) []byte {
	return EncodeWith(markup, encoding, func(r rune) string { return "&#" + strconv.Itoa(int(r)) + ";" })
}

// EncodeWith is Encode with another stand-in.
func EncodeWith(markup []byte, encoding string, standIn func(rune) string) []byte {
	var out []byte
	if strings.EqualFold(encoding, "UTF-16") {
		out, encoding = []byte{0xff, 0xfe}, "UTF-16LE"
	}
	to, ok := findEncoding(encoding)
	if to == nil || !ok {
		return markup
	}
	w := charset.Encoder{To: to}
	for rest := []rune(view(markup)); ; rest = rest[1:] {
		if out, rest = w.Encodable(out, rest); len(rest) == 0 {
			return w.Finish(out)
		}
		out = w.AppendString(out, standIn(rest[0]))
	}
}

// Sniff gives the encoding that a byte order mark shows, and the size of the mark.
func Sniff(s string) (name string, size int) {
	switch {
	case strings.HasPrefix(s, "\xef\xbb\xbf"):
		return "UTF-8", 3
	case strings.HasPrefix(s, "\xff\xfe"):
		return "UTF-16LE", 2
	case strings.HasPrefix(s, "\xfe\xff"):
		return "UTF-16BE", 2
	case strings.HasPrefix(s, "<\x00\x00\x00"):
		return "UTF-32LE", 0
	case strings.HasPrefix(s, "\x00\x00\x00<"):
		return "UTF-32BE", 0
	case strings.HasPrefix(s, "<\x00?\x00"):
		return "UTF-16LE", 0
	case strings.HasPrefix(s, "\x00<\x00?"):
		return "UTF-16BE", 0
	}
	return "", 0
}

// begin settles the encoding, and reads any XML declaration.
func (p *Parser) begin() Event {
	raw := view(p.raw)
	if end := strings.IndexByte(raw, '>'); !p.final && (end < 0 || raw[0] == 0xff && end == len(raw)-1) {
		return Pending
	}
	encoding, mark := Sniff(raw)
	if encoding == "" {
		encoding = p.Encoding
	}
	p.decoder, _ = findEncoding(encoding)
	p.raw, p.started = p.raw[mark:], true
	p.convert()
	if len(p.src) < 6 || !isBlank(p.src[5]) || !p.skip("<?xml") {
		return skipped
	}
	declared := p.declaration()
	if decoder, _ := findEncoding(declared); encoding == "" && decoder != nil && string(decoder.Decode(nil, "<?xml")) == "<?xml" {
		p.decoder, p.raw, p.buf = decoder, p.buf[p.pos:], p.buf[:p.pos:p.pos]
		p.convert()
	}
	return skipped
}

func (p *Parser) pseudoAttribute(name string) (string, bool) {
	if p.blanks(); !p.skip(name) {
		return "", false
	}
	p.blanks()
	p.skip("=")
	p.blanks()
	return p.literal()
}

func (p *Parser) declaration() (encoding string) {
	version, ok := p.pseudoAttribute("version")
	switch {
	case version == "1.0", p.fragment:
	case !ok:
		p.fail(96, "Malformed declaration expecting version")
	case strings.HasPrefix(version, "1."):
		p.report(Warning, 97, "Unsupported version '%s'", version)
	default:
		p.fail(108, "Unsupported version '%s'", version)
	}
	if encoding, ok = p.pseudoAttribute("encoding"); ok && !KnowsEncoding(encoding) {
		p.halt(32, "Unsupported encoding: %s", encoding)
		return ""
	}
	standalone, ok := p.pseudoAttribute("standalone")
	if ok && standalone != "yes" && standalone != "no" {
		p.fail(78, "standalone accepts only 'yes' or 'no'")
	}
	if p.blanks(); !p.skip("?>") {
		p.fail(57, "parsing XML declaration: '?>' expected")
		p.through(">")
	}
	if !p.fragment {
		p.Doc.Version, p.Doc.Encoding, p.Doc.Standalone = version, encoding, standalone
	}
	return encoding
}
