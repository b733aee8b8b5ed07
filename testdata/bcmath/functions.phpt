--TEST--
bcmath cuts results to a scale
--FILE--
<?php
function attempt(callable $f) {
    try { $r = $f(); echo is_scalar($r) || $r instanceof Stringable || $r instanceof GMP ? var_export(is_object($r) ? "$r" : $r, true) : json_encode($r), "\n"; }
    catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; }
}
attempt(fn() => [bcadd('1.25', '-3.255', 2), bcsub('-0.001', '0', 2), bcmul('12345678901234567890.5', '-.25', 4), bcdiv('1', '7', 25), bcmod('-7.5', '2', 1), bcadd('', '+.', 1)]);
attempt(fn() => [bcpow('1.5', '7', 3), bcpow('-2', '-3', 4), bcpow('0', '0'), bcpowmod('-4', '13', '497', 1), bcsqrt('2', 20), bccomp('1.001', '1', 2), bcdivmod('17.5', '-4', 2)]);
attempt(fn() => [bcfloor('-0.5'), bcceil('-0.5'), bcround('1234.5', -2), bcround('5', 3), bcround('0.04', -3, RoundingMode::AwayFromZero)]);
foreach (RoundingMode::cases() as $mode) attempt(fn() => [bcround('2.5', 0, $mode), bcround('-3.55', 1, $mode), bcround('50', -2, $mode)]);
attempt(fn() => [bcscale(3), bcdiv('2', '3'), ini_get('bcmath.scale')]);
attempt(fn() => bcadd('1e3', '1'));
attempt(fn() => bcadd('1', '1', -1));
attempt(fn() => bcdiv('1', '0.0'));
attempt(fn() => bcpow('2', '1.5'));
attempt(fn() => bcpow('0', '-1'));
attempt(fn() => bcpow('2', '99999999999999999999'));
attempt(fn() => bcpowmod('2', '-1', '3'));
attempt(fn() => bcsqrt('-1'));
attempt(fn() => bcround('1', PHP_INT_MAX));
--EXPECT--
["-2.00","0.00","-3086419725308641972.6250","0.1428571428571428571428571","-1.5","0.0"]
["17.085","-0.1250","1","-445.0","1.41421356237309504880",0,["-4","1.50"]]
["-1","0","1200","5.000","1000"]
["3","-3.6","100"]
["2","-3.5","0"]
["2","-3.6","0"]
["3","-3.5","100"]
["2","-3.5","0"]
["3","-3.6","100"]
["2","-3.6","0"]
["3","-3.5","100"]
[0,"0.666","3"]
ValueError: bcadd(): Argument #1 ($num1) is not well-formed
ValueError: bcadd(): Argument #3 ($scale) must be between 0 and 2147483647
DivisionByZeroError: Division by zero
ValueError: bcpow(): Argument #2 ($exponent) cannot have a fractional part
DivisionByZeroError: Negative power of zero
ValueError: bcpow(): Argument #2 ($exponent) is too large
ValueError: bcpowmod(): Argument #2 ($exponent) must be greater than or equal to 0
ValueError: bcsqrt(): Argument #1 ($num) must be greater than or equal to 0
ValueError: bcround(): Argument #2 ($precision) must be between -9223372036854775808 and 2147483647
