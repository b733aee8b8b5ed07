--TEST--
Functions, closures, parameters and types
--FILE--
<?php
function f(iterable $a, (Countable&Traversable)|null $b, int|string|false $c = PHP_INT_SIZE, ?self_ &$d = null, mixed ...$e): never {}
foreach ((new ReflectionFunction('f'))->getParameters() as $p) {
    $t = $p->getType();
    echo $p, ' ', $t::class, ' ', $t instanceof ReflectionNamedType ? $t->getName() : implode(',', $t->getTypes()), ' ',
        json_encode([$t->allowsNull(), $p->isDefaultValueAvailable() ? [$p->getDefaultValue(), $p->getDefaultValueConstantName()] : 0]), "\n";
}
class K { function c() { $x = 1; return function ($y = 2) use ($x) { static $z = 3; return $x + $y; }; } function g() { yield from h(); } }
function h() { yield 1; }
$r = new ReflectionFunction((new K)->c());
echo json_encode([$r->getClosureUsedVariables(), $r->getClosureScopeClass()->name, $r->isAnonymous(), $r->invoke(y: 5), $r->invokeArgs([])]), "\n";
echo new ReflectionFunction('str_pad'), new ReflectionMethod('Countable', 'count');
$g = (new K)->g();
$g->current();
$r = new ReflectionGenerator($g);
echo $r->getFunction()->name, $r->getTrace()[0]['function'], $r->getThis()::class, "\n";
$fiber = new Fiber(fn() => Fiber::suspend());
$fiber->start();
echo (new ReflectionFiber($fiber))->getExecutingLine(), "\n";
$a = [1, 2]; $a[2] = &$a[0];
var_dump(ReflectionReference::fromArrayElement($a, 1), ReflectionReference::fromArrayElement($a, 0)->getId() === ReflectionReference::fromArrayElement($a, 2)->getId());
--EXPECTF--
Parameter #0 [ <required> Traversable|array $a ] ReflectionNamedType iterable [false,0]
Parameter #1 [ <required> (Countable&Traversable)|null $b ] ReflectionUnionType Countable&Traversable,null [true,0]
Parameter #2 [ <optional> string|int|false $c = PHP_INT_SIZE ] ReflectionUnionType string,int,false [false,[8,"PHP_INT_SIZE"]]
Parameter #3 [ <optional> ?self_ &$d = NULL ] ReflectionNamedType self_ [true,[null,null]]
Parameter #4 [ <optional> mixed ...$e ] ReflectionNamedType mixed [true,0]
[{"x":1},"K",true,6,3]
Function [ <internal:standard> function str_pad ] {

  - Parameters [4] {
    Parameter #0 [ <required> string $string ]
    Parameter #1 [ <required> int $length ]
    Parameter #2 [ <optional> string $pad_string = " " ]
    Parameter #3 [ <optional> int $pad_type = STR_PAD_RIGHT ]
  }
  - Return [ string ]
}
Method [ <internal:Core> abstract public method count ] {

  - Parameters [0] {
  }
  - Tentative return [ int ]
}
ghK
17
NULL
bool(true)
