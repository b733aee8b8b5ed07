package text

import (
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

func isNewline(c byte) bool { return c == '\n' || c == '\r' }

//php:func nl2br(string $string, bool $use_xhtml = true): string
//php:pure
func nl2br(m *vm.VM, s *value.String, xhtml bool) *value.String {
	text, tag := s.View(), "<br>"
	if xhtml {
		tag = "<br />"
	}
	most := strings.Count(text, "\n") + strings.Count(text, "\r")
	if most == 0 {
		return s.Retain()
	}
	out := m.NewBuilder(len(text) + most*len(tag))
	done, feed, ret := 0, until(text, "\n"), until(text, "\r")
	for i := min(feed, ret); i < len(text); i = min(feed, ret) {
		out.Add(text[done:i])
		out.Add(tag)
		done = i
		if i++; max(feed, ret) == i && i < len(text) {
			i++
		}
		if feed < i {
			feed = i + until(text[i:], "\n")
		}
		if ret < i {
			ret = i + until(text[i:], "\r")
		}
	}
	out.Add(text[done:])
	return out.Finish()
}

//php:func wordwrap(string $string, int $width = 75, string $break = "\n", bool $cut_long_words = false): string
//php:pure
func wordwrap(m *vm.VM, s string, width int64, lineBreak string, cut bool) (*value.String, error) {
	switch {
	case s == "":
		return value.EmptyString(), nil
	case lineBreak == "":
		return nil, m.ValueError(3, "must not be empty")
	case width == 0 && cut:
		return nil, m.ValueError(4, "cannot be true when argument #2 ($width) is 0")
	case len(lineBreak) == 1 && !cut:
		out := clone(m, s)
		wrapInPlace(out.Bytes(), s, int(min(max(width, 0), int64(len(s)))), lineBreak)
		return out, nil
	}
	out := m.NewBuilder(len(s) + len(s)/8)
	start, space := 0, 0
	for i := 0; i < len(s); i++ {
		end, next := -1, 0
		switch full := int64(i-start) >= width; {
		case s[i] == lineBreak[0] && i+len(lineBreak) < len(s) && strings.HasPrefix(s[i:], lineBreak):
			end, next = i, i+len(lineBreak)
			i, space = next-1, next
		case s[i] == ' ':
			if space = i; full {
				end, next = i, i+1
			}
		case full && cut && start >= space:
			end, next, space = i, i, i
		case full && start < space:
			end, next, space = space, space+1, space+1
		}
		if end >= 0 {
			out.Add(s[start:end])
			out.Add(lineBreak)
			start = next
		}
	}
	out.Add(s[start:])
	return out.Finish(), nil
}

// wrapInPlace turns spaces of s into breaks in its copy b, a line at a time.
func wrapInPlace(b []byte, s string, width int, lineBreak string) {
	for start := 0; start < len(s); start++ {
		end := start + until(s[start:], lineBreak)
		for end-start > width {
			// A space at the very start of a line is no place to break, unless the width is 0.
			i := start + strings.LastIndexByte(s[start:start+width+1], ' ')
			if i < start+min(width, 1) {
				i = start + width + until(s[start+width:end], " ")
			}
			if i == end {
				break
			}
			b[i], start = lineBreak[0], i+1
		}
		start = end
	}
}

func isHebrew(c byte) bool { return c >= 224 && c <= 250 }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isPunct(c byte) bool  { return c > ' ' && c <= '~' && !bytescan.IsAlnum(c) }

// visualOrder reverses s, but for the order within its left-to-right runs.
func visualOrder(s string) []byte {
	const from, to = `()[]<>\/{}`, `)(][></\}{`
	b := []byte(s)
	for start, end, hebrew := 0, 0, isHebrew(s[0]); start == 0 || end < len(s)-1; start, hebrew = end+1, !hebrew {
		if hebrew {
			for c := at(s, end+1); isHebrew(c) || isBlank(c) || isPunct(c) || c == '\n'; c = at(s, end+1) {
				end++
			}
			for i := start; i <= end; i++ {
				if k := strings.IndexByte(from, b[i]); k >= 0 {
					b[i] = to[k]
				}
			}
			continue
		}
		for end < len(s)-1 && !isHebrew(s[end+1]) && s[end+1] != '\n' {
			end++
		}
		for end > start && (isBlank(s[end]) || isPunct(s[end])) && s[end] != '/' && s[end] != '-' {
			end--
		}
		slices.Reverse(b[start : end+1])
	}
	slices.Reverse(b)
	return b
}

//php:func hebrev(string $string, int $max_chars_per_line = 0): string
//php:pure
func hebrev(m *vm.VM, s string, limit int64) *value.String {
	if s == "" {
		return value.EmptyString()
	}
	b, out := visualOrder(s), m.NewBuilder(len(s))
	for end := len(b) - 1; end >= 0; { // the lines are now last to first
		begin, count := end, int64(0)
		for (limit == 0 || count < limit) && begin > 0 {
			if begin, count = begin-1, count+1; isNewline(b[begin]) {
				for begin > 0 && isNewline(b[begin-1]) {
					begin, count = begin-1, count+1
				}
				break
			}
		}
		if limit > 0 && count >= limit { // avoid breaking a word
			if i := slices.IndexFunc(b[begin:begin+int(count)], func(c byte) bool { return isBlank(c) || isNewline(c) }); i >= 0 {
				begin += i
			}
		}
		if isBlank(b[begin]) {
			b[begin] = '\n'
		}
		line := value.ViewBytes(b[begin : end+1])
		words := strings.TrimLeft(line, "\r\n")
		out.Add(words)
		out.Add(line[:len(line)-len(words)])
		end = begin - 1
	}
	return out.Finish()
}
