package bytecode

import (
	"strings"
	"testing"
)

func TestDocComments(t *testing.T) {
	want := []string{"/** short */", "", "/** \xff" + strings.Repeat("a long one ", 9000) + "*/", "/** last */"}
	for _, pack := range []bool{false, true} {
		var c Comments
		var text []byte
		docs := make([]Doc, len(want))
		for i, comment := range want {
			text, docs[i] = c.Append(text, comment)
		}
		if c.Finish(text, pack); pack && (c.text != "" || len(c.packed) > len(text)/10) {
			t.Errorf("%d bytes were packed into %d", len(text), len(c.text)+len(c.packed))
		}
		clear(text)
		for i, doc := range docs {
			if doc.String() != want[i] {
				t.Errorf("comment %d differs, with pack %v", i, pack)
			}
		}
	}
}
