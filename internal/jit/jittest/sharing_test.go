package jittest_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/tusker-php/tusker/internal/jit"
	"github.com/tusker-php/tusker/internal/jit/jittest"
)

// One VM compiles while the others change the profile and run the code.
func TestConcurrentRequestsShareCode(t *testing.T) {
	needJIT(t)
	for i := range uint64(*programs / 10) {
		seed := *firstSeed + i
		source := jittest.Generate(seed).Source()
		want, _ := run(source, "opcache.jit=off", "max_execution_time=2", "memory_limit=16M")
		if hitLimit(want) {
			continue
		}
		e := newEngine(os.Stderr, fmt.Sprint("tusker.jit_stress=", seed+1))
		var requests sync.WaitGroup
		for range 6 {
			requests.Go(func() {
				var out strings.Builder
				if request(e, source, &out); out.String() != want {
					t.Errorf("seed %d:\n%s", seed, firstDifference(out.String(), want))
				}
			})
		}
		if requests.Wait(); e.Tier.(*jit.Compiler).Counts.Failures.Load() > 0 {
			t.Errorf("seed %d: a compiler failed", seed)
		}
	}
}

// The same compiled file meets other declarations in each request.
func TestRequestsDeclareDifferently(t *testing.T) {
	needJIT(t)
	const source = `<?php
namespace App;
function use_all($o, $t) {
    $b = new Base;
    $b->p += $t;
    Base::$count++;
    return [helper($t), LIMIT, Base::K, Child::K, $b->p, $b->m(), $o->m(), $o->p, $o->own(), Base::make()::class, Base::$count,
        $o instanceof Marker, $o instanceof Other, strlen("$t"), typed($o), (new Child)->d, Suit::A->value, counter()];
}
function typed(Base $o): Base|int { return $o->p; }
function counter() { static $n = LIMIT; return $n++; }
$n = (int) ini_get('precision');
define('App\LIMIT', $n % 2 ? $n : "s$n");
eval('namespace App; interface Marker {} enum Suit: int { case A = ' . $n . '; }' . [
    'function helper($t) { return $t + 1; } class Base { const K = 1; static $count = 0; public $p = 1;',
    'function helper(&$t) { return $t++; } class Base implements Marker { const K = LIMIT; static int $count = 5; public $pad, $p = 2;',
    'function helper($t) { return "$t"; } function strlen($s) { return -1; } class Base { const K = [3]; static $count = 0.5; public int $p = 3;',
][$n % 3] . 'function m() { return ' . $n . '; } static function make() { return new static; } }');
if ($n > 12) class_alias(Base::class, Other::class);
class Child extends Base { public $d = LIMIT; function own() { return [$this->p, parent::m(), self::K, static::$count]; } }
for ($t = 0; $t < 60; $t++) echo json_encode(use_all(new Child, $t));`
	outputs := func(setting string) string {
		var out strings.Builder
		e := newEngine(&out, setting)
		for n := 8; n < 16; n++ {
			e.Settings["precision"] = fmt.Sprint(n)
			request(e, source, &out)
		}
		return out.String()
	}
	want := outputs("opcache.jit=off")
	if strings.Contains(want, "rror") || strings.Count(want, `"App\\Base"`) != 8*60 {
		t.Fatalf("the script does not run: %.400s", want)
	}
	for _, setting := range []string{"tusker.jit_eager=1", "tusker.jit_stress=1", "tusker.jit_stress=2"} {
		if got := outputs(setting); got != want {
			t.Errorf("with %s:\n%s", setting, firstDifference(got, want))
		}
	}
}
