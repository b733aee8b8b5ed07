--TEST--
Constant expressions keep their limits in defaults and const statements
--FILE--
<?php
enum Suit: string { case Hearts = 'H'; }
class Box { public $p = 1; static function __callStatic($name, $args) {} } class Late { const X = self::MISSING; }
const NAME = Suit::Hearts->name;
echo NAME, "\n";
foreach ([
    fn($x = new Box()->p) => 0,
    fn($x = new Box()[0]) => 0,
    fn($x = [...new Box]) => 0,
    fn($x = Box::magic(...)) => 0,
    fn() => Late::X,
] as $f) {
    try {
        $f();
    } catch (Error $e) {
        echo $e->getMessage(), "\n";
    }
}
try {
    Late::X;
} catch (Error $e) {
    echo $e->getLine(), ' ', $e->getTrace()[0]['function'], ' ', $e->getTrace()[0]['line'], "\n";
}
--EXPECT--
Hearts
Fetching properties on non-enums in constant expressions is not allowed
Cannot use [] on objects in constant expression
Only arrays can be unpacked in constant expression
Creating a callable for the magic __callStatic() method is not supported in constant expressions
Undefined constant self::MISSING
3 [constant expression] 20
