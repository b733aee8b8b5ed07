package wildcard

import (
	"slices"
	"strings"
	"syscall"

	"github.com/tusker-php/tusker/internal/system"
)

// The flags of Glob, with the values of PHP's GLOB_ constants.
const (
	GlobErr      = 4
	GlobMark     = 8
	GlobNoCheck  = 16
	GlobNoSort   = 32
	GlobBrace    = 128
	GlobNoEscape = 4096
	GlobOnlyDir  = 1 << 30
)

// maxAlternatives bounds brace expansion, which is exponential in a pattern's length.
const maxAlternatives = 1 << 16

type globber struct {
	base         string
	flags        int
	found        []string
	alternatives int
	failed       bool
}

// Glob lists the paths that match a pattern. A relative pattern starts from base, or
// from the working directory if that is empty.
func Glob(base, pattern string, flags int) (paths []string, ok bool) {
	g := globber{base: base, flags: flags}
	g.expand(pattern)
	return g.found, !g.failed
}

func (g *globber) expand(pattern string) {
	if g.flags&GlobBrace != 0 {
		if before, choices, after := splitBraces(pattern, g.flags&GlobNoEscape == 0); choices != nil {
			for _, choice := range choices {
				if g.alternatives++; g.alternatives > maxAlternatives {
					g.failed = true
					return
				}
				g.expand(before + choice + after)
			}
			return
		}
	}
	start := len(g.found)
	if pattern != "" {
		g.walk("", pattern)
	}
	if g.flags&GlobNoSort == 0 {
		slices.Sort(g.found[start:])
	}
	if len(g.found) == start && g.flags&(GlobNoCheck|GlobOnlyDir) == GlobNoCheck {
		g.found = append(g.found, pattern)
	}
}

func splitBraces(pattern string, escapes bool) (before string, choices []string, after string) {
	depth, start := 0, 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\' && escapes:
			i++
		case c == '{':
			if depth++; depth == 1 {
				before, start = pattern[:i], i+1
			}
		case c == ',' && depth == 1:
			choices, start = append(choices, pattern[start:i]), i+1
		case c == '}' && depth > 0:
			if depth--; depth == 0 {
				return before, append(choices, pattern[start:i]), pattern[i+1:]
			}
		}
	}
	return "", nil, ""
}

func (g *globber) local(path string) string {
	switch {
	case g.base != "" && !strings.HasPrefix(path, "/"):
		return g.base + "/" + path
	case path == "":
		return "."
	}
	return path
}

// walk matches the rest of a pattern below a path that has matched so far.
func (g *globber) walk(path, rest string) {
	trimmed := strings.TrimLeft(rest, "/")
	path += rest[:len(rest)-len(trimmed)]
	if trimmed == "" {
		g.add(path)
		return
	}
	part, _, _ := strings.Cut(trimmed, "/")
	rest = trimmed[len(part):]
	flags := Period
	if g.flags&GlobNoEscape != 0 {
		flags |= NoEscape
	}
	if name, ok := literal(part, flags); ok {
		g.walk(path+name, rest)
		return
	}
	dir, err := system.OpenDir(g.local(path))
	if err != nil {
		g.failed = g.failed || g.flags&GlobErr != 0 && system.Errno(err) != syscall.ENOTDIR
		return
	}
	entries := dir.Entries()
	dir.Close()
	for _, entry := range entries {
		switch name := entry.Name; {
		case !Match(part, name, flags):
		case rest == "" && g.flags&(GlobMark|GlobOnlyDir) == 0:
			g.found = append(g.found, path+name)
		default:
			g.walk(path+name, rest)
		}
	}
}

// literal gives the one name that a part without wildcards matches.
func literal(part string, flags int) (string, bool) {
	name := make([]byte, 0, 64)
	for i := 0; i < len(part); i++ {
		if part[i] == '\\' && flags&NoEscape == 0 && i+1 < len(part) {
			i++
		} else if part[i] == '*' || part[i] == '?' || part[i] == '[' {
			return "", false
		}
		name = append(name, part[i])
	}
	return string(name), true
}

func (g *globber) add(path string) {
	var st system.Stat
	if st.OfPath(g.local(path), true) != nil {
		return
	}
	isDir := st.Is(system.KindDir) || st.Is(system.KindLink) && st.OfPath(g.local(path), false) == nil && st.Is(system.KindDir)
	if isDir && g.flags&GlobMark != 0 && !strings.HasSuffix(path, "/") {
		path += "/"
	}
	if isDir || g.flags&GlobOnlyDir == 0 {
		g.found = append(g.found, path)
	}
}
