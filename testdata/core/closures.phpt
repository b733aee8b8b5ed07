--TEST--
Closures rebind, compare and keep their variables
--FILE--
<?php
class Box { private $item = 'item'; static function make() {} function size() { return 1; } }
$peek = function ($prefix = '') { static $calls = 0; return $prefix . $this->item . ++$calls; };
echo $peek->call(new Box), $peek->call(new Box, prefix: ' '), Closure::bind($peek, new Box, Box::class)(' '), "\n";
try { $peek->bindTo(new Box)(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
var_dump((static fn() => 1)->bindTo(new Box), strlen(...)->bindTo(null, Box::class), (new Box)->size(...)->bindTo(null));
var_dump(strlen(...) == Closure::fromCallable('strlen'), Box::make(...) == strlen(...));
print_r(Box::make(...));
echo (fn($n) => $n ? $n * Closure::getCurrent()($n - 1) : 1)(5), "\n";
foreach (['A', 'B'] as $name) echo (eval("return new class { const NAME = '$name'; };"))::NAME;
--EXPECTF--
item1 item2 item3
Cannot access private property Box::$item

Warning: Cannot bind an instance to a static closure, this will be an error in PHP 9 in %s on line 6

Warning: Cannot rebind scope of closure created from function, this will be an error in PHP 9 in %s on line 6

Warning: Cannot unbind $this of method, this will be an error in PHP 9 in %s on line 6
NULL
NULL
NULL
bool(true)
bool(false)
Closure Object
(
    [function] => Box::make
)
120
AB
