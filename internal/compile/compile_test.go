package compile

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

var update = flag.Bool("update", false, "rewrite the listings in testdata")

func compileText(source string) (*bytecode.Unit, []Diagnostic) {
	return Compile(source, "test.php", Options{Heap: new(value.Heap)})
}

func mustCompile(t *testing.T, source string) *bytecode.Unit {
	t.Helper()
	unit, diagnostics := compileText(source)
	if unit == nil {
		t.Fatalf("%s: %v", source, diagnostics)
	}
	for _, fn := range unit.Functions() {
		if err := fn.Verify(); err != nil {
			t.Fatalf("%s: %v", source, err)
		}
	}
	return unit
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestListings(t *testing.T) {
	for _, name := range []string{"testdata/expressions", "testdata/statements"} {
		got := mustCompile(t, readFile(t, name+".php")).Disassemble()
		if *update {
			if err := os.WriteFile(name+".txt", []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got != readFile(t, name+".txt") {
			t.Errorf("%s.php compiles to:\n%s", name, got)
		}
	}
}

// The file pairs a line of source with what PHP 8.5 reports for it.
func TestDiagnosticsMatchPHP(t *testing.T) {
	labels := map[int]string{
		Warning: "Warning", CompileWarning: "Warning", Parse: "Parse error", CompileError: "Fatal error", Deprecated: "Deprecated",
	}
	lines := strings.Split(strings.TrimSpace(readFile(t, "testdata/diagnostics.txt")), "\n")
	for i := 0; i < len(lines); i += 2 {
		_, diagnostics := compileText("<?php " + lines[i])
		var messages []string
		for _, d := range diagnostics {
			messages = append(messages, labels[d.Level]+": "+d.Message)
		}
		if got, want := cmp.Or(strings.Join(messages, " | "), "ok"), strings.TrimSpace(lines[i+1]); got != want {
			t.Errorf("%s\n got %s\nwant %s", lines[i], got, want)
		}
	}
}

func TestDefaultsPrintAsInReflection(t *testing.T) {
	for written, want := range map[string]string{
		`FOO`:                       `N\FOO`,
		`Y::A`:                      `\X\Y::A`,
		`new Y(1, a: "it's")`:       `new \X\Y(1, a: 'it\'s')`,
		`[FOO, [1.0, "k" => null]]`: `[N\FOO, [0 => 1.0, 'k' => null]]`,
		`true ? -(A + B) * C : 1`:   `-(N\A + N\B) * N\C`,
		`strlen(...)`:               `N\strlen(...)`,
	} {
		unit := mustCompile(t, `<?php namespace N; use X\Y; function f($p = `+written+`) {}`)
		if got := unit.Main.Children[0].Params[0].Default.Source; got != want {
			t.Errorf("%s prints as %s, want %s", written, got, want)
		}
	}
}

func TestLongChains(t *testing.T) {
	const n = 3 * maxDepth
	if unit := mustCompile(t, "<?php $a"+strings.Repeat(" . f()", n)+";"); unit.Main.NumTemps > 2*maxJoin {
		t.Errorf("a concatenation takes %d temporaries", unit.Main.NumTemps)
	}
	for _, link := range []string{" + $a", "->b()", "[0]", "()", " && $a", " |> $a"} {
		for _, context := range []string{"%s;", "assert(%s);", "fn() => %s;", "const A = [%s];"} {
			source := "<?php " + fmt.Sprintf(context, "$a"+strings.Repeat(link, maxDepth+8))
			if unit, _ := compileText(source); unit != nil {
				t.Errorf("a chain of %q in %q is not refused", link, context)
			}
		}
	}
}

func TestNestedDefaultsStayLinear(t *testing.T) {
	const depth = 100
	source := "<?php " + strings.Repeat("static function ($a = ", depth) + "1" + strings.Repeat(") {}", depth) + ";"
	param := mustCompile(t, source).Main.Children[0]
	if param.Children[0] != param.Params[0].Default.Code.Children[0] {
		t.Error("a default's closure is compiled twice")
	}
}

// grammar generates programs: each %X stands for a random entry under X. The first entries end the recursion.
var grammar = map[byte][]string{
	'V': {"$a", "$b", "$this->p", "%V[%E]", "%V->p", "%V->{%E}", "A::$s", "%V::$s", "${%E}", "f(%E)[0]", "$GLOBALS[%E]", "%V->m()->p"},
	'E': {"$a", "1", "'s'", "%V", "%V = %E", "%V .= %E", "%V ??= %E", "%V = &%V", "%V++", "(%E) + (%E)", "(%E) . (%E) . (%E)",
		"(%E) && (%E)", "(%E) or (%E)", "(%E) ?? (%E)", "(%E) ? (%E) : (%E)", "(%E) ?: (%E)", "!(%E)", "@(%E)", "[%E, %E]",
		"[%E => &%V, ...$a]", "[%V, [&%V]] = %V", "[%V, %V] = [%E, %E]", "f(%E, %V)", "f(...%V, n: %V)", "%V?->m(%E)?->p[%E]",
		"isset(%V?->p)", "empty(%V)", "new A(%V)", "match (%E) { 1, 2 => %E }", "match (%E) { %E => %E, default => %E }",
		"(%E) |> f(...)", "(%E) |> $a", "throw %E", "yield %E", "(fn() => %E)", `"{$a}x{$a[%E]}"`, "assert(%E)", "f([%E][%E])"},
	'S': {"f();", "return;", "break;", "continue;", "goto end;", "%E;", "return %E;", "unset(%V);", "%S %S", "if (%E) { %S } else { %S }",
		"while (%E) { %S }", "foreach (%E as %V => %V) { %S }", "foreach (%V as [&%V]) { %S }", "global ${%E};",
		"switch (%E) { case 'a': %S case 'b': %S }", "try { %S } catch (A) { %S }", "try { %S } catch (A $e) { %S } finally { %S }"},
}

func generate(b *strings.Builder, random *rand.Rand, template string, depth int) {
	for {
		before, after, found := strings.Cut(template, "%")
		b.WriteString(before)
		if !found {
			return
		}
		choices := grammar[after[0]]
		if depth == 0 {
			choices = choices[:3]
		}
		generate(b, random, choices[random.IntN(len(choices))], depth-1)
		template = after[1:]
	}
}

func TestRandomProgramsBalanceTheirTemporaries(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	compiled := 0
	for i := range 3000 {
		var b strings.Builder
		generate(&b, random, "<?php class A { function "+"&"[:i%2]+"m() { foreach ($a as $b) { %S } end: } }", 2+i%4)
		if unit, _ := compileText(b.String()); unit != nil {
			mustCompile(t, b.String())
			compiled++
		}
	}
	if compiled < 2000 {
		t.Errorf("only %d programs compile", compiled)
	}
}
