package wildcard

import (
	"math/rand/v2"
	"path"
	"strings"
	"testing"
)

func TestMatchAgreesWithPath(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(parts ...string) (s string) {
		for range r.IntN(6) {
			s += parts[r.IntN(len(parts))]
		}
		return s
	}
	for range 20000 {
		pattern, name := pick("a", "b", "/", "*", "?", "[ab]", "[b-c]", `\a`), pick("a", "b", "c", "/")
		if want, _ := path.Match(pattern, name); Match(pattern, name, Pathname) != want {
			t.Fatalf("%q on %q: want %v", pattern, name, want)
		}
	}
}

func TestExplosivePatternsEnd(t *testing.T) {
	if Match(strings.Repeat("a*", 500)+"b", strings.Repeat("a", 2000), 0) {
		t.Error("matched without the last letter")
	}
	if _, ok := Glob(t.TempDir(), strings.Repeat("{a,b}", 40), GlobBrace); ok {
		t.Error("expanded 2^40 alternatives")
	}
}
