--TEST--
Rounding, number_format and bases
--FILE--
<?php
function show(mixed ...$values): void {
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n";
}
function attempt(Closure $f): void {
    try {
        show($f());
    } catch (Throwable $e) {
        echo $e::class, ': ', $e->getMessage(), "\n";
    }
}
set_error_handler(fn($level, $message) => print("$message\n"));

show(round(1.955, 2), round(-2.5), round(1234567, -3), round(0.285, 2), round(1e25, -24), floor(-0.5), ceil(3), abs(PHP_INT_MIN));
foreach (RoundingMode::cases() as $mode) {
    show($mode->name, round(2.5, 0, $mode), round(-0.125, 2, $mode), round(1.21, 1, $mode));
}
attempt(fn() => round(1.5, 0, 9));
show(number_format(1234567.891, 2), number_format(-0.004, 2), number_format(PHP_INT_MAX, -2, ',', ' '), number_format(0.5), number_format(12, 3, ''));
show(bindec('0b101'), hexdec('ffffffffffffffff'), decoct(-1), base_convert('zz', 36, 2), intdiv(-7, 2), fdiv(1, 0) > 0, pow(2, 63), pow('2', -1));
attempt(fn() => hexdec('fg'));
attempt(fn() => intdiv(PHP_INT_MIN, -1));
--EXPECT--
[1.96,-3.0,1235000.0,0.29,1.0e+25,-1.0,3.0,9.223372036854776e+18]
["HalfAwayFromZero",3.0,-0.13,1.2]
["HalfTowardsZero",2.0,-0.12,1.2]
["HalfEven",2.0,-0.12,1.2]
["HalfOdd",3.0,-0.13,1.2]
["TowardsZero",2.0,-0.12,1.2]
["AwayFromZero",3.0,-0.13,1.3]
["NegativeInfinity",2.0,-0.13,1.2]
["PositiveInfinity",3.0,-0.12,1.3]
ValueError: round(): Argument #3 ($mode) must be a valid rounding mode (RoundingMode::*)
["1,234,567.89","0.00","9 223 372 036 854 775 800","1","12000"]
[5,1.8446744073709552e+19,"1777777777777777777777","10100001111",-3,true,9.223372036854776e+18,0.5]
Invalid characters passed for attempted conversion, these have been ignored
[15]
ArithmeticError: Division of PHP_INT_MIN by -1 is not an integer
