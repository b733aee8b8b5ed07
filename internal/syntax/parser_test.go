package syntax

import (
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
)

// verdicts returns pairs of a source text and what PHP 8.5's parser says about it.
func verdicts(t *testing.T) (cases [][2]string) {
	data, err := os.ReadFile("testdata/verdicts.txt")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")
	for i := 0; i < len(lines); i += 2 {
		src, err := strconv.Unquote(lines[i])
		if err != nil {
			t.Fatal(err)
		}
		cases = append(cases, [2]string{"<?php " + src, strings.TrimSpace(lines[i+1])})
	}
	return cases
}

func verdict(src string) string {
	file, err := Parse(src, Options{})
	if err != nil {
		return err.Error()
	}
	file.Release()
	return "ok"
}

func TestVerdictsMatchPHP(t *testing.T) {
	for _, c := range verdicts(t) {
		if got := verdict(c[0]); got != c[1] {
			t.Errorf("%q:\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestLiterals(t *testing.T) {
	for src, want := range map[string]Expr{
		`0x7FFF_ffff_ffff_ffff`:            {Kind: Int, Int: math.MaxInt64},
		`9223372036854775808`:              {Kind: Float, Int: int64(math.Float64bits(1 << 63))},
		`0o17`:                             {Kind: Int, Int: 15},
		`0b11`:                             {Kind: Int, Int: 3},
		`01.5e1`:                           {Kind: Float, Int: int64(math.Float64bits(15))},
		`b'a\'\\\n'`:                       {Kind: String, Str: `a'\\n`},
		`"\e\x41\101\u{D800}\q\"\$"`:       {Kind: String, Str: "\x1bAA\xed\xa0\x80\\q\"$"},
		"<<<E\r\n  a\r\n\r\n   \\t\r\n  E": {Kind: String, Str: "a\r\n\r\n \t"},
		"<<<'E'\n\t$a\\t\n\tEE\n\tE":       {Kind: String, Str: "$a\\t\nEE"},
	} {
		file, err := Parse(src+";", Options{InCode: true})
		if err != nil {
			t.Errorf("%q: %v", src, err)
			continue
		}
		if got := file.Stmts[0].(*Expr); got.Kind != want.Kind || got.Int != want.Int || got.Str != want.Str {
			t.Errorf("%q: got %+v", src, got)
		}
	}
}

func TestDocCommentsAndLines(t *testing.T) {
	file, err := Parse("#!php\n<?php /** a */ class A {\r/** b */ function f() {\r\n/** lost */ }\npublic $p; }", Options{SkipShebang: true})
	if err != nil {
		t.Fatal(err)
	}
	class := file.Stmts[0].(*Class)
	method, property := class.Members[0].(*Func), class.Members[1].(*Props).Items[0]
	if class.Doc != "/** a */" || method.Doc != "/** b */" || property.Doc != "" {
		t.Errorf("docs: %q, %q, %q", class.Doc, method.Doc, property.Doc)
	}
	if got := [...]int32{class.Line, method.Line, method.EndLine, class.EndLine}; got != [...]int32{2, 3, 4, 5} {
		t.Errorf("lines: %v", got)
	}
}

func TestNestingIsLimited(t *testing.T) {
	for _, opener := range []string{"(", "[", "list(", "if (1) {", "!", "$", "fn() =>", "\"{$a[", "new class(", "$a = &$b["} {
		if got := verdict("<?php " + strings.Repeat(opener, 2*maxDepth)); got != "memory exhausted on line 1" {
			t.Errorf("%q: %s", opener, got)
		}
	}
}

// Spliced fragments must never panic the parser, and their tokens must spell the text again.
func TestDamagedSource(t *testing.T) {
	cases := verdicts(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		a, b := cases[random.IntN(len(cases))][0], cases[random.IntN(len(cases))][0]
		src := a[:random.IntN(len(a)+1)] + b[random.IntN(len(b)+1):]
		verdict(src)
		var text strings.Builder
		for lexer := NewLexer(src, Options{}); lexer.Next() != EOF; {
			text.WriteString(lexer.Text())
		}
		if text.String() != src {
			t.Fatalf("tokens of %q spell %q", src, text.String())
		}
	}
}
