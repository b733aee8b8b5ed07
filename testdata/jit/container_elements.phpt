--TEST--
Hot code reads and writes the elements of builtin containers
--FILE--
<?php
class Loud { function __construct(public $n) {} function __destruct() { $GLOBALS['freed'] += $this->n; } }
class Doubling extends ArrayObject { function offsetGet($k): mixed { return 2 * parent::offsetGet($k); } }
class Plain implements ArrayAccess {
    public $a = [];
    function offsetExists($k): bool { return isset($this->a[$k]); }
    function offsetGet($k): mixed { return $this->a[$k]; }
    function offsetSet($k, $v): void { $this->a[$k] = $v; }
    function offsetUnset($k): void { unset($this->a[$k]); }
}
function swap($c, $k, $v) { $c[$k] = $v; return $c[$k]; }
function shared(array $a, int $i) { $o = new ArrayObject($a); $o[0] = $i; return $a[0] + $o[0]; }
function missing($c, $k) { try { return $c[$k]; } catch (Throwable $e) { return strlen($e->getMessage()); } }
function failing(int $i) { try { throw new DomainException("at $i", $i); } catch (LogicException $e) { return $e->getCode() + $e->getLine() + count($e->getTrace()); } }

$freed = $sum = 0;
$key = new stdClass;
$cases = [[new ArrayObject, 'k'], [new SplFixedArray(3), 2], [new SplObjectStorage, $key], [new WeakMap, $key], [new Plain, 1]];
for ($i = 0; $i < 30000; $i++) {
    [$c, $k] = $cases[$i < 20000 ? $i % 4 : $i % 5];
    $sum += swap($c, $k, $i % 3 ? $i : new Loud($i))->n ?? 1;
    $sum += shared([7, 8], $i) + failing($i) + strlen(gettype(missing($c, $i % 100 || $i % 4 == 0 ? $k : new stdClass)));
    if ($i > 25000) $sum += swap(new Doubling, 0, $i);
    $c[$k] = 0;
}
var_dump($sum, $freed);

$x = 1;
$o = new ArrayObject([&$x]);
for ($i = 0; $i < 30000; $i++) { $x = $i; $sum += $o[0]; }
var_dump($sum, swap($o, 0, 5), $x);

$map = new WeakMap;
for ($i = 0; $i < 30000; $i++) { $k = new stdClass; $map[$k] = $i % 2; $sum += isset($map[$k]) + empty($map[$k]) + count($map); }
var_dump($sum);
--EXPECT--
int(1325780000)
int(149985000)
int(1775765000)
int(5)
int(29999)
int(1775840000)
