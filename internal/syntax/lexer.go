package syntax

import (
	"fmt"
	"strings"
)

// Options says how source text is read.
type Options struct {
	ShortOpenTag bool // "<?" opens code
	SkipShebang  bool // a first line that starts with "#!" is dropped
	InCode       bool // the text starts as code, as eval's does
	Stub         bool // exit and clone may be declared as functions
	// Warn, if set, receives warnings and deprecations in source order.
	Warn func(level Level, line int, message string)
	// Progress, if set, is told now and then how many tokens the parser has read. It may panic to stop it.
	Progress func(tokens int)
	// KeywordAsName, if set, receives the offset of each keyword that the parser takes as a name.
	KeywordAsName func(offset int)
	// KnownEncoding, if set, vets the name in declare(encoding=...), which otherwise draws a warning.
	KnownEncoding func(name string) bool
	// Recode, if set, converts the contents of strings and of inline HTML.
	Recode func(text string) string
}

// Level is a diagnostic's severity, as the value of PHP's E_* constant.
type Level int

// The levels that the lexer uses.
const (
	CompileWarning Level = 128
	Deprecated     Level = 8192
)

type lexState uint8

const (
	inHTML lexState = iota
	inCode
	inProperty // after "->"
	inQuotes
	inBackticks
	inHeredoc
	inNowdoc
	inHeredocEnd
	inVarName   // after "${"
	inVarOffset // after "$name[" in a string
)

type bracket struct {
	char byte
	line int32
}

// Lexer splits source text into PHP's tokens. It never fails: bad text becomes a token too.
type Lexer struct {
	src   string
	start int // of the last token
	pos   int // just past the last token
	// startLine is the line on which the last token starts and line the one on which it ends.
	// The newline that ends a closing tag or a heredoc's body counts only from the next token.
	startLine, line int32
	newlinePending  bool
	state           lexState
	states          []lexState
	heredocs        []string // labels of the open heredocs
	opts            Options
	tokens          int // that the parser has read

	// While parsing, blanks and comments are skipped, brackets are matched and bad text is an error.
	parsing  bool
	brackets []bracket
	doc      string // the last doc comment skipped before the token
	problem  string // why the token is tError
}

// NewLexer returns a lexer at the start of src.
func NewLexer(src string, opts Options) *Lexer {
	l := new(Lexer)
	l.reset(src, opts)
	return l
}

func (l *Lexer) reset(src string, opts Options) {
	*l = Lexer{src: src, opts: opts, line: 1, states: l.states[:0], brackets: l.brackets[:0]}
	if opts.InCode {
		l.state = inCode
	} else if opts.SkipShebang && strings.HasPrefix(src, "#!") {
		if end := strings.IndexByte(src, '\n'); end >= 0 {
			l.pos, l.line = end+1, 2
		}
	}
}

// Text returns the source text of the last token.
func (l *Lexer) Text() string { return l.src[l.start:l.pos] }

// Offset returns the byte offset at which the last token starts.
func (l *Lexer) Offset() int { return l.start }

// Line returns the line on which the last token starts.
func (l *Lexer) Line() int { return int(l.startLine) }

// Next reads one token. It returns EOF from the end of the text on.
func (l *Lexer) Next() Token {
	if l.newlinePending {
		l.newlinePending = false
		l.line++
	}
	if l.state == inCode {
		return l.code()
	}
	l.start, l.startLine = l.pos, l.line
	if l.pos >= len(l.src) {
		return l.end()
	}
	switch l.state {
	case inHTML:
		return l.html()
	case inProperty:
		return l.property()
	case inQuotes:
		return l.quoted('"')
	case inBackticks:
		return l.quoted('`')
	case inHeredoc, inNowdoc:
		return l.heredocBody()
	case inHeredocEnd:
		return l.heredocEnd()
	case inVarName:
		return l.varName()
	default:
		return l.varOffset()
	}
}

// at returns the byte at offset i, or 0 past the end.
func (l *Lexer) at(i int) byte {
	if uint(i) < uint(len(l.src)) {
		return l.src[i]
	}
	return 0
}

func (l *Lexer) hasFold(i int, word string) bool {
	return i+len(word) <= len(l.src) && strings.EqualFold(l.src[i:i+len(word)], word)
}

func (l *Lexer) take(n int, t Token) Token {
	l.pos += n
	return t
}

// takeLines ends the token at end, counting the lines that it spans.
func (l *Lexer) takeLines(end int, t Token) Token {
	l.line += countLines(l.src[l.pos:end])
	l.pos = end
	return t
}

// countLines counts line breaks: LF, CRLF or a lone CR.
func countLines(s string) int32 {
	n := strings.Count(s, "\n")
	if strings.IndexByte(s, '\r') >= 0 {
		n += strings.Count(s, "\r") - strings.Count(s, "\r\n")
	}
	return int32(n)
}

// newlineLen returns the length of the line break at offset i, or 0.
func (l *Lexer) newlineLen(i int) int {
	switch l.at(i) {
	case '\n':
		return 1
	case '\r':
		if l.at(i+1) == '\n' {
			return 2
		}
		return 1
	}
	return 0
}

func (l *Lexer) push(s lexState) {
	l.states = append(l.states, l.state)
	l.state = s
}

func (l *Lexer) pop() {
	if n := len(l.states) - 1; n >= 0 {
		l.state, l.states = l.states[n], l.states[:n]
	}
}

// refuse turns t into an error when parsing.
func (l *Lexer) refuse(t Token, problem string) Token {
	if !l.parsing {
		return t
	}
	l.problem = problem
	return tError
}

func (l *Lexer) open(char byte) {
	if l.parsing {
		l.brackets = append(l.brackets, bracket{char, l.line})
	}
}

