package file

import (
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// tagScanner splits HTML as loosely as get_meta_tags does.
type tagScanner struct{ rest string }

// A token is one of these, or else a byte.
const (
	tokenEnd = 256 + iota
	tokenWord
	tokenString
)

func isAlphanumeric(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

func (t *tagScanner) next() (kind int, content string) {
	s := strings.TrimLeft(t.rest, "\n\r\t")
	if s == "" || s[0] == 0 {
		return tokenEnd, ""
	}
	end := 1
	switch c := s[0]; {
	case c == '"' || c == '\'':
		for end < len(s) && s[end] != c && s[end] != '<' && s[end] != '>' && s[end] != 0 {
			end++
		}
		t.rest = strings.TrimPrefix(s[end:], s[:1])
		return tokenString, s[1:end]
	case isAlphanumeric(c):
		for end < len(s) && (isAlphanumeric(s[end]) || strings.IndexByte("-_.:", s[end]) >= 0) {
			end++
		}
		t.rest = s[end:]
		return tokenWord, s[:end]
	}
	t.rest = s[1:]
	return int(s[0]), ""
}

func metaKey(name string) string {
	key := []byte(vm.Lower(name))
	for i, c := range key {
		if strings.IndexByte(`.\+*?[^]$() `, c) >= 0 {
			key[i] = '_'
		}
	}
	return string(key)
}

//php:func get_meta_tags(string $filename, bool $use_include_path = false): array|false
func getMetaTags(m *vm.VM, path vm.Path, usePath bool) (*value.Array, error) {
	s, err := Open(m, path, "rb", usePath, nil)
	if s == nil {
		return nil, err
	}
	page := s.ReadAll(stream.All)
	defer m.ReleaseString(page)
	s.Release()
	tags, scanner := m.NewMap(0), tagScanner{page.View()}
	var name, content vm.Opt[string]
	var wanted *vm.Opt[string] // the attribute whose value comes next
	inTag, inMeta := false, false
	for last := tokenEnd; ; {
		kind, word := scanner.next()
		switch {
		case kind == tokenEnd, kind == tokenWord && last == '/' && inTag && vm.EqualFold(word, "head"):
			return tags, nil
		case kind == tokenWord && last == '<':
			inMeta = vm.EqualFold(word, "meta")
		case kind > tokenEnd && last == '=' && wanted != nil:
			*wanted, wanted = vm.Opt[string]{Val: word, Set: true}, nil
		case kind == tokenWord && inMeta && vm.EqualFold(word, "name"):
			wanted = &name
		case kind == tokenWord && inMeta && vm.EqualFold(word, "content"):
			wanted = &content
		case kind == '<':
			if inTag = true; wanted != nil {
				wanted, name.Set, content.Set = nil, false, false
			}
		case kind == '>':
			if name.Set {
				m.SetStr(tags, metaKey(name.Val), m.Str(content.Or("")))
			}
			wanted, name.Set, content.Set, inTag, inMeta = nil, false, false, false, false
		}
		last = kind
	}
}
