--TEST--
BcMath\Number chooses scales and defines operators
--FILE--
<?php
function attempt(callable $f) {
    try { $r = $f(); echo is_scalar($r) || $r instanceof Stringable || $r instanceof GMP ? var_export(is_object($r) ? "$r" : $r, true) : json_encode($r), "\n"; }
    catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; }
}
use BcMath\Number;
$n = new Number('12.50');
var_dump($n);
foreach ([fn() => $n + 1, fn() => '0.125' - $n, fn() => $n * $n, fn() => $n / 3, fn() => $n / 5, fn() => $n % 4, fn() => $n ** 3, fn() => $n ** -2,
    fn() => $n ** 0, fn() => -$n, fn() => $n->sqrt(), fn() => $n->add('0.009', 2), fn() => $n->round(0, RoundingMode::HalfEven), fn() => $n->floor(),
    fn() => $n->divmod(5), fn() => $n->ceil()->powmod(3, 7), fn() => $n->compare('12.59', 1), fn() => [$n > 12, $n == '12.5', $n < 'x', $n == null, (bool) ($n - $n)],
    fn() => serialize($n), fn() => unserialize(serialize($n)), fn() => clone $n, fn() => $n + 'x', fn() => $n + [], fn() => $n + null, fn() => $n + 2.0, fn() => $n ** '1.5', fn() => $n->pow('1.5'),
    fn() => $n->powmod(1, 2), fn() => (-$n)->sqrt(), fn() => $n / 0, fn() => $n->value = '1', fn() => $n->__construct(1), fn() => new Number('x')] as $f) attempt($f);
--EXPECT--
object(BcMath\Number)#1 (2) {
  ["value"]=>
  string(5) "12.50"
  ["scale"]=>
  int(2)
}
'13.50'
'-12.375'
'156.2500'
'4.166666666666'
'2.50'
'0.50'
'1953.125000'
'0.0064'
'1'
'-12.50'
'3.535533905932'
'12.50'
'12'
'12'
[{"value":"2","scale":0},{"value":"2.50","scale":2}]
'6'
0
[true,true,false,false,false]
'O:13:"BcMath\\Number":1:{s:5:"value";s:5:"12.50";}'
'12.50'
'12.50'
ValueError: Right string operand cannot be converted to BcMath\Number
TypeError: Unsupported operand types: BcMath\Number + array
TypeError: Unsupported operand types: BcMath\Number + null
'14.50'
ValueError: exponent cannot have a fractional part
ValueError: BcMath\Number::pow(): Argument #1 ($exponent) exponent cannot have a fractional part
ValueError: Base number cannot have a fractional part
ValueError: Base number must be greater than or equal to 0
DivisionByZeroError: Division by zero
Error: Cannot modify readonly property BcMath\Number::$value
Error: Cannot modify readonly property BcMath\Number::$value
ValueError: BcMath\Number::__construct(): Argument #1 ($num) is not well-formed
