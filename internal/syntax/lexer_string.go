package syntax

import "strings"

// singleQuoted reads a string whose contents start at offset i.
func (l *Lexer) singleQuoted(i int) Token {
	src := l.src
	multiline := false
	for ; uint(i) < uint(len(src)); i++ {
		switch src[i] {
		case '\'':
			if multiline {
				return l.takeLines(i+1, TConstantString)
			}
			l.pos = i + 1
			return TConstantString
		case '\\':
			i++
			multiline = true
		case '\n', '\r':
			multiline = true
		}
	}
	l.pos = len(src)
	return TEncapsed
}

// interpolationAt reports whether a variable is interpolated at offset i of a string.
func (l *Lexer) interpolationAt(i int) bool {
	switch l.src[i] {
	case '$':
		next := l.at(i + 1)
		return next == '{' || isLabelStart(next)
	case '{':
		return l.at(i+1) == '$'
	}
	return false
}

// textEnd returns the offset of the next closing quote or interpolation, or the end of the source.
func (l *Lexer) textEnd(i int, quote byte) int {
	for ; i < len(l.src); i++ {
		if c := l.src[i]; c == '\\' {
			i++
		} else if c == quote || l.interpolationAt(i) {
			return i
		}
	}
	return len(l.src)
}

// doubleQuoted reads a whole constant string, or just the opening quote of one that interpolates.
func (l *Lexer) doubleQuoted(i int) Token {
	if end := l.textEnd(i, '"'); l.at(end) == '"' {
		return l.takeLines(end+1, TConstantString)
	}
	l.pos, l.state = i, inQuotes
	return '"'
}

func (l *Lexer) quoted(quote byte) Token {
	if l.src[l.pos] == quote {
		l.state = inCode
		return l.take(1, Token(quote))
	}
	if l.interpolationAt(l.pos) {
		return l.interpolation()
	}
	return l.takeLines(l.textEnd(l.pos, quote), TEncapsed)
}

func (l *Lexer) interpolation() Token {
	if l.src[l.pos] == '{' {
		l.open('{')
		l.push(inCode)
		return l.take(1, TCurlyOpen)
	}
	if l.src[l.pos+1] == '{' {
		l.open('{')
		l.push(inVarName)
		return l.take(2, TDollarCurly)
	}
	l.pos = l.labelEnd(l.pos + 1)
	next := l.pos
	if l.at(next) == '[' {
		l.push(inVarOffset)
		return TVariable
	}
	if l.at(next) == '?' {
		next++
	}
	if l.hasFold(next, "->") && isLabelStart(l.at(next+2)) {
		l.push(inProperty)
	}
	return TVariable
}

func (l *Lexer) varName() Token {
	l.state = inCode
	if isLabelStart(l.src[l.pos]) {
		if end := l.labelEnd(l.pos); l.at(end) == '[' || l.at(end) == '}' {
			l.pos = end
			return TStringVarname
		}
	}
	return l.code()
}

func (l *Lexer) varOffset() Token {
	switch c := l.src[l.pos]; {
	case isDigit(c):
		l.pos, _ = l.integerEnd()
		return TNumString
	case isLabelStart(c):
		l.pos = l.labelEnd(l.pos)
		return TString
	case c == '$' && isLabelStart(l.at(l.pos+1)):
		l.pos = l.labelEnd(l.pos + 1)
		return TVariable
	case c == ']':
		l.pop()
		return l.take(1, ']')
	case isSpace(c) || c == '\\' || c == '\'' || c == '#':
		l.pop()
		return TEncapsed
	case c > ' ' && c < 0x7f:
		return l.take(1, Token(c))
	}
	return l.take(1, TBadCharacter)
}

// heredocStart reads the opening line of a heredoc or nowdoc, if one starts at offset i.
func (l *Lexer) heredocStart(i int) bool {
	if !l.hasFold(i, "<<<") {
		return false
	}
	i = l.skipTabsAndSpaces(i + 3)
	quote := l.at(i)
	quoted := quote == '"' || quote == '\''
	if quoted {
		i++
	}
	if !isLabelStart(l.at(i)) {
		return false
	}
	end := l.labelEnd(i)
	label := l.src[i:end]
	if quoted {
		if l.at(end) != quote {
			return false
		}
		end++
	}
	n := l.newlineLen(end)
	if n == 0 {
		return false
	}
	l.pos = end + n
	l.line++
	l.heredocs = append(l.heredocs, label)
	switch {
	case l.closesHeredoc(l.pos):
		l.state = inHeredocEnd
	case quote == '\'':
		l.state = inNowdoc
	default:
		l.state = inHeredoc
	}
	return true
}

// closesHeredoc reports whether the line at offset i holds the innermost heredoc's closing label.
func (l *Lexer) closesHeredoc(i int) bool {
	label := l.heredocs[len(l.heredocs)-1]
	rest := l.src[l.skipTabsAndSpaces(i):]
	return len(rest) > len(label) && strings.HasPrefix(rest, label) && !isLabelByte(rest[len(label)])
}

func (l *Lexer) heredocBody() Token {
	interpolates := l.state == inHeredoc
	if interpolates && l.interpolationAt(l.pos) {
		return l.interpolation()
	}
	for i := l.pos; i < len(l.src); i++ {
		switch l.src[i] {
		case '\n', '\r':
			next := i + l.newlineLen(i)
			if l.closesHeredoc(next) {
				l.takeLines(i, TEncapsed)
				l.pos, l.state, l.newlinePending = next, inHeredocEnd, true
				return TEncapsed
			}
			i = next - 1
		case '\\':
			if interpolates && l.newlineLen(i+1) == 0 {
				i++
			}
		case '$', '{':
			if interpolates && l.interpolationAt(i) {
				return l.takeLines(i, TEncapsed)
			}
		}
	}
	return l.takeLines(len(l.src), TEncapsed)
}

func (l *Lexer) heredocEnd() Token {
	n := len(l.heredocs) - 1
	l.pos = l.skipTabsAndSpaces(l.pos) + len(l.heredocs[n])
	l.heredocs, l.state = l.heredocs[:n], inCode
	return TEndHeredoc
}
