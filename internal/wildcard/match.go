// Package wildcard matches shell patterns against names and against the file system.
package wildcard

import "strings"

// The flags of Match, with the values of PHP's FNM_ constants.
const (
	Pathname = 1
	NoEscape = 2
	Period   = 4
	CaseFold = 16
)

// Match is fnmatch. It takes at most quadratic time.
func Match(pattern, name string, flags int) bool {
	p, n, starP, starN := 0, 0, -1, 0
	// Only a literal matches a separator or a leading period.
	guarded := func(i int) bool {
		if name[i] == '/' {
			return flags&Pathname != 0
		}
		return name[i] == '.' && flags&Period != 0 && (i == 0 || flags&Pathname != 0 && name[i-1] == '/')
	}
	for n < len(name) {
		if p < len(pattern) && pattern[p] == '*' {
			if name[n] == '.' && guarded(n) {
				return false
			}
			p++
			starP, starN = p, n
			continue
		}
		if width := matchByte(pattern[p:], name[n], guarded(n), flags); width > 0 {
			p, n = p+width, n+1
			continue
		}
		if starP < 0 || guarded(starN) {
			return false
		}
		starN++
		p, n = starP, starN
	}
	return strings.Trim(pattern[p:], "*") == ""
}

// matchByte gives the length of the pattern's first item if that matches c, else 0.
func matchByte(pattern string, c byte, guarded bool, flags int) int {
	if pattern == "" {
		return 0
	}
	want, width, matches := pattern[0], 1, false
	switch {
	case want == '?':
		matches = !guarded
	case want == '\\' && flags&NoEscape == 0:
		width, matches = 2, len(pattern) > 1 && fold(pattern[1], flags) == fold(c, flags)
	case want == '[':
		if length, in := matchSet(pattern, c, flags); length > 0 {
			width, matches = length, in && !guarded
			break
		}
		fallthrough
	default:
		matches = fold(want, flags) == fold(c, flags)
	}
	if !matches {
		return 0
	}
	return width
}

func fold(c byte, flags int) byte {
	if flags&CaseFold != 0 && 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// matchSet reads a bracket expression. Its length is 0 if it is not closed.
func matchSet(pattern string, c byte, flags int) (length int, in bool) {
	i := 1
	negated := i < len(pattern) && (pattern[i] == '!' || pattern[i] == '^')
	if negated {
		i++
	}
	next := func() byte {
		if pattern[i] == '\\' && flags&NoEscape == 0 && i+1 < len(pattern) {
			i++
		}
		i++
		return fold(pattern[i-1], flags)
	}
	for first := i; i < len(pattern); {
		if pattern[i] == ']' && i > first {
			return i + 1, in != negated
		}
		if rest, ok := strings.CutPrefix(pattern[i:], "[:"); ok {
			if class, _, ok := strings.Cut(rest, ":]"); ok {
				in = in || inClass(class, c)
				i += len(class) + 4
				continue
			}
		}
		low := next()
		high := low
		if i+1 < len(pattern) && pattern[i] == '-' && pattern[i+1] != ']' {
			i++
			high = next()
		}
		in = in || low <= fold(c, flags) && fold(c, flags) <= high
	}
	return 0, false
}

func inClass(class string, c byte) bool {
	var ranges string
	switch class {
	case "alnum":
		ranges = "09AZaz"
	case "alpha":
		ranges = "AZaz"
	case "blank":
		ranges = "  \t\t"
	case "cntrl":
		ranges = "\x00\x1f\x7f\x7f"
	case "digit":
		ranges = "09"
	case "graph":
		ranges = "!~"
	case "lower":
		ranges = "az"
	case "print":
		ranges = " ~"
	case "punct":
		ranges = "!/:@[`{~"
	case "space":
		ranges = "  \t\r"
	case "upper":
		ranges = "AZ"
	case "xdigit":
		ranges = "09AFaf"
	}
	for ; ranges != ""; ranges = ranges[2:] {
		if ranges[0] <= c && c <= ranges[1] {
			return true
		}
	}
	return false
}
