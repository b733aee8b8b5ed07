--TEST--
Endless recursion through a builtin or a magic method throws
--FILE--
<?php
function f($n) { return array_map("f", [$n]); }
class A {
    function __toString() { return (string) new A; }
}
foreach ([fn() => f(0), fn() => (string) new A] as $run) {
    try { $run(); } catch (Error $e) { echo substr($e->getMessage(), 0, 23), "\n"; }
}
--EXPECTF--
Maximum call stack size
Maximum call stack size
