package infer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tusker-php/tusker/internal/ext"
	"github.com/tusker-php/tusker/internal/jit/infer"
	"github.com/tusker-php/tusker/internal/vm"
)

// declare gives the function f, or else the method A::f, of a source without "<?php".
func declare(t testing.TB, source string) (*vm.Engine, infer.Function) {
	var errors strings.Builder
	e := &vm.Engine{Extensions: ext.All}
	m := e.New(vm.Config{Stdout: &errors, Stderr: &errors})
	t.Cleanup(m.Close)
	if m.Declare("test.php", "<?php "+source) == nil {
		t.Fatal(source, errors.String())
	}
	for fn := range m.UserFuncs() {
		if strings.HasSuffix(`\`+fn.FullName(), `\f`) {
			return e, infer.FunctionOf(fn)
		}
	}
	return e, infer.FunctionOf(m.FindClass("A").Method("f"))
}

func TestReturns(t *testing.T) {
	const lengths = "int<0, 140737488355328>"
	for source, want := range map[string]string{
		// Types and ranges.
		`function f(int $a) { return ($a & 255) * 2 + 1; }`:                                          "int<1, 511>",
		`function f(int $a) { return $a + 1; }`:                                                      "int<-9223372036854775807, max>|float",
		`function f($a) { return $a * 2; }`:                                                          "int|float|object",
		`function f(int $a) { if ($a > 0 && $a <= 9) return $a; return 1; }`:                         "int<1, 9>",
		`function f($a) { return is_string($a) ? $a : null; }`:                                       "null|string",
		`function f(?int $a) { return $a ?? 0.5; }`:                                                  "int|float",
		`function f($a) { if ($a instanceof Foo) return $a; throw $a; }`:                             "Foo",
		`function f() { for ($i = 0; $i < 100; $i++); return $i; }`:                                  "100",
		`function f() { for ($i = 0; $i != 10; $i++); return $i; }`:                                  "10",
		`function f() { for ($i = 0; $i != 9; $i += 2); return $i; }`:                                "9|float",
		`function f(array $a) { for ($i = 0, $n = count($a); $i !== $n; $i++); return $i; }`:         lengths,
		`function f(array $a) { for ($i = 0, $n = count($a); $i !== $n; $i++) $n--; return $i; }`:    lengths + "|float",
		`function f(int $a) { return match (true) { $a < 0 => -1, default => $a % 4 }; }`:            "int<-3, 3>",
		`function f($a) { if ($a) $b = 1; return $b; }`:                                              "null|1",
		`function f($a): float { return 1; }`:                                                        "float(1)",
		`function f() { $a = 2; switch ($a) { case 1: return 'a'; case 2: return 'b'; } return 3; }`: `"b"`,
		// Arrays.
		`function f() { for ($a = [], $i = 0; $i < 9; $i++) $a[] = [$i / 2.0]; return $a; }`: "list<list<float>>",
		`function f(string $k) { $a[$k]['x'] = true; return $a; }`:                           "array<int|string, array<string, true>>",
		`function f(int $i) { $a = [1, 2]; return $a[$i & 1]; }`:                             "int<1, 2>",
		`function f(int $i) { $a = [1, 2]; return $a[$i & 3]; }`:                             "null|int<1, 2>",
		`function f() { $a = [1, 2]; unset($a[0]); return $a; }`:                             "array<int, int<1, 2>>",
		`function f() { foreach (['a' => 1] as $k => $v) return $k; return 'b'; }`:           "string",
		// What may be changed from elsewhere.
		`function f() { $a = [1]; $b = &$a[0]; $b = 'x'; return $a[0]; }`:                         "mixed",
		`function f() { $a = 1; g($a); return $a; }`:                                              "mixed",
		`function f() { $a = 1; g($a); return $a; } function g($x) {}`:                            "1",
		`function f() { $a = 1; g($a); return $a; } function g(&$x) {}`:                           "mixed",
		`function f() { global $a; $a = 1; return $a; }`:                                          "mixed",
		`function f() { global $a; unset($a); $a = 1; return $a; }`:                               "1",
		`function f() { $a = 1; $g = function () use (&$a) {}; return $a; }`:                      "mixed",
		`function f($b) { $a = 1; extract($b); return $a; }`:                                      "mixed",
		`function f($b) { $a = 1; $$b = 2; return $a; }`:                                          "mixed",
		`function f($b) { $a = 1; include $b; return $a; }`:                                       "mixed",
		`function f() { $a = 1; compact('a'); return $a; }`:                                       "1",
		`function f() { $a = 1; try { $a = 'x'; g(); $a = 0.5; } catch (E) { return $a; } die; }`: "1|float|string",
		`function f() { $a = null; try { $a[[]] = 1; } catch (E) {} return $a; }`:                 "null|array",
		// Callees.
		`function f(int $n) { return $n < 2 ? 1 : f($n - 1) ^ f($n - 2); }`:                        "int<0, 1>",
		`function f($n) { return $n ? g($n) : true; } function g($n) { return $n ? f($n) : 'a'; }`: "true|string",
		`function f() { return f(); }`:                                                                          "never",
		`function f() { yield 1; }`:                                                                             "Generator",
		`function f() { $g = fn() => 1.5; return $g(); }`:                                                       "float(1.5)",
		`namespace N; function f(string $s) { return strlen($s); }`:                                             "mixed",
		`namespace N; function f(string $s) { return \strlen($s); }`:                                            lengths,
		`class A { const K = 3; private function g() { return self::K; } function f() { return $this->g(); } }`: "3",
		`class A { function g() { return 3; } function f() { return $this->g(); } }`:                            "mixed",
		`class A { private ?int $p; function f() { return $this->p; } }`:                                        "null|int",
		// Builtins.
		`function f() { return dechex(strlen('abc') * 5); }`:             "\"f\"",
		`function f() { return intdiv(1, 0); }`:                          "int",
		`function f() { return strlen(str_repeat('x', 1 << 40)); }`:      lengths,
		`function f(int $a) { return abs($a % 5); }`:                     "int<0, 4>",
		`function f(int $a) { return max(0, min($a, 9)); }`:              "int<0, 9>",
		`function f(int $a) { return range(1, $a & 7); }`:                "list<int<0, 7>>",
		`function f(string $a) { return array_keys(explode(',', $a)); }`: "list<int>",
		`function f(Countable $a) { return count($a); }`:                 "int",
		`function f(int $n) { return array_fill(0, $n, [0.5]); }`:        "list<list<float(0.5)>>",
	} {
		e, fn := declare(t, source)
		if got := infer.New(e, infer.World{}).Summarize(fn).Returns.String(); got != want {
			t.Errorf("%s\nreturns %s, not %s", source, got, want)
		}
	}
}

func TestMayThrow(t *testing.T) {
	for source, want := range map[string]bool{
		`function f(int $a) { return 7 % ($a & 7 | 1); }`:                        false,
		`function f(int $a) { return 7 % $a; }`:                                  true,
		`function f(int $a) { return 1 << ($a & 7); }`:                           false,
		`function f(int $a) { return 1 << $a; }`:                                 true,
		`function f(string $a): int { return strlen("$a!"); }`:                   false,
		`function f($a) { return "$a!"; }`:                                       true,
		`function f(bool $a) { if ($a) $b = 1; return $b; }`:                     true,
		`function f(int $a) { return g($a); } function g(int $a) { return $a; }`: false,
		`function f($a) { return g($a); } function g(int $a) { return $a; }`:     true,
		`function f(array $a) { $a = 1; }`:                                       true,
	} {
		e, fn := declare(t, source)
		if got := infer.New(e, infer.World{}).Summarize(fn).Effects&infer.Throws != 0; got != want {
			t.Errorf("%s: may throw is %v", source, got)
		}
	}
}

func TestEachRuleAppliesToAnyArguments(t *testing.T) {
	e := &vm.Engine{Extensions: ext.All}
	p, count := infer.New(e, infer.World{}), 0
	for _, x := range ext.All {
		for _, b := range x.Funcs {
			if b.Returns == "" {
				continue
			}
			fn, args := infer.FunctionOf(e.BuiltinFunc(b.Name)), []infer.Fact{}
			for count++; len(args) <= len(fn.Decl.Params); args = append(args, infer.Of(^infer.Type(0))) {
				if p.Result(fn, args).Type == 0 && len(args) > 0 {
					t.Errorf("%s never returns with %d arguments", b.Name, len(args))
				}
			}
		}
	}
	if count == 0 {
		t.Error("there are no rules")
	}
}

// shapes are pieces of a function, to be repeated with # as their number.
var shapes = map[string]string{
	"straight":  `$v# = $n + #; $n = $v# & 1023;`,
	"branches":  `if ($n > #) { $v# = $n; $n = $v# % 7; } else { $a[] = #; }`,
	"loops":     `for ($i# = 0; $i# < $n; $i#++) { for ($j = 0; $j != 5; $j++) $a[$j] = $i# * $j; }`,
	"tries":     `try { $v# = g($n); $n = strlen($v#); } catch (E $e) { $n = #; } finally { $a[] = $n; }`,
	"returns":   `if ($n === #) return [$n, #];`,
	"one loop":  `while ($n) { | $v# = ($v# ?? 0) + $n; if ($v# > 9) $n--; | }`,
	"one try":   `try { | $v# = g($n); if ($v#) $n++; | } catch (E $e) { return $n; }`,
	"one match": `switch ($n) { | case #: $a[] = $n * #; break; | }`,
}

func repeated(shape string, times int) string {
	parts := strings.Split(shape, " | ")
	if len(parts) == 1 {
		parts = []string{"", shape, ""}
	}
	var body strings.Builder
	for i := range times {
		body.WriteString(strings.ReplaceAll(parts[1], "#", fmt.Sprint(i)) + "\n")
	}
	return "function f(int $n) { $a = []; " + parts[0] + body.String() + parts[2] + " return $a; }"
}

func TestWorkIsLinear(t *testing.T) {
	for name, shape := range shapes {
		var work [2]int
		for i, times := range [...]int{50, 500} {
			e, fn := declare(t, repeated(shape, times))
			work[i] = infer.New(e, infer.World{}).Work(fn)
		}
		if work[0] < 0 || work[1] < 0 || work[1] >= 15*work[0] {
			t.Errorf("%s: ten times the code takes %d steps, against %d", name, work[1], work[0])
		}
	}
}

func BenchmarkProve(b *testing.B) {
	for name, shape := range shapes {
		for _, times := range [...]int{100, 1000} {
			b.Run(fmt.Sprint(name, "/", times), func(b *testing.B) {
				e, fn := declare(b, repeated(shape, times))
				for b.Loop() {
					infer.New(e, infer.World{}).Prove(fn, nil)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*fn.Decl.Len()), "ns/instr")
			})
		}
	}
}
