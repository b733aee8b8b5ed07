<?php
const LIMIT = 10;
enum Suit { case Hearts; }
class Log { static $seen = [], $kept, $mode = '', $round = 0; }
class P {
    const K = 3;
    static int $count = 0;
    static $list = [1, 2, 3], $text = 'st', $any;
    public readonly int $id;
    public float $f = 0.5;
    public string $s = 'prop';
    public array $a = [1, 2, 3];
    public ?P $next = null;
    public $u = 1, $m;
    function __construct(public int $i = 1) { $this->id = $i; }
    static function make($i) { return new static($i); }
    static function tag() { return static::K; }
    function tally($v) { static::$count++; static::$list[0] = $v; static::$any = new static($v); return static::K + (static::$any->i ?? 0) + count(static::$list); }
    function alike($o) { return $o instanceof static; }
    function get() { return $this->i; }
    function kind() { return 1; }
    function add($v) { return $this->u += $v; }
    function set($v) { $this->m = $v; }
    function push($v) { $this->a[] = $v; }
    function items(): array { return $this->a; }
    function self(): static { return $this; }
    function with($i) { $o = clone $this; $o->i = $i; return $o; }
    function adder() { return fn($v) => $this->u += $v; }
    function __toString() { return "P$this->u"; }
}
class Q extends P { const K = 4; function kind() { return 2; } }
class R extends Q { static $list = [4], $any; function get() { return -$this->i; } }
class S extends P { function kind() { return $this->u++; } }
class D extends P { function __destruct() { echo '~', $this->id, '#', spl_object_id($this), ' '; } }
class Thrower extends P { function __destruct() { if (Log::$round) throw new Exception('destructor'); } }
class Meddler extends P { function __destruct() { trace(); meddle(); } }
class Hooked extends P { public $u = 2 { get => $this->u + 1; set { echo 'set '; $this->u = $value; } } }
trait Counts { static $made = 0; private $own = 0; function step() { return ++$this->own + ++self::$made; } static function shared() { static $n = 0; return ++$n; } }
class T extends P { use Counts; function __construct($i = 1) { parent::__construct($i); return_or_throw($i); } function get() { return parent::get() + $this->step() + static::shared(); } }
class U extends T { use Counts; function add($v) { $f = function () use ($v) { return $this->u += $v + self::$made; }; return $f(); } function __invoke($v) { return $v; } }
class Box implements ArrayAccess, IteratorAggregate, Countable {
    function __construct(private $all = [1, 2, 3]) {}
    function offsetExists($k): bool { return isset($this->all[$k]); }
    function offsetGet($k): mixed { return $this->all[$k] ?? 0; }
    function offsetSet($k, $v): void { $this->all[$k ?? 0] = $v; }
    function offsetUnset($k): void { unset($this->all[$k]); }
    function getIterator(): Iterator { yield from $this->all; }
    function count(): int { return 3; }
}
function &items(&$a) { foreach ($a as &$v) yield $v; }
function cleaning($o) { try { yield 1; yield 2; } finally { Log::$seen[] = $o->i; } }
function nested($n) { yield 0; return yield from numbers($n); }
class Magic {
    function __get($name) { echo "get $name "; return 2; }
    function __set($name, $v) { echo "set $name "; }
    function __call($name, $args) { return count($args); }
}
class Bag {
    private $all = ['x' => 1];
    public $wrapped = 0 { get => [$this->wrapped]; set { self::act(); $this->wrapped = $value; $value = null; } }
    function __get($name) { self::act(); return $this->all[$name] ?? $this->$name ?? null; }
    function __set($name, $v) { self::act(); $this->all[$name] = $v; $v = null; }
    function __isset($name) { return $this->all[$name] ?? 0; }
    function __call($name, $args) { self::act(); return array_pop($args); }
    static function __callStatic($name, $args) { return $args; }
    function __toString() { self::act(); return "bag" . Log::$round; }
    static function act() { if (Log::$round > 60) match (Log::$round % 8) { 0 => meddle(), 1 => trace(), 2 => fail(2), 3 => pause(3), default => 0 }; }
}
function container($t) { return match ($t % ($t > 50 ? 4 : 2)) { 0 => new ArrayObject([1, 2, 3]), 1 => SplFixedArray::fromArray([1, 2, 3]), 2 => new Box, 3 => new ArrayIterator(holed($t)) }; }
function show(...$values) { echo serialize($values), "\n"; }
function frames($trace) { echo json_encode($trace, JSON_PARTIAL_OUTPUT_ON_ERROR), "\n"; return 1; }
function caught($e) { echo get_class($e), ": {$e->getMessage()} @{$e->getLine()} "; frames($e->getTrace()); }
function trace() { return frames(debug_backtrace()); }
function round_starts($t) {
    Log::$round = $t;
    echo "\nround $t: ", serialize([Log::$seen, P::$count, P::$list, P::$text, spl_object_id(new stdClass)]), "\n";
    Log::$seen = [];
    if ($t % 4 == 0) { P::$list = [1, 2, $t]; P::$text = "t$t"; P::$count = 0; P::$any = null; }
}
function meddle() { $GLOBALS['i0'] = 0.5; $GLOBALS['a0'] = [9, 9, 9]; $GLOBALS['s0'] = 'm'; P::$list = [7, 7, 7]; P::$text = 'm'; P::$any = null; return 1; }
set_error_handler(function ($level, $message, $file, $line) {
    echo "$message @$line\n";
    if (Log::$mode == 'throw' && Log::$round % 2) throw new Exception('handler');
    if (Log::$mode == 'meddle') meddle();
});
function base($t, $a, $o, $s = '', $i0 = 0) { return $a[0] + $o->i + $i0; }
function fail($t) { throw new Exception("fail $t"); }
function return_or_throw($i) { if ($i % 11 == 10) fail($i); }
function as_text($o) { return is_scalar($o->m) ? $o->m . '!' : ''; }
function as_key($o, $h) { return is_scalar($o->m) ? $h[$o->m] ?? 0 : 0; }
function as_number($o, $i) { return is_numeric($o->m) && $o->m > 1 ? [$i % $o->m, $i >> $o->m] : 0; }
function lazy($t) { return (new ReflectionClass(Q::class))->newLazyGhost(fn($o) => $o->__construct($t)); }
function arguments($a, $b = 1) { $a = [$a]; return [func_num_args(), func_get_args(), func_get_arg(0)]; }
function same($v) { return $v; }
function second($a, $b) { return $b; }
function drop($a, $b) {}
function twice(int $i): int { return $i * 2; }
function half(float $f): float { return $f / 2; }
function is_even($i): bool { return $i % 2 == 0 && $i != 4; }
function optional($a, $b = LIMIT) { return $a - $b; }
function total(...$all) { return array_sum($all); }
function sum($a) { $n = 0; foreach ($a as $v) $n += $v; return $n; }
function depth($n) { return $n <= 0 ? 0 : 1 + depth($n - 1); }
function changed($a, $v) { $a[1] = $v; return $a; }
function holed($t) { $a = [$t, 1, 2, 3]; unset($a[1]); return $a; }
function bump(&$v) { return ++$v; }
function swap(&$a, &$b) { $c = $a; $a = $b; $b = $c; }
function push(&$a, $v) { $a[] = $v; }
function append(&$s, $v) { $s .= $v; }
function &first(&$a) { return $a[0]; }
function next_id() { static $n = 0; return ++$n; }
function read_global() { global $i0; return $i0 ?? 0; }
function write_global($v) { global $i0; $i0 = $v; }
function counter() { $n = 0; return function ($v) use (&$n) { return ++$n; }; }
function setter(&$to) { return function ($v) use (&$to) { $to = "set$v"; return $v; }; }
function guarded($i, $o) { try { return_or_throw($i); return $o->i; } catch (Exception) { return -1; } finally { $o->u++; } }
function numbers($n) { yield $n; yield 5 => 1; yield 2; return 3; }
function any_object($t) { return match ($t % ($t > 50 ? 5 : 3)) { 0 => new P($t), 1 => new Q($t), 2 => new R($t), 3 => new S($t), 4 => new D($t) }; }
function mixed_value($t) { return match ($t % 6) { 0 => $t, 1 => "v$t", 2 => [$t], 3 => null, 4 => $t / 8, 5 => new P($t) }; }
function pause($v) { if (Fiber::getCurrent()) Fiber::suspend($v); }
function in_fiber($f, $v) {
    $fiber = new Fiber($f);
    for (Log::$seen[] = $fiber->start($v); !$fiber->isTerminated(); Log::$seen[] = $fiber->resume()) {
        if (Log::$round % 16 == 15) gc_collect_cycles();
        if (Log::$round == 66) return 0;
    }
    return $fiber->getReturn();
}