func (l *Lexer) close(opener, closer byte) Token {
	l.pos++
	if !l.parsing {
		return Token(closer)
	}
	n := len(l.brackets) - 1
	if n < 0 {
		return l.refuse(0, fmt.Sprintf("Unmatched '%c'", closer))
	}
	if l.brackets[n].char != opener {
		return l.refuse(0, fmt.Sprintf("%s does not match '%c'", l.unclosed(), closer))
	}
	l.brackets = l.brackets[:n]
	return Token(closer)
}

func (l *Lexer) unclosed() string {
	b := l.brackets[len(l.brackets)-1]
	if b.line != l.line {
		return fmt.Sprintf("Unclosed '%c' on line %d", b.char, b.line)
	}
	return fmt.Sprintf("Unclosed '%c'", b.char)
}

func (l *Lexer) end() Token {
	if len(l.brackets) > 0 {
		return l.refuse(EOF, l.unclosed())
	}
	return EOF
}

// openTag returns the opening tag at offset i, where "<?" stands, and its length; 0 if it is none.
func (l *Lexer) openTag(i int) (Token, int) {
	if l.at(i+2) == '=' {
		return TOpenTagWithEcho, 3
	}
	if l.hasFold(i+2, "php") {
		switch {
		case i+5 == len(l.src):
			return TOpenTag, 5
		case isSpace(l.src[i+5]):
			return TOpenTag, 5 + max(1, l.newlineLen(i+5))
		}
	}
	if l.opts.ShortOpenTag {
		return TOpenTag, 2
	}
	return 0, 0
}

func (l *Lexer) html() Token {
	for i := l.pos; ; i += 2 {
		skip := strings.Index(l.src[i:], "<?")
		if skip < 0 {
			return l.takeLines(len(l.src), TInlineHTML)
		}
		i += skip
		tag, n := l.openTag(i)
		if n == 0 {
			continue
		}
		if i > l.pos {
			return l.takeLines(i, TInlineHTML)
		}
		l.state = inCode
		l.takeLines(i+n, tag)
		switch {
		case !l.parsing:
			return tag
		case tag == TOpenTagWithEcho:
			return TEcho
		}
		return l.code()
	}
}

func (l *Lexer) closeTag() Token {
	n := l.newlineLen(l.pos + 2)
	l.newlinePending = n > 0
	l.state = inHTML
	if l.parsing {
		return l.take(2+n, ';')
	}
	return l.take(2+n, TCloseTag)
}

// spaces skips white space.
func (l *Lexer) spaces() {
	src, i := l.src, l.pos
	for ; uint(i) < uint(len(src)); i++ {
		c := src[i]
		if c == ' ' {
			continue
		}
		if c == '\n' || c == '\r' && l.at(i+1) != '\n' {
			l.line++
		} else if c != '\t' && c != '\r' {
			break
		}
	}
	l.pos = i
}

func (l *Lexer) commentAt(i int) bool {
	c, next := l.at(i), l.at(i+1)
	return c == '#' && next != '[' || c == '/' && (next == '/' || next == '*')
}

func (l *Lexer) comment() Token {
	src, i := l.src, l.pos
	if src[i] == '#' || src[i+1] == '/' {
		for ; i < len(src); i++ {
			if c := src[i]; c == '\n' || c == '\r' || c == '?' && l.at(i+1) == '>' {
				break
			}
		}
		l.pos = i
		return TComment
	}
	t := TComment
	if l.at(i+2) == '*' && isSpace(l.at(i+3)) {
		t = TDocComment
	}
	// Searching for the slash skips the star that starts each line of a doc comment.
	for i += 3; i < len(src); i++ {
		skip := strings.IndexByte(src[i:], '/')
		if skip < 0 {
			break
		}
		if i += skip; src[i-1] == '*' {
			if t == TDocComment {
				l.doc = src[l.pos : i+1]
			}
			return l.takeLines(i+1, t)
		}
	}
	if l.parsing {
		l.pos = len(src)
		return l.refuse(t, fmt.Sprintf("Unterminated comment starting line %d", l.line))
	}
	return l.takeLines(len(src), t)
}

// skipBlanks returns the offset after the white space and complete comments at offset i.
func (l *Lexer) skipBlanks(i int) int {
	for {
		switch {
		case isSpace(l.at(i)):
			i++
		case !l.commentAt(i):
			return i
		case l.src[i] == '/' && l.src[i+1] == '*':
			n := strings.Index(l.src[i+2:], "*/")
			if n < 0 {
				return i
			}
			i += n + 4
		default:
			n := strings.IndexAny(l.src[i:], "\r\n")
			if n < 0 {
				return i
			}
			i += n
		}
	}
}

func (l *Lexer) labelEnd(i int) int {
	src := l.src
	for uint(i) < uint(len(src)) && isLabelByte(src[i]) {
		i++
	}
	return i
}

// property reads what follows "->", where keywords are plain names.
func (l *Lexer) property() Token {
	for {
		l.start, l.startLine = l.pos, l.line
		switch c := l.at(l.pos); {
		case isLabelStart(c):
			l.pop()
			l.pos = l.labelEnd(l.pos)
			return TString
		case c == '-' && l.at(l.pos+1) == '>':
			return l.take(2, TArrow)
		case c == '?' && l.hasFold(l.pos, "?->"):
			return l.take(3, TNullsafeArrow)
		case isSpace(c):
			if l.spaces(); !l.parsing {
				return TWhitespace
			}
		case c == '#' || l.commentAt(l.pos):
			if t := l.comment(); !l.parsing || t == tError {
				return t
			}
		default:
			l.pop()
			return l.Next()
		}
	}
}
